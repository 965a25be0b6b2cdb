//! Classes whose objects a library makes, in languages where it needs no interface to call their methods.
//!
//! `register_converter(Slug, "slug")` hands one on, and `BACKENDS = ["auth.ByEmail"]` names one.

use graphify_index::{Coverage, Direction, Kind, Node, Relation, Result, Setting, Visibility};

use crate::Query;
use crate::dispatch::reachable;

const DUCK_TYPED: &[&str] = &[".py", ".rb"];

impl Query<'_> {
    /// The class of `method`, or a subclass, that the product never instantiates but hands on or names in text.
    pub(super) fn class_made_elsewhere(&self, method: &Node) -> Result<Option<Node>> {
        let is_open =
            method.kind == Kind::Method && method.visibility != Visibility::Private && !method.name.starts_with('_');
        let owner = method.parent.filter(|_| is_open && DUCK_TYPED.iter().any(|end| method.path.ends_with(end)));
        let Some(owner) = owner.map(|id| self.graph.node(id)).transpose()? else { return Ok(None) };
        // What a library calls on a subclass of its own is known from the base, as an entry.
        if owner.kind != Kind::Class || owner.signature.replace("(object)", "").contains(['(', '<']) {
            return Ok(None);
        }
        let mut unmade = Vec::new();
        for id in [owner.id].into_iter().chain(reachable(&self.graph, owner.id, Direction::In, &[Relation::Inherits])?)
        {
            let mut is_made = false;
            for link in self.graph.links_of(id, Direction::In, &[Relation::Instantiates])? {
                is_made |= !self.graph.node(link.source)?.is_test;
            }
            unmade.extend((!is_made).then(|| self.graph.node(id)).transpose()?);
        }
        for class in &unmade {
            if !self.graph.links_of(class.id, Direction::In, &[Relation::References])?.is_empty() {
                return Ok(Some(class.clone()));
            }
        }
        let writings = self.writings(&unmade, Coverage::Strings)?;
        Ok(unmade.into_iter().find(|class| writings.mentions_of(class).any(|(_, row)| row.setting != Setting::Prose)))
    }
}
