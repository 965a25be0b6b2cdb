//! Not written yet.

use graphify_facts::{Builder, Language, Name};
use graphify_resolve::{Rules, Style};

struct Pending;

impl Rules for Pending {
    fn style(&self) -> Style {
        Style::DEFAULT
    }
}

pub(crate) const FRONT_END: crate::FrontEnd = crate::FrontEnd {
    claims: |_, _| None,
    extract: |id, path, text| {
        let language = Language { id, family: Name::NONE, hoists: false, line_comments: &[], block_comments: false };
        Builder::new(language, path, text).finish()
    },
    rules: &Pending,
};
