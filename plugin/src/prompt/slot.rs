//! Keeps one delimited block in a session's prompt slot, which the user, the agent and other plugins also write.

use graphify_api::push::hash;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::host;

const RECORDS: &str = "session_prompt";
const BEGIN: &str = "<!-- graphify:begin -->\n";
const END: &str = "\n<!-- graphify:end -->";
const GAP: &str = "\n\n";

/// Versions before 1.0 took the whole slot, with a text that began like this.
const OLD_HEADING: &str = "## Graphify knowledge graph";

/// What was last written to a session.
#[derive(Serialize, Deserialize)]
struct Record {
    /// Of our text, or null once it has been removed.
    hash: Option<String>,
    #[serde(default)]
    at: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    library: Option<LibraryPrompt>,
}

/// The library prompt that was chosen before our write made the host forget its name.
#[derive(Serialize, Deserialize)]
struct LibraryPrompt {
    name: String,
    hash: String,
}

/// Makes the session's block hold `body`, or removes the block. Everything else in the slot stays as it is.
pub fn set_block(session_id: &str, body: Option<&str>) -> Result<(), host::Error> {
    let record: Option<Record> = serde_json::from_value(host::store_get(RECORDS, session_id)?).ok();
    let written = record.as_ref().and_then(|record| record.hash.as_deref());
    if body.is_none() && written.is_none() {
        return Ok(());
    }

    let slot = host::prompt_slot(session_id)?;
    let present = slot.system_prompt.unwrap_or_default();
    // An old prompt that no longer has its hash was edited by someone, which makes it theirs.
    let is_old_prompt = present.starts_with(OLD_HEADING) && (record.is_none() || written == Some(&hash(&present)));
    let wanted = splice(if is_old_prompt { "" } else { &present }, body);
    if wanted == present && written.is_some() == body.is_some() {
        return Ok(());
    }

    let chosen = slot.system_prompt_name.map(|name| LibraryPrompt { name, hash: hash(&present) });
    let library = chosen.or(record.and_then(|record| record.library));
    if wanted != present {
        let untouched = library.as_ref().filter(|library| library.hash == hash(&wanted));
        // The library prompt may have been deleted since, and then its text is all that is left to keep.
        if untouched.is_none_or(|library| host::set_library_prompt(session_id, &library.name).is_err()) {
            host::set_prompt(session_id, &wanted)?;
        }
    }
    let record = Record { hash: body.map(hash), at: host::now_ms(), library: body.and(library) };
    host::store_put(RECORDS, session_id, json!(record))
}

/// `prompt` with its block replaced in place, added at the end, or taken out.
fn splice(prompt: &str, body: Option<&str>) -> String {
    let around = prompt.rsplit_once(BEGIN).and_then(|(before, rest)| Some((before, rest.split_once(END)?.1)));
    match (around, body) {
        (Some((before, after)), Some(body)) => [before, BEGIN, body, END, after].concat(),
        (Some(("", after)), None) => after.strip_prefix(GAP).unwrap_or(after).to_owned(),
        (Some((before, after)), None) => [before.strip_suffix(GAP).unwrap_or(before), after].concat(),
        (None, Some(body)) if prompt.is_empty() => [BEGIN, body, END].concat(),
        (None, Some(body)) => [prompt, GAP, BEGIN, body, END].concat(),
        (None, None) => prompt.to_owned(),
    }
}
