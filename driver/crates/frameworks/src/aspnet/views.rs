//! Who renders a view, a partial view or a view component, and what a view's form submits to.

use super::controllers::{action_name, controller_name};
use crate::shared::dotnet::library_call;
use graphify_facts::{Kind, Name, Relation, Space};
use graphify_resolve::{Ask, Asked, Call, CallSite, Decl, Edges, Evaluator, NAMED_URL, Unit};

const PARTIALS: &[&str] = &["Partial", "PartialAsync", "RenderPartial", "RenderPartialAsync"];

pub fn in_call<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    let unit = site.term.unit;
    let written =
        site.arg_or(0, "viewName").filter(|_| site.named(PARTIALS).or(site.named(&["View", "PartialView"])).is_some());
    let written = written.filter(|&it| ev.value_of(it).is_stub("String")).map(|it| ev.texts(it));
    let (names, folder) = if library_call(ev, site.call, &["View", "PartialView"]).is_some() {
        let (method, class) = (site.owner, site.owner.parent().filter(|it| !it.def().bases.is_empty())?);
        match (class.text()?.strip_suffix("ViewComponent"), matches!(method.text()?, "Invoke" | "InvokeAsync")) {
            (component, true) => {
                let folder = format!("Components/{}", component.or(class.text())?);
                (
                    written
                        .unwrap_or_else(|| vec!["Default".into()])
                        .iter()
                        .map(|name| format!("{folder}/{name}"))
                        .collect(),
                    "",
                )
            }
            _ => (written.unwrap_or_else(|| vec![action_name(ev, method)]), controller_name(class)),
        }
    } else {
        library_call(ev, site.call, PARTIALS)
            .map_or_else(|| component(ev, site, out).and(None), |_| Some((written?, "")))?
    };
    for view in names.iter().filter_map(|name| view(ev, unit, folder, name)) {
        out.add(site.owner, Relation::Calls, view, true, site.line);
    }
    Some(())
}

/// `Component.InvokeAsync<Basket>()`, or `"Basket"` for a class that the view sees.
fn component<'a>(ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) -> Option<()> {
    site.receiver().filter(|it| it.name() == Some(Name::fixed("Component"))).and(library_call(
        ev,
        site.call,
        &["InvokeAsync"],
    ))?;
    let by_name = || {
        let name = ev.text(site.arg(0)?)?;
        let found = [format!("{name}ViewComponent"), name]
            .into_iter()
            .find_map(|it| ev.look_up(site.scope, Name::of(&it), Space::TYPE));
        Some(ev.instance(found?, &[]))
    };
    let class = site.type_arg(0).map(|it| ev.value_of(it)).or_else(by_name)?;
    let ask = |name| Ask { unit: site.term.unit, name: Name::of(name), space: Space::VALUE };
    let found = ["InvokeAsync", "Invoke"].into_iter().find_map(|name| ev.find_member(class, ask(name)))?;
    let method = ev.functions(found, site.term.unit).first().filter(|it| it.decl.kind() == Kind::Method)?;
    out.add(site.owner, Relation::Calls, method.decl, true, site.line);
    Some(())
}

/// A view is looked for beside the file and in its controller's folder, then among the shared ones, outwards.
fn view<'a>(ev: &Evaluator<'a>, from: &'a Unit<'a>, controller: &str, name: &str) -> Option<Decl<'a>> {
    let file =
        format!("{}.cshtml", name.trim_start_matches(['~', '/']).trim_start_matches("./").trim_end_matches(".cshtml"));
    let places = match controller {
        "" => vec![String::new(), "Shared/".into(), "Views/Shared/".into(), "Pages/Shared/".into()],
        _ if name.ends_with(".cshtml") => vec![String::new()],
        _ => vec![format!("Views/{controller}/"), "Views/Shared/".into(), "Pages/Shared/".into()],
    };
    let mut folders = from.path.rmatch_indices('/').map(|(at, _)| &from.path[..=at]).chain([""]);
    let found =
        folders.find_map(|folder| places.iter().find_map(|place| ev.files.file(&format!("{folder}{place}{file}"))));
    Some(ev.unit(found?)?.root())
}

/// `<form asp-controller="Orders" asp-action="Save">`. Without a controller it is that of the view's folder.
pub fn form<'a>(ev: &Evaluator<'a>, call: Call<'a>) -> Option<Asked> {
    call.named(&["__Form"])?;
    let [method, controller, action] = [0, 1, 2].map(|index| call.arg(index).and_then(|it| ev.text(it)));
    let controller =
        controller.filter(|it| !it.is_empty()).or_else(|| Some(call.term.unit.path.rsplit('/').nth(1)?.into()))?;
    Some(Asked::new(&method?, vec![format!("{NAMED_URL}{controller}.{}", action?)]))
}
