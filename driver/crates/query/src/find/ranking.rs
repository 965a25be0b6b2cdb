//! How well a definition answers a question: BM25 over its fields, weighed by what the graph knows of it.

use graphify_index::{Kind, Node, Passage};
use rustc_hash::FxHashMap;

use super::question::{Question, Wording};

/// What a term is worth in one field of a passage.
struct Field {
    weight: f64,
    /// In terms. A longer field counts each of its terms for less.
    usual_length: f64,
    /// From 0, for not at all, to 1, for in proportion.
    length_matters: f64,
}

const NAME: Field = Field { weight: 4.0, usual_length: 2.0, length_matters: 0.5 };
const PLACE: Field = Field { weight: 1.0, usual_length: 4.0, length_matters: 0.2 };
const DOC: Field = Field { weight: 1.0, usual_length: 25.0, length_matters: 0.6 };
const BODY: Field = Field { weight: 1.0, usual_length: 80.0, length_matters: 0.6 };
/// The weighted count at which a term has half of all that it can give.
const SATURATION: f64 = 1.2;
/// For a test, unless the question asks for one.
const TEST_WEIGHT: f64 = 0.5;
/// For each e-fold of a definition's links.
const LINK_BONUS: f64 = 0.04;
/// For a definition whose very name is in the question, written as code or standing alone.
const NAMED_WEIGHT: f64 = 2.0;

pub(super) struct Ranking<'a> {
    question: &'a Question,
    terms: FxHashMap<&'a str, usize>,
    /// For each term, more the fewer passages have it.
    rarities: Vec<f64>,
    names: Vec<&'a str>,
    wants_tests: bool,
}

impl<'a> Ranking<'a> {
    /// `frequencies` says for each term how many of the repo's `passages` have it.
    pub(super) fn new(text: &'a str, question: &'a Question, frequencies: &[u32], passages: u64) -> Self {
        let rarity = |&count: &u32| ((passages as f64 + 1.0) / (f64::from(count) + 0.5)).ln().max(0.0);
        let names = text.split(|character: char| !character.is_alphanumeric() && character != '_');
        let mut names: Vec<&str> = names.filter(|name| !name.is_empty()).collect();
        if names.len() > 1 {
            names.retain(|name| graphify_index::split_words(name).nth(1).is_some());
        }
        Self {
            question,
            terms: question.terms.iter().map(String::as_str).zip(0..).collect(),
            rarities: frequencies.iter().map(rarity).collect(),
            names,
            wants_tests: question.terms.iter().any(|term| term == "test"),
        }
    }

    pub(super) fn score(&self, node: &Node, passage: &Passage) -> f64 {
        let kind = match node.kind {
            Kind::Function | Kind::Method | Kind::Constructor | Kind::Macro => 1.0,
            Kind::File | Kind::Module | Kind::Namespace => 0.6,
            _ => 0.85,
        };
        let test = if node.is_test && !self.wants_tests { TEST_WEIGHT } else { 1.0 };
        let named = if self.names.contains(&node.name.as_str()) { NAMED_WEIGHT } else { 1.0 };
        let links = 1.0 + LINK_BONUS * f64::from(node.degree).ln_1p();
        self.relevance(passage) * kind * test * named * links
    }

    fn relevance(&self, passage: &Passage) -> f64 {
        let mut counts = vec![0.0; self.rarities.len()];
        for (field, text) in
            [(NAME, &passage.name), (PLACE, &passage.place), (DOC, &passage.doc), (BODY, &passage.body)]
        {
            let length = text.split_terminator(' ').count() as f64 / field.usual_length;
            let worth = field.weight / (1.0 + field.length_matters * (length - 1.0));
            text.split_terminator(' ').filter_map(|term| self.terms.get(term)).for_each(|&term| counts[term] += worth);
        }
        let topic = |wordings: &Vec<Wording>| {
            // Another wording is never better evidence than the word itself, which comes first.
            let most = wordings.first().map_or(0.0, |word| self.rarities[word.term]);
            let worth = |&Wording { term, weight }: &Wording| {
                weight * self.rarities[term].min(most) * counts[term] / (counts[term] + SATURATION)
            };
            wordings.iter().map(worth).fold(0.0, f64::max)
        };
        self.question.topics.iter().map(topic).sum()
    }
}
