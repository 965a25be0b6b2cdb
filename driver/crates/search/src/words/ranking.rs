//! How well a definition answers a question.
//!
//! Its own text is scored by BM25 over weighted fields, flattened so that touching on all of the question's words counts
//! for more than repeating its rarest one. The graph adds the rest: what kind of definition it is, and what its callers,
//! its owner and its file say, since a behaviour is often described in one function and done in the one that it calls.
//!
//! The numbers were fitted to the tuning questions in `tests/questions/`.

use std::cmp::Ordering;

use graphify_index::{Direction, Graph, Kind, Node, NodeId, Relation, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::passage::is_detail;
use super::question::{Question, Wording};
use super::shortlist::{Shortlist, saturate};
use super::terms::split_words;

type Passage = super::passage::Passage<Option<usize>>;

/// What a term is worth in one field of a passage.
struct Field {
    weight: f64,
    /// In terms. A longer field counts each of its terms for less.
    usual_length: f64,
    /// From 0, for not at all, to 1, for in proportion.
    length_matters: f64,
}

const NAME: Field = Field { weight: 5.0, usual_length: 2.0, length_matters: 0.5 };
const OWNER: Field = Field { weight: 8.0, usual_length: 2.0, length_matters: 0.2 };
const PATH: Field = Field { weight: 2.0, usual_length: 3.0, length_matters: 0.2 };
const SUMMARY: Field = Field { weight: 2.0, usual_length: 15.0, length_matters: 0.3 };
const DOC: Field = Field { weight: 0.6, usual_length: 50.0, length_matters: 0.8 };
const BODY: Field = Field { weight: 1.0, usual_length: 80.0, length_matters: 0.8 };
/// The weighted count at which a term is half saturated.
const SATURATION: f64 = 8.0;
/// Two words stand together if they are at most this many terms apart.
const NEAR: usize = 2;
/// What two of the question's words gain by standing together, as a share of the commoner one's worth.
const TOGETHER_BONUS: f64 = 0.22;
/// For a test or an example, unless the question asks for one.
const ASIDE_WEIGHT: f64 = 0.5;
const ASIDE_FOLDERS: [&str; 7] = ["bench", "benches", "benchmarks", "docs", "example", "examples", "samples"];
/// For a type or a variable, unless the question asks for one: most ask where something is done.
const DATA_WEIGHT: f64 = 0.65;
const DATA_WORDS: [&str; 7] = ["class", "constant", "enum", "interface", "struct", "structure", "trait"];
/// For a field or an enum's member, unless the question asks for one.
const DETAIL_WEIGHT: f64 = 0.35;
const DETAIL_WORDS: [&str; 5] = ["attribute", "column", "field", "member", "property"];
const FILE_WEIGHT: f64 = 0.55;
/// For a local function, whose words the function around it has too.
const LOCAL_WEIGHT: f64 = 0.8;
/// For a definition whose very name is in the question, written as code or standing alone.
const NAMED_WEIGHT: f64 = 2.0;
/// What such a definition gains for each e-fold of its links, so that the best known of its namesakes leads.
const LINK_BONUS: f64 = 0.3;
/// A score grows with this power of the body's length up to [`ENOUGH_TERMS`], since a behaviour is seldom in a
/// declaration, a getter or a wrapper.
const SUBSTANCE: f64 = 0.15;
const ENOUGH_TERMS: usize = 60;
/// It falls with this power of the length past [`MANY_TERMS`], since a huge function touches on everything.
const SPRAWL: f64 = 0.08;
const MANY_TERMS: usize = 200;
/// How many of the best definitions lend context to their callees and members.
const LENDERS: usize = 100;
/// The share that a definition gains of what its caller or its owner says and it does not.
const CONTEXT_SHARE: f64 = 0.4;
/// The same, of what the rest of its file says.
const FILE_SHARE: f64 = 0.1;
/// For a definition that has the name of a better one, and so adds less to the list.
const NAMESAKE_WEIGHT: f64 = 0.85;

/// A definition, with what a re-ranking needs to know of it.
#[derive(Clone, Copy)]
pub(crate) struct Ranked<'a> {
    pub(crate) node: &'a Node,
    /// Its score by plain BM25.
    pub(crate) plain: f64,
    /// What its kind, being a test and being named in the question count for.
    pub(crate) prior: f64,
}

pub(super) struct Ranking<'a> {
    question: &'a Question,
    shortlist: &'a Shortlist,
    /// For each term, more the fewer passages have it.
    rarities: Vec<f64>,
    names: Vec<&'a str>,
    wants_asides: bool,
    wants_data: bool,
    wants_details: bool,
}

impl<'a> Ranking<'a> {
    /// The repo has this many `passages`.
    pub(super) fn new(text: &'a str, question: &'a Question, shortlist: &'a Shortlist, passages: u64) -> Self {
        let rarity = |&count: &u32| ((passages as f64 + 1.0) / (f64::from(count) + 0.5)).ln().max(0.0).sqrt();
        let names = text.split(|character: char| !character.is_alphanumeric() && character != '_');
        let mut names: Vec<&str> = names.filter(|name| !name.is_empty()).collect();
        if names.len() > 1 {
            names.retain(|name| split_words(name).nth(1).is_some());
        }
        Self {
            question,
            shortlist,
            rarities: shortlist.frequencies.iter().map(rarity).collect(),
            names,
            wants_asides: question.mentions(&["test", "example"]),
            wants_data: question.mentions(&DATA_WORDS),
            wants_details: question.mentions(&DETAIL_WORDS),
        }
    }

    /// The shortlist's definitions, best first. Ties keep their order.
    pub(super) fn order(&self, graph: &Graph) -> Result<Vec<Ranked<'a>>> {
        let passages = &self.shortlist.passages;
        let mut ranked: Vec<Candidate> = passages.iter().map(|(node, passage)| self.candidate(node, passage)).collect();
        ranked.sort_by(Candidate::best_first);
        lend_context(graph, &mut ranked)?;
        lend_file_context(&mut ranked);
        let functions = passages.iter().filter(|(node, _)| is_function(node));
        let functions: FxHashSet<NodeId> = functions.map(|(node, _)| node.id).collect();
        for local in ranked.iter_mut().filter(|local| local.node.parent.is_some_and(|id| functions.contains(&id))) {
            local.standing *= LOCAL_WEIGHT;
        }
        ranked.sort_by(Candidate::best_first);
        let mut names = FxHashSet::default();
        for candidate in ranked.iter_mut().filter(|it| !is_detail(it.node) && !names.insert(&it.node.name)) {
            candidate.standing *= NAMESAKE_WEIGHT;
        }
        ranked.sort_by(Candidate::best_first);
        Ok(ranked.into_iter().map(|Candidate { node, plain, prior, .. }| Ranked { node, plain, prior }).collect())
    }

    /// How likely a definition is to be what is asked for, whatever its text says: its prior, and that with its
    /// size or its links.
    fn standing(&self, node: &Node, passage: &Passage) -> (f64, f64) {
        let kind = match node.kind {
            Kind::File | Kind::Module | Kind::Namespace => FILE_WEIGHT,
            _ if is_detail(node) && !self.wants_details => DETAIL_WEIGHT,
            _ if is_function(node) || self.wants_data => 1.0,
            _ => DATA_WEIGHT,
        };
        let is_aside = node.is_test || node.path.split('/').any(|folder| ASIDE_FOLDERS.contains(&folder));
        let aside = if is_aside && !self.wants_asides { ASIDE_WEIGHT } else { 1.0 };
        let is_named = self.names.contains(&node.name.as_str())
            || passage.name.iter().copied().eq(self.question.words().map(Some));
        if is_named {
            (kind * aside * NAMED_WEIGHT, kind * aside * (NAMED_WEIGHT + LINK_BONUS * f64::from(node.degree).ln_1p()))
        } else {
            (kind * aside, kind * aside * size_weight(node, passage))
        }
    }

    fn candidate<'n>(&self, node: &'n Node, passage: &Passage) -> Candidate<'n> {
        let mut counts = vec![0.0; self.rarities.len()];
        let mut together = FxHashSet::default();
        for (field, terms) in [NAME, OWNER, PATH, SUMMARY, DOC, BODY].into_iter().zip(passage.fields()) {
            let worth = field.weight / (1.0 + field.length_matters * (terms.len() as f64 / field.usual_length - 1.0));
            for (at, &term) in terms.iter().enumerate() {
                let Some(term) = term else { continue };
                counts[term] += worth;
                let near = terms.iter().skip(at + 1).take(NEAR).flatten();
                together.extend(near.flat_map(|&other| [(term, other), (other, term)]));
            }
        }
        let topics: Vec<f64> = self.question.topics.iter().map(|wordings| self.evidence(wordings, &counts)).collect();
        let words = self.question.words();
        let pairs = words.clone().zip(words.skip(1)).filter(|pair| together.contains(pair));
        let phrases: f64 = pairs.map(|(a, b)| self.rarities[a].min(self.rarities[b])).sum();
        let relevance = topics.iter().sum::<f64>() + TOGETHER_BONUS * phrases;
        let (prior, standing) = self.standing(node, passage);
        Candidate { node, topics, relevance, context: 0.0, standing, prior, plain: self.plain(passage) }
    }

    /// The textbook's BM25 over the question's own words, with the name counted three times.
    fn plain(&self, passage: &Passage) -> f64 {
        let mut counts = vec![0.0; self.rarities.len()];
        let terms = passage.fields().into_iter().chain([passage.name.as_slice(); 2]).flatten();
        terms.flatten().for_each(|&term| counts[term] += 1.0);
        let length = passage.length() as f64 / self.shortlist.usual_length;
        self.question.words().map(|term| self.rarities[term].powi(2) * saturate(counts[term], length)).sum()
    }

    /// What a passage with these weighted `counts` of terms says of one topic, in its best wording.
    fn evidence(&self, wordings: &[Wording], counts: &[f64]) -> f64 {
        // Another wording is never better evidence than the word itself, which comes first.
        let most = wordings.first().map_or(0.0, |word| self.rarities[word.term]);
        let worth = |&Wording { term, weight }: &Wording| {
            weight * self.rarities[term].min(most) * (counts[term] / (counts[term] + SATURATION)).sqrt()
        };
        wordings.iter().map(worth).fold(0.0, f64::max)
    }
}

fn is_function(node: &Node) -> bool {
    matches!(node.kind, Kind::Function | Kind::Method | Kind::Constructor | Kind::Macro)
}

/// 1 for a body of ordinary length, and less for a slight or a huge one.
fn size_weight(node: &Node, passage: &Passage) -> f64 {
    let terms = passage.body.len().saturating_sub(split_words(&node.signature).count());
    let substance = terms.clamp(3, ENOUGH_TERMS) as f64 / ENOUGH_TERMS as f64;
    let sprawl = terms.max(MANY_TERMS) as f64 / MANY_TERMS as f64;
    substance.powf(SUBSTANCE) / sprawl.powf(SPRAWL)
}

struct Candidate<'n> {
    node: &'n Node,
    /// How strongly its text speaks of each of the question's topics.
    topics: Vec<f64>,
    /// The score of its own text.
    relevance: f64,
    /// What its best caller or its owner, and its file, add to that.
    context: f64,
    standing: f64,
    prior: f64,
    plain: f64,
}

impl Candidate<'_> {
    fn score(&self) -> f64 {
        // Without the cap, a helper that everything calls would answer every question.
        (self.relevance + self.context.min(self.relevance)) * self.standing
    }

    /// How much more than its own text another text says, given that one's evidence for each topic.
    fn lacks(&self, topics: &[f64]) -> f64 {
        topics.iter().zip(&self.topics).map(|(other, own)| (other - own).max(0.0)).sum()
    }

    fn best_first(a: &Self, b: &Self) -> Ordering {
        b.score().total_cmp(&a.score())
    }
}

/// Credits each candidate with the topics on which one of its callers, or its owner, says more than it does.
fn lend_context(graph: &Graph, ranked: &mut [Candidate]) -> Result<()> {
    let places: FxHashMap<NodeId, usize> = ranked.iter().map(|candidate| candidate.node.id).zip(0..).collect();
    for lender in 0..ranked.len().min(LENDERS) {
        let node = ranked[lender].node;
        if node.kind == Kind::File || node.is_test {
            continue;
        }
        for link in graph.links_of(node.id, Direction::Out, &[Relation::Calls, Relation::Method, Relation::Contains])? {
            let Some(&borrower) = places.get(&link.target) else { continue };
            let surplus = ranked[borrower].lacks(&ranked[lender].topics);
            ranked[borrower].context = ranked[borrower].context.max(CONTEXT_SHARE * surplus);
        }
    }
    Ok(())
}

/// Credits each candidate with the topics on which another in its file says more than it does.
fn lend_file_context(ranked: &mut [Candidate]) {
    let mut files: FxHashMap<&str, Vec<f64>> = FxHashMap::default();
    for Candidate { node, topics, .. } in ranked.iter().filter(|it| !is_detail(it.node)) {
        let file = files.entry(&node.path).or_insert_with(|| topics.clone());
        file.iter_mut().zip(topics).for_each(|(most, &own)| *most = most.max(own));
    }
    for candidate in ranked {
        candidate.context += FILE_SHARE * files.get(candidate.node.path.as_str()).map_or(0.0, |it| candidate.lacks(it));
    }
}
