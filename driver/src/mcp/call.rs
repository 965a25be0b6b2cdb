//! One tool call, on a thread of its own: its turn, its progress and its result.

use std::cell::Cell;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use graphify_api::{Answer, BuildRequest, Reply, Request, Tool};
use graphify_diagram::Diagram;
use graphify_index::{BuildOptions, Phase, Progress};
use rmcp::RoleServer;
use rmcp::model::{CallToolResult, ContentBlock, ProgressNotificationParam};
use rmcp::service::RequestContext;
use serde_json::Value;
use tokio::runtime::Handle;

use super::project::{Project, Target};
use crate::cli;

/// How long a query waits for another process, such as a hook, to finish a refresh. Then it answers as stale.
const WRITER_WAIT: Duration = Duration::from_secs(10);
const POLL: Duration = Duration::from_millis(10);
const REPORT_INTERVAL: Duration = Duration::from_millis(250);

/// Calls about one repo take turns. Side by side, all but the one that refreshes the graph would answer as stale.
#[derive(Default)]
pub struct Turns(Mutex<HashMap<PathBuf, Arc<Mutex<()>>>>);

pub struct Call {
    pub tool: Tool,
    pub arguments: Value,
    pub allow_deep: bool,
    pub context: RequestContext<RoleServer>,
}

impl Call {
    pub fn run(&self, project: &Project, turns: &Turns) -> Result<CallToolResult> {
        let target = project.target(&self.arguments)?;
        let request = self.tool.request(&self.arguments)?;
        cli::check(&request)?;
        let is_deep = matches!(request, Request::Build(BuildRequest { deep: true, .. }));
        ensure!(
            self.allow_deep || !is_deep,
            "only the user can allow a deep build, by starting this server with --allow-deep"
        );
        let root = target.location.root.clone();
        let turn = Arc::clone(turns.0.lock().unwrap_or_else(PoisonError::into_inner).entry(root).or_default());
        // A deep build can take an hour, and holds the graph only at its start.
        let _turn = (!is_deep).then(|| turn.lock().unwrap_or_else(PoisonError::into_inner));
        let reply = self.answer(&request, &target)?;

        let mut result = reply.to_json();
        let mut picture = None;
        if let Answer::Path(path) = &reply.answer {
            match graphify_diagram::render(&Diagram::from(path.as_ref())) {
                Ok(png) => picture = Some(ContentBlock::image(BASE64_STANDARD.encode(png), "image/png")),
                Err(error) => result["image_error"] = error.to_string().into(),
            }
        }
        Ok(CallToolResult::success([ContentBlock::text(result.to_string())].into_iter().chain(picture).collect()))
    }

    fn answer(&self, request: &Request, target: &Target) -> Result<Reply> {
        let cancelled = || self.context.ct.is_cancelled();
        let is_build = matches!(request, Request::Build(_));
        let begun = Instant::now();
        // A build has no last graph to fall back on. It waits here, where it can be cancelled.
        let patience = if is_build { cli::LOCK_WAIT } else { WRITER_WAIT };
        while target.index.is_locked().unwrap_or(false) && begun.elapsed() < patience && !cancelled() {
            sleep(POLL);
        }
        ensure!(!cancelled(), "the call was cancelled");

        let last_report = Cell::new(None);
        let report = |progress| self.report(progress, &last_report);
        let build = BuildOptions {
            seed: target.main.as_ref(),
            cancelled: Some(&cancelled),
            progress: Some(&report),
            ..BuildOptions::default()
        };
        let reply = cli::ask_with(request, &target.location, build)?;
        // The project has a graph, so an agent need not ask for its worktree's, which starts from that one.
        let has_seed = || target.main.as_ref().is_some_and(|main| main.open().is_ok());
        if reply.answer == Answer::NoGraph && self.tool != Tool::Build && has_seed() {
            cli::ask_with(&Request::Build(BuildRequest::default()), &target.location, build)?;
            return cli::ask_with(request, &target.location, build);
        }
        Ok(reply)
    }

    /// Each phase counts as one, since the protocol wants a figure that only rises.
    fn report(&self, Progress { phase, done, total }: Progress, last: &Cell<Option<(f64, Instant)>>) {
        let Some(token) = self.context.meta.get_progress_token() else { return };
        let figure = f64::from(phase as u8) + done as f64 / (total.max(done) + 1) as f64;
        let is_due = |(before, then): (f64, Instant)| {
            figure > before && (figure.floor() > before.floor() || then.elapsed() >= REPORT_INTERVAL)
        };
        if !last.get().is_none_or(is_due) {
            return;
        }
        last.set(Some((figure, Instant::now())));
        let (last_phase, unit) = match phase {
            Phase::Summarizing => (Phase::Summarizing, "requests"),
            _ => (Phase::Exporting, "files"),
        };
        let mut report = ProgressNotificationParam::new(token, figure).with_total(f64::from(last_phase as u8 + 1));
        let files = if total == 0 { String::new() } else { format!(" {done} of {total} {unit}") };
        report.message = Some(format!("{}{files}", phase.as_str()));
        // Progress that cannot be shown is no reason to give up.
        let _ = Handle::current().block_on(self.context.peer.notify_progress(report));
    }
}
