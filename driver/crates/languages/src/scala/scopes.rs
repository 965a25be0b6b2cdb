//! Looking a plain name up through blocks, classes, imports and packages.

use super::lookup::{declared, member};
use super::vocabulary::{SCALA, TERM};
use crate::shared::jvm;
use crate::shared::jvm::flags::{IMPORT, OBJECT};
use graphify_facts::{Expr, Name, Space};
use graphify_resolve::{Ask, Decl, Evaluator, Ty};

/// How many scopes are searched for one name. Each import is one, so searching any number would be quadratic.
pub const MAX_SCOPES: usize = 512;

/// What a type or term name means in `scope`.
///
/// A wildcard import gives way to the named imports beside it, and to what this file defines at the same level.
pub fn look_up<'a>(ev: &Evaluator<'a>, scope: Decl<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let mut wildcard = None;
    for (distance, around) in scope.outwards().enumerate() {
        if distance > MAX_SCOPES {
            return Some(Ty::Unknown);
        }
        if let Some(found) = or_class(ask, |ask| named(ev, around, ask)) {
            return Some(found);
        }
        if around.has(IMPORT) {
            wildcard = wildcard.or_else(|| taken_in(ev, around, ask));
            continue;
        }
        let is_package = matches!(around.unit.expr(around.def().ty), Expr::Namespace(_));
        let found = wildcard.filter(|_| is_package).or_else(|| taken_in(ev, around, ask)).or(wildcard);
        if found.is_some() {
            return found;
        }
    }
    (ask.name == Name::fixed("scala"))
        .then_some(Ty::Namespace(SCALA))
        .or_else(|| builtin(ev, ask))
        .or_else(|| jvm::root_package(ev, ask.name, ask.space))
}

pub fn builtin<'a>(ev: &Evaluator<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let library = ev.library(ask.unit)?;
    let entries = library.shared(jvm::FAMILY, ask.name);
    or_class(ask, |ask| {
        let entries = entries.iter().filter(|entry| entry.space.meets(ask.space));
        ev.combine(entries.filter_map(|entry| ev.entry_value(library, entry, ask.space)))
    })
}

/// What `find` gives. A class without an object is also a term, for its statics and its constructors, but an object
/// is a type only to other languages.
pub fn or_class<'a>(ask: Ask<'a>, find: impl Fn(Ask<'a>) -> Option<Ty<'a>>) -> Option<Ty<'a>> {
    let class = |ty: &Ty<'a>| if let Ty::Type(&Ty::Instance(class, _)) = *ty { Some(class) } else { None };
    if ask.space == TERM {
        let is_class = |ty: &Ty<'a>| class(ty).is_some_and(|class| class.kind().is_type());
        return find(ask).or_else(|| find(Ask { space: Space::TYPE, ..ask }).filter(is_class));
    }
    find(ask).filter(|ty| !class(ty).is_some_and(|class| class.has(OBJECT)))
}

/// What a scope defines or imports by name.
pub fn named<'a>(ev: &Evaluator<'a>, scope: Decl<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let entries = scope.entries(ask.name).iter().filter(|entry| entry.space.meets(ask.space));
    ev.combine(entries.filter_map(|entry| match scope.unit.expr(entry.value) {
        Expr::Nothing => None,
        Expr::Import { from, name } => match ev.value(scope.unit, from) {
            Ty::Unknown => Some(Ty::Unknown),
            from => member(ev, from, Ask { name, ..ask }),
        },
        _ => ev.find(scope.unit, entry.value),
    }))
}

/// A member of the class, package or wildcard import that a scope stands for.
pub fn taken_in<'a>(ev: &Evaluator<'a>, scope: Decl<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let is_left_out = scope.has(IMPORT) && !scope.entries(ask.name).is_empty();
    let source = Some(scope.def().ty).filter(|source| source.is_known() && !is_left_out)?;
    declared(ev, ev.apart(|| ev.value(scope.unit, source)), ask)
}
