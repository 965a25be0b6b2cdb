//! What each path answers, once the guard has let a request through.

use serde_json::json;

use super::mcp;
use crate::http::FOLDER_HEADER;
use crate::{Folder, Host, Request, Response, Session};

const FRAME: &str = include_str!("frame.html");
const FRAME_POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; \
                            img-src data:; connect-src 'self'; frame-src 'self'; frame-ancestors 'none'";

pub(super) struct Site {
    host: Host,
    folder: Folder,
    /// Every MCP client speaks as this one chat.
    session: Session,
}

impl Site {
    pub fn new(host: Host, folder: Folder) -> Self {
        Self { session: host.open_session(&folder), host, folder }
    }

    pub fn answer(&self, mut request: Request) -> Response {
        match (request.method.as_str(), request.path.as_str()) {
            ("GET", "/") => self.frame(),
            (_, "/mcp") => mcp::answer(&self.host, &self.session, &request),
            _ => {
                request.headers.entry(FOLDER_HEADER.into()).or_insert_with(|| self.folder.id().into());
                self.host.request(&request)
            }
        }
    }

    fn frame(&self) -> Response {
        let Some(item) = self.host.manifest().folder_items.first() else {
            return Response::error(404, "the plugin has no page for a folder");
        };
        // The path lands in a script element, which a literal `<` could end.
        let path = json!(item.path).to_string().replace('<', "\\u003c");
        Response { body: FRAME.replace("PAGE_PATH", &path), ..Response::empty(200) }
            .header("content-type", "text/html; charset=utf-8")
            .header("content-security-policy", FRAME_POLICY)
            // The address holds the token.
            .header("referrer-policy", "no-referrer")
            .header("cache-control", "no-store")
    }
}
