//! The entry point: one file's facts in, its edges out.

use crate::incremental::reads::{ReadKey, Reads};
use crate::{
    Account, Evaluator, FileId, Files, FormerSignatures, Framework, Located, LooseName, Misfit, Resolution, Rules,
    Unit, Workspace,
};
use bumpalo::Bump;
use graphify_facts::{LanguageId, Name, Site};
use rustc_hash::FxHashMap;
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
    /// The one cache that files share. Locating a module evaluates nothing, so it has no cycles to depend on.
    imports: RwLock<FxHashMap<Name, Import>>,
}

impl<'w> Resolver<'w> {
    pub fn new(workspace: &'w dyn Workspace, rules: RulesOf) -> Self {
        Self { workspace, rules, frameworks: &[], imports: RwLock::default() }
    }

    pub fn with_frameworks(self, frameworks: &'static [&'static dyn Framework]) -> Self {
        Self { frameworks, ..self }
    }

    /// How the `wanted` sites of a file are resolved. `learn` must pass the text of the file at a path to [`Name::learn`].
    pub fn accounts(&self, file: FileId, wanted: &dyn Fn(&Site) -> bool, learn: &dyn Fn(&str)) -> Vec<Account> {
        self.evaluate(file, &Reads::default(), |evaluator, unit| evaluator.accounts(unit, wanted, learn))
    }

    pub fn resolve(&self, file: FileId) -> Resolution {
        let reads = Reads::default();
        self.evaluate(file, &reads, |evaluator, unit| evaluator.edges_of(unit)).finish(reads.sorted())
    }

    /// The names that a file uses and that lead nowhere.
    pub fn loose_names(&self, file: FileId) -> Vec<LooseName> {
        self.evaluate(file, &Reads::default(), |evaluator, unit| evaluator.loose_names(unit))
    }

    /// The calls in a file that fitted a function's `former` parameters and do not fit its present ones.
    pub fn misfits(&self, file: FileId, former: &FormerSignatures) -> Vec<Misfit> {
        self.evaluate(file, &Reads::default(), |evaluator, unit| evaluator.misfits(unit, former))
    }

    fn evaluate<T: Default>(
        &self,
        file: FileId,
        reads: &Reads,
        ask: impl for<'a> FnOnce(&Evaluator<'a>, &'a Unit<'a>) -> T,
    ) -> T {
        let (held, arena) = (Arena::new(), Bump::new());
        let files = Files { workspace: self.workspace, reads, held: &held };
        let evaluator = Evaluator::new(self, files, &arena, file);
        evaluator.unit(file).map(|unit| ask(&evaluator, unit)).unwrap_or_default()
    }

    pub(crate) fn locate(&self, files: Files<'_>, from: &Unit<'_>, specifier: &str) -> Located {
        let replay = |(located, asked): &Import| {
            asked.iter().for_each(|&key| files.reads.record(key));
            located.clone()
        };
        let key = from.path_name.child(Name::of(specifier));
        let cached = self.imports.read().unwrap_or_else(PoisonError::into_inner).get(&key).map(replay);
        cached.unwrap_or_else(|| {
            let reads = Reads::default();
            let held = Arena::new();
            let files = Files { workspace: self.workspace, reads: &reads, held: &held };
            let import = (from.rules.module(files, from.path, specifier), reads.sorted());
            let located = replay(&import);
            self.imports.write().unwrap_or_else(PoisonError::into_inner).insert(key, import);
            located
        })
    }
}
