//! Kotlin's answers to the evaluator's questions.

use super::lookup::{Search, as_value};
use super::vocabulary::Operation;
use super::{operations, overloads};
use crate::dialect::stubs;
use crate::java;
use crate::shared::jvm;
use crate::shared::jvm::flags::OVERRIDE;
use graphify_facts::{ExprId, Name, Op, Space};
use graphify_resolve::{
    Args, Ask, CallRules, Candidate, Chosen, Decl, Evaluator, Fit, InheritanceRules, Members, NameRules, Rules, Stubs,
    Style, Ty, Unit, ValueRules,
};

/// The packages that the stubs describe and that a file imports from by name.
const STUBBED: &[&str] = &[
    "androidx.activity",
    "androidx.compose.foundation.lazy",
    "androidx.compose.foundation.lazy.grid",
    "androidx.compose.runtime",
    "androidx.compose.runtime.saveable",
    "androidx.fragment.app",
    "androidx.lifecycle",
    "androidx.lifecycle.compose",
    "kotlin.collections",
    "kotlin.coroutines",
    "kotlin.coroutines.intrinsics",
    "kotlin.properties",
    "kotlin.reflect",
    "kotlin.test",
    "kotlinx.atomicfu",
    "kotlinx.coroutines",
    "kotlinx.coroutines.channels",
    "kotlinx.coroutines.flow",
];

pub struct Kotlin;

impl Rules for Kotlin {
    fn style(&self) -> Style {
        Style { members: Members::Implicit, overloads: true, ..Style::DEFAULT }
    }

    fn library(&self) -> Option<Stubs> {
        Some(stubs!("library.kt", "library.kt.stubs"))
    }
}

impl NameRules for Kotlin {
    fn global<'a>(&self, ev: &Evaluator<'a>, scope: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
        let in_companion = |class: Decl<'a>| {
            let companion = as_value(ev, ev.meaning(class));
            ev.own_member(companion, Ask { unit: scope.unit, name, space })
        };
        (scope.outwards().filter(|around| around.kind().is_type()).find_map(in_companion))
            .or_else(|| ev.builtin(scope.unit, name, space))
            .or_else(|| jvm::library_class(ev, name))
            .or_else(|| jvm::root_package(ev, name, space))
    }

    fn member<'a>(&self, ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
        match of {
            Ty::Tuple(&[Ty::Super(scope)]) => Search::new(ev, scope, ask).plain(),
            Ty::Tuple(&[Ty::Super(scope), receiver]) => Search::new(ev, scope, ask).qualified(receiver),
            Ty::Namespace(package) => {
                let found = jvm::package_member(ev, package, ask);
                let is_stubbed = || STUBBED.iter().any(|path| jvm::FAMILY.path(path.split('.')) == package);
                let stub = (matches!(found, Ty::External(..)) && is_stubbed())
                    .then(|| ev.builtin(ask.unit, ask.name, ask.space));
                stub.flatten().or(Some(found))
            }
            _ => java::member(ev, of, ask),
        }
    }
}

impl ValueRules for Kotlin {
    fn operate<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Op, operands: &'a [ExprId]) -> Ty<'a> {
        Operation::of(op).and_then(|op| operations::operate(ev, unit, op, operands)).unwrap_or(Ty::Unknown)
    }
}

impl CallRules for Kotlin {
    fn select<'a>(&self, ev: &Evaluator<'a>, candidates: &[Candidate<'a>], args: Args<'a>) -> Chosen<'a> {
        overloads::select(ev, candidates, args).into_iter().collect()
    }

    fn fit<'a>(&self, ev: &Evaluator<'a>, unit: &'a Unit<'a>, param: Ty<'a>, arg: Ty<'a>) -> Fit {
        overloads::fit(ev, unit, param, arg)
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, args: Args<'a>) -> Ty<'a> {
        java::call(ev, callee, args)
    }
}

impl InheritanceRules for Kotlin {
    fn can_override(&self, method: Decl<'_>) -> bool {
        method.has(OVERRIDE)
    }
}
