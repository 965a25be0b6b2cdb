//! Nuxt: pages, and the handlers below `server`. Its auto-imports are a rule of the language's look-up.

use super::{METHODS, Place, add_routes, exported, is_exported, paths};
use crate::javascript::FAMILY;
use graphify_resolve::{ANY_METHOD, Decl, Edges, Evaluator, Framework, Unit};

pub struct Nuxt;

const DECLARED: &str = "declared/nuxt";
const SERVER: &[&str] = &["server", "src/server"];
/// The folders whose files Nuxt loads itself, in the application and below `server`.
const LOADED: &[&str] = &["pages", "layouts", "middleware", "plugins", "modules", "api", "routes", "tasks"];

impl Framework for Nuxt {
    fn family(&self) -> &'static str {
        FAMILY
    }

    fn packages(&self) -> &'static [&'static str] {
        &[DECLARED]
    }

    fn file<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, out: &mut Edges) {
        let Some(place) = Place::of(ev, unit, DECLARED) else { return };
        let (method, paths) = match (place.below(SERVER), place.below(&["pages", "app/pages", "src/pages"])) {
            (Some(folders @ ["api", ..] | ["routes", folders @ ..]), _) => {
                let (stem, method) = split_method(place.stem);
                (method, paths(folders, stem))
            }
            (_, Some(folders)) if unit.path.ends_with(".vue") => {
                let named: Vec<_> = folders.iter().chain([&place.stem]).map(|name| with_brackets(name)).collect();
                let named: Vec<_> = named.iter().map(String::as_str).collect();
                ("GET", paths(&named[..folders.len()], named[folders.len()]))
            }
            _ => return,
        };
        exported(ev, unit.root(), "default").into_iter().for_each(|run| add_routes(unit, method, &paths, &run, out));
    }

    fn calls_by_convention<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>) -> Option<bool> {
        decl.parent().filter(|parent| parent.parent().is_none())?;
        let place = Place::of(ev, decl.unit, DECLARED)?;
        let folder = place.folders.iter().find(|folder| !["app", "src", "server"].contains(folder));
        let is_loaded = folder.map_or(place.stem.ends_with(".config"), |folder| LOADED.contains(folder));
        (is_loaded && is_exported(decl)).then_some(true)
    }
}

/// Nuxt 2 writes `[id]` as `_id`, and `[...rest]` as `_`.
fn with_brackets(name: &str) -> String {
    match name.strip_prefix('_') {
        Some("") => "[...rest]".to_owned(),
        Some(parameter) => format!("[{parameter}]"),
        None => name.to_owned(),
    }
}

/// `users.post` serves `POST`, and `users` every method.
fn split_method(stem: &str) -> (&str, &'static str) {
    let suffixed = |(stem, suffix)| Some((stem, *METHODS.iter().find(|method| method.eq_ignore_ascii_case(suffix))?));
    stem.rsplit_once('.').and_then(suffixed).unwrap_or((stem, ANY_METHOD))
}
