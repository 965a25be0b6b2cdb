//! How Go registers functions for its templates, and names their files.

use super::{key, template_key};
use graphify_facts::Name;
use graphify_resolve::{CallSite, Edges, Evaluator, Framework};

pub struct GoTemplates;

const PACKAGES: &[&str] = &["html/template", "text/template"];

impl Framework for GoTemplates {
    fn family(&self) -> &'static str {
        "go"
    }

    fn packages(&self) -> &'static [&'static str] {
        PACKAGES
    }

    /// `t.Funcs(template.FuncMap{"money": money})` and `template.ParseFiles("templates/cart.html")`
    fn call<'a>(&self, ev: &Evaluator<'a>, site: CallSite<'a>, out: &mut Edges) {
        let is_ours = |_: &&str| PACKAGES.iter().any(|package| ev.is_within(site.callee, package));
        match site.named(&["Funcs", "ParseFiles", "ParseFS"]).filter(is_ours) {
            Some("Funcs") => {
                let named = site.positional().flat_map(|it| ev.items(it)).filter(|&(name, _)| name != Name::NONE);
                for (name, function) in named {
                    ev.handlers(function)
                        .into_iter()
                        .for_each(|it| out.provides(it, None, key("go function", "", name)));
                }
            }
            Some(_) => {
                for path in site.positional().flat_map(|it| ev.text_list(it)) {
                    let name = path.rsplit_once("templates/").map_or(path.trim_start_matches("./"), |(_, name)| name);
                    out.consumes(site, None, template_key(name));
                }
            }
            None => {}
        }
    }
}
