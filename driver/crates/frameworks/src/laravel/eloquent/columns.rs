//! The strings in which a query or a model names columns, relations and scopes.

use super::super::lookup::{class_of, property, receiver};
use super::attributes::{along, methods, migrated, table};
use super::methods::ON_RELATION;
use super::rows::Shape;
use super::{factory_definition, is_model, rows_of, scope};
use graphify_facts::inflection::snake_case;
use graphify_facts::{Kind, Name, Relation};
use graphify_resolve::{CallSite, Decl, Edges, Evaluator, Term, Ty};

/// The methods whose first argument is a column, apart from `where...`.
#[rustfmt::skip]
const BY_FIRST: &[&str] = &[
    "firstWhere", "orderBy", "orderByDesc", "latest", "oldest", "having", "value", "sum", "avg", "min", "max", "increment",
    "decrement", "sortBy", "sortByDesc", "keyBy", "unique", "getAttribute", "setAttribute", "getOriginal",
];
/// Those whose arguments are all columns, or lists of them.
#[rustfmt::skip]
const BY_ALL: &[&str] = &[
    "select", "addSelect", "groupBy", "pluck", "get", "first", "only", "makeHidden", "makeVisible", "isDirty", "wasChanged",
];
/// Those that take a map from columns to values.
#[rustfmt::skip]
const BY_KEY: &[&str] = &[
    "create", "createQuietly", "forceCreate", "make", "update", "updateQuietly", "insert", "fill", "forceFill",
    "firstOrCreate", "firstOrNew", "createOrFirst", "updateOrCreate", "state",
];
const LOADS: &[&str] = &["with", "without", "withOnly", "withCount", "withExists", "load", "loadMissing", "loadCount"];
/// The properties of a model that list its columns.
const LISTS: &[&str] = &["fillable", "guarded", "hidden", "visible", "appends", "casts", "dates", "attributes"];

/// Where a string stands, and which model it speaks of.
struct Naming<'a, 'e> {
    ev: &'e Evaluator<'a>,
    model: Decl<'a>,
    owner: Decl<'a>,
    line: u32,
    out: &'e mut Edges,
}

impl<'a> Naming<'a, '_> {
    fn refer(&mut self, relation: Relation, target: Decl<'a>) {
        self.out.add(self.owner, relation, target, true, self.line);
    }

    /// `title`, `posts.title`, `title as name` or `options->theme`
    fn column(&mut self, text: &str) {
        let text = text.split([' ', '-']).next().unwrap_or(text);
        let name = match text.split_once('.') {
            Some((of, name)) if table(self.ev, self.model).as_deref() == Some(of) => name,
            Some(_) => return,
            None => text,
        };
        match property(self.ev, self.model, name) {
            Some(field) => self.refer(Relation::References, field),
            None => self.storage(name),
        }
    }

    /// Refers to the accessors, the relation and the migrations' columns behind a property.
    fn storage(&mut self, name: &str) {
        let methods = methods(self.ev, Ty::Instance(self.model, &[]), name).into_iter().map(|(method, _)| method);
        methods.chain(migrated(self.ev, self.model, name)).for_each(|it| self.refer(Relation::References, it));
    }

    fn relations(&mut self, path: &str) {
        let relations = along(self.ev, Ty::Instance(self.model, &[]), path);
        relations.into_iter().for_each(|(method, _)| self.refer(Relation::Calls, method));
    }

    fn keys(&self, map: Term<'a>) -> Vec<String> {
        self.ev.items(map).into_iter().filter_map(|(key, item)| Some(item.unit.text(key)?.to_owned())).collect()
    }

    /// A string, the strings of a list, or the keys of a map.
    fn names(&self, term: Term<'a>) -> Vec<String> {
        let listed = self.ev.items(term).into_iter().filter(|&(key, _)| key == Name::NONE).map(|(_, item)| item);
        listed.chain([term]).filter_map(|it| self.ev.text(it)).chain(self.keys(term)).collect()
    }

    fn arguments(&mut self, site: CallSite<'a>, name: &str) {
        let all = |it: &Self| site.positional().flat_map(|arg| it.names(arg)).collect::<Vec<_>>();
        let first = |it: &Self| site.arg(0).map(|arg| it.names(arg)).unwrap_or_default();
        let condition = name.strip_prefix("where").or(name.strip_prefix("orWhere"));
        match name {
            "factory" => {
                factory_definition(self.ev, self.model).into_iter().for_each(|it| self.refer(Relation::Calls, it))
            }
            "scopes" => {
                for scope in first(self)
                    .iter()
                    .filter_map(|name| scope(self.ev, Ty::Instance(self.model, &[]), name))
                    .collect::<Vec<_>>()
                {
                    self.refer(Relation::Calls, scope.decl);
                }
            }
            _ if ON_RELATION.contains(&name) => first(self).iter().for_each(|path| self.relations(path)),
            _ if LOADS.contains(&name) => all(self).iter().for_each(|path| self.relations(path)),
            _ if BY_ALL.contains(&name) => all(self).iter().for_each(|column| self.column(column)),
            _ if BY_KEY.contains(&name) => {
                let columns: Vec<_> = site.positional().flat_map(|arg| self.keys(arg)).collect();
                columns.iter().for_each(|column| self.column(column));
            }
            // `whereTitle($title)`
            _ if let Some(column) = condition.filter(|it| !it.is_empty() && !is_operator(it)) => {
                self.column(&snake_case(column))
            }
            _ => first(self).iter().for_each(|column| self.column(column)),
        }
    }
}

/// What follows `where` in the names of Eloquent's own methods.
fn is_operator(word: &str) -> bool {
    let starts = ["Not", "Json", "Integer", "Between", "Morph", "Belongs", "Pivot"];
    let whole = [
        "In", "Null", "Date", "Day", "Month", "Year", "Time", "Column", "Like", "Raw", "Any", "All", "Key", "Exists",
        "FullText", "Strict",
    ];
    whole.contains(&word)
        || starts.iter().any(|it| word.strip_prefix(it).is_some_and(|rest| !rest.starts_with(char::is_lowercase)))
}

pub fn in_call<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    let name = site.term.unit.text(site.name())?;
    let Some(of) = receiver(site.call) else { return made(ev, site, out) };
    let is_known = name.starts_with("where")
        || name.starts_with("orWhere")
        || [BY_FIRST, BY_ALL, BY_KEY, LOADS, ON_RELATION, &["scopes", "factory"]].iter().any(|it| it.contains(&name));
    for &of in ev.value_of(Some(of).filter(|_| is_known)?).alternatives() {
        // A collection's `get` and `only` take keys, and the repo's own methods take what they like.
        let rows = rows_of(ev, of).filter(|it| it.shape != Shape::List || !matches!(name, "get" | "only"));
        let Some(rows) = rows.filter(|_| ev.callees(site.call).is_empty()) else { continue };
        for model in rows.row.alternatives().iter().filter_map(|&row| class_of(row)).filter(|&it| is_model(ev, it)) {
            Naming { ev, model, owner: site.owner, line: site.line, out }.arguments(site, name);
        }
    }
    Some(())
}

/// `new Post(['title' => $title])`
fn made<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    let model = site.arg(0).and_then(|_| class_of(ev.value_of(site.callee))).filter(|&it| is_model(ev, it))?;
    Naming { ev, model, owner: site.owner, line: site.line, out }.arguments(site, "fill");
    Some(())
}

/// A documented property stands for what is behind it, and `$hidden = ['password']` names a column.
pub fn in_definition<'a>(ev: &Evaluator<'a>, field: Decl<'a>, out: &mut Edges) -> Option<()> {
    let model = field.parent().filter(|&it| field.kind() == Kind::Field && is_model(ev, it))?;
    let mut naming = Naming { ev, model, owner: field, line: field.def().line, out };
    let listed = |naming: &Naming<'a, '_>| naming.names(field.initialiser());
    match field.text()? {
        "with" | "withCount" | "touches" => listed(&naming).iter().for_each(|path| naming.relations(path)),
        name if LISTS.contains(&name) => listed(&naming).iter().for_each(|column| naming.column(column)),
        name => naming.storage(name),
    }
    Some(())
}
