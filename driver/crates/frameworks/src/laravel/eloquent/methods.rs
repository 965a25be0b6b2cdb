//! What the methods of models, queries, collections and factories give, and what they pass to a closure.

use super::super::container::closure_result;
use super::super::lookup::{classes, receiver};
use super::rows::{Rows, Shape};
use super::{attributes, rows_of};
use graphify_facts::Kind;
use graphify_resolve::{Call, Evaluator, Ty};

const TO_ONE: &[&str] = &["belongsTo", "hasOne", "hasOneThrough", "morphOne"];
const TO_MANY: &[&str] = &["hasMany", "belongsToMany", "hasManyThrough", "morphMany", "morphToMany", "morphedByMany"];

/// A query's method gives the query if its name starts with one of these.
#[rustfmt::skip]
const REFINES: &[&str] = &[
    "where", "orWhere", "with", "order", "select", "having", "orHaving", "groupBy", "join", "leftJoin", "rightJoin",
    "crossJoin", "union", "newQuery", "newModelQuery", "forPage", "from", "doesntHave", "orDoesntHave", "orHas",
    "latest", "oldest",
];
#[rustfmt::skip]
const GIVE_QUERY: &[&str] = &[
    "query", "on", "has", "hasMorph", "addSelect", "distinct", "inRandomOrder", "reorder", "limit", "take", "skip",
    "offset", "when", "unless", "tap", "scopes", "onlyTrashed", "lock", "lockForUpdate", "sharedLock", "clone", "as",
    "using", "ofMany", "chaperone", "getQuery", "useWritePdo", "applyScopes", "search",
];
#[rustfmt::skip]
const GIVE_ROW: &[&str] = &[
    "find", "findOrFail", "findOrNew", "findOr", "first", "firstOrFail", "firstOr", "firstWhere", "firstOrNew",
    "firstOrCreate", "createOrFirst", "updateOrCreate", "create", "createQuietly", "forceCreate", "make", "sole",
    "newInstance", "newModelInstance", "getModel", "getRelated",
];
#[rustfmt::skip]
const GIVE_LIST: &[&str] = &[
    "get", "all", "findMany", "paginate", "simplePaginate", "cursorPaginate", "cursor", "lazy", "lazyById", "createMany",
    "makeMany", "hydrate",
];
/// A model and a collection of models both give themselves for these.
#[rustfmt::skip]
const GIVE_SELF: &[&str] = &[
    "fill", "forceFill", "refresh", "fresh", "load", "loadMissing", "loadCount", "replicate", "setRelation",
    "unsetRelation", "unsetRelations", "withoutRelations", "makeHidden", "makeVisible", "setHidden", "setVisible", "append",
    "setAttribute", "setConnection",
];
#[rustfmt::skip]
const KEEP_ITEMS: &[&str] = &[
    "filter", "reject", "values", "unique", "take", "skip", "slice", "splice", "reverse", "shuffle", "merge", "concat",
    "union", "push", "prepend", "add", "put", "each", "keyBy", "only", "except", "diff", "intersect", "all", "toBase",
    "collect", "lazy", "getCollection", "items", "appends", "withQueryString", "withPath", "onEachSide", "forPage", "when",
    "unless", "tap", "forget",
];
const GIVE_ITEM: &[&str] =
    &["first", "firstWhere", "firstOrFail", "last", "find", "get", "pop", "shift", "pull", "sole", "random"];
/// The methods whose first argument is a relation, and whose closure is given a query of that.
#[rustfmt::skip]
pub const ON_RELATION: &[&str] = &[
    "has", "orHas", "doesntHave", "orDoesntHave", "whereHas", "orWhereHas", "whereDoesntHave", "orWhereDoesntHave",
    "withWhereHas", "whereRelation", "orWhereRelation", "whereHasMorph", "withSum", "withAvg", "withMin", "withMax",
];

/// The result of the library's method `name` on `of`, which is no union.
pub fn result<'a>(ev: &Evaluator<'a>, of: Ty<'a>, name: &str, call: Call<'a>) -> Option<Ty<'a>> {
    if let Some(shape) = relation_shape(name) {
        // A trait does not show that it is a model's.
        of.class().filter(|class| class.kind() == Kind::Trait || rows_of(ev, of).is_some())?;
        let related =
            call.arg_or(0, "related").filter(|_| name != "morphTo").into_iter().flat_map(|it| classes(ev, it));
        let row = Some(ev.union(related.map(|model| Ty::Instance(model, &[])))).filter(|it| it.is_known());
        return Some(Rows { shape, row: row.unwrap_or(Ty::Unknown) }.ty(ev));
    }
    let rows = rows_of(ev, of)?;
    let is_given_list = || call.arg(0).is_some_and(|ids| !ev.items(ids).is_empty());
    Some(match rows.shape {
        Shape::List => return on_list(ev, rows, name, call),
        Shape::Factory | Shape::Batch => on_factory(ev, rows, name),
        _ if GIVE_SELF.contains(&name) && Rows::of(of).is_none() => rows.row,
        _ if name == "factory" => {
            let is_counted = call.arg(0).is_some_and(|count| !is_given_list() && ev.value_of(count) == Ty::Nothing);
            rows.shaped(if is_counted { Shape::Batch } else { Shape::Factory }).ty(ev)
        }
        _ if GIVE_LIST.contains(&name) || (name.starts_with("find") && is_given_list()) => {
            rows.shaped(Shape::List).ty(ev)
        }
        _ if GIVE_ROW.contains(&name) => rows.row,
        _ if name == "one" => rows.shaped(Shape::One).ty(ev),
        _ if refines(name) => rows.ty(ev),
        _ => return None,
    })
}

pub fn refines(name: &str) -> bool {
    GIVE_QUERY.contains(&name) || REFINES.iter().any(|start| name.starts_with(start))
}

fn relation_shape(name: &str) -> Option<Shape> {
    let to_one = (TO_ONE.contains(&name) || name == "morphTo").then_some(Shape::One);
    to_one.or(TO_MANY.contains(&name).then_some(Shape::Many))
}

fn on_list<'a>(ev: &Evaluator<'a>, list: Rows<'a>, name: &str, call: Call<'a>) -> Option<Ty<'a>> {
    let row = match name {
        _ if GIVE_ITEM.contains(&name) => return Some(list.row),
        "map" | "transform" | "through" => closure_result(ev, call.arg(0)?),
        "chunk" | "groupBy" | "partition" | "split" => list.ty(ev),
        _ if name.starts_with("where") || name.starts_with("sort") => list.row,
        _ if KEEP_ITEMS.contains(&name) || GIVE_SELF.contains(&name) => list.row,
        _ => return None,
    };
    Some(Rows { row, ..list }.ty(ev))
}

fn on_factory<'a>(ev: &Evaluator<'a>, factory: Rows<'a>, name: &str) -> Ty<'a> {
    match name {
        "count" | "times" => factory.shaped(Shape::Batch).ty(ev),
        "create" | "createQuietly" | "make" if factory.shape == Shape::Factory => factory.row,
        "createOne" | "createOneQuietly" | "makeOne" => factory.row,
        "create" | "createQuietly" | "make" | "createMany" => factory.shaped(Shape::List).ty(ev),
        "raw" => Ty::Unknown,
        _ => factory.ty(ev),
    }
}

/// What `call` passes to a parameter of the closure that it is given.
pub fn passed<'a>(ev: &Evaluator<'a>, call: Call<'a>, index: usize) -> Option<Ty<'a>> {
    let name = call.term.unit.text(call.name())?;
    let in_one = |of: Ty<'a>| {
        let rows = rows_of(ev, of)?;
        match (rows.shape, name, index) {
            (Shape::List, "reduce" | "sort", 1) => Some(rows.row),
            (_, _, 1..) | (Shape::List, "reduce", _) => None,
            (Shape::List, "when" | "unless" | "tap" | "pipe" | "whenEmpty" | "whenNotEmpty", _) => Some(of),
            (Shape::List, ..) | (Shape::Factory | Shape::Batch, "afterCreating" | "afterMaking", _) => Some(rows.row),
            (Shape::Factory | Shape::Batch, ..) => None,
            (_, "chunk" | "chunkById", _) => Some(rows.shaped(Shape::List).ty(ev)),
            (_, "each" | "eachById", _) => Some(rows.row),
            _ if ON_RELATION.contains(&name) => {
                let related = attributes::along(ev, rows.row, &ev.text(call.arg(0)?)?).pop()?.1;
                Some(related.shaped(Shape::Query).ty(ev))
            }
            (_, "where" | "orWhere" | "whereNot" | "orWhereNot" | "when" | "unless" | "tap" | "addGlobalScope", _) => {
                Some(rows.ty(ev))
            }
            // `static::creating(fn ($post) => ...)`
            _ => (matches!(of, Ty::Type(_)) && (name.ends_with("ing") || name.ends_with("ed"))).then_some(rows.row),
        }
    };
    Some(ev.each(ev.value_of(receiver(call)?), |of| in_one(of).unwrap_or(Ty::Unknown))).filter(|it| it.is_known())
}
