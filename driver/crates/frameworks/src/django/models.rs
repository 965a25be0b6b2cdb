//! Models, managers and query sets, with their relations in both directions.

use super::is_djangos;
use graphify_facts::{Expr, Kind, Name, Space};
use graphify_resolve::{Ask, Call, Decl, Evaluator, Path, Term, Ty, Unit};

/// A manager or a query set. Its arguments are a row, and then values of the repo's own manager and query set classes.
const ROWS: Name = Name::fixed("<django rows>");
/// The same as an annotation writes it: `QuerySet[Pet]`.
const QUERY_SET: Name = Name::fixed("QuerySet");
const MANAGER: Name = Name::fixed("Manager");
/// A row inside a manager's own methods, which do not know their model.
const OWN_ROW: Ty<'static> = Ty::External(Name::fixed("<django row>"), &[]);

#[rustfmt::skip]
const GIVE_ROWS: &[&str] = &[
    "all", "filter", "exclude", "annotate", "alias", "order_by", "reverse", "distinct", "none", "union", "intersection",
    "difference", "select_related", "prefetch_related", "extra", "defer", "only", "using", "select_for_update", "raw",
    "get_queryset", "db_manager", "iterator", "aiterator", "bulk_create", "__or__", "__and__",
];
#[rustfmt::skip]
const GIVE_ROW: &[&str] = &[
    "get", "create", "first", "last", "latest", "earliest", "aget", "acreate", "afirst", "alast", "alatest", "aearliest",
    "__getitem__", "model", "create_user", "create_superuser",
];
const GIVE_PAIR: &[&str] = &["get_or_create", "update_or_create", "aget_or_create", "aupdate_or_create"];
const RELATIONS: &[&str] = &["ForeignKey", "OneToOneField", "ManyToManyField"];
const FIELD_MODULES: [&str; 3] = ["django.db.models", "django.contrib.gis.db.models", "django.contrib.postgres.search"];
const FIELD_PACKAGES: [&str; 3] =
    ["django.db.models.fields", "django.contrib.postgres.fields", "django.contrib.contenttypes.fields"];
/// The other classes of those modules that a repo derives from.
const NOT_FIELDS: [&str; 9] =
    ["Model", "Manager", "QuerySet", "Func", "Aggregate", "Expression", "Subquery", "TextChoices", "IntegerChoices"];

fn rows<'a>(ev: &Evaluator<'a>, row: Ty<'a>, own: &[Ty<'a>]) -> Ty<'a> {
    Ty::External(ROWS, ev.list(&[&[row], own].concat()))
}

/// One row of a query set.
pub(super) fn row_of(rows: Ty<'_>) -> Option<Ty<'_>> {
    if let Ty::External(ROWS | QUERY_SET | MANAGER, &[row, ..]) = rows { Some(row) } else { None }
}

pub(super) fn is_model<'a>(ev: &Evaluator<'a>, class: Decl<'a>) -> bool {
    let is_models = |base: &Path<'a>| {
        base.is("django.db.models.Model")
            || base.is_within("django.contrib.auth.models")
            || base.is_within("django.contrib.auth.base_user.AbstractBaseUser")
            || base.is("django.contrib.gis.db.models.Model")
    };
    let bases = ev.outside_bases(class);
    // A base from another library, such as `TimeStampedModel`, shows what it is by the class's fields.
    let has_fields = || ev.members(class).any(|field| field_call(ev, field).is_some());
    !is_manager(ev, class)
        && (bases.iter().any(is_models)
            || (!bases.is_empty() && !bases.iter().any(|it| it.is_within("django")) && has_fields()))
}

fn is_manager<'a>(ev: &Evaluator<'a>, class: Decl<'a>) -> bool {
    let names = ["Manager", "QuerySet", "BaseUserManager", "UserManager", "from_queryset"].map(Name::of);
    ev.outside_bases(class).iter().any(|base| base.is_within("django") && names.contains(&base.name))
}

/// The call in `owner = models.ForeignKey(...)`.
fn field_call<'a>(ev: &Evaluator<'a>, field: Decl<'a>) -> Option<Call<'a>> {
    let value = Some(field).filter(|field| field.kind() == Kind::Field)?.initialiser();
    // The field's own methods may assign to it too.
    let first = value.parts().next().filter(|_| matches!(value.unit.expr(value.expr), Expr::Union(_))).unwrap_or(value);
    Call::of(first).filter(|call| is_field_class(ev, call.callee))
}

/// `models.CharField` and the repo's subclass of it are. A model and `Owner.objects.create` come from the same module.
fn is_field_class<'a>(ev: &Evaluator<'a>, callee: Term<'a>) -> bool {
    let is_exported = |path: &Path<'a>| {
        let module = path.parent().filter(|_| !NOT_FIELDS.map(Name::of).contains(&path.name));
        module.is_some_and(|it| {
            FIELD_MODULES.iter().any(|home| it.is(home)) || FIELD_PACKAGES.iter().any(|home| it.is_within(home))
        })
    };
    ev.paths(callee).iter().any(is_exported)
}

/// The model that a relation leads to: `Owner`, `"Owner"`, `"pets.Owner"` or `"self"`.
fn related<'a>(ev: &Evaluator<'a>, field: Decl<'a>, to: Term<'a>) -> Option<Decl<'a>> {
    match ev.text(to).as_deref() {
        Some("self") => field.parent(),
        Some(label) => labelled(ev, field.unit, label),
        None => ev.instance(ev.value_of(to), &[]).class(),
    }
}

/// The nearest model that is called `Owner`, or `pets.Owner` with its application.
pub(super) fn labelled<'a>(ev: &Evaluator<'a>, from: &'a Unit<'a>, label: &str) -> Option<Decl<'a>> {
    let (app, name) = label.rsplit_once('.').unwrap_or(("", label));
    let ask = Ask { unit: from, name: Name::of(&name.to_lowercase()), space: Space::ALL };
    let models = ev.shared_entries(from.family().child(Name::MODELS), ask);
    let models = models.into_iter().filter_map(|(unit, entry)| ev.definitions(Term::new(unit, entry.value)).pop());
    let nearness = |model: &Decl<'a>| graphify_resolve::nearness(model.unit.path, from.path);
    models.filter(|model| app.is_empty() || model.unit.path.split('/').any(|it| it == app)).max_by_key(nearness)
}

pub(super) fn held<'a>(ev: &Evaluator<'a>, field: Decl<'a>) -> Option<Ty<'a>> {
    let model = field.parent().filter(|_| field.kind() == Kind::Field)?;
    if let Some(own) =
        Call::of(field.initialiser()).and_then(|made| manager_classes(ev, made)).filter(|_| is_model(ev, model))
    {
        return Some(rows(ev, Ty::Instance(model, &[]), &own));
    }
    let call = field_call(ev, field)?;
    let Some(relation) = call.named(RELATIONS) else {
        return call.named(&["GenericForeignKey", "GenericRelation"]).is_none().then_some(Ty::Opaque);
    };
    let target = related(ev, field, call.arg_or(0, "to")?)?;
    Some(if relation == "ManyToManyField" { default_rows(ev, target) } else { Ty::Instance(target, &[]) })
}

/// The repo's classes behind `Manager()`, `Own.as_manager()` and `Manager.from_queryset(Own)()`, if `made` is a manager.
fn manager_classes<'a>(ev: &Evaluator<'a>, made: Call<'a>) -> Option<Vec<Ty<'a>>> {
    let named = match Call::of(made.callee).filter(|inner| inner.named(&["from_queryset"]).is_some()) {
        Some(inner) => vec![inner.receiver()?, inner.arg(0)?],
        None if made.named(&["as_manager"]).is_some() => vec![made.receiver()?],
        None => vec![made.callee],
    };
    let own: Vec<_> = named
        .iter()
        .flat_map(|&it| ev.definitions(it))
        .filter(|it| it.kind().is_type() && is_manager(ev, *it))
        .collect();
    (!own.is_empty() || ev.is(named[0], "django.db.models.Manager"))
        .then(|| own.into_iter().map(|it| Ty::Instance(it, &[])).collect())
}

/// The rows of a model, with the methods of its `objects`.
pub(super) fn default_rows<'a>(ev: &Evaluator<'a>, model: Decl<'a>) -> Ty<'a> {
    let own =
        ev.find_member(ev.meaning(model), Ask { unit: model.unit, name: Name::fixed("objects"), space: Space::ALL });
    let own = own.map(|own| ev.read(own)).filter(|&own| row_of(own).is_some());
    rows(ev, Ty::Instance(model, &[]), own.map_or(&[], |own| &own.parts()[1..]))
}

pub(super) fn member<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let method_of = |rows| Ty::External(ask.name, ev.list(&[rows]));
    match of {
        Ty::External(QUERY_SET | MANAGER, [row, ..]) => member(ev, default_rows(ev, row.class()?), ask),
        Ty::External(ROWS, [_, own @ ..]) => {
            Some(own.iter().find_map(|&own| ev.find_member(own, ask)).unwrap_or_else(|| method_of(of)))
        }
        Ty::Type(value) if ["objects", "_default_manager", "_base_manager"].map(Name::fixed).contains(&ask.name) => {
            value.class().filter(|&class| is_model(ev, class)).map(|model| default_rows(ev, model))
        }
        Ty::Super(class) if is_manager(ev, class) => Some(method_of(rows(ev, OWN_ROW, &[ev.this(class)]))),
        _ => match of.class().filter(|class| !class.is_library())? {
            class if is_manager(ev, class) => Some(method_of(rows(ev, OWN_ROW, &[of]))),
            class if is_model(ev, class) => {
                foreign_key_of(ev, class, ask).or_else(|| reverse(ev, class, ask.name, "_set").map(|(_, ty)| ty))
            }
            _ => None,
        },
    }
}

/// `owner_id` is the column of the field `owner`.
fn foreign_key_of<'a>(ev: &Evaluator<'a>, model: Decl<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let is_named = |field: &Decl<'a>| field.text().is_some_and(|name| Name::of(&format!("{name}_id")) == ask.name);
    ev.members(model).find(is_named).map(|field| ev.meaning(field))
}

/// The field of another model that `name` follows backwards, and what that gives: `pet_set`, or its `related_name`.
pub(super) fn reverse<'a>(ev: &Evaluator<'a>, model: Decl<'a>, name: Name, suffix: &str) -> Option<(Decl<'a>, Ty<'a>)> {
    let ask = Ask { unit: model.unit, name: Name::of(&model.text()?.to_lowercase()), space: Space::ALL };
    ev.shared_entries(model.unit.family().child(Name::RELATIONS), ask).into_iter().find_map(|(unit, entry)| {
        let Expr::Def(field) = unit.expr(entry.value) else { return None };
        let (field, owner) = (unit.decl(field), unit.decl(field).parent()?);
        let call = field_call(ev, field)?;
        let is_one = call.named(RELATIONS)? == "OneToOneField";
        let default = || Some(owner.text()?.to_lowercase() + if is_one { "" } else { suffix });
        let accessor = call.labelled("related_name").and_then(|name| ev.text(name)).or_else(default)?;
        let leads_here = Name::of(&accessor) == name && related(ev, field, call.arg_or(0, "to")?) == Some(model);
        leads_here.then(|| (field, if is_one { Ty::Instance(owner, &[]) } else { default_rows(ev, owner) }))
    })
}

/// The model of a value that is one, its class, or its rows.
pub(super) fn model_of<'a>(ev: &Evaluator<'a>, value: Ty<'a>) -> Option<Decl<'a>> {
    let of_one = |&value: &Ty<'a>| match value {
        Ty::Type(&value) | value => row_of(value).unwrap_or(value).class().filter(|&class| is_model(ev, class)),
    };
    value.alternatives().iter().find_map(of_one)
}

pub(super) fn result<'a>(ev: &Evaluator<'a>, callee: Ty<'a>, call: Call<'a>) -> Option<Ty<'a>> {
    match callee {
        Ty::External(name, &[of @ Ty::External(ROWS, &[row, ..])]) => {
            let is_in = |names: &[&str]| names.iter().any(|it| Name::of(it) == name);
            Some(match () {
                () if is_in(GIVE_ROWS) => of,
                () if is_in(GIVE_ROW) => row,
                () if is_in(GIVE_PAIR) => Ty::Tuple(ev.list(&[row, Ty::Opaque])),
                () => Ty::Opaque,
            })
        }
        Ty::External(..) => {
            let shortcut = call
                .named(&["get_object_or_404", "aget_object_or_404", "get_list_or_404"])
                .filter(|_| is_djangos(ev, call))?;
            let row = Ty::Instance(model_of(ev, ev.value_of(call.arg(0)?))?, &[]);
            Some(if shortcut == "get_list_or_404" { rows(ev, row, &[]) } else { row })
        }
        // A manager's own method gives rows of whichever model it is called for.
        Ty::Defs([method])
            if method.decl.kind() == Kind::Method
                && method.decl.parent().is_some_and(|class| is_manager(ev, class)) =>
        {
            let receiver = ev.value_of(call.receiver()?);
            let row = row_of(receiver)?;
            Some(ev.each(ev.call(callee, call.args), |given| match given {
                _ if given == OWN_ROW => row,
                _ if row_of(given) == Some(OWN_ROW) || given.class() == method.decl.parent() => receiver,
                _ => given,
            }))
        }
        _ => None,
    }
}
