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

pub fn inside(namespace: Name, path: &str) -> Name {
    path.split('\\').filter(|part| !part.is_empty()).fold(namespace, |outer, part| outer.child(folded(part)))
}

fn below(namespace: &str, path: &str) -> String {
    [namespace, path].join("\\").trim_matches('\\').to_owned()
}

/// The open namespace, and what was imported into it.
#[derive(Default)]
pub struct Names<'t> {
    namespace: &'t str,
    /// Each alias with the namespace and the name that it stands for.
    aliases: FxHashMap<(Name, Space), (String, &'t str)>,
    /// What each spelling has meant since the last `use`.
    known: FxHashMap<(Name, Space), ExprId>,
}

impl Names<'_> {
    /// The namespace that the part of a name before its last `\` means.
    fn qualifier(&self, path: &str) -> String {
        let (first, rest) = path.split_once('\\').unwrap_or((path, ""));
        match self.aliases.get(&(folded(first), CLASS)) {
            _ if first.is_empty() => rest.to_owned(),
            _ if first.eq_ignore_ascii_case("namespace") => below(self.namespace, rest),
            Some((namespace, name)) => below(&below(namespace, name), rest),
            None => below(self.namespace, path),
        }
    }
}

impl<'t> Walker<'_, 't> {
    pub fn namespace(&mut self, node: Node<'t>) {
        self.names = Names { namespace: node.field("name").map_or("", Node::text), ..Names::default() };
        if let Some(body) = node.field("body") {
            self.statement(body);
        }
    }

    pub fn imports(&mut self, node: Node<'t>) {
        self.names.known.clear();
        let prefix = node.child("namespace_name").map_or("", Node::text);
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
            let namespace = below(prefix, qualifier);
            let alias = clause.field("alias").map_or(name, Node::text);
            let imported = self.in_namespace(&namespace, name, space);
            self.names.aliases.insert((key(alias, space), space), (namespace, name));
            self.b.site(Relation::ImportsFrom, imported, clause.start());
        }
    }

    /// A trace knows the namespace as it is spelled, so that a library's class has its whole path.
    fn in_namespace(&mut self, namespace: &str, name: &str, space: Space) -> ExprId {
        let spelled = match namespace {
            _ if namespace.is_empty() || space.meets(OR_GLOBAL) => self.b.intern(Expr::Namespace(FAMILY)),
            _ => *self.namespaces.entry(Name::of(namespace)).or_insert_with(|| self.b.module(namespace)),
        };
        let of = self.b.intern(Expr::Namespace(inside(FAMILY, namespace)));
        let (of, name) = (self.b.sourced(of, spelled), self.b.spell(name));
        self.b.intern(Expr::Member { of, name, space })
    }

    /// The class, function or constant that is written as `text` here.
    pub fn named(&mut self, text: &str, space: Space) -> ExprId {
        let spelling = (Name::of(text), space);
        if let Some(&known) = self.names.known.get(&spelling) {
            return known;
        }
        let named = match (text.rsplit_once('\\'), self.names.aliases.get(&(key(text, space), space)).cloned()) {
            (Some((qualifier, name)), _) => self.in_namespace(&self.names.qualifier(qualifier), name, space),
            (None, Some((namespace, name))) => self.in_namespace(&namespace, name, space),
            (None, None) if space == CLASS => self.in_namespace(self.names.namespace, text, space),
            (None, None) => self.in_namespace(self.names.namespace, text, space | OR_GLOBAL),
        };
        self.names.known.insert(spelling, named);
        named
    }

    /// Makes `value` a member of the open namespace.
    pub fn publish(&mut self, text: &str, space: Space, value: ExprId) {
        let name = key(text, space);
        self.b.publish(inside(FAMILY, self.names.namespace), name, space, value);
        // The stubs are searched through their file's scope.
        self.b.bind(self.b.entry(name, space, value));
    }
}
