//! What Laravel declares in strings, and finds by them: templates, bindings, route files and columns.
//!
//! Nothing here makes an edge. It only lets the framework's rules find candidates, which they then resolve. Each is
//! published in [`Name::BY_STRING`] under the string that names it.

use super::blade::{COMPONENT, EXTENSION, INCLUDE};
use super::names::{CLASS, DATA, folded, inside};
use super::strings::plain_string;
use super::vocabulary::{COLUMN, FAMILY};
use super::walker::Walker;
use crate::shared::rewrite::is_word_char;
use crate::shared::syntax::Node;
use graphify_facts::{Arg, DefId, Expr, ExprId, Flags, Head, Kind, Name, Reach, Space};
use graphify_resolve::Ty;
use std::sync::LazyLock;

/// An included template is told of this many of the variables around it.
const MAX_VARIABLES: usize = 64;

/// The methods of a `Blueprint` whose first argument is a new column.
#[rustfmt::skip]
const COLUMN_TYPES: &[&str] = &[
    "id", "increments", "bigincrements", "mediumincrements", "smallincrements", "tinyincrements", "integer",
    "biginteger", "mediuminteger", "smallinteger", "tinyinteger", "unsignedinteger", "unsignedbiginteger",
    "unsignedmediuminteger", "unsignedsmallinteger", "unsignedtinyinteger", "unsigneddecimal", "decimal", "double",
    "float", "boolean", "char", "string", "text", "tinytext", "mediumtext", "longtext", "binary", "enum", "set", "json",
    "jsonb", "date", "datetime", "datetimetz", "time", "timetz", "timestamp", "timestamptz", "year", "uuid", "ulid",
    "foreignid", "foreignuuid", "foreignulid", "ipaddress", "macaddress", "geometry", "geography", "vector",
];

static BUILDERS: LazyLock<[Name; 2]> = LazyLock::new(|| {
    [r"Illuminate\Database\Eloquent\Builder", r"Illuminate\Database\Query\Builder"].map(|path| inside(FAMILY, path))
});
/// The namespaces of the types that hold rows, which a parameter's written type leaves out.
static WITH_ROWS: LazyLock<[Name; 4]> = LazyLock::new(|| {
    let eloquent = [r"Database\Eloquent", r"Database\Eloquent\Relations", r"Contracts\Database\Eloquent", "Support"];
    eloquent.map(|path| inside(inside(FAMILY, "Illuminate"), path))
});

/// Whether `value` is a query, so that its `update` is no method of the repo's.
pub fn is_query(value: Ty<'_>) -> bool {
    matches!(value, Ty::External(name, _) if BUILDERS.contains(&name))
}

fn argument(call: Node<'_>, index: usize) -> Option<Node<'_>> {
    call.field("arguments").or(call.child("arguments"))?.children().nth(index)?.children().last()
}

/// The table in `Schema::create('posts', ...)` or `Schema::connection('a')->table('posts', ...)`.
pub fn migrated_table(call: Node<'_>) -> Option<&str> {
    let receiver = call.field("scope").or(call.field("object"))?.text();
    let is_migration = matches!(call.field("name")?.text(), "create" | "table")
        && (receiver.trim_start_matches('\\').starts_with("Schema") || receiver.ends_with("schema"));
    argument(call, 0).filter(|_| is_migration).and_then(plain_string)
}

/// `shop::orders/list` is found under `orders.list`.
fn view_key(name: &str) -> Name {
    Name::of(&name.rsplit("::").next().unwrap_or(name).replace('/', "."))
}

impl<'t> Walker<'_, 't> {
    fn publish_by_string(&mut self, key: Name, value: ExprId) {
        self.b.publish(FAMILY.child(Name::BY_STRING), key, Space::ALL, value);
    }

    /// `resources/views/orders/list.blade.php` is the view `orders.list`.
    pub fn publish_template(&mut self) {
        let Some(path) = self.path.strip_suffix(EXTENSION).map(|path| format!("/{path}")) else { return };
        let start = ["/views/", "/Views/"].into_iter().find_map(|folder| Some(path.find(folder)? + folder.len()));
        let file = self.b.def(DefId::FILE);
        self.publish_by_string(view_key(&path[start.unwrap_or(1)..]), file);
    }

    /// Publishes `call`, whose callee is written as `name`, if it renders a view, binds a key or loads a route file.
    pub fn publish_call(&mut self, name: &str, call: ExprId, node: Node<'t>) -> Option<()> {
        let key = match name {
            "view" | "make" | "markdown" | INCLUDE => view_key(plain_string(argument(node, 0)?)?),
            COMPONENT => view_key(&format!("components.{}", plain_string(argument(node, 0)?)?.rsplit("::").next()?)),
            "with" => view_key(rendered_by(node)?),
            "Content" => {
                let mut given = node.child("arguments")?.children();
                let view =
                    given.find(|it| it.field("name").is_some_and(|it| matches!(it.text(), "view" | "markdown")))?;
                view_key(plain_string(view.children().last()?)?)
            }
            "bind" | "bindIf" | "singleton" | "singletonIf" | "scoped" | "instance" => binding_key(argument(node, 0)?)?,
            "group" => route_file(argument(node, 1).or(argument(node, 0))?)?,
            "require" => route_file(node)?,
            _ => return None,
        };
        self.publish_by_string(key, call);
        Some(())
    }

    /// `'Shop' => ShopFacade::class` in `config/app.php` makes a global class.
    pub fn publish_alias(&mut self, key: Option<&str>, written: Node<'t>, class: ExprId) {
        if let Some(alias) = key.filter(|key| key.starts_with(char::is_uppercase))
            && written.text().ends_with("::class")
            && self.path.ends_with("config/app.php")
        {
            self.b.publish(FAMILY, folded(alias), CLASS, class);
        }
    }

    /// The variables that an included template sees, as one more argument.
    pub fn visible_variables(&mut self) -> Arg {
        let mut names: Vec<_> = self.variables.iter().copied().take(MAX_VARIABLES).collect();
        names.sort_unstable();
        let item = |name: &str| Arg { label: Name::of(name.trim_start_matches('$')), value: self.variable(name) };
        let items: Vec<_> = names.into_iter().map(item).collect();
        Arg { label: Name::fixed("variables"), value: self.b.record(&items, ExprId::NOTHING) }
    }

    /// `Builder $query` does not say of which model, so that is left to whoever passes it.
    pub fn with_rows(&mut self, parameter: ExprId) -> ExprId {
        let Expr::Sourced { ty, source } = self.b.facts().sourced(parameter) else { return parameter };
        let Expr::Instance { of, args } = self.b.expr(ty) else { return parameter };
        let Expr::Member { of: namespace, name, .. } = self.b.expr(of) else { return parameter };
        let has_rows = match WITH_ROWS.iter().position(|&it| self.b.expr(namespace) == Expr::Namespace(it)) {
            Some(1) => true,
            Some(_) => [Name::fixed("Builder"), Name::fixed("Collection")].contains(&name),
            None => false,
        };
        if !has_rows || !args.is_empty() {
            return parameter;
        }
        let passed = self.b.or(source, ty);
        self.b.sourced(passed, parameter)
    }

    /// Reads `$fillable = ['title']` as columns, and `$singletons = ['cart' => Cart::class]` as bindings.
    pub fn configured_by(&mut self, name: &str, array: Node<'t>, property: ExprId) {
        if array.kind() != "array_creation_expression" || !self.parent.is_known() {
            return;
        }
        let keys = array.children().filter_map(Node::first);
        match name {
            "$fillable" | "$casts" | "$dates" | "$attributes" => keys.for_each(|key| self.model_column(key)),
            "$bindings" | "$singletons" => {
                keys.filter_map(binding_key).for_each(|it| self.publish_by_string(it, property))
            }
            _ => {}
        }
    }

    /// `protected function casts(): array { return ['paid_at' => 'datetime']; }`
    pub fn cast_columns(&mut self, method: Node<'t>) -> Option<()> {
        method.field("name").filter(|name| name.text() == "casts" && self.parent.is_known())?;
        let array = method.field("body")?.child("return_statement")?.child("array_creation_expression")?;
        array.children().filter_map(Node::first).for_each(|key| self.model_column(key));
        Some(())
    }

    fn model_column(&mut self, string: Node<'t>) {
        if let Some(name) = plain_string(string).filter(|name| name.chars().all(is_word_char))
            && !self.fields.contains_key(&(self.b.current(), Name::of(name)))
        {
            let head = Head::new(Kind::Field, name, string.start(), string.span()).signature(string.span());
            self.open_property(head.flags(COLUMN), ExprId::NOTHING);
            self.b.close();
        }
    }

    /// `$table->string('title')` in a migration is the column `posts.title`.
    pub fn declare_columns(&mut self, call: Node<'t>) -> Option<()> {
        let table = self.table.filter(|_| call.field("object").is_some_and(|it| it.kind() == "variable_name"))?;
        let method = self.b.enclosing(|kind| kind == Kind::Method);
        if method.is_some_and(|method| self.b.facts().def(method).name == Name::fixed("down")) {
            return None;
        }
        let (kind, named) = (call.field("name")?.text().to_ascii_lowercase(), argument(call, 0).and_then(plain_string));
        let columns = match (kind.as_str(), named) {
            ("id", None) => vec!["id".to_owned()],
            ("timestamps" | "timestampstz" | "nullabletimestamps", _) => vec!["created_at".into(), "updated_at".into()],
            ("softdeletes" | "softdeletestz", _) => vec![named.unwrap_or("deleted_at").to_owned()],
            ("renamecolumn", _) => vec![plain_string(argument(call, 1)?)?.to_owned()],
            (kind, Some(name)) if kind.ends_with("morphs") && !kind.starts_with("drop") => {
                vec![format!("{name}_id"), format!("{name}_type")]
            }
            (kind, Some(name)) if COLUMN_TYPES.contains(&kind) => vec![name.to_owned()],
            _ => return None,
        };
        let (at, span) = (call.start(), call.span());
        self.b.open(Head::new(Kind::Struct, table, at, at..at).flags(Flags::HIDDEN).reach(Reach::Nowhere));
        for name in columns {
            let head = Head::new(Kind::Field, &name, at, span.clone()).signature(span.clone());
            self.b.open(head.space(DATA).flags(COLUMN));
            self.b.typed(ExprId::NOTHING);
            let column = self.b.close();
            self.publish_by_string(Name::of(table).child(Name::of(&name)), column);
        }
        self.b.close();
        Some(())
    }
}

/// The view in `view('orders.list')->with(...)->with(...)`.
fn rendered_by(with: Node<'_>) -> Option<&str> {
    let mut chain = std::iter::successors(Some(with), |call| call.field("object")).take(MAX_VARIABLES);
    let renders = |name: Node<'_>| matches!(name.text(), "view" | "make" | "markdown");
    plain_string(argument(chain.find(|call| call.field("name").or(call.field("function")).is_some_and(renders))?, 0)?)
}

/// A string, or the last name in `Contracts\Cart::class`.
fn binding_key(key: Node<'_>) -> Option<Name> {
    let class = || key.text().strip_suffix("::class")?.rsplit('\\').next();
    plain_string(key).or_else(class).map(Name::of)
}

/// The file's name in `base_path('routes/api.php')`.
fn route_file(path: Node<'_>) -> Option<Name> {
    let text = Some(path.text()).filter(|_| !matches!(path.kind(), "anonymous_function" | "arrow_function"))?;
    text[..text.rfind(".php")? + ".php".len()].rsplit(['/', '\'', '"']).next().map(Name::of)
}
