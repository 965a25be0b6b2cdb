//! An impact as text.

use graphify_api::{ChangeKind, Changed, Dependant, Impact, List, Problem};

use super::{Page, counted, cut_from};

pub fn write(page: &mut Page, impact: &Impact) {
    let cut = |list| cut_from(&impact.omitted, list);
    page.line(match (&impact.base, &impact.broken) {
        (Some(base), _) => format!("Impact of the changes since {base}"),
        (None, Some(_)) => "Impact of the changes".to_owned(),
        (None, None) => "Impact of a change".to_owned(),
    });
    page.section("Changed", &impact.changed, cut(List::Changed), changed);
    page.section("Other changed files", &impact.other_files, cut(List::OtherFiles), |page, path| {
        page.line(format!("  {path}"))
    });
    if impact.changed.is_empty() && impact.broken.as_ref().is_none_or(Vec::is_empty) {
        return impact.tests.to_string().lines().for_each(|line| page.line(line));
    }
    if let Some(broken) = &impact.broken {
        let verdict = if impact.may_be_broken { "none is certain, but see the notes" } else { "none found" };
        none_if(page, broken.is_empty(), &format!("Broken references: {verdict}"));
        page.section("Broken references", broken, cut(List::Broken), |page, row| {
            page.line(format!("  {} {} {}", row.symbol, Problem::phrase(row.problem), row.missing));
            page.line(format!("      {}: {}", row.site, row.code.as_deref().unwrap_or_default()).trim_end());
        });
    }
    page.mentions(&impact.mentions, cut(List::Mentions));
    none_if(page, impact.rings.is_empty(), "Dependants: none resolved");
    for ring in &impact.rings {
        let (count, files) = (counted(ring.count, "dependant", "dependants"), counted(ring.files, "file", "files"));
        page.line("");
        page.line(format!("Ring {}: {count} in {files}", ring.depth));
        ring.dependants.iter().for_each(|row| dependant(page, row));
    }
    page.omitted(cut(List::Rings));
    if let Some(count) = impact.beyond_depth {
        page.line(format!("  {count} more lie further out; raise depth to list them."));
    }
    page.section("Routes that reach it", &impact.routes, cut(List::Routes), |page, row| {
        page.line(format!("  {}  {}", row.symbol, row.at));
    });
    page.section("Possible dependants", &impact.possible, cut(List::Possible), dependant);
    page.line("");
    impact.tests.to_string().lines().for_each(|line| page.line(line));
}

fn none_if(page: &mut Page, is_empty: bool, line: &str) {
    if is_empty {
        page.line("");
        page.line(line);
    }
}

fn changed(page: &mut Page, row: &Changed) {
    let change = match row.change {
        None => "",
        Some(ChangeKind::Added) => "  added",
        Some(ChangeKind::Modified) => "  modified",
        Some(ChangeKind::Signature) => "  signature changed",
        Some(ChangeKind::Removed) => "  removed",
        Some(ChangeKind::Renamed) => "  renamed from ",
    };
    page.line(format!("  {}  {}{change}{}", row.symbol, row.at, row.was.as_deref().unwrap_or_default()));
}

fn dependant(page: &mut Page, row: &Dependant) {
    let relation = match row.problem {
        None => row.relation.as_str().replace('_', " "),
        problem => Problem::phrase(problem).to_owned(),
    };
    let on = row.on.as_deref().unwrap_or("it");
    let via = row.via.as_ref().map(|base| format!(" via {base}")).unwrap_or_default();
    let line = row.line.map(|line| format!(" on line {line}")).unwrap_or_default();
    page.line(format!("  {}  {}  {relation} {on}{via}{line}", row.symbol, row.at));
}
