//! A tool as the manifest declares it, and its result as an agent receives it.

use serde::Deserialize;
use serde_json::Value;

/// One entry of the manifest's `mcp_tools`. The host never checks arguments against the schema.
#[derive(Debug, Deserialize)]
pub struct Tool {
    pub name: String,
    pub description: String,
    pub input_schema: Value,
    /// Peckboard drops these. Here they reach the MCP client.
    pub annotations: Option<Value>,
}

/// A tool's answer, with its picture lifted out.
#[derive(Debug)]
pub struct ToolResult {
    /// Its keys are sorted. The agent receives it as compact JSON.
    pub value: Value,
    pub image: Option<Image>,
}

/// The picture of a result, passed on unchecked.
#[derive(Debug, PartialEq, Eq)]
pub struct Image {
    pub base64: String,
    pub mime: String,
}

impl ToolResult {
    pub(crate) fn from_payload(mut value: Value) -> Self {
        let mut take = |key| match value.as_object_mut()?.remove(key)? {
            Value::String(text) => Some(text),
            _ => None,
        };
        let mime = take("_image_mime").unwrap_or_else(|| "image/png".into());
        let image = take("_image_base64").map(|base64| Image { base64, mime });
        value.sort_all_objects();
        Self { value, image }
    }
}
