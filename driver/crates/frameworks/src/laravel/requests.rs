//! Requests: a test case's own, the `Http` facade's, Guzzle's, and a template's forms.

use super::lookup::{chain, class_named, class_of, derives, helper, is_facade, receiver};
use crate::shared::url_syntax::{VERBS, below};
use graphify_facts::{Flags, Kind, Name};
use graphify_resolve::{Asked, Call, Decl, Evaluator, HOLE, NAMED_URL, Ty};

const JSON_VERBS: &[&str] = &["getJson", "postJson", "putJson", "patchJson", "deleteJson", "optionsJson"];
/// These take the method first.
const ANY_VERB: &[&str] = &["call", "json", "send", "request", "__form"];
const TEST_CASES: &[&str] =
    &["Illuminate.Foundation.Testing", "Orchestra.Testbench", "Laravel.BrowserKitTesting", "Laravel.Lumen.Testing"];
/// What a test case returns itself from, apart from `with...` and `actingAs...`.
const FLUENT: &[&str] = &["be", "from", "fromRoute", "followingRedirects", "flushHeaders", "seed", "session"];

pub fn asked<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
    let verb = call.named(VERBS).or(call.named(JSON_VERBS)).map(|verb| verb.trim_end_matches("Json"));
    let is_form = verb.or(call.named(ANY_VERB))? == "__form";
    let url = call.labelled("url").or(call.arg_or(usize::from(verb.is_none()), "uri"))?;
    let is_local = is_form || is_test_client(ev, call);
    if !is_local && !is_http_client(ev, call) {
        return None;
    }
    let methods = verb.map(|verb| vec![verb.to_owned()]).or_else(|| Some(ev.texts(call.arg_or(0, "method")?)))?;
    let bases = if is_local { vec!["/".to_owned()] } else { base_urls(ev, call) };
    let whole = |url: &String, base: &String| match url.contains("://") || url.starts_with(NAMED_URL) {
        true => url.clone(),
        false if is_local && url.starts_with(HOLE) => url.clone(),
        false => below(base, url),
    };
    let urls = ev.texts(url).iter().flat_map(|url| bases.iter().map(move |base| whole(url, base))).collect();
    Some(Asked { methods, urls })
}

fn is_test_client<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> bool {
    match receiver(call) {
        _ if !call.term.unit.root().has(Flags::TEST) => false,
        Some(case) => {
            ev.value_of(case).alternatives().iter().any(|&it| is_test_case(ev, it))
                || chain(call).last().is_some_and(|first| is_pests(ev, first))
        }
        None => is_pests(ev, call),
    }
}

/// `get('/')` after `use function Pest\Laravel\get`.
fn is_pests<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> bool {
    receiver(call).is_none()
        && call.named(&["actingAs"]).or(call.named(VERBS)).or(call.named(JSON_VERBS)).is_some()
        && ev.is_within(call.callee, "Pest.Laravel")
}

/// A trait among the tests is taken to be used by test cases.
fn is_test_case<'a>(ev: &Evaluator<'a>, value: Ty<'a>) -> bool {
    let is_case =
        |class: Decl<'a>| derives(ev, class, TEST_CASES) || (class.kind() == Kind::Trait && class.has(Flags::TEST));
    class_of(value).is_some_and(is_case)
}

fn is_http_client<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> bool {
    // In `Http::get($url)->json('key')`, the second call reads the response.
    let has_response = chain(call).skip(1).any(|it| it.named(VERBS).is_some());
    let Some(client) = receiver(call).filter(|_| !has_response && call.named(&["call", "json"]).is_none()) else {
        return false;
    };
    class_of(ev.value_of(client)).is_none()
        && (is_facade(ev, client, "Http")
            || ["GuzzleHttp.Client", "GuzzleHttp.ClientInterface"].iter().any(|it| ev.is(client, it))
            || ["PendingRequest", "Factory"]
                .iter()
                .any(|it| ev.is_within(client, &format!("Illuminate.Http.Client.{it}"))))
}

/// `Http::baseUrl($base)`, `new Client(['base_uri' => $base])`
fn base_urls<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Vec<String> {
    let mut makers = receiver(call).into_iter().flat_map(|client| ev.makers(client)).flat_map(chain);
    let base = makers.find_map(|made| match made.named(&["baseUrl", "Client"])? {
        "baseUrl" => made.arg(0),
        _ => ev.field(made.arg(0)?, "base_uri"),
    });
    base.map_or_else(|| vec![String::new()], |base| ev.texts(base))
}

/// `$this->actingAs($user)` is `$this`, and so is Pest's `test()`.
pub fn result<'a>(ev: &Evaluator<'a>, callee: Ty<'a>, call: Call<'a>) -> Option<Ty<'a>> {
    let (unit, is_own) = (call.term.unit, matches!(callee, Ty::Defs([method, ..]) if method.decl.symbol().is_some()));
    let name = unit.text(call.name()).filter(|_| !is_own && unit.root().has(Flags::TEST))?;
    if call.args.values.is_empty() && helper(ev, call, &["test"]).is_some() {
        return pest_case(ev, unit.root(), Name::fixed("$this"));
    }
    let is_fluent = name.starts_with("with") || name.starts_with("actingAs") || FLUENT.contains(&name);
    let case = ev.value_of(receiver(call).filter(|_| is_fluent)?);
    is_test_case(ev, case).then(|| if let Ty::Super(class) = case { ev.this(class) } else { case })
}

/// In a closure of Pest's, `$this` is the application's test case.
pub fn pest_case<'a>(ev: &Evaluator<'a>, scope: Decl<'a>, name: Name) -> Option<Ty<'a>> {
    let case = (name == Name::fixed("$this") && scope.has(Flags::TEST))
        .then(|| class_named(ev, scope.unit, r"Tests\TestCase"))??;
    ev.deduce();
    ev.leave_open();
    Some(Ty::Instance(case, &[]))
}
