//! The deep build: has a language model describe a repo's definitions, files and communities.
//!
//! `plan` lists what has no summary yet, as requests of a file each. `run` sends them through `client`, which speaks
//! either `protocol` and knows which `fault` to wait out. This is the only code that sends source anywhere.

mod client;
mod endpoint;
mod fault;
mod order;
mod plan;
mod prompt;
mod protocol;
mod run;
mod secrets;

use graphify_api::DeepReport;
use graphify_index::{BuildOptions, Index, Phase};
use rustc_hash::FxHashSet;

use crate::summaries::Shelf;
use crate::summaries::log::{Record, Writer};
pub use endpoint::Endpoint;
use plan::{Plan, Role};
use prompt::Prompt;
use run::Run;
use secrets::Secrets;

const LISTED_FAILURES: usize = 50;

/// Why a deep build did not start, or ended early. What it had stored by then is kept.
#[derive(Debug, thiserror::Error)]
pub enum DeepError {
    #[error(
        "a deep build needs a language model, and {0} is not set. Set GRAPHIFY_PROVIDER (openai or anthropic), \
         GRAPHIFY_MODEL, GRAPHIFY_BASE_URL (such as http://127.0.0.1:8080/v1) and, if the server needs one, \
         GRAPHIFY_API_KEY"
    )]
    Unset(&'static str),
    #[error("{variable} must be {expected}")]
    Invalid { variable: &'static str, expected: String },
    #[error("the provider refused the key (HTTP {0}); check GRAPHIFY_API_KEY, and that it may use this model")]
    KeyRefused(u16),
    #[error("the provider's quota is spent ({0}); when there is more, build again for the summaries that are left")]
    QuotaSpent(String),
    #[error("the provider has no such model or address ({0}); check GRAPHIFY_MODEL and GRAPHIFY_BASE_URL")]
    NoSuchModel(String),
    #[error("the server answered with a redirect (HTTP {0}), which is never followed; correct GRAPHIFY_BASE_URL")]
    Redirected(u16),
    #[error("the provider is not answering ({0}); check GRAPHIFY_BASE_URL, or build again later for what is left")]
    Unavailable(String),
    #[error("the model gave no summary that could be used ({path}: {reason})")]
    Fruitless { path: String, reason: String },
    #[error("another deep build of this repo is running; wait for it")]
    Busy,
    #[error("the deep build was stopped")]
    Stopped,
    #[error(transparent)]
    Index(#[from] graphify_index::Error),
}

impl Endpoint {
    /// What [`Endpoint::describe`] would send, and notices. Nothing is sent or written.
    pub fn estimate(&self, index: &Index) -> Result<(DeepReport, Vec<String>), DeepError> {
        let (secrets, shelf) = (Secrets::of_environment(), Shelf::read(index.root())?);
        let (plan, mut report) = self.plan(index, &shelf, &secrets)?;
        for request in &plan.requests {
            report.input_tokens += Prompt::new(request, &shelf, &secrets).tokens();
            report.output_tokens += request.items.iter().map(|item| item.role.tokens()).sum::<u64>();
        }
        Ok((listed(DeepReport { dry_run: true, ..report }), Vec::from_iter(shelf.notice())))
    }

    /// Asks for every summary that the built `index` lacks from this model. `options` hears of its progress, and
    /// can stop it.
    pub fn describe(&self, index: &Index, options: &BuildOptions) -> Result<(DeepReport, Vec<String>), DeepError> {
        let writer = match Writer::claim(index) {
            Err(graphify_index::Error::Busy) => return Err(DeepError::Busy),
            claimed => claimed?,
        };
        let (secrets, shelf) = (Secrets::of_environment(), Shelf::read(index.root())?);
        let notices = Vec::from_iter(shelf.notice());
        let (Plan { requests, settled, .. }, mut report) = self.plan(index, &shelf, &secrets)?;
        let mut run = Run { endpoint: self, secrets: &secrets, shelf, writer, report: &mut report, unanswered: 0 };
        run.send(&requests, &|done| options.checkpoint(Phase::Summarizing, done, requests.len()).is_ok())
            .and(run.adopt(settled))?;
        report.failed.sort_by(|a, b| a.path.cmp(&b.path));
        match report.failed.first() {
            Some(first) if report.written == 0 && report.reused == 0 => {
                Err(DeepError::Fruitless { path: first.path.clone(), reason: first.reason.clone() })
            }
            _ => Ok((listed(report), notices)),
        }
    }

    fn plan(&self, index: &Index, shelf: &Shelf, secrets: &Secrets) -> Result<(Plan, DeepReport), DeepError> {
        let plan = Plan::new(&index.open()?, secrets, |digest| shelf.about(digest).any(|record| self.wrote(record)))?;
        let items = || plan.requests.iter().flat_map(|request| &request.items);
        let files: FxHashSet<_> =
            items().filter(|item| item.role != Role::Community).map(|item| &item.label.path).collect();
        let report = DeepReport {
            model: self.model.clone(),
            host: self.host().to_owned(),
            files: files.len(),
            definitions: items().filter(|item| item.role == Role::Definition).count(),
            communities: items().filter(|item| item.role == Role::Community).count(),
            requests: plan.requests.len(),
            reused: plan.settled.iter().filter(|label| shelf.about(&label.digest).any(|it| self.wrote(it))).count(),
            failed: plan.unread.clone(),
            ..DeepReport::default()
        };
        Ok((plan, report))
    }

    fn wrote(&self, record: &Record) -> bool {
        record.model == self.model && record.prompt == prompt::VERSION
    }
}

fn listed(mut report: DeepReport) -> DeepReport {
    report.failed_count = report.failed.len();
    report.failed.truncate(LISTED_FAILURES);
    report
}
