//! The reply of `graphify_map` with `show`.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Entry, List, Omitted};
use crate::MapShow;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub show: MapShow,
    /// The length of the whole list.
    pub count: usize,
    pub rows: Vec<Listed>,
    /// The most bytes that the whole reply may take.
    pub byte_limit: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Listed {
    Definition(ListedDefinition),
    Route(ListedRoute),
    Cycle(ImportCycle),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListedRoute {
    pub symbol: String,
    /// Where it is declared.
    pub at: String,
    /// Absent if it is written in place, or is a library's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handler: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListedDefinition {
    pub symbol: String,
    pub at: String,
    #[serde(serialize_with = "crate::wire::unmasked")]
    pub kind: String,
    /// Of an unused definition: whether other packages may use it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exported: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<Entry>,
}

/// A group of files of which each imports all the others, directly or not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportCycle {
    /// How many files the group has.
    pub files: usize,
    /// One round in it, as `path:line`. Each imports the file of the next, and the last that of the first.
    pub imports: Vec<String>,
}

impl Listing {
    pub fn omitted(&self) -> Option<Omitted> {
        let list = match self.show {
            MapShow::Routes => List::Routes,
            MapShow::Entries => List::Entries,
            MapShow::Unused => List::Unused,
            MapShow::Cycles => List::Cycles,
        };
        let count = self.count - self.rows.len();
        (count > 0).then(|| Omitted { list, count, next_step: "raise budget or narrow path".to_owned() })
    }

    /// The rows go under the word that `show` has.
    pub(super) fn to_json(&self) -> Value {
        let rows = self.rows.iter().map(|row| match row {
            Listed::Definition(definition) => json!(definition),
            Listed::Route(route) => json!(route),
            Listed::Cycle(cycle) => json!(cycle),
        });
        let mut fields = json!({"count": self.count});
        fields[json!(self.show).as_str().unwrap_or_default()] = rows.collect();
        if let Some(omitted) = self.omitted() {
            fields["omitted"] = json!([omitted]);
        }
        fields
    }
}
