//! Assignments: to locals, to a module's variables, and to the attributes of classes and of `self`.

use super::types::is_compound_type;
use super::vocabulary::NAMES;
use super::walker::{Outer, Walker, last_name, span, start, visibility};
use graphify_facts::{DefId, Entry, ExprId, Head, Kind, Name, Reach};
use ruff_python_ast::{self as ast, Expr};
use std::ops::Range;

impl Walker<'_> {
    pub fn assignment(&mut self, assignment: &ast::StmtAssign) {
        if let [Expr::Name(name)] = &assignment.targets[..] {
            if matches!(last_name(&assignment.value), "TypeVar" | "ParamSpec")
                && let Expr::Call(call) = &*assignment.value
            {
                return self.type_var(name, &call.arguments);
            }
            if self.is_new_variable(name) {
                return self.variable(name, None, Some(&assignment.value), span(assignment));
            }
        }
        let value = self.initialiser(&assignment.value);
        match &assignment.targets[..] {
            [Expr::Name(name)] if self.b.current_kind() == Kind::Class => {
                self.class_attribute(&name.id, span(assignment), ExprId::UNKNOWN, value)
            }
            targets => targets.iter().for_each(|target| self.assign_to(target, value)),
        }
    }

    pub fn annotated_assignment(&mut self, assignment: &ast::StmtAnnAssign) {
        let ast::StmtAnnAssign { target, annotation, value, .. } = assignment;
        if let Expr::Name(name) = &**target
            && self.is_new_variable(name)
        {
            return self.variable(name, Some(annotation), value.as_deref(), span(assignment));
        }
        let written = self.annotation(annotation);
        let value = value.as_deref().map_or(ExprId::UNKNOWN, |value| self.initialiser(value));
        match &**target {
            Expr::Name(name) if self.in_function() => {
                self.b.retype(&name.id, written);
                self.b.assign(&name.id, value);
            }
            Expr::Name(name) if self.b.current_kind() == Kind::Class => {
                self.class_attribute(&name.id, span(assignment), written, value)
            }
            Expr::Name(name) if written.is_known() => {
                self.b.expect(value, written);
                self.b.bind(Entry { declared: true, ..self.b.entry(Name::of(&name.id), NAMES, written) });
            }
            Expr::Attribute(attribute) => {
                let of = self.expression(&attribute.value);
                self.assign_attribute(of, &attribute.attr, start(&attribute.attr), written, value);
            }
            _ => self.assign_to(target, value),
        }
    }

    pub fn augmented_assignment(&mut self, assignment: &ast::StmtAugAssign) {
        let before = self.expression(&assignment.target);
        let value = self.expression(&assignment.value);
        if assignment.op == ast::Operator::Add {
            if let Expr::Name(name) = &*assignment.target
                && self.b.is_own_local(&name.id)
                && self.is_string(before)
            {
                let joined = self.b.concat(&[before, value], before);
                self.b.assign(&name.id, joined);
                return;
            }
            let element = self.b.element(value);
            self.fill(&assignment.target, &[element]);
        }
    }

    /// Whether this is the first assignment of a module's variable, which gets a node.
    fn is_new_variable(&mut self, name: &ast::ExprName) -> bool {
        let is_named = self.b.current() == DefId::FILE && !self.is_notebook && !name.id.starts_with("__");
        is_named && self.variables.insert(Name::of(&name.id))
    }

    fn variable(&mut self, name: &ast::ExprName, annotation: Option<&Expr>, value: Option<&Expr>, span: Range<u32>) {
        let kind = if name.id.contains(char::is_lowercase) { Kind::Variable } else { Kind::Constant };
        let head = Head::new(kind, &name.id, start(name), span.clone()).signature(self.first_line(span));
        let def = self.b.open(head.flags(visibility(&name.id)).reach(Reach::Nowhere));
        let written = self.annotation_in(None, annotation);
        self.b.typed(written);
        let value = match value {
            Some(value) if annotation.is_some_and(|annotation| last_name(annotation) == "TypeAlias") => {
                self.alias(value)
            }
            Some(value) => self.initialiser(value),
            None => ExprId::UNKNOWN,
        };
        self.b.returned(value);
        self.b.close();
        let variable = self.b.def(def);
        self.b.bind(Entry { declared: written.is_known(), ..self.b.entry(Name::of(&name.id), NAMES, variable) });
        self.b.refine(&name.id, variable);
    }

    fn type_var(&mut self, name: &ast::ExprName, arguments: &ast::Arguments) {
        self.type_vars.insert(Name::of(&name.id));
        self.b.open(Head::new(Kind::TypeParam, &name.id, start(name), span(name)).space(NAMES));
        if let Some(bound) = arguments.find_keyword("bound") {
            let bound = self.annotation(&bound.value);
            self.b.bound(bound);
        }
        self.b.close();
    }

    /// The right side of an assignment, which outside functions may be a type.
    fn initialiser(&mut self, value: &Expr) -> ExprId {
        match value {
            Expr::Call(call) if last_name(value) == "NewType" && call.arguments.args.len() == 2 => {
                self.alias(&call.arguments.args[1])
            }
            _ if !self.in_function() && is_compound_type(value) => self.alias(value),
            _ => self.expression(value),
        }
    }

    fn alias(&mut self, ty: &Expr) -> ExprId {
        let value = self.annotation(ty);
        self.b.type_of(value)
    }

    pub fn assign_to(&mut self, target: &Expr, value: ExprId) {
        match target {
            Expr::Name(name) if self.b.current_kind() == Kind::Class => {
                self.class_attribute(&name.id, span(name), ExprId::UNKNOWN, value)
            }
            Expr::Name(name) => self.bind_name(&name.id, value),
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                self.unpack(elts, value, Self::assign_to);
            }
            Expr::Attribute(attribute) => {
                let of = self.expression(&attribute.value);
                self.assign_attribute(of, &attribute.attr, start(&attribute.attr), ExprId::UNKNOWN, value);
            }
            Expr::Subscript(subscript) => {
                let (of, key) = (self.expression(&subscript.value), self.expression(&subscript.slice));
                if of.is_known() && subscript.slice.is_string_literal_expr() {
                    let method = self.b.member(of, "__setitem__", NAMES);
                    let store = self.b.invoke(method, &[key.into(), value.into()]);
                    self.b.passes(store);
                }
                self.fill(&subscript.value, &[key, value]);
            }
            _ => _ = self.expression(target),
        }
    }

    /// Gives each of `targets` its part of `value`.
    pub fn unpack(&mut self, targets: &[Expr], value: ExprId, assign: fn(&mut Self, &Expr, ExprId)) {
        if !targets.first().is_some_and(|first| self.b.descend(start(first))) {
            return;
        }
        let star = targets.iter().position(Expr::is_starred_expr).unwrap_or(targets.len());
        for (index, target) in targets.iter().enumerate() {
            let part = if index < star { self.b.item(value, index) } else { self.b.element(value) };
            match target {
                Expr::Starred(rest) => {
                    let list = self.b.builtin("list", &[part]);
                    assign(self, &rest.value, list);
                }
                _ => assign(self, target, part),
            }
        }
        self.b.ascend();
    }

    pub fn bind_name(&mut self, text: &str, value: ExprId) {
        let name = Name::of(text);
        match self.outer_names.get(&(self.b.current(), name)) {
            Some(Outer::Global) => {
                self.b.bind(Entry { scope: DefId::FILE, ..self.b.entry(name, NAMES, value) });
                self.b.refine(text, value);
            }
            Some(Outer::Nonlocal) => _ = self.b.assign(text, value),
            None if self.b.is_own_local(text) => _ = self.b.assign(text, value),
            None if self.in_function() => self.b.declare(text, value),
            None => {
                self.b.bind(self.b.entry(name, NAMES, value));
                self.b.refine(text, value);
            }
        }
    }
}
