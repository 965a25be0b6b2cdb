//! The definitions that `focus` names, and those one link away from them.

use graphify_index::{Direction, Node, NodeId, Result};
use rustc_hash::FxHashSet;

use super::scope::{Scope, stands_alone};
use crate::Query;
use crate::lookup::Fit;

/// A common name has hundreds of definitions, which would leave no room for a neighbour.
const MATCHES: usize = 10;

#[derive(Default)]
pub(super) struct Focus {
    pub(super) named: Vec<Node>,
    pub(super) neighbors: Vec<Node>,
}

impl Query<'_> {
    pub(super) fn focus(&self, names: &[String], scope: &Scope, notices: &mut Vec<String>) -> Result<Focus> {
        let mut focus = Focus::default();
        for name in names {
            focus.named.extend(self.focused(name, scope, notices)?);
        }
        let mut seen: FxHashSet<NodeId> = focus.named.iter().map(|node| node.id).collect();
        for node in &focus.named {
            for direction in [Direction::Out, Direction::In] {
                let ends = self.graph.links(node.id, direction)?.into_iter().map(|link| link.far_end(direction));
                for id in ends.filter(|&id| seen.insert(id)) {
                    let other = self.graph.node(id)?;
                    if stands_alone(other.kind) && scope.holds(&other) && scope.is_product(&other.path, other.is_test) {
                        focus.neighbors.push(other);
                    }
                }
            }
        }
        // What lies outside the scope still lifts its neighbours inside.
        focus.named.retain(|node| scope.holds(node));
        Ok(focus)
    }

    /// The best matches of one name: those in the scope, if it has any.
    fn focused(&self, name: &str, scope: &Scope, notices: &mut Vec<String>) -> Result<Vec<Node>> {
        let matches = match self.look_up(name)? {
            Ok(matches) => matches,
            Err(miss) => {
                let nearest = miss.suggestions.first().map(|near| format!(" The nearest is {}.", near.symbol));
                notices.push(miss.message + &nearest.unwrap_or_default());
                return Ok(Vec::new());
            }
        };
        let (inside, outside): (Vec<&Node>, Vec<&Node>) = matches.all().partition(|node| scope.holds(node));
        if inside.is_empty() {
            notices.push(format!("`{name}` is defined outside path; its neighbours inside come first."));
        }
        let found = if inside.is_empty() { outside } else { inside };
        if matches.fit == Fit::Partial {
            notices.push(format!("Nothing is named `{name}`; the focus is on partial matches."));
        }
        if found.len() > MATCHES {
            notices.push(format!("`{name}` has {} matches; the focus is on the best {MATCHES}.", found.len()));
        }
        Ok(found.into_iter().take(MATCHES).cloned().collect())
    }
}
