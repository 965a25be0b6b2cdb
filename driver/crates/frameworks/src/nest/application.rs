//! What is set once for all controllers of an application: its prefix, its versions and its guards.
//!
//! A repo may hold several applications. A file belongs to the one whose `main.ts` is in the nearest folder around it.

use super::controllers::enhancer_methods;
use super::decorators;
use crate::javascript::providers::{entry, provided};
use crate::javascript::routers::variants;
use crate::javascript::{among, arguments, calls_named, elements, is_from, option};
use crate::shared::routers::path_text;
use crate::shared::url_syntax::{below, replace_between};
use graphify_facts::{Flags, Name};
use graphify_resolve::{Call, CallSite, Decl, Edges, Evaluator, Mount, Port, Term, Unit};

const APPLICATIONS: Name = Name::fixed("<nest applications>");

/// The calls that configure an application.
pub(super) struct Application<'a> {
    prefix: Option<Call<'a>>,
    versioning: Option<Call<'a>>,
    /// The rows given to `RouterModule.register`.
    modules: Vec<Term<'a>>,
}

/// The folder of the nearest `main.ts`. A library that applications share has none.
fn home<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>) -> Option<String> {
    let ends = unit.path.rmatch_indices('/').map(|(at, _)| at + 1).chain([0]);
    let folders = ends.flat_map(|end| ["", "src/"].map(|inner| format!("{}{inner}", &unit.path[..end])));
    let has_main =
        |folder: &String| ["ts", "js"].iter().any(|it| ev.files.file(&format!("{folder}main.{it}")).is_some());
    { folders }.find(has_main)
}

/// The router that has all routes of the application around `unit`.
pub(super) fn router<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>) -> Name {
    APPLICATIONS.child(Name::of(&home(ev, unit).unwrap_or_default()))
}

impl<'a> Application<'a> {
    pub fn around(ev: &Evaluator<'a>, unit: &'a Unit<'a>) -> Self {
        let own = home(ev, unit);
        let applies = |call: &Call<'a>| {
            let theirs = home(ev, call.term.unit);
            !call.term.unit.root().has(Flags::TEST) && (theirs == own || theirs.is_none() || own.is_none())
        };
        let calls = |name| {
            let is_nests = |call: &Call<'a>| call.receiver().is_some_and(|it| is_from(ev, it, &["@nestjs"]));
            calls_named(ev, unit, name).into_iter().filter(applies).filter(is_nests)
        };
        let is_by_uri =
            |call: &Call<'a>| option(ev, *call, 0, "type").is_none_or(|kind| kind.name() == Some(Name::fixed("URI")));
        // Of several servers in one application, the one in the nearest folder around the file.
        let nearness = |call: &Call<'a>| {
            let folder = call.term.unit.path.rfind('/').map_or("", |end| &call.term.unit.path[..=end]);
            unit.path.starts_with(folder).then_some(folder.len())
        };
        let routing = calls("register").filter(|call| ev.is(call.callee, "@nestjs/core.RouterModule.register"));
        Self {
            prefix: calls("setGlobalPrefix").max_by_key(nearness),
            versioning: calls("enableVersioning").find(is_by_uri),
            modules: routing.flat_map(|call| arguments(ev, call, 0)).collect(),
        }
    }

    /// The whole paths of a route: the global prefix, then its version, then `path`.
    pub fn paths(&self, ev: &Evaluator<'a>, verb: &str, version: Option<Term<'a>>, path: &str) -> Vec<String> {
        let prefix = self.prefix_of(ev, verb, path);
        self.versions(ev, version).iter().map(|version| below(&below(&prefix, version), path)).collect()
    }

    /// `app.setGlobalPrefix("api", { exclude: ["health", { path: "docs", method: RequestMethod.GET }] })`
    fn prefix_of(&self, ev: &Evaluator<'a>, verb: &str, path: &str) -> String {
        let Some(call) = self.prefix else { return String::new() };
        let excludes = |rule: Term<'a>| {
            let method = ev.field(rule, "method").and_then(Term::name);
            let pattern = ev.text(ev.field(rule, "path").unwrap_or(rule));
            method.is_none_or(|it| among(it, &["ALL", &verb.to_uppercase()]).is_some())
                && pattern.is_some_and(|pattern| variants(&pattern).iter().any(|pattern| covers(pattern, path)))
        };
        let rules = option(ev, call, 1, "exclude").map(|rules| elements(ev, rules)).unwrap_or_default();
        if rules.into_iter().any(excludes) { String::new() } else { path_text(ev, call.arg(0)) }
    }

    /// `v1` for the version `"1"`. `VERSION_NEUTRAL` has no text, and no segment.
    fn versions(&self, ev: &Evaluator<'a>, own: Option<Term<'a>>) -> Vec<String> {
        let version =
            self.versioning.and_then(|call| Some((call, own.or_else(|| option(ev, call, 0, "defaultVersion"))?)));
        let Some((call, version)) = version else { return vec![String::new()] };
        let letter = option(ev, call, 0, "prefix").map_or_else(|| "v".to_owned(), |it| ev.text(it).unwrap_or_default());
        let segment = |version| ev.text(version).map(|text| format!("{letter}{text}")).unwrap_or_default();
        elements(ev, version).into_iter().map(segment).collect()
    }

    /// The path of the module that has `controller`, in `RouterModule.register([{ path, module, children }])`.
    pub fn module_prefix(&self, ev: &Evaluator<'a>, controller: Decl<'a>) -> String {
        self.modules.iter().find_map(|&row| path_in(ev, row, controller)).unwrap_or_default()
    }
}

fn path_in<'a>(ev: &Evaluator<'a>, row: Term<'a>, controller: Decl<'a>) -> Option<String> {
    let path = path_text(ev, ev.field(row, "path"));
    let modules = ev.definitions(ev.field(row, "module").unwrap_or(row));
    let declared = modules.into_iter().flat_map(|module| decorators(ev, module));
    let listed = declared.filter_map(|(_, it)| option(ev, it, 0, "controllers")).flat_map(|it| elements(ev, it));
    if { listed }.any(|listed| ev.definitions(listed).contains(&controller)) {
        return Some(path);
    }
    let children = elements(ev, ev.field(row, "children")?);
    Some(below(&path, &children.into_iter().find_map(|child| ev.deeper(|| path_in(ev, child, controller))?)?))
}

/// Whether `path` is `pattern` but for its parameters' names, or lies below that one's wildcard.
fn covers(pattern: &str, path: &str) -> bool {
    let plain = |path: &str| replace_between(path.trim_matches('/'), '{', '}', |_| "{}".to_owned());
    match pattern.split_once("{*") {
        Some((start, _)) => plain(path).starts_with(&plain(start)),
        None => plain(pattern) == plain(path),
    }
}

/// Where the application serves what a test in `unit` asks for. A test's own instance seldom sets the prefix.
pub fn served_url<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, verb: &str, url: &str) -> String {
    let prefix = Application::around(ev, unit).prefix_of(ev, verb, url);
    let prefix = format!("/{}", prefix.trim_matches('/'));
    if url.starts_with(&prefix) || !url.starts_with('/') { url.to_owned() } else { below(&prefix, url) }
}

/// `app.useGlobalGuards(new Jwt())`
pub(super) fn add_global_guards<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
    let names = ["useGlobalGuards", "useGlobalInterceptors", "useGlobalPipes", "useGlobalFilters"];
    if site.named(&names).is_some() && is_from(ev, site.callee, &["@nestjs"]) {
        arguments(ev, site.call, 0).into_iter().for_each(|guard| add_guard(ev, site.owner, guard, out));
    }
}

/// `{ provide: APP_GUARD, useClass: Jwt }`
pub(super) fn add_provided_guard<'a>(ev: &Evaluator<'a>, decl: Decl<'a>, out: &mut Edges) {
    if provided(decl).is_some_and(|token| is_from(ev, token, &["@nestjs/core"])) {
        let guards = ["useClass", "useExisting", "useValue"].into_iter().filter_map(|key| entry(decl, key));
        guards.for_each(|guard| add_guard(ev, decl, guard, out));
    }
}

fn add_guard<'a>(ev: &Evaluator<'a>, owner: Decl<'a>, guard: Term<'a>, out: &mut Edges) {
    let guards: Vec<_> = enhancer_methods(ev, guard).into_iter().filter_map(Decl::symbol).collect();
    if !guards.is_empty() && !owner.has(Flags::TEST) {
        let mount = Mount::new(APPLICATIONS, router(ev, owner.unit), String::new(), owner);
        out.port(Port::Mount(Mount { guards, ..mount }));
    }
}
