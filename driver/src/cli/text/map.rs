//! A map as text.

use graphify_api::{CodeMap, Lift, List, Listed, Listing, MapForm, MapShow, OutlineEntry};

use super::{Page, counted, deep};

const NAMES_PER_LINE: usize = 5;

pub fn write(page: &mut Page, map: &CodeMap) {
    let definitions = counted(map.definitions, "definition", "definitions");
    page.line(format!("{}, {definitions}", counted(map.files, "file", "files")));
    deep::summary(page, 0, map.model_summary.as_ref());
    match map.form {
        MapForm::Overview => overview(page, map),
        MapForm::Outline => outline(page, &map.outline(), 0),
        MapForm::Largest => page.section("Longest, in lines", &map.rows, None, |page, row| {
            page.line(format!("  {:>5}  {}  {}", row.lines(), row.symbol, row.at()));
        }),
    }
    for cut in map.omitted() {
        let rows = match cut.list {
            List::Signatures => "signatures",
            List::Folders => "folders",
            _ => "definitions",
        };
        page.line(format!("… {} more {rows}: {}", cut.count, cut.next_step));
    }
}

pub fn listing(page: &mut Page, listing: &Listing) {
    page.line(match listing.show {
        MapShow::Routes => counted(listing.count, "route", "routes"),
        MapShow::Entries => counted(listing.count, "entry", "entries"),
        MapShow::Unused => counted(listing.count, "unused definition", "unused definitions"),
        MapShow::Cycles => counted(listing.count, "cycle of imports", "cycles of imports"),
    });
    for row in &listing.rows {
        match row {
            Listed::Definition(row) => {
                let exported = row.exported.filter(|&exported| exported).map(|_| "[exported]");
                let remark = row.entry.map(|entry| entry.reason()).or(exported).unwrap_or_default();
                page.line(format!("  {} ({})  {}  {remark}", row.symbol, row.kind, row.at).trim_end());
            }
            Listed::Route(row) => {
                page.line(
                    format!("  {}  {}  {}", row.symbol, row.at, row.handler.as_deref().unwrap_or_default()).trim_end(),
                );
            }
            Listed::Cycle(cycle) => page.line(format!("  {} files: {}", cycle.files, cycle.imports.join(" → "))),
        }
    }
    page.omitted(listing.omitted().as_ref());
}

fn overview(page: &mut Page, map: &CodeMap) {
    page.section("Folders", &map.shown_folders().collect::<Vec<_>>(), None, |page, folder| {
        page.line(format!("  {}  {}", folder.path, counted(folder.files, "file", "files")));
    });
    let [top, next, rest] = map.tiers();
    page.section("Top", top, None, |page, row| {
        let why = match row.lift {
            Some(Lift::Focus) => "  [focus]",
            Some(Lift::Neighbor) => "  [neighbour]",
            None => "",
        };
        let references = counted(row.references as usize, "reference", "references");
        page.line(format!("  {} ({})  {}  {references}{why}", row.symbol, row.kind, row.at()));
        deep::summary(page, 4, row.model_summary.as_ref());
    });
    page.section("Next", next, None, |page, row| page.line(format!("  {}  {}", row.symbol, row.file)));
    page.section("Then", &rest.chunks(NAMES_PER_LINE).collect::<Vec<_>>(), None, |page, rows| {
        page.indented(&rows.iter().map(|row| row.symbol.as_str()).collect::<Vec<_>>().join(", "));
    });
}

fn outline(page: &mut Page, entries: &[OutlineEntry], depth: usize) {
    for entry in entries {
        let span = entry.at.rsplit(':').next().unwrap_or_default();
        page.line(format!("{span:>11}  {}{}", "  ".repeat(depth), entry.signature.unwrap_or(entry.symbol)));
        deep::summary(page, 15 + 2 * depth, entry.model_summary);
        outline(page, &entry.members, depth + 1);
    }
}
