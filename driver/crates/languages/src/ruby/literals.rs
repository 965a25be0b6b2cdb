//! Strings, symbols, arrays and hashes, with the texts and the items that a trace reads.

use super::directives::literal;
use super::walker::Walker;
use crate::shared::syntax::Node;
use graphify_facts::{Arg, ExprId, Name};

/// A longer array literal is a list of like values rather than a record.
const MAX_TUPLE: usize = 6;

impl Walker<'_> {
    /// A string or a symbol, which may be put together: `"/s/#{id}"`.
    pub fn text(&mut self, class: &str, node: Node<'_>) -> ExprId {
        let ty = self.b.builtin(class, &[]);
        if let Some(text) = literal(node).or(node.first().is_none().then_some("")) {
            return self.b.string(text, ty);
        }
        let part = |part: Node<'_>| match part.kind() {
            "string_content" => self.b.literal(part.text()),
            _ => self.expression(part),
        };
        let parts: Vec<_> = node.children().map(part).collect();
        self.b.concat(&parts, ty)
    }

    /// `%w[a b]` and `%i[a b]`
    pub fn words(&mut self, class: &str, node: Node<'_>) -> ExprId {
        let words: Vec<_> = node.children().map(|word| Arg::from(self.text(class, word))).collect();
        let word = self.b.builtin(class, &[]);
        let ty = self.b.builtin("Array", &[word]);
        self.b.record(&words, ty)
    }

    pub fn array(&mut self, node: Node<'_>) -> ExprId {
        let (mut written, mut items) = (Vec::new(), Vec::new());
        for item in node.children() {
            if item.kind() == "splat_argument" {
                let value = self.optional(item.first());
                written.push(Arg { label: Name::SPREAD, value });
                items.push(self.b.element(value));
            } else {
                let value = self.expression(item);
                written.push(value.into());
                items.push(value);
            }
        }
        let is_record = written.iter().all(|item| item.label == Name::NONE);
        let ty = match items[..] {
            [only] if is_record && node.kind() == "argument_list" => return only,
            _ if is_record && (2..=MAX_TUPLE).contains(&items.len()) => self.b.tuple(&items),
            _ => {
                let element = self.b.union(&items);
                self.b.builtin("Array", &[element])
            }
        };
        self.b.record(&written, ty)
    }

    /// `{ a: 1 }`, or one pair without its braces.
    pub fn hash<'t>(&mut self, pairs: impl Iterator<Item = Node<'t>>) -> ExprId {
        let (mut written, mut keys, mut values) = (Vec::new(), Vec::new(), Vec::new());
        for pair in pairs {
            let (key, value) = self.pair(pair);
            keys.push(self.b.facts().typed(key));
            values.push(value);
            let label = pair.field("key").and_then(literal).map_or(Name::NONE, |key| self.b.spell(key));
            written.push(Arg { label, value });
        }
        let parts = [self.b.union(&keys), self.b.union(&values)];
        let ty = self.b.builtin("Hash", &parts);
        self.b.record(&written, ty)
    }

    pub fn pair(&mut self, pair: Node<'_>) -> (ExprId, ExprId) {
        match (pair.field("key"), pair.field("value")) {
            (Some(key), Some(value)) => (self.expression(key), self.expression(value)),
            // `{ name: }` reads `name`.
            (Some(key), None) => (self.expression(key), self.identifier(key)),
            _ => (self.statements(pair), ExprId::UNKNOWN),
        }
    }
}
