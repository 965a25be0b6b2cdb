//! A repo in memory, written as one string in which each file starts with a line `//- path`.

use graphify_facts::{Confidence, Extraction, Facts, Kind, Problem, Relation, Symbol, Visibility};
use graphify_languages::{Dialect, rules};
use graphify_resolve::{Edge, InMemory, Resolution, Resolver, SymbolId, Tally};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Asserts that the calls and instantiations are exactly these lines, in any order: `caller -> callee` for an
/// extracted edge, and `caller ~> callee` for one that is only ever inferred.
///
/// A definition goes by its qualified name, after `path::` if several files define that, and before `#1` if it is a
/// second overload.
#[track_caller]
pub fn check_calls(files: &str, expected: &str) {
    check(files, &[Relation::Calls, Relation::Instantiates], expected);
}

/// [`check_calls`] for any relations. An edge that is no call reads `source relation target`, or
/// `source ~relation target` if it is inferred.
#[track_caller]
pub fn check(files: &str, relations: &[Relation], expected: &str) {
    let repo = Repo::new(files);
    assert_eq!(repo.problems(), Vec::<&Problem>::new());
    assert_lines(&repo.edges(relations), expected);
}

#[track_caller]
fn assert_lines(found: &BTreeSet<String>, expected: &str) {
    let expected: BTreeSet<_> =
        expected.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect();
    let (missing, extra): (Vec<_>, Vec<_>) =
        (expected.difference(found).collect(), found.difference(&expected).collect());
    assert!(missing.is_empty() && extra.is_empty(), "missing: {missing:#?}\nnot expected: {extra:#?}");
}

/// Asserts which fields, variables and enum members are read or written, as lines of `user -> used` or `user ~> used`.
#[track_caller]
pub fn check_data_uses(files: &str, expected: &str) {
    let repo = Repo::new(files);
    assert_eq!(repo.problems(), Vec::<&Problem>::new());
    let is_data = |name: &str| {
        repo.symbols()
            .any(|symbol| symbol.qualified == name && (symbol.kind.holds_value() || symbol.kind == Kind::Variant))
    };
    let uses =
        repo.edges(&[Relation::References]).into_iter().filter(|edge| edge.rsplit(' ').next().is_some_and(is_data));
    assert_lines(
        &uses.map(|edge| edge.replace(" references ", " -> ").replace(" ~references ", " ~> ")).collect(),
        expected,
    );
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

    /// The definitions that something outside the repo may call, in source order.
    pub fn entry_points(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for (file, resolution) in self.files.iter().zip(self.resolutions()) {
            let entries = file.symbols.iter().filter(|symbol| resolution.entries.iter().any(|it| it.0 == symbol.key));
            names.extend(entries.map(|symbol| symbol.qualified.as_str()));
        }
        names
    }

    /// The definitions that have this visibility, in source order.
    pub fn visible(&self, visibility: Visibility) -> Vec<&str> {
        self.symbols()
            .filter(|symbol| symbol.visibility == visibility)
            .map(|symbol| symbol.qualified.as_str())
            .collect()
    }

    pub fn tally(&self) -> Tally {
        self.resolutions().iter().fold(Tally::default(), |sum, Resolution { tally, .. }| Tally {
            resolved: sum.resolved + tally.resolved,
            external: sum.external + tally.external,
            unknown: sum.unknown + tally.unknown,
        })
    }

    /// The edges as [`check`] writes them.
    pub fn edges(&self, relations: &[Relation]) -> BTreeSet<String> {
        let mut pairs = BTreeMap::<_, bool>::new();
        for edge in self.all_edges().filter(|edge| relations.contains(&edge.relation)) {
            let is_call = matches!(edge.relation, Relation::Calls | Relation::Instantiates);
            let key = (self.name(edge.source), (!is_call).then(|| edge.relation.as_str()), self.name(edge.target));
            *pairs.entry(key).or_default() |= edge.confidence == Confidence::Extracted;
        }
        let describe = |((source, relation, target), is_extracted)| match (relation, is_extracted) {
            (None, true) => format!("{source} -> {target}"),
            (None, false) => format!("{source} ~> {target}"),
            (Some(relation), true) => format!("{source} {relation} {target}"),
            (Some(relation), false) => format!("{source} ~{relation} {target}"),
        };
        pairs.into_iter().map(describe).collect()
    }

    /// What `caller` calls or instantiates, however surely. For one helper that checks many bodies.
    pub fn callees(&self, caller: &str) -> BTreeSet<String> {
        let calls = self.all_edges().filter(|edge| matches!(edge.relation, Relation::Calls | Relation::Instantiates));
        calls.filter(|edge| self.name(edge.source) == caller).map(|edge| self.name(edge.target)).collect()
    }

    fn all_edges(&self) -> impl Iterator<Item = Edge> {
        self.resolutions().into_iter().flat_map(|resolution| resolution.edges)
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
