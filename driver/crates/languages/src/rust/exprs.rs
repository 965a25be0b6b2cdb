//! Expressions other than calls.

use super::vocabulary::Operation;
use super::walker::{Walker, identifier};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Expr, ExprId, Head, Kind, Name, Space};

/// Operators with their methods. Outside the repo the first kind may give any type, and the second keeps its operand's.
const ARITHMETIC: [(&str, &str); 4] = [("+", "add"), ("-", "sub"), ("*", "mul"), ("/", "div")];
const BITWISE: [(&str, &str); 6] =
    [("%", "rem"), ("&", "bitand"), ("|", "bitor"), ("^", "bitxor"), ("<<", "shl"), (">>", "shr")];

impl Walker<'_> {
    pub fn expr(&mut self, node: Node<'_>) -> ExprId {
        self.expr_as(node, ExprId::UNKNOWN)
    }

    pub fn field_expr(&mut self, node: Node<'_>, role: &str) -> ExprId {
        node.field(role).map_or(ExprId::UNKNOWN, |inner| self.expr(inner))
    }

    /// The value of an expression whose place expects a `want`.
    pub fn expr_as(&mut self, node: Node<'_>, want: ExprId) -> ExprId {
        self.nested(node.start(), |walker| walker.value(node, want))
    }

    fn value(&mut self, node: Node<'_>, want: ExprId) -> ExprId {
        match node.kind() {
            "self" => self.b.name("self", Space::VALUE),
            "identifier" if node.text() == "Self" => self.b.this(),
            "identifier" | "metavariable" if self.b.is_local(identifier(node)) => self.path(node, Space::VALUE),
            "identifier" | "scoped_identifier" => {
                let named = self.path(node, Space::VALUE);
                self.refer(named, node.start());
                named
            }
            "field_expression" => {
                let of = self.field_expr(node, "value");
                node.field("field").map_or(ExprId::UNKNOWN, |name| self.field(of, name))
            }
            "call_expression" => self.call(node, want),
            "struct_expression" => self.struct_literal(node),
            "macro_invocation" => self.macro_invocation(node),
            "generic_function" => self.field_expr(node, "function"),
            "closure_expression" => {
                let closure = self.closure(node, ExprId::UNKNOWN);
                self.b.expect(closure, want);
                closure
            }
            "string_literal" | "raw_string_literal" => self.string(node.text()),
            "boolean_literal" => self.b.builtin("bool", &[]),
            "char_literal" => self.b.builtin("char", &[]),
            "integer_literal" => self.number(node, &['i', 'u'], "{integer}"),
            "float_literal" => self.number(node, &['f'], "f64"),
            "binary_expression" => self.binary(node),
            "unary_expression" => self.unary(node),
            "try_expression" => self.operation(Operation::Try, node),
            "await_expression" => self.operation(Operation::Await, node),
            "index_expression" => self.index(node),
            "assignment_expression" => self.assignment(node),
            "type_cast_expression" => {
                let (value, written) = (self.field_expr(node, "value"), self.field_type(node, "type"));
                if node.field("type").is_some_and(|ty| ty.text().starts_with('*') && ty.text().ends_with(" _")) {
                    self.b.op(Operation::Cast, &[written, value])
                } else {
                    written
                }
            }
            "tuple_expression" | "unit_expression" => {
                let items = self.operands(node);
                self.b.tuple(&items)
            }
            "array_expression" => self.collection("Slice", node),
            "range_expression" => self.collection("Range", node),
            "reference_expression" | "parenthesized_expression" | "unsafe_block" | "const_block" | "else_clause" => {
                node.children().last().map_or(ExprId::UNKNOWN, |inner| self.expr_as(inner, want))
            }
            "async_block" => {
                let output = node.child("block").map_or(ExprId::UNKNOWN, |block| self.expr(block));
                self.b.builtin("Future", &[output])
            }
            "block" if node.first().is_some_and(|first| first.kind() == "label") => self.breakable(node, node, want),
            "block" => self.block(|walker| walker.statements(node, want)),
            "if_expression" => self.conditional(node, want),
            "match_expression" => self.match_expression(node, want),
            "let_condition" => {
                self.bind_pattern(node, |_, value| value);
                ExprId::UNKNOWN
            }
            "for_expression" => self.block(|walker| {
                walker.bind_pattern(node, |walker, iterable| walker.b.element(iterable));
                walker.field_expr(node, "body");
                ExprId::NOTHING
            }),
            "while_expression" => self.block(|walker| {
                walker.operands(node);
                ExprId::NOTHING
            }),
            "return_expression" => self.return_expression(node),
            "loop_expression" => node.field("body").map_or(ExprId::UNKNOWN, |body| self.breakable(node, body, want)),
            "break_expression" => {
                let given = node.children().find(|part| part.kind() != "label").map(|value| self.expr(value));
                let label = label(node);
                let left = self.breaks.iter_mut().rfind(|(open, _)| label == Name::NONE || *open == label);
                left.into_iter().for_each(|(_, values)| values.extend(given));
                ExprId::NOTHING
            }
            "ERROR" => self.statements(node, ExprId::UNKNOWN),
            "label" | "token_tree" => ExprId::UNKNOWN,
            _ => {
                self.operands(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// The field `name` of `of`, marked as used unless it is a tuple's.
    pub fn field(&mut self, of: ExprId, name: Node<'_>) -> ExprId {
        let field = self.b.member(of, identifier(name), Space::FIELD);
        if name.kind() != "integer_literal" {
            self.b.reference(field, name.start());
        }
        field
    }

    /// The values of the expressions directly inside `node`.
    pub fn operands(&mut self, node: Node<'_>) -> Vec<ExprId> {
        node.children().filter(|child| child.kind() != "attribute_item").map(|child| self.expr(child)).collect()
    }

    fn block(&mut self, walk: impl FnOnce(&mut Self) -> ExprId) -> ExprId {
        self.b.open_block();
        let value = walk(self);
        self.b.close_block();
        value
    }

    /// A `loop` or a labelled block, which gives the value of a `break` that leaves it.
    fn breakable(&mut self, node: Node<'_>, body: Node<'_>, want: ExprId) -> ExprId {
        self.breaks.push((label(node), Vec::new()));
        let last = self.block(|walker| walker.statements(body, want));
        let (_, mut values) = self.breaks.pop().unwrap_or_default();
        values.extend((node.kind() == "block").then_some(last));
        self.same(&values)
    }

    fn bind_pattern(&mut self, node: Node<'_>, matched: impl FnOnce(&mut Self, ExprId) -> ExprId) {
        let value = self.field_expr(node, "value");
        let value = matched(self, value);
        node.field("pattern").into_iter().for_each(|pattern| self.pattern(pattern, value));
    }

    fn number(&mut self, node: Node<'_>, suffixes: &[char], otherwise: &str) -> ExprId {
        self.b.builtin(node.text().find(suffixes).map_or(otherwise, |at| &node.text()[at..]), &[])
    }

    fn collection(&mut self, name: &str, node: Node<'_>) -> ExprId {
        let mut elements = self.operands(node);
        if node.field("length").is_some() {
            elements.pop();
        }
        let element = self.same(&elements);
        self.b.builtin(name, &[element])
    }

    fn operation(&mut self, op: Operation, node: Node<'_>) -> ExprId {
        let operand = node.first().map_or(ExprId::UNKNOWN, |inner| self.expr(inner));
        if operand.is_known() { self.b.op(op, &[operand]) } else { operand }
    }

    fn unary(&mut self, node: Node<'_>) -> ExprId {
        match node.text().as_bytes() {
            [b'*', b'*', ..] => self.operation(Operation::Deref, node),
            [b'*', ..] if node.text() != "*self" => self.operation(Operation::Star, node),
            text => {
                let operand = node.first().map_or(ExprId::UNKNOWN, |inner| self.expr(inner));
                match text {
                    [b'-', ..] => self.operator("neg", operand, &[]),
                    [b'!', ..] => self.operator("not", operand, &[]),
                    _ => operand,
                }
            }
        }
    }

    /// An operator that gives the type of its first operand, except where the repo's impl says otherwise.
    fn operator(&mut self, method: &str, first: ExprId, others: &[Arg]) -> ExprId {
        if !first.is_known() {
            return first;
        }
        let method = self.b.member(first, method, Space::VALUE);
        let call = self.b.invoke(method, others);
        self.b.op(Operation::Operator, &[call, first])
    }

    fn index(&mut self, node: Node<'_>) -> ExprId {
        let operands = self.operands(node);
        match operands[..] {
            [of, at] => {
                let element = self.b.op(
                    if node.child("range_expression").is_some() { Operation::Deref } else { Operation::Index },
                    &[of],
                );
                let method = self.b.member(of, "index", Space::VALUE);
                let call = self.b.invoke(method, &[at.into()]);
                self.b.op(Operation::Operator, &[call, element])
            }
            _ => ExprId::UNKNOWN,
        }
    }

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let is_binary = |left: &Node<'_>| left.kind() == "binary_expression";
        let chain: Vec<_> = std::iter::successors(Some(node), |link| link.field("left").filter(is_binary)).collect();
        let mut value = chain.last().map_or(ExprId::UNKNOWN, |&first| self.field_expr(first, "left"));
        for &link in chain.iter().rev() {
            let right = self.field_expr(link, "right");
            let operator = link.field("operator").map_or("", Node::kind);
            let method_in =
                |table: &[(&str, &'static str)]| table.iter().find(|row| row.0 == operator).map(|row| row.1);
            value = if let Some(method) = method_in(&ARITHMETIC) {
                let method = self.b.member(value, method, Space::VALUE);
                self.b.invoke(method, &[right.into()])
            } else if let Some(method) = method_in(&BITWISE) {
                self.operator(method, value, &[right.into()])
            } else {
                self.b.builtin("bool", &[])
            };
        }
        value
    }

    /// A variable keeps its type, but an assignment may be the first to tell all of it.
    fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let before = self.field_expr(node, "left");
        let value = node.field("right").map_or(ExprId::UNKNOWN, |right| self.expr_as(right, before));
        match node.field("left") {
            Some(places) if places.kind() == "tuple_expression" && places.child("range_expression").is_none() => {
                for (index, place) in places.children().enumerate() {
                    let item = self.b.item(value, index);
                    self.assign(place, item);
                }
            }
            Some(place) if place.kind() == "field_expression" => self.store(before, value),
            place => place.into_iter().for_each(|place| self.assign(place, value)),
        }
        ExprId::NOTHING
    }

    /// Writes `value` to a field, if it is a path, which may name a function.
    pub fn store(&mut self, field: ExprId, value: ExprId) {
        if matches!(self.b.expr(value), Expr::Name { .. } | Expr::Member { space: Space::VALUE, .. } | Expr::Def(_)) {
            self.b.assigns(field, value);
        }
    }

    fn assign(&mut self, place: Node<'_>, value: ExprId) {
        let name = identifier(place);
        if place.kind() == "identifier" && self.b.is_local(name) {
            let before = self.b.name(name, Space::VALUE);
            let known = self.same(&[before, value]);
            self.b.refine(name, known);
        }
    }

    fn conditional(&mut self, node: Node<'_>, want: ExprId) -> ExprId {
        let (mut values, mut next) = (Vec::new(), Some(node));
        while let Some(branch) = next.filter(|branch| branch.kind() == "if_expression") {
            values.push(self.block(|walker| {
                walker.field_expr(branch, "condition");
                branch.field("consequence").map_or(ExprId::UNKNOWN, |block| walker.expr_as(block, want))
            }));
            next = branch.field("alternative").and_then(Node::first);
        }
        let Some(otherwise) = next else { return ExprId::NOTHING };
        values.push(self.expr_as(otherwise, want));
        self.same(&values)
    }

    fn match_expression(&mut self, node: Node<'_>, want: ExprId) -> ExprId {
        let matched = self.field_expr(node, "value");
        let arm_value = |arm: Node<'_>| {
            self.block(|walker| {
                for part in arm.field("pattern").into_iter().flat_map(Node::children) {
                    if part.role() == "condition" {
                        walker.expr(part);
                    } else {
                        walker.pattern(part, matched);
                    }
                }
                arm.field("value").map_or(ExprId::UNKNOWN, |value| walker.expr_as(value, want))
            })
        };
        let values: Vec<_> = node.field("body").into_iter().flat_map(Node::children).map(arm_value).collect();
        self.same(&values)
    }

    fn return_expression(&mut self, node: Node<'_>) -> ExprId {
        let want = self.b.facts().def(self.b.current()).ty;
        let value = node.first().map(|value| self.expr_as(value, want));
        // A closure's type follows from its body alone.
        value.filter(|_| want.is_known()).into_iter().for_each(|value| self.b.returned(value));
        ExprId::NOTHING
    }

    /// A closure, whose parameters hold `otherwise` if nothing says what they are.
    pub fn closure(&mut self, node: Node<'_>, otherwise: ExprId) -> ExprId {
        self.b.open(Head::anonymous(Kind::Function, node.start()));
        let params = node.field("parameters").into_iter().flat_map(Node::tokens);
        params.filter(|param| !matches!(param.kind(), "|" | ",")).for_each(|param| self.parameter(param, otherwise));
        let written = self.field_type(node, "return_type");
        self.b.typed(written);
        let value = node.field("body").map_or(ExprId::UNKNOWN, |body| self.expr_as(body, written));
        let result = if node.child("async").is_some() { self.b.builtin("Future", &[value]) } else { value };
        self.b.returned(result);
        self.b.close()
    }
}

fn label(node: Node<'_>) -> Name {
    node.child("label").map_or(Name::NONE, |label| Name::of(label.text()))
}
