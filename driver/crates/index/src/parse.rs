//! Reads one file into facts and symbols, or into the reason why it has none.

use std::panic::{AssertUnwindSafe, catch_unwind};

use graphify_facts::{Facts, Problem, Symbol};

use crate::edits;
use crate::source::{Decoded, Skip, Tree};
use crate::survey::{Content, Digest};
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

pub(crate) fn read(tree: &Tree, entry: &Entry) -> Reading {
    let Content { bytes, digest, stamp } = Content::read(tree, entry);
    Reading { digest, stamp, parsed: bytes.and_then(|bytes| parse(entry, &bytes)) }
}

fn parse(entry: &Entry, bytes: &[u8]) -> Result<Parsed, Skip> {
    let dialect = entry.dialect.clone()?;
    let source = Decoded::from(bytes).into_source()?;
    let extraction = catch_unwind(AssertUnwindSafe(|| dialect.extract(&entry.path, &source.text)));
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
