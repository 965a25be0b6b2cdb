//! Sums edges into a slice's ties, and keeps as many as a reply has room for.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use graphify_api::page::{Id, LeavingTie, SliceNode, Tie};
use graphify_index::Direction;
use rustc_hash::FxHashSet;

use super::keep;
use crate::terms;

const MOST_TIES: usize = 6000;
/// Past this many leaving ties, the lighter ones are summed by community.
const EXACT_LEAVING: usize = 3000;
const MOST_LEAVING: usize = 5000;

/// Where a tie ends outside a slice.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct FarEnd {
    pub(super) community: Id,
    pub(super) file: Option<Id>,
    pub(super) symbol: Option<Id>,
}

#[derive(Default)]
pub(super) struct Ties {
    /// By source and target.
    inner: BTreeMap<(Id, Id), u32>,
    /// By the two ends, and whether the inner one is the target.
    leaving: BTreeMap<(Id, FarEnd, bool), u32>,
}

impl Ties {
    pub(super) fn join(&mut self, near: Id, far: Id, direction: Direction, weight: u32) {
        if near != far {
            let ends = if direction == Direction::Out { (near, far) } else { (far, near) };
            *self.inner.entry(ends).or_default() += weight;
        }
    }

    pub(super) fn leave(&mut self, near: Id, far: FarEnd, direction: Direction, weight: u32) {
        *self.leaving.entry((near, far, direction == Direction::In)).or_default() += weight;
    }

    /// The heaviest ties among `nodes`, the heaviest that leave them, and how many others there are.
    pub(super) fn among(self, nodes: &[SliceNode]) -> (Vec<Tie>, Vec<LeavingTie>, usize) {
        let shown: FxHashSet<Id> = nodes.iter().map(|node| node.id).collect();
        let (mut inner, mut leaving) = (heaviest_first(self.inner), heaviest_first(self.leaving));
        let mut cut = inner.extract_if(.., |((a, b), _)| !shown.contains(a) || !shown.contains(b)).count();
        cut += leaving.extract_if(.., |((inside, ..), _)| !shown.contains(inside)).count();

        let mut summed = BTreeMap::new();
        for ((inside, far, is_in), weight) in leaving.drain(EXACT_LEAVING.min(leaving.len())..) {
            *summed.entry((inside, FarEnd { file: None, symbol: None, ..far }, is_in)).or_default() += weight;
        }
        leaving.extend(heaviest_first(summed));
        cut += keep(&mut inner, MOST_TIES) + keep(&mut leaving, MOST_LEAVING);

        let ties = inner.into_iter().map(|((source, target), weight)| Tie { source, target, weight });
        let leaving = leaving.into_iter().map(|((inside, FarEnd { community, file, symbol }, is_in), weight)| {
            let direction = terms::direction(if is_in { Direction::In } else { Direction::Out });
            LeavingTie { inside, direction, weight, community, file, symbol }
        });
        (ties.collect(), leaving.collect(), cut)
    }
}

fn heaviest_first<K>(weights: BTreeMap<K, u32>) -> Vec<(K, u32)> {
    let mut rows: Vec<_> = weights.into_iter().collect();
    rows.sort_by_key(|&(_, weight)| Reverse(weight));
    rows
}
