//! Unused code and import cycles: the lists of `map`, with a place in the drawing for every row.

use graphify_api::page::{Cycle, Cycles, CyclesCut, Related, Unused, UnusedCut, UnusedRow};
use graphify_api::{Confidence, ImportCycle, Relation};
use graphify_index::Result;

use super::links::line_row;
use super::{page_of, placed};
use crate::Query;
use crate::map::UnusedCode;
use crate::sources::Sources;

const UNUSED_ROWS: usize = 500;
const CYCLE_ROWS: usize = 100;

impl Query<'_> {
    /// `folder` is empty for the whole repo.
    pub(super) fn unused_list(&self, folder: &str, skip: usize, notices: &mut Vec<String>) -> Result<Unused> {
        let Ok(scope) = self.map_scope(folder, notices)? else {
            let message = Some(format!("The graph has no folder or source file “{folder}”."));
            return Ok(Unused { message, ..Unused::default() });
        };
        let UnusedCode { mut nodes, doubtful, unchecked } = self.unused_code(&scope)?;
        notices.extend(self.gaps(&[], &[])?);
        let cut = UnusedCut { unused: page_of(&mut nodes, skip, UNUSED_ROWS) };
        let unused = nodes.iter().map(|(exported, node)| UnusedRow { node: placed(node), exported: *exported });
        Ok(Unused { unused: unused.collect(), doubtful, unchecked, cut, message: None })
    }

    pub(super) fn cycle_list(&self, skip: usize, notices: &mut Vec<String>) -> Result<Cycles> {
        let Ok(scope) = self.map_scope("", notices)? else { return Ok(Cycles::default()) };
        let mut found = self.import_cycles(&scope)?;
        let cut = CyclesCut { cycles: page_of(&mut found, skip, CYCLE_ROWS) };
        let mut sources = Sources::new(&self.graph);
        let cycles = found.iter().map(|ImportCycle { files, imports, .. }| {
            let round = imports.iter().filter_map(|site| self.import_at(site, &mut sources).transpose());
            Ok(Cycle { files: *files, round: round.collect::<Result<_>>()? })
        });
        Ok(Cycles { cycles: cycles.collect::<Result<_>>()?, cut })
    }

    /// `site` is `path:line`.
    fn import_at(&self, site: &str, sources: &mut Sources) -> Result<Option<Related>> {
        let (path, line) = site.rsplit_once(':').unwrap_or((site, ""));
        let file = self.graph.nodes_in_file(path)?.into_iter().next().zip(line.parse().ok());
        Ok(file.map(|(file, line)| line_row(&file, line, Relation::Imports, Confidence::Extracted, sources)))
    }
}
