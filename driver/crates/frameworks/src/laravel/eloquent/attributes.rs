//! What reading a model's property runs and gives: a relation, an accessor, or a column.

use super::super::lookup::{bound_method, by_string, class_of, classes, defined, method, property};
use super::rows::{Rows, Shape};
use super::{is_model, returned_rows};
use graphify_facts::inflection::{plural, snake_case};
use graphify_facts::{ExprId, Kind, Name};
use graphify_resolve::{Args, Decl, Evaluator, Term, Ty};

/// The method `name` of a model, and the rows that it leads to, if it is a relation.
fn relation<'a>(ev: &Evaluator<'a>, row: Ty<'a>, name: &str) -> Option<(Decl<'a>, Rows<'a>)> {
    let method = bound_method(ev, row, name)?;
    let result = returned_rows(ev, method, Args::none(method.decl.unit)).unwrap_or_else(|| ev.result(method));
    let rows = result.alternatives().iter().find_map(|&it| Rows::of(it))?;
    matches!(rows.shape, Shape::One | Shape::Many).then_some((method.decl, rows))
}

/// The relations along `author.profile:id`, as far as they are known.
pub fn along<'a>(ev: &Evaluator<'a>, mut row: Ty<'a>, path: &str) -> Vec<(Decl<'a>, Rows<'a>)> {
    let step = |name| relation(ev, row, name).inspect(|(_, rows)| row = rows.row);
    path.split([':', ' ']).next().unwrap_or(path).split('.').map_while(step).collect()
}

/// The methods that run when the property `name` is read or written, each with what a read gives.
pub fn methods<'a>(ev: &Evaluator<'a>, row: Ty<'a>, name: &str) -> Vec<(Decl<'a>, Ty<'a>)> {
    if let Some((method, rows)) = relation(ev, row, name) {
        return vec![(method, if rows.shape == Shape::One { rows.row } else { rows.shaped(Shape::List).ty(ev) })];
    }
    let joined = name.replace('_', "");
    let getter = bound_method(ev, row, &format!("get{joined}attribute")).map(|it| (it.decl, ev.result(it)));
    let setter = bound_method(ev, row, &format!("set{joined}attribute")).map(|it| (it.decl, Ty::Nothing));
    let is_accessor = |it: &Decl<'a>| Term::new(it.unit, it.def().ty).name() == Some(Name::fixed("Attribute"));
    let both = bound_method(ev, row, &joined).map(|it| it.decl).filter(is_accessor).map(|it| (it, Ty::Unknown));
    [getter, setter, both].into_iter().flatten().collect()
}

/// `$table`, or else `BlogPost` is stored in `blog_posts`.
pub fn table<'a>(ev: &Evaluator<'a>, model: Decl<'a>) -> Option<String> {
    match property(ev, model, "table") {
        Some(table) => ev.text(table.initialiser()),
        None => Some(plural(&snake_case(model.text()?))),
    }
}

/// The places where migrations declare a column of a model's table.
pub fn migrated<'a>(ev: &Evaluator<'a>, model: Decl<'a>, name: &str) -> Vec<Decl<'a>> {
    let key = table(ev, model).map(|table| Name::of(&table).child(Name::of(name)));
    key.into_iter().flat_map(|key| by_string(ev, model.unit, key)).filter_map(|(column, _)| defined(column)).collect()
}

/// A property that the model does not declare.
pub fn read<'a>(ev: &Evaluator<'a>, row: Ty<'a>, name: &str) -> Option<Ty<'a>> {
    let methods = methods(ev, row, name).into_iter().map(|(method, value)| ev.read_as(method, value));
    let columns = migrated(ev, class_of(row)?, name).into_iter().map(|column| ev.meaning(column));
    ev.deduce();
    Some(ev.union(methods.chain(columns))).filter(|it| it.is_known())
}

/// `@property Collection $tags` says less than `tags()` does, and `$fillable` less than `$casts`.
pub fn held<'a>(ev: &Evaluator<'a>, field: Decl<'a>) -> Option<Ty<'a>> {
    let model = field.parent().filter(|it| field.kind() == Kind::Field && !it.def().bases.is_empty())?;
    let (written, name) = (field.def().ty, field.text()?);
    let is_vague =
        written == ExprId::NOTHING || Rows::of(ev.value(field.unit, written)).is_some_and(|it| !it.row.is_known());
    if !is_vague || !is_model(ev, model) {
        return None;
    }
    let casts = || property(ev, model, "casts").or_else(|| method(ev, model, "casts"));
    let as_enum = || classes(ev, ev.field(casts()?.initialiser(), name)?).pop().filter(|it| it.kind() == Kind::Enum);
    let read = methods(ev, Ty::Instance(model, &[]), name).first().map(|&(_, value)| value);
    read.filter(|it| it.is_known()).or_else(|| Some(Ty::Instance(as_enum()?, &[])))
}
