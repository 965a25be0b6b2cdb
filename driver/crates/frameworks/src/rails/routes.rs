//! The routes' DSL.
//!
//! The front end makes the `self` of each of its blocks lead back to the call that was given the block. So the scope of
//! `get :doff` is found by going out through `member` and `resources :hats` to `routes.draw`.

use super::classes::{class_of, is_bare, is_symbol, names, option};
use super::controllers::Controller;
use super::scope::{Level, Scope};
use crate::shared::routers::path_text;
use crate::shared::url_syntax::{VERBS, below, from_colons};
use graphify_facts::Name;
use graphify_facts::inflection::snake_case;
use graphify_resolve::{
    ANY_METHOD, Call, CallSite, Edges, Evaluator, HOLE, Mount, Port, Route, Source, Term, Unit, joined,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// The actions of a resource, each with its level, its methods and what it adds to the path and the name.
const ACTIONS: [(&str, Level, &[&str], &str); 7] = [
    ("index", Level::Collection, &["GET"], ""),
    ("create", Level::Collection, &["POST"], ""),
    ("new", Level::New, &["GET"], ""),
    ("edit", Level::Member, &["GET"], "edit"),
    ("show", Level::Member, &["GET"], ""),
    ("update", Level::Member, &["PATCH", "PUT"], ""),
    ("destroy", Level::Member, &["DELETE"], ""),
];
/// In how many scopes one block is read, and how many paths the optional parts of one route make.
const MAX_SCOPES: usize = 64;
const MAX_PATHS: usize = 8;

/// One route as it is declared.
struct Declared<'a> {
    site: CallSite<'a>,
    scope: Scope,
    methods: Vec<String>,
    path: String,
    name: String,
}

struct Routes<'e, 'a> {
    ev: &'e Evaluator<'a>,
    unit: &'a Unit<'a>,
    declared: Vec<Declared<'a>>,
}

pub fn read<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, out: &mut Edges) {
    if drawn_name(unit).is_none() && !ev.calls_in(unit.root()).any(|site| is_draw(site.call)) {
        return;
    }
    let mut routes = Routes { ev, unit, declared: Vec::new() };
    for site in ev.calls_in(unit.root()).filter(|site| is_bare(site.call)) {
        let Some(word) = site.named(VERBS).or(site.named(&["match", "root", "resources", "resource", "mount"])) else {
            continue;
        };
        ev.next_site();
        for scope in routes.around(site.call) {
            match word {
                "resources" | "resource" => routes.resources(site, &scope),
                "mount" => _ = routes.mount(site, &scope, out),
                _ => routes.matched(site, scope, word),
            }
        }
    }
    routes.emit(out);
}

fn is_draw(call: Call<'_>) -> bool {
    call.named(&["draw", "append", "prepend"]).is_some()
        && call.receiver().and_then(Call::of).is_some_and(|it| it.named(&["routes"]).is_some())
}

/// The application's folder, and `admin`, for the file `config/routes/admin.rb` that `draw :admin` loads.
fn drawn_name<'a>(unit: &Unit<'a>) -> Option<(&'a str, &'a str)> {
    unit.path.strip_suffix(".rb")?.rsplit_once("config/routes/")
}

/// The two sides of `"/login" => "sessions#new"`.
fn arrow<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<(Term<'a>, Term<'a>)> {
    let pair = call.args.values.iter().find(|arg| arg.label == Name::SPREAD)?;
    let [(Name::NONE, key), (Name::NONE, value)] = ev.items(call.term.with(pair.value))[..] else { return None };
    Some((key, value))
}

impl<'a> Routes<'_, 'a> {
    /// The scopes in which `call` stands. A concern's block and a drawn file have one for each use.
    fn around(&self, call: Call<'a>) -> Vec<Scope> {
        let work = || match call.receiver().and_then(Call::of) {
            Some(outer) => self.inside(outer),
            None if call.receiver().is_some_and(|it| self.ev.value_of(it).class().is_some()) => Vec::new(),
            None => self.of_drawn_file(call.term.unit),
        };
        self.ev.deeper(work).into_iter().flatten().take(MAX_SCOPES).collect()
    }

    fn of_drawn_file(&self, unit: &'a Unit<'a>) -> Vec<Scope> {
        let (ev, Some((application, name))) = (self.ev, drawn_name(unit)) else { return Vec::new() };
        let folder = name.rsplit_once('/').map(|(folder, _)| format!("{application}config/routes/{folder}.rb"));
        let parents = folder.into_iter().chain([format!("{application}config/routes.rb")]);
        let sites = parents.filter_map(|path| ev.unit(ev.files.file(&path)?)).flat_map(|unit| ev.calls_in(unit.root()));
        let draws = sites.filter(|site| site.named(&["draw"]).is_some() && names(ev, site.call) == [name]);
        let scopes: Vec<_> = draws.flat_map(|site| self.around(site.call)).collect();
        if scopes.is_empty() { vec![Scope::default()] } else { scopes }
    }

    /// The scopes inside the block of `call`.
    fn inside(&self, call: Call<'a>) -> Vec<Scope> {
        let ev = self.ev;
        if is_draw(call) {
            return vec![self.of_router(call.receiver().and_then(Call::of).and_then(Call::receiver))];
        }
        let given = names(ev, call);
        if call.named(&["concern"]).is_some() {
            return given.iter().flat_map(|name| self.of_concern(name)).collect();
        }
        let first = given.first().cloned().unwrap_or_else(|| path_text(ev, call.arg(0)));
        let words = [
            "resources",
            "resource",
            "namespace",
            "scope",
            "with_options",
            "controller",
            "member",
            "collection",
            "new",
            "nested",
            "shallow",
        ];
        let enter = |scope: Scope| match call.named(&words) {
            Some("resources" | "resource") => {
                given.iter().map(|name| scope.clone().of_resource(ev, call, name)).collect()
            }
            Some("namespace") => {
                let own = |label| option(ev, call, label).unwrap_or_else(|| first.clone());
                let mut inner = scope.nested().prefixed(ev, call, &own("path"), &own("as"));
                inner.module = below(&inner.module, if call.labelled("module").is_some() { "" } else { &first });
                vec![inner.with_options(ev, call)]
            }
            Some("scope") => {
                let path = call.labelled("path").map_or_else(|| first.clone(), |path| path_text(ev, Some(path)));
                vec![
                    scope.prefixed(ev, call, &path, &option(ev, call, "as").unwrap_or_default()).with_options(ev, call),
                ]
            }
            Some("with_options") => vec![scope.with_options(ev, call)],
            Some("controller") => vec![scope.with_controller(&first)],
            Some("shallow") => vec![scope.shallow()],
            Some(level) => vec![scope.at(level_called(level))],
            // `constraints`, `defaults` and `authenticate` change no path.
            None => vec![scope],
        };
        self.around(call).into_iter().flat_map(enter).collect()
    }

    /// The application's routes, or an engine's, whose controllers are in the module around it.
    fn of_router(&self, application: Option<Term<'a>>) -> Scope {
        let engine =
            application.and_then(|it| class_of(self.ev.value_of(it))).filter(|it| it.name() == Name::fixed("Engine"));
        let Some(engine) = engine else { return Scope::default() };
        let mut modules: Vec<_> = engine
            .outwards()
            .skip(1)
            .filter(|it| it.kind().is_type())
            .filter_map(|it| it.text())
            .map(snake_case)
            .collect();
        modules.reverse();
        let isolates = self.ev.calls_in(engine).any(|site| site.named(&["isolate_namespace"]).is_some());
        let router = self.ev.identity(Source::Variable(engine)).unwrap_or_default();
        Scope::of_router(router, if isolates { modules.join("/") } else { String::new() })
    }

    /// The scopes that use a concern: `concerns :commentable`, `resources :posts, concerns: :commentable`.
    fn of_concern(&self, name: &str) -> Vec<Scope> {
        let (ev, mut scopes) = (self.ev, Vec::new());
        for site in ev.calls_in(self.unit.root()) {
            if site.named(&["concerns"]).is_some() && names(ev, site.call).iter().any(|it| it == name) {
                scopes.extend(self.around(site.call));
            } else if site.labelled("concerns").is_some_and(|used| ev.text_list(used).iter().any(|it| it == name)) {
                scopes.extend(self.inside(site.call));
            }
        }
        scopes
    }

    /// An option of `call`, or of a `scope` or `with_options` directly around it.
    fn inherited(&self, call: Call<'a>, label: &str) -> Option<Term<'a>> {
        let outer = |call: &Call<'a>| {
            call.receiver().and_then(Call::of).filter(|it| it.named(&["scope", "with_options"]).is_some())
        };
        std::iter::successors(Some(call), outer).find_map(|call| call.labelled(label))
    }

    fn resources(&mut self, site: CallSite<'a>, outer: &Scope) {
        let ev = self.ev;
        let listed = |label| self.inherited(site.call, label).map(|actions| ev.text_list(actions));
        let (only, except) = (listed("only"), listed("except").unwrap_or_default());
        let is_wanted = |action: &str| {
            only.as_ref().is_none_or(|only| only.iter().any(|it| it == action)) && !except.iter().any(|it| it == action)
        };
        for name in names(ev, site.call) {
            let resource = outer.clone().of_resource(ev, site.call, &name);
            for (action, level, methods, own) in ACTIONS {
                if !is_wanted(action) || (action == "index" && resource.resource.is_singleton) {
                    continue;
                }
                let mut scope = resource.clone().at(level);
                scope.action = Some(action.into());
                let (path, name) = (below(&scope.path, scope.path_name(own)), scope.route_name(own));
                let methods = methods.iter().map(|&method| method.into()).collect();
                self.declared.push(Declared { site, scope, methods, path, name });
            }
        }
    }

    /// `get "/login" => "sessions#new"`, `post :approve, on: :member`, `match "/x", to: "a#b", via: :all`, `root "a#b"`
    fn matched(&mut self, site: CallSite<'a>, scope: Scope, word: &str) {
        let (ev, call) = (self.ev, site.call);
        let scope = match (option(ev, call, "on"), scope.level) {
            (Some(level), _) => scope.at(level_called(&level)),
            (None, Level::Resource) if word == "root" => scope.at(Level::Collection),
            (None, Level::Resource) if scope.resource.is_singleton => scope.at(Level::Member),
            _ => scope.nested(),
        };
        let scope = scope.with_options(ev, call);
        let methods = match word {
            "match" => self.inherited(call, "via").map(|via| ev.text_list(via)).unwrap_or_default(),
            "root" => vec!["GET".into()],
            verb => vec![verb.into()],
        };
        let methods: Vec<_> = methods.into_iter().map(|it| if it == "all" { ANY_METHOD.into() } else { it }).collect();
        let (written, to) = match arrow(ev, call) {
            _ if word == "root" => (None, self.inherited(call, "to").or(call.arg(0))),
            Some((path, to)) => (Some(path), Some(to)),
            None => (call.arg(0), self.inherited(call, "to")),
        };
        let paths = written.map_or_else(|| vec![String::new()], |path| ev.texts(path));
        let targets = to.map(|to| ev.texts(to));
        for (at, text) in paths.iter().enumerate().filter(|(_, text)| text.is_empty() || text.contains(|c| c != HOLE)) {
            // In a loop over words, each path goes with the target that the same word makes.
            let target = targets.as_ref().map(|all| if all.len() == paths.len() { &all[at] } else { &all[0] });
            let is_canonical = written.is_some_and(|it| is_symbol(ev, it)) && scope.is_canonical(text);
            let own = option(ev, call, "path")
                .unwrap_or_else(|| if is_canonical { String::new() } else { scope.path_name(text).into() });
            let name = match call.labelled("as") {
                Some(name) => ev.text(name).filter(|name| name != "false").map(|name| scope.route_name(&name)),
                None if word == "root" => Some(scope.route_name("root")),
                None if scope.is_canonical(text) => Some(scope.route_name("")),
                None => is_word_path(text).then(|| scope.route_name(text)),
            };
            let (path, scope) = (below(&scope.path, &own), aimed(scope.clone(), text, target));
            self.declared.push(Declared {
                site,
                scope,
                methods: methods.clone(),
                path,
                name: name.unwrap_or_default(),
            });
        }
    }

    /// `mount Blog::Engine => "/blog"`, for an engine of the repo's.
    fn mount(&self, site: CallSite<'a>, scope: &Scope, out: &mut Edges) -> Option<()> {
        let (engine, path) = arrow(self.ev, site.call).or_else(|| site.arg(0).zip(site.labelled("at")))?;
        let child = Some(self.of_router(Some(engine)).router).filter(|&router| router != Name::NONE)?;
        let prefix = expanded(&below(&scope.path, &self.ev.text(path)?)).into_iter().next()?;
        out.port(Port::Mount(Mount::new(scope.router, child, prefix, site.owner)));
        Some(())
    }

    fn emit(self, out: &mut Edges) {
        let ev = self.ev;
        // A name belongs to the first path that takes it, and serves every method at that path.
        let (mut taken, mut names) = (FxHashSet::default(), FxHashMap::<&str, Vec<&str>>::default());
        for route in self.declared.iter().filter(|route| !route.name.is_empty()) {
            if taken.insert(&route.name) {
                names.entry(route.path.trim_matches('/')).or_default().push(&route.name);
            }
        }
        let mut controllers = FxHashMap::default();
        for Declared { site, scope, methods, path, .. } in &self.declared {
            ev.next_site();
            let controller = scope
                .controller
                .as_ref()
                .map(|name| name.strip_prefix('/').map_or_else(|| below(&scope.module, name), str::to_owned));
            let controller = controller.and_then(|path| {
                controllers.entry(path).or_insert_with_key(|path| Controller::at(ev, self.unit, path)).as_ref()
            });
            let handlers =
                controller.zip(scope.action.as_ref()).map(|(it, action)| it.handlers(ev, action)).unwrap_or_default();
            let names = names.get(path.trim_matches('/')).map_or(&[][..], Vec::as_slice);
            for (at, path) in expanded(path).into_iter().enumerate() {
                let names = if at == 0 && !names.is_empty() { names } else { &[""] };
                for (method, name) in methods.iter().flat_map(|method| names.iter().map(move |name| (method, *name))) {
                    let route = Route::new(scope.router, method, path.clone(), site.owner, site.line);
                    out.port(Port::Route(route.named(name).handled_by(handlers.iter().copied())));
                }
            }
        }
    }
}

fn level_called(word: &str) -> Level {
    match word {
        "member" => Level::Member,
        "collection" => Level::Collection,
        "new" => Level::New,
        _ => Level::Nested,
    }
}

/// Whether a path has only words, from which a name and an action can be derived.
fn is_word_path(path: &str) -> bool {
    !path.is_empty() && path.chars().all(|c| c.is_alphanumeric() || "_-/".contains(c))
}

/// `scope` with the controller and the action of one route. Without a target, `get "photos/search"` names both.
fn aimed(mut scope: Scope, path: &str, target: Option<&String>) -> Scope {
    let words = Some(path.trim_end_matches("(.:format)").trim_start_matches('/')).filter(|it| is_word_path(it));
    let words = words.map(|words| words.replace('-', "_"));
    let (controller, action) = match (target, &words) {
        (Some(target), _) if let Some((controller, action)) = target.split_once('#') => (controller, Some(action)),
        // A redirect or a Rack application has no text.
        (Some(target), _) => ("", Some(target.as_str()).filter(|it| !it.contains(HOLE))),
        (None, Some(words)) if scope.action.is_none() => {
            words.rsplit_once('/').map_or(("", Some(words.as_str())), |(controller, action)| (controller, Some(action)))
        }
        (None, _) => return scope,
    };
    scope.action = action.map(str::to_owned);
    if controller.is_empty() { scope } else { scope.with_controller(controller) }
}

/// The paths that `/top(/:length(/:page))` stands for, the shortest first. A format is left to the matching.
fn expanded(path: &str) -> Vec<String> {
    let mut open = vec![vec![String::new()]];
    for mark in path.replace("(.:format)", "").chars() {
        if mark == '(' {
            open.push(vec![String::new()]);
        } else if mark == ')' && open.len() > 1 {
            let endings = [vec![String::new()], open.pop().unwrap_or_default()].concat();
            let starts = open.pop().unwrap_or_default();
            open.push(joined(&starts, &endings).into_iter().take(MAX_PATHS).collect());
        } else {
            open.last_mut().into_iter().flatten().for_each(|text| text.push(mark));
        }
    }
    let tidy =
        |path: &String| from_colons(path).split('/').filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/");
    open.first().into_iter().flatten().map(tidy).collect()
}
