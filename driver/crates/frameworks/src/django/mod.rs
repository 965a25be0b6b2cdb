//! Django and its REST framework: URLs and views, models, signals, and what they call by name.

mod conventions;
mod lookups;
mod models;
mod rest;
mod signals;
mod urls;
mod views;

use graphify_facts::Name;
use graphify_resolve::{Ask, Call, CallSite, Decl, Edges, Evaluator, Framework, NAMED_URL, Ty, Unit};

pub struct Django;

impl Framework for Django {
    fn family(&self) -> &'static str {
        "python"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["django", "rest_framework"]
    }

    fn file<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, out: &mut Edges) {
        urls::read(ev, unit, out);
    }

    fn definition<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, out: &mut Edges) {
        signals::receivers(ev, decl, out);
        lookups::in_meta(ev, decl, out);
        conventions::command(decl, out);
        conventions::declared_hooks(ev, decl, out);
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        rest::register(ev, site, out);
        signals::connections(ev, site, out);
        lookups::in_call(ev, site, out);
        conventions::calls(ev, site, out);
    }

    fn text<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Vec<String>> {
        call.named(&["reverse", "reverse_lazy", "resolve_url"]).filter(|_| is_djangos(ev, call))?;
        Some(ev.texts(call.arg_or(0, "viewname")?).iter().map(|name| format!("{NAMED_URL}{name}")).collect())
    }

    fn calls_by_convention<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>) -> Option<bool> {
        conventions::is_called(ev, decl)
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        match of {
            Ty::External(name, []) if name == Name::fixed("settings") => ev.find_member(settings(ev, ask.unit)?, ask),
            _ => views::member(ev, of, ask).or_else(|| models::member(ev, of, ask)),
        }
    }

    fn result<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, call: Call<'a>) -> Option<Ty<'a>> {
        models::result(ev, callee, call).or_else(|| views::result(ev, callee, call))
    }

    fn param<'a>(&self, ev: &Evaluator<'a>, function: Decl<'a>, index: usize) -> Option<Ty<'a>> {
        views::param(ev, function, index)
    }

    fn element<'a>(&self, _ev: &Evaluator<'a>, of: Ty<'a>) -> Option<Ty<'a>> {
        models::row_of(of)
    }

    fn held<'a>(&self, ev: &Evaluator<'a>, variable: Decl<'a>) -> Option<Ty<'a>> {
        models::held(ev, variable)
    }
}

fn is_djangos<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> bool {
    ev.is_within(call.callee, "django") || ev.is_within(call.callee, "rest_framework")
}

/// The module that the nearest `manage.py` names as `DJANGO_SETTINGS_MODULE`.
fn settings<'a>(ev: &Evaluator<'a>, from: &'a Unit<'a>) -> Option<Ty<'a>> {
    let folders = from.path.rmatch_indices('/').map(|(at, _)| &from.path[..=at]).chain([""]);
    let manage = { folders }.find_map(|folder| ev.unit(ev.files.file(&format!("{folder}manage.py"))?))?;
    let is_setting =
        |site: &CallSite<'a>| site.arg(0).and_then(|key| ev.text(key)).as_deref() == Some("DJANGO_SETTINGS_MODULE");
    let module = ev.text(ev.calls_in(manage.root()).find(is_setting)?.arg(1)?)?;
    Some(ev.module(manage, &module))
}
