//! Classes, interfaces, traits and enums, with their properties and constants.

use super::docblocks::Docblock;
use super::names::{CLASS, DATA, FUNCTION, folded};
use super::types::is_name;
use super::walker::Walker;
use crate::shared::syntax::Node;
use graphify_facts::{DefId, Entry, ExprId, Flags, Head, Kind, Name, Reach, Relation};

/// The head of a declaration, whose signature runs from after its attributes to its body.
pub fn head<'t>(kind: Kind, node: Node<'t>, name: Node<'t>) -> Head<'t> {
    let start = node.tokens().find(|token| token.kind() != "attribute_list").unwrap_or(node).start();
    let body = if kind.holds_value() { None } else { node.field("body") };
    Head::new(kind, name.text().trim_start_matches('$'), name.start(), node.span())
        .signature(start..body.map_or(node.end(), Node::start))
        .flags(Flags::PRIVATE.when(has_modifier(node, "private")) | Flags::STATIC.when(has_modifier(node, "static")))
}

fn has_modifier(declaration: Node<'_>, word: &str) -> bool {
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
        self.declare_templates(doc, at);
        self.attributes(node);
        let parent = names_in(node.child("base_clause")).next();
        let parent = parent.map_or(ExprId::UNKNOWN, |parent| self.named(parent.text(), CLASS));
        let outer = std::mem::replace(&mut self.parent, parent);
        let members = node.field("body").into_iter().flat_map(Node::children);

        // A trait's methods come before inherited ones, and those before an interface's.
        let uses = members.clone().filter(|member| member.kind() == "use_declaration");
        uses.clone().for_each(|traits| self.bases(Some(traits), Relation::Inherits, doc));
        self.bases(node.child("base_clause"), Relation::Inherits, doc);
        self.bases(node.child("class_interface_clause"), Relation::Implements, doc);
        if kind == Kind::Enum {
            let base = self.b.builtin("backedenum", &[]);
            self.b.bound(base);
        }
        for (ty, property) in doc.typed("property") {
            let ty = self.doc_type(ty, at);
            self.declare_property(self.b.current(), property, ty);
        }
        self.declare_magic(doc, at);
        members.for_each(|member| self.member(member));
        let rules = uses.filter_map(|traits| traits.child("use_list")).flat_map(Node::children);
        rules.for_each(|rule| _ = self.trait_rule(rule));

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
            "method_declaration" => _ = self.function(node, node.field("name")),
            "const_declaration" => self.constants(node),
            "property_declaration" => self.properties(node),
            "enum_case" => {
                let (name, this) = (node.field("name").map_or("", Node::text), self.b.this());
                self.declare_property(self.b.current(), name, this);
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

    fn properties(&mut self, node: Node<'t>) {
        self.attributes(node);
        let doc = Docblock::before(self.text, node.start());
        let ty = self.declared_type(node.field("type"), doc.last("var"), node.start());
        let (class, hooks) = (self.b.current(), node.child("property_hook_list"));
        for element in node.children().filter(|element| element.kind() == "property_element") {
            let Some(name) = element.field("name") else { continue };
            let kind = if hooks.is_some() { Kind::Property } else { Kind::Variable };
            let has_node = hooks.is_some() || has_modifier(node, "static");
            if has_node {
                self.b.open(head(kind, node, name).space(DATA));
                self.b.typed(ty);
            } else {
                self.declare_property(class, name.text(), ty);
            }
            self.optional_expr(element.field("default_value"));
            for hook in hooks.into_iter().flat_map(Node::children) {
                self.function(hook, None);
            }
            if has_node {
                self.b.close();
            }
        }
    }

    /// Gives a property its type, if it has one. Otherwise it holds whatever is assigned to it.
    pub fn declare_property(&mut self, class: DefId, name: &str, ty: ExprId) {
        let entry = self.b.entry(Name::of(name.trim_start_matches('$')), DATA, ty);
        self.b.bind(Entry { scope: class, declared: ty.is_known(), ..entry });
    }

    /// Marks the attributes of a declaration, and what their arguments use.
    pub fn attributes(&mut self, node: Node<'t>) {
        for attribute in node.field("attributes").into_iter().flat_map(Node::children).flat_map(Node::children) {
            if let Some(name) = attribute.first() {
                self.class_expr(name);
            }
            self.arguments(attribute.field("parameters"));
        }
    }
}
