//! Dividing a file's text among its definitions.

use graphify_api::ModelSummary;
use graphify_index::{Kind, Node, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::terms::Dictionary;

/// How many functions around a definition share its lines, so that deep nesting cannot multiply a file's size.
const MOST_SHARERS: usize = 3;

/// The terms of one definition, field by field.
#[derive(Default)]
pub(super) struct Passage<Term> {
    pub(super) name: Vec<Term>,
    /// The names of the definitions that it belongs to.
    pub(super) owner: Vec<Term>,
    pub(super) path: Vec<Term>,
    /// The first paragraph of its doc, and a model's summary of it.
    pub(super) summary: Vec<Term>,
    /// The rest of its doc.
    pub(super) doc: Vec<Term>,
    /// Its other lines and the comment above them. A function has the lines of what is defined inside it; a type or
    /// a file does not.
    pub(super) body: Vec<Term>,
}

impl<Term> Passage<Term> {
    pub(super) fn fields(&self) -> [&[Term]; 6] {
        [&self.name, &self.owner, &self.path, &self.summary, &self.doc, &self.body]
    }

    pub(super) fn length(&self) -> usize {
        self.fields().iter().map(|field| field.len()).sum()
    }
}

/// One passage for each of a file's `nodes`, of which the file's own is the first.
pub(super) fn passages(
    nodes: &[Node],
    text: &str,
    summaries: &FxHashMap<NodeId, ModelSummary>,
    dictionary: &mut Dictionary,
) -> Vec<Passage<u32>> {
    let path = nodes.first().map_or("", |file| &file.path);
    let path = path.rsplit_once('.').map_or(path, |(path, _extension)| path);
    let mut path_terms = Vec::new();
    dictionary.append(path, &mut path_terms);
    let mut documented = FxHashSet::default();
    let mut passages = Vec::with_capacity(nodes.len());
    for node in nodes {
        let mut passage = Passage { path: path_terms.clone(), ..Passage::default() };
        let name = if node.kind == Kind::File { path.rsplit('/').next().unwrap_or(path) } else { &node.name };
        dictionary.append(name, &mut passage.name);
        dictionary.append(node.qualified.strip_suffix(&node.name).unwrap_or_default(), &mut passage.owner);
        let (summary, doc) = node.doc.split_once("\n\n").unwrap_or((&node.doc, ""));
        dictionary.append(summary, &mut passage.summary);
        dictionary.append(summaries.get(&node.id).map_or("", |summary| &summary.text), &mut passage.summary);
        dictionary.append(doc, &mut passage.doc);
        if is_detail(node) {
            dictionary.append(&node.signature, &mut passage.body);
        }
        documented.extend(node.doc.lines().map(|line| (passages.len(), wording(line))));
        passages.push(passage);
    }
    let lines: Vec<&str> = text.lines().collect();
    for (line, owner) in lines.iter().zip(owners_with_comments(nodes, &lines, |node| !is_detail(node))) {
        let is_doc = |node: &Node| !node.doc.is_empty() && documented.contains(&(owner, wording(line)));
        if let Some(passage) = passages.get_mut(owner).filter(|_| !is_doc(&nodes[owner])) {
            dictionary.append(line, &mut passage.body);
        }
    }
    share_with_enclosing_functions(nodes, &mut passages);
    passages
}

/// A field or an enum's member. There are many, and few are what a question is about. `self.retries = 3` makes one,
/// and stays a line of its constructor.
pub(super) fn is_detail(node: &Node) -> bool {
    matches!(node.kind, Kind::Field | Kind::Variant)
}

/// What a local function does is part of what the function around it does.
fn share_with_enclosing_functions(nodes: &[Node], passages: &mut [Passage<u32>]) {
    let functions = nodes.iter().zip(0..).filter(|(node, _)| node.kind.is_callable());
    let functions: FxHashMap<_, usize> = functions.map(|(node, index)| (node.id, index)).collect();
    let around = |&index: &usize| functions.get(&nodes[index].parent?).copied();
    for inner in 0..nodes.len() {
        for outer in std::iter::successors(around(&inner), around).take(MOST_SHARERS) {
            if let Ok([inner, outer]) = passages.get_disjoint_mut([inner, outer]) {
                outer.body.extend(inner.summary.iter().chain(&inner.body));
            }
        }
    }
}

/// A line without the marks that make it a comment or a string.
fn wording(line: &str) -> &str {
    line.trim_matches(|character: char| !character.is_alphanumeric())
}

/// For each line, the index of the `eligible` node that it is about. Comments and attributes that lead up to a definition, with
/// no blank line between, are about that definition.
pub(crate) fn owners_with_comments(nodes: &[Node], lines: &[&str], eligible: impl Fn(&Node) -> bool) -> Vec<usize> {
    let mut owners = Node::line_owners_among(nodes, lines.len(), &eligible);
    for (index, node) in nodes.iter().enumerate().filter(|(_, node)| eligible(node)) {
        let above = lines.iter().zip(&mut owners).take(node.start_line.saturating_sub(1) as usize).rev();
        let leading = above.take_while(|(line, owner)| {
            let is_outside = nodes.get(**owner).is_some_and(|outer| outer.end_line >= node.end_line);
            is_outside && line.trim_start().starts_with(['/', '*', '#', '@', '[', '-'])
        });
        leading.for_each(|(_, owner)| *owner = index);
    }
    owners
}
