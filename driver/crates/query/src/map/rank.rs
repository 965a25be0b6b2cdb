//! What a newcomer should see first: definitions that much of the product uses, and that have much in them.
//!
//! Use alone would put one-line helpers on top, and size alone would put tables there, so the two are multiplied.

use graphify_index::{Direction, Graph, Kind, Node, Parts, Relation, Result, Users};
use rustc_hash::FxHashMap;

use crate::deadline::Deadline;

/// A function shorter than this counts for less, in proportion.
const SUBSTANTIAL_LINES: f64 = 12.0;
/// How much each better definition of the same file holds one back, so that no file fills the map.
const CROWDING: f64 = 0.08;
/// The same for each better definition of the same name, which a reader could not tell from it in a list of names.
const REPETITION: f64 = 1.0;
/// What a field counts for beside a method, so that a record of settings does not lead.
const FIELD_WEIGHT: f64 = 0.35;
/// A doc of this many bytes doubles a definition's weight. A longer one adds no more.
const THOROUGH_DOC: f64 = 600.0;
/// The users of a definition with more uses than this are not read, so that a map of a huge repo stays quick. Each use
/// then counts as it would if every file held four.
const MOST_USES_READ: u32 = 1_000;
const REACH_OF_A_USE: f64 = 0.5;

/// The most important first. Ties keep their order.
pub(super) fn by_importance(graph: &Graph, nodes: Vec<Node>, deadline: Deadline) -> Result<Vec<Node>> {
    let scored = nodes.into_iter().map(|node| Ok((importance(graph, &node, deadline)?, node)));
    let mut scored = scored.collect::<Result<Vec<(f64, Node)>>>()?;
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut in_file, mut of_name) = (FxHashMap::<&str, f64>::default(), FxHashMap::<&str, f64>::default());
    for (score, node) in &mut scored {
        let (fellows, namesakes) =
            (in_file.entry(&node.path).or_default(), of_name.entry(&node.qualified).or_default());
        *score /= 1.0 + CROWDING * *fellows + REPETITION * *namesakes;
        *fellows += 1.0;
        *namesakes += 1.0;
    }
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(scored.into_iter().map(|(_, node)| node).collect())
}

pub(super) fn lines(node: &Node) -> u32 {
    (node.end_line + 1).saturating_sub(node.start_line)
}

fn importance(graph: &Graph, node: &Node, deadline: Deadline) -> Result<f64> {
    let is_ubiquitous = node.uses > MOST_USES_READ;
    let reach: f64 = match is_ubiquitous || deadline.has_passed() {
        true => f64::from(node.uses) * REACH_OF_A_USE,
        false => graph.users_by_file(node.id)?.into_iter().map(reach).sum(),
    };
    // Its members and what it uses, and the one link from the definition around it.
    let fields = if node.kind.is_type() { f64::from(graph.count_fields(node.id)?) } else { 0.0 };
    let substance = (f64::from(node.degree.saturating_sub(node.uses)) - (1.0 - FIELD_WEIGHT) * fields).max(1.0);
    let length = (f64::from(lines(node)) / SUBSTANTIAL_LINES).min(1.0);
    let shape = match node.kind {
        kind if kind.is_type() => 1.0,
        Kind::Function => 1.3 * length,
        Kind::Method | Kind::Macro => 0.6 * length,
        Kind::Constructor | Kind::Property => 0.3 * length,
        _ => 0.3,
    };
    let privacy = if node.name.starts_with(['_', '#']) { 0.4 } else { 1.0 };
    // What is meant for others to use has few users inside, but it is documented and handed on by another module.
    let documented = 1.0 + (node.doc.len() as f64 / THOROUGH_DOC).min(1.0);
    let is_offered = is_ubiquitous || !graph.links_of(node.id, Direction::In, &[Relation::ReExports])?.is_empty();
    let exposure = privacy * documented * if is_offered { 1.5 } else { 1.0 };
    Ok((1.0 + reach).powf(0.6) * substance.powf(0.6) * shape * exposure * Parts::prominence(&node.path))
}

/// Ten users in ten files say more than ten in one. Those in its own file say less, and so do tests, although they
/// show what the product's users call.
fn reach(users: Users) -> f64 {
    let weight = |holds| if holds { 0.5 } else { 1.0 };
    f64::from(users.count).sqrt() * weight(users.in_own_file) * weight(users.are_tests)
}
