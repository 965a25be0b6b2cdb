//! Functions, accessors, constructors, their parameters, and variables outside functions.

use super::rules::SETTER;
use super::vocabulary::{Operation, READ, WRITE};
use super::walker::{Walker, children_of};
use crate::shared::syntax::Node;
use graphify_facts::{DefId, ExprId, Flags, Head, Kind, Name, Passing, Reach};

impl Walker<'_> {
    /// A function or a list of variables. `node` is all of it, and `declared` holds its modifiers and signature.
    pub fn member(&mut self, node: Node<'_>, declared: Node<'_>, body: Option<Node<'_>>) {
        let flags = Flags::STATIC.when(declared.child("static").is_some());
        for part in declared.children() {
            match part.kind() {
                "function_signature" | "getter_signature" | "setter_signature" | "operator_signature" => {
                    let is_abstract = body.is_none() && declared.child("external").is_none();
                    self.function(node, part, body, flags | Flags::ABSTRACT.when(is_abstract));
                }
                "static_final_declaration_list" | "initialized_identifier_list" | "identifier_list" => {
                    part.children().for_each(|variable| self.variable(node, declared, variable, flags));
                }
                _ => {}
            }
        }
    }

    fn function(&mut self, node: Node<'_>, signature: Node<'_>, body: Option<Node<'_>>, flags: Flags) {
        let Some(name) = signature.field("name").or(signature.field("operator")) else { return };
        let has_parameters = signature.child("formal_parameter_list").and_then(Node::first).is_some();
        let text = if name.text() == "-" && !has_parameters { "unary-" } else { name.text() };
        let (kind, space) = match signature.kind() {
            "getter_signature" => (Kind::Property, READ),
            "setter_signature" => (Kind::Property, WRITE),
            _ if self.b.current_kind().has_members() => (Kind::Method, READ),
            _ => (Kind::Function, READ),
        };
        let head = self.head(kind, node, text, name.start(), body);
        // `jsonEncode` calls `toJson` on whatever it is given.
        let is_entry = match kind {
            Kind::Function => text == "main",
            _ => matches!(text, "toString" | "hashCode" | "noSuchMethod" | "toJson" | "=="),
        };
        // The builder makes a function a local of the function around it, but not of an accessor.
        let is_in_accessor = self.b.current_kind() == Kind::Property;
        let function =
            self.b.open(head.space(space).flags(flags | SETTER.when(space == WRITE) | Flags::ENTRY.when(is_entry)));
        let function = self.b.def(function);
        if is_in_accessor {
            self.b.declare(text, function);
        }
        self.annotate(node);
        self.signature_and_body(signature, body);
        self.b.close();
        if is_in_accessor {
            self.b.declare(text, function);
        }
        if kind == Kind::Method && text == "call" {
            self.b.bind(self.b.entry(Name::CALL, READ, function));
        }
    }

    pub fn closure(&mut self, node: Node<'_>) -> ExprId {
        self.b.open(Head::anonymous(Kind::Function, node.start()));
        self.signature_and_body(node, node.field("body"));
        self.b.close()
    }

    fn signature_and_body(&mut self, signature: Node<'_>, body: Option<Node<'_>>) {
        self.type_parameters(signature);
        let written = self.written_type(signature);
        self.b.typed(written.unwrap_or_default());
        if let Some(list) = signature.child("formal_parameter_list") {
            self.parameters(list, Passing::Required);
        }
        let Some(body) = body else { return };
        let results = self.function_body(body);
        if let Some(written) = written {
            results.iter().for_each(|&result| self.b.expect(result, written));
            return;
        }
        let result = self.common(&results);
        let result = match body.tokens().next().map(Node::kind) {
            Some("async") => {
                let awaited = self.b.op(Operation::Await, &[result]);
                self.b.builtin("Future", &[awaited])
            }
            Some("async*") => self.b.builtin("Stream", &[result]),
            Some("sync*") => self.b.builtin("Iterable", &[result]),
            _ => result,
        };
        self.b.returned(result);
    }

    /// Walks a block or the expression after `=>`, and gives what it returns.
    fn function_body(&mut self, body: Node<'_>) -> Vec<ExprId> {
        let outer = std::mem::take(&mut self.results);
        match body.child("block") {
            Some(block) => _ = self.statement(block),
            None => self.result(body),
        }
        std::mem::replace(&mut self.results, outer)
    }

    /// A constructor of the class `owner`. `declared` holds its initialisers, and a primary constructor has none.
    pub fn constructor(
        &mut self,
        node: Node<'_>,
        signature: Node<'_>,
        declared: Option<Node<'_>>,
        name: Option<Node<'_>>,
        owner: Node<'_>,
    ) {
        let initialisers = declared.and_then(|it| it.child("initializers").or(it.child("redirection")));
        let (body, at) = (node.field("body"), name.or(signature.field("name")).unwrap_or(signature).start());
        let list = signature.field("parameters");
        let head = self.head(Kind::Constructor, node, name.unwrap_or(owner).text(), at, initialisers.or(body));
        // `this { ... }` is the body of the primary constructor, and no constructor of its own.
        self.b.open(head.reach(Reach::Nowhere).flags(Flags::HIDDEN.when(list.is_none())));
        self.annotate(node);
        self.b.typed(self.own_type);
        if let Some(list) = list {
            self.parameters(list, Passing::Required);
        }
        match initialisers.or(signature.child("initializers")) {
            Some(redirection) if redirection.kind() == "redirection" => self.initialiser(redirection),
            list => list.into_iter().flat_map(Node::children).for_each(|entry| self.initialiser(entry)),
        }
        if let Some(target) = signature.field("target") {
            let class = self.constructed(target);
            self.construct(class, signature.field("target_constructor"), signature, target.start());
        }
        if let Some(body) = body {
            self.function_body(body);
        }
        let constructor = self.b.close();
        match (name, list) {
            (Some(name), _) => self.bind_static(name.text(), constructor, Reach::Outside),
            (None, Some(_)) => self.b.bind(self.b.entry(Name::CONSTRUCTOR, READ, constructor)),
            (None, None) => {}
        }
        if declared.is_none() {
            self.declared_fields(list);
        }
    }

    /// The parameters of a primary constructor that say `final` or `var` are fields too.
    fn declared_fields(&mut self, list: Option<Node<'_>>) {
        for node in list.into_iter().flat_map(Node::children) {
            if node.kind() == "optional_formal_parameters" {
                self.declared_fields(Some(node));
            } else if let Some(name) = node.child("final").or(node.child("var")).and(node.field("name")) {
                let ty = self.written_type(node).unwrap_or_default();
                self.field(node, name, ty);
            }
        }
    }

    fn initialiser(&mut self, entry: Node<'_>) {
        let (name, at) = (entry.child("identifier"), entry.start());
        if let Some(field) = entry.child("field_initializer") {
            let (value, this) = (self.field_expr(field, "value"), self.b.this());
            let ty = self.used_member(this, field.field("name").map_or("", Node::text), READ, at);
            self.b.expect(value, ty);
        } else if entry.child("super").is_some() {
            let base = self.b.base_of_this();
            self.construct(base, name, entry, at);
        } else if entry.child("this").is_some() {
            let class = self.b.def(self.scope);
            self.construct(class, name, entry, at);
        } else {
            self.expr(entry);
        }
    }

    /// Gives the current function these parameters.
    pub fn parameters(&mut self, list: Node<'_>, passing: Passing) {
        let (mut ty, mut follows_required) = (ExprId::UNKNOWN, false);
        for node in list.tokens() {
            match node.kind() {
                "optional_formal_parameters" if node.child("{").is_some() => self.parameters(node, Passing::Labelled),
                "optional_formal_parameters" => self.parameters(node, Passing::Optional),
                "formal_parameter" => {
                    let is_required = std::mem::take(&mut follows_required) || node.text().starts_with("required ");
                    ty = self.parameter(node, if is_required { Passing::RequiredLabelled } else { passing });
                }
                _ if node.text() == "required" => follows_required = true,
                _ if node.role() == "default_value" => {
                    let value = self.expr(node);
                    self.b.expect(value, ty);
                }
                _ => {}
            }
        }
    }

    fn parameter(&mut self, node: Node<'_>, passing: Passing) -> ExprId {
        let annotations = self.annotations(node);
        let formal = node.child("field_formal_parameter").or(node.child("super_formal_parameter"));
        let node = formal.unwrap_or(node);
        let name = children_of(node, "identifier").last().map_or("", Node::text);
        let ty = match self.written_type(node) {
            None if formal.is_some() => {
                let this = self.b.this();
                self.b.member(this, name, READ)
            }
            written => written.unwrap_or_default(),
        };
        let ty = self.function_shaped(node, ty);
        if node.kind() == "field_formal_parameter" {
            let this = self.b.this();
            self.used_member(this, name, WRITE, node.start());
        }
        let value = self.b.param(name, ty, passing);
        self.b.param_details(ExprId::UNKNOWN, &annotations);
        value
    }

    fn variable(&mut self, node: Node<'_>, declared: Node<'_>, variable: Node<'_>, flags: Flags) {
        let (name, initialiser) = (variable.field("name").unwrap_or(variable), variable.field("value"));
        let kind = match declared.child("const").or(declared.child("final")) {
            _ if self.scope != DefId::FILE && !flags.has(Flags::STATIC) => Kind::Field,
            Some(_) => Kind::Constant,
            None => Kind::Variable,
        };
        let head = self.head(kind, node, name.text(), name.start(), initialiser);
        self.b.open(head.space(READ | WRITE).flags(flags));
        self.annotate(node);
        let (written, value) = (self.written_type(declared), self.field_expr(variable, "value"));
        match written {
            Some(written) => {
                self.b.typed(written);
                self.b.expect(value, written);
            }
            None => self.b.returned(value),
        }
        self.b.close();
    }
}
