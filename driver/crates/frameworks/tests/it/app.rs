//! An application in memory, written as one string in which each file starts with a line `//- path`.

use graphify_facts::{Confidence, EntryPoint, Name, Relation, Symbol};
use graphify_frameworks::{FRAMEWORKS, FilePorts, join};
use graphify_languages::{Dialect, rules};
use graphify_resolve::{Edge, InMemory, Resolution, Resolver, SymbolId, Workspace};
use std::collections::BTreeSet;

/// Asserts that the hand-overs are exactly these lines, in any order: `GET /users -> index`, `test -> GET /users`.
/// All but `http` name their kind, as in `save -event-> audit`, and a possible request reads `test ?> GET /users`.
#[track_caller]
pub fn check(files: &str, expected: &str) {
    let (found, expected) = (App::new(files).hand_overs(), lines(expected));
    let (missing, extra): (Vec<_>, Vec<_>) =
        (expected.difference(&found).collect(), found.difference(&expected).collect());
    assert!(missing.is_empty() && extra.is_empty(), "missing: {missing:#?}\nnot expected: {extra:#?}");
}

fn lines(text: &str) -> BTreeSet<String> {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect()
}

pub struct App {
    /// By file.
    symbols: Vec<Vec<Symbol>>,
    resolutions: Vec<Resolution>,
    possible: Vec<(SymbolId, Name)>,
}

impl App {
    pub fn new(files: &str) -> Self {
        let thread = std::thread::Builder::new().stack_size(256 << 20);
        std::thread::scope(|scope| thread.spawn_scoped(scope, || Self::build(files)).unwrap().join().unwrap())
    }

    fn build(files: &str) -> Self {
        let mut files: Vec<_> = files.split("//- ").skip(1).map(|file| file.split_once('\n').unwrap()).collect();
        files.sort_unstable();
        let (mut symbols, mut facts) = (Vec::new(), Vec::new());
        for (path, text) in files {
            let extraction = Dialect::of(path).unwrap_or_else(|| panic!("nothing reads {path}")).extract(path, text);
            assert_eq!(extraction.problems, [], "{path}");
            symbols.push(extraction.symbols);
            facts.push((path.to_owned(), extraction.facts.into()));
        }
        let workspace = InMemory::new(facts);
        let resolver = Resolver::new(&workspace, rules).with_frameworks(FRAMEWORKS);
        let mut resolutions: Vec<_> = workspace.ids().map(|file| resolver.resolve(file)).collect();
        let ports = workspace.ids().zip(&resolutions).map(|(file, it)| FilePorts {
            file,
            path: workspace.path(file),
            ports: &it.ports,
        });
        let (joined, mut possible) = (join(&Vec::from_iter(ports)), Vec::new());
        for (file, joined) in workspace.ids().zip(joined) {
            symbols[file.0 as usize].extend(joined.routes);
            resolutions[file.0 as usize].edges.extend(joined.edges);
            possible.extend(joined.possible.iter().map(|site| (SymbolId { file, key: site.caller }, site.name)));
        }
        Self { symbols, resolutions, possible }
    }

    /// The qualified names of what `source` has an edge of this relation to, sorted.
    pub fn targets(&self, source: &str, relation: Relation) -> Vec<&str> {
        let edges = self.edges().filter(|edge| edge.relation == relation && self.name(edge.source) == source);
        Vec::from_iter(edges.map(|edge| self.name(edge.target)).collect::<BTreeSet<_>>())
    }

    pub fn callees(&self, source: &str) -> Vec<&str> {
        self.targets(source, Relation::Calls)
    }

    #[track_caller]
    pub fn entry(&self, qualified: &str) -> Option<EntryPoint> {
        let mut files = self.symbols.iter().zip(&self.resolutions);
        let (key, resolution) = files
            .find_map(|(symbols, it)| Some((symbols.iter().find(|it| it.qualified == qualified)?.key, it)))
            .unwrap();
        resolution.entries.iter().find(|&&(entry, _)| entry == key).map(|&(_, why)| why)
    }

    fn hand_overs(&self) -> BTreeSet<String> {
        let describe = |edge: &Edge| {
            assert_eq!(edge.confidence, Confidence::Inferred);
            let arrow = format!("-{}->", edge.through?.as_str()).replace("-http", "");
            Some(format!("{} {arrow} {}", self.name(edge.source), self.name(edge.target)))
        };
        let route = |name| &self.symbols.iter().flatten().find(|symbol| Name::of(&symbol.name) == name).unwrap().name;
        let possible = self.possible.iter().map(|&(source, name)| format!("{} ?> {}", self.name(source), route(name)));
        self.edges().filter(|edge| edge.through.is_some()).filter_map(describe).chain(possible).collect()
    }

    fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.resolutions.iter().flat_map(|resolution| &resolution.edges)
    }

    fn name(&self, id: SymbolId) -> &str {
        &self.symbols[id.file.0 as usize]
            .iter()
            .find(|symbol| symbol.key == id.key)
            .expect("edges end at symbols")
            .qualified
    }
}
