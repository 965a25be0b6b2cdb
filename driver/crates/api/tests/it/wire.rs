//! The wire format against a model of the host's mask.

use std::collections::BTreeMap;

use fastrand::Rng;
use graphify_api::boundary::{ListedRepo, PackedGraph, RepoState};
use graphify_api::wire::{self, Error, MASK, MAX_BYTES};
use graphify_api::{Confidence, ConfidenceCounts, GraphStats, GraphView, Relation, ViewEdge, ViewNode};
use serde::Serialize;
use serde_json::{Value, json};

/// Values that spoil JSON, two that spell our own names, and some that hold control characters.
const SECRETS: &[&str] =
    &["true", "8080", "production", "basicmode", "source", "EXTRACTED", "null", "a\u{1}b!", "key\n\tline", "\u{1b}[0m"];

/// What the strings under test are made of: secrets, their halves and near misses, and the codec's own characters.
const FRAGMENTS: &[&str] = &[
    "basic",
    "Mode",
    "produc",
    "TION",
    "80",
    "tr",
    "ue",
    "_",
    "\"",
    "\\",
    " ",
    "\r\n",
    "\0",
    "\u{1}",
    "\u{15}",
    "\x1e",
    "\x1f",
    "\x1f\x1f\x1f",
    "\x1f\x1f\x1f\x1e",
    "é",
    "世界",
    "*",
    MASK,
];

/// Masks each secret as written and, if it has six letters and digits, in any case with up to three other characters
/// between each two.
fn mask(text: &str) -> String {
    let mut masked = String::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let after_secret =
            SECRETS.iter().find_map(|secret| rest.strip_prefix(secret).or_else(|| loosely(rest, secret)));
        let (shown, after) = rest.split_at(first.len_utf8());
        masked += if after_secret.is_some() { MASK } else { shown };
        rest = after_secret.unwrap_or(after);
    }
    masked
}

fn loosely<'a>(mut text: &'a str, secret: &str) -> Option<&'a str> {
    let letters: Vec<char> = secret.chars().filter(char::is_ascii_alphanumeric).collect();
    for (place, letter) in letters.iter().enumerate() {
        let gap = if place == 0 { 0 } else { 3 };
        let (start, found) = text.char_indices().take(gap + 1).find(|(_, found)| found.is_ascii_alphanumeric())?;
        text = found.eq_ignore_ascii_case(letter).then(|| &text[start + 1..])?;
    }
    (letters.len() >= 6).then_some(text)
}

fn through_the_host(value: &impl Serialize) -> Value {
    wire::decode(&mask(&wire::encode(value).unwrap())).unwrap()
}

/// One of each shape that serde can give, under names that are secrets.
#[derive(Serialize)]
enum Shape {
    Production,
    Source(String),
    Numbers(u64, i64, f64, f32, Option<bool>),
    List(Vec<Shape>),
    Counts(BTreeMap<u16, char>),
    Record {
        source: String,
        basic_mode: Box<Shape>,
    },
    Flattened {
        production: Confidence,
        #[serde(flatten)]
        rest: ConfidenceCounts,
    },
}

/// The same seed gives the same shape, with each string passed through `show`.
fn shape(rng: &mut Rng, depth: u32, show: fn(&str) -> String) -> Shape {
    let text = |rng: &mut Rng| {
        let pick = |rng: &mut Rng| if rng.u8(..5) == 0 { rng.choice(SECRETS) } else { rng.choice(FRAGMENTS) };
        show(&(0..rng.u8(..7)).map(|_| *pick(rng).unwrap()).collect::<String>())
    };
    match rng.u8(if depth == 0 { 0..6 } else { 4..9 }) {
        0 => Shape::Production,
        1 => Shape::Numbers(rng.u64(..) >> rng.u8(..64), rng.i64(..), rng.f64(), rng.f32(), rng.bool().then_some(true)),
        2 => Shape::Counts(BTreeMap::from([(8080, '\x1f'), (rng.u16(..), 'é')])),
        3 => Shape::Flattened { production: Confidence::Extracted, rest: ConfidenceCounts::default() },
        4 | 5 => Shape::Source(text(rng)),
        6 => Shape::Record { source: text(rng), basic_mode: Box::new(shape(rng, depth - 1, show)) },
        _ => Shape::List((0..rng.u8(..6)).map(|_| shape(rng, depth - 1, show)).collect()),
    }
}

#[test]
fn the_model_masks_as_the_host_does() {
    let printed = r#"{"ok":true,"nodes":18080,"id":"basic_mode","file":"src/production/x.rs","basic":"mode"}"#;
    let received = r#"{"ok":********,"nodes":1********,"id":"********","file":"src/********/x.rs","********"}"#;
    assert_eq!(mask(printed), received);
}

#[test]
fn any_value_decodes_to_its_json() {
    for seed in 0..500 {
        let value = shape(&mut Rng::with_seed(seed), 3, str::to_owned);
        assert_eq!(wire::decode(&wire::encode(&value).unwrap()), Ok(json!(value)), "seed {seed}");
    }
    let extremes = json!([u64::MAX, i64::MIN, -1, 0, 18080, f64::MAX, "", [], {}]);
    assert_eq!(through_the_host(&extremes), extremes);
}

/// Nothing but text is lost, and nothing that the mask would have caught in a string alone gets through.
#[test]
fn masking_a_reply_equals_masking_each_of_its_strings() {
    for seed in 0..500 {
        let value = shape(&mut Rng::with_seed(seed), 3, str::to_owned);
        let masked = shape(&mut Rng::with_seed(seed), 3, mask);
        assert_eq!(through_the_host(&value), json!(masked), "seed {seed}");
    }
}

#[test]
fn a_secret_broken_up_by_control_characters_is_still_masked() {
    assert_eq!(through_the_host(&"basic\u{1}\x1f\x1emode"), MASK);
    assert_eq!(through_the_host(&["basic", "mode"]), json!(["basic", "mode"]));
}

#[test]
fn the_keys_of_a_map_are_text() {
    assert_eq!(through_the_host(&BTreeMap::from([("production", 1)])), json!({MASK: 1}));
    assert_eq!(through_the_host(&json!({"production": 1})), json!({MASK: 1}));
}

#[test]
fn a_listed_path_arrives_whole_and_the_text_after_it_is_masked() {
    let state = RepoState { error: Some("cannot read production.py".into()), ..RepoState::default() };
    let received = through_the_host(&ListedRepo { path: "é/production".into(), name: "production".into(), state });
    assert_eq!((&received["path"], &received["name"]), (&json!("é/production"), &json!("production")));
    assert_eq!(received["state"]["error"], "cannot read ********.py");
}

#[test]
fn a_reply_that_was_cut_or_added_to_is_refused() {
    let reply = wire::encode(&json!({"list": ["one", "t\x1f\x1f\x1f\x1ewo", 3]})).unwrap();
    for end in 0..reply.len() {
        assert_eq!(wire::decode(&reply[..end]), Err(Error::Damaged), "cut at {end}");
    }
    assert_eq!(wire::decode(&format!("warning\n{reply}")), Err(Error::Damaged));
    assert_eq!(wire::decode(&reply.repeat(2)), Err(Error::Damaged));
}

#[test]
fn endless_nesting_is_refused() {
    let list = wire::encode(&json!([])).unwrap();
    assert_eq!(wire::decode(&(list[..1].repeat(500_000) + &list)), Err(Error::Damaged));
}

#[test]
fn a_reply_that_the_host_would_cut_is_refused() {
    let room = MAX_BYTES - wire::encode(&"").unwrap().len();
    assert!(wire::encode(&"x".repeat(room)).unwrap().len() < 1 << 20);
    assert_eq!(wire::encode(&"x".repeat(room + 1)), Err(Error::TooLarge(MAX_BYTES + 1)));
}

#[test]
fn nodes_whose_ids_are_masked_keep_their_own_edges() {
    let node = |id: &str| ViewNode {
        id: id.into(),
        label: id.into(),
        community: None,
        source_file: "a.py".into(),
        source_location: "L1".into(),
        degree: 1,
    };
    let edge = |source: &str, target: &str| ViewEdge {
        source: source.into(),
        target: target.into(),
        relation: Relation::Calls,
        confidence: Confidence::Extracted,
    };
    let view = GraphView {
        nodes: ["main", "production", "basic_mode", "last"].map(node).into(),
        edges: vec![edge("main", "production"), edge("production", "basic_mode"), edge("main", "last")],
        communities: Vec::new(),
        stats: GraphStats { nodes: 4, edges: 3, communities: 0, confidence: ConfidenceCounts::default() },
        truncated: false,
    };
    assert_eq!(PackedGraph::pack(&view, 4).unpack(), view);

    let received =
        serde_json::from_value::<PackedGraph>(through_the_host(&PackedGraph::pack(&view, 3))).unwrap().unpack();
    assert_eq!(received.edges, [edge("main", "********~1"), edge("********~1", "********~2")]);
    assert_eq!((received.nodes.len(), received.truncated, received.stats), (3, true, view.stats));
}
