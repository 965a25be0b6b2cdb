//! Mode `verify`: which of a text's names resolve and where, with near spellings for the rest.

use graphify_api::{Definition, Finding, Findings, List, MissingName};
use graphify_index::{Kind, Node, Result};

use super::Finder;
use super::mentions::Mentions;
use crate::lookup::Fit;

const SUGGESTIONS: usize = 3;

impl Finder<'_> {
    pub(super) fn verify(&mut self, text: &str) -> Result<Findings> {
        let Mentions { names, others } = Mentions::of(text);
        let (mut results, mut missing) = (Vec::new(), Vec::new());
        for name in &names {
            match self.resolve(name)? {
                Some(finding) => results.push(Finding { name: Some((*name).to_owned()), ..finding }),
                None => missing.push(*name),
            }
            if self.is_late() {
                break;
            }
        }
        let unchecked = names.len() - results.len() - missing.len();
        if unchecked > 0 {
            self.notices.push(format!("Time ran out before the last {unchecked} names; send those again."));
        }
        if names.is_empty() {
            self.notices.push("The text has no names to check; put them in backticks, or list them.".to_owned());
        } else if others > 0 {
            self.notices.push(format!("Not checked, as they are not names: {others} of the text's spans."));
        }
        let missing = self.cuts.first(List::Missing, missing).into_iter().map(|name| {
            let suggestions = if self.is_late() { Vec::new() } else { self.near(name)? };
            Ok(MissingName { name: name.to_owned(), suggestions })
        });
        let missing = Some(missing.collect::<Result<_>>()?);
        let results = self.cuts.first(List::Results, results);
        Ok(Findings { results, missing, incomplete: unchecked > 0, ..Findings::default() })
    }

    /// Where `name` is defined, if it is spelled out in the right letter case. A path need not be a source file's.
    fn resolve(&self, name: &str) -> Result<Option<Finding>> {
        let (graph, viewpoint) = (&self.query.graph, self.query.viewpoint);
        let (mut nodes, fit) = self.query.read_whole_name(name)?;
        nodes.retain(|node| fit != Fit::Partial && self.scope.admits(&node.path) && has_case_of(name, node));
        if let Some(best) = nodes.first() {
            let definitions = Some(nodes.len()).filter(|&count| count > 1);
            return Ok(Some(Finding { definitions, ..viewpoint.definition(best).into() }));
        }
        let mut paths = viewpoint.readings(name).filter(|_| name.contains(['/', '.']));
        let path = paths.find(|path| self.scope.admits(path) && graph.has_path(path));
        Ok(path.map(|path| Definition { symbol: path.to_owned(), at: viewpoint.path(path) }.into()))
    }

    /// What `name` may have meant: itself in another case or place, a near spelling, or a longer name.
    fn near(&self, name: &str) -> Result<Vec<Definition>> {
        let (mut nodes, _) = self.query.read_whole_name(name)?;
        if nodes.is_empty() {
            nodes = self.query.nearest(name)?;
        }
        if nodes.is_empty()
            && let Ok(matches) = self.query.look_up(name)?
            && matches.fit == Fit::Partial
        {
            nodes = matches.all().take(SUGGESTIONS).cloned().collect();
        }
        Ok(nodes.iter().take(SUGGESTIONS).map(|node| self.query.viewpoint.definition(node)).collect())
    }
}

/// Looking up forgives letter case, and a check must not: no part of the definition's name may be written in another.
fn has_case_of(name: &str, node: &Node) -> bool {
    let symbol = if node.kind == Kind::File { name } else { name.strip_prefix(&node.path).unwrap_or(name) };
    let written = symbol.rsplit(['.', ':', '/']).filter(|word| !word.is_empty());
    let mut parts = written.zip(node.qualified.rsplit(['.', '/']));
    parts.all(|(word, part)| word == part || word.to_lowercase() != part.to_lowercase())
}
