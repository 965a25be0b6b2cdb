//! Mentions: a name as a whole word in a file that is not parsed, or in a string.

use graphify_api::{List, Mention};
use graphify_index::{Coverage, Occurrence, Occurrences, Result, Setting, Spelling};
use rustc_hash::FxHashMap;

use crate::Query;
use crate::cuts::Cuts;
use crate::sources::Sources;

/// A name with more mentions than this, and than the list has room for, is a common word.
const COMMON: usize = 100;
/// How many of a common word's mentions are shown.
const SAMPLE: usize = 3;

impl Query<'_> {
    /// The mentions of any of `names`, the likeliest to be a use first.
    pub(crate) fn mentions(&self, names: &[&str], cuts: &mut Cuts, notices: &mut Vec<String>) -> Result<Vec<Mention>> {
        let spellings: Vec<_> = names.iter().map(|&name| Spelling::Word(name.to_owned())).collect();
        let found = self.graph.occurrences(&spellings, Coverage::Strings, self.deadline.0)?;
        Ok(self.list_mentions(&found, |_, _| true, cuts, notices))
    }

    /// One row for each line of `found` that has an occurrence outside code which `is_mention`.
    pub(crate) fn list_mentions(
        &self,
        found: &Occurrences,
        is_mention: impl Fn(&str, &Occurrence) -> bool,
        cuts: &mut Cuts,
        notices: &mut Vec<String>,
    ) -> Vec<Mention> {
        let all = found.files.iter().flat_map(|(path, rows)| rows.iter().map(move |row| (path.as_str(), row)));
        let mut rows: Vec<_> =
            all.filter(|(path, row)| row.setting != Setting::Code && is_mention(path, row)).collect();
        let likelihood = |row: &Occurrence| (row.setting == Setting::Prose, !row.is_pointed, row.setting);
        rows.sort_by_key(|&(path, row)| (path, row.line, likelihood(row)));
        rows.dedup_by_key(|(path, row)| (*path, row.line));
        rows.sort_by_key(|(_, row)| likelihood(row));
        let total = rows.len();

        let mut counts = FxHashMap::<usize, (usize, usize)>::default();
        rows.iter().for_each(|(_, row)| counts.entry(row.spelling).or_default().0 += 1);
        rows.retain(|(_, row)| {
            let (count, shown) = counts.entry(row.spelling).or_default();
            *shown += 1;
            *count <= COMMON.max(cuts.limit) || *shown <= SAMPLE
        });
        if rows.len() < total {
            let next_step = "a common word; search for a longer text, or raise limit".to_owned();
            cuts.note_with(List::Mentions, total - rows.len().min(cuts.limit), next_step);
        } else {
            cuts.note(List::Mentions, total);
        }
        if found.unsearched > 0 {
            notices.push(format!("Time ran out before {} files were searched for mentions.", found.unsearched));
        }
        let mut sources = Sources::new(&self.graph);
        let mention = |(path, row): (&str, &Occurrence)| Mention {
            site: self.viewpoint.site(path, row.line),
            // Such a file holds passwords, and the line of a setting's name has its value too.
            code: sources
                .line(path, row.line)
                .filter(|_| !path.rsplit('/').next().is_some_and(|name| name.contains(".env"))),
        };
        rows.into_iter().take(cuts.limit).map(mention).collect()
    }
}
