//! `impact` for a diff that changes a parameter list.

use serde_json::json;

use crate::repo::{Repo, column};

/// Replaces `old` by `new` in the one file, and expects the lines that are broken and those that only may be.
#[track_caller]
fn check(path: &str, text: &str, (old, new): (&str, &str), broken: &[u32], tolerated: &[u32]) {
    let repo = Repo::committed(&[(path, text)]);
    repo.replace(path, old, new);
    let impact = repo.json(&["impact"]);
    let sites: Vec<_> = broken.iter().map(|line| format!("{path}:{line}")).collect();
    assert_eq!(column(&impact["broken"], "site"), sites, "{path}: {impact}");
    let possible = impact["possible"].as_array().into_iter().flatten().filter(|row| row["problem"].is_string());
    assert_eq!(json!(possible.map(|row| &row["line"]).collect::<Vec<_>>()), json!(tolerated), "{path}: {impact}");
}

#[test]
fn the_change_and_the_problem_are_named() {
    let caller = ("a.py", "from core import save\ndef step():\n    save(1)\n");
    let repo = Repo::committed(&[("core.py", "def save(row): pass\n"), caller]);
    repo.replace("core.py", "row", "row, table");
    let impact = repo.json(&["impact"]);
    assert_eq!(impact["changed"][0]["change"], "signature");
    let row = json!({"symbol": "step", "site": "a.py:3", "code": "save(1)", "missing": "save", "problem": "missing_argument"});
    assert_eq!(impact["broken"], json!([row]));
    assert!(repo.text(&["impact"]).contains("step passes too few arguments to save"));
}

#[test]
fn python_checks_labels_and_spares_spreads_and_defaults() {
    let text = "def save(row): pass\nsave(1)\nsave(row=1)\nsave(*xs)\nsave(**kw)\n";
    check("a.py", text, ("(row)", "(row, table)"), &[2, 3], &[]);
    check("a.py", text, ("(row)", "(row, table=1)"), &[], &[]);
    check("a.py", text, ("(row)", "(row, *, table)"), &[2, 3], &[]);
    check("a.py", text, ("(row)", "(item)"), &[3], &[]);
    check("a.py", text, ("(row)", "(*, row)"), &[2], &[]);
    check("a.py", text, ("def save(row)", "@inject\ndef save(db, row)"), &[], &[3, 4]);
    let text = "class A:\n    def __init__(self): pass\n    def f(self, x): pass\nclass B(A): pass\na = B()\na.f(1)\nA.f(a, 1)\n";
    check("a.py", text, ("__(self)", "__(self, x)"), &[5], &[]);
    check("a.py", text, ("f(self, x)", "f(self)"), &[6, 7], &[]);
}

#[test]
fn a_new_parameter_breaks_the_calls_in_each_strict_language() {
    for (path, text, old, new) in [
        ("a.ts", "function f(a: number) {}\nf(1);\nf(...xs);\n", "a: number", "a: number, b: number"),
        ("a.go", "package a; func f(a int) {}\nfunc g() { f(1) }\n", "a int", "a, b int"),
        ("a.rs", "fn f(a: u8) {}\nfn g() { f(1) }\n", "a: u8", "a: u8, b: u8"),
        (
            "A.java",
            "class A { void f(int a) {} void f() {}\nvoid g() { f(1); }\nvoid h() { f(); } }\n",
            "int a",
            "int a, int b",
        ),
        ("a.kt", "fun f(a: Int) {}\nfun g() { f(1) }\n", "a: Int", "a: Int, b: Int"),
        ("a.scala", "object A { def f(a: Int) = 1\ndef g() = f(1) }\n", "a: Int", "a: Int, b: Int"),
        ("A.cs", "class A { void F(int a) {}\nvoid G() { F(1); } }\n", "int a", "int a, int b"),
        ("a.swift", "func f(a: Int) {}\nfunc g() { f(a: 1) }\n", "a: Int", "a: Int, b: Int"),
        ("a.dart", "void f(int a) {}\nvoid g() { f(1); }\n", "int a", "int a, {required int b}"),
        ("a.php", "<?php function f($a) {}\nf(1);\nf(...$xs);\n", "$a", "$a, $b"),
        ("a.rb", "def f(a); end\nf(1) { 2 }\nf(*xs)\n", "(a)", "(a, b:)"),
        ("a.c", "void f(void) {}\nvoid g(void) { f(); }\n", "f(void)", "f(int a)"),
        ("a.cpp", "void f(int a) {}\nvoid g() { f(1); }\n", "int a", "int a, int b"),
        ("a.R", "f <- function(a, b) a\nf(1, 2)\nf(1)\n", "a, b", "a"),
    ] {
        check(path, text, (old, new), &[2], &[]);
    }
}

#[test]
fn what_a_language_allows_is_not_broken() {
    check("a.js", "function f(a) {}\nf(1);\n", ("(a)", "(a, b)"), &[], &[2]);
    check("a.lua", "local function f(a) end\nf(1)\n", ("(a)", "()"), &[], &[2]);
    check("a.php", "<?php function f($a) {}\nf(1);\n", ("$a", ""), &[], &[2]);
    check("a.tsx", "function F(props: P) {}\nconst x = <F />;\n", ("props: P", ""), &[], &[]);
    check("a.rb", "def f(a: 1, b: 2); end\nf(a: 1, b: 2)\n", ("(a: 1, b: 2)", "(options)"), &[], &[]);
    check("a.c", "void f(int a) {}\nvoid g(void) { f(1); }\n", ("int a", "int a, ..."), &[], &[]);
    check("A.java", "class A { void f(int a) {}\nvoid g() { f(1); } }\n", ("void f", "void f() {} void f"), &[], &[]);
}

#[test]
fn what_is_called_without_an_edge_is_never_said_to_be_unbroken() {
    let money = "class Money:\n    def __add__(self, other): pass\ndef sum(a: Money):\n    return a + a\n";
    let script = "fn load_all() {}\nmacro_rules! wire { ($($t:tt)*) => {} }\nwire! { start => load_all }\n";
    for (path, text, old, new, notice) in [
        ("m.py", money, "__add__", "add", "The language calls Money.__add__"),
        (
            "m.cpp",
            "struct V { int operator+(V o) { return 1; } };\nint f(V v) { return v + v; }\n",
            "operator+",
            "plus",
            "The language calls",
        ),
        ("m.rs", script, "fn load_all", "fn load_each", "load_all"),
    ] {
        let repo = Repo::committed(&[(path, text)]);
        repo.replace(path, old, new);
        let impact = repo.json(&["impact"]);
        let is_doubted = impact["may_be_broken"] == true && impact["notices"].to_string().contains(notice);
        assert!(is_doubted || impact["broken"] != serde_json::json!([]), "{impact}");
    }
}
