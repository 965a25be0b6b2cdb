//! The arguments of `graphify_build`, which stand for one of three requests.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{ArgumentError, BuildRequest, Request, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BuildArguments {
    /// Parse only the files that changed. False parses every file again.
    update: bool,
    /// Build nothing: list the files that differ from the graph, with its age.
    check: bool,
    /// Build nothing: delete the graph and its exports.
    forget: bool,
}

impl Default for BuildArguments {
    fn default() -> Self {
        Self { update: BuildRequest::default().update, check: false, forget: false }
    }
}

impl BuildArguments {
    pub(crate) fn request(self) -> Result<Request, ArgumentError> {
        match (self.check, self.forget) {
            (false, false) => Ok(Request::Build(BuildRequest { update: self.update })),
            (true, false) => Ok(Request::Check),
            (false, true) => Ok(Request::Forget),
            (true, true) => {
                let problem = "give `check` or `forget`, not both".to_owned();
                Err(ArgumentError::Invalid { tool: Tool::Build, problem })
            }
        }
    }
}
