//! How TypeScript and JavaScript find names and members.

use super::operations::Operations;
use super::vocabulary::{DEFAULT, EXPORTS, GLOBALS, INDEXED, Operation, QUALIFIER};
use super::{auto_imports, modules, patches};
use crate::dialect::stubs;
use graphify_facts::{ExprId, Flags, Kind, Name, Op, Space};
use graphify_resolve::{
    Args, Ask, CallRules, Decl, Evaluator, Files, Fit, InheritanceRules, Located, Mismatch, NameRules, Rules, Stubs,
    Style, Ty, Unit, ValueRules,
};

pub(super) struct TypeScript;

impl Rules for TypeScript {
    fn style(&self) -> Style {
        Style { structural: true, extensions: true, dynamic: true, ..Style::DEFAULT }
    }

    fn installed(&self) -> Option<&'static dyn graphify_resolve::InstalledRules> {
        Some(&super::installed::NodeModules)
    }

    fn library(&self) -> Option<Stubs> {
        Some(stubs!("library.d.ts", "library.d.ts"))
    }
}

impl NameRules for TypeScript {
    fn module(&self, files: Files<'_>, from: &str, specifier: &str) -> Located {
        modules::module(files, from, specifier)
    }

    fn global<'a>(&self, ev: &Evaluator<'a>, scope: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
        let ask = Ask { unit: scope.unit, name, space };
        let of_repo = || ev.published(GLOBALS, ask).or_else(|| auto_imports::find(ev, ask));
        ev.builtin(scope.unit, name, space).or_else(|| (!scope.is_library()).then(of_repo).flatten())
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        let operations = Operations { ev, unit: ask.unit };
        match of {
            Ty::Module(module) => module_member(ev, module, ask),
            Ty::Library(package) => {
                let stubs = ev.builtin(ask.unit, package, Space::VALUE).filter(|ty| matches!(ty, Ty::Module(_)));
                let described = stubs.and_then(|stubs| ev.find_member(stubs, ask));
                described.or(Some(if ask.name == DEFAULT { of } else { Ty::External(ask.name, &[]) }))
            }
            _ if let Some(indexed) = operations.indexed(of) => ev.member(indexed, ask),
            Ty::Literal(_) => ev.member(operations.widened(of), ask),
            Ty::Tuple(items) => {
                let element = ev.union(items.iter().copied());
                ev.member(operations.library_value(Name::fixed("Array"), &[element]), ask)
            }
            Ty::Type(_) if ask.name == Name::fixed("prototype") => Some(ev.instance(of, &[])),
            _ => (ev.find_member(of, ask))
                .or_else(|| implied_member(ev, of, ask))
                .or_else(|| patches::member(ev, of, ask))
                .or_else(|| (of.is_stub("String") || of.is_stub("Number")).then_some(Ty::Opaque))
                .or_else(|| ev.absent_member(of, ask))
                .or_else(|| ev.find_member(operations.library_value(Name::fixed("Object"), &[]), ask)),
        }
    }
}

impl ValueRules for TypeScript {
    fn element<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>) -> Ty<'a> {
        Operations { ev, unit }.iterated(of, 0)
    }

    fn operate<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Op, operands: &'a [ExprId]) -> Ty<'a> {
        Operation::of(op).map_or(Ty::Unknown, |op| Operations { ev, unit }.operate(op, operands))
    }
}

impl CallRules for TypeScript {
    fn tolerates(&self, _: Mismatch, caller: &Unit<'_>) -> bool {
        patches::is_untyped(caller.path)
    }

    fn fit<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, param: Ty<'a>, arg: Ty<'a>) -> Fit {
        if let (Ty::Literal(wanted), Ty::Literal(given)) = (param, arg)
            && wanted != given
        {
            return Fit::NO;
        }
        let operations = Operations { ev, unit };
        let (param, arg) = (operations.widened(param), operations.widened(arg));
        match (param, arg) {
            // Literals of both kinds are of one library type, and an operator's result is of none in particular.
            (Ty::Instance(a, _), Ty::Instance(b, _)) if a != b && a.is_library() && b.is_library() => {
                ev.fit(unit, param, arg).max(Fit::DOUBTFUL)
            }
            (Ty::Instance(class, _), _) if class.name() == Name::NONE => ev.fit(unit, param, arg).max(Fit::DOUBTFUL),
            _ => ev.fit(unit, param, arg),
        }
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        let operations = Operations { ev, unit: args.unit };
        if let Ty::Defs([function]) = callee
            && function.decl.is_stub()
            && let Some(result) = operations.library_result(*function, args)
        {
            return result;
        }
        if !matches!(callee, Ty::External(..)) {
            let result = ev.call_result(callee, args);
            return operations.indexed(result).unwrap_or(result);
        }
        // A library can only give back a value of the repo's if it was given one.
        let is_foreign = |expr| ev.value(args.unit, expr).is_foreign();
        let given = args.values.iter().map(|arg| arg.value).chain(args.types.iter().copied());
        if callee.is_foreign() && { given }.all(is_foreign) { Ty::OUTSIDE } else { Ty::Unknown }
    }
}

impl InheritanceRules for TypeScript {
    fn can_override(&self, method: Decl<'_>) -> bool {
        !method.has(Flags::STATIC)
    }
}

/// An export, a member of `module.exports`, or an export of another script's part of a namespace.
fn module_member<'a>(ev: &Evaluator<'a>, module: Decl<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let exported = ev.exported(module, ask.name, ask.space);
    if exported.is_some() {
        return exported;
    }
    if module.kind() != Kind::File {
        return Some(module.def().shared).filter(|&shared| shared != Name::NONE).and_then(|it| ev.published(it, ask));
    }
    let whole = |space| (!module.entries(EXPORTS).is_empty()).then(|| ev.exported(module, EXPORTS, space)).flatten();
    match ask.name {
        DEFAULT => whole(ask.space).or(Some(Ty::Module(module))),
        _ => ev.member(ev.read(whole(Space::VALUE | QUALIFIER)?), ask),
    }
}

/// A member that no type declares by its name.
fn implied_member<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let invokes = [Name::fixed("call"), Name::fixed("apply")].contains(&ask.name);
    match of {
        Ty::Defs(_) | Ty::Type(_) if invokes => Some(of),
        Ty::Defs(functions) => {
            let entries = functions.iter().flat_map(|function| {
                let added = function.decl.entries(ask.name).iter().filter(|entry| entry.reach.outside());
                added.filter_map(|entry| ev.entry_value(function.decl.unit, entry, ask.space))
            });
            ev.combine(entries)
        }
        Ty::Intersection(parts) => parts.iter().find_map(|&part| match part {
            Ty::Module(_) | Ty::Union(_) => ev.member(part, ask).filter(|found| !matches!(found, Ty::External(..))),
            _ => ev.deeper(|| implied_member(ev, part, ask))?,
        }),
        Ty::Var(param) if let [tuple @ Ty::Tuple(_)] = ev.written_bases(param) => ev.member(*tuple, ask),
        // Vue unwraps a ref in a template or a reactive object, and only there can it have other members.
        Ty::Instance(_, &[held]) if of.is_stub("Ref") => ev.member(held, ask),
        _ if ask.name == Name::fixed("constructor") => of.class().map(|_| ev.type_of(of)),
        _ => spread_member(ev, of, ask).or_else(|| {
            let indexed = ev.find_member(of, Ask { name: INDEXED, ..ask })?;
            // An array is indexed by numbers only.
            ev.library_argument(ask.unit, of, Name::fixed("Array"), 0).is_none().then_some(indexed)
        }),
    }
}

/// A member of a module that was spread into an object literal.
fn spread_member<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let literal = of.class().filter(|class| class.name() == Name::NONE)?;
    let mut modules = ev.written_bases(literal).iter().filter(|base| matches!(base, Ty::Module(_)));
    modules.find_map(|&module| ev.member(module, ask))
}
