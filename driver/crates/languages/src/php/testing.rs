//! How PHPUnit and Pest find tests.

use graphify_facts::{Kind, TestCandidate, TestConventions, TestRole};

pub(super) const CONVENTIONS: TestConventions = TestConventions {
    folders: &["spec"],
    likely_files: &["*Test", "*Tests"],
    blocks: &["describe", "it", "test"],
    role,
    ..TestConventions::NONE
};

fn role(it: &TestCandidate<'_>) -> Option<TestRole> {
    let head = it.text.split("function").next().unwrap_or_default();
    let is_marked = |tag, attributes: &[&str]| {
        it.symbol.doc.split_whitespace().any(|word| word == tag)
            || head.split(['[', ']', ',', '\\', '(']).any(|name| attributes.contains(&name.trim()))
    };
    match it.symbol.kind {
        Kind::Method if it.is_derived_method() && it.is_named(&["test*"]) || is_marked("@test", &["Test"]) => {
            Some(TestRole::Case)
        }
        Kind::Method if it.is_named(&["setUp*", "tearDown*"]) || is_marked("@before", &["Before", "After"]) => {
            Some(TestRole::SetUp)
        }
        _ => it.is_named_as_suite().then_some(TestRole::Suite),
    }
}
