//! The columns that `db/schema.rb` declares. Each is a field, named after the model of its table: `Story.title`.

use crate::ruby::directives::{arguments, literal, option};
use crate::ruby::lookup::{Lookup, Place};
use crate::ruby::vocabulary::{FAMILY, INSTANCE, Operation};
use crate::ruby::walker::Walker;
use crate::shared::syntax::Node;
use graphify_facts::inflection::{pascal_case, plural, singular, snake_case};
use graphify_facts::{ExprId, Head, Kind, Name, Reach};
use graphify_resolve::{Ask, Ty};

/// The namespace of the tables, in each of which its columns are published.
const TABLES: Name = FAMILY.child(Name::fixed("<tables>"));

/// The entries in which a class names its table: as it is written, and as Rails would derive it.
const WRITTEN_TABLE: Name = Name::fixed("<written table>");
const DERIVED_TABLE: Name = Name::fixed("<derived table>");

/// What stands around a column's name in the methods that Rails makes for it.
#[rustfmt::skip]
const ACCESSORS: [(&str, &str); 11] = [
    ("", ""), ("", "="), ("", "?"), ("", "_changed?"), ("", "_was"), ("", "_change"), ("", "_before_last_save"),
    ("", "_previously_changed?"), ("", "_in_database"), ("saved_change_to_", "?"), ("will_save_change_to_", "?"),
];

impl Walker<'_> {
    /// Reads `call` if it is a schema's `create_table`, and says whether it is.
    pub fn table(&mut self, call: Node<'_>, name: &str) -> bool {
        let is_table = name == "create_table" && self.path.ends_with("schema.rb");
        let Some(table) = arguments(call).next().filter(|_| is_table).and_then(literal) else { return false };
        let (columns, class) = (self.b.publish_path(TABLES, [table]), pascal_case(&singular(table)));
        let model = self.documented_class(&class);
        self.b.open(Head::new(Kind::Extension, &class, call.start(), call.span()));
        self.b.typed(model);
        if option(call, "id").is_none_or(|id| id.kind() != "false") {
            let key = option(call, "primary_key").map_or(Some("id"), literal);
            let header = call.start()..call.field("block").map_or(call.end(), Node::start);
            key.inspect(|key| self.column(columns, key, "integer", header));
        }
        let body = call.field("block").and_then(|block| block.field("body"));
        for line in body.into_iter().flat_map(Node::children) {
            let kind = line.field("method").map_or("index", Node::text);
            let is_column = !kind.ends_with("index") && !kind.ends_with("constraint") && kind != "foreign_key";
            if let Some(name) = arguments(line).next().and_then(literal).filter(|_| is_column) {
                self.column(columns, name, kind, line.span());
            }
        }
        self.b.close();
        true
    }

    fn column(&mut self, columns: Name, name: &str, kind: &str, span: std::ops::Range<u32>) {
        let value = match kind {
            "string" | "text" | "citext" | "uuid" => self.b.builtin("String", &[]),
            "integer" | "bigint" | "float" | "decimal" => self.b.builtin("Numeric", &[]),
            "datetime" | "date" | "time" | "timestamp" => self.b.builtin("Time", &[]),
            _ => ExprId::UNKNOWN,
        };
        let getter = self.b.op(Operation::Getter, &[value]);
        self.b.open(Head::new(Kind::Field, name, span.start, span.clone()).signature(span).reach(Reach::Nowhere));
        self.b.typed(getter);
        let field = self.b.close();
        for (start, end) in ACCESSORS {
            self.b.publish(columns, Name::of(&[start, name, end].concat()), INSTANCE, field);
        }
    }

    /// Notes the tables that a class called `name` may have. Inside `outer`, that one's name may go before its own.
    pub fn derive_table(&mut self, outer: Option<&str>, name: &str) {
        let own = plural(&snake_case(name));
        let prefixed = outer.map(|outer| format!("{}_{own}", snake_case(outer)));
        for table in prefixed.into_iter().chain([own]) {
            let table = self.b.literal(&table);
            self.add(DERIVED_TABLE, INSTANCE, table);
        }
    }

    /// `self.table_name = "people"`
    pub fn name_table(&mut self, written: Node<'_>) {
        let table = literal(written).map_or(ExprId::UNKNOWN, |table| self.b.literal(table));
        self.add(WRITTEN_TABLE, INSTANCE, table);
    }
}

impl<'a> Lookup<'_, 'a> {
    /// The column that a method of a record stands for. A subclass shares the table of the model that it derives from.
    pub fn column(self, places: &[Place<'a>], name: Name) -> Option<Ty<'a>> {
        let classes = || {
            places.iter().map(|&(owner, _)| owner).filter(|it| it.class().is_some_and(|it| it.kind() == Kind::Class))
        };
        let columns = |table: Ty<'a>| if let Ty::Literal(table) = table { Some(TABLES.child(table)) } else { None };
        let table = match classes().find_map(|class| self.values(class, WRITTEN_TABLE, INSTANCE).pop()) {
            Some(written) => columns(written),
            None => {
                let derived = classes().rev().flat_map(|class| self.values(class, DERIVED_TABLE, INSTANCE));
                derived.filter_map(columns).find(|&table| self.ev.files.exists(table))
            }
        };
        self.ev.published(table?, Ask { unit: self.unit, name, space: INSTANCE })
    }
}
