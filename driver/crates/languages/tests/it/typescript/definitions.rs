//! Spans, signatures and docs, and what is left of a file that does not parse.

use crate::repo::Repo;
use graphify_facts::{Kind, Relation};

#[test]
fn spans_signatures_and_docs() {
    let repo = Repo::new(
        "//- a.ts
/** Keeps things. */
@sealed
export class Store<T> extends Base {
  /** How many. */
  get size(): number { return 0 }
}
/** Doubles. */
export const twice = async (
  n: number,
) => {
  return n * 2;
};
/** Picks. */
function pick(a: string): string;
function pick(a: any) {}
export const LIMIT: number = 3;",
    );
    let described = |name| {
        let it = repo.symbol(name);
        (it.kind, [it.start_line, it.line, it.end_line], it.signature.trim(), it.doc.as_str())
    };
    assert_eq!(described("Store"), (Kind::Class, [2, 3, 6], "export class Store<T> extends Base", "Keeps things."));
    assert_eq!(described("Store.size"), (Kind::Property, [5, 5, 5], "get size(): number", "How many."));
    assert_eq!(
        described("twice"),
        (Kind::Function, [8, 8, 12], "export const twice = async (n: number) =>", "Doubles.")
    );
    assert_eq!(described("pick"), (Kind::Function, [15, 15, 15], "function pick(a: any)", "Picks."));
    assert_eq!(described("LIMIT"), (Kind::Constant, [16, 16, 16], "export const LIMIT: number", ""));
}

/// Checks that `middle` costs nothing of the functions around it, and says whether it was reported.
#[track_caller]
fn is_reported(file: &str, middle: &str) -> bool {
    let repo =
        Repo::new(&format!("//- {file}\nfunction before() {{}}\n{middle}\nfunction after() {{\n  before();\n}}\n"));
    assert!(repo.edges(&[Relation::Calls]).contains("after -> before"), "{middle:.60}: {:?}", repo.problems());
    !repo.problems().is_empty()
}

#[test]
fn a_syntax_error_costs_only_its_statement() {
    for broken in [
        "function typing() {\n  const a = +* 2;\n}",
        "function typing() {\n  call(a,\n}",
        "function typing() {\n  é.\n}",
        "function typing() {\n  if (a) {\n}",
        "function typing(a, {\n",
        "class A {\n  m( {\n  }\n}",
        "const a = 'unclosed;",
        "const a = `unclosed;",
        "}",
        "<<<<<<< ours\nlet a = 1;\n=======\nlet a = 2;\n>>>>>>> theirs",
    ] {
        assert!(is_reported("a.ts", broken), "{broken}");
    }
}

#[test]
fn deep_nesting_is_left_out() {
    let nest = |open: &str, inner: &str, close: &str| [&open.repeat(30_000), inner, &close.repeat(30_000)].concat();
    for (file, deep) in [
        ("a.js", format!("x = {};", nest("(", "1", ")"))),
        ("a.js", format!("x = {};", nest("[{a:", "1", "}]"))),
        ("a.js", format!("x = {};", nest("!", "1", ""))),
        ("a.js", format!("x = {};", nest("a=>", "1", ""))),
        ("a.js", format!("x = {};", nest("a?b:", "1", ""))),
        ("a.js", format!("x = a{};", nest(".b()", "", ""))),
        ("a.js", format!("x = {};", nest("<a>", "", "</a>"))),
        ("a.js", format!("x = {};", nest("new ", "a", ""))),
        ("a.js", nest("if (a) ", ";", "")),
        ("a.ts", format!("type A = {};", nest("B<", "C", ">"))),
    ] {
        assert!(is_reported(file, &deep), "{deep:.20}");
    }
}

#[test]
fn long_chains_are_read_whole() {
    assert!(!is_reported("a.js", &format!("x = a{};", " && b + 1".repeat(10_000))));
    assert!(!is_reported("a.js", &format!("{} {{}}", "if (a.b === 'c') {} else ".repeat(5_000))));
}

#[test]
fn a_long_else_if_chain_keeps_what_each_link_assigns() {
    let links = "else if (a) other = 1;".repeat(200);
    let code =
        format!("function f() {{ let pet, other; if (a) pet = new Cat(); {links} else pet = new Dog(); pet.speak() }}");
    super::check_speakers("main.js", &code, "f ~> Cat, f ~> Dog");
}

#[test]
fn flow_annotations_are_read_as_typescript() {
    let repo = Repo::new("//- a.js\n// @flow\nfunction a(n: number): void {}\nfunction b() { a(1) }");
    assert!(repo.edges(&[Relation::Calls]).contains("b -> a"));
}
