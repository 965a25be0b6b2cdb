//! Dart's answers to the evaluator's questions.

use super::libraries::{self, EXPORT, IMPORT};
use super::vocabulary::{Operation, READ, WRITE};
use super::{extensions, packages};
use crate::dialect::stubs;
use graphify_facts::{ExprId, Flags, Kind, Name, Op, Relation, Space};
use graphify_resolve::{
    Args, Ask, CallRules, Decl, Edges, Evaluator, Files, InheritanceRules, Located, Members, NameRules, Rules, Stubs,
    Style, Ty, Unit, ValueRules,
};

pub const OBJECT: Name = Name::fixed("Object");
pub const SETTER: Flags = Flags::own(0);

pub struct Dart;

impl Rules for Dart {
    fn style(&self) -> Style {
        // Names are looked up from the class: its own members come before the library's names, inherited ones after.
        Style { members: Members::InTypeBody, ..Style::DEFAULT }
    }

    fn library(&self) -> Option<Stubs> {
        Some(stubs!("library.dart", "library.dart.stubs"))
    }
}

impl NameRules for Dart {
    fn module(&self, files: Files<'_>, from: &str, specifier: &str) -> Located {
        packages::locate(files, from, specifier)
    }

    fn global<'a>(&self, ev: &Evaluator<'a>, scope: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
        let (library, ask) = (libraries::library_of(ev, scope.unit), Ask { unit: scope.unit, name, space });
        let of_this = || declared_member(ev, scope.kind().has_members().then(|| ev.this(scope))?, ask);
        libraries::find(ev, Some(library), library, IMPORT, ask)
            .or_else(|| ev.builtin(scope.unit, name, space))
            .or_else(of_this)
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        match of {
            Ty::Module(file) if file.kind() == Kind::File => libraries::find(ev, Some(file), file, EXPORT, ask),
            Ty::Module(module) => match extensions::body(module) {
                Some(body) => ev.in_scope(body, ask.name, ask.space),
                None => libraries::find(ev, None, module, IMPORT, ask)
                    .or_else(|| ev.builtin(ask.unit, ask.name, ask.space))
                    .or(Some(Ty::External(ask.name, &[]))),
            },
            Ty::Defs(_) if ask.name == Name::fixed("call") => Some(of),
            Ty::Type(_) => ev.find_member(of, ask).or_else(|| ev.absent_member(of, ask)),
            _ => positional_field(of, ask.name)
                .or_else(|| declared_member(ev, of, ask))
                .or_else(|| ev.own_member(Ty::Instance(ev.builtin_type(ask.unit, OBJECT)?, &[]), ask))
                .or_else(|| ev.absent_member(of, ask)),
        }
    }
}

impl ValueRules for Dart {
    fn element<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>) -> Ty<'a> {
        let mut sequences = [Name::fixed("Iterable"), Name::fixed("Stream")].into_iter();
        let element = sequences.find_map(|sequence| ev.library_argument(unit, of, sequence, 0));
        element.unwrap_or(if of.is_foreign() { Ty::OUTSIDE } else { Ty::Unknown })
    }

    fn operate<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Op, operands: &'a [ExprId]) -> Ty<'a> {
        let (Some(op), values @ &[value, ..]) = (Operation::of(op), ev.values(unit, operands)) else {
            return Ty::Unknown;
        };
        match op {
            Operation::Await => {
                ev.each(value, |ty| ev.library_argument(unit, ty, Name::fixed("Future"), 0).unwrap_or(ty))
            }
            Operation::Downcast => values.get(1).map_or(Ty::Unknown, |&class| ev.downcast(value, class)),
            Operation::Common => common_type(ev, ev.union(values.iter().copied())),
            // `libraries` reads a combinator, which has no value.
            Operation::Show | Operation::Hide => Ty::Unknown,
        }
    }
}

impl CallRules for Dart {
    fn call<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        match callee {
            // `Name(value)` picks the extension whose member follows.
            Ty::Module(_) => callee,
            // It may be a constructor, whose name is that of the type that extensions are written for.
            Ty::External(name, []) if ev.values(args.unit, args.types).iter().all(|ty| ty.is_foreign()) => {
                Ty::External(name, &[])
            }
            _ => ev.call_result(callee, args),
        }
    }
}

impl InheritanceRules for Dart {
    fn can_override(&self, method: Decl<'_>) -> bool {
        method.kind() == Kind::Method && is_inherited(method)
    }

    /// The overrides that the shared rule leaves out: of getters, of setters, and of a library's private members.
    fn implied_edges<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, edges: &mut Edges) {
        let is_private = decl.has(Flags::PRIVATE);
        let applies = decl.kind() == Kind::Property || (decl.kind() == Kind::Method && is_private);
        let Some(class) = decl.parent().filter(|_| applies && is_inherited(decl)) else { return };
        let ask = Ask { unit: decl.unit, name: decl.name(), space: if decl.has(SETTER) { WRITE } else { READ } };
        for &base in ev.written_bases(class) {
            if let Some(Ty::Defs([found, ..])) = ev.find_member(base, ask)
                && (!is_private || libraries::library_of(ev, found.decl.unit) == libraries::library_of(ev, decl.unit))
            {
                edges.add(decl, Relation::Overrides, found.decl, false, decl.def().line);
            }
        }
    }
}

fn is_inherited(member: Decl<'_>) -> bool {
    !member.has(Flags::STATIC) && member.parent().is_some_and(|owner| owner.kind().is_type())
}

fn declared_member<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    match ev.find_member(of, ask) {
        Some(found @ Ty::Defs([first, ..])) if first.decl.has(Flags::ABSTRACT) => {
            first.decl.parent().and_then(|owner| beneath_mixin(ev, of, owner, ask)).or(Some(found))
        }
        found => found.or_else(|| extensions::member(ev, of, ask)),
    }
}

/// What a mixin only has from its interface `owner` does not hide a member with a body in the class beneath it.
fn beneath_mixin<'a>(ev: &Evaluator<'a>, of: Ty<'a>, owner: Decl<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let (lineage, interface) = (ev.lineage(of), Ty::Instance(owner, &[]));
    let mut before = lineage.iter().take_while(|base| base.class() != Some(owner));
    before.find(|&&base| base.class().is_some_and(|it| it.kind() == Kind::Trait) && ev.is_a(base, interface))?;
    let mut members =
        lineage.iter().filter(|&&base| !ev.is_a(interface, base)).filter_map(|&base| ev.own_member(base, ask));
    members.find(|member| matches!(member, Ty::Defs([first, ..]) if !first.decl.has(Flags::ABSTRACT)))
}

/// `$1`, `$2` and so on of a record.
fn positional_field(of: Ty<'_>, name: Name) -> Option<Ty<'_>> {
    let Ty::Tuple(items) = of else { return None };
    (1..).zip(items).find(|(position, _)| Name::of(&format!("${position}")) == name).map(|(_, &item)| item)
}

fn common_type<'a>(ev: &Evaluator<'a>, values: Ty<'a>) -> Ty<'a> {
    let Ty::Union(all @ [first, ..]) = values else { return values };
    match ev.lineage(*first).into_iter().find(|&base| all.iter().all(|&value| ev.is_a(value, base))) {
        Some(base) => base,
        None if values.is_foreign() => Ty::OUTSIDE,
        None if all.iter().all(|value| matches!(value, Ty::Defs(_) | Ty::Tuple(_))) => values,
        None => Ty::Unknown,
    }
}
