//! What a language provides.

use graphify_facts::{Extraction, LanguageId};
use graphify_resolve::Rules;

/// One row of the table of languages.
pub(crate) struct FrontEnd {
    /// The languages that it reads, as users name them.
    pub languages: &'static [&'static str],
    /// The dialect of a file with this name and extension, if the front end reads it.
    pub claims: fn(name: &str, extension: &str) -> Option<&'static str>,
    /// Never fails: what cannot be read becomes a problem, beside the facts of the rest.
    pub extract: fn(LanguageId, path: &str, text: &str) -> Extraction,
    /// How the evaluator finds names and members in its facts.
    pub rules: &'static dyn Rules,
}
