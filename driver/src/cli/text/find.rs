//! Findings as text: one definition a line, with its doc, signature or matching lines beneath.

use graphify_api::{Finding, Findings, List, MissingName};

use super::{Page, cut_from, deep};

pub fn write(page: &mut Page, findings: &Findings) {
    let cut = |list| cut_from(&findings.omitted, list);
    if findings.results.is_empty() {
        page.line("Nothing found.");
    }
    findings.results.iter().for_each(|finding| write_finding(page, finding));
    page.omitted(cut(List::Results).or(cut(List::Lines)));
    if let Some(model) = &findings.reranked_by {
        page.line(format!("Re-ranked by {model}."));
    }
    page.definitions("Nearest spellings", &findings.suggestions, None);
    page.section("Missing", findings.missing.as_deref().unwrap_or_default(), cut(List::Missing), write_missing);
}

fn write_finding(page: &mut Page, finding: &Finding) {
    let Finding { name, symbol, at, definitions, doc, signature, model_summary, lines } = finding;
    let written = name.as_ref().filter(|&name| name != symbol).map(|name| format!("{name} is ")).unwrap_or_default();
    let namesakes = definitions.map(|count| format!("  (one of {count})")).unwrap_or_default();
    page.line(format!("{written}{symbol}  {at}{namesakes}"));
    doc.iter().chain(signature).for_each(|hint| page.indented(hint));
    deep::summary(page, 2, model_summary.as_ref());
    for line in lines {
        page.line(format!("  {}: {}", line.line, line.code.as_deref().unwrap_or("(too long to show)")));
    }
}

fn write_missing(page: &mut Page, missing: &MissingName) {
    page.line(format!("  {}", missing.name));
    for near in &missing.suggestions {
        page.line(format!("    near {}  {}", near.symbol, near.at));
    }
}
