//! How Python finds members, and what its loops and operators give.

use super::vocabulary::{NAMES, Operation};
use super::{descriptors, fixtures, modules};
use crate::dialect::stubs;
use crate::shared::paths;
use graphify_facts::{Arg, Expr, ExprId, Name, Op};
use graphify_resolve::{
    Args, Ask, CallRules, Candidate, Decl, Evaluator, Files, InheritanceRules, Located, Members, NameRules, Rules,
    Stubs, Style, Ty, Unit, ValueRules,
};

/// The entry in which a module holds the scope of the names in its `__all__`.
pub(super) const PUBLIC: Name = Name::fixed("<public>");
/// The entry in which a class holds an instance of its metaclass.
pub(super) const METACLASS: Name = Name::fixed("<metaclass>");

const INIT: Name = Name::fixed("__init__");
const CAST: Name = Name::fixed("cast");
const CLASS: Name = Name::fixed("__class__");
const ITERABLE: Name = Name::fixed("Iterable");

/// The argument of a name in a standard module that deals in plain data, such as `json.loads` or `pathlib.Path`. It
/// keeps its name, since it may be a base or a type, and what it gives is opaque.
const PLAIN: &[Ty<'static>] = &[Ty::Opaque];

pub(super) struct Python;

impl Rules for Python {
    fn style(&self) -> Style {
        Style { members: Members::InTypeBody, dynamic: true, ..Style::DEFAULT }
    }

    fn installed(&self) -> Option<&'static dyn graphify_resolve::InstalledRules> {
        Some(&super::installed::Environment)
    }

    fn library(&self) -> Option<Stubs> {
        Some(stubs!("stubs.pyi", "library.pyi"))
    }
}

impl NameRules for Python {
    fn module(&self, files: Files<'_>, from: &str, specifier: &str) -> Located {
        modules::locate(files, from, specifier)
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        if ask.name == CLASS {
            return Some(ev.type_of(of));
        }
        if matches!(of, Ty::Library(module) if modules::is_plain(module)) {
            return Some(Ty::External(ask.name, PLAIN));
        }
        match (of, ev.find_member(of, ask)) {
            (Ty::Module(module), None | Some(Ty::Unknown | Ty::External(..)))
                if modules::is_package(module.unit.path) =>
            {
                let submodule = ev.in_namespace(modules::folder_namespace(paths::parent(module.unit.path)), ask);
                submodule.or_else(|| ev.find_member(of, ask))
            }
            (_, Some(found)) => Some(found),
            // What follows a mixin in the method order depends on the class that it is mixed into.
            (Ty::Super(_), None) if ask.name != INIT && ev.lineage(of).is_empty() => Some(Ty::Unknown),
            (Ty::Defs([function]), None) if let Some(made) = descriptors::replacement(ev, function.decl) => {
                ev.member(made, ask)
            }
            // Any attribute can be set on a function.
            (Ty::Defs(_), None) => Some(Ty::Unknown),
            (Ty::Instance(class, _), None) if class.is_library() && class.def().generics.is_empty() => Some(Ty::Opaque),
            (Ty::Type(_), None) => (ev.find_member(of, Ask { name: METACLASS, ..ask }))
                .and_then(|metaclass| ev.find_member(metaclass, ask))
                .or_else(|| ev.absent_member(of, ask)),
            (_, None) => ev.absent_member(of, ask),
        }
    }
}

impl ValueRules for Python {
    fn element<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>) -> Ty<'a> {
        let through = |iter, next| {
            let iterator = ev.call_member(of, Name::of(iter), Args::none(unit));
            let element = |iterator| {
                let next = || ev.call_member(iterator, Name::of(next), Args::none(unit));
                ev.library_argument(unit, iterator, ITERABLE, 0).unwrap_or_else(next)
            };
            Some(ev.each(iterator, element)).filter(|ty| ty.is_known())
        };
        let element = match of {
            // Iterating over an enum gives its members.
            Ty::Type(_) => Some(ev.instance(of, &[])),
            _ => ev.library_argument(unit, of, ITERABLE, 0).filter(|ty| ty.is_known()),
        };
        let by_protocol = || through("__iter__", "__next__").or_else(|| through("__aiter__", "__anext__"));
        element.or_else(by_protocol).unwrap_or(Ty::Unknown)
    }

    fn item<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>, index: usize) -> Ty<'a> {
        named_tuple_fields(ev, of)
            .map_or_else(|| self.element(ev, unit, of), |fields| fields.get(index).copied().unwrap_or(Ty::Unknown))
    }

    fn operate<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Op, operands: &'a [ExprId]) -> Ty<'a> {
        let (Some(op), Some(&operand)) = (Operation::of(op), operands.first()) else { return Ty::Unknown };
        let other = |at: usize| operands.get(at).copied().unwrap_or(ExprId::UNKNOWN);
        let each = |of: &dyn Fn(Ty<'a>) -> Ty<'a>| ev.each(ev.value(unit, operand), of);
        match op {
            Operation::Fixture | Operation::FixtureValue | Operation::ImpliedFixtures => {
                fixtures::evaluate(ev, unit, op, operand).unwrap_or(Ty::Unknown)
            }
            Operation::Inherited => match unit.expr(operand) {
                Expr::Param { def, index } => {
                    inherited_param(ev, unit.decl(def), index as usize).unwrap_or_else(|| ev.value(unit, operand))
                }
                _ => Ty::Unknown,
            },
            Operation::Guarded => ev.apart(|| guarded(ev, unit, other(1))).unwrap_or_else(|| ev.value(unit, operand)),
            Operation::Cast => match ev.apart(|| ev.value(unit, operand)) {
                // After `from typing import *` it is an unbound name.
                Ty::Library(CAST) | Ty::External(CAST, [])
                    if ev.find(unit, operand).is_none_or(|it| it == Ty::Library(CAST)) =>
                {
                    ev.value(unit, other(1))
                }
                _ => ev.value(unit, other(2)),
            },
            Operation::Super => each(&|of| ev.instance(of, &[]).class().map_or(Ty::Unknown, Ty::Super)),
            Operation::Starred => each(&|of| public_scope(ev, of).unwrap_or(of)),
            Operation::Keyed => each(&|of| if is_typed_dict(ev, of) { ev.value(unit, other(1)) } else { Ty::Unknown }),
            Operation::Index => each(&|of| indexed(ev, unit, of, other(1), other(2))),
            // Calling an `async def` is taken to give its result at once, so there may be nothing to unwrap.
            Operation::Await => each(&|of| ev.library_argument(unit, of, Name::of("Awaitable"), 0).unwrap_or(of)),
            Operation::Enter => each(&|of| entered(ev, unit, of)),
        }
    }

    fn is_read<'a>(&self, ev: &Evaluator<'a>, decorated: Decl<'a>) -> bool {
        descriptors::is_property(ev, decorated)
    }

    fn read<'a>(&self, ev: &Evaluator<'a>, variable: Candidate<'a>, held: Ty<'a>) -> Ty<'a> {
        descriptors::read(ev, variable, held)
    }

    fn is_plain_data(&self, value: Ty<'_>) -> bool {
        value.parts() == PLAIN
    }
}

impl CallRules for Python {
    fn call<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        if matches!(callee, Ty::External(_, marks) if marks == PLAIN) {
            Ty::Opaque
        } else {
            ev.call_result(callee, args)
        }
    }
}

impl InheritanceRules for Python {}

/// The `T` of a function that returns `TypeGuard[T]` or `TypeIs[T]`, unless that depends on the call.
fn guarded<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, function: ExprId) -> Option<Ty<'a>> {
    let function = ev.signature(ev.value(unit, function))?.decl;
    let result = ev.value(function.unit, function.def().ty);
    let &ty = result.parts().first().filter(|_| result.is_stub("TypeGuard"))?;
    ty.alternatives().iter().all(|ty| ty.class().is_some()).then_some(ty)
}

fn public_scope<'a>(ev: &Evaluator<'a>, module: Ty<'a>) -> Option<Ty<'a>> {
    let Ty::Module(module) = module else { return None };
    Some(ev.value(module.unit, module.entries(PUBLIC).first()?.value))
}

fn is_typed_dict<'a>(ev: &Evaluator<'a>, of: Ty<'a>) -> bool {
    of.class().is_some() && ev.is_a(of, Ty::External(Name::of("TypedDict"), &[]))
}

fn inherited_param<'a>(ev: &Evaluator<'a>, method: Decl<'a>, index: usize) -> Option<Ty<'a>> {
    let (name, class) = (method.params().get(index)?.name, method.parent()?);
    ev.deduce();
    ev.lineage(Ty::Super(class)).into_iter().find_map(|base| {
        let ask = Ask { unit: method.unit, name: method.name(), space: NAMES };
        let overridden = ev.signature(ev.own_member(base, ask)?)?;
        let index = overridden.decl.params().iter().position(|param| param.name == name)?;
        Some(ev.param_type(overridden, index)).filter(|ty| ty.is_known())
    })
}

/// The front end gives a `NamedTuple` class the tuple of its fields as a base.
fn named_tuple_fields<'a>(ev: &Evaluator<'a>, of: Ty<'a>) -> Option<&'a [Ty<'a>]> {
    ev.written_bases(of.class()?).iter().find(|base| matches!(base, Ty::Tuple(_))).map(|fields| fields.parts())
}

/// `of[key]`, where `item` is what a tuple holds at that key.
fn indexed<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>, key: ExprId, item: ExprId) -> Ty<'a> {
    if matches!(of, Ty::Tuple(_)) || named_tuple_fields(ev, of).is_some() {
        return if item.is_known() { ev.value(unit, item) } else { ev.element(unit, of) };
    }
    if matches!(of, Ty::Type(_)) {
        return of;
    }
    let args = Args { values: ev.list(&[Arg::from(key)]), ..Args::none(unit) };
    ev.call_member(of, Name::of("__getitem__"), args)
}

/// What `with of as name` binds.
fn entered<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>) -> Ty<'a> {
    let entered = ["__enter__", "__aenter__"].into_iter().map(Name::of).find_map(|name| {
        let method = ev.find_member(of, Ask { unit, name, space: NAMES })?;
        Some(ev.call(ev.read(method), Args::none(unit)))
    });
    // A generator can only stand here if `contextmanager` wraps it.
    let yielded = || ev.library_argument(unit, of, Name::of("Iterator"), 0);
    entered.or_else(yielded).unwrap_or(if of.is_foreign() { of } else { Ty::Unknown })
}
