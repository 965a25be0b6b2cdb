//! Which overload a call means, and which definition belongs to it.

use super::vocabulary::{CONST, POINTER, UNHIDDEN};
use graphify_facts::{Arity, Flags, Kind, Name, Passing};
use graphify_resolve::{Args, Candidate, Chosen, Decl, Evaluator, Fit, Ty, Unit};

/// More definitions of one function than this are no ports of it, and say too little to name any.
const MAX_TWINS: usize = 4;
/// A template takes a value as it is, and loses only to a function that does too.
const DEDUCED: Fit = Fit(Fit::EXACT.0 - 1);
/// A constructor makes the parameter of the value, or a pointer is taken as a `bool`.
const CONSTRUCTED: Fit = Fit(Fit::DOUBTFUL.0 + 1);

/// What a pointer or an array holds, if `ty` is one.
pub fn pointee(ty: Ty<'_>) -> Option<Ty<'_>> {
    let Ty::Instance(class, args) = ty else { return None };
    (class.name() == const { Name::fixed(POINTER) }).then(|| args.first().copied().unwrap_or(Ty::Unknown))
}

pub fn select<'a>(ev: &Evaluator<'a>, candidates: &[Candidate<'a>], args: Args<'a>) -> Chosen<'a> {
    // Macros and C's functions have no parameters on record.
    let is_untyped = |it: &Candidate<'a>| it.decl.kind() == Kind::Macro || !it.decl.unit.rules.style().overloads;
    let untyped: Chosen<'a> = candidates.iter().copied().filter(is_untyped).collect();
    if !untyped.is_empty() {
        return untyped;
    }
    let mut best: Chosen<'a> = candidates.iter().copied().filter(|function| takes(function.decl, args)).collect();
    let owner = |it: Candidate<'a>| {
        it.decl.parent().filter(|parent| parent.kind().has_members()).and_then(|parent| ev.this(parent).class())
    };
    // A class's methods hide their namesakes in its bases, however well those would fit.
    if let Some(&nearest) = best.first().filter(|_| best.len() > 1)
        && let Some(class) = ev.apart(|| owner(nearest))
        && class.entries(UNHIDDEN.child(nearest.decl.name())).is_empty()
    {
        best.retain(|&mut other| ev.apart(|| owner(other)) == Some(class));
    }
    let is_same = |a: Candidate<'a>, b: Candidate<'a>| {
        let count = a.decl.params().len();
        count == b.decl.params().len() && (0..count).all(|at| is_alike(ev.param_type(a, at), ev.param_type(b, at)))
    };
    // Macros can stand for arguments, so their number does not rule out a function that has no rival.
    if let ([], [only, twins @ ..]) = (&best[..], candidates)
        && only.decl.kind() != Kind::Constructor
        && ev.apart(|| twins.iter().all(|&twin| is_same(*only, twin)))
    {
        best.push(*only);
    }
    let (Some(&(mut first)), true) = (best.first(), candidates.len() > 1) else { return best };
    let mut chosen = ev.apart(|| {
        if !best.iter().all(|&other| is_same(first, other)) {
            let ratings: Vec<_> = best.iter().map(|&function| ev.rating(function, args)).collect();
            let (top, mut ratings) = (ratings.iter().copied().max(), ratings.into_iter());
            best.retain(|_| ratings.next() == top);
            first = best[0];
        }
        // The nearest class hides its bases. A tie within it means that the arguments are not known well enough.
        if best.iter().any(|&other| owner(other) == owner(first) && !is_same(first, other)) {
            return Chosen::new();
        }
        let is_twin = |&other: &Candidate<'a>| owner(other) == owner(first) && is_same(first, other);
        candidates.iter().copied().filter(is_twin).collect()
    });
    for unwanted in [Flags::DECLARATION, CONST] {
        if chosen.iter().any(|function| !function.decl.has(unwanted)) {
            chosen.retain(|function| !function.decl.has(unwanted));
        }
    }
    if chosen.len() > MAX_TWINS { Chosen::new() } else { chosen }
}

fn takes(function: Decl<'_>, args: Args<'_>) -> bool {
    let (arity, given) =
        (Arity::of(function.params()), args.values.iter().filter(|arg| arg.label != Name::SPREAD).count());
    // `f(first, rest...)` may give any number more.
    arity.takes(if given < args.values.len() { given.max(arity.least.into()) } else { given })
}

/// Whether two declarations of a parameter can have the same type.
fn is_alike<'a>(a: Ty<'a>, b: Ty<'a>) -> bool {
    let is_same = match (a, b) {
        (Ty::Unknown, _) | (_, Ty::Unknown) | (Ty::Var(_), Ty::Var(_)) => return true,
        (Ty::Instance(a, _), Ty::Instance(b, _)) => a == b,
        (Ty::External(a, _), Ty::External(b, _)) => a == b,
        _ => a == b,
    };
    is_same && a.parts().iter().zip(b.parts()).all(|(&a, &b)| is_alike(a, b))
}

/// A value that does not fit is only doubtful, since a conversion operator may make it fit.
pub fn fit<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, param: Ty<'a>, arg: Ty<'a>) -> Fit {
    let converts = |&constructor: &Candidate<'a>| {
        let required = constructor.decl.params().iter().filter(|param| param.passing == Passing::Required);
        required.count() == 1 && standard_fit(ev, unit, ev.param_type(constructor, 0), arg) > Fit::DOUBTFUL
    };
    match standard_fit(ev, unit, param, arg) {
        Fit::DOUBTFUL if ev.deeper(|| ev.constructors(param, unit).iter().any(converts)) == Some(true) => CONSTRUCTED,
        fit => fit,
    }
}

/// The fit without any conversion that the repo defines.
fn standard_fit<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, param: Ty<'a>, arg: Ty<'a>) -> Fit {
    let is_named = |ty, name| matches!(ty, Ty::External(own, _) if own == Name::of(name));
    let is_open = |ty: Ty<'a>| !ty.is_known() || matches!(ty, Ty::Var(decl) if decl.kind() == Kind::TypeParam);
    if param.alternatives().len() > 1 || arg.alternatives().len() > 1 {
        let pairs = param.alternatives().iter().flat_map(|&to| arg.alternatives().iter().map(move |&from| (to, from)));
        return pairs.map(|(to, from)| standard_fit(ev, unit, to, from)).max().unwrap_or(Fit::DOUBTFUL);
    }
    match (pointee(param), pointee(arg)) {
        _ if is_open(arg) || !param.is_known() => Fit::POSSIBLE,
        _ if is_open(param) && arg == Ty::OUTSIDE => Fit::POSSIBLE,
        _ if is_open(param) => DEDUCED,
        (Some(to), Some(from)) if is_named(to, "void") && to != from => Fit::CONVERTED,
        (Some(to), Some(from)) if is_open(to) && from.is_known() => Fit::EXACT,
        (Some(to), Some(from)) => standard_fit(ev, unit, to, from),
        (None, Some(_)) if is_named(param, "bool") => CONSTRUCTED,
        (None, Some(from)) if is_named(from, "char") && param.class().is_some_and(is_string) => Fit::CONVERTED,
        _ => ev.fit(unit, param, arg).max(Fit::DOUBTFUL),
    }
}

fn is_string(class: Decl<'_>) -> bool {
    class.is_library() && ["string", "string_view"].map(Name::of).contains(&class.name())
}
