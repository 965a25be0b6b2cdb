//! Declared types, and the names that mean classes.

use super::names::CLASS;
use super::rules::TRAVERSABLE;
use super::vocabulary::Operation;
use super::walker::Walker;
use crate::shared::syntax::Node;
use graphify_facts::{Arg, ExprId, Kind};

impl<'t> Walker<'_, 't> {
    pub fn array_of(&mut self, element: ExprId) -> ExprId {
        self.b.builtin(TRAVERSABLE, &[element])
    }

    /// The type of a declaration. A docblock counts where it can say more than the language's own syntax.
    pub fn declared_type(&mut self, written: Option<Node<'t>>, doc: Option<&str>, at: u32) -> ExprId {
        let native = written.map_or(ExprId::UNKNOWN, |written| self.written_type(written));
        let says_more = |doc: &&str| {
            let is_generic = doc.contains(['<', '[', '(']) || self.templates.iter().any(|(name, _)| name == doc);
            !native.is_known() || is_generic || matches!(*doc, "$this" | "static")
        };
        // `@param User $user` beside `Authenticatable $user` names the class that is really passed.
        let is_other_class = |doc: &&str| {
            let is_plain = doc.starts_with(char::is_uppercase) && doc.chars().all(char::is_alphanumeric);
            is_plain && written.is_some_and(|it| it.kind() == "named_type" && !it.text().ends_with(doc))
        };
        if let Some(class) = doc.filter(|doc| is_other_class(doc) && !says_more(doc)) {
            let documented = self.doc_type(class, at);
            return self.b.intersection(&[documented, native]);
        }
        let documented = doc.filter(says_more).map_or(ExprId::UNKNOWN, |doc| self.doc_type(doc, at));
        self.b.or(documented, native)
    }

    pub fn written_type(&mut self, node: Node<'t>) -> ExprId {
        if matches!(node.kind(), "named_type" | "primitive_type" | "bottom_type") {
            return self.named_type(node.text(), &[], node.start());
        }
        let parts: Vec<_> = node.children().map(|part| self.written_type(part)).collect();
        if node.kind() == "intersection_type" { self.b.intersection(&parts) } else { self.b.union(&parts) }
    }

    /// A value of the type with this name, which is marked as used.
    pub fn named_type(&mut self, name: &str, args: &[Arg], at: u32) -> ExprId {
        if let Some(&(_, param)) = self.templates.iter().rfind(|(template, _)| *template == name) {
            return param;
        }
        // The stubs leave out the type of keys.
        let values = args.get(1..2).unwrap_or(args);
        let args = match name.trim_start_matches('\\').to_ascii_lowercase().as_str() {
            "null" | "void" | "never" | "bool" | "boolean" | "true" | "false" | "int" | "integer" | "float"
            | "double" | "string" | "resource" | "scalar" | "numeric" => return ExprId::NOTHING,
            "array" | "list" | "iterable" | "non-empty-array" | "non-empty-list" => {
                return values.first().map_or(ExprId::UNKNOWN, |element| self.array_of(element.value));
            }
            "class-string" => return args.first().map_or(ExprId::UNKNOWN, |of| self.b.type_of(of.value)),
            "" | "mixed" | "object" | "callable" | "closure" => return ExprId::UNKNOWN,
            "static" | "$this" => return self.b.this(),
            "traversable" | "iterator" | "iteratoraggregate" | "generator" | "arrayaccess" | "arrayiterator"
            | "arrayobject" => values,
            _ if !name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '\\')) => return ExprId::UNKNOWN,
            _ => args,
        };
        let class = self.class_named(name, at);
        self.b.instance(class, args)
    }

    /// The class that `text` names, which is marked as used.
    pub fn class_named(&mut self, text: &str, at: u32) -> ExprId {
        self.relative_class(text).unwrap_or_else(|| {
            let class = self.named(text, CLASS);
            self.b.reference(class, at);
            class
        })
    }

    /// What `self`, `static` or `parent` means.
    pub fn relative_class(&mut self, text: &str) -> Option<ExprId> {
        let is = |keyword| text.eq_ignore_ascii_case(keyword);
        if is("parent") {
            return Some(self.parent);
        }
        let class = (is("self") || is("static")).then(|| self.b.enclosing(Kind::is_type))??;
        // In a trait, `self` is the class that uses it.
        if is("self") && self.b.facts().def(class).kind != Kind::Trait {
            return Some(self.b.def(class));
        }
        let this = self.b.this();
        Some(self.b.type_of(this))
    }

    /// The class that stands before `::`, or after `new` or `instanceof`.
    pub fn class_expr(&mut self, node: Node<'t>) -> ExprId {
        if is_name(node) {
            return self.class_named(node.text(), node.start());
        }
        let value = self.expr(node);
        let class = self.class_in_string(value).unwrap_or(value);
        self.b.op(Operation::ClassOf, &[class])
    }
}

pub fn is_name(node: Node<'_>) -> bool {
    matches!(node.kind(), "name" | "qualified_name" | "relative_name" | "relative_scope")
}
