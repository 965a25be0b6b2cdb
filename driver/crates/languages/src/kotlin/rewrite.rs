//! Makes a file's text plain enough for the grammar, with every position kept.
//!
//! Kotlin's modifiers are also identifiers, and the grammar takes some `public class A {}` for infix calls without
//! reporting an error. So the modifiers and annotations of declarations are read here and blanked, as are comments. The
//! grammar also wants a line break after a class's last member, so a space before `}` becomes one. It wants none before
//! `->`, and a semicolon before a statement that starts with `(`.

use super::breaks::Breaks;
use super::tokens::{string_extent, token_end};
use crate::shared::rewrite::{Rewrite, is_word, is_word_char};
use graphify_facts::Builder;
use rustc_hash::FxHashMap;
use std::ops::Range;

const MODIFIERS: &str = "public private internal protected override open abstract final sealed data inner value \
    annotation const lateinit suspend inline operator infix tailrec external expect actual vararg";
const DECLARATIONS: &str = "fun val var class object interface companion enum constructor typealias";
/// The grammar aborts the program on strings that nest a few hundred deep.
const MAX_STRING_DEPTH: usize = 200;

/// What stands before a declaration's keyword.
#[derive(Default)]
pub struct Modifiers<'s> {
    pub start: Option<u32>,
    /// Where the first keyword stands, after any annotations before it.
    pub first_word: Option<u32>,
    words: Vec<&'s str>,
    /// Each annotation from its name on, with the position of that.
    pub annotations: Vec<(u32, &'s str)>,
    /// The context parameters with their parentheses, and the position of those.
    pub context: Option<(u32, &'s str)>,
}

impl Modifiers<'_> {
    pub fn has(&self, word: &str) -> bool {
        self.words.contains(&word)
    }

    /// Whether an annotation has one of these simple names.
    pub fn annotated(&self, names: &[&str]) -> bool {
        let written = self.annotations.iter().filter_map(|(_, text)| text.split(['(', '<']).next()?.rsplit('.').next());
        written.into_iter().any(|name| names.contains(&name))
    }
}

/// The text to parse, and the modifiers taken out of it by the position of their keyword.
pub fn rewrite<'s>(text: &'s str, b: &mut Builder<'_>) -> (String, FxHashMap<u32, Modifiers<'s>>) {
    let source = text.as_bytes();
    let (mut plain, mut found, mut pending) = (Rewrite::of(text), FxHashMap::default(), Modifiers::default());
    let is_among = |words: &str, word: &str| words.split(' ').any(|known| known == word);
    let (mut at, mut breaks) = (0, Breaks::default());
    while let Some(&byte) = source.get(at) {
        let mut end = token_end(source, at);
        let token = text.get(at..end).unwrap_or_default();
        let rest = || text.get(end..).unwrap_or_default().trim_start_matches([' ', '\t']);
        match byte {
            _ if byte.is_ascii_whitespace() => {}
            b'/' if token.len() > 1 => plain.blank(at..end),
            // After a name, it is a label.
            b'@' if at == 0 || !is_word(source[at - 1]) => {
                let name = annotation(source, end);
                pending.start.get_or_insert(at as u32);
                pending.annotations.extend(text.get(name.clone()).map(|written| (name.start as u32, written)));
                end = name.end;
            }
            b'c' if token == "context" && starts_parameters(rest()) => {
                let list = end..annotation(source, end).end;
                pending.start.get_or_insert(at as u32);
                pending.context = text.get(list.clone()).map(|written| (end as u32, written));
                end = list.end;
            }
            // The initialiser of an explicit backing field is read as a getter's body.
            b'f' if token == "field" && rest().starts_with("= ") && follows_bare_property(&plain[..at]) => {
                plain.put(at, "get()");
            }
            b'a'..=b'z'
                if rest().starts_with(|c: char| c.is_ascii_lowercase() || c == '@') && is_among(MODIFIERS, token) =>
            {
                pending.start.get_or_insert(at as u32);
                pending.first_word.get_or_insert(at as u32);
                pending.words.push(token);
            }
            _ => {
                if let Some(semicolon) = breaks.next(source, token, at).filter(|_| pending.start.is_none()) {
                    plain[semicolon] = b';';
                }
                if byte == b'"' && string_extent(&source[at..]).1 > MAX_STRING_DEPTH {
                    b.problem(at as u32, format!("a string nested more than {MAX_STRING_DEPTH} deep is left out"));
                    plain[at..end].fill(b'_');
                }
                if byte == b'}' && at > 0 && plain[at - 1] == b' ' {
                    plain[at - 1] = b'\n';
                }
                if source[at..].starts_with(b"->") {
                    plain[..at]
                        .iter_mut()
                        .rev()
                        .take_while(|byte| byte.is_ascii_whitespace())
                        .for_each(|byte| *byte = b' ');
                }
                if let Some(start) = pending.start.map(|start| start as usize) {
                    let modifiers = std::mem::take(&mut pending);
                    let is_accessor =
                        matches!(token, "get" | "set") && !modifiers.has("value") && !modifiers.has("data");
                    if is_accessor && !rest().starts_with('(') {
                        // Without a body, it would run on into the next line.
                        plain.blank(start..end);
                        plain.put(end - 4, "set;");
                    } else if is_accessor || is_among(DECLARATIONS, token) {
                        plain.blank(start..at);
                        found.insert(at as u32, modifiers);
                    } else if modifiers.words.is_empty()
                        && (byte == b'(' || plain[..start].trim_ascii_end().ends_with(b":"))
                    {
                        // The grammar takes the parameters in `@Marked () -> Unit` for the annotation's arguments.
                        plain.blank(start..at);
                    }
                }
            }
        }
        at = end;
    }
    (plain.finish(), found)
}

/// Whether `text` starts with `(name:`.
fn starts_parameters(text: &str) -> bool {
    let name = text.strip_prefix('(').map(str::trim_start);
    let after = name.map(|name| name.trim_start_matches(is_word_char));
    after.is_some_and(|after| after.starts_with(':') && !after.starts_with("::"))
}

/// Whether `before` ends with a line break after `val name: Type`.
fn follows_bare_property(before: &[u8]) -> bool {
    let code = before.trim_ascii_end();
    let line = || code.rsplit(|byte| b"\n={;".contains(byte)).next().unwrap_or_default();
    before[code.len()..].contains(&b'\n') && line().trim_ascii_start().starts_with(b"val ")
}

/// The name and the arguments of the annotation whose `@` stands before `at`.
fn annotation(source: &[u8], at: usize) -> Range<usize> {
    let name_end = |at: usize| at + source[at..].iter().take_while(|&&byte| is_word(byte) || byte == b'.').count();
    let target = name_end(at);
    let start = if source.get(target) == Some(&b':') { target + 1 } else { at };
    let (mut end, mut depth) = (name_end(start), 0);
    while let Some(byte) = source.get(end).filter(|byte| depth > 0 || matches!(byte, b'(' | b'[')) {
        depth += i32::from(matches!(byte, b'(' | b'[')) - i32::from(matches!(byte, b')' | b']'));
        end = token_end(source, end);
    }
    start..end
}
