//! Array literals, `compact`, and what is taken out of an array.

use super::strings::plain_string;
use super::vocabulary::Operation;
use super::walker::Walker;
use crate::shared::syntax::Node;
use graphify_facts::{Arg, Expr, ExprId, Name};

/// A list with more items than this is described by its elements, not by their positions.
const MAX_TUPLE: usize = 8;

impl<'t> Walker<'_, 't> {
    pub fn array(&mut self, node: Node<'t>) -> ExprId {
        let (mut written, mut elements) = (Vec::new(), Vec::new());
        for item in node.children() {
            elements.push(self.array_item(item, &mut written).unwrap_or_default());
        }
        let is_positional = |item: Node<'_>| item.child("=>").is_none() && item.child("variadic_unpacking").is_none();
        let ty = if (1..=MAX_TUPLE).contains(&elements.len()) && node.children().all(is_positional) {
            let tuple = self.b.tuple(&elements);
            self.as_callable(node, &elements, tuple).unwrap_or(tuple)
        } else {
            let element = self.b.union(&elements);
            if self.b.expr(element) == Expr::Nothing { ExprId::NOTHING } else { self.array_of(element) }
        };
        self.b.record(&written, ty)
    }

    /// Adds an item to `written`, and gives the element that it puts into its array.
    fn array_item(&mut self, item: Node<'t>, written: &mut Vec<Arg>) -> Option<ExprId> {
        let (first, last) = (item.first()?, item.children().last()?);
        if last.kind() == "variadic_unpacking" {
            let spread = self.optional_expr(last.first());
            written.push(Arg { label: Name::SPREAD, value: spread });
            return Some(self.b.element(spread));
        }
        let key = item.child("=>").map(|_| first);
        let label = key.and_then(plain_string);
        if let Some(key) = key.filter(|_| label.is_none()) {
            let value = self.expr(key);
            written.extend(key.text().ends_with("::class").then_some(Arg { label: Name::KEY, value }));
        }
        let value = self.expr(last);
        written.push(Arg { label: label.map_or(Name::NONE, |label| self.b.spell(label)), value });
        self.publish_alias(label, last, value);
        Some(value)
    }

    /// `[$this, 'save']`, `[Orders::class, 'index']`
    fn as_callable(&mut self, node: Node<'t>, items: &[ExprId], tuple: ExprId) -> Option<ExprId> {
        let (&[owner, _], name) = (items, node.children().nth(1)?.first()?) else { return None };
        if matches!(name.kind(), "variable_name" | "binary_expression" | "encapsed_string")
            && matches!(self.b.expr(owner), Expr::This(_))
            && self.b.expr(items[1]) == Expr::Nothing
            && plain_string(name).is_none()
        {
            self.computed_method(owner);
        }
        let text = plain_string(name).filter(|_| self.b.expr(owner) != Expr::Nothing)?;
        let method = self.method(owner, text);
        self.b.reference(method, name.start());
        Some(self.b.op(Operation::Callable, &[method, tuple]))
    }

    /// `compact('post')` is `['post' => $post]`.
    pub fn compact(&mut self, callee: ExprId, arguments: Option<Node<'t>>, at: u32) -> ExprId {
        let args = self.arguments(arguments);
        let call = self.b.call(callee, &args, at);
        let given = arguments.into_iter().flat_map(Node::children).filter_map(Node::first);
        let names = given.flat_map(|it| it.children().filter_map(Node::first).chain([it])).filter_map(plain_string);
        let item = |name| Arg { label: self.b.spell(name), value: self.variable(&format!("${name}")) };
        let items: Vec<_> = names.map(item).collect();
        self.b.record(&items, call)
    }

    pub fn subscript(&mut self, node: Node<'t>) -> Option<ExprId> {
        let (of, key) = (self.expr(node.first()?), node.children().nth(1)?);
        if let Ok(index) = key.text().parse::<u16>() {
            return Some(self.b.item(of, index.into()));
        }
        self.expr(key);
        of.is_known().then(|| self.at_key(of, key))
    }

    pub fn at_key(&mut self, array: ExprId, key: Node<'t>) -> ExprId {
        let Some(key) = plain_string(key) else { return self.b.op(Operation::Index, &[array]) };
        let key = self.b.literal(key);
        let (value, entry) = (self.b.op(Operation::AtKey, &[array, key]), self.b.op(Operation::Index, &[array, key]));
        self.b.sourced(value, entry)
    }
}
