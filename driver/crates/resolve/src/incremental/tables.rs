//! Work that many files need alike, done once for all of them.
//!
//! Every file that imports from a barrel would open each of its modules, and record that it did. A *table* is made once
//! instead, by an evaluator of its own, so it is as pure a function of the workspace as a file's edges are. What that
//! evaluator read is kept once too, as a [`ReadSet`], and a file records only that it read the table.

use crate::incremental::reads::{ReadKey, Reads};
use crate::installed::Shelf;
use crate::{Evaluator, FileId, Unit};
use graphify_facts::Name;
use rustc_hash::FxHashMap;
use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

/// What was read to make a table. If any of it is stale, so is [`ReadKey::table`] of its name.
pub struct ReadSet {
    pub name: Name,
    pub reads: Vec<ReadKey>,
}

type Table = (ReadKey, Arc<dyn Any + Send + Sync>);

/// The tables of one resolver, by their file and question.
#[derive(Default)]
pub(crate) struct Tables {
    made: RwLock<FxHashMap<(FileId, Name), Table>>,
    new_read_sets: Mutex<Vec<ReadSet>>,
}

impl Tables {
    fn get(&self, file: FileId, question: Name) -> Option<Table> {
        self.made.read().unwrap_or_else(PoisonError::into_inner).get(&(file, question)).cloned()
    }

    /// Two threads may make the same table, and then they agree.
    fn add(&self, file: FileId, question: Name, read_set: ReadSet, table: Arc<dyn Any + Send + Sync>) -> Table {
        let key = ReadKey::table(read_set.name);
        self.new_read_sets.lock().unwrap_or_else(PoisonError::into_inner).push(read_set);
        let mut made = self.made.write().unwrap_or_else(PoisonError::into_inner);
        made.entry((file, question)).or_insert((key, table)).clone()
    }

    pub(crate) fn take_read_sets(&self) -> Vec<ReadSet> {
        std::mem::take(&mut self.new_read_sets.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Evaluator<'_> {
    /// What `make` finds out about `file`. One `question` must always come with the same `make`, which may read other
    /// tables as long as they cannot lead back to this one.
    pub fn table<T: Any + Default + Send + Sync>(
        &self,
        file: FileId,
        question: Name,
        make: impl for<'t> FnOnce(&Evaluator<'t>, &'t Unit<'t>) -> T,
    ) -> Arc<T> {
        let tables = &self.resolver.tables;
        // Imports lead further where installed packages count.
        let question = question.child(Name(self.files.shelf.is_some().into()));
        let (key, table) = tables.get(file, question).unwrap_or_else(|| {
            let (reads, path) = (Reads::default(), Name::of(self.files.path(file)));
            reads.record(ReadKey::path(path));
            let shelf = self.files.shelf.map(|_| Shelf::default());
            let table = self.resolver.evaluate_for(Purpose::Table, file, &reads, shelf.as_ref(), make);
            tables.add(file, question, ReadSet { name: path.child(question), reads: reads.sorted() }, Arc::new(table))
        });
        self.files.reads.record(key);
        table.downcast().unwrap_or_default()
    }
}

/// Why an evaluator was started on a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The file is resolved again whenever it changes, so what is read of it need not be recorded.
    File,
    Table,
}
