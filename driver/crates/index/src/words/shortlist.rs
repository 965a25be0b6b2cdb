//! Choosing the passages that are worth reading, from the full-text index alone.

use graphify_store::{PassageId, WordFileId, WordStore};
use rustc_hash::FxHashMap;

use super::{WordSearch, Wording};
use crate::Result;

/// Terms are looked up from the rarest. Past this many postings, the commoner ones are left to the caller's ranking
/// unless the list is still short, since they cost the most and say the least.
const MOST_POSTINGS: usize = 60_000;

/// The paths and ids of the best passages in source order, and how many were found. `paths` has the files to be
/// searched, by their ids.
pub(super) fn shortlist<'p>(
    words: &WordStore,
    search: &WordSearch,
    frequencies: &[u32],
    paths: &FxHashMap<WordFileId, &'p str>,
) -> Result<(Vec<(&'p str, PassageId)>, usize)> {
    let mut rarest_first: Vec<usize> = (0..frequencies.len()).filter(|&term| frequencies[term] > 0).collect();
    rarest_first.sort_by_key(|&term| frequencies[term]);
    let mut postings: Vec<Vec<(PassageId, f64)>> = vec![Vec::new(); frequencies.len()];
    let (mut due, mut found) = (0, 0);
    for term in rarest_first {
        due += frequencies[term] as usize;
        if due > MOST_POSTINGS && found >= search.limit {
            break;
        }
        postings[term] = words.postings(&search.terms[term])?;
        postings[term].retain(|(id, _)| paths.contains_key(&id.file()));
        found += postings[term].len();
    }

    let scores = scores(search.topics, &postings).into_iter();
    let mut rows: Vec<_> = scores.filter_map(|(id, score)| Some((score, (*paths.get(&id.file())?, id)))).collect();
    let total = rows.len();
    if total > search.limit {
        rows.select_nth_unstable_by(search.limit, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    }
    let mut best: Vec<_> = rows.into_iter().take(search.limit).map(|(_, row)| row).collect();
    best.sort_unstable();
    Ok((best, total))
}

/// For each passage, the sum over the topics of its best wording of each.
fn scores(topics: &[Vec<Wording>], postings: &[Vec<(PassageId, f64)>]) -> FxHashMap<PassageId, f64> {
    let mut scores = FxHashMap::default();
    for wordings in topics {
        let mut best: FxHashMap<PassageId, f64> = FxHashMap::default();
        for wording in wordings {
            for &(id, worth) in &postings[wording.term] {
                let best = best.entry(id).or_default();
                *best = best.max(wording.weight * worth.sqrt());
            }
        }
        for (id, worth) in best {
            *scores.entry(id).or_default() += worth;
        }
    }
    scores
}
