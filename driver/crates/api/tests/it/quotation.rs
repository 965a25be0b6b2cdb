//! What is left of a quotation once the passage around it has been masked.

use graphify_api::boundary::{Masked, Passage, drop_masked_mentions};
use graphify_api::wire::MASK;
use serde_json::json;

#[test]
fn a_line_keeps_only_what_the_mask_left_of_it_in_its_file() {
    let (first, second) = ("BEGIN\none\nEND", "{\n  \"key\": 2\n}");
    let file = format!("a = 1\n  b = f('{first}')\nc = 3\nd = '{second}' + e\nf = 5\n");
    let text = file.replace(first, MASK).replace(second, MASK);
    let passage = Passage { first: 40, breaks: file.lines().count(), text };
    let masked = Masked::from(&passage);
    let shown: Vec<_> = (40..).zip(file.lines()).map(|(number, line)| masked.line(number, line)).collect();
    assert_eq!(
        shown,
        ["a = 1", "  b = f('********", MASK, "********')", "c = 3", "d = '********", MASK, "********' + e", "f = 5"]
    );
    assert_eq!(masked.words("b = f('BEGIN one"), "b = ******** ********");
}

#[test]
fn a_mention_goes_if_its_name_was_only_under_the_mask() {
    let rows = json!([
        {"site": "a.yml:1", "code": "key: ********"},
        {"site": "a.yml:2", "code": "saved: ********"},
        {"site": "a.yml:3", "code": "save: ********"},
        {"site": "a.yml:4"},
    ]);
    for (mut answer, kept) in [
        (json!({"explain": {"symbol": "Store.save", "mentions": rows}}), 2),
        (json!({"impact": {"changed": [{"symbol": "keep", "was": "Store::save"}], "mentions": rows}}), 2),
        (json!({"explain": {"symbol": "Store.********", "mentions": rows}}), 4),
    ] {
        drop_masked_mentions(&mut answer);
        let reply = answer.as_object().unwrap().values().next().unwrap();
        assert_eq!(reply["mentions"].as_array().unwrap()[..], rows.as_array().unwrap()[4 - kept..]);
    }
}
