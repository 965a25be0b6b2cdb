//! Celery: a task runs for whoever delays it, signs it, or sends its name.

use graphify_facts::{Name, Through};
use graphify_resolve::{Call, CallSite, Decl, Edges, Evaluator, Framework};

pub struct Celery;

const TASKS: Name = Name::fixed("<celery tasks>");
const HAND_OVERS: &[&str] = &[
    "delay",
    "delay_on_commit",
    "apply_async",
    "apply",
    "s",
    "si",
    "signature",
    "subtask",
    "map",
    "starmap",
    "chunks",
];

impl Framework for Celery {
    fn family(&self) -> &'static str {
        "python"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["celery"]
    }

    /// A task is named after its module, which depends on the search path, so each end of its file's path counts.
    fn definition<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, out: &mut Edges) {
        let Some(task) = task(ev, decl) else { return };
        let module = decl.unit.path.trim_end_matches(".py").trim_end_matches("/__init__").replace('/', ".");
        let starts = [0].into_iter().chain(module.match_indices('.').map(|(at, _)| at + 1));
        let by_place = starts.map(|start| format!("{}.{}", &module[start..], decl.text().unwrap_or_default()));
        for name in task.labelled("name").map_or_else(|| by_place.collect(), |name| ev.texts(name)) {
            out.provides(decl, Through::Job, TASKS.child(Name::of(&name)));
        }
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        if site.named(&["send_task", "signature"]).is_some() && ev.is_within(site.callee, "celery") {
            let names = site.arg_or(0, "name").into_iter().flat_map(|name| ev.texts(name));
            names.for_each(|name| out.consumes(site, Through::Job, TASKS.child(Name::of(&name))));
        }
        let functions =
            site.receiver().filter(|_| site.named(HAND_OVERS).is_some()).into_iter().flat_map(|it| ev.definitions(it));
        for function in functions.filter(|&function| task(ev, function).is_some()) {
            out.hand_over(site.owner, Through::Job, function, site.line);
        }
    }
}

/// The decorator that makes `function` a task.
fn task<'a>(ev: &Evaluator<'a>, function: Decl<'a>) -> Option<Call<'a>> {
    function.decorators().find(|it| it.named(&["task", "shared_task"]).is_some() && ev.is_within(it.callee, "celery"))
}
