//! Picks the front end for a path, and the rules for facts.

use crate::FRONT_ENDS;
use crate::front_end::FrontEnd;
use crate::shared::paths;
use graphify_facts::{Extraction, Facts, LanguageId};
use graphify_resolve::Rules;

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
pub(crate) fn read_stubs(name: &str, text: &str) -> Facts {
    let extraction = Dialect::of(name).expect("stubs are named for their language").extract(name, text);
    debug_assert_eq!(extraction.problems, [], "the stubs in {name} do not parse");
    extraction.facts
}

/// The facts of a language's library stubs, which are in `file` and are read as if they were called `name`. They are
/// read when a process first needs them.
macro_rules! stubs {
    ($name:literal, $file:literal) => {{
        static STUBS: std::sync::OnceLock<graphify_facts::Facts> = std::sync::OnceLock::new();
        STUBS.get_or_init(|| crate::dialect::read_stubs($name, include_str!($file)))
    }};
}
pub(crate) use stubs;
