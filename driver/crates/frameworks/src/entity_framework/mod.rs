//! Entity Framework: the strings that name an entity's properties. Its types are among C#'s stubs.

use crate::shared::dotnet::{is_a, library_call};
use graphify_facts::{Name, Relation, Space};
use graphify_resolve::{Ask, Call, CallSite, Edges, Evaluator, Framework, Ty};

pub struct EntityFramework;

const OF_BUILDER: &[&str] =
    &["Property", "HasKey", "HasAlternateKey", "HasIndex", "Ignore", "Navigation", "HasOne", "HasMany"];

impl Framework for EntityFramework {
    fn family(&self) -> &'static str {
        "dotnet"
    }

    fn packages(&self) -> &'static [&'static str] {
        &["Microsoft.EntityFrameworkCore", "System.Data.Entity"]
    }

    /// `Include("Lines.Product")`, `builder.HasIndex("Name", "Year")`
    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        let Some(entity) = entity(ev, site.call) else { return };
        for path in site.positional().filter_map(|arg| ev.text(arg)) {
            let mut owner = entity;
            for name in path.split('.') {
                let ask = Ask { unit: site.term.unit, name: Name::of(name), space: Space::FIELD };
                let Some(found @ Ty::Defs([property, ..])) = ev.find_member(owner, ask) else { break };
                out.add(site.owner, Relation::References, property.decl, true, site.line);
                owner = element_or_itself(ev, site.call, ev.read(found));
            }
        }
    }

    /// After `Include(order => order.Lines)`, `ThenInclude` is given one of the lines.
    fn result<'a>(&self, ev: &Evaluator<'a>, callee: Ty<'a>, call: Call<'a>) -> Option<Ty<'a>> {
        call.named(&["Include", "ThenInclude"])?;
        let Ty::Instance(class, &[entity, included]) = ev.call(callee, call.args) else { return None };
        class.is_stub().then(|| Ty::Instance(class, ev.list(&[entity, element_or_itself(ev, call, included)])))
    }
}

fn element_or_itself<'a>(ev: &Evaluator<'a>, call: Call<'a>, navigation: Ty<'a>) -> Ty<'a> {
    let element = navigation.class().filter(|class| class.is_library()).map(|_| ev.element(call.term.unit, navigation));
    element.unwrap_or(navigation)
}

/// The entity of whose properties `call` speaks.
fn entity<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Ty<'a>> {
    let name = library_call(ev, call, OF_BUILDER).or_else(|| library_call(ev, call, &["Include", "HasForeignKey"]))?;
    let of = ev.value_of(call.receiver()?);
    match name {
        "Include" => Some(ev.element(call.term.unit, of)),
        "HasForeignKey" => of.parts().get(1).copied().filter(|_| is_a(ev, of, &["ReferenceCollectionBuilder"])),
        _ => of.parts().first().copied().filter(|_| is_a(ev, of, &["EntityTypeBuilder", "EntityEntry"])),
    }
}
