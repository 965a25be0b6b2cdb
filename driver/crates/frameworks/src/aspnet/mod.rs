//! ASP.NET Core: controllers, Razor pages and views, and minimal APIs.

mod controllers;
mod conventional;
mod minimal;
mod pages;
mod templates;
mod views;

use crate::shared::dotnet::is_a;
use graphify_facts::{Flags, Kind};
use graphify_resolve::{Asked, Call, CallSite, Decl, Edges, Evaluator, Framework, Unit};

pub struct AspNet;

/// What the host, and the middleware pipeline, call on a class that derives from nothing.
const HOOKS: &[&str] =
    &["Configure", "ConfigureServices", "ConfigureContainer", "Invoke", "InvokeAsync", "CreateHostBuilder"];

impl Framework for AspNet {
    fn family(&self) -> &'static str {
        "dotnet"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["Microsoft.AspNetCore", "System.Web.Mvc", "System.Web.Http"]
    }

    fn file<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, out: &mut Edges) {
        pages::read(ev, unit, out);
    }

    fn definition<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, out: &mut Edges) {
        controllers::read(ev, decl, out);
        minimal::mount_unknown_groups(ev, decl, out);
        pages::life_cycle(ev, decl, out);
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        minimal::read(ev, site, out);
        views::in_call(ev, site, out);
    }

    fn request<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
        views::form(ev, call)
    }

    /// The container makes whatever a parameter asks for, and the host looks for its classes by their names.
    fn calls_by_convention<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>) -> Option<bool> {
        let is_called = match decl.kind() {
            Kind::Constructor => true,
            Kind::Method => !decl.has(Flags::PRIVATE) && HOOKS.contains(&decl.text()?),
            // An assembly is scanned for the classes that implement a library's interface, such as handlers and validators.
            Kind::Class => {
                let is_scanned = ev.lineage(ev.this(decl)).iter().any(|base| base.class().is_none());
                is_scanned || decl.text()?.ends_with("Controller") || is_a(ev, ev.this(decl), &["DbContext"])
            }
            _ => false,
        };
        is_called.then_some(true)
    }
}
