//! C, read without running the preprocessor.
//!
//! No grammar describes C with its macros unexpanded and all its `#if` branches side by side, so this front end has
//! none. `preprocess` separates directives from code and pairs the brackets, `items` cuts the code into top-level
//! declarations by their shape, and `definitions` and `bodies` turn those into facts. What a name means follows
//! from what the file includes (`includes`, `rules`) and from what it is linked with (`linkage`). Types serve only to find
//! fields (`types`, `members`), so a pointer or an array is the same as what it holds. `pointers` and
//! `dispatch` follow functions that are values, and `generated` reads what macros declare.

mod bodies;
mod brackets;
mod declarators;
mod definitions;
pub(crate) mod dispatch;
pub(crate) mod entries;
pub(crate) mod expansion;
mod generated;
mod headers;
pub(crate) mod includes;
mod items;
mod linkage;
mod members;
pub(crate) mod pointers;
pub(crate) mod preprocess;
pub(crate) mod rules;
mod testing;
pub(crate) mod tokens;
mod types;
pub(crate) mod vocabulary;
mod walker;

use crate::front_end::FrontEnd;
use graphify_facts::{Builder, Extraction, Language, LanguageId};
use vocabulary::FAMILY;
use walker::Walker;

pub(crate) const FRONT_END: FrontEnd = FrontEnd {
    languages: &["c"],
    claims: |_, extension| matches!(extension, "c" | "h").then_some("c"),
    extract,
    rules: &rules::C,
};

pub(crate) fn builder<'s>(id: LanguageId, path: &str, text: &'s str) -> Builder<'s> {
    let language = Language {
        id,
        family: FAMILY,
        hoists: false,
        line_comments: &["//"],
        block_comments: true,
        tests: &testing::CONVENTIONS,
    };
    Builder::new(language, path, text)
}

/// Records the includes and macros of a file whose code another front end reads.
pub(crate) fn directives<'s>(mut b: Builder<'s>, path: &str, source: &preprocess::Source<'s>) -> Builder<'s> {
    includes::record(&mut b, path, &source.includes);
    let mut walker = Walker::new(b, path);
    walker.file(source, &[], &[]);
    walker.b
}

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let mut b = builder(id, path, text);
    let source = preprocess::read(text, &["__cplusplus", "__ASSEMBLER__", "__ASSEMBLY__"], &mut b);
    if includes::is_header(path)
        && headers::is_cpp(source.code())
        && let Some(cpp) = crate::Dialect::of(".hpp")
    {
        return cpp.extract(path, text);
    }
    includes::record(&mut b, path, &source.includes);
    let (items, lost) = items::split(source.code());
    lost.into_iter().for_each(|at| b.problem(at, "this block belongs to no C definition that could be read"));
    let generated = generated::expand_items(source.code(), &items, &expansion::Macros::of(&source));
    let mut walker = Walker::new(b, path);
    walker.file(&source, &items, &generated);
    walker.b.finish()
}
