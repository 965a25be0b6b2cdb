//! The members that extensions, implicit classes and implicit conversions add to a value.

use super::lookup::declared;
use super::scopes::{MAX_SCOPES, named, taken_in};
use super::vocabulary::{CONVERSIONS, EXTENSIONS, RECEIVER, SCOPES, TERM};
use graphify_facts::{Expr, Kind, Name};
use graphify_resolve::{Ask, Candidate, Decl, Evaluator, MAX_OVERLOADS, Ty};

/// The members of extensions and implicit classes that take `of` as their receiver, the most specific first.
pub fn extension<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let (published, mut found) = (ev.shared_entries(EXTENSIONS, ask), Vec::new());
    if published.len() > MAX_OVERLOADS {
        return Some(Ty::Unknown);
    }
    let stubs = ev.library(ask.unit).into_iter();
    let stubs =
        stubs.flat_map(|library| library.shared(EXTENSIONS, ask.name).iter().map(move |entry| (library, entry)));
    for (unit, entry) in stubs.chain(published) {
        let Expr::Def(holder) = unit.expr(entry.value) else { continue };
        let holder = unit.decl(holder);
        let Some(receiver) = holder.entries(RECEIVER).first().map(|it| ev.value(unit, it.value)) else { continue };
        let distance = match (receiver, of) {
            // A type class extends the type parameters for which it is given.
            (Ty::Var(param), _) if param.parent() != Some(holder) => {
                matches!(of, Ty::Var(given) if given.kind() == Kind::TypeParam).then_some(usize::MAX)
            }
            _ if !is_visible(ev, holder, of, ask) => None,
            (Ty::Var(param), _) => ev.written_bases(param).iter().all(|&it| ev.is_a(of, it)).then_some(usize::MAX),
            (Ty::Tuple(_), Ty::Tuple(_)) | (Ty::Defs(_), Ty::Defs(_)) => Some(0),
            _ => ev.distance(of, receiver),
        };
        found.extend(distance.map(|distance| (distance, holder, receiver)));
    }
    let nearest = found.iter().map(|&(distance, ..)| distance).min()?;
    ev.deduce();
    ev.combine(found.into_iter().filter(|&(distance, ..)| distance == nearest).filter_map(|(_, holder, receiver)| {
        let env = ev.list(&ev.matched(receiver, of));
        match holder.kind().is_type() {
            true => ev.find_member(ev.substitute(ev.own_instance(holder), env), ask),
            false => Some(Ty::Defs(ev.list(&[Candidate { decl: holder, env, through_type: false }]))),
        }
    }))
}

/// A member of what an implicit conversion makes of `of`, if just one of those in the file's scopes or in the companion
/// gives one. It is asked only of a type that is known in full, since a library's own member would come first.
pub fn converted<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let key = Ask { name: CONVERSIONS, ..ask };
    let in_scope = file_scopes(ask).flat_map(|scope| [named(ev, scope, key), taken_in(ev, scope, key)]);
    let Ty::Defs(conversions) = ev.combine(in_scope.chain([ev.find_member(of, key)]).flatten())? else { return None };
    let mut members = conversions.iter().filter_map(|&conversion| {
        let wanted = Some(ev.param_type(conversion, 0)).filter(|&wanted| ev.is_a(of, wanted))?;
        declared(ev, ev.substitute(ev.result(conversion), &ev.matched(wanted, of)), ask)
    });
    ev.deduce();
    members.next().filter(|&first| members.all(|other| other == first))
}

/// The scopes of the asking file's imports, classes and packages.
fn file_scopes<'a>(ask: Ask<'a>) -> impl Iterator<Item = Decl<'a>> {
    let entries = ask.unit.root().entries(SCOPES).iter().take(MAX_SCOPES);
    entries.filter_map(move |entry| match ask.unit.expr(entry.value) {
        Expr::Def(scope) => Some(ask.unit.decl(scope)),
        _ => None,
    })
}

/// Whether the asking file defines, imports or inherits an extension, or it stands beside the receiver's type.
fn is_visible<'a>(ev: &Evaluator<'a>, holder: Decl<'a>, of: Ty<'a>, ask: Ask<'a>) -> bool {
    let is_beside = |class: Decl<'a>| class.unit.file == holder.unit.file;
    if is_beside(ask.unit.root()) || ev.lineage(of).into_iter().filter_map(Ty::class).any(is_beside) {
        return true;
    }
    // An extension in a given is in scope wherever the given is.
    let names = [Some(holder), holder.parent()].into_iter().flatten().filter(|it| it.name() != Name::NONE);
    names.map(|it| Ask { name: it.name(), space: TERM, ..ask }).any(|ask| {
        file_scopes(ask).any(|scope| match named(ev, scope, ask).or_else(|| taken_in(ev, scope, ask)) {
            Some(Ty::Defs(methods)) => methods.iter().any(|method| method.decl == holder),
            Some(Ty::Type(&Ty::Instance(class, _))) => {
                class == holder || (!holder.kind().is_type() && Some(class) == holder.parent() && is_given(class))
            }
            _ => false,
        })
    })
}

/// A given implements a type. An object that only gathers extensions has no base.
fn is_given(object: Decl<'_>) -> bool {
    !object.def().bases.is_empty()
}
