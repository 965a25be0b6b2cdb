//! Rust's answers to the evaluator's questions.

use super::vocabulary::{Operation, Specifier};
use super::{lookup, modules, operations, traits};
use crate::dialect::stubs;
use graphify_facts::{ExprId, Name, Op, Space};
use graphify_resolve::{
    Args, Ask, BaseOrder, CallRules, Candidate, Chosen, Decl, Evaluator, Files, InheritanceRules, Located, NameRules,
    Rules, Stubs, Style, Ty, Unit, ValueRules,
};

pub struct Rust;

impl Rules for Rust {
    fn style(&self) -> Style {
        Style { base_order: BaseOrder::BreadthFirst, modules_nest: false, extensions: true, ..Style::DEFAULT }
    }

    fn library(&self) -> Option<Stubs> {
        Some(stubs!("library.rs", "library.rs.stubs"))
    }
}

impl NameRules for Rust {
    fn module(&self, files: Files<'_>, from: &str, specifier: &str) -> Located {
        Specifier::read(specifier).map_or(Located::Missing, |specifier| modules::locate(files, from, specifier))
    }

    fn global<'a>(&self, ev: &Evaluator<'a>, scope: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
        let unit = scope.unit;
        let builtin = || ev.builtin(unit, name, space);
        modules::inherited(ev, scope, name, space).or_else(|| match space {
            _ if scope.is_library() => builtin(),
            Space::MACRO => modules::macro_of(ev, || modules::crate_root(ev, unit), Ask { unit, name, space })
                .or_else(builtin)
                .or(Some(Ty::Library(name))),
            Space::ALL => modules::extern_crate(ev, unit, name, space)
                .or_else(|| modules::macro_of(ev, || modules::crate_root(ev, unit), Ask { unit, name, space })),
            _ => builtin().or_else(|| modules::extern_crate(ev, unit, name, space)),
        })
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        lookup::member(ev, of, ask)
    }
}

impl ValueRules for Rust {
    fn element<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>) -> Ty<'a> {
        operations::argument(ev, unit, of, Name::fixed("IntoIterator"), 0)
    }

    fn item<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, of: Ty<'a>, index: usize) -> Ty<'a> {
        let tuple = lookup::autoderef(ev, unit, of).find(|step| matches!(step, Ty::Tuple(_)));
        tuple.and_then(|tuple| tuple.parts().get(index).copied()).unwrap_or_else(|| operations::opaque(of))
    }

    fn operate<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Op, operands: &'a [ExprId]) -> Ty<'a> {
        Operation::of(op).and_then(|op| operations::operate(ev, unit, op, operands)).unwrap_or(Ty::Unknown)
    }
}

impl CallRules for Rust {
    fn select<'a>(&self, ev: &Evaluator<'a>, candidates: &[Candidate<'a>], args: Args<'a>) -> Chosen<'a> {
        traits::select(ev, candidates, args)
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        operations::call(ev, callee, args)
    }
}

impl InheritanceRules for Rust {
    fn can_override(&self, method: Decl<'_>) -> bool {
        method.parent().is_some_and(traits::is_trait_impl)
    }
}
