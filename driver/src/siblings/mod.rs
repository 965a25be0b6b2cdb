//! Several repos in one folder: building and forgetting all of them, and what they add to an answer about one.

pub mod folder;

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use graphify_api::{Answer, BuildRequest, Forgotten, Reply, Request};
use graphify_index::{BuildOptions, Error, GRAPH_JSON, Index, OUT_DIR, REPORT, RefreshLimits};
use graphify_query::{Member, Query, Viewpoint, summarize};

use crate::answer::{Effort, Location};
use crate::{boundary, build, trial};

/// Where a query has a deadline, how much longer it may take to bring the siblings up to date.
const REFRESH_TIME: Duration = Duration::from_secs(1);
const NAMED_REPOS: usize = 20;

/// Builds each repo's own graph, and then that of the set.
pub fn build(set: &Location, request: &BuildRequest, options: &BuildOptions) -> Result<Reply> {
    ensure!(!request.deep, "a deep build is of one repo, so it cannot go with `all`; name the repo");
    let (index, mut notices) = (set.index()?, Vec::new());
    for (own, viewpoint) in members(set, &index)? {
        match build::build(&own, request, &viewpoint, options) {
            Ok(reply) => notices.extend(reply.notices.iter().map(|notice| format!("In {}: {notice}", reply.repo))),
            Err(error) if matches!(error.downcast_ref(), Some(Error::Stopped)) => return Err(error),
            Err(error) => notices.push(format!("The graph of {} alone was not built: {error:#}", own.root().display())),
        }
    }
    let built = index.build(&BuildOptions { full: !request.update, ..*options })?;
    crate::boundary::drop_failure(&index)?;
    let mut reply = summarize(built, &Viewpoint::new(&set.repo, index.root()));
    if let Answer::Build(summary) = &mut reply.answer {
        let out = index.out_dir()?;
        let folder = out.path().file_name().unwrap_or_default().to_string_lossy();
        let path = |name| set.path_of(&format!("{OUT_DIR}/{folder}/{name}"));
        (summary.graph, summary.report) = (path(GRAPH_JSON), path(REPORT));
        summary.omitted.iter_mut().for_each(|omitted| omitted.next_step = format!("read {}", summary.report));
    }
    reply.notices.push(describe(set, &index)?);
    reply.notices.extend(notices);
    Ok(reply)
}

/// Names the repos, each with the siblings that it leads to.
fn describe(set: &Location, index: &Index) -> Result<String> {
    let graph = index.open()?;
    let ties = graph.repo_ties()?;
    let clause = |repo: &String| {
        let used: Vec<_> = ties.iter().filter(|tie| tie.from == *repo).map(|tie| set.path_of(&tie.to)).collect();
        let used = if used.is_empty() { String::new() } else { format!(" (uses {})", used.join(", ")) };
        set.path_of(repo) + &used
    };
    let mut clauses: Vec<_> = graph.repos().iter().take(NAMED_REPOS).map(clause).collect();
    clauses.extend((graph.repos().len() > NAMED_REPOS).then(|| format!("{} more", graph.repos().len() - NAMED_REPOS)));
    Ok(format!("This graph covers the repos {}.", clauses.join("; ")))
}

/// Removes each repo's own graph, and that of every set in the folder.
pub fn forget(set: &Location, summaries: bool, effort: &Effort) -> Result<Reply> {
    let index = set.index()?;
    boundary::stop(std::slice::from_ref(&index))?;
    let within =
        |path: &std::path::Path| set.path_of(&path.strip_prefix(index.root()).unwrap_or(path).to_string_lossy());
    let (mut removed, mut kept): (Vec<_>, Vec<_>) =
        (index.forget_sets()?.iter().map(|set| within(set)).collect(), Vec::new());
    for (own, _) in members(set, &index)? {
        let forgotten = boundary::forget(&own, summaries, effort.build.lock_wait)?;
        let path = |name: &String| within(&own.root().join(OUT_DIR).join(name));
        removed.extend(forgotten.removed.iter().map(path));
        kept.extend(forgotten.kept.iter().map(path));
    }
    let answer = Forgotten { forgotten: !removed.is_empty(), removed, kept, omitted: Vec::new() };
    Ok(Reply::new(&set.repo, Answer::Forgotten(answer)))
}

/// Whether `location` is a set without a graph, though one of its repos has one. Whoever asked for that graph need not
/// ask again each time that a repo joins or leaves the folder.
pub fn is_due(location: &Location) -> bool {
    let has_graph = |repo: &String| Index::new(&location.root.join(repo)).and_then(|index| index.open()).is_ok();
    location.set.as_ref().is_some_and(|repos| {
        matches!(location.index().and_then(|index| index.open()), Err(Error::NoGraph)) && repos.iter().any(has_graph)
    })
}

/// Adds to a reply about one repo what the others in its folder have to do with it.
pub fn add_to(reply: &mut Reply, request: &Request, location: &Location, limits: RefreshLimits) -> Result<()> {
    let Some(set) = location.folder.as_deref().filter(|_| Member::is_affected(request, &reply.answer)) else {
        return Ok(());
    };
    let index = set.index()?;
    let repo = location.root.strip_prefix(index.root())?.to_string_lossy();
    if !index.repos().is_some_and(|repos| repos.len() > 1 && repos.iter().any(|member| *member == repo)) {
        return Ok(());
    }
    let (own, whole) = (Viewpoint::new(&location.repo, &location.root), Viewpoint::new(&set.repo, index.root()));
    let limits = RefreshLimits { deadline: limits.deadline.map(|_| Instant::now() + REFRESH_TIME), ..limits };
    match Query::look_on(&index, &whole, limits) {
        Ok(query) => query.add_siblings(&Member { repo: &repo, viewpoint: &own }, request, reply)?,
        Err(Error::NoGraph | Error::Unusable(_)) => {
            let users: Vec<_> =
                index.repos_using(&repo)?.iter().take(NAMED_REPOS).map(|user| set.path_of(user)).collect();
            if !users.is_empty() {
                let users = users.join(", ");
                Member::doubt(
                    reply,
                    format!("Sibling repos depend on this one and were not counted: {users}. Build with `all`."),
                );
            }
        }
        Err(error) => return Err(error.into()),
    }
    Ok(())
}

fn members(set: &Location, index: &Index) -> Result<Vec<(Index, Viewpoint)>> {
    let member = |repo: &String| {
        let own = trial::index(&index.root().join(repo))?;
        let viewpoint = Viewpoint::new(&set.path_of(repo), own.root());
        Ok((own, viewpoint))
    };
    index.repos().unwrap_or_default().iter().map(member).collect()
}
