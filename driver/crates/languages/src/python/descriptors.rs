//! What an attribute or a decorated function gives when it is read: properties, descriptors and replacing decorators.

use super::vocabulary::{IN_CLASS_BODY, NAMES};
use graphify_facts::{Arg, Kind, Name};
use graphify_resolve::{Args, Ask, Candidate, Decl, Evaluator, Fit, Ty};

const GET: Name = Name::fixed("__get__");
/// The libraries' decorators that make a property, by their own names, whatever they are imported as.
const PROPERTIES: [&str; 7] = [
    "property",
    "cached_property",
    "abstractproperty",
    "classproperty",
    "hybrid_property",
    "reify",
    "DynamicClassAttribute",
];

/// Whether a decorated method is read like a field. The repo's own decorator decides by what it gives.
pub(super) fn is_property<'a>(ev: &Evaluator<'a>, method: Decl<'a>) -> bool {
    if !matches!(method.kind(), Kind::Method | Kind::Property) {
        return method.kind().holds_value();
    }
    let is_library_property = |ty: Ty<'a>| matches!(ty, Ty::External(name, _) | Ty::Library(name) if PROPERTIES.map(Name::of).contains(&name));
    let verdict = |decorator: graphify_resolve::Call<'a>| match ev.value_of(decorator.term) {
        named if is_library_property(named) => Some(true),
        named @ (Ty::Type(_) | Ty::Defs(_)) => match ev.call(named, applied_to(ev, method)?) {
            made if ev.lineage(made).into_iter().any(is_library_property) => Some(true),
            made if made.class().is_some() => {
                Some(ev.find_member(made, Ask { unit: method.unit, name: GET, space: NAMES }).is_some())
            }
            Ty::Defs(_) => Some(false),
            _ => None,
        },
        _ => None,
    };
    let verdicts: Vec<_> = ev.apart(|| method.decorators().map(verdict).collect());
    // Where a library's decorator cannot be read, its name is all there is to go by.
    let is_named_so = method.kind() == Kind::Property && verdicts.contains(&None);
    is_named_so || (method.params().is_empty() && verdicts.contains(&Some(true)))
}

/// The object that the decorators of `function` put in its place, as `@Task` does.
pub(super) fn replacement<'a>(ev: &Evaluator<'a>, function: Decl<'a>) -> Option<Ty<'a>> {
    let outermost = function.decorators().next()?;
    let made = ev.call(ev.value_of(outermost.term), applied_to(ev, function)?);
    ev.deduce();
    made.class().is_some_and(|class| !class.is_stub()).then_some(made)
}

/// The arguments with which a decorator is called.
fn applied_to<'a>(ev: &Evaluator<'a>, function: Decl<'a>) -> Option<Args<'a>> {
    let entry = function
        .parent()?
        .entries(function.name())
        .iter()
        .find(|entry| function.unit.expr(entry.value) == graphify_facts::Expr::Def(function.id))?;
    Some(Args { values: ev.list(&[Arg::from(entry.value)]), ..Args::none(function.unit) })
}

/// What reading `field` gives, if `held` is what is assigned to it.
pub(super) fn read<'a>(ev: &Evaluator<'a>, field: Candidate<'a>, held: Ty<'a>) -> Ty<'a> {
    let Some(class) = field.decl.parent().filter(|_| field.decl.kind() == Kind::Field) else { return held };
    let ask = Ask { unit: class.unit, name: field.decl.name(), space: NAMES };
    let inherited = || ev.lineage(Ty::Super(class)).into_iter().filter_map(|base| ev.own_member(base, ask));
    if !held.is_known() {
        // A subclass that only assigns an attribute leaves its type to the base that knows it.
        return inherited().next().map(|found| ev.read(found)).filter(|ty| ty.is_known()).unwrap_or(held);
    }
    // An attribute whose class has `__get__` gives what that returns, unless it is only ever set on instances.
    let is_descriptor =
        field.decl.has(IN_CLASS_BODY) && !field.through_type && held.class().is_some_and(|it| !it.is_stub());
    let Some(Ty::Defs(overloads)) = is_descriptor.then(|| ev.find_member(held, Ask { name: GET, ..ask })).flatten()
    else {
        return held;
    };
    let fit = |get: &&Candidate<'a>| match ev.param_type(**get, 0) {
        // This overload is for access through the class.
        Ty::Nothing => Fit::NO,
        owner => ev.fit(ask.unit, owner, ev.this(class)),
    };
    let get = overloads.iter().filter(|get| get.decl.kind() == Kind::Method).max_by_key(fit);
    ev.deduce();
    get.map_or(held, |&get| ev.result(get))
}
