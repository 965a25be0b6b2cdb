//! Choosing the method that a call means: the most specific of those that apply in the earliest phase.

use super::conversions::{BOXED, fit, stub};
use super::vocabulary::{ARRAY, OBJECT, Operation};
use graphify_facts::{Expr, ExprId, Flags, Kind, Name, Passing};
use graphify_resolve::{Args, Candidate, Decl, Evaluator, Fit, Ty, Unit};
use std::cmp::Reverse;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Strict,
    Boxing,
    VariableArity,
}

struct Applicable<'a> {
    method: Candidate<'a>,
    /// The type that it wants for each argument.
    params: Vec<Ty<'a>>,
    phase: Phase,
    worst: Fit,
    total: u32,
}

fn is_variadic(method: Candidate<'_>) -> bool {
    method.decl.params().last().is_some_and(|last| last.passing == Passing::Rest)
}

pub fn select<'a>(ev: &Evaluator<'a>, candidates: &[Candidate<'a>], args: Args<'a>) -> Option<Candidate<'a>> {
    let is_visible = |method: Decl<'a>| !method.has(Flags::PRIVATE) || method.unit.file == args.unit.file;
    let possible = candidates.iter().copied().filter(|&it| it.takes(args.values.len()) && is_visible(it.decl));
    let first = possible.clone().next()?;
    if possible.clone().nth(1).is_none() && !may_have_unseen_overloads(ev, first) {
        return Some(first);
    }
    let given: Vec<_> = ev.apart(|| args.values.iter().map(|arg| shape(ev, args.unit, arg.value)).collect());
    choose(ev, args.unit, possible, &given)
}

/// Whether the receiver has a base outside the repo, whose methods the stubs show in part at best.
pub fn may_have_unseen_overloads<'a>(ev: &Evaluator<'a>, method: Candidate<'a>) -> bool {
    let Some(&(_, receiver)) = method.env.last().filter(|_| method.decl.kind() == Kind::Method) else { return false };
    let is_outside = |&base: &Ty<'a>| base.class().is_none_or(Decl::is_library) && !base.is_stub(OBJECT);
    !method.decl.is_library() && !method.decl.params().is_empty() && ev.lineage(receiver).iter().any(is_outside)
}

/// An argument's type. That of a call with lambdas is left uninferred, since they may be waiting for this choice.
fn shape<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, arg: ExprId) -> Ty<'a> {
    let wrapped = match unit.expr(arg) {
        Expr::Def(def) if unit.decl(def).kind() == Kind::Variable => unit.decl(def).inferred(),
        _ => return ev.value(unit, arg),
    };
    if let Some(operands) = unit.operands(wrapped, Operation::Diamond) {
        return operands.first().map_or(Ty::Unknown, |&ty| ev.value(unit, ty));
    }
    let result = callee(ev, unit, wrapped).map(|method| ev.result(method));
    result.filter(|result| !matches!(result, Ty::Var(_))).unwrap_or(Ty::Unknown)
}

/// The method or constructor that `call` runs.
pub fn callee<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, call: ExprId) -> Option<Candidate<'a>> {
    let (callee, args) = Args::of(unit, call)?;
    ev.deeper(|| select(ev, ev.functions(ev.value(unit, callee), unit), args))?
}

/// The best of `methods` for arguments of these types. Of equals, the first: an override comes before what it overrides.
pub fn choose<'a>(
    ev: &Evaluator<'a>,
    unit: &'a Unit<'a>,
    methods: impl Iterator<Item = Candidate<'a>>,
    given: &[Ty<'a>],
) -> Option<Candidate<'a>> {
    let (chosen, is_guess) = ev.apart(|| {
        let mut best: Vec<_> = methods.filter_map(|method| applicable(ev, unit, method, given)).collect();
        let rivals = best.iter().any(|other| other.params != best[0].params);
        let rank = |it: &Applicable<'a>| (it.worst == Fit::DOUBTFUL, it.phase);
        let top = best.iter().map(rank).min();
        let is_guess = rivals && best.iter().any(|it| it.worst <= Fit::POSSIBLE);
        best.retain(|it| Some(rank(it)) == top);
        let is_beaten = |it: &Applicable<'a>| {
            best.iter().any(|other| is_as_specific(ev, unit, other, it) && !is_as_specific(ev, unit, it, other))
        };
        let unbeaten = best.iter().min_by_key(|it| (is_beaten(it), Reverse(it.total)));
        // Substitution can make an override look different from the method that it overrides.
        let nearest = unbeaten.and_then(|chosen| best.iter().find(|it| it.params == chosen.params));
        (nearest.map(|it| it.method), is_guess)
    });
    if is_guess {
        ev.deduce();
    }
    chosen
}

fn applicable<'a>(
    ev: &Evaluator<'a>,
    unit: &'a Unit<'a>,
    method: Candidate<'a>,
    given: &[Ty<'a>],
) -> Option<Applicable<'a>> {
    let rate = |params: Vec<Ty<'a>>, phase: Phase| {
        let mut rated = Applicable { method, params, phase, worst: Fit::EXACT, total: 0 };
        for (&param, &arg) in rated.params.iter().zip(given) {
            let fit = Some(fit(ev, unit, param, arg)).filter(|&fit| fit != Fit::NO)?;
            rated.phase = rated.phase.max(if fit == BOXED { Phase::Boxing } else { Phase::Strict });
            rated.worst = rated.worst.min(fit);
            rated.total += u32::from(fit.0);
        }
        Some(rated)
    };
    if !method.takes(given.len()) {
        return None;
    }
    let count = method.decl.params().len();
    let params: Vec<_> = (0..given.len()).map(|at| ev.param_type(method, at.min(count - 1))).collect();
    if !is_variadic(method) {
        return rate(params, Phase::Strict);
    }
    let passes_array =
        count == given.len() && given.last().is_some_and(|&last| last.is_stub(ARRAY) || last == Ty::Nothing);
    let whole = stub(ev, unit, Name::fixed(ARRAY)).class().filter(|_| passes_array).and_then(|array| {
        let (&element, fixed) = params.split_last()?;
        rate([fixed, &[Ty::Instance(array, ev.list(&[element]))]].concat(), Phase::Strict)
    });
    whole.or_else(|| rate(params, Phase::VariableArity))
}

/// Whether whatever `a` accepts could be passed on to `b`.
fn is_as_specific<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, a: &Applicable<'a>, b: &Applicable<'a>) -> bool {
    a.params.iter().zip(&b.params).all(|(&a, &b)| fit(ev, unit, b, a) >= Fit::CONVERTED)
}
