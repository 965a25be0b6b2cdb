//! Every way in which a tool call or a route can fail. The caller gets the message as `{error}`.

use graphify_api::{ArgumentError, RepoPath, RepoPathError};

use crate::{driver, host};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Repo(#[from] RepoPathError),
    #[error(transparent)]
    Arguments(#[from] ArgumentError),
    #[error(transparent)]
    Driver(#[from] driver::Error),
    #[error("Peckboard refused a request from graphify: {0}")]
    Host(#[from] host::Error),
    #[error("graphify has no tool named {0}")]
    UnknownTool(serde_json::Value),
    #[error("this request names no folder; open the Graphify page from a folder, project or session")]
    NoFolder,
    #[error(
        "a deep build sends code to a language model, and only an operator can allow that, with the plugin's \
         allow_deep_build setting"
    )]
    DeepBuildsOff,
    #[error("the request body must be a JSON object")]
    Body,
    #[error("`{name}` must be {expected}")]
    Parameter { name: &'static str, expected: &'static str },
    #[error("`scope` must be \"folder\" or \"repo\"")]
    Scope,
    #[error(
        "{:?} cannot have a switch, as its path is too long, starts or ends with a space, or starts like a drive; \
         rename the directory",
        .0.as_str()
    )]
    NoSwitch(RepoPath),
}
