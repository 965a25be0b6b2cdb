//! Strings, and the macros that put them together.

use super::walker::{Walker, is_capitalised};
use crate::shared::syntax::Node;
use graphify_facts::{Arg, ExprId, Space};

/// A string literal without its quotes, and without the `r#` of a raw one.
pub fn unquoted(literal: &str) -> &str {
    let inner = literal.find('"').zip(literal.rfind('"')).and_then(|(first, last)| literal.get(first + 1..last));
    inner.unwrap_or_default()
}

impl Walker<'_> {
    pub fn string(&mut self, literal: &str) -> ExprId {
        let ty = self.b.builtin("str", &[]);
        self.b.string(unquoted(literal), ty)
    }

    /// The result `ty` of `format!("{base}/users/{}", id)`, with its text. `list` holds the arguments `args`.
    pub fn formatted(&mut self, list: Node<'_>, args: &[Arg], ty: ExprId) -> ExprId {
        let format =
            list.first().filter(|first| first.kind().ends_with("string_literal")).map(|it| unquoted(it.text()));
        // Only a URL is worth the parts.
        let Some(format) = format.filter(|format| format.contains('/') || format.starts_with("{}{")) else { return ty };
        let (mut parts, mut next, mut rest) = (Vec::new(), 0, format);
        while let Some((before, after)) = rest.split_once('{') {
            parts.push(self.b.literal(&before.replace("}}", "}")));
            if let Some(after) = after.strip_prefix('{') {
                parts.push(self.b.literal("{"));
                rest = after;
                continue;
            }
            let field;
            (field, rest) = after.split_once('}').unwrap_or((after, ""));
            let name = field.split(':').next().unwrap_or_default();
            let given = |position: usize| args.get(position + 1).map_or(ExprId::UNKNOWN, |arg| arg.value);
            parts.push(match name.parse() {
                Ok(position) => given(position),
                _ if name.is_empty() => {
                    next += 1;
                    given(next - 1)
                }
                _ if list.children().any(|arg| arg.field("left").is_some_and(|it| it.text() == name)) => {
                    ExprId::UNKNOWN
                }
                _ => self.b.name(name, Space::VALUE),
            });
        }
        parts.push(self.b.literal(&rest.replace("}}", "}")));
        self.b.concat(&parts, ty)
    }

    /// Says that the file may use the crate that a path starts with.
    pub fn uses(&mut self, first: &str) {
        if !is_capitalised(first) && !matches!(first, "" | "crate" | "$crate" | "self" | "super" | "std" | "core") {
            self.b.uses(first);
        }
    }
}
