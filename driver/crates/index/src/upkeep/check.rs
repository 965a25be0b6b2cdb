//! Compares a tree with its graph, and writes nothing.

use std::time::Instant;

use graphify_store::Store;

use crate::scan::survey::Survey;
use crate::scan::walk::{Caching, walk};
use crate::workers::Workers;
use crate::{Age, BuildOptions, Changes, Error, Index, Result, Summary, export};

/// How a tree differs from its graph.
#[derive(Clone, Debug)]
pub struct Drift {
    pub changes: Changes,
    pub summary: Summary,
    pub age: Age,
    /// A build would write the exports anew, even with no file changed.
    pub exports_behind: bool,
}

impl Index {
    /// Finds the files that differ from the graph, or fails with [`Error::CheckTooSlow`] at the deadline.
    pub fn check(&self, deadline: Option<Instant>) -> Result<Drift> {
        let out = self.out_dir()?;
        let store = Store::open(&out)?;
        let (state, records) = (store.state()?, store.records()?);
        let (tree, workers) = (self.tree()?, Workers::new(None)?);
        let entries = walk(self.root(), &tree, &workers, Caching::ReadOnly)?.entries;
        let options = BuildOptions { deadline, ..BuildOptions::default() };
        let survey = match Survey::take(&entries, &records, &tree, &workers, &options) {
            Err(Error::Stopped) => return Err(Error::CheckTooSlow),
            survey => survey?,
        };

        let mut changes = Changes::default();
        for file in survey.pending {
            let list = match (file.before.is_some_and(|record| record.indexed), file.entry.dialect.is_ok()) {
                (false, false) => continue,
                (false, true) => &mut changes.added,
                (true, true) => &mut changes.changed,
                (true, false) => &mut changes.removed,
            };
            list.push(file.entry.path.clone());
        }
        changes.removed.extend(survey.removed.into_iter().filter(|(_, record)| record.indexed).map(|(path, _)| path));
        changes.removed.sort_unstable();
        Ok(Drift {
            changes,
            age: Age::of(self.root(), &out, &state.summary)?,
            exports_behind: state.summary.changed_since_build || state.exports != export::stamps(&out)?,
            summary: state.summary,
        })
    }

    /// The age of the build that `summary` describes.
    pub fn age(&self, summary: &Summary) -> Result<Age> {
        Age::of(self.root(), &self.out_dir()?, summary)
    }
}
