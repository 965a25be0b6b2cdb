//! What the blocks around a route say: its path, its controller and the parts of its name.

use super::classes::option;
use crate::shared::url_syntax::below;
use graphify_facts::Name;
use graphify_facts::inflection::{plural, singular};
use graphify_resolve::{Call, Evaluator};

/// Where in a resource's block a route stands.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Level {
    #[default]
    Outside,
    /// Directly in the block of `resources` or `resource`.
    Resource,
    Nested,
    Member,
    Collection,
    New,
}

/// `resources :stories`, or the singleton `resource :profile`.
#[derive(Clone, Default)]
pub struct Resource {
    pub is_singleton: bool,
    path: String,
    param: String,
    member_name: String,
    collection_name: String,
}

#[derive(Clone, Default)]
pub struct Scope {
    pub router: Name,
    pub path: String,
    /// The folder of its controllers: `admin`.
    pub module: String,
    pub controller: Option<String>,
    pub action: Option<String>,
    pub level: Level,
    pub resource: Resource,
    name: String,
    is_shallow: bool,
    /// The path and the name that the members of a shallow resource start from.
    shallow_path: String,
    shallow_name: String,
    /// What stands for `new` and `edit` in paths.
    path_names: Vec<(&'static str, String)>,
}

/// The parts of a route's name that are not empty, joined.
fn name_of(parts: &[&str]) -> String {
    let words = parts.iter().flat_map(|part| part.split(['/', '-'])).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_")
}

impl Scope {
    pub fn of_router(router: Name, module: String) -> Self {
        Self { router, module, ..Self::default() }
    }

    /// Inside `scope "/v1", module: :api, as: :api`, and likewise for a route's own options.
    pub fn with_options<'a>(mut self, ev: &Evaluator<'a>, call: Call<'a>) -> Self {
        self.module = below(&self.module, &option(ev, call, "module").unwrap_or_default());
        self.controller = option(ev, call, "controller").or(self.controller);
        self.action = option(ev, call, "action").or(self.action);
        self.is_shallow = option(ev, call, "shallow").map_or(self.is_shallow, |it| it == "true");
        for action in ["new", "edit"] {
            let renamed = call.labelled("path_names").and_then(|names| ev.text(ev.field(names, action)?));
            self.path_names.extend(renamed.map(|path| (action, path)));
        }
        self
    }

    /// Below a path and a name, as `scope` and `namespace` give them.
    pub fn prefixed<'a>(mut self, ev: &Evaluator<'a>, call: Call<'a>, path: &str, name: &str) -> Self {
        self.path = below(&self.path, path);
        self.name = name_of(&[&self.name, name]);
        self.shallow_path = below(&self.shallow_path, option(ev, call, "shallow_path").as_deref().unwrap_or(path));
        self.shallow_name =
            name_of(&[&self.shallow_name, option(ev, call, "shallow_prefix").as_deref().unwrap_or(name)]);
        self
    }

    pub fn with_controller(self, controller: &str) -> Self {
        Self { controller: Some(controller.to_owned()), ..self }
    }

    /// Whether `action` adds nothing to the path and the name here, as `show` does not for a member.
    pub fn is_canonical(&self, action: &str) -> bool {
        matches!(self.level, Level::Member | Level::Collection | Level::New)
            && matches!(action, "index" | "create" | "new" | "show" | "update" | "destroy")
    }

    pub fn shallow(self) -> Self {
        Self { is_shallow: true, ..self }
    }

    /// Inside the block of the resource called `name`, which `call` declares.
    pub fn of_resource<'a>(self, ev: &Evaluator<'a>, call: Call<'a>, name: &str) -> Self {
        let is_singleton = call.named(&["resource"]).is_some();
        let called = option(ev, call, "as").unwrap_or_else(|| name.to_owned());
        let member_name = if is_singleton { called.clone() } else { singular(&called) };
        let resource = Resource {
            is_singleton,
            path: option(ev, call, "path").unwrap_or_else(|| name.to_owned()),
            param: option(ev, call, "param").unwrap_or_else(|| "id".into()),
            collection_name: if member_name == called && !is_singleton { called + "_index" } else { called },
            member_name,
        };
        let controller = Some(if is_singleton { plural(name) } else { name.to_owned() });
        Self { controller, resource, action: None, level: Level::Resource, ..self.nested() }.with_options(ev, call)
    }

    /// Where another resource or a namespace starts: below one member, if this is a resource's block.
    pub fn nested(self) -> Self {
        if self.level == Level::Resource { self.at(Level::Nested) } else { self }
    }

    /// Inside `member`, `collection` or `new`.
    pub fn at(mut self, level: Level) -> Self {
        let Resource { is_singleton, path, param, member_name, .. } = self.resource.clone();
        if self.is_shallow && !is_singleton && matches!(level, Level::Member | Level::Nested) {
            (self.path, self.name) = (self.shallow_path.clone(), self.shallow_name.clone());
        }
        let last = match level {
            Level::New => self.path_name("new").to_owned(),
            Level::Member if !is_singleton => format!(":{param}"),
            Level::Nested if !is_singleton => format!(":{member_name}_{param}"),
            _ => String::new(),
        };
        self.path = below(&below(&self.path, &path), &last);
        if level == Level::Nested {
            self.name = name_of(&[&self.name, &member_name]);
        }
        Self { level, ..self }
    }

    pub fn path_name<'s>(&'s self, action: &'s str) -> &'s str {
        self.path_names.iter().rev().find(|(named, _)| *named == action).map_or(action, |(_, path)| path)
    }

    /// The name of a route's helper, where the route itself adds `own` to it: `edit_admin_story`.
    pub fn route_name(&self, own: &str) -> String {
        let Resource { member_name, collection_name, .. } = &self.resource;
        match self.level {
            Level::Collection => name_of(&[own, &self.name, collection_name]),
            Level::New => name_of(&[own, "new", &self.name, member_name]),
            Level::Member => name_of(&[own, &self.name, member_name]),
            _ => name_of(&[&self.name, own]),
        }
    }
}
