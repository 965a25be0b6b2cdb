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
    let paths: Vec<String> = (0..200).map(|n| format!("test_{n}.py")).collect();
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
    check_run(&files, "checks", &["cargo test --lib -- add::"]);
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
        (
            r#"{"scripts": {"test": "cross-env TZ=UTC jest -c cfg/j.json --env=jsdom --watch src"}}"#,
            "env 'TZ=UTC' npx jest -c cfg/j.json '--env=jsdom' --runTestsByPath add.test.js",
        ),
        (
            r#"{"scripts": {"test": "node --experimental-vm-modules node_modules/jest/bin/jest.js"}}"#,
            "node --experimental-vm-modules node_modules/jest/bin/jest.js --runTestsByPath add.test.js",
        ),
        (
            r#"{"scripts": {"test": "npm run test:unit", "test:unit": "vitest --environment jsdom --ui"}}"#,
            "npx vitest run --environment jsdom add.test.js",
        ),
        (
            r#"{"scripts": {"test": "c8 -r lcov node --import tsx --test test/"}}"#,
            "node --import tsx --test add.test.js",
        ),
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

#[test]
fn a_command_for_another_directory_is_given_as_fields_too() {
    let test = ("api/test_a.py", "import lib\ndef test_it():\n    lib.core()\n");
    let tests = tests_of(&[("api/pytest.ini", ""), ("api/lib.py", LIBRARY.1), test], "core");
    assert_eq!(tests["run"], json!(["(cd api && python -m pytest test_a.py::test_it)"]));
    let command = json!({"dir": "api", "program": "python", "args": ["-m", "pytest", "test_a.py::test_it"]});
    assert_eq!(tests["commands"], json!([command]));
}

#[test]
fn phpunit_gets_one_path_at_most() {
    let test = |name| {
        format!("<?php class {name} extends \\PHPUnit\\Framework\\TestCase {{ function testA() {{ L::f(); }} }}")
    };
    let (a, b) = (test("ATest"), test("BTest"));
    let files = [
        ("composer.json", r#"{"require-dev": {"phpunit/phpunit": "^9.6"}}"#),
        ("src/L.php", "<?php class L { static function f() {} }"),
        ("tests/Unit/ATest.php", &a),
        ("tests/Web/BTest.php", &b),
    ];
    check_run(&files[..3], "L.f", &["vendor/bin/phpunit tests/Unit/ATest.php"]);
    check_run(&files, "L.f", &[r#"vendor/bin/phpunit --filter "\\b(ATest|BTest)\\b" tests"#]);
}

#[test]
fn go_gets_the_build_tags_of_each_file() {
    let test = |constraint, name| format!("{constraint}\n\npackage p\nfunc Test{name}() {{ F() }}\n");
    let files = [
        ("go.mod", "module m\n"),
        ("p/p.go", "package p\nfunc F() {}\n"),
        ("p/a_test.go", &test("//go:build (db || cloud) && slow && !short && !plan9", "A")),
        ("p/b_test.go", &test("// +build e2e,!plan9", "B")),
        ("p/c_plan9_test.go", &test("", "C")),
    ];
    let tests = tests_of(&files, "F");
    let run = ["go test '-tags=db,slow' ./p -run '^(TestA)$'", "go test '-tags=e2e' ./p -run '^(TestB)$'"];
    assert_eq!(tests["run"], json!(run));
    assert!(tests["notes"][0].as_str().unwrap().ends_with("compiled only for another platform."), "{tests}");
}

#[test]
fn cargo_gets_the_features_that_each_test_needs() {
    let manifest = "[package]\nname = \"sums\"\n[features]\ndefault = [\"std\"]\nstd = []\na = []\nb = []\nc = []\n\
                    [[test]]\nname = \"api\"\nrequired-features = [\"c\"]\n";
    let library = "pub fn add() {}\n#[cfg(feature = \"a\")]\nmod extra;\n\
                   #[test]\n#[cfg(not(feature = \"std\"))]\nfn bare() { add() }\n";
    let extra = "#[cfg(all(\n    test,\n    feature = \"b\",\n))]\nmod tests {\n    #[test]\n    fn adds() { crate::add() }\n}\n";
    let api = ("tests/api.rs", "#[test]\nfn outside() { sums::add() }\n");
    let files = [("Cargo.toml", manifest), ("src/lib.rs", library), ("src/extra.rs", extra), api];
    let run = [
        "cargo test --features 'b,a' --lib -- tests::adds",
        "cargo test --no-default-features --lib -- bare",
        "cargo test --features c --test api -- outside",
    ];
    check_run(&files, "add", &run);
}

#[test]
fn gradle_runs_the_task_of_one_module_and_source_set() {
    let sum = ("libs/core/src/main/java/Sum.java", "class Sum { static void add() {} }\n");
    let test = "class SumTest {\n  @Test\n  void adds() { Sum.add(); }\n}\n";
    let moved = "include ':core'\nproject(':core').projectDir = file('libs/core')\n";
    for (settings, source_set, task) in
        [("include 'libs:core'", "test", ":libs:core:test"), (moved, "integrationTest", ":core:integrationTest")]
    {
        let path = format!("libs/core/src/{source_set}/java/SumTest.java");
        let files = [("settings.gradle", settings), ("build.gradle", ""), sum, (&path, test)];
        check_run(&files, "add", &[&format!("gradle {task} --tests SumTest.adds")]);
    }
}

#[test]
fn dotnet_names_the_project() {
    let test = "class SumTests {\n  [Fact]\n  public void Adds() { Sum.Add(); }\n}\n";
    let files = [
        ("src/All.sln", ""),
        ("src/Sum.cs", "public class Sum { public static void Add() {} }\n"),
        ("src/Checks/Checks.csproj", "<Project/>"),
        ("src/Checks/Unit/SumTests.cs", test),
    ];
    check_run(&files, "Add", &["dotnet test src/Checks/Checks.csproj --filter 'FullyQualifiedName~Adds'"]);
}

#[test]
fn django_runs_a_test_with_a_base_of_the_repos_own() {
    let files = [
        LIBRARY,
        ("manage.py", ""),
        ("requirements.txt", "pytest\n"),
        ("shop/base.py", "from django.test import TestCase\nclass Base(TestCase): ...\n"),
        (
            "shop/tests.py",
            "import lib\nfrom .base import Base\nclass Checks:\n    def test_a(self): lib.core()\nclass Shop(Checks, Base): ...\n",
        ),
    ];
    check_run(&files, "core", &["python manage.py test shop.tests.Shop"]);
}

#[test]
fn pytest_is_given_no_class_that_it_does_not_collect() {
    let tests = "import lib
class TestClient:
    def __init__(self): ...
    def test_connection(self): lib.core()
class TestBase:
    __test__ = False
    def test_shared(self): lib.core()
class TestDisk(TestBase):
    __test__ = True
class TestSettings:
    value = lib.core()
";
    check_run(&[LIBRARY, ("test_a.py", tests)], "core", &["python -m pytest test_a.py"]);
}

#[test]
fn a_javascript_test_goes_to_the_script_whose_configuration_takes_it() {
    let package = r#"{"scripts": {"test": "jest", "test:e2e": "jest --config ./test/jest-e2e.json"},
                      "jest": {"rootDir": "src", "testRegex": ".*\\.spec\\.ts$"}}"#;
    let test = "import { add } from '../src/add';\nit('adds', () => add());\n";
    let files = [
        ("package.json", package),
        ("test/jest-e2e.json", r#"{"rootDir": ".", "testRegex": ".e2e-spec.ts$"}"#),
        ("src/add.ts", "export function add() {}\n"),
        ("src/add.spec.ts", test),
        ("test/app.e2e-spec.ts", test),
        ("test/old.test.ts", test),
    ];
    let tests = tests_of(&files, "add");
    let end_to_end = "npx jest --config ./test/jest-e2e.json --runTestsByPath test/app.e2e-spec.ts";
    assert_eq!(tests["run"], json!(["npx jest --runTestsByPath src/add.spec.ts", end_to_end]));
    assert!(tests["notes"][0].as_str().unwrap().contains("test/old.test.ts: their runner's configuration"), "{tests}");
}

#[test]
fn playwright_runs_its_own_tests_beside_vitest() {
    let test =
        |from| format!("import {{ test }} from '{from}';\nimport {{ add }} from '../add';\ntest('a', () => add());\n");
    let files = [
        ("package.json", r#"{"scripts": {"test": "vitest"}, "devDependencies": {"@playwright/test": "1"}}"#),
        ("playwright.config.ts", "export default defineConfig({ testDir: './e2e' });\n"),
        ("add.ts", "export function add() {}\n"),
        ("e2e/a.spec.ts", &test("@playwright/test")),
        ("e2e/b.spec.ts", &test("./fixtures")),
        ("unit/c.spec.ts", &test("vitest")),
    ];
    check_run(&files, "add", &["npx playwright test e2e/a.spec.ts e2e/b.spec.ts", "npx vitest run unit/c.spec.ts"]);
}

#[test]
fn a_test_is_known_by_its_role_and_not_by_a_likeness_of_names() {
    let files = [
        ("pom.xml", ""),
        ("src/main/java/Sum.java", "class Sum { static void add() {} }\n"),
        ("src/main/java/ABTest.java", "class ABTest extends Trial { void testVariant() { Sum.add(); } }\n"),
        (
            "src/test/java/Checks.java",
            "class Checks {\n  @BeforeEach void fill() { Sum.add(); }\n  @Test void one() {}\n}\n",
        ),
    ];
    assert_eq!(column(&tests_of(&files, "add")["nearest"], "symbol"), ["Checks"]);
    let files = [
        ("Sum.cs", "class Sum { public static void Add() {} }\n"),
        ("ABTest.cs", "class ABTest { void Pick() { Sum.Add(); } }\n"),
        ("Checks.cs", "class Checks { [Trait(\"a\", \"b\"), Fact] public void Adds() { Sum.Add(); } }\n"),
    ];
    assert_eq!(column(&tests_of(&files, "Add")["nearest"], "symbol"), ["Checks.Adds"]);
}
