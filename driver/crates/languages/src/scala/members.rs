//! Methods, their parameters, values and variables.

use super::vocabulary::{CONVERSIONS, EXTENSIONS, RECEIVER, TERM};
use super::walker::{Place, Walker, has_modifier, head, spelled};
use crate::shared::jvm;
use crate::shared::jvm::flags::{OBJECT, PARAMETERLESS};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{ExprId, Flags, Head, Kind, Name, Passing, Space};

fn is_implicit(list: Node<'_>) -> bool {
    list.tokens().any(|token| matches!(token.kind(), "implicit" | "using"))
}

/// Whether the JVM or the compiler calls a method of this name, as `for (x <- box if ok) yield x` does.
fn is_called_unnamed(name: &str, is_static: bool) -> bool {
    matches!(name, "map" | "flatMap" | "withFilter" | "foreach" | "applyDynamic" | "selectDynamic" | "updateDynamic")
        || (name == "main" && is_static)
        || jvm::CALLED_BY_RUNTIME.contains(&name)
}

fn parameter_lists<'t>(node: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    node.children().filter(|list| list.kind() == "parameters" && list.role() == "parameters")
}

impl Walker<'_> {
    fn is_static(&self, place: Place) -> bool {
        match place {
            Place::Package { .. } => true,
            Place::Member(class) => self.b.facts().def(class).flags.has(OBJECT),
            Place::Block(_) => false,
        }
    }

    pub fn method(&mut self, node: Node<'_>, place: Place, extension: Option<Node<'_>>) {
        let (Some(name), body) = (node.field("name"), node.field("body")) else { return };
        let (kind, bound_as) = match place {
            Place::Member(_) if name.text() == "this" => (Kind::Constructor, Name::CONSTRUCTOR),
            Place::Member(_) => (Kind::Method, Name::of(spelled(name))),
            _ => (Kind::Function, Name::of(spelled(name))),
        };
        let (implicit, explicit): (Vec<_>, Vec<_>) = parameter_lists(node).partition(|&list| is_implicit(list));
        let annotations = || node.children().filter(|it| it.kind() == "annotation").filter_map(|it| it.field("name"));
        let flags = Flags::ABSTRACT.when(body.is_none())
            | PARAMETERLESS.when(explicit.is_empty())
            | Flags::ENTRY.when(kind == Kind::Method && is_called_unnamed(name.text(), self.is_static(place)))
            | Flags::STATIC.when(self.is_static(place))
            | jvm::testing::MARKS.flags(|names| annotations().any(|name| names.contains(&name.text())));
        let method = self.b.open(head(kind, node, spelled(name), name.start(), body).flags(flags));
        self.annotate(node);
        self.type_parameters(node.child("type_parameters"));
        if let Some(extension) = extension {
            self.type_parameters(extension.field("type_parameters"));
            for list in parameter_lists(extension) {
                if let (Some(&(_, receiver)), false) = (self.parameters(list, false).first(), is_implicit(list)) {
                    self.note(method, RECEIVER, TERM, receiver);
                }
            }
        }
        implicit.into_iter().for_each(|list| _ = self.parameters(list, false));
        self.curried(node, &explicit);
        let value = self.b.close();
        self.define(place, bound_as, if kind == Kind::Constructor { Space::VALUE } else { TERM }, value);
        if has_modifier(node, "implicit") && !explicit.is_empty() {
            self.define(place, CONVERSIONS, TERM, value);
        }
        if extension.is_some() {
            self.b.publish(EXTENSIONS, bound_as, TERM, value);
        }
    }

    /// The current function takes the first of `lists`, and returns a function that takes the rest.
    fn curried(&mut self, node: Node<'_>, lists: &[Node<'_>]) {
        if let Some(&first) = lists.first() {
            self.parameters(first, true);
        }
        if let [_, rest @ ..] = lists
            && let Some(next) = rest.first()
        {
            self.b.open(Head::anonymous(Kind::Function, next.start()));
            self.nested(next.start(), |walker| walker.curried(node, rest));
            let function = self.b.close();
            self.b.typed(function);
        } else {
            let ty = self.field_type(node, "return_type");
            self.result(ty, node.field("body"));
        }
    }

    /// Gives the current definition its written type and its body.
    pub fn result(&mut self, ty: ExprId, body: Option<Node<'_>>) {
        self.b.typed(ty);
        if let Some(body) = body {
            let value = self.expr(body);
            self.b.returned(value);
        }
    }

    /// Declares parameters as locals, and gives their names and types. Calls supply them only if `are_passed`.
    pub fn parameters<'t>(&mut self, list: Node<'t>, are_passed: bool) -> Vec<(Node<'t>, ExprId)> {
        let (mut declared, are_implicit) = (Vec::new(), is_implicit(list));
        for param in list.children() {
            let Some(name) = param.field("name") else {
                self.ty(param);
                continue;
            };
            let (each, default) = (self.field_type(param, "type"), param.field("default_value"));
            if let Some(default) = default {
                let value = self.expr(default);
                self.b.expect(value, each);
            }
            let (passing, ty) = match param.child("repeated_parameter_type") {
                Some(_) => (Passing::Rest, self.library_type("Seq", &[each])),
                None if default.is_some() || are_implicit => (Passing::Optional, each),
                None => (Passing::Required, each),
            };
            let annotations = self.annotations(param);
            if are_passed {
                self.b.param(spelled(name), each, passing);
                self.b.param_details(ExprId::UNKNOWN, &annotations);
            }
            if !are_passed || passing == Passing::Rest {
                self.b.declare(spelled(name), ty);
            }
            declared.push((name, ty));
        }
        declared
    }

    pub fn variable(&mut self, node: Node<'_>, place: Place) {
        let (pattern, body) = (node.field("pattern"), node.field("value"));
        let names: Vec<_> = match pattern {
            Some(name) if name.kind().ends_with("identifier") => vec![name],
            Some(names) if names.kind() == "identifiers" => names.children().collect(),
            Some(_) => Vec::new(),
            None => node.children().filter(|name| name.role() == "name").collect(),
        };
        if let (&[name], Place::Member(_) | Place::Package { .. }) = (&names[..], place) {
            return self.member_variable(node, name, place, |walker| {
                walker.annotate(node);
                let ty = walker.field_type(node, "type");
                walker.result(ty, body);
            });
        }
        let ty = self.field_type(node, "type");
        let value = body.map_or(ExprId::UNKNOWN, |body| self.expr(body));
        self.b.expect(value, ty);
        let value = if ty.is_known() { ty } else { value };
        let mut bound: Vec<_> = names.into_iter().map(|name| (name, value)).collect();
        if let Some(pattern) = pattern.filter(|_| bound.is_empty()) {
            self.pattern(pattern, value, &mut bound);
        }
        for (name, value) in bound {
            match place {
                Place::Block(_) => self.b.declare(spelled(name), value),
                _ => self.member_variable(node, name, place, |walker| walker.b.returned(value)),
            }
        }
    }

    fn member_variable(&mut self, node: Node<'_>, name: Node<'_>, place: Place, fill: impl FnOnce(&mut Self)) {
        let body = node.field("value");
        let is_function = body.is_some_and(|body| matches!(body.kind(), "lambda_expression" | "case_block"));
        let (kind, flags) = match self.is_static(place) {
            true if node.kind().starts_with("val") => (Kind::Constant, Flags::STATIC),
            true => (Kind::Variable, Flags::STATIC),
            false => (Kind::Field, Flags::HIDDEN.when(!is_function && self.b.in_body())),
        };
        self.b.open(head(kind, node, spelled(name), name.start(), body).flags(flags));
        fill(self);
        let value = self.b.close();
        self.define(place, Name::of(spelled(name)), TERM, value);
    }
}
