//! What the graph says of a definition's use.

use graphify_index::{Direction, Kind, Node, NodeId, Relation, Result, Visibility};
use rustc_hash::FxHashSet;

use super::Verdict;
use crate::dispatch::{DirectCallers, reachable};
use crate::{Query, terms};

const STRUCTURE: &[Relation] = &[Relation::Contains, Relation::Method];
/// A tool finds what is in these by its place: `def upgrade()` in `alembic/versions/`.
const LOADED_FOLDERS: &[&str] = &["migrations", "migrate", "versions"];

impl Query<'_> {
    /// The verdict on `node`, or `None` if the graph has no sign of a use and only the text can tell.
    pub(crate) fn usage_by_edges(&self, node: &Node) -> Result<Option<Verdict>> {
        let graph = &self.graph;
        let members = reachable(graph, node.id, Direction::Out, STRUCTURE)?;
        let inside: FxHashSet<NodeId> = members.iter().copied().chain([node.id]).collect();
        // What a function holds is reached only by running the function.
        let members = if node.kind.is_callable() { Vec::new() } else { members };
        for &id in [node.id].iter().chain(&members) {
            if self.users(id)?.any(|user| !inside.contains(&user)) {
                return Ok(Some(Verdict::Used));
            }
        }
        let bases = reachable(graph, node.id, Direction::Out, &[Relation::Overrides])?;
        for &base in &bases {
            let direct = DirectCallers::of(graph, base)?;
            if self.users(base)?.any(|user| !inside.contains(&user) && !direct.include(user)) {
                return Ok(Some(Verdict::Used));
            }
        }

        if let Some(entry) = self.entry(node)? {
            return Ok(Verdict::doubt(entry.reason()));
        }
        if let Some(call) =
            graph.possible_callers(node, usize::MAX)?.rows.iter().find(|call| !inside.contains(&call.caller))
        {
            return Ok(Verdict::doubt(format!("It may be what {} means.", self.viewpoint.site(&call.path, call.line))));
        }
        if let Some(&base) = bases.first() {
            return Ok(Verdict::doubt(format!("It overrides {}.", terms::symbol(&graph.node(base)?))));
        }
        if !graph.links_of(node.id, Direction::In, &[Relation::Overrides])?.is_empty() {
            return Ok(Verdict::doubt("Other methods override it."));
        }
        if let Some(reason) = self.unseen_users(node)? {
            return Ok(Verdict::doubt(reason));
        }
        if let Some(twin) = self.used_twin(node)? {
            let at = self.viewpoint.definition(&twin).at;
            return Ok(Verdict::doubt(format!(
                "It may be one with the definition of its name at {at}, which is used."
            )));
        }
        self.usage_by_members(node, &members)
    }

    /// The sources of the edges that use a node.
    fn users(&self, id: NodeId) -> Result<impl Iterator<Item = NodeId>> {
        let links = self.graph.links(id, Direction::In)?.into_iter();
        let uses = links.filter(|link| !STRUCTURE.contains(&link.relation) && link.relation != Relation::Overrides);
        Ok(uses.map(|link| link.source))
    }

    /// Why a definition of this sort can be used without its name being written.
    fn unseen_users(&self, node: &Node) -> Result<Option<&'static str>> {
        let Some(parent) = node.parent else { return Ok(Some("A file may be run, or loaded by its path.")) };
        let parent = self.graph.node(parent)?;
        let name = node.name.trim_start_matches('#').trim_end_matches(['!', '?', '=']);
        let is_word = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '$'));
        let is_open = node.visibility != Visibility::Private;
        let inherits = || self.graph.links_of(node.id, Direction::Out, &[Relation::Inherits, Relation::Implements]);
        Ok(Some(match node.kind {
            _ if node.is_test => "A test runner may call it.",
            _ if !is_word || name.starts_with("__") && (name.ends_with("__") || is_open) => {
                "The language calls it without naming it."
            }
            _ if node.path.ends_with(".d.ts") || node.path.ends_with(".pyi") => {
                "It describes something that is defined elsewhere."
            }
            _ if parent.signature.contains("@interface") => "An annotation's elements are read by reflection.",
            _ if node.name == "default" => "Whatever loads its file may use it.",
            Kind::Constructor => "It runs whenever its type is made, which a subclass or a container may do.",
            Kind::Module | Kind::Namespace | Kind::Extension
                if inherits()?.is_empty() && node.start_line == node.end_line =>
            {
                "It only declares a module."
            }
            Kind::Field | Kind::Variant if is_open => "It may be read by position or by reflection, as in serialising.",
            Kind::Method | Kind::Property
                if !parent.kind.has_members() && !matches!(parent.kind, Kind::Module | Kind::File) =>
            {
                "It belongs to an object that may be handed to a library."
            }
            Kind::Variable | Kind::Constant if is_open && node.path.ends_with(".py") => {
                "A library may read a module's or a class's values by name, as with settings."
            }
            Kind::Constant
                if parent.kind == Kind::File && (node.path.ends_with(".rb") || !parent.name.contains('.')) =>
            {
                "A library may read a global constant, as Rails does `APP_PATH`."
            }
            _ if is_open && parent.kind == Kind::File && is_loaded_by_place(&node.path) => {
                "A tool may load its file by its place."
            }
            kind if kind.is_type() && !inherits()?.is_empty() => {
                "It may be found through its base, as plug-ins and services are."
            }
            _ => return Ok(None),
        }))
    }

    /// A used definition that the graph may have taken for this one: a getter's setter, an overload, a stub, or in Go
    /// its twin for other build tags.
    fn used_twin(&self, node: &Node) -> Result<Option<Node>> {
        let stem = |node: &Node| {
            let (folder, name) = node.path.rsplit_once('/').unwrap_or(("", &node.path));
            (folder.to_owned(), name.split('.').next().filter(|_| !name.ends_with(".go")).map(str::to_owned))
        };
        let mut namesakes = self.graph.nodes_named(&node.name)?.into_iter();
        Ok(namesakes.find(|twin| {
            twin.id != node.id && twin.uses > 0 && twin.qualified == node.qualified && stem(twin) == stem(node)
        }))
    }

    /// A type is in use if a framework may call one of its `members`, or if they are called without naming it.
    fn usage_by_members(&self, node: &Node, members: &[NodeId]) -> Result<Option<Verdict>> {
        let goes_unnamed =
            !matches!(node.kind, Kind::Class | Kind::Struct | Kind::Enum) || node.signature.contains("static ");
        for &member in members {
            let member = self.graph.node(member)?;
            let is_special = member.kind == Kind::Constructor || member.name.starts_with("__");
            let is_entry = !is_special && (member.is_test || self.graph.entry_point(member.id)?.is_some());
            if is_entry || (goes_unnamed && self.graph.possible_callers(&member, 0)?.total > 0) {
                return Ok(Verdict::doubt(format!("Its member {} may be used.", member.name)));
            }
        }
        Ok(None)
    }
}

/// `vite.config.ts`, `gunicorn.conf.py`, or a migration.
fn is_loaded_by_place(path: &str) -> bool {
    path.contains(".config.")
        || path.contains(".conf.")
        || path.split('/').any(|folder| LOADED_FOLDERS.contains(&folder))
}
