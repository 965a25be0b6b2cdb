//! A deep build's figures, and what its model wrote, as text.

use graphify_api::{DeepReport, ModelSummary};

use super::{Page, counted};

pub fn write(page: &mut Page, report: &DeepReport) {
    let DeepReport { model, host, input_tokens, output_tokens, written, reused, .. } = report;
    let (verb, about) = if report.dry_run { ("Would send", "about ") } else { ("Sent", "") };
    page.line("");
    page.line(format!(
        "{verb} {} to {model} at {host} in {}, for {} and {}",
        counted(report.files, "file", "files"),
        counted(report.requests, "request", "requests"),
        counted(report.definitions, "definition", "definitions"),
        counted(report.communities, "community", "communities"),
    ));
    page.line(format!("Tokens: {about}{input_tokens} in, {about}{output_tokens} out"));
    page.line(format!("Summaries: {written} written, {reused} stored already"));
    page.section("Left for the next deep build", &report.failed, None, |page, file| {
        page.line(format!("  {}: {}", file.path, file.reason));
    });
    if report.failed_count > report.failed.len() {
        page.line(format!("  … {} more", report.failed_count - report.failed.len()));
    }
}

/// `  [written by a model, stale] Keeps an order.`
pub fn summary(page: &mut Page, indent: usize, summary: Option<&ModelSummary>) {
    if let Some(ModelSummary { text, name, stale, .. }) = summary {
        let name = name.as_ref().map(|name| format!("Its community, {name}: ")).unwrap_or_default();
        page.line(format!("{:indent$}[written by a model{}] {name}{text}", "", if *stale { ", stale" } else { "" }));
    }
}
