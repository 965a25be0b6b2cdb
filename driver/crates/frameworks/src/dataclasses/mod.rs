//! Classes whose constructor is made from their fields: dataclasses, attrs, pydantic and the ORMs' models.

use graphify_facts::{Kind, Name, Relation};
use graphify_resolve::{Call, CallSite, Edges, Evaluator, Framework, Ty};

pub struct Dataclasses;

/// pydantic's ways to make one of a class.
const MAKERS: &[&str] =
    &["model_validate", "model_validate_json", "model_construct", "parse_obj", "parse_raw", "from_orm"];

impl Framework for Dataclasses {
    fn family(&self) -> &'static str {
        "python"
    }

    fn packages(&self) -> &'static [&'static str] {
        &[]
    }

    /// `Pet.model_validate(row)` makes a `Pet`, and `Pet(name="Rex")` writes the field `name`.
    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        if site.named(MAKERS).is_some()
            && let Some(class) = self.result(ev, ev.value_of(site.callee), site.call).and_then(Ty::class)
        {
            out.add(site.owner, Relation::Instantiates, class, true, site.line);
        }
        if site.args.values.iter().all(|arg| arg.label == Name::NONE) {
            return;
        }
        let Ty::Type(&made) = ev.value_of(site.callee) else { return };
        let Some(class) = made.class().filter(|_| ev.constructors(made, site.term.unit).is_empty()) else { return };
        let is_given = |name| site.args.values.iter().any(|arg| arg.label == name);
        for field in ev.members(class).filter(|field| field.kind() == Kind::Field && is_given(field.name())) {
            out.add(site.owner, Relation::References, field, false, site.line);
        }
    }

    fn result<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, call: Call<'a>) -> Option<Ty<'a>> {
        let name = call.named(MAKERS).or(call.named(&["model_copy"])).filter(|_| matches!(callee, Ty::External(..)))?;
        let receiver = ev.value_of(call.receiver()?);
        Some(if name == "model_copy" { receiver } else { ev.instance(receiver, &[]) })
            .filter(|made| made.class().is_some())
    }
}
