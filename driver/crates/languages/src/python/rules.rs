//! How Python finds members, and what its loops and operators give.

use super::vocabulary::NAMES;
use super::{fixtures, modules};
use crate::dialect::stubs;
use crate::shared::paths;
use graphify_facts::{Arg, Expr, ExprId, Facts, Kind, Name};
use graphify_resolve::{Args, Ask, Bound, Decl, Evaluator, Files, Fit, Located, Members, Rules, Style, Ty, Unit};

/// `value[key]`. Its operands are the value, the key, and what a tuple holds at that key.
pub(super) const INDEX: Name = Name::fixed("[]");
pub(super) const AWAIT: Name = Name::fixed("await");
/// What `with value as name` binds.
pub(super) const ENTER: Name = Name::fixed("with");
/// A method's parameter without an annotation, which takes that of the method it overrides.
pub(super) const INHERITED: Name = Name::fixed("inherited");
/// `super(Class, value)`.
pub(super) const SUPER: Name = Name::fixed("super");
/// The type of a value for which a function has returned true.
pub(super) const GUARDED: Name = Name::fixed("guarded");
/// What a `TypedDict` holds under a key. Its operands are the value and its attribute of that name.
pub(super) const KEYED: Name = Name::fixed("keyed");
/// The scope that `from module import *` takes its names from.
pub(super) const STARRED: Name = Name::fixed("*");
/// The entry in which a module holds the scope of the names in its `__all__`.
pub(super) const PUBLIC: Name = Name::fixed("<public>");
/// The entry in which a class holds an instance of its metaclass.
pub(super) const METACLASS: Name = Name::fixed("<metaclass>");

const INIT: Name = Name::fixed("__init__");
const CLASS: Name = Name::fixed("__class__");
const ITERABLE: Name = Name::fixed("Iterable");
/// The type arguments that mark an external value as plain data: all that comes of it is external too. Any other
/// library may hand back one of the repo's objects, so its results are unknown.
const PLAIN: &[Ty<'static>] = &[Ty::Nothing, Ty::Nothing, Ty::Nothing];

pub(super) struct Python;

impl Rules for Python {
    fn style(&self) -> Style {
        Style { members: Members::InTypeBody, dynamic: true, ..Style::DEFAULT }
    }

    fn library(&self) -> Option<&'static Facts> {
        Some(stubs!("stubs.pyi", "library.pyi"))
    }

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
            // A subclass that only assigns an attribute leaves its type to the base that knows it.
            (Ty::Instance(..) | Ty::Var(_), Some(Ty::Unknown | Ty::Nothing)) => {
                let mut inherited = ev.lineage(of).into_iter().skip(1).filter_map(|base| ev.own_member(base, ask));
                ev.deduce();
                inherited.find(|ty| ty.is_known()).or(Some(Ty::Unknown))
            }
            (_, Some(found)) => Some(through_descriptor(ev, of, found, ask)),
            // What follows a mixin in the method order depends on the class that it is mixed into.
            (Ty::Super(_), None) if ask.name != INIT && ev.lineage(of).is_empty() => Some(Ty::Unknown),
            // Any attribute can be set on a function.
            (Ty::Defs(_), None) => Some(Ty::Unknown),
            (Ty::Instance(class, _), None) if class.is_library() && class.def().generics.is_empty() => {
                Some(Ty::External(ask.name, PLAIN))
            }
            (Ty::Type(_), None) => (ev.find_member(of, Ask { name: METACLASS, ..ask }))
                .and_then(|metaclass| ev.find_member(metaclass, ask))
                .or_else(|| ev.absent_member(of, ask)),
            (_, None) => ev.absent_member(of, ask),
        }
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        if matches!(callee, Ty::External(_, marks) if marks == PLAIN) { callee } else { ev.call_result(callee, args) }
    }

    fn is_plain_data(&self, value: Ty<'_>) -> bool {
        value.parts() == PLAIN
    }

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

    fn operate<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Name, operands: &'a [ExprId]) -> Ty<'a> {
        let Some(&operand) = operands.first() else { return Ty::Unknown };
        if matches!(op, fixtures::NAMED | fixtures::GIVEN | fixtures::IMPLIED) {
            return fixtures::evaluate(ev, unit, op, operand).unwrap_or(Ty::Unknown);
        }
        if let (INHERITED, Expr::Param { def, index }) = (op, unit.expr(operand)) {
            return inherited_param(ev, unit.decl(def), index as usize).unwrap_or(Ty::Unknown);
        }
        if let (GUARDED, &[_, function]) = (op, operands) {
            return ev.aside(|| guarded(ev, unit, function)).0.unwrap_or_else(|| ev.value(unit, operand));
        }
        ev.each(ev.value(unit, operand), |of| match (op, operands) {
            (SUPER, _) => ev.instance(of, &[]).class().map_or(Ty::Unknown, Ty::Super),
            (STARRED, _) => public_scope(ev, of).unwrap_or(of),
            (KEYED, &[_, attribute]) if is_typed_dict(ev, of) => ev.value(unit, attribute),
            (INDEX, &[_, _, item]) if matches!(of, Ty::Tuple(_)) || named_tuple_fields(ev, of).is_some() => {
                if item.is_known() { ev.value(unit, item) } else { ev.element(unit, of) }
            }
            (INDEX, _) if matches!(of, Ty::Type(_)) => of,
            (INDEX, &[_, key, _]) => {
                let args = Args { values: ev.list(&[Arg::from(key)]), ..Args::none(unit) };
                ev.call_member(of, Name::of("__getitem__"), args)
            }
            // Calling an `async def` is taken to give its result at once, so there may be nothing to unwrap.
            (AWAIT, _) => ev.library_argument(unit, of, Name::of("Awaitable"), 0).unwrap_or(of),
            (ENTER, _) => {
                let entered = ["__enter__", "__aenter__"].into_iter().map(Name::of).find_map(|name| {
                    let method = ev.find_member(of, Ask { unit, name, space: NAMES })?;
                    Some(ev.call(ev.settle(method), Args::none(unit)))
                });
                // A generator can only stand here if `contextmanager` wraps it.
                let yielded = || ev.library_argument(unit, of, Name::of("Iterator"), 0);
                entered.or_else(yielded).unwrap_or(if of.is_foreign() { of } else { Ty::Unknown })
            }
            _ => Ty::Unknown,
        })
    }
}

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

/// An attribute whose class has `__get__` gives what that returns, unless it is only ever set on instances.
fn through_descriptor<'a>(ev: &Evaluator<'a>, of: Ty<'a>, found: Ty<'a>, ask: Ask<'a>) -> Ty<'a> {
    let is_candidate =
        matches!(of, Ty::Instance(..) | Ty::Var(_)) && found.class().is_some_and(|class| !class.is_library());
    let get = is_candidate.then(|| ev.find_member(found, Ask { name: Name::fixed("__get__"), ..ask })).flatten();
    let Some(Ty::Defs(overloads)) = get else { return found };
    let is_in_body = |class: Decl<'a>| class.entries(ask.name).iter().any(|entry| entry.reach.inside());
    if !ev.lineage(of).into_iter().filter_map(Ty::class).any(is_in_body) {
        return found;
    }
    let fit = |get: &&Bound<'a>| match ev.param_type(**get, 0) {
        // This overload is for access through the class.
        Ty::Nothing => Fit::NO,
        owner => ev.fit(ask.unit, owner, of),
    };
    let Some(&get) = overloads.iter().filter(|get| get.decl.kind() == Kind::Method).max_by_key(fit) else {
        return found;
    };
    ev.deduce();
    ev.result(get)
}

/// The front end gives a `NamedTuple` class the tuple of its fields as a base.
fn named_tuple_fields<'a>(ev: &Evaluator<'a>, of: Ty<'a>) -> Option<&'a [Ty<'a>]> {
    ev.written_bases(of.class()?).iter().find(|base| matches!(base, Ty::Tuple(_))).map(|fields| fields.parts())
}
