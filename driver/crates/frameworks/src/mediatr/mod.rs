//! MediatR: a request or a notification goes to the handlers of its type.

use crate::shared::dotnet::{generic_in, is_a, library_call};
use graphify_facts::{Flags, Kind, Name, Space, Through};
use graphify_resolve::{Ask, Call, CallSite, Decl, Edges, Evaluator, Framework, Term, Ty};

pub struct MediatR;

const SENDERS: &[&str] = &["IMediator", "ISender", "IPublisher", "Mediator"];
#[rustfmt::skip]
const HANDLERS: &[&str] = &[
    "IRequestHandler`1", "IRequestHandler`2", "INotificationHandler`1", "IStreamRequestHandler`2", "ICommandHandler`1",
    "ICommandHandler`2", "IQueryHandler`2", "AsyncRequestHandler`1", "RequestHandler`2", "NotificationHandler`1",
];

impl Framework for MediatR {
    fn family(&self) -> &'static str {
        "dotnet"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["MediatR", "Mediator"]
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        handlers(ev, site.call)
            .into_iter()
            .for_each(|handler| out.hand_over(site.owner, Through::Event, handler, site.line));
    }

    /// `Send` gives the `Order` of an `IRequest<Order>`.
    fn result<'a>(&self, ev: &Evaluator<'a>, _: Ty<'a>, call: Call<'a>) -> Option<Ty<'a>> {
        let is_request = |name| ["IRequest`1", "IQuery`1", "ICommand`1"].map(Name::of).contains(&name);
        let response = ev.lineage(message(ev, call, &["Send"])?).into_iter().find_map(|base| match base {
            Ty::External(name, &[response]) if is_request(name) => Some(response),
            _ => None,
        })?;
        Some(Ty::Instance(ev.builtin_type(call.term.unit, Name::fixed("Task`1"))?, ev.list(&[response])))
    }
}

/// What `mediator.Send(new GetOrder(id))` sends.
fn message<'a>(ev: &Evaluator<'a>, call: Call<'a>, names: &[&str]) -> Option<Ty<'a>> {
    library_call(ev, call, names)?;
    let sender = ev.value_of(call.receiver()?);
    (sender == Ty::Unknown || sender == Ty::OUTSIDE || is_a(ev, sender, SENDERS)).then_some(ev.value_of(call.arg(0)?))
}

/// The `Handle` methods that run for `call`, if it sends or publishes a message.
pub fn handlers<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Vec<Decl<'a>> {
    let message = message(ev, call, &["Send", "Publish", "CreateStream"]).and_then(Ty::class);
    let Some(message) = message.filter(|class| !class.is_library()) else { return Vec::new() };
    let handles = |base: &Ty<'a>| match *base {
        Ty::External(name, [first, ..]) => {
            first.class() == Some(message) && HANDLERS.iter().any(|it| Name::of(it) == name)
        }
        _ => false,
    };
    let mut classes = generic_in(ev, message);
    classes.retain(|class| {
        class.kind() != Kind::Interface && (!class.has(Flags::TEST) || call.term.unit.root().has(Flags::TEST))
    });
    classes.retain(|&class| ev.lineage(ev.this(class)).iter().any(handles));
    classes.into_iter().filter_map(|class| handle(ev, class, message)).collect()
}

/// One class may handle several messages, each with an overload.
fn handle<'a>(ev: &Evaluator<'a>, class: Decl<'a>, message: Decl<'a>) -> Option<Decl<'a>> {
    let Ty::Defs(methods) =
        ev.find_member(ev.this(class), Ask { unit: class.unit, name: Name::fixed("Handle"), space: Space::VALUE })?
    else {
        return None;
    };
    let first = |method: Decl<'a>| Some(ev.value_of(Term::new(method.unit, method.params().first()?.ty)));
    let takes = |&method: &Decl<'a>| first(method).is_some_and(|it| it.class().is_none_or(|class| class == message));
    methods.iter().map(|it| it.decl).find(takes)
}
