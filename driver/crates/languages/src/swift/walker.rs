//! The state of the walk over one file, its imports, and the modifiers of its declarations.

use super::modules::Target;
use super::rewrite::rewrite;
use super::vocabulary::{EXPORTED, EXTENDED, FAMILY, IMPORTED, MANIFEST};
use crate::shared::paths;
use crate::shared::rewrite::is_word_char;
use crate::shared::syntax::{Grammar, Node};
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Builder, DefId, Entry, ExprId, Extraction, Flags, Head, Kind, Name, Reach, Space};

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_swift::LANGUAGE.into());

#[rustfmt::skip]
const CALLED_UNNAMED: [&str; 17] = [
    "main", "deinit", "subscript", "wrappedValue", "projectedValue", "dynamicallyCall", "appendInterpolation", "CodingKeys",
    "buildBlock", "buildPartialBlock", "buildExpression", "buildOptional", "buildEither", "buildArray",
    "buildFinalResult", "buildLimitedAvailability", "makeIterator",
];

pub struct Walker<'s> {
    pub b: Builder<'s>,
    /// What `self` is.
    pub receiver: ExprId,
    /// The closure that `$0` belongs to, and whether it has a `$1` too.
    pub closure: Option<(DefId, bool)>,
    /// Where the file has the text `$1`.
    pub second_arguments: Vec<u32>,
    /// Whether code that the compiler writes uses the open type's stored properties or cases.
    pub is_synthesised: bool,
    /// In a package's manifest, its folder and the targets so far.
    pub package: Option<(String, Vec<Target>)>,
}

impl<'s> Walk<'s> for Walker<'s> {
    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }
}

pub fn read<'s>(mut b: Builder<'s>, path: &str, text: &'s str) -> Extraction {
    let respelled = rewrite(text);
    let Some(tree) = GRAMMAR.parse_file(&respelled, &mut b) else { return b.finish() };
    let mut walker = Walker {
        b,
        receiver: ExprId::UNKNOWN,
        closure: None,
        is_synthesised: false,
        second_arguments: text.match_indices("$1").map(|(at, _)| at as u32).collect(),
        package: (paths::file_name(path) == MANIFEST).then(|| (paths::parent(path).to_owned(), Vec::new())),
    };
    walker.members(tree.root());
    if let Some((_, targets)) = &walker.package {
        walker.b.manifest(targets);
    }
    walker.b.finish()
}

/// An identifier without the backticks that let a keyword be one.
pub fn word<'t>(identifier: Node<'t>) -> &'t str {
    identifier.text().trim_matches('`')
}

/// The named child that follows the token `mark`.
pub fn after<'t>(node: Node<'t>, mark: &str) -> Option<Node<'t>> {
    let start = node.child(mark)?.end();
    node.children().find(|child| child.start() >= start && !child.kind().ends_with("_modifiers"))
}

/// The attributes and keywords of a declaration, and its other parts.
fn parts<'t>(declaration: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    let modifiers = declaration.first().filter(|first| first.kind() == "modifiers");
    modifiers.into_iter().flat_map(Node::tokens).chain(declaration.tokens().filter(|part| part.kind() != "modifiers"))
}

fn has_modifier(declaration: Node<'_>, words: &[&str]) -> bool {
    parts(declaration).any(|part| part.role().is_empty() && words.contains(&part.text()))
}

fn has_attribute(declaration: Node<'_>, names: &[&str]) -> bool {
    let attributes = parts(declaration).filter(|part| part.kind() == "attribute");
    attributes.filter_map(Node::first).any(|name| names.contains(&name.text()))
}

/// Whether the compiler or the runtime calls a member of this name, as they do `deinit`, `==` or a builder's parts.
fn is_called_unnamed(kind: Kind, name: &str) -> bool {
    let is_operator = kind.is_callable() && !name.starts_with(is_word_char);
    is_operator || CALLED_UNNAMED.contains(&name)
}

pub fn is_static(declaration: Node<'_>) -> bool {
    has_modifier(declaration, &["static", "class"])
}

impl Walker<'_> {
    pub fn import(&mut self, node: Node<'_>) {
        let Some(module) = node.child("identifier").and_then(Node::first) else { return };
        let module = Name::of(word(module));
        self.b
            .bind(Entry { reach: Reach::Nowhere, ..self.b.entry(IMPORTED.child(module), Space::ALL, ExprId::UNKNOWN) });
        if has_attribute(node, &["_exported"]) {
            self.b.publish(EXPORTED, module, Space::ALL, ExprId::UNKNOWN);
        }
    }

    /// Opens a declaration, whose signature runs from its first keyword to `body`.
    pub fn open(&mut self, kind: Kind, node: Node<'_>, name: Node<'_>, body: Option<Node<'_>>, flags: Flags) -> DefId {
        let around = self.b.facts().def(self.b.current());
        let (around, is_in_private) = (around.kind, around.flags.has(Flags::PRIVATE));
        let is_private =
            has_modifier(node, &["private", "fileprivate"]) || (around == Kind::Extension && is_in_private);
        // The members of a protocol or an extension may be as public as it is.
        let is_internal =
            !matches!(around, Kind::Interface | Kind::Extension) && !has_modifier(node, &["public", "open"]);
        let flags = flags
            | Flags::PRIVATE.when(is_private)
            | Flags::INTERNAL.when(is_internal)
            | Flags::ENTRY.when(
                is_called_unnamed(kind, word(name)) && (around != Kind::File || !word(name).starts_with(is_word_char)),
            )
            | Flags::STATIC.when(is_static(node))
            | super::testing::MARKS.flags(|names| has_attribute(node, names));
        let space = match kind {
            _ if kind.holds_value() => Space::FIELD,
            _ if kind.is_callable() => Space::VALUE,
            _ => Space::ALL,
        };
        // The members of the types around a name come before the file's own definitions, so the rules look for both.
        let reach = match (kind, around) {
            (Kind::Extension, _) => Reach::Nowhere,
            (_, Kind::File) => Reach::Outside,
            _ => Reach::Everywhere,
        };
        let start = parts(node).find(|part| part.kind() != "attribute").unwrap_or(name).start();
        let head = Head::new(kind, word(name), name.start(), node.span());
        let head = head.signature(start..body.map_or(node.end(), Node::start)).flags(flags).space(space).reach(reach);
        let def = self.b.open(head);
        if kind != Kind::Extension && !is_private && self.package.is_none() {
            let (name, value) = (Name::of(word(name)), self.b.def(def));
            match around {
                Kind::File => self.b.publish(FAMILY, name, space, value),
                Kind::Extension => self.b.publish(EXTENDED, name, space, value),
                _ => {}
            }
        }
        // A macro's attributes list the names that it adds, in the form of calls.
        for attribute in parts(node).filter(|part| part.kind() == "attribute" && kind != Kind::Macro) {
            let wrapper = self.attribute(attribute);
            if let Some((&named, args)) = wrapper.split_first() {
                let args: Vec<_> = args.iter().copied().map(Arg::from).collect();
                let applied = if args.is_empty() { named } else { self.b.invoke(named, &args) };
                self.b.decorate(def, &[applied]);
            }
            if kind.holds_value() && attribute.text().trim_start_matches('@').starts_with(char::is_uppercase) {
                self.wrap(def, word(name), &wrapper);
            }
        }
        def
    }

    /// Marks a property wrapper, a result builder or a macro, and the calls among its arguments. Gives its type,
    /// then its arguments.
    fn attribute(&mut self, node: Node<'_>) -> Vec<ExprId> {
        node.children().filter(|part| part.kind() != "simple_identifier").map(|part| self.expr(part)).collect()
    }
}
