//! The reply of `graphify_map`.
//!
//! It travels as rows in order of importance, each in full. How much of each row shows, and how many rows fit the
//! budget, is settled last, when the notices and the host's mask have taken their share of the bytes.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{List, ModelSummary, Omitted};
use crate::limits::{MAX_TOKENS, TOKEN_BYTES};

/// A folder is listed for every so many rows, so that a small budget is spent on definitions.
const ROWS_PER_FOLDER: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CodeMap {
    pub form: MapForm,
    /// The most bytes that the whole reply may take.
    pub byte_limit: usize,
    /// How many files and definitions the mapped place has, tests included.
    pub files: usize,
    pub definitions: usize,
    /// The folders below it, largest first.
    pub folders: Vec<MapFolder>,
    /// The most important first.
    pub rows: Vec<MapRow>,
    /// How many of the first rows of an outline show their signatures.
    pub signatures: usize,
    /// Of the file that is outlined.
    pub model_summary: Option<ModelSummary>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MapForm {
    Overview,
    Outline,
    Largest,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapFolder {
    pub path: String,
    pub files: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapRow {
    pub symbol: String,
    /// Relative to the caller's working directory.
    pub file: String,
    pub start_line: u32,
    pub end_line: u32,
    #[serde(serialize_with = "crate::wire::unmasked")]
    pub kind: String,
    /// The resolved links that use it.
    pub references: u32,
    pub lift: Option<Lift>,
    /// In an outline: its signature, its place in the file's order, and that of the definition around it.
    pub signature: Option<String>,
    pub position: usize,
    pub parent: Option<usize>,
    /// It shows in the top tier of an overview, and with a signature in an outline.
    pub model_summary: Option<ModelSummary>,
}

/// Why `focus` moved a row up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Lift {
    Focus,
    Neighbor,
}

impl MapRow {
    /// `path:start-end`.
    pub fn at(&self) -> String {
        format!("{}:{}-{}", self.file, self.start_line, self.end_line)
    }

    pub fn lines(&self) -> u32 {
        (self.end_line + 1).saturating_sub(self.start_line)
    }
}

/// A definition in an outline, with those inside it.
#[derive(Serialize)]
pub struct OutlineEntry<'a> {
    pub symbol: &'a str,
    pub at: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_summary: Option<&'a ModelSummary>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub members: Vec<OutlineEntry<'a>>,
}

impl CodeMap {
    /// An overview's rows: the first tenth, the next fifth and the rest. The first part grows to hold the focus, and
    /// to a third for its neighbours.
    pub fn tiers(&self) -> [&[MapRow]; 3] {
        let count = self.rows.len();
        let lifted = |lift| self.rows.iter().filter(|row| row.lift.is_some_and(|own| own <= lift)).count();
        let top = count.div_ceil(10).max(lifted(Lift::Focus)).max(lifted(Lift::Neighbor).min(count.div_ceil(3)));
        let (top, others) = self.rows.split_at(top);
        let (next, rest) = others.split_at(count.div_ceil(5).min(others.len()));
        [top, next, rest]
    }

    /// The folders that there is room for.
    pub fn shown_folders(&self) -> impl Iterator<Item = &MapFolder> {
        self.folders.iter().take(self.rows.len().div_ceil(ROWS_PER_FOLDER))
    }

    /// The rows nested and ordered as in their file.
    pub fn outline(&self) -> Vec<OutlineEntry<'_>> {
        let mut rows: Vec<(usize, &MapRow)> = self.rows.iter().enumerate().collect();
        rows.sort_by_key(|(_, row)| std::cmp::Reverse(row.position));
        // From the end of the file backwards, a definition's members are always the entries made just before it.
        let mut open: Vec<(Option<usize>, OutlineEntry)> = Vec::new();
        for (rank, row) in rows {
            let members = open.extract_if(.., |(parent, _)| *parent == Some(row.position));
            let mut members: Vec<OutlineEntry> = members.map(|(_, member)| member).collect();
            members.reverse();
            let signature = row.signature.as_deref().filter(|_| rank < self.signatures);
            let model_summary = row.model_summary.as_ref().filter(|_| rank < self.signatures);
            open.push((
                row.parent,
                OutlineEntry { symbol: &row.symbol, at: row.at(), signature, model_summary, members },
            ));
        }
        open.into_iter().rev().map(|(_, entry)| entry).collect()
    }

    pub fn omitted(&self) -> Vec<Omitted> {
        let raise = self.byte_limit < MAX_TOKENS as usize * TOKEN_BYTES;
        let next_step = match (self.form, raise) {
            (MapForm::Outline, true) => "raise budget",
            (MapForm::Outline, false) => "set focus",
            (_, true) => "raise budget or narrow path",
            (_, false) => "narrow path",
        };
        let unsigned = self.rows.iter().skip(self.signatures).filter(|row| row.signature.is_some());
        let cuts = [
            (List::Definitions, self.definitions.saturating_sub(self.rows.len())),
            (List::Signatures, unsigned.count()),
            (List::Folders, if self.rows.is_empty() { 0 } else { self.folders.len() - self.shown_folders().count() }),
        ];
        let cuts = cuts.into_iter().filter(|&(_, count)| count > 0);
        cuts.map(|(list, count)| Omitted { list, count, next_step: next_step.to_owned() }).collect()
    }

    /// The same map with less in it. Each step of `detail` adds a row, and once all rows show, a signature.
    pub(super) fn with_detail(&self, detail: usize) -> Self {
        let mut map = self.clone();
        map.rows.truncate(detail);
        map.signatures = detail.saturating_sub(self.rows.len()).max(map.rows.len().div_ceil(3));
        map
    }

    pub(super) fn to_json(&self) -> Value {
        let list = |rows: &[MapRow], show: fn(&MapRow) -> Value| rows.iter().map(show).collect::<Value>();
        let mut fields = match self.form {
            MapForm::Overview => {
                let [top, next, rest] = self.tiers();
                json!({
                    "top": list(top, in_full),
                    "next": list(next, |row| json!({"symbol": row.symbol, "file": row.file})),
                    "rest": list(rest, |row| json!(row.symbol)),
                })
            }
            MapForm::Outline => json!({"outline": self.outline()}),
            MapForm::Largest => {
                let sized = |row: &MapRow| json!({"symbol": row.symbol, "at": row.at(), "lines": row.lines()});
                json!({"largest": list(&self.rows, sized)})
            }
        };
        fields["files"] = self.files.into();
        fields["definitions"] = self.definitions.into();
        if let Some(summary) = self.model_summary.as_ref().filter(|_| !self.rows.is_empty() || self.definitions == 0) {
            fields["model_summary"] = json!(summary);
        }
        if self.shown_folders().next().is_some() {
            fields["folders"] = json!(self.shown_folders().collect::<Vec<_>>());
        }
        let omitted = self.omitted();
        if !omitted.is_empty() {
            fields["omitted"] = json!(omitted);
        }
        fields
    }
}

fn in_full(row: &MapRow) -> Value {
    let mut fields = json!({"symbol": row.symbol, "at": row.at(), "kind": row.kind, "references": row.references});
    if let Some(lift) = row.lift {
        fields["why"] = json!(lift);
    }
    if let Some(summary) = &row.model_summary {
        fields["model_summary"] = json!(summary);
    }
    fields
}
