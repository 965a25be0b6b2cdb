//! Spring, from Java and Kotlin: controllers' routes, the requests of its clients, Spring Data and events.

mod clients;
mod data;
mod events;
mod names;
mod routes;
mod settings;

use graphify_facts::{Flags, Kind};
use graphify_resolve::{Ask, Asked, Call, CallSite, Decl, Edges, Evaluator, Framework, Ty};

pub struct Spring;

impl Framework for Spring {
    fn family(&self) -> &'static str {
        "jvm"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["org.springframework"]
    }

    fn definition<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, out: &mut Edges) {
        routes::of_controller(ev, decl, out);
        clients::declared(ev, decl, out);
        data::derived_query(ev, decl, out);
        events::listen(ev, decl, out);
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        events::publish(ev, site, out);
        routes::bind_validator(ev, site, out);
    }

    fn request<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
        clients::request(ev, call)
    }

    fn text<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Vec<String>> {
        clients::text(ev, call)
    }

    /// Binding, serialising and templates reach a bean's properties by reflection.
    fn calls_by_convention<'a>(&self, _ev: &Evaluator<'a>, decl: Decl<'a>) -> Option<bool> {
        let class =
            decl.parent().filter(|class| class.kind().is_type() && !decl.has(Flags::PRIVATE | Flags::STATIC))?;
        let is_accessor = |prefix: &str, params: usize| {
            let rest = decl.text().and_then(|name| name.strip_prefix(prefix));
            decl.params().len() == params && rest.is_some_and(|rest| rest.starts_with(char::is_uppercase))
        };
        let is_reflected = match decl.kind() {
            Kind::Method => is_accessor("get", 0) || is_accessor("is", 0) || is_accessor("set", 1),
            Kind::Constructor => decl.params().is_empty() || class.decorators().next().is_some(),
            Kind::Field | Kind::Property => true,
            _ => false,
        };
        is_reflected.then_some(true)
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        data::page_member(ev, of, ask)
    }

    fn result<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, call: Call<'a>) -> Option<Ty<'a>> {
        data::result(ev, callee, call)
    }

    fn element<'a>(&self, _ev: &Evaluator<'a>, of: Ty<'a>) -> Option<Ty<'a>> {
        data::row_of_page(of)
    }
}
