//! Makes a file's text plain enough for the grammar, with every position kept.
//!
//! Kotlin's modifiers are also identifiers, and the grammar takes some `public class A {}` for infix calls without
//! reporting an error. So the modifiers and annotations of declarations are read here and blanked, as are comments. The
//! grammar also wants a line break after a class's last member, so a space before `}` becomes one. It wants none before
//! `->`.

use rustc_hash::FxHashMap;
use std::ops::Range;

const MODIFIERS: &str = "public private internal protected override open abstract final sealed data inner value \
    annotation const lateinit suspend inline operator infix tailrec external expect actual vararg";
const DECLARATIONS: &str = "fun val var class object interface companion enum constructor typealias";

/// What stands before a declaration's keyword.
#[derive(Default)]
pub struct Modifiers<'s> {
    pub start: Option<u32>,
    /// Where the first keyword stands, after any annotations before it.
    pub first_word: Option<u32>,
    words: Vec<&'s str>,
    /// Each annotation from its name on, with the position of that.
    pub annotations: Vec<(u32, &'s str)>,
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
pub fn prepare(text: &str) -> (String, FxHashMap<u32, Modifiers<'_>>) {
    let source = text.as_bytes();
    let (mut plain, mut found, mut pending) = (source.to_vec(), FxHashMap::default(), Modifiers::default());
    let is_among = |words: &str, word: &str| words.split(' ').any(|known| known == word);
    let mut at = 0;
    while let Some(&byte) = source.get(at) {
        let mut end = token_end(source, at);
        let token = text.get(at..end).unwrap_or_default();
        let rest = || text.get(end..).unwrap_or_default().trim_start_matches([' ', '\t']);
        match byte {
            _ if byte.is_ascii_whitespace() => {}
            b'/' if token.len() > 1 => blank(&mut plain, at..end),
            // After a name, it is a label.
            b'@' if at == 0 || !is_word(source[at - 1]) => {
                let name = annotation(source, end);
                pending.start.get_or_insert(at as u32);
                pending.annotations.extend(text.get(name.clone()).map(|written| (name.start as u32, written)));
                end = name.end;
            }
            b'a'..=b'z'
                if rest().starts_with(|c: char| c.is_ascii_lowercase() || c == '@') && is_among(MODIFIERS, token) =>
            {
                pending.start.get_or_insert(at as u32);
                pending.first_word.get_or_insert(at as u32);
                pending.words.push(token);
            }
            _ => {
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
                        blank(&mut plain, start..end);
                        plain[end - 4..end].copy_from_slice(b"set;");
                    } else if is_accessor || is_among(DECLARATIONS, token) {
                        blank(&mut plain, start..at);
                        found.insert(at as u32, modifiers);
                    }
                }
            }
        }
        at = end;
    }
    (String::from_utf8(plain).unwrap_or_else(|_| text.to_owned()), found)
}

fn blank(plain: &mut [u8], range: Range<usize>) {
    plain[range].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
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

/// The end of the word, comment, literal or mark that starts at `at`.
fn token_end(source: &[u8], at: usize) -> usize {
    let rest = &source[at..];
    let until =
        |skip: usize, stop: u8| skip + rest.iter().skip(skip).take_while(|&&it| it != stop && it != b'\n').count();
    let len = match rest {
        [b'/', b'/', ..] => until(2, b'\n'),
        [b'/', b'*', ..] => comment_len(rest),
        [b'"', ..] => string_len(rest),
        [b'\'', ..] => until(if rest.get(1) == Some(&b'\\') { 3 } else { 2 }, b'\'') + 1,
        [b'`', ..] => until(1, b'`') + 1,
        [b' ', ..] => rest.iter().take_while(|&&byte| byte == b' ').count(),
        _ => rest.iter().take_while(|&&byte| is_word(byte)).count().max(1),
    };
    at + len.min(rest.len())
}

/// Block comments nest.
fn comment_len(source: &[u8]) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < source.len() {
        (at, depth) = match source[at..] {
            [b'/', b'*', ..] => (at + 2, depth + 1),
            [b'*', b'/', ..] => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    at
}

/// A string's templates hold code, which may hold strings.
fn string_len(source: &[u8]) -> usize {
    enum Inside {
        Line,
        Raw,
        Code,
    }
    let (mut open, mut at) = (Vec::new(), 0);
    while at < source.len() && (at == 0 || !open.is_empty()) {
        let rest = &source[at..];
        let (len, opens, closes) = match (open.last(), rest) {
            (None | Some(Inside::Code), [b'"', b'"', b'"', ..]) => (3, Some(Inside::Raw), false),
            (None | Some(Inside::Code), [b'"', ..]) => (1, Some(Inside::Line), false),
            (Some(Inside::Code), [b'{', ..]) => (1, Some(Inside::Code), false),
            (Some(Inside::Code), [b'}', ..]) | (Some(Inside::Line), [b'"' | b'\n', ..]) => (1, None, true),
            (Some(Inside::Code), _) => (token_end(rest, 0), None, false),
            (Some(Inside::Raw), [b'"', b'"', b'"', ..]) => {
                (rest.iter().take_while(|&&it| it == b'"').count(), None, true)
            }
            (Some(Inside::Line), [b'\\', ..]) => (2, None, false),
            (_, [b'$', b'{', ..]) => (2, Some(Inside::Code), false),
            _ => (1, None, false),
        };
        open.extend(opens);
        open.truncate(open.len() - usize::from(closes));
        at += len;
    }
    at
}
