//! Pinia: a store has the members of its `actions`, `state` and `getters`, or those that its set-up function returns.

use crate::javascript::{FAMILY, is_any};
use graphify_facts::Name;
use graphify_resolve::{Args, Call, Evaluator, Framework, Term, Ty};

pub struct Pinia;

/// The function that gives a store. Its argument is that store.
const USE_STORE: Name = Name::fixed("<pinia store>");

impl Framework for Pinia {
    fn family(&self) -> &'static str {
        FAMILY
    }

    /// Nuxt provides `defineStore` without an import.
    fn packages(&self) -> &'static [&'static str] {
        &["pinia", "declared/nuxt"]
    }

    fn result<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, call: Call<'a>) -> Option<Ty<'a>> {
        if let Ty::External(USE_STORE, &[store]) = callee {
            return Some(store);
        }
        let name = call.named(&["defineStore", "storeToRefs"])?;
        if !is_any(ev, call.callee, &[name, &format!("pinia.{name}")]) {
            return None;
        }
        Some(match name {
            "defineStore" => Ty::External(USE_STORE, ev.list(&[store(ev, call.arg(1).or(call.arg(0))?)])),
            _ => ev.value_of(call.arg(0)?),
        })
    }
}

fn store<'a>(ev: &Evaluator<'a>, definition: Term<'a>) -> Ty<'a> {
    let called = |function: Term<'a>| ev.call(ev.value_of(function), Args::none(function.unit));
    if matches!(ev.value_of(definition), Ty::Defs(_)) {
        return called(definition);
    }
    let members =
        ["actions", "getters"].into_iter().filter_map(|key| ev.field(definition, key)).map(|it| ev.value_of(it));
    let parts: Vec<_> = members.chain(ev.field(definition, "state").map(called)).collect();
    Ty::Intersection(ev.list(&parts))
}
