//! Django, Jinja and Go templates: code renders one by its name, and it calls what code has registered under a name.
//!
//! So view -> template -> filter is a chain of plain calls.

mod go;
mod python;

pub use go::GoTemplates;
pub use python::PythonTemplates;

use graphify_facts::Name;
use graphify_resolve::{CallSite, Edges, Evaluator, Framework, Unit};

const TEMPLATES: Name = Name::fixed("<templates>");

/// The key of what templates use as `kind`, which is one of the front end's. Most belong to no `library`.
fn key(kind: &str, library: &str, name: Name) -> Name {
    TEMPLATES.child(Name::of(kind)).child(Name::of(library)).child(name)
}

fn template_key(name: &str) -> Name {
    key("template", "", Name::of(name))
}

/// The templates' own side.
pub struct Templates;

impl Framework for Templates {
    fn family(&self) -> &'static str {
        "template"
    }

    fn packages(&self) -> &'static [&'static str] {
        &[]
    }

    /// `shop/templates/shop/cart.html` is known as `shop/cart.html`, and by its whole path.
    fn file<'a>(&self, _ev: &Evaluator<'a>, unit: &'a Unit<'a>, out: &mut Edges) {
        let starts = unit.path.match_indices('/').map(|(at, _)| at + 1);
        let is_root = |&start: &usize| ["templates/", "jinja2/"].iter().any(|root| unit.path[..start].ends_with(root));
        for start in starts.filter(is_root).chain([0]) {
            out.provides(unit.root(), None, template_key(&unit.path[start..]));
        }
    }

    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        let mut texts = [site.callee].into_iter().chain(site.positional()).map_while(|term| ev.text(term));
        let (Some(kind), Some(name)) = (texts.next(), texts.next()) else { return };
        for library in texts.chain([String::new()]) {
            out.consumes(site, None, key(&kind, &library, Name::of(&name)));
        }
    }
}
