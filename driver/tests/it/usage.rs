//! `usage`, `mentions` and `map --show`.

use serde_json::json;

use crate::repo::{Repo, column};

#[track_caller]
fn assert_usage(repo: &Repo, expected: &str, names: &[&str]) {
    for name in names {
        let reply = repo.json(&["explain", name]);
        assert_eq!(reply["usage"], expected, "{name}: {reply}");
        assert_eq!(reply.get("usage_reason").is_some(), expected == "possibly_used", "{name}");
    }
}

const STORIES: &[(&str, &str)] = &[
    (
        "m.py",
        r#"from web import Form, hook

class Story:
    def __init__(self): pass
    def __eq__(self, other): pass
    def byline(self): pass
    def title(self): pass
    def score(self): pass
    def forgotten(self):
        """Nothing calls forgotten."""
    def visit_link(self): pass
    def walk(self, kind):
        getattr(self, "visit_" + kind)()

class Draft:
    def title(self): pass

class Signup(Form):
    def clean(self): pass

@hook
def on_start():
    # forgotten() was called here.
    Story().walk(Draft().title())
    return {"order_by": "score"}

def spin(n):
    spin(n - 1)

def _hidden(): pass
"#,
    ),
    ("page.html", "<p>\n{{ story.byline }} story.bylines\n</p>\n"),
    ("README.md", "Call `forgotten` or `byline`.\n"),
];

#[test]
fn unused_needs_proof() {
    let repo = Repo::built(STORIES);
    assert_usage(&repo, "used", &["Story", "Story.__init__", "Story.walk", "Draft.title"]);
    let doubtful = [
        "Story.byline",
        "Story.score",
        "Story.visit_link",
        "Story.__eq__",
        "Signup",
        "Signup.clean",
        "on_start",
        "m.py",
    ];
    assert_usage(&repo, "possibly_used", &doubtful);
    assert_usage(&repo, "unused", &["Story.forgotten", "Story.title", "spin", "_hidden"]);
    assert_eq!(repo.json(&["explain", "on_start"])["entry"], "decorated");
    assert_eq!(repo.json(&["explain", "spin"])["exported"], true);
    assert!(repo.text(&["explain", "spin"]).contains("Unused in this repo. It is exported."));
}

#[test]
fn mentions_are_whole_words_and_prose_comes_last() {
    let repo = Repo::built(STORIES);
    let reply = repo.json(&["explain", "Story.byline"]);
    assert_eq!(column(&reply["mentions"], "site"), ["page.html:2", "README.md:1"]);
    assert_eq!(reply["mentions"][0]["code"], "{{ story.byline }} story.bylines");
    assert_eq!(column(&repo.json(&["explain", "Story.score"])["mentions"], "site"), ["m.py:25"]);
    assert_eq!(column(&repo.json(&["explain", "forgotten"])["mentions"], "site"), ["README.md:1"]);

    repo.write("jobs.yml", "run: spin\n");
    repo.write("other.py", "NEXT = 'walk'\n");
    assert_usage(&repo, "possibly_used", &["spin"]);
    assert_eq!(column(&repo.json(&["explain", "walk"])["mentions"], "site"), ["other.py:1"]);
}

#[test]
fn a_common_word_gets_a_count() {
    let repo = Repo::built(&[("m.py", "def get(): pass\n"), ("a.html", &"get it\n".repeat(150))]);
    let reply = repo.json(&["explain", "get"]);
    assert_eq!(column(&reply["mentions"], "site").len(), 3);
    assert_eq!((&reply["omitted"][0]["list"], &reply["omitted"][0]["count"]), (&json!("mentions"), &json!(147)));
    assert_eq!(column(&repo.json(&["explain", "get", "--limit", "150"])["mentions"], "site").len(), 150);
}

#[test]
fn strings_are_told_from_comments_in_each_language() {
    let repo = Repo::built(&[
        (
            "a.rs",
            "pub fn target<'a>(_: &'a str) {}\n// target\nconst Q: char = '\"'; /* target */\nconst S: &str = \"a\ntarget\";\n",
        ),
        ("b.rb", "# target\nX = <<~SQL\n  target\nSQL\nY = :target\n"),
        ("c.php", "<p>{{ $a->target() }}</p>\n<?php // target\n$a = 'target'; ?>\n"),
        ("d.ts", "const r = /\\/*/; // target\nconst s = `\ntarget`; /* target */\n"),
        ("e.py", "'''target'''\nX = '''\ntarget'''\n"),
    ]);
    let reply = repo.json(&["explain", "target"]);
    let mut sites = column(&reply["mentions"], "site");
    sites.sort_unstable();
    assert_eq!(sites, ["a.rs:5", "b.rb:3", "b.rb:5", "c.php:1", "c.php:3", "d.ts:3", "e.py:3"]);
}

#[test]
fn a_use_may_come_through_a_base_a_member_or_another_spelling() {
    let shapes = "interface Shape { int area(); int sides(); }\n\
                  class Square implements Shape { public int area() { return 1; } public int sides() { return 4; } }\n\
                  class Maths { private Maths() {} static int twice(int n) { return n; } }\n\
                  class Owner { String getTelephone() { return null; } }\n\
                  class Lonely { Lonely self() { return new Lonely(); } }\n\
                  class App { int run(Shape shape) { return Maths.twice(shape.area()); } }\n";
    let repo = Repo::built(&[("App.java", shapes), ("owner.html", "<td th:text=\"*{telephone}\"></td>\n")]);
    assert_usage(&repo, "used", &["Square.area", "Maths"]);
    assert_usage(&repo, "possibly_used", &["Square.sides", "Shape.sides", "Maths.Maths", "Owner.getTelephone"]);
    assert_usage(&repo, "unused", &["Lonely"]);
}

#[test]
fn a_method_that_fits_an_interface_by_shape_is_not_unused() {
    let code = "interface Sink { drain(): void }\nclass Bucket { drain() {} }\nfunction run(sink: Sink) { sink.drain(); }\nrun(new Bucket());\n";
    assert_ne!(Repo::built(&[("a.ts", code)]).json(&["explain", "Bucket.drain"])["usage"], "unused");
}

#[test]
fn an_answer_names_the_files_that_were_not_wholly_read() {
    let repo = Repo::built(&[
        ("a.py", "def save(): pass\ndef other(): pass\n"),
        ("b.py", "from a import *\ndef broken(:\n    save(\n"),
        ("web/tsconfig.json", "{\"compilerOptions\": {"),
        ("web/a.ts", "export function paint() {}\n"),
    ]);
    let save = repo.json(&["explain", "save"]);
    assert_ne!(save["usage"], "unused");
    assert!(save["notices"][0].as_str().unwrap().contains("b.py was only partly read (line 2: syntax"), "{save}");
    assert!(repo.json(&["explain", "other"]).get("notices").is_none());
    assert!(repo.text(&["explain", "paint"]).contains("web/tsconfig.json"));
    assert!(repo.text(&["path", "other", "save"]).contains("b.py"));
    assert!(repo.text(&["map", "b.py"]).contains("partly read"));

    repo.write("huge.py", &"x = 1\n".repeat(2 << 20));
    assert_usage(&repo, "possibly_used", &["other"]);
    assert!(repo.text(&["explain", "other"]).contains("huge.py was skipped"));
}

#[test]
fn a_map_lists_what_is_unused_and_the_entries() {
    let repo = Repo::built(STORIES);
    let reply = repo.json(&["map", "--show", "unused"]);
    let mut unused = column(&reply["unused"], "symbol");
    unused.sort_unstable();
    assert_eq!(unused, ["Story.forgotten", "Story.title", "_hidden", "spin"]);
    let cut = repo.json(&["map", "--show", "unused", "--budget", "20"]);
    assert_eq!((&cut["count"], &cut["omitted"][0]["count"]), (&json!(4), &json!(3)));

    let entries = repo.json(&["map", "--show", "entries"]);
    assert_eq!(column(&entries["entries"], "symbol"), ["on_start", "Signup", "Signup.clean"]);
    assert_eq!(repo.run(&["map", "--show", "unused", "--focus", "spin"]).status.code(), Some(2));
}

#[test]
fn a_map_lists_the_cycles_of_imports() {
    let repo = Repo::built(&[
        ("a.py", "import b\n"),
        ("b.py", "import leaf\nfrom c import f\n"),
        ("c.py", "import a\ndef f(): pass\n"),
        ("leaf.py", ""),
        ("web/x.ts", "import './y';\n"),
        ("web/y.ts", "import './x';\n"),
        ("src/lib.rs", "mod inner;\npub struct T;\n"),
        ("src/inner.rs", "use super::T;\n"),
    ]);
    let (python, web) = (json!(["a.py:1", "b.py:2", "c.py:1"]), json!(["web/x.ts:1", "web/y.ts:1"]));
    let cycles = json!([{"files": 3, "imports": python}, {"files": 2, "imports": web}]);
    assert_eq!(repo.json(&["map", "--show", "cycles"])["cycles"], cycles);
    assert_eq!(repo.json(&["map", "web", "--show", "cycles"])["cycles"], json!([cycles[1]]));
}

#[test]
fn a_name_that_a_macro_pastes_together_may_be_used() {
    let repo = Repo::built(&[("a.c", "static void cmd_stop(void) {}\n"), ("b.h", "#define RUN(name) cmd_##name()\n")]);
    assert_usage(&repo, "possibly_used", &["cmd_stop"]);
}

#[test]
fn a_library_may_call_the_methods_of_a_class_that_it_is_given() {
    let text = "from lib import register\nclass Slug:\n    def to_url(self): pass\nregister(Slug)\n\
                class Basic:\n    def get_user(self): pass\nclass ByEmail(Basic): pass\nBACKENDS = ['m.ByEmail']\n\
                class Own:\n    def spare(self): pass\nOwn()\n";
    let repo = Repo::built(&[("m.py", text)]);
    assert_usage(&repo, "possibly_used", &["Slug.to_url", "Basic.get_user"]);
    assert_usage(&repo, "unused", &["Own.spare"]);
}

#[test]
fn what_a_tool_or_another_build_reads_is_not_unused() {
    let repo = Repo::built(&[
        ("package.json", r#"{"scripts": {"migrate": "orm --source=src/data-source.ts"}}"#),
        ("src/data-source.ts", "export const Source = {};\n"),
        ("src/spare.ts", "export const Spare = {};\n"),
        ("src/globals.d.ts", "interface Window { player: string }\n"),
        ("Unique.java", "public @interface Unique { Class<?>[] groups() default {}; }\n"),
        ("bin/rails", "#!/usr/bin/env ruby\nAPP_PATH = 'config/application'\n"),
        ("flags_fast.go", "//go:build !race\n\npackage a\nvar flags = 1\nfunc Flags() int { return flags }\n"),
        ("flags_race.go", "//go:build race\n\npackage a\nvar flags = 2\n"),
    ]);
    assert_usage(&repo, "possibly_used", &["Source", "Window", "Unique.groups", "APP_PATH", "flags_race.go::flags"]);
    assert_usage(&repo, "unused", &["Spare"]);
}

#[test]
fn a_table_of_data_that_is_too_large_to_read_raises_no_doubt() {
    let repo = Repo::built(&[("a.py", "def spare(): pass\n"), ("rows.json", &format!("[{}1]", "1,".repeat(6 << 20)))]);
    let reply = repo.json(&["explain", "spare"]);
    assert_eq!((&reply["usage"], reply.get("notices")), (&json!("unused"), None));
}

#[test]
fn a_definition_that_has_no_name_yet_is_not_looked_for_inside_a_character() {
    let repo = Repo::built(&[("a.py", "def deliver(letter):\n    def(letter)\n"), ("menu.html", "café deliver")]);
    assert_eq!(column(&repo.json(&["impact", "a.py::deliver"])["mentions"], "site"), ["menu.html:1"]);
}
