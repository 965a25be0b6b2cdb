//! How XCTest and Swift Testing find tests.

use graphify_facts::{Kind, TestCandidate, TestConventions, TestMarks, TestRole};

pub(super) const MARKS: TestMarks = TestMarks { cases: &["Test"], set_up: &[], others: &["Suite"] };

pub(super) const CONVENTIONS: TestConventions =
    TestConventions { folders: &["*Tests"], likely_files: &["*Test", "*Tests"], role, ..TestConventions::NONE };

fn role(it: &TestCandidate<'_>) -> Option<TestRole> {
    if it.is_derived_method() && it.is_named(&["test*"]) {
        Some(TestRole::Case)
    } else if it.symbol.kind == Kind::Method && it.is_named(&["setUp*", "tearDown*"]) {
        Some(TestRole::SetUp)
    } else {
        it.is_named_as_suite().then_some(TestRole::Suite)
    }
}
