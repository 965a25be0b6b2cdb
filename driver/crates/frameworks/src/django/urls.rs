//! `urlpatterns`. A module, another list of patterns and a list written inside `include` are each a router.

use super::{is_djangos, rest};
use crate::shared::routers::{identities, path_text};
use crate::shared::url_syntax::{VERBS, from_angles, from_regex};
use graphify_facts::{Expr, Handover, Kind, Name};
use graphify_resolve::{
    ANY_METHOD, Call, CallSite, Decl, Edges, Evaluator, Mount, Port, Route, Source, Term, Ty, Unit,
};
use rustc_hash::FxHashMap;

/// What a generic view runs for a request, besides the method of its verb.
#[rustfmt::skip]
pub(super) const VIEW_HOOKS: &[&str] = &[
    "dispatch", "setup", "initial", "get_queryset", "get_object", "get_context_data", "get_form_class", "get_form_kwargs",
    "get_form", "get_initial", "get_template_names", "get_success_url", "get_redirect_url", "form_valid", "form_invalid",
    "test_func", "get_serializer_class", "get_serializer_context", "get_serializer", "get_permissions", "filter_queryset",
];

pub(super) fn read<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, out: &mut Edges) {
    let is_pattern =
        |site: &CallSite<'a>| site.named(&["path", "re_path", "url"]).is_some() && is_djangos(ev, site.call);
    // A model admin's `get_urls` is served at a prefix that only the admin site knows.
    let sites: Vec<_> =
        ev.calls_in(unit.root()).filter(|site| site.owner.kind() != Kind::Method && is_pattern(site)).collect();
    // The patterns written inside an `include` come before it, so the last is read first.
    let (mut nested, mut ports) = (FxHashMap::default(), Vec::new());
    for &site in sites.iter().rev() {
        ev.next_site();
        let (Some(router), Some(view)) =
            (nested.get(&site.term.expr).copied().or(router_of(ev, site.owner)), site.arg_or(1, "view"))
        else {
            continue;
        };
        let written = path_text(ev, site.arg_or(0, "route"));
        let path = if site.named(&["path"]).is_some() { from_angles(&written) } else { from_regex(&written) };
        let Some(include) = Call::of(view).filter(|call| call.named(&["include"]).is_some()) else {
            let name = path_text(ev, site.labelled("name"));
            let route = |(method, handlers): (String, Vec<_>)| {
                Route::new(router, &method, path.clone(), site.owner, site.line).named(&name).handled_by(handlers)
            };
            ports.extend(served(ev, view).into_iter().rev().map(route).map(Port::Route));
            continue;
        };
        let Some(included) = include.arg(0) else { continue };
        // `include((patterns, "app"))` names the application beside its patterns.
        let pair = matches!(unit.expr(included.expr), Expr::Tuple(_)).then(|| ev.items(included));
        let (patterns, application) = match pair.as_deref() {
            Some(&[(_, patterns), (_, application)]) => (patterns, Some(application)),
            _ => (included, None),
        };
        let mut children = routers_in(ev, patterns);
        if let &[list @ Source::Collection(_)] = ev.sources(patterns) {
            let (inner, items) = (ev.identity(list).unwrap_or_default(), ev.items(patterns));
            nested.extend(items.into_iter().filter_map(|(_, item)| Some((Call::of(item)?.term.expr, inner))));
            children.push((inner, None));
        }
        for (child, module) in children {
            let own_name = || Some(variable(ev, module?, "app_name")?.initialiser());
            let namespace =
                include.labelled("namespace").or(application).or_else(own_name).and_then(|name| ev.text(name));
            let name_prefix = namespace.map(|name| name + ":").unwrap_or_default();
            ports.push(Port::Mount(Mount { name_prefix, ..Mount::new(router, child, path.clone(), site.owner) }));
        }
    }
    ports.into_iter().rev().for_each(|port| out.port(port));
    mount_parts(ev, unit, out);
}

/// `urlpatterns = public + [*private]` and `urlpatterns += router.urls` serve those lists as the module's own.
fn mount_parts<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, out: &mut Edges) {
    let Some((patterns, module)) = variable(ev, unit.root(), "urlpatterns").zip(router_of(ev, unit.root())) else {
        return;
    };
    let parts = [patterns.initialiser()].into_iter().chain(ev.stored(patterns, Handover::Fill).iter().copied());
    for (child, _) in parts.flat_map(|part| routers_in(ev, part)).filter(|&(child, _)| child != module) {
        out.port(Port::Mount(Mount::new(module, child, String::new(), unit.root())));
    }
}

fn variable<'a>(ev: &Evaluator<'a>, module: Decl<'a>, name: &str) -> Option<Decl<'a>> {
    let Ty::Defs([found, ..]) = ev.exported(module, Name::of(name), graphify_facts::Space::ALL)? else { return None };
    Some(found.decl).filter(|found| found.unit.path == module.unit.path)
}

/// The router of the patterns that are written in `owner`.
fn router_of<'a>(ev: &Evaluator<'a>, owner: Decl<'a>) -> Option<Name> {
    ev.identity(Source::Variable(if owner.name() == Name::fixed("urlpatterns") { owner.unit.root() } else { owner }))
}

/// The routers whose patterns `patterns` holds, each with its module if it is one.
fn routers_in<'a>(ev: &Evaluator<'a>, patterns: Term<'a>) -> Vec<(Name, Option<Decl<'a>>)> {
    let within = |inner: Term<'a>| ev.deeper(|| routers_in(ev, inner)).unwrap_or_default();
    let of = |decl: Decl<'a>| {
        Vec::from_iter(router_of(ev, decl).map(|router| (router, Some(decl).filter(|it| it.kind() == Kind::File))))
    };
    match (patterns.unit.expr(patterns.expr), ev.sources(patterns).first()) {
        (Expr::Member { of: router, name, .. }, _)
            if name == Name::fixed("urls") && ev.is_within(patterns, "rest_framework") =>
        {
            identities(ev, patterns.with(router)).into_iter().map(|router| (router, None)).collect()
        }
        (Expr::Element(list), _) => within(patterns.with(list)),
        (_, Some(&Source::Text(module))) if let Ty::Module(module) = ev.module(patterns.unit, module) => of(module),
        (_, Some(&(Source::Variable(decl) | Source::Def(decl, _)))) => of(decl),
        (_, Some(&Source::Concat(joined))) => joined.parts().flat_map(within).collect(),
        _ if let Some(call) = Call::of(patterns) => match call.named(&["format_suffix_patterns", "i18n_patterns"]) {
            Some(_) => call.positional().flat_map(within).collect(),
            None => ev.callees(call).into_iter().flat_map(of).collect(),
        },
        (_, Some(Source::Collection(_))) => {
            let spreads = ev
                .items(patterns)
                .into_iter()
                .filter(|(_, item)| matches!(item.unit.expr(item.expr), Expr::Element(_)));
            spreads.flat_map(|(_, spread)| within(spread)).collect()
        }
        _ => Vec::new(),
    }
}

/// Each method that `view` serves, with what runs for it.
fn served<'a>(ev: &Evaluator<'a>, view: Term<'a>) -> Vec<(String, Vec<Decl<'a>>)> {
    if let Some(as_view) = as_view(ev, view) {
        let class = as_view.receiver().and_then(|class| ev.definitions(class).pop());
        return class
            .map_or_else(|| vec![(ANY_METHOD.into(), Vec::new())], |class| served_by_class(ev, class, as_view.arg(0)));
    }
    // An object such as a feed is called by the library that its class derives from.
    if let Some(class) = ev.value_of(view).class().filter(|class| !class.is_library()) {
        let methods = ev.members(class).filter(|member| member.kind() == Kind::Method);
        return vec![(ANY_METHOD.into(), [class].into_iter().chain(methods).collect())];
    }
    let handlers = ev.handlers(view);
    let api_view =
        handlers.iter().flat_map(|handler| handler.decorators()).find(|it| it.named(&["api_view"]).is_some());
    match api_view.map(|it| it.arg(0).map_or_else(|| vec!["GET".into()], |methods| ev.text_list(methods))) {
        Some(methods) => methods.into_iter().map(|method| (method, handlers.clone())).collect(),
        // `admin.site.urls` is no view but a library's own patterns.
        None if view.name() == Some(Name::fixed("urls")) => Vec::new(),
        None => vec![(ANY_METHOD.into(), handlers)],
    }
}

/// The call in `login_required(Detail.as_view())`.
fn as_view<'a>(ev: &Evaluator<'a>, view: Term<'a>) -> Option<Call<'a>> {
    let mut calls = Call::of(view).into_iter().chain(ev.makers(view));
    calls.find_map(|call| call.named(&["as_view"]).map(|_| call).or_else(|| ev.deeper(|| as_view(ev, call.arg(0)?))?))
}

fn served_by_class<'a>(ev: &Evaluator<'a>, class: Decl<'a>, actions: Option<Term<'a>>) -> Vec<(String, Vec<Decl<'a>>)> {
    if let Some(actions) = actions {
        let action = |verb: &&str| {
            Some((verb.to_string(), rest::action_handlers(ev, class, &ev.text(ev.field(actions, verb)?)?)))
        };
        return VERBS.iter().filter_map(action).collect();
    }
    let methods = |names: &[&str]| names.iter().filter_map(|name| ev.method(class, name)).collect::<Vec<_>>();
    let is_plain = |name: Name| {
        name == Name::fixed("View") || name == Name::fixed("APIView") || name == Name::fixed("GenericAPIView")
    };
    let is_mixin = |name: Name| {
        ["LoginRequiredMixin", "PermissionRequiredMixin", "UserPassesTestMixin"].map(Name::of).contains(&name)
    };
    let own = VERBS
        .iter()
        .filter_map(|verb| Some((verb.to_string(), [vec![ev.method(class, verb)?], methods(VIEW_HOOKS)].concat())));
    match Vec::from_iter(own) {
        own if !own.is_empty()
            && ev.outside_bases(class).iter().all(|base| is_plain(base.name) || is_mixin(base.name)) =>
        {
            own
        }
        _ => vec![(
            ANY_METHOD.into(),
            [vec![class], methods(VERBS), methods(VIEW_HOOKS), methods(&rest::action_names())].concat(),
        )],
    }
}
