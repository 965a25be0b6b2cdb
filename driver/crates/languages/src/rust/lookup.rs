//! Fields, methods and the segments of paths.

use super::visibility::methods_in_scope;
use super::vocabulary::{IMPLEMENTED, METHOD, PINNED, TRAIT_METHODS};
use super::{modules, operations, traits};
use graphify_facts::{Flags, Kind, Name, Space};
use graphify_resolve::{Ask, Candidate, Decl, Evaluator, Ty, Unit};

/// How many `Deref`s are followed. They can form a circle.
const MAX_DEREFS: usize = 8;
const CHANNELS: Name = Name::fixed("mpsc");
const MAP_MODULES: [Name; 3] = [Name::fixed("map"), Name::fixed("hash_map"), Name::fixed("btree_map")];

pub fn member<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    match of {
        Ty::Module(module) => {
            let is_macro = ask.space.meets(Space::MACRO) && module.parent().is_none();
            // A path that names something private stands where that is visible.
            ev.in_scope(module, ask.name, ask.space)
                .or_else(|| modules::inherited(ev, module, ask.name, ask.space))
                .or_else(|| is_macro.then(|| modules::macro_of(ev, || module, ask))?)
                .or_else(|| ev.find_member(of, ask))
                // A type that a macro defines is known by its name alone, as the impls beside it know it.
                .or_else(|| module.entries(IMPLEMENTED.child(ask.name)).first().map(|_| outside(ask, &[])))
        }
        // The stubs have no modules, and a map's iterators share their names with those of other collections.
        Ty::Library(module) | Ty::External(module, []) if MAP_MODULES.contains(&module) => {
            let of_maps = ev.builtin(ask.unit, Name::fixed("maps"), Space::TYPE).and_then(|maps| ev.member(maps, ask));
            of_maps.or_else(|| ev.member(Ty::Library(Name::NONE), ask))
        }
        // Another crate's channels are taken to be made as the standard ones are.
        Ty::External(CHANNELS, []) if ask.space == Space::VALUE => ev.member(Ty::Library(CHANNELS), ask),
        Ty::Library(module) => {
            let declared = ev.find_member(of, ask);
            declared.or_else(|| associated(ev, Ty::External(module, &[]), ask)).or(Some(Ty::Library(ask.name)))
        }
        // Another crate's `Result`, `HashMap` or `Mutex` is taken to carry its arguments as the standard one does.
        Ty::External(_, []) if ask.space.meets(Space::TYPE) => {
            ev.builtin(ask.unit, ask.name, ask.space).filter(|_| ask.space == Space::TYPE).or(Some(outside(ask, &[])))
        }
        Ty::Intersection(&[Ty::Type(&seen_as), this]) => traits::qualified(ev, seen_as, this, ask),
        Ty::Type(&Ty::Instance(alias, [])) if alias.kind() == Kind::Alias => ev.find_member(of, ask),
        Ty::Type(&value) => associated(ev, value, ask).or_else(|| match value.class() {
            None if ask.space == Space::TYPE && matches!(value, Ty::Var(_) | Ty::Assoc(..)) => {
                Some(ev.type_of(operations::projection(ev, value, ask.name)))
            }
            Some(class) if !class.entries(ask.name).iter().all(|entry| entry.space == Space::FIELD) => None,
            _ => absent(ev, value, ask),
        }),
        _ if ask.space == Space::FIELD => field(ev, of, ask),
        _ => method(ev, of, ask),
    }
}

fn outside<'a>(ask: Ask<'a>, parts: &'a [Ty<'a>]) -> Ty<'a> {
    Ty::External(ask.name, parts)
}

/// `value`, and then what each `Deref` makes of it.
pub fn autoderef<'e, 'a>(
    ev: &'e Evaluator<'a>,
    unit: &'a Unit<'a>,
    value: Ty<'a>,
) -> impl Iterator<Item = Ty<'a>> + use<'e, 'a> {
    // The next step is worked out only when it is asked for, since it makes the result a deduced one.
    let mut last = None;
    let next = move || {
        last = match last {
            None => Some(value),
            Some(last) => Some(deref(ev, unit, last)?),
        };
        last
    };
    std::iter::from_fn(next).take(MAX_DEREFS)
}

pub fn deref<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, value: Ty<'a>) -> Option<Ty<'a>> {
    ev.library_argument(unit, value, Name::fixed("Deref"), 0)
}

/// The number that a field of a tuple is named by.
pub fn position(name: Name) -> Option<usize> {
    ["0", "1", "2", "3", "4", "5", "6", "7"].iter().position(|&digit| Name::of(digit) == name)
}

fn field<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let found = autoderef(ev, ask.unit, of).find_map(|step| match step {
        Ty::Tuple(items) => items.get(position(ask.name)?).copied(),
        Ty::Union(_) => ev.member(step, ask),
        _ if step.class()?.entries(ask.name).iter().any(|entry| entry.space == Space::FIELD) => {
            ev.find_member(step, ask)
        }
        _ => None,
    });
    let is_repos = |last: Ty<'a>| last.class().is_some_and(|class| !class.is_library() && class.kind() == Kind::Struct);
    let is_absent = || ev.apart(|| autoderef(ev, ask.unit, of).last()).is_some_and(is_repos);
    found.or_else(|| (!is_absent()).then(|| operations::opaque(of)))
}

fn method<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let (mut last, mut is_pinned) = (of, false);
    for step in autoderef(ev, ask.unit, of) {
        if let Ty::Union(_) | Ty::Unknown = step {
            return ev.member(step, ask);
        }
        // A path into another crate can name a function without a receiver, and may be a module's, which no impl is for.
        let is_path = matches!(step, Ty::External(_, [])) && ask.space != METHOD;
        // An impl for a pointer wants a `Pin` around that pointer. Elsewhere a macro may have pinned the value unseen.
        let is_pointer = step.class().is_some_and(Decl::is_library);
        let accepts = |function: Decl<'a>| {
            (is_path || function.has(Flags::RECEIVER)) && !(is_pointer && !is_pinned && function.has(PINNED))
        };
        let found = ev.find_member(step, ask).or_else(|| traits::of_projection(ev, step, ask));
        let found = found.or_else(|| traits::of_tuple(ev, step, ask));
        let found = found.and_then(|found| applicable(ev, found, step, ask, accepts));
        let found = found.or_else(|| applicable(ev, traits::through_alias(ev, step, ask, false)?, step, ask, accepts));
        let is_stub = |found: &Ty<'a>| matches!(found, Ty::Defs([first, ..]) if traits::is_assumed(first.decl));
        let blanket = || (!is_path).then(|| traits::blanket(ev, step, ask, false))?;
        if let Some(found) = found.filter(|found| !is_stub(found)).or_else(blanket).or(found) {
            return Some(found);
        }
        is_pinned |= step.is_stub("Pin");
        last = step;
    }
    traits::assumed(ev, "Universal", of, ask).or_else(|| match absent(ev, last, ask)? {
        unseen @ Ty::External(..) if last == Ty::OUTSIDE => traits::assumed(ev, "Unseen", of, ask).or(Some(unseen)),
        found => Some(found),
    })
}

/// A function, constant, variant or type that is named through the type of `value`.
pub fn associated<'a>(ev: &Evaluator<'a>, value: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let found = ev.find_member(ev.type_of(value), ask).and_then(|found| applicable(ev, found, value, ask, |_| true));
    let found = found.or_else(|| traits::of_projection(ev, value, ask).filter(|_| ask.space == Space::VALUE));
    found.or_else(|| traits::through_alias(ev, value, ask, true)).or_else(|| traits::blanket(ev, value, ask, true))
}

/// Keeps the functions in `found` whose impl is one for `value`.
fn applicable<'a>(
    ev: &Evaluator<'a>,
    found: Ty<'a>,
    value: Ty<'a>,
    ask: Ask<'a>,
    accepts: impl Fn(Decl<'a>) -> bool,
) -> Option<Ty<'a>> {
    let Ty::Defs(functions) = found else { return Some(found) };
    let applies = |function: &Candidate<'a>| accepts(function.decl) && traits::provides(ev, function.decl, value, ask);
    if let [only] = functions {
        return applies(only).then(|| traits::with_projections(ev, *only, value).unwrap_or(found));
    }
    let mut kept: Vec<_> = functions.iter().copied().filter(applies).collect();
    traits::prefer_nearest(ev, &mut kept, ask);
    (!kept.is_empty()).then(|| Ty::Defs(ev.list(&kept)))
}

fn has_own<'a>(ev: &Evaluator<'a>, value: Ty<'a>, ask: Ask<'a>) -> bool {
    matches!(ev.find_member(value, ask), Some(Ty::Defs([first, ..])) if !first.decl.is_library())
}

/// What to make of a member that neither the repo nor the stubs give to `value`.
fn absent<'a>(ev: &Evaluator<'a>, value: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    match value {
        // Its type is not known by name, so a trait of the repo may be implemented for it.
        Ty::External(Name::NONE, _) if !ev.files.publishers(TRAIT_METHODS, ask.name).is_empty() => {
            Some(if methods_in_scope(ev, ask).next().is_some() { Ty::Unknown } else { outside(ask, &[]) })
        }
        // Another crate's wrapper may dereference to what it holds.
        Ty::External(_, &[held]) if held.class().is_some_and(|class| !class.is_library()) && has_own(ev, held, ask) => {
            Some(Ty::Unknown)
        }
        _ => ev.absent_member(value, ask).map(|found| match found {
            Ty::External(..) => outside(ask, ev.list(&[value])),
            found => found,
        }),
    }
}
