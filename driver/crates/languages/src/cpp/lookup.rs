//! What a name means when no scope around it binds it: using-directives, the global namespace, and the namespaces of a
//! call's arguments.

use super::overloads::pointee;
use super::vocabulary::{INTERNAL, USING};
use crate::c::rules::C;
use crate::c::vocabulary::{FAMILY, TAGS};
use graphify_facts::{Expr, ExprId, Kind, Name, Space};
use graphify_resolve::{Ask, Decl, Evaluator, MAX_OVERLOADS, NameRules, Ty, Unit};

const STD: Name = Name::fixed("std");

pub fn global<'a>(ev: &Evaluator<'a>, scope: Decl<'a>, name: Name, space: Space) -> Option<Ty<'a>> {
    let ask = Ask { unit: scope.unit, name, space };
    if name == STD {
        return Some(Ty::Library(name));
    }
    if scope.is_library() {
        return ev.builtin(scope.unit, name, space);
    }
    let namespaces = || scope.outwards().filter(|around| around.kind() == Kind::Namespace);
    if let Some(found) = namespaces().find_map(|namespace| beyond_published(ev, namespace.def().shared, ask)) {
        return Some(found);
    }
    if space == Space::TYPE && ev.files.exists(FAMILY.child(name)) {
        return Some(Ty::Namespace(FAMILY.child(name)));
    }
    let own = scope.outwards().flat_map(|around| around.entries(USING));
    let used = through(ev, own.map(|using| ev.value(scope.unit, using.value)), ask);
    let declared = declared_globally(ev, ask);
    let found = ev.combine(declared.filter(|ty| ty.is_known()).into_iter().chain(used));
    // A header's directives hold in the files that include it.
    let inherited = || C.global(ev, scope.unit.root(), USING, Space::TYPE);
    found
        .or_else(|| through(ev, inherited()?.alternatives().iter().copied(), ask))
        .or(declared)
        .or_else(|| ev.builtin(scope.unit, name, space))
}

/// What the file, the files that it includes and those that it is linked with say of a global name.
pub fn declared_globally<'a>(ev: &Evaluator<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    if ask.unit.root().entries(ask.name).len() > MAX_OVERLOADS {
        return Some(Ty::Unknown);
    }
    let space = if ask.space.meets(Space::TYPE) { ask.space | TAGS } else { ask.space };
    let found = C.global(ev, ask.unit.root(), ask.name, space)?;
    // A function hides a struct of its name, and of several classes the first is the nearest.
    let functions = found.alternatives().iter().copied().filter(|ty| matches!(ty, Ty::Defs(_)));
    ev.combine(functions).or_else(|| found.alternatives().first().copied())
}

/// A member of a namespace that is internal to the asking file, or that a using-directive in it brings.
pub fn beyond_published<'a>(ev: &Evaluator<'a>, namespace: Name, ask: Ask<'a>) -> Option<Ty<'a>> {
    internal(ev, namespace, ask).or_else(|| {
        let used = ev.published(namespace, Ask { name: USING, space: Space::TYPE, ..ask })?;
        through(ev, used.alternatives().iter().copied(), ask)
    })
}

fn internal<'a>(ev: &Evaluator<'a>, namespace: Name, ask: Ask<'a>) -> Option<Ty<'a>> {
    let entries = ask.unit.shared(namespace.child(INTERNAL), ask.name).iter();
    ev.combine(entries.filter(|entry| entry.space.meets(ask.space)).filter_map(|entry| ev.find(ask.unit, entry.value)))
}

fn through<'a>(ev: &Evaluator<'a>, namespaces: impl Iterator<Item = Ty<'a>>, ask: Ask<'a>) -> Option<Ty<'a>> {
    ev.combine(namespaces.filter_map(|used| match used {
        Ty::Namespace(used) => ev.in_namespace(used, ask).or_else(|| internal(ev, used, ask)),
        _ => None,
    }))
}

/// The callee of an unqualified call. Unless it is a member, the namespaces of the arguments' classes add overloads.
pub fn by_arguments<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, callee: ExprId, args: &[ExprId]) -> Ty<'a> {
    let (found, Expr::Name { name, .. }) = (ev.find(unit, callee), unit.expr(callee)) else { return Ty::Unknown };
    let ordinary = match found {
        Some(Ty::Defs([first, ..])) if first.decl.is_library() => None,
        Some(Ty::Defs([first, ..])) if first.decl.kind() == Kind::Function => found,
        None | Some(Ty::Library(_) | Ty::Unknown) => None,
        Some(found) => return found,
    };
    let classes = args.iter().flat_map(|&arg| {
        let value = ev.apart(|| ev.value(unit, arg));
        ev.lineage(pointee(value).unwrap_or(value)).into_iter().filter_map(Ty::class)
    });
    let namespaces = classes.filter_map(|class| class.outwards().find(|around| around.kind() == Kind::Namespace));
    let ask = Ask { unit, name, space: Space::VALUE };
    let associated = namespaces.filter_map(|namespace| ev.published(namespace.def().shared, ask));
    let associated = associated.filter(|ty| matches!(ty, Ty::Defs([first, ..]) if first.decl.kind().is_callable()));
    ev.combine(ordinary.into_iter().chain(associated)).or(found).unwrap_or(Ty::External(name, &[]))
}
