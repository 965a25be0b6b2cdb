//! How Cargo finds tests.

use graphify_facts::{TestConventions, TestMarks};

pub(super) const MARKS: TestMarks = TestMarks {
    cases: &["test", "rstest", "test_case", "wasm_bindgen_test", "quickcheck"],
    set_up: &[],
    others: &["bench"],
};

pub(super) const CONVENTIONS: TestConventions = TestConventions {
    files: &["test", "tests", "*_tests"],
    likely_files: &["*_test", "test_*"],
    ..TestConventions::NONE
};
