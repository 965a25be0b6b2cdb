//! Calls, and the functions of the base library that load code or define things.

use super::vocabulary::{GENERIC, NAMES, Operation, PACKAGE_MARK, SOURCED};
use super::walker::{Walker, spelled, string};
use crate::shared::paths;
use crate::shared::syntax::Node;
use graphify_facts::{Arg, DefId, Entry, Expr, ExprId, Flags, Head, Kind, Name, Reach, Relation};

/// An argument: its label, or the empty string, and its value.
type Argument<'t> = (&'t str, Node<'t>);

pub(super) fn arguments(call: Node<'_>) -> impl Iterator<Item = Argument<'_>> {
    placed_arguments(call).map(|(_, argument)| argument)
}

/// A call's arguments, each with where it starts.
pub(super) fn placed_arguments(call: Node<'_>) -> impl Iterator<Item = (u32, Argument<'_>)> {
    call.field("arguments").into_iter().flat_map(|list| list.fields("argument")).filter_map(|argument| {
        Some((argument.start(), (argument.field("name").and_then(spelled).unwrap_or(""), argument.field("value")?)))
    })
}

/// The name by which a call's function is written, without its package.
pub(super) fn callee_name(call: Node<'_>) -> &str {
    let callee = call.field("function").filter(|_| call.kind() == "call");
    let name = callee.and_then(|it| if it.kind() == "namespace_operator" { it.field("rhs") } else { Some(it) });
    name.and_then(spelled).unwrap_or("")
}

/// The path that a string, or `file.path` or `here` of strings, spells. Parts that are no strings stand for the root.
fn written_path(node: Node<'_>) -> Option<String> {
    match callee_name(node) {
        "file.path" | "here" => {
            Some(arguments(node).filter_map(|(_, part)| string(part)).collect::<Vec<_>>().join("/"))
        }
        _ => string(node).map(str::to_owned),
    }
}

impl Walker<'_> {
    pub fn call(&mut self, node: Node<'_>) -> ExprId {
        let Some(function) = node.field("function") else { return ExprId::UNKNOWN };
        let first = arguments(node).next().map(|(_, value)| value);
        match (callee_name(node), first) {
            ("source" | "sys.source", Some(file)) => self.source(file),
            ("library" | "require", Some(package)) => {
                let module = self.b.module(&[spelled(package).unwrap_or(""), PACKAGE_MARK].concat());
                self.import_all(module, node.start());
                return ExprId::UNKNOWN;
            }
            ("return", Some(value)) => {
                let value = self.expr(value);
                self.b.returned(value);
                return ExprId::NOTHING;
            }
            ("invisible", Some(value)) => return self.expr(value),
            ("list", _) if arguments(node).any(|(label, _)| !label.is_empty()) => return self.record(node),
            ("UseMethod" | "standardGeneric", _) => {
                let def = self.b.current();
                let def = self.b.def_mut(def);
                def.flags |= GENERIC;
            }
            (verb @ ("setGeneric" | "setMethod"), Some(name)) if name.kind() == "string" => {
                if let Some(defined) = self.s4_function(node, name, verb == "setGeneric") {
                    return defined;
                }
            }
            ("setClass", Some(name)) if let Some(text) = string(name) => {
                let head = Head::new(Kind::Class, text, name.start(), node.span()).signature(node.start()..name.end());
                return self.class(node, head.reach(Reach::Nowhere)).unwrap_or_default();
            }
            _ if let Some(class) = self.added_methods(node) => return class,
            _ => {}
        }

        let callee = match (callee_name(node), first.and_then(string)) {
            ("new", Some(class)) => self.s4_class(class),
            _ => self.callee(function),
        };
        let read = |(label, value): Argument<'_>| Arg {
            label: if label.is_empty() { Name::NONE } else { Name::of(label) },
            value: self.expr(value),
        };
        let args: Vec<_> = arguments(node).map(read).collect();
        let result = self.b.call(callee, &args, function.field("rhs").unwrap_or(function).start());
        match (callee_name(node), first, args.first()) {
            ("structure", _, Some(object)) => object.value,
            ("do.call", Some(target), Some(given)) => {
                let target = if target.kind() == "string" { self.callee(target) } else { given.value };
                self.b.call(target, &[Arg { label: Name::SPREAD, value: ExprId::UNKNOWN }], node.start())
            }
            _ => result,
        }
    }

    /// What `function` means where it is called.
    pub fn callee(&mut self, function: Node<'_>) -> ExprId {
        match spelled(function) {
            Some(name) => self.function_named(name),
            None => self.named(function),
        }
    }

    fn function_named(&mut self, name: &str) -> ExprId {
        let mut value = self.b.name(name, NAMES);
        // A call passes over a local that holds no function, and what a variable of the file holds is not known yet.
        let is_variable =
            matches!(self.b.expr(value), Expr::Def(def) if self.b.facts().def(def).kind == Kind::Variable);
        if value == ExprId::NOTHING || is_variable {
            value = self.b.intern(Expr::Name { scope: DefId::FILE, name: Name::of(name), space: NAMES });
        }
        if matches!(self.b.expr(value), Expr::Name { .. }) { self.b.op(Operation::LookUp, &[value]) } else { value }
    }

    /// `name(x) <- value`, which calls the function `name<-`.
    pub fn replacement(&mut self, target: Node<'_>, value: Node<'_>) -> ExprId {
        let name = format!("{}<-", callee_name(target));
        let callee = match target.field("function").and_then(|function| function.field("lhs")) {
            Some(package) => self.in_package(package, &name),
            None => self.function_named(&name),
        };
        let mut args: Vec<_> = arguments(target).map(|(_, argument)| Arg::from(self.expr(argument))).collect();
        let value = self.expr(value);
        args.push(value.into());
        self.b.call(callee, &args, target.start());
        value
    }

    fn source(&mut self, file: Node<'_>) {
        let Some(path) = written_path(file).map(|path| path.replace('\\', "/")) else { return };
        let module = self.b.module(&path);
        self.import_all(module, file.start());
        self.b.publish(SOURCED, Name::of(paths::file_name(&path)), NAMES, ExprId::UNKNOWN);
        self.b.site(Relation::Imports, module, file.start());
    }

    /// Wherever they stand, `source` and `library` load into the global environment.
    fn import_all(&mut self, module: ExprId, at: u32) {
        if self.b.may_import_all(DefId::FILE, at) {
            self.b.bind(Entry { scope: DefId::FILE, ..self.b.entry(Name::GLOB, NAMES, module) });
        }
    }

    fn s4_function(&mut self, call: Node<'_>, name: Node<'_>, is_generic: bool) -> Option<ExprId> {
        let (_, function) = arguments(call).find(|(_, value)| value.kind() == "function_definition")?;
        let (text, kind) = (spelled(name)?, if is_generic { Kind::Function } else { Kind::Method });
        let header = call.start()..function.field("parameters")?.end();
        let head = Head::new(kind, text, name.start(), call.span()).signature(header).reach(Reach::Nowhere);
        self.b.open(head.flags(Flags::ENTRY.when(!is_generic)));
        if !is_generic {
            self.overrides(text, name.start());
        }
        let defined = self.function_body(function);
        if is_generic {
            self.bind(text, defined);
        }
        Some(defined)
    }
}
