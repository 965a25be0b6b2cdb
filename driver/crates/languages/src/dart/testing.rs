//! How `dart test` and `flutter test` find tests, which are blocks in the `main` of a file.

use graphify_facts::{TestCandidate, TestConventions, TestRole};

pub(super) const CONVENTIONS: TestConventions = TestConventions {
    folders: &["integration_test"],
    files: &["*_test"],
    blocks: &["group", "test", "testWidgets"],
    role,
    ..TestConventions::NONE
};

/// All of a file's tests run through its `main`.
fn role(it: &TestCandidate<'_>) -> Option<TestRole> {
    it.is_named(&["main"]).then_some(TestRole::SetUp)
}
