//! What Django calls by its name: a model's hooks, a form's validators and management commands.

use super::is_djangos;
use super::models::is_model;
use graphify_facts::{Kind, Name, Relation, Through};
use graphify_resolve::{CallSite, Decl, Edges, Evaluator};

const COMMANDS: Name = Name::fixed("<django commands>");

/// The methods and properties of a model that Django, its admin and its authentication call.
#[rustfmt::skip]
const MODEL_HOOKS: &[&str] = &[
    "save", "asave", "save_base", "delete", "adelete", "clean", "clean_fields", "full_clean", "validate_unique",
    "validate_constraints", "refresh_from_db", "arefresh_from_db", "from_db", "get_absolute_url", "natural_key", "check",
    "get_deferred_fields", "unique_error_message", "date_error_message", "serializable_value", "prepare_database_save", "pk",
];

pub(super) fn is_called<'a>(ev: &Evaluator<'a>, decl: Decl<'a>) -> Option<bool> {
    let class =
        decl.parent().filter(|class| class.kind().is_type() && matches!(decl.kind(), Kind::Method | Kind::Property))?;
    let is_plain_model =
        is_model(ev, class) && ev.outside_bases(class).iter().all(|base| base.is("django.db.models.Model"));
    let name = decl.text().filter(|_| is_plain_model)?;
    Some(MODEL_HOOKS.contains(&name) || (name.starts_with("get_") && name.ends_with("_display")))
}

/// `Command.handle` in `management/commands/NAME.py`
pub(super) fn command(decl: Decl<'_>, out: &mut Edges) {
    let is_handler =
        decl.name() == Name::fixed("handle") && decl.parent().is_some_and(|it| it.name() == Name::fixed("Command"));
    if let Some((_, file)) = decl.unit.path.split_once("management/commands/").filter(|_| is_handler) {
        out.provides(decl, Through::Job, COMMANDS.child(Name::of(file.trim_end_matches(".py"))));
    }
}

/// `call_command("prune")`, and `form.is_valid()` or `serializer.save()`, which run the class's own hooks.
pub(super) fn calls<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    let name = site.named(&["call_command", "is_valid", "full_clean", "save"]).filter(|_| is_djangos(ev, site.call))?;
    if name == "call_command" {
        out.consumes(site, Through::Job, COMMANDS.child(Name::of(&ev.text(site.arg(0)?)?)));
        return Some(());
    }
    let class = ev.value_of(site.receiver()?).class()?;
    let is_hook = |hook: &str| match name {
        "save" => matches!(hook, "create" | "update") && ev.is_within(site.callee, "rest_framework"),
        _ => matches!(hook.split('_').next(), Some("clean" | "validate")),
    };
    for hook in ev.members(class).filter(|it| it.kind() == Kind::Method && it.text().is_some_and(is_hook)) {
        out.add(site.owner, Relation::Calls, hook, true, site.line);
    }
    Some(())
}

/// A generic view with a `form_class` or a `serializer_class` runs that class's hooks, though no line of it says so.
pub(super) fn declared_hooks<'a>(ev: &Evaluator<'a>, option: Decl<'a>, out: &mut Edges) -> Option<()> {
    let is_option = [Name::fixed("form_class"), Name::fixed("serializer_class")].contains(&option.name());
    let view = option.parent().filter(|_| is_option && option.kind() == Kind::Field)?;
    let is_hook = |hook: &str| {
        matches!(hook, "create" | "update" | "save" | "to_representation" | "to_internal_value")
            || matches!(hook.split('_').next(), Some("clean" | "validate" | "get"))
    };
    let form = super::views::form_of(ev, view)?.class()?;
    for hook in ev.members(form).filter(|it| it.kind() == Kind::Method && it.text().is_some_and(is_hook)) {
        out.add(view, Relation::Calls, hook, true, option.def().line);
    }
    Some(())
}
