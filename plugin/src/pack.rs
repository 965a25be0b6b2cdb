//! The context pack: pointers added to a chat's message, none of which that chat has been sent before.

use graphify_api::RepoPath;
use graphify_api::boundary::PackQuestion;
use graphify_api::push::{Told, subject};
use serde_json::json;

use crate::error::Error;
use crate::{driver, host};

const RECORDS: &str = "context_pack";
const GAP: &str = "\n\n";
const PACK_BYTES: usize = 2000;

/// The text to append to `message`, if there is anything new to say.
pub fn compose(session_id: &str, repos: &[RepoPath], message: &str) -> Result<Option<String>, Error> {
    let before: Told = serde_json::from_value(host::store_get(RECORDS, session_id)?).unwrap_or_default();
    let packs = driver::packs(PackQuestion {
        repos: repos.iter().map(|repo| (repo.clone(), before.revision(repo))).collect(),
        words: subject(message),
    })?;

    let mut told = before.clone();
    let packs: Vec<_> = repos.iter().zip(packs).filter_map(|(repo, pack)| Some((repo, pack?))).collect();
    let text = told.news(&packs, PACK_BYTES - GAP.len());
    if told != before {
        host::store_put(RECORDS, session_id, json!(told))?;
    }
    Ok(text.map(|text| format!("{GAP}{text}")))
}
