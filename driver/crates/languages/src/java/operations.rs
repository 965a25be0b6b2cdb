//! The types of operators, conditionals, method references and calls.

use super::conversions::{primitive, stub, unboxed};
use super::overloads::{callee, choose};
use super::vocabulary::{OBJECT, Operation, Primitive, STRING};
use graphify_facts::{Expr, ExprId, Flags, Kind};
use graphify_resolve::{Args, Ask, Candidate, Decl, Evaluator, Ty, Unit};

pub fn operate<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Operation, operands: &[ExprId]) -> Option<Ty<'a>> {
    let value = |expr| ev.value(unit, expr);
    match op {
        Operation::Plus | Operation::Arithmetic => {
            let values = ev.values(unit, operands);
            let text = values.iter().copied().find(|&value| value.is_stub(STRING));
            text.or_else(|| promoted(ev, unit, values)).or(Some(Ty::OUTSIDE))
        }
        Operation::Either => either(ev, unit, ev.values(unit, operands)),
        Operation::Diamond => {
            let &[ty, call] = operands.first_chunk()?;
            Some(if value(ty).class().is_some() { value(call) } else { value(ty) })
        }
        Operation::Result => {
            let &[function] = operands.first_chunk()?;
            match value(function) {
                outside @ Ty::External(..) if outside.is_foreign() => Some(Ty::OUTSIDE),
                function => ev.functions(function, unit).first().map(|&function| ev.result(function)),
            }
        }
        Operation::Referenced => {
            let &[member, context] = operands.first_chunk()?;
            referenced(ev, unit, member, value(context))
        }
        Operation::Targeted => {
            let &[expected, call, context] = operands.first_chunk()?;
            Some(targeted(ev, unit, expected, call, context).unwrap_or_else(|| value(expected)))
        }
    }
}

fn promoted<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, values: &[Ty<'a>]) -> Option<Ty<'a>> {
    let widest = values.iter().try_fold(Primitive::Boolean, |widest, &value| Some(widest.max(unboxed(value)?)))?;
    let result = if widest == Primitive::Boolean { widest } else { widest.max(Primitive::Int) };
    Some(stub(ev, unit, result.class()))
}

/// The nearest type that all of `values` have.
pub fn either<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, values: &[Ty<'a>]) -> Option<Ty<'a>> {
    ev.deduce();
    let known: Vec<_> = values.iter().copied().filter(|&value| value.is_known() && value != Ty::OUTSIDE).collect();
    let Some((&first, rest)) = known.split_first() else { return values.iter().copied().find(|ty| ty.is_known()) };
    if rest.iter().all(|&other| other == first) {
        return Some(first);
    }
    if known.iter().any(|&value| primitive(value).is_some()) {
        return promoted(ev, unit, &known);
    }
    let mut shared = ev.lineage(first);
    shared.retain(|base| !base.is_stub(OBJECT) && rest.iter().all(|&other| ev.is_a(other, *base)));
    match shared[..] {
        [] => known.iter().all(|value| value.is_foreign()).then_some(Ty::OUTSIDE),
        [nearest, ref others @ ..] if others.iter().all(|&other| ev.is_a(nearest, other)) => Some(nearest),
        _ => Some(Ty::Intersection(ev.list(&shared))),
    }
}

/// The overload of `member` that suits the functional interface `context`, with its type parameters inferred.
fn referenced<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, member: ExprId, context: Ty<'a>) -> Option<Ty<'a>> {
    let Expr::Member { of, name, space } = unit.expr(member) else { return None };
    let found = ev.value(unit, member);
    let Ty::Defs(methods) = found else { return Some(found) };
    let Some(&wanted) = ev.functions(context, unit).first() else { return (methods.len() == 1).then_some(found) };
    let given: Vec<_> = (0..wanted.decl.params().len()).map(|at| ev.param_type(wanted, at)).collect();
    let class = if let Ty::Type(&class) = ev.value(unit, of) { Some(class) } else { None };
    let needs_receiver = |method: &Candidate<'a>| {
        class.is_some() && method.decl.kind() == Kind::Method && !method.decl.has(Flags::STATIC)
    };

    // In `Type::method` the first argument may be the receiver, which knows the class's type arguments.
    let unbound = class.zip(given.split_first()).and_then(|(class, (&first, rest))| {
        let receiver = class.class().and_then(|class| Some(Ty::Instance(class, ev.seen_as(first, class)?)));
        let Ty::Defs(methods) = ev.member(receiver.unwrap_or(class), Ask { unit, name, space })? else { return None };
        Some((choose(ev, unit, methods.iter().copied().filter(needs_receiver), rest)?, rest))
    });
    let direct =
        || Some((choose(ev, unit, methods.iter().copied().filter(|it| !needs_receiver(it)), &given)?, &given[..]));
    let Some((method, given)) = unbound.or_else(direct) else { return (methods.len() == 1).then_some(found) };
    let inferred = given.iter().enumerate().flat_map(|(at, &arg)| ev.matched(ev.param_type(method, at), arg));
    let own = inferred.filter(|(param, _)| param.parent() == Some(method.decl));
    let env: Vec<_> = method.env.iter().copied().chain(own).collect();
    Some(Ty::Defs(ev.list(&[Candidate { env: ev.list(&env), ..method }])))
}

/// `expected`, with the type parameters that the arguments of `call` leave open taken from the place of the call.
fn targeted<'a>(
    ev: &Evaluator<'a>,
    unit: &'a Unit<'a>,
    expected: ExprId,
    call: ExprId,
    context: ExprId,
) -> Option<Ty<'a>> {
    let method = callee(ev, unit, call)?;
    let (generic, result) = match method.decl.kind() {
        Kind::Constructor => method.decl.parent().map(|class| (class, ev.own_instance(class)))?,
        _ => (method.decl, ev.result(method)),
    };
    let is_own = |param: Decl<'a>| param.parent() == Some(generic);
    let expected = match (ev.value(unit, expected), unit.expr(expected)) {
        // In `groupingBy(lambda, toList())`, the other argument only passes the question on.
        (found, Expr::Expected { index, .. }) if mentions(found, &|param| is_open(param) && !is_own(param)) => {
            ev.param_type(method, index as usize)
        }
        (found, _) => found,
    };
    if !mentions(expected, &is_own) {
        return None;
    }
    let target = ev.value(unit, context);
    let seen = target.class().and_then(|class| Some(Ty::Instance(class, ev.seen_as(result, class)?)));
    let mut found = ev.matched(seen.unwrap_or(result), target);
    found.retain(|(param, _)| is_own(*param));
    Some(ev.substitute(expected, &found))
}

/// Whether `param` belongs to a library's method, and so is found in a type only where a call left it open.
fn is_open(param: Decl<'_>) -> bool {
    param.is_library() && param.parent().is_some_and(|it| it.kind() == Kind::Method)
}

fn mentions<'a>(ty: Ty<'a>, test: &impl Fn(Decl<'a>) -> bool) -> bool {
    match ty {
        Ty::Var(param) => test(param),
        _ => ty.parts().iter().any(|&part| mentions(part, test)),
    }
}

pub fn call<'a>(ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
    let values = || args.values.iter().map(|arg| ev.value(args.unit, arg.value));
    let result = match (callee, ev.call_result(callee, args)) {
        (Ty::External(..), _) => return ev.outside_result(callee.is_foreign(), args),
        (Ty::Defs([first, ..]), Ty::Unknown) if first.decl.is_library() => {
            return ev.outside_result(first.env.iter().all(|(_, ty)| ty.is_foreign()), args);
        }
        (_, result) => result,
    };
    // In `stream.collect(toList())`, the argument's own type parameter is settled by the parameter that takes it.
    if !mentions(result, &is_open) {
        return result;
    }
    let Some(&method) = ev.select(ev.functions(callee, args.unit), args).first() else { return result };
    let found = values().enumerate().flat_map(|(at, arg)| ev.matched(arg, ev.param_type(method, at)));
    ev.substitute(result, &found.filter(|&(param, _)| is_open(param)).collect::<Vec<_>>())
}
