//! Minimal APIs: `app.MapGet(...)`, and the groups that `MapGroup` makes and functions are handed.

use crate::mediatr;
use crate::shared::dotnet::{is_a, library_call};
use crate::shared::routers::path_text;
use crate::shared::url_syntax::from_braces;
use graphify_facts::{Expr, Kind, Name};
use graphify_resolve::{ANY_METHOD, Call, CallSite, Decl, Edges, Evaluator, HOLE, Mount, Port, Route, Source, Term};

const MAPS: &[&str] = &["MapGet", "MapPost", "MapPut", "MapPatch", "MapDelete", "MapMethods", "Map", "MapGroup"];
const BUILDERS: &[&str] = &["IEndpointRouteBuilder"];
const APPLICATION: Name = Name::fixed("<asp.net>");

pub fn read<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    let Some(name) = library_call(ev, site.call, MAPS) else { return hand_on(ev, site, out) };
    let (builder, pattern) = (site.receiver()?, site.labelled("prefix").or(site.arg_or(0, "pattern"))?);
    let is_builder = name != "Map" || is_a(ev, ev.value_of(builder), BUILDERS);
    (is_builder && ev.value_of(pattern).is_stub("String")).then_some(())?;
    let handler = site.labelled("handler").or(site.positional().skip(1).last());
    let is_given = |term| ev.sources(term).iter().any(|source| matches!(source, Source::Param(..)));
    // In the repo's own `MapGet(this builder, handler, pattern)`, each caller declares a route of its own.
    (name == "MapGroup" || !(is_given(handler?) && is_given(builder))).then_some(())?;
    let pattern = path_text(ev, Some(pattern));
    if name == "MapGroup" {
        let (group, prefix) = (ev.identity(Source::Call(site.call))?, from_braces(pattern.trim_matches('/')));
        let mounts =
            routers(ev, builder).into_iter().map(|parent| Mount::new(parent, group, prefix.clone(), site.owner));
        mounts.for_each(|mount| out.port(Port::Mount(mount)));
        return Some(());
    }
    let methods = match name {
        "MapMethods" => Some(ev.text_list(site.arg_or(1, "httpMethods")?)).filter(|it| !it.is_empty()),
        _ => name.strip_prefix("Map").filter(|it| !it.is_empty()).map(|method| vec![method.to_owned()]),
    };
    let handlers = handlers(ev, site, handler?);
    for router in routers(ev, builder) {
        for path in super::templates::paths(&pattern) {
            for method in methods.clone().unwrap_or_else(|| vec![ANY_METHOD.into()]) {
                let route = Route::new(router, &method, path.clone(), site.owner, site.line);
                out.port(Port::Route(route.handled_by(handlers.iter().copied())));
            }
        }
    }
    Some(())
}

/// A method, or what a lambda calls and sends. A lambda that calls nothing of the repo's is the code around it.
fn handlers<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, handler: Term<'a>) -> Vec<Decl<'a>> {
    let mut handlers = ev.handlers(handler);
    handlers.retain(|it| matches!(it.kind(), Kind::Method | Kind::Function));
    if let Expr::Def(lambda) = handler.unit.expr(handler.expr)
        && handler.unit.decl(lambda).symbol().is_none()
    {
        handlers.extend(ev.calls_in(handler.unit.decl(lambda)).flat_map(|it| mediatr::handlers(ev, it.call)));
        handlers.extend(handlers.is_empty().then_some(site.owner));
    }
    handlers
}

/// The groups that a builder may be. A parameter is a group of its own, which each caller mounts.
fn routers<'a>(ev: &Evaluator<'a>, builder: Term<'a>) -> Vec<Name> {
    let deeper = |term| ev.deeper(|| routers(ev, term)).unwrap_or_default();
    let of_call = |call: Call<'a>| match ev.callees(call).into_iter().find(|it| it.kind().is_callable()) {
        Some(function) => deeper(whole(function).initialiser()),
        None if call.named(&["MapGroup"]).is_some() => Vec::from_iter(ev.identity(Source::Call(call))),
        // `WithTags(...)` and its like give their group back.
        None => call.receiver().map(deeper).unwrap_or_default(),
    };
    let mut routers = Call::of(builder).map_or_else(
        || {
            let parameters = ev.sources(builder).iter().filter(|it| matches!(it, Source::Param(..)));
            let own = parameters.filter_map(|&it| ev.identity(it)).next_back();
            own.map_or_else(|| ev.makers(builder).into_iter().flat_map(of_call).collect(), |own| vec![own])
        },
        of_call,
    );
    routers.extend(routers.is_empty().then_some(APPLICATION));
    routers
}

/// An extension method is called in a form without its first parameter.
fn whole(function: Decl<'_>) -> Decl<'_> {
    function.unit.decl(function.def().node.unwrap_or(function.id))
}

/// `api.MapOrders()` and `Orders.Map(api)` serve that function's routes below `api`.
fn hand_on<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    let called = ev.callees(site.call).into_iter().find(|it| it.kind().is_callable())?;
    let function = whole(called);
    let receiver = site.receiver().filter(|_| function.params().len() > called.params().len());
    for (index, (param, given)) in
        function.params().iter().zip(receiver.into_iter().chain(site.positional())).enumerate()
    {
        let written = Term::new(function.unit, param.ty);
        if ["IEndpointRouteBuilder", "RouteGroupBuilder"].iter().any(|it| written.name() == Some(Name::of(it))) {
            let child = ev.identity(Source::Param(function, index))?;
            routers(ev, given)
                .into_iter()
                .for_each(|parent| out.port(Port::Mount(Mount::new(parent, child, String::new(), site.owner))));
            for inner in ev.calls_through(site.call).filter(|&inner| takes_its_handler(ev, inner.call)) {
                read(ev, CallSite { call: inner.call, ..site }, out);
            }
        }
    }
    Some(())
}

/// Whether `call` maps a handler that its function is given.
fn takes_its_handler<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> bool {
    library_call(ev, call, MAPS).is_some() && call.positional().skip(1).last().is_some_and(Term::has_param)
}

/// A group that no known call hands to `function`, as when it is run by reflection, has a prefix that is not known.
pub fn mount_unknown_groups<'a>(ev: &Evaluator<'a>, function: Decl<'a>, out: &mut Edges) {
    for (index, param) in function.params().iter().enumerate() {
        let is_group = Term::new(function.unit, param.ty).name() == Some(Name::fixed("RouteGroupBuilder"));
        if let Some(child) = ev.identity(Source::Param(function, index)).filter(|_| is_group) {
            out.port(Port::Mount(Mount { is_fallback: true, ..Mount::new(APPLICATION, child, HOLE.into(), function) }));
        }
    }
}
