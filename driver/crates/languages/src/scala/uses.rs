//! What a term does when it is named, applied or matched against.

use super::lookup::{declared, factory, member, noted};
use super::vocabulary::{COMPANION, RECEIVER, TERM};
use crate::shared::jvm::flags::{OBJECT, PARAMETERLESS};
use graphify_facts::{Kind, Name};
use graphify_resolve::{Args, Ask, Candidate, Decl, Evaluator, Ty, Unit};

/// The callee of a site that turns out to be no call.
pub const NO_CALL: Ty<'static> = Ty::External(Name::fixed("<no call>"), &[]);

pub fn term<'a>(unit: &'a Unit<'a>, name: &str) -> Ask<'a> {
    Ask { unit, name: Name::of(name), space: TERM }
}

/// The method that runs when a term is named without arguments. A value that overrides one hides it.
pub fn run_bare<'a>(found: Ty<'a>) -> Option<&'a Candidate<'a>> {
    let Ty::Defs(defs) = found else { return None };
    let nearest = defs.iter().find(|it| it.decl.params().is_empty())?;
    (nearest.decl.kind().is_callable() && nearest.decl.name() != Name::NONE).then_some(nearest)
}

pub fn bare<'a>(found: Ty<'a>) -> Ty<'a> {
    match (found, run_bare(found)) {
        (_, Some(method)) => Ty::Defs(std::slice::from_ref(method)),
        (Ty::Unknown, _) => found,
        _ => NO_CALL,
    }
}

/// The value of a term that is not run.
pub fn read<'a>(ev: &Evaluator<'a>, found: Ty<'a>) -> Ty<'a> {
    match found {
        Ty::Type(&object) if object.class().is_some_and(|class| class.has(OBJECT)) => object,
        Ty::Defs([nearest, ..]) if nearest.decl.kind().holds_value() => ev.result(*nearest),
        _ => found,
    }
}

/// What runs when a term is given arguments.
pub fn applied<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, found: Ty<'a>) -> Ty<'a> {
    match found {
        Ty::Defs([nearest, ..]) if nearest.decl.kind().holds_value() => match ev.result(*nearest) {
            Ty::Defs(_) | Ty::Unknown => Ty::Defs(std::slice::from_ref(nearest)),
            held => apply(ev, unit, held),
        },
        // Inside a companion, a plain `apply` may also be the one that its case class gives it.
        Ty::Defs(written @ [nearest, ..]) if nearest.decl.name() == Name::fixed("apply") => {
            let given = nearest.decl.parent().and_then(|object| factory(noted(object, COMPANION)?));
            Ty::Defs(ev.list(&written.iter().copied().chain(given).collect::<Vec<_>>()))
        }
        _ => apply(ev, unit, read(ev, found)),
    }
}

/// What runs when a value is given arguments: its `apply`, or else a constructor of the class that it accompanies.
pub fn apply<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, value: Ty<'a>) -> Ty<'a> {
    if !matches!(value, Ty::Instance(..) | Ty::Var(_) | Ty::Intersection(_)) {
        return value;
    }
    let ask = term(unit, "apply");
    match (declared(ev, value, ask), value.class().and_then(|object| noted(object, COMPANION))) {
        (Some(Ty::Defs(written)), Some(class)) => {
            Ty::Defs(ev.list(&written.iter().copied().chain(factory(class)).collect::<Vec<_>>()))
        }
        (Some(written), _) => written,
        (None, Some(class)) => ev.meaning(class),
        (None, None) => member(ev, value, ask).unwrap_or(value),
    }
}

pub fn call<'a>(ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
    match callee {
        Ty::External(..) => ev.outside_result(callee.is_foreign(), args),
        // The arguments are implicit ones, or a constructor's further list.
        Ty::Instance(..) => callee,
        Ty::Defs(methods) if !args.values.is_empty() && methods.iter().all(|it| it.decl.has(PARAMETERLESS)) => {
            let result = ev.call_result(callee, Args { values: &[], ..args });
            ev.call(apply(ev, args.unit, result), Args { types: &[], ..args })
        }
        _ => ev.call_result(callee, args),
    }
}

pub fn unapply<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, found: Ty<'a>) -> Option<Ty<'a>> {
    let extractor = read(ev, found);
    ["unapply", "unapplySeq"].into_iter().find_map(|name| declared(ev, extractor, term(unit, name)))
}

/// A matched value as the pattern shows it to be, and its parts.
pub fn parts<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, found: Ty<'a>, value: Ty<'a>) -> Option<[Ty<'a>; 2]> {
    if let Some(Ty::Defs(&[method, ..])) = unapply(ev, unit, found) {
        let result = ev.substitute(ev.result(method), &ev.matched(ev.param_type(method, 0), value));
        let parts = match *result.parts().first()? {
            held if matches!(held, Ty::Tuple(_)) || method.decl.name() == Name::fixed("unapplySeq") => held,
            only => Ty::Tuple(ev.list(&[only])),
        };
        return Some([value, parts]);
    }
    let Ty::Type(&Ty::Instance(named, _)) = found else { return None };
    let class = noted(named, COMPANION).unwrap_or(named);
    let (factory, whole) = (factory(class)?, ev.downcast(value, Ty::Instance(class, &[])));
    let env = ev.list(&ev.env_of(class, whole));
    let parts: Vec<_> =
        (0..factory.decl.params().len()).map(|at| ev.param_type(Candidate { env, ..factory }, at)).collect();
    Some([whole, Ty::Tuple(ev.list(&parts))])
}

/// Whether a method takes arguments that its first parameter list does not show.
pub fn takes_more(method: Decl<'_>) -> bool {
    method.has(PARAMETERLESS) || method.kind() == Kind::Constructor || !method.entries(RECEIVER).is_empty()
}
