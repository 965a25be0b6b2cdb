//! The values of receivers, smart casts, constructions and callable references.

use super::lookup::{as_value, is_given_away, is_invocable, own_receiver};
use super::overloads::{select, takes};
use super::vocabulary::Operation;
use crate::java;
use crate::shared::jvm;
use graphify_facts::{ExprId, Flags, Kind};
use graphify_resolve::{Args, Candidate, Evaluator, Fit, Ty, Unit};

pub fn operate<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Operation, operands: &[ExprId]) -> Option<Ty<'a>> {
    let value = |expr| ev.value(unit, expr);
    let scope = |expr| if let Ty::Super(scope) = value(expr) { Some(scope) } else { None };
    let only = |function: Candidate<'a>| Ty::Defs(ev.list(&[function]));
    match op {
        Operation::This => {
            let &[here] = operands.first_chunk()?;
            // Most lambdas that a library takes have no receiver.
            let mut receivers = scope(here)?.outwards().filter_map(|around| own_receiver(ev, around));
            receivers.find(|&receiver| receiver != Ty::OUTSIDE)
        }
        Operation::Object => Some(as_value(ev, value(*operands.first()?))),
        Operation::Receiver => {
            let &[labelled] = operands.first_chunk()?;
            own_receiver(ev, scope(labelled)?)
        }
        Operation::It => {
            let &[here, own, outer] = operands.first_chunk()?;
            let lambda = scope(here)?;
            match ev.signature(value(lambda.def().context)) {
                Some(expected) if expected.decl.params().is_empty() => Some(value(outer)),
                Some(_) => Some(value(own)),
                None => (outer == ExprId::NOTHING && is_given_away(ev, lambda)).then_some(Ty::OUTSIDE),
            }
        }
        Operation::Cast => {
            let &[tested, to] = operands.first_chunk()?;
            let (tested, to) = (value(tested), ev.downcast(value(tested), value(to)));
            ev.deduce();
            Some(match tested.class() {
                Some(_) if ev.is_a(tested, to) => tested,
                Some(class) if !class.is_library() && !ev.is_a(to, tested) => Ty::Intersection(ev.list(&[to, tested])),
                None if matches!(tested, Ty::External(..))
                    && to.class().is_some_and(|it| it.kind() == Kind::Interface) =>
                {
                    Ty::Intersection(ev.list(&[to, tested]))
                }
                _ => to,
            })
        }
        Operation::Either => {
            let mut values: Vec<_> = operands.iter().map(|&operand| as_value(ev, value(operand))).collect();
            // `run { return }` leaves its result open, since it has none.
            values.retain(|value| !matches!(value, Ty::Var(param) if param.is_library()));
            // `found ?: emptyList()` leaves the type arguments to the other branch.
            let first = values.iter().copied().find(|value| value.is_known())?;
            let is_widest = values.iter().all(|&other| !other.is_known() || ev.is_a(other, first));
            ev.deduce();
            if is_widest { Some(first) } else { java::either(ev, jvm::library(ev)?, &values) }
        }
        Operation::Chosen => {
            let &[call] = operands.first_chunk()?;
            let (callee, args) = Args::of(unit, call)?;
            let Ty::Defs(functions) = value(callee) else { return None };
            select(ev, functions, args).map(only)
        }
        Operation::Constructed => {
            let &[call] = operands.first_chunk()?;
            Args::of(unit, call).and_then(|(callee, args)| constructed(ev, ev.find(unit, callee)?, args))
        }
        Operation::Invoked => {
            let &[local, callee] = operands.first_chunk()?;
            let held = as_value(ev, value(local));
            let function = (!is_invocable(ev, unit, held)).then(|| ev.find(unit, callee)).flatten();
            function.filter(|found| matches!(found, Ty::Defs(_)) || held.class().is_some()).or(Some(held))
        }
        Operation::Unbound => {
            let &[qualifier] = operands.first_chunk()?;
            Some(match value(qualifier) {
                class @ (Ty::Type(_) | Ty::External(..)) => ev.instance(class, &[]),
                bound => bound,
            })
        }
        Operation::Referenced => {
            let &[member, context] = operands.first_chunk()?;
            let found = ev.find(unit, member)?;
            let Ty::Defs(functions @ [_, _, ..]) = found else { return Some(found) };
            let wanted = ev.signature(value(context));
            let count = wanted.map_or(0, |wanted| wanted.decl.params().len());
            // The first argument of `Type::method` is the receiver.
            let with_count =
                |count| functions.iter().copied().filter(move |function| function.decl.params().len() == count);
            let fits = |function: &Candidate<'a>| {
                let fit =
                    |wanted, at| unit.rules.fit(ev, unit, ev.param_type(*function, at), ev.param_type(wanted, at));
                wanted.is_none_or(|wanted| (0..count).all(|at| fit(wanted, at) != Fit::NO))
            };
            with_count(count).find(fits).or_else(|| with_count(count.checked_sub(1)?).next()).map(only)
        }
        Operation::Result => {
            let &[callable] = operands.first_chunk()?;
            ev.deduce();
            match ev.find(unit, callable)? {
                Ty::Defs(&[first, ..]) => Some(ev.result(first)),
                class @ Ty::Type(_) => Some(ev.instance(class, &[])),
                _ => None,
            }
        }
    }
}

/// A class shares its name with factory functions and with the `invoke` of its companion. Its constructors come first.
fn constructed<'a>(ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Option<Ty<'a>> {
    if let Ty::External(_, []) = callee {
        // Only its capital tells a library's class from its function.
        return Some(ev.type_of(callee));
    }
    let Some(&class) = callee.alternatives().iter().find(|ty| matches!(ty, Ty::Type(_))) else { return Some(callee) };
    let object = Some(as_value(ev, class)).filter(|&object| object != class);
    let others = callee.alternatives().iter().copied().filter(|ty| matches!(ty, Ty::Defs(_))).chain(object);
    let functions: Vec<_> = others.flat_map(|other| ev.functions(other, args.unit)).copied().collect();
    let applies = |&function: &Candidate<'a>| takes(ev, function, args) && ev.rating(function, args) > 0;
    let is_object = object == Some(ev.instance(class, &[]));
    let is_visible = |it: &&Candidate<'a>| !it.decl.has(Flags::PRIVATE) || it.decl.unit.file == args.unit.file;
    let constructs = || !is_object && ev.functions(class, args.unit).iter().filter(is_visible).any(applies);
    let is_function = ev.apart(|| functions.iter().any(applies) && !constructs());
    Some(if is_function { Ty::Defs(ev.list(&functions)) } else { class })
}
