//! The page, and the routes that it reaches through the host's fetch bridge.
//!
//! A request's headers hold the operator's token, so they are never read. No route answers 401, which would log the
//! operator out.

use graphify_api::boundary::{DRIVER, DeepAction, ModelAction};
use graphify_api::route::{Enabled, Failure, Install, Scope, Status};
use graphify_api::{RepoPath, Request, Tool, page};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::Error;
use crate::switches::Folder;
use crate::{driver, explore, operator, query_log, repo_list, siblings, tools};

/// Anyone can fetch the page, so it holds no data.
pub const PAGE_PATH: &str = "/plugin-api/v1/graphify";
const PAGE: &str = include_str!("../../ui/dist/page.html");
const PAGE_POLICY: &str = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; \
                           img-src data: blob:; worker-src blob:; frame-ancestors 'self'";

const AUTHED_PREFIX: &str = "/api/plugin-ui/graphify/";

/// Takes a GET's query or a POST's body, as an object.
type Handler = fn(&Value) -> Result<Value, Error>;

const AUTHED: &[(&str, &str, Handler)] = &[
    ("GET", "status", |_| Ok(json!(status()?))),
    ("GET", "repos", |query| Ok(json!(repo_list::answer(query)?))),
    ("GET", "graph", |query| tools::ask(&RepoPath::from_arguments(query)?, None, Ok(Request::Graph))),
    ("GET", "slice", |query| explore::answer(query, explore::slice)),
    ("GET", "search", |query| explore::answer(query, explore::search)),
    ("GET", "symbol", |query| explore::answer(query, explore::symbol)),
    ("GET", "path", |query| explore::answer(query, explore::path)),
    ("GET", "impact", |query| explore::answer(query, explore::impact)),
    ("GET", "routes", |query| explore::answer(query, explore::routes)),
    ("GET", "route", |query| explore::answer(query, explore::route)),
    ("GET", "unused", |query| explore::answer(query, explore::unused)),
    ("GET", "cycles", |query| explore::answer(query, explore::cycles)),
    ("GET", "folder", |_| siblings::everywhere(Ok(Request::Page(page::Question::Folder)))),
    ("GET", "between", explore::between),
    ("GET", "queries", |_| Ok(json!(query_log::list()?))),
    ("GET", "model", |_| operator::model(ModelAction::Status)),
    ("POST", "model", |body| operator::model(operator::model_action(body)?)),
    ("GET", "deep", |query| operator::deep(query, DeepAction::Status)),
    ("POST", "deep", |body| operator::deep(body, operator::deep_action(body)?)),
    ("POST", "build", |body| {
        tools::ask(&RepoPath::from_arguments(body)?, None, Tool::Build.request(body).map_err(Error::from))
    }),
    ("POST", "enable", |body| Ok(json!(enable(body)?))),
    ("POST", "install", |_| Ok(json!(install()))),
];

/// The `ui_routes` of the manifest.
pub fn declarations() -> Vec<String> {
    AUTHED.iter().map(|(method, name, _)| format!("{method} {AUTHED_PREFIX}{name}")).collect()
}

/// Answers `http.request.before`.
pub fn public(request: &Value) -> Value {
    if request["method"] != "GET" || route_path(request) != PAGE_PATH {
        return not_found();
    }
    let headers = json!({
        "content-type": "text/html; charset=utf-8",
        "content-security-policy": PAGE_POLICY,
        "x-content-type-options": "nosniff",
        "cache-control": "no-cache",
    });
    json!({"status": 200, "headers": headers, "body": PAGE})
}

/// Answers `http.request.authed`.
pub fn authed(request: &Value) -> Value {
    let name = route_path(request).strip_prefix(AUTHED_PREFIX);
    let Some((_, _, handler)) = AUTHED.iter().find(|route| request["method"] == route.0 && name == Some(route.1))
    else {
        return not_found();
    };
    match fields(request).and_then(|fields| handler(&fields)) {
        Ok(body) => json!({"status": 200, "body": body}),
        Err(error) => json!({"status": 400, "body": Failure::of(error)}),
    }
}

fn route_path(request: &Value) -> &str {
    request["path"].as_str().unwrap_or_default().trim_end_matches('/')
}

fn not_found() -> Value {
    json!({"status": 404, "body": Failure::of("graphify has no such route")})
}

fn fields(request: &Value) -> Result<Value, Error> {
    let text = |part: &str| request[part].as_str().unwrap_or_default();
    if request["method"] == "GET" {
        return Ok(form_urlencoded::parse(text("query").as_bytes()).collect());
    }
    match text("body").trim() {
        "" => Ok(json!({})),
        body => serde_json::from_str(body).ok().filter(Value::is_object).ok_or(Error::Body),
    }
}

fn status() -> Result<Status, Error> {
    let folder = Folder::of_caller()?;
    let version = driver::version();
    Ok(Status { folder: repo_list::overview(folder.as_ref(), version.as_ref().err())?, version: version.ok() })
}

fn enable(body: &Value) -> Result<Enabled, Error> {
    let folder = Folder::of_caller()?.ok_or(Error::NoFolder)?;
    let on = body["enabled"] == true;
    let scope = Option::<Scope>::deserialize(&body["scope"]).map_err(|_| Error::Scope)?.unwrap_or_default();
    let affected = match scope {
        Scope::Folder => {
            folder.switch(on)?;
            folder.repos_on()?
        }
        Scope::Repo => {
            let repo = RepoPath::from_arguments(body)?;
            folder.switch_repo(&repo, on)?;
            vec![repo]
        }
    };
    // The switch is already off, whatever becomes of this.
    let stopped = if on || affected.is_empty() { Ok(()) } else { driver::stop(affected) };

    let mut list = repo_list::list(Some(&folder))?;
    if let Err(error) = stopped
        && !error.needs_install()
    {
        list.folder.driver_error = Some(format!("A running build could not be stopped: {error}"));
    }
    Ok(Enabled { ok: true, scope, list })
}

/// Installs nothing: compiling the driver takes minutes, and would hold the host's lock throughout.
fn install() -> Install {
    let version = driver::version();
    Install {
        installed: version.is_ok(),
        timed_out: matches!(version, Err(driver::Error::TimedOut(_))),
        output: version.map_or_else(|error| error.to_string(), |version| format!("{DRIVER} {version} is installed.")),
        manual_command: driver::INSTALL_COMMAND.to_owned(),
    }
}
