//! Imports and exports. Their paths are ordinary terms, so they may start at anything in scope.

use super::vocabulary::{Operation, TERM};
use super::walker::{Place, Walker, spelled};
use crate::shared::jvm;
use crate::shared::jvm::flags::IMPORT;
use crate::shared::syntax::Node;
use graphify_facts::{ExprId, Name, Relation, Space};

impl Walker<'_> {
    /// An import, or an export that defines its names in a place.
    pub fn import(&mut self, node: Node<'_>, export: Option<Place>) {
        let parts: Vec<_> = node.tokens().skip(1).filter(|token| !matches!(token.kind(), "." | ";")).collect();
        for clause in parts.split(|token| token.kind() == ",") {
            let Some((&last, path)) = clause.split_last() else { continue };
            let owner = if path.is_empty() { jvm::qualified(&mut self.b, &[]) } else { self.path(path) };
            let from = self.b.op(Operation::Read, &[owner]);
            let selectors = if last.kind() == "namespace_selectors" { last.children().collect() } else { vec![last] };
            let takes_all = selectors.iter().any(|selector| selector.kind() == "namespace_wildcard");
            if takes_all {
                self.b.site(Relation::ImportsFrom, owner, node.start());
            }
            let scope = self.enter(if takes_all { from } else { ExprId::UNKNOWN }, IMPORT);
            if let Some(place) = export.filter(|_| takes_all) {
                self.define(place, Name::GLOB, TERM, from);
            }
            for selector in selectors.into_iter().filter(|selector| selector.kind().ends_with("identifier")) {
                let name = spelled(selector.field("name").unwrap_or(selector));
                let alias = selector.field("alias").map_or(name, spelled);
                if alias != name {
                    // A renamed member is left out of the wildcard beside it.
                    self.note(scope, Name::of(name), Space::ALL, ExprId::NOTHING);
                }
                if alias != "_" {
                    let value = self.b.imported(from, name);
                    self.define(export.unwrap_or(Place::Block(scope)), Name::of(alias), Space::ALL, value);
                    let relation = if export.is_some() { Relation::ReExports } else { Relation::ImportsFrom };
                    self.b.site(relation, value, selector.start());
                }
            }
        }
    }

    /// The term that a dotted path of packages, objects and values names.
    pub fn path(&mut self, parts: &[Node<'_>]) -> ExprId {
        let Some((&first, rest)) = parts.split_first() else { return ExprId::UNKNOWN };
        let start = self.known_value(spelled(first)).unwrap_or_else(|| self.look_up(spelled(first), TERM));
        rest.iter().fold(start, |outer, &part| match spelled(part) {
            "this" => self.outer_this(spelled(first)),
            name => {
                let outer = self.b.op(Operation::Read, &[outer]);
                self.b.member(outer, name, TERM)
            }
        })
    }

    /// The term that a name or a `stable_identifier` means.
    pub fn stable(&mut self, node: Node<'_>) -> ExprId {
        let is_dotted = |node: &Node<'_>| node.kind().starts_with("stable_");
        let outwards = std::iter::successors(Some(node), |node| node.first().filter(|_| is_dotted(node)));
        let last = |node| if is_dotted(&node) { node.children().last() } else { Some(node) };
        let mut parts: Vec<_> = outwards.filter_map(last).collect();
        parts.reverse();
        self.path(&parts)
    }
}
