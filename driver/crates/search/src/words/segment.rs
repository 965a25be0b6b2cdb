//! The index of a batch of files, which one thread makes and nothing changes afterwards.
//!
//! Its terms and its passages are numbered from 0, and everything in it is a run of LEB128 numbers:
//!
//! - a term's postings have, for each passage with that term, the step from the last one's number, the term's weight
//!   there, and `length << 1 | is_minor`;
//! - a page has, for each of [`PAGE_PASSAGES`] passages, its node's key and then each field's length and terms.

use graphify_index::{Error, Node, Result};
use graphify_store::{NewSegment, Span, TermPostings};

use super::passage::{Passage, is_detail, passages};
use super::terms::Dictionary;
use crate::summaries::Shelf;

pub(super) const PAGE_PASSAGES: u32 = 16;
/// The weight of a term in a name.
pub(super) const FULL_WEIGHT: u32 = 20;
/// What one use of a term weighs in each of a passage's fields.
const WEIGHTS: [u32; 6] = [FULL_WEIGHT, FULL_WEIGHT, 6, 6, 2, 3];

#[derive(Default)]
pub(super) struct Builder {
    dictionary: Dictionary,
    /// By term.
    lists: Vec<List>,
    segment: NewSegment,
}

#[derive(Clone, Default)]
struct List {
    postings: Vec<u8>,
    last_passage: u32,
    /// In the passage that is being added.
    weight: u32,
}

impl Builder {
    /// Adds a file's passages. A file without its `text` only loses those that it had.
    pub(super) fn add(&mut self, path: String, digest: Vec<u8>, nodes: &[Node], text: Option<&str>, shelf: &Shelf) {
        let Some(text) = text.filter(|_| !nodes.is_empty()) else { return self.segment.removed.push(path) };
        let passages = passages(nodes, text, &shelf.of_file(nodes, text), &mut self.dictionary);
        self.lists.resize(self.dictionary.len(), List::default());
        let first = self.segment.passages;
        let terms = nodes.iter().zip(&passages).map(|(node, passage)| self.add_passage(node, passage)).sum();
        self.segment.files.push((path, digest, Span { first, passages: nodes.len() as u32, terms }));
    }

    /// Gives its length.
    fn add_passage(&mut self, node: &Node, passage: &Passage<u32>) -> u32 {
        let number = self.segment.passages;
        self.segment.passages += 1;
        if number.is_multiple_of(PAGE_PASSAGES) {
            self.segment.pages.push(Vec::new());
        }
        let page = &mut self.segment.pages[(number / PAGE_PASSAGES) as usize];
        put(page, node.id.key().0);
        for (field, weight) in passage.fields().into_iter().zip(WEIGHTS) {
            put(page, field.len() as u32);
            for &term in field {
                put(page, term);
                self.lists[term as usize].weight += weight;
            }
        }
        let length = passage.length() as u32;
        for &term in passage.fields().into_iter().flatten() {
            let List { postings, last_passage, weight } = &mut self.lists[term as usize];
            if *weight > 0 {
                put(postings, number - std::mem::replace(last_passage, number));
                put(postings, std::mem::take(weight));
                put(postings, length << 1 | u32::from(node.is_test || is_detail(node)));
            }
        }
        length
    }

    pub(super) fn finish(self) -> NewSegment {
        let lists = self.lists;
        let mut lists: Vec<_> = lists.into_iter().map(|list| list.postings).collect();
        let postings = |(term, number): (String, u32)| {
            (term, TermPostings { number, list: std::mem::take(&mut lists[number as usize]) })
        };
        let mut terms: Vec<_> = self.dictionary.into_terms().map(postings).collect();
        terms.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        NewSegment { terms, ..self.segment }
    }
}

/// A passage that has some term.
pub(super) struct Posting {
    pub(super) passage: u32,
    pub(super) weight: u32,
    pub(super) length: u32,
    /// It is a test, a field or an enum's member.
    pub(super) is_minor: bool,
}

pub(super) fn postings(mut list: &[u8]) -> impl Iterator<Item = Posting> {
    let mut passage = 0_u32;
    std::iter::from_fn(move || {
        passage = passage.checked_add(take(&mut list)?)?;
        let (weight, rest) = (take(&mut list)?, take(&mut list)?);
        Some(Posting { passage, weight, length: rest >> 1, is_minor: rest & 1 == 1 })
    })
}

/// The passage `number` from its `page`, with each term passed through `translate`, and the key of its node.
pub(super) fn passage<T>(mut page: &[u8], number: u32, translate: impl Fn(u32) -> T) -> Result<(u32, Passage<T>)> {
    let mut read = || {
        for _ in 0..number % PAGE_PASSAGES {
            take(&mut page)?;
            for _ in WEIGHTS {
                (0..take(&mut page)?).try_for_each(|_| take(&mut page).map(drop))?;
            }
        }
        let key = take(&mut page)?;
        let mut field = || (0..take(&mut page)?).map(|_| take(&mut page).map(&translate)).collect::<Option<Vec<T>>>();
        let (name, owner, path, summary, doc, body) = (field()?, field()?, field()?, field()?, field()?, field()?);
        Some((key, Passage { name, owner, path, summary, doc, body }))
    };
    read().ok_or_else(|| Error::Unusable("words.db is damaged".into()))
}

fn put(bytes: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn take(bytes: &mut &[u8]) -> Option<u32> {
    let mut number = 0;
    for shift in [0, 7, 14, 21, 28] {
        let byte = *bytes.split_off_first()?;
        number |= u32::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
