//! The text that stands for a definition: as much of its meaning as fits in the model's 128 tokens.
//!
//! `Session.save` in `web/store.py` gives `session save (web store). Keeps it on disk. path write json dumps`.

use graphify_index::{Graph, Kind, Node, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Summaries;
use crate::words::split_words;

const PATH_PARTS: usize = 2;
const DOC_WORDS: usize = 35;
const BODY_WORDS: usize = 120;
/// What code in most languages is full of, whatever it does.
const KEYWORDS: &str = "and any as async await bool break case catch class const continue def elif else end err export \
    extends false final fn for from func function if impl import in int is let mut new nil none not null ok or pass \
    private protected pub public return self some static str string the this throw true try undefined var void while";

/// The gist of each node, with each file read once.
pub(super) fn gists<'n>(
    graph: &Graph,
    summaries: &Summaries,
    nodes: impl Iterator<Item = &'n Node>,
) -> Result<Vec<String>> {
    let mut texts: FxHashMap<&str, String> = FxHashMap::default();
    let mut gists = Vec::new();
    for node in nodes {
        // A file that has become unreadable since the refresh is judged by its names.
        let text = texts.entry(&node.path).or_insert_with(|| graph.source(&node.path).unwrap_or_default());
        let summary = summaries.of_node(graph, node)?.map(|summary| summary.text).unwrap_or_default();
        gists.push(gist(node, &summary, text));
    }
    Ok(gists)
}

fn gist(node: &Node, summary: &str, text: &str) -> String {
    let words = |text| split_words(text).map(str::to_lowercase);
    let name: Vec<_> = words(if node.kind == Kind::File { "" } else { node.qualified.as_str() }).collect();
    let path = node.path.rsplit_once('.').map_or(node.path.as_str(), |(path, _extension)| path);
    let path = path.rmatch_indices('/').nth(PATH_PARTS - 1).map_or(path, |(slash, _)| &path[slash..]);
    let path: Vec<_> = words(path).collect();
    let doc: Vec<_> = summary.split_whitespace().chain(node.doc.split_whitespace()).take(DOC_WORDS).collect();

    let said = name.iter().cloned().chain(doc.iter().copied().flat_map(words));
    let mut seen: FxHashSet<String> = said.chain(KEYWORDS.split(' ').map(str::to_owned)).collect();
    let lines = text.lines().take(node.end_line as usize).skip(node.start_line.saturating_sub(1) as usize);
    let body = lines.flat_map(words).filter(|word| word.len() > 1 && !word.starts_with(char::is_numeric));
    let body: Vec<_> = body.filter(|word| seen.insert(word.clone())).take(BODY_WORDS).collect();
    format!("{} ({}). {} {}", name.join(" "), path.join(" "), doc.join(" "), body.join(" "))
}
