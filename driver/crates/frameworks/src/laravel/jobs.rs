//! What is handed to a queue or to Artisan: jobs, mail, notifications and commands.

use super::lookup::{classes, derives, helper, is_facade, method, property, receiver};
use graphify_facts::{Kind, Name, Through};
use graphify_resolve::{Call, CallSite, Decl, Edges, Evaluator, Term};

const COMMANDS: Name = Name::fixed("<artisan commands>");
#[rustfmt::skip]
const DISPATCHES: &[&str] = &[
    "dispatch", "dispatchIf", "dispatchUnless", "dispatchSync", "dispatchNow", "dispatchAfterResponse", "dispatch_sync",
    "dispatch_now", "chain", "withChain", "batch", "push", "pushOn", "later", "laterOn", "bulk", "job",
];
const SENDS: &[&str] = &["notify", "notifyNow", "send", "sendNow", "queue", "later"];
const CARRIERS: &[&str] = &[
    "Illuminate.Bus",
    "Illuminate.Contracts.Bus",
    "Illuminate.Contracts.Queue",
    "Illuminate.Foundation.Bus",
    "Illuminate.Console.Scheduling",
];

pub fn in_call<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
    let mut run = |target| out.hand_over(site.owner, Through::Job, target, site.line);
    if site.named(DISPATCHES).is_some() {
        let jobs = dispatched(ev, site.call).into_iter();
        jobs.filter_map(|job| method(ev, job, "handle").or_else(|| method(ev, job, "__invoke"))).for_each(&mut run);
    }
    if site.named(SENDS).is_some() && receiver(site.call).is_some() {
        let messages = site.positional().flat_map(|it| ev.value_of(it).class()).filter(|it| !it.is_library());
        messages
            .flat_map(|message| writers(ev, message))
            .filter(|_| ev.callees(site.call).is_empty())
            .for_each(&mut run);
    }
    let Some(command) =
        site.named(&["call", "callSilently", "callSilent", "queue", "artisan", "command"]).and(site.arg(0))
    else {
        return;
    };
    let is_console = [
        "Illuminate.Console",
        "Illuminate.Foundation.Testing",
        "Illuminate.Database.Seeder",
        "Orchestra",
        "Pest.Laravel",
    ];
    if ["Artisan", "Schedule"].iter().any(|it| is_facade(ev, site.callee, it))
        || is_console.iter().any(|it| ev.is_within(site.callee, it))
    {
        let by_class = listed(ev, command).into_iter();
        by_class
            .filter_map(|class| method(ev, class, "handle").or_else(|| method(ev, class, "run")))
            .for_each(&mut run);
        ev.texts(command).iter().for_each(|line| out.consumes(site, Through::Job, command_key(line)));
    }
}

/// The classes of a value, or of the items of a list.
fn listed<'a>(ev: &Evaluator<'a>, term: Term<'a>) -> Vec<Decl<'a>> {
    ev.items(term).into_iter().map(|(_, item)| item).chain([term]).flat_map(|it| classes(ev, it)).collect()
}

/// `Import::dispatch($file)`, `dispatch(new Import($file))`, `Bus::chain([new Import($file), new Report])`
fn dispatched<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Vec<Decl<'a>> {
    let given = || call.positional().flat_map(|it| listed(ev, it)).collect::<Vec<_>>();
    let Some(receiver) = receiver(call) else {
        return helper(ev, call, DISPATCHES).map(|_| given()).unwrap_or_default();
    };
    let mut jobs = classes(ev, receiver);
    jobs.retain(|&job| {
        derives(ev, job, &["Illuminate.Foundation.Bus.Dispatchable", "Illuminate.Foundation.Queue.Queueable"])
    });
    if !jobs.is_empty() && matches!(ev.value_of(receiver), graphify_resolve::Ty::Type(_)) {
        jobs.extend(call.named(&["withChain"]).map(|_| given()).unwrap_or_default());
        return jobs;
    }
    let is_carrier = ["Bus", "Queue", "Schedule", "dispatch"].iter().any(|it| is_facade(ev, call.callee, it))
        || CARRIERS.iter().any(|it| ev.is_within(call.callee, it));
    if is_carrier { given() } else { Vec::new() }
}

/// The methods that write a mail or a notification.
fn writers<'a>(ev: &Evaluator<'a>, message: Decl<'a>) -> Vec<Decl<'a>> {
    let is_writer: fn(&str) -> bool = match () {
        () if derives(ev, message, &["Illuminate.Mail.Mailable"]) => {
            |name| matches!(name, "build" | "envelope" | "content" | "attachments" | "headers")
        }
        () if derives(ev, message, &["Illuminate.Notifications.Notification", "Illuminate.Auth.Notifications"]) => {
            |name| name == "via" || name.strip_prefix("to").is_some_and(|it| it.starts_with(char::is_uppercase))
        }
        () => return Vec::new(),
    };
    let names =
        ev.members(message).filter(|it| it.kind() == Kind::Method).filter_map(Decl::text).filter(|it| is_writer(it));
    names.filter_map(|name| method(ev, message, name)).collect()
}

/// The first word of `mail:send {user} --queue`.
fn command_key(line: &str) -> Name {
    COMMANDS.child(Name::of(line.split_whitespace().next().unwrap_or_default()))
}

/// A command's `handle` runs for the name with which its `$signature` starts.
pub fn command<'a>(ev: &Evaluator<'a>, class: Decl<'a>, out: &mut Edges) -> Option<()> {
    let handle = Some(class).filter(|it| it.kind() == Kind::Class).and_then(|it| method(ev, it, "handle"))?;
    let signature = ["signature", "name"].into_iter().find_map(|name| property(ev, class, name))?;
    let signature = ev.text(signature.initialiser()).filter(|_| derives(ev, class, &["Illuminate.Console"]))?;
    out.provides(handle, Through::Job, command_key(&signature));
    Some(())
}
