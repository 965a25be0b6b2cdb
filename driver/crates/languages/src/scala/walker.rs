//! The state of the walk over one file, its packages and scopes, and the statements that stand in them.

use super::rewrite::rewrite;
use super::vocabulary::{Operation, SCOPES, TERM};
use crate::shared::jvm;
use crate::shared::jvm::flags::IMPORT;
use crate::shared::syntax::{Grammar, Node};
use crate::shared::walk::Walk;
use graphify_facts::{Builder, DefId, Entry, Expr, ExprId, Extraction, Flags, Head, Kind, Name, Reach, Space};
use rustc_hash::FxHashSet;

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_scala::LANGUAGE.into());

/// Where a definition stands.
#[derive(Clone, Copy)]
pub enum Place {
    Package { package: Name, scope: DefId },
    Member(DefId),
    Block(DefId),
}

/// A class whose body is open.
pub struct Template {
    pub class: DefId,
    pub generics: Vec<ExprId>,
    /// `this`, with its self type.
    pub this: ExprId,
}

pub struct Walker<'s> {
    pub b: Builder<'s>,
    /// The innermost of the scopes in which names that are not local are looked up.
    pub scope: DefId,
    pub templates: Vec<Template>,
    /// The names of the type parameters met so far.
    pub type_params: FxHashSet<Name>,
    /// The function whose parameters the underscores here are.
    pub placeholders: Option<DefId>,
    /// The value of a local that a nearer definition hides.
    hidden: ExprId,
}

impl<'s> Walk<'s> for Walker<'s> {
    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }
}

pub fn read<'s>(mut b: Builder<'s>, text: &'s str) -> Extraction {
    let mut rewritten = String::new();
    let Some(tree) = GRAMMAR.parse_repaired(text, rewrite, &mut rewritten, &mut b) else { return b.finish() };
    let tree = tree.spelled_as(text);
    let (hidden, type_params) = (b.op(Operation::Hidden, &[]), FxHashSet::default());
    let mut walker = Walker { b, scope: DefId::FILE, templates: Vec::new(), type_params, placeholders: None, hidden };
    // What is in no package is visible only to code that is in none either.
    let place = match tree.root().first().map(Node::kind) {
        Some("package_clause") => Place::Package { package: jvm::FAMILY, scope: DefId::FILE },
        _ => walker.enter_package(jvm::FAMILY, []),
    };
    walker.statements(tree.root().children(), place);
    walker.b.finish()
}

/// The text of a name, without its backquotes.
pub fn spelled<'t>(name: Node<'t>) -> &'t str {
    name.text().trim_matches('`')
}

pub fn has_modifier(definition: Node<'_>, keyword: &str) -> bool {
    definition.child("modifiers").into_iter().flat_map(Node::tokens).any(|modifier| modifier.text() == keyword)
}

/// The head of a definition, whose signature runs from its first keyword to `body`. It binds no name.
pub fn head<'t>(kind: Kind, node: Node<'_>, name: &'t str, at: u32, body: Option<Node<'_>>) -> Head<'t> {
    let start = node.tokens().find(|token| token.kind() != "annotation").unwrap_or(node).start();
    // An indented body takes in the comments below it, so its last token tells where it ends.
    let last = |node: &Node<'_>| node.end() > node.start();
    let end = std::iter::successors(Some(node), |node| node.tokens().filter(last).last()).last().unwrap_or(node).end();
    Head::new(kind, name, at, node.start()..end)
        .signature(start..body.map_or(end, Node::start))
        .flags(Flags::PRIVATE.when(has_modifier(node, "private") || has_modifier(node, "private[this]")))
        .flags(Flags::INTERNAL.when(node.child("modifiers").is_some_and(|it| it.text().contains("private["))))
        // The compiler finds these by their type.
        .flags(Flags::ENTRY.when(has_modifier(node, "implicit") || node.kind() == "given_definition"))
        .reach(Reach::Nowhere)
}

/// The name that a statement defines for its whole block or class.
fn defined_name<'t>(statement: Node<'t>) -> Option<&'t str> {
    let is_definition = statement.kind().ends_with("_definition") || statement.kind().ends_with("_declaration");
    is_definition.then(|| statement.field("name").map(spelled))?
}

impl Walker<'_> {
    /// Starts a scope that holds its own entries and the members of `source`. It lasts until `scope` is set back.
    pub fn enter(&mut self, source: ExprId, flags: Flags) -> DefId {
        let scope = self.b.open(Head::anonymous(Kind::Module, 0).flags(flags));
        self.b.typed(source);
        let value = self.b.close();
        self.b.def_mut(scope).parent = std::mem::replace(&mut self.scope, scope);
        if source.is_known() || flags.has(IMPORT) {
            self.note(DefId::FILE, SCOPES, TERM, value);
        }
        scope
    }

    pub fn enter_package<'t>(&mut self, outer: Name, path: impl IntoIterator<Item = &'t str>) -> Place {
        let package = self.b.publish_path(outer, path);
        let source = self.b.intern(Expr::Namespace(package));
        Place::Package { package, scope: self.enter(source, Flags::NONE) }
    }

    /// Adds an entry that only Scala's own rules read.
    pub fn note(&mut self, scope: DefId, name: Name, space: Space, value: ExprId) {
        self.b.bind(Entry { scope, reach: Reach::Nowhere, ..self.b.entry(name, space, value) });
    }

    pub fn define(&mut self, place: Place, name: Name, space: Space, value: ExprId) {
        match place {
            Place::Package { package, scope } => {
                self.b.publish(package, name, space, value);
                self.note(scope, name, space, value);
            }
            Place::Member(scope) => self.b.bind(Entry { scope, ..self.b.entry(name, space, value) }),
            Place::Block(scope) => self.note(scope, name, space, value),
        }
    }

    /// The value of a local variable or parameter.
    pub fn local(&mut self, name: &str) -> Option<ExprId> {
        self.b.is_local(name).then(|| self.b.name(name, TERM)).filter(|&value| value != self.hidden)
    }

    /// Makes `name` mean a definition from here on, rather than a local further out.
    pub fn hide_local(&mut self, name: &str) {
        if self.b.is_local(name) {
            self.b.declare(name, self.hidden);
        }
    }

    pub fn look_up(&mut self, name: &str, space: Space) -> ExprId {
        self.b.intern(Expr::Name { scope: self.scope, name: Name::of(name), space })
    }

    /// The value of a block, whose definitions can be used above where they stand.
    pub fn block<'t>(&mut self, statements: impl Iterator<Item = Node<'t>> + Clone) -> ExprId {
        let outer = self.scope;
        let defines = |node: Node<'_>| node.kind().ends_with("_definition") && node.field("pattern").is_none();
        let scope = if statements.clone().any(defines) { self.enter(ExprId::UNKNOWN, Flags::NONE) } else { outer };
        let value = self.in_block(|walker| walker.statements(statements, Place::Block(scope)));
        self.scope = outer;
        value
    }

    /// Gives the value of the last statement.
    pub fn statements<'t>(&mut self, statements: impl Iterator<Item = Node<'t>> + Clone, mut place: Place) -> ExprId {
        statements.clone().filter_map(defined_name).for_each(|name| self.hide_local(name));
        let (mut value, mut types) = (ExprId::NOTHING, Vec::new());
        for node in statements {
            value = self.nested(node.start(), |walker| {
                match node.kind() {
                    "package_clause" => place = walker.package(node, place),
                    "package_object" => walker.package_object(node, place),
                    "import_declaration" => walker.import(node, None),
                    "export_declaration" => walker.import(node, Some(place)),
                    "class_definition" | "trait_definition" | "object_definition" | "enum_definition" => {
                        types.extend(walker.class(node, place));
                    }
                    "enum_case_definitions" => walker.enum_cases(node, place),
                    "given_definition" => walker.given(node, place),
                    "type_definition" => walker.alias(node, place),
                    "function_definition" | "function_declaration" => walker.method(node, place, None),
                    "extension_definition" => {
                        let methods = node.fields("body").filter(|it| it.kind().starts_with("function_"));
                        methods.for_each(|method| walker.method(method, place, Some(node)));
                    }
                    "val_definition" | "var_definition" | "val_declaration" | "var_declaration" => {
                        walker.variable(node, place);
                    }
                    "self_type" | "end_marker" => {}
                    _ => return walker.expr(node),
                }
                ExprId::NOTHING
            });
        }
        self.pair_companions(types, place);
        value
    }

    /// Gives the place of the statements that follow the clause.
    fn package(&mut self, node: Node<'_>, place: Place) -> Place {
        let Place::Package { package, .. } = place else { return place };
        let outer = self.scope;
        let inner = self.enter_package(package, node.field("name").into_iter().flat_map(Node::children).map(spelled));
        let Some(body) = node.field("body") else { return inner };
        self.statements(body.children(), inner);
        self.scope = outer;
        place
    }
}
