//! Whether a definition is used. `unused` is a claim that someone will delete code on, so it comes last.
//!
//! A definition is `used` if a resolved edge from outside itself leads to it, to a member or to a method that it
//! overrides. Otherwise `edges` looks in the graph for a reason to doubt, and `text` searches the repo for its name.

mod edges;
mod handed_on;
mod text;

use graphify_api::{self as api, Usage};
use graphify_index::{Direction, EntryPoint, Kind, Node, Result, Through};

use crate::Query;
pub(crate) use text::Writings;

pub(crate) enum Verdict {
    Used,
    /// With the reason, as a sentence.
    PossiblyUsed(String),
    Unused,
}

impl Verdict {
    fn doubt(reason: impl Into<String>) -> Option<Self> {
        Some(Self::PossiblyUsed(reason.into()))
    }

    pub(crate) fn into_parts(self) -> (Usage, Option<String>) {
        match self {
            Self::Used => (Usage::Used, None),
            Self::PossiblyUsed(reason) => (Usage::PossiblyUsed, Some(reason)),
            Self::Unused => (Usage::Unused, None),
        }
    }
}

impl Query<'_> {
    /// Why a framework or a runtime may call `node`.
    pub(crate) fn entry(&self, node: &Node) -> Result<Option<api::Entry>> {
        if node.kind == Kind::Route || self.is_handler(node)? {
            return Ok(Some(api::Entry::Route));
        }
        self.stated_entry(node)
    }

    /// The same, as far as its own file tells.
    pub(crate) fn stated_entry(&self, node: &Node) -> Result<Option<api::Entry>> {
        Ok(self.graph.entry_point(node.id)?.map(|why| match why {
            EntryPoint::Runtime => api::Entry::Runtime,
            EntryPoint::Convention => api::Entry::Convention,
            EntryPoint::Decorated => api::Entry::Decorated,
            EntryPoint::LibraryOverride => api::Entry::LibraryOverride,
        }))
    }

    fn is_handler(&self, node: &Node) -> Result<bool> {
        let edges =
            if node.uses > 0 && !node.kind.is_type() { self.graph.edges(node.id, Direction::In)? } else { Vec::new() };
        let Some(edge) = edges.iter().find(|edge| edge.through == Some(Through::Http)) else { return Ok(false) };
        Ok(self.graph.handler(&self.graph.node(edge.source)?)?.is_some_and(|handler| handler.id == node.id))
    }

    /// Whether other packages can name `node` and all that holds it.
    pub(crate) fn is_exported(&self, node: &Node) -> Result<bool> {
        if node.visibility != graphify_index::Visibility::Exported || node.is_test {
            return Ok(false);
        }
        match node.parent.filter(|&parent| parent != node.id.file()) {
            Some(parent) => self.is_exported(&self.graph.node(parent)?),
            None => Ok(true),
        }
    }
}
