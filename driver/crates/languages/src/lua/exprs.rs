//! Expressions, and the library functions that load modules and shape tables.

use super::definitions::{is_path, owner_and_name};
use super::library::STRING;
use super::tables::string_text;
use super::vocabulary::Operation;
use super::walker::Walker;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, DefId, Expr, ExprId, Name, Relation, Space};

impl<'t> Walker<'_, 't> {
    pub fn optional_expr(&mut self, node: Option<Node<'t>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.expr(node))
    }

    pub fn expr(&mut self, node: Node<'t>) -> ExprId {
        let value = self.path(node);
        if is_path(node) && matches!(self.b.expr(value), Expr::Name { .. } | Expr::Def(_) | Expr::Member { .. }) {
            self.b.reference(value, node.start());
        }
        value
    }

    /// The value of an expression, without marking it as used.
    pub fn path(&mut self, node: Node<'t>) -> ExprId {
        self.nested(node.start(), |w| w.value(node).unwrap_or_default())
    }

    pub fn name(&mut self, name: &str) -> ExprId {
        if self.b.is_local(name) {
            return self.b.name(name, Space::VALUE);
        }
        self.b.intern(Expr::Name { scope: DefId::FILE, name: Name::of(name), space: Space::VALUE })
    }

    /// A string, whose methods are those of the library's `string` table.
    pub fn string(&mut self) -> ExprId {
        self.b.intern(Expr::Builtin(STRING))
    }

    fn value(&mut self, node: Node<'t>) -> Option<ExprId> {
        Some(match node.kind() {
            "identifier" => self.name(node.text()),
            "nil" | "true" | "false" | "number" => ExprId::NOTHING,
            "string" => self.string(),
            "dot_index_expression" | "method_index_expression" => {
                let (owner, name) = owner_and_name(node)?;
                if owner.text() == "_G" {
                    let name = Name::of(name.text());
                    return Some(self.b.intern(Expr::Name { scope: DefId::FILE, name, space: Space::VALUE }));
                }
                let of = self.path(owner);
                self.b.member(of, name.text(), Space::VALUE)
            }
            "bracket_index_expression" => {
                let (of, key) = (self.expr(node.field("table")?), node.field("field")?);
                self.expr(key);
                match string_text(key) {
                    Some(name) => self.b.member(of, name, Space::VALUE),
                    None => self.b.element(of),
                }
            }
            "function_call" => self.call(node)?,
            "function_definition" => self.function(node, None, ExprId::UNKNOWN),
            "table_constructor" => self.table(node),
            "parenthesized_expression" => self.expr(node.first()?),
            "binary_expression" => self.operators(node),
            _ => {
                node.children().for_each(|child| _ = self.expr(child));
                return None;
            }
        })
    }

    fn operators(&mut self, node: Node<'t>) -> ExprId {
        let inner = |link: &Node<'t>| link.field("left").filter(|left| left.kind() == "binary_expression");
        let chain: Vec<_> = std::iter::successors(Some(node), inner).collect();
        let mut value = self.optional_expr(chain.last().and_then(|link| link.field("left")));
        for link in chain.into_iter().rev() {
            let right = self.optional_expr(link.field("right"));
            value = match link.field("operator").map(Node::kind) {
                Some("or") => self.b.union(&[value, right]),
                Some("and") => right,
                Some("..") => self.string(),
                _ => ExprId::UNKNOWN,
            };
        }
        value
    }

    fn call(&mut self, node: Node<'t>) -> Option<ExprId> {
        let (function, arguments) = (node.field("name")?, node.field("arguments")?);
        let callee = self.path(function);
        let is_callback = function.text() != "setmetatable" || self.in_argument;
        let outer = std::mem::replace(&mut self.in_argument, is_callback);
        let args: Vec<_> = arguments.children().map(|argument| Arg::from(self.expr(argument))).collect();
        self.in_argument = outer;
        let at = owner_and_name(function).map_or(function, |(_, name)| name).start();
        let result = self.b.call(callee, &args, at);
        // In Lua `new` is a function like any other.
        if owner_and_name(function).is_some_and(|(_, name)| name.text() == "new") && !args.is_empty() {
            self.b.passes_to(Name::fixed("new"), result);
        }
        Some(match (function.text(), &args[..]) {
            ("require" | "dofile", [_]) => self.require(arguments.first()?)?,
            ("setmetatable", [table, metatable]) => {
                self.with_metatable(arguments.first()?, table.value, metatable.value)
            }
            ("assert", [checked, ..]) => checked.value,
            ("ipairs" | "pairs", [table]) => {
                let element = self.b.element(table.value);
                self.b.tuple(&[ExprId::UNKNOWN, element])
            }
            ("pcall", [_, _]) if arguments.first()?.text() == "require" => {
                let module = self.require(arguments.children().last()?)?;
                self.b.tuple(&[ExprId::NOTHING, module])
            }
            (name @ ("pcall" | "xpcall"), [protected, rest @ ..]) => {
                let passed = rest.get(usize::from(name == "xpcall")..).unwrap_or_default();
                let result = self.b.call(protected.value, passed, arguments.first()?.start());
                self.b.tuple(&[ExprId::NOTHING, result])
            }
            ("table.remove", [table, ..]) => self.b.element(table.value),
            ("table.insert", [table, .., element]) => {
                self.store_element(table.value, element.value);
                ExprId::NOTHING
            }
            (_, [first, rest @ ..]) => {
                self.forwarded(callee, first.value, rest);
                result
            }
            _ => result,
        })
    }

    /// Offers `args` to `function`, in case `callee` is a project's own `pcall`, as in `try(save, row)`.
    fn forwarded(&mut self, callee: ExprId, function: ExprId, args: &[Arg]) {
        let facts = self.b.facts();
        let name = match facts.expr(function) {
            Expr::Def(def) => facts.defs.get(def.0 as usize).filter(|it| it.kind.is_callable()).map(|it| it.name),
            _ => facts.written_name(function).map(|(name, _)| name),
        };
        if let Some(name) = name.filter(|&name| name != Name::NONE && !args.is_empty()) {
            let forwarded = self.b.op(Operation::Forwarded, &[callee, function]);
            let call = self.b.invoke(forwarded, args);
            self.b.passes_to(name, call);
        }
    }

    fn require(&mut self, name: Node<'t>) -> Option<ExprId> {
        // `require("plugins." .. name)` loads any module of that folder.
        let folder =
            || string_text(name.field("left")?).filter(|start| start.ends_with('.') && ends_with_variable(name));
        let module = self.b.module(&string_text(name).map(str::to_owned).or_else(|| Some(format!("{}*", folder()?)))?);
        self.b.site(Relation::Imports, module, name.start());
        Some(self.b.op(Operation::Require, &[module]))
    }
}

/// Whether a concatenation ends with a variable, which may be any module's name. A call picks one for reasons of its own.
fn ends_with_variable(concatenation: Node<'_>) -> bool {
    concatenation.field("right").is_some_and(is_path)
}
