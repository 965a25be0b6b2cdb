//! Go's answers to the evaluator's questions.

use super::vocabulary::{IMPORT, Operation};
use super::{interfaces, libraries, lookup, modules, operations, packages};
use crate::dialect::stubs;
use graphify_facts::{ExprId, Kind, Name, Op, Space};
use graphify_resolve::{
    Args, Ask, BaseOrder, CallRules, Candidate, Chosen, Decl, Edges, Evaluator, Files, InheritanceRules, Located,
    NameRules, Stubs, ValueRules,
};
use graphify_resolve::{Rules, Style, Ty, Unit};

pub struct Go;

impl Rules for Go {
    fn style(&self) -> Style {
        Style { base_order: BaseOrder::BreadthFirst, structural: true, ..Style::DEFAULT }
    }

    fn installed(&self) -> Option<&'static dyn graphify_resolve::InstalledRules> {
        Some(&super::installed::Vendor)
    }

    fn library(&self) -> Option<Stubs> {
        Some(stubs!("library.go", "library.go.stubs"))
    }
}

impl NameRules for Go {
    fn module(&self, files: Files<'_>, from: &str, specifier: &str) -> Located {
        modules::locate(files, from, specifier)
    }

    fn global<'a>(&self, ev: &Evaluator<'a>, scope: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
        packages::global(ev, Ask { unit: scope.unit, name, space })
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        lookup::member(ev, of, ask)
    }
}

impl ValueRules for Go {
    fn element<'a>(&self, ev: &Evaluator<'a>, _unit: &'a Unit<'a>, of: Ty<'a>) -> Ty<'a> {
        operations::element(ev, of)
    }

    fn item<'a>(&self, _ev: &Evaluator<'a>, _unit: &'a Unit<'a>, of: Ty<'a>, _index: usize) -> Ty<'a> {
        operations::opaque(of)
    }

    /// Which function a variable holds is more than its type.
    fn keeps_type(&self, initial: Ty<'_>) -> bool {
        !matches!(initial, Ty::Defs(_))
    }

    fn operate<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Op, operands: &'a [ExprId]) -> Ty<'a> {
        Operation::of(op).map_or(Ty::Unknown, |op| operations::operate(ev, unit, op, operands))
    }
}

impl CallRules for Go {
    /// Nothing is overloaded, so namesakes are twins, and each is the callee in some build.
    fn select<'a>(&self, _ev: &Evaluator<'a>, candidates: &[Candidate<'a>], _args: Args<'a>) -> Chosen<'a> {
        Chosen::from_slice(candidates)
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        operations::call(ev, callee, args)
    }
}

impl InheritanceRules for Go {
    /// A method only hides that of an embedded struct: no call of the one ever runs the other.
    fn can_override(&self, _method: Decl<'_>) -> bool {
        false
    }

    fn satisfies<'a>(&self, ev: &Evaluator<'a>, method: Decl<'a>, required: Decl<'a>) -> bool {
        interfaces::satisfies(ev, method, required)
    }

    fn may_serve_library<'a>(&self, ev: &Evaluator<'a>, method: Decl<'a>) -> bool {
        libraries::may_call(ev, method)
    }

    fn implied_edges<'a>(&self, ev: &Evaluator<'a>, decl: Decl<'a>, edges: &mut Edges) {
        if decl.has(IMPORT) {
            packages::import_edges(ev, decl, edges);
        } else if decl.kind() == Kind::Struct && decl.symbol().is_some() {
            interfaces::implementation_edges(ev, decl, edges);
        } else if decl.kind() == Kind::Method {
            lookup::twin_edges(ev, decl, edges);
        }
    }
}
