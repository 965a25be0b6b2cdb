//! How JavaScript's runners find tests, which are blocks and have no nodes of their own.

use graphify_facts::TestConventions;

pub(super) const CONVENTIONS: TestConventions = TestConventions {
    folders: &["__tests__", "__mocks__", "spec", "e2e", "cypress"],
    files: &["*.test", "*.spec", "*_test", "*_spec", "*.e2e-spec", "*.e2e", "*.cy", "*.test-d"],
    likely_files: &["test", "tests", "*-test", "*-spec", "*Test", "*Spec", "test-*", "test_*"],
    blocks: &["describe", "it", "test", "suite"],
    ..TestConventions::NONE
};
