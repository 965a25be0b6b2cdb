//! A question as the things that it is about, each with the terms by which code may say it.

use rustc_hash::FxHashSet;

use super::terms::{split_words, stem};

/// A longer text is searched by its first words.
pub const MOST_WORDS: usize = 48;
/// Code shortens a word to its first letters: `dir`, `conf`, `param`.
const ABBREVIATION_LETTERS: std::ops::RangeInclusive<usize> = 3..=6;
const ABBREVIATION_WEIGHT: f64 = 0.85;
/// On each line, words that programmers use for one another, whatever their program is about.
const SYNONYMS: &str = include_str!("synonyms.txt");
const SYNONYM_WEIGHT: f64 = 0.9;
/// On each line, a word and then those of its forms that stemming does not lead back to it.
const IRREGULAR: &str = include_str!("irregular.txt");
/// For `parser` where `parse` is asked for, and the reverse.
const DOER_WEIGHT: f64 = 0.7;
/// The words that make an English sentence a question, and say nothing of its subject.
const GRAMMAR: &str = "a about an and are as at be been being but by can code could did do does for from happen \
    happens has have how i if in into is it its me my of on onto or our s should so some such t that the their them \
    there these they this those to us was we were what when where whether which who why will with would you your";
/// Words that any sentence may have, though a name such as `get_all` can be made of them.
const FILLERS: &str = "actually after again against all already also another any anything around away back because \
    before between both doesn don down during each either else even ever every everything get gets given instead \
    itself just like made make makes many more much no not nothing now off once one ones only other others out over \
    own put rather really same several since someone something still than then through too two under unless until up \
    use used uses very via way whenever while whole within without yet";
const FILLER_WEIGHT: f64 = 0.4;

pub(super) struct Question {
    /// Distinct stems.
    pub(super) terms: Vec<String>,
    /// For each word that matters, the ways to say it, of which the first is the word itself.
    pub(super) topics: Vec<Vec<Wording>>,
    /// Whether words past [`MOST_WORDS`] were dropped.
    pub(super) is_cut: bool,
}

/// One way to say a topic.
pub(super) struct Wording {
    /// A place in [`Question::terms`].
    pub(super) term: usize,
    /// 1 for the word that was asked for.
    pub(super) weight: f64,
}

impl Question {
    pub(super) fn read(text: &str) -> Self {
        let mut words: Vec<String> = split_words(text).map(str::to_lowercase).collect();
        if !words.iter().all(|word| is_among(GRAMMAR, word)) {
            words.retain(|word| !is_among(GRAMMAR, word));
        }
        let mut seen = FxHashSet::default();
        words.retain(|word| seen.insert(stem(word)));
        let mut question = Self { terms: Vec::new(), topics: Vec::new(), is_cut: words.len() > MOST_WORDS };
        words.truncate(MOST_WORDS);

        let synonyms: Vec<Vec<String>> = SYNONYMS.lines().map(|group| split_words(group).map(stem).collect()).collect();
        for (place, word) in words.iter().enumerate() {
            let mut ways = ways_to_say(word, &synonyms);
            // `file size` is also written `filesize`.
            let pairs = words.windows(2).take(place + 1).skip(place.saturating_sub(1));
            ways.extend(pairs.map(|pair| (stem(&pair.concat()), 1.0)));
            let importance = if is_among(FILLERS, word) { FILLER_WEIGHT } else { 1.0 };
            let wordings = ways.into_iter().map(|(term, weight)| question.wording(term, importance * weight)).collect();
            question.topics.push(wordings);
        }
        question
    }

    /// Whether one of `words` is in the question as it was asked.
    pub(super) fn mentions(&self, words: &[&str]) -> bool {
        words.iter().map(|word| stem(word)).any(|word| self.words().any(|own| self.terms[own] == word))
    }

    /// The terms of its own words, in order.
    pub(super) fn words(&self) -> impl Iterator<Item = usize> + Clone {
        self.topics.iter().filter_map(|wordings| Some(wordings.first()?.term))
    }

    fn wording(&mut self, stem: String, weight: f64) -> Wording {
        let term = self.terms.iter().position(|known| *known == stem).unwrap_or_else(|| {
            self.terms.push(stem);
            self.terms.len() - 1
        });
        Wording { term, weight }
    }
}

/// The terms by which code may say `word`, its own first, each with how sure a sign of it that is.
fn ways_to_say(word: &str, synonyms: &[Vec<String>]) -> Vec<(String, f64)> {
    let forms = IRREGULAR.lines().find(|forms| is_among(forms, word));
    let base = stem(forms.and_then(|forms| forms.split(' ').next()).unwrap_or(word));
    let mut ways = vec![(stem(word), 1.0), (base.clone(), 1.0)];
    let starts = ABBREVIATION_LETTERS.filter(|letters| letters + 2 < word.len()).filter_map(|end| word.get(..end));
    let starts = starts.filter(|start| start.is_ascii() && !is_among(GRAMMAR, start));
    ways.extend(starts.map(|start| (stem(start), ABBREVIATION_WEIGHT)));
    let deed = base.strip_suffix("er").filter(|deed| deed.len() > 3);
    ways.push((stem(&deed.map_or_else(|| format!("{base}er"), str::to_owned)), DOER_WEIGHT));
    let groups = synonyms.iter().filter(|group| group.contains(&base));
    ways.extend(groups.flatten().map(|synonym| (synonym.clone(), SYNONYM_WEIGHT)));
    ways
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}
