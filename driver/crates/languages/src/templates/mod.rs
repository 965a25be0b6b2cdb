//! Django, Jinja and Go templates, as far as they name the repo's functions and each other.
//!
//! Their own languages are not evaluated, so a template has a node and no definitions, and the rest of its text stays
//! open to mentions. Each use is written as a call, `filter("money", "shop_tags")`, for the frameworks to join with
//! whatever registered that name.

mod scanner;

use crate::front_end::FrontEnd;
use graphify_facts::{Arg, Builder, Extraction, Language, LanguageId, Name, TestConventions};
use graphify_resolve::{CallRules, InheritanceRules, NameRules, Rules, Style, Ty, ValueRules};

const NAME: &str = "template";

pub(crate) const FRONT_END: FrontEnd = FrontEnd {
    languages: &[NAME],
    claims: |_, extension| {
        matches!(extension, "jinja" | "jinja2" | "j2" | "djhtml" | "tmpl" | "gotmpl" | "gohtml").then_some(NAME)
    },
    extract,
    rules: &Templates,
};

/// Whether only its folder says that a file is a template: `shop/templates/cart.html`.
pub(crate) fn is_placed_as_one(path: &str, extension: &str) -> bool {
    matches!(extension, "html" | "htm" | "txt" | "xml")
        && path.split('/').any(|folder| matches!(folder, "templates" | "jinja2"))
}

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let language = Language {
        id,
        family: Name::fixed(NAME),
        hoists: false,
        line_comments: &[],
        block_comments: false,
        tests: &TestConventions::NONE,
    };
    let mut b = Builder::new(language, path, text);
    b.follow_values();
    for used in scanner::uses(text) {
        let kind = b.literal(used.kind);
        let args: Vec<Arg> = [used.name].into_iter().chain(used.libraries).map(|it| b.literal(it).into()).collect();
        b.call(kind, &args, used.at as u32);
    }
    b.finish()
}

struct Templates;

impl Rules for Templates {
    fn style(&self) -> Style {
        Style::DEFAULT
    }
}

impl CallRules for Templates {
    fn is_call(&self, _callee: Ty<'_>) -> bool {
        false
    }
}

impl NameRules for Templates {}
impl ValueRules for Templates {}
impl InheritanceRules for Templates {}
