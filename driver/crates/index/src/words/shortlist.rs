//! Choosing the passages that are worth reading, from the full-text index alone.

use rusqlite::Connection;
use rustc_hash::FxHashMap;

use super::{WordSearch, Wording};
use crate::Result;
use crate::database::select;

/// The passages that have a term, and how much it is worth in each. Its square root is what counts, so a test has half.
const POSTINGS: &str = "SELECT rowid, -bm25(passages, 1.0, 1.0, 0.3, 0.3, 0.1, 0.15) * iif(rowid & 1, 0.25, 1.0)
    FROM passages WHERE passages MATCH ?";
/// Terms are looked up from the rarest. Past this many postings, the commoner ones are left to the caller's ranking
/// unless the list is still short, since they cost the most and say the least.
const MOST_POSTINGS: usize = 60_000;

/// For each term, how many passages have it.
pub(super) fn frequencies(db: &Connection, terms: &[String]) -> Result<Vec<u32>> {
    let mut count = db.prepare("SELECT count(*) FROM passages WHERE passages MATCH ?")?;
    terms.iter().map(|term| Ok(count.query_row([quoted(term)], |row| row.get(0))?)).collect()
}

/// The paths and rowids of the best passages in source order, and how many were found. `paths` has the files to be
/// searched, by their ids.
pub(super) fn shortlist<'p>(
    db: &Connection,
    search: &WordSearch,
    frequencies: &[u32],
    paths: &FxHashMap<i64, &'p str>,
) -> Result<(Vec<(&'p str, i64)>, usize)> {
    let mut rarest_first: Vec<usize> = (0..frequencies.len()).filter(|&term| frequencies[term] > 0).collect();
    rarest_first.sort_by_key(|&term| frequencies[term]);
    let mut postings: Vec<Vec<(i64, f64)>> = vec![Vec::new(); frequencies.len()];
    let (mut due, mut found) = (0, 0);
    for term in rarest_first {
        due += frequencies[term] as usize;
        if due > MOST_POSTINGS && found >= search.limit {
            break;
        }
        postings[term] = select(db, POSTINGS, [quoted(&search.terms[term])], |row| row.try_into())?;
        postings[term].retain(|(id, _)| paths.contains_key(&(id >> 32)));
        found += postings[term].len();
    }

    let scores = scores(search.topics, &postings).into_iter();
    let mut rows: Vec<_> = scores.filter_map(|(id, score)| Some((score, (*paths.get(&(id >> 32))?, id)))).collect();
    let total = rows.len();
    if total > search.limit {
        rows.select_nth_unstable_by(search.limit, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    }
    let mut best: Vec<_> = rows.into_iter().take(search.limit).map(|(_, row)| row).collect();
    best.sort_unstable();
    Ok((best, total))
}

/// For each passage, the sum over the topics of its best wording of each.
fn scores(topics: &[Vec<Wording>], postings: &[Vec<(i64, f64)>]) -> FxHashMap<i64, f64> {
    let mut scores = FxHashMap::default();
    for wordings in topics {
        let mut best: FxHashMap<i64, f64> = FxHashMap::default();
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

/// In quotes, a term is never an operator.
fn quoted(term: &str) -> String {
    format!("\"{}\"", term.replace('"', "\"\""))
}
