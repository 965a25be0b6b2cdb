//! Templates: who renders each, and what its helpers, locals and instance variables are.
//!
//! A template is known by its key, its path below `app/views` without extensions: `stories/_form`. Rendering it is a
//! call of its file. Its `self` is an external `View` of that key.

use crate::ruby::directives::{arguments, literal, option, symbols};
use crate::ruby::lookup::{Lookup, OBJECT};
use crate::ruby::vocabulary::{FAMILY, GETTER, INSTANCE, MODULE, Operation, VARIABLE};
use crate::ruby::walker::Walker;
use crate::shared::paths;
use crate::shared::syntax::Node;
use graphify_facts::inflection::{pascal_case, plural, singular, snake_case};
use graphify_facts::{Arg, DefId, Expr, ExprId, Flags, Head, Kind, Name, Relation};
use graphify_resolve::{Ask, Decl, Edges, Ty};

pub const VIEW: Name = Name::fixed("<view>");

/// The namespaces of templates and of the `self` of whatever renders each, by key, and of each one's locals.
const TEMPLATES: Name = FAMILY.child(Name::fixed("<templates>"));
const RENDERERS: Name = FAMILY.child(Name::fixed("<renderers>"));
const LOCALS: Name = FAMILY.child(Name::fixed("<locals>"));
/// The methods that every template can call, and those of Devise's that controllers can call too.
const HELPERS: Name = FAMILY.child(Name::fixed("<helpers>"));
const SESSIONS: Name = FAMILY.child(Name::fixed("<sessions>"));
/// The entry in which a controller or a mailer names its layout.
const LAYOUT: Name = Name::fixed("<layout>");

/// How many of the places that render a template say what its locals and variables are.
const MAX_RENDERERS: usize = 24;

/// A path below one of an application's folders, without its extensions.
fn below<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    let (_, rest) = path.rsplit_once(folder)?;
    let name = paths::file_name(rest);
    Some(&rest[..rest.len() - name.len() + name.find('.').unwrap_or(name.len())])
}

/// The folder below `app/views` in which the file at `path` finds a template by its name alone.
fn own_folder(path: &str) -> Option<&str> {
    (below(path, "app/views/").map(paths::parent))
        .or_else(|| below(path, "app/controllers/")?.strip_suffix("_controller"))
        .or_else(|| below(path, "app/mailers/"))
}

/// `Admin::UsersController` for `admin/users_controller`.
fn class_at(path: &str) -> String {
    path.split('/').map(pascal_case).collect::<Vec<_>>().join("::")
}

pub(super) fn is_helper(receiver: Ty<'_>) -> bool {
    matches!(receiver, Ty::Var(module) if module.unit.path.contains("app/helpers/") && module.kind() == MODULE)
}

impl Walker<'_> {
    /// Declares the template that this file is, and gives its `self`.
    pub fn template(&mut self) -> ExprId {
        let Some(key) = below(self.path, "app/views/") else {
            let component = below(self.path, "app/components/");
            return component.map_or(ExprId::UNKNOWN, |path| self.documented_class(&class_at(path)));
        };
        let body = self.b.open(Head::anonymous(Kind::Function, 0));
        self.b.def_mut(body).node = Some(DefId::FILE);
        let body = self.b.close();
        self.b.publish(TEMPLATES, Name::of(key), INSTANCE, body);
        let (folder, name) = (paths::parent(key), paths::file_name(key));
        let class = if folder.ends_with("mailer") { class_at(folder) } else { class_at(folder) + "Controller" };
        let renderer = self.documented_class(&class);
        self.b.publish(RENDERERS, Name::of(key), INSTANCE, renderer);
        // `render story` gives `stories/_story` that record.
        if let Some(local) = name.strip_prefix('_').filter(|local| plural(local) == paths::file_name(folder)) {
            let record = self.documented_class(&pascal_case(local));
            let record = self.b.op(Operation::Model, &[record]);
            self.b.publish(LOCALS.child(Name::of(key)), Name::of(local), INSTANCE, record);
        }
        let key = self.b.literal(key);
        self.b.builtin("<view>", &[key])
    }

    /// Lets routes find the controller being defined by its file, however its name is spelled.
    pub fn publish_controller(&mut self, name: &str) {
        if let Some(path) = below(self.path, "app/controllers/").filter(|_| name.ends_with("Controller")) {
            let controller = self.b.intern(Expr::This(self.context.holder));
            self.b.publish(FAMILY.child(Name::fixed("<controllers>")), Name::of(path), INSTANCE, controller);
        }
    }

    /// Offers a method that has just been defined to templates, if it is a helper's.
    pub fn offer_helper(&mut self, name: Name, method: ExprId) {
        if self.path.contains("app/helpers/") && self.b.facts().def(self.context.holder).kind == MODULE {
            self.b.publish(HELPERS, name, INSTANCE, method);
        }
    }

    pub(super) fn view_directive(&mut self, call: Node<'_>, directive: &str) {
        if directive == "helper_method" {
            for (name, _) in symbols(call) {
                let this = self.receiver_on(INSTANCE);
                let method = self.b.member(this, name, INSTANCE);
                self.b.publish(HELPERS, Name::of(name), INSTANCE, method);
            }
        } else if directive == "layout" {
            let name = arguments(call).next().filter(|it| it.kind() == "string").and_then(literal);
            let key = name.map_or(ExprId::UNKNOWN, |name| self.b.literal(&format!("layouts/{name}")));
            self.add(LAYOUT, INSTANCE, key);
        }
    }

    /// `devise_for :users` gives controllers and templates `current_user`.
    pub(super) fn sessions(&mut self, call: Node<'_>) {
        for (scope, _) in symbols(call) {
            let name = singular(scope);
            let class = option(call, "class_name").and_then(literal).map_or_else(|| pascal_case(&name), str::to_owned);
            let record = self.documented_class(&class);
            let getter = self.b.op(Operation::Getter, &[record]);
            self.b.publish(SESSIONS, Name::of(&format!("current_{name}")), INSTANCE, getter);
        }
    }

    /// `render :edit`, `render "form", story: story`, `render partial: "row", collection: rows`, `render story`
    pub(super) fn render(&mut self, call: Node<'_>, args: &[Arg]) {
        let is_renderer =
            |it: Node<'_>| matches!(it.text(), "json" | "self" | "helpers") || it.text().ends_with("Controller");
        if !self.path.contains("app/") || !call.field("receiver").is_none_or(is_renderer) {
            return;
        }
        let in_view = ["app/views/", "app/helpers/", "app/components/"].iter().any(|it| self.path.contains(it));
        let labelled = |label| Some((option(call, label)?, args.iter().find(|it| it.label == Name::of(label))?.value));
        let first = || Some((arguments(call).next()?, args.first().filter(|it| it.label == Name::NONE)?.value));
        let partial = labelled("partial").or_else(|| first().or(labelled("layout")).filter(|_| in_view));
        let Some((written, value)) = partial.or(labelled("template")).or(labelled("action")).or_else(first) else {
            return;
        };
        let template = match literal(written) {
            Some(name) => self.named_template(call, name, partial.is_some(), args),
            None => self.b.op(Operation::Template, &[value]),
        };
        self.b.call(template, &[], written.start());
    }

    fn named_template(&mut self, call: Node<'_>, name: &str, is_partial: bool, args: &[Arg]) -> ExprId {
        let (folder, name) = (paths::parent(name.trim_start_matches('/')), paths::file_name(name));
        let name = name.split('.').next().unwrap_or(name);
        let folders =
            if folder.is_empty() { [own_folder(self.path), Some("application")] } else { [Some(folder), None] };
        let mark = if is_partial { "_" } else { "" };
        let keys: Vec<_> = folders.into_iter().flatten().map(|folder| format!("{folder}/{mark}{name}")).collect();
        let item = option(call, "as").and_then(literal).unwrap_or(name);
        let locals = self.locals(Name::of(item), args);
        for key in keys.iter().map(|key| Name::of(key)) {
            self.b.publish(RENDERERS, key, INSTANCE, self.context.this);
            locals.iter().for_each(|local| self.b.publish(LOCALS.child(key), local.label, INSTANCE, local.value));
        }
        let keys: Vec<_> = keys.iter().map(|key| self.b.literal(key)).collect();
        self.b.op(Operation::Template, &keys)
    }

    /// The locals that the arguments of a `render` give. `item` is the one for its object or collection.
    fn locals(&mut self, item: Name, args: &[Arg]) -> Vec<Arg> {
        let is_short = args.first().is_some_and(|first| first.label == Name::NONE);
        let mut locals = Vec::new();
        for &Arg { label, value } in args {
            match self.b.facts().sourced(value) {
                Expr::Sourced { source, .. } if label == Name::fixed("locals") => {
                    if let Expr::Record(items) = self.b.facts().sourced(source) {
                        locals.extend(self.b.facts().args(items));
                    }
                }
                _ if is_short => locals.push(Arg { label, value }),
                _ if label == Name::fixed("object") => locals.push(Arg { label: item, value }),
                _ if label == Name::fixed("collection") => {
                    locals.push(Arg { label: item, value: self.b.element(value) })
                }
                _ => {}
            }
        }
        locals.retain(|local: &Arg| local.label != Name::NONE);
        locals
    }
}

impl<'a> Lookup<'_, 'a> {
    fn values_in(self, namespace: Name, name: Name) -> impl Iterator<Item = Ty<'a>> {
        let entries = self.published(namespace, name, INSTANCE).take(MAX_RENDERERS);
        entries.map(move |(unit, entry)| self.ev.value(unit, entry.value))
    }

    /// The templates that a key names, in all formats, or the partial for a record or for each of several.
    pub fn template(self, named: Ty<'a>) -> Option<Ty<'a>> {
        let name = match named {
            Ty::Literal(key) => key,
            _ => {
                let class = self.element(named).class().or(named.class())?;
                let name = snake_case(class.text()?);
                Name::of(&format!("{}/_{name}", plural(&name)))
            }
        };
        self.ev.published(TEMPLATES, Ask { unit: self.unit, name, space: INSTANCE })
    }

    pub(super) fn session(self, ask: Ask<'a>) -> Option<Ty<'a>> {
        // Clearance, Sorcery and their like give the `User` that has signed in, unless they are told otherwise.
        let by_default = || {
            let class =
                (ask.name == Name::fixed("current_user")).then(|| self.own_constant(OBJECT, Name::fixed("User")));
            let user = self.model(class??)?;
            self.ev.deduce();
            self.ev.leave_open();
            Some(Ty::External(GETTER, self.ev.list(&[user])))
        };
        self.ev.published(SESSIONS, Ask { space: INSTANCE, ..ask }).or_else(by_default)
    }

    pub(super) fn helper(self, ask: Ask<'a>) -> Option<Ty<'a>> {
        let found = self.ev.published(HELPERS, Ask { space: INSTANCE, ..ask });
        found.filter(|found| matches!(found, Ty::Defs(_) | Ty::Union(_))).or_else(|| self.session(ask))
    }

    /// What a name means in a template: a local that it is rendered with, a helper, or a method of Rails's.
    pub fn in_view(self, view: Ty<'a>, ask: Ask<'a>) -> Ty<'a> {
        let ev = self.ev;
        let local = || {
            let &[Ty::Literal(key)] = view.parts() else { return None };
            let mut values = self.values_in(LOCALS.child(key), ask.name).peekable();
            values.peek()?;
            ev.leave_open();
            Some(Ty::External(GETTER, ev.list(&[ev.union(values)])))
        };
        local().or_else(|| self.helper(ask)).unwrap_or_else(|| Ty::External(ask.name, ev.list(&[view])))
    }

    /// An instance variable of the controllers that render a template, themselves or through other templates.
    pub fn view_variable(self, view: Ty<'a>, name: Name) -> Ty<'a> {
        let (ev, mut renderers, mut next) = (self.ev, vec![view], 0);
        while let Some(&renderer) = renderers.get(next).filter(|_| renderers.len() < MAX_RENDERERS) {
            next += 1;
            let Ty::External(VIEW, &[Ty::Literal(key)]) = renderer else { continue };
            for found in ev.apart(|| self.values_in(RENDERERS, key).collect::<Vec<_>>()) {
                let found = found.class().map_or(found, |class| Ty::Instance(class, &[]));
                renderers.extend((!renderers.contains(&found)).then_some(found));
            }
        }
        let ask = Ask { unit: self.unit, name, space: VARIABLE };
        let of_class = |class: Ty<'a>| ev.member(Ty::Instance(class.class()?, &[]), ask).filter(|it| it.is_known());
        let shared = || {
            of_class(
                ev.instance(self.lexical_constant(self.unit.root(), Name::fixed("ApplicationController"), false), &[]),
            )
        };
        ev.leave_open();
        ev.combine(renderers.into_iter().filter_map(of_class)).or_else(shared).unwrap_or(Ty::Unknown)
    }

    /// An action of a controller or a mailer renders the template of its name, inside its layout.
    pub fn render_by_convention(self, action: Decl<'a>, edges: &mut Edges) -> Option<()> {
        let class = action.parent().filter(|class| class.kind() == Kind::Class)?;
        let is_action = action.kind() == Kind::Method && !action.has(Flags::STATIC | Flags::INTERNAL);
        let folder = own_folder(self.unit.path).filter(|_| is_action)?;
        let named = |key: String| self.template(Ty::Literal(Name::of(&key)));
        let template = named(format!("{folder}/{}", action.text()?))?;
        let ancestors = self.ancestors(Ty::Instance(self.ev.this(class).class()?, &[]));
        let layout = match ancestors.into_iter().find_map(|owner| self.values(owner, LAYOUT, INSTANCE).pop()) {
            Some(written) => self.template(written),
            None if folder.ends_with("mailer") => named(format!("layouts/{folder}")),
            None => named(format!("layouts/{folder}")).or_else(|| named("layouts/application".into())),
        };
        for file in [template].into_iter().chain(layout).flat_map(|found| self.ev.functions(found, self.unit)) {
            edges.add(action, Relation::Calls, file.decl, true, action.def().line);
        }
        Some(())
    }
}
