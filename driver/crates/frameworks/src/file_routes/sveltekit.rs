//! SvelteKit: pages with their loaders and form actions, and endpoints.

use super::{Place, add_exported_methods, add_routes, exported, is_exported, paths};
use crate::javascript::handlers::handlers;
use crate::javascript::{FAMILY, export};
use graphify_resolve::{ANY_METHOD, Decl, Edges, Evaluator, Framework, Unit};

pub struct SvelteKit;

const DECLARED: &str = "declared/@sveltejs/kit";

impl Framework for SvelteKit {
    fn family(&self) -> &'static str {
        FAMILY
    }

    fn packages(&self) -> &'static [&'static str] {
        &[DECLARED]
    }

    fn file<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, out: &mut Edges) {
        let Some(place) = Place::of(ev, unit, DECLARED) else { return };
        let Some(folders) = place.below(&["src/routes"]) else { return };
        let paths = paths(folders, "");
        if place.stem == "+server" {
            add_exported_methods(ev, unit, &paths, out);
            exported(ev, unit.root(), "fallback")
                .into_iter()
                .for_each(|it| add_routes(unit, ANY_METHOD, &paths, &it, out));
        } else if place.stem.starts_with("+page") {
            if declares_page(ev, unit, &place) {
                add_routes(unit, "GET", &paths, &page(ev, unit, &place, folders.len()), out);
            }
            // Every form action is posted to the page's own URL.
            let actions = export(unit.root(), "actions").into_iter().flat_map(|actions| ev.items(actions));
            let run: Vec<_> = actions.flat_map(|(_, action)| handlers(ev, action)).collect();
            if !run.is_empty() {
                add_routes(unit, "POST", &paths, &run, out);
            }
        }
    }

    fn calls_by_convention<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>) -> Option<bool> {
        decl.parent().filter(|parent| parent.parent().is_none())?;
        let place = Place::of(ev, decl.unit, DECLARED)?;
        let is_loaded = place.stem.starts_with('+')
            || (place.folders == ["src"] && place.stem.starts_with("hooks"))
            || place.below(&["src/params"]).is_some();
        (is_loaded && is_exported(decl)).then_some(true)
    }
}

/// A page's files make one route. It stands in the component, or else in the first of its loaders.
fn declares_page<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, place: &Place<'a>) -> bool {
    let folder = unit.path.rsplit_once('/').map_or("", |(folder, _)| folder);
    let has_component = ev.files.file(&format!("{folder}/+page.svelte")).is_some();
    let first_loader = || ["+page.server", "+page"].iter().find_map(|it| place.module(ev, place.folders.len(), it));
    unit.path.ends_with(".svelte")
        || (!has_component && first_loader() == Some(unit.root()) && export(unit.root(), "load").is_some())
}

/// What runs for a page: its loaders, its component, and the loaders of the layouts in the `levels` folders above it.
fn page<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, place: &Place<'a>, levels: usize) -> Vec<Decl<'a>> {
    let depth = place.folders.len();
    let load = |(depth, stem)| exported(ev, place.module(ev, depth, stem)?, "load");
    let own = [(depth, "+page.server"), (depth, "+page")].into_iter().filter_map(load).flatten();
    let layouts = (depth - levels..=depth).rev().flat_map(|depth| [(depth, "+layout.server"), (depth, "+layout")]);
    own.chain(unit.path.ends_with(".svelte").then(|| unit.root())).chain(layouts.filter_map(load).flatten()).collect()
}
