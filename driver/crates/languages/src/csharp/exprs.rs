//! Expressions.

use super::types::{identifier, name_of, with_arity};
use super::vocabulary::{ARRAY, Operation};
use super::walker::Walker;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{ExprId, Name, Space};

/// The keyword for the type of a numeric literal.
fn number_type(literal: Node<'_>) -> &'static str {
    let text = literal.text();
    let has = |letter: u8| text.bytes().rev().take(2).any(|byte| byte.eq_ignore_ascii_case(&letter));
    match literal.kind() {
        "real_literal" if has(b'f') => "float",
        "real_literal" if has(b'm') => "decimal",
        "real_literal" => "double",
        _ => [["int", "long"], ["uint", "ulong"]][usize::from(has(b'u'))][usize::from(has(b'l'))],
    }
}

/// The name that a field of a tuple or an anonymous object takes from its value.
fn implied_name(value: Node<'_>) -> Option<Name> {
    match value.kind() {
        "identifier" => Some(name_of(value)),
        "member_access_expression" => value.field("name").map(name_of),
        _ => None,
    }
}

impl Walker<'_> {
    pub fn expr(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node.start(), |walker| walker.value(node))
    }

    pub fn field_expr(&mut self, node: Node<'_>, role: &str) -> ExprId {
        node.field(role).map_or(ExprId::UNKNOWN, |child| self.expr(child))
    }

    pub fn last_expr(&mut self, node: Node<'_>) -> ExprId {
        node.children().last().map_or(ExprId::UNKNOWN, |child| self.expr(child))
    }

    pub fn operands(&mut self, node: Node<'_>) {
        node.children().for_each(|child| _ = self.expr(child));
    }

    fn value(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" if self.b.is_local(identifier(node)) => self.b.name(identifier(node), Space::VALUE),
            "identifier" | "generic_name" => self.read(None, node),
            "member_access_expression" | "member_binding_expression" => {
                let receiver = self.receiver(node);
                node.field("name").map_or(ExprId::UNKNOWN, |name| self.read(Some(receiver), name))
            }
            "qualified_name" | "alias_qualified_name" => self.type_name(node, "").0,
            "predefined_type" => {
                let ty = self.ty(node);
                self.b.type_of(ty)
            }
            "conditional_access_expression" => {
                let accessed = self.field_expr(node, "condition");
                let outer = std::mem::replace(&mut self.accessed, accessed);
                let value = self.last_expr(node);
                self.accessed = outer;
                value
            }
            "this" => self.b.this(),
            "base" => self.b.base_of_this(),
            "invocation_expression" => self.invocation(node),
            "element_access_expression" | "element_binding_expression" => {
                let receiver = self.receiver(node);
                self.index(receiver, node.field("subscript").unwrap_or(node))
            }
            "object_creation_expression" => self.creation(node),
            "implicit_object_creation_expression" => self.targeted_creation(node),
            "initializer_expression" | "collection_expression" => self.collection(node),
            "lambda_expression" | "anonymous_method_expression" => self.lambda(node),
            "anonymous_object_creation_expression" => self.anonymous_object(node),
            "array_creation_expression" | "stackalloc_expression" => {
                let ty = self.field_type(node, "type");
                self.fill(node.child("initializer_expression"), ty);
                node.child("initializer_expression").map_or(ty, |items| self.with_strings(items, ty))
            }
            "implicit_array_creation_expression" | "implicit_stackalloc_expression" => {
                let items: Vec<_> = node.children().flat_map(Node::children).map(|item| self.expr(item)).collect();
                let element = items.iter().copied().find(|&item| item != ExprId::NOTHING).unwrap_or_default();
                let array = self.b.builtin(ARRAY, &[element]);
                self.b.record(&items.into_iter().map(Into::into).collect::<Vec<_>>(), array)
            }
            "tuple_expression" => {
                let item = |it: Node<'_>| (it.field("name").or(it.first()).and_then(implied_name), self.last_expr(it));
                let items: Vec<_> = node.children().map(item).collect();
                self.tuple(&items, node.start())
            }
            "with_expression" => {
                let record = node.tokens().next().map_or(ExprId::UNKNOWN, |record| self.expr(record));
                for change in node.children().filter(|child| child.kind() == "with_initializer") {
                    self.set_member(record, change);
                }
                record
            }
            "assignment_expression" => self.assignment(node),
            "binary_expression" => self.binary(node),
            "conditional_expression" => {
                self.field_expr(node, "condition");
                let arms = [self.field_expr(node, "consequence"), self.field_expr(node, "alternative")];
                self.either(&arms, node.start())
            }
            "switch_expression" => self.switch(node),
            "query_expression" => self.in_block(|walker| walker.query(node)),
            "cast_expression" | "as_expression" => {
                let (value, ty) = if node.kind() == "as_expression" { ("left", "right") } else { ("value", "type") };
                let (value, ty) = (self.field_expr(node, value), self.field_type(node, ty));
                self.b.expect(value, ty);
                ty
            }
            "is_expression" => {
                self.field_expr(node, "left");
                self.field_type(node, "right");
                self.keyword_type("bool")
            }
            "is_pattern_expression" => {
                let tested = self.field_expr(node, "expression");
                node.field("pattern").into_iter().for_each(|pattern| self.pattern(pattern, tested));
                self.keyword_type("bool")
            }
            "await_expression" => {
                let task = self.inner(node);
                self.awaited(task)
            }
            "default_expression" => self.field_type(node, "type"),
            "typeof_expression" | "sizeof_expression" => {
                self.field_type(node, "type");
                self.b.builtin(if node.kind() == "typeof_expression" { "Type" } else { "Int32" }, &[])
            }
            "parenthesized_expression"
            | "arrow_expression_clause"
            | "checked_expression"
            | "ref_expression"
            | "prefix_unary_expression"
            | "postfix_unary_expression"
            | "expression_element"
            | "collection_element" => self.inner(node),
            "null_literal" | "throw_expression" => {
                self.operands(node);
                ExprId::NOTHING
            }
            "interpolated_string_expression" | "string_literal" | "verbatim_string_literal" | "raw_string_literal" => {
                self.string(node)
            }
            "integer_literal" | "real_literal" => self.keyword_type(number_type(node)),
            "boolean_literal" => self.keyword_type("bool"),
            "character_literal" => self.keyword_type("char"),
            _ => {
                self.operands(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// The one operand of `node`.
    fn inner(&mut self, node: Node<'_>) -> ExprId {
        node.first().or_else(|| node.child("this")).map_or(ExprId::UNKNOWN, |operand| self.expr(operand))
    }

    /// The value whose member or element `access` takes.
    pub fn receiver(&mut self, access: Node<'_>) -> ExprId {
        access.field("expression").map_or(self.accessed, |receiver| self.expr(receiver))
    }

    /// A name that is not called.
    fn read(&mut self, receiver: Option<ExprId>, name: Node<'_>) -> ExprId {
        let args = self.type_arguments(name);
        let mut find = |text: &str| {
            let found = match receiver {
                Some(receiver) => self.b.member(receiver, text, Space::ALL),
                None => self.look_up(text, Space::ALL),
            };
            self.b.reference(found, name.start());
            found
        };
        let found = find(&with_arity(identifier(name), args.len()));
        if args.is_empty() {
            return found;
        }
        let ty = self.instance(found, &args);
        self.b.type_of(ty)
    }

    fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let Some(left) = node.field("left") else { return ExprId::UNKNOWN };
        if matches!(left.kind(), "declaration_expression" | "tuple_expression") {
            let value = self.field_expr(node, "right");
            self.store(left, value);
            return value;
        }
        let (place, value) = (self.expr(left), self.field_expr(node, "right"));
        self.b.expect(value, place);
        self.write_field(left, value);
        place
    }

    /// A chain of operators nests to the left, and can be long.
    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let lefts = std::iter::successors(Some(node), |it| it.field("left").filter(|left| left.kind() == node.kind()));
        let chain: Vec<_> = lefts.collect();
        let first = chain.last().map_or(ExprId::UNKNOWN, |&innermost| self.field_expr(innermost, "left"));
        chain.into_iter().rev().fold(first, |left, link| {
            let right = self.field_expr(link, "right");
            match link.field("operator").map_or("", Node::text) {
                "??" => {
                    self.b.expect(right, left);
                    self.b.or(left, right)
                }
                "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => self.keyword_type("bool"),
                operator => {
                    let own = self.b.member(left, &format!("operator {operator}"), Space::VALUE);
                    let call = self.b.invoke(own, &[left.into(), right.into()]);
                    let value = self.b.op(Operation::Arithmetic, &[call, left, right]);
                    if operator == "+" { self.b.concat(&[left, right], value) } else { value }
                }
            }
        })
    }

    fn switch(&mut self, node: Node<'_>) -> ExprId {
        let tested = node.tokens().next().map_or(ExprId::UNKNOWN, |tested| self.expr(tested));
        let arms = node.children().filter(|arm| arm.kind() == "switch_expression_arm").map(|arm| {
            self.in_block(|walker| {
                arm.first().into_iter().for_each(|pattern| walker.pattern(pattern, tested));
                let results = arm.tokens().skip(1).filter(|part| part.kind() != "=>");
                results.fold(ExprId::UNKNOWN, |_, part| walker.expr(part))
            })
        });
        let arms: Vec<_> = arms.collect();
        self.either(&arms, node.start())
    }

    fn anonymous_object(&mut self, node: Node<'_>) -> ExprId {
        let (mut fields, mut name, mut tokens) = (Vec::new(), None, node.tokens().peekable());
        while let Some(token) = tokens.next() {
            if tokens.peek().is_some_and(|next| next.kind() == "=") {
                name = Some(name_of(token));
            } else if !matches!(token.kind(), "new" | "{" | "=" | "," | "}") {
                fields.push((name.take().or_else(|| implied_name(token)), self.expr(token)));
            }
        }
        self.anonymous_type(&fields, node.start())
    }
}
