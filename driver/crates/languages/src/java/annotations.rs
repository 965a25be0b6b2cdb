//! Annotations, with their arguments.

use super::walker::{Modifiers, Walker, is_annotation, path};
use crate::shared::syntax::Node;
use graphify_facts::{Arg, ExprId, Name, Space};

/// The annotations that only the compiler and checkers read. They hand their declaration to nothing.
#[rustfmt::skip]
const INERT: &[&str] = &[
    "Override", "Deprecated", "SuppressWarnings", "SafeVarargs", "FunctionalInterface", "Nullable", "NonNull", "Nonnull",
    "VisibleForTesting", "CanIgnoreReturnValue", "CheckReturnValue",
];

impl Walker<'_> {
    /// Gives the current definition the annotations of its declaration.
    pub fn annotate(&mut self, modifiers: Modifiers<'_>) {
        let annotations = self.annotations(modifiers);
        if !annotations.is_empty() {
            self.b.decorate(self.b.current(), &annotations);
        }
    }

    /// Marks the annotations of a declaration, and what their arguments use. Gives those that a library may read.
    pub fn annotations(&mut self, modifiers: Modifiers<'_>) -> Vec<ExprId> {
        modifiers.tokens().filter(is_annotation).filter_map(|annotation| self.annotation(annotation)).collect()
    }

    pub fn annotation(&mut self, node: Node<'_>) -> Option<ExprId> {
        let name = node.field("name")?;
        let (class, parts) = (self.named_type(name), path(name));
        let elements = node.field("arguments").into_iter().flat_map(Node::children);
        let args: Vec<_> = elements.map(|element| self.element(class, element)).collect();
        let is_inert = parts.last().is_some_and(|name| INERT.contains(name));
        (!is_inert).then(|| if args.is_empty() { class } else { self.b.invoke(class, &args) })
    }

    /// `path = "/a"` uses the element `path` of the annotation, and a value alone its element `value`.
    fn element(&mut self, annotation: ExprId, node: Node<'_>) -> Arg {
        let key = node.field("key").filter(|_| node.kind() == "element_value_pair").map(Node::text);
        let element = self.b.member(annotation, key.unwrap_or("value"), Space::VALUE);
        self.b.reference(element, node.start());
        Arg { label: key.map_or(Name::NONE, Name::of), value: self.expr(node) }
    }
}
