//! Mode `regex`: matching lines under their definitions, the most depended-on first.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Instant;

use graphify_api::limits::MAX_ROWS;
use graphify_api::{Finding, Findings, List, MatchingLine};
use graphify_index::{Kind, Node, Result};
use regex::{Regex, RegexBuilder};

use super::{Finder, Scope};
use crate::Query;
use crate::sources::Sources;

/// Matching takes time in proportion to the compiled size, so this also bounds the time for one file.
const COMPILED_BYTES: usize = 2 << 20;
/// With a line's number and its definition, this much quoted text stays under a host's cap on output.
pub(super) const QUOTED_BYTES: usize = 200_000;

/// Why a text cannot be searched for as a regular expression.
#[derive(Debug, thiserror::Error)]
#[error("`query` is not a usable regular expression ({0}); put a backslash before punctuation that stands for itself")]
pub struct PatternError(pub(super) String);

/// Refuses what mode `regex` cannot search for, without opening a graph.
pub fn check_pattern(pattern: &str) -> std::result::Result<(), PatternError> {
    compile(pattern).map(drop)
}

pub(super) fn compile(pattern: &str) -> std::result::Result<Regex, PatternError> {
    RegexBuilder::new(pattern).size_limit(COMPILED_BYTES).build().map_err(|error| {
        // The lines before the last draw the pattern with a caret under it.
        let reason = error.to_string();
        PatternError(reason.lines().last().unwrap_or_default().trim_start_matches("error: ").to_owned())
    })
}

/// The lines that a pattern matches.
#[derive(Default)]
pub(super) struct Matches {
    /// Line numbers under their definition, the most depended-on first.
    pub groups: Vec<(Node, Vec<u32>)>,
    /// How many files there was no time for.
    pub unsearched: usize,
    /// How many lines were too long to search.
    pub overlong: usize,
}

impl Query<'_> {
    /// Searches the lines of up to `longest` bytes. Past the deadline, it stops when it has `enough` groups.
    pub(super) fn search_lines(
        &self,
        pattern: &Regex,
        scope: &Scope,
        longest: usize,
        deadline: Option<Instant>,
        enough: usize,
    ) -> Result<Matches> {
        let matching = |text: &str| -> (Vec<u32>, usize) {
            let searched = (1..).zip(text.lines()).filter(|(_, line)| line.len() <= longest && pattern.is_match(line));
            (searched.map(|(number, _)| number).collect(), text.lines().filter(|line| line.len() > longest).count())
        };
        let mut found = Matches::default();
        for (path, scanned) in self.graph.scan_sources(|path| scope.admits(path), deadline, matching)? {
            found.overlong += scanned.as_ref().map_or(0, |(_, overlong)| *overlong);
            match scanned {
                Some((lines, _)) if lines.is_empty() => {}
                Some((lines, _)) if deadline.is_none_or(|end| Instant::now() < end) || found.groups.len() < enough => {
                    found.groups.extend(by_definition(&self.graph.nodes_in_file(&path)?, &lines));
                }
                _ => found.unsearched += 1,
            }
        }
        // A file's own lines are mostly imports, and its many users depend on its definitions.
        found.groups.sort_by_key(|(node, _)| (node.is_test, node.kind == Kind::File, Reverse(node.uses)));
        Ok(found)
    }
}

impl Finder<'_> {
    pub(super) fn lines(&mut self, pattern: &Regex) -> Result<Findings> {
        let Matches { groups, unsearched, .. } =
            self.query.search_lines(pattern, &self.scope, usize::MAX, self.deadline, self.cuts.limit)?;
        if unsearched > 0 {
            self.notices
                .push(format!("{unsearched} files could not be searched in time; narrow the search with `in`."));
        } else if groups.is_empty() {
            self.notices.push("No line of a source file matches. Docs and config are not searched.".to_owned());
        }
        Ok(Findings { results: self.quote(&groups), incomplete: unsearched > 0, ..Findings::default() })
    }

    /// As many of the groups' first lines as fit.
    fn quote(&mut self, groups: &[(Node, Vec<u32>)]) -> Vec<Finding> {
        let mut sources = Sources::new(&self.query.graph);
        let (mut results, mut shown, mut bytes) = (Vec::new(), 0, 0);
        for (node, numbers) in groups {
            let mut lines = Vec::new();
            for &line in numbers {
                if shown == self.cuts.limit || bytes > QUOTED_BYTES {
                    break;
                }
                let code = sources.line(&node.path, line);
                bytes += code.as_ref().map_or(0, String::len);
                shown += 1;
                lines.push(MatchingLine { line, code });
            }
            if lines.is_empty() {
                break;
            }
            results.push(Finding { lines, ..self.query.viewpoint.definition(node).into() });
        }
        let total: usize = groups.iter().map(|(_, lines)| lines.len()).sum();
        if shown == self.cuts.limit && total <= MAX_ROWS as usize {
            self.cuts.note(List::Lines, total);
        } else {
            self.cuts.note_with(List::Lines, total - shown, "narrow the pattern, or narrow it with in".to_owned());
        }
        results
    }
}

/// A file's ascending `lines` under the innermost of its `nodes` around each, in source order.
fn by_definition(nodes: &[Node], lines: &[u32]) -> Vec<(Node, Vec<u32>)> {
    let owners = Node::line_owners(nodes, lines.last().map_or(0, |&last| last as usize));
    let mut groups = BTreeMap::<usize, Vec<u32>>::new();
    for &line in lines {
        groups.entry(owners[line as usize - 1]).or_default().push(line);
    }
    groups.into_iter().filter_map(|(owner, lines)| Some((nodes.get(owner)?.clone(), lines))).collect()
}
