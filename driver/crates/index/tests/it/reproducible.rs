//! One tree gives one graph, whatever edits led to it and however many threads built it.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use fastrand::Rng;
use graphify_index::{BuildOptions, Direction, Refresh};

use crate::repo::Repo;

const MODULES: usize = 7;

type Files = BTreeMap<String, String>;

/// A module that defines, imports, extends and calls names from a small pool, so that edits keep changing what the
/// other modules' references mean.
fn random_file(rng: &mut Rng) -> (String, String) {
    let language = rng.usize(..6);
    let mut text = String::new();
    for _ in 0..rng.usize(3..12) {
        let (m, a, b) = (rng.usize(..MODULES), rng.usize(..4), rng.usize(..4));
        let choices = match language {
            0 => [
                format!("from m{m} import f{a}, C{b}\n"),
                format!("from m{m} import *\n"),
                format!("def f{a}():\n    return f{b}()\n"),
                format!("def f{a}():\n    return C{b}()\n"),
                format!("class C{a}(C{b}):\n    def run{b}(self):\n        self.run{a}()\n"),
                format!(
                    "from p{b} import make\ndef use{a}(x):\n    f{a}().run{b}()\n    x.run{a}()\n    make(C{a}).run{b}()\n"
                ),
            ],
            1 => [
                format!("import {{ f{a}, C{b} }} from './m{m}';\n"),
                format!("export * from './m{m}';\n"),
                format!("export function f{a}() {{ return f{b}(); }}\n"),
                format!("export function f{a}() {{ return new C{b}(); }}\n"),
                format!("export class C{a} extends C{b} {{ run{b}() {{ this.run{a}(); }} }}\n"),
                format!(
                    "import {{ make }} from 'p{b}';\nfunction use{a}(x) {{ f{a}().run{b}(); x.run{a}(); make(C{a}).run{b}(); }}\n"
                ),
            ],
            2 => [
                format!("type C{a} struct {{ C{b} }}\n"),
                format!("type I{a} interface {{ run{b}() }}\n"),
                format!("func f{a}() C{b} {{ return f{b}() }}\n"),
                format!("func (c C{a}) run{b}() {{ c.run{a}() }}\n"),
                format!("var v{a} = f{b}()\n"),
                format!("func use{a}(x I{b}) {{ v{a}.run{b}(); x.run{a}() }}\n"),
            ],
            3 => [
                format!("import static p.C{a}.*;\n"),
                format!("class C{a} extends C{b} {{ void run{b}() {{ run{a}(); }} }}\n"),
                format!("class C{a} {{ static C{b} f{b}() {{ return new C{b}(); }} }}\n"),
                format!("class C{a} implements I{b} {{ void run{b}(int x) {{ }} }}\n"),
                format!("interface I{a} {{ void run{b}(); }}\n"),
                format!("class Use{m} {{ void use(C{a} x) {{ f{a}().run{b}(); x.run{a}(1); }} }}\n"),
            ],
            4 => [
                format!("#include \"m{m}.h\"\n"),
                format!("#define f{a}() f{b}()\n"),
                format!("int f{a}(void);\n"),
                format!("int f{a}(void) {{ return f{b}(); }}\n"),
                format!("static int f{a}(void) {{ return f{b}(); }}\n"),
                format!("void use{a}(struct s *x) {{ f{a}(); x->f{b}(); }}\n"),
            ],
            _ => [
                format!("use crate::m{m}::{{f{a}, C{b}}};\n"),
                format!("pub use crate::m{m}::*;\n"),
                format!("pub fn f{a}() -> C{b} {{ f{b}() }}\n"),
                format!("pub struct C{a};\n"),
                format!("impl C{a} {{ pub fn run{b}(&self) {{ self.run{a}() }} }}\n"),
                format!("fn use{a}() {{ f{a}().run{b}(); }}\n"),
            ],
        };
        text += &choices[rng.usize(..choices.len())];
    }
    let module = rng.usize(..MODULES);
    match language {
        0 => (format!("m{module}.py"), text),
        1 => (format!("m{module}.ts"), text),
        2 => (format!("m{module}.go"), format!("package p\n{text}")),
        3 => (format!("p/M{module}.java"), format!("package p;\n{text}")),
        4 => (format!("m{module}.{}", if rng.bool() { "c" } else { "h" }), text),
        _ => (format!("src/m{module}.rs"), text),
    }
}

/// A version of an installed package, whose `make` gives an instance of its argument or does not say what it gives.
fn random_package(rng: &mut Rng) -> (String, String) {
    let (package, result) = (rng.usize(..4), if rng.bool() { "T" } else { "Other" });
    match rng.bool() {
        true => (
            format!("node_modules/p{package}/index.d.ts"),
            format!("export function make<T>(kind: new () => T): {result};\n"),
        ),
        false => (
            format!(".venv/lib/python3.12/site-packages/p{package}.py"),
            format!("def make[T](kind: type[T]) -> {result}: ...\n"),
        ),
    }
}

fn random_tree(rng: &mut Rng) -> Files {
    let mut files: Files = (0..80).map(|_| random_file(rng)).collect();
    files.extend((0..4).map(|_| random_package(rng)));
    files.insert(".venv/pyvenv.cfg".into(), "version = 3.12\n".into());
    files.insert(".gitignore".into(), "node_modules\n.venv\n".into());
    files.insert("Cargo.toml".into(), "[package]\nname = \"sample\"\n".into());
    files.insert("src/lib.rs".into(), (0..MODULES).map(|m| format!("pub mod m{m};\n")).collect());
    files
}

fn edit(rng: &mut Rng, repo: &Repo, files: &mut Files) {
    let (path, mut text) = if rng.u8(..4) == 0 { random_package(rng) } else { random_file(rng) };
    let other = rng.choice(files.keys()).filter(|path| *path != ".gitignore").cloned();
    match (rng.u8(..6), other) {
        (0, Some(deleted)) => {
            files.remove(&deleted);
            return repo.remove(&deleted);
        }
        (1, Some(renamed)) => {
            text = files.remove(&renamed).unwrap();
            repo.remove(&renamed);
        }
        (2 | 3, _) => {
            text = format!("{}\n{}", text.lines().next().unwrap(), files.get(&path).map_or("", String::as_str))
        }
        _ => {}
    }
    repo.write(&path, &text);
    files.insert(path, text);
}

fn cold(files: &Files, threads: usize) -> Repo {
    let repo = Repo::new(&files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect::<Vec<_>>());
    repo.index.build(&BuildOptions { threads: NonZeroUsize::new(threads), ..BuildOptions::default() }).unwrap();
    repo
}

/// What queries see and the exports do not hold: degrees, ranks, every call site and the possible callers.
fn answers(repo: &Repo) -> Vec<String> {
    let graph = repo.graph();
    let mut lines = vec![format!("{:?} {:?}", graph.summary().call_sites, graph.summary().hubs)];
    for node in graph.top_nodes(usize::MAX).unwrap() {
        let possible = graph.possible_callers(&node, 0).unwrap().total;
        let rank = graph.degree_rank(&node).unwrap();
        lines.push(format!("{} {} {} {rank} {possible}", node.export_id(), node.degree, node.uses));
        for edge in graph.edges(node.id, Direction::Out).unwrap() {
            let target = graph.node(edge.target).unwrap().export_id();
            lines.push(format!("{:?} {:?} {target} {}:{}", edge.relation, edge.confidence, edge.path, edge.line));
        }
    }
    lines
}

#[track_caller]
fn assert_same_lines<'a>(left: impl Iterator<Item = &'a str>, right: impl Iterator<Item = &'a str>, context: &str) {
    let (left, right): (Vec<_>, Vec<_>) = (left.collect(), right.collect());
    let only = |a: &[&'a str], b: &[&str]| a.iter().copied().filter(|line| !b.contains(line)).collect::<Vec<_>>();
    assert!(left == right, "{context}: only left {:#?}, only right {:#?}", only(&left, &right), only(&right, &left));
}

#[track_caller]
fn assert_same_exports(left: &Repo, right: &Repo, context: &str) {
    assert_same_lines(left.exports().concat().split('\n'), right.exports().concat().split('\n'), context);
}

#[test]
fn any_edits_give_the_graph_of_a_cold_build() {
    for seed in 0..6 {
        let mut rng = Rng::with_seed(seed);
        let mut files = random_tree(&mut rng);
        let repo = cold(&files, 2);
        for step in 0..10 {
            for _ in 0..rng.usize(1..7) {
                edit(&mut rng, &repo, &mut files);
            }
            let (fresh, context) = (cold(&files, 2), format!("seed {seed}, step {step}"));
            if rng.bool() {
                assert!(!matches!(repo.refresh(), Refresh::Stale(_)));
            } else {
                repo.build();
                assert_same_exports(&repo, &fresh, &context);
            }
            let (ours, theirs) = (answers(&repo), answers(&fresh));
            assert_same_lines(ours.iter().map(String::as_str), theirs.iter().map(String::as_str), &context);
        }
    }
}

#[test]
fn the_order_in_which_files_arrive_changes_nothing() {
    for seed in 0..3 {
        let mut rng = Rng::with_seed(seed);
        let files = random_tree(&mut rng);
        let mut shuffled: Vec<_> = files.iter().collect();
        rng.shuffle(&mut shuffled);
        let repo = Repo::new(&[]);
        for batch in shuffled.chunks(5) {
            batch.iter().for_each(|(path, text)| repo.write(path, text));
            repo.build();
        }
        assert_same_exports(&repo, &cold(&files, 2), &format!("seed {seed}"));
    }
}

#[test]
fn one_thread_and_eight_give_the_same_bytes() {
    for seed in 0..6 {
        let files = random_tree(&mut Rng::with_seed(seed));
        let (one, eight) = (cold(&files, 1), cold(&files, 8));
        assert!(one.graph().summary().call_sites.resolved > 0);
        assert_same_exports(&one, &eight, &format!("seed {seed}"));
    }
}
