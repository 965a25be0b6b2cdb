use crate::repo::{Repo, check};
use graphify_facts::{Kind, Relation};

#[test]
fn a_definition_has_its_span_signature_and_doc() {
    let repo = Repo::new(
        "//- src/lib.rs
//! Tides.

/// Before.
#[derive(Debug)]
/// After.
pub struct Gauge(u8);

impl Gauge {
    /// Reads it.
    pub async fn read(
        &self,
        depth: u8,
    ) -> u8 {
        depth
    }
}
pub const LIMIT: u8 = 3;
",
    );
    let (gauge, read) = (repo.symbol("Gauge"), repo.symbol("Gauge.read"));
    assert_eq!(repo.symbol("lib.rs").doc, "Tides.");
    assert_eq!((gauge.start_line, gauge.line, gauge.end_line, &*gauge.doc), (4, 6, 6, "Before.\nAfter."));
    assert_eq!(gauge.signature, "pub struct Gauge(u8)");
    assert_eq!((read.kind, read.start_line, read.end_line, &*read.doc), (Kind::Method, 10, 15, "Reads it."));
    assert_eq!(read.signature, "pub async fn read(&self, depth: u8) -> u8");
    assert_eq!(repo.symbol("LIMIT").signature, "pub const LIMIT: u8");
}

#[test]
fn attributes_mark_tests() {
    let repo = Repo::new(
        "//- src/lib.rs
        #[cfg(not(test))] fn real() {}
        #[tokio::test(flavor = \"x\")] async fn runs() {}
        #[cfg(all(test, unix))] mod checks { fn fixture() {} }",
    );
    let tests: Vec<_> = repo.symbols().filter(|symbol| symbol.is_test).map(|symbol| &*symbol.qualified).collect();
    assert_eq!(tests, ["runs", "checks", "checks.fixture"]);
}

#[test]
fn impls_implement_and_override() {
    check(
        "//- src/lib.rs
        trait Named { fn name(&self); }
        trait Pet: Named {}
        struct Cat;
        impl Cat { fn name(&self) {} }
        impl Named for Cat { fn name(&self) {} }",
        &[Relation::Inherits, Relation::Implements, Relation::Overrides],
        "Pet inherits Named
        Cat implements Named
        Cat.name#1 overrides Named.name",
    );
}

#[test]
fn uses_that_are_no_calls_are_references() {
    check(
        "//- src/lib.rs
        const LIMIT: u8 = 1;
        struct Unit;
        struct Point { x: u8 }
        enum Mode { Fast }
        fn double(x: u8) -> u8 { x }
        impl Point { fn origin() -> Self { Self { x: 0 } } }
        fn run(point: Point) { let _ = (Some(LIMIT).map(double), Unit, Mode::Fast); }",
        &[Relation::References],
        "Point.origin references Point
        run references Point
        run references LIMIT
        run references double
        run references Unit
        run references Mode
        run references Mode.Fast
        Point.origin references Point.x",
    );
}

#[test]
fn a_syntax_error_costs_only_its_own_item() {
    let repo = Repo::new("//- src/lib.rs\nfn a() {}\nfn broken() { let = ; }\ncfg_x! { fn b() { a() } }\n");
    assert_eq!(repo.problems().iter().map(|problem| problem.line).collect::<Vec<_>>(), [2]);
    assert_eq!(Vec::from_iter(repo.edges(&[Relation::Calls])), ["b -> a"]);
}

#[test]
fn a_file_may_end_anywhere() {
    let text = "fn a() {}\nwrap! { fn é<'x>() { m!(a(), '\\'', r#\"}\"#, \"\\\"\"; /* /* */ */ vec!['é'; 1]) } }";
    for (end, _) in text.char_indices().skip("fn a() {}".len()) {
        let repo = Repo::new(&format!("//- src/lib.rs\n{}", &text[..end]));
        assert_eq!(repo.symbol("a").line, 1, "{}", &text[..end]);
        repo.resolutions();
    }
}

#[test]
fn deep_nesting_is_reported_and_long_chains_are_read() {
    for (open, close, depth) in [("(", ")", 5_000), ("m!(", ")", 100)] {
        let nested = format!("{}a(){}", open.repeat(depth), close.repeat(depth));
        let repo = Repo::new(&format!("//- src/lib.rs\nfn a() {{}} fn b() {{ {nested}; a() }}"));
        assert!(repo.problems()[0].message.contains("nested more than"));
        assert_eq!(Vec::from_iter(repo.edges(&[Relation::Calls])), ["b -> a"]);
    }
    let (sum, branches) = (" + 1".repeat(5_000), "if x {} else ".repeat(3_000));
    crate::repo::check_calls(
        &format!("//- src/lib.rs\nfn a() {{}} fn b() {{ a(){sum} }} fn c() {{ {branches} {{ a() }} }}"),
        "b -> a\nc -> a",
    );
}

#[test]
fn a_broken_manifest_is_reported() {
    let repo = Repo::new("//- Cargo.toml\n[package]\nname = \n");
    assert_eq!(repo.problems()[0].line, 2);
}

#[test]
fn fields_and_variants_are_used_in_expressions_literals_and_patterns() {
    crate::repo::check_data_uses(
        "//- src/lib.rs
        struct Entry { starred: bool, read: bool }
        struct Filter { starred: bool }
        enum State { Open, Closed(u8), Moved { to: u8 } }
        fn read(entry: &Entry) -> bool { entry.starred }
        fn write(filter: &mut Filter) { filter.starred = true; }
        fn build(read: bool, old: Entry) -> Entry { Entry { read, ..old } }
        fn unpack(Filter { starred }: Filter) {}
        fn test(state: State) { match state { State::Open => {} State::Closed(_) => {} State::Moved { to } => {} } }",
        "read -> Entry.starred\nwrite -> Filter.starred\nbuild -> Entry.read\nunpack -> Filter.starred
        test -> State.Open\ntest -> State.Closed\ntest -> State.Moved",
    );
}

#[test]
fn attributes_and_derives_that_hand_an_item_on_make_it_an_entry() {
    let files = r#"//- src/main.rs
        fn main() {}
        #[unsafe(no_mangle)] extern "C" fn exported() {}
        #[tauri::command] fn greet() {}
        #[inline] #[allow(dead_code)] fn idle() {}
        #[derive(Debug, serde::Deserialize)] struct Settings { #[serde(default = "one")] size: u8, name: String }
        #[derive(Debug, Clone)] struct Plain { size: u8 }
        fn one() -> u8 { 1 }
        implement!(Visitor { fn visit(&self) {} fn helper() {} });"#;
    let repo = crate::repo::Repo::new(files);
    assert_eq!(repo.entry_points(), ["main", "exported", "greet", "Settings.size", "Settings.name", "visit"]);
    assert!(repo.edges(&[graphify_facts::Relation::References]).contains("Settings.size references one"));
}

#[test]
fn a_call_of_a_field_reaches_the_function_that_was_stored() {
    crate::repo::check_calls(
        "//- src/lib.rs
        struct Command { run: fn() }
        fn build() {}
        fn make() -> Command { Command { run: build } }
        fn start(command: Command) { (command.run)() }
        fn each(action: fn()) { action(); (action)() }
        fn walk() { each(build) }",
        "make -> Command\nstart ~> build\nwalk -> each",
    );
}
