//! Calls and struct literals.

use super::types::last_segment;
use super::vocabulary::{METHOD, Operation};
use super::walker::{Walker, identifier, is_capitalised};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, ExprId, Head, Kind, Name, Passing, Space};

/// The library's methods whose result holds what their one argument, a function of one value, gives.
const MAPPING: [&str; 7] = ["map", "map_err", "map_while", "filter_map", "flat_map", "find_map", "and_then"];

/// Whether `node` is a path that cannot be a variable.
fn is_path(node: Node<'_>) -> bool {
    node.kind() == "scoped_identifier" || (node.kind() == "identifier" && is_capitalised(node.text()))
}

impl Walker<'_> {
    pub fn call(&mut self, node: Node<'_>, want: ExprId) -> ExprId {
        let (Some(written), Some(arguments)) = (node.field("function"), node.field("arguments")) else {
            return ExprId::UNKNOWN;
        };
        if self.source.as_bytes().get(written.end() as usize) == Some(&b'!') {
            let args = self.arguments(arguments);
            let result = self.macro_call(written, &args);
            return if written.text() == "format" { self.formatted(arguments, &args, result) } else { result };
        }
        let (function, types) = match written.kind() {
            "generic_function" => (written.field("function").unwrap_or(written), self.type_arguments(written)),
            _ => (written, Vec::new()),
        };
        let types: Vec<_> = types.iter().map(|arg| arg.value).collect();
        if function.kind() == "field_expression" {
            return self.method_call(function, arguments, &types);
        }
        let name = last_segment(function);
        let args = self.arguments(arguments);
        let callee = self.callee(function, &args, want);
        self.call_path(callee, name, &args, &types)
    }

    /// What `function` means when it is given `args`, in a place that expects a `want`.
    fn callee(&mut self, function: Node<'_>, args: &[Arg], want: ExprId) -> ExprId {
        let name = last_segment(function);
        match function.field("path") {
            Some(owner) if owner.text() != "Self" && is_capitalised(last_segment(owner).text()) => {
                // The owner may be a trait, in which case the receiver or the place of the call chooses the impl.
                let makes_self = matches!(name.text(), "default" | "from" | "from_iter");
                let own_type = if makes_self { want } else { ExprId::UNKNOWN };
                let first = args.first().filter(|_| !makes_self).map_or(ExprId::UNKNOWN, |first| first.value);
                let mut owner = self.prefix(owner);
                if own_type.is_known() || first.is_known() {
                    let qualified = self.b.op(Operation::Qualified, &[owner, own_type, first]);
                    owner = self.b.sourced(qualified, owner);
                }
                self.segment(owner, name, Space::VALUE)
            }
            _ => {
                let is_path = matches!(function.kind(), "identifier" | "scoped_identifier");
                let callee = if is_path { self.path(function, Space::VALUE) } else { self.expr(function) };
                // A parameter that is called is known by its type. Whoever passes a function refers to it.
                self.b.facts().typed(callee)
            }
        }
    }

    /// The closure `|value| function(value)`, so that a generic function takes its type arguments from the value.
    fn as_closure(&mut self, function: Node<'_>) -> ExprId {
        self.b.open(Head::anonymous(Kind::Function, function.start()));
        let args = [self.b.param("", ExprId::UNKNOWN, Passing::Required).into()];
        let callee = self.callee(function, &args, ExprId::UNKNOWN);
        let result = self.b.invoke(callee, &args);
        self.b.returned(result);
        self.b.close()
    }

    /// `Self { .. }` and `Self(..)` name no type, so the type that they make is only referred to.
    fn call_path(&mut self, callee: ExprId, name: Node<'_>, args: &[Arg], types: &[ExprId]) -> ExprId {
        if name.text() == "Self" {
            self.b.reference(callee, name.start());
            return self.b.this();
        }
        self.b.call_with(callee, args, types, name.start())
    }

    pub fn arguments(&mut self, list: Node<'_>) -> Vec<Arg> {
        self.operands(list).into_iter().map(Arg::from).collect()
    }

    fn method_call(&mut self, method: Node<'_>, arguments: Node<'_>, types: &[ExprId]) -> ExprId {
        let (Some(written), Some(name)) = (method.field("value"), method.field("field")) else {
            return ExprId::UNKNOWN;
        };
        let receiver = self.expr(written);
        let space = if name.kind() == "integer_literal" { Space::FIELD } else { METHOD };
        let callee = self.b.member(receiver, identifier(name), space);
        let args = match arguments.children().next() {
            Some(only) if only.kind() == "closure_expression" && arguments.children().count() == 1 => {
                let passed = self.b.op(Operation::Callback, &[callee]);
                vec![self.nested(only.start(), |walker| walker.closure(only, passed)).into()]
            }
            Some(only) if MAPPING.contains(&name.text()) && is_path(only) && arguments.children().count() == 1 => {
                self.expr(only);
                vec![self.as_closure(only).into()]
            }
            _ => self.arguments(arguments),
        };
        let call = self.b.call_with(callee, &args, types, name.start());
        // A collection that starts empty gets its element type from what is put into it.
        let fills = matches!(name.text(), "push" | "push_back" | "push_front" | "insert" | "extend" | "entry");
        if fills && written.kind() == "identifier" && self.b.is_local(identifier(written)) {
            let filled = self.b.op(Operation::Filled, &[receiver, call]);
            self.b.refine(identifier(written), filled);
        }
        call
    }

    /// Marks the use of a field in a literal or a pattern of `named`, which is written as `path`. A variant's are no nodes.
    pub fn named_field(&mut self, path: Node<'_>, named: ExprId, name: Node<'_>) -> Option<ExprId> {
        let is_variant = path.field("path").is_some_and(|owner| is_capitalised(last_segment(owner).text()));
        let value = self.b.instance(named, &[]);
        (!is_variant).then(|| self.field(value, name))
    }

    pub fn struct_literal(&mut self, node: Node<'_>) -> ExprId {
        let Some(path) = node.field("name") else { return ExprId::UNKNOWN };
        let named = self.path(path, Space::TYPE);
        let mut args = Vec::new();
        for field in node.field("body").into_iter().flat_map(Node::children) {
            let Some(written) = field.children().last() else { continue };
            if field.kind() == "base_field_initializer" {
                let whole = self.b.instance(named, &[]);
                self.expr_as(written, whole);
                continue;
            }
            let name = identifier(field.field("field").unwrap_or(written));
            let needs_type = written.kind() == "closure_expression" || written.text().starts_with("Default::");
            let want = if needs_type { self.field_of(named, ExprId::UNKNOWN, name) } else { ExprId::UNKNOWN };
            let value = self.expr_as(written, want);
            if let Some(field) = self.named_field(path, named, field.field("field").unwrap_or(written)) {
                self.store(field, value);
            }
            args.push(Arg { label: Name::of(name), value });
        }
        self.call_path(named, last_segment(path), &args, &[])
    }
}
