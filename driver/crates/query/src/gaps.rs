//! What an answer rests on that the graph has not read: parts of files, skipped files, configuration, a sparse checkout.

use graphify_index::{FileNote, Result};

use crate::Query;

const FILES_NAMED: usize = 3;

impl Query<'_> {
    /// Notices for an answer about the definitions called `names`, which draws on the files at `paths`.
    pub(crate) fn gaps(&self, names: &[&str], paths: &[&str]) -> Result<Vec<String>> {
        let notes = self.notes_bearing_on(names, paths)?;
        let clause = |note: &FileNote| {
            let state = if note.skipped { "skipped" } else { "only partly read" };
            format!("{} was {state} ({})", self.viewpoint.path(&note.path), note.reason)
        };
        let mut clauses: Vec<String> = notes.iter().take(FILES_NAMED).map(clause).collect();
        if notes.len() > FILES_NAMED {
            clauses.push(format!("GRAPH_REPORT.md lists {} more that bear on it", notes.len() - FILES_NAMED));
        }
        if self.graph.is_sparse()? {
            clauses.push("this is a sparse checkout, and the files outside it were not read".to_owned());
        }
        Ok(Vec::from_iter(
            (!clauses.is_empty()).then(|| format!("This answer may be incomplete: {}.", clauses.join("; "))),
        ))
    }

    /// The notes on the files at `paths`, on the configuration above them, and on the files that may hold a name.
    fn notes_bearing_on(&self, names: &[&str], paths: &[&str]) -> Result<Vec<FileNote>> {
        let summary = self.graph.summary();
        if summary.skipped + summary.partly_read == 0 {
            return Ok(Vec::new());
        }
        let (mut bearing, mut others) = (Vec::new(), Vec::new());
        for note in self.graph.file_notes()? {
            let folder = &note.path[..note.path.rfind('/').map_or(0, |slash| slash + 1)];
            let is_configuration = !note.skipped && !self.graph.is_source(&note.path)?;
            let bears = |path: &&str| if is_configuration { path.starts_with(folder) } else { *path == note.path };
            if paths.iter().any(bears) {
                bearing.push(note);
            } else if !is_configuration {
                others.push(note);
            }
        }
        let other_paths: Vec<&str> = others.iter().map(|note| note.path.as_str()).collect();
        let naming = self.graph.files_naming(&other_paths, names, self.deadline.0)?;
        let mut naming = naming.into_iter().peekable();
        bearing.extend(others.iter().filter(|note| naming.next_if_eq(&note.path.as_str()).is_some()).cloned());
        Ok(bearing)
    }
}
