//! How GoogleTest, Catch2 and their like find tests, in C and C++: by the macro that starts a function.

use graphify_facts::{TestCandidate, TestConventions, TestRole};

pub(super) const CONVENTIONS: TestConventions = TestConventions {
    files: &["test", "tests", "test_*", "*_test", "*_tests", "*_unittest"],
    likely_files: &["*Test", "*Tests"],
    role,
    ..TestConventions::NONE
};

fn role(it: &TestCandidate<'_>) -> Option<TestRole> {
    let maker = it.symbol.signature.split('(').next()?;
    (it.symbol.kind.is_callable() && (maker.contains("TEST") || maker == "SCENARIO")).then_some(TestRole::Case)
}
