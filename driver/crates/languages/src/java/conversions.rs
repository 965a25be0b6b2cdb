//! Whether a value can be passed for a type: by subtyping, widening or boxing, or as a lambda.

use super::vocabulary::{ARRAY, OBJECT, Primitive, VOID};
use crate::shared::jvm::flags::{FINAL, GIVES_NOTHING, GIVES_VALUE, METHOD_REFERENCE};
use graphify_facts::{Kind, Name};
use graphify_resolve::{Decl, Evaluator, Fit, Ty, Unit};

/// A fit by boxing or unboxing, which counts only where no method applies without it.
pub const BOXED: Fit = Fit(Fit::POSSIBLE.0 + 1);

/// A value of a class in the stubs.
pub fn stub<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, name: Name) -> Ty<'a> {
    ev.builtin_type(unit, name).map_or(Ty::Unknown, |class| Ty::Instance(class, &[]))
}

fn stub_name(ty: Ty<'_>) -> Option<Name> {
    ty.class().filter(|class| class.is_library()).map(Decl::name)
}

pub fn primitive(ty: Ty<'_>) -> Option<Primitive> {
    stub_name(ty).and_then(Primitive::of_class)
}

/// The primitive that a value is or wraps.
pub fn unboxed(ty: Ty<'_>) -> Option<Primitive> {
    stub_name(ty).and_then(|name| Primitive::of_class(name).or_else(|| Primitive::of_wrapper(name)))
}

pub fn fit<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, param: Ty<'a>, arg: Ty<'a>) -> Fit {
    let certain = |fits: bool, fit| if fits { fit } else { Fit::NO };
    match (param, arg) {
        (Ty::Unknown, _) | (_, Ty::Unknown | Ty::Union(_)) => Fit::POSSIBLE,
        (_, Ty::Nothing) => certain(primitive(param).is_none(), Fit::CONVERTED),
        (_, Ty::Defs([lambda, ..])) => lambda_fit(ev, unit, param, lambda.decl),
        _ if param == arg && arg != Ty::OUTSIDE => Fit::EXACT,
        _ => match (primitive(param), primitive(arg)) {
            (Some(wanted), Some(given)) => certain(given.widens_to(wanted), Fit::CONVERTED),
            (Some(_), None) if is_undetermined(unit, arg) => Fit::POSSIBLE,
            (Some(wanted), None) => certain(unboxed(arg).is_some_and(|given| given.widens_to(wanted)), BOXED),
            (None, Some(given)) => reference_fit(ev, unit, param, stub(ev, unit, given.wrapper())).min(BOXED),
            (None, None) => reference_fit(ev, unit, param, arg),
        },
    }
}

/// Whether a value may be of any type: a library's result, or a type argument that was not inferred.
fn is_undetermined(unit: &Unit<'_>, arg: Ty<'_>) -> bool {
    match arg {
        Ty::Var(param) => param.kind() == Kind::TypeParam && param.unit.file != unit.file,
        _ => arg == Ty::OUTSIDE,
    }
}

fn reference_fit<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, param: Ty<'a>, arg: Ty<'a>) -> Fit {
    let inner = |param, arg| ev.deeper(|| fit(ev, unit, param, arg)).unwrap_or(Fit::POSSIBLE);
    match (param, arg) {
        _ if param.is_stub(OBJECT) => Fit::CONVERTED,
        (Ty::Var(variable), _) if variable.kind() == Kind::TypeParam => {
            let bounds = ev.written_bases(variable).iter().filter(|bound| !matches!(bound, Ty::Var(_)));
            bounds.map(|&bound| inner(bound, arg)).fold(Fit::CONVERTED, Fit::min)
        }
        (Ty::Instance(wanted, &[element]), Ty::Instance(given, &[item])) if wanted == given && param.is_stub(ARRAY) => {
            match (primitive(element), primitive(item)) {
                (None, None) => inner(element, item),
                (wanted, given) if wanted == given => Fit::EXACT,
                _ => Fit::NO,
            }
        }
        _ if arg == Ty::OUTSIDE && !param.class().is_none_or(Decl::is_library) => Fit::DOUBTFUL,
        _ if is_undetermined(unit, arg) || param == Ty::OUTSIDE => Fit::POSSIBLE,
        _ => match ev.distance(arg, param) {
            Some(0) => Fit::EXACT,
            Some(_) => Fit::CONVERTED,
            None if may_have_unseen_base(ev, param, arg) => Fit::DOUBTFUL,
            None => Fit::NO,
        },
    }
}

/// Whether `param` may be among the bases of `arg` that neither the repo nor the stubs show.
fn may_have_unseen_base<'a>(ev: &Evaluator<'a>, param: Ty<'a>, arg: Ty<'a>) -> bool {
    let lineage = ev.lineage(arg);
    if lineage.is_empty() || lineage.contains(&Ty::Unknown) {
        return true;
    }
    match param.class() {
        Some(wanted) => wanted.is_library() && !wanted.has(FINAL) && lineage.iter().any(|base| base.class().is_none()),
        // The stubs list every base of a final class, but only the useful ones of the others.
        None if arg.class().is_some_and(|class| class.is_library() && class.has(FINAL)) => false,
        None => lineage.iter().any(|&base| base.class().is_none_or(Decl::is_library) && !base.is_stub(OBJECT)),
    }
}

fn lambda_fit<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, param: Ty<'a>, lambda: Decl<'a>) -> Fit {
    let Some(class) = param.class() else {
        return if matches!(param, Ty::Var(_)) { Fit::DOUBTFUL } else { Fit::POSSIBLE };
    };
    let Some(&wanted) = ev.functions(param, unit).first() else {
        return if class.kind() == Kind::Interface { Fit::DOUBTFUL } else { Fit::NO };
    };
    let is_void = ev.result(wanted).is_stub(VOID);
    let has_arity = lambda.has(METHOD_REFERENCE) || lambda.params().len() == wanted.decl.params().len();
    match has_arity && !lambda.has(if is_void { GIVES_VALUE } else { GIVES_NOTHING }) {
        false => Fit::NO,
        true if is_void => Fit::CONVERTED,
        true => Fit::EXACT,
    }
}
