//! Calls, `new`, and the files that `require` and `include` name.

use super::exprs::{method_name, plain_string};
use super::names::{CLASS, FUNCTION, folded};
use super::types::is_name;
use super::vocabulary::Operation;
use super::walker::Walker;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Expr, ExprId, Kind, Name, Relation};

impl<'t> Walker<'_, 't> {
    /// What stands before `->` or `::`.
    pub fn receiver(&mut self, node: Node<'t>) -> ExprId {
        match node.field("scope") {
            Some(scope) => self.class_expr(scope),
            None => self.optional_expr(node.field("object")),
        }
    }

    /// The method `name` of `of`. It keeps its written name, by which an unresolved call is listed.
    pub fn method(&mut self, mut of: ExprId, name: &str) -> ExprId {
        let key = folded(name);
        if of.is_known() && key != Name::of(name) {
            let key = self.b.intern(Expr::Str(key));
            of = self.b.op(Operation::Folded, &[of, key]);
        }
        self.b.member(of, name, FUNCTION)
    }

    pub fn method_call(&mut self, node: Node<'t>) -> Option<ExprId> {
        let (of, name) = (self.receiver(node), node.field("name")?);
        let callee = if name.kind() == "name" {
            self.method(of, name.text())
        } else {
            self.expr(name);
            ExprId::UNKNOWN
        };
        Some(self.call(callee, node.field("arguments"), name.start()))
    }

    pub fn function_call(&mut self, node: Node<'t>) -> Option<ExprId> {
        let (function, arguments) = (node.field("function")?, node.field("arguments"));
        let callee = if is_name(function) { self.named(function.text(), FUNCTION) } else { self.expr(function) };
        match (function.text().trim_start_matches('\\'), arguments.and_then(Node::first).and_then(Node::first)) {
            ("assert", _) => {
                for argument in arguments?.children() {
                    let learned = self.test(argument);
                    self.assume(&learned.if_true);
                }
                Some(self.b.call(callee, &[], function.start()))
            }
            ("call_user_func" | "call_user_func_array", Some(written)) => {
                let given = self.arguments(arguments).first()?.value;
                let target = self.callable(written, given);
                Some(self.b.call(target, &[Arg { label: Name::SPREAD, value: ExprId::UNKNOWN }], written.start()))
            }
            _ => Some(self.call(callee, arguments, function.start())),
        }
    }

    /// What calling `value` runs. It may be `written` as `'function'`, `'Class::method'` or `[$owner, 'method']`.
    fn callable(&mut self, written: Node<'t>, value: ExprId) -> ExprId {
        // No `use` line applies to a name in a string.
        let full = plain_string(written).map(|name| format!("\\{name}"));
        let (owner, name) = match (&full, method_name(written)) {
            (Some(full), _) => match full.split_once("::") {
                Some((class, name)) => (self.named(class, CLASS), name),
                None => return self.named(full, FUNCTION),
            },
            (None, Some(name)) if written.kind() == "array_creation_expression" => (self.b.item(value, 0), name),
            _ => return value,
        };
        self.method(owner, name)
    }

    /// Calls `callee`, or with `(...)` takes it as a value.
    fn call(&mut self, callee: ExprId, arguments: Option<Node<'t>>, at: u32) -> ExprId {
        if arguments.is_some_and(|arguments| arguments.child("variadic_placeholder").is_some()) {
            self.b.reference(callee, at);
            return callee;
        }
        let args = self.arguments(arguments);
        self.b.call(callee, &args, at)
    }

    pub fn arguments(&mut self, list: Option<Node<'t>>) -> Vec<Arg> {
        let read = |argument: Node<'t>| {
            let label = match argument.child("variadic_unpacking") {
                Some(_) => Name::SPREAD,
                None => argument.field("name").map_or(Name::NONE, |name| Name::of(name.text())),
            };
            Arg { label, value: self.optional_expr(argument.children().last()) }
        };
        list.into_iter().flat_map(Node::children).map(read).collect()
    }

    pub fn construction(&mut self, node: Node<'t>) -> Option<ExprId> {
        let named = node.first()?;
        let class = match named.kind() {
            "anonymous_class" => self.class(named, Kind::Class),
            _ if is_name(named) => self.relative_class(named.text()).unwrap_or_else(|| self.named(named.text(), CLASS)),
            _ => self.class_expr(named),
        };
        let made = self.call(class, node.child("arguments").or(named.child("arguments")), named.start());
        // Calling a library's class gives no known result, but `new` does.
        let instance = self.b.instance(class, &[]);
        Some(self.b.or(made, instance))
    }

    pub fn include(&mut self, path: Node<'t>) {
        self.expr(path);
        if let Some(specifier) = self.constant_path(path) {
            let file = self.b.module(&specifier.replace('\\', "/"));
            self.b.site(Relation::Imports, file, path.start());
        }
    }

    /// A path made of strings, `__DIR__`, `__FILE__` and `dirname`. One that starts with `.` is relative to the file.
    fn constant_path(&mut self, node: Node<'t>) -> Option<String> {
        self.nested(node.start(), |w| match (node.kind(), node.text()) {
            ("name", "__DIR__") => Some(".".to_owned()),
            ("name", "__FILE__") => Some("./__FILE__".to_owned()),
            ("parenthesized_expression" | "argument", _) => w.constant_path(node.first()?),
            ("binary_expression", _) if node.child(".").is_some() => {
                Some(w.constant_path(node.field("left")?)? + &w.constant_path(node.field("right")?)?)
            }
            ("function_call_expression", _) if node.field("function")?.text().trim_start_matches('\\') == "dirname" => {
                let mut arguments = node.field("arguments")?.children();
                let path = w.constant_path(arguments.next()?)?;
                let levels = arguments.next().map_or(Some(1), |levels| levels.text().parse::<u8>().ok())?;
                Some(path + &"/..".repeat(levels.into()))
            }
            ("string", text) => Some(text.trim_matches('\'').to_owned()),
            _ => plain_string(node).map(str::to_owned),
        })
    }
}
