//! Syntax trees for the front ends that use tree-sitter.
//!
//! One pass of a cursor copies the parser's tree into a flat array. Reading that costs a fraction of what tree-sitter's
//! own nodes do, and it holds no comments.

use graphify_facts::Builder;
use std::cell::RefCell;
use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;
use tree_sitter::{Language, ParseOptions, Parser};

/// A parse is given up after this many of tree-sitter's progress reports, plus one for every four bytes. Real code needs
/// a small part of that. Counting work and not time gives the same facts on every machine.
const BASE_EFFORT: usize = 2_000;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// A grammar, loaded when it is first used.
pub(crate) struct Grammar {
    load: fn() -> Language,
    loaded: OnceLock<Loaded>,
}

struct Loaded {
    language: Language,
    kinds: Vec<String>,
    fields: Vec<String>,
}

impl Grammar {
    pub const fn new(load: fn() -> Language) -> Self {
        Self { load, loaded: OnceLock::new() }
    }

    fn loaded(&self) -> &Loaded {
        self.loaded.get_or_init(|| {
            let language = (self.load)();
            let owned = |name: Option<&str>| name.unwrap_or_default().to_owned();
            let kinds = (0..language.node_kind_count() as u16).map(|id| owned(language.node_kind_for_id(id))).collect();
            let fields = (0..=language.field_count() as u16).map(|id| owned(language.field_name_for_id(id))).collect();
            Loaded { language, kinds, fields }
        })
    }

    /// Parses a whole file, and reports its syntax errors to `builder`.
    pub fn parse_file<'t>(&'static self, text: &'t str, builder: &mut Builder<'_>) -> Option<Tree<'t>> {
        let tree = self.parse(text, 0);
        match &tree {
            Some(tree) => tree.errors().for_each(|at| builder.problem(at, "syntax error")),
            None => builder.problem(0, "the parser gave up on this file"),
        }
        tree
    }

    /// [`Grammar::parse_file`] for a language that has outgrown its grammar. A file with errors is parsed once more, as
    /// `repair` rewrites it into `repaired`.
    pub fn parse_repaired<'t>(
        &'static self,
        text: &'t str,
        repair: fn(&str) -> String,
        repaired: &'t mut String,
        builder: &mut Builder<'_>,
    ) -> Option<Tree<'t>> {
        self.parse(text, 0).filter(|tree| tree.errors.is_empty()).or_else(|| {
            *repaired = repair(text);
            self.parse_file(repaired, builder)
        })
    }

    /// Parses a piece of text, whose positions are to be reported `shift` bytes further on.
    pub fn parse<'t>(&'static self, text: &'t str, shift: i32) -> Option<Tree<'t>> {
        let grammar = self.loaded();
        let parsed = PARSER.with_borrow_mut(|parser| {
            parser.set_language(&grammar.language).ok()?;
            let mut effort = 0..BASE_EFFORT + text.len() / 4;
            let mut report = |_: &_| effort.next().map_or(ControlFlow::Break(()), |_| ControlFlow::Continue(()));
            let mut read = |at, _| text.as_bytes().get(at..).unwrap_or_default();
            parser.reset();
            parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut report)))
        })?;
        let mut tree = Tree { grammar, text, shift, rows: Vec::with_capacity(text.len() / 4), errors: Vec::new() };
        tree.copy(&parsed);
        Some(tree)
    }
}

/// A node. Its descendants are the rows between it and `after`.
struct Row {
    kind: u16,
    field: u16,
    is_named: bool,
    start: u32,
    end: u32,
    after: u32,
}

pub(crate) struct Tree<'t> {
    grammar: &'static Loaded,
    text: &'t str,
    shift: i32,
    rows: Vec<Row>,
    errors: Vec<u32>,
}

impl<'t> Tree<'t> {
    /// This tree with its nodes spelled as in `original`, of which the parsed text is a rewrite.
    pub fn spelled_as(self, original: &'t str) -> Self {
        Self { text: original, ..self }
    }

    fn copy(&mut self, parsed: &tree_sitter::Tree) {
        let has_errors = parsed.root_node().has_error();
        let (mut cursor, mut open) = (parsed.walk(), Vec::new());
        loop {
            let (node, row) = (cursor.node(), self.rows.len());
            let (start, end) = (node.start_byte() as u32, node.end_byte() as u32);
            if has_errors && (node.is_error() || node.is_missing()) {
                self.errors.push(start);
            }
            if !node.is_extra() || node.is_error() || row == 0 {
                let field = cursor.field_id().map_or(0, u16::from);
                let after = row as u32 + 1;
                self.rows.push(Row { kind: node.kind_id(), field, is_named: node.is_named(), start, end, after });
                if cursor.goto_first_child() {
                    open.push(row);
                    continue;
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(parent) = open.pop() else { return };
                self.rows[parent].after = self.rows.len() as u32;
                cursor.goto_parent();
            }
        }
    }

    pub fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }

    /// Where the text breaks the grammar.
    pub fn errors(&self) -> impl Iterator<Item = u32> + '_ {
        self.errors.iter().map(|at| at.saturating_add_signed(self.shift))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'t> {
    tree: &'t Tree<'t>,
    index: u32,
}

impl<'t> Node<'t> {
    fn row(self) -> &'t Row {
        &self.tree.rows[self.index as usize]
    }

    /// The name of its rule, the text of a keyword or mark, or `ERROR`.
    pub fn kind(self) -> &'static str {
        self.tree.grammar.kinds.get(usize::from(self.row().kind)).map_or("ERROR", String::as_str)
    }

    /// The field that it fills in its parent, or the empty string.
    pub fn role(self) -> &'static str {
        self.tree.grammar.fields.get(usize::from(self.row().field)).map_or("", String::as_str)
    }

    pub fn text(self) -> &'t str {
        self.tree.text.get(self.row().start as usize..self.row().end as usize).unwrap_or_default()
    }

    pub fn start(self) -> u32 {
        self.row().start.saturating_add_signed(self.tree.shift)
    }

    pub fn end(self) -> u32 {
        self.row().end.saturating_add_signed(self.tree.shift)
    }

    pub fn span(self) -> Range<u32> {
        self.start()..self.end()
    }

    /// All its children, keywords and punctuation included.
    pub fn tokens(self) -> impl Iterator<Item = Self> + Clone {
        let end = self.row().after;
        let at = move |index| (index < end).then_some(Self { index, ..self });
        std::iter::successors(at(self.index + 1), move |child| at(child.row().after))
    }

    /// Its named children.
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.tokens().filter(|child| child.row().is_named)
    }

    /// Its first named child.
    pub fn first(self) -> Option<Self> {
        self.children().next()
    }

    /// Its first child of this kind, named or not.
    pub fn child(self, kind: &str) -> Option<Self> {
        self.tokens().find(|child| child.kind() == kind)
    }

    pub fn field(self, role: &str) -> Option<Self> {
        self.fields(role).next()
    }

    pub fn fields(self, role: &str) -> impl Iterator<Item = Self> {
        self.tokens().filter(move |child| child.row().field != 0 && child.role() == role)
    }
}
