//! Applies a survey to the database: parses what changed, then resolves whatever could have noticed.
//!
//! A first build is the same update, applied to empty tables. Workers parse and resolve, and one thread stores.
//!
//! If `b.py` gains `def f()`, it is parsed and resolved, and so is an `a.py` whose `from b import f` had found nothing.
//! A `c.py` that only asked for `b.g` is left alone.

mod digests;
mod join;
pub(crate) mod parse;
mod role;
pub(crate) mod suspects;
pub(crate) mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use graphify_facts::Facts;
use graphify_resolve::{Change, FileId, ReadKey, Resolver, Workspace, stale_reads};
use graphify_store::{Digests, Recount, Resolved, Store};
use rustc_hash::{FxHashMap, FxHashSet};
use tracing::info_span;

use crate::installed::spellings;
use crate::scan::source::Tree;
use crate::scan::survey::Survey;
use crate::upkeep::age;
use crate::workers::Workers;
use crate::{BuildOptions, Changes, LinkCounts, Phase, Result, Revision, Update};
use suspects::Suspects;
use workspace::StoredWorkspace;

/// Resolves with the rules of every language and framework.
pub(crate) fn resolver(workspace: &dyn Workspace) -> Resolver<'_> {
    Resolver::new(workspace, graphify_languages::rules).with_frameworks(graphify_frameworks::FRAMEWORKS)
}

/// One update in progress, inside a transaction that the caller owns.
pub(crate) struct Updater<'a> {
    workspace: StoredWorkspace<'a>,
    workers: &'a Workers,
    suspects: &'a Suspects<'a>,
    options: &'a BuildOptions<'a>,
    /// The tables are empty and lack most indexes.
    first_load: bool,
    recount: Recount,
    /// Some file that had or has ports was resolved again, or is gone.
    ports_differ: bool,
    /// What this update's edits are logged under.
    revision: Revision,
    /// The files that were or are indexed and differ, with their facts from before.
    changed: Vec<(&'a str, Option<Facts>)>,
    /// The names of the nodes that each changed file has lost or gained.
    renamed: FxHashMap<FileId, FxHashSet<String>>,
}

impl<'a> Updater<'a> {
    pub(crate) fn new(
        store: &'a mut Store,
        tree: &'a Tree,
        first_load: bool,
        workers: &'a Workers,
        suspects: &'a Suspects,
        options: &'a BuildOptions,
    ) -> Self {
        let workspace = StoredWorkspace::new(store, tree);
        Self {
            workspace,
            workers,
            suspects,
            options,
            first_load,
            recount: Recount::default(),
            ports_differ: false,
            revision: Revision::default(),
            changed: Vec::new(),
            renamed: FxHashMap::default(),
        }
    }

    pub(crate) fn apply(mut self, survey: &'a Survey, tree: &Tree, links: &mut LinkCounts) -> Result<Update> {
        let since = self.workspace.store().revision()?;
        self.revision = self.workspace.store().begin_revision(age::now())?;
        for &(file, path) in &survey.unchanged {
            self.workspace.add(file, path);
        }
        for (path, record) in &survey.removed {
            if record.indexed {
                let facts = self.take_out(record.id, None)?;
                self.changed.push((path, Some(facts)));
            }
            self.workspace.store().delete_record(record.id)?;
        }
        let (parsed, files_parsed) = self.parse(survey, tree)?;
        let mut stale = self.stale_readers(&survey.outdated_reads())?;
        stale.extend(parsed);
        // Neighbours read the same files, so path order keeps the cache warm.
        stale.sort_unstable_by_key(|&file| self.workspace.path(file));
        for probe in &survey.installed.changed {
            self.workspace.store().delete_probe(probe)?;
        }
        self.resolve(&stale)?;
        self.workspace.save_libraries()?;
        self.workspace.check()?;

        let changes = self.changes();
        let store = self.workspace.store();
        if self.ports_differ {
            let _span = info_span!("join").entered();
            join::join(&store, (!self.first_load).then_some(&mut self.recount))?;
        }
        if self.first_load {
            self.recount.count_all(&store)?;
        }
        info_span!("recount").in_scope(|| self.recount.finish(&store, links))?;
        if self.first_load {
            info_span!("indexes").in_scope(|| store.create_indexes())?;
        }
        Ok(Update { changes, files_parsed, files_resolved: stale.len(), since })
    }

    /// Deletes all that an indexed file put in the database but its record, and returns its facts. `digests` are
    /// those of what takes its place.
    fn take_out(&mut self, file: FileId, digests: Option<&Digests>) -> Result<Facts> {
        let store = self.workspace.store();
        let facts = store.facts(file)?;
        self.renamed.insert(file, store.nodes_of(file)?.into_iter().map(|node| node.name).collect());
        store.log_edits(self.revision, file, digests)?;
        self.recount.withdraw(&store, file, [])?;
        self.ports_differ |= store.has_ports(file)?;
        store.delete_resolution(file)?;
        store.delete_contents(file, &facts)?;
        Ok(facts)
    }

    /// Reads and stores the pending files, and returns those that were not skipped, with how many of them are source.
    fn parse(&mut self, survey: &'a Survey, tree: &Tree) -> Result<(Vec<FileId>, usize)> {
        let _span = info_span!("parse", files = survey.pending.len()).entered();
        let (mut indexed, mut sources, mut published) = (Vec::new(), 0, Vec::new());
        let suspects = self.suspects;
        self.workers.pipe(
            &survey.pending,
            |file| parse::read(tree, file.entry, suspects),
            |file, reading, done| {
                let path = file.entry.path.as_str();
                let digests = reading.parsed.as_ref().ok().map(|parsed| &parsed.digests);
                let indexed_before = file.before.filter(|record| record.indexed);
                let before = indexed_before.map(|_| self.take_out(file.id, digests)).transpose()?;
                if before.is_some() || reading.parsed.is_ok() {
                    self.changed.push((path, before));
                }
                self.workspace.store().add_file(file.id, path, &reading)?;
                if let Ok(parsed) = reading.parsed {
                    if !self.first_load {
                        let names = self.renamed.entry(file.id).or_default();
                        *names = &*names
                            ^ &parsed.symbols.iter().map(|symbol| symbol.name.clone()).collect::<FxHashSet<_>>();
                    }
                    sources += usize::from(!parsed.symbols.is_empty());
                    published.extend(parsed.facts.published().map(|key| (key, file.id)));
                    self.workspace.add(file.id, path);
                    self.workspace.cache(file.id, Arc::new(parsed.facts), parsed.encoded.len());
                    indexed.push(file.id);
                }
                self.options.checkpoint(Phase::Parsing, done, survey.pending.len())
            },
        )?;
        info_span!("published").in_scope(|| self.workspace.store().add_published(&published))?;
        if self.first_load {
            self.workspace.keep_all_published(published);
        }
        Ok((indexed, sources))
    }

    /// The unchanged files that read something whose answer is different now, in a file or among `others`.
    fn stale_readers(&self, others: &[ReadKey]) -> Result<Vec<FileId>> {
        if self.first_load {
            return Ok(Vec::new());
        }
        let _span = info_span!("stale_readers").entered();
        let facts_now = |path| self.workspace.facts(self.workspace.file(path)?);
        let after: Vec<_> = self.changed.iter().map(|&(path, _)| facts_now(path)).collect();
        let changes = self.changed.iter().zip(&after);
        let changes: Vec<_> = changes
            .map(|((path, before), after)| Change { path, before: before.as_ref(), after: after.as_deref() })
            .collect();
        let workspace = &self.workspace;
        let mut stale = self.workers.run(|| stale_reads(workspace, &changes));
        stale.extend(others);
        stale.extend(self.renamed.values().flatten().flat_map(|name| spellings(name)).map(ReadKey::defined));
        workspace.store().expire_reads(|key| stale.contains(&key))
    }

    fn resolve(&mut self, files: &[FileId]) -> Result<()> {
        let _span = info_span!("resolve", files = files.len()).entered();
        let resolver = resolver(&self.workspace);
        let resolve = |file| catch_unwind(AssertUnwindSafe(|| Resolved::new(file, resolver.resolve(file)))).ok();
        self.workers.pipe(
            files,
            |&file| self.suspects.watch(self.workspace.path(file), || resolve(file)),
            |&file, resolution, done| {
                let store = self.workspace.store();
                if !self.first_load {
                    let sources = resolution.iter().flat_map(|resolved| &resolved.sources);
                    self.recount.withdraw(&store, file, sources.copied())?;
                    self.ports_differ |= store.has_ports(file)?;
                    store.delete_resolution(file)?;
                }
                self.ports_differ |= resolution.as_ref().is_some_and(Resolved::has_ports);
                store.add_resolution(file, resolution.as_ref())?;
                store.add_read_sets(&resolver.take_read_sets())?;
                drop(store);
                self.options.checkpoint(Phase::Resolving, done, files.len())
            },
        )
    }

    fn changes(&self) -> Changes {
        let mut changes = Changes::default();
        for (path, before) in &self.changed {
            let list = match (before, self.workspace.file(path)) {
                (None, _) => &mut changes.added,
                (Some(_), Some(_)) => &mut changes.changed,
                (Some(_), None) => &mut changes.removed,
            };
            list.push((*path).to_owned());
        }
        for list in [&mut changes.added, &mut changes.changed, &mut changes.removed] {
            list.sort_unstable();
        }
        changes
    }
}
