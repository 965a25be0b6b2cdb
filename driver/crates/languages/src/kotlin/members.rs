//! Functions, constructors and properties, and the forms in which Java sees them.

use super::rewrite::Modifiers;
use super::vocabulary::{CALLEE, Operation};
use super::walker::{Walker, after, head, word};
use crate::shared::jvm;
use crate::shared::jvm::flags::OBJECT;
use crate::shared::syntax::Node;
use graphify_facts::{DefId, Entry, Expr, ExprId, Flags, Head, Kind, Name, Passing, Reach, Space};

#[derive(Clone, Copy)]
pub struct Parameter<'t> {
    pub name: &'t str,
    /// As the body sees it: an array, if it takes the remaining arguments.
    pub value: ExprId,
}

impl Walker<'_> {
    /// What is private at the top level belongs to its file.
    pub fn reach(&self, modifiers: &Modifiers<'_>) -> Reach {
        if modifiers.has("private") && self.b.current() == DefId::FILE { Reach::Inside } else { Reach::Everywhere }
    }

    pub fn function(&mut self, node: Node<'_>) {
        let (Some(name), modifiers) = (node.child("simple_identifier"), self.modifiers(node)) else { return };
        let (body, is_member) = (node.child("function_body"), self.b.current_kind().is_type());
        let kind = if is_member { Kind::Method } else { Kind::Function };
        let flags = Flags::ABSTRACT.when(body.is_none() && self.b.current_kind() == Kind::Interface)
            | Flags::ENTRY.when(self.is_called_by_runtime(word(name), &modifiers))
            | jvm::testing::MARKS.flags(|names| modifiers.annotated(names));
        let head =
            head(kind, (word(name), name.start()), node, &modifiers, body.map_or(node.end(), Node::start), node.end());
        let function =
            self.define(head.flags(flags).reach(self.reach(&modifiers)), Name::of(word(name)), |walker, _| {
                walker.annotate(&modifiers);
                walker.type_parameters(node);
                walker.context_parameters(&modifiers);
                walker.receiver(node);
                walker.signature_and_body(node);
            });
        if is_member && word(name) == "invoke" {
            self.b.bind(self.b.entry(Name::CALL, Space::VALUE, function));
        }
        let seen = if node.child("receiver_type").is_some() { self.for_java(function, true, &[]) } else { function };
        self.expose(word(name), Space::VALUE, seen, modifiers.annotated(&["JvmStatic"]));
    }

    fn is_called_by_runtime(&self, name: &str, modifiers: &Modifiers<'_>) -> bool {
        match name {
            "main" => self.b.current() == DefId::FILE || modifiers.annotated(&["JvmStatic"]),
            _ => self.b.current_kind().is_type() && jvm::CALLED_BY_RUNTIME.contains(&name),
        }
    }

    pub fn signature_and_body(&mut self, node: Node<'_>) {
        self.parameters(node);
        let result = self.type_in(node);
        self.b.typed(result);
        if let Some(body) = node.child("function_body") {
            self.function_body(body, result);
        }
    }

    fn function_body(&mut self, body: Node<'_>, result: ExprId) {
        let outer = std::mem::replace(&mut self.result, result);
        let value = self.statements(body);
        self.result = outer;
        let value = if body.child("=").is_some() { value } else { self.b.builtin("Unit", &[]) };
        self.b.returned(value);
    }

    fn parameters(&mut self, function: Node<'_>) {
        let mut tokens = function.child("function_value_parameters").into_iter().flat_map(Node::tokens);
        let (mut is_rest, mut annotations) = (false, Vec::new());
        while let Some(token) = tokens.next() {
            if token.kind() == "parameter" {
                let default = tokens.next().filter(|next| next.kind() == "=").and_then(|_| tokens.next());
                self.parameter(token, std::mem::take(&mut is_rest), default, &std::mem::take(&mut annotations));
            } else if token.kind() == "parameter_modifiers" {
                is_rest = token.children().any(|modifier| modifier.text() == "vararg");
                annotations =
                    token.children().filter(|it| it.kind() == "annotation").map(|it| self.annotation(it)).collect();
            }
        }
    }

    pub fn parameter<'t>(
        &mut self,
        node: Node<'t>,
        is_rest: bool,
        default: Option<Node<'_>>,
        annotations: &[ExprId],
    ) -> Option<Parameter<'t>> {
        let written = node.child("simple_identifier")?;
        let (name, ty) = (word(written), self.type_in(node));
        let given = default.map_or(ExprId::UNKNOWN, |default| self.expr_as(default, ty));
        let passing = match default {
            _ if is_rest => Passing::Rest,
            Some(_) => Passing::Optional,
            None => Passing::Required,
        };
        let mut value = self.b.param(name, ty, passing);
        self.b.param_details(given, annotations);
        if is_rest {
            value = self.b.builtin("Array", &[ty]);
            self.b.declare(name, value);
        }
        Some(Parameter { name, value })
    }

    pub fn secondary_constructor(&mut self, node: Node<'_>) {
        let modifiers = self.modifiers(node);
        let body = node.child("{").map_or(node.end(), Node::start);
        let head = head(Kind::Constructor, ("constructor", node.start()), node, &modifiers, body, node.end());
        let constructor = self.define(head.reach(Reach::Nowhere), Name::NONE, |walker, _| {
            walker.annotate(&modifiers);
            walker.parameters(node);
            if let Some(call) = node.child("constructor_delegation_call") {
                let callee =
                    if call.child("this").is_some() { walker.own_constructor() } else { walker.b.base_of_this() };
                let args = walker.arguments(call, Name::NONE);
                walker.b.call(callee, &args, call.start());
            }
            node.child("statements").map(|body| walker.statements(body));
        });
        self.b.bind(self.b.entry(Name::CONSTRUCTOR, Space::VALUE, constructor));
    }

    pub fn property(&mut self, node: Node<'_>, accessors: &[Node<'_>]) {
        let (modifiers, owner) = (self.modifiers(node), self.b.current_kind());
        let variable = node.child("variable_declaration").filter(|_| self.is_declaring());
        let Some((variable, name)) = variable.and_then(|variable| Some((variable, variable.first()?))) else {
            let ty = node.child("variable_declaration").map_or(ExprId::UNKNOWN, |variable| self.type_in(variable));
            let value = self.initial_value(node, ty);
            return node.children().for_each(|target| self.declare(target, value));
        };
        let is_var = node.child("binding_pattern_kind").is_some_and(|keyword| keyword.text() == "var");
        let bodies = || accessors.iter().filter_map(|accessor| Some((*accessor, accessor.child("function_body")?)));
        let kind = match owner == Kind::File || self.b.facts().def(self.b.current()).flags.has(OBJECT) {
            _ if bodies().next().is_some() || node.child("property_delegate").is_some() => Kind::Property,
            true if is_var => Kind::Variable,
            true => Kind::Constant,
            false => Kind::Field,
        };
        let end = accessors.iter().map(|accessor| accessor.end()).fold(node.end(), u32::max);
        let head = head(kind, (word(name), name.start()), node, &modifiers, variable.end(), end);
        let head = head
            .space(Space::FIELD)
            .flags(Flags::HIDDEN.when(kind == Kind::Field && self.b.in_body()))
            .reach(self.reach(&modifiers));
        let property = self.define(head, Name::of(word(name)), |walker, def| {
            walker.annotate(&modifiers);
            walker.type_parameters(node);
            walker.context_parameters(&modifiers);
            walker.receiver(node);
            let ty = walker.type_in(variable);
            walker.b.typed(ty);
            walker.b.open_block();
            walker.declare_constructor_parameters(node);
            let mut value = walker.initial_value(node, ty);
            walker.b.close_block();
            let field = walker.b.def(def);
            for (accessor, body) in bodies() {
                let run = walker.define(Head::anonymous(Kind::Function, body.start()), Name::NONE, |walker, _| {
                    walker.b.declare("field", field);
                    if let Some(given) =
                        accessor.child("parameter_with_optional_type").and_then(|it| it.child("simple_identifier"))
                    {
                        walker.b.declare(word(given), field);
                    }
                    let result = walker.type_in(accessor);
                    walker.b.typed(result);
                    walker.function_body(body, ty);
                });
                if accessor.kind() == "getter" && !value.is_known() {
                    value = walker.b.op(Operation::Result, &[run]);
                }
            }
            walker.b.returned(value);
        });
        self.expose_property(word(name), property, is_var, &modifiers);
    }

    /// Whether a variable here is a property, and not a local in a body or in a block of an initialiser or script.
    fn is_declaring(&self) -> bool {
        self.b.current_kind().is_type() || (self.b.current() == DefId::FILE && self.blocks == 0)
    }

    fn initial_value(&mut self, node: Node<'_>, ty: ExprId) -> ExprId {
        let value = match (after(node, "="), node.child("property_delegate")) {
            (Some(value), _) => self.expr_as(value, ty),
            (None, Some(delegate)) => {
                let delegate = self.statements(delegate);
                let getter = self.look_up(Some(delegate), "getValue", CALLEE);
                self.b.op(Operation::Result, &[getter])
            }
            (None, None) => ExprId::UNKNOWN,
        };
        if ty.is_known() { self.b.sourced(ty, value) } else { value }
    }

    /// Declares the local, or the destructured locals, that `target` names.
    pub fn declare(&mut self, target: Node<'_>, value: ExprId) {
        match (target.kind(), target.child("simple_identifier")) {
            ("variable_declaration", Some(name)) => {
                let written = self.type_in(target);
                let ty = if written.is_known() { self.b.sourced(written, value) } else { value };
                // Assigning to it ends a smart cast, and falls back on this type.
                self.b.declare_typed(word(name), ty, ExprId::UNKNOWN);
                self.b.refine(word(name), ty);
            }
            ("multi_variable_declaration", _) => {
                for (index, part) in target.children().enumerate() {
                    let component = self.look_up(Some(value), &format!("component{}", index + 1), CALLEE);
                    let component = self.b.invoke(component, &[]);
                    self.declare(part, component);
                }
            }
            _ => {}
        }
    }

    /// Java reads and writes a property through methods, unless it is a constant or marked as a field.
    pub fn expose_property(&mut self, name: &str, property: ExprId, is_var: bool, modifiers: &Modifiers<'_>) {
        if modifiers.has("const") || modifiers.annotated(&["JvmField"]) {
            return self.expose(name, Space::FIELD, property, true);
        }
        if modifiers.has("private") {
            return;
        }
        let (getter, setter) = jvm::accessor_names(name);
        let accessors = [(getter, &[][..]), (setter, &[("value", property, Passing::Required)])];
        for (name, params) in accessors.into_iter().take(1 + usize::from(is_var)) {
            let accessor = self.for_java(property, false, params);
            if self.b.current() != DefId::FILE {
                self.b.bind(self.b.entry(Name::of(&name), Space::VALUE, accessor));
            }
            self.expose(&name, Space::VALUE, accessor, modifiers.annotated(&["JvmStatic"]));
        }
    }

    /// A method that stands for `member`. It takes the receiver, if there is one, before the other parameters.
    fn for_java(&mut self, member: ExprId, is_function: bool, more: &[(&str, ExprId, Passing)]) -> ExprId {
        let Expr::Def(id) = self.b.expr(member) else { return member };
        let (facts, def) = (self.b.facts(), self.b.facts().def(id));
        let receiver = facts.items(def.bases).iter().map(|&ty| ("", ty, Passing::Required));
        let own = facts.params(def.params).iter().map(|param| ("", param.ty, param.passing));
        let (params, node): (Vec<_>, _) = (receiver.chain(own).chain(more.iter().copied()).collect(), def.node);
        let result = if is_function { self.b.op(Operation::Result, &[member]) } else { member };
        jvm::stand_in(&mut self.b, Kind::Method, node, params, result)
    }

    /// Makes a top-level member one of the file's class, and a static member of a companion one of the class around.
    fn expose(&mut self, name: &str, space: Space, value: ExprId, is_static: bool) {
        let owner = self.b.facts().def(self.b.current());
        let scope = match owner.kind {
            Kind::File => self.facade,
            Kind::Class if is_static && self.companion == Some(self.b.current()) => owner.parent,
            _ => return,
        };
        self.b.bind(Entry { scope, ..self.b.entry(Name::of(name), space, value) });
    }
}
