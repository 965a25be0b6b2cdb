//! Active Job and Sidekiq: enqueuing a job runs its `perform`.

use super::classes::{class_of, descends};
use graphify_facts::Through;
use graphify_resolve::{Call, CallSite, Edges, Evaluator};

const ENQUEUES: &[&str] =
    &["perform_later", "perform_now", "perform_async", "perform_in", "perform_at", "perform_inline", "perform_bulk"];
const BASES: [(&str, &str); 3] = [("ActiveJob", "Base"), ("Sidekiq", "Job"), ("Sidekiq", "Worker")];

/// `SendJob.perform_later(story)`, `SendJob.set(wait: 5).perform_later(story)`
pub fn enqueue<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    site.named(ENQUEUES)?;
    let mut job = site.receiver()?;
    while let Some(set) = Call::of(job).filter(|call| call.named(&["set"]).is_some()) {
        job = set.receiver()?;
    }
    let jobs = ev.value_of(job);
    for class in jobs.alternatives().iter().filter_map(|&job| class_of(job).or(job.class())) {
        let is_job = BASES.iter().any(|(outer, name)| descends(ev, class, outer, name));
        if let Some(perform) = ev.method(class, "perform").filter(|_| is_job) {
            out.hand_over(site.owner, Through::Job, perform, site.line);
        }
    }
    Some(())
}
