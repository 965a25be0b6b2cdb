//! How RSpec and Minitest find tests.

use graphify_facts::{Kind, TestCandidate, TestConventions, TestRole};

pub(super) const CONVENTIONS: TestConventions = TestConventions {
    folders: &["spec"],
    files: &["*_spec"],
    likely_files: &["*_test", "test_*"],
    blocks: &["describe", "context", "feature", "it", "test"],
    role,
};

fn role(it: &TestCandidate<'_>) -> Option<TestRole> {
    match it.symbol.kind {
        Kind::Method if it.is_named(&["test_*"]) => Some(TestRole::Case),
        Kind::Method if it.is_named(&["setup", "teardown", "before_*", "after_*"]) => Some(TestRole::SetUp),
        _ => it.is_named_as_suite().then_some(TestRole::Suite),
    }
}
