//! What is known about the graph as a whole, stored as JSON in the table `meta`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, Stamp, Store, Summary};

#[derive(Default, Serialize, Deserialize)]
pub struct State {
    pub summary: Summary,
    /// The exports as they were written, if they were written from this very graph.
    pub exports: [Option<Stamp>; 2],
    /// The [`Revision`](crate::Revision) after which edits have been taken in, but reported to nobody.
    pub unreported_since: Option<i64>,
    /// The extractor and resolver that made the graph.
    pub(crate) fingerprint: String,
}

impl State {
    /// Whether the stored facts are those that a driver with this fingerprint would make.
    pub fn is_made_by(&self, fingerprint: &str) -> bool {
        self.fingerprint == fingerprint
    }
}

impl Store {
    pub fn state(&self) -> Result<State> {
        self.meta("state")
    }

    pub fn set_state(&self, state: &State) -> Result<()> {
        self.set_meta("state", state)
    }

    /// The summary as the last build left it, which no refresh changes.
    pub fn built_summary(&self) -> Result<Summary> {
        self.meta("built")
    }

    pub fn set_built_summary(&self, summary: &Summary) -> Result<()> {
        self.set_meta("built", summary)
    }

    fn meta<T: DeserializeOwned>(&self, key: &str) -> Result<T> {
        let json: String = self.db.query_row("SELECT value FROM meta WHERE key = ?", [key], |row| row.get(0))?;
        serde_json::from_str(&json).map_err(|error| Error::Unusable(error.to_string()))
    }

    fn set_meta(&self, key: &str, value: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string(value).map_err(|error| Error::Database(error.to_string()))?;
        self.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", [key, &json])
    }
}
