//! What Laravel calls by its name or its place: policies, form requests, middleware and the like.

use super::lookup::{classes, derives, method, receiver};
use graphify_facts::inflection::pascal_case;
use graphify_facts::{Flags, Kind, Name, Through};
use graphify_resolve::{CallSite, Decl, Edges, Evaluator, Term};

const POLICIES: Name = Name::fixed("<laravel policies>");
/// What Laravel calls on a class that need not derive from anything of its own.
#[rustfmt::skip]
const HOOKS: &[&str] = &[
    "handle", "terminate", "subscribe", "compose", "failed", "middleware", "backoff", "retryUntil", "uniqueId", "tags",
    "displayName", "shouldQueue", "viaQueue", "viaConnection", "render", "report", "context", "casts", "prunable",
];
/// A class that is named so, or lies in such a folder, has all its public methods called by their names.
const BY_NAME: &[(&str, &str)] =
    &[("Policy", "/Policies/"), ("Observer", "/Observers/"), ("Mixin", "/Mixins/"), ("Channel", "/Broadcasting/")];
/// The bases of a controller that call none of its methods but [`HOOKS`] and `callAction`.
#[rustfmt::skip]
const CONTROLLER_BASES: &[&str] = &[
    "Illuminate.Routing.Controller", "Illuminate.Foundation.Auth.Access.AuthorizesRequests",
    "Illuminate.Foundation.Bus.DispatchesJobs", "Illuminate.Foundation.Validation.ValidatesRequests",
];
const FORM_HOOKS: &[&str] = &[
    "authorize",
    "rules",
    "prepareForValidation",
    "withValidator",
    "after",
    "passedValidation",
    "messages",
    "attributes",
];

pub fn is_called<'a>(ev: &Evaluator<'a>, decl: Decl<'a>) -> Option<bool> {
    let (class, name) = (decl.parent().filter(|it| it.kind().is_type())?, decl.text()?);
    let is_by_name = |&(end, folder): &(&str, &str)| {
        decl.unit.path.contains(folder) || class.text().is_some_and(|it| it.ends_with(end))
    };
    match decl.kind() {
        // The container makes whatever a parameter asks for.
        Kind::Constructor => (!decl.has(Flags::PRIVATE)).then_some(true),
        // A migration's column is read by whatever reads its row.
        Kind::Field if class.kind() == Kind::Struct => Some(true),
        Kind::Method if decl.has(Flags::PRIVATE) => None,
        Kind::Method if HOOKS.contains(&name) || BY_NAME.iter().any(is_by_name) => Some(true),
        // A subscriber may name its methods in ways that are not followed.
        Kind::Method if method(ev, class, "subscribe").is_some() => Some(true),
        Kind::Method if class.kind() == Kind::Trait => is_models_hook(name).then_some(true),
        Kind::Method => {
            let bases = ev.outside_bases(class);
            let is_controller =
                !bases.is_empty() && bases.iter().all(|base| CONTROLLER_BASES.iter().any(|it| base.is(it)));
            let is_hook = [
                "authorize",
                "validate",
                "dispatch",
                "resource",
                "callAction",
                "getMiddleware",
                "getValidationFactory",
            ];
            (is_controller && !is_hook.iter().any(|it| name.starts_with(it))).then_some(false)
        }
        _ => None,
    }
}

/// A trait does not show that models use it, nor that test cases do.
fn is_models_hook(name: &str) -> bool {
    ["scope", "boot", "initialize", "setUp", "tearDown"].iter().any(|it| name.starts_with(it))
        || name.ends_with("Attribute")
}

pub fn in_definition<'a>(ev: &Evaluator<'a>, decl: Decl<'a>, out: &mut Edges) -> Option<()> {
    let class = decl.parent().filter(|_| decl.kind() == Kind::Method && !decl.has(Flags::PRIVATE))?.text()?;
    if let Some(model) = class.strip_suffix("Policy") {
        out.provides(
            decl,
            Through::Injection,
            POLICIES.child(Name::of(model)).child(Name::of(&pascal_case(decl.text()?))),
        );
    }
    // An action's form request is validated before the action runs.
    for param in decl.params().iter().filter(|_| class.ends_with("Controller")) {
        let requests = ev.value_of(Term::new(decl.unit, param.ty)).class().filter(|it| !it.is_library());
        let request = requests.filter(|&it| derives(ev, it, &["Illuminate.Foundation.Http.FormRequest"]));
        for hook in FORM_HOOKS.iter().filter_map(|name| method(ev, request?, name)) {
            out.hand_over(decl, Through::Injection, hook, decl.def().line);
        }
    }
    Some(())
}

/// `$this->authorize('update', $post)` and `$user->can('update', $post)` run `PostPolicy::update`.
pub fn authorisation<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    site.named(&["authorize", "can", "cannot", "cant", "allows", "denies", "inspect", "__can"])?;
    let (ability, subject) = (site.arg(0)?, site.arg(1)?);
    let is_gate = receiver(site.call).is_none()
        || ["Illuminate", "Gate", "auth", "Auth"].iter().any(|it| ev.is_within(site.callee, it));
    let ability = ev.text(ability).filter(|_| is_gate && ev.callees(site.call).is_empty())?;
    let subject = ev.items(subject).first().map_or(subject, |&(_, first)| first);
    for model in classes(ev, subject) {
        let method = Name::of(&pascal_case(&ability.replace('-', "_")));
        out.consumes(site, Through::Injection, POLICIES.child(model.name()).child(method));
    }
    Some(())
}
