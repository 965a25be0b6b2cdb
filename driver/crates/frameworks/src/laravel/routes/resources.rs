//! `Route::resource('photos', PhotoController::class)` and its relatives.

use super::super::lookup::method;
use super::Declaration;
use crate::shared::url_syntax::below;
use graphify_facts::inflection::singular;
use graphify_resolve::{Edges, Term};

/// Each action with its methods, whether it is about one member, and what ends its path.
const ACTIONS: &[(&str, &[&str], bool, &str)] = &[
    ("index", &["GET"], false, ""),
    ("create", &["GET"], false, "create"),
    ("store", &["POST"], false, ""),
    ("show", &["GET"], true, ""),
    ("edit", &["GET"], true, "edit"),
    ("update", &["PUT", "PATCH"], true, ""),
    ("destroy", &["DELETE"], true, ""),
];

impl<'a> Declaration<'a, '_> {
    pub(super) fn resources(&self, kind: &str, out: &mut Edges) -> Option<()> {
        let first = self.site.arg_or(0, "name")?;
        if !kind.ends_with("esources") {
            return self.resource(kind, &self.ev.text(first)?, self.site.arg_or(1, "controller")?, out);
        }
        for (name, controller) in self.ev.items(first) {
            self.resource(kind, controller.unit.text(name)?, controller, out);
        }
        Some(())
    }

    /// `admin/photos.comments` serves `admin/photos/{photo}/comments/{comment}`.
    fn resource(&self, kind: &str, name: &str, controller: Term<'a>, out: &mut Edges) -> Option<()> {
        let (controller, name) = (self.class(controller)?, name.trim_matches('/'));
        let (prefix, name) = name.rsplit_once('/').unwrap_or(("", name));
        let (parents, last) = name.rsplit_once('.').unwrap_or(("", name));
        let member = |name: &str| format!("{name}/{{{}}}", self.parameter(name));
        let parents = parents.split('.').filter(|it| !it.is_empty()).map(member).collect::<Vec<_>>().join("/");
        for &(action, methods, is_member, end) in ACTIONS.iter().filter(|it| self.serves(kind, it.0)) {
            // An action that the controller lacks answers with an error.
            let Some(handler) = method(self.ev, controller, action) else { continue };
            let is_shallow = is_member && self.is_marked("shallow");
            let own = if is_member && !kind.ends_with("ingleton") { member(last) } else { last.to_owned() };
            let parts = [prefix, if is_shallow { "" } else { &parents }, &own, end];
            let path = parts.into_iter().fold(String::new(), |path, part| below(&path, part));
            let name = self.action_name(if is_shallow { last } else { name }, action);
            methods.iter().for_each(|method| self.route(method, &path, &name, &[handler], out));
        }
        Some(())
    }

    fn is_marked(&self, option: &str) -> bool {
        self.chain.iter().any(|call| call.named(&[option]).is_some()) || !self.option(&[option]).is_empty()
    }

    fn serves(&self, kind: &str, action: &str) -> bool {
        let lists =
            |option| self.option(&[option]).into_iter().flat_map(|it| self.ev.text_list(it)).any(|it| it == action);
        let exists = match action {
            "create" | "edit" if kind.starts_with("api") => false,
            _ if !kind.ends_with("ingleton") => true,
            "index" => false,
            "create" | "store" => self.is_marked("creatable"),
            "destroy" => self.is_marked("creatable") || self.is_marked("destroyable"),
            _ => true,
        };
        exists && !lists("except") && (!self.is_marked("only") || lists("only"))
    }

    fn parameter(&self, resource: &str) -> String {
        let given = self.option(&["parameters"]).into_iter().find_map(|it| self.ev.text(self.ev.field(it, resource)?));
        given.unwrap_or_else(|| singular(resource).replace('-', "_"))
    }

    /// `photos.index`, unless `names` or `name('index', ...)` says otherwise.
    fn action_name(&self, resource: &str, action: &str) -> String {
        let (ev, names) = (self.ev, self.option(&["names"]).pop());
        let renames = |call: &&graphify_resolve::Call<'a>| call.named(&["name"]).is_some() && call.arg(1).is_some();
        let renamed = self
            .chain
            .iter()
            .filter(renames)
            .find(|call| call.arg(0).and_then(|it| ev.text(it)).as_deref() == Some(action));
        if let Some(name) =
            renamed.and_then(|call| call.arg(1)).or_else(|| ev.field(names?, action)).and_then(|it| ev.text(it))
        {
            return name;
        }
        let chain: Vec<_> = self.chain.iter().filter(|call| !renames(call)).copied().collect();
        let prefix = super::option(ev, self.site.call, &chain, &["name", "as"]).pop().and_then(|it| ev.text(it));
        let resource = names.and_then(|names| ev.text(names)).unwrap_or_else(|| resource.to_owned());
        let prefix = prefix.map(|prefix| format!("{}.", prefix.trim_end_matches('.'))).unwrap_or_default();
        format!("{prefix}{resource}.{action}")
    }
}
