//! Written types, signatures and type parameters.

use super::definitions::head;
use super::vocabulary::{CHANNEL, MAP, SLICE};
use super::walker::Walker;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, DefId, ExprId, Flags, Head, Kind, Name, Passing, Relation, Space};

/// The last identifier of a type that is written by name, and its type arguments.
pub fn type_name(mut ty: Node<'_>) -> Option<(Node<'_>, Option<Node<'_>>)> {
    let mut args = None;
    loop {
        ty = match ty.kind() {
            "type_identifier" => return Some((ty, args)),
            "qualified_type" => ty.field("name")?,
            "pointer_type" | "parenthesized_type" => ty.first()?,
            "generic_type" => {
                args = ty.field("type_arguments");
                ty.field("type")?
            }
            _ => return None,
        };
    }
}

impl Walker<'_> {
    /// A value of a written type.
    pub fn ty(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node.start(), |walker| walker.written_type(node))
    }

    pub fn field_type(&mut self, node: Node<'_>, role: &str) -> ExprId {
        node.field(role).map_or(ExprId::UNKNOWN, |ty| self.ty(ty))
    }

    fn written_type(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "type_identifier" | "qualified_type" => {
                let named = self.named_type(node);
                self.b.instance(named, &[])
            }
            "generic_type" => {
                let named = node.field("type").map_or(ExprId::UNKNOWN, |name| self.named_type(name));
                let args = node.field("type_arguments").into_iter().flat_map(Node::children);
                let args: Vec<Arg> = args.map(|arg| self.ty(arg).into()).collect();
                self.b.instance(named, &args)
            }
            // Of a union's terms the first stands for all: they can be indexed or called only if they agree.
            "pointer_type" | "parenthesized_type" | "negated_type" | "type_elem" | "type_constraint" => {
                node.children().map(|term| self.ty(term)).reduce(|first, _| first).unwrap_or_default()
            }
            "slice_type" | "array_type" | "implicit_length_array_type" => {
                self.field_expr(node, "length");
                self.container(SLICE, node, ["element"])
            }
            "map_type" => self.container(MAP, node, ["key", "value"]),
            "channel_type" => self.container(CHANNEL, node, ["value"]),
            "function_type" => {
                self.b.open(Head::anonymous(Kind::Function, node.start()).flags(Flags::ABSTRACT));
                self.signature(node);
                self.b.close()
            }
            "interface_type" if node.first().is_none() => self.b.builtin("any", &[]),
            "interface_type" => self.type_literal(Kind::Interface, node, Self::interface_elements),
            "struct_type" => self.type_literal(Kind::Struct, node, Self::fields),
            _ => ExprId::UNKNOWN,
        }
    }

    fn named_type(&mut self, node: Node<'_>) -> ExprId {
        let (Some(package), Some(name)) = (node.field("package"), node.field("name")) else {
            return self.read(node, Space::TYPE);
        };
        let package = self.name(package.text(), Space::TYPE);
        let named = self.b.member(package, name.text(), Space::TYPE);
        self.b.reference(named, name.start());
        named
    }

    fn container<const N: usize>(&mut self, name: &str, node: Node<'_>, roles: [&str; N]) -> ExprId {
        let args = roles.map(|role| self.field_type(node, role));
        self.b.builtin(name, &args)
    }

    fn type_literal(&mut self, kind: Kind, node: Node<'_>, body: fn(&mut Self, Node<'_>)) -> ExprId {
        self.b.open(Head::anonymous(kind, node.start()));
        self.b.inherit_generics();
        body(self, node);
        let def = self.b.close();
        self.b.instance(def, &[])
    }

    pub fn interface_elements(&mut self, interface: Node<'_>) {
        let flags = Flags::ABSTRACT | Flags::RECEIVER;
        let is_anonymous = self.b.facts().def(self.b.current()).name == Name::NONE;
        for element in interface.children() {
            if let Some(name) = element.field("name") {
                let head = head(Kind::Method, name, element, element.end());
                self.open(head.flags(flags | Flags::HIDDEN.when(is_anonymous)), element.start());
                self.signature(element);
                self.b.close();
                continue;
            }
            let ty = self.ty(element);
            match element.first().and_then(type_name).filter(|_| element.child("|").is_none()) {
                Some(_) => self.b.base(Relation::Inherits, ty, element.start()),
                // A constraint of the form `interface{ ~[]E }` is used as a slice.
                None if interface.children().nth(1).is_none() => self.b.typed(ty),
                None => {}
            }
        }
    }

    /// Declares the type parameters of a function or a type. Gives a value of each.
    pub fn type_params(&mut self, node: Node<'_>) -> Vec<Arg> {
        let groups = || node.field("type_parameters").into_iter().flat_map(Node::children);
        // A constraint may name a parameter that follows it.
        let params: Vec<Vec<_>> =
            groups().map(|group| group.fields("name").map(|name| self.type_param(name)).collect()).collect();
        for (group, params) in groups().zip(&params) {
            let constraint = self.field_type(group, "type");
            params.iter().for_each(|&(param, _)| self.b.bound_of(param, constraint));
        }
        params.into_iter().flatten().map(|(_, value)| value.into()).collect()
    }

    /// Declares one type parameter. Gives its definition and a value of it.
    pub fn type_param(&mut self, name: Node<'_>) -> (DefId, ExprId) {
        let param = self.b.open_type_param(name.text(), name.start());
        let meaning = self.b.close();
        self.b.declare_in(name.text(), Space::ALL, meaning);
        (param, self.b.instance(meaning, &[]))
    }

    /// Gives the current function its parameters and results. Gives the variables that they declare.
    pub fn signature<'t>(&mut self, node: Node<'t>) -> Vec<(Node<'t>, ExprId)> {
        let params = node.field("parameters").map(|list| self.parameters(list)).unwrap_or_default();
        let results = match node.field("result") {
            Some(list) if list.kind() == "parameter_list" => self.parameters(list),
            result => Vec::from_iter(result.map(|ty| (None, self.ty(ty), Passing::Required))),
        };
        let mut variables: Vec<_> = results.iter().filter_map(|&(name, ty, _)| Some((name?, ty))).collect();
        for (name, ty, passing) in params {
            let mut value = self.b.param(name.map_or("", Node::text), ty, passing);
            if passing == Passing::Rest {
                let slice = self.b.builtin(SLICE, &[ty]);
                value = self.b.record(&[value.into()], slice);
            }
            variables.extend(name.map(|name| (name, value)));
        }
        let results: Vec<_> = results.into_iter().map(|(_, ty, _)| ty).collect();
        let result = match results[..] {
            [] => ExprId::NOTHING,
            [only] => only,
            _ => self.b.tuple(&results),
        };
        self.b.typed(result);
        variables
    }

    fn parameters<'t>(&mut self, list: Node<'t>) -> Vec<(Option<Node<'t>>, ExprId, Passing)> {
        let mut params = Vec::new();
        for group in list.children() {
            let ty = self.field_type(group, "type");
            let is_variadic = group.kind() == "variadic_parameter_declaration";
            let passing = if is_variadic { Passing::Rest } else { Passing::Required };
            let unnamed = group.field("name").is_none().then_some(None);
            params.extend(group.fields("name").map(Some).chain(unnamed).map(|name| (name, ty, passing)));
        }
        params
    }
}
