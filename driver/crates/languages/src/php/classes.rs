//! Classes, interfaces, traits and enums, with their properties and constants.

use super::docblocks::Docblock;
use super::names::{CLASS, DATA, FUNCTION, folded};
use super::types::is_name;
use super::walker::Walker;
use crate::shared::syntax::Node;
use graphify_facts::{ExprId, Flags, Head, Kind, Reach, Relation};

/// The head of a declaration, whose signature runs from after its attributes to its body.
pub fn head<'t>(kind: Kind, node: Node<'t>, name: Node<'t>) -> Head<'t> {
    let start = node.tokens().find(|token| token.kind() != "attribute_list").unwrap_or(node).start();
    let body = if kind.holds_value() { None } else { node.field("body") };
    Head::new(kind, name.text().trim_start_matches('$'), name.start(), node.span())
        .signature(start..body.map_or(node.end(), Node::start))
        .flags(Flags::PRIVATE.when(has_modifier(node, "private")) | Flags::STATIC.when(has_modifier(node, "static")))
}

pub fn has_modifier(declaration: Node<'_>, word: &str) -> bool {
    let is_modifier = |token: &Node<'_>| token.kind() == "attribute_list" || token.kind().ends_with("_modifier");
    declaration.tokens().take_while(is_modifier).any(|modifier| modifier.text().eq_ignore_ascii_case(word))
}

fn names_in<'t>(clause: Option<Node<'t>>) -> impl Iterator<Item = Node<'t>> {
    clause.into_iter().flat_map(Node::children).filter(|name| is_name(*name))
}

impl<'t> Walker<'_, 't> {
    pub fn class(&mut self, node: Node<'t>, kind: Kind) -> ExprId {
        let (name, at) = (node.field("name"), node.start());
        let doc = Docblock::before(self.text, at);
        self.b.open(name.map_or(Head::anonymous(kind, at), |name| head(kind, node, name).reach(Reach::Nowhere)));
        let templates = self.templates.len();
        let writes = self.writes.len();
        self.declare_templates(doc, at);
        self.decorate(node);
        let parent = names_in(node.child("base_clause")).next();
        let parent = parent.map_or(ExprId::UNKNOWN, |parent| self.named(parent.text(), CLASS));
        let outer = std::mem::replace(&mut self.parent, parent);
        let members = node.field("body").into_iter().flat_map(Node::children);

        // A trait's methods come before inherited ones, and those before an interface's.
        let uses = members.clone().filter(|member| member.kind() == "use_declaration");
        let has_traits = uses.clone().next().is_some();
        uses.clone().for_each(|traits| self.bases(Some(traits), Relation::Inherits, doc));
        self.bases(node.child("base_clause"), Relation::Inherits, doc);
        self.bases(node.child("class_interface_clause"), Relation::Implements, doc);
        if kind == Kind::Enum {
            let base = self.b.builtin("backedenum", &[]);
            self.b.bound(base);
        }
        self.documented_properties(doc);
        self.declare_magic(doc, at);
        members.for_each(|member| self.member(member));
        let rules = uses.filter_map(|traits| traits.child("use_list")).flat_map(Node::children);
        rules.for_each(|rule| _ = self.trait_rule(rule));

        self.settle_writes(writes, node.child("base_clause").is_some() || has_traits || kind == Kind::Trait);
        self.parent = outer;
        self.templates.truncate(templates);
        let class = self.b.close();
        if let Some(name) = name {
            self.publish(name.text(), CLASS, class);
        }
        class
    }

    fn bases(&mut self, clause: Option<Node<'t>>, relation: Relation, doc: Docblock<'t>) {
        for name in names_in(clause) {
            let mut generic = doc.typed("extends").chain(doc.typed("implements")).map(|(ty, _)| ty);
            let base = match generic.find(|ty| ty.split_once('<').is_some_and(|(base, _)| base == name.text())) {
                Some(generic) => self.doc_type(generic, name.start()),
                None => {
                    let class = self.named(name.text(), CLASS);
                    self.b.instance(class, &[])
                }
            };
            self.b.base(relation, base, name.start());
        }
    }

    /// Reads `A::f insteadof B` or `f as g`, once the class's own methods are bound.
    fn trait_rule(&mut self, rule: Node<'t>) -> Option<()> {
        let source = rule.first()?;
        let (owner, method) = match source.kind() {
            "name" => (self.b.base_of_this(), source),
            _ => (self.class_expr(source.first()?), source.children().last()?),
        };
        let alias = match rule.kind() {
            "use_as_clause" => rule.children().skip(1).find(|alias| alias.kind() == "name")?,
            _ => method,
        };
        let (class, name) = (self.b.current(), folded(alias.text()));
        let mut own = self.b.facts().entries.iter().rev().take_while(|entry| entry.scope >= class);
        if !own.any(|entry| entry.scope == class && entry.name == name && entry.space == FUNCTION) {
            let value = self.method(owner, method.text());
            self.b.bind(self.b.entry(name, FUNCTION, value));
        }
        Some(())
    }

    fn member(&mut self, node: Node<'t>) {
        match node.kind() {
            "method_declaration" => {
                self.function(node, node.field("name"));
                self.cast_columns(node);
            }
            "const_declaration" => self.constants(node),
            "property_declaration" => self.properties(node),
            "enum_case" if let Some(name) = node.field("name") => {
                let this = self.b.this();
                // `Suit::from($text)` and `Suit::cases()` give a case without naming it.
                self.b.open(head(Kind::Constant, node, name).flags(Flags::STATIC | Flags::ENTRY).space(DATA));
                self.decorate(node);
                self.b.typed(this);
                self.optional_expr(node.field("value"));
                self.b.close();
            }
            "ERROR" => node.children().for_each(|member| self.member(member)),
            _ => {}
        }
    }

    pub fn constants(&mut self, node: Node<'t>) {
        let in_class = self.b.current_kind().is_type();
        for element in node.children().filter(|element| element.kind() == "const_element") {
            let Some(name) = element.first() else { continue };
            let reach = if in_class { Reach::Everywhere } else { Reach::Nowhere };
            self.b.open(head(Kind::Constant, node, name).flags(Flags::STATIC).space(DATA).reach(reach));
            let value = self.optional_expr(element.children().nth(1));
            self.b.returned(value);
            let constant = self.b.close();
            if !in_class {
                self.publish(name.text(), DATA, constant);
            }
        }
    }

    /// Marks the attributes of a declaration, and what their arguments use. Gives each as a call.
    pub fn attributes(&mut self, node: Node<'t>) -> Vec<ExprId> {
        let attributes = node.field("attributes").into_iter().flat_map(Node::children).flat_map(Node::children);
        let read = |attribute: Node<'t>| {
            let class = self.class_expr(attribute.first()?);
            let args = self.arguments(attribute.field("parameters"));
            Some(self.b.invoke(class, &args))
        };
        attributes.filter_map(read).collect()
    }

    /// Gives the open definition the attributes of `node`.
    pub fn decorate(&mut self, node: Node<'t>) {
        let attributes = self.attributes(node);
        self.b.decorate(self.b.current(), &attributes);
    }
}
