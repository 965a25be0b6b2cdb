//! How `go test` finds tests.

use graphify_facts::{Kind, TestCandidate, TestConventions, TestRole};

pub(super) const CONVENTIONS: TestConventions = TestConventions { files: &["*_test"], role, ..TestConventions::NONE };

fn role(it: &TestCandidate<'_>) -> Option<TestRole> {
    match it.symbol.kind {
        Kind::Function | Kind::Method if it.path.ends_with("_test.go") => {}
        _ => return None,
    }
    if it.is_named(&["TestMain", "init", "Setup*", "TearDown*", "BeforeTest", "AfterTest"]) {
        Some(TestRole::SetUp)
    } else {
        it.is_named(&["Test*", "Example*", "Fuzz*"]).then_some(TestRole::Case)
    }
}
