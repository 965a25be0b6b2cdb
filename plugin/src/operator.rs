//! The routes by which an operator installs the embedding model and runs deep builds. No tool leads here.

use graphify_api::boundary::{DeepAction, ModelAction, Question};
use graphify_api::{RepoPath, Request};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::error::Error;
use crate::switches::{self, Folder};
use crate::{driver, settings};

/// `GET model`, and `POST model` with `{action}`.
pub fn model(action: ModelAction) -> Result<Value, Error> {
    // A folder's variables can move the cache, so the model is looked for where that folder's searches would.
    Folder::of_caller()?.ok_or(Error::NoFolder)?;
    Ok(json!(driver::model(action)?))
}

pub fn model_action(body: &Value) -> Result<ModelAction, Error> {
    let expected = "\"install\" or \"remove\"";
    ModelAction::deserialize(&body["action"]).map_err(|_| Error::Parameter { name: "action", expected })
}

/// `GET deep` with `{repo?}`, and `POST deep` with `{repo?, action}`.
pub fn deep(fields: &Value, action: DeepAction) -> Result<Value, Error> {
    let repo = RepoPath::from_arguments(fields)?;
    if let Some(refusal) = switches::refusal(&repo)? {
        return Ok(json!(refusal));
    }
    let (build_timeout_secs, deep_allowed) = (settings::build_timeout_secs(), settings::allow_deep_build());
    if action == DeepAction::Start && !deep_allowed {
        return Err(Error::DeepBuildsOff);
    }
    let question = Question {
        repo: repo.clone(),
        all: false,
        siblings: Vec::new(),
        worktree: None,
        request: Request::Check,
        build_timeout_secs,
        deep_allowed,
    };
    let status = driver::deep(question, action)?;
    // On a host that runs calls side by side, the switch may have gone off just before the build began.
    if let Some(refusal) = switches::refusal(&repo)? {
        driver::stop(vec![repo])?;
        return Ok(json!(refusal));
    }
    Ok(json!(status))
}

pub fn deep_action(body: &Value) -> Result<DeepAction, Error> {
    let expected = "\"estimate\", \"start\" or \"stop\"";
    DeepAction::deserialize(&body["action"]).map_err(|_| Error::Parameter { name: "action", expected })
}
