//! The tests that `impact` names, and its commands for them.

use serde_json::{Value, json};

use crate::repo::{Repo, column};

fn tests_of(files: &[(&str, &str)], symbol: &str) -> Value {
    Repo::built(files).json(&["impact", symbol])["tests"].clone()
}

#[track_caller]
fn check_run(files: &[(&str, &str)], symbol: &str, expected: &[&str]) {
    let tests = tests_of(files, symbol);
    assert_eq!(tests["run"], json!(expected), "{tests}");
}

const LIBRARY: (&str, &str) = (
    "lib.py",
    "def core(): ...
class Store:
    def save(self): ...
class Disk(Store):
    def save(self):
        core()
def keep(store: Store):
    store.save()
class App:
    def __call__(self):
        respond()
def respond(): ...
def unused(): ...
",
);

#[test]
fn tests_come_nearest_first_and_possible_ones_apart() {
    let conftest = "import pytest, lib\n@pytest.fixture\ndef test_data():\n    lib.keep(None)\n";
    let tests = "import lib
def test_fixture(test_data): ...
def test_override():
    lib.keep(None)
class TestCore:
    def test_direct(self):
        lib.core()
def test_unknown(thing):
    thing.save()
def test_unrelated(): ...
";
    let tests = tests_of(&[LIBRARY, ("conftest.py", conftest), ("test_a.py", tests)], "core");
    assert_eq!(column(&tests["nearest"], "symbol"), ["TestCore.test_direct", "test_override", "test_fixture"]);
    assert_eq!(column(&tests["possible"], "symbol"), ["test_unknown"]);
    let run = "python -m pytest test_a.py::TestCore::test_direct test_a.py::test_override test_a.py::test_fixture";
    assert_eq!(tests["run"], json!([run]));
    assert_eq!(tests["run_with_possible"], json!([format!("{run} test_a.py::test_unknown")]));
    assert_eq!(tests["notes"], Value::Null);
}

#[test]
fn the_reply_says_when_the_graph_cannot_tell() {
    let files = [LIBRARY, ("test_a.py", "import lib, server\ndef test_request():\n    server.get(lib.App())\n")];
    let tests = tests_of(&files, "respond");
    assert_eq!(column(&tests["possible"], "symbol"), ["test_request"]);
    assert!(
        tests["notes"][0].as_str().unwrap().contains("cannot tell which tests reach the change through App.__call__")
    );
    let tests = tests_of(&files, "unused");
    assert_eq!((&tests["count"], &tests["run"]), (&json!(0), &Value::Null));
    assert!(tests["notes"][0].as_str().unwrap().contains("whole suite"));
}

#[test]
fn set_up_stands_for_its_class_and_subclasses_inherit_tests() {
    let tests = "import unittest, lib
class First(unittest.TestCase):
    def setUp(self):
        lib.core()
    def test_one(self): ...
class SecondTest(First): ...
class Third(First): ...
class Other(unittest.TestCase):
    def test_two(self): ...
";
    let run = "python -m unittest tests.test_a.First tests.test_a.SecondTest tests.test_a.Third";
    check_run(&[LIBRARY, ("tests/test_a.py", tests)], "core", &[run]);
}

#[test]
fn a_long_command_widens_to_files_and_then_to_the_suite() {
    let tests: String = (0..60).map(|n| format!("def test_{n}():\n    lib.core()\n")).collect();
    check_run(&[LIBRARY, ("test_a.py", &format!("import lib\n{tests}"))], "core", &["python -m pytest test_a.py"]);
    let paths: Vec<String> = (0..60).map(|n| format!("test_{n}.py")).collect();
    let files = paths.iter().map(|path| (path.as_str(), "import lib\ndef test():\n    lib.core()\n"));
    check_run(&files.chain([LIBRARY]).collect::<Vec<_>>(), "core", &["python -m pytest"]);
}

#[test]
fn the_tests_of_a_helpers_module_are_tests() {
    let test = ("test_helpers.py", "import lib\ndef test_it():\n    lib.core()\n");
    check_run(&[LIBRARY, test], "core", &["python -m pytest test_helpers.py::test_it"]);
}

#[test]
fn a_path_stays_one_word_and_is_never_an_option() {
    let test = "import lib\ndef test_it():\n    lib.core()\n";
    let run = "python -m pytest './-p $(x); y/test_a.py::test_it'";
    check_run(&[LIBRARY, ("-p $(x); y/test_a.py", test)], "core", &[run]);
}

#[test]
fn cargo_runs_inline_tests_and_integration_targets() {
    let library = "pub fn add() {}
#[cfg(test)]
mod tests {
    fn prepare() { super::add() }
    #[test]
    fn adds() { prepare() }
    #[test]
    fn other() {}
}
";
    let files = [
        ("sums/Cargo.toml", "[package]\nname = \"sums\"\n[features]\nbig = []\n"),
        ("sums/src/lib.rs", library),
        ("sums/tests/api.rs", "#![cfg(feature = \"big\")]\n#[tokio::test]\nasync fn outside() { sums::add() }\n"),
    ];
    let integration = "(cd sums && cargo test --features big --test api -- outside)";
    check_run(&files, "add", &[integration, "(cd sums && cargo test --lib -- tests::adds)"]);
}

#[test]
fn cargo_picks_a_whole_module_by_its_path() {
    let module = "#[cfg(test)]\nmod checks {\n    #[test]\n    fn adds() {}\n}\n";
    let files = [("Cargo.toml", "[package]\nname = \"sums\"\n"), ("src/lib.rs", "mod add;\n"), ("src/add.rs", module)];
    check_run(&files, "checks", &["cargo test --lib -- add:: checks::adds"]);
}

#[test]
fn go_runs_tests_by_package_and_name() {
    let files = [
        ("go.mod", "module sums\n"),
        ("calc/add.go", "package calc\nfunc Add() {}\n"),
        (
            "calc/add_test.go",
            "package calc\nfunc prepare() { Add() }\nfunc TestAdd() { prepare() }\nfunc TestNot() {}\n",
        ),
    ];
    check_run(&files, "Add", &["go test ./calc -run '^(TestAdd)$'"]);
}

#[test]
fn package_json_chooses_the_javascript_runner() {
    for (package, run) in [
        (r#"{"scripts": {"test": "tsc && jest --coverage"}}"#, "npx jest --runTestsByPath add.test.js"),
        (r#"{"devDependencies": {"vitest": "2"}}"#, "npx vitest run add.test.js"),
        (r#"{"scripts": {"test": "mocha -r setup.js 'spec/*.js'"}}"#, "npx mocha -r setup.js add.test.js"),
        (r#"{"scripts": {"test": "node --test"}}"#, "node --test add.test.js"),
        (r#"{"scripts": {"test": "karma start"}}"#, "npm test"),
    ] {
        let test = ("add.test.js", "import { add } from './add.js';\nit('adds', () => add());\n");
        check_run(&[("package.json", package), ("add.js", "export function add() {}\n"), test], "add", &[run]);
    }
}

#[test]
fn maven_and_gradle_run_methods() {
    let sum = ("src/main/java/Sum.java", "class Sum { static void add() {} }\n");
    let test = "class SumTest {\n  @Test\n  void adds() { Sum.add(); }\n  @Test\n  void other() {}\n}\n";
    let test = ("src/test/java/SumTest.java", test);
    check_run(&[("pom.xml", ""), sum, test], "add", &["mvn test '-Dtest=SumTest#adds'"]);
    check_run(&[("build.gradle", ""), ("gradlew", ""), sum, test], "add", &["./gradlew test --tests SumTest.adds"]);
    let tests = tests_of(&[sum, test], "add");
    assert!(tests["notes"][0].as_str().unwrap().contains("runner is not known"), "{tests}");
}
