//! Where names are written in the repo's text, whether or not the graph has an edge there.
//!
//! `{{ story.byline }}` in a template and `"byline"` in a list of fields are occurrences of `byline`. All the names of
//! a question are searched for in one pass, on all cores. Comments are passed over.

mod filter;
mod unparsed;

use std::time::Instant;

use aho_corasick::AhoCorasick;
use graphify_languages::{Dialect, Literal};

use crate::scan::source::Skip;
use crate::workers::Workers;
use crate::{Graph, Result};
pub(crate) use filter::word_filter;

/// A C macro makes a name with this: `cmd_##name`.
const PASTE: &str = "##";
/// What follows the fixed start of a name that a program completes: `"visit_%s"`, `"on_#{event}"`, `"get" + field`.
const COMPLETIONS: &[&str] =
    &[PASTE, " ##", "{", "$", "#{", "%s", "\" +", "\"+", "' +", "'+", "\" .", "\".$", "' .", "'.$"];

/// What to search for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Spelling {
    /// A whole word.
    Word(String),
    /// The start of a name, where a string goes on to compute the rest.
    Start(String),
}

/// How much of the source files to search. The files that are not parsed are always searched whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Coverage {
    Strings,
    /// Much slower, since it opens every file.
    StringsAndCode,
}

/// What sort of text an occurrence stands in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Setting {
    Code,
    /// A file that is not parsed: a template, configuration, SQL.
    Text,
    String,
    /// Documentation or a lock file, which nothing runs.
    Prose,
}

#[derive(Clone, Copy, Debug)]
pub struct Occurrence {
    /// Its place among the spellings that were asked for.
    pub spelling: usize,
    pub line: u32,
    pub setting: Setting,
    /// It is written as a program would write it, and not as a word of a sentence: `.save`, `save(`, `"save"`.
    pub is_pointed: bool,
}

#[derive(Default)]
pub struct Occurrences {
    /// In path order, and each file's in line order.
    pub files: Vec<(String, Vec<Occurrence>)>,
    /// How many files the deadline left unsearched.
    pub unsearched: usize,
    /// The source files that could not be searched, such as those that are too large, in path order.
    pub unreadable: Vec<String>,
}

impl Spelling {
    pub fn text(&self) -> &str {
        let (Self::Word(text) | Self::Start(text)) = self;
        text
    }
}

impl Graph {
    /// Every occurrence of the `spellings` that have a word in them. An operator such as `<=>` has none.
    pub fn occurrences(&self, spellings: &[Spelling], coverage: Coverage, deadline: Instant) -> Result<Occurrences> {
        let words: Vec<_> = spellings.iter().filter_map(|spelling| filter::words(spelling.text()).next()).collect();
        if words.is_empty() {
            return Ok(Occurrences::default());
        }
        let mut files = self.files_by_words(|filter| {
            coverage == Coverage::StringsAndCode || words.iter().any(|&word| filter::may_have(filter, word))
        })?;
        files.extend(self.unparsed_files()?.into_iter().filter(|path| !unparsed::is_data(path)));
        files.extend(self.file_notes()?.into_iter().filter(|note| note.skipped).map(|note| note.path));
        files.sort_unstable();
        files.dedup();

        let automaton =
            AhoCorasick::new(spellings.iter().map(Spelling::text)).expect("an automaton has room for 2 GB of names");
        let search = Search { spellings, coverage, automaton };
        let tree = &self.tree;
        let read =
            |path: &String| (Instant::now() < deadline).then(|| tree.text(path).map(|text| search.file(path, &text)));
        let mut found = Occurrences::default();
        Workers::new(None)?.pipe(&files, read, |path, occurrences, _| {
            match occurrences {
                None => found.unsearched += 1,
                Some(Ok(rows)) if !rows.is_empty() => found.files.push((path.clone(), rows)),
                Some(Err(skip)) if hides_source(path, &skip) && Dialect::of(path).is_some() => {
                    found.unreadable.push(path.clone())
                }
                Some(_) => {}
            }
            Ok(())
        })?;
        found.unreadable.sort_unstable();
        found.files.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Ok(found)
    }

    /// Those of `paths` whose text has one of the `names` as a word, in code or not, and those that cannot be read.
    pub fn files_naming<'p>(&self, paths: &[&'p str], names: &[&str], deadline: Instant) -> Result<Vec<&'p str>> {
        let words: Vec<_> = names.iter().filter_map(|name| filter::words(name).next()).collect();
        let texts = names.iter().filter_map(|name| filter::split(name).next());
        let automaton = AhoCorasick::new(texts).expect("an automaton has room for 2 GB of names");
        let mut naming = Vec::new();
        for &path in paths {
            let may_name =
                self.word_filter(path)?.is_none_or(|bits| words.iter().any(|&word| filter::may_have(&bits, word)));
            let names = |text: String| automaton.is_match(&text) && filter::words(&text).any(|it| words.contains(&it));
            if may_name
                && (Instant::now() >= deadline
                    || self.tree.text(path).map_or_else(|skip| hides_source(path, &skip), names))
            {
                naming.push(path);
            }
        }
        Ok(naming)
    }
}

struct Search<'a> {
    spellings: &'a [Spelling],
    coverage: Coverage,
    automaton: AhoCorasick,
}

impl Search<'_> {
    fn file(&self, path: &str, text: &str) -> Vec<Occurrence> {
        let matches =
            self.automaton.find_overlapping_iter(text).map(|found| (found.start(), found.pattern().as_usize()));
        let mut matches: Vec<_> =
            matches.filter(|&(start, spelling)| stands_at(&self.spellings[spelling], text, start)).collect();
        if matches.is_empty() || unparsed::is_binary(text) {
            return Vec::new();
        }
        matches.sort_unstable();
        let literals = Dialect::of_text(path, text).and_then(|dialect| dialect.literals(text));
        let unparsed = if unparsed::is_prose(path) { Setting::Prose } else { Setting::Text };
        let (mut line, mut counted) = (1, 0);
        let occurrences = matches.into_iter().filter_map(|(start, spelling)| {
            line += text.as_bytes()[counted..start].iter().filter(|&&byte| byte == b'\n').count() as u32;
            counted = start;
            let setting = literals.as_deref().map_or(Some(unparsed), |literals| setting_at(literals, start))?;
            let (before, rest) = text.split_at(start);
            let is_pointed = match &self.spellings[spelling] {
                Spelling::Word(word) => is_pointed(before, &rest[word.len()..]),
                Spelling::Start(start) if rest[start.len()..].trim_start().starts_with(PASTE) => true,
                Spelling::Start(_) if setting == Setting::String => is_reflective(before),
                Spelling::Start(_) => return None,
            };
            let is_covered = setting != Setting::Code || self.coverage == Coverage::StringsAndCode;
            is_covered.then_some(Occurrence { spelling, line, setting, is_pointed })
        });
        occurrences.collect()
    }
}

/// Whether a file that cannot be read may hold code of its own, unlike a link, a folder or a table of data.
fn hides_source(path: &str, skip: &Skip) -> bool {
    !matches!(skip, Skip::Link | Skip::Special | Skip::Unreadable(std::io::ErrorKind::NotFound))
        && !Dialect::of(path).is_some_and(Dialect::is_data)
}

/// Any byte of a character outside ASCII counts as a letter.
fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn stands_at(spelling: &Spelling, text: &str, start: usize) -> bool {
    // A half-written `def` has an empty name, which matches even inside a character.
    if !spelling.text().bytes().any(is_word_byte) {
        return false;
    }
    let (before, after) = (&text[..start], &text[start + spelling.text().len()..]);
    !before.bytes().next_back().is_some_and(is_word_byte)
        && match spelling {
            Spelling::Word(word) => !after.bytes().next().is_some_and(is_word_byte) || word.ends_with(['!', '?', '=']),
            Spelling::Start(_) => COMPLETIONS.iter().any(|completion| after.starts_with(completion)),
        }
}

/// `None` in a comment.
fn setting_at(literals: &[Literal], at: usize) -> Option<Setting> {
    match literals.get(literals.partition_point(|literal| literal.bytes.end <= at)) {
        Some(literal) if literal.bytes.start <= at => (!literal.is_comment).then_some(Setting::String),
        _ => Some(Setting::Code),
    }
}

fn is_pointed(before: &str, after: &str) -> bool {
    let is_quoted = before.ends_with(['"', '\'']) && after.starts_with(['"', '\'']);
    let leads = [".", "->", ":", "#", "@", "|", "{", "{{ ", "{% ", "<%= ", "<"];
    is_quoted || after.starts_with('(') || leads.iter().any(|lead| before.ends_with(lead))
}

/// Whether the code just before a string looks a member up by name: `getattr(self, `, `send(`, `$method = `.
fn is_reflective(before: &str) -> bool {
    let near = before.chars().rev().take(80).take_while(|&character| character != '\n');
    let near: String = near.collect::<String>().chars().rev().collect::<String>().to_lowercase();
    ["attr", "send", "method", "func", "invoke", "this[", "->{"].iter().any(|word| near.contains(word))
}
