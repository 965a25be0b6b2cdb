//! `@fastify/autoload` registers each file of a folder, below the names of the folders that lead to it.

use crate::javascript::routers::{Routing, routers};
use crate::javascript::{calls_named, export, is_from, option};
use crate::shared::routers::path_text;
use crate::shared::url_syntax::{below, from_colons};
use graphify_resolve::{Call, Evaluator, HOLE, Unit};

/// Mounts the plugin that `unit` exports, wherever a loader finds it.
pub(super) fn mount<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, routing: &mut Routing<'_, 'a>) {
    let Some(plugin) = export(unit.root(), "default") else { return };
    let is_loader = |call: &Call<'a>| call.arg(0).is_some_and(|it| is_from(ev, it, &["@fastify/autoload"]));
    for loader in calls_named(ev, unit, "register").into_iter().filter(is_loader) {
        let (Some(app), Some(folders)) = (loader.receiver(), folders_below(ev, loader, unit.path)) else { continue };
        let shared = path_text(ev, option(ev, loader, 1, "options").and_then(|options| ev.field(options, "prefix")));
        let has_params = option(ev, loader, 1, "routeParams").is_some();
        let by_place = if has_params { format!("/{folders}").replace("/_", "/:") } else { folders };
        let own = export(unit.root(), "autoPrefix").and_then(|prefix| ev.text(prefix)).unwrap_or(by_place);
        super::mount_plugin(ev, unit.root(), &routers(ev, app), &from_colons(&below(&shared, &own)), plugin, routing);
    }
}

/// `users` for `routes/users/index.js`, if the loader's `dir` is `join(__dirname, "routes")`.
fn folders_below<'a>(ev: &Evaluator<'a>, loader: Call<'a>, path: &str) -> Option<String> {
    let written = path_text(ev, Some(option(ev, loader, 1, "dir")?));
    let mut folder: Vec<_> = loader.term.unit.path.split('/').collect();
    folder.pop();
    for part in written.trim_start_matches(HOLE).split('/') {
        match part {
            "" | "." => {}
            ".." => _ = folder.pop()?,
            _ => folder.push(part),
        }
    }
    let mut parts: Vec<_> = path.split('/').collect();
    parts.pop();
    Some(parts.strip_prefix(&folder[..])?.join("/"))
}
