//! Expressions other than calls and branches.

use super::vocabulary::{CALLEE, Operation, TARGET, VARIABLE};
use super::walker::{Walker, after, word};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Expr, ExprId, Head, Kind, Name};

pub fn is_binary(node: Node<'_>) -> bool {
    let operations = ["additive", "multiplicative", "range", "infix", "elvis", "comparison", "equality"];
    node.kind().strip_suffix("_expression").is_some_and(|kind| operations.contains(&kind))
}

/// The function that an operator stands for.
fn operator_function(operator: &str) -> Option<&'static str> {
    Some(match operator {
        "+" | "+=" => "plus",
        "-" | "-=" => "minus",
        "*" | "*=" => "times",
        "/" | "/=" => "div",
        "%" | "%=" => "rem",
        ".." => "rangeTo",
        "..<" => "rangeUntil",
        "<" | ">" | "<=" | ">=" => "compareTo",
        _ => return None,
    })
}

impl Walker<'_> {
    pub fn expr(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node.start(), |walker| walker.value_of(node))
    }

    /// An expression in a place of the type `want`.
    pub fn expr_as(&mut self, node: Node<'_>, want: ExprId) -> ExprId {
        let value = self.expr(node);
        self.b.expect(value, want);
        value
    }

    fn value_of(&mut self, node: Node<'_>) -> ExprId {
        let class = match node.kind() {
            "simple_identifier" | "interpolated_identifier" | "type_identifier" => return self.variable(node),
            "call_expression" | "navigation_expression" | "indexing_expression" | "postfix_expression" => {
                return self.chain(node, &[]);
            }
            "string_literal" => return self.string(node),
            "collection_literal" => {
                let items: Vec<_> = node.children().map(|item| Arg::from(self.expr(item))).collect();
                return self.b.record(&items, ExprId::UNKNOWN);
            }
            "integer_literal" | "hex_literal" | "bin_literal" | "unsigned_literal" => "Int",
            "long_literal" => "Long",
            "real_literal" if node.text().ends_with(['f', 'F']) => "Float",
            "real_literal" => "Double",
            "boolean_literal" => "Boolean",
            "character_literal" => "Char",
            "null_literal" => return ExprId::NOTHING,
            "check_expression" | "conjunction_expression" | "disjunction_expression" => {
                self.condition(node);
                "Boolean"
            }
            "this_expression" => return self.this(node),
            "super_expression" => {
                let named = self.type_in(node);
                return if named.is_known() { named } else { self.b.base_of_this() };
            }
            "prefix_expression" => return self.prefixed(node, &[]),
            "as_expression" => return self.cast(node),
            "lambda_literal" => return self.lambda(node, Name::NONE),
            "anonymous_function" => {
                let head = Head::anonymous(Kind::Function, node.start());
                return self.define(head, Name::NONE, |walker, _| walker.signature_and_body(node));
            }
            "callable_reference" => {
                let qualifier = node.child("type_identifier").map(|qualifier| self.variable(qualifier));
                return self.callable_reference(qualifier, node);
            }
            "object_literal" => return self.anonymous_object(node, None),
            "if_expression" => return self.if_chain(node, &[]),
            "when_expression" => return self.when(node),
            "try_expression" => return self.attempt(node),
            "jump_expression" => {
                if let Some(value) = node.children().find(|part| part.kind() != "label") {
                    let value =
                        self.expr_as(value, if node.child("return").is_some() { self.result } else { ExprId::UNKNOWN });
                    self.returns.extend(node.child("label").map(|label| (Name::of(word(label)), value)));
                }
                return ExprId::NOTHING;
            }
            _ if is_binary(node) => return self.binary(node, &[]),
            _ => return self.statement(node),
        };
        self.b.builtin(class, &[])
    }

    fn statement(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "assignment" => self.assignment(node),
            "function_declaration" => self.function(node),
            "class_declaration" | "object_declaration" | "companion_object" => self.class(node),
            "secondary_constructor" => self.secondary_constructor(node),
            "anonymous_initializer" => self.initialiser(node, |walker| _ = walker.statements(node)),
            "enum_entry" => self.enum_entry(node),
            "type_alias" => self.alias(node),
            "for_statement" | "while_statement" | "do_while_statement" => self.repetition(node),
            "annotation" | "file_annotation" => _ = self.annotation(node),
            _ => return self.statements(node),
        }
        ExprId::UNKNOWN
    }

    /// `"/users/$id"` is the text of its parts.
    fn string(&mut self, node: Node<'_>) -> ExprId {
        let ty = self.b.builtin("String", &[]);
        let read = |part: Node<'_>| match part.kind().starts_with("interpolated") {
            true => self.expr(part),
            false => self.b.string(part.text(), ty),
        };
        let is_mark = |part: &Node<'_>| part.kind().starts_with("interpolation");
        match node.children().filter(|part| !is_mark(part)).map(read).collect::<Vec<_>>()[..] {
            [] => self.b.string("", ty),
            [only] if node.first().is_some_and(|part| part.kind() == "string_content") => only,
            ref parts => self.b.concat(parts, ty),
        }
    }

    /// An argument. In `context[Job]`, the name of a class means its companion.
    pub fn operand(&mut self, node: Node<'_>) -> ExprId {
        let value = self.expr(node);
        let may_be_class = node.kind() == "simple_identifier"
            && node.text().starts_with(char::is_uppercase)
            && node.text().contains(char::is_lowercase);
        if may_be_class { self.b.op(Operation::Object, &[value]) } else { value }
    }

    fn variable(&mut self, name: Node<'_>) -> ExprId {
        match word(name) {
            "this" => self.this(name),
            text => self.local(text).unwrap_or_else(|| self.read(None, name)),
        }
    }

    /// A property, an object or a qualifier, marked as a reference.
    pub fn read(&mut self, receiver: Option<ExprId>, name: Node<'_>) -> ExprId {
        let found = self.look_up(receiver, word(name), VARIABLE);
        self.b.reference(found, name.start());
        found
    }

    fn this(&mut self, node: Node<'_>) -> ExprId {
        let Some(label) = node.first().map(|label| Name::of(word(label))) else {
            let scope = self.here();
            return self.b.op(Operation::This, &[scope]);
        };
        let Some(&(_, def)) = self.labels.iter().rfind(|(name, _)| *name == label) else { return ExprId::UNKNOWN };
        let scope = self.b.intern(Expr::Super(def));
        self.b.op(Operation::Receiver, &[scope])
    }

    /// An operator's function is marked as a reference, since most operators run no function and are no call sites.
    pub fn operator(&mut self, receiver: ExprId, name: &str, operands: &[Arg], at: u32) -> ExprId {
        if !receiver.is_known() {
            return receiver;
        }
        let function = self.look_up(Some(receiver), name, CALLEE);
        let call = self.b.invoke(function, operands);
        let chosen = self.b.op(Operation::Chosen, &[call]);
        self.b.reference(chosen, at);
        call
    }

    /// `tail` holds the suffixes that belong to the operand. See [`Walker::chain`].
    pub fn prefixed(&mut self, node: Node<'_>, tail: &[Node<'_>]) -> ExprId {
        let (Some(mark), Some(operand)) = (node.tokens().next(), node.children().last()) else {
            return ExprId::UNKNOWN;
        };
        let value = self.chain(operand, tail);
        match mark.kind() {
            "!" => self.b.builtin("Boolean", &[]),
            "-" => {
                let negated = self.operator(value, "unaryMinus", &[], mark.start());
                self.b.or(negated, value)
            }
            _ => value,
        }
    }

    /// A chain of operators leans left, and is walked without recursion.
    pub fn binary(&mut self, node: Node<'_>, tail: &[Node<'_>]) -> ExprId {
        let chain: Vec<_> =
            std::iter::successors(Some(node), |node| node.first().filter(|&left| is_binary(left))).collect();
        let text = self.b.builtin("String", &[]);
        let mut left =
            chain.last().and_then(|innermost| innermost.first()).map_or(ExprId::UNKNOWN, |first| self.expr(first));
        for (index, step) in chain.iter().enumerate().rev() {
            let (Some(mark), Some(right)) = (step.tokens().nth(1), step.children().last()) else { continue };
            let right = self.chain(right, if index == 0 { tail } else { &[] });
            left = match mark.kind() {
                "+" if self.b.facts().typed(left) == text => self.b.concat(&[left, right], text),
                "?:" => self.either(&[left, right]),
                "simple_identifier" => {
                    let function = self.look_up(Some(left), word(mark), CALLEE);
                    self.b.call(function, &[right.into()], mark.start())
                }
                operator => {
                    let result = operator_function(operator)
                        .map(|name| self.operator(left, name, &[right.into()], mark.start()));
                    let result = result.map(|ty| if operator == "+" { self.b.concat(&[left, right], ty) } else { ty });
                    result
                        .filter(|_| step.kind() != "comparison_expression")
                        .unwrap_or_else(|| self.b.builtin("Boolean", &[]))
                }
            };
        }
        left
    }

    pub fn either(&mut self, values: &[ExprId]) -> ExprId {
        let mut values: Vec<_> = values.iter().copied().filter(|&value| value != ExprId::NOTHING).collect();
        values.dedup();
        match values[..] {
            [] => ExprId::NOTHING,
            [only] => only,
            _ => self.b.op(Operation::Either, &values),
        }
    }

    fn assignment(&mut self, node: Node<'_>) {
        let (Some(target), Some(mark)) = (node.first(), node.tokens().nth(1)) else { return };
        let (parts, Some(given)) = (target.children().collect::<Vec<_>>(), after(node, mark.kind())) else { return };
        let Some((&last, path)) = parts.split_last() else { return };
        let receiver = path.split_first().map(|(&first, suffixes)| self.chain(first, suffixes));
        if let (Some(receiver), "indexing_suffix") = (receiver, last.kind()) {
            let operands: Vec<_> = last.children().chain([given]).map(|operand| self.expr(operand).into()).collect();
            self.operator(receiver, if mark.kind() == "=" { "set" } else { "get" }, &operands, last.start());
            return;
        }
        let name = last.child("simple_identifier").unwrap_or(last);
        let local = receiver.is_none().then(|| self.local(word(name))).flatten();
        let place = local.unwrap_or_else(|| {
            let property = self.look_up(receiver, word(name), TARGET);
            self.b.reference(property, name.start());
            property
        });
        let value = self.expr_as(given, place);
        match operator_function(mark.kind()) {
            Some(function) => {
                for name in [function, &format!("{function}Assign")] {
                    self.operator(place, name, &[value.into()], mark.start());
                }
            }
            None if local.is_some() => self.forget_cast(word(name), place),
            None => {}
        }
    }
}
