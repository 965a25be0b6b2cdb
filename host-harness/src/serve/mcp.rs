//! The plugin's tools over MCP's streamable HTTP transport, in its simplest form: no sessions and no event streams,
//! one JSON answer to each POST.

use serde_json::{Value, json};

use crate::{Error, Host, Request, Response, Session};

/// Newest first.
const PROTOCOL_VERSIONS: [&str; 3] = ["2025-11-25", "2025-06-18", "2025-03-26"];

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
/// What Peckboard answers when the plugin skips, cancels or traps.
const PLUGIN_ERROR: i32 = -32000;

struct Fault(i32, String);

pub(super) fn answer(host: &Host, session: &Session, request: &Request) -> Response {
    if request.method != "POST" {
        return Response::error(405, "send MCP messages with POST").header("allow", "POST");
    }
    let refuse = |code, message| Response::json(400, &reply(&Value::Null, Err(Fault(code, message))));
    if let Some(version) = request.headers.get("mcp-protocol-version")
        && !PROTOCOL_VERSIONS.contains(&version.as_str())
    {
        return refuse(INVALID_REQUEST, format!("use one of the protocol versions {}", PROTOCOL_VERSIONS.join(", ")));
    }
    let message: Value = match serde_json::from_str(&request.body) {
        Ok(message) => message,
        Err(error) => return refuse(PARSE_ERROR, format!("the body is not JSON: {error}")),
    };
    match (message["method"].as_str(), message.get("id")) {
        (Some(method), Some(id)) => {
            Response::json(200, &reply(id, dispatch(host, session, method, &message["params"])))
        }
        (Some(_notification), None) => Response::empty(202),
        (None, _) => refuse(INVALID_REQUEST, "send one JSON-RPC request or notification".into()),
    }
}

fn reply(id: &Value, outcome: Result<Value, Fault>) -> Value {
    match outcome {
        Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
        Err(Fault(code, message)) => json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}),
    }
}

fn dispatch(host: &Host, session: &Session, method: &str, params: &Value) -> Result<Value, Fault> {
    match method {
        "initialize" => {
            let shared = PROTOCOL_VERSIONS.into_iter().find(|version| params["protocolVersion"] == *version);
            let hello = json!({
                "protocolVersion": shared.unwrap_or(PROTOCOL_VERSIONS[0]),
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "graphify", "version": host.manifest().version},
            });
            Ok(with(hello, "instructions", host.manifest().mcp_instructions.clone()))
        }
        "ping" => Ok(json!({})),
        "tools/list" => {
            let tools = host.manifest().mcp_tools.iter().map(|tool| {
                let listed =
                    json!({"name": tool.name, "description": tool.description, "inputSchema": tool.input_schema});
                with(listed, "annotations", tool.annotations.clone())
            });
            Ok(json!({"tools": tools.collect::<Value>()}))
        }
        "tools/call" => call_tool(host, session, params),
        _ => Err(Fault(METHOD_NOT_FOUND, format!("there is no method {method}"))),
    }
}

fn with(mut object: Value, name: &str, value: Option<impl Into<Value>>) -> Value {
    if let Some(value) = value {
        object[name] = value.into();
    }
    object
}

/// As in Peckboard, `isError` is never set and the picture comes first.
fn call_tool(host: &Host, session: &Session, params: &Value) -> Result<Value, Fault> {
    let name = params["name"].as_str().ok_or_else(|| Fault(INVALID_PARAMS, "name the tool in `name`".into()))?;
    let result = host.call_tool(session, name, params.get("arguments").unwrap_or(&json!({}))).map_err(|error| {
        Fault(if matches!(error, Error::UnknownTool { .. }) { INVALID_PARAMS } else { PLUGIN_ERROR }, error.to_string())
    })?;
    let image = result.image.map(|image| json!({"type": "image", "data": image.base64, "mimeType": image.mime}));
    let text = json!({"type": "text", "text": result.value.to_string()});
    Ok(json!({"content": image.into_iter().chain([text]).collect::<Value>()}))
}
