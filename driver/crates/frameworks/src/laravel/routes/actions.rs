//! What runs for a route: a controller's method, a closure, and middleware.

use super::super::lookup::{by_string, callable, chain, class_named, classes, closure, method};
use super::super::views::rendered;
use super::{Declaration, group_of, option};
use crate::shared::routers::path_text;
use graphify_facts::Name;
use graphify_resolve::{Call, Decl, Evaluator, HOLE, Term};

/// Where controllers are looked for unless a group says otherwise.
const DEFAULT_NAMESPACE: &str = r"App\Http\Controllers";
/// How many route files that load each other are read for a namespace.
const MAX_LOADERS: usize = 3;

impl<'a> Declaration<'a, '_> {
    pub(super) fn action(&self, action: Term<'a>) -> Vec<Decl<'a>> {
        let ev = self.ev;
        let in_list = || ev.items(action).into_iter().map(|(_, item)| item).find(|&item| closure(item).is_some());
        let action = ev.field(action, "uses").or_else(in_list).unwrap_or(action);
        if let Some(closure) = closure(action) {
            let views = ev.calls_in(closure).flat_map(|site| rendered(ev, site.call));
            return ev.handlers(action).into_iter().chain(views).collect();
        }
        let name = ev.text(action);
        // In `Route::controller(Orders::class)->group(...)`, an action is the name of a method.
        let of_controller = name.as_ref().and_then(|name| method(ev, self.controller()?, name));
        let namespaces = if name.is_some() { self.namespaces() } else { Vec::new() };
        // A Livewire component is a page, which is mounted and rendered.
        let hooks = [&["__invoke", "mount"][..], &["__invoke", "render"]];
        let mut methods: Vec<_> = hooks
            .iter()
            .filter_map(|hooks| of_controller.or_else(|| callable(ev, action, hooks, &namespaces)))
            .collect();
        methods.dedup();
        methods
    }

    /// The class that `Orders::class` or `'Orders'` means here.
    pub(super) fn class(&self, class: Term<'a>) -> Option<Decl<'a>> {
        let Some(name) = self.ev.text(class) else { return classes(self.ev, class).pop() };
        self.namespaces().iter().find_map(|namespace| class_named(self.ev, class.unit, &format!("{namespace}\\{name}")))
    }

    fn controller(&self) -> Option<Decl<'a>> {
        let around =
            self.site.scope.outwards().filter_map(group_of).flat_map(|it| group_option(self.ev, it, "controller"));
        self.class(self.option(&["controller"]).into_iter().chain(around).next()?)
    }

    /// The namespaces in which a controller's name may be meant, the likeliest first.
    fn namespaces(&self) -> Vec<String> {
        let own = self.option(&["namespace"]).pop().map(|it| path_text(self.ev, Some(it)));
        let parts = namespace_around(self.ev, self.site.scope, MAX_LOADERS).into_iter().chain(own);
        let whole = parts.fold(String::new(), |outer, inner| match inner.starts_with('\\') {
            true => inner,
            false => format!("{outer}\\{inner}"),
        });
        let whole = whole.replace(HOLE, "");
        vec![whole.clone(), format!("{DEFAULT_NAMESPACE}\\{whole}"), String::new()]
    }

    /// The `handle` of each middleware that is named by its class.
    pub(super) fn middleware(&self) -> Vec<Decl<'a>> {
        let ev = self.ev;
        let listed = |list: Term<'a>| ev.items(list).into_iter().map(|(_, item)| item).chain([list]);
        let classes = self.option(&["middleware"]).into_iter().flat_map(listed).flat_map(|it| classes(ev, it));
        classes.filter_map(|class| method(ev, class, "handle")).collect()
    }
}

fn group_option<'a>(ev: &Evaluator<'a>, group: Call<'a>, name: &str) -> Option<Term<'a>> {
    option(ev, group, &chain(group).collect::<Vec<_>>(), &[name]).pop()
}

/// The namespaces of the groups around `scope` and around what loads its file, the outermost first.
fn namespace_around<'a>(ev: &Evaluator<'a>, scope: Decl<'a>, loaders: usize) -> Vec<String> {
    let of_group = |group| Some(path_text(ev, Some(group_option(ev, group, "namespace")?)));
    let file_name = scope.unit.path.rsplit('/').next().unwrap_or_default();
    let loader = by_string(ev, scope.unit, Name::of(file_name)).into_iter().filter(|_| loaders > 0).find_map(
        |(call, around)| {
            let call = Call::of(call)?;
            super::files(ev, call.positional().last()?).contains(&scope.unit.root()).then_some((call, around))
        },
    );
    let mut namespaces = Vec::new();
    if let Some((call, around)) = loader {
        namespaces = namespace_around(ev, around, loaders - 1);
        namespaces.extend(of_group(call));
    }
    let groups: Vec<_> = scope.outwards().filter_map(group_of).collect();
    namespaces.extend(groups.into_iter().rev().filter_map(of_group));
    namespaces
}
