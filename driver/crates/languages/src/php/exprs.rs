//! Expressions, and assignments to variables, properties and arrays.

use super::names::DATA;
use super::narrowing::operator;
use super::strings::plain_string;
use super::walker::Walker;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Expr, ExprId, Kind, Name};

impl<'t> Walker<'_, 't> {
    pub fn optional_expr(&mut self, node: Option<Node<'t>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.expr(node))
    }

    pub fn expr(&mut self, node: Node<'t>) -> ExprId {
        self.nested(node.start(), |w| w.value(node).unwrap_or_default())
    }

    fn value(&mut self, node: Node<'t>) -> Option<ExprId> {
        Some(match node.kind() {
            "variable_name" => self.variable(node.text()),
            "null" | "boolean" | "integer" | "float" | "nowdoc" => ExprId::NOTHING,
            "string" | "encapsed_string" => self.string(node),
            "name" if matches!(node.text(), "__DIR__" | "__FILE__") => self.own_path(node.text() == "__FILE__"),
            "name" | "qualified_name" | "relative_name" => {
                let constant = self.named(node.text(), DATA);
                self.b.reference(constant, node.start());
                constant
            }
            "member_access_expression" | "nullsafe_member_access_expression" | "scoped_property_access_expression" => {
                let (of, name) = self.property(node)?;
                self.data_member(of, name, node.field("name")?.start())
            }
            "class_constant_access_expression" => {
                let (class, name) = (self.class_expr(node.first()?), node.tokens().last()?);
                if name.text() == "class" { class } else { self.data_member(class, name.text(), name.start()) }
            }
            "function_call_expression" => self.function_call(node)?,
            "member_call_expression" | "nullsafe_member_call_expression" | "scoped_call_expression" => {
                self.method_call(node)?
            }
            "object_creation_expression" => self.construction(node)?,
            "anonymous_function" | "arrow_function" => self.function(node, None),
            "assignment_expression" | "reference_assignment_expression" => self.assignment(node)?,
            "augmented_assignment_expression" if operator(node) == "??=" => {
                let target = node.field("left")?;
                let given = self.optional_expr(node.field("right"));
                let before = if target.kind() == "variable_name" { self.expr(target) } else { ExprId::UNKNOWN };
                let value = self.b.union(&[before, given]);
                self.assign(target, value);
                value
            }
            "augmented_assignment_expression" if operator(node) == ".=" => {
                let (target, end) = (node.field("left")?, self.optional_expr(node.field("right")));
                let start = self.expr(target);
                let value = self.b.concat(&[start, end], ExprId::NOTHING);
                if target.kind() == "variable_name" {
                    self.set_variable(target.text(), value);
                }
                value
            }
            "binary_expression" => self.test(node).value,
            "conditional_expression" => self.conditional(node),
            "match_expression" => self.matching(node),
            "array_creation_expression" => self.array(node),
            "subscript_expression" => self.subscript(node)?,
            "parenthesized_expression" | "clone_expression" | "error_suppression_expression" | "by_ref" => {
                self.expr(node.first()?)
            }
            "cast_expression" if node.field("type")?.text() == "string" => {
                let value = self.optional_expr(node.field("value"));
                self.b.sourced(ExprId::NOTHING, value)
            }
            "array_element_initializer" => node.children().fold(ExprId::UNKNOWN, |_, part| self.expr(part)),
            "variadic_unpacking" => {
                let spread = self.expr(node.first()?);
                self.b.element(spread)
            }
            "yield_expression" => {
                let (operand, value) = (node.first()?, self.expr(node.first()?));
                let is_delegated = operand.kind() != "array_element_initializer";
                self.yields.push(if is_delegated { self.b.element(value) } else { value });
                return None;
            }
            "static_variable_declaration" => {
                let value = self.optional_expr(node.field("value"));
                self.assign(node.field("name")?, value);
                value
            }
            "require_expression" | "require_once_expression" | "include_expression" | "include_once_expression" => {
                self.include(node.first()?);
                return None;
            }
            _ => {
                node.children().for_each(|child| _ = self.expr(child));
                return None;
            }
        })
    }

    /// Marks a read or a write of a property or a class constant.
    pub fn data_member(&mut self, of: ExprId, name: &str, at: u32) -> ExprId {
        self.b.spell(name);
        let member = self.b.member(of, name, DATA);
        self.b.reference(member, at);
        member
    }

    /// The owner and the name of `$a->b` or `A::$b`, unless the name is computed.
    fn property(&mut self, node: Node<'t>) -> Option<(ExprId, &'t str)> {
        let (of, name) = (self.receiver(node), node.field("name")?);
        if name.kind() == if node.field("scope").is_some() { "variable_name" } else { "name" } {
            return Some((of, name.text().trim_start_matches('$')));
        }
        self.expr(name);
        None
    }

    fn assignment(&mut self, node: Node<'t>) -> Option<ExprId> {
        let (target, source) = (node.field("left")?, node.field("right")?);
        let is_closure = matches!(source.kind(), "anonymous_function" | "arrow_function");
        let is_named = is_closure && target.kind() == "variable_name" && self.b.current_kind() == Kind::File;
        let value = if is_named { self.function(source, Some(target)) } else { self.expr(source) };
        self.assign(target, value);
        Some(value)
    }

    pub fn assign(&mut self, target: Node<'t>, value: ExprId) {
        self.nested(target.start(), |w| w.store(target, value));
    }

    fn store(&mut self, target: Node<'t>, value: ExprId) -> Option<()> {
        match target.kind() {
            "variable_name" => self.set_variable(target.text(), value),
            "by_ref" => self.assign(target.first()?, value),
            "list_literal" => self.destructure(target, value),
            "member_access_expression" | "scoped_property_access_expression" => {
                let (of, name) = self.property(target)?;
                self.data_member(of, name, target.start());
                self.write_property(of, name, target.start(), value);
                let declared = self.b.intern(Expr::Member { of, name: Name::of(name), space: DATA });
                let held = self.b.assigned(declared, value);
                self.b.refine_member(of, name, DATA, held);
            }
            "subscript_expression" => self.fill(target.first()?, target.children().nth(1), value)?,
            _ => _ = self.expr(target),
        }
        Some(())
    }

    fn destructure(&mut self, list: Node<'t>, value: ExprId) {
        let (mut index, mut key, is_keyed) = (0, None, list.child("=>").is_some());
        for token in list.tokens() {
            match token.kind() {
                "," => (index, key) = (index + 1, None),
                "string" | "encapsed_string" if plain_string(token).is_some() => key = Some(token),
                "variable_name" | "list_literal" | "by_ref" | "member_access_expression" => {
                    let item = match key {
                        Some(key) => self.at_key(value, key),
                        None if is_keyed => ExprId::UNKNOWN,
                        None => self.b.item(value, index),
                    };
                    self.assign(token, item);
                }
                _ => _ = self.expr(token),
            }
        }
    }

    /// Notes `$array[key] = value`. An array with written keys is a record, whose values have nothing in common.
    fn fill(&mut self, array: Node<'t>, key: Option<Node<'t>>, value: ExprId) -> Option<()> {
        self.optional_expr(key);
        let is_element = !matches!(self.b.expr(value), Expr::Unknown | Expr::Nothing);
        match (array.kind(), key.and_then(plain_string)) {
            ("variable_name", Some(key)) => {
                let before = self.variable(array.text());
                let items = [Arg { label: Name::SPREAD, value: before }, Arg { label: self.b.spell(key), value }];
                let after = self.b.record(&items, before);
                self.set_variable(array.text(), after);
            }
            ("variable_name", None) if is_element => {
                let (before, filled) = (self.variable(array.text()), self.array_of(value));
                let after = self.b.union(&[before, filled]);
                self.set_variable(array.text(), after);
            }
            ("member_access_expression" | "scoped_property_access_expression", None) if is_element => {
                let ((of, name), filled) = (self.property(array)?, self.array_of(value));
                self.data_member(of, name, array.start());
                self.write_property(of, name, array.start(), filled);
            }
            // `$this->hooks[$event][] = $hook` fills it with arrays.
            ("subscript_expression", None) if is_element => {
                let filled = self.array_of(value);
                self.nested(array.start(), |w| w.fill(array.first()?, array.children().nth(1), filled));
            }
            _ => _ = self.expr(array),
        }
        Some(())
    }
}
