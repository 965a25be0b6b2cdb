//! Choosing the passages that are worth reading, from the index alone.

use graphify_facts::SymbolKey;
use graphify_index::{Error, Node, Result};
use graphify_store::{SegmentId, Span, TermPostings};
use rustc_hash::FxHashMap;

use super::cache::Cache;
use super::passage::Passage;
use super::question::{Question, Wording};
use super::segment::{self, FULL_WEIGHT, PAGE_PASSAGES, Posting};

/// How many are ranked. It does not follow a search's `limit`, so a longer list starts as a shorter one.
const PASSAGES: usize = 600;
/// Terms are scored from the rarest. Past this many postings, the commoner ones are left to the ranking unless the list
/// is still short, since they cost the most and say the least.
const MOST_POSTINGS: usize = 60_000;
/// The square root of a term's worth is what counts, so a test or a field has half.
const MINOR_WORTH: f64 = 0.25;

pub(super) struct Shortlist {
    /// In source order. Each term is a place in the question's terms, or none.
    pub(super) passages: Vec<(Node, Passage<Option<usize>>)>,
    /// How many passages have any of the terms that were scored.
    pub(super) total: usize,
    /// For each term, how many passages of the whole repo have it.
    pub(super) frequencies: Vec<u32>,
    /// The mean length of those passages.
    pub(super) usual_length: f64,
    /// How many of the files to be searched are not indexed yet.
    pub(super) pending_files: usize,
}

/// A passage of a file that is searched. These sort in source order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Place {
    /// In the cache's list.
    file: u32,
    segment: SegmentId,
    passage: u32,
}

/// For each segment, its files in use in the order of their passages, each with its place in the cache's list if it is
/// to be searched.
struct Layout(FxHashMap<SegmentId, Vec<(Span, Option<u32>)>>);

impl Shortlist {
    pub(super) fn new(cache: &Cache, question: &Question, admits: &dyn Fn(&str) -> bool) -> Result<Self> {
        let _snapshot = cache.store.snapshot()?;
        let (layout, pending_files) = Layout::new(cache, admits)?;
        let spans = || layout.0.values().flatten().map(|(span, _)| span);
        let count: f64 = spans().map(|span| f64::from(span.passages)).sum();
        let usual_length = spans().map(|span| f64::from(span.terms)).sum::<f64>() / count;
        let lists = question.terms.iter().map(|term| cache.store.postings(term)).collect::<Result<Vec<_>>>()?;
        let frequencies: Vec<u32> = lists.iter().map(|lists| layout.postings(lists).count() as u32).collect();

        let mut rarest_first: Vec<usize> = (0..lists.len()).filter(|&term| frequencies[term] > 0).collect();
        rarest_first.sort_by_key(|&term| frequencies[term]);
        let mut worths: Vec<Vec<(Place, f64)>> = vec![Vec::new(); lists.len()];
        let (mut due, mut found) = (0, 0);
        for term in rarest_first {
            due += frequencies[term] as usize;
            if due > MOST_POSTINGS && found >= PASSAGES {
                break;
            }
            let frequency = f64::from(frequencies[term]);
            let rarity = ((count - frequency + 0.5) / (frequency + 0.5)).ln().max(1e-6);
            let worth = |Posting { weight, length, is_minor, .. }| {
                let saturated = saturate(f64::from(weight) / f64::from(FULL_WEIGHT), f64::from(length) / usual_length);
                rarity * saturated * if is_minor { MINOR_WORTH } else { 1.0 }
            };
            worths[term]
                .extend(layout.postings(&lists[term]).filter_map(|(place, posting)| Some((place?, worth(posting)))));
            found += worths[term].len();
        }

        let mut best: Vec<(Place, f64)> = scores(&question.topics, &worths).into_iter().collect();
        let total = best.len();
        if total > PASSAGES {
            best.select_nth_unstable_by(PASSAGES, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
            best.truncate(PASSAGES);
        }
        best.sort_unstable_by_key(|&(place, _)| place);
        let numbered = (lists.iter().enumerate())
            .flat_map(|(term, lists)| lists.iter().map(move |(segment, postings)| ((*segment, postings.number), term)));
        let terms: FxHashMap<(SegmentId, u32), usize> = numbered.collect();
        let read = |(Place { file, segment, passage }, _)| {
            let page = cache.store.page(segment, passage / PAGE_PASSAGES)?;
            let (key, passage) = segment::passage(&page, passage, |number| terms.get(&(segment, number)).copied())?;
            let node = cache.graph.node_with_key(&cache.files[file as usize].0, SymbolKey(key))?;
            Ok((node.ok_or_else(|| Error::Unusable("words.db does not fit the graph".into()))?, passage))
        };
        let passages = best.into_iter().map(read).collect::<Result<_>>()?;
        Ok(Self { passages, total, frequencies, usual_length, pending_files })
    }
}

impl Layout {
    /// Also counts the files to be searched that are not indexed as they are now.
    fn new(cache: &Cache, admits: &dyn Fn(&str) -> bool) -> Result<(Self, usize)> {
        let mut indexed = cache.store.files()?;
        let (mut segments, mut pending) = (FxHashMap::<_, Vec<_>>::default(), 0);
        for ((path, digest), place) in cache.files.iter().zip(0..).filter(|((path, _), _)| admits(path)) {
            match indexed.get(path).is_some_and(|file| file.digest == *digest).then(|| indexed.remove(path)).flatten() {
                Some(file) => segments.entry(file.segment).or_default().push((file.span, Some(place))),
                None => pending += 1,
            }
        }
        indexed.into_values().for_each(|file| segments.entry(file.segment).or_default().push((file.span, None)));
        segments.values_mut().for_each(|files| files.sort_unstable_by_key(|(span, _)| span.first));
        Ok((Self(segments), pending))
    }

    /// Those of a term's postings that are in use, with a place for each that is to be searched.
    fn postings(&self, lists: &[(SegmentId, TermPostings)]) -> impl Iterator<Item = (Option<Place>, Posting)> {
        lists.iter().flat_map(|&(segment, ref postings)| {
            let mut files = self.0.get(&segment).into_iter().flatten().peekable();
            segment::postings(&postings.list).filter_map(move |posting| {
                let passage = posting.passage;
                while files.next_if(|(span, _)| span.first.saturating_add(span.passages) <= passage).is_some() {}
                let (_, file) = files.peek().filter(|(span, _)| span.first <= passage)?;
                Some((file.map(|file| Place { file, segment, passage }), posting))
            })
        })
    }
}

/// BM25's worth of `count` uses of a term, in a passage of `length` times the usual, with the textbook's constants.
pub(super) fn saturate(count: f64, length: f64) -> f64 {
    const K1: f64 = 1.2;
    const B: f64 = 0.75;
    count * (K1 + 1.0) / (count + K1 * (1.0 - B + B * length))
}

/// For each passage, the sum over the topics of its best wording of each.
fn scores(topics: &[Vec<Wording>], worths: &[Vec<(Place, f64)>]) -> FxHashMap<Place, f64> {
    let mut scores = FxHashMap::default();
    for wordings in topics {
        let mut best: FxHashMap<Place, f64> = FxHashMap::default();
        for wording in wordings {
            for &(place, worth) in &worths[wording.term] {
                let best = best.entry(place).or_default();
                *best = best.max(wording.weight * worth.sqrt());
            }
        }
        for (place, worth) in best {
            *scores.entry(place).or_default() += worth;
        }
    }
    scores
}
