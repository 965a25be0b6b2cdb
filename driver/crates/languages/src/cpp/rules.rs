//! The rules of C++, and the operations that its front end writes.

use super::overloads::{self, pointee};
use super::vocabulary::{Operation, REFERENCE, VIRTUAL};
use super::{generated, lookup};
use crate::c::rules::C;
use crate::c::vocabulary::{FAMILY, FIELDS};
use crate::dialect::stubs;
use graphify_facts::{ExprId, Kind, Name, Op, Relation, Space};
use graphify_resolve::{
    Args, Ask, CallRules, Candidate, Chosen, Decl, Edges, Evaluator, Files, Fit, InheritanceRules, Located, Members,
    NameRules, Rules, Stubs, Style, Ty, Unit, ValueRules,
};

pub struct Cpp;

impl Rules for Cpp {
    fn style(&self) -> Style {
        Style { members: Members::Implicit, overloads: true, extensions: true, ..Style::DEFAULT }
    }

    fn library(&self) -> Option<Stubs> {
        Some(stubs!("library.cpp", "library.cpp.stubs"))
    }
}

impl NameRules for Cpp {
    fn module(&self, files: Files<'_>, from: &str, specifier: &str) -> Located {
        C.module(files, from, specifier)
    }

    fn global<'a>(&self, ev: &Evaluator<'a>, scope: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
        lookup::global(ev, scope, name, space)
    }

    fn generated_member<'a>(&self, ev: &Evaluator<'a>, class: Decl<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        generated::member(ev, class, ask)
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        let found = match of {
            Ty::Namespace(FAMILY) => lookup::global(ev, ask.unit.root(), ask.name, ask.space),
            Ty::Namespace(namespace) => {
                ev.find_member(of, ask).or_else(|| lookup::beyond_published(ev, namespace, ask))
            }
            _ => ev.find_member(of, ask),
        };
        found.or_else(|| ev.absent_member(of, ask))
    }
}

impl ValueRules for Cpp {
    fn element<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>) -> Ty<'a> {
        pointee(of).unwrap_or_else(|| {
            reach(ev, unit, ev.call_member(of, Name::fixed("begin"), Args::none(unit)), Operation::Star)
        })
    }

    fn item<'a>(&self, ev: &Evaluator<'a>, _unit: &'a Unit<'a>, of: Ty<'a>, index: usize) -> Ty<'a> {
        let Some(class) = of.class() else { return Ty::Unknown };
        if class.is_library() {
            return of.parts().get(index).copied().unwrap_or(Ty::Unknown);
        }
        let field = class.entries(FIELDS).get(index).map_or(Ty::Unknown, |field| ev.value(class.unit, field.value));
        ev.substitute(field, &ev.env_of(class, of))
    }

    fn operate<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Op, operands: &'a [ExprId]) -> Ty<'a> {
        let Some(operation) = Operation::of(op) else { return C.operate(ev, unit, op, operands) };
        let Some((&first, rest)) = operands.split_first() else { return Ty::Unknown };
        match operation {
            Operation::Arrow | Operation::Star | Operation::Index => {
                ev.each(ev.value(unit, first), |of| reach(ev, unit, of, operation))
            }
            Operation::Scope => match ev.value(unit, first) {
                namespace @ (Ty::Namespace(_) | Ty::Library(_)) => namespace,
                class => ev.instance(class, &[]),
            },
            Operation::Suite => Some(ev.instance(ev.value(unit, first), &[]))
                .filter(|ty| ty.class().is_some_and(|class| class.unit.file == unit.file))
                .unwrap_or(Ty::Unknown),
            Operation::Constructed => constructed(ev, ev.value(unit, first)),
            Operation::Initialised => match ev.find(unit, first) {
                Some(Ty::Defs([field])) if field.decl.has(REFERENCE) => Ty::OUTSIDE,
                Some(field @ Ty::Defs(_)) => constructed(ev, ev.read(field)),
                _ => rest.first().map_or(Ty::Unknown, |&class| ev.value(unit, class)),
            },
            Operation::Expansion => rest.first().map_or(Ty::Unknown, |&texts| generated::names(ev, unit, first, texts)),
            Operation::ByArguments => lookup::by_arguments(ev, unit, first, rest),
        }
    }
}

impl CallRules for Cpp {
    fn select<'a>(&self, ev: &Evaluator<'a>, candidates: &[Candidate<'a>], args: Args<'a>) -> Chosen<'a> {
        overloads::select(ev, candidates, args)
    }

    fn fit<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, param: Ty<'a>, arg: Ty<'a>) -> Fit {
        overloads::fit(ev, unit, param, arg)
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        match callee {
            Ty::External(..) | Ty::Library(_)
                if callee.is_foreign() && ev.values(args.unit, args.types).iter().all(|ty| ty.is_foreign()) =>
            {
                Ty::OUTSIDE
            }
            Ty::Defs([first, ..]) if let Some(result) = generated::result(ev, first.decl, args) => result,
            _ => ev.call_result(callee, args),
        }
    }
}

impl InheritanceRules for Cpp {
    /// That depends on the method in the base, so `implied_edges` decides.
    fn can_override(&self, _method: Decl<'_>) -> bool {
        false
    }

    fn implied_edges<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, edges: &mut Edges) {
        C.implied_edges(ev, decl, edges);
        let class = decl.parent().filter(|_| decl.kind() == Kind::Method && decl.symbol().is_some());
        let bases = class.and_then(|class| ev.this(class).class()).map(|class| ev.bases(class)).unwrap_or_default();
        for overridden in bases.into_iter().filter_map(|base| overridden(ev, decl, base)) {
            edges.add(decl, Relation::Overrides, overridden, false, decl.def().line);
        }
    }
}

/// The method of `base` that `method` overrides. One that is not virtual is only hidden.
fn overridden<'a>(ev: &Evaluator<'a>, method: Decl<'a>, base: Ty<'a>) -> Option<Decl<'a>> {
    let ask = Ask { unit: method.unit, name: method.name(), space: Space::VALUE };
    let Ty::Defs(inherited) = ev.find_member(base, ask)? else { return None };
    let with =
        |test: fn(Decl<'a>) -> bool| ev.same_signature(method, inherited.iter().copied().filter(|it| test(it.decl)));
    let is_virtual = method.has(VIRTUAL)
        || with(|other| other.has(VIRTUAL)).is_some()
        || ev.lineage(base).iter().any(|unseen| unseen.class().is_none());
    with(|other| other.symbol().is_some()).filter(|_| is_virtual).map(|found| found.decl)
}

fn constructed<'a>(ev: &Evaluator<'a>, value: Ty<'a>) -> Ty<'a> {
    let has_no_constructor =
        matches!(value, Ty::External(..)) || value.class().is_some_and(|class| class.kind() == Kind::Enum);
    if has_no_constructor { Ty::OUTSIDE } else { ev.type_of(value) }
}

/// What `->`, `*` or `[]` gives for a pointer, or for a class that overloads the operator.
fn reach<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>, operator: Operation) -> Ty<'a> {
    match (pointee(of), of) {
        (Some(target), _) => target,
        // A library's template of one type that can be dereferenced is a pointer to that type.
        (None, Ty::External(_, &[target])) if operator != Operation::Index => {
            ev.deduce();
            target
        }
        (None, Ty::External(..)) if of.is_foreign() => Ty::OUTSIDE,
        _ => {
            let name = match operator {
                Operation::Arrow => Name::fixed("operator->"),
                Operation::Star => Name::fixed("operator*"),
                _ => Name::fixed("operator[]"),
            };
            let Some(Ty::Defs(methods)) = ev.find_member(of, Ask { unit, name, space: Space::VALUE }) else {
                return Ty::Unknown;
            };
            ev.deduce();
            let method = methods.iter().find(|method| operator == Operation::Index || method.decl.params().is_empty());
            let result = method.map_or(Ty::Unknown, |&method| ev.result(method));
            if operator == Operation::Arrow {
                ev.deeper(|| reach(ev, unit, result, Operation::Arrow)).unwrap_or(Ty::Unknown)
            } else {
                result
            }
        }
    }
}
