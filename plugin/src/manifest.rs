//! What the plugin declares to the host. A change to the hooks or permissions makes operators approve it again.

use graphify_api::Tool;
use serde_json::{Value, json};

use crate::{driver, routes, settings};

pub mod hook {
    pub const TOOL: &str = "mcp.tool.invoke";
    pub const PUBLIC_REQUEST: &str = "http.request.before";
    pub const AUTHED_REQUEST: &str = "http.request.authed";
    pub const MESSAGE: &str = "session.message.before";
}

const ICON: &str = concat!(
    r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="currentColor" stroke-width="2">"#,
    r#"<circle cx="5" cy="17" r="3"/><circle cx="12" cy="5" r="3"/><circle cx="19" cy="17" r="3"/>"#,
    r#"<path d="M6.5 14.4l4-6.8M13.5 7.6l4 6.8M8 17h8"/></svg>"#,
);

pub fn manifest() -> Value {
    let menu = json!([{"id": "graphify", "label": "Graphify", "path": routes::PAGE_PATH, "icon": ICON}]);
    let declare = |tool: &Tool| {
        json!({
            "name": tool.name(),
            "description": tool.description(),
            "input_schema": tool.input_schema(),
            "annotations": tool.annotations(),
        })
    };
    json!({
        "description": "A code graph for agents: who calls what, resolved through scopes, imports and types. \
                        It asks for process_exec_any to run one program, graphify-driver.",
        "version": env!("CARGO_PKG_VERSION"),
        "repository": "PeckBoard/graphify",
        "hooks": [hook::TOOL, hook::PUBLIC_REQUEST, hook::AUTHED_REQUEST, hook::MESSAGE],
        "permissions": [
            "provide_mcp_tools",
            "process_exec_any",
            "data_store",
            "session_read",
            "session_write",
            "session_prompt_write",
            "user_authority",
            "contribute_sidebar",
        ],
        // Time in the driver counts against a call, which starts runs for as long as one may take, then stops a build.
        "call_timeout_secs": 4 * driver::LONGEST_RUN_SECS,
        "concurrency": 4,
        "mcp_tools": Tool::ALL.iter().map(declare).collect::<Value>(),
        // Peckboard ignores this and the annotations. graphify-host passes both on.
        "mcp_instructions": Tool::instructions(),
        "http_routes": [format!("GET {}", routes::PAGE_PATH)],
        "ui_routes": routes::declarations(),
        "project_items": menu,
        "session_items": menu,
        "folder_items": menu,
        "settings": settings::declarations(),
    })
}
