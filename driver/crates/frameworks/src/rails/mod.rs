//! Rails and Sidekiq: routes, the requests of tests and forms, jobs, callbacks, and the columns that queries name.
//!
//! What decides the meaning of a name, such as an association or a template's helpers, is in Ruby's front end.

mod classes;
mod controllers;
mod conventions;
mod jobs;
mod records;
mod requests;
mod routes;
mod scope;

use graphify_resolve::{Asked, Call, CallSite, Decl, Edges, Evaluator, Framework, Unit};

pub struct Rails;

impl Framework for Rails {
    fn family(&self) -> &'static str {
        "ruby"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["rails", "sidekiq", "active_record", "active_job"]
    }

    fn file<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, out: &mut Edges) {
        routes::read(ev, unit, out);
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        jobs::enqueue(ev, site, out);
        records::name_attributes(ev, site, out);
        records::declare_callback(ev, site, out);
        records::run_callbacks(ev, site, out);
        requests::to_action(ev, site, out);
    }

    fn request<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
        requests::of_test(ev, call).or_else(|| requests::of_form(ev, call))
    }

    fn text<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Vec<String>> {
        requests::named_url(ev, call)
    }

    fn calls_by_convention<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>) -> Option<bool> {
        conventions::is_called(ev, decl)
    }
}
