//! Signals. One is known by its variable, or by its name among those that a model sends.

use super::models::model_of;
use graphify_facts::{Name, Through};
use graphify_resolve::{Call, CallSite, Decl, Edges, Evaluator, Source, Term};

const SIGNALS: Name = Name::fixed("<django signals>");

/// `@receiver(post_save, sender=Pet)`
pub(super) fn receivers<'a>(ev: &Evaluator<'a>, decl: Decl<'a>, out: &mut Edges) {
    for receiver in
        decl.decorators().filter(|it| it.named(&["receiver"]).is_some() && ev.is_within(it.callee, "django"))
    {
        let signals = receiver
            .arg_or(0, "signal")
            .into_iter()
            .flat_map(|it| ev.items(it).into_iter().map(|(_, item)| item).chain([it]));
        signals.filter_map(|signal| key(ev, signal, receiver)).for_each(|key| out.provides(decl, Through::Event, key));
    }
}

/// `signal.connect(handler)`, `signal.send(sender)`, and saving or deleting a model.
pub(super) fn connections<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    let saves = ["save", "create", "get_or_create", "update_or_create"];
    let name = site.named(&["connect", "send", "send_robust", "asend", "delete"]).or(site.named(&saves))?;
    let receiver = site.receiver()?;
    if name == "connect" {
        let key = key(ev, receiver, site.call)?;
        ev.handlers(site.arg_or(0, "receiver")?)
            .into_iter()
            .for_each(|handler| out.provides(handler, Through::Event, key));
    } else if name.contains("send") {
        out.consumes(site, Through::Event, own_key(ev, receiver)?);
    } else {
        let model = ev.identity(Source::Variable(model_of(ev, ev.value_of(receiver))?))?;
        for signal in if name == "delete" { ["pre_delete", "post_delete"] } else { ["pre_save", "post_save"] } {
            out.consumes(site, Through::Event, SIGNALS.child(Name::of(signal)).child(model));
        }
    }
    Some(())
}

fn own_key<'a>(ev: &Evaluator<'a>, signal: Term<'a>) -> Option<Name> {
    let made = ev.makers(signal).into_iter().find(|made| ev.is_within(made.callee, "django.dispatch"))?;
    Some(SIGNALS.child(ev.identity(Source::Call(made))?))
}

fn key<'a>(ev: &Evaluator<'a>, signal: Term<'a>, connection: Call<'a>) -> Option<Name> {
    own_key(ev, signal).or_else(|| {
        let path = ev.paths(signal).into_iter().find(|path| path.is_within("django.db.models"))?;
        let sender = ev.definitions(connection.labelled("sender")?).pop()?;
        Some(SIGNALS.child(path.name).child(ev.identity(Source::Variable(sender))?))
    })
}
