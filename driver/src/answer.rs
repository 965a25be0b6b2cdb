//! From a request to its reply: the one function behind the command line and the plugin's entry.

use std::path::PathBuf;

use graphify_api::limits::DEFAULT_ROWS;
use graphify_api::{Answer, Reply, Request};
use graphify_index::{BuildOptions, Error, Index, RefreshLimits};
use graphify_query::{Query, Viewpoint, describe_drift, describe_forgotten};

use crate::{boundary, build, siblings, trial};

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
    /// For a question about all repos, their paths in `root`.
    pub set: Option<Vec<String>>,
    /// For a question about one repo, the set that it is in, if any.
    pub folder: Option<Box<Location>>,
}

impl Location {
    pub fn of_repo(root: PathBuf, repo: String) -> Self {
        Self { root, repo, tree: None, main: None, set: None, folder: None }
    }

    /// `way` leads from the caller's working directory to `folder`.
    pub fn of_set(folder: PathBuf, way: String, repos: Vec<String>) -> Self {
        Self { set: Some(repos), ..Self::of_repo(folder, way) }
    }

    pub fn index(&self) -> graphify_index::Result<Index> {
        match &self.set {
            Some(repos) => Index::of_repos(&self.root, repos).map(trial::equip),
            None => trial::index(&self.root),
        }
    }

    /// The directory whose summaries go with `index`. A set has none, and must not get those of a repo at its root.
    pub fn summarized(&self, index: &Index) -> graphify_index::Result<PathBuf> {
        Ok(match self.set {
            Some(_) => index.out_dir()?.path().to_owned(),
            None => self.main.as_ref().unwrap_or(&self.root).clone(),
        })
    }

    /// A path in `root`, as the caller would open it.
    pub fn path_of(&self, path: &str) -> String {
        match (self.repo.as_str(), path) {
            (way, "") | (".", way) => way.to_owned(),
            (way, _) => format!("{}/{path}", way.trim_end_matches('/')),
        }
    }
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
    match request {
        Request::Build(build) if location.set.is_some() => siblings::build(location, build, &effort.build),
        &Request::Forget { summaries } if location.set.is_some() => siblings::forget(location, summaries, effort),
        _ => {
            let mut reply = answer_from_one_graph(request, location, effort)?;
            siblings::add_to(&mut reply, request, location, effort.refresh)?;
            Ok(reply)
        }
    }
}

fn answer_from_one_graph(request: &Request, location: &Location, effort: &Effort) -> anyhow::Result<Reply> {
    let is_deep = matches!(request, Request::Build(build) if build.deep);
    let index =
        location.main.as_ref().filter(|_| is_deep).map_or_else(|| location.index(), |main| trial::index(main))?;
    let viewpoint = Viewpoint::new(&location.repo, index.root()).with_summaries_of(&location.summarized(&index)?);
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
    let advice = location.set.as_ref().map(|_| "For these repos together, build with `all`.".to_owned());
    let no_graph = || Reply { notices: Vec::from_iter(advice), ..Reply::new(&location.repo, Answer::NoGraph) };
    let reply = match answered {
        Err(Error::NoGraph) => no_graph(),
        Err(unusable @ Error::Unusable(_)) => Reply { notices: vec![unusable.to_string()], ..no_graph() },
        other => other?,
    };
    Ok(Reply { tree: location.tree.clone(), ..reply })
}
