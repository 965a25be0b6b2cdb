//! Picks the front end for a path, and the rules for facts.

use crate::front_end::FrontEnd;
use crate::shared::paths;
use crate::{FRONT_ENDS, notebook, shebang, templates};
use graphify_facts::{Extraction, Facts, LanguageId};
use graphify_resolve::Rules;

const DATA: &str = "json";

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
        if notebook::is_one(name) {
            return Self::claiming("", "py").map(|python| Self { name: notebook::NAME, ..python });
        }
        Self::claiming(name, extension).or_else(|| match extension {
            // To compilers `Shape.C` is C++, but `MAIN.C` is from a system without lower case.
            "C" if name.contains(char::is_lowercase) => Self::claiming(name, "cpp"),
            // `README.RU` is in Russian.
            "RU" => None,
            // A tsconfig.json may extend a JSON file of any name.
            "json" => Self::claiming("tsconfig.json", extension).map(|dialect| Self { name: DATA, ..dialect }),
            _ if templates::is_placed_as_one(path, extension) => Self::claiming(name, "jinja"),
            _ if extension.contains(char::is_uppercase) => Self::claiming(name, &extension.to_lowercase()),
            _ => None,
        })
    }

    /// Whether only its first line can tell what the file at `path` is.
    pub fn may_be_script(path: &str) -> bool {
        let name = paths::file_name(path);
        // A large repo has thousands of these, and each would have to be opened.
        !name.contains('.') && !matches!(name, "Makefile" | "Kconfig" | "Kbuild" | "Dockerfile" | "LICENSE" | "README")
    }

    /// The same as [`Dialect::of`] for a file whose text starts with `start`, which tells a script's language.
    pub fn of_text(path: &str, start: &str) -> Option<Self> {
        Self::of(path).or_else(|| Self::claiming("", shebang::extension(start).filter(|_| Self::may_be_script(path))?))
    }

    fn claiming(name: &str, extension: &str) -> Option<Self> {
        (0..).zip(FRONT_ENDS).find_map(|(id, front_end)| {
            Some(Self { language: LanguageId(id), name: (front_end.claims)(name, extension)? })
        })
    }

    /// Whether such a file is read only in case some configuration names it. To all else it is a file of data.
    pub fn is_data(self) -> bool {
        self.name == DATA
    }

    pub fn name(self) -> &'static str {
        self.name
    }

    /// Reads one file. `path` is relative to the repo, with `/` between its parts.
    ///
    /// Front ends recurse as deep as [`graphify_facts::MAX_NESTING`], so call this on a large stack.
    pub fn extract(self, path: &str, text: &str) -> Extraction {
        if self.name == notebook::NAME {
            return notebook::extract(Self { name: "python", ..self }, path, text);
        }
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

/// A language's library stubs, which are in `file` and are read as if they were called `name`, at most once in a process.
macro_rules! stubs {
    ($name:literal, $file:literal) => {{
        static FACTS: std::sync::OnceLock<std::sync::Arc<graphify_facts::Facts>> = std::sync::OnceLock::new();
        let parse = || FACTS.get_or_init(|| crate::dialect::read_stubs($name, include_str!($file)).into()).clone();
        graphify_resolve::Stubs { name: $name, parse }
    }};
}
pub(crate) use stubs;
