//! How pytest and unittest find tests.

use super::fixtures::IS_FIXTURE;
use crate::shared::paths;
use graphify_facts::{Kind, TestCandidate, TestConventions, TestRole};

pub(super) const CONVENTIONS: TestConventions = TestConventions {
    files: &["test", "tests", "conftest", "test_*", "*_test", "*_tests"],
    role,
    ..TestConventions::NONE
};

fn role(it: &TestCandidate<'_>) -> Option<TestRole> {
    let stem = paths::stem(it.path);
    let is_loaded = stem.starts_with("test") || stem.ends_with("_test") || stem.ends_with("tests");
    match it.symbol.kind {
        // `__test__ = False` keeps pytest from a class and its subclasses, until one of those sets it again.
        Kind::Class => {
            let value = it.text.lines().find_map(|line| line.trim_start().strip_prefix("__test__"))?;
            Some(if value.contains("False") { TestRole::Fixture } else { TestRole::Suite })
        }
        Kind::Function | Kind::Method if it.def.flags.has(IS_FIXTURE) => Some(TestRole::Fixture),
        // A base in any file can hold the tests of its subclasses.
        Kind::Method if it.is_named(&["test*"]) => Some(TestRole::Case),
        Kind::Function if it.is_named(&["test*"]) && is_loaded => Some(TestRole::Case),
        Kind::Function | Kind::Method
            if it.is_named(&["setUp*", "tearDown*", "asyncSetUp", "asyncTearDown", "setup*", "teardown*"]) =>
        {
            Some(TestRole::SetUp)
        }
        _ => None,
    }
}
