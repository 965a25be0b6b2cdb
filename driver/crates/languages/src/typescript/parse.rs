//! Getting a syntax tree out of any text.
//!
//! oxc recurses without a limit, and gives up on a file at most syntax errors. So brackets nested too deep are emptied
//! first, the parse runs on a stack that its text cannot exhaust, and a broken statement is blanked for another try.

use crate::shared::rewrite::Rewrite;
use graphify_facts::{Builder, MAX_NESTING};
use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;
use std::borrow::Cow;
use std::ops::Range;

/// How often a file is parsed again with a part blanked.
const MAX_REPAIRS: usize = 4;
/// The most stack that the parser uses for one opening bracket, and for any other word or mark.
const BRACKET_STACK: usize = 4096;
const TOKEN_STACK: usize = 768;
const BASE_STACK: usize = 1 << 20;
/// A stack is only reserved until it is used, but a system may refuse to reserve more than this.
const MAX_STACK: usize = 3 << 30;

/// Hands the tree of `code` to `read`, and reports what had to be left out of it.
pub(super) fn with_program<'s>(
    builder: &mut Builder<'s>,
    code: &str,
    source_type: SourceType,
    read: impl FnOnce(&mut Builder<'s>, &Program<'_>),
) {
    let mut code = without_deep_brackets(builder, code);
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let mut source_type = source_type;
    let mut repairs = 0;
    loop {
        let allocator = Allocator::default();
        let parse = || Parser::new(&allocator, &code, source_type).with_options(options).parse();
        let Some(parsed) = on_enough_stack(&code, parse) else {
            return builder.problem(0, "the file is too large to parse");
        };
        // Flow's annotations are near enough to TypeScript's.
        if parsed.is_flow_language && source_type.is_javascript() {
            source_type = SourceType::tsx();
            continue;
        }
        let mut errors = parsed.diagnostics.errors().map(|error| {
            let at = error.labels.iter().map(|label| label.offset()).max().unwrap_or(0);
            (at.min(code.trim_end().len().saturating_sub(1) as u32), format!("syntax error: {}", error.message))
        });
        if !parsed.panicked {
            errors.for_each(|(at, message)| builder.problem(at, message));
            return read(builder, &parsed.program);
        }
        let (at, message) = errors.by_ref().last().unwrap_or((0, "syntax error".to_owned()));
        builder.problem(at, message);
        if repairs > MAX_REPAIRS {
            return;
        }
        let broken = broken_part(&code, at as usize, repairs);
        drop(errors);
        drop(parsed);
        code = blanked(&code, &[broken], b' ').into();
        repairs += 1;
    }
}

pub(super) fn is_valid(code: &str, source_type: SourceType) -> bool {
    let allocator = Allocator::default();
    let parsed = on_enough_stack(code, || Parser::new(&allocator, code, source_type).parse());
    parsed.is_some_and(|parsed| !parsed.panicked && parsed.diagnostics.errors().next().is_none())
}

/// Runs a parse of `code` where it cannot overflow the stack, unless the code is too large for that.
pub(super) fn on_enough_stack<T>(code: &str, parse: impl FnOnce() -> T) -> Option<T> {
    if stacker::remaining_stack().is_some_and(|left| left > BASE_STACK + code.len().saturating_mul(BRACKET_STACK)) {
        return Some(parse());
    }
    // Each level of recursion takes a token. Strings and comments count too, since only the parser can tell them.
    let cost = |pair: &[u8]| match pair[1] {
        b'(' | b'[' | b'{' | b'<' => BRACKET_STACK,
        b')' | b']' | b'}' | b',' | b';' | b'"' | b'\'' => 0,
        mark if mark.is_ascii_punctuation() => TOKEN_STACK,
        word if word.is_ascii_alphabetic() && !pair[0].is_ascii_alphanumeric() => TOKEN_STACK,
        _ => 0,
    };
    let needed = BASE_STACK + code.as_bytes().windows(2).map(cost).sum::<usize>();
    (needed <= MAX_STACK).then(|| stacker::maybe_grow(needed, needed, parse))
}

/// The brackets of `code` with their offsets, leaving out those in comments and in quotes on one line.
fn brackets(code: &str) -> impl Iterator<Item = (usize, u8)> {
    let (bytes, mut next) = (code.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let (at, byte) = (next, *bytes.get(next)?);
            let rest = &bytes[at + 1..];
            next += 1 + match (byte, rest.first()) {
                (b'\\', _) => 1,
                (b'/', Some(b'/')) => memchr::memchr(b'\n', rest).unwrap_or(rest.len()),
                (b'/', Some(b'*')) => memchr::memmem::find(rest, b"*/").map_or(rest.len(), |end| end + 2),
                (b'"' | b'\'', _) => memchr::memchr2(byte, b'\n', rest).map_or(rest.len(), |end| end + 1),
                _ => 0,
            };
            if matches!(byte, b'(' | b'[' | b'{' | b')' | b']' | b'}') {
                return Some((at, byte));
            }
        }
    })
}

/// Where the bracket at `open` is closed, or else the end of `code`.
pub(super) fn closing_bracket(code: &str, open: usize) -> usize {
    let mut depth = 0;
    let closing = brackets(&code[open..]).find(|&(_, bracket)| {
        depth += if opens(bracket) { 1 } else { -1 };
        depth == 0
    });
    closing.map_or(code.len(), |(at, _)| open + at)
}

fn opens(bracket: u8) -> bool {
    matches!(bracket, b'(' | b'[' | b'{')
}

fn without_deep_brackets<'c>(builder: &mut Builder<'_>, code: &'c str) -> Cow<'c, str> {
    let limit = MAX_NESTING as usize;
    if memchr::memchr3_iter(b'(', b'[', b'{', code.as_bytes()).nth(limit).is_none() {
        return code.into();
    }
    let (mut depth, mut deep) = (0, Vec::<Range<usize>>::new());
    for (at, bracket) in brackets(code) {
        match (opens(bracket), deep.last_mut()) {
            (true, _) if depth == limit => deep.push(at + 1..code.len()),
            (false, Some(inside)) if depth == limit + 1 => inside.end = at,
            _ => {}
        }
        depth = if opens(bracket) { depth + 1 } else { depth.saturating_sub(1) };
    }
    let Some(first) = deep.first() else { return code.into() };
    builder.problem(first.start as u32, format!("code nested more than {MAX_NESTING} deep is left out"));
    // A name is allowed between brackets of any kind.
    blanked(code, &deep, b'_').into()
}

/// `code` with spaces for `parts`, each of which starts with `first`. Offsets and lines stay as they are.
fn blanked(code: &str, parts: &[Range<usize>], first: u8) -> String {
    let mut text = Rewrite::of(code);
    for part in parts {
        text.blank(part.clone());
        if let Some(byte) = text.get_mut(part.clone()).into_iter().flatten().find(|byte| **byte != b'\n') {
            *byte = first;
        }
    }
    text.finish()
}

/// What to blank for an error at `at`. Broken code has no reliable brackets, so this goes by indentation.
///
/// The first tries take the statement with the error, later ones the whole top-level statement, and the last one all
/// from there on.
fn broken_part(code: &str, at: usize, repairs: usize) -> Range<usize> {
    if let Some((before, after)) = code.split_at_checked(at)
        && after.starts_with([')', ']', '}'])
        && outermost_unclosed(before).is_none()
    {
        return at..at + 1;
    }
    let starts = std::iter::once(0).chain(code.match_indices('\n').map(|(at, _)| at + 1));
    let lines: Vec<_> = starts.zip(code.lines()).filter_map(|(start, line)| Line::new(start, line)).collect();
    let line_at = |at| lines.iter().rposition(|line| line.start <= at);
    let Some(erring) = line_at(at) else { return 0..code.len() };
    let (line, is_at_end) = (&lines[erring], at + 1 >= code.trim_end().len());
    // The fault may lie above the error: in a bracket that is never closed, or in a line that was left unfinished.
    let unclosed = outermost_unclosed(code).and_then(line_at).filter(|&opening| {
        opening < erring && (is_at_end || (line.indent <= lines[opening].indent && !line.continues()))
    });
    let unfinished = erring.checked_sub(1).filter(|&above| {
        let (above, is_cut_off) = (&lines[above], line.continues() && lines[above].indent > line.indent);
        at <= line.start + line.indent && (is_cut_off || !above.text.ends_with([';', '{', '}', ',', '/']))
    });
    let first = unclosed.or(unfinished).unwrap_or(erring);
    let indent = if repairs < 2 { lines[first].indent } else { 0 };
    let begins = |line: &Line<'_>| line.indent <= indent && !line.continues();
    let first = lines[..=first].iter().rposition(begins).unwrap_or(0);
    let after = lines[first + 1..].iter().find(|line| line.indent < indent || begins(line));
    lines[first].start..after.filter(|_| repairs < MAX_REPAIRS).map_or(code.len(), |line| line.start)
}

fn outermost_unclosed(code: &str) -> Option<usize> {
    let mut open = Vec::new();
    for (at, bracket) in brackets(code) {
        if opens(bracket) {
            open.push(at);
        } else {
            open.pop();
        }
    }
    open.first().copied()
}

/// A line that is not blank.
struct Line<'c> {
    start: usize,
    indent: usize,
    text: &'c str,
}

impl<'c> Line<'c> {
    /// Whether it cannot begin a statement.
    fn continues(&self) -> bool {
        self.text.starts_with([')', ']', '}', '.', '*'])
    }

    fn new(start: usize, line: &'c str) -> Option<Self> {
        let text = line.trim();
        (!text.is_empty()).then(|| Self { start, indent: line.len() - line.trim_start().len(), text })
    }
}
