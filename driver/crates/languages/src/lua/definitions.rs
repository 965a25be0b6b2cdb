//! Functions and variables, and the assignments that name them.

use super::luacats::Annotations;
use super::rules::METATABLE;
use super::vocabulary::{CELL, FAMILY, FORWARDS};
use super::walker::Walker;
use crate::shared::syntax::Node;
use graphify_facts::{DefId, Expr, ExprId, Flags, Head, Kind, Name, Passing, Reach, Space};
use rustc_hash::FxHashMap;

/// The methods that class libraries run when a class is called.
const CONSTRUCTORS: [&str; 6] = ["__init", "_init", "init", "initialize", "constructor", "new"];

/// The table and the name in `a.b` or `a:b`.
pub fn owner_and_name<'t>(node: Node<'t>) -> Option<(Node<'t>, Node<'t>)> {
    let name = node.field("method").or(node.field("field")).filter(|_| node.kind() != "bracket_index_expression")?;
    Some((node.field("table")?, name))
}

/// The names for which top-level statements define functions, each with whether it is used as a class.
pub fn owners<'t>(chunk: Node<'t>) -> FxHashMap<&'t str, bool> {
    let mut owners = FxHashMap::default();
    for statement in chunk.children() {
        let target = match statement.kind() {
            "function_declaration" => statement.field("name"),
            "assignment_statement" => {
                statement.first().and_then(Node::first).filter(|it| it.text().ends_with("__index"))
            }
            _ => None,
        };
        if let Some((owner, name)) = target.and_then(owner_and_name) {
            *owners.entry(owner.text()).or_default() |= name.role() == "method" || name.text() == "__index";
        }
    }
    owners
}

/// Whether a function takes `(f, ...)` and calls `f`, itself or through `pcall`.
fn forwards(function: Node<'_>) -> bool {
    let parameters = function.field("parameters").map_or("", Node::text).trim_matches(['(', ')']);
    let Some((first, _)) = parameters.split_once(',').filter(|(_, rest)| rest.trim() == "...") else { return false };
    let body = function.field("body").map_or("", Node::text);
    [format!(" {first}("), format!("({first}("), format!("pcall({first},")].iter().any(|call| body.contains(call))
}

fn head<'t>(kind: Kind, name: Node<'t>, statement: Node<'t>) -> Head<'t> {
    Head::new(kind, name.text(), name.start(), statement.span()).reach(Reach::Nowhere)
}

impl<'t> Walker<'_, 't> {
    /// What the next definition to be opened will mean, for the names that its own body can see.
    fn upcoming(&mut self) -> ExprId {
        self.b.def(DefId(self.b.facts().defs.len() as u32))
    }

    /// Reads a function. It gets a node if it has a name and a statement. `receiver` is what `self` means in it.
    pub fn function(&mut self, node: Node<'t>, named: Option<(Node<'t>, Node<'t>)>, receiver: ExprId) -> ExprId {
        let (parameters, at) = (node.field("parameters"), named.map_or(node, |(_, statement)| statement).start());
        let names = parameters.into_iter().flat_map(|list| list.fields("name")).map(Node::text);
        let mut names = names.peekable();
        let has_colon = named.is_some_and(|(name, _)| name.role() == "method");
        let is_method = has_colon || (receiver.is_known() && names.next_if_eq(&"self").is_some());
        let kind = match named {
            Some((name, _)) if is_method && self.is_constructor(name.text(), receiver) => Kind::Constructor,
            _ if is_method => Kind::Method,
            _ => Kind::Function,
        };
        self.b.open(named.map_or(Head::anonymous(Kind::Function, at), |(name, statement)| {
            head(kind, name, statement)
                .signature(at..parameters.unwrap_or(name).end())
                .flags(Flags::RECEIVER.when(is_method) | FORWARDS.when(forwards(node)))
                // The runtime calls a metatable's `__index`, `__add` and the like.
                .flags(Flags::ENTRY.when(name.text().starts_with("__")))
        }));
        if is_method {
            self.local("self", receiver);
        }
        let annotations = Annotations::above(self.text, at);
        annotations.block_comment().inspect(|comment| self.b.doc(comment));
        let types = annotations.params();
        for name in names {
            let ty = self.annotated(types.get(name).copied(), at);
            let value = self.b.param(name, ty, Passing::Optional);
            self.local(name, value);
        }
        let result = self.annotated(annotations.first("return"), at);
        self.b.typed(result);
        let in_argument = std::mem::take(&mut self.in_argument);
        self.block(node.field("body"));
        self.in_argument = in_argument;
        self.b.close()
    }

    /// Whether a method of `receiver` is what a class library runs for `Account(...)`.
    fn is_constructor(&self, name: &str, receiver: ExprId) -> bool {
        CONSTRUCTORS.contains(&name) && matches!(self.b.expr(receiver), Expr::This(class) if self.made.contains(&class))
    }

    /// Reads a function that `statement` stores in `target`.
    pub fn define(&mut self, target: Node<'t>, function: Node<'t>, statement: Node<'t>, is_local: bool) {
        let Some((owner, name)) = owner_and_name(target) else {
            // Only `local function` can call itself by its name.
            if is_local && function.kind() == "function_declaration" {
                let itself = self.upcoming();
                self.local(target.text(), itself);
            }
            let value = self.function(function, Some((target, statement)), ExprId::UNKNOWN);
            return self.bind_name(target.text(), value, is_local);
        };
        let of = self.path(owner);
        let receiver = self.table_of(of).map_or(of, |table| self.b.intern(Expr::This(table)));
        let prefix = match (owner.text(), self.b.expr(receiver)) {
            ("self", _) => "",
            // `shapes.Circle = class()` defines `Circle`.
            (path, Expr::This(class)) if self.made.contains(&class) => path.rsplit('.').next().unwrap_or(path),
            (path, _) => path,
        };
        self.b.open(Head::new(Kind::Extension, prefix, owner.start(), owner.span()));
        self.b.typed(receiver);
        let value = self.function(function, Some((name, statement)), receiver);
        self.b.close();
        self.store(of, name.text(), value);
        if let (Expr::This(class), true) = (self.b.expr(receiver), self.is_constructor(name.text(), receiver)) {
            self.set(class, Name::CONSTRUCTOR, value);
        }
    }

    /// Reads `shapes.Circle = source`, where the file goes on to give that table methods.
    pub fn class_in_table(&mut self, name: Node<'t>, source: Node<'t>, statement: Node<'t>) -> ExprId {
        let first_line = statement.text().lines().next().map_or(0, str::len) as u32;
        let signature = statement.start()..statement.start() + first_line;
        let class = self.b.open(head(Kind::Class, name, statement).signature(signature));
        self.fill(class, source);
        self.b.close()
    }

    /// Reads `name = source` at the top level, and gives the variable a node unless it is another name for something.
    pub fn variable(&mut self, name: Node<'t>, source: Node<'t>, statement: Node<'t>) -> ExprId {
        let is_alias = matches!(source.kind(), "identifier" | "dot_index_expression" | "nil")
            || source.text().strip_prefix("require").is_some_and(|rest| rest.starts_with(['(', ' ', '"', '\'']));
        if is_alias {
            return self.expr(source);
        }
        // Every file that says `G = G or {}` adds to one table.
        if source.child("or").is_some() && source.field("left").is_some_and(|left| left.text() == name.text()) {
            self.expr(source);
            return self.b.intern(Expr::Namespace(FAMILY.child(Name::of(name.text()))));
        }
        let (annotations, at) = (Annotations::above(self.text, statement.start()), statement.start());
        let is_class = self.owners.get(name.text()) == Some(&true) || annotations.first("class").is_some();
        let kind = match name.text().contains(char::is_lowercase) || self.owners.contains_key(name.text()) {
            _ if is_class => Kind::Class,
            true => Kind::Variable,
            false => Kind::Constant,
        };
        let first_line = statement.text().lines().next().map_or(0, str::len) as u32;
        let def = self.b.open(head(kind, name, statement).signature(at..at + first_line));
        if is_class {
            annotations.block_comment().inspect(|comment| self.b.doc(comment));
            self.fill(def, source);
            self.annotate_class(def, annotations, at);
            return self.b.close();
        }
        let value = if self.owners.contains_key(name.text()) {
            let table = self.b.open(Head::anonymous(Kind::Class, at));
            self.fill(table, source);
            self.b.close()
        } else {
            self.expr(source)
        };
        let table = self.table_of(value);
        let written = self.annotated(annotations.first("type"), at);
        self.b.typed(if table.is_some() && !written.is_known() { value } else { written });
        self.b.returned(value);
        let variable = self.b.close();
        self.tables.extend(table.map(|table| (variable, table)));
        variable
    }

    /// Makes the open definition `table` the value of `source`.
    fn fill(&mut self, table: DefId, source: Node<'t>) {
        let callee = source.field("name").filter(|_| source.kind() == "function_call");
        let mut arguments = source.field("arguments").into_iter().flat_map(Node::children);
        let metatable = match callee {
            _ if source.kind() == "table_constructor" => return self.fields(table, source),
            Some(callee) if callee.text() == "setmetatable" => {
                arguments.next().into_iter().for_each(|own| self.fields(table, own));
                self.optional_expr(arguments.next())
            }
            // Class libraries derive a class from the receiver or the last argument of the call that makes it.
            Some(callee) => {
                let made = self.expr(source);
                self.made.insert(table);
                let base = callee.field("table").filter(|_| callee.field("method").is_some()).or(arguments.last());
                let base = base.filter(|base| is_path(*base)).map_or(ExprId::UNKNOWN, |base| self.path(base));
                self.b.or(base, made)
            }
            None => self.expr(source),
        };
        self.set(table, METATABLE, metatable);
    }

    pub fn local(&mut self, name: &str, value: ExprId) {
        self.b.declare(name, value);
        self.b.declare_in(name, CELL, ExprId::UNKNOWN);
    }

    /// Declares a local that is assigned later. Functions in between see all that it is ever given, through an entry
    /// of its scope, which is remembered beside it in another space.
    pub fn forward(&mut self, name: Node<'t>) {
        let (scope, key) = (self.b.current(), Name::of(name.text()).child(Name(self.b.facts().entries.len() as u64)));
        self.set(scope, key, ExprId::NOTHING);
        let cell = self.b.intern(Expr::Name { scope, name: key, space: Space::VALUE });
        self.b.declare(name.text(), cell);
        self.b.declare_in(name.text(), CELL, cell);
    }

    pub fn bind_name(&mut self, name: &str, value: ExprId, is_local: bool) {
        if is_local {
            self.local(name, value);
        } else if self.b.assign(name, value) {
            let cell = self.b.name(name, CELL);
            if let Expr::Name { scope, name, .. } = self.b.expr(cell) {
                self.set(scope, name, value);
            }
        } else {
            self.b.publish(FAMILY, Name::of(name), Space::VALUE, value);
            let global = self.name(name);
            let table = self.table_of(value);
            self.tables.extend(table.map(|table| (global, table)));
        }
    }
}

/// Whether a node is a name, or names joined by dots.
pub fn is_path(node: Node<'_>) -> bool {
    std::iter::successors(Some(node), |part| part.field("table"))
        .all(|part| matches!(part.kind(), "identifier" | "dot_index_expression"))
}
