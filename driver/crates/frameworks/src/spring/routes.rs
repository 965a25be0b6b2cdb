//! The routes of annotated controllers.

use super::names::{annotation, http_method, library_class, listed, receiver, values};
use super::settings::Settings;
use crate::shared::routers::path_text;
use crate::shared::url_syntax::{below, from_braces};
use graphify_facts::{Flags, Kind, Name, Relation};
use graphify_resolve::{ANY_METHOD, Call, CallSite, Decl, Edges, Evaluator, Port, Route, Ty};

#[rustfmt::skip]
const MAPPINGS: &[&str] = &[
    "RequestMapping", "GetMapping", "PostMapping", "PutMapping", "PatchMapping", "DeleteMapping",
    "HttpExchange", "GetExchange", "PostExchange", "PutExchange", "PatchExchange", "DeleteExchange",
];
const CONTROLLERS: &[&str] = &["Controller", "RestController", "RepositoryRestController", "BasePathAwareController"];

/// What a mapping annotation says. Without methods it is for any, and without a path its path is empty.
pub struct Mapping {
    pub methods: Vec<String>,
    pub paths: Vec<String>,
}

impl Mapping {
    /// That of `decl`, directly or through an annotation of the repo's own.
    pub fn of<'a>(ev: &Evaluator<'a>, decl: Decl<'a>) -> Option<Self> {
        let composed =
            || own_annotations(ev, decl).find_map(|(own, used)| Some((annotation(ev, own, MAPPINGS)?, Some(used))));
        let ((name, written), used) = annotation(ev, decl, MAPPINGS).map(|it| (it, None)).or_else(composed)?;
        let methods = match name.trim_end_matches("Mapping").trim_end_matches("Exchange") {
            "Request" | "Http" => {
                let listed = written.labelled("method").into_iter().flat_map(|methods| listed(ev, methods));
                listed.filter_map(|method| http_method(ev, method)).collect()
            }
            verb => vec![verb.to_uppercase()],
        };
        let alias = if name.ends_with("Exchange") { "url" } else { "path" };
        let given = used.into_iter().chain([written]).map(|it| values(ev, it, alias)).find(|paths| !paths.is_empty());
        let paths = given.map(|paths| paths.into_iter().map(|path| path_text(ev, Some(path))).collect());
        Some(Self { methods, paths: paths.unwrap_or_else(|| vec![String::new()]) })
    }

    /// A method's mapping below that of its class.
    pub fn below(self, outer: Option<&Self>) -> Self {
        let Some(outer) = outer else { return self };
        let paths = outer.paths.iter().flat_map(|prefix| self.paths.iter().map(|path| below(prefix, path))).collect();
        Self { methods: [&outer.methods[..], &self.methods].concat(), paths }
    }
}

/// The repo's own annotations on `decl`, each with its use there.
fn own_annotations<'a>(ev: &Evaluator<'a>, decl: Decl<'a>) -> impl Iterator<Item = (Decl<'a>, Call<'a>)> {
    decl.decorators().filter_map(move |used| Some((ev.definitions(used.callee).pop()?, used)))
}

pub fn of_controller<'a>(ev: &Evaluator<'a>, class: Decl<'a>, out: &mut Edges) {
    let is_marked = |decl| annotation(ev, decl, CONTROLLERS).is_some();
    if class.kind() != Kind::Class || class.has(Flags::ABSTRACT) {
        return;
    }
    if !is_marked(class) && !own_annotations(ev, class).any(|(own, _)| is_marked(own)) {
        return;
    }
    let settings = Settings::of(ev, class.unit);
    let prefix = ev.lineage(ev.this(class)).into_iter().filter_map(Ty::class).find_map(|it| Mapping::of(ev, it));
    let methods: Vec<_> = ev.members(class).filter(|it| it.kind() == Kind::Method && it.symbol().is_some()).collect();
    let prepares = |method: &&Decl<'a>| {
        annotation(ev, **method, &["ModelAttribute", "InitBinder"]).is_some() && Mapping::of(ev, **method).is_none()
    };
    let guards: Vec<_> = methods.iter().filter(prepares).copied().collect();
    let mut served = Vec::new();
    for &method in &methods {
        ev.next_site();
        let Some(mapping) = Mapping::of(ev, method) else { continue };
        // An interface or a superclass may carry the annotations of the method that overrides it.
        let overrides = |own: &&Decl<'a>| own.name() == method.name() && own.params().len() == method.params().len();
        let handler = *methods.iter().find(overrides).filter(|_| method.parent() != Some(class)).unwrap_or(&method);
        if served.contains(&handler) {
            continue;
        }
        served.push(handler);
        let line = if handler.unit.path == class.unit.path { handler.def().line } else { class.def().line };
        let Mapping { methods, paths } = mapping.below(prefix.as_ref());
        for path in paths.iter().map(|path| pattern(&below(&settings.context_path(), &settings.fill(path)))) {
            for verb in methods.iter().map(String::as_str).chain(methods.is_empty().then_some(ANY_METHOD)) {
                let route = Route::new(Name::NONE, verb, path.clone(), class, line);
                out.port(Port::Route(route.handled_by([handler]).handled_by(guards.iter().copied())));
            }
        }
    }
}

/// Beside `{id}`, a `*` stands for one segment and `**` for all that follow.
fn pattern(path: &str) -> String {
    let path = from_braces(path);
    let segments = path.split('/').map(|segment| match segment {
        "*" => "{}",
        "**" => "{*}",
        _ => segment,
    });
    segments.collect::<Vec<_>>().join("/")
}

/// `binder.setValidator(new PetValidator())` has that validator run on what is bound.
pub fn bind_validator<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    site.named(&["setValidator", "addValidators", "replaceValidators"])?;
    library_class(ev, receiver(site.call)?, &["WebDataBinder", "DataBinder", "ServletRequestDataBinder"])?;
    for validator in site.positional().filter_map(|it| ev.value_of(it).class()) {
        let methods = ["supports", "validate"].into_iter().filter_map(|name| ev.method(validator, name));
        methods.for_each(|method| out.add(site.owner, Relation::Calls, method, true, site.line));
    }
    Some(())
}
