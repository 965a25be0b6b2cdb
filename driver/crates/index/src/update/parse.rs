//! Reads one file into facts and symbols, or into the reason why it has none.

use std::panic::{AssertUnwindSafe, catch_unwind};

use graphify_facts::Problem;
use graphify_languages::Dialect;
use graphify_resolve::InMemory;
use graphify_store::{Marks, Parsed, Reading};

use super::digests::digests;
use super::role::classify;
use super::suspects::Suspects;
use crate::occurrences::word_filter;
use crate::scan::source::{Decoded, Skip, Tree};
use crate::scan::survey::Content;
use crate::scan::walk::Entry;

pub(crate) fn read(tree: &Tree, entry: &Entry, suspects: &Suspects) -> Reading {
    let Content { bytes, digest, stamp } = Content::read(tree, entry);
    let parsed = bytes.and_then(|bytes| {
        let dialect = entry.dialect.clone()?;
        if suspects.is_deadly(&entry.path) {
            return Err(Skip::Deadly);
        }
        suspects.watch(&entry.path, || parse(dialect, &entry.path, entry.marks, &bytes))
    });
    Reading { digest, stamp, marks: entry.marks, parsed: parsed.map_err(|skip| skip.to_string()) }
}

/// Does what a build does with a file, as if the repo had no other.
pub(crate) fn try_alone(tree: &Tree, path: &str) {
    let read = |dialect| tree.bytes(path).and_then(|bytes| parse(dialect, path, Marks::default(), &bytes)).ok();
    let workspace = InMemory::new(tree.dialect(path).and_then(read).map(|read| (path.to_owned(), read.facts.into())));
    let resolver = crate::update::resolver(&workspace);
    workspace.ids().for_each(|file| drop(resolver.resolve(file)));
}

fn parse(dialect: Dialect, path: &str, marks: Marks, bytes: &[u8]) -> Result<Parsed, Skip> {
    let source = Decoded::from(bytes).into_source()?;
    let extraction = catch_unwind(AssertUnwindSafe(|| dialect.extract(path, &source.text)));
    let extraction = extraction.map_err(|_| Skip::ParserFailed)?;
    Ok(Parsed {
        language: dialect.name(),
        role: classify(path, marks, &source.text, &extraction.symbols),
        digests: digests(&source.text, &extraction.symbols),
        word_filter: word_filter(dialect, &source.text, extraction.problems.is_empty() && !source.malformed),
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
