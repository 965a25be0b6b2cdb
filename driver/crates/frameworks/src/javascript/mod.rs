//! What the rules of JavaScript's frameworks have in common: reading arguments, handlers, routers and providers.

pub mod handlers;
pub mod providers;
pub mod routers;

use graphify_facts::{Expr, Handover, Name, Space};
use graphify_resolve::{Call, Decl, Evaluator, Source, Term, Ty, Unit};

pub const FAMILY: &str = "javascript";

/// Whether `term` comes from one of `packages`.
pub fn is_from<'a>(ev: &Evaluator<'a>, term: Term<'a>, packages: &[&str]) -> bool {
    ev.paths(term).iter().any(|path| packages.iter().any(|package| path.is_within(package)))
}

/// Whether `term` is one of a library's `paths`, or a value of one.
pub fn is_any<'a>(ev: &Evaluator<'a>, term: Term<'a>, paths: &[&str]) -> bool {
    ev.paths(term).iter().any(|path| paths.iter().any(|wanted| path.is(wanted)))
}

/// Which of `names` is `name`.
pub fn among<'n>(name: Name, names: &[&'n str]) -> Option<&'n str> {
    names.iter().copied().find(|&text| Name::of(text) == name)
}

/// The two parts of `of.name`.
pub fn split_member(term: Term<'_>) -> Option<(Term<'_>, Name)> {
    if let Expr::Member { of, name, .. } = term.unit.expr(term.expr) { Some((term.with(of), name)) } else { None }
}

/// The function that is written in the place of `term`, if it has no name.
pub fn closure(term: Term<'_>) -> Option<Decl<'_>> {
    let Expr::Def(def) = term.unit.expr(term.expr) else { return None };
    Some(term.unit.decl(def)).filter(|it| it.kind().is_callable() && it.name() == Name::NONE)
}

/// The object literal that is written in the place of `term`. Unlike a trace, this costs nothing.
pub fn literal(term: Term<'_>) -> Option<Decl<'_>> {
    let Expr::Instance { of, .. } = term.unit.expr(term.expr) else { return None };
    let Expr::Def(def) = term.unit.expr(of) else { return None };
    Some(term.unit.decl(def)).filter(|it| it.name() == Name::NONE)
}

/// The elements of `[a, [b], ...rest]`, or else the value itself.
pub fn elements<'a>(ev: &Evaluator<'a>, term: Term<'a>) -> Vec<Term<'a>> {
    let items = ev.items(term);
    if items.is_empty() || items.iter().any(|(label, _)| ![Name::NONE, Name::SPREAD].contains(label)) {
        return vec![term];
    }
    items.into_iter().flat_map(|(_, item)| ev.deeper(|| elements(ev, item)).unwrap_or_default()).collect()
}

/// The arguments of `call` from the one at `first`, with arrays and spreads taken apart.
pub fn arguments<'a>(ev: &Evaluator<'a>, call: Call<'a>, first: usize) -> Vec<Term<'a>> {
    call.args.values.iter().skip(first).flat_map(|arg| elements(ev, call.term.with(arg.value))).collect()
}

/// The option `key` in the argument at `index`: `"/v1"` for `register(users, { prefix: "/v1" })`.
pub fn option<'a>(ev: &Evaluator<'a>, call: Call<'a>, index: usize, key: &str) -> Option<Term<'a>> {
    ev.field(call.arg(index)?, key)
}

/// The variables and fields through which `term` is reached, the nearest first.
pub fn variables<'a>(ev: &Evaluator<'a>, term: Term<'a>) -> impl Iterator<Item = Decl<'a>> + use<'a> {
    ev.sources(term).iter().filter_map(|source| if let Source::Variable(it) = *source { Some(it) } else { None })
}

/// The calls of a method called `name` in any file near `home`, for a setting that is made once for an application.
pub fn calls_named<'a>(ev: &Evaluator<'a>, home: &'a Unit<'a>, name: &str) -> Vec<Call<'a>> {
    ev.flows(home, Handover::Call, Name::of(name)).into_iter().filter_map(|(call, _)| Call::of(call)).collect()
}

/// What a module exports as `name`. `default` is also all of `module.exports`.
pub fn export<'a>(module: Decl<'a>, name: &str) -> Option<Term<'a>> {
    let named = |name| {
        let mut entries = module.entries(Name::of(name)).iter().filter(|entry| entry.reach.outside());
        let entry = entries.find(|entry| entry.space.meets(Space::VALUE))?;
        Some(Term::new(module.unit, entry.value))
    };
    named(name).or_else(|| named("<exports>").filter(|_| name == "default"))
}

/// The library's type of one of these names that `value` is a value of, whether or not its package is installed.
pub fn library_base<'a>(ev: &Evaluator<'a>, value: Ty<'a>, names: &[&str]) -> Option<Ty<'a>> {
    let name_of = |base: Ty<'a>| match base {
        Ty::External(name, _) => Some(name),
        _ => base.class().filter(|class| class.is_library()).map(Decl::name),
    };
    ev.lineage(value).into_iter().find(|&base| name_of(base).is_some_and(|name| among(name, names).is_some()))
}
