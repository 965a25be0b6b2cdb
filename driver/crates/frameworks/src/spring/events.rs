//! Application events. A listener hears those of its class and of every subclass.

use super::names::{annotation, values};
use graphify_facts::{Kind, Name, Through};
use graphify_resolve::{CallSite, Candidate, Decl, Edges, Evaluator, Source, Ty};

const EVENTS: Name = Name::fixed("<spring events>");
const LISTENERS: &[&str] = &["EventListener", "TransactionalEventListener", "ApplicationModuleListener"];

fn key<'a>(ev: &Evaluator<'a>, event: Ty<'a>) -> Option<Name> {
    let class = event.class().filter(|class| !class.is_library())?;
    Some(EVENTS.child(ev.identity(Source::Variable(class))?))
}

/// `@EventListener void on(Landed event)`, `@EventListener(Landed.class)`, and an `ApplicationListener<Landed>`.
pub fn listen<'a>(ev: &Evaluator<'a>, method: Decl<'a>, out: &mut Edges) -> Option<()> {
    let class = method.parent().filter(|_| method.kind() == Kind::Method)?;
    let is_listener =
        |base: &Ty<'a>| matches!(*base, Ty::External(name, _) if name == Name::fixed("ApplicationListener"));
    let named = match annotation(ev, method, LISTENERS) {
        Some((_, listener)) => values(ev, listener, "classes"),
        None if method.name() == Name::fixed("onApplicationEvent")
            && ev.lineage(ev.this(class)).iter().any(is_listener) =>
        {
            Vec::new()
        }
        None => return None,
    };
    let mut events: Vec<_> =
        named.into_iter().filter_map(|class| ev.value_of(class).parts().first().copied()).collect();
    events.extend(events.is_empty().then(|| ev.param_type(Candidate::plain(method), 0)));
    events.into_iter().filter_map(|event| key(ev, event)).for_each(|key| out.provides(method, Through::Event, key));
    Some(())
}

/// `publisher.publishEvent(event)`, and an aggregate's `registerEvent(event)`.
pub fn publish<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    site.named(&["publishEvent", "multicastEvent", "registerEvent", "andEvent"])
        .filter(|_| ev.callees(site.call).is_empty())?;
    let event = site.arg(0)?;
    // A variable's written type may be a base of the event that it holds.
    let made = ev.sources(event).iter().filter_map(|source| match *source {
        Source::Instance(class) => Some(ev.instance(ev.value_of(class), &[])),
        Source::Call(call) => Some(ev.value_of(call.term)),
        _ => None,
    });
    let mut keys: Vec<_> =
        made.chain([ev.value_of(event)]).flat_map(|it| ev.lineage(it)).filter_map(|it| key(ev, it)).collect();
    keys.sort_unstable();
    keys.dedup();
    keys.into_iter().for_each(|key| out.consumes(site, Through::Event, key));
    Some(())
}
