//! The files that differ in a set of repos, each of which has a history of its own.

use graphify_resolve::FileId;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::files::Differing;
use super::{Diff, MAX_DIFF_FILES, NoDiff, compare};
use crate::scan::source::Tree;
use crate::siblings::prefix;

type Compared = Result<(Vec<Differing>, Diff), NoDiff>;

/// [`compare`] for each repo of `tree`, or for `only` one. A repo that cannot be compared is a gap, unless none can.
pub(super) fn compare_each(
    tree: &Tree,
    indexed: &FxHashMap<String, FileId>,
    base: Option<&str>,
    only: Option<&str>,
) -> Compared {
    let repos = tree.repos().unwrap_or_default();
    let mut files = vec![FxHashMap::default(); repos.len()];
    for (path, &id) in indexed {
        if let Some(repo) = tree.repo_of(path) {
            files[repo].insert(path[prefix(&repos[repo]).len()..].to_owned(), id);
        }
    }
    let wanted = (0..repos.len()).into_par_iter().filter(|&repo| only.is_none_or(|only| repos[repo] == only));
    let compare_one = |repo: usize| {
        let own = Tree::open(&tree.root().join(&repos[repo])).map_err(|error| NoDiff::Git(error.to_string()));
        let since = |base| {
            own.as_ref()
                .map_err(|why| NoDiff::Git(why.to_string()))
                .and_then(|own| compare(own.root(), own, &files[repo], base))
        };
        match since(base) {
            // Not every repo has the branch, and its uncommitted changes count all the same.
            Err(why @ NoDiff::UnknownBase(_)) => (repo, Some(why), since(None).ok()),
            Err(why) => (repo, Some(why), None),
            Ok(compared) => (repo, None, Some(compared)),
        }
    };
    let mut results: Vec<_> = wanted.map(compare_one).collect();
    if results.iter().all(|(_, why, _)| why.is_some()) {
        return Err(results.drain(..).find_map(|(_, why, _)| why).unwrap_or(NoDiff::NotGit));
    }

    let (mut sources, mut whole, mut commits) = (Vec::new(), Diff::default(), Vec::new());
    for (repo, why, compared) in results {
        let (prefix, name) = (prefix(&repos[repo]), if repos[repo].is_empty() { "." } else { &repos[repo] });
        let extent = if compared.is_some() { "only uncommitted changes count" } else { "no change counts" };
        whole.gaps.extend(why.map(|why| format!("In {name}, {extent}. {why}.")));
        let Some((differing, Diff { commit, other_files, gaps, .. })) = compared else { continue };
        commits.extend((!differing.is_empty() || !other_files.is_empty()).then_some(commit));
        let is_own = |path: &String| tree.repo_of(path) == Some(repo);
        let differing = differing.into_iter().map(|file| Differing { path: format!("{prefix}{}", file.path), ..file });
        sources.extend(differing.filter(|file| is_own(&file.path)));
        whole.other_files.extend(other_files.iter().map(|path| format!("{prefix}{path}")).filter(is_own));
        whole.gaps.extend(gaps.into_iter().map(|gap| format!("In {name}: {gap}")));
    }
    if sources.len() > MAX_DIFF_FILES {
        return Err(NoDiff::TooLarge);
    }
    sources.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    whole.commit =
        if let [Some(only)] = &commits[..] { Some(only.clone()) } else { Some(base.unwrap_or("HEAD").to_owned()) };
    Ok((sources, whole))
}
