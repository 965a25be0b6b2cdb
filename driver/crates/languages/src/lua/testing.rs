//! How Busted finds tests, which are blocks and have no nodes of their own.

use graphify_facts::TestConventions;

pub(super) const CONVENTIONS: TestConventions = TestConventions {
    folders: &["spec"],
    files: &["*_spec", "*_test"],
    likely_files: &["test_*"],
    blocks: &["describe", "it"],
    ..TestConventions::NONE
};
