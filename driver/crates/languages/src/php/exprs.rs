//! Expressions, and assignments to variables, properties and arrays.

use super::names::DATA;
use super::narrowing::operator;
use super::vocabulary::Operation;
use super::walker::Walker;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Entry, Expr, ExprId, Kind, Name};

/// A list with more items than this is described by its elements, not by their positions.
const MAX_TUPLE: usize = 8;

/// The text of a string without escapes or interpolation.
pub fn plain_string<'t>(node: Node<'t>) -> Option<&'t str> {
    let is_plain = matches!(node.kind(), "string" | "encapsed_string") && node.children().nth(1).is_none();
    node.first().filter(|content| is_plain && content.kind() == "string_content").map(Node::text)
}

/// The name in an array that may be the callable `[$owner, 'name']`.
pub fn method_name<'t>(array: Node<'t>) -> Option<&'t str> {
    array.children().nth(1).and_then(Node::first).and_then(plain_string)
}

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
            "null" | "boolean" | "integer" | "float" | "string" | "nowdoc" => ExprId::NOTHING,
            "name" | "qualified_name" | "relative_name" => {
                let constant = self.named(node.text(), DATA);
                self.b.reference(constant, node.start());
                constant
            }
            "member_access_expression" | "nullsafe_member_access_expression" | "scoped_property_access_expression" => {
                let (of, name) = self.property(node)?;
                self.data_member(of, name, node.start())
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
            "binary_expression" => self.test(node).value,
            "conditional_expression" => self.conditional(node),
            "match_expression" => self.matching(node),
            "array_creation_expression" => self.array(node),
            "subscript_expression" => self.subscript(node)?,
            "parenthesized_expression" | "clone_expression" | "error_suppression_expression" | "by_ref" => {
                self.expr(node.first()?)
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

    fn data_member(&mut self, of: ExprId, name: &str, at: u32) -> ExprId {
        let member = self.b.member(of, name, DATA);
        if matches!(self.b.expr(member), Expr::Member { .. }) {
            self.b.reference(member, at);
        }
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

    fn array(&mut self, node: Node<'t>) -> ExprId {
        let items: Vec<_> = node.children().map(|item| self.expr(item)).collect();
        if let (&[owner, _], Some(name)) = (&items[..], method_name(node))
            && owner != ExprId::NOTHING
        {
            let callable = self.method(owner, name);
            self.b.reference(callable, node.start());
        }
        let is_positional = |item: Node<'_>| item.child("=>").is_none() && item.child("variadic_unpacking").is_none();
        if (1..=MAX_TUPLE).contains(&items.len()) && node.children().all(is_positional) {
            return self.b.tuple(&items);
        }
        let element = self.b.union(&items);
        if element == ExprId::NOTHING { element } else { self.array_of(element) }
    }

    fn subscript(&mut self, node: Node<'t>) -> Option<ExprId> {
        let (of, key) = (self.expr(node.first()?), node.children().nth(1)?);
        if let Ok(index) = key.text().parse::<u16>() {
            return Some(self.b.item(of, index.into()));
        }
        self.expr(key);
        of.is_known().then(|| self.at_key(of, key))
    }

    fn at_key(&mut self, array: ExprId, key: Node<'t>) -> ExprId {
        let Some(key) = plain_string(key) else { return self.b.op(Operation::Index, &[array]) };
        let key = self.b.intern(Expr::Str(Name::of(key)));
        self.b.op(Operation::AtKey, &[array, key])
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
                self.add_to_property(of, name, value);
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
        let is_element = value.is_known() && value != ExprId::NOTHING && key.and_then(plain_string).is_none();
        match array.kind() {
            "variable_name" if is_element => {
                let (before, filled) = (self.variable(array.text()), self.array_of(value));
                let after = self.b.union(&[before, filled]);
                self.set_variable(array.text(), after);
            }
            "member_access_expression" | "scoped_property_access_expression" if is_element => {
                let ((of, name), filled) = (self.property(array)?, self.array_of(value));
                self.add_to_property(of, name, filled);
            }
            _ => _ = self.expr(array),
        }
        Some(())
    }

    /// Adds to what a property of the open class may hold.
    fn add_to_property(&mut self, of: ExprId, name: &str, value: ExprId) {
        let (scope, is_static) = match self.b.expr(of) {
            Expr::This(class) => (Some(class), false),
            Expr::Def(class) => (Some(class), true),
            Expr::TypeOf(this) if this == self.b.this() => (self.b.enclosing(Kind::is_type), true),
            _ => return,
        };
        if let Some(scope) = scope.filter(|_| value.is_known() && value != ExprId::NOTHING) {
            self.b.bind(Entry { scope, is_static, ..self.b.entry(Name::of(name), DATA, value) });
        }
    }
}
