//! What happens before a chat's message is sent. No failure here may cost the turn.

use serde_json::Value;

use crate::error::Error;
use crate::switches::Folder;
use crate::{pack, prompt, settings};

/// Answers `session.message.before`: settles the prompt block, and returns the payload if the message has changed.
pub fn before(payload: &Value) -> Option<Value> {
    let session_id = payload["session_id"].as_str()?;
    let repos = or_warn(Folder::repos_in_use(), "could not read its switches")?;
    or_warn(prompt::update(session_id, &repos), "left the session prompt as it was");
    if repos.is_empty() || !settings::context_pack() {
        return None;
    }
    let message = payload["text"].as_str()?;
    let pack = or_warn(pack::compose(session_id, &repos, message), "added no context pack")??;
    // The next plugin receives this payload, so the rest of it has to stay.
    let mut payload = payload.clone();
    payload["text"] = format!("{message}{pack}").into();
    Some(payload)
}

fn or_warn<T>(result: Result<T, Error>, outcome: &str) -> Option<T> {
    result.inspect_err(|error| extism_pdk::warn!("graphify {outcome}: {error}")).ok()
}
