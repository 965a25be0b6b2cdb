//! Requests from JavaScript: `fetch`, HTTP libraries, generated SDKs and test clients, and how their URLs are made.

mod libraries;
mod options;
mod sdks;
mod test_clients;
mod texts;

use crate::javascript::{FAMILY, is_any, split_member};
use graphify_facts::Name;
use graphify_resolve::{Asked, Call, Evaluator, Framework, Source, Term};

/// What needs no package: the platform's own functions, and SDKs that were generated into the repo.
pub struct Platform;
pub use libraries::Libraries;
pub use test_clients::TestClients;

/// What the front end says that a file uses when it calls `fetch`, `cy` or their like, which need no import.
const GLOBAL_CLIENTS: &str = "global/http";
/// The functions that take what `fetch` takes. Nuxt provides its own without an import.
#[rustfmt::skip]
const FETCHES: &[&str] = &[
    "fetch", "window.fetch", "globalThis.fetch", "self.fetch", "node-fetch", "cross-fetch", "cross-fetch.fetch",
    "isomorphic-fetch", "isomorphic-unfetch", "undici.fetch", "$fetch", "useFetch", "useLazyFetch", "Request",
    "EventSource", "ofetch.ofetch", "ofetch.$fetch", "@vueuse/core.useFetch", "swr",
];
const FETCH_NAMES: &[&str] =
    &["fetch", "$fetch", "ofetch", "useFetch", "useLazyFetch", "Request", "EventSource", "useSWR"];

impl Framework for Platform {
    fn family(&self) -> &'static str {
        FAMILY
    }

    /// The servers and the other clients are here for the texts of their URLs.
    #[rustfmt::skip]
    fn packages(&self) -> &'static [&'static str] {
        &[
            GLOBAL_CLIENTS, "axios", "ky", "got", "superagent", "supertest", "ofetch", "swr", "openapi-fetch", "@hey-api",
            "@angular/common/http", "@reduxjs/toolkit", "express", "fastify", "@fastify", "@nestjs", "events", "node:events",
        ]
    }

    fn request<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
        let first = call.arg(0)?;
        if call.named(FETCH_NAMES).is_some() && is_fetch(ev, call.callee) {
            let (base, settings) = (call.arg(1).and_then(|it| options::base(ev, it)), call.arg(1));
            return Some(Asked { methods: options::methods(ev, settings), urls: options::urls(ev, base, first) });
        }
        match call.named(&["sendBeacon", "open"]) {
            Some("sendBeacon") if ev.is(call.callee, "navigator.sendBeacon") => {
                Some(Asked::new("POST", ev.texts(first)))
            }
            Some("open") if ev.is(call.callee, "XMLHttpRequest.open") => {
                Some(Asked { methods: ev.texts(first), urls: ev.texts(call.arg(1)?) })
            }
            _ => libraries::jquery(ev, call).or_else(|| sdks::request(ev, call)),
        }
    }

    fn text<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Vec<String>> {
        texts::of(ev, call)
    }

    /// `Object.freeze(PATHS)` is that table.
    fn passes_on<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Term<'a>> {
        call.named(&["freeze", "seal"])?;
        call.arg(0).filter(|_| ev.is_within(call.callee, "Object"))
    }
}

/// SvelteKit hands its own to a function: `load({ fetch })`, `event.fetch`.
fn is_fetch<'a>(ev: &Evaluator<'a>, callee: Term<'a>) -> bool {
    let is_given = |(event, name): (Term<'a>, Name)| {
        let is_parameter = |source: &Source<'a>| matches!(*source, Source::Param(it, 0) if ev.passed(it, 0).is_empty());
        name == Name::fixed("fetch") && callee.unit.path.contains("/+") && ev.sources(event).iter().any(is_parameter)
    };
    is_any(ev, callee, FETCHES) || split_member(callee).is_some_and(is_given)
}
