//! Laravel: routes and requests, Eloquent, Blade, the container, queues and events.
//!
//! Much of Laravel is joined by strings. The PHP front end publishes what a string can name, such as a template or a
//! binding, and `lookup::by_string` finds those candidates again.

mod container;
mod conventions;
mod eloquent;
mod events;
mod jobs;
mod lookup;
mod requests;
mod routes;
mod texts;
mod views;

use graphify_facts::{Name, Space};
use graphify_resolve::{Ask, Asked, Call, CallSite, Decl, Edges, Evaluator, Framework, Term, Ty, Unit};

pub struct Laravel;

impl Framework for Laravel {
    fn family(&self) -> &'static str {
        "php"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["Illuminate"]
    }

    fn file<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, out: &mut Edges) {
        routes::read(ev, unit, out);
    }

    fn definition<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, out: &mut Edges) {
        eloquent::columns::in_definition(ev, decl, out);
        events::in_definition(ev, decl, out);
        jobs::command(ev, decl, out);
        conventions::in_definition(ev, decl, out);
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        eloquent::columns::in_call(ev, site, out);
        events::in_call(ev, site, out);
        jobs::in_call(ev, site, out);
        container::in_call(ev, site, out);
        views::in_call(ev, site, out);
        conventions::authorisation(ev, site, out);
    }

    fn request<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
        requests::asked(ev, call)
    }

    fn text<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Vec<String>> {
        texts::of(ev, call)
    }

    fn passes_on<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Term<'a>> {
        texts::configured(ev, call)
    }

    fn calls_by_convention<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>) -> Option<bool> {
        conventions::is_called(ev, decl)
    }

    fn global<'a>(&self, ev: &Evaluator<'a>, scope: Decl<'a>, name: Name, _: Space) -> Option<Ty<'a>> {
        requests::pest_case(ev, scope, name).or_else(|| views::variable(ev, scope.unit, name))
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        eloquent::member(ev, of, ask).or_else(|| container::member(ev, of, ask))
    }

    fn result<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, call: Call<'a>) -> Option<Ty<'a>> {
        (eloquent::result(ev, callee, call))
            .or_else(|| container::result(ev, call))
            .or_else(|| requests::result(ev, callee, call))
    }

    fn element<'a>(&self, _: &Evaluator<'a>, of: Ty<'a>) -> Option<Ty<'a>> {
        eloquent::element(of)
    }

    fn held<'a>(&self, ev: &Evaluator<'a>, variable: Decl<'a>) -> Option<Ty<'a>> {
        eloquent::attributes::held(ev, variable)
    }

    fn param<'a>(&self, ev: &Evaluator<'a>, function: Decl<'a>, index: usize) -> Option<Ty<'a>> {
        eloquent::param(ev, function, index)
    }
}
