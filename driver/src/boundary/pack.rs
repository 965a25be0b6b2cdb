//! Gathers the pointers for a chat's turn. It starts no build, since nobody asked for one.

use std::time::{Duration, Instant};

use graphify_api::RepoPath;
use graphify_api::boundary::{Pack, PackQuestion};
use graphify_index::{RefreshLimits, Revision};
use graphify_query::{Query, Viewpoint};

use super::jail::Folder;

/// The plugin waits a second in all, and work that is under way at this point still has to end.
const REFRESH_TIME: Duration = Duration::from_millis(600);

/// A repo has no pack if it has no graph, or one that cannot be made current in time.
pub fn gather(folder: &Folder, question: &PackQuestion) -> Vec<Option<Pack>> {
    let deadline = Instant::now() + REFRESH_TIME;
    let pack = |(repo, since): &(RepoPath, Option<i64>)| {
        let index = folder.index(repo).ok().filter(|_| Instant::now() < deadline)?;
        let viewpoint = Viewpoint::new(repo.as_str(), index.root());
        let limits = RefreshLimits { deadline: Some(deadline), ..RefreshLimits::default() };
        let query = Query::open(&index, &viewpoint, limits).ok()?;
        query.pack(&index, question.words.as_deref(), since.map(Revision), deadline).ok()?
    };
    question.repos.iter().map(pack).collect()
}
