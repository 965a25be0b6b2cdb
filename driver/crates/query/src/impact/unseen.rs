//! Why a diff may have broken something although no edge, possible call or mention shows it.

use graphify_api::ChangeKind;
use graphify_index::{Coverage, EntryPoint, Kind, Node, Result, Setting};
use graphify_search::split_words;

use super::subject::Subject;
use crate::{Query, terms};

/// The methods that syntax calls: `foreach`, `using` and `await` in C#, `for` and `try` in Java.
const CALLED_BY_SYNTAX: &[&str] = &[
    "Deconstruct",
    "Dispose",
    "DisposeAsync",
    "GetAsyncEnumerator",
    "GetAwaiter",
    "GetEnumerator",
    "close",
    "iterator",
];

impl Query<'_> {
    /// A notice if the diff broke the name or the signature of something that is called without being named.
    pub(super) fn unnamed_callers(&self, subject: &Subject) -> Result<Option<String>> {
        for (node, change) in subject.breaking.iter().filter(|(node, _)| node.kind.is_callable() && !node.is_test) {
            let entry = self.graph.entry_point(subject.successor(node))?;
            let caller = match entry {
                _ if is_called_by_syntax(node) => "The language calls",
                Some(EntryPoint::Runtime | EntryPoint::Convention | EntryPoint::LibraryOverride) => {
                    "A library may call"
                }
                Some(EntryPoint::Decorated) if *change == ChangeKind::Signature => "A library may call",
                _ => continue,
            };
            let symbol = terms::symbol(node);
            return Ok(Some(format!(
                "{caller} {symbol} with no call written in the repo, which `broken` cannot check."
            )));
        }
        Ok(None)
    }

    /// A notice if code that the graph has not followed, such as a macro's, still writes a name that is gone. A name of
    /// one word is too likely to be something else's.
    pub(super) fn unexplained_name(&self, subject: &Subject) -> Result<Option<String>> {
        let gone = subject.breaking.iter().filter(|(_, change)| *change != ChangeKind::Signature).map(|(node, _)| node);
        let is_telling =
            |node: &&Node| (node.kind.is_callable() || node.kind.is_type()) && split_words(&node.name).count() > 1;
        let nodes: Vec<Node> = gone.filter(is_telling).cloned().collect();
        let writings = self.writings(&nodes, Coverage::StringsAndCode)?;
        for node in &nodes {
            let mut known = self.explained_lines(node)?;
            known.extend(subject.broken.iter().flatten().map(|broken| (broken.path.clone(), broken.line)));
            let mut written = writings.of_name(node).filter(|(_, row)| row.setting == Setting::Code);
            if let Some((path, row)) = written.find(|&(path, row)| !known.contains(&(path.to_owned(), row.line))) {
                let site = self.viewpoint.site(path, row.line);
                return Ok(Some(format!(
                    "`{}` is still written at {site}, where the graph cannot tell what it means.",
                    node.name
                )));
            }
        }
        let unsearched = writings.found.unsearched;
        Ok((unsearched > 0).then(|| format!("Time ran out before {unsearched} files were searched for the old names.")))
    }
}

/// `operator+`, `<=>`, `~Shape`, `__eq__`, or `Dispose`.
fn is_called_by_syntax(node: &Node) -> bool {
    let name = node.name.trim_start_matches('#').trim_end_matches(['!', '?', '=']);
    let is_word = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '$'));
    let is_special = name.starts_with("__") && (name.ends_with("__") || node.path.ends_with(".php"));
    let is_protocol =
        CALLED_BY_SYNTAX.contains(&name) && [".cs", ".java", ".kt"].iter().any(|end| node.path.ends_with(end));
    node.kind != Kind::Constructor
        && (!is_word || is_special || is_protocol || node.signature.contains("operator fun "))
}
