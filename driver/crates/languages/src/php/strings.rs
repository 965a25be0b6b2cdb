//! Strings: their text, and the classes and methods that they name.

use super::names::CLASS;
use super::walker::Walker;
use crate::shared::paths;
use crate::shared::syntax::Node;
use graphify_facts::{Expr, ExprId};

/// The text of a string without escapes or interpolation.
pub fn plain_string<'t>(node: Node<'t>) -> Option<&'t str> {
    let is_plain = matches!(node.kind(), "string" | "encapsed_string") && node.children().nth(1).is_none();
    node.first().filter(|content| is_plain && content.kind() == "string_content").map(Node::text)
}

/// The text of one part of a string, unless it is interpolated.
fn text_of<'t>(part: Node<'t>) -> Option<&'t str> {
    match (part.kind(), part.text()) {
        ("escape_sequence", escape @ (r"\\" | r"\'" | r#"\""# | r"\$")) => Some(&escape[1..]),
        ("string_content" | "escape_sequence", text) => Some(text),
        _ => None,
    }
}

impl<'t> Walker<'_, 't> {
    /// `'/users'`, `"/users/{$user->id}"`
    pub fn string(&mut self, node: Node<'t>) -> ExprId {
        if let Some(text) = plain_string(node) {
            return self.b.string(text, ExprId::NOTHING);
        }
        if let Some(text) = node.children().map(text_of).collect::<Option<String>>() {
            return self.b.string(&text, ExprId::NOTHING);
        }
        let read = |part| match text_of(part) {
            Some(text) => self.b.string(text, ExprId::NOTHING),
            None => self.expr(part),
        };
        let parts: Vec<_> = node.children().map(read).collect();
        self.b.concat(&parts, ExprId::NOTHING)
    }

    /// `__FILE__` or `__DIR__`, as if the repo were the root of the disk.
    pub fn own_path(&mut self, is_file: bool) -> ExprId {
        let path = format!("/{}", if is_file { self.path } else { paths::parent(self.path) });
        self.b.string(&path, ExprId::NOTHING)
    }

    /// The text of `value`, if it is one string that this file has written.
    pub fn text_in(&self, value: ExprId) -> Option<&str> {
        let facts = self.b.facts();
        let Expr::Sourced { source, .. } = facts.sourced(value) else { return None };
        let Expr::Str(name) = facts.sourced(source) else { return None };
        self.b.spelling(name)
    }

    /// Reads the name in `$job->$step()` or `$job->{'run'}()`, and gives it if it can only be one.
    pub fn written_text(&mut self, name: Node<'t>) -> Option<String> {
        let value = self.expr(name);
        self.text_in(value).map(String::from)
    }

    /// The class in `$class = 'App\Mailer'; new $class()`.
    pub fn class_in_string(&mut self, value: ExprId) -> Option<ExprId> {
        let full = format!("\\{}", self.text_in(value)?.trim_start_matches('\\'));
        Some(self.named(&full, CLASS))
    }
}
