//! Every language that graphify reads. This crate knows no database and opens no file.
//!
//! A language is one folder and one row of [`FRONT_ENDS`]. Its front end turns the text of one file into facts, its
//! [`Rules`] tell the shared evaluator how names and members are found, and its stubs describe as much of its library
//! as the repo's own types pass through. [`Dialect::of`] picks the front end for a path.

/// The facts of a language's library stubs, which are in `file` and are read as if they were called `name`. They are
/// read when a process first needs them.
macro_rules! stubs {
    ($name:literal, $file:literal) => {{
        static STUBS: std::sync::OnceLock<graphify_facts::Facts> = std::sync::OnceLock::new();
        STUBS.get_or_init(|| crate::stubs($name, include_str!($file)))
    }};
}

mod jvm;
mod paths;
mod syntax;
mod walk;

mod c;
mod cpp;
mod csharp;
mod dart;
mod go;
mod java;
mod kotlin;
mod lua;
mod php;
mod python;
mod r;
mod ruby;
mod rust;
mod scala;
mod swift;
mod typescript;

use graphify_facts::{Extraction, Facts, LanguageId};
use graphify_resolve::Rules;

/// Changes whenever the front ends or the resolver do.
pub const FINGERPRINT: &str = env!("GRAPHIFY_FINGERPRINT");

/// A [`LanguageId`] is a place in this table.
#[rustfmt::skip]
const FRONT_ENDS: &[FrontEnd] = &[
    python::FRONT_END,
    typescript::FRONT_END,
    rust::FRONT_END,
    go::FRONT_END,
    java::FRONT_END,
    kotlin::FRONT_END,
    c::FRONT_END,
    scala::FRONT_END,
    dart::FRONT_END,
    csharp::FRONT_END,
    r::FRONT_END,
    swift::FRONT_END,
    php::FRONT_END,
    lua::FRONT_END,
    ruby::FRONT_END,
    cpp::FRONT_END,
];

struct FrontEnd {
    languages: &'static [&'static str],
    /// The dialect of a file with this name and extension, if the front end reads it.
    claims: fn(name: &str, extension: &str) -> Option<&'static str>,
    /// Never fails: what cannot be read becomes a problem, beside the facts of the rest.
    extract: fn(LanguageId, path: &str, text: &str) -> Extraction,
    rules: &'static dyn Rules,
}

/// A kind of source or configuration file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    language: LanguageId,
    name: &'static str,
}

impl Dialect {
    /// The dialect of the file at `path`, if any front end reads it.
    pub fn of(path: &str) -> Option<Self> {
        let name = paths::file_name(path);
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        (0..).zip(FRONT_ENDS).find_map(|(id, front_end)| {
            Some(Self { language: LanguageId(id), name: (front_end.claims)(name, extension)? })
        })
    }

    pub fn name(self) -> &'static str {
        self.name
    }

    /// Reads one file. `path` is relative to the repo, with `/` between its parts.
    ///
    /// Front ends recurse as deep as [`graphify_facts::MAX_NESTING`], so call this on a large stack.
    pub fn extract(self, path: &str, text: &str) -> Extraction {
        (front_end(self.language).extract)(self.language, path, text)
    }
}

/// The languages that are read, in alphabetical order.
pub fn names() -> Vec<&'static str> {
    let mut names: Vec<_> = FRONT_ENDS.iter().flat_map(|front_end| front_end.languages).copied().collect();
    names.sort_unstable();
    names
}

/// The rules of the language that made some facts.
pub fn rules(language: LanguageId) -> &'static dyn Rules {
    front_end(language).rules
}

fn front_end(language: LanguageId) -> &'static FrontEnd {
    // Only damaged facts can name a language that is not in the table.
    &FRONT_ENDS[usize::from(language.0) % FRONT_ENDS.len()]
}

/// Reads a language's library stubs with the front end that `name` selects.
fn stubs(name: &str, text: &str) -> Facts {
    let extraction = Dialect::of(name).expect("stubs are named for their language").extract(name, text);
    debug_assert_eq!(extraction.problems, [], "the stubs in {name} do not parse");
    extraction.facts
}
