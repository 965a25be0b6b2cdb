//! From a request to its reply: the one function behind the command line and the plugin's entry.

use std::path::PathBuf;

use graphify_api::limits::DEFAULT_ROWS;
use graphify_api::{Answer, Reply, Request};
use graphify_index::{BuildOptions, Error, RefreshLimits};
use graphify_query::{Query, Viewpoint, describe_drift, describe_forgotten};

use crate::{boundary, build, trial};

/// Where a repo is, and how the caller sees it.
pub struct Location {
    /// The directory to index. Whoever makes a `Location` has checked that the caller may read it.
    pub root: PathBuf,
    /// The way from the caller's working directory to the repo, `.` if they are one. Every `at` starts with it.
    pub repo: String,
    /// The worktree that `root` is, if it is one.
    pub tree: Option<String>,
    /// For a worktree, the directory of the repo itself, which keeps the summaries of both.
    pub main: Option<PathBuf>,
}

/// How much work an answer may take.
#[derive(Default)]
pub struct Effort<'a> {
    /// For a build. The request decides whether it is full.
    pub build: BuildOptions<'a>,
    /// For the refresh before a query. Past these limits the reply is marked stale.
    pub refresh: RefreshLimits,
    /// Whether `check` and `forget` list every file. They have no `limit` argument.
    pub whole_lists: bool,
}

/// Answers a checked request. The reply's lines are whole: [`Reply::shorten`] is the caller's last step.
pub fn answer(request: &Request, location: &Location, effort: &Effort) -> anyhow::Result<Reply> {
    let home = location.main.as_ref().unwrap_or(&location.root);
    let is_deep = matches!(request, Request::Build(build) if build.deep);
    let index = trial::index(if is_deep { home } else { &location.root })?;
    let viewpoint = Viewpoint::new(&location.repo, index.root()).with_summaries_of(home);
    let query = || Query::open(&index, &viewpoint, effort.refresh);
    let files = if effort.whole_lists { usize::MAX } else { DEFAULT_ROWS as usize };
    let answered = match request {
        Request::Check => index.check(effort.refresh.deadline).map(|drift| describe_drift(drift, &viewpoint, files)),
        &Request::Forget { summaries } => {
            Ok(describe_forgotten(&boundary::forget(&index, summaries, effort.build.lock_wait)?, &viewpoint, files))
        }
        Request::Build(request) => Ok(build::build(&index, request, &viewpoint, &effort.build)?),
        Request::Path(path) => query().and_then(|query| query.path(path)),
        Request::Explain(explain) => query().and_then(|query| query.explain(explain)),
        Request::Impact(impact) => query().and_then(|query| query.impact(impact, index.root())),
        Request::Find(find) => query().and_then(|query| query.find(&index, find, effort.refresh.deadline)),
        Request::Candidates { find, skip, count } => {
            query().and_then(|query| query.candidates(find, *skip, *count, effort.refresh.deadline))
        }
        Request::Map(map) => query().and_then(|query| query.map(map)),
        Request::Graph => Query::look_on(&index, &viewpoint, effort.refresh).and_then(Query::graph_view),
        Request::Page(question) => {
            // The page shows one repo at a time, so its paths start there.
            let inside = Viewpoint::new(".", index.root());
            Query::look_on(&index, &inside, effort.refresh).and_then(|query| query.page(&index, question))
        }
    };
    let no_graph = || Reply::new(&location.repo, Answer::NoGraph);
    let reply = match answered {
        Err(Error::NoGraph) => no_graph(),
        Err(unusable @ Error::Unusable(_)) => Reply { notices: vec![unusable.to_string()], ..no_graph() },
        other => other?,
    };
    Ok(Reply { tree: location.tree.clone(), ..reply })
}
