//! Requests: MockMvc, REST Assured, `RestTemplate`, the fluent clients, Feign and `@HttpExchange`.

use super::names::{annotation, http_method, is_imported_from, library_class, receiver};
use super::routes::Mapping;
use super::settings::Settings;
use crate::shared::formats::percent;
use crate::shared::routers::path_text;
use crate::shared::url_syntax::{VERBS, below, replace_between};
use graphify_facts::{Flags, Kind, Name};
use graphify_resolve::{ANY_METHOD, Asked, Call, Decl, Edges, Evaluator, HOLE, Term, joined};

/// The classes whose `get(url)` and so on make a request.
const BUILDERS: &[&str] = &["MockMvcRequestBuilders", "RestDocumentationRequestBuilders", "RequestEntity", "MockMvc"];
const TEMPLATES: &[&str] = &["RestTemplate", "TestRestTemplate", "RestOperations", "RestTemplateBuilder"];
/// Those that are used as `client.get().uri(url)`.
const FLUENT: &[&str] = &["WebClient", "WebTestClient", "RestClient", "RestTestClient", "MockMvcTester"];

#[rustfmt::skip]
const TEMPLATE_METHODS: &[&str] = &[
    "getForObject", "getForEntity", "postForObject", "postForEntity", "postForLocation", "patchForObject",
    "headForHeaders", "optionsForAllow",
];
/// How many calls may lie between a client and the class that it is built from.
const MAX_BUILDING_STEPS: usize = 24;

pub fn request<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
    let others = ["uri", "exchange", "execute", "multipart", "request", "method"];
    let name = call.named(VERBS).or_else(|| call.named(TEMPLATE_METHODS)).or_else(|| call.named(&others))?;
    let first = call.arg(0)?;
    let method_at =
        |call: Call<'a>, at| call.arg(at).and_then(|it| http_method(ev, it)).unwrap_or_else(|| ANY_METHOD.into());
    if name == "uri" {
        let start = ev.makers(receiver(call)?).pop()?;
        let verb =
            start.named(VERBS).map(str::to_owned).or_else(|| start.named(&["method"]).map(|_| method_at(start, 0)))?;
        return asked(ev, &verb, first, base_url(ev, receiver(start)?, FLUENT)?);
    }
    let verb = name.split("For").next().unwrap_or(name);
    if let Some(base) = receiver(call).and_then(|client| base_url(ev, client, TEMPLATES)) {
        return asked(ev, &if VERBS.contains(&verb) { verb.into() } else { method_at(call, 1) }, first, base);
    }
    if VERBS.contains(&name) && is_rest_assured(ev, call) {
        return asked(ev, name, first, String::new());
    }
    match receiver(call) {
        Some(class) => _ = library_class(ev, class, BUILDERS)?,
        None => is_imported_from(ev, call, BUILDERS).then_some(())?,
    }
    match (name, call.arg(1)) {
        ("multipart", Some(url)) if first.name().is_some() && ev.text(first).is_none() => {
            asked(ev, &method_at(call, 0), url, String::new())
        }
        ("multipart", _) => asked(ev, "POST", first, String::new()),
        ("request" | "method", Some(url)) => asked(ev, &method_at(call, 0), url, String::new()),
        _ => VERBS.contains(&name).then(|| asked(ev, name, first, String::new()))?,
    }
}

/// `given().header(name, value).when().get("/a")`. After `then`, a `get` reads the response.
fn is_rest_assured<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> bool {
    const CLASSES: &[&str] = &["RestAssured", "RestAssuredMockMvc", "RestAssuredWebTestClient"];
    if !call.term.unit.root().has(Flags::TEST) {
        return false;
    }
    let earlier = |call: &Call<'a>| {
        ev.makers(receiver(*call)?).pop().filter(|it| it.named(&["then"]).or(it.named(VERBS)).is_none())
    };
    let start = std::iter::successors(Some(call), earlier).take(MAX_BUILDING_STEPS).last().unwrap_or(call);
    match receiver(start) {
        Some(class) => library_class(ev, class, CLASSES).is_some(),
        None => is_imported_from(ev, start, CLASSES),
    }
}

/// The base URL of `client`, or the empty text, if it is of one of `classes` or is built from one.
fn base_url<'a>(ev: &Evaluator<'a>, client: Term<'a>, classes: &[&str]) -> Option<String> {
    let steps = std::iter::successors(Some(client), |&step| receiver(ev.makers(step).pop()?));
    let steps: Vec<_> = steps.take(MAX_BUILDING_STEPS).collect();
    // `template.getForObject(url, Map.class).get("/a")` is no client, though it comes from one.
    let builds = |step: &Term<'a>| ev.makers(*step).pop().is_none_or(|it| it.named(&["build", "create"]).is_some());
    let is_client = |step: &Term<'a>| library_class(ev, *step, classes).is_some();
    let is_built_client = || builds(&client) && steps.iter().any(is_client);
    if !is_client(&client) && !is_built_client() {
        return None;
    }
    let makers = steps.into_iter().filter_map(|step| ev.makers(step).pop());
    let base = { makers }.find(|it| it.named(&["baseUrl", "rootUri", "create"]).is_some() && it.arg(0).is_some());
    Some(path_text(ev, base.and_then(|base| base.arg(0))))
}

fn asked<'a>(ev: &Evaluator<'a>, method: &str, url: Term<'a>, base: String) -> Option<Asked> {
    // `uri(builder -> builder.path("/owners").build())`
    let in_lambda = ev.definitions(url).into_iter().filter(|it| it.name() == Name::NONE).flat_map(|it| ev.calls_in(it));
    let paths: Vec<_> =
        in_lambda.filter(|site| site.named(&["path"]).is_some()).map(|site| path_text(ev, site.arg(0))).collect();
    let urls = if paths.is_empty() { ev.texts(url) } else { vec![paths.concat()] };
    let is_test = url.unit.root().has(Flags::TEST);
    let context = Settings::of(ev, url.unit).context_path();
    let whole = |url: &String| match without_variables(url) {
        url if url.contains("://") || url.starts_with(HOLE) => url,
        url if !base.is_empty() => below(&base, &url),
        // A test's client serves its own application, below the context path.
        url if is_test && url.starts_with(&context) => url,
        url if is_test => below(&context, &url),
        url => below(&HOLE.to_string(), &url),
    };
    let urls: Vec<_> = urls.iter().filter(|url| url.contains(|c| c != HOLE)).map(whole).collect();
    (!urls.is_empty()).then(|| Asked::new(method, urls))
}

/// A URL's template with a hole for each `{id}`.
fn without_variables(url: &str) -> String {
    replace_between(url, '{', '}', |_| HOLE.into())
}

/// A method of a `@FeignClient` interface, or one with `@GetExchange`, makes the request that it is mapped to.
pub fn declared<'a>(ev: &Evaluator<'a>, method: Decl<'a>, out: &mut Edges) -> Option<()> {
    let client = method.parent().filter(|it| it.kind() == Kind::Interface && method.decorators().next().is_some())?;
    let feign = annotation(ev, client, &["FeignClient"]).map(|(_, it)| it);
    let exchanges = ["HttpExchange", "GetExchange", "PostExchange", "PutExchange", "PatchExchange", "DeleteExchange"];
    feign.or_else(|| Some(annotation(ev, method, &exchanges)?.1))?;
    let Mapping { mut methods, paths } = Mapping::of(ev, method)?.below(Mapping::of(ev, client).as_ref());
    methods.extend(methods.is_empty().then(|| "GET".to_owned()));
    let option = |label| path_text(ev, feign.and_then(|it| it.labelled(label)));
    let host = Some(option("url")).filter(|url| !url.is_empty()).unwrap_or_else(|| HOLE.into());
    let (settings, base) = (Settings::of(ev, method.unit), below(&host, &option("path")));
    let whole = |path: &String| {
        without_variables(&settings.fill(&if path.contains("://") { path.clone() } else { below(&base, path) }))
    };
    out.requests(method, &Asked { methods, urls: paths.iter().map(whole).collect() }, method.def().line);
    Some(())
}

/// The texts of `String.format`, `URI.create` and a chain of `UriComponentsBuilder`.
pub fn text<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Vec<String>> {
    let starts = ["create", "fromPath", "fromUriString", "fromHttpUrl"];
    let keeps = ["toString", "toUri", "toUriString", "build", "buildAndExpand", "encode", "queryParam", "expand"];
    let name = call.named(&["format", "formatted", "path", "concat"]).or(call.named(&starts)).or(call.named(&keeps))?;
    let (before, args): (_, Vec<_>) = (receiver(call)?, call.positional().collect());
    match name {
        "format" if ev.text(before).is_none() => Some(percent(ev, &ev.texts(*args.first()?), &args[1..])),
        "format" | "formatted" => Some(percent(ev, &ev.texts(before), &args)),
        "path" | "concat" => Some(joined(&ev.texts(before), &ev.texts(*args.first()?))),
        _ if keeps.contains(&name) => Some(ev.texts(before)),
        _ => library_class(ev, before, &["URI", "UriComponentsBuilder"]).and(Some(ev.texts(*args.first()?))),
    }
}
