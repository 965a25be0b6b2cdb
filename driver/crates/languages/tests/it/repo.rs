//! A repo in memory, written as one string in which each file starts with a line `//- path`.

use graphify_facts::{Extraction, Facts, Problem, Relation, Symbol};
use graphify_languages::{Dialect, rules};
use graphify_resolve::{InMemory, Resolution, Resolver, SymbolId, Tally};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Asserts that the calls and instantiations are exactly these lines of `caller -> callee`, in any order.
///
/// A definition goes by its qualified name, after `path::` if several files define that, and before `#1` if it is a
/// second overload.
#[track_caller]
pub fn check_calls(files: &str, expected: &str) {
    check(files, &[Relation::Calls, Relation::Instantiates], expected);
}

/// [`check_calls`] for any relations. An edge that is no call reads `source relation target`.
#[track_caller]
pub fn check(files: &str, relations: &[Relation], expected: &str) {
    let repo = Repo::new(files);
    assert_eq!(repo.problems(), Vec::<&Problem>::new());
    let found = repo.edges(relations);
    let expected: BTreeSet<_> =
        expected.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect();
    let (missing, extra): (Vec<_>, Vec<_>) =
        (expected.difference(&found).collect(), found.difference(&expected).collect());
    assert!(missing.is_empty() && extra.is_empty(), "missing: {missing:#?}\nnot expected: {extra:#?}");
}

pub struct File {
    pub path: String,
    pub facts: Arc<Facts>,
    symbols: Vec<Symbol>,
    problems: Vec<Problem>,
}

pub struct Repo {
    pub files: Vec<File>,
    pub workspace: InMemory,
}

impl Repo {
    pub fn new(files: &str) -> Self {
        let mut files: Vec<_> = files.split("//- ").skip(1).map(read).collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Self { workspace: InMemory::new(files.iter().map(|file| (file.path.clone(), file.facts.clone()))), files }
    }

    /// The first definition with this qualified name.
    #[track_caller]
    pub fn symbol(&self, qualified: &str) -> &Symbol {
        self.symbols().find(|symbol| symbol.qualified == qualified).expect("a definition of that name")
    }

    pub fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        self.files.iter().flat_map(|file| &file.symbols)
    }

    pub fn problems(&self) -> Vec<&Problem> {
        self.files.iter().flat_map(|file| &file.problems).collect()
    }

    pub fn resolutions(&self) -> Vec<Resolution> {
        let resolver = Resolver::new(&self.workspace, rules);
        on_large_stack(|| self.workspace.ids().map(|file| resolver.resolve(file)).collect())
    }

    pub fn tally(&self) -> Tally {
        self.resolutions().iter().fold(Tally::default(), |sum, Resolution { tally, .. }| Tally {
            resolved: sum.resolved + tally.resolved,
            external: sum.external + tally.external,
            unknown: sum.unknown + tally.unknown,
        })
    }

    pub fn edges(&self, relations: &[Relation]) -> BTreeSet<String> {
        let edges = self.resolutions().into_iter().flat_map(|resolution| resolution.edges);
        let describe = |edge: graphify_resolve::Edge| {
            let is_call = matches!(edge.relation, Relation::Calls | Relation::Instantiates);
            let verb = if is_call { "->" } else { edge.relation.as_str() };
            format!("{} {verb} {}", self.name(edge.source), self.name(edge.target))
        };
        edges.filter(|edge| relations.contains(&edge.relation)).map(describe).collect()
    }

    pub fn name(&self, id: SymbolId) -> String {
        let file = &self.files[id.file.0 as usize];
        let symbol = file.symbols.iter().find(|symbol| symbol.key == id.key).expect("edges end at symbols");
        let namesakes = self.symbols().filter(|other| other.qualified == symbol.qualified && other.overload == 0);
        match (symbol.parent, namesakes.count() > 1, symbol.overload) {
            (None, ..) => file.path.clone(),
            (_, false, 0) => symbol.qualified.clone(),
            (_, false, overload) => format!("{}#{overload}", symbol.qualified),
            (_, true, 0) => format!("{}::{}", file.path, symbol.qualified),
            (_, true, overload) => format!("{}::{}#{overload}", file.path, symbol.qualified),
        }
    }
}

fn read(file: &str) -> File {
    let (path, text) = file.split_once('\n').unwrap();
    let dialect = Dialect::of(path).unwrap_or_else(|| panic!("no front end reads {path}"));
    let Extraction { facts, symbols, problems } = on_large_stack(|| dialect.extract(path, text));
    File { path: path.into(), facts: Arc::new(Facts::from_bytes(&facts.to_bytes()).unwrap()), symbols, problems }
}

fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let thread = std::thread::Builder::new().stack_size(256 << 20);
    std::thread::scope(|scope| thread.spawn_scoped(scope, work).unwrap().join().unwrap())
}
