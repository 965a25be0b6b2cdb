//! From sites to edges, with every call accounted for.

use crate::{Args, Bound, Decl, Evaluator, FileId, ReadKey, Ty, Unit};
use graphify_facts::{Confidence, Expr, ExprId, Flags, Kind, Name, Relation, Site, SymbolKey};
use smallvec::SmallVec;

/// A node of the graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SymbolId {
    pub file: FileId,
    pub key: SymbolKey,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub source: SymbolId,
    pub target: SymbolId,
    pub relation: Relation,
    pub confidence: Confidence,
    /// A line of the file that was resolved.
    pub line: u32,
}

/// Why a call has no edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Why {
    /// The callee, or its receiver, could not be worked out.
    Unknown,
    /// The receiver is known and has no such member, though a subtype may.
    Missing,
    /// No scope binds the name, so it is the language's own or is gone. It counts as external.
    Unbound,
}

/// A call by name that has no edge and is not known to lead into a library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unresolved {
    pub caller: SymbolKey,
    pub name: Name,
    pub line: u32,
    pub through_receiver: bool,
    pub why: Why,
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
    pub unresolved: Vec<Unresolved>,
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
        let (Some(source), Some(target)) = (source.symbol(), target.symbol()) else { return };
        let confidence = if deduced { Confidence::Inferred } else { Confidence::Extracted };
        let edge = Edge { source, target, relation, confidence, line };
        let mut on_this_line = self.0.edges.iter().rev().take(8).take_while(|other| other.line == line);
        if (source != target || relation == Relation::Calls) && !on_this_line.any(|other| *other == edge) {
            self.0.edges.push(edge);
        }
    }

    pub(crate) fn finish(self, reads: Vec<ReadKey>) -> Resolution {
        Resolution { reads, ..self.0 }
    }
}

/// Where a call leads. Of several outcomes, the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Unknown,
    External,
    Resolved,
}

type Targets<'a> = SmallVec<[(Relation, Decl<'a>); 2]>;

impl<'a> Evaluator<'a> {
    pub(crate) fn edges_of(&self, unit: &'a Unit<'a>) -> Edges {
        let mut edges = Edges::default();
        self.structure(unit, &mut edges);
        for site in &unit.facts.sites {
            self.next_site();
            match site.relation {
                Relation::Calls => self.call_site(unit, site, &mut edges),
                _ => self.naming_site(unit, site, &mut edges),
            }
        }
        edges
    }

    fn naming_site(&self, unit: &'a Unit<'a>, site: &Site, edges: &mut Edges) {
        let owner = unit.decl(site.owner);
        let source = if owner.kind() == Kind::Extension { self.this(owner).class() } else { Some(owner) };
        let (Some(source), (Some(found), deduced)) = (source, self.aside(|| self.find(unit, site.expr))) else {
            return;
        };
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
        if self.aside(|| self.find(unit, callee)).0.is_some_and(|found| !unit.rules.is_call(found)) {
            return;
        }
        let mut targets = Targets::new();
        let (outcome, deduced) = self.aside(|| Some(self.targets(self.find(unit, callee)?, args, &mut targets)));
        let caller = unit.decl(site.owner);
        for (relation, target) in targets {
            edges.add(caller, relation, target, deduced, site.line);
        }

        let Resolution { tally, unresolved, .. } = &mut edges.0;
        let named = match unit.expr(callee) {
            Expr::Op { op: Name::LOOK_UP, operands } => unit.items(operands).first().copied().unwrap_or(callee),
            _ => callee,
        };
        // Looking further for an unbound name, and finding nothing, leaves it unbound.
        let outcome = outcome.filter(|&outcome| outcome != Outcome::External || self.find(unit, named).is_some());
        let written = written_name(unit, named);
        let (count, why) = match (outcome, written) {
            (Some(Outcome::Resolved), _) => (&mut tally.resolved, None),
            (Some(Outcome::External), _) => (&mut tally.external, None),
            (Some(Outcome::Unknown), _) => (&mut tally.unknown, Some(Why::Unknown)),
            (None, Some((_, true))) => (&mut tally.unknown, Some(Why::Missing)),
            (None, _) => (&mut tally.external, Some(Why::Unbound)),
        };
        *count += 1;
        if let (Some(why), Some((name, through_receiver))) = (why, written) {
            unresolved.push(Unresolved { caller: caller.def().key, name, line: site.line, through_receiver, why });
        }
    }

    /// Collects the definitions that a call of `callee` runs.
    fn targets(&self, callee: Ty<'a>, args: Args<'a>, targets: &mut Targets<'a>) -> Outcome {
        match callee {
            Ty::External(..) | Ty::Library(_) => Outcome::External,
            Ty::Union(alternatives) => {
                self.deduce();
                alternatives.iter().map(|&ty| self.targets(ty, args, targets)).max().unwrap_or(Outcome::Unknown)
            }
            Ty::Defs(defs) => {
                let (variables, functions): (SmallVec<[_; 2]>, SmallVec<[_; 2]>) =
                    defs.iter().copied().partition(|bound: &Bound<'a>| bound.decl.kind().holds_value());
                let outcome = self.function_targets(&functions, args, targets);
                variables.iter().map(|&variable| self.variable_targets(variable, args, targets)).fold(outcome, Ord::max)
            }
            Ty::Type(_) => {
                let values = self.instance(callee, &[]);
                let outcomes =
                    values.alternatives().iter().map(|&value| self.construction_targets(value, args, targets));
                outcomes.max().unwrap_or(Outcome::Unknown)
            }
            Ty::Super(decl) => match self.constructors(callee, args.unit) {
                [] => {
                    self.written_bases(decl).first().and_then(|base| base.class()).map_or(Outcome::External, |base| {
                        targets.push((Relation::Calls, base));
                        outcome_of(base)
                    })
                }
                constructors => self.function_targets(constructors, args, targets),
            },
            _ => match self.functions(callee, args.unit) {
                [] if callee.class().is_some_and(Decl::is_library) => Outcome::External,
                functions => self.function_targets(functions, args, targets),
            },
        }
    }

    fn function_targets(&self, functions: &[Bound<'a>], args: Args<'a>, targets: &mut Targets<'a>) -> Outcome {
        let chosen = self.select(functions, args);
        if chosen.iter().any(|other| other.decl.symbol() != chosen[0].decl.symbol()) {
            self.deduce();
        }
        let mut outcome = match functions {
            // No overload takes these arguments, so the one that does is where it cannot be seen.
            [first, ..] if chosen.is_empty() && first.decl.is_library() => Outcome::External,
            _ => Outcome::Unknown,
        };
        for Bound { mut decl, .. } in chosen {
            if decl.has(Flags::DECLARATION) {
                let defined = functions.iter().copied().filter(|other| !other.decl.has(Flags::DECLARATION));
                decl = self.same_signature(decl, defined).map_or(decl, |definition| definition.decl);
            }
            targets.push((Relation::Calls, decl));
            outcome = outcome.max(outcome_of(decl));
        }
        outcome
    }

    /// A call of a variable runs what the variable holds. Where that has no node, or is some factory's inner function,
    /// the variable stands for it.
    fn variable_targets(&self, variable: Bound<'a>, args: Args<'a>, targets: &mut Targets<'a>) -> Outcome {
        let mut held = Targets::new();
        let (outcome, _) = self.aside(|| self.deeper(|| self.targets(self.result(variable), args, &mut held)));
        let is_local = |target: Decl<'a>| target.outwards().skip(1).any(|around| around.kind().is_callable());
        held.retain(|&mut (_, target)| target.symbol().is_some() && !is_local(target));
        if held.is_empty() && variable.decl.symbol().is_some() {
            targets.push((Relation::Calls, variable.decl));
            return Outcome::Resolved;
        }
        self.deduce();
        targets.push((Relation::References, variable.decl));
        targets.extend(held);
        if variable.decl.is_library() { Outcome::External } else { outcome.unwrap_or(Outcome::Unknown) }
    }

    fn construction_targets(&self, value: Ty<'a>, args: Args<'a>, targets: &mut Targets<'a>) -> Outcome {
        let Some(class) = value.class() else {
            return if value.is_known() && value.is_foreign() { Outcome::External } else { Outcome::Unknown };
        };
        targets.push((Relation::Instantiates, class));
        let mut constructors = Targets::new();
        self.aside(|| self.function_targets(self.constructors(value, args.unit), args, &mut constructors));
        // A compiler names the class as the callee. A constructor that it inherits is only reached through it.
        let relation = |constructor: Decl<'a>| match constructor.parent().and_then(|owner| self.this(owner).class()) {
            owner if owner == Some(class) => Relation::Calls,
            _ => Relation::References,
        };
        targets.extend(constructors.into_iter().map(|(_, constructor)| (relation(constructor), constructor)));
        outcome_of(class)
    }
}

fn outcome_of(target: Decl<'_>) -> Outcome {
    let is_function_type = target.name() == Name::NONE && target.has(Flags::ABSTRACT);
    match target.symbol() {
        None if is_function_type => Outcome::Unknown,
        None if target.is_library() || target.has(Flags::DECLARATION) => Outcome::External,
        _ => Outcome::Resolved,
    }
}

/// The name by which a callee is written, and whether a receiver stands before it.
pub(crate) fn written_name(unit: &Unit<'_>, callee: ExprId) -> Option<(Name, bool)> {
    match unit.expr(callee) {
        Expr::Name { name, .. } | Expr::Import { name, .. } => Some((name, false)),
        Expr::Member { name, .. } => Some((name, true)),
        Expr::TypeOf(of) if of < callee => match unit.expr(of) {
            Expr::Instance { of: named, .. } if named < of => written_name(unit, named),
            _ => written_name(unit, of),
        },
        _ => None,
    }
}
