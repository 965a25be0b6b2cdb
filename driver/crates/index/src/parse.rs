//! Reads one file into facts and symbols, or into the reason why it has none.

use std::panic::{AssertUnwindSafe, catch_unwind};

use graphify_facts::{Facts, Problem, Symbol};
use graphify_languages::Dialect;
use graphify_resolve::{InMemory, Resolver};

use crate::edits;
use crate::source::{Decoded, Skip, Tree};
use crate::survey::{Content, Digest};
use crate::suspects::Suspects;
use crate::walk::{Entry, Stamp};

/// One entry, ready to be stored.
pub(crate) struct Reading {
    pub digest: Digest,
    pub stamp: Option<Stamp>,
    pub parsed: Result<Parsed, Skip>,
}

pub(crate) struct Parsed {
    pub language: &'static str,
    pub facts: Facts,
    /// The facts as they are stored, encoded here to keep that work off the storing thread.
    pub encoded: Vec<u8>,
    pub symbols: Vec<Symbol>,
    /// Of the symbols, by which the next update tells which of them changed.
    pub digests: Vec<u8>,
    /// Why part of the file was not read.
    pub note: Option<String>,
}

pub(crate) fn read(tree: &Tree, entry: &Entry, suspects: &Suspects) -> Reading {
    let Content { bytes, digest, stamp } = Content::read(tree, entry);
    let parsed = bytes.and_then(|bytes| {
        let dialect = entry.dialect.clone()?;
        if suspects.is_deadly(&entry.path) {
            return Err(Skip::Deadly);
        }
        suspects.watch(&entry.path, || parse(dialect, &entry.path, &bytes))
    });
    Reading { digest, stamp, parsed }
}

/// Does what a build does with a file, as if the repo had no other.
pub(crate) fn try_alone(tree: &Tree, path: &str) {
    let read = |dialect| tree.bytes(path).and_then(|bytes| parse(dialect, path, &bytes)).ok();
    let workspace = InMemory::new(Dialect::of(path).and_then(read).map(|read| (path.to_owned(), read.facts.into())));
    let resolver = Resolver::new(&workspace, graphify_languages::rules);
    workspace.ids().for_each(|file| drop(resolver.resolve(file)));
}

fn parse(dialect: Dialect, path: &str, bytes: &[u8]) -> Result<Parsed, Skip> {
    let source = Decoded::from(bytes).into_source()?;
    let extraction = catch_unwind(AssertUnwindSafe(|| dialect.extract(path, &source.text)));
    let extraction = extraction.map_err(|_| Skip::ParserFailed)?;
    Ok(Parsed {
        language: dialect.name(),
        digests: edits::digests(&source.text, &extraction.symbols),
        encoded: extraction.facts.to_bytes(),
        facts: extraction.facts,
        symbols: extraction.symbols,
        note: note(source.malformed, &extraction.problems),
    })
}

fn note(malformed: bool, problems: &[Problem]) -> Option<String> {
    let encoding = malformed.then(|| "not valid UTF-8, so some characters were replaced".to_owned());
    let first = problems.first().map(|Problem { line, message }| format!("line {line}: {message}"));
    let others = (problems.len() > 1).then(|| format!("and {} more", problems.len() - 1));
    [encoding, first, others].into_iter().flatten().reduce(|note, part| format!("{note}; {part}"))
}
