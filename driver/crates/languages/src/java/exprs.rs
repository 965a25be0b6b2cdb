//! Expressions other than calls.

use super::vocabulary::{Operation, Primitive, STRING};
use super::walker::Walker;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, DefId, Expr, ExprId, Name, Space};

/// A name before a dot may be a variable, a type or a package.
const QUALIFIER: Space = Space::FIELD.with(Space::TYPE);

impl Walker<'_> {
    pub fn expr(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node.start(), |walker| walker.value_of(node))
    }

    pub fn field_expr(&mut self, node: Node<'_>, role: &str) -> ExprId {
        node.field(role).map_or(ExprId::UNKNOWN, |inner| self.expr(inner))
    }

    /// An expression in a place of the type `want`.
    pub fn expr_as(&mut self, node: Node<'_>, want: ExprId) -> ExprId {
        if node.kind() == "array_initializer" {
            let element = self.b.element(want);
            node.children().for_each(|item| _ = self.nested(item.start(), |walker| walker.expr_as(item, element)));
            return want;
        }
        let value = self.poly(node);
        self.b.expect(value, want);
        value
    }

    fn value_of(&mut self, node: Node<'_>) -> ExprId {
        let is_suffixed = |suffix: [char; 2]| node.text().ends_with(suffix);
        match node.kind() {
            "identifier" => self.variable(node, Space::FIELD),
            "method_invocation" => self.invocation(node),
            "field_access" => self.field_access(node, Space::FIELD),
            "string_literal" => self.string(node),
            "null_literal" => ExprId::NOTHING,
            "this" => self.b.this(),
            "super" => self.b.base_of_this(),
            "true" | "false" => self.primitive(Primitive::Boolean),
            "character_literal" => self.primitive(Primitive::Char),
            "decimal_integer_literal" | "hex_integer_literal" | "octal_integer_literal" | "binary_integer_literal" => {
                self.primitive(if is_suffixed(['l', 'L']) { Primitive::Long } else { Primitive::Int })
            }
            "decimal_floating_point_literal" | "hex_floating_point_literal" => {
                self.primitive(if is_suffixed(['f', 'F']) { Primitive::Float } else { Primitive::Double })
            }
            "binary_expression" => self.binary(node),
            "parenthesized_expression" | "update_expression" => {
                node.first().map_or(ExprId::UNKNOWN, |inner| self.expr(inner))
            }
            "unary_expression" => {
                let operand = self.field_expr(node, "operand");
                self.b.op(Operation::Arithmetic, &[operand])
            }
            "assignment_expression" => self.assignment(node),
            "object_creation_expression" => self.creation(node),
            "lambda_expression" => self.lambda(node),
            "method_reference" => self.method_reference(node),
            "ternary_expression" => self.ternary(node),
            "switch_expression" => self.switch(node),
            "cast_expression" => {
                let parts: Vec<_> = node.fields("type").map(|ty| self.ty(ty)).collect();
                let ty = self.b.intersection(&parts);
                self.initial_value(node, ty);
                ty
            }
            "instanceof_expression" => {
                let (tested, ty) = (self.field_expr(node, "left"), self.field_type(node, "right"));
                self.declare(node.field("name"), ty);
                node.fields("pattern").for_each(|pattern| self.pattern(pattern, tested));
                self.primitive(Primitive::Boolean)
            }
            "array_access" => {
                let array = self.field_expr(node, "array");
                self.field_expr(node, "index");
                self.b.element(array)
            }
            "array_creation_expression" => {
                let element = self.field_type(node, "type");
                let ty = self.with_dimensions(element, node);
                node.fields("dimensions").for_each(|size| _ = self.expr(size));
                self.initial_value(node, ty);
                ty
            }
            "class_literal" => {
                let ty = node.first().map_or(ExprId::UNKNOWN, |ty| self.ty(ty));
                self.b.builtin("Class", &[ty])
            }
            "element_value_pair" => self.field_expr(node, "value"),
            "element_value_array_initializer" => {
                let items: Vec<_> = node.children().map(|item| Arg::from(self.expr(item))).collect();
                self.b.record(&items, ExprId::UNKNOWN)
            }
            kind => {
                match kind {
                    "type_pattern" | "record_pattern" => self.pattern(node, ExprId::UNKNOWN),
                    "annotation" | "marker_annotation" => _ = self.annotation(node),
                    _ => self.statements(node),
                }
                ExprId::UNKNOWN
            }
        }
    }

    fn string(&mut self, node: Node<'_>) -> ExprId {
        let (ty, quoted) = (self.b.builtin(STRING, &[]), node.text());
        match quoted.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(quoted) {
            text if text.contains('\\') => self.b.string(&text.replace("\\\\", "\\"), ty),
            text => self.b.string(text, ty),
        }
    }

    /// A variable keeps its type, and a trace finds each value that it is given.
    fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let place = self.field_expr(node, "left");
        let (Some(left), Some(right)) = (node.field("left"), node.field("right")) else { return place };
        let (given, ty) = (self.expr_as(right, place), self.b.facts().typed(place));
        let is_plain = node.field("operator").is_some_and(|operator| operator.kind() == "=");
        if left.kind() == "identifier" && self.b.is_local(left.text()) {
            let source = if is_plain { self.b.union(&[place, given]) } else { self.b.concat(&[place, given], ty) };
            let value = self.b.sourced(ty, source);
            self.b.refine(left.text(), value);
        } else if left.field("object").is_none_or(|object| object.kind() == "this") {
            let name = Name::of(left.field("field").unwrap_or(left).text());
            if let Some(&field) = self.fields.get(&(self.scope, name)) {
                self.b.widen(field, if is_plain { given } else { ExprId::UNKNOWN });
            }
        }
        ty
    }

    /// What stands before a dot or `::`.
    pub fn qualifier(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" | "type_identifier" => self.variable(node, QUALIFIER),
            "field_access" | "scoped_type_identifier" => {
                self.nested(node.start(), |walker| walker.field_access(node, QUALIFIER))
            }
            "generic_type" | "array_type" => {
                let ty = self.ty(node);
                self.b.type_of(ty)
            }
            _ => self.expr(node),
        }
    }

    /// The receiver of a field access, a call or a method reference, which may be written `Type.super`.
    pub fn receiver(&mut self, node: Node<'_>) -> ExprId {
        let Some(object) = node.first() else { return ExprId::UNKNOWN };
        if node.children().nth(1).is_none_or(|second| second.kind() != "super") {
            return self.qualifier(object);
        }
        match self.enclosing_class(object) {
            Some(class) => self.b.intern(Expr::Super(class)),
            None => self.unmarked_type(object),
        }
    }

    fn field_access(&mut self, node: Node<'_>, space: Space) -> ExprId {
        let (Some(object), Some(name)) = (node.first(), node.children().last()) else { return ExprId::UNKNOWN };
        if name.kind() == "this" {
            return self.enclosing_class(object).map_or(ExprId::UNKNOWN, |class| self.b.intern(Expr::This(class)));
        }
        let receiver = self.receiver(node);
        let member = self.b.member(receiver, name.text(), space);
        self.b.reference(member, name.start());
        member
    }

    /// The class around this point that `written` names.
    fn enclosing_class(&self, written: Node<'_>) -> Option<DefId> {
        let (facts, name) = (self.b.facts(), Name::of(written.field("field").unwrap_or(written).text()));
        let around = std::iter::successors(Some(self.scope), |&def| Some(facts.def(def).parent));
        around
            .take_while(|&def| def != DefId::FILE)
            .find(|&def| facts.def(def).name == name && facts.def(def).kind.is_type())
    }

    /// A chain of operators leans left, and is walked without recursion.
    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let chain = std::iter::successors(Some(node), |node| node.field("left"));
        let chain: Vec<_> = chain.take_while(|node| node.kind() == "binary_expression").collect();
        let text = self.b.builtin(STRING, &[]);
        let mut left = chain.last().map_or(ExprId::UNKNOWN, |&innermost| self.field_expr(innermost, "left"));
        for &step in chain.iter().rev() {
            let right = self.field_expr(step, "right");
            left = match step.field("operator").map_or("", Node::kind) {
                "+" => {
                    let is_text = [left, right].iter().any(|&part| self.b.facts().typed(part) == text);
                    let ty = if is_text { text } else { self.b.op(Operation::Plus, &[left, right]) };
                    self.b.concat(&[left, right], ty)
                }
                "-" | "*" | "/" | "%" | "&" | "|" | "^" => self.b.op(Operation::Arithmetic, &[left, right]),
                "<<" | ">>" | ">>>" => self.b.op(Operation::Arithmetic, &[left]),
                _ => self.primitive(Primitive::Boolean),
            };
        }
        left
    }

    fn ternary(&mut self, first: Node<'_>) -> ExprId {
        let (mut values, mut next) = (Vec::new(), Some(first));
        self.b.open_block();
        while let Some(node) = next.filter(|node| node.kind() == "ternary_expression") {
            self.field_expr(node, "condition");
            values.push(self.field_expr(node, "consequence"));
            next = node.field("alternative");
        }
        values.extend(next.map(|last| self.expr(last)));
        self.b.close_block();
        self.conditional(first, &values)
    }
}
