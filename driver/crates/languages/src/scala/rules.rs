//! Scala's answers to the evaluator's questions.

use super::uses::{self, NO_CALL};
use super::vocabulary::{APPLIED, BARE, COMPANION, Operation, TERM};
use super::{lookup, scopes};
use crate::dialect::stubs;
use graphify_facts::{ExprId, Flags, Kind, Name, Op, Relation, Space};
use graphify_resolve::{
    Args, Ask, CallRules, Candidate, Chosen, Decl, Edges, Evaluator, Fit, InheritanceRules, NameRules, Rules, Stubs,
    Style, Ty, Unit, ValueRules,
};

/// Scala's value classes, and the classes that Java's stubs have for the same primitives.
const PRIMITIVES: [(Name, Name); 5] = [
    (Name::fixed("Int"), Name::fixed("$int")),
    (Name::fixed("Long"), Name::fixed("$long")),
    (Name::fixed("Double"), Name::fixed("$double")),
    (Name::fixed("Char"), Name::fixed("$char")),
    (Name::fixed("Boolean"), Name::fixed("$boolean")),
];
const TOP_TYPES: [Name; 3] = [Name::fixed("Any"), Name::fixed("AnyRef"), Name::fixed("Object")];

pub struct Scala;

impl Rules for Scala {
    fn style(&self) -> Style {
        Style { overloads: true, ..Style::DEFAULT }
    }

    fn library(&self) -> Option<Stubs> {
        Some(stubs!("library.scala", "library.scala.stubs"))
    }
}

impl NameRules for Scala {
    fn global<'a>(&self, ev: &Evaluator<'a>, scope: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
        let ask = Ask { unit: scope.unit, name, space };
        as_used(ev, ask, |ask| scopes::look_up(ev, scope, ask)).or((space == BARE).then_some(NO_CALL))
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        as_used(ev, ask, |ask| {
            let class = match of {
                _ if ask.name != Name::fixed("apply") => None,
                Ty::Type(class) => class.class(),
                _ => of.class().and_then(|object| lookup::noted(object, COMPANION)),
            };
            match class.and_then(lookup::factory) {
                Some(_) => Some(uses::apply(ev, ask.unit, of)),
                None => lookup::member(ev, of, ask),
            }
        })
    }
}

impl ValueRules for Scala {
    fn item<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>, _index: usize) -> Ty<'a> {
        match of {
            Ty::External(_, []) => Ty::OUTSIDE,
            _ => ev.call_member(of, Name::fixed("head"), Args::none(unit)),
        }
    }

    fn operate<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Op, operands: &'a [ExprId]) -> Ty<'a> {
        let (Some(op), Some(&first)) = (Operation::of(op), operands.first()) else { return Ty::Unknown };
        let second = operands.get(1).copied().unwrap_or(ExprId::UNKNOWN);
        let found = || ev.find(unit, first).unwrap_or_else(|| ev.value(unit, first));
        match op {
            Operation::Read
                if operands.len() > 1 && found().alternatives().iter().any(|&it| uses::run_bare(it).is_some()) =>
            {
                ev.value(unit, second)
            }
            Operation::Read => ev.each(found(), |found| match found {
                // A member of `Box[Ours]` that the stubs lack may give one of ours.
                Ty::External(..) if operands.len() > 1 && !found.is_foreign() => Ty::Unknown,
                _ => uses::read(ev, found),
            }),
            Operation::Named => Some(found()).filter(|&found| uses::run_bare(found).is_none()).unwrap_or(Ty::Unknown),
            Operation::Apply => ev.each(ev.value(unit, first), |value| uses::apply(ev, unit, value)),
            Operation::ApplyResult => match uses::apply(ev, unit, ev.value(unit, first)) {
                methods @ Ty::Defs([method, ..]) if method.decl.name() != Name::NONE => methods,
                _ => NO_CALL,
            },
            Operation::Optional => Some(found()).filter(|found| matches!(found, Ty::Defs(_))).unwrap_or(NO_CALL),
            Operation::LookUp => {
                let mut methods = [first, second].into_iter().filter_map(|it| ev.find(unit, it));
                methods.find(|found| matches!(found, Ty::Defs(_))).unwrap_or_else(found)
            }
            Operation::Unapply => uses::unapply(ev, unit, found()).unwrap_or(NO_CALL),
            Operation::Parts => uses::parts(ev, unit, found(), ev.value(unit, second))
                .map_or(Ty::Unknown, |parts| Ty::Tuple(ev.list(&parts))),
            Operation::Input => input(ev, unit, ev.value(unit, first)),
            Operation::Either => either(ev, ev.values(unit, operands)),
            Operation::Hidden => Ty::Unknown,
        }
    }
}

impl CallRules for Scala {
    fn select<'a>(&self, ev: &Evaluator<'a>, candidates: &[Candidate<'a>], args: Args<'a>) -> Chosen<'a> {
        let mut chosen = ev.best_overloads(candidates, args);
        if chosen.is_empty() {
            chosen.extend(candidates.iter().copied().find(|it| uses::takes_more(it.decl)));
        }
        chosen
    }

    fn fit<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, param: Ty<'a>, arg: Ty<'a>) -> Fit {
        let stub = |ty: Ty<'a>| ty.class().filter(|class| class.is_library()).map(Decl::name);
        match (stub(param), stub(arg)) {
            (Some(wanted), Some(given)) if wanted == given || PRIMITIVES.contains(&(given, wanted)) => Fit::EXACT,
            (Some(wanted), _) if TOP_TYPES.contains(&wanted) => Fit::POSSIBLE,
            _ => ev.fit(unit, param, arg),
        }
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        uses::call(ev, callee, args)
    }

    fn is_call(&self, callee: Ty<'_>) -> bool {
        callee.alternatives().iter().any(|&callee| callee != NO_CALL)
    }
}

impl InheritanceRules for Scala {
    /// The shared rule would take a companion's methods for its class's, so [`Rules::implied_edges`] finds overrides.
    fn can_override(&self, _method: Decl<'_>) -> bool {
        false
    }

    fn implied_edges<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, edges: &mut Edges) {
        let is_member = matches!(decl.kind(), Kind::Method | Kind::Constant | Kind::Variable);
        let Some(class) = decl.parent().filter(|_| is_member && !decl.has(Flags::PRIVATE)) else { return };
        let ask = Ask { unit: decl.unit, name: decl.name(), space: TERM };
        for &base in ev.written_bases(class) {
            let Some(Ty::Defs(inherited)) = lookup::declared(ev, base, ask) else { continue };
            let open =
                inherited.iter().copied().filter(|it| it.decl.symbol().is_some() && !it.decl.has(Flags::PRIVATE));
            if let Some(overridden) = ev.same_signature(decl, open) {
                edges.add(decl, Relation::Overrides, overridden.decl, false, decl.def().line);
            }
        }
    }
}

/// Finds a type or a term, and gives what the use that `ask` stands for makes of it.
fn as_used<'a>(ev: &Evaluator<'a>, ask: Ask<'a>, find: impl Fn(Ask<'a>) -> Option<Ty<'a>>) -> Option<Ty<'a>> {
    let term = || find(Ask { space: TERM, ..ask });
    match ask.space {
        APPLIED => term().map(|found| uses::applied(ev, ask.unit, found)),
        BARE => term().map(uses::bare),
        Space::ALL => ev.combine([find(Ask { space: Space::TYPE, ..ask }), term()].into_iter().flatten()),
        _ => find(ask),
    }
}

fn input<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, function: Ty<'a>) -> Ty<'a> {
    ev.deduce();
    let Some(&wanted) = ev.functions(function, unit).first() else { return Ty::Unknown };
    match (0..wanted.decl.params().len()).map(|at| ev.param_type(wanted, at)).collect::<Vec<_>>()[..] {
        [only] => only,
        ref several => Ty::Tuple(ev.list(several)),
    }
}

/// The nearest type that all of `values` have. One that has type arguments says more than `Nil` or `None` does.
fn either<'a>(ev: &Evaluator<'a>, values: &[Ty<'a>]) -> Ty<'a> {
    ev.deduce();
    let known = || values.iter().copied().filter(|value| value.is_known());
    let Some(first) = known().find(|value| !value.is_foreign()).or_else(|| known().next()) else { return Ty::Unknown };
    if first.class().is_none() || known().all(|other| other == first) {
        return first;
    }
    let mut shared = ev.lineage(first).into_iter();
    shared.find(|&base| known().all(|other| other == Ty::OUTSIDE || ev.is_a(other, base))).unwrap_or(Ty::Unknown)
}
