//! Which impl, or which trait, gives a function to a type.

use super::visibility::{is_imported, is_in_scope, methods_in_scope};
use super::vocabulary::{ALIASES, ASSOCIATED, BLANKET_IMPLS, FAMILY, FOR_REFERENCE, METHOD_BOUNDS};
use super::{lookup, operations};
use graphify_facts::{Entry, Expr, ExprId, Flags, Kind, Name, Space};
use graphify_resolve::{Args, Ask, Candidate, Chosen, Decl, Evaluator, Fit, Ty, Unit};

/// How many blanket impls may rest on each other.
const MAX_BLANKET_DEPTH: u32 = 3;

pub fn is_trait_impl(scope: Decl<'_>) -> bool {
    scope.kind() == Kind::Extension && !scope.def().bases.is_empty()
}

/// Whether a function of the stubs comes from a trait, so that a trait of the repo may be the one in scope.
pub fn is_assumed(function: Decl<'_>) -> bool {
    function.is_library() && function.parent().is_some_and(|owner| owner.kind() == Kind::Trait)
}

/// The trait that `scope` is or implements.
fn trait_of<'a>(ev: &Evaluator<'a>, scope: Decl<'a>) -> Option<Ty<'a>> {
    match scope.kind() {
        Kind::Trait => Some(Ty::Instance(scope, &[])),
        Kind::Extension => ev.written_bases(scope).first().copied(),
        _ => None,
    }
}

fn name_of(ty: Ty<'_>) -> Option<Name> {
    match ty {
        Ty::External(name, _) | Ty::Library(name) => Some(name),
        _ => ty.class().map(Decl::name),
    }
}

fn is_same_type<'a>(a: Ty<'a>, b: Ty<'a>) -> bool {
    match (a, b) {
        (Ty::Tuple(a), Ty::Tuple(b)) => a.len() == b.len(),
        (Ty::Tuple(_), _) | (_, Ty::Tuple(_)) => false,
        _ => a.class() == b.class() && name_of(a) == name_of(b),
    }
}

fn is_outside(value: Ty<'_>) -> bool {
    matches!(value, Ty::External(..) | Ty::Tuple(_)) || value.class().is_some_and(Decl::is_library)
}

/// Whether `function`, which was found by the name of a type or of one of its traits, is there for `value`.
pub fn provides<'a>(ev: &Evaluator<'a>, function: Decl<'a>, value: Ty<'a>, ask: Ask<'a>) -> bool {
    let Some(scope) = function.parent().filter(|_| !function.is_library()) else { return true };
    // A library type has methods that the stubs leave out, which a trait that is not in scope must not replace.

    if is_outside(value) && trait_of(ev, scope).and_then(Ty::class).is_some_and(|of| !is_in_scope(ev, ask.unit, of)) {
        return false;
    }
    if scope.kind() != Kind::Extension {
        return true;
    }
    if scope.has(FOR_REFERENCE) && !function.has(Flags::RECEIVER) {
        return false;
    }
    let target = ev.apart(|| ev.this(scope));
    let is_trait_object = target.class().is_some_and(|class| class.kind() == Kind::Trait);
    is_trait_object || ev.apart(|| may_match(ev, ask.unit, target, value, 0))
}

/// Whether `value` can be of the type `pattern` that an impl is written for.
fn may_match<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, pattern: Ty<'a>, value: Ty<'a>, depth: u32) -> bool {
    let is_concrete = |ty: Ty<'a>| match ty {
        Ty::External(name, _) => name != Name::NONE && name != Name::fixed("{integer}"),
        Ty::Tuple(_) => true,
        _ => ty.class().is_some(),
    };
    match pattern {
        _ if !is_concrete(value) => true,
        Ty::Var(param) if param.kind() == Kind::TypeParam => {
            let mut of_repo = required_bounds(ev, param).filter(|b| b.class().is_some_and(|of| !of.is_library()));
            of_repo.all(|bound| implements(ev, unit, value, bound, depth))
        }
        Ty::Union(twins) => twins.iter().any(|&twin| may_match(ev, unit, twin, value, depth)),
        _ if !is_concrete(pattern) => true,
        _ => {
            let mut arguments = pattern.parts().iter().zip(value.parts());
            is_same_type(pattern, value)
                && arguments.all(|(&pattern, &value)| may_match(ev, unit, pattern, value, depth))
        }
    }
}

/// The bounds that a type must meet for an impl with this parameter to apply at all.
fn required_bounds<'a>(ev: &Evaluator<'a>, param: Decl<'a>) -> impl Iterator<Item = Ty<'a>> + use<'a> {
    let is_of_method = move |bound: ExprId| param.entries(METHOD_BOUNDS).iter().any(|entry| entry.value == bound);
    let bounds = param.unit.items(param.def().bases).iter().zip(ev.written_bases(param));
    bounds.filter(move |&(&written, _)| !is_of_method(written)).map(|(_, &bound)| bound)
}

fn implements<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, value: Ty<'a>, bound: Ty<'a>, depth: u32) -> bool {
    match (bound, bound.class()) {
        _ if ev.is_a(value, bound) => true,
        (Ty::Defs(_), _) => ev.signature(value).is_some(),
        // Macros write most impls for tuples.
        _ if matches!(value, Ty::Tuple(_)) => true,
        (_, Some(of)) if !of.is_library() => blanket_impl(ev, unit, value, of, depth + 1).is_some(),
        (_, Some(_)) => matches!(value, Ty::External(..)),
        // What the library implements for its own types is not written anywhere in the repo.
        _ => is_outside(value),
    }
}

fn blanket_impl<'a>(
    ev: &Evaluator<'a>,
    unit: &'a Unit<'a>,
    value: Ty<'a>,
    of: Decl<'a>,
    depth: u32,
) -> Option<Decl<'a>> {
    if depth > MAX_BLANKET_DEPTH {
        return None;
    }
    let impls = ev.shared_entries(BLANKET_IMPLS, Ask { unit, name: of.name(), space: Space::TYPE });
    impls.into_iter().map(|(unit, entry)| unit.decl(entry.scope)).find(|&scope| {
        let Ty::Var(param) = ev.this(scope) else { return false };
        trait_of(ev, scope).and_then(Ty::class) == Some(of)
            && required_bounds(ev, param).all(|bound| implements(ev, unit, value, bound, depth))
    })
}

/// A function that `value` has through an impl for every type that meets some bounds.
pub fn blanket<'a>(ev: &Evaluator<'a>, value: Ty<'a>, ask: Ask<'a>, through_type: bool) -> Option<Ty<'a>> {
    if value == Ty::OUTSIDE {
        return None;
    }
    methods_in_scope(ev, ask).find_map(|(of, declared)| {
        let is_callable = through_type || declared.has(Flags::RECEIVER);
        let scope = is_callable.then(|| ev.apart(|| blanket_impl(ev, ask.unit, value, of, 0)))??;
        let mut env = ev.env_of(scope, value);
        let implemented = ev.substitute(trait_of(ev, scope)?, &env);
        env.extend(ev.env_of(of, implemented));
        env.push((of, value));
        let decl = function_in(scope, ask.name).unwrap_or(declared);
        ev.deduce();
        Some(Ty::Defs(ev.list(&[Candidate { decl, env: ev.list(&env), through_type }])))
    })
}

fn function_in(scope: Decl<'_>, name: Name) -> Option<Decl<'_>> {
    scope.entries(name).iter().find_map(|entry| match scope.unit.expr(entry.value) {
        Expr::Def(function) if entry.space.meets(Space::VALUE) => Some(scope.unit.decl(function)),
        _ => None,
    })
}

/// A method of the trait `of` in the stubs, which `value` is taken to have without an impl.
pub fn assumed<'a>(ev: &Evaluator<'a>, of: &str, value: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let of = ev.builtin_type(ask.unit, Name::of(of))?;
    let decl = function_in(of, ask.name)?;
    Some(Ty::Defs(ev.list(&[Candidate { decl, env: ev.list(&[(of, value)]), through_type: false }])))
}

/// Narrows the functions of several impls down to those that the compiler would try first.
pub fn prefer_nearest<'a>(ev: &Evaluator<'a>, functions: &mut Vec<Candidate<'a>>, ask: Ask<'a>) {
    let mut prefer = |test: &dyn Fn(Decl<'a>) -> bool| {
        let passes = |function: &Candidate<'a>| function.decl.parent().is_some_and(test);
        if functions.iter().any(passes) {
            functions.retain(passes);
        }
    };
    prefer(&|scope| !scope.has(FOR_REFERENCE));
    prefer(&|scope| trait_of(ev, scope).and_then(Ty::class).is_none_or(|of| is_in_scope(ev, ask.unit, of)));
    prefer(&|scope| trait_of(ev, scope).and_then(name_of).is_some_and(|name| is_imported(ask.unit, name)));
}

/// The functions for `value` in the impls that are written for a type called `name`.
fn in_impls<'a>(ev: &Evaluator<'a>, name: Name, value: Ty<'a>, ask: Ask<'a>, through_type: bool) -> Vec<Candidate<'a>> {
    let bind = |(unit, entry): (&'a Unit<'a>, &Entry)| {
        let scope = unit.decl(entry.scope);
        let decl = function_in(scope, ask.name)?;
        let is_meant = is_same_type(ev.apart(|| ev.this(scope)), value) && provides(ev, decl, value, ask);
        is_meant.then(|| Candidate { decl, env: ev.list(&ev.env_of(scope, value)), through_type })
    };
    ev.shared_entries(FAMILY.extensions_of(name), ask).into_iter().filter_map(bind).collect()
}

/// The functions in impls that call the type of `value` by another name.
pub fn through_alias<'a>(ev: &Evaluator<'a>, value: Ty<'a>, ask: Ask<'a>, through_type: bool) -> Option<Ty<'a>> {
    let name = value.class().filter(|class| !class.is_library())?.name();
    let aliases = ev.shared_entries(ALIASES, Ask { name, ..ask }).into_iter();
    let functions = aliases.filter_map(|(unit, entry)| match unit.expr(entry.value) {
        Expr::Str(alias) => Some(in_impls(ev, alias, value, ask, through_type)),
        _ => None,
    });
    functions.into_iter().find(|functions| !functions.is_empty()).map(|functions| Ty::Defs(ev.list(&functions)))
}

/// The functions in impls for tuples like `value`.
pub fn of_tuple<'a>(ev: &Evaluator<'a>, value: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let functions = matches!(value, Ty::Tuple(_)).then(|| in_impls(ev, Name::fixed("Tuple"), value, ask, false))?;
    (!functions.is_empty()).then(|| Ty::Defs(ev.list(&functions)))
}

/// Says that the associated types which a bound leaves open are those of `value`, a value of a type parameter.
pub fn with_projections<'a>(ev: &Evaluator<'a>, function: Candidate<'a>, value: Ty<'a>) -> Option<Ty<'a>> {
    let is_generic = value.class().is_none() && matches!(value, Ty::Var(_) | Ty::Assoc(..));
    let of = function.decl.parent().filter(|owner| is_generic && owner.kind() == Kind::Trait)?;
    let mut env = function.env.to_vec();
    let open = ev.type_params(of).into_iter().flatten().filter(|param| param.has(ASSOCIATED));
    env.extend(open.map(|param| (param, operations::projection(ev, value, param.name()))));
    Some(Ty::Defs(ev.list(&[Candidate { env: ev.list(&env), ..function }])))
}

/// A function that a `where` clause such as `I::Item: Trait` gives to `value`.
pub fn of_projection<'a>(ev: &Evaluator<'a>, value: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let Ty::Assoc(&Ty::Var(param), name) = value else { return None };
    param.entries(name).iter().find_map(|bound| ev.find_member(ev.value(param.unit, bound.value), ask))
}

/// A member of `<this as seen_as>`. `this` is a type, or else the first argument of the call.
pub fn qualified<'a>(ev: &Evaluator<'a>, seen_as: Ty<'a>, this: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let declared = || lookup::member(ev, ev.type_of(seen_as), ask);
    let value = match (this, declared()) {
        // An associated type is found by its name alone, which does not tell apart the impls of a generic trait.
        (Ty::Type(_), _) if ask.space == Space::TYPE => {
            return if seen_as.parts().is_empty() { ev.member(this, ask) } else { Some(Ty::Unknown) };
        }
        (Ty::Type(&value), _) => value,
        (_, Some(Ty::Defs([function, ..]))) if !function.decl.has(Flags::RECEIVER) => return declared(),
        (value, _) => value,
    };
    let mut functions = name_of(value).map(|name| in_impls(ev, name, value, ask, true)).unwrap_or_default();
    functions.retain(|function| {
        function.decl.parent().and_then(|scope| trait_of(ev, scope)).is_some_and(|of| is_same_type(of, seen_as))
    });
    prefer_nearest(ev, &mut functions, ask);
    if !functions.is_empty() {
        return Some(Ty::Defs(ev.list(&functions)));
    }
    let inherited = seen_as.class().and_then(|of| {
        let mut env = ev.env_of(of, Ty::Instance(of, ev.seen_as(value, of).unwrap_or(seen_as.parts())));
        env.push((of, value));
        let decl = blanket_impl(ev, ask.unit, value, of, 0).and_then(|scope| function_in(scope, ask.name));
        let decl = decl.or_else(|| function_in(of, ask.name))?;
        Some(Ty::Defs(ev.list(&[Candidate { decl, env: ev.list(&env), through_type: true }])))
    });
    inherited.or_else(declared)
}

/// Twins under different `cfg`s are all meant. Of several impls of a generic trait, the arguments must choose one.
pub fn select<'a>(ev: &Evaluator<'a>, candidates: &[Candidate<'a>], args: Args<'a>) -> Chosen<'a> {
    let implemented = |function: &Candidate<'a>| function.decl.parent().and_then(|scope| trait_of(ev, scope));
    let is_one_trait =
        |all: &[Candidate<'a>]| all.windows(2).all(|pair| implemented(&pair[0]) == implemented(&pair[1]));
    let (mut own, stubs): (Chosen<'a>, Chosen<'a>) =
        candidates.iter().copied().partition(|function| !function.decl.is_library());
    if let [hiding] = own[..]
        && !hiding.takes(args.values.len())
    {
        own = Some(hidden_by(ev, hiding, args)).filter(|hidden| !hidden.is_empty()).unwrap_or(own);
    }
    own.retain(|function| function.decl.name() != Name::fixed("from") || converts(ev, *function, args));
    if !is_one_trait(&own) {
        own = Some(ev.best_overloads(&own, args)).filter(|best| is_one_trait(best)).unwrap_or_default();
    }
    match (own.is_empty(), stubs.len()) {
        (false, _) => own,
        (true, 0 | 1) => stubs,
        (true, _) => ev.best_overloads(&stubs, args),
    }
}

/// The traits' methods that take `args`, and have the name and the type of an inherent method that does not.
///
/// The compiler tries `&self` before `&mut self`, but references are not recorded, so only the arguments can tell.
fn hidden_by<'a>(ev: &Evaluator<'a>, inherent: Candidate<'a>, args: Args<'a>) -> Chosen<'a> {
    let Some(&(class, receiver)) = inherent.env.last() else { return Chosen::new() };
    let ask = Ask { unit: args.unit, name: inherent.decl.name(), space: Space::VALUE };
    let namesakes = in_impls(ev, class.name(), receiver, ask, inherent.through_type);
    let mut hidden: Vec<_> = namesakes.into_iter().filter(|&method| method.takes(args.values.len())).collect();
    prefer_nearest(ev, &mut hidden, ask);
    hidden.into()
}

/// Whether a `from` is the one for a call's argument. The library has more, and many more for its own types.
fn converts<'a>(ev: &Evaluator<'a>, from: Candidate<'a>, args: Args<'a>) -> bool {
    let (Some(scope), [arg]) = (from.decl.parent().filter(|&scope| is_trait_impl(scope)), args.values) else {
        return true;
    };
    let least = if is_outside(ev.this(scope)) { Fit::CONVERTED } else { Fit::DOUBTFUL };
    ev.apart(|| ev.fit(args.unit, ev.param_type(from, 0), ev.value(args.unit, arg.value))) >= least
}
