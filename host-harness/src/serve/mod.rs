//! A host behind a loopback port: the plugin's page in its frame, its routes, and its tools over MCP.
//!
//! This file moves bytes. `guard` decides who may ask, and `site` what they get.

mod guard;
mod mcp;
mod site;

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;

use self::guard::Guard;
use self::site::Site;
use crate::http::MAX_BODY_BYTES;
use crate::{Error, Folder, Host, Request, Response};

/// Serves one folder.
pub struct Server {
    listener: TcpListener,
    guard: Guard,
    site: Site,
}

impl Server {
    /// Listens on 127.0.0.1. Port 0 takes any free one.
    pub fn bind(host: Host, folder: Folder, port: u16) -> Result<Self, Error> {
        let refuse = |reason| Error::Listen { port, reason };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(refuse)?;
        let guard = Guard { port: listener.local_addr().map_err(refuse)?.port(), token: host.token()? };
        Ok(Self { listener, guard, site: Site::new(host, folder) })
    }

    /// The address to open in a browser, token included.
    pub fn page_url(&self) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.guard.port, self.guard.token)
    }

    /// The address to give an MCP client, which must send [`Self::token`] as its bearer token.
    pub fn mcp_url(&self) -> String {
        format!("http://127.0.0.1:{}/mcp", self.guard.port)
    }

    /// The operator's login.
    pub fn token(&self) -> &str {
        &self.guard.token
    }

    /// Answers requests until the process ends.
    pub fn run(self) -> Result<(), Error> {
        let port = self.guard.port;
        tokio::runtime::Builder::new_current_thread()
            .enable_io()
            .build()
            .and_then(|runtime| runtime.block_on(self.accept()))
            .map_err(|reason| Error::Listen { port, reason })
    }

    async fn accept(self) -> io::Result<()> {
        self.listener.set_nonblocking(true)?;
        let listener = tokio::net::TcpListener::from_std(self.listener)?;
        let (guard, site) = (Arc::new(self.guard), Arc::new(self.site));
        loop {
            let stream = match listener.accept().await {
                Ok((stream, _)) => stream,
                Err(error) if error.kind() == io::ErrorKind::ConnectionAborted => continue,
                Err(error) => return Err(error),
            };
            let (guard, site) = (Arc::clone(&guard), Arc::clone(&site));
            let service = service_fn(move |incoming| {
                let (guard, site) = (Arc::clone(&guard), Arc::clone(&site));
                async move { Ok::<_, Infallible>(encode(answer(&guard, site, incoming).await)) }
            });
            tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service));
        }
    }
}

async fn answer(guard: &Guard, site: Arc<Site>, incoming: hyper::Request<Incoming>) -> Response {
    let (head, body) = incoming.into_parts();
    let mut request =
        Request::new(head.method.as_str(), head.uri.path_and_query().map_or("", |target| target.as_str()));
    for (name, value) in &head.headers {
        request = request.header(name.as_str(), &String::from_utf8_lossy(value.as_bytes()));
    }
    if let Some(refusal) = guard.refusal(&request) {
        return refusal;
    }
    let request = match Limited::new(body, MAX_BODY_BYTES).collect().await {
        Ok(body) => request.body(String::from_utf8_lossy(&body.to_bytes())),
        Err(error) if error.is::<LengthLimitError>() => return Response::too_large(),
        Err(error) => return Response::error(400, format!("cannot read the body: {error}")),
    };
    // A call may wait for the plugin's lock, which must not hold up requests that do not need it.
    tokio::task::spawn_blocking(move || site.answer(request)).await.unwrap_or_else(|error| Response::error(500, error))
}

fn encode(response: Response) -> hyper::Response<String> {
    let head = hyper::Response::builder().status(response.status);
    let head = response.headers.iter().fold(head, |head, (name, value)| head.header(name, value));
    head.body(response.body)
        .unwrap_or_else(|error| encode(Response::error(500, format!("the plugin's response is not HTTP: {error}"))))
}
