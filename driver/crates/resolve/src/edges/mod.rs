//! From sites to edges, with every call accounted for.
//!
//! A site's expression is evaluated, and `targets` says which definitions the value runs. For `save(row)` that is one
//! edge. For `load(key).save()` with an unknown `load` it is none, and `unresolved` keeps the site as a possible call.
//! `structure` and `entries` add what follows from the definitions themselves.

pub(crate) mod account;
pub(crate) mod arguments;
mod entries;
mod frameworks;
mod installed;
pub(crate) mod loose;
mod structure;
pub(crate) mod targets;
pub(crate) mod unresolved;

use crate::infer::memo::Purse;
use crate::{Args, Decl, Evaluator, FileId, Port, ReadKey, Ty, Unit, Unresolved, Value, Why};
use graphify_facts::{Confidence, EntryPoint, Kind, Relation, Site, SymbolKey, Through};
use targets::{Outcome, Targets};

/// A node of the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, bitcode::Encode, bitcode::Decode)]
pub struct SymbolId {
    pub file: FileId,
    pub key: SymbolKey,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edge {
    pub source: SymbolId,
    pub target: SymbolId,
    pub relation: Relation,
    pub confidence: Confidence,
    /// What carries a call that a framework makes.
    pub through: Option<Through>,
    /// A line of the file that was resolved.
    pub line: u32,
}

/// What became of a file's call sites.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub resolved: u32,
    pub external: u32,
    pub unknown: u32,
}

/// All that one file adds to the graph.
#[derive(Debug, Default)]
pub struct Resolution {
    pub edges: Vec<Edge>,
    /// The calls that may have targets besides their edges.
    pub unresolved: Vec<Unresolved>,
    /// The same for other uses of a name: `story.byline` on a value of unknown type, or an import that leads nowhere.
    pub unresolved_uses: Vec<Unresolved>,
    /// The definitions that something outside the repo may call.
    pub entries: Vec<(SymbolKey, EntryPoint)>,
    pub ports: Vec<Port>,
    pub tally: Tally,
    /// What was asked of other files, sorted.
    pub reads: Vec<ReadKey>,
}

/// The resolution of a file, while it grows.
#[derive(Default)]
pub struct Edges(Resolution);

impl Edges {
    /// Adds an edge, if both ends have nodes.
    pub fn add(&mut self, source: Decl<'_>, relation: Relation, target: Decl<'_>, deduced: bool, line: u32) {
        self.push(source, relation, target, deduced, line, None);
    }

    fn push(
        &mut self,
        source: Decl<'_>,
        relation: Relation,
        target: Decl<'_>,
        deduced: bool,
        line: u32,
        through: Option<Through>,
    ) {
        let (Some(source), Some(target)) = (source.symbol(), target.symbol()) else { return };
        let confidence = if deduced { Confidence::Inferred } else { Confidence::Extracted };
        let edge = Edge { source, target, relation, confidence, through, line };
        let mut on_this_line = self.0.edges.iter().rev().take(8).take_while(|other| other.line == line);
        if (source != target || relation == Relation::Calls) && !on_this_line.any(|other| *other == edge) {
            self.0.edges.push(edge);
        }
    }

    pub(crate) fn finish(self, reads: Vec<ReadKey>) -> Resolution {
        Resolution { reads, ..self.0 }
    }
}

impl<'a> Evaluator<'a> {
    pub(crate) fn edges_of(&self, unit: &'a Unit<'a>) -> Edges {
        let mut edges = Edges::default();
        self.structure(unit, &mut edges);
        // What a bound cuts short stays so for the rest of the file, so the sites that matter most come first.
        let sites =
            |are_calls| unit.facts.sites.iter().filter(move |site| (site.relation == Relation::Calls) == are_calls);
        for site in sites(true) {
            self.next_site();
            self.call_site(unit, site, &mut edges);
        }
        self.allow_flow(Purse::Full);
        self.ask_frameworks(unit, &mut edges);
        self.allow_flow(Purse::Small);
        for site in sites(false) {
            self.next_site();
            self.naming_site(unit, site, &mut edges);
        }
        edges
    }

    fn naming_site(&self, unit: &'a Unit<'a>, site: &Site, edges: &mut Edges) {
        let owner = unit.decl(site.owner);
        let source = if owner.kind() == Kind::Extension { self.this(owner).class() } else { Some(owner) };
        let found = self.assess(|| self.find(unit, site.expr));
        let outcome = Value { ty: found.ty.map(Outcome::of_use), open: found.open, deduced: found.deduced };
        let doubt = self.doubt(unit, site.expr, outcome).filter(|&why| why != Why::Unbound);
        edges.0.unresolved_uses.extend(doubt.and_then(|why| self.unresolved(unit, site, site.expr, why)));
        let (Some(source), Value { ty: Some(found), deduced, .. }) = (source, found) else { return };
        let is_base = matches!(site.relation, Relation::Inherits | Relation::Implements);
        let deduced = deduced || (found.alternatives().len() > 1 && site.relation == Relation::References);
        for &named in found.alternatives() {
            let target = match named {
                Ty::Instance(decl, _) if is_base => Some(decl),
                Ty::Type(&Ty::Instance(decl, _)) => Some(decl),
                Ty::Defs(defs) => defs.iter().map(|bound| bound.decl).find(|decl| decl.symbol().is_some()),
                Ty::Module(decl) if site.relation != Relation::References => Some(decl),
                _ => None,
            };
            if let Some(target) = target {
                edges.add(source, site.relation, target, deduced, site.line);
            }
        }
    }

    fn call_site(&self, unit: &'a Unit<'a>, site: &Site, edges: &mut Edges) {
        let Some((callee, args)) = Args::of(unit, site.expr) else { return };
        if self.apart(|| self.find(unit, callee)).is_some_and(|found| !unit.rules.is_call(found)) {
            return;
        }
        let mut targets = Targets::new();
        let outcome = self.assess(|| self.call_targets(callee, args, &mut targets));
        for (relation, target) in targets {
            edges.add(unit.decl(site.owner), relation, target, outcome.deduced, site.line);
        }
        let doubt = self.doubt(unit, callee, outcome);
        let Resolution { tally, unresolved, .. } = &mut edges.0;
        *match (outcome.ty, doubt) {
            (Some(Outcome::Resolved), _) => &mut tally.resolved,
            (_, None | Some(Why::Unbound)) => &mut tally.external,
            _ => &mut tally.unknown,
        } += 1;
        unresolved.extend(doubt.and_then(|why| self.unresolved(unit, site, callee, why)));
    }
}
