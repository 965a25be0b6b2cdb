//! A question as the things that it is about, each with the terms by which code may say it.

use graphify_index::{split_words, stem};
use rustc_hash::FxHashSet;

/// A longer text is searched by its first words.
pub(super) const MOST_WORDS: usize = 48;
/// Code shortens a word to its first letters: `dir`, `conf`, `param`.
const ABBREVIATION_LETTERS: std::ops::RangeInclusive<usize> = 3..=6;
const ABBREVIATION_WEIGHT: f64 = 0.6;
/// On each line, words that programmers use for one another, whatever their program is about.
const SYNONYMS: &str = include_str!("synonyms.txt");
const SYNONYM_WEIGHT: f64 = 0.5;
/// The words that make an English sentence a question, and say nothing of its subject.
const GRAMMAR: &str = "a about an and are as at be been being but by can code could did do does for from happen \
    happens has have how i if in into is it its me my of on onto or our s should so some such t that the their them \
    there these they this those to us was we were what when where whether which who why will with would you your";

pub(super) struct Question {
    /// Distinct stems.
    pub(super) terms: Vec<String>,
    /// For each word that matters, the ways to say it.
    pub(super) topics: Vec<Vec<Wording>>,
    /// Whether words past [`MOST_WORDS`] were dropped.
    pub(super) is_cut: bool,
}

pub(super) struct Wording {
    /// An index in [`Question::terms`].
    pub(super) term: usize,
    /// 1 for the word itself.
    pub(super) weight: f64,
}

impl Question {
    pub(super) fn read(text: &str) -> Self {
        let mut words: Vec<String> = split_words(text).map(str::to_lowercase).collect();
        if !words.iter().all(|word| is_grammar(word)) {
            words.retain(|word| !is_grammar(word));
        }
        let mut seen = FxHashSet::default();
        words.retain(|word| seen.insert(stem(word)));
        let mut question = Self { terms: Vec::new(), topics: Vec::new(), is_cut: words.len() > MOST_WORDS };
        words.truncate(MOST_WORDS);

        let synonyms: Vec<Vec<String>> = SYNONYMS.lines().map(|group| split_words(group).map(stem).collect()).collect();
        for (place, word) in words.iter().enumerate() {
            let mut wordings = vec![question.wording(stem(word), 1.0)];
            // `file size` is also written `filesize`.
            for pair in words.windows(2).take(place + 1).skip(place.saturating_sub(1)) {
                wordings.push(question.wording(stem(&pair.concat()), 1.0));
            }
            let starts =
                ABBREVIATION_LETTERS.filter(|letters| letters + 2 < word.len()).filter_map(|end| word.get(..end));
            for start in starts.filter(|start| start.is_ascii() && !is_grammar(start)) {
                wordings.push(question.wording(stem(start), ABBREVIATION_WEIGHT));
            }
            let own = stem(word);
            for synonym in synonyms.iter().filter(|group| group.contains(&own)).flatten() {
                wordings.push(question.wording(synonym.clone(), SYNONYM_WEIGHT));
            }
            question.topics.push(wordings);
        }
        question
    }

    fn wording(&mut self, stem: String, weight: f64) -> Wording {
        let term = self.terms.iter().position(|known| *known == stem).unwrap_or_else(|| {
            self.terms.push(stem);
            self.terms.len() - 1
        });
        Wording { term, weight }
    }
}

fn is_grammar(word: &str) -> bool {
    GRAMMAR.split(' ').any(|known| known == word)
}
