//! Flask: routes on applications and blueprints, and `url_for`.

use crate::shared::routers::{identities, path_text};
use crate::shared::url_syntax::{VERBS, from_angles};
use graphify_resolve::{Call, CallSite, Decl, Edges, Evaluator, Framework, Mount, NAMED_URL, Port, Route, Term};

pub struct Flask;

impl Framework for Flask {
    fn family(&self) -> &'static str {
        "python"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["flask", "quart"]
    }

    /// `@app.route("/users/<int:id>", methods=["GET", "POST"])`, `@blueprint.post("/users")`
    fn definition<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, out: &mut Edges) {
        for decorator in decl.decorators() {
            let verb = decorator.named(VERBS);
            if verb.or(decorator.named(&["route"])).is_some() && is_flasks(ev, decorator.callee) {
                add_routes(
                    ev,
                    decorator,
                    verb.map(|verb| vec![verb.to_owned()]),
                    &[decl],
                    (decl, decl.def().line),
                    out,
                );
            }
        }
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        match site.named(&["add_url_rule", "register_blueprint"]).filter(|_| is_flasks(ev, site.callee)) {
            Some("add_url_rule") => add_rule(ev, site, out),
            Some(_) => register(ev, site, out),
            None => {}
        }
    }

    fn text<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Vec<String>> {
        call.named(&["url_for"]).filter(|_| is_flasks(ev, call.callee))?;
        Some(vec![format!("{NAMED_URL}{}", ev.text(call.arg_or(0, "endpoint")?)?)])
    }
}

fn is_flasks<'a>(ev: &Evaluator<'a>, term: Term<'a>) -> bool {
    ev.is_within(term, "flask") || ev.is_within(term, "quart")
}

/// `app.add_url_rule("/users", view_func=Users.as_view("users"))`. Such a class serves the methods that it defines.
fn add_rule<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
    let (view, at) = (site.arg_or(2, "view_func"), (site.owner, site.line));
    let as_view = view.into_iter().flat_map(|view| ev.makers(view)).find(|made| made.named(&["as_view"]).is_some());
    let Some(class) = as_view.and_then(Call::receiver).and_then(|class| ev.definitions(class).pop()) else {
        return add_routes(ev, site.call, None, &view.map(|view| ev.handlers(view)).unwrap_or_default(), at, out);
    };
    for verb in VERBS {
        if let Some(method) = ev.method(class, verb) {
            add_routes(ev, site.call, Some(vec![verb.to_string()]), &[method], at, out);
        }
    }
    if let Some(dispatch) = ev.method(class, "dispatch_request") {
        add_routes(ev, site.call, None, &[dispatch], at, out);
    }
}

fn add_routes<'a>(
    ev: &Evaluator<'a>,
    call: Call<'a>,
    methods: Option<Vec<String>>,
    handlers: &[Decl<'a>],
    (owner, line): (Decl<'a>, u32),
    out: &mut Edges,
) {
    let methods = methods.or_else(|| Some(ev.text_list(call.labelled("methods")?))).filter(|it| !it.is_empty());
    let path = from_angles(&path_text(ev, call.arg_or(0, "rule")));
    let endpoint = call.arg_or(1, "endpoint").and_then(|endpoint| ev.text(endpoint));
    let endpoint = endpoint.or_else(|| Some(handlers.first()?.text()?.to_owned())).unwrap_or_default();
    for router in call.receiver().into_iter().flat_map(|router| identities(ev, router)) {
        for method in methods.clone().unwrap_or_else(|| vec!["GET".into()]) {
            let route = Route::new(router, &method, path.clone(), owner, line);
            out.port(Port::Route(route.named(&endpoint).handled_by(handlers.iter().copied())));
        }
    }
}

/// `app.register_blueprint(users, url_prefix="/users")`. That prefix and name replace the blueprint's own.
fn register<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
    let (Some(parent), Some(blueprint)) = (site.receiver(), site.arg_or(0, "blueprint")) else { return };
    let made = ev.makers(blueprint).pop();
    let prefix = from_angles(&path_text(ev, site.labelled("url_prefix").or_else(|| made?.labelled("url_prefix"))));
    let name = path_text(ev, site.labelled("name").or_else(|| made?.arg_or(0, "name")));
    for (parent, child) in identities(ev, parent)
        .into_iter()
        .flat_map(|parent| identities(ev, blueprint).into_iter().map(move |child| (parent, child)))
    {
        out.port(Port::Mount(Mount {
            name_prefix: format!("{name}."),
            ..Mount::new(parent, child, prefix.clone(), site.owner)
        }));
    }
}
