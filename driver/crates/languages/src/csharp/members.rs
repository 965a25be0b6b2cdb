//! Methods, local functions, their parameters, properties and fields.

use super::types::identifier;
use super::vocabulary::{EXPLICIT, EXTENDS, EXTENSIONS, IMPLICIT_CONVERSION, INDEXER, OVERRIDE, PUBLIC};
use super::walker::{Returns, Walker, has_modifier, head};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{DefId, ExprId, Flags, Head, Kind, Name, Passing, Reach, Space};
use std::borrow::Cow;

/// What the compiler calls for a statement or an operator, and the runtime for its own ends.
#[rustfmt::skip]
const IMPLIED: &[&str] = &[
    "Main", "ToString", "Equals", "GetHashCode", "GetEnumerator", "GetAsyncEnumerator", "MoveNext", "MoveNextAsync",
    "Current", "Deconstruct", "GetAwaiter", "GetResult", "IsCompleted", "Dispose", "DisposeAsync",
];

/// Whether a member may run, or be read, although no code names it.
fn is_entry(kind: Kind, node: Node<'_>, name: &str) -> bool {
    match node.kind() {
        "operator_declaration" | "conversion_operator_declaration" | "destructor_declaration" => true,
        "constructor_declaration" => has_modifier(node, "static"),
        _ if IMPLIED.contains(&name) => kind != Kind::Function,
        // Serialisers, binders and ORMs read and write a public property.
        "property_declaration" => has_modifier(node, "public") && !has_modifier(node, "static"),
        _ => false,
    }
}

pub struct Parameter<'t> {
    pub node: Node<'t>,
    pub name: &'t str,
    pub ty: ExprId,
    passing: Passing,
}

/// The name of a function-like member, and where it stands.
fn function_name<'t>(node: Node<'t>) -> Option<(Cow<'t, str>, u32)> {
    let (name, at) = match node.kind() {
        "indexer_declaration" => (INDEXER.into(), node.child("this")?),
        "operator_declaration" => node.field("operator").map(|it| (format!("operator {}", it.text()).into(), it))?,
        "conversion_operator_declaration" => {
            let name = if node.child("implicit").is_some() { IMPLICIT_CONVERSION } else { "explicit operator" };
            (name.into(), node.child("operator")?)
        }
        "destructor_declaration" => node.field("name").map(|name| (format!("~{}", name.text()).into(), name))?,
        _ => node.field("name").map(|name| (identifier(name).into(), name))?,
    };
    Some((name, at.start()))
}

impl Walker<'_> {
    fn open_member(&mut self, kind: Kind, node: Node<'_>, name: &str, at: u32, reach: Reach) -> DefId {
        let interface = node.child("explicit_interface_specifier").and_then(Node::first);
        let is_open = ["public", "protected", "internal"].iter().any(|word| has_modifier(node, word));
        let is_private = !is_open && kind != Kind::Function && self.b.current_kind() != Kind::Interface;
        let is_declaration = kind == Kind::Method && has_modifier(node, "partial") && node.field("body").is_none();
        let is_public = has_modifier(node, "public") && !has_modifier(node, "static") && kind != Kind::Constructor;
        let flags = Flags::PRIVATE.when(is_private)
            | Flags::ENTRY.when(is_entry(kind, node, name))
            | PUBLIC.when(is_public)
            | Flags::DECLARATION.when(is_declaration)
            | OVERRIDE.when(has_modifier(node, "override"))
            | EXPLICIT.when(interface.is_some())
            | EXTENDS.when(self.extended.is_some() && kind != Kind::Function);
        let space = if kind == Kind::Property { Space::FIELD } else { Space::VALUE };
        let reach = if interface.is_some() { Reach::Nowhere } else { reach };
        let def = self.open(head(kind, node, name, at).flags(flags).space(space).reach(reach), node);
        if let Some(interface) = interface {
            let interface = self.ty(interface);
            self.b.bound(interface);
        } else if let Some(extended) = self.extended.filter(|_| flags.has(EXTENDS)) {
            self.b.bound(extended);
            let member = self.b.def(def);
            self.b.publish(EXTENSIONS, Name::of(name), space, member);
        }
        def
    }

    pub fn method(&mut self, node: Node<'_>) {
        let Some((name, at)) = function_name(node) else { return };
        let (kind, reach) = match node.kind() {
            "constructor_declaration" => (Kind::Constructor, Reach::Nowhere),
            "local_function_statement" => (Kind::Function, Reach::Inside),
            _ => (Kind::Method, Reach::Everywhere),
        };
        let def = self.open_member(kind, node, &name, at, reach);
        let generics = self.type_parameters(node);
        let result = self.field_type(node, if node.kind() == "method_declaration" { "returns" } else { "type" });
        self.b.typed(result);
        let list = node.field("parameters");
        let parameters = self.parameters(list);
        if let Some(initialiser) = node.child("constructor_initializer") {
            self.constructor_initialiser(initialiser);
        }
        // An asynchronous iterator's result is no task.
        let is_task = has_modifier(node, "async")
            && node.field("returns").or(node.field("type")).is_none_or(|ty| !ty.text().starts_with("IAsyncEnumera"));
        let expected = if is_task { self.awaited(result) } else { result };
        self.bodies(node, expected);
        let method = self.b.close();

        let is_variadic = list.is_some_and(|list| list.child("params").is_some());
        let bound_as = match kind {
            // Nothing calls a static constructor.
            Kind::Constructor if has_modifier(node, "static") => return,
            Kind::Constructor => {
                self.b.bind(self.b.entry(Name::CONSTRUCTOR, Space::VALUE, method));
                Name::CONSTRUCTOR
            }
            _ => Name::of(&name),
        };
        if is_variadic && kind != Kind::Function {
            let spread = self.other_form(def, &generics, None, &parameters, true);
            self.b.bind(self.b.entry(bound_as, Space::VALUE, spread));
        }
        if let Some((receiver, rest)) = parameters.split_first()
            && list.and_then(Node::first).is_some_and(|first| has_modifier(first, "this"))
        {
            // A call of an extension method never names its class.
            self.b.def_mut(self.scope).flags |= Flags::ENTRY;
            for spread in std::iter::once(false).chain(is_variadic.then_some(true)) {
                let form = self.other_form(def, &generics, Some(receiver.ty), rest, spread);
                self.b.publish(EXTENSIONS, bound_as, Space::VALUE, form);
            }
        }
    }

    /// Another way to call `method`: on a receiver, or with the items of its last parameter spread out.
    fn other_form(
        &mut self,
        method: DefId,
        generics: &[ExprId],
        receiver: Option<ExprId>,
        parameters: &[Parameter<'_>],
        spread: bool,
    ) -> ExprId {
        let original = self.b.facts().def(method);
        let flags = EXTENDS.when(receiver.is_some()) | Flags::PRIVATE.when(original.flags.has(Flags::PRIVATE));
        let (kind, result) = (original.kind, original.ty);
        let form = self.b.open(Head::anonymous(kind, 0).flags(flags));
        self.b.def_mut(form).node = Some(method);
        self.b.typed(result);
        generics.iter().for_each(|&param| self.b.generic(param));
        receiver.into_iter().for_each(|receiver| self.b.bound(receiver));
        for (at, parameter) in parameters.iter().enumerate() {
            let (ty, passing) = match spread && at + 1 == parameters.len() {
                true => (self.b.element(parameter.ty), Passing::Rest),
                false => (parameter.ty, parameter.passing),
            };
            self.b.param(parameter.name, ty, passing);
        }
        self.b.close()
    }

    /// Gives the current function these parameters.
    pub fn parameters<'t>(&mut self, list: Option<Node<'t>>) -> Vec<Parameter<'t>> {
        let mut parameters = Vec::new();
        for node in list.into_iter().flat_map(Node::children) {
            // The parts of a `params` parameter stand directly in the list.
            let holder = list.filter(|_| node.role() == "name").or(Some(node).filter(|it| it.kind() == "parameter"));
            let Some((holder, name)) = holder.and_then(|holder| Some((holder, holder.field("name")?))) else {
                continue;
            };
            let attributes = self.attributes(node);
            let ty = self.field_type(holder, "type");
            let default = self.initialiser(node, ty);
            let passing = if default.is_some() { Passing::Optional } else { Passing::Required };
            self.b.param(identifier(name), ty, passing);
            self.b.param_details(default.unwrap_or_default(), &attributes);
            parameters.push(Parameter { node, name: identifier(name), ty, passing });
        }
        parameters
    }

    /// The body, accessors and initial value of a member that gives a `result`.
    fn bodies(&mut self, node: Node<'_>, result: ExprId) {
        let outer = std::mem::replace(&mut self.returns, Returns::To(result));
        for accessor in node.field("accessors").into_iter().flat_map(Node::children) {
            self.in_block(|walker| {
                if accessor.field("name").is_none_or(|name| name.text() != "get") {
                    walker.b.declare("value", result);
                }
                walker.attributes(accessor);
                accessor.field("body").into_iter().for_each(|body| walker.body(body));
            });
        }
        node.field("body").or_else(|| node.field("value")).into_iter().for_each(|body| self.body(body));
        self.returns = outer;
    }

    pub fn property(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else { return };
        let property = self.open_member(Kind::Property, node, identifier(name), name.start(), Reach::Everywhere);
        self.fields.insert((self.scope, Name::of(identifier(name))), property);
        let ty = self.field_type(node, "type");
        self.b.typed(ty);
        self.b.declare("field", ty);
        self.bodies(node, ty);
        self.b.close();
    }

    pub fn fields(&mut self, node: Node<'_>) {
        let Some(declaration) = node.child("variable_declaration") else { return };
        let kind = match (has_modifier(node, "static"), has_modifier(node, "readonly")) {
            _ if has_modifier(node, "const") => Kind::Constant,
            (true, true) => Kind::Constant,
            (true, false) => Kind::Variable,
            (false, _) => Kind::Field,
        };
        let is_open = ["public", "protected", "internal"].iter().any(|word| has_modifier(node, word));
        let flags = Flags::PRIVATE.when(!is_open && self.b.current_kind() != Kind::Interface);
        for declarator in declaration.children().filter(|child| child.kind() == "variable_declarator") {
            let Some(name) = declarator.field("name") else { continue };
            let start = node.child("modifier").unwrap_or(declaration).start();
            let head = head(kind, node, identifier(name), name.start()).signature(start..name.end());
            let field = self.open(head.space(Space::FIELD).flags(flags), node);
            self.fields.insert((self.scope, Name::of(identifier(name))), field);
            let ty = self.field_type(declaration, "type");
            self.b.typed(ty);
            if let Some(value) = self.in_block(|walker| walker.initialiser(declarator, ty)).filter(|_| ty.is_known()) {
                self.b.returned(value);
            }
            self.b.close();
        }
    }

    /// Adds to what a field of the open type may hold, for traces: `_url = "/orders"`, `this.client = client`.
    pub fn write_field(&mut self, target: Node<'_>, value: ExprId) {
        let name = match target.field("name") {
            Some(name) if target.child("this").is_some() => name,
            _ if target.kind() == "identifier" && !self.b.is_local(identifier(target)) => target,
            _ => return,
        };
        let field = self.fields.get(&(self.scope, Name::of(identifier(name)))).copied();
        if let Some(field) = field.filter(|&field| self.b.facts().def(field).ty.is_known()) {
            self.b.widen(field, value);
        }
    }
}
