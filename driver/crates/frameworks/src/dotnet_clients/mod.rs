//! Requests from .NET: `HttpClient`, also as a test's factory makes it, and the ways in which URLs are put together.

use crate::shared::dotnet::{is_a, library_call};
use crate::shared::formats::braces;
use crate::shared::url_syntax::below;
use graphify_facts::{Expr, Name};
use graphify_resolve::{ANY_METHOD, Asked, Call, Evaluator, Framework, Ty};

pub struct Clients;

/// Each starts with its method.
#[rustfmt::skip]
const REQUESTS: &[&str] = &[
    "GetAsync", "GetStringAsync", "GetStreamAsync", "GetByteArrayAsync", "GetFromJsonAsync", "GetFromJsonAsAsyncEnumerable",
    "PostAsync", "PostAsJsonAsync", "PutAsync", "PutAsJsonAsync", "PatchAsync", "PatchAsJsonAsync", "DeleteAsync",
    "DeleteFromJsonAsync",
];
const METHODS: &[&str] = &["Get", "Post", "Put", "Patch", "Delete", "Head", "Options"];

impl Framework for Clients {
    fn family(&self) -> &'static str {
        "dotnet"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["System.Net.Http", "Microsoft.AspNetCore"]
    }

    fn request<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
        if library_call(ev, call, &["HttpRequestMessage"]).is_some() {
            let given = call.arg_or(0, "method")?;
            let method = METHODS.iter().find(|it| {
                given.name() == Some(Name::of(it)) && matches!(given.unit.expr(given.expr), Expr::Member { .. })
            });
            return Some(Asked::new(method.unwrap_or(&ANY_METHOD), ev.texts(call.arg_or(1, "requestUri")?)));
        }
        let name = library_call(ev, call, REQUESTS)?;
        let method = METHODS.iter().find(|it| name.starts_with(**it))?;
        is_a(ev, ev.value_of(call.receiver()?), &["HttpClient"]).then_some(())?;
        Some(Asked::new(method, ev.texts(call.arg_or(0, "requestUri")?)))
    }

    fn text<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Vec<String>> {
        let texts = |index| Some(ev.texts(call.arg(index)?));
        match call.named(&[
            "Uri",
            "Format",
            "AddQueryString",
            "EscapeDataString",
            "TrimEnd",
            "TrimStart",
            "ToLowerInvariant",
            "ToLower",
        ])? {
            "Uri" if call.arg(1).is_some_and(|it| ev.value_of(it).is_stub("String")) => {
                let paths = texts(1)?;
                Some(texts(0)?.iter().flat_map(|base| paths.iter().map(move |path| below(base, path))).collect())
            }
            "Format" => Some(braces(ev, &texts(0)?, |_, at| call.arg(at + 1))),
            "Uri" | "AddQueryString" | "EscapeDataString" => texts(0),
            _ => Some(ev.texts(call.receiver()?)),
        }
    }

    /// `factory.CreateClient()` is a client, and `GetFromJsonAsync<Order>(...)` gives an order.
    fn result<'a>(&self, ev: &Evaluator<'a>, _: Ty<'a>, call: Call<'a>) -> Option<Ty<'a>> {
        let names = [
            "CreateClient",
            "CreateDefaultClient",
            "GetTestClient",
            "CreateHttpClient",
            "GetFromJsonAsync",
            "ReadFromJsonAsync",
        ];
        if !library_call(ev, call, &names)?.ends_with("JsonAsync") {
            return Some(Ty::External(Name::fixed("HttpClient"), &[]));
        }
        let task = ev.builtin_type(call.term.unit, Name::fixed("Task`1"))?;
        Some(Ty::Instance(task, ev.list(&[ev.value_of(call.type_arg(0)?)])))
    }
}
