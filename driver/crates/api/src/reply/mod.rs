//! Replies, one file an answer.
//!
//! Text from the repo is always a plain string field, and everything else is a number, a boolean or a unit variant,
//! so a codec can tell the two apart. The derived serde form carries a reply between programs; what a tool returns is
//! [`Reply::to_json`].

mod build;
mod deep;
mod explain;
mod find;
mod fit;
mod graph;
mod impact;
mod listing;
mod map;
mod path;
mod shorten;
mod siblings;
mod terms;
mod test_runs;
mod upkeep;
mod usage;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use build::{BuildSummary, ConfidenceCounts, Hub, SkippedFile};
pub use deep::{DeepReport, ModelSummary};
pub use explain::{Call, Explanation, Neighbor, PossibleCall, Reference};
pub use find::{Finding, Findings, MatchingLine, MissingName};
pub use graph::{GraphStats, GraphView, ViewCommunity, ViewEdge, ViewNode};
pub use impact::{BrokenReference, ChangeKind, Changed, Dependant, Impact, Problem, Ring};
pub use listing::{ImportCycle, Listed, ListedDefinition, ListedRoute, Listing};
pub use map::{CodeMap, Lift, MapFolder, MapForm, MapRow, OutlineEntry};
pub use path::{Endpoint, FoundPath, PathKind, Step};
pub use shorten::clip;
pub use siblings::SiblingUse;
pub use terms::{Confidence, Definition, List, Omitted, Relation, Through};
pub use test_runs::{TestCommand, TestRuns};
pub use upkeep::{Check, Forgotten};
pub use usage::{Entry, Mention, Usage};

/// An answer, with what is true of it whichever tool gave it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// The repo, as the caller named it.
    pub repo: String,
    /// The worktree that the answer describes, when it is not the repo itself.
    pub tree: Option<String>,
    /// The files may have changed since the graph was last brought up to date. A notice says why.
    pub stale: bool,
    /// What the caller should know before acting on the answer.
    pub notices: Vec<String>,
    /// The other repos of the folder that use what an answer about one repo describes.
    #[serde(default)]
    pub siblings: Vec<SiblingUse>,
    pub answer: Answer,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Build(BuildSummary),
    Check(Check),
    Forgotten(Forgotten),
    Path(Box<FoundPath>),
    Explain(Box<Explanation>),
    Impact(Box<Impact>),
    Find(Findings),
    Graph(GraphView),
    Map(CodeMap),
    Listing(Listing),
    Page(Box<crate::page::View>),
    /// A name matches nothing, or nothing connects two names.
    NotFound(NotFound),
    /// The repo has no graph yet.
    NoGraph,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NotFound {
    pub message: String,
    /// The nearest spellings of a name that matches nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub suggestions: Vec<Definition>,
}

impl Reply {
    /// A fresh answer about `repo` itself, with nothing to note.
    pub fn new(repo: impl Into<String>, answer: Answer) -> Self {
        Self { repo: repo.into(), tree: None, stale: false, notices: Vec::new(), siblings: Vec::new(), answer }
    }

    /// What the tool or route returns: always an object.
    pub fn to_json(&self) -> Value {
        let outcome = |mut fields: Value, found: bool| {
            fields["ok"] = true.into();
            fields["found"] = found.into();
            fields
        };
        let mut result = match &self.answer {
            Answer::Build(summary) => json!(summary),
            Answer::Check(check) => json!(check),
            Answer::Forgotten(forgotten) => json!(forgotten),
            Answer::Graph(view) => json!(view),
            Answer::Page(view) => view.to_json(),
            Answer::Map(map) => outcome(map.to_json(), true),
            Answer::Listing(listing) => outcome(listing.to_json(), true),
            Answer::Path(path) => outcome(json!(path), true),
            Answer::Impact(impact) => outcome(json!(impact), true),
            Answer::Find(findings) => outcome(json!(findings), findings.found()),
            Answer::Explain(explanation) => {
                outcome(json!(Explanation { byte_limit: None, ..*explanation.clone() }), true)
            }
            Answer::NotFound(miss) => outcome(json!(miss), false),
            Answer::NoGraph => json!({
                "found": false,
                "error": "This repo has no graph yet.",
                "next_step": "Call graphify_build first, then ask again.",
            }),
        };
        result["repo"] = json!(self.repo);
        if let Some(tree) = &self.tree {
            result["tree"] = json!(tree);
        }
        if self.stale {
            result["stale"] = true.into();
        }
        if !self.siblings.is_empty() {
            result["siblings"] = json!(self.siblings);
        }
        if !self.notices.is_empty() {
            result["notices"] = json!(self.notices);
        }
        result
    }
}
