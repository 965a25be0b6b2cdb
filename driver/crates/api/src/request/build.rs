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
    /// With forget: also delete the summaries that deep builds paid for.
    summaries: bool,
    /// Also have a language model summarise the code. It sends source away and costs money: only if the user asks.
    deep: bool,
    /// With deep: send nothing, and count the files, requests and tokens.
    dry_run: bool,
}

impl Default for BuildArguments {
    fn default() -> Self {
        Self {
            update: BuildRequest::default().update,
            check: false,
            forget: false,
            summaries: false,
            deep: false,
            dry_run: false,
        }
    }
}

impl BuildArguments {
    pub(crate) fn request(self) -> Result<Request, ArgumentError> {
        let Self { update, check, forget, summaries, deep, dry_run } = self;
        let problem = match (check, forget) {
            (true, true) => "give `check` or `forget`, not both",
            _ if deep && (check || forget) => "`deep` builds, so it cannot go with `check` or `forget`",
            _ if dry_run && !deep => "`dry_run` needs `deep`",
            _ if summaries && !forget => "`summaries` needs `forget`",
            (true, false) => return Ok(Request::Check),
            (false, true) => return Ok(Request::Forget { summaries }),
            (false, false) => return Ok(Request::Build(BuildRequest { update, deep, dry_run })),
        };
        Err(ArgumentError::Invalid { tool: Tool::Build, problem: problem.to_owned() })
    }
}
