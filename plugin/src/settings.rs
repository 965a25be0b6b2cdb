//! The operator's settings. The host applies no default from the manifest, so each is applied again on reading.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::host;

const PROMPT_MODE: &str = "prompt_mode";
const PATH_IMAGE: &str = "path_image";
const BUILD_TIMEOUT: &str = "build_timeout_secs";
const CONTEXT_PACK: &str = "context_pack";
const ALLOW_DEEP_BUILD: &str = "allow_deep_build";

const DEFAULT_ALLOW_DEEP_BUILD: bool = false;
const DEFAULT_CONTEXT_PACK: bool = false;
const DEFAULT_PATH_IMAGE: bool = true;
const DEFAULT_BUILD_TIMEOUT: u64 = 600;
const BUILD_TIMEOUTS: RangeInclusive<u64> = 30..=graphify_api::limits::MAX_BUILD_SECS;

/// When a chat is told about the graph.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PromptMode {
    #[default]
    WhenGraphExists,
    Always,
    Off,
}

/// The `settings` list of the manifest.
pub fn declarations() -> Value {
    json!([
        {
            "key": PROMPT_MODE,
            "title": "Tell agents about the graph",
            "description": "Adds a short block to the system prompt of chats in folders that are switched on.",
            "type": "enum",
            "default": PromptMode::default(),
            "options": [
                {"value": PromptMode::WhenGraphExists, "label": "Once a graph exists"},
                {"value": PromptMode::Always, "label": "Always"},
                {"value": PromptMode::Off, "label": "Never"},
            ],
        },
        {
            "key": CONTEXT_PACK,
            "title": "Add pointers to each message",
            "description": "Appends the definitions that match a message, and what recent edits affect. \
                            Peckboard shows them as part of your message.",
            "type": "boolean",
            "default": DEFAULT_CONTEXT_PACK,
        },
        {
            "key": PATH_IMAGE,
            "title": "Draw paths",
            "description": "Returns a diagram with each path that graphify_path finds.",
            "type": "boolean",
            "default": DEFAULT_PATH_IMAGE,
        },
        {
            "key": BUILD_TIMEOUT,
            "title": "Build time limit (seconds)",
            "description": "A build that runs longer is stopped, and the last graph is kept.",
            "type": "integer",
            "default": DEFAULT_BUILD_TIMEOUT,
            "min": BUILD_TIMEOUTS.start(),
            "max": BUILD_TIMEOUTS.end(),
        },
        {
            "key": ALLOW_DEEP_BUILD,
            "title": "Allow deep builds",
            "description": "Lets you and agents send a repo's source to the language model named by the variables \
                            GRAPHIFY_MODEL and GRAPHIFY_BASE_URL, which may charge for it.",
            "type": "boolean",
            "default": DEFAULT_ALLOW_DEEP_BUILD,
        },
    ])
}

fn saved<T: serde::de::DeserializeOwned>(key: &str) -> Option<T> {
    serde_json::from_value(host::setting(key).ok()?).ok()
}

pub fn prompt_mode() -> PromptMode {
    saved(PROMPT_MODE).unwrap_or_default()
}

pub fn context_pack() -> bool {
    saved(CONTEXT_PACK).unwrap_or(DEFAULT_CONTEXT_PACK)
}

pub fn allow_deep_build() -> bool {
    saved(ALLOW_DEEP_BUILD).unwrap_or(DEFAULT_ALLOW_DEEP_BUILD)
}

pub fn path_image() -> bool {
    saved(PATH_IMAGE).unwrap_or(DEFAULT_PATH_IMAGE)
}

pub fn build_timeout_secs() -> u64 {
    saved(BUILD_TIMEOUT).unwrap_or(DEFAULT_BUILD_TIMEOUT).clamp(*BUILD_TIMEOUTS.start(), *BUILD_TIMEOUTS.end())
}
