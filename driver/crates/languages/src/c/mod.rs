//! C, read without running the preprocessor.
//!
//! No grammar describes C with its macros unexpanded and all its `#if` branches side by side, so this front end has
//! none. `preprocess` separates directives from code and pairs the brackets, `items` cuts the code into top-level
//! declarations by their shape, and `definitions` and `bodies` turn those into facts. A call in C needs no types: what
//! a name means follows from what the file includes (`includes`, `rules`) and from what it is linked with (`linkage`).

mod bodies;
mod brackets;
mod declarators;
mod definitions;
pub(crate) mod includes;
mod items;
mod linkage;
pub(crate) mod preprocess;
pub(crate) mod rules;
pub(crate) mod tokens;

use crate::FrontEnd;
use graphify_facts::{Builder, ExprId, Extraction, Language, LanguageId, Name, Space};
use rustc_hash::FxHashMap;

pub(crate) const FRONT_END: FrontEnd = FrontEnd {
    languages: &["c"],
    claims: |_, extension| matches!(extension, "c" | "h").then_some("c"),
    extract,
    rules: &rules::C,
};

/// Also the namespace of the definitions that the linker sees.
pub(crate) const FAMILY: Name = Name::fixed("c");
/// The namespace of all that headers declare or define.
pub(crate) const IN_HEADERS: Name = FAMILY.child(Name::fixed("<headers>"));
/// The names after `struct`, `union` and `enum` have a space of their own, and fields need none.
pub(crate) const TAGS: Space = Space::FIELD;
/// What a name before an argument list can be.
const CALLABLE: Space = Space::VALUE.with(Space::MACRO);

/// The state of the walk over one file.
struct Reader<'s> {
    b: Builder<'s>,
    is_header: bool,
    /// What the whole file says of each of its functions and variables.
    declared: FxHashMap<&'s str, definitions::Declared>,
    /// The functions that macros have started, by the argument that names them. The macro may have changed that name,
    /// so no call is bound to it. A table that lists it later in the file does mean the function.
    made: FxHashMap<String, ExprId>,
}

impl<'s> Reader<'s> {
    fn new(b: Builder<'s>, path: &str) -> Self {
        Self { b, is_header: includes::is_header(path), declared: FxHashMap::default(), made: FxHashMap::default() }
    }
}

pub(crate) fn builder<'s>(id: LanguageId, path: &str, text: &'s str) -> Builder<'s> {
    let language = Language { id, family: FAMILY, hoists: false, line_comments: &["//"], block_comments: true };
    Builder::new(language, path, text)
}

/// Records the includes and macros of a file whose code another front end reads.
pub(crate) fn directives<'s>(mut b: Builder<'s>, path: &str, source: &preprocess::Source<'s>) -> Builder<'s> {
    includes::record(&mut b, path, &source.includes);
    let mut reader = Reader::new(b, path);
    reader.file(source, &[]);
    reader.b
}

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let mut b = builder(id, path, text);
    let source = preprocess::read(text, &["__cplusplus", "__ASSEMBLER__", "__ASSEMBLY__"], &mut b);
    if includes::is_header(path)
        && crate::cpp::is_written_in(source.code())
        && let Some(cpp) = crate::Dialect::of(".hpp")
    {
        return cpp.extract(path, text);
    }
    includes::record(&mut b, path, &source.includes);
    let items = items::split(source.code(), &mut b);
    let mut reader = Reader::new(b, path);
    reader.file(&source, &items);
    reader.b.finish()
}
