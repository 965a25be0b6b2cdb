//! How testthat finds tests, which are blocks and have no nodes of their own.

use graphify_facts::TestConventions;

pub(super) const CONVENTIONS: TestConventions = TestConventions {
    likely_files: &["test-*", "test_*"],
    blocks: &["test_that", "describe"],
    ..TestConventions::NONE
};
