//! Eloquent. A query, a relation or a collection keeps the type of its rows (`rows`), so that
//! `Post::where(...)->first()` is a `Post` (`methods`), and `$post->author` is what `author()` leads to (`attributes`).

pub mod attributes;
pub mod columns;
mod methods;
mod rows;

use super::lookup::{bound_method, class_named, class_of, derives, helper, is_facade, method, receiver};
use graphify_facts::{Kind, Name, Space};
use graphify_resolve::{Args, Ask, Call, Candidate, Decl, Evaluator, Path, Ty};
use rows::{Rows, Shape};

#[rustfmt::skip]
const MODELS: &[&str] = &[
    "Illuminate.Database.Eloquent.Model", "Illuminate.Foundation.Auth.User", "Illuminate.Notifications.DatabaseNotification",
    "Illuminate.Database.Eloquent.Relations.Pivot", "Illuminate.Database.Eloquent.Relations.MorphPivot",
    "Illuminate.Database.Eloquent.Factories.HasFactory", "Laravel.Sanctum.PersonalAccessToken", "Eloquent",
];
const BUILDER: &[&str] = &["Illuminate.Database.Eloquent.Builder"];

fn is_model<'a>(ev: &Evaluator<'a>, class: Decl<'a>) -> bool {
    // Other packages keep their models in a namespace of that name: `Spatie\Permission\Models\Role`.
    let is_packaged = |base: &Path<'a>| base.parent().is_some_and(|it| it.name == Name::fixed("Models"));
    !class.def().bases.is_empty()
        && ev.outside_bases(class).iter().any(|base| MODELS.iter().any(|it| base.is(it)) || is_packaged(base))
}

/// A model answers for its query: `Post::where(...)` is `Post::query()->where(...)`.
fn rows_of<'a>(ev: &Evaluator<'a>, value: Ty<'a>) -> Option<Rows<'a>> {
    Rows::of(value).or_else(|| {
        let model = class_of(value).filter(|&class| is_model(ev, class))?;
        let row = match value {
            Ty::Super(_) => ev.this(model),
            Ty::Type(&row) | row => row,
        };
        Some(Rows { shape: Shape::Query, row })
    })
}

/// The model of a value that is one, its class, or its rows.
pub fn model_of<'a>(ev: &Evaluator<'a>, value: Ty<'a>) -> Option<Decl<'a>> {
    class_of(rows_of(ev, value)?.row).filter(|&class| is_model(ev, class))
}

pub fn element(of: Ty<'_>) -> Option<Ty<'_>> {
    Rows::of(of).filter(|rows| rows.shape == Shape::List).map(|rows| rows.row)
}

/// `scopePopular`, or `#[Scope] function popular`
fn scope<'a>(ev: &Evaluator<'a>, row: Ty<'a>, name: &str) -> Option<Candidate<'a>> {
    bound_method(ev, row, &format!("scope{name}"))
        .or_else(|| bound_method(ev, row, name).filter(|it| is_scope(it.decl)))
}

fn is_scope(method: Decl<'_>) -> bool {
    let is_named =
        method.text().and_then(|it| it.strip_prefix("scope")).is_some_and(|it| it.starts_with(char::is_uppercase));
    method.kind() == Kind::Method && (is_named || method.decorators().any(|it| it.named(&["Scope"]).is_some()))
}

/// The repo's own class behind a model's query, collection or factory.
fn own_class<'a>(ev: &Evaluator<'a>, rows: Rows<'a>) -> Option<Decl<'a>> {
    let model = class_of(rows.row)?;
    let made_by = |name| class_of(ev.result(bound_method(ev, rows.row, name)?));
    match rows.shape {
        Shape::List => made_by("newCollection"),
        Shape::Factory | Shape::Batch => made_by("newFactory").or_else(|| {
            let path = model.unit.path.trim_end_matches(".php");
            let name = path.split_once("app/Models/").or(path.split_once("app/"))?.1.replace('/', "\\");
            class_named(ev, model.unit, &format!(r"Database\Factories\{name}Factory"))
        }),
        _ => made_by("newEloquentBuilder"),
    }
}

pub fn member<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let (name, rows) = (ask.unit.text(ask.name)?, rows_of(ev, of)?);
    let found = match (ask.space, rows.shape) {
        // `$posts->each->publish()`
        (Space::FIELD, Shape::List) => return Some(rows.row),
        (Space::FIELD, _) => return attributes::read(ev, class_of(of).map(|_| rows.row)?, name),
        (Space::VALUE, _) => ev.each(rows.row, |row| {
            let as_scope = matches!(rows.shape, Shape::Query | Shape::One | Shape::Many).then(|| scope(ev, row, name));
            let own = || bound_method(ev, Ty::Instance(own_class(ev, Rows { row, ..rows })?, &[]), name);
            as_scope.flatten().or_else(own).map_or(Ty::Unknown, |method| Ty::Defs(ev.list(&[method])))
        }),
        _ => return None,
    };
    ev.deduce();
    found.is_known().then_some(found)
}

pub fn result<'a>(ev: &Evaluator<'a>, callee: Ty<'a>, call: Call<'a>) -> Option<Ty<'a>> {
    if let Ty::Defs(&[function]) = callee
        && function.decl.symbol().is_some()
    {
        return own_result(ev, function, call);
    }
    let name = call.term.unit.text(call.name())?;
    let Some(receiver) = receiver(call) else {
        let items = helper(ev, call, &["collect"]).and(call.arg(0))?;
        return Some(Rows { shape: Shape::List, row: ev.element(items.unit, ev.value_of(items)) }.ty(ev));
    };
    // A table's rows are plain objects.
    if matches!(name, "table" | "select" | "raw")
        && receiver.name() == Some(Name::fixed("DB"))
        && is_facade(ev, receiver, "DB")
    {
        return Some(Ty::Opaque);
    }
    let on_one = |of: Ty<'a>| match class_of(of) {
        Some(class) if methods::refines(name) && derives(ev, class, BUILDER) => Some(of),
        _ => methods::result(ev, of, name, call),
    };
    Some(ev.each(ev.value_of(receiver), |of| on_one(of).unwrap_or(Ty::Unknown))).filter(|it| it.is_known())
}

/// The result of one of the repo's functions, where Eloquent knows more than is written.
fn own_result<'a>(ev: &Evaluator<'a>, function: Candidate<'a>, call: Call<'a>) -> Option<Ty<'a>> {
    let of = || ev.value_of(receiver(call).unwrap_or(call.term.with(Default::default())));
    if is_scope(function.decl) && !call.term.unit.text(call.name())?.starts_with("scope") {
        return Some(ev.each(of(), |of| rows_of(ev, of).map_or(Ty::Unknown, |rows| rows.ty(ev))));
    }
    // The methods of a model's own builder or factory go on with the same rows.
    let class = function.decl.parent().filter(|class| !class.def().bases.is_empty());
    if let Some(class) = class
        && let Some(rows) = rows_of(ev, of()).filter(|&rows| own_class(ev, rows) == Some(class))
    {
        let given = ev.result_for(function, call.args);
        let goes_on =
            given.class() == Some(class) || (rows.shape != Shape::List && !given.is_known() && given != Ty::Nothing);
        return (goes_on || Rows::of(given).is_some_and(|it| !it.row.is_known())).then(|| rows.ty(ev));
    }
    returned_rows(ev, function, call.args)
}

/// `function drafts(): Builder` does not say of which model, but its body does.
fn returned_rows<'a>(ev: &Evaluator<'a>, function: Candidate<'a>, args: Args<'a>) -> Option<Ty<'a>> {
    let written = ev.value(function.decl.unit, function.decl.def().ty);
    Rows::of(written).filter(|written| !written.row.is_known())?;
    let has_rows = |it: &Ty<'a>| Rows::of(*it).is_some_and(|rows| rows.row.is_known());
    Some(ev.returned_for(function, args)).filter(|returned| returned.alternatives().iter().any(has_rows))
}

pub fn param<'a>(ev: &Evaluator<'a>, function: Decl<'a>, index: usize) -> Option<Ty<'a>> {
    if let Some(call) = function.passed_to() {
        return match helper(ev, call, &["tap"]) {
            Some(_) => Some(ev.value_of(call.arg(0)?)),
            None => methods::passed(ev, call, index),
        };
    }
    let model = function.parent().filter(|_| index == 0 && is_scope(function))?;
    Some(Rows { shape: Shape::Query, row: ev.this(model) }.ty(ev))
}

/// The `definition` of the factory that `Post::factory()` makes.
fn factory_definition<'a>(ev: &Evaluator<'a>, model: Decl<'a>) -> Option<Decl<'a>> {
    method(ev, own_class(ev, Rows { shape: Shape::Factory, row: Ty::Instance(model, &[]) })?, "definition")
}
