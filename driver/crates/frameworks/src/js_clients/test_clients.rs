//! The clients of tests: supertest, chai-http, Fastify's `inject`, Playwright and Cypress.

use super::options::{method_texts, methods};
use crate::javascript::{FAMILY, among, is_from, split_member};
use crate::shared::url_syntax::VERBS;
use graphify_facts::Flags;
use graphify_resolve::{Asked, Call, Evaluator, Framework, Source, Term};

pub struct TestClients;

const PLAYWRIGHT: &[&str] = &["@playwright/test", "playwright", "playwright-core"];
/// What gives an agent for one server: `request(app)`, `request.agent(app)`, `chai.request(app)`.
const AGENTS: &[&str] = &["supertest", "chai.request", "chai-http"];

impl Framework for TestClients {
    fn family(&self) -> &'static str {
        FAMILY
    }

    fn packages(&self) -> &'static [&'static str] {
        &[
            super::GLOBAL_CLIENTS,
            "supertest",
            "chai-http",
            "@playwright/test",
            "playwright",
            "fastify",
            "fastify-cli",
            "@nestjs",
        ]
    }

    fn request<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
        let (client, first) = (call.receiver()?, call.arg(0)?);
        let name = call.named(VERBS).or(call.named(&["del", "inject", "fetch", "goto", "request", "visit"]))?;
        let in_test = call.term.unit.root().has(Flags::TEST);
        match name {
            "inject" if in_test || is_from(ev, client, &["fastify", "@nestjs"]) => by_options(ev, first),
            "request" | "visit" if ev.is(client, "cy") => match call.arg(1) {
                Some(url) if ev.text(first).is_some_and(|it| VERBS.contains(&it.to_lowercase().as_str())) => {
                    Some(Asked { methods: method_texts(ev, first), urls: ev.texts(url) })
                }
                _ => by_options(ev, first),
            },
            "inject" | "request" | "visit" => None,
            "goto" | "fetch" => {
                is_playwrights(ev, client).then(|| Asked { methods: methods(ev, call.arg(1)), urls: ev.texts(first) })
            }
            _ => {
                let verb = if name == "del" { "delete" } else { name };
                let urls = || ev.texts(first).into_iter().filter(|url| url.contains('/'));
                if is_from(ev, client, AGENTS) {
                    Some(Asked::new(verb, urls().map(|url| served(ev, client, verb, url)).collect()))
                } else {
                    (in_test && is_playwrights(ev, client)).then(|| Asked::new(verb, urls().collect()))
                }
            }
        }
    }
}

/// `"/users"`, or `{ method: "POST", url: "/users" }`.
fn by_options<'a>(ev: &Evaluator<'a>, first: Term<'a>) -> Option<Asked> {
    let url = ev.field(first, "url").or_else(|| ev.field(first, "path"));
    let urls: Vec<_> = ev.texts(url.unwrap_or(first)).into_iter().filter(|url| url.contains('/')).collect();
    (!urls.is_empty()).then(|| Asked { methods: methods(ev, url.and(Some(first))), urls })
}

/// The URL as the application serves it, if the agent is one of `request(app.getHttpServer())`.
fn served<'a>(ev: &Evaluator<'a>, agent: Term<'a>, verb: &str, url: String) -> String {
    let mut servers = ev.makers(agent).into_iter().filter_map(|made| made.arg(0)).flat_map(|it| ev.makers(it));
    match servers.any(|made| made.named(&["getHttpServer"]).is_some()) {
        true => crate::nest::served_url(ev, agent.unit, verb, &url),
        false => url,
    }
}

/// A value of one of Playwright's types, or one of its fixtures: `test("...", ({ page, request }) => ...)`.
fn is_playwrights<'a>(ev: &Evaluator<'a>, client: Term<'a>) -> bool {
    let is_fixtures = |source: &Source<'a>| match *source {
        Source::Param(test, 0) => test.passed_to().is_some_and(|call| is_from(ev, call.callee, PLAYWRIGHT)),
        _ => false,
    };
    let is_fixture = |(of, name)| {
        among(name, &["page", "request", "context"]).is_some()
            && (ev.sources(of).iter().any(is_fixtures) || ev.deeper(|| is_playwrights(ev, of)) == Some(true))
    };
    is_from(ev, client, PLAYWRIGHT) || split_member(client).is_some_and(is_fixture)
}
