//! Expressions.
//!
//! Syntax alone cannot tell `f[T](x)` from `handlers[i](x)`, nor a call from a conversion, so the parser guesses. Here
//! a type that is written by name is read as any other expression, and the rules tell them apart.

use super::vocabulary::{CALLED, NAMED, Operation};
use super::walker::Walker;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Expr, ExprId, Head, Kind, Name, Relation, Space};

impl Walker<'_> {
    pub fn expr(&mut self, node: Node<'_>) -> ExprId {
        self.expr_in(node, NAMED)
    }

    pub fn field_expr(&mut self, node: Node<'_>, role: &str) -> ExprId {
        node.field(role).map_or(ExprId::UNKNOWN, |inner| self.expr(inner))
    }

    /// An expression that is either `CALLED` or `NAMED`.
    fn expr_in(&mut self, node: Node<'_>, space: Space) -> ExprId {
        self.nested(node.start(), |walker| walker.expression(node, space).unwrap_or_default())
    }

    fn expression(&mut self, node: Node<'_>, space: Space) -> Option<ExprId> {
        Some(match node.kind() {
            "identifier" | "type_identifier" | "package_identifier" => match space {
                CALLED => self.name(node.text(), CALLED),
                _ => self.read(node, space),
            },
            "selector_expression" | "qualified_type" => {
                let (of, name) = (self.expr(node.first()?), node.children().last()?);
                let member = self.b.member(of, name.text(), space);
                if space != CALLED {
                    self.b.reference(member, name.start());
                }
                member
            }
            "call_expression" | "type_conversion_expression" => self.call(node)?,
            "index_expression" | "type_instantiation_expression" => {
                let of = self.indexed(node.first()?, space);
                self.index(of, node.children().skip(1))
            }
            "generic_type" => {
                let of = self.indexed(node.first()?, space);
                self.index(of, node.field("type_arguments")?.children())
            }
            "unary_expression" if node.child("<-").is_some() => {
                let channel = self.expr(node.first()?);
                self.b.element(channel)
            }
            "unary_expression"
            | "parenthesized_expression"
            | "variadic_argument"
            | "pointer_type"
            | "parenthesized_type"
            | "type_elem" => self.expr_in(node.first()?, space),
            "binary_expression" => self.binary(node),
            "slice_expression" => node.children().map(|part| self.expr(part)).reduce(|sliced, _| sliced)?,
            "type_assertion_expression" => {
                let (operand, ty) = (self.field_expr(node, "operand"), self.field_type(node, "type"));
                self.b.sourced(ty, operand)
            }
            "composite_literal" => {
                let ty = self.field_type(node, "type");
                self.literal(node.field("body")?, node.field("type"), ty)
            }
            "interpreted_string_literal" | "raw_string_literal" => self.string(node),
            "func_literal" => {
                self.b.open(Head::anonymous(Kind::Function, node.start()));
                self.callable(node, None);
                self.b.close()
            }
            "ERROR" => {
                self.statements(node);
                ExprId::UNKNOWN
            }
            kind if kind.ends_with("_type") => {
                let value = self.ty(node);
                self.b.type_of(value)
            }
            // A literal.
            _ => ExprId::NOTHING,
        })
    }

    /// What stands before a bracket. Where the whole is called, that may be a table of functions, which is read.
    fn indexed(&mut self, node: Node<'_>, space: Space) -> ExprId {
        let value = self.expr_in(node, space);
        if space == CALLED && !self.b.is_local(node.text()) {
            self.b.reference(value, node.start());
        }
        value
    }

    fn index<'t>(&mut self, of: ExprId, indices: impl Iterator<Item = Node<'t>>) -> ExprId {
        let operands: Vec<_> = std::iter::once(of).chain(indices.map(|index| self.expr(index))).collect();
        self.b.op(Operation::Index, &operands)
    }

    fn call(&mut self, node: Node<'_>) -> Option<ExprId> {
        let function = node.first()?;
        let (named, callee) = match node.field("type_arguments") {
            Some(indices) => {
                let named = self.indexed(function, CALLED);
                (named, self.index(named, indices.children()))
            }
            None => {
                let callee = self.expr_in(function, CALLED);
                (callee, callee)
            }
        };
        let takes_type = function.kind() == "identifier" && matches!(function.text(), "new" | "make");
        let written = node.field("arguments").into_iter().flat_map(Node::children).chain(node.field("operand"));
        let args: Vec<_> = (written.enumerate())
            .map(|(at, arg)| Arg {
                label: if arg.kind() == "variadic_argument" { Name::SPREAD } else { Name::NONE },
                value: if takes_type && at == 0 { self.ty(arg) } else { self.expr(arg) },
            })
            .collect();

        if self.is_local_type(named) || matches!(self.b.expr(named), Expr::TypeOf(_)) {
            return Some(self.b.instance(callee, &[]));
        }
        let at = function.field("field").unwrap_or(function).start();
        if args.len() == 1 {
            self.mark_conversion(named, at);
        }
        let call = self.b.invoke(callee, &args);
        self.b.site(Relation::Calls, call, at);
        Some(self.pass_arguments(call, callee, &args))
    }

    /// Marks a reference to the type that `callee` names, in case it does name one.
    fn mark_conversion(&mut self, callee: ExprId, at: u32) {
        let space = Space::TYPE;
        let as_type = match self.b.expr(callee) {
            Expr::Name { scope, name, .. } => Expr::Name { scope, name, space },
            Expr::Member { of, name, .. } if matches!(self.b.expr(of), Expr::Name { .. }) => {
                Expr::Member { of, name, space }
            }
            _ => return,
        };
        let as_type = self.b.intern(as_type);
        self.b.reference(as_type, at);
    }

    /// Both sides of an arithmetic operator have the type of its result, unless they are untyped constants.
    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let left = |operation: &Node<'_>| operation.kind() == "binary_expression";
        let mut chain: Vec<_> = std::iter::successors(Some(node), |n| n.field("left").filter(|_| left(n))).collect();
        let mut value = chain.pop().filter(|first| !left(first)).map_or(ExprId::UNKNOWN, |first| self.expr(first));
        for operation in chain.into_iter().rev() {
            let right = self.field_expr(operation, "right");
            let operator = operation.field("operator").map_or("", Node::kind);
            let ty = match operator {
                "==" | "!=" | "<" | "<=" | ">" | ">=" => ExprId::NOTHING,
                "<<" | ">>" => self.b.facts().typed(value),
                _ => match [value, right].map(|side| self.b.facts().typed(side)) {
                    [left, ExprId::NOTHING] => left,
                    [left, right] => self.b.or(left, right),
                },
            };
            value = if operator == "+" { self.b.concat(&[value, right], ty) } else { ty };
        }
        value
    }

    fn string(&mut self, literal: Node<'_>) -> ExprId {
        let text = literal.text().get(1..literal.text().len().saturating_sub(1)).unwrap_or_default();
        if literal.kind() == "interpreted_string_literal" && text.contains('\\') {
            return self.b.string(&text.replace(r"\\", r"\").replace(r#"\""#, "\""), ExprId::NOTHING);
        }
        self.b.string(text, ExprId::NOTHING)
    }
}
