//! Ruby, read with tree-sitter.
//!
//! Every class and module is open: each `class` or `module` statement is one part, which publishes what it adds, and
//! `lookup` joins the parts in the order of Ruby's ancestors. `definitions` and `directives` read what a body defines,
//! `sends`, `expressions` and `flow` what runs, and `library` says what passes through Ruby's own classes.
//! `rails` and `specs` know the sends by which the usual frameworks define methods and classes.

mod definitions;
mod directives;
mod expressions;
mod flow;
mod library;
mod lookup;
mod rails;
mod rules;
mod sends;
mod specs;
mod yard;

use crate::FrontEnd;
use crate::syntax::Grammar;
use crate::walk::Walk;
use graphify_facts::{Builder, DefId, ExprId, Extraction, Kind, Language, LanguageId, Name, Space};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) const FRONT_END: FrontEnd = FrontEnd { languages: &["ruby"], claims, extract, rules: &rules::Ruby };

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_ruby::LANGUAGE.into());

/// Also the namespace of top-level constants, methods and global variables.
const FAMILY: Name = Name::fixed("ruby");

/// The evaluator gives members only to types, so a module is this kind until its node is made.
const MODULE: Kind = Kind::Trait;

/// The spaces of what an instance has, and of what the class or module itself has. A variable's name has its `@`.
const INSTANCE: Space = Space::VALUE;
const SINGLETON: Space = Space::MACRO;
const CONSTANT: Space = Space::TYPE;
/// Asks for a method without a receiver, which a top-level method can answer.
const BARE: Space = INSTANCE.with(Space::FIELD);
/// Asks for a constant that is not inherited, as whatever decides a class's identity or ancestors must.
const OWN_CONSTANT: Space = CONSTANT.with(Space::FIELD);
/// Asks for every value that a variable is given.
const VARIABLE: Space = Space::FIELD;

/// The entries in which a part names its relatives. An include in [`SINGLETON`] is an `extend`.
const SUPERCLASS: Name = Name::fixed("<superclass>");
const INCLUDES: Name = Name::fixed("<includes>");
const PREPENDS: Name = Name::fixed("<prepends>");
/// What a module extends its includers with.
const LENDS: Name = Name::fixed("<lends>");
/// Under its name, the part that defines a class rather than reopens it.
const HOME: Name = Name::fixed("<home>");
/// An entry of every part, and the operation that it holds, so that the evaluator works ancestors out only once.
const ANCESTORS: Name = Name::fixed("<ancestors>");
/// An entry for each `yield` of a method.
const YIELDS: Name = Name::fixed("<yields>");
/// The operations that give a block its only parameter, or all of several. They take the callee and its arguments.
const BLOCK_PARAM: Name = Name::fixed("<block parameter>");
const BLOCK_PARAMS: Name = Name::fixed("<block parameters>");
/// Labels the argument that stands for a block's result.
const BLOCK: Name = Name::fixed("<block>");

/// What `self` and `def` mean at one point.
#[derive(Clone, Copy)]
struct Context {
    /// The file, part or extension to which definitions are added.
    holder: DefId,
    /// The part from which constants are looked up.
    nesting: DefId,
    this: ExprId,
    /// Where a plain `def` goes.
    side: Space,
    after_module_function: bool,
    /// The name and the side of the method being read.
    method: Option<(Name, Space)>,
    /// Whether the locals of the definitions around this one are visible.
    is_closure: bool,
    in_block: bool,
}

/// The state of the walk over one file.
struct Reader<'s> {
    b: Builder<'s>,
    path: &'s str,
    text: &'s str,
    context: Context,
    /// The latest definition of each method, which is the one that an alias copies.
    methods: FxHashMap<(DefId, Name, Space), ExprId>,
    /// The variables that start as empty collections, which later code fills.
    collections: FxHashSet<Name>,
    /// The parameter of the `included` hook being read.
    includer: Option<Name>,
    /// Whether control has left the statements being read.
    has_left: bool,
    /// Where the last here document ended. The next one on its line starts there.
    heredoc_end: usize,
}

impl<'s> Walk<'s> for Reader<'s> {
    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }
}

fn claims(name: &str, extension: &str) -> Option<&'static str> {
    (matches!(extension, "rb" | "rake" | "gemspec" | "ru") || matches!(name, "Rakefile" | "rakefile")).then_some("ruby")
}

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let language = Language { id, family: FAMILY, hoists: false, line_comments: &["#"], block_comments: false };
    let mut b = Builder::new(language, path, text);
    let Some(tree) = GRAMMAR.parse_file(text, &mut b) else { return b.finish() };
    let context = Context {
        holder: DefId::FILE,
        nesting: DefId::FILE,
        this: b.builtin("Object", &[]),
        side: INSTANCE,
        after_module_function: false,
        method: None,
        is_closure: false,
        in_block: false,
    };
    let (methods, collections) = Default::default();
    let mut reader =
        Reader { b, path, text, context, methods, collections, includer: None, has_left: false, heredoc_end: 0 };
    reader.statements(tree.root());
    let mut extraction = reader.b.finish();
    extraction.symbols.iter_mut().filter(|symbol| symbol.kind == MODULE).for_each(|symbol| symbol.kind = Kind::Module);
    extraction
}
