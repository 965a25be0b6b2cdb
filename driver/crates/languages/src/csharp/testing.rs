//! How xUnit, NUnit and MSTest find tests.

use graphify_facts::{Kind, TestCandidate, TestConventions, TestMarks, TestRole};

pub(super) const MARKS: TestMarks = TestMarks {
    cases: &["Fact", "Theory", "Test", "TestCase", "TestCaseSource", "TestMethod", "DataTestMethod", "SkippableFact"],
    set_up: &[
        "SetUp",
        "TearDown",
        "OneTimeSetUp",
        "OneTimeTearDown",
        "TestInitialize",
        "TestCleanup",
        "ClassInitialize",
    ],
    others: &["TestFixture", "TestClass"],
};

pub(super) const CONVENTIONS: TestConventions = TestConventions {
    folders: &["*Tests", "*.Test"],
    likely_files: &["*Test", "*Tests"],
    role,
    ..TestConventions::NONE
};

fn role(it: &TestCandidate<'_>) -> Option<TestRole> {
    if it.symbol.kind == Kind::Method && it.is_named(&["InitializeAsync", "Dispose*"]) {
        Some(TestRole::SetUp)
    } else {
        it.is_named_as_suite().then_some(TestRole::Suite)
    }
}
