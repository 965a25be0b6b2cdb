//! The entry point: one file's facts in, its edges out.

use crate::incremental::reads::{ReadKey, Reads};
use crate::incremental::tables::{Purpose, ReadSet, Tables};
use crate::installed::{self, Shelf};
use crate::{
    Account, Detail, Evaluator, FileId, Files, FormerSignatures, Framework, Lack, Located, LooseName, Misfit,
    Resolution, Rules, Unit, Workspace,
};
use bumpalo::Bump;
use graphify_facts::{LanguageId, Name, Site};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{PoisonError, RwLock};
use typed_arena::Arena;

/// Finds the rules of the language that made some facts.
pub type RulesOf = fn(LanguageId) -> &'static dyn Rules;

/// Where an import leads, and what was read to find that out.
type Import = (Located, Vec<ReadKey>);

/// Resolves the files of a workspace, which must not change meanwhile. Threads can share one.
pub struct Resolver<'w> {
    workspace: &'w dyn Workspace,
    pub(crate) rules: RulesOf,
    pub(crate) frameworks: &'static [&'static dyn Framework],
    /// Files share this cache. Locating a module evaluates nothing, so it has no cycles to depend on.
    imports: RwLock<FxHashMap<Name, Import>>,
    pub(crate) tables: Tables,
}

impl<'w> Resolver<'w> {
    pub fn new(workspace: &'w dyn Workspace, rules: RulesOf) -> Self {
        Self { workspace, rules, frameworks: &[], imports: RwLock::default(), tables: Tables::default() }
    }

    pub fn with_frameworks(self, frameworks: &'static [&'static dyn Framework]) -> Self {
        Self { frameworks, ..self }
    }

    /// How the `wanted` sites of a file are resolved. `learn` must pass the text of the file at a path to [`Name::learn`].
    pub fn accounts(
        &self,
        file: FileId,
        wanted: &dyn Fn(&Site) -> bool,
        detail: Detail,
        learn: &dyn Fn(&str),
    ) -> Vec<Account> {
        let reads = Reads::default();
        let mut accounts =
            self.evaluate(file, &reads, None, |evaluator, unit| evaluator.accounts(unit, wanted, detail, learn));
        if accounts.iter().any(|account| account.doubt.is_some()) {
            let informed =
                self.with_installed(file, &reads, |evaluator, unit| evaluator.accounts(unit, wanted, detail, learn));
            for (account, informed) in accounts.iter_mut().zip(informed) {
                if account.targets.is_empty() && account.doubt.is_some() && !informed.targets.is_empty() {
                    *account = informed;
                }
            }
        }
        accounts
    }

    pub fn resolve(&self, file: FileId) -> Resolution {
        let reads = Reads::default();
        let (mut edges, unsettled) = self.evaluate(file, &reads, None, |evaluator, unit| {
            let edges = evaluator.edges_of(unit);
            let unsettled = evaluator.unsettled_sites(unit, &edges);
            (edges, unsettled)
        });
        if !unsettled.is_empty() {
            self.with_installed(file, &reads, |evaluator, unit| evaluator.settle(unit, &unsettled, &mut edges));
        }
        edges.finish(reads.sorted())
    }

    /// The names that a file uses and that lead nowhere.
    pub fn loose_names(&self, file: FileId) -> Vec<LooseName> {
        let reads = Reads::default();
        let mut loose = self.evaluate(file, &reads, None, |evaluator, unit| evaluator.loose_names(unit, |_| true));
        let unknown = loose.iter().filter(|name| name.through_receiver && name.lack == Lack::Unknown);
        let lines: FxHashSet<_> = unknown.map(|name| name.line).collect();
        let informed = self
            .with_installed(file, &reads, |evaluator, unit| evaluator.loose_names(unit, |line| lines.contains(&line)));
        // A member of a value that only a package's types tell of is not merely unknown.
        let absent = informed.iter().filter(|name| name.through_receiver && name.lack == Lack::Absent);
        let absent: FxHashSet<_> = absent.map(|name| (name.line, name.name)).collect();
        for name in
            loose.iter_mut().filter(|name| name.lack == Lack::Unknown && absent.contains(&(name.line, name.name)))
        {
            name.lack = Lack::Absent;
        }
        loose
    }

    /// The calls in a file that fitted a function's `former` parameters and do not fit its present ones.
    pub fn misfits(&self, file: FileId, former: &FormerSignatures) -> Vec<Misfit> {
        let reads = Reads::default();
        let mut misfits = self.evaluate(file, &reads, None, |evaluator, unit| evaluator.misfits(unit, former));
        let mut informed = self.with_installed(file, &reads, |evaluator, unit| evaluator.misfits(unit, former));
        informed.retain(|misfit| !misfits.contains(misfit));
        misfits.extend(informed);
        misfits
    }

    /// Asks an evaluator that may read installed packages, if the file has any.
    fn with_installed<T: Default>(
        &self,
        file: FileId,
        reads: &Reads,
        ask: impl for<'a> FnOnce(&Evaluator<'a>, &'a Unit<'a>) -> T,
    ) -> T {
        let held = Arena::new();
        let files = Files::new(self.workspace, reads, &held, file);
        let rules = files.facts(file).and_then(|facts| (self.rules)(facts.language).installed());
        match rules.is_some_and(|rules| rules.is_present(files, files.path(file))) {
            true => self.evaluate(file, reads, Some(&Shelf::default()), ask),
            false => T::default(),
        }
    }

    /// What was read for the tables made since the last call. It must be kept with the resolutions made so far.
    pub fn take_read_sets(&self) -> Vec<ReadSet> {
        self.tables.take_read_sets()
    }

    fn evaluate<T: Default>(
        &self,
        file: FileId,
        reads: &Reads,
        shelf: Option<&Shelf>,
        ask: impl for<'a> FnOnce(&Evaluator<'a>, &'a Unit<'a>) -> T,
    ) -> T {
        self.evaluate_for(Purpose::File, file, reads, shelf, ask)
    }

    pub(crate) fn evaluate_for<T: Default>(
        &self,
        purpose: Purpose,
        file: FileId,
        reads: &Reads,
        shelf: Option<&Shelf>,
        ask: impl for<'a> FnOnce(&Evaluator<'a>, &'a Unit<'a>) -> T,
    ) -> T {
        let (held, arena) = (Arena::new(), Bump::new());
        let mut files = Files::new(self.workspace, reads, &held, file);
        files.shelf = shelf;
        let evaluator = Evaluator::new(self, purpose, files, &arena, file);
        evaluator.unit(file).map(|unit| ask(&evaluator, unit)).unwrap_or_default()
    }

    pub(crate) fn locate(&self, files: Files<'_>, from: &Unit<'_>, specifier: &str) -> Located {
        let replay = |(located, asked): &Import| {
            asked.iter().for_each(|&key| files.reads.record(key));
            located.clone()
        };
        let Some(file) = from.file else { return Located::Library };
        let with_installed = files.shelf.is_some();
        let key = from.path_name.child(Name::of(specifier)).child(Name(with_installed.into()));
        let cached = self.imports.read().unwrap_or_else(PoisonError::into_inner).get(&key).map(replay);
        cached.unwrap_or_else(|| {
            let reads = Reads::default();
            let held = Arena::new();
            let files = Files::new(self.workspace, &reads, &held, file);
            let located = match with_installed {
                true => installed::locate(files, from, specifier, self.locate(files, from, specifier)),
                false => from.rules.module(files, from.path, specifier),
            };
            let import = (located, reads.sorted());
            let located = replay(&import);
            self.imports.write().unwrap_or_else(PoisonError::into_inner).insert(key, import);
            located
        })
    }
}
