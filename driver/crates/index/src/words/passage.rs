//! Dividing a file's text among its definitions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::terms::Stems;
use crate::{Kind, Node, Passage};

/// How many functions around a definition share its lines, so that deep nesting cannot multiply a file's size.
const MOST_SHARERS: usize = 3;

/// One passage for each of a file's `nodes`, of which the file's own is the first.
pub(super) fn passages(nodes: &[Node], text: &str) -> Vec<Passage> {
    let mut stems = Stems::default();
    let mut documented = FxHashSet::default();
    let mut passages = Vec::with_capacity(nodes.len());
    for node in nodes {
        let mut passage = Passage::default();
        let path = node.path.rsplit_once('.').map_or(node.path.as_str(), |(path, _extension)| path);
        let name = if node.kind == Kind::File { path.rsplit('/').next().unwrap_or(path) } else { &node.name };
        stems.append(name, &mut passage.name);
        stems.append(node.qualified.strip_suffix(&node.name).unwrap_or_default(), &mut passage.owner);
        stems.append(path, &mut passage.path);
        let (summary, doc) = node.doc.split_once("\n\n").unwrap_or((&node.doc, ""));
        stems.append(summary, &mut passage.summary);
        stems.append(doc, &mut passage.doc);
        documented.extend(node.doc.lines().map(|line| (passages.len(), wording(line))));
        passages.push(passage);
    }
    let lines: Vec<&str> = text.lines().collect();
    for (line, owner) in lines.iter().zip(owners_with_comments(nodes, &lines)) {
        if let Some(passage) = passages.get_mut(owner).filter(|_| !documented.contains(&(owner, wording(line)))) {
            stems.append(line, &mut passage.body);
        }
    }
    share_with_enclosing_functions(nodes, &mut passages);
    passages
}

/// What a local function does is part of what the function around it does.
fn share_with_enclosing_functions(nodes: &[Node], passages: &mut [Passage]) {
    let functions = nodes.iter().zip(0..).filter(|(node, _)| node.kind.is_callable());
    let functions: FxHashMap<_, usize> = functions.map(|(node, index)| (node.id, index)).collect();
    let around = |&index: &usize| functions.get(&nodes[index].parent?).copied();
    for inner in 0..nodes.len() {
        for outer in std::iter::successors(around(&inner), around).take(MOST_SHARERS) {
            if let Ok([inner, outer]) = passages.get_disjoint_mut([inner, outer]) {
                outer.body.extend([&*inner.summary, &inner.body]);
            }
        }
    }
}

/// A line without the marks that make it a comment or a string.
fn wording(line: &str) -> &str {
    line.trim_matches(|character: char| !character.is_alphanumeric())
}

/// For each line, the index of the node that it is about. Comments and attributes that lead up to a definition, with
/// no blank line between, are about that definition.
fn owners_with_comments(nodes: &[Node], lines: &[&str]) -> Vec<usize> {
    let mut owners = Node::line_owners(nodes, lines.len());
    for (index, node) in nodes.iter().enumerate() {
        let above = lines.iter().zip(&mut owners).take(node.start_line.saturating_sub(1) as usize).rev();
        let leading = above.take_while(|(line, owner)| {
            let is_outside = nodes.get(**owner).is_some_and(|outer| outer.end_line >= node.end_line);
            is_outside && line.trim_start().starts_with(['/', '*', '#', '@', '[', '-'])
        });
        leading.for_each(|(_, owner)| *owner = index);
    }
    owners
}
