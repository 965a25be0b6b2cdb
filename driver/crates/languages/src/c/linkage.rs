//! Which of the repo's definitions the linker would give a file for a name.
//!
//! A repo can hold several programs, and ports of one function to several systems, so a name can have many.

use super::includes::{includes, nearness};
use super::vocabulary::FAMILY;
use crate::shared::paths;
use graphify_facts::{Flags, Name};
use graphify_resolve::{Evaluator, Ty, Unit};

/// Of more definitions than this only the nearest are opened.
const MAX_OPENED: usize = 8;
/// More files than this that suit equally well say too little to name any.
pub(super) const MAX_TWINS: usize = 4;

/// The definitions of `name` for `unit`, which has seen it declared by `declarers`. They may be one unknown.
pub(super) fn linked<'a>(
    ev: &Evaluator<'a>,
    unit: &'a Unit<'a>,
    name: Name,
    declarers: &[&'a Unit<'a>],
) -> Vec<Ty<'a>> {
    let mut files = ev.files.publishers(FAMILY, name);
    let is_choice = files.len() > 1;
    if files.len() > MAX_OPENED {
        keep_best(&mut files, |&file| nearness(unit.path, ev.files.path(file)));
    }
    if files.len() > MAX_OPENED {
        return vec![Ty::Unknown];
    }
    let mut definers: Vec<_> = files.into_iter().filter_map(|file| ev.unit(file)).collect();
    // `SYSCALL(read) { ... }` is published as `read` before it is known what that macro calls the function.
    let values = |definer: &'a Unit<'a>| {
        let values = definer.shared(FAMILY, name).iter().filter_map(move |entry| ev.find(definer, entry.value));
        values.filter(|&value| value != Ty::Nothing)
    };
    definers.retain(|definer| values(definer).next().is_some());
    if is_program(unit) {
        definers.retain(|definer| !is_program(definer));
    }
    keep_best(&mut definers, |definer| declarers.iter().any(|header| includes(ev, definer, header)));
    keep_best(&mut definers, |definer| unit.root().has(Flags::TEST) || !definer.root().has(Flags::TEST));
    keep_best(&mut definers, |definer| nearness(unit.path, definer.path));
    keep_best(&mut definers, |definer| declarers.iter().any(|by| paths::stem(by.path) == paths::stem(definer.path)));

    // Without a prototype in the repo the name is as likely a library's, for which some other program has a stand-in.
    let is_far = |definer: &&Unit<'_>| paths::parent(definer.path) != paths::parent(unit.path);
    if definers.len() > MAX_TWINS || (declarers.is_empty() && definers.iter().any(is_far)) {
        return vec![Ty::Unknown];
    }
    if !definers.is_empty() && (is_choice || declarers.is_empty()) {
        ev.deduce();
    }
    definers.into_iter().flat_map(values).collect()
}

fn is_program(unit: &Unit<'_>) -> bool {
    !unit.shared(FAMILY, Name::fixed("main")).is_empty()
}

fn keep_best<T, Rank: Ord>(items: &mut Vec<T>, rank: impl Fn(&T) -> Rank) {
    if items.len() > 1 {
        let best = items.iter().map(&rank).max();
        items.retain(|item| Some(rank(item)) == best);
    }
}
