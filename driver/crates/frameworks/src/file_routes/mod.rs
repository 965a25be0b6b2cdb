//! Next.js, Nuxt and SvelteKit, in which a file's place below the project's package.json is its route.

mod next;
mod nuxt;
mod sveltekit;

pub use next::Next;
pub use nuxt::Nuxt;
pub use sveltekit::SvelteKit;

use crate::javascript::handlers::handlers;
use crate::javascript::{export, variables};
use crate::shared::url_syntax::replace_between;
use graphify_facts::{Entry, Expr, Flags, Kind, Name};
use graphify_resolve::{Decl, Edges, Evaluator, Port, Route, Unit};

/// No file route is mounted anywhere.
const ROUTER: Name = Name::fixed("<file routes>");
/// The exports that serve a method each.
const METHODS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// Where a file stands in its project.
struct Place<'a> {
    /// The project's folder, with a slash after it unless it is the repo's.
    project: &'a str,
    /// The folders from there to the file.
    folders: Vec<&'a str>,
    /// The file's name without its extension.
    stem: &'a str,
}

impl<'a> Place<'a> {
    /// `declared` is what a package.json says when it has the framework among its dependencies.
    fn of(ev: &Evaluator<'a>, unit: &'a Unit<'a>, declared: &str) -> Option<Self> {
        let manifests = ev.files.publishers(unit.family().used_packages().path(Name::parts(declared)), Name::EXISTS);
        let projects = manifests.into_iter().filter_map(|file| ev.files.path(file).strip_suffix("package.json"));
        let project = projects.filter(|project| unit.path.starts_with(project)).max_by_key(|project| project.len())?;
        let mut folders: Vec<_> = unit.path[project.len()..].split('/').collect();
        let (stem, _) = folders.pop()?.rsplit_once('.')?;
        let is_code = !unit.root().has(Flags::TEST) && !stem.ends_with(".d");
        is_code.then_some(Self { project, folders, stem })
    }

    /// The folders between the file and the first of `starts` that it lies in.
    fn below(&self, starts: &[&'static str]) -> Option<&[&'a str]> {
        starts.iter().find_map(|start| self.folders.strip_prefix(&start.split('/').collect::<Vec<_>>()[..]))
    }

    /// The module of this name in one of the folders that lead to the file.
    fn module(&self, ev: &Evaluator<'a>, depth: usize, stem: &str) -> Option<Decl<'a>> {
        let folder: String = self.folders[..depth].iter().flat_map(|folder| [folder, "/"]).collect();
        let file = |extension| ev.files.file(&format!("{}{folder}{stem}.{extension}", self.project));
        Some(ev.unit(["ts", "js", "tsx", "jsx", "svelte"].into_iter().find_map(file)?)?.root())
    }
}

/// The paths that some folders and a file stand for. `(group)` and `index` add nothing, `[id]` is a parameter,
/// `[...rest]` all that follows, and `[[lang]]` may be left out.
fn paths<'s>(folders: &[&'s str], stem: &'s str) -> Vec<String> {
    let segments = folders.iter().copied().chain(Some(stem).filter(|&stem| stem != "index"));
    let mut paths = vec![String::new()];
    let is_group = |segment: &str| segment.starts_with('(') && segment.ends_with(')');
    for segment in segments.filter(|it| !it.is_empty() && !is_group(it)) {
        let written = replace_between(segment, '[', ']', |inner| {
            let name = inner.trim_matches(['[', ']']).split('=').next().unwrap_or_default();
            format!("{{{}}}", name.replace("...", "*"))
        });
        let longer: Vec<_> = paths.iter().map(|path| format!("{path}/{written}")).collect();
        let is_optional = segment.starts_with("[[") && !segment.contains("...") && paths.len() < 8;
        paths = if is_optional { [longer, paths].concat() } else { longer };
    }
    paths
}

/// The nodes that run when the framework calls the export `name` of `module`. `None` if there is no such export.
fn exported<'a>(ev: &Evaluator<'a>, module: Decl<'a>, name: &str) -> Option<Vec<Decl<'a>>> {
    let value = export(module, name)?;
    let mut run = handlers(ev, value);
    // `export const { GET } = handlers`, and a component that is a class or an object.
    if run.is_empty() {
        run.extend(variables(ev, value).chain(ev.definitions(value)).find(|it| it.symbol().is_some()));
    }
    Some(if run.is_empty() { vec![module] } else { run })
}

fn add_routes<'a>(unit: &'a Unit<'a>, method: &str, paths: &[String], run: &[Decl<'a>], out: &mut Edges) {
    let line = run.first().filter(|first| first.unit.path == unit.path).map_or(1, |first| first.def().line);
    for path in paths {
        let route = Route::new(ROUTER, method, path.clone(), unit.root(), line.max(1));
        out.port(Port::Route(route.handled_by(run.iter().copied())));
    }
}

/// `export function POST() {}`
fn add_exported_methods<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, paths: &[String], out: &mut Edges) {
    for method in METHODS {
        exported(ev, unit.root(), method).into_iter().for_each(|run| add_routes(unit, method, paths, &run, out));
    }
}

/// Whether its file exports `decl`, under whatever name.
fn is_exported(decl: Decl<'_>) -> bool {
    let names = |entry: &Entry| match decl.unit.expr(entry.value) {
        Expr::Def(def) => def == decl.id,
        Expr::Name { name, .. } => name == decl.name(),
        _ => false,
    };
    let file = decl.parent().filter(|parent| parent.kind() == Kind::File);
    file.is_some_and(|file| file.every_entry().iter().any(|entry| entry.reach.outside() && names(entry)))
}
