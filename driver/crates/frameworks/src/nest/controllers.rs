//! The routes of a controller.

use super::application::{Application, router};
use super::decorators;
use crate::javascript::routers::paths;
use crate::javascript::{among, arguments, option};
use crate::shared::url_syntax::below;
use graphify_facts::{Kind, Name};
use graphify_resolve::{ANY_METHOD, Call, Decl, Edges, Evaluator, Port, Route, Term};

const METHODS: &[&str] = &["Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "Search", "All", "Sse"];
const ENHANCERS: &[&str] = &["UseGuards", "UseInterceptors", "UsePipes", "UseFilters"];
/// The methods by which a guard, an interceptor, a pipe and a filter run. Passport's guard calls `handleRequest`.
const ENHANCER_METHODS: &[&str] = &["canActivate", "handleRequest", "intercept", "transform", "catch"];

/// `@Controller("users") class Users { @Get(":id") show() {} }`, and the routes that such a class inherits.
pub(super) fn add_routes<'a>(ev: &Evaluator<'a>, class: Decl<'a>, controller: Call<'a>, out: &mut Edges) {
    let (application, on) = (Application::around(ev, class.unit), router(ev, class.unit));
    let version = option(ev, controller, 0, "version");
    let has_options = version.is_some() || option(ev, controller, 0, "host").is_some();
    let written = option(ev, controller, 0, "path").or(controller.arg(0).filter(|_| !has_options));
    let module = application.module_prefix(ev, class);
    let prefixes: Vec<_> = paths_or_root(ev, written).iter().map(|prefix| below(&module, prefix)).collect();
    let shared = enhancers(ev, &decorators(ev, class));
    let mut seen = Vec::new();
    for method in ev.members(class).filter(|member| member.kind() == Kind::Method) {
        if seen.contains(&method.name()) {
            continue;
        }
        seen.push(method.name());
        ev.next_site();
        let own = decorators(ev, method);
        let Some((verb, route)) = own.iter().find_map(|&(name, call)| Some((among(name, METHODS)?, call))) else {
            continue;
        };
        let verb = match verb {
            "All" => ANY_METHOD,
            "Sse" => "GET",
            verb => verb,
        };
        let own_version = own.iter().find(|(name, _)| *name == Name::fixed("Version")).and_then(|(_, it)| it.arg(0));
        let line = if method.parent() == Some(class) { method.def().line } else { class.def().line };
        let run = [vec![method], enhancers(ev, &own), shared.clone()].concat();
        for path in paths_or_root(ev, route.arg(0)) {
            let whole = |prefix: &String| application.paths(ev, verb, own_version.or(version), &below(prefix, &path));
            for path in prefixes.iter().flat_map(whole) {
                out.port(Port::Route(Route::new(on, verb, path, class, line).handled_by(run.iter().copied())));
            }
        }
    }
}

fn paths_or_root<'a>(ev: &Evaluator<'a>, written: Option<Term<'a>>) -> Vec<String> {
    let trimmed = |path: String| path.trim_matches('/').to_owned();
    written.map_or_else(|| vec![String::new()], |written| paths(ev, written).into_iter().map(trimmed).collect())
}

/// What `@UseGuards(Jwt)` and its like run.
fn enhancers<'a>(ev: &Evaluator<'a>, decorators: &[(Name, Call<'a>)]) -> Vec<Decl<'a>> {
    let uses = decorators.iter().filter(|(name, _)| among(*name, ENHANCERS).is_some());
    uses.flat_map(|&(_, call)| arguments(ev, call, 0)).flat_map(|enhancer| enhancer_methods(ev, enhancer)).collect()
}

/// The methods that run of a class, or of a value of one.
pub(super) fn enhancer_methods<'a>(ev: &Evaluator<'a>, enhancer: Term<'a>) -> Vec<Decl<'a>> {
    let class = ev.value_of(enhancer).class().or_else(|| ev.definitions(enhancer).pop());
    let class = class.filter(|class| class.kind() == Kind::Class);
    class.into_iter().flat_map(|class| ENHANCER_METHODS.iter().filter_map(move |name| ev.method(class, name))).collect()
}
