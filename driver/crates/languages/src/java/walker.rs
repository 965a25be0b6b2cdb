//! The state of the walk over one file, its package and imports, and the modifiers of its declarations.

use super::rewrite::rewrite;
use crate::shared::jvm;
use crate::shared::syntax::{Grammar, Node};
use crate::shared::walk::Walk;
use graphify_facts::{Builder, DefId, Expr, ExprId, Extraction, Flags, Head, Kind, Name, Space};
use rustc_hash::{FxHashMap, FxHashSet};

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_java::LANGUAGE.into());

pub struct Walker<'s> {
    pub b: Builder<'s>,
    /// The innermost class whose body is open, or the file. Names that are not local are looked up from there.
    pub scope: DefId,
    /// The names of type parameters and local classes met so far.
    pub local_types: FxHashSet<Name>,
    /// The fields met so far, by their class and name.
    pub fields: FxHashMap<(DefId, Name), DefId>,
    /// What the open lambda returns.
    pub returns: Vec<ExprId>,
    /// What the open switch yields.
    pub yields: Vec<ExprId>,
}

impl<'s> Walk<'s> for Walker<'s> {
    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }
}

pub fn read<'s>(mut b: Builder<'s>, text: &'s str) -> Extraction {
    let mut repaired = String::new();
    let Some(tree) = GRAMMAR.parse_repaired(text, rewrite, &mut repaired, &mut b) else { return b.finish() };
    b.follow_values();
    jvm::enter_package(&mut b, &[]);
    let (local_types, fields) = Default::default();
    let mut walker = Walker { b, scope: DefId::FILE, local_types, fields, returns: Vec::new(), yields: Vec::new() };
    for node in tree.root().children() {
        match node.kind() {
            "package_declaration" => jvm::enter_package(&mut walker.b, &path_in(node)),
            "import_declaration" => walker.import(node),
            "module_declaration" => walker.module(node),
            // A compact source file has fields and methods outside any class.
            "local_variable_declaration" => walker.fields(node),
            _ => walker.statement(node),
        }
    }
    walker.b.finish()
}

fn is_name(node: &Node<'_>) -> bool {
    matches!(node.kind(), "identifier" | "scoped_identifier")
}

/// The parts of a dotted name.
pub fn path<'t>(name: Node<'t>) -> Vec<&'t str> {
    let scopes = std::iter::successors(Some(name), |name| name.field("scope"));
    let mut parts: Vec<_> = scopes.map(|name| name.field("name").unwrap_or(name).text()).collect();
    parts.reverse();
    parts
}

fn path_in<'t>(declaration: Node<'t>) -> Vec<&'t str> {
    declaration.children().find(is_name).map(path).unwrap_or_default()
}

pub fn is_annotation(node: &Node<'_>) -> bool {
    matches!(node.kind(), "annotation" | "marker_annotation")
}

/// The keywords and annotations before a declaration.
#[derive(Clone, Copy)]
pub struct Modifiers<'t>(Option<Node<'t>>);

impl<'t> Modifiers<'t> {
    pub fn of(declaration: Node<'t>) -> Self {
        Self(declaration.first().filter(|first| first.kind() == "modifiers"))
    }

    pub fn tokens(self) -> impl Iterator<Item = Node<'t>> {
        self.0.into_iter().flat_map(Node::tokens)
    }

    pub fn has(self, keyword: &str) -> bool {
        self.tokens().any(|token| token.kind() == keyword)
    }

    /// Whether an annotation has one of these simple names.
    pub fn annotated(self, names: &[&str]) -> bool {
        let written = self.tokens().filter_map(|annotation| annotation.field("name"));
        written.map(|name| name.field("name").unwrap_or(name)).any(|name| names.contains(&name.text()))
    }
}

/// The head of a declaration, whose signature runs from its first keyword to `body`.
pub fn head<'t>(kind: Kind, declaration: Node<'t>, name: Node<'t>, body: Option<Node<'t>>) -> Head<'t> {
    let modifiers = Modifiers::of(declaration);
    let mut words = modifiers.tokens().chain(declaration.tokens().filter(|token| token.kind() != "modifiers"));
    let start = words.find(|word| !is_annotation(word)).unwrap_or(name).start();
    Head::new(kind, name.text(), name.start(), declaration.span())
        .signature(start..body.map_or(declaration.end(), Node::start))
        .flags(Flags::PRIVATE.when(modifiers.has("private")))
}

impl Walker<'_> {
    fn import(&mut self, node: Node<'_>) {
        let path = path_in(node);
        let space = if node.child("static").is_some() { Space::ALL } else { Space::TYPE };
        match (node.child("asterisk"), path.last()) {
            (Some(_), _) => jvm::import_all(&mut self.b, &path, space, node.start()),
            (None, Some(name)) => jvm::import(&mut self.b, &path, name, space, node.start()),
            (None, None) => {}
        }
    }

    /// Marks the services and providers that a module names.
    fn module(&mut self, node: Node<'_>) {
        let directives = node.field("body").into_iter().flat_map(Node::children);
        let services =
            directives.filter(|it| matches!(it.kind(), "uses_module_directive" | "provides_module_directive"));
        for name in services.flat_map(Node::children).filter(is_name) {
            self.named_type(name);
        }
    }

    /// A name that no local declares.
    pub fn look_up(&mut self, name: &str, space: Space) -> ExprId {
        self.b.intern(Expr::Name { scope: self.scope, name: Name::of(name), space })
    }

    /// Adds marks to the current definition. Unlike those of a [`Head`], they leave its entry alone, which keeps static
    /// and instance methods in one set of overloads.
    pub fn mark(&mut self, flags: Flags) {
        let current = self.b.current();
        let def = self.b.def_mut(current);
        def.flags |= flags;
    }
}
