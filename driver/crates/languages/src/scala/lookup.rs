//! The members of values, objects and packages, and those that extensions add to them.

use super::scopes::{builtin, named, or_class, taken_in};
use super::vocabulary::{COMPANION, CONTAINER, EXTENSIONS, FACTORY, PACKAGE_OBJECT, RECEIVER, SCALA, SCOPES, TERM};
use crate::jvm;
use graphify_facts::{Expr, Flags, Kind, Name, Space};
use graphify_resolve::{Ask, Bound, Decl, Evaluator, MAX_OVERLOADS, Ty};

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
    let is_forwarder = |it: &Bound<'a>| {
        let companion = it.decl.parent().and_then(|object| noted(object, COMPANION));
        companion.is_some() && companion == it.env.last().map(|&(owner, _)| owner)
    };
    let is_skipped = |it: &Bound<'a>| is_forwarder(it) || (matches!(of, Ty::Super(_)) && it.decl.has(Flags::ABSTRACT));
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
pub fn factory(class: Decl<'_>) -> Option<Bound<'_>> {
    Some(Bound { decl: noted(class, FACTORY)?, env: &[], through_type: false })
}

/// The members of extensions and implicit classes that take `of` as their receiver, the most specific first.
fn extension<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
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
            false => Some(Ty::Defs(ev.list(&[Bound { decl: holder, env, through_type: false }]))),
        }
    }))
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
        ask.unit.root().entries(SCOPES).iter().any(|entry| {
            let Expr::Def(scope) = ask.unit.expr(entry.value) else { return false };
            let scope = ask.unit.decl(scope);
            match named(ev, scope, ask).or_else(|| taken_in(ev, scope, ask)) {
                Some(Ty::Defs(methods)) => methods.iter().any(|method| method.decl == holder),
                Some(Ty::Type(&Ty::Instance(class, _))) => {
                    class == holder || (!holder.kind().is_type() && Some(class) == holder.parent() && is_given(class))
                }
                _ => false,
            }
        })
    })
}

/// A given implements a type. An object that only gathers extensions has no base.
fn is_given(object: Decl<'_>) -> bool {
    !object.def().bases.is_empty()
}
