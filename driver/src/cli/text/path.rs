//! A path as text: one definition a line, with the hop that leads to the next between them.

use graphify_api::{FoundPath, PathKind};

use super::{Page, counted};

pub fn write(page: &mut Page, path: &FoundPath) {
    let kind = match path.kind {
        PathKind::CallChain => "Call chain",
        PathKind::ReverseCallChain => "Reverse call chain (the target calls the source)",
        PathKind::PossibleCallChain => "Possible call chain",
        PathKind::Connection => "Connection (it shows no call)",
    };
    page.line(format!("{kind}, {}:", counted(path.hops, "hop", "hops")));
    page.line("");
    page.line(format!("{}  {}", path.source_match.symbol, path.source_match.at));
    for step in &path.steps {
        let (relation, reversed) = step.reading(path.kind);
        let arrow = if reversed { '↑' } else { '↓' };
        let through = step.through.map(|through| format!(" through {}", through.as_str())).unwrap_or_default();
        page.line(format!("  {arrow} {relation}{through} [{}] at {}", step.confidence.as_str(), step.site));
        if let Some(code) = &step.code {
            page.line(format!("      {code}"));
        }
        page.line(format!("{}  {}", step.symbol, step.at));
    }
    if let Some(others) = path.other_chains.filter(|&others| others > 0) {
        page.line("");
        page.line(format!("{} of the same length", counted(others, "other chain", "other chains")));
    }
    page.definitions("Other definitions of the source", &path.source_match.candidates, None);
    page.definitions("Other definitions of the target", &path.target_match.candidates, None);
}
