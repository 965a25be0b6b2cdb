use crate::repo::check_calls;

#[test]
fn paths_follow_the_module_tree() {
    check_calls(
        r#"//- src/lib.rs
        mod net;
        #[path = "odd/place.rs"] mod placed;
        fn root() { net::tcp::deep::dial() }
//- src/net.rs
        pub mod tcp { pub mod deep; }
        fn shared() {}
//- src/net/tcp/deep.rs
        pub fn dial() { super::super::shared(); crate::placed::found() }
//- src/odd/place.rs
        pub fn found() { super::root() }"#,
        "root -> dial
        dial -> shared
        dial -> found
        found -> root",
    );
}

#[test]
fn use_trees_rename_and_re_export() {
    check_calls(
        "//- src/lib.rs
        mod a { pub mod b { pub fn one() {} pub fn two() {} } pub use self::b::two as second; }
        use a::{b::{self, one as first}, second};
        fn renamed() { first() }
        fn through_self() { b::one() }
        fn re_exported() { second() }",
        "renamed -> a.b.one
        through_self -> a.b.one
        re_exported -> a.b.two",
    );
}

#[test]
fn a_glob_gives_private_names_only_to_descendants() {
    check_calls(
        "//- src/lib.rs
        mod a { fn parse() {} mod tests { use super::*; mod inner { use super::*; fn t() { parse() } } } }
        mod b { pub fn parse() {} }
        use a::*;
        use b::*;
        fn run() { parse() }",
        "run -> b.parse
        a.tests.inner.t -> a.parse",
    );
}

#[test]
fn crates_are_found_through_manifests() {
    check_calls(
        r#"//- Cargo.toml
        [workspace.dependencies]
        shared-kit = { path = "kit" }
//- kit/Cargo.toml
        [package]
        name = "shared-kit"
        [lib]
        name = "kit"
        path = "root.rs"
//- kit/root.rs
        pub fn tool() {}
//- log/Cargo.toml
        [package]
        name = "log"
//- log/src/lib.rs
        pub fn log() {}
        pub fn flush() {}
//- app/Cargo.toml
        [package]
        name = "my-app"
        edition = "2021"
        [dependencies]
        shared-kit.workspace = true
        journal = { package = "log", path = "../log" }
        log = "0.4"
//- app/src/lib.rs
        pub fn run() { kit::tool(); ::journal::log(); log::flush() }
//- app/tests/it.rs
        mod support;
        fn check() { my_app::run(); support::setup() }
//- app/tests/support/mod.rs
        pub fn setup() {}"#,
        "run -> tool
        run -> log
        check -> run
        check -> setup",
    );
}

#[test]
fn an_import_does_not_hide_its_own_crate() {
    check_calls(
        r#"//- Cargo.toml
        [package]
        name = "glob"
//- src/lib.rs
        pub fn glob() {}
        pub fn escape() {}
//- src/main.rs
        use glob::{escape, glob};
        fn main() { glob(); escape() }"#,
        "main -> glob
        main -> escape",
    );
}

#[test]
fn imports_start_at_the_root_in_the_2015_edition() {
    check_calls(
        r#"//- Cargo.toml
        [package]
        name = "old"
//- src/lib.rs
        mod a;
        mod b { pub fn work() {} }
//- src/a.rs
        use b::work;
        fn run() { work() }"#,
        "run -> b.work",
    );
}

#[test]
fn twins_under_different_configurations_are_both_called() {
    check_calls(
        "//- src/lib.rs
        #[cfg(unix)] fn open() {}
        #[cfg(windows)] fn open() {}
        fn run() { open() }",
        "run ~> open
        run ~> open#1",
    );
}

#[test]
fn a_local_hides_a_function_and_a_nested_function_is_hoisted() {
    check_calls(
        "//- src/lib.rs
        fn step() {}
        fn run(step: fn()) { step(); later(); fn later() {} }",
        "run -> run.later",
    );
}
