//! Mode `name`: every definition of a name.

use graphify_api::{Finding, Findings, List};
use graphify_index::{Node, Result};

use super::{Finder, unless_empty};
use crate::lookup::Fit;

impl Finder<'_> {
    pub(super) fn name(&mut self, name: &str) -> Result<Findings> {
        let matches = match self.query.look_up(name)? {
            Ok(matches) => matches,
            Err(miss) => {
                self.notices.push(miss.message);
                return Ok(Findings { suggestions: miss.suggestions, ..Findings::default() });
            }
        };
        let name = name.trim();
        let nodes: Vec<&Node> = matches.all().filter(|node| self.scope.admits(&node.path)).collect();
        self.notices.extend(match matches.fit {
            _ if nodes.is_empty() => Some(format!("`{name}` matches only outside `in`, as in {}.", matches.best.path)),
            Fit::Partial => Some(format!("Nothing is named `{name}`; these are partial matches.")),
            Fit::Inherited => Some(format!("`{name}` is inherited.")),
            Fit::Exact => None,
        });
        let finding = |node: &Node| Finding {
            signature: unless_empty(&node.signature),
            ..self.query.viewpoint.definition(node).into()
        };
        let results = self.cuts.first(List::Results, nodes).into_iter().map(finding).collect();
        Ok(Findings { results, partial: matches.fit == Fit::Partial, ..Findings::default() })
    }
}
