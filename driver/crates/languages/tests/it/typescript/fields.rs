//! Fields, properties and enum members, and the code that reads and writes them.

use super::check_speakers;
use crate::repo::{Repo, check_calls};
use graphify_facts::{Kind, Relation};

/// Checks that `target` is a field or a property, and which definitions refer to it.
#[track_caller]
fn check_users(files: &str, target: &str, expected: &[&str]) {
    let repo = Repo::new(files);
    assert!(matches!(repo.symbol(target.trim_end_matches("#1")).kind, Kind::Field | Kind::Property));
    let edges = repo.edges(&[Relation::References]);
    let users = edges.iter().filter(|edge| edge.ends_with(&format!("references {target}")));
    assert_eq!(users.filter_map(|edge| edge.split(' ').next()).collect::<Vec<_>>(), expected);
}

#[test]
fn a_field_is_read_written_destructured_and_set_by_a_literal() {
    for declaration in
        ["class Page { title: string }", "interface Page { title: string }", "type Page = { title: string }"]
    {
        let files = format!(
            "//- a.tsx\nexport {declaration}
            interface Other {{ title: string }}
            function Card(props: Page) {{}}
            function a(page: Page) {{ return page.title }}
            function b(page: Page) {{ page.title += '!' }}
            function c({{ title }}: Page) {{}}
            function d(): Page {{ return {{ title: '' }} }}
            function e() {{ return <Card title='' /> }}
            function other(it: Other, title: string) {{ it.title = title }}"
        );
        check_users(&files, "Page.title", &["a", "b", "c", "d", "e"]);
    }
}

#[test]
fn enum_members_and_parameter_properties_are_fields() {
    let files = "//- a.ts\nexport enum Mode { Read = 1, Write = 2, Both = Read | Write }
        class File { constructor(private mode = Mode.Read) {} can() { return this.mode } }";
    check_users(files, "Mode.Read", &["File.constructor", "Mode.Both"]);
    check_users(files, "File.mode", &["File.can"]);
}

#[test]
fn assignments_to_this_define_one_field() {
    let files = "//- a.js\nfunction Job() { this.size = 0 }
        Job.prototype.grow = function () { this.size = 1 };
        function read() { return new Job().size }";
    check_users(files, "Job.size", &["Job", "Job.grow", "read"]);
    assert_eq!(Repo::new(files).symbols().filter(|symbol| symbol.name == "size").count(), 1);
}

#[test]
fn only_a_write_runs_a_setter() {
    let files = "//- a.js\nclass Box { get size() {} set size(to) {} clear() { this.size = 0 } }
        function read() { return new Box().size }";
    check_users(files, "Box.size#1", &["Box.clear"]);
}

#[test]
fn a_decorator_and_an_initialiser_belong_to_their_member() {
    check_calls(
        "//- a.ts\nexport function mark(...all) {}\nfunction make() {}
        class A { @mark() size = make(); @mark(make()) run(@mark() first) {} }",
        "A.size -> mark \n A.size -> make \n A.run -> mark \n A.run -> make",
    );
}

#[test]
fn the_callee_says_what_is_an_assertion() {
    check_speakers(
        "a.ts",
        "import ensure from 'node:assert';
        function mustBeCat(pet: unknown): asserts pet is Cat {}
        function isCat(pet: unknown): pet is Cat { return true }
        function check(fact) { if (!fact) throw new Error() }
        function assertive(fact) {}
        function a(pet: Cat | Dog) { mustBeCat(pet); pet.speak() }
        function b(pet: Cat | Dog) { ensure(pet instanceof Dog); pet.speak() }
        function c(pet: Cat | Dog) { check(pet instanceof Dog); pet.speak() }
        function d(pet: Cat | Dog) { assertive(pet instanceof Dog); isCat(pet); pet.speak() }",
        "a ~> Cat, b ~> Dog, c ~> Dog, d ~> Cat, d ~> Dog",
    );
}
