//! Mentions: a name as a whole word in a file that is not parsed, or in a string.

pub(crate) mod url;

use graphify_api::{List, Mention};
use graphify_index::{Node, Occurrence, Result, Setting};
use rustc_hash::FxHashMap;

use crate::Query;
use crate::cuts::Cuts;
use crate::sources::Sources;
use crate::usage::Writings;
use url::Url;

/// A name with more mentions than this, and than the list has room for, is a common word.
const COMMON: usize = 100;
/// How many of a common word's mentions are shown.
const SAMPLE: usize = 3;

impl Query<'_> {
    /// The lines outside code on which `writings` have one of `nodes`, but for those whose meaning `is_known`. The
    /// likeliest to be a use come first.
    pub(crate) fn mentions(
        &self,
        nodes: &[Node],
        writings: &Writings,
        is_known: impl Fn(&str, u32) -> bool,
        cuts: &mut Cuts,
        notices: &mut Vec<String>,
    ) -> Result<Vec<Mention>> {
        let (found, mut sources) = (&writings.found, Sources::new(&self.graph));
        let mut rows = Vec::new();
        for node in nodes {
            let url = Url::of(node);
            let mut written: Vec<_> =
                writings.mentions_of(node).filter(|(path, row)| !is_known(path, row.line)).collect();
            // `validates :name` in another model is known to mean that model's.
            if (1..=COMMON).contains(&written.len()) && !self.deadline.has_passed() {
                let explained = self.explained_lines(node)?;
                written.retain(|&(path, row)| !explained.contains(&(path.to_owned(), row.line)));
            }
            // A route's own decorator writes its path.
            if let Some(handler) = url.as_ref().map(|_| self.graph.handler(node)).transpose()?.flatten() {
                written.retain(|(path, row)| {
                    *path != handler.path || !(handler.start_line..=handler.line).contains(&row.line)
                });
            }
            rows.extend(written.into_iter().filter(|(path, row)| {
                url.as_ref().is_none_or(|url| sources.line(path, row.line).is_some_and(|line| url.is_in(&line)))
            }));
        }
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
        let mention = |(path, row): (&str, &Occurrence)| Mention {
            site: self.viewpoint.site(path, row.line),
            // Such a file holds passwords, and the line of a setting's name has its value too.
            code: sources
                .line(path, row.line)
                .filter(|_| !path.rsplit('/').next().is_some_and(|name| name.contains(".env"))),
        };
        Ok(rows.into_iter().take(cuts.limit).map(mention).collect())
    }
}
