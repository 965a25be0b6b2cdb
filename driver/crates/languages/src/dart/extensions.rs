//! Choosing the extension that gives a value a member.

use super::libraries::{self, ANY_IMPORT};
use super::rules::OBJECT;
use super::vocabulary::FAMILY;
use graphify_facts::{Expr, Flags, Kind, Name};
use graphify_resolve::{Ask, Decl, Evaluator, MAX_OVERLOADS, Ty};

/// The entry by which a named extension finds its members.
pub const BODY: Name = Name::fixed("<body>");
/// The distance of an extension of every type, which any other beats.
const FAR: usize = 1_000;

/// The member of the most specific extension that the asker sees and that applies to `of`.
pub fn member<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    if ev.shared_entries(FAMILY.extensions_of(Name::ANY), ask).len() > MAX_OVERLOADS {
        return Some(Ty::Unknown);
    }
    let candidates = ev.blanket_members(of, ask).into_iter();
    let rated = candidates.filter_map(|(extension, member)| {
        let distance = ev.apart(|| distance(ev, of, ev.this(extension)))?;
        is_visible(ev, extension, ask).then_some((distance, member))
    });
    rated.min_by_key(|&(distance, _)| distance).map(|(_, member)| member).or_else(|| of_library(ev, of, ask))
}

/// A member that libraries add to every iterable. The stubs keep these apart, since a repo's own extension hides them.
fn of_library<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let args = ev.seen_as(of, ev.builtin_type(ask.unit, Name::fixed("Iterable"))?)?;
    ev.own_member(Ty::Instance(ev.builtin_type(ask.unit, Name::fixed("IterableExtensions"))?, args), ask)
}

/// The members of `module`, if it is a named extension.
pub fn body(module: Decl<'_>) -> Option<Decl<'_>> {
    match module.unit.expr(module.entries(BODY).first()?.value) {
        Expr::Def(body) => Some(module.unit.decl(body)),
        _ => None,
    }
}

fn is_visible<'a>(ev: &Evaluator<'a>, extension: Decl<'a>, ask: Ask<'a>) -> bool {
    let (home, asker) = (libraries::library_of(ev, extension.unit), libraries::library_of(ev, ask.unit));
    let named = extension.parent().filter(|it| it.kind() == Kind::Module && !it.has(Flags::PRIVATE));
    home == asker
        || named.is_some_and(|it| {
            libraries::reached(ev, asker, ANY_IMPORT, it.name(), home.unit.file.as_slice()).any(|it| it == home)
        })
}

/// How far the type `on` is from that of `value`, if `value` is one.
fn distance<'a>(ev: &Evaluator<'a>, value: Ty<'a>, on: Ty<'a>) -> Option<usize> {
    let inner = |value, on| ev.deeper(|| distance(ev, value, on)).flatten();
    let of_parts = |given: &[Ty<'a>]| {
        let known = given.iter().zip(on.parts()).filter(|(given, _)| given.is_known());
        known.map(|(&given, &wanted)| inner(given, wanted).map(|it| it.min(FAR) / 100)).sum::<Option<usize>>()
    };
    match (value, on) {
        (_, Ty::Unknown) => Some(FAR),
        (_, Ty::Instance(class, _)) if class.is_library() && class.name() == OBJECT => Some(FAR),
        (_, Ty::Var(param)) => ev.written_bases(param).first().map_or(Some(FAR), |&bound| {
            // A bound may mention its own parameter, so its type arguments are left out.
            inner(value, bound.class().map_or(bound, |class| Ty::Instance(class, &[])))
        }),
        (_, Ty::Union(alternatives)) => alternatives.iter().filter_map(|&on| inner(value, on)).min(),
        (Ty::Defs(_), Ty::Defs(_)) => Some(0),
        (Ty::Tuple(given), Ty::Tuple(wanted)) if given.len() == wanted.len() => of_parts(given),
        _ => {
            let at = ev.distance(value, on)?;
            Some(of_parts(ev.lineage(value).get(at)?.parts())? + 10 * at)
        }
    }
}
