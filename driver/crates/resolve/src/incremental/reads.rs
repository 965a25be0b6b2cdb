//! Names for the questions that resolution asks of a workspace.

use graphify_facts::{Name, SymbolKey};
use rustc_hash::FxHashSet;
use std::cell::RefCell;

/// One question, as a short hash. Two questions that share a key cost only a needless resolution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ReadKey(pub u32);

/// What can be asked of a definition, besides the entries of a name.
pub(crate) const HEADER: Name = Name::fixed("<header>");
pub(crate) const INFERRED: Name = Name::fixed("<inferred>");
pub(crate) const EVERY_ENTRY: Name = Name::fixed("<every entry>");
pub(crate) const CALLS: Name = Name::fixed("<calls>");
/// What can be asked of a file, besides the entries under a published key.
pub(crate) const SETTINGS: Name = Name::fixed("<settings>");
/// Where each expression stands, which is what tells two equal calls apart.
pub(crate) const LAYOUT: Name = Name::fixed("<layout>");

impl ReadKey {
    /// Is there a file whose path has this name?
    pub(crate) fn path(path: Name) -> Self {
        Self(path.0 as u32)
    }

    /// Has any node this name?
    pub fn defined(name: Name) -> Self {
        Self::in_file(Name::fixed("<defined>"), name)
    }

    /// Which files publish this key?
    pub(crate) fn publishers(key: Name) -> Self {
        Self(key.0 as u32)
    }

    /// Does any file publish this key?
    pub(crate) fn any_publisher(key: Name) -> Self {
        Self::publishers(key.child(Name::EXISTS))
    }

    /// Which scopes, in any file, bind this name?
    pub(crate) fn any_entry(name: Name) -> Self {
        Self(EVERY_ENTRY.child(name).0 as u32)
    }

    /// What is in the table whose [`ReadSet`](crate::ReadSet) has this name?
    pub fn table(name: Name) -> Self {
        Self(name.0 as u32)
    }

    pub(crate) fn in_file(path: Name, question: Name) -> Self {
        Self(path.child(question).0 as u32)
    }

    pub(crate) fn in_def(path: Name, def: SymbolKey, question: Name) -> Self {
        Self::in_file(path.child(Name(def.0.into())), question)
    }
}

#[derive(Default)]
pub(crate) struct Reads(RefCell<FxHashSet<ReadKey>>);

impl Reads {
    pub fn record(&self, key: ReadKey) {
        self.0.borrow_mut().insert(key);
    }

    pub fn sorted(&self) -> Vec<ReadKey> {
        let mut keys: Vec<_> = self.0.borrow().iter().copied().collect();
        keys.sort_unstable();
        keys
    }
}
