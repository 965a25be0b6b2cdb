//! The places where a query, a form or a serializer names a model's fields.

use super::models::{held, model_of, reverse};
use graphify_facts::{Kind, Name, Relation};
use graphify_resolve::{Call, CallSite, Decl, Edges, Evaluator};

#[rustfmt::skip]
const BY_LABEL: &[&str] = &[
    "filter", "exclude", "get", "create", "update", "get_or_create", "update_or_create", "aget", "acreate", "aupdate",
    "get_object_or_404", "get_list_or_404",
];
#[rustfmt::skip]
const BY_TEXT: &[&str] = &[
    "order_by", "values", "values_list", "only", "defer", "select_related", "prefetch_related", "distinct", "latest",
    "earliest", "dates", "datetimes",
];
/// The options that list fields, in a `Meta` class, a model admin or a view.
#[rustfmt::skip]
const OPTIONS: &[&str] = &[
    "fields", "exclude", "read_only_fields", "ordering", "unique_together", "list_display", "list_filter", "search_fields",
    "readonly_fields", "raw_id_fields", "filterset_fields",
];

/// `filter(owner__name=x)`, `order_by("-owner__name")`, `filter(Q(name=x))`, `save(update_fields=["name"])`
pub(super) fn in_call<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    let name = site.named(BY_LABEL).or(site.named(BY_TEXT)).or(site.named(&[
        "save",
        "refresh_from_db",
        "annotate",
        "aggregate",
    ]))?;
    let model = model_of(ev, ev.value_of(if name.ends_with("404") { site.arg(0) } else { site.receiver() }?))?;
    let mut refer = |lookup: Vec<Name>| refer(ev, site.owner, model, &lookup, site.line, out);
    let listed = ["update_fields", "fields"].into_iter().filter_map(|option| site.labelled(option));
    let texts = site.positional().filter(|_| BY_TEXT.contains(&name)).chain(listed).flat_map(|it| ev.text_list(it));
    texts.for_each(|text| refer(parts(&text)));
    if BY_LABEL.contains(&name) {
        labels(site.call).for_each(&mut refer);
        site.labelled("defaults").into_iter().flat_map(|it| ev.items(it)).for_each(|(key, _)| refer(vec![key]));
    }
    let values = site.args.values.iter().map(|arg| site.term.with(arg.value));
    for expression in values.flat_map(|value| ev.makers(value)).filter(|it| ev.is_within(it.callee, "django.db.models"))
    {
        match expression.named(&["Q"]) {
            Some(_) => labels(expression).for_each(&mut refer),
            None => expression.arg(0).and_then(|it| ev.text(it)).into_iter().for_each(|text| refer(parts(&text))),
        }
    }
    Some(())
}

fn labels(call: Call<'_>) -> impl Iterator<Item = Vec<Name>> {
    let labels = call.args.values.iter().map(|arg| arg.label).filter(|&label| label != Name::NONE);
    labels.map(move |label| call.term.unit.text(label).map_or(vec![label], parts))
}

fn parts(lookup: &str) -> Vec<Name> {
    lookup.trim_start_matches(['-', '^', '=']).split("__").map(Name::of).collect()
}

/// Refers to each field along a lookup, through the relations between them.
fn refer<'a>(ev: &Evaluator<'a>, owner: Decl<'a>, mut model: Decl<'a>, lookup: &[Name], line: u32, out: &mut Edges) {
    for &part in lookup {
        let is_named = |field: &Decl<'a>| {
            field.name() == part || field.text().is_some_and(|name| Name::of(&format!("{name}_id")) == part)
        };
        let own = ev.members(model).find(is_named).map(|field| (field, held(ev, field)));
        let Some((field, value)) = own.or_else(|| reverse(ev, model, part, "").map(|(field, ty)| (field, Some(ty))))
        else {
            return;
        };
        out.add(owner, Relation::References, field, true, line);
        let Some(next) = value.and_then(|value| model_of(ev, value)) else { return };
        model = next;
    }
}

/// `fields = ["name"]` beside `model = Pet`, in a model's own `Meta`, or in an admin that is registered for it.
pub(super) fn in_meta<'a>(ev: &Evaluator<'a>, option: Decl<'a>, out: &mut Edges) -> Option<()> {
    let class = option
        .parent()
        .filter(|_| option.kind() == Kind::Field && OPTIONS.iter().any(|it| Name::of(it) == option.name()))?;
    let named = ["model", "queryset"].into_iter().find_map(|name| ev.method(class, name)).map(Decl::initialiser);
    let named = named.or_else(|| class.decorators().find(|it| it.named(&["register"]).is_some())?.arg(0));
    let model =
        model_of(ev, named.map_or_else(|| ev.meaning(class.parent().unwrap_or(class)), |named| ev.value_of(named)))?;
    let items = ev.items(option.initialiser()).into_iter().flat_map(|(_, item)| ev.text_list(item));
    items.for_each(|text| refer(ev, option, model, &parts(&text), option.def().line, out));
    Some(())
}
