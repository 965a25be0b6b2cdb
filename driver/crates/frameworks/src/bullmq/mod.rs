//! BullMQ and Bull, alone or through NestJS: adding a job to a queue runs the workers of the queue of that name.

use crate::javascript::handlers::handlers;
use crate::javascript::{FAMILY, elements, is_from, option};
use graphify_facts::{Name, Through};
use graphify_resolve::{Call, CallSite, Decl, Edges, Evaluator, Framework, Source, Term};

pub struct BullMq;

const PACKAGES: &[&str] = &["bullmq", "bull", "@nestjs/bullmq", "@nestjs/bull"];
/// A queue's key is that of its workers for every job. Those for the jobs of one name have a child of it.
const QUEUES: Name = Name::fixed("<bull queues>");

impl Framework for BullMq {
    fn family(&self) -> &'static str {
        FAMILY
    }

    fn packages(&self) -> &'static [&'static str] {
        PACKAGES
    }

    /// `@Processor("mail")` on a class with the method `process`, or with methods that are marked `@Process("send")`.
    fn definition<'a>(&self, ev: &Evaluator<'a>, class: Decl<'a>, out: &mut Edges) {
        let Some(processor) = decorator(ev, class.decorators(), "Processor") else { return };
        for queue in keys(ev, QUEUES, name_in(ev, processor)) {
            for method in ev.members(class) {
                match decorator(ev, method.decorators(), "Process") {
                    Some(process) => provide(ev, method, queue, name_in(ev, process), out),
                    None if method.name() == Name::fixed("process") => provide(ev, method, queue, None, out),
                    None => {}
                }
            }
        }
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        let Some(name) = site.named(&["Worker", "process", "add", "addBulk", "upsertJobScheduler"]) else { return };
        let is_flow = || site.receiver().is_some_and(|it| ev.is(it, "bullmq.FlowProducer"));
        match (name, site.receiver()) {
            ("Worker", _) if is_from(ev, site.callee, PACKAGES) => {
                add_workers(ev, &keys(ev, QUEUES, site.arg(0)), None, site.arg(1), out);
            }
            ("process", Some(queue)) => {
                let job = site.arg(0).filter(|&first| ev.text(first).is_some());
                add_workers(ev, &queues(ev, queue), job, site.positional().last(), out);
            }
            _ if is_flow() => site.arg(0).into_iter().for_each(|flow| add_flow(ev, site, flow, out)),
            (_, Some(queue)) => {
                for queue in queues(ev, queue) {
                    let jobs = site.arg(0).into_iter().flat_map(|jobs| elements(ev, jobs));
                    let named = jobs.flat_map(|job| keys(ev, queue, ev.field(job, "name").or(Some(job))));
                    named.chain([queue]).for_each(|key| out.consumes(site, Through::Job, key));
                }
            }
            _ => {}
        }
    }
}

fn decorator<'a>(ev: &Evaluator<'a>, mut all: impl Iterator<Item = Call<'a>>, name: &str) -> Option<Call<'a>> {
    all.find(|it| it.named(&[name]).is_some() && is_from(ev, it.callee, PACKAGES))
}

/// `"mail"` in `@Processor("mail")` and in `@Processor({ name: "mail" })`.
fn name_in<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Term<'a>> {
    option(ev, call, 0, "name").or(call.arg(0).filter(|&first| ev.items(first).is_empty()))
}

/// A name that is only partly known, such as `` `${env}-mail` ``, is the same wherever it is written alike.
fn keys<'a>(ev: &Evaluator<'a>, parent: Name, name: Option<Term<'a>>) -> Vec<Name> {
    let texts = name.into_iter().flat_map(|name| ev.texts(name));
    texts.filter(|text| text.contains(char::is_alphanumeric)).map(|text| parent.child(Name::of(&text))).collect()
}

/// The queues that `term` may be: `new Queue("mail")`, or what is marked `@InjectQueue("mail")`.
fn queues<'a>(ev: &Evaluator<'a>, term: Term<'a>) -> Vec<Name> {
    let naming = |source: &Source<'a>| match *source {
        Source::Call(made) => Some(made).filter(|made| is_from(ev, made.callee, PACKAGES)),
        Source::Variable(field) => decorator(ev, field.decorators(), "InjectQueue"),
        Source::Param(function, index) => decorator(ev, function.param_decorators(index), "InjectQueue"),
        _ => None,
    };
    let mut queues: Vec<_> =
        ev.sources(term).iter().filter_map(naming).flat_map(|it| keys(ev, QUEUES, it.arg(0))).collect();
    queues.sort_unstable();
    queues.dedup();
    queues
}

fn provide<'a>(ev: &Evaluator<'a>, worker: Decl<'a>, queue: Name, job: Option<Term<'a>>, out: &mut Edges) {
    match job.filter(|&job| ev.text(job).is_none_or(|text| text != "*")) {
        Some(job) => keys(ev, queue, Some(job)).into_iter().for_each(|key| out.provides(worker, Through::Job, key)),
        None => out.provides(worker, Through::Job, queue),
    }
}

fn add_workers<'a>(ev: &Evaluator<'a>, queues: &[Name], job: Option<Term<'a>>, run: Option<Term<'a>>, out: &mut Edges) {
    for &queue in queues {
        run.into_iter().flat_map(|run| handlers(ev, run)).for_each(|worker| provide(ev, worker, queue, job, out));
    }
}

/// `flows.add({ queueName: "render", children: [{ queueName: "resize" }] })`
fn add_flow<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, flows: Term<'a>, out: &mut Edges) {
    for flow in elements(ev, flows) {
        keys(ev, QUEUES, ev.field(flow, "queueName")).into_iter().for_each(|key| out.consumes(site, Through::Job, key));
        ev.field(flow, "children").into_iter().for_each(|it| _ = ev.deeper(|| add_flow(ev, site, it, out)));
    }
}
