//! Namespaces, `use` lines, and the names that they give a meaning.

use super::rules::OR_GLOBAL;
use super::vocabulary::FAMILY;
use super::walker::Walker;
use crate::shared::syntax::Node;
use graphify_facts::{Expr, ExprId, Name, Relation, Space};
use rustc_hash::FxHashMap;

pub const CLASS: Space = Space::TYPE;
pub const FUNCTION: Space = Space::VALUE;
/// Constants and properties. Only their names depend on case.
pub const DATA: Space = Space::FIELD;

/// A name without regard to case.
pub fn folded(text: &str) -> Name {
    if text.bytes().any(|byte| byte.is_ascii_uppercase()) {
        Name::of(&text.to_ascii_lowercase())
    } else {
        Name::of(text)
    }
}

fn key(text: &str, space: Space) -> Name {
    if space == DATA { Name::of(text) } else { folded(text) }
}

fn inside(namespace: Name, path: &str) -> Name {
    path.split('\\').filter(|part| !part.is_empty()).fold(namespace, |outer, part| outer.child(folded(part)))
}

/// The open namespace, and what was imported into it.
pub struct Names<'t> {
    namespace: Name,
    /// Each alias with the namespace and the name that it stands for.
    aliases: FxHashMap<(Name, Space), (Name, &'t str)>,
}

impl<'t> Names<'t> {
    pub fn new(namespace: Name) -> Self {
        Self { namespace, aliases: FxHashMap::default() }
    }

    /// The namespace that the part of a name before its last `\` means.
    fn qualifier(&self, path: &str) -> Name {
        let (first, rest) = path.split_once('\\').unwrap_or((path, ""));
        match self.aliases.get(&(folded(first), CLASS)) {
            _ if first.is_empty() => inside(FAMILY, rest),
            _ if first.eq_ignore_ascii_case("namespace") => inside(self.namespace, rest),
            Some(&(namespace, name)) => inside(namespace.child(folded(name)), rest),
            None => inside(self.namespace, path),
        }
    }
}

impl<'t> Walker<'_, 't> {
    pub fn namespace(&mut self, node: Node<'t>) {
        self.names = Names::new(inside(FAMILY, node.field("name").map_or("", Node::text)));
        if let Some(body) = node.field("body") {
            self.statement(body);
        }
    }

    pub fn imports(&mut self, node: Node<'t>) {
        let prefix = inside(FAMILY, node.child("namespace_name").map_or("", Node::text));
        let clauses = node.field("body").unwrap_or(node).children().filter(|it| it.kind() == "namespace_use_clause");
        // In `use function a, b;` the grammar gives the keyword to the first clause.
        let mut keyword = node.field("type");
        for clause in clauses {
            if node.field("body").is_none() {
                keyword = keyword.or(clause.field("type"));
            }
            let space = match clause.field("type").or(keyword).map(Node::kind) {
                Some("function") => FUNCTION,
                Some("const") => DATA,
                _ => CLASS,
            };
            let Some(path) = clause.first().map(Node::text) else { continue };
            let (qualifier, name) = path.rsplit_once('\\').unwrap_or(("", path));
            let namespace = inside(prefix, qualifier);
            let alias = clause.field("alias").map_or(name, Node::text);
            self.names.aliases.insert((key(alias, space), space), (namespace, name));
            let imported = self.in_namespace(namespace, key(name, space), space);
            self.b.site(Relation::ImportsFrom, imported, clause.start());
        }
    }

    fn in_namespace(&mut self, namespace: Name, name: Name, space: Space) -> ExprId {
        let of = self.b.intern(Expr::Namespace(namespace));
        self.b.intern(Expr::Member { of, name, space })
    }

    /// The class, function or constant that is written as `text` here.
    pub fn named(&mut self, text: &str, space: Space) -> ExprId {
        if let Some((qualifier, name)) = text.rsplit_once('\\') {
            return self.in_namespace(self.names.qualifier(qualifier), key(name, space), space);
        }
        let name = key(text, space);
        match self.names.aliases.get(&(name, space)) {
            Some(&(namespace, name)) => self.in_namespace(namespace, key(name, space), space),
            None if space == CLASS => self.in_namespace(self.names.namespace, name, space),
            None => self.in_namespace(self.names.namespace, name, space | OR_GLOBAL),
        }
    }

    /// Makes `value` a member of the open namespace.
    pub fn publish(&mut self, text: &str, space: Space, value: ExprId) {
        let name = key(text, space);
        self.b.publish(self.names.namespace, name, space, value);
        // The stubs are searched through their file's scope.
        self.b.bind(self.b.entry(name, space, value));
    }
}
