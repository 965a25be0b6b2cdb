//! The members of values, objects and packages.

use super::implicits::{converted, extension};
use super::scopes::{builtin, or_class};
use super::vocabulary::{COMPANION, CONTAINER, FACTORY, PACKAGE_OBJECT, SCALA, TERM};
use crate::shared::jvm;
use graphify_facts::{Expr, Flags, Kind, Name, Space};
use graphify_resolve::{Ask, Candidate, Decl, Evaluator, Ty};

const COLLECTION: Name = SCALA.child(Name::fixed("collection"));
/// The packages that the stubs describe. The stubs themselves are one flat scope.
const STUBBED: &[Name] = &[
    SCALA,
    SCALA.child(Name::fixed("concurrent")),
    SCALA.child(Name::fixed("util")),
    COLLECTION,
    COLLECTION.child(Name::fixed("concurrent")),
    COLLECTION.child(Name::fixed("immutable")),
    COLLECTION.child(Name::fixed("mutable")),
];

/// A type or term that is a member of `of`. `None` says that there is none.
pub fn member<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    if let Some(found) = declared(ev, of, ask) {
        return Some(found);
    }
    match of {
        Ty::Namespace(package) => {
            let inner = package.child(ask.name);
            let stub = || STUBBED.contains(&package).then(|| builtin(ev, ask))?;
            let stubbed = STUBBED.contains(&inner).then_some(Ty::Namespace(inner));
            stubbed.or_else(stub).or_else(|| Some(jvm::package_member(ev, package, ask)))
        }
        _ if ask.space != TERM => ev.absent_member(of, ask),
        _ => {
            let any = || ev.find_member(ev.instance(builtin(ev, type_named(ask, "Any"))?, &[]), ask);
            component(of, ask.name)
                .or_else(any)
                .or_else(|| extension(ev, of, ask))
                .or_else(|| of_container(ev, of, ask))
                .or_else(|| ev.absent_member(of, ask))
                .or_else(|| converted(ev, of, ask))
        }
    }
}

/// What a for-comprehension needs of a library's `F[A]`. As in inference, its last argument is the one that is mapped.
fn of_container<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    match of {
        Ty::External(_, &[.., last]) if !last.is_foreign() => {
            ev.find_member(ev.instance(builtin(ev, type_named(ask, CONTAINER))?, &[last]), ask)
        }
        _ => of.is_stub(CONTAINER).then_some(Ty::Unknown),
    }
}

fn type_named<'a>(ask: Ask<'a>, name: &str) -> Ask<'a> {
    Ask { name: Name::of(name), space: Space::TYPE, ..ask }
}

/// `_1`, `_2` and so on.
fn component(of: Ty<'_>, name: Name) -> Option<Ty<'_>> {
    let Ty::Tuple(items) = of else { return None };
    (1..).zip(items).find(|(position, _)| Name::of(&format!("_{position}")) == name).map(|(_, &item)| item)
}

/// A member that the repo or the stubs define for `of`, or export from it.
pub fn declared<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    if let Ty::Namespace(package) = of {
        // The stubs see nothing of the repo.
        ask.unit.file?;
        let object = || {
            let object = ev.published(package, Ask { name: PACKAGE_OBJECT, space: TERM, ..ask })?;
            declared(ev, ev.instance(object, &[]), ask)
        };
        let inner = || (ask.space == TERM).then(|| ev.in_namespace(package, ask))?;
        return or_class(ask, |ask| ev.published(package, ask)).or_else(inner).or_else(object);
    }
    or_class(ask, |ask| inherited(ev, of, ask)).or_else(|| {
        let class = of.class()?;
        let cases = noted(class, COMPANION).filter(|companion| companion.kind() == Kind::Enum);
        let case = cases.and_then(|cases| or_class(ask, |ask| inherited(ev, Ty::Instance(cases, &[]), ask)));
        case.or_else(|| {
            let exported = class.entries(Name::GLOB).iter().map(|export| ev.value(class.unit, export.value));
            exported.filter(|&from| from != of).find_map(|from| or_class(ask, |ask| inherited(ev, from, ask)))
        })
    })
}

fn inherited<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    let found = ev.find_member(of, ask)?;
    // In Java a field and a method can share a name, and the method is the public one.
    let methods = found.alternatives().iter().find(|ty| matches!(ty, Ty::Defs(_)));
    let Some(&Ty::Defs(all)) = methods else { return Some(found) };
    // A class has its companion's methods only for other languages.
    let is_forwarder = |it: &Candidate<'a>| {
        let companion = it.decl.parent().and_then(|object| noted(object, COMPANION));
        companion.is_some() && companion == it.env.last().map(|&(owner, _)| owner)
    };
    let has_method = all.iter().any(|it| it.decl.kind().is_callable());
    let is_hidden_field =
        |it: &Candidate<'a>| has_method && it.decl.kind().holds_value() && it.decl.unit.path.ends_with(".java");
    let is_skipped = |it: &Candidate<'a>| {
        is_forwarder(it) || is_hidden_field(it) || (matches!(of, Ty::Super(_)) && it.decl.has(Flags::ABSTRACT))
    };
    let mut kept: Vec<_> = all.iter().copied().filter(|it| !is_skipped(it)).collect();
    if kept.is_empty() && matches!(of, Ty::Super(_)) {
        kept.extend(all.iter().filter(|it| !is_forwarder(it)));
    }
    (!kept.is_empty()).then(|| Ty::Defs(ev.list(&kept)))
}

/// The definition that the front end noted under `name` in `scope`.
pub fn noted(scope: Decl<'_>, name: Name) -> Option<Decl<'_>> {
    match scope.unit.expr(scope.entries(name).first()?.value) {
        Expr::Def(def) => Some(scope.unit.decl(def)),
        _ => None,
    }
}

/// The `apply` that the compiler gives to the companion of a case class.
pub fn factory(class: Decl<'_>) -> Option<Candidate<'_>> {
    Some(Candidate { decl: noted(class, FACTORY)?, env: &[], through_type: false })
}
