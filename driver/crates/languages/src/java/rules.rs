//! Java's answers to the evaluator's questions.

use super::conversions::{self, stub};
use super::vocabulary::{ARRAY, OBJECT, Operation};
use super::{operations, overloads};
use crate::shared::jvm;
use graphify_facts::{ExprId, Flags, Name, Op, Space};
use graphify_resolve::{
    Args, Ask, CallRules, Candidate, Chosen, Decl, Evaluator, Fit, InheritanceRules, Members, NameRules, Rules, Stubs,
    Style, Ty, Unit, ValueRules,
};

pub struct Java;

impl Rules for Java {
    fn style(&self) -> Style {
        Style { members: Members::Implicit, overloads: true, ..Style::DEFAULT }
    }

    fn library(&self) -> Option<Stubs> {
        Some(jvm::library_stubs())
    }
}

impl NameRules for Java {
    fn global<'a>(&self, ev: &Evaluator<'a>, scope: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
        // What comes from a base like `Presenter<OurView>` may be of the repo's type.
        let inherited = || {
            let classes = scope.outwards().filter(|around| around.kind().is_type());
            let ask = Ask { unit: scope.unit, name, space };
            classes.filter_map(|class| absent_member(ev, ev.this(class), ask)).find(|found| !found.is_foreign())
        };
        match space {
            Space::VALUE => inherited(),
            // A field of a base or an import that cannot be seen. Its name says nothing of its type.
            Space::FIELD => inherited().or(Some(Ty::OUTSIDE)),
            _ => ev.builtin(scope.unit, name, space).or_else(|| jvm::root_package(ev, name, space)),
        }
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        member(ev, of, ask)
    }
}

impl ValueRules for Java {
    fn element<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>) -> Ty<'a> {
        let mut containers = [Name::fixed(ARRAY), Name::fixed("Iterable")].into_iter();
        let element = containers.find_map(|container| ev.library_argument(unit, of, container, 0));
        element.unwrap_or(if of.is_foreign() { Ty::OUTSIDE } else { Ty::Unknown })
    }

    fn item<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>, index: usize) -> Ty<'a> {
        let components = of.class().map_or(&[][..], Decl::params);
        let component = components.get(index).map(|component| Ask { unit, name: component.name, space: Space::FIELD });
        component.and_then(|ask| ev.member(of, ask)).map_or(Ty::Unknown, |field| ev.read(field))
    }

    fn operate<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Op, operands: &'a [ExprId]) -> Ty<'a> {
        Operation::of(op).and_then(|op| operations::operate(ev, unit, op, operands)).unwrap_or(Ty::Unknown)
    }
}

impl CallRules for Java {
    fn select<'a>(&self, ev: &Evaluator<'a>, candidates: &[Candidate<'a>], args: Args<'a>) -> Chosen<'a> {
        overloads::select(ev, candidates, args).into_iter().collect()
    }

    fn fit<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, param: Ty<'a>, arg: Ty<'a>) -> Fit {
        conversions::fit(ev, unit, param, arg)
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        operations::call(ev, callee, args)
    }
}

impl InheritanceRules for Java {
    fn can_override(&self, method: Decl<'_>) -> bool {
        !method.has(Flags::STATIC)
    }
}

pub fn member<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let own = match of {
        Ty::Namespace(package) => return Some(jvm::package_member(ev, package, ask)),
        // Two library classes may each have a member class of one name.
        Ty::External(outer, _) if ask.space == Space::TYPE => Some(Ty::External(outer.child(ask.name), &[])),
        // A class's bases may name its member classes, so those must be found without the bases.
        Ty::Type(&class) if ask.space == Space::TYPE => ev.own_member(class, ask),
        _ => None,
    };
    own.or_else(|| ev.find_member(of, ask)).or_else(|| absent_member(ev, of, ask))
}

/// Every value has the methods of `Object`. Any other member that is not found comes from a base outside the repo.
pub fn absent_member<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    if let Some(inherited) = ev.find_member(stub(ev, jvm::library(ev)?, Name::fixed(OBJECT)), ask) {
        return Some(inherited);
    }
    let lineage = ev.lineage(if let Ty::Type(&value) = of { value } else { of });
    let is_outside = |base: &&Ty<'a>| base.class().is_none_or(Decl::is_library) && !base.is_stub(OBJECT);
    match lineage.iter().find(is_outside) {
        None if !lineage.is_empty() => None,
        None | Some(Ty::Unknown) => Some(Ty::Unknown),
        Some(base) if ask.space == Space::FIELD => Some(if base.is_foreign() { Ty::OUTSIDE } else { Ty::Unknown }),
        Some(base) => Some(Ty::External(ask.name, base.parts())),
    }
}
