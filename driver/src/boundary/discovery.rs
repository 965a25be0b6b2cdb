//! Finds the repos in a folder and says what state each is in. Nothing here writes, or reads a source file.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use graphify_api::boundary::{
    CallSites, Coverage, GraphState, LanguageShare, ListedRepo, Orientation, RepoList, RepoState, Trouble,
};
use graphify_api::{Answer, BuildSummary, GraphStats, RepoPath, SkippedFile};
use graphify_index::{Built, Error, Graph, Index, Summary, Update};
use graphify_query::{Viewpoint, summarize};

use super::jail::Folder;
use super::job;

pub const MAX_DEPTH: usize = 8;
const MAIN_COMMUNITIES: usize = 3;
/// With this many for each, the longest list of repos still fits in a reply.
const SKIPPED_FILES: usize = 12;
pub const MAX_REPOS: usize = 200;
/// A folder may be a whole home directory.
const MAX_TIME: Duration = Duration::from_secs(2);

/// Repos below these are dependencies or build output. One of these may be a repo itself.
pub const SKIPPED: &[&str] = &[
    "node_modules",
    "target",
    "dist",
    "build",
    "vendor",
    "out",
    "bin",
    "obj",
    "coverage",
    "__pycache__",
    "venv",
    graphify_index::OUT_DIR,
];

/// The repos found in the folder, or the folder alone if there are none, together with `also`.
pub fn list(folder: &Folder, also: &[RepoPath]) -> RepoList {
    let (mut found, truncated) = search(folder.root());
    if found.is_empty() {
        found.insert(".".into());
    }
    found.extend(also.iter().map(|repo| Path::new(".").join(repo.as_str())));
    RepoList { repos: found.iter().map(|path| listed(folder, path)).collect(), truncated }
}

/// The repos' paths, and whether a limit ended the search. Each starts with `.`, so the folder itself sorts first.
///
/// It goes level by level, so that a limit costs the deepest repos and not those beside a large one.
fn search(root: &Path) -> (BTreeSet<PathBuf>, bool) {
    let deadline = Instant::now() + MAX_TIME;
    let mut found = BTreeSet::new();
    let mut waiting = VecDeque::from([(PathBuf::from("."), 0)]);
    while let Some((path, depth)) = waiting.pop_front() {
        let directory = root.join(&path);
        // A worktree's or a submodule's `.git` is a file.
        let is_repo = directory.join(".git").exists();
        if (is_repo && found.len() == MAX_REPOS) || Instant::now() > deadline {
            return (found, true);
        }
        if depth < MAX_DEPTH && !SKIPPED.iter().any(|skipped| path.ends_with(skipped)) {
            let entries = fs::read_dir(directory).into_iter().flatten().flatten();
            // An entry's type is that of the link, not of its target.
            let directories = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            let names: BTreeSet<_> = directories.map(|entry| entry.file_name()).collect();
            let visible = names.iter().filter(|name| !name.as_encoded_bytes().starts_with(b"."));
            waiting.extend(visible.map(|name| (path.join(name), depth + 1)));
        }
        found.extend(is_repo.then_some(path));
    }
    (found, false)
}

fn listed(folder: &Folder, found: &Path) -> ListedRepo {
    let name = folder.root().join(found).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let below = found.strip_prefix(".").unwrap_or(found);
    let path = if below.as_os_str().is_empty() { ".".into() } else { below.to_string_lossy() };
    let state = switchable(&path).map_or_else(unusable, |repo| state(folder, &repo));
    ListedRepo { path: path.into_owned(), name, state }
}

fn switchable(path: &str) -> Result<RepoPath> {
    let repo = RepoPath::parse(path)?;
    ensure!(repo.as_str() == path, "a tool would read this path as {:?}; rename the directory", repo.as_str());
    Ok(repo)
}

/// A repo that cannot be used says why, and does not cost the others their state.
pub fn state(folder: &Folder, repo: &RepoPath) -> RepoState {
    let read = || {
        let index = folder.index(repo)?;
        let mut state = job::state(&index)?;
        state.summarizing = job::deep::is_running(&index)?;
        match index.open() {
            Ok(graph) => state.graph = describe(&index, &graph, &Viewpoint::new(repo.as_str(), index.root()))?,
            Err(Error::NoGraph) => {}
            Err(error) => (state.error, state.trouble) = (Some(error.to_string()), Trouble::Graph),
        }
        Ok(state)
    };
    read().unwrap_or_else(unusable)
}

/// Taken from a build's own reply, so that the list and `graphify_build` cannot disagree.
fn describe(index: &Index, graph: &Graph, viewpoint: &Viewpoint) -> Result<Option<GraphState>> {
    let summary = graph.summary();
    let built = Built { summary: summary.clone(), update: Update::default(), full_rebuild: false, notices: Vec::new() };
    let Answer::Build(BuildSummary { nodes, edges, communities, confidence, god_nodes, skipped, .. }) =
        summarize(built, viewpoint).answer
    else {
        return Ok(None);
    };
    let age = index.age(summary)?;
    Ok(Some(GraphState {
        stats: GraphStats { nodes, edges, communities, confidence },
        god_nodes,
        built_at: summary.built_at,
        commits_behind: age.commits_behind,
        exports_old: age.exports_old,
        orientation: orientation(graph)?,
        coverage: coverage(summary, skipped),
        changed_since_build: summary.changed_since_build,
    }))
}

fn coverage(summary: &Summary, mut skipped: Vec<SkippedFile>) -> Coverage {
    skipped.truncate(SKIPPED_FILES);
    let graphify_index::CallSites { resolved, external, unknown } = summary.call_sites;
    let languages = summary.languages.iter().cloned();
    Coverage {
        files: summary.files,
        languages: languages
            .map(|share| LanguageShare { name: share.name, files: share.files, nodes: share.nodes })
            .collect(),
        call_sites: CallSites { resolved, external, unknown },
        skipped,
        skipped_count: summary.skipped + summary.partly_read,
    }
}

fn orientation(graph: &Graph) -> Result<Orientation> {
    let built = graph.built_summary()?;
    let communities = graph.communities_by_role()?.into_iter().take(MAIN_COMMUNITIES);
    Ok(Orientation {
        files: built.files,
        definitions: built.nodes.saturating_sub(built.files),
        languages: built.languages.into_iter().map(|language| language.name).collect(),
        communities: communities.map(|community| community.label).collect(),
        hubs: built.hubs.into_iter().map(|hub| hub.qualified).collect(),
    })
}

fn unusable(error: anyhow::Error) -> RepoState {
    RepoState { error: Some(format!("{error:#}")), trouble: Trouble::Repo, ..RepoState::default() }
}
