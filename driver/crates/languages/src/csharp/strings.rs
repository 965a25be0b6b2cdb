//! The text of strings, for the URLs and names that frameworks read.

use super::walker::Walker;
use crate::shared::syntax::Node;
use graphify_facts::{Arg, ExprId};

impl Walker<'_> {
    /// `"/orders"`, `@"a\b"`, `$"/orders/{id}"`
    pub fn string(&mut self, node: Node<'_>) -> ExprId {
        let ty = self.keyword_type("string");
        if node.kind() != "interpolated_string_expression" {
            return self.b.string(node.text().trim_start_matches('@').trim_matches('"'), ty);
        }
        let read = |part: Node<'_>| match part.kind() {
            "interpolation" => {
                let mut code = part.children().filter(|it| it.kind() != "interpolation_brace");
                let value = code.next().map(|value| self.expr(value));
                code.for_each(|format| self.operands(format));
                value
            }
            "string_content" | "escape_sequence" => {
                Some(self.b.string(&part.text().replace("{{", "{").replace("}}", "}"), ty))
            }
            _ => None,
        };
        let parts: Vec<_> = node.children().filter_map(read).collect();
        self.b.concat(&parts, ty)
    }

    /// `value`, which a trace knows as `["GET", "POST"]` if `list` holds nothing but such strings.
    pub fn with_strings(&mut self, list: Node<'_>, value: ExprId) -> ExprId {
        let items = || {
            list.children().map(|item| item.text().strip_prefix('"')?.strip_suffix('"').filter(|it| !it.contains('"')))
        };
        if items().next().is_none() || items().any(|item| item.is_none()) {
            return value;
        }
        let ty = self.keyword_type("string");
        let items: Vec<_> = items().flatten().map(|text| Arg::from(self.b.string(text, ty))).collect();
        self.b.record(&items, value)
    }
}
