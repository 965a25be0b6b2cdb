//! The operator's switches: one for the folder and one for each repo in it. Both start off, and a tool needs both.
//!
//! Nothing but `POST enable` writes these records. The store has no compare-and-set, so a build that noted its counts
//! in them could undo a switch.

use graphify_api::RepoPath;
use graphify_api::route::Unavailable;
use serde_json::{Value, json};

use crate::error::Error;
use crate::host;

const FOLDERS: &str = "folders";
const REPOS: &str = "repos";
const KEY_BYTES: usize = 256;

/// How many other repos a refusal names.
const SUGGESTED_REPOS: usize = 20;

/// The Peckboard folder that a call is about.
pub struct Folder {
    id: String,
}

impl Folder {
    pub fn of_caller() -> Result<Option<Self>, Error> {
        Ok(host::folder_id()?.map(|id| Self { id }))
    }

    /// The caller's repos that have both switches on.
    pub fn repos_in_use() -> Result<Vec<RepoPath>, Error> {
        match Self::of_caller()? {
            Some(folder) if folder.is_on()? => folder.repos_on(),
            _ => Ok(Vec::new()),
        }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn is_on(&self) -> Result<bool, Error> {
        Ok(is_on(&host::store_get(FOLDERS, &self.id)?))
    }

    pub fn repo_is_on(&self, repo: &RepoPath) -> Result<bool, Error> {
        let Some(key) = self.key(repo) else { return Ok(false) };
        Ok(is_on(&host::store_get(REPOS, &key)?))
    }

    /// The repos whose own switch is on, in path order.
    pub fn repos_on(&self) -> Result<Vec<RepoPath>, Error> {
        let repo_of = |item: host::StoreItem| {
            let repo = RepoPath::parse(item.key.strip_prefix(&self.id)?.strip_prefix('|')?).ok()?;
            (is_on(&item.value) && self.key(&repo)? == item.key).then_some(repo)
        };
        let mut repos: Vec<_> = host::store_list(REPOS)?.into_iter().filter_map(repo_of).collect();
        repos.sort();
        Ok(repos)
    }

    pub fn switch(&self, on: bool) -> Result<(), Error> {
        merge(FOLDERS, &self.id, [("folder", json!(self.id)), ("enabled", json!(on)), ("at", json!(host::now_ms()))])
    }

    pub fn switch_repo(&self, repo: &RepoPath, on: bool) -> Result<(), Error> {
        let key = self.key(repo).ok_or_else(|| Error::NoSwitch(repo.clone()))?;
        merge(REPOS, &key, [("repo", json!(repo)), ("enabled", json!(on)), ("enabled_at", json!(host::now_ms()))])
    }

    /// The store trims keys and the driver parses paths again, so a path that either would change has no key:
    /// `"app /"` must not borrow the switch of `app`.
    fn key(&self, repo: &RepoPath) -> Option<String> {
        let key = format!("{}|{repo}", self.id);
        (key.len() <= KEY_BYTES && RepoPath::parse(repo.as_str()).as_ref() == Ok(repo)).then_some(key)
    }
}

/// What to answer in place of doing anything with `repo`, unless both of its switches are on.
pub fn refusal(repo: &RepoPath) -> Result<Option<Unavailable>, Error> {
    let refuse = |error: &str, next_step: &str| {
        let (repo, error, next_step) = (repo.to_string(), error.to_owned(), next_step.to_owned());
        Ok(Some(Unavailable { repo, error, next_step, enabled: Some(false), ..Unavailable::default() }))
    };
    let Some(folder) = Folder::of_caller()? else {
        return refuse("This call belongs to no folder.", "Use graphify from a session or page that has a folder.");
    };
    let ask_operator = "Only an operator can switch it on, on the Graphify page. Until then, search and read files.";
    if !folder.is_on()? {
        return refuse("graphify is switched off for this folder.", ask_operator);
    }
    if folder.repo_is_on(repo)? {
        return Ok(None);
    }
    let others: Vec<_> = folder.repos_on()?.into_iter().take(SUGGESTED_REPOS).collect();
    let hint =
        if others.is_empty() { String::new() } else { format!(" Or give a `repo` that is on: {}", json!(others)) };
    refuse("graphify is switched off for this repo.", &format!("{ask_operator}{hint}"))
}

fn is_on(record: &Value) -> bool {
    record["enabled"] == true
}

fn merge(collection: &str, key: &str, fields: [(&str, Value); 3]) -> Result<(), Error> {
    let mut record = host::store_get(collection, key)?.as_object().cloned().unwrap_or_default();
    record.extend(fields.map(|(name, value)| (name.to_owned(), value)));
    Ok(host::store_put(collection, key, record.into())?)
}
