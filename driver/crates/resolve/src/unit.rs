//! Handles on files and definitions. Whatever is read through them is recorded.

use crate::incremental::reads::{CALLS, EVERY_ENTRY, HEADER, INFERRED, LAYOUT, ReadKey, Reads};
use crate::{FileId, Rules, SymbolId};
use graphify_facts::{
    Arg, Def, DefId, Entry, Expr, ExprId, Facts, Flags, Flow, Kind, List, Name, Op, Param, Relation, Site,
};
use std::fmt;
use std::hash::{Hash, Hasher};

/// Where a unit's code comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The repo. Only its definitions have nodes.
    Source,
    /// An installed package, which is read for its types.
    Dependency,
    /// Our own short description of a language's library.
    Stub,
}

/// One file, or a language's library stubs, as an evaluator sees it.
pub struct Unit<'a> {
    pub origin: Origin,
    /// The stubs have none.
    pub file: Option<FileId>,
    pub path: &'a str,
    pub rules: &'static dyn Rules,
    pub(crate) facts: &'a Facts,
    /// Its place among the evaluator's units.
    pub(crate) index: u32,
    pub(crate) path_name: Name,
    /// The stubs never change, and the file being resolved is resolved again whenever it does, so they have none.
    pub(crate) reads: Option<&'a Reads>,
}

impl<'a> Unit<'a> {
    pub fn root(&'a self) -> Decl<'a> {
        self.decl(DefId::FILE)
    }

    pub fn decl(&'a self, id: DefId) -> Decl<'a> {
        Decl { unit: self, id }
    }

    pub fn family(&self) -> Name {
        self.facts.family
    }

    pub fn expr(&self, id: ExprId) -> Expr {
        self.facts.expr(id)
    }

    pub fn operands(&self, id: ExprId, op: impl Into<Op>) -> Option<&'a [ExprId]> {
        self.facts.operands(id, op)
    }

    pub fn items(&self, list: List) -> &'a [ExprId] {
        self.facts.items(list)
    }

    pub fn args(&self, list: List) -> &'a [Arg] {
        self.facts.args(list)
    }

    /// The entries that this file publishes as `name` in `namespace`.
    pub fn shared(&self, namespace: Name, name: Name) -> &'a [Entry] {
        let key = namespace.child(name);
        self.ask(key).shared(key)
    }

    pub(crate) fn flows(&self, key: Name) -> &'a [Flow] {
        self.ask(key).flows(key)
    }

    /// The text of a string, a definition's name or a spelled label that was found in this file.
    pub fn text(&self, name: Name) -> Option<&'a str> {
        self.facts.text(name)
    }

    /// A name for one expression among those of all files.
    pub(crate) fn identity(&self, expr: ExprId) -> Name {
        self.ask(LAYOUT);
        self.path_name.child(LAYOUT).child(Name(expr.0.into()))
    }

    /// Has `learn` make this unit's names printable.
    pub(crate) fn learn(&self, learn: &dyn Fn(&str)) {
        self.facts.texts().for_each(Name::learn);
        if self.file.is_some() {
            learn(self.path);
        }
    }

    fn ask(&self, question: Name) -> &'a Facts {
        if let Some(reads) = self.reads {
            reads.record(ReadKey::in_file(self.path_name, question));
        }
        self.facts
    }
}

/// A definition in some unit.
#[derive(Clone, Copy)]
pub struct Decl<'a> {
    pub unit: &'a Unit<'a>,
    pub id: DefId,
}

impl<'a> Decl<'a> {
    fn ask(self, question: Name) -> &'a Def {
        let def = self.unit.facts.def(self.id);
        if let Some(reads) = self.unit.reads {
            reads.record(ReadKey::in_def(self.unit.path_name, def.key, question));
        }
        def
    }

    /// The definition's header. Its `inferred` is not a part of that: use [`Decl::inferred`].
    pub fn def(self) -> &'a Def {
        self.ask(HEADER)
    }

    pub fn inferred(self) -> ExprId {
        self.ask(INFERRED).inferred
    }

    pub fn entries(self, name: Name) -> &'a [Entry] {
        self.ask(name);
        self.unit.facts.entries(self.id, name)
    }

    pub fn every_entry(self) -> &'a [Entry] {
        self.ask(EVERY_ENTRY);
        self.unit.facts.scope(self.id)
    }

    /// The calls inside it, at any depth. Only the file being resolved may read their lines.
    pub(crate) fn call_sites(self) -> impl Iterator<Item = &'a Site> {
        self.ask(CALLS);
        self.unit.facts.sites_in(self.id).filter(|site| site.relation == Relation::Calls)
    }

    pub fn name(self) -> Name {
        self.def().name
    }

    /// Its name as text, if it has a node and its language follows values.
    pub fn text(self) -> Option<&'a str> {
        self.unit.text(self.name())
    }

    pub fn kind(self) -> Kind {
        self.def().kind
    }

    pub fn has(self, flag: Flags) -> bool {
        self.def().flags.has(flag)
    }

    pub fn params(self) -> &'a [Param] {
        self.unit.facts.params(self.def().params)
    }

    pub fn parent(self) -> Option<Self> {
        (self.id != DefId::FILE).then(|| self.unit.decl(self.def().parent))
    }

    /// This definition and those around it, out to the file.
    pub fn outwards(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |decl| decl.parent())
    }

    /// Whether it stands outside the repo's source, in a dependency or in the stubs.
    pub fn is_library(self) -> bool {
        self.unit.origin != Origin::Source
    }

    /// Whether it stands in the stubs, where its name alone says what it is.
    pub fn is_stub(self) -> bool {
        self.unit.origin == Origin::Stub
    }

    /// The node that stands for it, if there is one.
    pub fn symbol(self) -> Option<SymbolId> {
        let file = self.unit.file.filter(|_| !self.is_library())?;
        Some(SymbolId { file, key: self.unit.decl(self.def().node?).def().key })
    }
}

impl PartialEq for Decl<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && self.unit.index == other.unit.index
    }
}

impl Eq for Decl<'_> {}

impl Hash for Decl<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (u64::from(self.unit.index) << 32 | u64::from(self.id.0)).hash(state);
    }
}

impl fmt::Debug for Decl<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let def = self.unit.facts.def(self.id);
        write!(out, "{} {} ({}:{})", def.kind.as_str(), def.name, self.unit.path, def.line)
    }
}
