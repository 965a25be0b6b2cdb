//! Table constructors, and what is stored in a table afterwards.

use super::rules::{ADDED, ELEMENTS, INSTANCES, METATABLE};
use super::vocabulary::FAMILY;
use super::walker::Walker;
use crate::shared::syntax::Node;
use graphify_facts::{DefId, Entry, Expr, ExprId, Flags, Head, Kind, Name, Reach, Space};

/// How many alternatives and metatables deep a table is looked for.
const MAX_WRAPPERS: usize = 8;

/// The text of a string literal.
pub fn string_text<'t>(node: Node<'t>) -> Option<&'t str> {
    (node.kind() == "string").then(|| node.field("content").map_or("", Node::text))
}

impl<'t> Walker<'_, 't> {
    pub fn table(&mut self, node: Node<'t>) -> ExprId {
        let table = self.b.open(Head::anonymous(Kind::Class, node.start()));
        self.fields(table, node);
        self.b.close()
    }

    /// Reads the fields of a constructor into `table`. Any other expression is only walked.
    pub fn fields(&mut self, table: DefId, constructor: Node<'t>) {
        if constructor.kind() != "table_constructor" {
            self.expr(constructor);
            return;
        }
        let mut elements = Vec::new();
        for field in constructor.children() {
            let Some(source) = field.field("value") else { continue };
            let key = field.field("name");
            let name = key.filter(|_| field.child("[").is_none());
            let value = match name {
                Some(name) if source.kind() == "function_definition" => {
                    let receiver = self.b.intern(Expr::This(table));
                    self.function(source, Some((name, field)).filter(|_| !self.in_argument), receiver)
                }
                _ => self.expr(source),
            };
            match name.map(Node::text).or(key.and_then(string_text)) {
                Some(name) => self.set_field(table, name, value),
                None => {
                    self.optional_expr(key);
                    elements.push(value);
                }
            }
        }
        if !elements.is_empty() {
            let element = self.b.union(&elements);
            self.set(table, ELEMENTS, element);
        }
    }

    pub fn set(&mut self, scope: DefId, name: Name, value: ExprId) {
        self.b.bind(Entry { scope, ..self.b.entry(name, Space::VALUE, value) });
    }

    fn set_field(&mut self, table: DefId, name: &str, value: ExprId) {
        self.set(table, Name::of(name), value);
        self.note_table(table, name, value);
    }

    fn note_table(&mut self, table: DefId, name: &str, value: ExprId) {
        if let Some(inner) = self.table_of(value) {
            let field = self.field_of(table, Name::of(name));
            self.tables.insert(field, inner);
        }
    }

    fn field_of(&mut self, table: DefId, name: Name) -> ExprId {
        let of = self.b.def(table);
        self.b.intern(Expr::Member { of, name, space: Space::VALUE })
    }

    /// Notes `of.name = value`. In a function, only what may be an object is worth telling other files of.
    pub fn store(&mut self, of: ExprId, name: &str, value: ExprId) {
        if matches!(self.b.expr(of), Expr::Name { name, .. } if name == Name::fixed("_G")) {
            return self.b.publish(FAMILY, Name::of(name), Space::VALUE, value);
        }
        match self.table_of(of) {
            Some(table) => self.set_field(table, name, value),
            None if of.is_known() && (!self.b.in_body() || self.may_be_object(value)) => {
                let pair = self.b.tuple(&[of, value]);
                self.b.publish(ADDED, Name::of(name), Space::VALUE, pair);
            }
            None => {}
        }
    }

    /// A test's double does not count.
    fn may_be_object(&self, value: ExprId) -> bool {
        let is_test = self.b.facts().def(DefId::FILE).flags.has(Flags::TEST);
        !is_test && matches!(self.b.expr(value), Expr::Call { .. } | Expr::This(_) | Expr::Intersection(_))
    }

    /// Makes `self.name = value`, in a function of a class, a store to a field that has a node. Says whether it is one.
    pub fn assign_field(&mut self, target: Node<'t>, of: ExprId, name: &'t str, value: ExprId) -> bool {
        let Some(table) = self.table_of(of).filter(|_| !name.starts_with("__")) else { return false };
        let is_self = target.field("table").is_some_and(|owner| owner.text() == "self");
        let is_instance = |&around: &DefId| match self.b.expr(self.b.facts().def(around).ty) {
            Expr::This(class) => is_self || self.instances.get(&class) == Some(&table),
            _ => false,
        };
        let known = self.fields.get(&(table, name)).copied();
        let around = self.b.enclosing(|kind| kind == Kind::Extension).filter(is_instance);
        let Some(owner) = known.or(around) else { return false };
        let head = Head::new(Kind::Field, name, target.start(), target.span()).reach(Reach::Nowhere);
        let Some(field) = self.b.assign_field(owner, head, value) else { return false };
        if self.fields.insert((table, name), owner).is_none() {
            let field = self.b.def(field);
            self.set(table, Name::of(name), field);
        }
        self.note_table(table, name, value);
        true
    }

    pub fn store_element(&mut self, of: ExprId, value: ExprId) {
        if let Some(table) = self.table_of(of).filter(|_| value.is_known()) {
            self.set(table, ELEMENTS, value);
        }
    }

    /// The table of this file that a value is, where that is plain without resolving anything.
    pub fn table_of(&mut self, value: ExprId) -> Option<DefId> {
        self.table_within(value, MAX_WRAPPERS)
    }

    fn table_within(&mut self, value: ExprId, depth: usize) -> Option<DefId> {
        let (depth, facts) = (depth.checked_sub(1)?, self.b.facts());
        match facts.expr(value) {
            Expr::This(def) => Some(def),
            Expr::Def(def) if facts.defs.get(def.0 as usize)?.kind == Kind::Class => Some(def),
            Expr::Union(parts) | Expr::Intersection(parts) => {
                let parts = facts.items(parts);
                [*parts.first()?, *parts.last()?].into_iter().find_map(|part| self.table_within(part, depth))
            }
            Expr::Member { of, name, .. } => {
                let table = self.table_within(of, depth)?;
                [Some(table), self.instances.get(&table).copied()].into_iter().flatten().find_map(|table| {
                    let field = self.field_of(table, name);
                    self.tables.get(&field).copied()
                })
            }
            _ => self.tables.get(&value).copied(),
        }
    }

    /// The result of `setmetatable(value, metatable)`, whose first argument is written as `target`.
    pub fn with_metatable(&mut self, target: Node<'t>, value: ExprId, metatable: ExprId) -> ExprId {
        let table = self.table_of(value).filter(|_| !matches!(self.b.expr(value), Expr::Intersection(_)));
        if let Some(table) = table.filter(|_| !self.b.in_body() && target.kind() != "table_constructor") {
            self.set(table, METATABLE, metatable);
            return value;
        }
        // What a constructor puts into its object is what the methods find in `self`.
        let index = self.b.member(metatable, "__index", Space::VALUE);
        if let (Some(table), Some(class)) = (table, self.table_of(index).or_else(|| self.table_of(metatable)))
            && table != class
        {
            let instance = self.b.def(table);
            self.set(class, INSTANCES, instance);
            self.instances.insert(class, table);
        }
        let object = self.b.intersection(&[value, metatable]);
        if target.kind() == "identifier" && !matches!(self.b.expr(value), Expr::This(_)) {
            self.b.assign(target.text(), object);
        }
        object
    }
}
