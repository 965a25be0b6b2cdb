//! The state of the walk over one file, its top level, and the names used in it.

use super::libraries::TOP_LEVEL;
use super::vocabulary::READ;
use crate::shared::syntax::{Grammar, Node};
use crate::shared::walk::Walk;
use graphify_facts::{Builder, DefId, Expr, ExprId, Extraction, Flags, Head, Kind, Name, Reach, Space};
use rustc_hash::{FxHashMap, FxHashSet};

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_dart::LANGUAGE.into());

pub struct Walker<'s> {
    pub b: Builder<'s>,
    /// The class or extension whose body is open, or the file. Names that are not local are looked up from there.
    pub scope: DefId,
    /// A value of the open class, as its constructors give it.
    pub own_type: ExprId,
    pub prefixes: FxHashMap<Name, DefId>,
    /// The names of the type parameters met so far.
    pub type_params: FxHashSet<Name>,
    /// What the open function returns or yields.
    pub results: Vec<ExprId>,
    /// The target of the open cascade.
    pub cascaded: ExprId,
}

impl<'s> Walk<'s> for Walker<'s> {
    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }
}

pub fn read<'s>(mut b: Builder<'s>, path: &str, text: &'s str) -> Extraction {
    let Some(tree) = GRAMMAR.parse_file(text, &mut b) else { return b.finish() };
    let mut walker = Walker {
        b,
        scope: DefId::FILE,
        own_type: ExprId::UNKNOWN,
        prefixes: FxHashMap::default(),
        type_params: FxHashSet::default(),
        results: Vec::new(),
        cascaded: ExprId::UNKNOWN,
    };
    walker.top_level(tree.root(), path);
    walker.b.finish()
}

/// The named children of a node, with `this` and `super`, which the grammar leaves unnamed.
pub fn operands(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let mut named = node.children().peekable();
    node.tokens().filter(move |token| {
        named.next_if(|next| next.start() == token.start()).is_some() || matches!(token.kind(), "this" | "super")
    })
}

pub fn children_of<'t>(node: Node<'t>, kind: &'static str) -> impl Iterator<Item = Node<'t>> {
    node.children().filter(move |child| child.kind() == kind)
}

impl Walker<'_> {
    fn top_level(&mut self, parent: Node<'_>, path: &str) {
        for node in parent.children() {
            match node.kind() {
                "import_or_export" | "ERROR" => self.nested(node.start(), |w| w.top_level(node, path)),
                "library_import" | "library_export" => _ = self.import_or_export(node),
                "part_directive" => _ = self.part(node, path),
                "part_of_directive" => self.part_of(node),
                "class_declaration" => _ = self.class(Kind::Class, node),
                "extension_type_declaration" => _ = self.class(Kind::Struct, node),
                "mixin_declaration" => _ = self.class(Kind::Trait, node),
                "enum_declaration" => _ = self.class(Kind::Enum, node),
                "extension_declaration" => self.extension(node),
                "type_alias" => _ = self.alias(node),
                _ => self.member(node, node, node.field("body")),
            }
        }
    }

    /// Says that this file has a top-level name.
    pub fn announce(&mut self, name: &str) {
        self.b.publish(TOP_LEVEL, Name::of(name), Space::ALL, ExprId::UNKNOWN);
    }

    /// The head of a declaration, whose signature runs from after its annotations to `body`.
    pub fn head<'t>(&mut self, kind: Kind, node: Node<'_>, name: &'t str, at: u32, body: Option<Node<'_>>) -> Head<'t> {
        let start = node.tokens().find(|token| token.kind() != "annotation").map_or(at, Node::start);
        let (is_private, is_top_level) = (name.starts_with('_'), self.b.current() == DefId::FILE);
        if is_top_level {
            self.announce(name);
        }
        Head::new(kind, name, at, node.span())
            .signature(start..body.map_or(node.end(), Node::start))
            .flags(Flags::PRIVATE.when(is_private))
            .reach(if is_private && is_top_level { Reach::Inside } else { Reach::Everywhere })
    }

    /// What a plain name means here, when it is read or written.
    pub fn name(&mut self, text: &str, space: Space) -> ExprId {
        if self.b.is_local(text) {
            return self.b.name(text, READ);
        }
        self.b.intern(Expr::Name { scope: self.scope, name: Name::of(text), space })
    }

    /// [`Walker::name`], marked as a reference unless it is a variable of a function.
    pub fn used_name(&mut self, text: &str, space: Space, at: u32) -> ExprId {
        let value = self.name(text, space);
        if !self.b.is_local(text) || matches!(self.b.expr(value), Expr::Def(_)) {
            self.b.reference(value, at);
        }
        value
    }

    /// What a dotted name means, with each part marked as a reference.
    pub fn dotted<'t>(&mut self, mut parts: impl Iterator<Item = Node<'t>>) -> ExprId {
        let Some(first) = parts.next() else { return ExprId::UNKNOWN };
        let first = self.used_name(first.text(), READ, first.start());
        parts.fold(first, |of, part| self.used_member(of, part.text(), READ, part.start()))
    }

    pub fn used_member(&mut self, of: ExprId, name: &str, space: Space, at: u32) -> ExprId {
        let member = self.b.member(of, name, space);
        self.b.reference(member, at);
        member
    }

    /// Gives the current definition the annotations of its declaration.
    pub fn annotate(&mut self, declaration: Node<'_>) {
        let annotations = self.annotations(declaration);
        self.b.decorate(self.b.current(), &annotations);
    }

    /// Marks the annotations of a declaration, and what their arguments use. `@override` speaks only to the compiler.
    pub fn annotations(&mut self, declaration: Node<'_>) -> Vec<ExprId> {
        let read = |annotation: Node<'_>| {
            let parts: Vec<_> = annotation
                .children()
                .filter(|part| !part.kind().ends_with("arguments"))
                .map(|part| self.expr(part))
                .collect();
            let named = parts.first().copied().unwrap_or_default();
            let list = annotation.children().find(|part| matches!(part.kind(), "arguments" | "annotation_arguments"));
            list.map_or(named, |list| {
                let args = self.arguments(Some(list));
                self.b.invoke(named, &args)
            })
        };
        children_of(declaration, "annotation").filter(|it| it.text() != "@override").map(read).collect()
    }
}
