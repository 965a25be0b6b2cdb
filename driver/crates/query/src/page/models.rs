//! Which types the drawing of a route treats as models. This only decides where that drawing ends, and makes no edge.
//!
//! A type is a model if it, or one of its bases in the repo, is placed, named or declared as one.

use graphify_index::{Direction, Graph, Kind, Node, NodeId, Relation, Result};
use rustc_hash::FxHashMap;

use crate::dispatch::reachable;

/// `shop/models.py`, `app/Models/User.php`, `user.entity.ts`.
const PLACES: &[&str] = &["model", "models", "entity", "entities"];
/// `OwnerRepository`, `PageRepo`.
const NAME_ENDINGS: &[&str] = &["Repository", "Repo", "Dao", "DAO"];
/// The libraries' bases, as a word of the signature: `class Check(models.Model)`.
const BASES: &[&str] = &["Model", "SQLModel", "DeclarativeBase", "ActiveRecord", "DbContext", "BaseEntity", "Entity"];

pub(super) struct Models<'g> {
    graph: &'g Graph,
    /// By type.
    known: FxHashMap<NodeId, Option<Node>>,
}

impl<'g> Models<'g> {
    pub(super) fn new(graph: &'g Graph) -> Self {
        Self { graph, known: FxHashMap::default() }
    }

    /// The model that `node` is, or is a member of.
    pub(super) fn of(&mut self, node: &Node) -> Result<Option<Node>> {
        if node.kind.is_type() {
            return self.model(node.id);
        }
        // `func (u *User) Save()` is written outside its type.
        let owners = self.graph.links_of(node.id, Direction::In, &[Relation::Method])?;
        owners.first().map(|link| link.source).or(node.parent).map_or(Ok(None), |owner| self.model(owner))
    }

    fn model(&mut self, id: NodeId) -> Result<Option<Node>> {
        if let Some(known) = self.known.get(&id) {
            return Ok(known.clone());
        }
        let node = self.graph.node(id)?;
        let model = self.is_model(&node)?.then_some(node);
        self.known.insert(id, model.clone());
        Ok(model)
    }

    fn is_model(&self, node: &Node) -> Result<bool> {
        // `class TooManyChecks(Exception)` lives among the models, and is none.
        let is_error = node.name.ends_with("Error") || node.signature.contains("Exception");
        if !node.kind.is_type() || node.kind == Kind::Enum || node.is_test || is_error {
            return Ok(false);
        }
        for base in reachable(self.graph, node.id, Direction::Out, &[Relation::Inherits])? {
            if looks_like_model(&self.graph.node(base)?) {
                return Ok(true);
            }
        }
        Ok(looks_like_model(node))
    }
}

fn looks_like_model(node: &Node) -> bool {
    let is_place = |part: &str| PLACES.iter().any(|place| place.eq_ignore_ascii_case(part));
    node.path.split(['/', '.']).any(is_place)
        || NAME_ENDINGS.iter().any(|ending| node.name.ends_with(ending))
        || node.signature.split(|c: char| !c.is_alphanumeric()).any(|word| word != node.name && BASES.contains(&word))
}
