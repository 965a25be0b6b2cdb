//! The two wire formats: OpenAI's chat completions, which most servers copy, and Anthropic's messages.

use serde_json::{Map, Value, json};

use super::prompt::{INSTRUCTIONS, Prompt};

/// Several times what the answers take, since a model's reasoning counts too.
const MOST_OUTPUT_TOKENS: u32 = 8_192;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Protocol {
    OpenAi,
    Anthropic,
}

/// What a server sent back with a status of success.
pub(super) struct Completion {
    /// Or why it cannot be used. Either way, it is paid for.
    pub(super) text: Result<String, &'static str>,
    pub(super) input_tokens: u64,
    pub(super) output_tokens: u64,
}

impl Protocol {
    /// OpenAI's clients take a base that ends in the version, and Anthropic's one that does not.
    pub(super) fn url(self, base: &str) -> String {
        match self {
            Self::OpenAi => format!("{base}/chat/completions"),
            Self::Anthropic => format!("{}/v1/messages", base.strip_suffix("/v1").unwrap_or(base)),
        }
    }

    pub(super) fn headers(self, key: Option<&str>) -> Vec<(&'static str, String)> {
        let mut headers = vec![("content-type", "application/json".to_owned())];
        match self {
            Self::OpenAi => headers.extend(key.map(|key| ("authorization", format!("Bearer {key}")))),
            Self::Anthropic => {
                headers.push(("anthropic-version", "2023-06-01".to_owned()));
                headers.extend(key.map(|key| ("x-api-key", key.to_owned())));
            }
        }
        headers
    }

    /// A `basic` request leaves out the two fields that some copies of OpenAI's API refuse.
    pub(super) fn request(self, model: &str, prompt: &Prompt, basic: bool) -> Value {
        let (system, user) =
            (json!({"role": "system", "content": INSTRUCTIONS}), json!({"role": "user", "content": prompt.text}));
        match self {
            Self::Anthropic => {
                json!({"model": model, "max_tokens": MOST_OUTPUT_TOKENS, "system": INSTRUCTIONS, "messages": [user]})
            }
            Self::OpenAi if basic => {
                json!({"model": model, "max_tokens": MOST_OUTPUT_TOKENS, "messages": [system, user]})
            }
            Self::OpenAi => {
                let fields: Map<_, _> =
                    prompt.keys.iter().map(|key| (key.clone(), json!({"type": "string"}))).collect();
                let schema = json!({"type": "object", "properties": fields, "required": prompt.keys, "additionalProperties": false});
                json!({
                    "model": model,
                    "max_completion_tokens": MOST_OUTPUT_TOKENS,
                    "messages": [system, user],
                    "response_format": {"type": "json_schema", "json_schema": {"name": "summaries", "strict": true, "schema": schema}},
                })
            }
        }
    }

    /// Whether a refusal is about a field that a `basic` request leaves out.
    pub(super) fn wants_basic(self, refusal: &str) -> bool {
        self == Self::OpenAi
            && ["response_format", "json_schema", "max_completion_tokens"].iter().any(|field| refusal.contains(field))
    }

    pub(super) fn completion(self, body: &str) -> Completion {
        let reply: Value = serde_json::from_str(body).unwrap_or_default();
        let (text, end, usage) = match self {
            Self::OpenAi => {
                let choice = &reply["choices"][0];
                let end = if choice["message"]["refusal"].is_string() {
                    Some("refusal")
                } else {
                    choice["finish_reason"].as_str()
                };
                (text_of(&choice["message"]["content"]), end, ["prompt_tokens", "completion_tokens"])
            }
            Self::Anthropic => {
                (text_of(&reply["content"]), reply["stop_reason"].as_str(), ["input_tokens", "output_tokens"])
            }
        };
        let text = match end {
            Some("length" | "max_tokens" | "model_context_window_exceeded") => {
                Err("the reply was cut at the model's limit")
            }
            Some("content_filter" | "refusal") => Err("the model declined to answer"),
            _ => text.ok_or("the reply is not in the provider's format"),
        };
        let [input_tokens, output_tokens] = usage.map(|field| reply["usage"][field].as_u64().unwrap_or(0));
        Completion { text, input_tokens, output_tokens }
    }
}

/// Content is a string or a list of blocks, of which a `thinking` one has no `text`.
fn text_of(content: &Value) -> Option<String> {
    let blocks = || Some(content.as_array()?.iter().filter_map(|block| block["text"].as_str()).collect());
    content.as_str().map(str::to_owned).or_else(blocks)
}
