//! Calls, `new`, and the files that `require` and `include` name.

use super::blade::{COMPONENT, INCLUDE};
use super::laravel::migrated_table;
use super::names::{CLASS, FUNCTION};
use super::strings::plain_string;
use super::types::is_name;
use super::vocabulary::DISPATCHES;
use super::walker::Walker;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Expr, ExprId, Kind, Name, Op, Relation};

impl<'t> Walker<'_, 't> {
    /// What stands before `->` or `::`.
    pub fn receiver(&mut self, node: Node<'t>) -> ExprId {
        match node.field("scope") {
            Some(scope) => self.class_expr(scope),
            None => self.optional_expr(node.field("object")),
        }
    }

    /// The method `name` of `of`. It keeps its written name, which the rules fold.
    pub fn method(&mut self, of: ExprId, name: &str) -> ExprId {
        self.b.spell(name);
        self.b.member(of, name, FUNCTION)
    }

    /// A method whose name is not known. If it is the class's own, any of those may be meant.
    pub fn computed_method(&mut self, of: ExprId) -> ExprId {
        let receiver = if let Expr::TypeOf(value) = self.b.expr(of) { value } else { of };
        if let Expr::This(class) | Expr::Def(class) = self.b.expr(receiver) {
            self.b.def_mut(class).flags |= DISPATCHES;
        }
        ExprId::UNKNOWN
    }

    pub fn method_call(&mut self, node: Node<'t>) -> Option<ExprId> {
        let (of, name) = (self.receiver(node), node.field("name")?);
        let callee = match name.kind() {
            "name" => self.method(of, name.text()),
            _ => match self.written_text(name) {
                Some(text) => self.method(of, &text),
                None => self.computed_method(of),
            },
        };
        let table = self.table;
        self.table = migrated_table(node).or(table);
        let result = self.call(callee, node.field("arguments"), name.start());
        self.table = table;
        self.declare_columns(node);
        self.publish_call(name.text(), result, node);
        Some(result)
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
            ("compact", _) => Some(self.compact(callee, arguments, function.start())),
            ("array_merge" | "array_replace", _) => {
                let args = self.arguments(arguments);
                let merged = self.b.call(callee, &args, function.start());
                let parts: Vec<_> = args.iter().map(|arg| Arg { label: Name::SPREAD, ..*arg }).collect();
                Some(self.b.record(&parts, merged))
            }
            (name @ (INCLUDE | COMPONENT), _) if self.is_template => {
                let mut args = self.arguments(arguments);
                args.extend((name == INCLUDE).then(|| self.visible_variables()));
                let call = self.b.call(callee, &args, function.start());
                self.publish_call(name, call, node);
                None
            }
            (name, _) => {
                let call = self.call(callee, arguments, function.start());
                self.publish_call(name, call, node);
                Some(call)
            }
        }
    }

    /// What calling `value` runs. It may be `written` as `'function'`, `'Class::method'` or `[$owner, 'method']`.
    fn callable(&mut self, written: Node<'t>, value: ExprId) -> ExprId {
        // No `use` line applies to a name in a string.
        match (plain_string(written).map(|name| format!("\\{name}")), self.b.expr(value)) {
            (Some(full), _) => match full.split_once("::") {
                Some((class, name)) => {
                    let class = self.named(class, CLASS);
                    self.method(class, name)
                }
                None => self.named(&full, FUNCTION),
            },
            (None, Expr::Op { op: Op::LookUp, operands }) => self.b.facts().items(operands)[0],
            _ => value,
        }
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
        self.publish_call(named.text(), made, node);
        // Calling a library's class gives no known result, but `new` does.
        let instance = self.b.instance(class, &[]);
        Some(self.b.or(made, instance))
    }

    pub fn include(&mut self, path: Node<'t>) {
        let (given, require) = (self.expr(path), self.named("\\require", FUNCTION));
        // A framework may run the file in a context of its own, as `Route::group` does.
        if self.b.in_body() {
            let call = self.b.call(require, &[given.into()], path.start());
            self.publish_call("require", call, path);
        }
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
