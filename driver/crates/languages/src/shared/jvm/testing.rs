//! How JUnit, TestNG, `kotlin.test`, Kotest and ScalaTest find tests.

use graphify_facts::{Kind, TestCandidate, TestConventions, TestMarks, TestRole};

pub const MARKS: TestMarks = TestMarks {
    cases: &["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"],
    set_up: &[
        "BeforeEach",
        "AfterEach",
        "BeforeAll",
        "AfterAll",
        "BeforeClass",
        "AfterClass",
        "BeforeTest",
        "AfterTest",
        "BeforeMethod",
        "AfterMethod",
    ],
    others: &[],
};

pub const CONVENTIONS: TestConventions = TestConventions {
    folders: &["*Test", "testFixtures"],
    likely_files: &["*Test", "*Tests", "*Spec", "*Suite", "*IT", "Test*"],
    role,
    ..TestConventions::NONE
};

fn role(it: &TestCandidate<'_>) -> Option<TestRole> {
    // JUnit 4's `@Before` is AspectJ's too, so it counts only in a file for tests.
    let is_marked = it.text.lines().any(|line| matches!(line.split_whitespace().next(), Some("@Before" | "@After")));
    if it.is_derived_method() && it.is_named(&["test*"]) {
        Some(TestRole::Case)
    } else if it.symbol.kind == Kind::Method && (is_marked || it.is_named(&["setUp", "tearDown", "before*", "after*"]))
    {
        Some(TestRole::SetUp)
    } else {
        it.is_named_as_suite().then_some(TestRole::Suite)
    }
}
