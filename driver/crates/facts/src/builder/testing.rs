//! Which of a file's definitions are for tests, and what a runner does with each.
//!
//! A front end says so in two ways. It marks what an annotation makes a test, as `@Test` does, with [`TestMarks`]. Its
//! [`TestConventions`] say what follows from names: of folders, files and functions.

use super::Builder;
use crate::{Def, DefId, Expr, Flags, Kind, Name, Relation, Symbol, SymbolKey, TestRole};
use rustc_hash::FxHashMap;

/// The annotations or attributes by which a language's runners find their parts.
pub struct TestMarks {
    pub cases: &'static [&'static str],
    pub set_up: &'static [&'static str],
    /// Those that only say that a definition is there for tests.
    pub others: &'static [&'static str],
}

impl TestMarks {
    /// The flags of a definition. `has` says whether it bears one of some names.
    pub fn flags(&self, has: impl Fn(&[&str]) -> bool) -> Flags {
        (Flags::TEST | Flags::TEST_CASE).when(has(self.cases))
            | (Flags::TEST | Flags::SET_UP).when(has(self.set_up))
            | Flags::TEST.when(has(self.others))
    }
}

/// How a language's runners find tests by name. In a pattern, a `*` at the start or the end stands for any text.
#[derive(Debug)]
pub struct TestConventions {
    /// The folders that hold only tests, beside those that do in every language.
    pub folders: &'static [&'static str],
    /// The names of the files that runners load, without their extension.
    pub files: &'static [&'static str],
    /// Names that other code has too, such as `ABTest`. Such a file is for tests only if it declares one.
    pub likely_files: &'static [&'static str],
    /// The functions that declare a test without defining anything: `it("adds", ...)`.
    pub blocks: &'static [&'static str],
    /// The role of a definition in a file that may be for tests, where no mark gives it one.
    pub role: fn(&TestCandidate<'_>) -> Option<TestRole>,
}

/// A definition outside any function, for [`TestConventions::role`].
pub struct TestCandidate<'a> {
    pub path: &'a str,
    pub symbol: &'a Symbol,
    pub def: &'a Def,
    /// The type, module or file around it.
    pub owner: &'a Def,
    /// Its lines.
    pub text: &'a str,
}

impl TestCandidate<'_> {
    pub fn is_named(&self, patterns: &[&str]) -> bool {
        matches_any(&self.symbol.name, patterns)
    }

    /// Whether it is a method of a type with a base, as the tests of `class SumTest extends TestCase` are.
    pub fn is_derived_method(&self) -> bool {
        self.symbol.kind == Kind::Method && (self.owner.flags.has(Flags::TEST) || !self.owner.bases.is_empty())
    }

    /// Whether it is a type that is named as a suite is, and may have its tests from a base or in blocks.
    pub fn is_named_as_suite(&self) -> bool {
        self.symbol.kind.is_type() && self.is_named(&["*Test", "*Tests", "*Spec", "*Suite"])
    }
}

const FOLDERS: &[&str] = &["test", "tests", "Tests", "testdata"];

impl TestConventions {
    pub const NONE: Self = Self { folders: &[], files: &[], likely_files: &[], blocks: &[], role: |_| None };

    pub(super) fn is_test_file(&self, path: &str) -> bool {
        let (folders, stem) = parts(path);
        let mut folders = folders.split('/');
        folders.any(|folder| matches_any(folder, FOLDERS) || matches_any(folder, self.folders))
            || matches_any(stem, self.files)
    }
}

/// A path's folders and its file's stem. Below `src/main/`, as in `src/main/java/org/acme/test`, a folder is a package.
fn parts(path: &str) -> (&str, &str) {
    let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
    let main = path.match_indices("src/main/").find(|&(at, _)| at == 0 || path[..at].ends_with('/'));
    let is_source_set = |&(at, main): &(usize, &str)| {
        ["java/", "kotlin/", "scala/"].iter().any(|it| path[at + main.len()..].starts_with(it))
    };
    match main.filter(is_source_set) {
        Some((at, _)) => (&path[..at], ""),
        None => (folders, file.rsplit_once('.').map_or(file, |(stem, _)| stem)),
    }
}

fn matches_any(name: &str, patterns: &[&str]) -> bool {
    patterns.iter().any(|pattern| match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        (Some(end), _) => name.ends_with(end),
        (_, Some(start)) => name.starts_with(start),
        _ => name == *pattern,
    })
}

impl Builder<'_> {
    /// Gives each symbol its role. What holds a test case is a suite.
    pub(super) fn finish_tests(&mut self) {
        let (conventions, stem) = (self.language.tests, parts(&self.path).1);
        let is_test_file = self.facts.def(DefId::FILE).flags.has(Flags::TEST);
        let is_likely = matches_any(stem, conventions.likely_files);
        if !is_test_file && !is_likely && !self.symbols.iter().any(|symbol| symbol.is_test) {
            return;
        }
        let defs: FxHashMap<SymbolKey, &Def> = self.facts.defs.iter().map(|def| (def.key, def)).collect();
        let mut roles: FxHashMap<SymbolKey, TestRole> = FxHashMap::default();
        let mut has_tests = (is_test_file || is_likely) && self.declares_blocks();
        for symbol in &self.symbols {
            let Some(&def) = defs.get(&symbol.key) else { continue };
            let outwards =
                std::iter::successors(Some(def), |def| (def.kind != Kind::File).then(|| self.facts.def(def.parent)));
            if outwards.clone().skip(1).any(|around| around.kind.is_callable()) {
                continue;
            }
            let role = if def.flags.has(Flags::TEST_CASE) && def.kind.is_callable() {
                Some(TestRole::Case)
            } else if def.flags.has(Flags::SET_UP) {
                Some(TestRole::SetUp)
            } else if symbol.is_test || is_likely {
                let (owner, text) = (self.facts.def(def.parent), self.source.lines(symbol.start_line, symbol.end_line));
                (conventions.role)(&TestCandidate { path: &self.path, symbol, def, owner, text })
            } else {
                None
            };
            roles.extend(role.map(|role| (symbol.key, role)));
            if role == Some(TestRole::Case) {
                has_tests = true;
                outwards.skip(1).for_each(|around| _ = roles.entry(around.key).or_insert(TestRole::Suite));
            }
        }
        if has_tests || !conventions.blocks.is_empty() && matches_any(stem, conventions.files) {
            roles.entry(SymbolKey::FILE).or_insert(TestRole::Suite);
        }
        if is_likely && has_tests {
            self.facts.defs.iter_mut().for_each(|def| def.flags |= Flags::TEST);
            self.symbols.iter_mut().for_each(|symbol| symbol.is_test = true);
        }
        for symbol in self.symbols.iter_mut().filter(|symbol| symbol.is_test || !is_likely) {
            symbol.test_role = roles.get(&symbol.key).copied();
        }
    }

    /// Whether code outside any function calls one of the language's blocks: `it(...)`, or `test.each(rows)(...)`.
    fn declares_blocks(&self) -> bool {
        let blocks: Vec<Name> = self.language.tests.blocks.iter().map(|name| Name::of(name)).collect();
        let is_block = |named| self.facts.written_name(named).is_some_and(|(name, _)| blocks.contains(&name));
        let mut calls = self.facts.sites.iter().filter(|site| site.relation == Relation::Calls);
        calls.any(|site| {
            let callee = self.facts.named_by(site);
            let is_method = matches!(self.facts.expr(callee), Expr::Member { of, .. } if is_block(of));
            !self.facts.def(site.owner).kind.is_callable() && (is_block(callee) || is_method)
        })
    }
}
