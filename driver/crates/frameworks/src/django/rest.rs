//! REST framework's routers, which make the routes of a view set's actions.

use super::urls::VIEW_HOOKS;
use crate::shared::routers::{identities, path_text};
use crate::shared::url_syntax::{below, from_regex};
use graphify_facts::Name;
use graphify_resolve::{CallSite, Decl, Edges, Evaluator, Port, Route};

/// An action, its method, whether it is about one object, the mixin that gives it, and the hook that the mixin calls.
const ACTIONS: [(&str, &str, bool, &str, &str); 6] = [
    ("list", "GET", false, "ListModelMixin", "paginate_queryset"),
    ("create", "POST", false, "CreateModelMixin", "perform_create"),
    ("retrieve", "GET", true, "RetrieveModelMixin", "check_object_permissions"),
    ("update", "PUT", true, "UpdateModelMixin", "perform_update"),
    ("partial_update", "PATCH", true, "UpdateModelMixin", "perform_update"),
    ("destroy", "DELETE", true, "DestroyModelMixin", "perform_destroy"),
];

pub(super) fn action_names() -> Vec<&'static str> {
    ACTIONS.iter().flat_map(|&(action, _, _, _, hook)| [action, hook]).collect()
}

/// What runs for an action: the view set's own method, or else the view set, and then its hooks.
pub(super) fn action_handlers<'a>(ev: &Evaluator<'a>, view_set: Decl<'a>, action: &str) -> Vec<Decl<'a>> {
    let own_hook = ACTIONS.iter().filter(|row| row.0 == action).map(|row| &row.4);
    let hooks = own_hook.chain(VIEW_HOOKS).filter_map(|hook| ev.method(view_set, hook));
    [ev.method(view_set, action).unwrap_or(view_set)].into_iter().chain(hooks).collect()
}

/// `router.register("users", UserViewSet, basename="user")`
pub(super) fn register<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    let router = site
        .receiver()
        .filter(|_| site.named(&["register"]).is_some() && ev.is_within(site.callee, "rest_framework"))?;
    let view_set = ev.definitions(site.arg_or(1, "viewset")?).pop()?;
    let setting = |name| ev.method(view_set, name).map(Decl::initialiser);
    let key = setting("lookup_url_kwarg")
        .or_else(|| setting("lookup_field"))
        .and_then(|key| ev.text(key))
        .unwrap_or("pk".into());
    let model = || super::models::row_of(ev.value_of(setting("queryset")?))?.class()?.text().map(str::to_lowercase);
    let basename = site.arg_or(2, "basename").and_then(|name| ev.text(name)).or_else(model).unwrap_or_default();
    let prefix = from_regex(&path_text(ev, site.arg_or(0, "prefix")));

    let mut add = |action: &str, method: &str, is_detail: bool, (path, name): (&str, &str)| {
        let path = below(&below(&prefix, &if is_detail { format!("{{{key}}}") } else { String::new() }), path) + "/";
        for router in identities(ev, router) {
            let route =
                Route::new(router, method, path.clone(), site.owner, site.line).named(format!("{basename}-{name}"));
            out.port(Port::Route(route.handled_by(action_handlers(ev, view_set, action))));
        }
    };
    let bases = ev.outside_bases(view_set);
    let has = |base: &str| bases.iter().any(|it| it.name == Name::of(base));
    for (action, method, is_detail, mixin, _) in ACTIONS {
        let is_inherited = has(mixin) || has("ModelViewSet") || (method == "GET" && has("ReadOnlyModelViewSet"));
        if is_inherited || ev.method(view_set, action).is_some() {
            add(action, method, is_detail, ("", if is_detail { "detail" } else { "list" }));
        }
    }
    for method in ev.members(view_set) {
        let Some((action, name)) = method.decorators().find(|it| it.named(&["action"]).is_some()).zip(method.text())
        else {
            continue;
        };
        let is_detail = action.labelled("detail").is_some_and(|it| ev.text(it).as_deref() == Some("True"));
        let path = action
            .labelled("url_path")
            .and_then(|path| ev.text(path))
            .map_or(name.to_owned(), |path| from_regex(&path));
        let url_name =
            action.labelled("url_name").and_then(|name| ev.text(name)).unwrap_or_else(|| name.replace('_', "-"));
        for verb in action.arg_or(0, "methods").map_or_else(|| vec!["GET".into()], |methods| ev.text_list(methods)) {
            add(name, &verb, is_detail, (&path, &url_name));
        }
    }
    Some(())
}
