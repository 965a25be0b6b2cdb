//! Functions, methods, types, constants and variables.

use super::fields::layout;
use super::types::type_name;
use super::values::is_predeclared;
use super::vocabulary::{CALLED, COMPOSITES, EVERY_METHOD, INTERFACES, MAKERS, NAMED, Operation};
use super::walker::{Walker, specs};
use crate::shared::syntax::Node;
use graphify_facts::{Arg, ExprId, Flags, Head, Kind, Name, Passing, Reach, Space};

pub const VALUES: Space = CALLED.with(NAMED);

/// The head of what `whole` declares as `name`. Its signature ends at `signature_end`.
pub fn head<'t>(kind: Kind, name: Node<'t>, whole: Node<'_>, signature_end: u32) -> Head<'t> {
    let head = Head::new(kind, name.text(), name.start(), whole.span())
        .signature(whole.start()..signature_end)
        .flags(Flags::PRIVATE.when(!name.text().starts_with(char::is_uppercase)))
        .space(VALUES);
    if name.text() == "_" { head.flags(Flags::HIDDEN).reach(Reach::Nowhere) } else { head }
}

fn body_start(function: Node<'_>) -> u32 {
    function.field("body").map_or(function.end(), Node::start)
}

/// The text that a spec's definitions span: the keyword too, unless the spec is one of a group.
fn whole<'t>(declaration: Node<'t>, spec: Node<'t>) -> Node<'t> {
    if declaration.end() == spec.end() { declaration } else { spec }
}

impl Walker<'_> {
    /// Makes a declaration at the top of the file known to the rest of its package.
    fn publish(&mut self, name: Node<'_>, space: Space, value: ExprId) {
        if !self.b.in_body() && !matches!(name.text(), "_" | "init") {
            self.b.publish(self.package, Name::of(name.text()), space, value);
        }
    }

    pub fn function(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else { return };
        let head = head(Kind::Function, name, node, body_start(node));
        self.open(head.flags(Flags::ENTRY.when(self.is_entry(name.text(), node))), node.start());
        self.type_params(node);
        self.callable(node, None);
        let function = self.b.close();
        self.publish(name, VALUES, function);
        self.publish_maker(node, function);
    }

    /// `init`, a command's `main`, and what `//export` or `//go:linkname` gives to code in another language or package.
    fn is_entry(&self, name: &str, function: Node<'_>) -> bool {
        let is_linked = |line: &str| line.strip_prefix("export ") == Some(name) || line.starts_with("go:linkname ");
        name == "init"
            || (name == "main" && self.is_command)
            || (self.has_links && self.b.comment_above(function.start()).lines().any(is_linked))
    }

    /// `func Open() (*Store, error)` is one of the makers of `Store`.
    fn publish_maker(&mut self, node: Node<'_>, function: ExprId) {
        let first = node.field("result").and_then(|result| match result.kind() {
            "parameter_list" => result.first()?.field("type"),
            _ => Some(result),
        });
        if let Some((made, _)) = first.and_then(type_name).filter(|(made, _)| !is_predeclared(made.text())) {
            self.b.publish(self.package.child(Name::of(made.text())), MAKERS, Space::ALL, function);
        }
    }

    pub fn method(&mut self, node: Node<'_>) {
        let receiver = node.field("receiver").and_then(Node::first);
        let written = receiver.and_then(|receiver| receiver.field("type"));
        let (Some(name), Some((owner, params))) = (node.field("name"), written.and_then(type_name)) else {
            return self.function(node);
        };
        let methods = self.package.child(Name::of(owner.text()));
        self.b.open(Head::new(Kind::Extension, owner.text(), owner.start(), node.span()));
        self.b.share(methods);
        let ty = self.receiver_type(owner, params);
        self.b.typed(ty);
        self.open(head(Kind::Method, name, node, body_start(node)).flags(Flags::RECEIVER), node.start());
        self.callable(node, receiver.and_then(|receiver| receiver.field("name")).map(|name| (name, ty)));
        let method = self.b.close();
        self.b.publish(methods, EVERY_METHOD, Space::ALL, method);
        self.b.close();
    }

    /// Declares a receiver's type parameters, which may have other names than the type gave them.
    fn receiver_type(&mut self, owner: Node<'_>, params: Option<Node<'_>>) -> ExprId {
        let named = self.name(owner.text(), Space::TYPE);
        let params: Vec<_> = params.into_iter().flat_map(Node::children).map(|name| self.type_param(name)).collect();
        let args: Vec<Arg> = params.iter().map(|&(_, value)| value.into()).collect();
        let ty = self.b.instance(named, &args);
        for (param, value) in params {
            let constraint = self.b.op(Operation::Constraint, &[ty, value]);
            self.b.bound_of(param, constraint);
        }
        ty
    }

    pub fn type_declaration(&mut self, declaration: Node<'_>) {
        for spec in declaration.children() {
            if let (Some(name), Some(ty)) = (spec.field("name"), spec.field("type")) {
                self.type_spec(whole(declaration, spec), spec, name, ty);
            }
        }
    }

    fn type_spec(&mut self, whole: Node<'_>, spec: Node<'_>, name: Node<'_>, ty: Node<'_>) {
        let is_alias = spec.kind() == "type_alias";
        let (kind, signature_end) = match ty.kind() {
            "struct_type" if !is_alias => (Kind::Struct, ty.first().map_or(ty.end(), Node::start)),
            "interface_type" if !is_alias => (Kind::Interface, ty.child("{").map_or(ty.end(), Node::start)),
            _ => (Kind::Alias, ty.end()),
        };
        let (space, is_local) = (Space::TYPE | NAMED, self.b.in_body());
        let id = self.open(head(kind, name, whole, signature_end).space(space), whole.start());
        let def = self.b.def(id);
        let args = self.type_params(spec);
        match kind {
            Kind::Struct => {
                self.fields(ty);
                self.layouts.insert(Name::of(name.text()), layout(ty));
            }
            Kind::Interface => self.interface_elements(ty),
            _ => {
                let meant = self.ty(ty);
                self.b.typed(meant);
                // These let type arguments be inferred from a value of the type, as from one of its definition.
                match ty.kind() {
                    "function_type" => self.b.bind(self.b.entry(Name::CALL, Space::VALUE, meant)),
                    "slice_type" | "array_type" | "map_type" | "channel_type" => self.b.bound(meant),
                    _ => {}
                }
            }
        }
        let conversion = (!is_local).then(|| self.conversion(def, &args, name.start()));
        self.b.close();

        // The graph calls `type A B` a type. To the evaluator it is no alias, since it has methods of its own.
        if !is_alias && kind != Kind::Interface {
            self.b.def_mut(id).kind = Kind::Struct;
            self.b.def_mut(id).shared = if is_local { Name::NONE } else { self.package.child(Name::of(name.text())) };
        }
        self.publish(name, space, def);
        if let Some(conversion) = conversion {
            self.publish(name, CALLED, conversion);
        }
        if kind == Kind::Interface {
            self.publish_interface(ty, def);
        }
    }

    /// A function with no node, which is what the name of the type `def` means when it is called.
    fn conversion(&mut self, def: ExprId, args: &[Arg], at: u32) -> ExprId {
        self.b.open(Head::anonymous(Kind::Function, at));
        self.b.inherit_generics();
        let result = self.b.instance(def, args);
        self.b.typed(result);
        let converted = self.b.param("", ExprId::UNKNOWN, Passing::Required);
        self.b.returned(converted);
        self.b.close()
    }

    fn publish_interface(&mut self, body: Node<'_>, interface: ExprId) {
        let terms = || body.children().filter(|element| element.kind() == "type_elem");
        let embedded = || terms().filter_map(|term| type_name(term.first().filter(|_| term.child("|").is_none())?));
        // One that lists types is a constraint, which no value has as its type.
        if embedded().count() < terms().count() {
            return;
        }
        // The longest name is likely to be the rarest.
        match body.children().filter_map(|method| method.field("name")).map(Node::text).max_by_key(|name| name.len()) {
            Some(method) => self.b.publish(INTERFACES, Name::of(method), Space::ALL, interface),
            None => embedded()
                .for_each(|(name, _)| self.b.publish(COMPOSITES, Name::of(name.text()), Space::ALL, interface)),
        }
    }

    /// A `const` or a `var` declaration.
    pub fn value_declaration(&mut self, declaration: Node<'_>, kind: Kind) {
        let mut values = Vec::new();
        for spec in specs(declaration) {
            let names: Vec<_> = spec.fields("name").filter(|name| name.kind() == "identifier").collect();
            // A constant with nothing after its name repeats the one above.
            if spec.field("type").is_some() || spec.field("value").is_some() {
                values.clear();
            }
            if !self.b.in_body() {
                self.package_values(whole(declaration, spec), spec, kind, &names, &mut values);
                continue;
            }
            if values.is_empty() {
                values = self.spec_values(spec, names.len());
            }
            names.iter().zip(&values).for_each(|(name, &value)| self.declare(name.text(), value));
        }
    }

    /// Walks a spec, and gives the type of each of its `count` names.
    fn spec_values(&mut self, spec: Node<'_>, count: usize) -> Vec<ExprId> {
        let written = spec.field("type").map(|ty| self.ty(ty));
        let given = self.values(spec.field("value"), count);
        let Some(written) = written else { return given };
        given.iter().for_each(|&value| self.hand_out(value, written));
        given.into_iter().map(|value| self.b.sourced(written, value)).collect()
    }

    fn package_values(
        &mut self,
        whole: Node<'_>,
        spec: Node<'_>,
        kind: Kind,
        names: &[Node<'_>],
        values: &mut Vec<ExprId>,
    ) {
        let (list, is_typed) = (spec.field("value"), spec.field("type").is_some());
        if let (&[name], Some(literal)) = (names, list.and_then(Node::first))
            && literal.kind() == "func_literal"
            && !is_typed
        {
            self.open(head(Kind::Function, name, whole, body_start(literal)), whole.start());
            self.callable(literal, None);
            let function = self.b.close();
            return self.publish(name, VALUES, function);
        }
        for (at, &name) in names.iter().enumerate() {
            self.open(head(kind, name, whole, list.map_or(spec.end(), Node::start)), whole.start());
            if values.is_empty() {
                *values = self.spec_values(spec, names.len());
            }
            let value = values.get(at).copied().unwrap_or_default();
            if is_typed {
                self.b.typed(self.b.facts().typed(value));
            }
            self.b.returned(value);
            let variable = self.b.close();
            self.publish(name, VALUES, variable);
        }
    }
}
