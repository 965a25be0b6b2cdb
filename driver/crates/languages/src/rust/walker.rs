//! The state of the walk over one file, and the lists of items and statements that it is made of.

use super::rewrite::rewrite;
use super::vocabulary::Operation;
use crate::shared::syntax::{Grammar, Node};
use crate::shared::walk::Walk;
use graphify_facts::{Builder, Expr, ExprId, Extraction, Flags, Head, Kind, Name, Reach, Symbol};
use rustc_hash::FxHashMap;

/// How long all expansions in a file may grow: this, and some bytes for each of its own.
const EXPANSION_BYTES: usize = 64 << 10;
const EXPANSION_PER_BYTE: usize = 4;

pub static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_rust::LANGUAGE.into());

pub struct Walker<'s> {
    pub b: Builder<'s>,
    pub path: &'s str,
    /// The text as it was written. Nodes hold the simplified one. It is empty while an expansion is read.
    pub source: &'s str,
    /// The folders that the open inline modules stand for.
    pub folders: Vec<String>,
    /// The associated types of the open trait or impl.
    pub associated: Vec<(Name, ExprId)>,
    pub crate_root: ExprId,
    /// The label of each open loop or block that can be left with a value, and the values of its `break`s.
    pub breaks: Vec<(Name, Vec<ExprId>)>,
    /// How many macros around this point were parsed apart from the file.
    pub macro_depth: u32,
    /// Statics here are declared by `thread_local!`.
    pub in_thread_local: bool,
    /// The rules of the macros that the file has defined so far.
    pub macros: FxHashMap<Name, &'s str>,
    /// How many more bytes the file's macros may expand to.
    pub expansion_left: usize,
}

pub fn read<'s>(mut b: Builder<'s>, path: &'s str, source: &'s str) -> Extraction {
    let simplified = rewrite(source);
    // A macro may take other arguments than it seemed to. The file as it was written says whether it is broken.
    let tree = GRAMMAR.parse(&simplified, 0).filter(|tree| tree.errors().next().is_none());
    let Some(tree) = tree.or_else(|| GRAMMAR.parse_file(source, &mut b)) else { return b.finish() };
    b.follow_values();
    let crate_root = b.op(Operation::Crate, &[]);
    let (folders, associated, breaks, macros) = Default::default();
    let expansion_left = EXPANSION_BYTES + EXPANSION_PER_BYTE * source.len();
    let mut walker = Walker {
        b,
        path,
        source,
        folders,
        associated,
        crate_root,
        breaks,
        macro_depth: 0,
        in_thread_local: false,
        macros,
        expansion_left,
    };
    walker.module_doc(0);
    walker.statements(tree.root(), ExprId::UNKNOWN);
    let mut extraction = walker.b.finish();
    number_fields_last(&mut extraction.symbols);
    extraction
}

/// A method is often named after a field above it. The plain id `Command.name` is the method's.
fn number_fields_last(symbols: &mut [Symbol]) {
    let (fields, others): (Vec<_>, Vec<_>) = symbols.iter_mut().skip(1).partition(|symbol| symbol.kind == Kind::Field);
    let mut counts = FxHashMap::<Name, u32>::default();
    for symbol in others.into_iter().chain(fields) {
        let count = counts.entry(Name::of(&symbol.qualified)).or_default();
        symbol.overload = std::mem::replace(count, *count + 1);
    }
}

/// An item with the attributes before it.
#[derive(Clone, Copy)]
pub struct Item<'t, 'a> {
    pub node: Node<'t>,
    pub attributes: &'a [Node<'t>],
}

impl<'t> Item<'t, '_> {
    /// The text between the brackets of each attribute.
    pub fn attribute_texts(self) -> impl Iterator<Item = &'t str> {
        self.attributes.iter().filter_map(|attribute| attribute.first()).map(Node::text)
    }

    fn test_flags(self) -> Flags {
        let parts = || self.attribute_texts().map(|text| text.split_once('(').unwrap_or((text, "")));
        let is_gated = parts().any(|(path, arguments)| {
            path == "cfg" && arguments.trim_start_matches("all(").split([',', ')']).next() == Some("test")
        });
        let has =
            |names: &[&str]| parts().any(|(path, _)| path.rsplit(':').next().is_some_and(|it| names.contains(&it)));
        Flags::TEST.when(is_gated) | super::testing::MARKS.flags(has)
    }

    /// The head of a definition called `name`, with the item's span and signature.
    pub fn head<'n>(self, kind: Kind, name: &'n str, at: u32) -> Head<'n> {
        let node = self.node;
        let start = self.attributes.first().unwrap_or(&node).start();
        let body = node.tokens().find(|part| match part.role() {
            "body" => part.kind() != "ordered_field_declaration_list",
            role => role == "value" || (kind == Kind::Macro && matches!(part.kind(), "{" | "(" | "[")),
        });
        Head::new(kind, name, at, start..node.end())
            .signature(node.start()..body.map_or(node.end(), Node::start))
            .flags(self.test_flags())
    }
}

/// An identifier without the `r#` that lets it be a keyword.
pub fn identifier<'t>(node: Node<'t>) -> &'t str {
    let text = node.text();
    text.strip_prefix("r#").unwrap_or(text)
}

/// By convention, types and variants are, and modules, functions and variables are not.
pub fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

impl<'s> Walk<'s> for Walker<'s> {
    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }
}

impl Walker<'_> {
    /// Walks the items and statements in `list`. Gives the value of its last expression, of which `want` is expected.
    pub fn statements(&mut self, list: Node<'_>, want: ExprId) -> ExprId {
        let (mut attributes, mut value) = (Vec::new(), ExprId::NOTHING);
        let mut nodes = list.children().peekable();
        while let Some(node) = nodes.next() {
            if node.kind() == "attribute_item" {
                attributes.push(node);
                continue;
            }
            let want = if nodes.peek().is_none() { want } else { ExprId::UNKNOWN };
            value = self.nested(node.start(), |walker| walker.statement(Item { node, attributes: &attributes }, want));
            attributes.clear();
        }
        value
    }

    fn statement(&mut self, item: Item<'_, '_>, want: ExprId) -> ExprId {
        let node = item.node;
        match node.kind() {
            "expression_statement" => {
                let value = node.first().map_or(ExprId::UNKNOWN, |inner| self.expr_as(inner, want));
                return if node.text().ends_with(';') { ExprId::NOTHING } else { value };
            }
            "let_declaration" => self.let_declaration(node),
            "function_item" | "function_signature_item" => self.function(item),
            "struct_item" | "union_item" => self.structure(item),
            "enum_item" => self.enumeration(item),
            "type_item" => self.alias(item),
            "const_item" | "static_item" => self.constant(item),
            "trait_item" => self.trait_item(item),
            "impl_item" => self.impl_item(item),
            "mod_item" => self.module(item),
            "use_declaration" => self.use_declaration(node),
            "extern_crate_declaration" => self.extern_crate(item),
            "macro_definition" => self.macro_definition(item),
            "foreign_mod_item" => self.body(node),
            "ERROR" | "declaration_list" => return self.statements(node, ExprId::UNKNOWN),
            "associated_type" | "inner_attribute_item" | "empty_statement" | "label" | "shebang" => {}
            _ => return self.expr_as(node, want),
        }
        ExprId::NOTHING
    }

    /// Walks the items in the body of `node`.
    pub fn body(&mut self, node: Node<'_>) {
        if let Some(body) = node.field("body") {
            self.statements(body, ExprId::UNKNOWN);
        }
    }

    /// Opens the definition of `item`. Its doc may stand before, between or after its attributes.
    pub fn open_item(&mut self, item: Item<'_, '_>, head: Head<'_>) -> ExprId {
        let is_hidden_from_others = self.reach(item.node) == Reach::Inside && item.node.kind() != "impl_item";
        // What a macro's body defines is used wherever the macro is.
        let head = head.flags(Flags::ENTRY.when(self.b.enclosing(|kind| kind == Kind::Macro).is_some()));
        let id = self.b.open(if is_hidden_from_others { head.reach(Reach::Inside) } else { head });
        self.attributes(id, item);
        if !item.attributes.is_empty() {
            let parts = item.attributes.iter().chain([&item.node]).map(|part| self.b.comment_above(part.start()));
            let doc = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n");
            self.b.doc(&doc);
        }
        self.b.def(id)
    }

    /// From where an item of the current scope is seen. The rules also show private ones to a module's descendants.
    pub fn reach(&self, item: Node<'_>) -> Reach {
        let is_private = item.first().is_none_or(|first| first.kind() != "visibility_modifier");
        if is_private && !self.b.current_kind().has_members() { Reach::Inside } else { Reach::Everywhere }
    }

    /// Gives the current module the `//!` comment that stands at `start`, if one does.
    pub fn module_doc(&mut self, start: u32) {
        let lines = self.source.get(start as usize..).unwrap_or_default().lines().map(str::trim_start);
        let is_preamble = |line: &&str| line.is_empty() || line.starts_with("#![") || line.starts_with("// ");
        let doc: Vec<_> = lines.skip_while(is_preamble).map_while(|line| line.strip_prefix("//!")).collect();
        if !doc.is_empty() {
            self.b.doc(&doc.join("\n"));
        }
    }

    /// A name as the operand of an operation.
    pub fn operand(&mut self, name: &str) -> ExprId {
        self.b.intern(Expr::Str(Name::of(name)))
    }
}
