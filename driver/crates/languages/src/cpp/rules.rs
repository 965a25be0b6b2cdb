//! The rules of C++, and the operations that its front end writes.

use super::lookup;
use super::overloads::{self, pointee};
use super::vocabulary::{FIELDS, REFERENCE, VIRTUAL};
use crate::c::rules::C;
use crate::c::vocabulary::FAMILY;
use crate::dialect::stubs;
use graphify_facts::{ExprId, Facts, Kind, Name, Relation, Space};
use graphify_resolve::{
    Args, Ask, Bound, Chosen, Decl, Edges, Evaluator, Files, Fit, Located, Members, Rules, Style, Ty, Unit,
};

/// The object that `->`, `*` or `[]` reaches. Each is named after the method that a class has for it.
pub const ARROW: Name = Name::fixed("operator->");
pub const STAR: Name = Name::fixed("operator*");
pub const INDEX: Name = Name::fixed("operator[]");
/// The namespace that a qualifier names, or a value of the class that it names.
pub const SCOPE: Name = Name::fixed("<scope>");
/// The fixture of a `TEST`, whose first argument is only a label unless the same file has a class of that name.
pub const SUITE: Name = Name::fixed("<suite>");
/// The class whose constructor makes a value of this type.
pub const CONSTRUCTED: Name = Name::fixed("<constructed>");
/// The class that a member initialiser constructs, given its name as a member and as a type.
pub const INITIALISED: Name = Name::fixed("<initialised>");
/// The callee of an unqualified call, given its name and its arguments.
pub const BY_ARGUMENTS: Name = Name::LOOK_UP;

pub struct Cpp;

impl Rules for Cpp {
    fn style(&self) -> Style {
        Style { members: Members::Implicit, overloads: true, extensions: true, ..Style::DEFAULT }
    }

    fn library(&self) -> Option<&'static Facts> {
        Some(stubs!("library.cpp", "library.cpp.stubs"))
    }

    fn module(&self, files: Files<'_>, from: &str, specifier: &str) -> Located {
        C.module(files, from, specifier)
    }

    fn global<'a>(&self, ev: &Evaluator<'a>, scope: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
        lookup::global(ev, scope, name, space)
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

    fn element<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>) -> Ty<'a> {
        pointee(of).unwrap_or_else(|| reach(ev, unit, ev.call_member(of, Name::fixed("begin"), Args::none(unit)), STAR))
    }

    fn item<'a>(&self, ev: &Evaluator<'a>, _unit: &'a Unit<'a>, of: Ty<'a>, index: usize) -> Ty<'a> {
        let Some(class) = of.class() else { return Ty::Unknown };
        if class.is_library() {
            return of.parts().get(index).copied().unwrap_or(Ty::Unknown);
        }
        let field = class.entries(FIELDS).get(index).map_or(Ty::Unknown, |field| ev.value(class.unit, field.value));
        ev.substitute(field, &ev.env_of(class, of))
    }

    fn operate<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Name, operands: &'a [ExprId]) -> Ty<'a> {
        match (op, operands) {
            (ARROW | STAR | INDEX, &[of]) => ev.each(ev.value(unit, of), |of| reach(ev, unit, of, op)),
            (SCOPE, &[named]) => match ev.value(unit, named) {
                namespace @ (Ty::Namespace(_) | Ty::Library(_)) => namespace,
                class => ev.instance(class, &[]),
            },
            (SUITE, &[named]) => Some(ev.instance(ev.value(unit, named), &[]))
                .filter(|ty| ty.class().is_some_and(|class| class.unit.file == unit.file))
                .unwrap_or(Ty::Unknown),
            (CONSTRUCTED, &[ty]) => constructed(ev, ev.value(unit, ty)),
            (INITIALISED, &[member, class]) => match ev.find(unit, member) {
                Some(Ty::Defs([field])) if field.decl.has(REFERENCE) => Ty::OUTSIDE,
                Some(field @ Ty::Defs(_)) => constructed(ev, ev.settle(field)),
                _ => ev.value(unit, class),
            },
            (BY_ARGUMENTS, [callee, args @ ..]) => lookup::by_arguments(ev, unit, *callee, args),
            _ => C.operate(ev, unit, op, operands),
        }
    }

    fn select<'a>(&self, ev: &Evaluator<'a>, candidates: &[Bound<'a>], args: Args<'a>) -> Chosen<'a> {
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
            _ => ev.call_result(callee, args),
        }
    }

    /// That depends on the method in the base, so `implied_edges` decides.
    fn can_override(&self, _method: Decl<'_>) -> bool {
        false
    }

    fn implied_edges<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, edges: &mut Edges) {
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
fn reach<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>, operator: Name) -> Ty<'a> {
    match (pointee(of), of) {
        (Some(target), _) => target,
        // A library's template of one type that can be dereferenced is a pointer to that type.
        (None, Ty::External(_, &[target])) if operator != INDEX => {
            ev.deduce();
            target
        }
        (None, Ty::External(..)) if of.is_foreign() => Ty::OUTSIDE,
        _ => {
            let Some(Ty::Defs(methods)) = ev.find_member(of, Ask { unit, name: operator, space: Space::VALUE }) else {
                return Ty::Unknown;
            };
            ev.deduce();
            let method = methods.iter().find(|method| operator == INDEX || method.decl.params().is_empty());
            let result = method.map_or(Ty::Unknown, |&method| ev.result(method));
            if operator == ARROW { ev.deeper(|| reach(ev, unit, result, ARROW)).unwrap_or(Ty::Unknown) } else { result }
        }
    }
}
