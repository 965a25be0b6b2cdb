//! Reading a session and writing its system prompt.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Caller, Services};
use crate::{Prompt, lock};

const MAX_PROMPT_BYTES: usize = 100_000;
const NOT_FOUND: &str = "session not found";

#[derive(Deserialize)]
struct Target {
    session_id: String,
}

/// Replaces whatever the slot held.
pub(super) fn set_prompt(services: &Services, caller: &Caller, request: &str) -> Result<Value> {
    #[derive(Deserialize)]
    struct Change {
        session_id: String,
        system_prompt: Option<String>,
        name: Option<String>,
    }
    caller.require_known()?;
    let Change { session_id, system_prompt, name } = serde_json::from_str(request)?;
    let mut sessions = lock(&services.sessions);
    let text = match &name {
        Some(name) => Some(sessions.library.get(name).with_context(|| format!("no prompt is named {name}"))?.clone()),
        None => system_prompt,
    };
    ensure!(text.as_ref().map_or(0, String::len) <= MAX_PROMPT_BYTES, "the prompt is over {MAX_PROMPT_BYTES} bytes");
    let record = sessions.by_id.get_mut(&session_id).context(NOT_FOUND)?;
    record.prompt = text.map(|text| Prompt { text, name });
    Ok(json!({"session_id": session_id, "session_name": session_id, "system_prompt_set": record.prompt.is_some()}))
}

pub(super) fn set_meta(services: &Services, _: &Caller, request: &str) -> Result<Value> {
    let Target { session_id } = serde_json::from_str(request)?;
    lock(&services.sessions).by_id.get_mut(&session_id).context(NOT_FOUND)?.has_meta = true;
    Ok(json!({"ok": true}))
}

pub(super) fn get(services: &Services, _: &Caller, request: &str) -> Result<Value> {
    let Target { session_id } = serde_json::from_str(request)?;
    let sessions = lock(&services.sessions);
    let record = sessions.by_id.get(&session_id).filter(|record| record.has_meta).context(NOT_FOUND)?;
    let (session, prompt) = (&record.session, record.prompt.as_ref());
    Ok(json!({"session": {
        "id": session_id,
        "folder_id": session.folder.id(),
        "card_id": session.card_id,
        "is_worker": session.card_id.is_some(),
        "system_prompt": prompt.map(|prompt| &prompt.text),
        "system_prompt_name": prompt.and_then(|prompt| prompt.name.as_ref()),
    }}))
}
