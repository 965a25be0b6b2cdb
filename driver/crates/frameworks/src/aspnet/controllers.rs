//! Controllers: their actions, and the routes that attributes give them.

use super::conventional;
use super::templates::{combined, paths, token_transformer, transformed};
use crate::shared::dotnet::{attributes, is_a};
use crate::shared::routers::path_text;
use crate::shared::url_syntax::replace_between;
use graphify_facts::{Flags, Kind, Name};
use graphify_resolve::{ANY_METHOD, Call, Decl, Edges, Evaluator, Port, Route, Ty};

const BASES: &[&str] = &["Controller", "ControllerBase", "ApiController", "ODataController"];
const METHODS: &[&str] = &["Get", "Post", "Put", "Patch", "Delete", "Head", "Options"];
/// The methods that a controller has from its base, and may override.
const FILTERS: &[&str] = &[
    "OnActionExecuting",
    "OnActionExecuted",
    "OnActionExecutionAsync",
    "Dispose",
    "ToString",
    "Equals",
    "GetHashCode",
];

/// The values by which routing knows an action.
pub struct Action {
    pub area: String,
    pub controller: String,
    pub name: String,
}

pub fn controller_name(class: Decl<'_>) -> &str {
    let name = class.text().unwrap_or_default();
    name.strip_suffix("Controller").unwrap_or(name)
}

/// `[ActionName("List")]`, or else the method's name without its `Async`.
pub fn action_name<'a>(ev: &Evaluator<'a>, method: Decl<'a>) -> String {
    let name = method.text().unwrap_or_default();
    let given = attributes(ev, method, "ActionName").into_iter().find_map(|it| ev.text(it.arg(0)?));
    given.unwrap_or_else(|| name.strip_suffix("Async").unwrap_or(name).to_owned())
}

/// The attributes of this name on the nearest of a class and its bases that has any.
fn inherited<'a>(ev: &Evaluator<'a>, class: Decl<'a>, name: &str) -> Vec<Call<'a>> {
    let bases = ev.lineage(ev.this(class)).into_iter().filter_map(Ty::class).filter(|it| !it.is_library());
    [class]
        .into_iter()
        .chain(bases)
        .map(|it| attributes(ev, it, name))
        .find(|found| !found.is_empty())
        .unwrap_or_default()
}

pub fn read<'a>(ev: &Evaluator<'a>, class: Decl<'a>, out: &mut Edges) {
    if class.kind() != Kind::Class
        || class.has(Flags::ABSTRACT)
        || !class.def().generics.is_empty()
        || class.symbol().is_none()
    {
        return;
    }
    let is_named = class.text().is_some_and(|name| name.ends_with("Controller"));
    let has_unread_base = || ev.lineage(ev.this(class)).iter().any(|base| base.class().is_none());
    let is_controller = is_a(ev, ev.this(class), BASES)
        || !inherited(ev, class, "ApiController").is_empty()
        || (is_named && has_unread_base());
    // A library's base may be a controller, as an endpoint's is. The attributes of its methods then show that.
    if !(is_controller || is_named || has_unread_base()) || !attributes(ev, class, "NonController").is_empty() {
        return;
    }
    let prefixes = ["Route", "RoutePrefix"].into_iter().flat_map(|name| inherited(ev, class, name));
    let prefixes: Vec<_> = prefixes.map(|it| path_text(ev, it.arg_or(0, "template"))).collect();
    let area = path_text(ev, inherited(ev, class, "Area").first().and_then(|it| it.arg(0)));
    for method in actions(ev, class) {
        let (templates, methods) = own_templates(ev, method);
        if !is_controller && templates.is_empty() && methods.is_empty() {
            continue;
        }
        let action =
            Action { area: area.clone(), controller: controller_name(class).into(), name: action_name(ev, method) };
        let line = if method.parent() == Some(class) { method } else { class }.def().line;
        for (verb, path) in routes(ev, class, &action, &prefixes, (templates, methods)) {
            let route = Route::new(Name::fixed("<asp.net>"), &verb, path, class, line);
            out.port(Port::Route(route.named(format!("{}.{}", action.controller, action.name)).handled_by([method])));
        }
    }
}

/// The public methods of one part of a class, and those of its bases that it does not replace.
fn actions<'a>(ev: &Evaluator<'a>, class: Decl<'a>) -> Vec<Decl<'a>> {
    let own = class.every_entry().iter().filter_map(|entry| match class.unit.expr(entry.value) {
        graphify_facts::Expr::Def(def) => Some(class.unit.decl(def)),
        _ => None,
    });
    let is_inherited =
        |it: &Decl<'a>| it.parent().is_some_and(|base| base.kind() == Kind::Class && ev.this(base) != ev.this(class));
    let mut actions: Vec<Decl<'a>> = Vec::new();
    for method in own.chain(ev.members(class).filter(is_inherited)) {
        let is_replaced = |it: &Decl<'a>| {
            it.name() == method.name() && it.parent() != method.parent() && it.params().len() == method.params().len()
        };
        let is_public =
            method.kind() == Kind::Method && method.unit.rules.can_implement(method) && !method.has(Flags::PRIVATE);
        if is_public && !actions.iter().any(is_replaced) {
            actions.push(method);
        }
    }
    actions.retain(|&it| {
        attributes(ev, it, "NonAction").is_empty() && it.text().is_some_and(|name| !FILTERS.contains(&name))
    });
    actions.sort_by_key(|it| it.def().key);
    actions
}

/// Each template of an action with the method that it is for, if any, and the methods that are named without one.
type Templates = (Vec<(Option<String>, String)>, Vec<String>);

fn own_templates<'a>(ev: &Evaluator<'a>, action: Decl<'a>) -> Templates {
    let template = |attribute: Call<'a>| attribute.arg_or(0, "template").map(|it| path_text(ev, Some(it)));
    let mut templates: Vec<_> =
        attributes(ev, action, "Route").into_iter().filter_map(|it| Some((None, template(it)?))).collect();
    let accepted = attributes(ev, action, "AcceptVerbs").into_iter().flat_map(Call::positional);
    let mut methods: Vec<_> = accepted.flat_map(|it| ev.text_list(it)).collect();
    for method in METHODS {
        for attribute in attributes(ev, action, &format!("Http{method}")) {
            match template(attribute) {
                Some(template) => templates.push((Some(method.to_string()), template)),
                None => methods.push(method.to_string()),
            }
        }
    }
    (templates, methods)
}

/// The methods and paths of an action. One without any template is left to the application's conventional routes.
fn routes<'a>(
    ev: &Evaluator<'a>,
    class: Decl<'a>,
    action: &Action,
    prefixes: &[String],
    own: Templates,
) -> Vec<(String, String)> {
    let (mut templates, mut methods) = own;
    let is_conventional = templates.is_empty() && prefixes.is_empty();
    // `[HttpGet]` without a template belongs to the action's `[Route]`, or else to the controller's.
    if templates.is_empty()
        || (!methods.is_empty() && !prefixes.is_empty() && templates.iter().all(|it| it.0.is_some()))
    {
        templates.push((None, String::new()));
    }
    methods.extend(methods.is_empty().then(|| ANY_METHOD.to_owned()));
    let transformer = token_transformer(ev, class.unit);
    let filled = |template: String| {
        replace_between(&template, '[', ']', |token| match token.to_lowercase().as_str() {
            "controller" => transformed(transformer, &action.controller),
            "action" => transformed(transformer, &action.name),
            "area" => transformed(transformer, &action.area),
            _ => token.to_owned(),
        })
    };
    let mut routes = Vec::new();
    for (method, template) in templates {
        let whole = match prefixes {
            _ if is_conventional => conventional::paths_of(ev, class.unit, action),
            [] => paths(&filled(template)),
            _ => prefixes.iter().flat_map(|prefix| paths(&filled(combined(prefix, &template)))).collect(),
        };
        for method in method.map_or_else(|| methods.clone(), |method| vec![method]) {
            routes.extend(whole.iter().map(|path| (method.clone(), path.clone())));
        }
    }
    routes
}
