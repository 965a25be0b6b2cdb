//! Node's emitters and their like: `door.emit("opened")` runs the listeners of that name on that emitter.
//!
//! An emitter is known by the call that made it. Inside the repo's own subclass, `this` may be any of that class's
//! values, so there it is known by the class.

use crate::javascript::handlers::handlers;
use crate::javascript::{FAMILY, is_any, library_base, variables};
use graphify_facts::{Name, Through};
use graphify_resolve::{Call, CallSite, Decl, Edges, Evaluator, Framework, Source, Term, Ty};

pub struct NodeEvents;

const LISTENING: &[&str] = &["on", "once", "addListener", "prependListener", "prependOnceListener"];
#[rustfmt::skip]
const EMITTERS: &[&str] = &[
    "events", "events.EventEmitter", "node:events", "node:events.EventEmitter", "eventemitter3",
    "eventemitter3.EventEmitter", "eventemitter2", "eventemitter2.EventEmitter2", "emittery", "mitt", "mitt.Emitter",
];
/// What those are called as the base of a class.
const BASES: &[&str] = &["EventEmitter", "EventEmitter2", "events", "node:events", "eventemitter3", "emittery"];

/// Under a class, those who listen on a value of it that could not be traced, and those who listen on any value of it
/// or of a subclass.
const UNTRACED: Name = Name::fixed("<listeners on some value>");
const ANY_BELOW: Name = Name::fixed("<listeners on any value>");

impl Framework for NodeEvents {
    fn family(&self) -> &'static str {
        FAMILY
    }

    fn packages(&self) -> &'static [&'static str] {
        &["events", "node:events", "eventemitter2", "eventemitter3", "emittery", "mitt"]
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        let is_emit = site.named(&["emit", "emitAsync"]).is_some();
        let (Some(receiver), Some(event)) = (site.receiver(), site.arg(0)) else { return };
        if !is_emit && site.named(LISTENING).is_none() {
            return;
        }
        let Some(emitter) = Emitter::of(ev, receiver) else { return };
        let listeners = site.arg(1).filter(|_| !is_emit).map(|listener| handlers(ev, listener)).unwrap_or_default();
        let channels = if is_emit { emitter.emitting() } else { emitter.listening() };
        for event in event_names(ev, event) {
            for key in channels.iter().map(|channel| channel.child(event)) {
                if is_emit {
                    out.consumes(site, Through::Event, key);
                }
                listeners.iter().for_each(|&listener| out.provides(listener, Through::Event, key));
            }
        }
    }

    /// `door.on("opened", a).on("closed", b)` goes on with `door`.
    fn passes_on<'a>(&self, ev: &Evaluator<'a>, call: Call<'a>) -> Option<Term<'a>> {
        call.named(LISTENING)?;
        call.receiver().filter(|&receiver| Emitter::of(ev, receiver).is_some())
    }
}

/// A text, or the constant that holds a symbol.
fn event_names<'a>(ev: &Evaluator<'a>, event: Term<'a>) -> Vec<Name> {
    let mut names: Vec<_> = ev.text_list(event).iter().map(|text| Name::of(text)).collect();
    if names.is_empty() && ev.makers(event).iter().any(|made| ev.is_within(made.callee, "Symbol")) {
        names.extend(variables(ev, event).last().and_then(|constant| ev.identity(Source::Variable(constant))));
    }
    names
}

struct Emitter {
    /// The calls that may have made it.
    values: Vec<Name>,
    /// Its class in the repo, and then that one's bases.
    classes: Vec<Name>,
}

impl Emitter {
    fn of<'a>(ev: &Evaluator<'a>, term: Term<'a>) -> Option<Self> {
        let value = ev.value_of(term);
        let is_subclass = |value: &&Ty<'a>| value.class().is_some() && library_base(ev, **value, BASES).is_some();
        let lineages = value.alternatives().iter().filter(is_subclass).flat_map(|&value| ev.lineage(value));
        let identity = |decl: Decl<'a>| ev.identity(Source::Variable(decl));
        let classes = lineages.filter_map(Ty::class).filter(|class| !class.is_library());
        let classes: Vec<_> = classes.filter_map(identity).collect();
        if classes.is_empty() && !is_any(ev, term, EMITTERS) {
            return None;
        }
        let mut values: Vec<_> = ev.makers(term).into_iter().filter_map(|it| ev.identity(Source::Call(it))).collect();
        if values.is_empty() && classes.is_empty() {
            values.extend(variables(ev, term).last().and_then(identity));
        }
        Some(Self { values, classes })
    }

    fn listening(&self) -> Vec<Name> {
        let untraced = self.classes.first().filter(|_| self.values.is_empty()).map(|class| class.child(UNTRACED));
        let any = self.classes.iter().map(|class| class.child(ANY_BELOW));
        self.values.iter().copied().chain(untraced).chain(any).collect()
    }

    fn emitting(&self) -> Vec<Name> {
        let any = self.classes.first().filter(|_| self.values.is_empty()).map(|class| class.child(ANY_BELOW));
        let untraced = self.classes.iter().skip(usize::from(any.is_some())).map(|class| class.child(UNTRACED));
        self.values.iter().copied().chain(any).chain(untraced).collect()
    }
}
