//! Events by name, the patterns of microservices, and the commands, queries and events of CQRS.

use crate::javascript::{among, arguments, elements, is_from, split_member, variables};
use graphify_facts::{Kind, Name, Through};
use graphify_resolve::{Call, CallSite, Decl, Edges, Evaluator, HOLE, Source, Term};

const EVENTS: Name = Name::fixed("<nest events>");
const PATTERNS: Name = Name::fixed("<nest patterns>");
const MESSAGES: Name = Name::fixed("<nest cqrs>");

/// What `decl` handles, by its decorator of this name.
pub(super) fn subscribe<'a>(ev: &Evaluator<'a>, decl: Decl<'a>, name: Name, decorator: Call<'a>, out: &mut Edges) {
    let known = ["OnEvent", "EventPattern", "MessagePattern", "CommandHandler", "QueryHandler", "EventsHandler"];
    let (Some(name), Some(first)) = (among(name, &known), decorator.arg(0)) else { return };
    let (handler, keys): (_, Vec<_>) = match name {
        "OnEvent" => (Some(decl), event_names(ev, first).iter().map(|it| EVENTS.child(Name::of(it))).collect()),
        "EventPattern" | "MessagePattern" => (Some(decl), Vec::from_iter(pattern(ev, first))),
        _ => {
            let classes = arguments(ev, decorator, 0).into_iter().flat_map(|it| ev.definitions(it));
            let method = ev.method(decl, if name == "EventsHandler" { "handle" } else { "execute" });
            (method, classes.filter_map(|class| message(ev, class)).collect())
        }
    };
    if let Some(handler) = handler {
        keys.into_iter().for_each(|key| out.provides(handler, Through::Event, key));
    }
}

/// `emitter.emit("order.paid")`, `client.send({ cmd: "sum" })`, `bus.execute(new Pay())`
pub(super) fn send<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    site.named(&["emit", "emitAsync", "send", "execute", "publish", "publishAll", "apply"])?;
    let (first, is) = (site.arg(0)?, |packages: &[&str]| is_from(ev, site.callee, packages));
    let keys: Vec<_> = if is(&["@nestjs/event-emitter", "eventemitter2"]) {
        event_names(ev, first)
            .iter()
            .flat_map(|name| subscriptions(name))
            .map(|it| EVENTS.child(Name::of(&it)))
            .collect()
    } else if is(&["@nestjs/microservices"]) {
        Vec::from_iter(pattern(ev, first))
    } else if is(&["@nestjs/cqrs"]) {
        elements(ev, first).into_iter().filter_map(|sent| message(ev, ev.value_of(sent).class()?)).collect()
    } else {
        return None;
    };
    keys.into_iter().for_each(|key| out.consumes(site, Through::Event, key));
    Some(())
}

/// An event is named by a text, or by a class, as in `OrderPaid.name`, or by the variable that holds a symbol.
fn event_names<'a>(ev: &Evaluator<'a>, name: Term<'a>) -> Vec<String> {
    let mut names = ev.text_list(name);
    if names.is_empty() {
        let class = split_member(name).and_then(|(class, _)| ev.definitions(class).pop());
        let named = class.filter(|it| it.kind() == Kind::Class && name.name() == Some(Name::fixed("name")));
        let named = named.or_else(|| variables(ev, name).last().filter(|it| it.kind() == Kind::Constant));
        names.extend(named.and_then(Decl::text).map(str::to_owned));
    }
    names
}

/// The subscriptions that hear `order.paid`: itself, `order.*`, `*.paid`, `order.**` and `**`.
fn subscriptions(name: &str) -> Vec<String> {
    let parts: Vec<_> = name.split('.').collect();
    let mut patterns = vec![name.to_owned()];
    for at in 0..parts.len() {
        patterns.push([&parts[..at], &["*"], &parts[at + 1..]].concat().join("."));
        patterns.push([&parts[..at], &["**"]].concat().join("."));
    }
    patterns
}

/// `"sum"`, or `{ cmd: "sum" }` with its keys in any order.
fn pattern<'a>(ev: &Evaluator<'a>, written: Term<'a>) -> Option<Name> {
    let mut parts = ev.items(written);
    parts.sort_by_key(|&(label, _)| label);
    parts.extend(parts.is_empty().then_some((Name::NONE, written)));
    parts.into_iter().try_fold(PATTERNS, |key, (label, value)| {
        let text = ev.texts(value).pop().filter(|text| !text.contains(HOLE))?;
        Some(key.child(label).child(Name::of(&text)))
    })
}

fn message<'a>(ev: &Evaluator<'a>, class: Decl<'a>) -> Option<Name> {
    Some(MESSAGES.child(ev.identity(Source::Variable(class))?))
}
