//! What generic views, model forms and serializers give, from the model or the class that they are declared with.

use super::models::{default_rows, labelled, model_of};
use super::{is_djangos, settings};
use graphify_facts::{Kind, Name, Space};
use graphify_resolve::{Ask, Call, Decl, Evaluator, Ty, Unit};

/// The hooks whose first parameter is the view's form or serializer.
const GIVEN_A_FORM: &[&str] = &["form_valid", "form_invalid", "perform_create", "perform_update"];
const REQUESTS: [Name; 3] = [Name::fixed("request"), Name::fixed("HttpRequest"), Name::fixed("Request")];

/// `self.object`, `form.instance` and `request.user`
pub(super) fn member<'a>(ev: &Evaluator<'a>, of: Ty<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    match of {
        Ty::External(name, _) if ask.name == Name::fixed("user") && REQUESTS.contains(&name) => user(ev, ask.unit),
        _ if ask.name == Name::fixed("object") || ask.name == Name::fixed("instance") => {
            Some(Ty::Instance(declared_model(ev, of.class()?)?, &[]))
        }
        _ => None,
    }
}

pub(super) fn result<'a>(ev: &Evaluator<'a>, callee: Ty<'a>, call: Call<'a>) -> Option<Ty<'a>> {
    let names =
        ["get_user_model", "get_model", "get_object", "get_queryset", "get_form", "get_serializer", "save", "create"];
    let name = call.named(&names).filter(|_| matches!(callee, Ty::External(..)))?;
    if matches!(name, "get_user_model" | "get_model") {
        // `apps.get_model("pets", "Owner")`
        let label = call.positional().filter_map(|part| ev.text(part)).collect::<Vec<_>>().join(".");
        let named = || Some(Ty::Instance(labelled(ev, call.term.unit, &label)?, &[]));
        let model = if name == "get_model" { named() } else { user(ev, call.term.unit) };
        return model.filter(|_| is_djangos(ev, call)).map(|model| ev.type_of(model));
    }
    let class = match ev.value_of(call.receiver()?) {
        Ty::Super(class) => class,
        receiver => receiver.class()?,
    };
    match name {
        "get_form" | "get_serializer" => form_of(ev, class),
        "get_queryset" => Some(default_rows(ev, declared_model(ev, class)?)),
        _ => Some(Ty::Instance(declared_model(ev, class)?, &[])),
    }
}

pub(super) fn param<'a>(ev: &Evaluator<'a>, hook: Decl<'a>, index: usize) -> Option<Ty<'a>> {
    let class = hook.parent().filter(|_| index == 0 && hook.kind() == Kind::Method)?;
    match hook.text()? {
        name if GIVEN_A_FORM.contains(&name) => form_of(ev, class),
        "update" | "perform_destroy" | "to_representation" => {
            let takes_row = hook.params().first()?.name != Name::fixed("request");
            Some(Ty::Instance(declared_model(ev, class).filter(|_| takes_row)?, &[]))
        }
        _ => None,
    }
}

/// A value of the model that the settings name as `AUTH_USER_MODEL`, if that is the repo's.
fn user<'a>(ev: &Evaluator<'a>, from: &'a Unit<'a>) -> Option<Ty<'a>> {
    let ask = Ask { unit: from, name: Name::fixed("AUTH_USER_MODEL"), space: Space::ALL };
    let Ty::Defs([setting, ..]) = ev.find_member(settings(ev, from)?, ask)? else { return None };
    Some(Ty::Instance(labelled(ev, from, &ev.text(setting.decl.initialiser())?)?, &[]))
}

/// What a class of Django's has as `name`, in its own body or in its `Meta`.
fn option<'a>(ev: &Evaluator<'a>, class: Decl<'a>, name: &str) -> Option<Ty<'a>> {
    let is_ours = |base: &graphify_resolve::Path<'a>| base.is_within("django") || base.is_within("rest_framework");
    let meta = || ev.members(class).find(|member| member.name() == Name::fixed("Meta"));
    let option = ev.method(class, name).or_else(|| ev.method(meta()?, name))?;
    (option.kind() == Kind::Field && ev.outside_bases(class).iter().any(is_ours))
        .then(|| ev.value_of(option.initialiser()))
}

fn declared_model<'a>(ev: &Evaluator<'a>, class: Decl<'a>) -> Option<Decl<'a>> {
    ["model", "queryset"].into_iter().find_map(|name| model_of(ev, option(ev, class, name)?))
}

pub(super) fn form_of<'a>(ev: &Evaluator<'a>, view: Decl<'a>) -> Option<Ty<'a>> {
    let class = ["form_class", "serializer_class"].into_iter().find_map(|name| option(ev, view, name))?;
    Some(ev.instance(class, &[])).filter(|form| form.class().is_some())
}
