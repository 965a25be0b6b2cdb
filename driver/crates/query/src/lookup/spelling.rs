//! Names that are not spelled out: parts of names, and misspellings. Both scan the graph's names.

use graphify_index::{Graph, Kind, Node, Result};

use super::rank;

const SUGGESTIONS: usize = 5;

fn words(name: &str) -> Vec<String> {
    let words = name.split(|character: char| !character.is_alphanumeric() && character != '_');
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// The nodes that have the last word of `name` in their own name, and the others in their qualified name or path.
pub(super) fn partial(graph: &Graph, name: &str) -> Result<Vec<Node>> {
    let words = words(name);
    let Some((last, others)) = words.split_last() else { return Ok(Vec::new()) };
    let mut nodes = graph.nodes_containing(last, usize::MAX)?;
    nodes.retain(|node| {
        let whole = format!("{} {}", node.path, node.qualified).to_lowercase();
        node.name.to_lowercase().contains(last) && others.iter().all(|word| whole.contains(word))
    });
    // A match that leans on the path is weaker than one in the name.
    super::narrow(&mut nodes, |node| {
        let qualified = node.qualified.to_lowercase();
        others.iter().all(|word| qualified.contains(word))
    });
    let joined = words.concat().replace('_', "");
    super::narrow(&mut nodes, |node| node.kind != Kind::Route);
    rank(&mut nodes, |node| {
        let stem = node.name.split('.').next().unwrap_or_default().to_lowercase();
        if stem == *last || stem.replace('_', "") == joined { 2 } else { u8::from(stem.starts_with(last)) }
    });
    Ok(nodes)
}

/// The definitions whose names are a few keystrokes from the end of `name`, nearest first.
pub(super) fn nearest(graph: &Graph, name: &str) -> Result<Vec<Node>> {
    let name = name.to_lowercase();
    let Some(word) = words(&name).pop() else { return Ok(Vec::new()) };
    // In `app.pyy` the whole is the misspelt name, and in `Flask.runn` only the last word.
    let file_name = name.rsplit('/').next().unwrap_or_default();
    let names = graph.names()?;
    let mut near: Vec<(usize, &String)> = names
        .iter()
        .filter_map(|known| Some((distance(if known.contains('.') { file_name } else { &word }, known)?, known)))
        .collect();
    near.sort();

    let mut nodes = Vec::new();
    for (keystrokes, known) in near.into_iter().take(SUGGESTIONS) {
        let mut namesakes = graph.nodes_named(known)?;
        rank(&mut namesakes, |_| false);
        nodes.extend(namesakes.into_iter().map(|node| (keystrokes, node)));
    }
    if name != word {
        nodes.sort_by_cached_key(|(keystrokes, node)| {
            (*keystrokes, strsim::osa_distance(&name, &node.qualified.to_lowercase()))
        });
    }
    Ok(nodes.into_iter().map(|(_, node)| node).take(SUGGESTIONS).collect())
}

/// How many keystrokes turn `typed` into `known`, if they are few enough to be slips.
fn distance(typed: &str, known: &str) -> Option<usize> {
    let length = typed.chars().count();
    let most = (length / 3).clamp(1, 3);
    let close_in_length = length.abs_diff(known.chars().count()) <= most;
    close_in_length.then(|| strsim::osa_distance(typed, known)).filter(|&keystrokes| keystrokes <= most)
}
