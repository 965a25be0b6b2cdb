//! HTTP as a plugin sees it: text in, text out, and the route patterns that decide which requests reach it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::Folder;

/// Routes here need no login, and get no folder.
pub(crate) const PUBLIC_PREFIX: &str = "/plugin-api/";
/// Routes here act for the operator.
pub(crate) const AUTHED_PREFIX: &str = "/api/plugin-ui/graphify/";
pub(crate) const FOLDER_HEADER: &str = "x-peckboard-folder-id";
pub(crate) const MAX_BODY_BYTES: usize = 20 << 20;

/// A request for one of the plugin's routes.
#[derive(Clone, Debug)]
pub struct Request {
    pub(crate) method: String,
    pub(crate) path: String,
    /// Undecoded, without the `?`.
    pub(crate) query: String,
    pub(crate) headers: BTreeMap<String, String>,
    pub(crate) body: String,
}

impl Request {
    /// `target` is a path, with its query if it has one.
    pub fn new(method: &str, target: &str) -> Self {
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        Self {
            method: method.into(),
            path: path.into(),
            query: query.into(),
            headers: BTreeMap::new(),
            body: String::new(),
        }
    }

    /// A request as the page makes it for `folder`. `route` is relative, such as `graph?repo=.`.
    pub fn from_page(folder: &Folder, method: &str, route: &str) -> Self {
        Self::new(method, &format!("{AUTHED_PREFIX}{route}")).header(FOLDER_HEADER, folder.id())
    }

    /// Sets a header, replacing any of that name.
    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.insert(name.to_ascii_lowercase(), value.into());
        self
    }

    /// Sets the body.
    pub fn body(mut self, body: impl ToString) -> Self {
        self.body = body.to_string();
        self
    }
}

/// The answer to a [`Request`]. Header names are in lower case.
#[derive(Debug)]
pub struct Response {
    pub status: u16,
    pub headers: BTreeMap<String, String>,
    pub body: String,
}

impl Response {
    pub(crate) fn empty(status: u16) -> Self {
        Self { status, headers: BTreeMap::new(), body: String::new() }
    }

    pub(crate) fn json(status: u16, body: &Value) -> Self {
        Self { body: body.to_string(), ..Self::empty(status) }.header("content-type", "application/json")
    }

    pub(crate) fn error(status: u16, message: impl ToString) -> Self {
        Self::json(status, &json!({"error": message.to_string()}))
    }

    pub(crate) fn too_large() -> Self {
        Self::error(413, format!("the body is larger than {} MiB", MAX_BODY_BYTES >> 20))
    }

    pub(crate) fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.insert(name.to_ascii_lowercase(), value.into());
        self
    }

    pub(crate) fn from_payload(payload: Value) -> Self {
        #[derive(Deserialize)]
        struct Payload {
            status: Option<u16>,
            #[serde(default)]
            headers: BTreeMap<String, String>,
            #[serde(default)]
            body: Value,
        }
        let Payload { status, headers, body } = match serde_json::from_value(payload) {
            Ok(payload) => payload,
            Err(error) => return Self::error(500, format!("the plugin gave no usable response: {error}")),
        };
        let status = status.unwrap_or(200);
        let response = match body {
            Value::Null => Self::empty(status),
            Value::String(body) => Self { body, ..Self::empty(status) },
            other => Self::json(status, &other),
        };
        headers.iter().fold(response, |response, (name, value)| response.header(name, value))
    }
}

/// `METHOD /path`, where the method may be `*`, `:x` captures a segment and `*x` the remainder.
#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Route {
    method: String,
    pub path: String,
}

impl TryFrom<String> for Route {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let (method, path) = text.split_once(' ').ok_or_else(|| format!("the route {text:?} is not METHOD /path"))?;
        Ok(Self { method: method.into(), path: path.into() })
    }
}

impl Route {
    /// The captured parameters, if the request is for this route.
    pub fn capture(&self, request: &Request) -> Option<BTreeMap<&str, String>> {
        if self.method != "*" && self.method != request.method {
            return None;
        }
        let mut params = BTreeMap::new();
        let mut segments = request.path.split('/');
        for pattern in self.path.split('/') {
            if let Some(name) = pattern.strip_prefix('*') {
                params.insert(name, segments.by_ref().collect::<Vec<_>>().join("/"));
            } else if let Some(name) = pattern.strip_prefix(':') {
                params.insert(name, segments.next()?.to_owned());
            } else if segments.next()? != pattern {
                return None;
            }
        }
        segments.next().is_none().then_some(params)
    }
}
