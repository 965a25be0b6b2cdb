//! What calling, indexing and ranging over a value give.

use super::lookup::underlying;
use super::vocabulary::{CHANNEL, MAP, Operation, SLICE};
use graphify_facts::{ExprId, Name};
use graphify_resolve::{Args, Candidate, Evaluator, Ty, Unit};

pub fn operate<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Operation, operands: &'a [ExprId]) -> Ty<'a> {
    let Some((&first, rest)) = operands.split_first() else { return Ty::Unknown };
    ev.each(ev.value(unit, first), |of| match op {
        Operation::Index => index(ev, unit, of, rest),
        Operation::Range => range(ev, of),
        Operation::Constraint => constraint(ev, of, ev.values(unit, rest)).unwrap_or(Ty::Unknown),
    })
}

pub fn call<'a>(ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
    match underlying(ev, callee) {
        outside @ Ty::External(..) => opaque(outside),
        Ty::Defs(&[function]) if args.values.len() == 1 && function.decl.params().len() > 1 => {
            ev.call_result(Ty::Defs(ev.list(&[given_results(ev, function, args)])), args)
        }
        function => ev.call_result(function, args),
    }
}

/// In `f(g())`, each result of `g` is an argument of `f`, and settles the type parameters that it meets.
fn given_results<'a>(ev: &Evaluator<'a>, function: Candidate<'a>, args: Args<'a>) -> Candidate<'a> {
    let only = args.values.first().filter(|_| !function.decl.def().generics.is_empty());
    let Some(Ty::Tuple(results)) = only.map(|only| ev.value(args.unit, only.value)) else { return function };
    let found = results.iter().enumerate().flat_map(|(at, &result)| ev.matched(ev.param_type(function, at), result));
    Candidate { env: ev.list(&function.env.iter().copied().chain(found).collect::<Vec<_>>()), ..function }
}

/// What comes out of a value whose insides cannot be seen. Only a type argument lets a type of the repo through.
pub fn opaque(of: Ty<'_>) -> Ty<'_> {
    if of.is_known() && of.is_foreign() { Ty::OUTSIDE } else { Ty::Unknown }
}

fn index<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>, indices: &[ExprId]) -> Ty<'a> {
    let types = || {
        let named = ev.apart(|| ev.values(unit, indices));
        named.iter().map(|&ty| ev.instance(ty, &[])).collect::<Vec<_>>()
    };
    match of {
        Ty::Defs(functions) => {
            let types = Ty::Tuple(ev.list(&types()));
            let given =
                |&function: &Candidate<'a>| Candidate { env: ev.list(&ev.env_of(function.decl, types)), ..function };
            Ty::Defs(ev.list(&functions.iter().map(given).collect::<Vec<_>>()))
        }
        Ty::Type(_) => ev.type_of(ev.instance(of, &types())),
        Ty::External(name, []) => {
            let types: Vec<_> = types().into_iter().filter(|ty| ty.is_known()).collect();
            Ty::External(name, ev.list(&types))
        }
        _ => element(ev, of),
    }
}

/// What a slice, a map or a channel holds.
pub fn element<'a>(ev: &Evaluator<'a>, of: Ty<'a>) -> Ty<'a> {
    ev.deduce();
    match underlying(ev, of) {
        Ty::Instance(class, [.., held]) if class.is_stub() => *held,
        other => opaque(other),
    }
}

fn range<'a>(ev: &Evaluator<'a>, of: Ty<'a>) -> Ty<'a> {
    const OF_SLICE: Name = Name::fixed(SLICE);
    const OF_MAP: Name = Name::fixed(MAP);
    const OF_CHANNEL: Name = Name::fixed(CHANNEL);
    let pair = match underlying(ev, of) {
        Ty::Instance(class, args) if class.is_stub() => match (class.name(), args) {
            (OF_SLICE, &[element]) => [Ty::Nothing, element],
            (OF_MAP, &[key, value]) => [key, value],
            (OF_CHANNEL, &[element]) => [element, Ty::Nothing],
            // A number counts up in its own type.
            _ => [of, Ty::Nothing],
        },
        Ty::Defs(&[iterator, ..]) => match ev.signature(underlying(ev, ev.param_type(iterator, 0))) {
            Some(yielded) => [0, 1].map(|at| ev.param_type(yielded, at)),
            None => [Ty::Unknown; 2],
        },
        other => [opaque(other); 2],
    };
    Ty::Tuple(ev.list(&pair))
}

fn constraint<'a>(ev: &Evaluator<'a>, receiver: Ty<'a>, param: &[Ty<'a>]) -> Option<Ty<'a>> {
    let class = receiver.class()?;
    let at = receiver.parts().iter().position(|arg| param.contains(arg))?;
    let declared = (*ev.type_params(class).get(at)?)?;
    Some(ev.substitute(*ev.written_bases(declared).first()?, &ev.env_of(class, receiver)))
}
