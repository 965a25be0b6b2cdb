//! The note on what the edits that a refresh picked up affect.

use graphify_index::{Edit, Graph, Kind, Node, Result, Revision};

use crate::deadline::Deadline;
use crate::impact::rings::rings;
use crate::{Viewpoint, terms};

const EDITS_SHOWN: usize = 3;
const USERS_SHOWN: usize = 2;
/// Repo text cannot be cut before the host has masked it, so a longer clause is only counted.
const CLAUSE_BYTES: usize = 300;

/// One sentence on the most used of the definitions edited after `since`, if any were.
pub(crate) fn note(
    graph: &Graph,
    viewpoint: &Viewpoint,
    since: Revision,
    deadline: Deadline,
) -> Result<Option<String>> {
    let edits = graph.edits_since(since, EDITS_SHOWN)?;
    let mut clauses = Vec::new();
    for edit in edits.rows {
        clauses.push(match edit {
            Edit::Changed(node) => {
                let found = rings(graph, &[node.id], 1, deadline)?;
                let users: Vec<_> = found.rings.into_iter().flatten().map(|reached| reached.node).collect();
                let users = names("used by", &users, found.cut.is_some());
                format!("`{}` changed ({}){users}", node.qualified, viewpoint.definition(&node).at)
            }
            Edit::Removed { qualified, path, mut users } => {
                users.sort_by_key(|user| (user.is_test, user.kind == Kind::File));
                let users = names("was used by", &users, false);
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

fn names(lead: &str, users: &[Node], is_cut: bool) -> String {
    let shown: Vec<_> = users.iter().take(USERS_SHOWN).map(|user| format!("`{}`", terms::symbol(user))).collect();
    match users.len() - shown.len() {
        _ if users.is_empty() => String::new(),
        0 => format!(", {lead} {}", shown.join(" and ")),
        more => format!(", {lead} {} and {}{more} more", shown.join(", "), if is_cut { "over " } else { "" }),
    }
}
