//! The values of the operations that the front end writes, and of calls.

use super::vocabulary::{MODIFIER, Operation, UNSEEN};
use graphify_facts::{ExprId, Kind, Name};
use graphify_resolve::{Args, Evaluator, Ty, Unit};

pub fn operate<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Operation, operands: &[ExprId]) -> Option<Ty<'a>> {
    let value = |expr| ev.value(unit, expr);
    Some(match op {
        Operation::OwnInstance => {
            let &[named] = operands.first_chunk()?;
            ev.each(ev.instance(value(named), &[]), |ty| ty.class().map_or(ty, |class| ev.own_instance(class)))
        }
        Operation::SelfType => {
            let &[this] = operands.first_chunk()?;
            ev.each(value(this), |ty| ty.class().map_or(ty, Ty::Var))
        }
        Operation::Payload => {
            let &[case] = operands.first_chunk()?;
            let case = ev.signature(value(case))?;
            let held: Vec<_> = (0..case.decl.params().len()).map(|index| ev.param_type(case, index)).collect();
            Ty::Tuple(ev.list(&held))
        }
        Operation::Chosen => {
            let &[call] = operands.first_chunk()?;
            let (callee, args) = Args::of(unit, call)?;
            Ty::Defs(ev.list(ev.select(ev.functions(value(callee), unit), args).get(..1)?))
        }
        Operation::Expected => {
            let &[expected, callee] = operands.first_chunk()?;
            match value(callee) {
                callee @ Ty::External(..) if callee.is_foreign() => Ty::OUTSIDE,
                _ => value(expected),
            }
        }
        Operation::Parameter => {
            let &[context, first, part, param] = operands.first_chunk()?;
            let takes_one = ev.signature(value(context))?.decl.params().len() == 1;
            value(if takes_one && tuple_items(value(first)).is_some() { part } else { param })
        }
    })
}

/// The items of a tuple, with labels or without.
pub fn tuple_items<'a>(ty: Ty<'a>) -> Option<&'a [Ty<'a>]> {
    match ty {
        Ty::Tuple(items) | Ty::Intersection(&[Ty::Tuple(items), _]) => Some(items),
        _ => None,
    }
}

pub fn call<'a>(ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
    match callee {
        Ty::External(MODIFIER, &[view]) => view,
        Ty::External(Name::NONE, _) => ev.outside_result(callee.is_foreign(), args),
        Ty::External(..) => callee,
        Ty::Defs(all @ [first, ..]) if ev.select(all, args).first().is_some_and(|it| it.decl.name() == UNSEEN) => {
            if first.decl.kind() == Kind::Constructor {
                ev.result(*first)
            } else {
                Ty::Unknown
            }
        }
        _ => ev.call_result(callee, args),
    }
}
