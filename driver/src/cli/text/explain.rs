//! An explanation as text.

use graphify_api::{Call, Confidence, Direction, Explanation, List, Neighbor, Omitted, PossibleCall, Relation, Usage};

use super::{Page, counted, cut_from, deep};

pub fn write(page: &mut Page, explanation: &Explanation) {
    let cut = |list| cut_from(&explanation.omitted, list);
    page.line(format!("{} ({})  {}", explanation.symbol, explanation.kind, explanation.at));
    if let Some(source) = &explanation.source {
        page.line("");
        source.lines().for_each(|line| page.line(line));
        page.omitted(cut(List::Source));
    } else {
        [&explanation.signature, &explanation.doc].into_iter().flatten().for_each(|block| page.indented(block));
    }
    deep::summary(page, 2, explanation.model_summary.as_ref());
    deep::summary(page, 2, explanation.community_summary.as_ref());

    usage(page, explanation);
    page.definitions("Routes", &explanation.routes, cut(List::Routes));
    calls(page, "Callers", explanation.callers.as_deref(), cut(List::Callers));
    page.section("References", &explanation.references, cut(List::References), |page, row| {
        page.line(format!("  {}", row.symbol));
        site(page, &row.site, row.code.as_deref());
    });
    page.section("Possible callers", &explanation.possible_callers, cut(List::PossibleCallers), possible_call);
    page.mentions(&explanation.mentions, cut(List::Mentions));
    calls(page, "Callees", explanation.callees.as_deref(), cut(List::Callees));
    if let Some(Omitted { count, next_step, .. }) = cut(List::OtherLines) {
        page.line(format!("  … {count} more lines of these calls: {next_step}"));
    }
    if !explanation.external_calls.is_empty() {
        page.line(format!("  Outside the repo: {}", explanation.external_calls.join(", ")));
        page.omitted(cut(List::ExternalCalls));
    }
    if !explanation.unresolved_lines.is_empty() {
        page.line(format!("  Unresolved calls on {}", line_list(&explanation.unresolved_lines)));
        page.omitted(cut(List::UnresolvedLines));
    }
    page.definitions("Overrides", &explanation.overrides, cut(List::Overrides));
    page.definitions("Overridden by", &explanation.overridden_by, cut(List::OverriddenBy));

    // Rows without a symbol repeat the lists above and come last, so once one shows, nothing new was cut.
    let mut others: Vec<&Neighbor> = explanation.neighbors.iter().filter(|row| row.symbol.is_some()).collect();
    others.sort_by_key(|row| (row.relation, row.direction == Direction::In));
    let others_cut = cut(List::Neighbors).filter(|_| others.len() == explanation.neighbors.len());
    page.section("Other neighbours", &others, others_cut, |page, row| {
        let (symbol, at) = (row.symbol.as_deref().unwrap_or_default(), row.at.as_deref().unwrap_or_default());
        page.line(format!("  {} {symbol}  {at}", phrase(row.relation, row.direction)));
    });
    page.definitions("Other definitions", &explanation.candidates, cut(List::Candidates));

    page.line("");
    let Explanation { degree, degree_rank, total_nodes, .. } = explanation;
    page.line(format!("Degree {degree}, rank {degree_rank} of {total_nodes}"));
    if let (Some(id), Some(name)) = (explanation.community, &explanation.community_name) {
        page.line(format!("Community {id}: {name}, {}", counted(explanation.community_size, "node", "nodes")));
        page.indented(&explanation.community_members.join(", "));
        page.omitted(cut(List::CommunityMembers));
    }
}

fn usage(page: &mut Page, explanation: &Explanation) {
    let Some(usage) = explanation.usage else { return };
    let verdict = match usage {
        Usage::Used => "Used.",
        Usage::PossiblyUsed => "Possibly used.",
        Usage::Unused => "Unused in this repo.",
    };
    let reason = explanation.usage_reason.as_deref().or(explanation.entry.map(|entry| entry.reason()));
    let exported = explanation.exported.then_some("It is exported.");
    page.line("");
    page.line([Some(verdict), reason, exported].into_iter().flatten().collect::<Vec<_>>().join(" "));
}

fn calls(page: &mut Page, title: &str, rows: Option<&[Call]>, cut: Option<&Omitted>) {
    let Some(rows) = rows else { return };
    if rows.is_empty() {
        page.line("");
        page.line(format!("{title}: none resolved"));
    }
    page.section(title, rows, cut, |page, call| {
        let mut heading = format!("  {}  {}", call.symbol, call.at);
        if let Some(base) = &call.via {
            heading += &format!("  via {base}");
        }
        if let Some(through) = call.through {
            heading += &format!("  through {}", through.as_str());
        }
        if call.confidence != Confidence::Extracted {
            heading += &format!("  [{}]", call.confidence.as_str());
        }
        page.line(heading);
        site(page, &call.site, call.code.as_deref());
        if !call.other_lines.is_empty() {
            page.line(format!("      also on {}", line_list(&call.other_lines)));
        }
    });
}

fn possible_call(page: &mut Page, call: &PossibleCall) {
    page.line(format!("  {}  {}", call.symbol, call.at));
    site(page, &call.site, call.code.as_deref());
}

fn site(page: &mut Page, site: &str, code: Option<&str>) {
    page.line(format!("      {site}: {}", code.unwrap_or_default()).trim_end());
}

fn line_list(lines: &[u32]) -> String {
    let numbers: Vec<String> = lines.iter().map(u32::to_string).collect();
    format!("{} {}", if lines.len() == 1 { "line" } else { "lines" }, numbers.join(", "))
}

/// The relation, read from the explained definition towards its neighbour.
fn phrase(relation: Relation, direction: Direction) -> &'static str {
    let (outward, inward) = match relation {
        Relation::Calls => ("calls", "called by"),
        Relation::Instantiates => ("instantiates", "instantiated by"),
        Relation::Inherits => ("inherits from", "inherited by"),
        Relation::Implements => ("implements", "implemented by"),
        Relation::Overrides => ("overrides", "overridden by"),
        Relation::Method => ("has method", "method of"),
        Relation::Contains => ("contains", "defined in"),
        Relation::References => ("references", "referenced by"),
        Relation::ReExports => ("re-exports", "re-exported by"),
        Relation::ImportsFrom | Relation::Imports => ("imports", "imported by"),
    };
    if direction == Direction::In { inward } else { outward }
}
