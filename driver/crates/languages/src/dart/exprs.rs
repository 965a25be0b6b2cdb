//! Expressions other than calls and conditions.

use super::vocabulary::{Operation, READ, WRITE};
use super::walker::{Walker, children_of, operands};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Expr, ExprId, Space};

/// The keys and values of a collection literal.
#[derive(Default)]
struct Elements {
    keys: Vec<ExprId>,
    values: Vec<ExprId>,
    spread: Vec<ExprId>,
}

impl Walker<'_> {
    pub fn field_expr(&mut self, node: Node<'_>, role: &str) -> ExprId {
        node.field(role).map_or(ExprId::UNKNOWN, |value| self.expr(value))
    }

    /// The first expression inside `node`.
    pub fn operand(&mut self, node: Node<'_>) -> ExprId {
        operands(node).next().map_or(ExprId::UNKNOWN, |operand| self.expr(operand))
    }

    /// A value of the nearest type that all of `values` have.
    pub fn common(&mut self, values: &[ExprId]) -> ExprId {
        let any = self.b.union(values);
        if matches!(self.b.expr(any), Expr::Union(_)) { self.b.op(Operation::Common, &[any]) } else { any }
    }

    pub fn expr(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node.start(), |w| w.expression(node))
    }

    fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" | "identifier_dollar_escaped" if node.text() != "this" => {
                self.used_name(node.text(), READ, node.start())
            }
            "this" | "identifier_dollar_escaped" => self.b.this(),
            "super" => self.b.base_of_this(),
            "null_literal" => ExprId::NOTHING,
            "true" | "false" => self.b.builtin("bool", &[]),
            "decimal_integer_literal" | "hex_integer_literal" => self.b.builtin("int", &[]),
            "decimal_floating_point_literal" => self.b.builtin("double", &[]),
            "symbol_literal" | "label" => ExprId::UNKNOWN,
            "static_member_shorthand" => self.shorthand(node, node),
            "string_literal" => {
                self.each_of(node.children().flat_map(|piece| children_of(piece, "template_substitution")));
                self.b.builtin("String", &[])
            }
            "list_literal" | "set_or_map_literal" => self.collection(node),
            "record_literal" => {
                let fields = self.arguments(Some(node));
                self.record(&fields, node.start())
            }
            "qualified_name" => self.dotted(node.children()),
            "type" => self.ty(node),
            "call_expression" | "cascade_call_expression" => self.call(node),
            "new_expression" | "const_object_expression" | "constructor_invocation" => {
                let ty = node.child("type").unwrap_or(node);
                let class = self.constructed(ty);
                self.construct(class, node.field("constructor"), node, ty.start())
            }
            "constructor_tearoff" => {
                let class = self.constructed(node);
                self.b.reference(class, node.start());
                class
            }
            "instantiation_expression" => {
                let named = self.field_expr(node, "function");
                let class = self.instantiated(named, node);
                self.b.or(class, named)
            }
            "member_expression" | "null_aware_member_expression" | "index_expression" => self.selection(node, READ),
            "null_aware_index_expression" | "assignable_expression" | "cascade_selector" => self.selection(node, READ),
            "cascade_member_expression" | "cascade_null_aware_member_expression" => self.selection(node, READ),
            "cascade_index_expression" | "cascade_null_aware_index_expression" => self.selection(node, READ),
            "cascade" => self.cascade(node),
            "function_expression" => self.closure(node),
            "parenthesized_expression" | "null_assertion_expression" | "cascade_null_assertion_expression" => {
                self.operand(node)
            }
            "postfix_expression" | "null_aware_expression_element" => self.operand(node),
            "await_expression" => {
                let future = self.operand(node);
                self.b.op(Operation::Await, &[future])
            }
            "throw_expression" => {
                self.operand(node);
                ExprId::NOTHING
            }
            "unary_expression" => {
                let value = operands(node).last().map_or(ExprId::UNKNOWN, |operand| self.expr(operand));
                match node.field("operator").map(Node::text) {
                    Some("-") => self.operator(value, "unary-", &[], node.start()),
                    Some("~") => self.operator(value, "~", &[], node.start()),
                    _ => value,
                }
            }
            "assignment_expression" => {
                node.field("left").map_or(ExprId::UNKNOWN, |place| self.assignment(place, node.field("right")))
            }
            "pattern_assignment" => self.each_of(operands(node).last()),
            "type_cast_expression" => {
                self.operand(node);
                node.child("type_cast").and_then(|cast| self.written_type(cast)).unwrap_or_default()
            }
            "logical_and_expression" | "logical_or_expression" | "type_test_expression" => {
                self.condition(node);
                self.b.builtin("bool", &[])
            }
            "conditional_expression" => {
                let mut values = Vec::new();
                self.branches(node, |w, arm| values.push(w.expr(arm)));
                self.common(&values)
            }
            "switch_expression" => {
                let subject = self.field_expr(node, "condition");
                let cases = children_of(node, "switch_expression_case");
                let values: Vec<_> = cases.map(|case| self.in_block(|w| w.case_value(node, case, subject))).collect();
                self.common(&values)
            }
            "if_null_expression" => {
                let values: Vec<_> = operands(node).map(|operand| self.expr(operand)).collect();
                self.common(&values)
            }
            _ if is_binary(node) => self.binary(node),
            _ => self.each_of(operands(node)),
        }
    }

    /// Walks expressions whose values are not needed.
    pub fn each_of<'t>(&mut self, nodes: impl IntoIterator<Item = Node<'t>>) -> ExprId {
        nodes.into_iter().for_each(|node| _ = self.expr(node));
        ExprId::UNKNOWN
    }

    fn case_value(&mut self, switch: Node<'_>, case: Node<'_>, subject: ExprId) -> ExprId {
        self.guarded_pattern(case, switch.field("condition"), subject);
        operands(case).last().map_or(ExprId::UNKNOWN, |value| self.expr(value))
    }

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let chain = std::iter::successors(Some(node), |node| node.first().filter(|left| is_binary(*left)));
        let chain: Vec<_> = chain.filter(|link| link.start() == node.start()).collect();
        let mut value = chain.last().map_or(ExprId::UNKNOWN, |&innermost| self.operand(innermost));
        for link in chain.into_iter().rev() {
            let right = operands(link).last().map_or(ExprId::UNKNOWN, |right| self.expr(right));
            value = match link.field("operator") {
                Some(operator) if link.kind() != "equality_expression" => {
                    self.operator(value, operator.text(), &[right.into()], operator.start())
                }
                _ => self.b.builtin("bool", &[]),
            };
        }
        value
    }

    /// A name, a member or an index, when it is read or written.
    fn selection(&mut self, node: Node<'_>, space: Space) -> ExprId {
        if let Some(bracket) = node.child("[") {
            let of = self.receiver(node);
            let index = operands(node).last().map_or(ExprId::UNKNOWN, |index| self.expr(index));
            return self.operator(of, if space == READ { "[]" } else { "[]=" }, &[index.into()], bracket.start());
        }
        let name = node.field("property").unwrap_or(node);
        if node.kind() == "assignable_expression" && node.field("object").is_none() {
            return self.used_name(name.text(), space, name.start());
        }
        let of = self.receiver(node);
        self.used_member(of, name.text(), space, name.start())
    }

    pub fn assignment(&mut self, place: Node<'_>, value: Option<Node<'_>>) -> ExprId {
        let mut held = self.selection(place, WRITE);
        // A literal takes its type arguments from its place, as in `(lists[key] ??= []).first`.
        let is_literal = value.is_some_and(|value| value.kind().ends_with("_literal"));
        let value = value.map_or(ExprId::UNKNOWN, |value| self.expr(value));
        // An assignment undoes a promotion.
        if self.b.is_local(place.text()) {
            while let Expr::Narrow { value: declared, .. } = self.b.expr(held) {
                held = declared;
                self.b.refine(place.text(), declared);
            }
        }
        self.b.expect(value, held);
        if is_literal { self.b.or(held, value) } else { self.b.or(value, held) }
    }

    fn collection(&mut self, node: Node<'_>) -> ExprId {
        let (mut args, mut found) = (self.type_arguments(node), Elements::default());
        operands(node).filter(|it| it.kind() != "type_arguments").for_each(|it| self.element(it, &mut found));
        let is_list = node.kind() == "list_literal";
        if args.is_empty() {
            if let ([first, ..], [], false) = (&found.spread[..], &found.values[..], is_list) {
                return *first;
            }
            if !found.keys.is_empty() || (!is_list && found.values.is_empty()) {
                args.push(self.common(&found.keys));
            } else {
                found.values.extend(found.spread.iter().map(|&spread| self.b.element(spread)));
            }
            args.push(self.common(&found.values));
        }
        let name = match args.len() {
            _ if is_list => "List",
            1 => "Set",
            _ => "Map",
        };
        self.b.builtin(name, &args)
    }

    fn element(&mut self, node: Node<'_>, found: &mut Elements) {
        self.nested(node.start(), |w| match node.kind() {
            "map_element" | "null_aware_map_element" => {
                found.keys.push(w.field_expr(node, "key"));
                found.values.push(w.field_expr(node, "value"));
            }
            "spread_element" => found.spread.push(w.field_expr(node, "value")),
            "if_element" => w.branches(node, |w, arm| w.element(arm, found)),
            "for_element" => w.for_loop(node, |w, body| w.element(body, found)),
            _ => found.values.push(w.expr(node)),
        });
    }
}

fn is_binary(node: Node<'_>) -> bool {
    let family = node.kind().split('_').next().filter(|_| node.kind().ends_with("_expression"));
    matches!(family, Some("additive" | "multiplicative" | "shift" | "bitwise" | "relational" | "equality"))
}
