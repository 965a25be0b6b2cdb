//! Go's rules.

use crate::repo::check_calls;

#[test]
fn a_package_spans_the_files_of_one_folder_and_name() {
    check_calls(
        "//- a/a.go
        package a
        func Run() { step() }
        //- a/b.go
        package a
        func step() {}
        //- a/a_test.go
        package a_test
        func TestRun() { step() }
        //- b/b.go
        package a
        func other() { step() }
        ",
        "Run -> step",
    );
}
