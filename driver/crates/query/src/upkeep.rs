//! The answers to `check` and `forget`.

use graphify_api::{self as api, Answer, List, Reply};
use graphify_index::{Changes, Drift, Forgotten, OUT_DIR};

use crate::Viewpoint;
use crate::cuts::Cuts;

/// The reply to a check, with at most `limit` files in each list.
pub fn describe_drift(drift: Drift, viewpoint: &Viewpoint, limit: usize) -> Reply {
    let Drift { changes, summary, age, exports_behind } = drift;
    let mut cuts = Cuts::new(limit);
    let mut list = |list, paths: &[String]| {
        cuts.note_with(list, paths.len().saturating_sub(limit), "run `graphify-driver check`".to_owned());
        paths.iter().take(limit).map(|path| viewpoint.path(path)).collect()
    };
    let Changes { added, changed, removed } = &changes;
    let check = api::Check {
        drift: !changes.is_empty(),
        added: list(List::Added, added),
        changed: list(List::Changed, changed),
        removed: list(List::Removed, removed),
        built_at: summary.built_at,
        age_secs: age.time.as_secs(),
        commits_behind: age.commits_behind,
        exports_behind,
        exports_old: age.exports_old,
        omitted: cuts.omitted,
    };
    Reply::new(viewpoint.repo(), Answer::Check(check))
}

/// The reply to `forget`, which names at most `limit` of the files that were kept.
pub fn describe_forgotten(forgotten: &Forgotten, viewpoint: &Viewpoint, limit: usize) -> Reply {
    let Forgotten { removed, kept } = forgotten;
    let path = |name: &String| viewpoint.path(&format!("{OUT_DIR}/{name}"));
    let mut cuts = Cuts::new(limit);
    cuts.note_with(List::Kept, kept.len().saturating_sub(limit), format!("list {}", viewpoint.path(OUT_DIR)));
    let answer = api::Forgotten {
        forgotten: !removed.is_empty(),
        removed: removed.iter().map(path).collect(),
        kept: kept.iter().take(limit).map(path).collect(),
        omitted: cuts.omitted,
    };
    Reply::new(viewpoint.repo(), Answer::Forgotten(answer))
}
