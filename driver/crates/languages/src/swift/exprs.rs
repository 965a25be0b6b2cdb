//! Names, literals and arguments, and the choice of how to walk each kind of node.

use super::calls::{is_run, space_of};
use super::modules::Target;
use super::types::is_type;
use super::vocabulary::TRAILING;
use super::walker::{Walker, word};
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Expr, ExprId, Flags, Name};

/// How many of a literal's elements or a switch's arms are asked for its type.
const MAX_ALTERNATIVES: usize = 4;

impl Walker<'_> {
    /// Walks an expression, a statement or a local declaration.
    pub fn expr(&mut self, node: Node<'_>) -> ExprId {
        self.nested(node.start(), |walker| walker.value(node).unwrap_or_else(|| walker.statement(node)))
    }

    fn value(&mut self, node: Node<'_>) -> Option<ExprId> {
        Some(match node.kind() {
            "simple_identifier" => self.identifier(node, false),
            "self_expression" => self.receiver,
            "super_expression" => self.b.base_of_this(),
            "nil" | "nil_literal" => ExprId::NOTHING,
            "integer_literal" | "hex_literal" | "oct_literal" | "bin_literal" => self.b.builtin("Int", &[]),
            "real_literal" => self.b.builtin("Double", &[]),
            "boolean_literal" => self.b.builtin("Bool", &[]),
            "line_string_literal" | "multi_line_string_literal" | "raw_string_literal" => {
                node.fields("interpolation").for_each(|part| _ = self.expr(part));
                self.b.builtin("String", &[])
            }
            "array_literal" => self.array(node),
            "dictionary_literal" => {
                let [keys, values] = ["key", "value"].map(|role| {
                    let values: Vec<_> = node.fields(role).map(|part| self.expr(part)).collect();
                    self.either(&values)
                });
                self.b.builtin("Dictionary", &[keys, values])
            }
            "tuple_expression" => {
                let (mut items, mut label) = (Vec::new(), None);
                for part in node.tokens() {
                    match part.role() {
                        "name" => label = Some(part),
                        "value" if part.kind() != "?" => items.push((label.take(), self.expr(part))),
                        _ => {}
                    }
                }
                self.tuple(&items)
            }
            "lambda_literal" => self.lambda(node, Flags::NONE),
            "macro_invocation" => {
                let args = node.child("call_suffix").map(|suffix| self.arguments(suffix)).unwrap_or_default();
                let name = node.child("simple_identifier")?;
                let callee = self.identifier(name, true);
                self.b.call(callee, &args, name.start())
            }
            _ if is_run(node) => self.run(node),
            _ if is_type(node) => self.ty(node),
            _ => return None,
        })
    }

    pub fn identifier(&mut self, node: Node<'_>, is_called: bool) -> ExprId {
        let name = word(node);
        if let Some(index) = name.strip_prefix('$').and_then(|index| index.parse().ok()) {
            return self.closure_argument(index);
        }
        if name == "Self" {
            let own = self.self_type();
            return self.b.type_of(own);
        }
        let space = space_of(name, is_called);
        if is_called { self.b.name(name, space) } else { self.b.read(name, space, node.start()) }
    }

    fn array(&mut self, node: Node<'_>) -> ExprId {
        let elements: Vec<_> = node.children().map(|element| self.expr(element)).collect();
        let element = self.either(&elements);
        let array = self.b.builtin("Array", &[element]);
        if !self.awaits(element) {
            return array;
        }
        let (placeholder, expected) = self.b.placeholder(node.start(), array);
        let expected = self.b.element(expected);
        self.b.expect(element, expected);
        placeholder
    }

    /// The type in `[A]()` or `[A: B]()`, which the grammar takes for a literal.
    pub fn collection_type(&mut self, node: Node<'_>) -> ExprId {
        let mut args = Vec::new();
        for part in node.children() {
            let named = match part.kind() {
                "array_literal" | "dictionary_literal" => self.nested(part.start(), |it| it.collection_type(part)),
                _ => self.expr(part),
            };
            args.push(self.b.instance(named, &[]));
        }
        let value = self.b.builtin(if node.kind() == "array_literal" { "Array" } else { "Dictionary" }, &args);
        self.b.type_of(value)
    }

    /// The arguments of a call, with its trailing closures.
    pub fn arguments(&mut self, suffix: Node<'_>) -> Vec<Arg> {
        let label_of = |label: Node<'_>| if label.text() == "_" { Name::NONE } else { Name::of(word(label)) };
        let (mut args, mut label) = (Vec::new(), Name::NONE);
        for part in suffix.children() {
            match part.kind() {
                "value_arguments" => {
                    for arg in part.children() {
                        let specifiers = arg.fields("reference_specifier").map(label_of);
                        args.extend(specifiers.map(|label| Arg { label, value: ExprId::UNKNOWN }));
                        if let Some(value) = arg.field("value") {
                            args.push(Arg {
                                label: arg.field("name").map_or(Name::NONE, label_of),
                                value: self.expr(value),
                            });
                        }
                    }
                }
                "lambda_literal" => {
                    let value = self.nested(part.start(), |walker| walker.lambda(part, TRAILING));
                    args.push(Arg { label: std::mem::take(&mut label), value });
                }
                _ => label = label_of(part),
            }
        }
        args
    }

    /// Whether `value` is a closure or a placeholder that has not been told what its place expects.
    pub fn awaits(&self, value: ExprId) -> bool {
        let Expr::Def(def) = self.b.expr(value) else { return false };
        let def = self.b.facts().def(def);
        def.name == Name::NONE && !def.context.is_known()
    }

    /// The value of a choice among `values`, which all have one type.
    pub fn either(&mut self, values: &[ExprId]) -> ExprId {
        let (waiting, typed): (Vec<_>, Vec<_>) = values.iter().partition(|&&value| self.awaits(value));
        let typed = typed.into_iter().filter(|&value| value != ExprId::NOTHING).take(MAX_ALTERNATIVES);
        let value = typed.fold(ExprId::UNKNOWN, |first, next| self.b.or(first, next));
        if waiting.is_empty() {
            return value;
        }
        let (placeholder, expected) = self.b.placeholder(0, value);
        let expected = self.b.or(expected, value);
        waiting.into_iter().for_each(|value| self.b.expect(value, expected));
        placeholder
    }

    /// Records a target that a package's manifest declares, with its folder if that is written.
    pub fn target(&mut self, callee: Node<'_>, arguments: Node<'_>) {
        let Some((package, targets)) = &mut self.package else { return };
        let text = |label: &str| {
            let arg = arguments.children().find(|arg| arg.field("name").is_some_and(|name| name.text() == label))?;
            Some(arg.field("value")?.child("line_str_text")?.text())
        };
        if let ("target" | "executableTarget" | "testTarget" | "macro", Some(name)) = (callee.text(), text("name")) {
            targets.extend(Target::new(package, name, text("path")));
        }
    }
}
