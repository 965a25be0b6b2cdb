//! Choosing among functions by their labels and types, and finding the one that a method overrides.

use super::modules;
use super::vocabulary::{TRAILING, UNSEEN};
use graphify_facts::{Arg, Expr, Flags, Kind, Name, Passing, Relation, Space};
use graphify_resolve::{Args, Ask, Candidate, Decl, Edges, Evaluator, Fit, Ty};
use std::cmp::Reverse;

/// The label of a parameter that has none.
const UNLABELLED: Name = Name::fixed("");

/// Whether a call's labels are those of `function`, in its order. Tells `paired` which parameter an argument goes to.
fn accepts(function: Decl<'_>, args: Args<'_>, mut paired: impl FnMut(Arg, usize)) -> bool {
    if function.name() == Name::NONE {
        return true;
    }
    let is_trailing =
        |arg: &Arg| matches!(args.unit.expr(arg.value), Expr::Def(def) if args.unit.decl(def).has(TRAILING));
    let mut values = args.values.iter().peekable();
    let params = function.params();
    for (index, param) in params.iter().enumerate() {
        let may_trail = || match param.passing {
            Passing::Required => true,
            Passing::Optional => params[index..].iter().all(|later| later.passing != Passing::Required),
            _ => false,
        };
        let given = values.next_if(|arg| match arg.label {
            Name::NONE if is_trailing(arg) => may_trail(),
            Name::NONE => param.name == UNLABELLED,
            label => param.name == label,
        });
        if let Some(&arg) = given {
            paired(arg, index);
        }
        match (given, param.passing) {
            (None, Passing::Required) => return false,
            (Some(_), Passing::Rest) => {
                while values.next_if(|arg| arg.label == Name::NONE && !is_trailing(arg)).is_some() {}
            }
            _ => {}
        }
    }
    values.next().is_none()
}

pub fn select<'a>(ev: &Evaluator<'a>, candidates: &[Candidate<'a>], args: Args<'a>) -> Option<Candidate<'a>> {
    let is_unseen = |function: &Candidate<'a>| function.decl.name() == UNSEEN;
    let unseen = candidates.iter().copied().find(is_unseen);
    let is_callable = |it: &Candidate<'a>| !it.decl.has(Flags::PRIVATE) || it.decl.unit.file == args.unit.file;
    let fitting: Vec<_> = candidates
        .iter()
        .copied()
        .filter(|it| !is_unseen(it) && is_callable(it) && accepts(it.decl, args, |_, _| {}))
        .collect();
    if let [only] = fitting[..]
        && !extends_library(ev, only.decl)
    {
        return Some(only);
    }
    let rank = |function: Candidate<'a>| {
        let (rating, decl) = (ev.apart(|| ev.rating(function, args)), function.decl);
        let is_unimported =
            !decl.is_library() && extends_library(ev, decl) && modules::sight(ev, args.unit, decl.unit).is_none();
        (
            lacks_implicit_member(ev, function, args),
            Reverse(rating),
            is_unimported,
            decl.params().len(),
            has_default(function),
        )
    };
    let best = fitting.into_iter().map(|function| (rank(function), function)).min_by_key(|&(rank, _)| rank);
    let Some(((_, Reverse(rating), ..), best)) = best else { return unseen };
    if best.decl.is_library() || !extends_library(ev, best.decl) {
        return Some(best);
    }
    // A library type has overloads that cannot be seen, above all initialisers that convert one value.
    let converts = best.decl.kind() == Kind::Constructor && matches!(args.values, [Arg { label: Name::NONE, .. }]);
    let least = if converts { 2 * u32::from(Fit::CONVERTED.0) } else { 1 };
    if rating >= least { Some(best) } else { unseen }
}

/// Whether an argument is a `.name` that the type of its parameter does not declare.
fn lacks_implicit_member<'a>(ev: &Evaluator<'a>, function: Candidate<'a>, args: Args<'a>) -> bool {
    let mut lacks = false;
    accepts(function.decl, args, |arg, index| {
        if let Expr::Def(placeholder) = args.unit.expr(arg.value)
            && args.unit.decl(placeholder).kind() == Kind::Variable
            && let [member] = args.unit.decl(placeholder).every_entry()
        {
            let ask = Ask { unit: args.unit, name: member.name, space: Space::ALL };
            lacks |= ev.apart(|| ev.find_member(ev.type_of(ev.param_type(function, index)), ask)).is_none();
        }
    });
    lacks
}

fn extends_library<'a>(ev: &Evaluator<'a>, function: Decl<'a>) -> bool {
    let extension = function.parent().filter(|parent| parent.kind() == Kind::Extension);
    extension.is_some_and(|extension| ev.apart(|| ev.this(extension)).class().is_none_or(Decl::is_library))
}

/// Whether this is a protocol's requirement, reached through a type that must have an implementation of it.
fn has_default(function: Candidate<'_>) -> bool {
    let receiver = function.env.last().and_then(|(_, receiver)| receiver.class());
    function.decl.has(Flags::ABSTRACT) && receiver.is_some_and(|class| class.kind() != Kind::Interface)
}

/// Adds the edges from a method or property to those that it overrides or that require it.
pub fn overrides<'a>(ev: &Evaluator<'a>, member: Decl<'a>, edges: &mut Edges) {
    let owner = member.parent().filter(|parent| parent.kind().has_members() && !member.has(Flags::PRIVATE));
    let Some((owner, class)) = owner.and_then(|owner| Some((owner, ev.this(owner).class()?))) else { return };
    let mut bases = ev.bases(class);
    if owner.kind() == Kind::Extension && class.kind() == Kind::Interface {
        bases.clear();
        bases.push(ev.own_instance(class));
    }
    let labels = |function: Decl<'a>| function.params().iter().map(|param| param.name);
    let is_alike = |other: &Candidate<'a>| {
        let other = other.decl;
        other.symbol().is_some()
            && !other.has(Flags::PRIVATE)
            && (class.kind() != Kind::Interface || other.has(Flags::ABSTRACT))
            && other.has(Flags::STATIC) == member.has(Flags::STATIC)
            && labels(other).eq(labels(member))
    };
    let space = if member.kind() == Kind::Property { Space::FIELD } else { Space::VALUE };
    for base in bases {
        let base = if member.has(Flags::STATIC) { ev.type_of(base) } else { base };
        if let Some(Ty::Defs(found)) = ev.find_member(base, Ask { unit: member.unit, name: member.name(), space })
            && let Some(overridden) = ev.same_signature(member, found.iter().copied().filter(is_alike))
        {
            edges.add(member, Relation::Overrides, overridden.decl, false, member.def().line);
        }
    }
}
