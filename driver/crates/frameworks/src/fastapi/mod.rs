//! FastAPI: routes on applications and routers, dependencies, and background tasks.

use crate::shared::routers::{identities, path_text};
use crate::shared::url_syntax::{VERBS, below, from_braces};
use graphify_facts::Through;
use graphify_resolve::{
    ANY_METHOD, Call, CallSite, Decl, Edges, Evaluator, Framework, Mount, NAMED_URL, Port, Route, Source, Term, Ty,
};

pub struct FastApi;

impl Framework for FastApi {
    fn family(&self) -> &'static str {
        "python"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["fastapi"]
    }

    fn definition<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, out: &mut Edges) {
        for decorator in decl.decorators() {
            let name = decorator.named(VERBS).or(decorator.named(&["api_route", "route", "websocket"]));
            if name.is_some() && is_fastapis(ev, decorator.callee) {
                add_routes(ev, decorator, vec![decl], (decl, decl.def().line), out);
            }
        }
        for dependency in (0..decl.params().len()).flat_map(|index| dependencies_of(ev, decl, index)) {
            out.hand_over(decl, Through::Injection, dependency, decl.def().line);
        }
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        let name = site
            .named(&["include_router", "mount", "add_api_route", "add_task"])
            .filter(|_| is_fastapis(ev, site.callee));
        let handlers = |index, label| site.arg_or(index, label).map(|it| ev.handlers(it)).unwrap_or_default();
        match name {
            Some("include_router") => mount(ev, site, site.arg_or(0, "router"), site.labelled("prefix"), out),
            Some("mount") => mount(ev, site, site.arg_or(1, "app"), site.arg_or(0, "path"), out),
            Some("add_api_route") => add_routes(ev, site.call, handlers(1, "endpoint"), (site.owner, site.line), out),
            Some(_) => handlers(0, "func")
                .into_iter()
                .for_each(|task| out.hand_over(site.owner, Through::Job, task, site.line)),
            None => {}
        }
    }

    fn text<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Vec<String>> {
        call.named(&["url_path_for", "url_for"]).filter(|_| is_fastapis(ev, call.callee))?;
        Some(vec![format!("{NAMED_URL}{}", ev.text(call.arg(0)?)?)])
    }

    /// `shed=Depends(open_shed)` holds what that returns or yields.
    fn param<'a>(&self, ev: &Evaluator<'a>, function: Decl<'a>, index: usize) -> Option<Ty<'a>> {
        let dependency = dependencies_of(ev, function, index).pop()?;
        let given = ev.call(ev.meaning(dependency), graphify_resolve::Args::none(function.unit));
        Some(if given.is_stub("Iterator") { ev.element(function.unit, given) } else { given })
    }
}

fn is_fastapis<'a>(ev: &Evaluator<'a>, term: Term<'a>) -> bool {
    ev.is_within(term, "fastapi") || ev.is_within(term, "starlette")
}

/// What a parameter asks for, in its default or in its `Annotated` type, which may have an alias.
fn dependencies_of<'a>(ev: &Evaluator<'a>, function: Decl<'a>, index: usize) -> Vec<Decl<'a>> {
    let Some(param) = function.params().get(index) else { return Vec::new() };
    let ty = Term::new(function.unit, param.ty);
    let named =
        ev.sources(ty).iter().filter_map(|it| if let Source::Instance(named) = *it { Some(named) } else { None });
    let named: Vec<_> = named.collect();
    let metadata = named.iter().copied().chain([ty]).flat_map(|ty| ev.items(ty)).map(|(_, item)| item);
    let asked = metadata.chain([ty.with(param.default)]).flat_map(|it| depends(ev, it));
    // `Depends()` asks for the parameter's own class.
    asked
        .filter_map(|call| call.arg_or(0, "dependency").or(named.first().copied()))
        .flat_map(|it| callables(ev, it))
        .collect()
}

fn depends<'a>(ev: &Evaluator<'a>, value: Term<'a>) -> Vec<Call<'a>> {
    let mut calls = ev.makers(value);
    calls.retain(|call| call.named(&["Depends", "Security"]).is_some() && is_fastapis(ev, call.callee));
    calls
}

/// A function, a class, or the `__call__` of an object.
fn callables<'a>(ev: &Evaluator<'a>, dependency: Term<'a>) -> Vec<Decl<'a>> {
    match ev.value_of(dependency).class() {
        Some(class) => Vec::from_iter(ev.method(class, "__call__")),
        None => ev.definitions(dependency),
    }
}

/// `dependencies=[Depends(is_admin)]`
fn guards<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Vec<Decl<'a>> {
    let listed = call.labelled("dependencies").into_iter().flat_map(|list| ev.items(list));
    listed
        .flat_map(|(_, item)| depends(ev, item))
        .filter_map(|call| call.arg(0))
        .flat_map(|it| callables(ev, it))
        .collect()
}

/// What `APIRouter(prefix="/items", dependencies=[...])` gives to all that is below it.
fn own_settings<'a>(ev: &Evaluator<'a>, router: Term<'a>) -> (String, Vec<Decl<'a>>) {
    let made = ev.makers(router).pop();
    (
        path_text(ev, made.and_then(|made| made.labelled("prefix"))),
        made.map(|made| guards(ev, made)).unwrap_or_default(),
    )
}

fn add_routes<'a>(
    ev: &Evaluator<'a>,
    call: Call<'a>,
    handlers: Vec<Decl<'a>>,
    (owner, line): (Decl<'a>, u32),
    out: &mut Edges,
) {
    let Some(router) = call.receiver() else { return };
    let (prefix, shared_guards) = own_settings(ev, router);
    let path = from_braces(&below(&prefix, &path_text(ev, call.arg_or(0, "path"))));
    let default = call.named(VERBS).or(call.named(&["websocket"]).map(|_| ANY_METHOD)).unwrap_or("GET");
    let methods = call.labelled("methods").map_or_else(|| vec![default.to_owned()], |methods| ev.text_list(methods));
    let name =
        call.labelled("name").and_then(|name| ev.text(name)).or_else(|| Some(handlers.first()?.text()?.to_owned()));
    let handlers = [handlers, guards(ev, call), shared_guards].concat();
    for (router, method) in
        identities(ev, router).into_iter().flat_map(|router| methods.iter().map(move |it| (router, it)))
    {
        let route = Route::new(router, method, path.clone(), owner, line).named(name.clone().unwrap_or_default());
        out.port(Port::Route(route.handled_by(handlers.iter().copied())));
    }
}

fn mount<'a>(
    ev: &Evaluator<'a>,
    site: CallSite<'a>,
    child: Option<Term<'a>>,
    prefix: Option<Term<'a>>,
    out: &mut Edges,
) {
    let (Some(parent), Some(child)) = (site.receiver(), child) else { return };
    let (own_prefix, shared_guards) = own_settings(ev, parent);
    let prefix = from_braces(&below(&own_prefix, &path_text(ev, prefix)));
    let guards: Vec<_> = [shared_guards, guards(ev, site.call)].concat().into_iter().filter_map(Decl::symbol).collect();
    for (parent, child) in identities(ev, parent)
        .into_iter()
        .flat_map(|it| identities(ev, child).into_iter().map(move |child| (it, child)))
    {
        out.port(Port::Mount(Mount {
            guards: guards.clone(),
            ..Mount::new(parent, child, prefix.clone(), site.owner)
        }));
    }
}
