//! How Django, Flask and Jinja register filters, tags and functions, and render templates.

use super::{key, template_key};
use graphify_facts::{Kind, Name};
use graphify_resolve::{Call, CallSite, Decl, Edges, Evaluator, Framework, Term, Unit};

pub struct PythonTemplates;

const PACKAGES: &[&str] = &["django", "flask", "quart", "jinja2", "fastapi", "starlette", "rest_framework"];
/// The methods that register a function, each with how templates then use it.
#[rustfmt::skip]
const REGISTRARS: &[(&str, &str)] = &[
    ("filter", "filter"), ("tag", "tag"), ("simple_tag", "tag"), ("simple_block_tag", "tag"), ("inclusion_tag", "tag"),
    ("template_filter", "filter"), ("app_template_filter", "filter"),
    ("add_template_filter", "filter"), ("add_app_template_filter", "filter"),
    ("template_global", "function"), ("app_template_global", "function"),
    ("add_template_global", "function"), ("add_app_template_global", "function"),
];
/// The functions that take a template's name, or a list of names, as their first or second argument.
#[rustfmt::skip]
const RENDERERS: &[&str] = &[
    "render", "render_to_string", "get_template", "select_template", "get_or_select_template", "TemplateResponse",
    "SimpleTemplateResponse", "render_template", "stream_template",
];
/// The tables of a Jinja environment, likewise.
const TABLES: [(Name, &str); 2] = [(Name::fixed("filters"), "filter"), (Name::fixed("globals"), "function")];

impl Framework for PythonTemplates {
    fn family(&self) -> &'static str {
        "python"
    }

    fn packages(&self) -> &'static [&'static str] {
        PACKAGES
    }

    /// `env.filters["money"] = money`
    fn file<'a>(&self, ev: &Evaluator<'a>, _unit: &'a Unit<'a>, out: &mut Edges) {
        for store in ev.own_calls(Name::fixed("__setitem__")) {
            let Some(kind) = table_of(ev, store) else { continue };
            if let Some((name, function)) = store.arg(0).and_then(|name| ev.text(name)).zip(store.arg(1)) {
                put(ev, kind, Name::of(&name), function, out);
            }
        }
    }

    fn definition<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, out: &mut Edges) {
        for decorator in decl.decorators() {
            register(ev, decorator, &[decl], out);
            if decorator.named(&["inclusion_tag"]).is_some() && is_ours(ev, decorator.callee) {
                render(ev, decl, decorator.arg_or(0, "filename"), decl.def().line, out);
            }
        }
        // `template_name = "shop/cart.html"` in a view class
        if decl.kind() == Kind::Field && decl.name() == Name::fixed("template_name") {
            let view = decl.parent().filter(|&view| !ev.outside_bases(view).is_empty());
            view.into_iter().for_each(|view| render(ev, view, Some(decl.initialiser()), decl.def().line, out));
        }
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        if site.named(RENDERERS).is_some() && is_ours(ev, site.callee) {
            let labelled = ["template_name", "template", "name"].into_iter().filter_map(|label| site.labelled(label));
            site.positional()
                .take(2)
                .chain(labelled)
                .for_each(|name| render(ev, site.owner, Some(name), site.line, out));
        } else if site.named(&["as_view"]).is_some() {
            render(ev, site.owner, site.labelled("template_name"), site.line, out);
        } else if let Some(kind) = site.named(&["update"]).and_then(|_| table_of(ev, site.call)) {
            let labelled = site.args.values.iter().map(|arg| (arg.label, site.term.with(arg.value)));
            let items = labelled.chain(site.positional().flat_map(|table| ev.items(table)));
            items.filter(|&(name, _)| name != Name::NONE).for_each(|(name, it)| put(ev, kind, name, it, out));
        } else if registers_as(ev, site.call).is_some() {
            // `register.filter("money", money)`
            let functions: Vec<_> = site.positional().flat_map(|it| ev.definitions(it)).collect();
            register(ev, site.call, &functions, out);
        }
    }
}

fn is_ours<'a>(ev: &Evaluator<'a>, term: Term<'a>) -> bool {
    PACKAGES.iter().any(|package| ev.is_within(term, package))
}

/// How templates use what `call` registers. A query set's `filter` registers nothing.
fn registers_as<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<&'static str> {
    let &(method, kind) = REGISTRARS.iter().find(|(method, _)| Name::of(method) == call.name())?;
    let packages = if method.contains("template_") { &["flask", "quart"][..] } else { &["django.template"] };
    packages.iter().any(|package| ev.is_within(call.callee, package)).then_some(kind)
}

fn register<'a>(ev: &Evaluator<'a>, call: Call<'a>, functions: &[Decl<'a>], out: &mut Edges) {
    let Some(kind) = registers_as(ev, call) else { return };
    // The first argument of `inclusion_tag` is its template.
    let positional = call.positional().filter(|_| call.named(&["inclusion_tag"]).is_none());
    let name = call.labelled("name").into_iter().chain(positional).find_map(|name| ev.text(name));
    // Django's templates `{% load %}` a module of `templatetags` by its name.
    let module = call.term.unit.path.split_once("templatetags/").map(|(_, module)| module.trim_end_matches(".py"));
    for &function in functions {
        let name = name.as_deref().map_or(function.name(), Name::of);
        out.provides(function, None, key(kind, module.unwrap_or_default(), name));
    }
}

/// How templates use what `call` puts into one of an environment's tables.
fn table_of<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<&'static str> {
    let table = call.receiver()?;
    let (_, kind) = TABLES.into_iter().find(|&(name, _)| table.name() == Some(name))?;
    is_ours(ev, table).then_some(kind)
}

fn put<'a>(ev: &Evaluator<'a>, kind: &str, name: Name, function: Term<'a>, out: &mut Edges) {
    ev.handlers(function).into_iter().for_each(|function| out.provides(function, None, key(kind, "", name)));
}

fn render<'a>(ev: &Evaluator<'a>, owner: Decl<'a>, names: Option<Term<'a>>, line: u32, out: &mut Edges) {
    for name in names.into_iter().flat_map(|names| ev.text_list(names)) {
        out.consumes_at(owner, None, template_key(&name), line);
    }
}
