//! The note on what the edits that a refresh picked up affect.

use graphify_index::{Direction, Edit, Graph, Kind, Node, NodeId, Relation, Result, Revision};
use rustc_hash::FxHashSet;

use crate::{Viewpoint, cuts, dispatch, terms};

const EDITS_SHOWN: usize = 3;
const USERS_SHOWN: usize = 2;
/// Repo text cannot be cut before the host has masked it, so a longer clause is only counted.
const CLAUSE_BYTES: usize = 300;

const USES: &[Relation] = &[
    Relation::Calls,
    Relation::Instantiates,
    Relation::References,
    Relation::Inherits,
    Relation::Implements,
    Relation::Overrides,
];

/// One sentence on the most used of the definitions edited after `since`, if any were.
pub(crate) fn note(graph: &Graph, viewpoint: &Viewpoint, since: Revision) -> Result<Option<String>> {
    let edits = graph.edits_since(since, EDITS_SHOWN)?;
    let mut clauses = Vec::new();
    for edit in edits.rows {
        clauses.push(match edit {
            Edit::Changed(node) => {
                let users = users(graph, node.id)?;
                let total = users.len();
                let shown = cuts::tests_last(graph, users.into_iter().map(|id| (id, ())).collect(), USERS_SHOWN)?;
                let users = names("used by", shown.iter().map(|(user, ())| user), total);
                format!("`{}` changed ({}){users}", node.qualified, viewpoint.definition(&node).at)
            }
            Edit::Removed { qualified, path, mut users } => {
                users.sort_by_key(|user| (user.is_test, user.kind == Kind::File));
                let users = names("was used by", users.iter(), users.len());
                format!("`{qualified}` is gone ({}){users}", viewpoint.path(&path))
            }
        });
    }
    clauses.retain(|clause| clause.len() <= CLAUSE_BYTES);
    match edits.total - clauses.len() {
        0 => {}
        left => clauses.push(format!("{left} {}edited", if clauses.is_empty() { "" } else { "more " })),
    }
    Ok((!clauses.is_empty())
        .then(|| format!("Since the last answer: {}. graphify_impact follows edits further.", clauses.join("; "))))
}

/// What uses a definition directly, or calls a method that it overrides.
pub(crate) fn users(graph: &Graph, node: NodeId) -> Result<Vec<NodeId>> {
    let mut links = graph.links_of(node, Direction::In, USES)?;
    for base in dispatch::reachable(graph, node, Direction::Out, &[Relation::Overrides])? {
        let direct = dispatch::DirectCallers::of(graph, base)?;
        let calls = dispatch::call_links(graph, base, Direction::In)?;
        links.extend(calls.into_iter().filter(|call| !direct.include(call.source)));
    }
    let mut seen = FxHashSet::from_iter([node]);
    Ok(links.into_iter().map(|link| link.source).filter(|&user| seen.insert(user)).collect())
}

fn names<'a>(lead: &str, users: impl Iterator<Item = &'a Node>, total: usize) -> String {
    let shown: Vec<_> = users.take(USERS_SHOWN).map(|user| format!("`{}`", terms::symbol(user))).collect();
    match total - shown.len() {
        _ if total == 0 => String::new(),
        0 => format!(", {lead} {}", shown.join(" and ")),
        more => format!(", {lead} {} and {more} more", shown.join(", ")),
    }
}
