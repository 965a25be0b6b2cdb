//! Members that a JavaScript class does not declare, and gets from elsewhere: from an assignment to one of its values,
//! from its subclasses, or from a function that patches its prototype. Whatever is found, there may be more.

use super::vocabulary::{PATCHED, THIS};
use graphify_facts::{Expr, Handover, Kind, Name};
use graphify_resolve::{Ask, Decl, Evaluator, Term, Ty};

/// How many subclasses are searched for a method that their base only calls.
const MAX_HEIRS: usize = 24;

/// A member of `of` that neither its class nor that one's bases have.
pub(super) fn member<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let class = of.class().filter(|class| !class.is_library() && is_untyped(class.unit.path))?;
    let found = assigned(ev, of, class, ask).or_else(|| of_heirs(ev, of, class, ask))?;
    ev.deduce();
    ev.leave_open();
    Some(found)
}

pub(super) fn is_untyped(path: &str) -> bool {
    ![".ts", ".tsx", ".mts", ".cts"].iter().any(|extension| path.ends_with(extension))
}

/// `this.parent` in `Test` holds what `test.parent = suite` has put there.
fn assigned<'a>(ev: &Evaluator<'a>, of: Ty<'a>, class: Decl<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let is_related = |other: &Ty<'a>| other.class().is_some() && (ev.is_a(of, *other) || ev.is_a(*other, of));
    stored(ev, class, ask.name, |owner| ev.apart(|| ev.value_of(owner)).alternatives().iter().any(is_related))
}

/// What is assigned to the member `name` of the values that pass `test`.
fn stored<'a>(ev: &Evaluator<'a>, home: Decl<'a>, name: Name, test: impl Fn(Term<'a>) -> bool) -> Option<Ty<'a>> {
    let flows = Some(ev.flows(home.unit, Handover::Assign, name)).filter(|flows| !flows.is_empty())?;
    let is_meant =
        |target: Term<'a>| matches!(target.unit.expr(target.expr), Expr::Member { of, .. } if test(target.with(of)));
    let values =
        flows.into_iter().filter(|&(target, _)| is_meant(target)).map(|(it, flow)| ev.value_of(it.with(flow.value)));
    ev.following(|| ev.capped(values)).filter(|value| value.is_known())
}

/// Where a class calls `this.render()` and does not define it, `this` is a value of a subclass that does.
/// If several do, nothing says which, and the call stays a possible one of each.
fn of_heirs<'a>(ev: &Evaluator<'a>, of: Ty<'a>, class: Decl<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    if !matches!(of, Ty::Var(_)) || class.kind() != Kind::Class {
        return None;
    }
    let (mut lacking, mut found, mut next) = (vec![class], Vec::new(), 0);
    while let Some(&base) = lacking.get(next).filter(|_| next < MAX_HEIRS) {
        next += 1;
        let flows = ev.flows(class.unit, Handover::Inherit, base.name());
        for heir in flows.into_iter().filter_map(|(written, flow)| ev.this(written.unit.decl(flow.scope)).class()) {
            let value = ev.own_instance(heir);
            if !lacking.contains(&heir) && ev.is_a(value, of) {
                match ev.own_member(value, ask) {
                    Some(member) => found.push(member),
                    None => lacking.push(heir),
                }
            }
        }
    }
    match found[..] {
        [only @ Ty::Defs([method, ..])] if method.decl.kind() == Kind::Method => Some(only),
        _ => None,
    }
}

/// What `this` is in a plain function: the `job` of `run.call(job)`, or a value of `Job` after `Job.prototype.run = run`.
pub(super) fn receiver<'a>(ev: &Evaluator<'a>, function: Decl<'a>) -> Option<Ty<'a>> {
    let is_function = |named: Term<'a>| matches!(ev.apart(|| ev.value_of(named)), Ty::Defs(found) if found.iter().any(|it| it.decl == function));
    let given = stored(ev, function, THIS.child(function.name()), is_function)?;
    ev.deduce();
    ev.leave_open();
    Some(given)
}

/// The members that `patcher` puts on the prototype of its first parameter: `Target.prototype.log = function () {}`.
pub(super) fn added_by<'a>(ev: &Evaluator<'a>, patcher: Ty<'a>) -> Ty<'a> {
    let Ty::Defs([patcher]) = patcher else { return Ty::Nothing };
    let (unit, added) = (patcher.decl.unit, patcher.decl.entries(PATCHED));
    ev.union(added.iter().map(|entry| ev.value(unit, entry.value)))
}
