//! Next.js: the `app` router and the `pages` router.

use super::{Place, add_exported_methods, add_routes, exported, is_exported, paths};
use crate::javascript::{FAMILY, export};
use crate::shared::url_syntax::below;
use graphify_resolve::{ANY_METHOD, Decl, Edges, Evaluator, Framework, Unit};

pub struct Next;

const DECLARED: &str = "declared/next";
const APP: &[&str] = &["app", "src/app"];
const PAGES: &[&str] = &["pages", "src/pages"];
/// The files below `app` whose exports Next.js reads.
#[rustfmt::skip]
const SPECIAL: &[&str] = &[
    "page", "route", "layout", "template", "loading", "error", "global-error", "not-found", "default", "forbidden",
    "unauthorized", "sitemap", "robots", "manifest", "icon", "apple-icon", "opengraph-image", "twitter-image",
];
const AT_THE_TOP: &[&str] = &["middleware", "proxy", "instrumentation", "instrumentation-client", "mdx-components"];

impl Framework for Next {
    fn family(&self) -> &'static str {
        FAMILY
    }

    fn packages(&self) -> &'static [&'static str] {
        &[DECLARED]
    }

    fn file<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, out: &mut Edges) {
        let Some(place) = Place::of(ev, unit, DECLARED) else { return };
        let served = |folders: &[&'a str], stem: &'a str| -> Vec<String> {
            let base = base_path(ev, &place).unwrap_or_default();
            paths(folders, stem).iter().map(|path| below(&base, path)).collect()
        };
        // `_private` is no route, and `@slot` and `(.)photo` are shown inside another one.
        let is_hidden = |folder: &&str| folder.starts_with(['_', '@']) || folder.starts_with("(.");
        if let Some(folders) = place.below(APP).filter(|folders| !folders.iter().any(is_hidden)) {
            match place.stem {
                "route" => add_exported_methods(ev, unit, &served(folders, ""), out),
                "page" => {
                    let depths = place.folders.len() - folders.len()..=place.folders.len();
                    let layouts = depths.rev().filter_map(|depth| place.module(ev, depth, "layout"));
                    add_page(ev, unit, "GET", &served(folders, ""), layouts, out);
                }
                _ => {}
            }
        } else if let Some(folders) = place.below(PAGES).filter(|_| !place.stem.starts_with('_')) {
            let method = if folders.first() == Some(&"api") { ANY_METHOD } else { "GET" };
            add_page(ev, unit, method, &served(folders, place.stem), [].into_iter(), out);
        }
    }

    fn calls_by_convention<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>) -> Option<bool> {
        decl.parent().filter(|parent| parent.parent().is_none())?;
        let place = Place::of(ev, decl.unit, DECLARED)?;
        let is_special = place.below(PAGES).is_some()
            || (place.below(APP).is_some() && SPECIAL.contains(&place.stem))
            || (matches!(place.folders[..], [] | ["src"]) && AT_THE_TOP.contains(&place.stem));
        (is_special && is_exported(decl)).then_some(true)
    }
}

fn add_page<'a>(
    ev: &Evaluator<'a>,
    unit: &'a Unit<'a>,
    method: &str,
    paths: &[String],
    layouts: impl Iterator<Item = Decl<'a>>,
    out: &mut Edges,
) {
    let Some(mut run) = exported(ev, unit.root(), "default") else { return };
    let loaders = ["getServerSideProps", "getStaticProps", "generateMetadata"];
    run.extend(loaders.iter().filter_map(|name| exported(ev, unit.root(), name)).flatten());
    run.extend(layouts.filter_map(|layout| exported(ev, layout, "default")).flatten());
    add_routes(unit, method, paths, &run, out);
}

/// The `basePath` of next.config.js, also where plugins wrap that: `export default withMdx({ basePath: "/docs" })`.
fn base_path<'a>(ev: &Evaluator<'a>, place: &Place<'a>) -> Option<String> {
    let file = |extension| ev.files.file(&format!("{}next.config.{extension}", place.project));
    let config = export(ev.unit(["ts", "mjs", "js"].into_iter().find_map(file)?)?.root(), "default")?;
    let unwrapped = std::iter::successors(Some(config), |&config| ev.makers(config).pop()?.arg(0));
    ev.text(unwrapped.take(8).find_map(|config| ev.field(config, "basePath"))?)
}
