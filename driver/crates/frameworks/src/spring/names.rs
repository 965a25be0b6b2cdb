//! Annotations, receivers and imports, alike in Java and Kotlin.

use graphify_facts::{Expr, Name};
use graphify_resolve::{Call, Decl, Evaluator, Term, Ty};

const SPRING: &str = "org.springframework";

/// The first of Spring's annotations on `decl` that has one of these names, with that name.
pub fn annotation<'a, 'n>(ev: &Evaluator<'a>, decl: Decl<'a>, names: &[&'n str]) -> Option<(&'n str, Call<'a>)> {
    let named = decl.decorators().filter_map(|it| Some((it.named(names)?, it)));
    { named }.find(|(_, it)| ev.is_within(it.callee, SPRING))
}

/// The values of an annotation's main element, which also goes by `alias`: `("/a")`, `(path = {"/a", "/b"})`.
pub fn values<'a>(ev: &Evaluator<'a>, annotation: Call<'a>, alias: &str) -> Vec<Term<'a>> {
    let written = annotation.positional().chain(annotation.labelled("value")).chain(annotation.labelled(alias));
    written.flat_map(|value| listed(ev, value)).collect()
}

/// The items of an array, or else the value itself.
pub fn listed<'a>(ev: &Evaluator<'a>, value: Term<'a>) -> Vec<Term<'a>> {
    let is_class = matches!(value.unit.expr(value.expr), Expr::Instance { .. });
    match Call::of(value).filter(|call| call.named(&["arrayOf"]).is_some()) {
        Some(array) => array.positional().collect(),
        None if is_class || ev.items(value).is_empty() => vec![value],
        None => ev.items(value).into_iter().map(|(_, item)| item).collect(),
    }
}

/// What stands before a callee's name. Kotlin's front end writes it after the scope, in a tuple.
pub fn receiver(call: Call<'_>) -> Option<Term<'_>> {
    let written = call.receiver()?;
    match written.unit.expr(written.expr) {
        Expr::Tuple(place) => written.unit.items(place).get(1).map(|&receiver| written.with(receiver)),
        _ => Some(written),
    }
}

/// Which of a library's classes `term` is, or is a value of. `WebClient.Builder` counts as `WebClient`.
pub fn library_class<'a, 'n>(ev: &Evaluator<'a>, term: Term<'a>, classes: &[&'n str]) -> Option<&'n str> {
    let is_called =
        |class: &str, name: Name| Name::of(class) == name || Name::of(class).child(Name::fixed("Builder")) == name;
    ev.lineage(ev.value_of(term)).into_iter().find_map(|base| match base {
        Ty::External(name, _) => classes.iter().copied().find(|class| is_called(class, name)),
        _ => None,
    })
}

/// Whether a function that is written without a receiver is imported from one of these classes of Spring's or REST
/// Assured's.
pub fn is_imported_from<'a>(ev: &Evaluator<'a>, call: Call<'a>, classes: &[&str]) -> bool {
    let unit = call.term.unit;
    let paths = |name| {
        unit.root().entries(name).iter().flat_map(|entry| ev.paths(Term::new(unit, entry.value))).collect::<Vec<_>>()
    };
    let by_name = paths(call.name());
    let owners =
        if by_name.is_empty() { paths(Name::GLOB) } else { by_name.iter().filter_map(|it| it.parent()).collect() };
    owners.iter().any(|owner| {
        (owner.is_within(SPRING) || owner.is_within("io.restassured"))
            && classes.iter().any(|class| Name::of(class) == owner.name)
    }) && ev.callees(call).is_empty()
}

/// `GET` for `RequestMethod.GET` and `HttpMethod.GET`.
pub fn http_method<'a>(ev: &Evaluator<'a>, term: Term<'a>) -> Option<String> {
    let methods = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE"];
    let written = methods.into_iter().find(|method| term.name() == Some(Name::of(method)));
    written.map(str::to_owned).or_else(|| ev.text(term))
}
