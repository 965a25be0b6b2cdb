//! Choosing among functions of one name, by the number, labels and types of a call's arguments.

use crate::lookup::scopes::prefer;
use crate::{Args, Candidate, Decl, Evaluator, Ty, Unit};
use graphify_facts::{Arg, Arity, Flags, Kind, Name, Param, Passing};
use smallvec::SmallVec;

/// The functions that a call means. There are several when they are alternatives, such as one for each platform.
pub type Chosen<'a> = SmallVec<[Candidate<'a>; 2]>;

/// With more equally good candidates than this, the call says too little to name any.
const MAX_ALTERNATIVES: usize = 4;

/// How well a value suits a parameter. More is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fit(pub u8);

impl Fit {
    pub const NO: Self = Self(0);
    /// Only a conversion or a base that cannot be seen would make it fit.
    pub const DOUBTFUL: Self = Self(1);
    /// Too little is known to tell.
    pub const POSSIBLE: Self = Self(3);
    /// A distant base, or a conversion. Nearer bases lie between this and [`Fit::EXACT`].
    pub const CONVERTED: Self = Self(5);
    pub const EXACT: Self = Self(12);
}

/// Which parameter each argument of a call goes to.
pub(crate) struct Pairing {
    /// The argument's index, and the parameter's.
    pub pairs: SmallVec<[(usize, usize); 4]>,
    /// Every argument has a parameter, and every required parameter an argument.
    pub is_complete: bool,
}

pub(crate) fn pairing(function: Candidate<'_>, args: Args<'_>) -> Pairing {
    pair(function.decl.params(), args.values, function.receivers())
}

/// The first `receivers` arguments go to no parameter.
pub(crate) fn pair(params: &[Param], args: &[Arg], receivers: usize) -> Pairing {
    let mut pairing = Pairing { pairs: SmallVec::new(), is_complete: true };
    let (mut next, mut is_spread) = (0, false);
    let mut is_given = SmallVec::<[bool; 16]>::from_elem(false, params.len());
    for (at, arg) in args.iter().enumerate().skip(receivers) {
        let param = match arg.label {
            Name::SPREAD => {
                is_spread = true;
                continue;
            }
            Name::TRAILING => params.len().checked_sub(1).filter(|&last| !is_given[last]),
            Name::NONE => {
                let takes_position = |&index: &usize| {
                    !matches!(
                        params[index].passing,
                        Passing::Labelled | Passing::RequiredLabelled | Passing::RestLabelled
                    ) && (params[index].passing == Passing::Rest || !is_given[index])
                };
                let param = (next..params.len()).find(takes_position);
                next = param.unwrap_or(next);
                param
            }
            label => (params.iter().position(|param| param.name == label))
                .or_else(|| params.iter().position(|param| param.passing == Passing::RestLabelled)),
        };
        match param {
            Some(param) => {
                is_given[param] = true;
                pairing.pairs.push((at, param));
            }
            None => pairing.is_complete = false,
        }
    }
    pairing.is_complete &= is_spread || (0..params.len()).all(|at| !params[at].passing.is_required() || is_given[at]);
    pairing
}

impl Candidate<'_> {
    /// Whether a call may give it `count` arguments. In `Type::method(value)` the receiver is one of them.
    pub fn takes(self, count: usize) -> bool {
        count.checked_sub(self.receivers()).is_some_and(|count| Arity::of(self.decl.params()).takes(count))
    }

    fn receivers(self) -> usize {
        usize::from(self.through_type && self.decl.has(Flags::RECEIVER))
    }
}

impl<'a> Evaluator<'a> {
    /// The functions among `candidates` that a call means, by the caller's rules.
    pub fn select(&self, candidates: &[Candidate<'a>], args: Args<'a>) -> Chosen<'a> {
        if candidates.is_empty() { Chosen::new() } else { args.unit.rules.select(self, candidates, args) }
    }

    /// The shared rule for choosing: by arity and labels, then by types, then the first.
    pub fn best_overloads(&self, candidates: &[Candidate<'a>], args: Args<'a>) -> Chosen<'a> {
        let overloads = args.unit.rules.style().overloads;
        let mut best = Chosen::from_slice(candidates);
        if overloads {
            best.retain(|function| pairing(*function, args).is_complete);
        } else {
            prefer(&mut best, |function| pairing(*function, args).is_complete);
        }
        if best.len() > 1 {
            let ratings: SmallVec<[u32; 8]> = self.apart(|| best.iter().map(|&f| self.rating(f, args)).collect());
            let (top, mut ratings) = (ratings.iter().copied().max(), ratings.into_iter());
            best.retain(|_| ratings.next() == top);
            prefer(&mut best, |function| !function.decl.has(Flags::DECLARATION));
        }
        if overloads || best.len() > MAX_ALTERNATIVES {
            let node = best.first().and_then(|first| first.decl.symbol());
            let is_one_node = best.iter().all(|function| function.decl.symbol() == node);
            best.truncate(usize::from(overloads || is_one_node));
        }
        best
    }

    /// How well a call's arguments suit a function. Zero if one of them cannot be passed to it.
    pub fn rating(&self, function: Candidate<'a>, args: Args<'a>) -> u32 {
        let mut total = 0;
        for (at, param) in pairing(function, args).pairs {
            let (param, arg) = (self.param_type(function, param), self.value(args.unit, args.values[at].value));
            match args.unit.rules.fit(self, args.unit, param, arg) {
                Fit::NO => return 0,
                fit => total += u32::from(fit.0),
            }
        }
        let is_variadic = function.decl.params().iter().any(|param| param.passing == Passing::Rest);
        2 * total + 2 - u32::from(is_variadic)
    }

    /// The shared rule for how well a value suits a parameter's type.
    pub fn fit(&self, unit: &'a Unit<'a>, param: Ty<'a>, arg: Ty<'a>) -> Fit {
        let fit = |param, arg| unit.rules.fit(self, unit, param, arg);
        match (param, arg) {
            (Ty::Unknown | Ty::Nothing | Ty::Assoc(..), _) | (_, Ty::Unknown | Ty::Nothing) => Fit::POSSIBLE,
            (Ty::Union(params), _) => params.iter().map(|&param| fit(param, arg)).max().unwrap_or(Fit::NO),
            (_, Ty::Union(args)) => args.iter().map(|&arg| fit(param, arg)).max().unwrap_or(Fit::NO),
            _ if param == arg => Fit::EXACT,
            (Ty::Var(decl), _) if decl.kind() == Kind::TypeParam => Fit::POSSIBLE,
            (Ty::Defs(_), _) | (_, Ty::Defs(_)) => self.function_fit(unit, param, arg),
            (Ty::Instance(..) | Ty::Var(_) | Ty::External(..), _) => self.nominal_fit(unit, param, arg),
            (Ty::Tuple(params), Ty::Tuple(args)) if params.len() != args.len() => Fit::NO,
            (Ty::Type(&param), Ty::Type(&arg)) => fit(param, arg),
            _ => Fit::POSSIBLE,
        }
    }

    fn function_fit(&self, unit: &'a Unit<'a>, param: Ty<'a>, arg: Ty<'a>) -> Fit {
        let arity = |ty| self.functions(ty, unit).first().map(|function| function.decl.params().len());
        match (arity(param), arity(arg)) {
            (Some(wanted), Some(given)) if wanted == given => Fit::EXACT,
            (Some(_), Some(_)) => Fit::POSSIBLE,
            (None, _) if param.class().is_some() => Fit::NO,
            (_, None) if arg.class().is_some() => Fit::NO,
            _ => Fit::POSSIBLE,
        }
    }

    fn nominal_fit(&self, unit: &'a Unit<'a>, param: Ty<'a>, arg: Ty<'a>) -> Fit {
        if arg == Ty::OUTSIDE {
            return if param.class().is_none_or(Decl::is_library) { Fit::POSSIBLE } else { Fit::DOUBTFUL };
        }
        if let Some(distance) = self.distance(arg, param) {
            return Fit(Fit::EXACT.0.saturating_sub(distance.min(255) as u8)).max(Fit::CONVERTED);
        }
        let lineage = self.lineage(arg);
        let has_unseen_bases = lineage.iter().any(|base| base.class().is_none());
        match param.class() {
            _ if lineage.is_empty() => Fit::POSSIBLE,
            Some(wanted) if unit.rules.style().structural && wanted.kind() == Kind::Interface => Fit::DOUBTFUL,
            Some(wanted) if wanted.is_library() && has_unseen_bases => Fit::DOUBTFUL,
            Some(_) => Fit::NO,
            None if has_unseen_bases => Fit::POSSIBLE,
            None => Fit::DOUBTFUL,
        }
    }

    /// The function among `candidates` that has the parameters of `like`: its definition, or the method it overrides.
    pub fn same_signature(
        &self,
        like: Decl<'a>,
        candidates: impl Iterator<Item = Candidate<'a>>,
    ) -> Option<Candidate<'a>> {
        let like = Candidate { decl: like, env: &[], through_type: false };
        let count = like.decl.params().len();
        let likeness = |other: Candidate<'a>| {
            (0..count).try_fold(0, |equal, at| match (self.param_type(like, at), self.param_type(other, at)) {
                (Ty::External(a, _), Ty::External(b, _)) => (a == b).then_some(equal + 1),
                (Ty::Instance(a, _), Ty::Instance(b, _)) => (a == b).then_some(equal + 1),
                (Ty::Instance(..), Ty::External(..)) | (Ty::External(..), Ty::Instance(..)) => None,
                _ => Some(equal),
            })
        };
        let rated = candidates.filter(|other| other.decl.params().len() == count);
        let rated = rated.filter_map(|other| Some((std::cmp::Reverse(self.apart(|| likeness(other))?), other)));
        rated.min_by_key(|&(likeness, _)| likeness).map(|(_, other)| other)
    }
}
