//! The values of the operations that the walk writes.

use super::vocabulary::Operation;
use super::{namespaces, overloads, razor};
use graphify_facts::{ExprId, Kind};
use graphify_resolve::{Args, Evaluator, Ty, Unit};

pub fn operate<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, op: Operation, operands: &[ExprId]) -> Option<Ty<'a>> {
    match op {
        Operation::DirectiveName => {
            let &[name] = operands.first_chunk()?;
            namespaces::directive_name(ev, unit, name)
        }
        Operation::Attribute => {
            let mut classes = operands.iter().rev().map(|&name| ev.value(unit, name));
            classes.find(|class| matches!(class, Ty::Type(_))).or(Some(Ty::OUTSIDE))
        }
        Operation::CodeBehind => {
            let &[name] = operands.first_chunk()?;
            let Ty::Literal(name) = ev.value(unit, name) else { return None };
            razor::lookup::code_behind(ev, unit, name)
        }
        Operation::Chosen => {
            let &[call] = operands.first_chunk()?;
            Args::of(unit, call).and_then(|(callee, args)| {
                let functions = ev.functions(ev.value(unit, callee), unit);
                functions.iter().find(|function| !function.decl.is_library())?;
                Some(Ty::Defs(ev.list(&ev.select(functions, args))))
            })
        }
        Operation::Arithmetic => {
            let &[call, left, right] = operands.first_chunk()?;
            Some(match (ev.value(unit, left), ev.value(unit, right)) {
                (_, text) if text.is_stub("String") => text,
                (own, _) if own.class().is_some_and(|it| !it.is_library() && it.kind() != Kind::Enum) => {
                    ev.value(unit, call)
                }
                (left, right) if left == right || left.is_stub("String") => left,
                (left, right) => overloads::promoted(left, right),
            })
        }
    }
}
