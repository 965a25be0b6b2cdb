//! Events with their listeners and subscribers, and the events of a model with its observers.

use super::eloquent::model_of;
use super::lookup::{
    Key, callable, class_of, classes, closure, derives, entries, helper, identity, is_facade, method, receiver,
};
use graphify_facts::{Flags, Kind, Name, Through};
use graphify_resolve::{Call, CallSite, Decl, Edges, Evaluator, HOLE, Term, Ty};

const EVENTS: Name = Name::fixed("<laravel events>");
const CREATING: &[&str] = &["saving", "creating", "created", "saved"];
const UPDATING: &[&str] = &["saving", "updating", "updated", "saved"];
#[rustfmt::skip]
const MODEL_EVENTS: &[&str] = &[
    "saving", "creating", "created", "updating", "updated", "saved", "deleting", "deleted", "restoring", "restored",
    "forceDeleting", "forceDeleted", "replicating",
];

/// The key of an event's class, which may be a library's.
fn class_key<'a>(ev: &Evaluator<'a>, event: Ty<'a>) -> Option<Name> {
    match event {
        Ty::External(name, _) => Some(EVENTS.child(name)),
        Ty::Type(&event) | event => event.class().map(|class| EVENTS.child(identity(ev, class))),
    }
}

fn keys<'a>(ev: &Evaluator<'a>, event: Key<'a>) -> Vec<Name> {
    let event = match event {
        Key::Text(text) => return vec![EVENTS.child(Name::of(text))],
        Key::Class(event) => event,
    };
    match ev.value_of(event) {
        Ty::Nothing => {
            ev.texts(event).iter().filter(|it| !it.contains(HOLE)).map(|it| EVENTS.child(Name::of(it))).collect()
        }
        Ty::Tuple(classes) => classes.iter().filter_map(|&it| class_key(ev, it)).collect(),
        value => value.alternatives().iter().filter_map(|&it| class_key(ev, it)).collect(),
    }
}

/// The events that a listener's first parameter is declared as.
fn heard_by<'a>(ev: &Evaluator<'a>, listener: Decl<'a>) -> Vec<Name> {
    let written = listener.params().first().map(|param| Term::new(listener.unit, param.ty));
    written.map(|written| keys(ev, Key::Class(written))).unwrap_or_default()
}

fn listen(listeners: &[Decl<'_>], events: &[Name], out: &mut Edges) {
    for &listener in listeners {
        events.iter().for_each(|&event| out.provides(listener, Through::Event, event));
    }
}

fn listeners<'a>(ev: &Evaluator<'a>, listener: Term<'a>) -> Vec<Decl<'a>> {
    match closure(listener) {
        Some(_) => ev.handlers(listener),
        None => Vec::from_iter(callable(ev, listener, &["handle", "__invoke"], &[String::new()])),
    }
}

pub fn in_definition<'a>(ev: &Evaluator<'a>, decl: Decl<'a>, out: &mut Edges) -> Option<()> {
    for attribute in
        decl.decorators().filter(|it| it.named(&["ObservedBy"]).is_some() && ev.is_within(it.callee, "Illuminate"))
    {
        observe(ev, decl, attribute.arg(0)?, out);
    }
    let (name, class) = (decl.text()?, decl.parent().filter(|it| it.kind() == Kind::Class)?);
    let is_providers = || derives(ev, class, &["Illuminate.Foundation.Support.Providers", "Laravel.Lumen.Providers"]);
    match (decl.kind(), name) {
        (Kind::Field, "listen") if is_providers() => {
            for (event, list) in entries(ev, decl.initialiser()) {
                ev.items(list).into_iter().for_each(|(_, it)| listen(&listeners(ev, it), &keys(ev, event), out));
            }
        }
        (Kind::Field, "observers") if is_providers() => {
            for (model, observers) in entries(ev, decl.initialiser()) {
                let Key::Class(model) = model else { continue };
                classes(ev, model).into_iter().for_each(|model| observe(ev, model, observers, out));
            }
        }
        // A subscriber may return `[Login::class => 'onLogin']`.
        (Kind::Method, "subscribe") => {
            for (event, name) in entries(ev, decl.initialiser()) {
                listen(&Vec::from_iter(ev.text(name).and_then(|it| method(ev, class, &it))), &keys(ev, event), out);
            }
        }
        (Kind::Method, _) if is_discovered(decl, name) => listen(&[decl], &heard_by(ev, decl), out),
        _ => {}
    }
    Some(())
}

/// Laravel takes each public `handle...` and `__invoke` in a `Listeners` folder for a listener.
fn is_discovered(method: Decl<'_>, name: &str) -> bool {
    (name.starts_with("handle") || name == "__invoke")
        && !method.has(Flags::PRIVATE)
        && method.unit.path.contains("/Listeners/")
}

fn model_key<'a>(ev: &Evaluator<'a>, model: Decl<'a>, event: &str) -> Name {
    EVENTS.child(identity(ev, model)).child(Name::of(event))
}

fn observe<'a>(ev: &Evaluator<'a>, model: Decl<'a>, observers: Term<'a>, out: &mut Edges) {
    let listed = ev.items(observers).into_iter().map(|(_, item)| item).chain([observers]);
    for observer in listed.flat_map(|it| classes(ev, it)) {
        for event in MODEL_EVENTS {
            listen(&Vec::from_iter(method(ev, observer, event)), &[model_key(ev, model, event)], out);
        }
    }
}

pub fn in_call<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    if site.named(&["listen"]).is_some() && is_dispatcher(ev, site) {
        let listener = site.positional().last()?;
        let events = site.arg(1).and(site.arg(0)).map(|event| keys(ev, Key::Class(event)));
        listen(&listeners(ev, listener), &events.or_else(|| Some(heard_by(ev, closure(listener)?)))?, out);
    } else if let Some(event) = site.named(MODEL_EVENTS).or(site.named(&["observe"])) {
        let Ty::Type(&value) = ev.value_of(receiver(site.call)?) else { return None };
        let model = class_of(value).filter(|it| it.kind() == Kind::Trait).or_else(|| model_of(ev, value))?;
        match event {
            "observe" => observe(ev, model, site.arg(0)?, out),
            _ => listen(&listeners(ev, site.arg(0)?), &[model_key(ev, model, event)], out),
        }
    } else {
        let events = fired(ev, site).or_else(|| fired_by_model(ev, site.call))?;
        events.into_iter().for_each(|event| out.consumes(site, Through::Event, event));
    }
    Some(())
}

/// The `Event` facade, a `Dispatcher`, or whatever a subscriber's `subscribe` is given.
fn is_dispatcher<'a>(ev: &Evaluator<'a>, site: CallSite<'a>) -> bool {
    (site.owner.name() == Name::fixed("subscribe")
        && site.named(&["listen"]).is_some()
        && ev.callees(site.call).is_empty())
        || is_facade(ev, site.callee, "Event")
        || ["Illuminate.Events", "Illuminate.Contracts.Events"].iter().any(|it| ev.is_within(site.callee, it))
}

/// `event(new Paid($order))`, `Paid::dispatch($order)`. Those who listen for one of its interfaces hear it too.
fn fired<'a>(ev: &Evaluator<'a>, site: CallSite<'a>) -> Option<Vec<Name>> {
    site.named(&["event", "broadcast", "dispatch", "dispatchIf", "dispatchUnless", "until"])?;
    let is_event = |&class: &Term<'a>| {
        classes(ev, class).into_iter().any(|it| derives(ev, it, &["Illuminate.Foundation.Events.Dispatchable"]))
    };
    let event = match receiver(site.call).filter(is_event) {
        Some(class) => class,
        None => site
            .arg(0)
            .filter(|_| helper(ev, site.call, &["event", "broadcast"]).is_some() || is_dispatcher(ev, site))?,
    };
    let bases = classes(ev, event).into_iter().flat_map(|class| ev.lineage(Ty::Instance(class, &[])));
    let interfaces = bases.filter(|base| base.class().is_some_and(|it| it.kind() == Kind::Interface));
    Some(keys(ev, Key::Class(event)).into_iter().chain(interfaces.filter_map(|it| class_key(ev, it))).collect())
}

/// `$post->save()`, `Post::create(...)`. A query's `update` and `delete` load no model, and fire nothing.
fn fired_by_model<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Vec<Name>> {
    let names = [
        "save",
        "saveOrFail",
        "updateOrCreate",
        "create",
        "forceCreate",
        "firstOrCreate",
        "update",
        "delete",
        "destroy",
        "forceDelete",
        "restore",
        "replicate",
    ];
    let (name, of) = (call.named(&names)?, ev.value_of(receiver(call)?));
    let events = match name {
        "updateOrCreate" => [CREATING, UPDATING].concat(),
        "create" | "forceCreate" | "firstOrCreate" => CREATING.to_vec(),
        _ if class_of(of).is_none() => return None,
        "save" | "saveOrFail" => [CREATING, UPDATING].concat(),
        "update" => UPDATING.to_vec(),
        "delete" | "destroy" => vec!["deleting", "deleted"],
        "forceDelete" => vec!["forceDeleting", "deleting", "deleted", "forceDeleted"],
        "restore" => vec!["restoring", "restored"],
        _ => vec!["replicating"],
    };
    // A base or a trait registers its hooks for each class that has it.
    let owners = ev.lineage(Ty::Instance(model_of(ev, of)?, &[])).into_iter().filter_map(class_of);
    let mut keys: Vec<_> =
        owners.flat_map(|owner| events.iter().map(move |event| model_key(ev, owner, event))).collect();
    keys.sort_unstable();
    keys.dedup();
    Some(keys)
}
