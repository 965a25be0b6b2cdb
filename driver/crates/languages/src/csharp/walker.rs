//! The state of the walk over one file, and what all declarations have: modifiers, attributes and docs.

use super::vocabulary::{FAMILY, Operation};
use crate::shared::syntax::{Grammar, Node};
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Builder, DefId, ExprId, Extraction, Flags, Head, Kind, Name};
use rustc_hash::{FxHashMap, FxHashSet};

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_c_sharp::LANGUAGE.into());

/// Where the values go that the open function returns.
#[derive(Clone, Copy)]
pub enum Returns {
    /// To a written type.
    To(ExprId),
    /// Into the type of a lambda.
    Inferred { is_async: bool },
}

pub struct Walker<'s> {
    pub b: Builder<'s>,
    pub path: &'s str,
    /// The innermost type or namespace whose body is open, or the file. Names that are not local are looked up there.
    pub scope: DefId,
    /// The names of the type parameters met so far.
    pub type_params: FxHashSet<Name>,
    /// The fields and properties met so far, by their type.
    pub fields: FxHashMap<(DefId, Name), DefId>,
    pub in_directive: bool,
    pub returns: Returns,
    /// What stands before the `?` of the open conditional access.
    pub accessed: ExprId,
    /// The type that the open extension block extends.
    pub extended: Option<ExprId>,
}

impl<'s> Walk<'s> for Walker<'s> {
    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }
}

pub fn read<'s>(mut b: Builder<'s>, path: &'s str, text: &'s str) -> Extraction {
    // The grammar reads only the first branch of an `#if`. The others are read too if the file still parses with them.
    let joined = with_all_branches(text);
    let whole = joined.as_ref().and_then(|(joined, at)| {
        let tree = GRAMMAR.parse(joined, 0).filter(|tree| tree.errors().next().is_none());
        if tree.is_none() {
            b.problem(*at, "`#else` and `#elif` branches are left out, since the file does not parse with them");
        }
        tree
    });
    let Some(tree) = whole.or_else(|| GRAMMAR.parse_file(text, &mut b)) else { return b.finish() };
    b.share(FAMILY);
    let mut walker = Walker {
        b,
        path,
        scope: DefId::FILE,
        type_params: FxHashSet::default(),
        fields: FxHashMap::default(),
        in_directive: false,
        returns: Returns::To(ExprId::UNKNOWN),
        accessed: ExprId::UNKNOWN,
        extended: None,
    };
    if super::razor::is_razor(path) {
        walker.template(tree.root());
        return walker.b.finish();
    }
    let (statements, items): (Vec<_>, Vec<_>) = tree.root().children().partition(|it| it.kind() == "global_statement");
    walker.in_block(|walker| statements.into_iter().for_each(|statement| walker.statement(statement)));
    items.into_iter().for_each(|item| walker.item(item));
    walker.b.finish()
}

/// The text with its `#else` and `#elif` lines blanked, and where the first of them starts.
fn with_all_branches(text: &str) -> Option<(String, u32)> {
    let is_branch =
        |line: &str| line.trim_start().strip_prefix('#').is_some_and(|word| word.trim_start().starts_with("el"));
    let lines = || text.split_inclusive('\n');
    let first: usize = lines().take_while(|line| !is_branch(line)).map(str::len).sum();
    (first < text.len()).then(|| {
        let mut joined = String::with_capacity(text.len());
        for line in lines() {
            let blanked = if is_branch(line) { line.trim_end().len() } else { 0 };
            joined.extend(std::iter::repeat_n(' ', blanked));
            joined.push_str(&line[blanked..]);
        }
        (joined, first as u32)
    })
}

pub fn has_modifier(declaration: Node<'_>, keyword: &str) -> bool {
    declaration.children().any(|child| child.kind() == "modifier" && child.text() == keyword)
}

fn attributes<'t>(declaration: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    declaration.children().take_while(|child| child.kind() == "attribute_list").flat_map(Node::children)
}

/// The head of a declaration, whose signature runs from its first keyword to its body or value.
pub fn head<'t>(kind: Kind, declaration: Node<'_>, name: &'t str, at: u32) -> Head<'t> {
    let start = declaration.tokens().find(|token| token.kind() != "attribute_list").map_or(at, Node::start);
    let body = declaration.tokens().find(|token| matches!(token.role(), "body" | "accessors" | "value"));
    let names = || attributes(declaration).filter_map(|attribute| attribute.field("name"));
    let has = |marks: &[&str]| {
        names().any(|name| marks.contains(&name.field("name").unwrap_or(name).text().trim_end_matches("Attribute")))
    };
    Head::new(kind, name, at, declaration.span())
        .signature(start..body.map_or(declaration.end(), Node::start))
        .flags(super::testing::MARKS.flags(has))
        .flags(Flags::INTERNAL.when(has_modifier(declaration, "internal") && !has_modifier(declaration, "protected")))
}

/// The words of a documentation comment's summary. A tag that names something, as `<see cref="A"/>` does, gives that.
fn summary(comment: &str) -> Option<String> {
    let (mut rest, _) = comment.split_once("<summary>")?.1.split_once("</summary>")?;
    let mut words = String::new();
    while let Some((before, (tag, after))) = rest.split_once('<').and_then(|(a, b)| Some((a, b.split_once('>')?))) {
        words.push_str(before);
        words.push_str(tag.split('"').nth(1).filter(|_| tag.ends_with('/')).unwrap_or_default());
        rest = after;
    }
    Some(words + rest)
}

impl Walker<'_> {
    /// Anything that can stand in a file, a namespace or a type.
    pub fn item(&mut self, node: Node<'_>) {
        self.nested(node.start(), |walker| match node.kind() {
            "using_directive" => walker.using(node),
            "namespace_declaration" | "file_scoped_namespace_declaration" => walker.namespace(node),
            "class_declaration" => walker.class(node, Kind::Class),
            "record_declaration" if node.child("struct").is_none() => walker.class(node, Kind::Class),
            "struct_declaration" | "record_declaration" | "union_declaration" => walker.class(node, Kind::Struct),
            "interface_declaration" => walker.class(node, Kind::Interface),
            "enum_declaration" => walker.class(node, Kind::Enum),
            "delegate_declaration" => walker.class(node, Kind::Class),
            "enum_member_declaration" => walker.enum_member(node),
            "extension_declaration" => walker.extension_block(node),
            "field_declaration" | "event_field_declaration" => walker.fields(node),
            "property_declaration" | "event_declaration" => walker.property(node),
            "method_declaration"
            | "constructor_declaration"
            | "destructor_declaration"
            | "indexer_declaration"
            | "operator_declaration"
            | "conversion_operator_declaration" => walker.method(node),
            "global_attribute" => node.children().for_each(|attribute| _ = walker.attribute(attribute)),
            "ERROR" | "declaration_list" => node.children().for_each(|child| walker.item(child)),
            _ => {}
        });
    }

    /// Opens the definition of `declaration`, with its doc and its attributes.
    pub fn open(&mut self, head: Head<'_>, declaration: Node<'_>) -> DefId {
        let def = self.b.open(head);
        if let Some(summary) = summary(&self.b.comment_above(declaration.start())) {
            self.b.doc(&summary);
        }
        let attributes = self.attributes(declaration);
        self.b.decorate(def, &attributes);
        def
    }

    /// Marks what the attributes of a declaration use, and gives each as a call.
    pub fn attributes(&mut self, declaration: Node<'_>) -> Vec<ExprId> {
        attributes(declaration).filter_map(|attribute| self.attribute(attribute)).collect()
    }

    fn attribute(&mut self, node: Node<'_>) -> Option<ExprId> {
        let name = node.field("name")?;
        let [longer, written] = ["Attribute", ""].map(|suffix| self.type_name(name, suffix).0);
        [longer, written].into_iter().for_each(|class| self.b.reference(class, name.start()));
        let read = |argument: Node<'_>| {
            // `Name = "list"` sets a property of the attribute.
            let setting = argument.child("assignment_expression");
            let label = argument.field("name").or(setting.and_then(|it| it.field("left")));
            let value = self.last_expr(setting.unwrap_or(argument));
            Arg { label: label.map_or(Name::NONE, |label| Name::of(label.text())), value }
        };
        let args: Vec<_> =
            node.child("attribute_argument_list").into_iter().flat_map(Node::children).map(read).collect();
        let class = self.b.op(Operation::Attribute, &[written, longer]);
        Some(self.b.invoke(class, &args))
    }
}
