//! Expressions other than calls, and closures.

use super::vocabulary::{Operation, SCALA, TERM};
use super::walker::{Walker, spelled};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Expr, ExprId, Head, Kind, Passing, Space};

/// Whether this is `_`, `_: T` or either in parentheses, which belongs to the expression around it.
fn is_placeholder(node: Node<'_>) -> bool {
    let wraps = |node: &Node<'_>| matches!(node.kind(), "parenthesized_expression" | "ascription_expression");
    let inwards = std::iter::successors(Some(node), |node| node.first().filter(|_| wraps(node)));
    inwards.take(3).any(|inner| inner.kind() == "wildcard")
}

/// Whether underscores make a function of this very expression. Those of inner expressions are not searched.
fn has_placeholder(node: Node<'_>) -> bool {
    let (mut next, mut pending) = (Some(node), Vec::new());
    while let Some(node) = next.take().or_else(|| pending.pop()) {
        match node.kind() {
            "field_expression"
            | "call_expression"
            | "generic_function"
            | "prefix_expression"
            | "infix_expression"
            | "postfix_expression"
            | "instance_expression"
            | "match_expression"
            | "assignment_expression" => {
                for part in node.children().filter(|part| part.kind() != "identifier") {
                    if is_placeholder(part) {
                        return true;
                    }
                    if node.kind() != "assignment_expression" || part.role() == "left" {
                        pending.extend(next.replace(part));
                    }
                }
            }
            "arguments" | "tuple_expression" if node.children().any(is_placeholder) => return true,
            _ => {}
        }
    }
    false
}

impl Walker<'_> {
    /// A whole expression, such as a statement or an argument.
    pub fn expr(&mut self, node: Node<'_>) -> ExprId {
        if !has_placeholder(node) {
            return self.operand(node);
        }
        let function = self.b.open(Head::anonymous(Kind::Function, node.start()));
        let outer = self.placeholders.replace(function);
        let value = self.operand(node);
        self.placeholders = outer;
        self.b.returned(value);
        self.b.close()
    }

    pub fn field_expr(&mut self, node: Node<'_>, role: &str) -> ExprId {
        node.children().find(|child| child.role() == role).map_or(ExprId::NOTHING, |child| self.expr(child))
    }

    /// A part of an expression.
    pub fn operand(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node.start(), |walker| match node.kind() {
            "identifier" | "operator_identifier" | "field_expression" | "generic_function" | "postfix_expression" => {
                walker.selection(node, None)
            }
            "call_expression" => walker.call(node),
            "infix_expression" => walker.infix(node),
            "prefix_expression" => walker.prefix(node),
            "assignment_expression" => walker.assignment(node),
            "method_value" => walker.method_value(node),
            "instance_expression" => walker.creation(node),
            "block" | "indented_block" => walker.block(node.children()),
            "lambda_expression" => walker.lambda(node, "parameters"),
            "colon_argument" if node.field("lambda_start").is_some() => walker.lambda(node, "lambda_start"),
            "case_block" | "indented_cases" => walker.function_of(node.start(), |w, input| w.cases(node, input)),
            "for_expression" => walker.comprehension(node),
            "if_expression" => walker.conditional(node),
            "match_expression" => {
                let value = node.field("value").map_or(ExprId::UNKNOWN, |value| walker.operand(value));
                node.field("body").map_or(ExprId::UNKNOWN, |body| walker.cases(body, value))
            }
            "catch_clause" if node.field("pattern").is_some() => walker.case(node, ExprId::UNKNOWN),
            "try_expression" => {
                let value = walker.field_expr(node, "body");
                node.children().filter(|part| part.role() != "body").for_each(|clause| _ = walker.operand(clause));
                value
            }
            "wildcard" if walker.placeholders == Some(walker.b.current()) => {
                walker.b.param("", ExprId::UNKNOWN, Passing::Required)
            }
            "ascription_expression" => {
                let value = node.first().map_or(ExprId::UNKNOWN, |value| walker.operand(value));
                let ty = walker.field_type(node, "type");
                walker.b.expect(value, ty);
                if ty.is_known() { ty } else { value }
            }
            "tuple_expression" => {
                let items: Vec<_> = node.children().map(|item| walker.expr(item)).collect();
                walker.b.tuple(&items)
            }
            "parenthesized_expression" | "colon_argument" | "vararg" => {
                node.first().map_or(ExprId::UNKNOWN, |inner| walker.expr(inner))
            }
            "interpolated_string_expression" => {
                node.children().skip(1).for_each(|text| _ = walker.operand(text));
                let is_standard = node.first().is_none_or(|prefix| matches!(prefix.text(), "s" | "f" | "raw"));
                if is_standard { walker.library_type("String", &[]) } else { ExprId::UNKNOWN }
            }
            "string" => walker.library_type("String", &[]),
            "integer_literal" => {
                walker.library_type(if node.text().ends_with(['l', 'L']) { "Long" } else { "Int" }, &[])
            }
            "floating_point_literal" => walker.library_type("Double", &[]),
            "boolean_literal" => walker.library_type("Boolean", &[]),
            "character_literal" => walker.library_type("Char", &[]),
            "xml_expression" => {
                walker.block(node.children());
                let library = walker.b.intern(Expr::Namespace(SCALA));
                let package = walker.b.member(library, "xml", TERM);
                let element = walker.b.member(package, "Elem", Space::TYPE);
                walker.b.instance(element, &[])
            }
            "null_literal" => ExprId::NOTHING,
            kind => {
                walker.block(node.children());
                if matches!(kind, "throw_expression" | "return_expression") { ExprId::NOTHING } else { ExprId::UNKNOWN }
            }
        })
    }

    fn conditional(&mut self, node: Node<'_>) -> ExprId {
        let (mut values, mut next) = (Vec::new(), Some(node));
        while let Some(branch) = next.filter(|branch| branch.kind() == "if_expression") {
            self.field_expr(branch, "condition");
            values.push(self.field_expr(branch, "consequence"));
            next = branch.field("alternative");
        }
        values.extend(next.map(|otherwise| self.expr(otherwise)));
        self.either(&values)
    }

    pub fn either(&mut self, values: &[ExprId]) -> ExprId {
        if let [only] = values { *only } else { self.b.op(Operation::Either, values) }
    }

    fn lambda(&mut self, node: Node<'_>, role: &str) -> ExprId {
        self.b.open(Head::anonymous(Kind::Function, node.start()));
        self.type_parameters(node.field("type_parameters"));
        let mut written = node.children().filter(|part| part.role() == role);
        match written.next() {
            Some(list) if list.kind() == "bindings" => {
                // Several parameters may also take one tuple apart.
                let input = list.children().nth(1).map(|_| self.input());
                for (index, binding) in list.children().enumerate() {
                    let (name, ty) = (binding.field("name").map_or("", spelled), self.field_type(binding, "type"));
                    self.b.param(name, ty, Passing::Required);
                    if let Some(input) = input.filter(|_| !ty.is_known()) {
                        let item = self.b.item(input, index);
                        self.b.declare(name, item);
                    }
                }
            }
            Some(name) => {
                let ty = written.next().map_or(ExprId::UNKNOWN, |ty| self.ty(ty));
                self.b.param(spelled(name), ty, Passing::Required);
            }
            None => {}
        }
        let value = self.block(node.children().filter(|part| part.role().is_empty()));
        self.b.returned(value);
        self.b.close()
    }
}
