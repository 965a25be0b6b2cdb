//! The calls whose arguments fitted a function's former parameters, and do not fit those that it has now.
//!
//! Only the number and the labels of arguments are compared. Asking that the call fitted before keeps what a front end
//! does not model, such as a second list of parameters, from raising an alarm.

use graphify_facts::{Arg, Flags, Name, Param, Passing, Relation, SymbolKey};
use rustc_hash::FxHashMap;

use crate::infer::overloads::pair;
use crate::{Args, Candidate, Evaluator, SymbolId, Unit};

/// For each function whose parameters changed, by its file and its own key, what it and its overloads took before.
pub type FormerSignatures = FxHashMap<SymbolId, Vec<FormerSignature>>;

#[derive(Clone, Debug)]
pub struct FormerSignature {
    pub params: Vec<Param>,
    pub flags: Flags,
    pub decorators: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Misfit {
    /// The definition in which the call is written.
    pub owner: SymbolKey,
    pub line: u32,
    pub callee: SymbolId,
    pub mismatch: Mismatch,
    /// `false` if the language runs such a call all the same, or a new decorator may mend it.
    pub is_error: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mismatch {
    /// A required parameter gets no argument.
    Missing,
    /// An argument is left over.
    Extra,
    /// A label names no parameter, or one that has an argument already.
    Label,
}

impl Mismatch {
    /// The shared rule for how `args` fail to suit `params`. A spread, as in `save(*row)`, may hold any number of them.
    pub fn of(params: &[Param], args: &[Arg]) -> Option<Self> {
        let pairs = pair(params, args, 0).pairs;
        let takers = |param| pairs.iter().filter(|&&(_, other)| other == param).count();
        let is_lost = |at: usize| match pairs.iter().find(|&&(arg, _)| arg == at) {
            Some(&(_, param)) => {
                !matches!(params[param].passing, Passing::Rest | Passing::RestLabelled) && takers(param) > 1
            }
            None => true,
        };
        let is_named = |arg: &Arg| !matches!(arg.label, Name::NONE | Name::SPREAD | Name::TRAILING);
        if args.iter().enumerate().any(|(at, arg)| is_named(arg) && is_lost(at)) {
            Some(Self::Label)
        } else if args.iter().any(|arg| arg.label == Name::SPREAD) {
            None
        } else if (0..params.len()).any(|at| params[at].passing.is_required() && takers(at) == 0) {
            Some(Self::Missing)
        } else {
            (pairs.len() < args.len()).then_some(Self::Extra)
        }
    }
}

impl<'a> Evaluator<'a> {
    pub(crate) fn misfits(&self, unit: &'a Unit<'a>, former: &FormerSignatures) -> Vec<Misfit> {
        let calls = unit.facts.sites.iter().filter(|site| site.relation == Relation::Calls);
        let misfits = calls.filter_map(|site| {
            self.next_site();
            let (callee, args) = Args::of(unit, site.expr)?;
            let callees = self.value(unit, callee);
            let (callee, mismatch, is_error) =
                callees.alternatives().iter().find_map(|&one| misfit(self.functions(one, unit), args, former))?;
            let owner = unit.decl(site.owner).symbol().map_or(SymbolKey::FILE, |symbol| symbol.key);
            Some(Misfit { owner, line: site.line, callee, mismatch, is_error })
        });
        misfits.collect()
    }
}

fn misfit(
    candidates: &[Candidate<'_>],
    args: Args<'_>,
    former: &FormerSignatures,
) -> Option<(SymbolId, Mismatch, bool)> {
    let rules = args.unit.rules;
    // `Order.save(order, row)` passes the receiver first.
    let mismatch = |function: &Candidate<'_>, params: &[Param], flags: Flags| {
        let given = args.values.get(usize::from(function.through_type && flags.has(Flags::RECEIVER))..);
        let is_spread = args.values.first().is_some_and(|first| first.label == Name::SPREAD);
        given.map_or(Some(Mismatch::Missing), |given| {
            rules.mismatch(params, if is_spread { args.values } else { given })
        })
    };
    let now = |function: &Candidate<'_>| mismatch(function, function.decl.params(), function.decl.def().flags);
    let (function, before) = candidates.iter().find_map(|function| {
        let before = former.get(&SymbolId { file: function.decl.unit.file?, key: function.decl.def().key })?;
        Some((function, before.iter().find(|old| mismatch(function, &old.params, old.flags).is_none())?))
    })?;
    // Without overloads, a prototype only repeats its definition, and may have been left behind.
    let counts = |other: &&Candidate<'_>| rules.style().overloads || !other.decl.has(Flags::DECLARATION);
    if candidates.iter().filter(counts).any(|other| now(other).is_none()) {
        return None;
    }
    let mismatch = now(function)?;
    let is_wrapped = rules.style().dynamic && function.decl.def().decorators.len() > before.decorators;
    Some((function.decl.symbol()?, mismatch, !is_wrapped && !rules.tolerates(mismatch, args.unit)))
}
