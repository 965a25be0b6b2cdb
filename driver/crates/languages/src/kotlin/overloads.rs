//! Choosing the function that a call means: the best of the nearest group in which any applies.

use super::lookup::{as_value, is_extension, is_invocable};
use crate::java;
use crate::shared::jvm;
use crate::shared::jvm::flags::{IMPLICIT_IT, METHOD_REFERENCE};
use graphify_facts::{Flags, Kind, Name, Passing};
use graphify_resolve::{Args, Candidate, Evaluator, Fit, Ty, Unit};
use std::cmp::Reverse;

/// Members come before extensions, an inner receiver's before an outer one's, and the library's come last.
fn same_group<'a>(a: &Candidate<'a>, b: &Candidate<'a>) -> bool {
    let receiver =
        |it: &Candidate<'a>| it.env.last().filter(|_| it.decl.kind() == Kind::Method).map(|&(_, receiver)| receiver);
    let group = |it: &Candidate<'a>| (is_extension(it.decl), it.decl.is_library(), receiver(it));
    group(a) == group(b)
}

pub fn takes<'a>(ev: &Evaluator<'a>, function: Candidate<'a>, args: Args<'a>) -> bool {
    !ev.best_overloads(&[function], args).is_empty()
}

pub fn select<'a>(ev: &Evaluator<'a>, candidates: &[Candidate<'a>], args: Args<'a>) -> Option<Candidate<'a>> {
    // A value of a function type may be given its receiver as an argument.
    if let [only] = *candidates
        && only.decl.name() == Name::NONE
        && only.decl.kind() == Kind::Function
    {
        return Some(only);
    }
    let possible: Vec<_> = candidates.iter().copied().filter(|&function| takes(ev, function, args)).collect();
    if let [only] = possible[..]
        && !java::may_have_unseen_overloads(ev, only)
    {
        return Some(only);
    }
    let best = |group: &[Candidate<'a>]| {
        let rated =
            group.iter().map(|&function| (ev.rating(function, args), function)).filter(|&(rating, _)| rating > 0);
        // Of equals, the one that needs fewer defaults, and then the first: an override comes before what it overrides.
        let rated: Vec<_> = rated.collect();
        let &(_, best) = rated.iter().min_by_key(|(rating, function)| (Reverse(*rating), defaults(*function)))?;
        let same_params = |other: &Candidate<'a>| {
            let count = best.decl.params().len();
            other.decl.params().len() == count
                && (0..count).all(|at| ev.param_type(*other, at) == ev.param_type(best, at))
        };
        rated.into_iter().map(|(_, function)| function).find(same_params)
    };
    ev.apart(|| possible.chunk_by(same_group).find_map(best))
}

fn defaults(function: Candidate<'_>) -> usize {
    function.decl.params().iter().filter(|param| param.passing == Passing::Optional).count()
}

pub fn fit<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, param: Ty<'a>, arg: Ty<'a>) -> Fit {
    let arg = as_value(ev, arg);
    let (Some(library), false) = (jvm::library(ev), matches!(arg, Ty::Type(_))) else { return Fit::POSSIBLE };
    let takes_anything = param.is_stub("Object") || matches!(param, Ty::Var(_));
    match (param, arg) {
        (_, Ty::Defs([given, ..])) => {
            match ev.signature(param).filter(|_| param.class().is_none_or(|class| class.kind() == Kind::Interface)) {
                Some(wanted) => {
                    let (count, given_count) = (wanted.decl.params().len(), given.decl.params().len());
                    match given.decl.has(IMPLICIT_IT) {
                        _ if given.decl.has(METHOD_REFERENCE) => Fit::CONVERTED,
                        // A value of `A.(B) -> C` is also one of `(A, B) -> C`.
                        _ if given.decl.has(Flags::ABSTRACT)
                            && count != given_count
                            && with_receiver(wanted) == with_receiver(*given) =>
                        {
                            Fit::CONVERTED
                        }
                        true if count > 1 => Fit::NO,
                        false if count != given_count && !is_extension(wanted.decl) => Fit::NO,
                        _ if param.class().is_some() => Fit::CONVERTED,
                        _ => Fit::EXACT,
                    }
                }
                None if takes_anything => Fit::CONVERTED,
                None if param.class().is_some_and(|class| class.kind() != Kind::Interface) => Fit::NO,
                None => Fit::DOUBTFUL,
            }
        }
        (Ty::Defs(_), _) if arg.class().is_some() && !is_invocable(ev, unit, arg) => Fit::NO,
        (Ty::Defs(_), _) => Fit::POSSIBLE,
        _ => match (java::unboxed(param), java::unboxed(arg)) {
            (Some(wanted), Some(given)) if wanted == given => Fit::EXACT,
            // An integer literal takes the type that is expected of it.
            (
                Some(java::Primitive::Byte | java::Primitive::Short | java::Primitive::Long),
                Some(java::Primitive::Int),
            ) => Fit::POSSIBLE,
            (Some(_), Some(_)) => Fit::NO,
            _ => match java::fit(ev, library, param, arg) {
                Fit::CONVERTED if !takes_anything => ev.fit(unit, param, arg).max(Fit(Fit::CONVERTED.0 + 1)),
                fit => fit,
            },
        },
    }
}

fn with_receiver(function: Candidate<'_>) -> usize {
    function.decl.params().len() + usize::from(is_extension(function.decl))
}
