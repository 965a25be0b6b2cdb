//! Methods, constructors, their parameters, and fields.

use super::walker::{Modifiers, Walker, head};
use crate::shared::jvm;
use crate::shared::syntax::Node;
use graphify_facts::{DefId, ExprId, Flags, Head, Kind, Name, Passing, Reach, Space};

/// A parameter or a record's component.
pub struct Parameter<'t> {
    pub name: &'t str,
    /// As the body sees it: an array, if it takes the remaining arguments.
    pub ty: ExprId,
    /// The type of each remaining argument, if it takes them.
    rest: Option<ExprId>,
}

impl Walker<'_> {
    pub fn method(&mut self, node: Node<'_>, parameters: Option<Node<'_>>) -> Option<DefId> {
        let (name, body, modifiers) = (node.field("name")?, node.field("body"), Modifiers::of(node));
        let (kind, reach) = match node.field("type") {
            None => (Kind::Constructor, Reach::Nowhere),
            Some(_) if self.b.current_kind().is_type() => (Kind::Method, Reach::Everywhere),
            Some(_) => (Kind::Function, Reach::Inside),
        };
        let is_abstract = body.is_none() && !["native", "default", "static"].iter().any(|word| modifiers.has(word));
        let flags = Flags::ABSTRACT.when(is_abstract) | jvm::testing::MARKS.flags(|names| modifiers.annotated(names));
        let method = self.b.open(head(kind, node, name, body).flags(flags).reach(reach));
        let is_entry = name.text() == "main" || jvm::CALLED_BY_RUNTIME.contains(&name.text());
        self.mark(Flags::STATIC.when(modifiers.has("static")) | Flags::ENTRY.when(is_entry));
        self.annotate(modifiers);
        self.type_parameters(node);
        let result = self.field_type(node, "type");
        let result = self.with_dimensions(result, node);
        self.b.typed(result);
        if let Some(parameters) = parameters {
            self.parameters(parameters);
        }
        for thrown in node.child("throws").into_iter().flat_map(Node::children) {
            self.ty(thrown);
        }
        self.field_expr(node, "value");
        if let Some(body) = body {
            self.statements(body);
        }
        let value = self.b.close();
        if kind == Kind::Constructor {
            self.b.bind(self.b.entry(Name::CONSTRUCTOR, Space::VALUE, value));
        } else if kind == Kind::Method && !modifiers.has("static") && !modifiers.has("private") {
            jvm::bind_as_property(&mut self.b, name.text(), method);
        }
        Some(method)
    }

    /// Gives the current function these parameters.
    pub fn parameters(&mut self, list: Node<'_>) {
        for node in list.children() {
            match self.parameter(node) {
                Some(Parameter { name, ty, rest: Some(each) }) => {
                    self.b.param(name, each, Passing::Rest);
                    self.b.declare(name, ty);
                }
                Some(Parameter { name, ty, rest: None }) => _ = self.b.param(name, ty, Passing::Required),
                None => {}
            }
        }
    }

    pub fn parameter<'t>(&mut self, node: Node<'t>) -> Option<Parameter<'t>> {
        self.annotations(Modifiers::of(node));
        match node.kind() {
            "identifier" => Some(Parameter { name: node.text(), ty: ExprId::UNKNOWN, rest: None }),
            "formal_parameter" => {
                let ty = self.field_type(node, "type");
                Some(Parameter { name: node.field("name")?.text(), ty: self.with_dimensions(ty, node), rest: None })
            }
            "spread_parameter" => {
                let each = self.ty(node.children().find(|part| part.kind() != "modifiers")?);
                let name = node.child("variable_declarator")?.field("name")?.text();
                Some(Parameter { name, ty: self.array_of(each), rest: Some(each) })
            }
            _ => None,
        }
    }

    pub fn fields(&mut self, node: Node<'_>) {
        let modifiers = Modifiers::of(node);
        let in_interface = node.kind() == "constant_declaration";
        let is_static = in_interface || modifiers.has("static");
        let kind = match is_static {
            true if in_interface || modifiers.has("final") => Kind::Constant,
            true => Kind::Variable,
            false => Kind::Field,
        };
        for declarator in node.fields("declarator") {
            let Some(name) = declarator.field("name") else { continue };
            let field = self.open_field(head(kind, node, name, declarator.field("value")), name.text());
            self.mark(Flags::STATIC.when(is_static));
            self.annotate(modifiers);
            let ty = self.field_type(node, "type");
            let ty = self.with_dimensions(ty, declarator);
            let value = self.initial_value(declarator, ty);
            self.b.def_mut(field).inferred = value;
            self.close_field(name.text(), ty);
        }
    }

    /// A field of a local or anonymous class has no node.
    pub fn open_field(&mut self, head: Head<'_>, name: &str) -> DefId {
        let class = self.b.facts().def(self.b.current());
        let is_hidden = self.b.in_body() || (class.kind.is_type() && class.name == Name::NONE);
        // `@Entity`, `@Data` and their like have a library read every field.
        let is_reflected = !class.decorators.is_empty() || name == "serialVersionUID";
        let field = self
            .b
            .open(head.space(Space::FIELD).flags(Flags::HIDDEN.when(is_hidden) | Flags::ENTRY.when(is_reflected)));
        self.fields.insert((self.scope, Name::of(name)), field);
        field
    }

    pub fn close_field(&mut self, name: &str, ty: ExprId) {
        self.b.typed(ty);
        self.b.close();
        // In a local class, a field hides a variable of the method around it.
        if self.b.is_local(name) {
            self.b.declare(name, ty);
        }
    }
}
