//! What a path's reply gives its diagram.

use graphify_api::{Confidence, Endpoint, FoundPath, PathKind, Relation, Step, Through};
use graphify_diagram::Diagram;

#[test]
fn a_hand_over_and_a_guess_keep_their_marks() {
    let end = |symbol: &str| Endpoint {
        symbol: symbol.into(),
        at: "app.py:1-2".into(),
        source_file: "app.py".into(),
        definitions: 1,
        candidates: Vec::new(),
        partial: false,
    };
    let step = |from: &str, to: &str, confidence, through| Step {
        from: from.into(),
        to: to.into(),
        relation: Relation::Calls,
        confidence,
        reversed: false,
        symbol: to.into(),
        at: "app.py:1-2".into(),
        source_file: "app.py".into(),
        site: "app.py:2".into(),
        code: None,
        through,
    };
    let diagram = Diagram::from(&FoundPath {
        kind: PathKind::PossibleCallChain,
        hops: 2,
        source: "submit".into(),
        target: "save".into(),
        source_match: end("submit"),
        target_match: end("save"),
        definitions: 1,
        other_chains: Some(0),
        steps: vec![
            step("submit", "mail", Confidence::Inferred, Some(Through::Job)),
            step("mail", "save", Confidence::Ambiguous, None),
        ],
    });
    let marks: Vec<_> = diagram.hops.iter().map(|hop| (hop.confidence.as_str(), hop.through.as_deref())).collect();
    assert_eq!(marks, [("INFERRED", Some("job")), ("AMBIGUOUS", None)]);
}
