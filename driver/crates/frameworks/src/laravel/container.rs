//! The container, facades, and the helpers that hand back what they were given.

use super::lookup::{
    Key, by_string, class_of, classes, closure, defined, derives, entries, helper, is_facade, method, receiver,
};
use super::texts::setting;
use graphify_facts::{Expr, Flags, Name, Space, Through};
use graphify_resolve::{Args, Ask, Call, CallSite, Decl, Edges, Evaluator, Term, Ty};

const BINDERS: &[&str] = &["bind", "bindIf", "singleton", "singletonIf", "scoped", "instance"];
#[rustfmt::skip]
const CONTAINERS: &[&str] = &[
    "Illuminate.Container.Container", "Illuminate.Contracts.Container.Container", "Illuminate.Foundation.Application",
    "Illuminate.Contracts.Foundation.Application",
];

/// `app()`, `$this->app`, `App`, and the `$app` that a binding's closure is given.
fn is_container<'a>(ev: &Evaluator<'a>, term: Term<'a>) -> bool {
    let is_given = match term.unit.expr(term.expr) {
        Expr::Param { def, index: 0 } => term.unit.decl(def).passed_to().is_some_and(|it| it.named(BINDERS).is_some()),
        _ => false,
    };
    let is_app = |path: &graphify_resolve::Path<'a>| {
        path.is("app")
            || (path.name == Name::fixed("app") && (path.is_within("Illuminate") || path.is_within("Orchestra")))
    };
    is_given
        || is_facade(ev, term, "App")
        || ev.paths(term).iter().any(|path| is_app(path) || CONTAINERS.iter().any(|it| path.is_within(it)))
}

/// The key in `app(Cart::class)` or `$this->app->make('cart')`.
fn resolved<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Term<'a>> {
    let key = call.named(&["app", "resolve", "make", "makeWith"]).and(call.arg_or(0, "abstract"))?;
    let is_resolved =
        receiver(call).map_or_else(|| helper(ev, call, &["app", "resolve"]).is_some(), |it| is_container(ev, it));
    is_resolved.then_some(key)
}

/// What the providers bind to a key. A test's double is left out.
fn bound<'a>(ev: &Evaluator<'a>, key: Term<'a>) -> Vec<Decl<'a>> {
    let (class, text) = (ev.value_of(key), ev.text(key));
    let Some(name) = text.as_deref().map(Name::of).or(key.name()) else { return Vec::new() };
    let is_key = |other: Key<'a>| match other {
        Key::Text(other) => text.as_deref() == Some(other),
        Key::Class(other) if text.is_some() => ev.text(other) == text,
        Key::Class(other) => ev.value_of(other) == class,
    };
    let mut concretes = Vec::new();
    for (binding, _) in by_string(ev, key.unit, name).into_iter().filter(|(_, around)| !around.has(Flags::TEST)) {
        match (Call::of(binding), defined(binding)) {
            (Some(call), _)
                if call.named(BINDERS).is_some() && receiver(call).is_some_and(|it| is_container(ev, it)) =>
            {
                concretes.extend(call.arg(1).filter(|_| call.arg(0).is_some_and(|it| is_key(Key::Class(it)))));
            }
            (_, Some(list)) if list.kind().holds_value() => {
                concretes.extend(entries(ev, list.initialiser()).into_iter().filter(|it| is_key(it.0)).map(|it| it.1));
            }
            _ => {}
        }
    }
    let made = |concrete: Term<'a>| match closure(concrete) {
        Some(_) => closure_result(ev, concrete).alternatives().iter().copied().filter_map(class_of).collect(),
        None => classes(ev, concrete),
    };
    concretes.into_iter().flat_map(made).collect()
}

/// The class that a key names, or else those that are bound to it.
fn declared<'a>(ev: &Evaluator<'a>, key: Term<'a>) -> Ty<'a> {
    let classes = Some(classes(ev, key)).filter(|it| !it.is_empty()).unwrap_or_else(|| bound(ev, key));
    ev.deduce();
    ev.union(classes.into_iter().map(|class| Ty::Instance(class, &[])))
}

pub fn closure_result<'a>(ev: &Evaluator<'a>, closure: Term<'a>) -> Ty<'a> {
    ev.call(ev.value_of(closure), Args::none(closure.unit))
}

pub fn result<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Ty<'a>> {
    let value = match call.named(&["tap", "optional", "transaction", "remember", "rememberForever", "user"]) {
        None => declared(ev, resolved(ev, call)?),
        Some(name @ ("tap" | "optional")) => ev.value_of(helper(ev, call, &[name]).and(call.arg(0))?),
        Some("user") => user(ev, call)?,
        Some(_) if ["DB", "Cache", "cache"].iter().any(|it| is_facade(ev, call.callee, it)) => {
            closure_result(ev, call.positional().find(|&it| closure(it).is_some())?)
        }
        Some(_) => return None,
    };
    value.is_known().then_some(value)
}

/// `auth()->user()` and `$request->user()` give the models of the providers in `config/auth.php`.
fn user<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Ty<'a>> {
    let owners =
        ["auth", "request", "Illuminate.Http.Request", "Illuminate.Foundation.Http", "Illuminate.Contracts.Auth"];
    receiver(call)
        .filter(|_| is_facade(ev, call.callee, "Auth") || owners.iter().any(|it| ev.is_within(call.callee, it)))?;
    let providers = ev.items(setting(ev, call.term.unit, "auth.providers")?);
    let models = providers.into_iter().filter_map(|(_, provider)| ev.field(provider, "model")).flat_map(|model| {
        let named = ev.texts(model).into_iter().filter_map(|name| super::lookup::class_named(ev, model.unit, &name));
        ev.definitions(model).into_iter().chain(named).collect::<Vec<_>>()
    });
    Some(ev.union(models.map(|model| Ty::Instance(model, &[]))))
}

/// What stands behind one of the repo's own facades.
fn behind<'a>(ev: &Evaluator<'a>, facade: Ty<'a>) -> Option<Ty<'a>> {
    let class = class_of(facade).filter(|_| matches!(facade, Ty::Type(_)))?;
    let accessor =
        method(ev, class, "getFacadeAccessor").filter(|_| derives(ev, class, &["Illuminate.Support.Facades"]))?;
    Some(declared(ev, accessor.initialiser())).filter(|it| it.is_known())
}

pub fn member<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let root = behind(ev, Some(of).filter(|_| ask.space == Space::VALUE)?)?;
    ev.member(root, ask).filter(|found| found.alternatives().iter().any(|it| matches!(it, Ty::Defs(_))))
}

/// Making a class runs its constructor. A facade's `@method` only describes the method that runs.
pub fn in_call<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    if let Some(key) = resolved(ev, site.call) {
        let made = Some(bound(ev, key)).filter(|it| !it.is_empty()).unwrap_or_else(|| classes(ev, key));
        for constructor in made.into_iter().filter_map(|class| method(ev, class, "__construct")) {
            out.hand_over(site.owner, Through::Injection, constructor, site.line);
        }
        return Some(());
    }
    let is_class = |it: &Term<'a>| matches!(it.unit.expr(it.expr), Expr::Member { space: Space::TYPE, .. });
    let root =
        behind(ev, ev.value_of(receiver(site.call).filter(is_class)?)).filter(|_| ev.callees(site.call).is_empty())?;
    let name = site.term.unit.text(site.name())?;
    for method in root.alternatives().iter().filter_map(|&root| method(ev, class_of(root)?, name)) {
        out.hand_over(site.owner, Through::Injection, method, site.line);
    }
    Some(())
}
