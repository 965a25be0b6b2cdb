//! The builder through which every front end writes its facts.
//!
//! A front end walks its syntax tree once, in source order. It opens and closes definitions (`defs`), turns
//! expressions and types into [`ExprId`]s and marks the sites among them (`exprs`), and reports what happens to local
//! variables (`locals`) and where values go (`values`). Positions are byte offsets into the text.

mod defs;
mod exprs;
mod locals;
mod source;
mod symbols;
mod testing;
mod values;

pub use defs::Head;
pub use locals::{Arm, Fork};
pub use testing::{TestCandidate, TestConventions, TestMarks};

use crate::{
    Def, DefId, Expr, ExprId, Extraction, Facts, Flags, Kind, LanguageId, List, Name, Problem, Symbol, SymbolKey,
    Visibility,
};
use defs::Frame;
use locals::Locals;
use rustc_hash::{FxHashMap, FxHashSet};
use source::Source;
use values::Values;

/// How deep a front end follows nested syntax. What lies deeper is reported and left out.
pub const MAX_NESTING: u32 = 2_000;
/// How many namespaces one scope may import wholesale. Each is searched for every name that the scope lacks.
const MAX_WHOLESALE_IMPORTS: u32 = 256;
/// A broken file has many errors that follow from the first few.
const MAX_PROBLEMS: usize = 3;

/// What the builder must know of a language.
#[derive(Clone, Copy, Debug)]
pub struct Language {
    pub id: LanguageId,
    pub family: Name,
    /// Whether a local variable is also meant by uses above its declaration, as in a closure.
    pub hoists: bool,
    /// What starts a comment that runs to the end of the line.
    pub line_comments: &'static [&'static str],
    /// Whether `/* ... */` is a comment.
    pub block_comments: bool,
    pub tests: &'static TestConventions,
}

pub struct Builder<'s> {
    language: Language,
    path: String,
    source: Source<'s>,
    facts: Facts,
    symbols: Vec<Symbol>,
    problems: Vec<Problem>,
    /// The innermost open definition, and those around it.
    frame: Frame,
    outer: Vec<Frame>,
    locals: Locals,
    values: Values,
    interned: FxHashMap<Expr, ExprId>,
    referenced: FxHashSet<(DefId, ExprId, u32)>,
    /// How many definitions each scope has of each name.
    namesakes: FxHashMap<(DefId, Name), u32>,
    overloads: FxHashMap<Name, u32>,
    keys: FxHashSet<SymbolKey>,
    nesting: u32,
}

impl<'s> Builder<'s> {
    /// Starts the file at `path`, which is relative to the repo and has `/` between its parts.
    pub fn new(language: Language, path: &str, text: &'s str) -> Self {
        let source = Source::new(text);
        let name = path.rsplit('/').next().unwrap_or(path);
        let is_test = language.tests.is_test_file(path);
        let file = Symbol {
            key: SymbolKey::FILE,
            parent: None,
            name: name.to_owned(),
            qualified: name.to_owned(),
            overload: 0,
            kind: Kind::File,
            line: 1,
            start_line: 1,
            end_line: source.last_line(0..text.len() as u32),
            signature: String::new(),
            doc: String::new(),
            is_test,
            test_role: None,
            visibility: Visibility::Exported,
            arity: None,
        };
        let root = Def { node: Some(DefId::FILE), line: 1, flags: Flags::TEST.when(is_test), ..Def::default() };
        let facts = Facts {
            language: language.id,
            family: language.family,
            defs: vec![root],
            exprs: vec![Expr::Unknown, Expr::Nothing],
            ..Facts::default()
        };
        Self {
            language,
            path: path.to_owned(),
            source,
            facts,
            symbols: vec![file],
            problems: Vec::new(),
            frame: Frame::default(),
            outer: Vec::new(),
            locals: Locals::default(),
            values: Values::default(),
            interned: FxHashMap::with_capacity_and_hasher(text.len() / 48, Default::default()),
            referenced: FxHashSet::default(),
            namesakes: FxHashMap::default(),
            overloads: FxHashMap::default(),
            keys: FxHashSet::from_iter([SymbolKey::FILE]),
            nesting: 0,
        }
    }

    /// The facts so far.
    pub fn facts(&self) -> &Facts {
        &self.facts
    }

    /// Reports something at `at` that could not be read.
    pub fn problem(&mut self, at: u32, message: impl Into<String>) {
        let problem = Problem { line: self.source.line(at), message: message.into() };
        if self.problems.len() < MAX_PROBLEMS && self.problems.iter().all(|seen| seen.line != problem.line) {
            self.problems.push(problem);
        }
    }

    /// Asks to go one level deeper into the syntax. If that is allowed, [`Builder::ascend`] must follow.
    pub fn descend(&mut self, at: u32) -> bool {
        let allowed = self.nesting < MAX_NESTING;
        if allowed {
            self.nesting += 1;
        } else {
            self.problem(at, format!("code nested more than {MAX_NESTING} deep is left out"));
        }
        allowed
    }

    pub fn ascend(&mut self) {
        self.nesting -= 1;
    }

    /// Makes every position stand for `place`, the use of a macro whose expansion is read next. `None` ends that.
    pub fn pin(&mut self, place: Option<std::ops::Range<u32>>) {
        self.source.pinned = place;
    }

    /// Drops the sites from the one at `first` on, for code that was read only for its types.
    pub fn drop_sites(&mut self, first: usize) {
        for site in self.facts.sites.drain(first..) {
            self.referenced.remove(&(site.owner, site.expr, site.line));
        }
    }

    /// Asks to import one more namespace wholesale into `scope`.
    pub fn may_import_all(&mut self, scope: DefId, at: u32) -> bool {
        let count = self.namesakes.entry((scope, Name::GLOB)).or_default();
        *count += 1;
        let allowed = *count <= MAX_WHOLESALE_IMPORTS;
        if !allowed {
            self.problem(at, format!("imports of more than {MAX_WHOLESALE_IMPORTS} whole namespaces are left out"));
        }
        allowed
    }

    /// Records what a configuration file says, for the language's rules to read with the same type.
    pub fn manifest<T: bitcode::Encode>(&mut self, manifest: &T) {
        self.facts.manifest = bitcode::encode(manifest);
    }

    pub fn finish(mut self) -> Extraction {
        while !self.outer.is_empty() {
            self.close();
        }
        self.finish_values();
        let facts = &mut self.facts;
        facts.entries.sort_by_key(|entry| (entry.scope, entry.name));
        facts.shared.sort_by_key(|entry| entry.name);
        let mut start = 0;
        for scope in facts.entries.chunk_by(|a, b| a.scope == b.scope) {
            let len = scope.len() as u32;
            facts.defs[scope[0].scope.0 as usize].entries = List { start, len };
            start += len;
        }
        self.finish_symbols();
        self.finish_tests();
        Extraction { facts: self.facts, symbols: self.symbols, problems: self.problems }
    }

    /// Finishes a configuration file, which has facts but no node.
    pub fn finish_config(mut self) -> Extraction {
        self.facts.defs[0].node = None;
        Extraction { symbols: Vec::new(), ..self.finish() }
    }
}
