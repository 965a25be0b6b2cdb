//! Razor pages and Blazor components, whose `@page` the front end gives to their class as the attribute `__Page`.

use super::templates::{combined, paths};
use crate::shared::routers::path_text;
use graphify_facts::{Expr, Kind, Name, Relation, Space};
use graphify_resolve::{Ask, Decl, Edges, Evaluator, Port, Route, Ty, Unit};

const METHODS: &[&str] = &["Get", "Post", "Put", "Patch", "Delete", "Head", "Options"];
const LIFE_CYCLE: &[&str] = &["SetParameters", "OnInitialized", "OnParametersSet", "OnAfterRender"];

/// The class of a Razor file.
fn template<'a>(unit: &'a Unit<'a>) -> Option<Decl<'a>> {
    let Expr::Def(class) = unit.expr(unit.root().entries(Name::fixed("<template>")).first()?.value) else {
        return None;
    };
    Some(unit.decl(class))
}

pub fn read<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, out: &mut Edges) -> Option<()> {
    let class = template(unit)?;
    let mut serve = |method: &str, template: &str, handlers: &[Decl<'a>]| {
        for path in paths(template) {
            out.port(Port::Route(
                Route::new(Name::fixed("<asp.net>"), method, path, class, 1).handled_by(handlers.iter().copied()),
            ));
        }
    };
    for page in class.decorators().filter(|it| it.named(&["__Page"]).is_some()) {
        let written = path_text(ev, page.arg(0));
        let Some(path) = unit.path.strip_suffix(".cshtml") else {
            serve("GET", &written, &[class]);
            continue;
        };
        for template in addresses(path)?.iter().map(|address| combined(address, &written)) {
            let unnamed = template.replace("{handler?}", "");
            for (method, name, handler) in handlers(ev, class) {
                // Without `{handler}` in the template, a handler's name goes into the query.
                let named = template.replace("{handler?}", name).replace("{handler}", name);
                serve(method, if name.is_empty() { &unnamed } else { &named }, &[handler, unit.root()]);
            }
            serve("GET", &unnamed, &[unit.root()]);
        }
    }
    Some(())
}

/// `Areas/Shop/Pages/Cart/Index` is served at `Shop/Cart/Index` and at `Shop/Cart`.
fn addresses(path: &str) -> Option<Vec<String>> {
    let path = format!("/{path}");
    let (before, page) = path.split_once("/Pages/")?;
    let area = before.rsplit_once("/Areas/").map(|(_, area)| area).filter(|area| !area.contains('/'));
    let parts: Vec<_> = area.into_iter().chain(page.split('/')).collect();
    let shorter = parts.split_last().filter(|(last, _)| **last == "Index").map(|(_, folder)| folder);
    Some([&parts[..]].into_iter().chain(shorter).map(|parts| parts.join("/")).collect())
}

/// Each `OnPostUpdateAsync` of a page or its model, with its method and its name: `Post` and `Update`.
fn handlers<'a>(ev: &Evaluator<'a>, page: Decl<'a>) -> Vec<(&'static str, &'a str, Decl<'a>)> {
    let model = ev.find_member(ev.this(page), Ask { unit: page.unit, name: Name::fixed("Model"), space: Space::FIELD });
    let owner = model.and_then(Ty::class).filter(|it| !it.is_library()).unwrap_or(page);
    let handler = |method: Decl<'a>| {
        let name = method
            .text()
            .filter(|_| method.kind() == Kind::Method && method.unit.rules.can_implement(method))?
            .strip_prefix("On")?;
        let (verb, name) = METHODS.iter().find_map(|verb| Some((*verb, name.strip_prefix(verb)?)))?;
        Some((verb, name.strip_suffix("Async").unwrap_or(name), method))
    };
    let mut handlers: Vec<_> = ev.members(owner).filter_map(handler).collect();
    handlers.sort_by_key(|&(_, name, _)| name);
    handlers
}

/// Blazor runs a component's own hooks whenever it renders it.
pub fn life_cycle<'a>(ev: &Evaluator<'a>, class: Decl<'a>, out: &mut Edges) {
    if class.kind() == Kind::Class && class.unit.path.ends_with(".razor") && template(class.unit) == Some(class) {
        let names = LIFE_CYCLE.iter().flat_map(|name| [name.to_string(), format!("{name}Async")]);
        names
            .filter_map(|name| ev.method(class, &name))
            .for_each(|hook| out.add(class, Relation::Calls, hook, true, 1));
        // Whoever uses the class of the code-behind file renders this markup.
        ev.this(class)
            .class()
            .into_iter()
            .filter(|&whole| whole != class)
            .for_each(|whole| out.add(whole, Relation::Calls, class, true, 1));
    }
}
