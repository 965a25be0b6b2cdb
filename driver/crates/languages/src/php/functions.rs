//! Functions, methods and closures, and the variables that each can see.

use super::classes::head;
use super::docblocks::Docblock;
use super::names::{DATA, FUNCTION, folded};
use super::walker::Walker;
use crate::shared::syntax::Node;
use graphify_facts::{DefId, Entry, Expr, ExprId, Flags, Head, Kind, Name, Passing, Reach, Space};
use rustc_hash::FxHashMap;

impl<'t> Walker<'_, 't> {
    /// Reads any kind of function. One without a `name` gets no node.
    pub fn function(&mut self, node: Node<'t>, name: Option<Node<'t>>) -> ExprId {
        let (outer, body, at) = (self.b.current(), node.field("body"), node.start());
        let key = folded(name.map_or("", Node::text));
        let kind = match node.kind() {
            "method_declaration" if key == Name::fixed("__construct") => Kind::Constructor,
            "method_declaration" => Kind::Method,
            _ => Kind::Function,
        };
        let reach = if kind == Kind::Function { Reach::Nowhere } else { Reach::Everywhere };
        let head = name.map_or(Head::anonymous(kind, at), |name| head(kind, node, name).reach(reach));
        let captured = self.captured(node);
        let is_magic = kind == Kind::Method && name.is_some_and(|name| name.text().starts_with("__"));
        let def = self.b.open(head.flags(Flags::ABSTRACT.when(body.is_none()) | Flags::ENTRY.when(is_magic)));
        let variables = (node.kind() != "arrow_function").then(|| std::mem::take(&mut self.variables));
        let (yields, templates) = (std::mem::take(&mut self.yields), self.templates.len());
        captured.into_iter().for_each(|(variable, value)| self.set_variable(variable, value));

        let doc = Docblock::before(self.text, at);
        self.declare_templates(doc, at);
        self.decorate(node);
        let documented = doc.typed("param").map(|(ty, variable)| (variable, ty)).collect();
        for parameter in node.field("parameters").into_iter().flat_map(Node::children) {
            self.parameter(parameter, &documented, outer);
        }
        let result = self.declared_type(node.field("return_type"), doc.last("return"), at);
        self.b.typed(result);
        match body {
            Some(body) if body.kind() == "compound_statement" => _ = self.statement(body),
            _ => {
                let value = self.optional_expr(body);
                self.b.returned(value);
            }
        }
        let function = self.b.close();

        self.templates.truncate(templates);
        if let Some(variables) = variables {
            self.variables = variables;
        }
        let yielded = std::mem::replace(&mut self.yields, yields);
        if !yielded.is_empty() {
            let element = self.b.union(&yielded);
            self.b.def_mut(def).inferred = self.array_of(element);
        }
        if kind != Kind::Function {
            self.alias_method(def, key);
        }
        function
    }

    /// Binds a method under its name in lower case too, and `__invoke` as what calling an instance runs.
    fn alias_method(&mut self, method: DefId, key: Name) {
        let (value, def) = (self.b.def(method), self.b.facts().def(method));
        let entry = Entry { is_static: def.flags.has(Flags::STATIC), ..self.b.entry(key, FUNCTION, value) };
        if key != def.name {
            self.b.bind(entry);
        }
        if key == Name::fixed("__invoke") {
            self.b.bind(Entry { name: Name::CALL, ..entry });
        }
    }

    /// The variables in a closure's `use` list, with their values.
    fn captured(&mut self, node: Node<'t>) -> Vec<(&'t str, ExprId)> {
        let used = node.child("anonymous_function_use_clause").into_iter().flat_map(Node::children);
        used.map(variable_name).map(|name| (name, self.variable(name))).collect()
    }

    fn parameter(&mut self, node: Node<'t>, documented: &FxHashMap<&str, &'t str>, class: DefId) {
        let Some(name) = node.field("name").map(variable_name) else { return };
        let attributes = self.attributes(node);
        let documented =
            documented.get(name).copied().or_else(|| Docblock::before(self.text, node.start()).last("var"));
        let ty = self.declared_type(node.field("type"), documented, node.start());
        let default = node.field("default_value").map(|default| self.expr(default));
        let passing = match (node.kind(), default) {
            ("variadic_parameter", _) => Passing::Rest,
            (_, Some(_)) => Passing::Optional,
            _ => Passing::Required,
        };
        let value = self.b.param(name.trim_start_matches('$'), ty, passing);
        self.b.param_details(default.unwrap_or_default(), &attributes);
        let value = if passing == Passing::Rest { self.array_of(value) } else { self.with_rows(value) };
        self.set_variable(name, value);
        if node.kind() == "property_promotion_parameter" {
            self.promoted_property(class, node, ty, value);
        }
    }

    pub fn variable(&mut self, name: &str) -> ExprId {
        match name {
            _ if self.variables.contains(name) && self.b.is_local(name) => self.b.name(name, Space::VALUE),
            "$this" if self.b.enclosing(Kind::is_type).is_some() => self.b.this(),
            _ if self.is_template || name == "$this" => {
                let name = self.b.spell(name);
                self.b.intern(Expr::Name { scope: DefId::FILE, name, space: DATA })
            }
            _ => ExprId::UNKNOWN,
        }
    }

    pub fn set_variable(&mut self, name: &'t str, value: ExprId) {
        self.variables.insert(name);
        if self.b.is_own_local(name) {
            self.b.assign(name, value);
        } else {
            self.b.declare(name, value);
        }
    }
}

fn variable_name<'t>(node: Node<'t>) -> &'t str {
    node.text().trim_start_matches(['&', ' '])
}
