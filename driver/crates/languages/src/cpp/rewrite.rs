//! Rewrites a file so that the grammar can read it without a preprocessor. Every offset stays as it is.
//!
//! Directives and comments become blanks, as do the macros that stand where the grammar allows no name. A macro is
//! known by its capitals and its place.

use super::respell::rewritten;
use crate::c::tokens::{Code, Tok};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// How many tokens of a type are read to see whether a name follows it.
const MAX_TYPE: usize = 60;

/// What a pair of braces holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Namespace,
    Class,
    Code,
}

pub(super) struct Rewritten<'s> {
    pub text: String,
    /// The arguments that were taken from each macro that starts a function, by its offset.
    pub makers: FxHashMap<u32, Vec<&'s str>>,
    /// The token of each macro that stood for declarations, by its offset.
    pub hidden_uses: BTreeMap<u32, usize>,
}

pub(super) fn rewrite<'s>(code: Code<'_, 's>) -> Rewritten<'s> {
    let (mut text, mut makers) = (String::with_capacity(code.source.len() + 1), FxHashMap::default());
    // `coming` is what the next brace opens, and `last` the last token that was kept.
    let (mut scopes, mut coming, mut has_bases) = (Vec::new(), Scope::Code, false);
    let (mut at, mut last, mut statement_end) = (0, usize::MAX, usize::MAX);
    let (mut brackets, mut hidden_uses) = (Vec::new(), BTreeMap::new());
    while at < code.len() {
        let scope = scopes.last().copied().unwrap_or(Scope::Namespace);
        while brackets.pop_if(|open| code.partner(*open) < at).is_some() {}
        let bracket = brackets.last().copied().unwrap_or(code.len());
        if let Some((stand_in, end)) = rewritten(code, at, bracket, scope == Scope::Code) {
            if !stand_in.is_empty() {
                put(&mut text, code, at, stand_in);
                last = at;
            }
            at = end;
            continue;
        }
        let mut next = at + 1;
        if code.kind(at) == Tok::Word {
            let starts = at == statement_end || starts_declaration(code, last);
            match treatment(code, at, last, starts, scope) {
                Treatment::Keep => {}
                Treatment::Blank(end) => {
                    if starts && scope != Scope::Code && code.is_applied(at) {
                        hidden_uses.insert(code.offset(at), at);
                    }
                    at = end;
                    continue;
                }
                Treatment::Terminate(end) => statement_end = end,
                Treatment::Maker => {
                    let words = code.list(code.inside(at + 1)).map(|argument| code.text(argument.start));
                    makers.insert(code.offset(at), words.collect());
                    put(&mut text, code, at, code.text(at));
                    put(&mut text, code, at + 1, "(");
                    at = code.partner(at + 1);
                    next = at + 1;
                }
            }
        }
        match code.text(at) {
            "namespace" => coming = Scope::Namespace,
            "extern" if code.kind(next) == Tok::Literal => coming = Scope::Namespace,
            "class" | "struct" | "union" if code.text(last) != "enum" => (coming, has_bases) = (Scope::Class, false),
            ":" => has_bases = true,
            "(" if has_bases && coming == Scope::Class => {}
            "(" | ";" | "=" => coming = Scope::Code,
            "{" if code.kind(at) == Tok::BLOCK => scopes.push(std::mem::replace(&mut coming, Scope::Code)),
            "}" if code.kind(at) == Tok::BLOCK_END => _ = scopes.pop(),
            _ => {}
        }
        // Another branch of an `#if` has the bracket that counts.
        if code.kind(at) != Tok::Other || !matches!(code.text(at), "(" | ")" | "{" | "}" | "[" | "]") {
            put(&mut text, code, at, code.text(at));
        }
        brackets.extend(code.kind(at).opens().then_some(at));
        if next == statement_end && text.len() < code.offset(next) as usize {
            text.push(';');
        }
        (last, at) = (at, next);
    }
    Rewritten { text, makers, hidden_uses }
}

/// Writes `token` at the offset of the token `at`.
fn put(text: &mut String, code: Code<'_, '_>, at: usize, token: &str) {
    let gap = (code.offset(at) as usize).saturating_sub(text.len());
    // The parser recovers from an error at the end of its line.
    let breaks = usize::from(gap > 0 && code.breaks(at) > 0);
    text.extend(std::iter::repeat_n('\n', breaks).chain(std::iter::repeat_n(' ', gap - breaks)));
    text.push_str(token);
}

enum Treatment {
    Keep,
    /// Leave out everything before this token.
    Blank(usize),
    /// Put a semicolon before this token.
    Terminate(usize),
    /// It starts a function, as `TEST(a, b)` does.
    Maker,
}

fn treatment(code: Code<'_, '_>, at: usize, last: usize, starts: bool, scope: Scope) -> Treatment {
    let word = code.text(at);
    match (word, code.kind(at + 1)) {
        // Qt's keywords.
        ("signals" | "Q_SIGNALS", Tok::COLON) if starts && scope == Scope::Class => return Treatment::Blank(at + 2),
        ("slots" | "Q_SLOTS", Tok::COLON) if is_access(code.text(last)) => return Treatment::Blank(at + 1),
        ("emit" | "Q_EMIT", Tok::Word) if scope == Scope::Code => return Treatment::Blank(at + 1),
        _ if word.len() < 3 || !code.is_capitals(at) => return Treatment::Keep,
        _ => {}
    }
    let is_applied = code.is_applied(at);
    let end = if is_applied { code.after(at + 1) } else { at + 1 };
    let next = code.kind(end);
    let is_word = matches!(next, Tok::Word | Tok::Attribute) || next.is_specifier() || next.is_statement_keyword();
    let is_blank = match code.text(last) {
        "class" | "struct" | "union" => {
            let follows = matches!(code.kind(end + 1), Tok::BLOCK | Tok::COLON | Tok::Word | Tok::Mark(b'<'));
            next == Tok::Word && code.text(end) != "final" && (follows || code.text(last) == "class")
        }
        _ if starts && is_applied => match (scope, next) {
            (Scope::Code, _) if is_word || matches!(next, Tok::BLOCK | Tok::BLOCK_END) => {
                let is_statement = code.kind(last) != Tok::COLON || next != Tok::BLOCK;
                return if is_statement { Treatment::Terminate(end) } else { Treatment::Keep };
            }
            (Scope::Code, _) => false,
            (Scope::Namespace, Tok::BLOCK) => return Treatment::Maker,
            (Scope::Namespace, _) => next != Tok::SEMICOLON || code.kind(last) != Tok::Static,
            // Without an underscore it is the constructor of a class such as `URL`.
            (Scope::Class, _) => word.contains('_') && !matches!(next, Tok::BLOCK | Tok::COLON),
        },
        _ if starts => {
            let ends_scope = scope != Scope::Code && matches!(next, Tok::BLOCK_END | Tok::End | Tok::Mark(b'~'));
            // `Q_OBJECT`, with another macro on the line below.
            let heads_macros = scope == Scope::Class
                && code.breaks(end) > 0
                && next == Tok::Word
                && code.is_capitals(end)
                && code.text(end).contains('_');
            ends_scope || heads_macros || (is_word && (code.breaks(end) > 1 || is_whole_declaration(code, end)))
        }
        _ if ends_parameters(code, last) => {
            is_word || matches!(next, Tok::BLOCK | Tok::SEMICOLON | Tok::ASSIGN | Tok::COLON)
        }
        // `int CALL name(`
        _ if scope != Scope::Code && !is_applied && next == Tok::Word => {
            let follows_type = matches!(code.kind(last), Tok::Type | Tok::STAR | Tok::Mark(b'&') | Tok::Word);
            follows_type && !is_keyword(code.text(last)) && (code.is_applied(end) || code.text(end + 1) == "::")
        }
        // `int count GUARDED_BY(lock);`
        _ => {
            let has_type = matches!(code.before(last), Tok::Word | Tok::Type | Tok::Mark(b'*' | b'&' | b'>'));
            let follows_name = code.kind(last) == Tok::Word && !is_keyword(code.text(last)) && has_type;
            follows_name && !is_keyword(code.text(last.wrapping_sub(1))) && word.contains('_') && scope != Scope::Code
        }
    };
    if is_blank { Treatment::Blank(end) } else { Treatment::Keep }
}

fn is_access(word: &str) -> bool {
    matches!(word, "public" | "protected" | "private")
}

fn is_keyword(word: &str) -> bool {
    is_access(word)
        || matches!(
            word,
            "class" | "namespace" | "template" | "typename" | "using" | "operator" | "new" | "throw" | "try"
        )
        || matches!(word, "virtual" | "explicit" | "friend" | "mutable" | "constexpr" | "consteval" | "static_assert")
}

/// Whether a type can come after the token `last`, as the first word of a declaration or after its specifiers.
fn starts_declaration(code: Code<'_, '_>, last: usize) -> bool {
    match code.kind(last) {
        Tok::End | Tok::SEMICOLON | Tok::BLOCK | Tok::BLOCK_END | Tok::Static | Tok::Extern => true,
        Tok::COLON => is_access(code.text(last - usize::from(last > 0))) || code.breaks(last + 1) > 0,
        Tok::Mark(b'>') => code.breaks(last + 1) > 0 || code.kind(last + 2).is_specifier(),
        _ => matches!(code.text(last), "inline" | "virtual" | "explicit" | "friend" | "constexpr"),
    }
}

/// Whether the token `last` ends a function's parameters or the qualifiers after them.
fn ends_parameters(code: Code<'_, '_>, last: usize) -> bool {
    let is_qualifier = |at| matches!(code.text(at), "const" | "noexcept" | "override" | "final");
    let close = (0..4).map(|back| last.wrapping_sub(back)).find(|&at| !is_qualifier(at));
    close.filter(|&close| code.kind(close) == Tok::CLOSE).is_some_and(|close| {
        let name = code.partner(close).wrapping_sub(1);
        let is_operator = (1..3).any(|back| code.text(name.wrapping_sub(back)) == "operator");
        is_operator || (code.kind(name) == Tok::Word && !code.is_capitals(name) && !is_keyword(code.text(name)))
    })
}

/// Whether what starts here has a type of its own or needs none, so that the word before it is no type.
fn is_whole_declaration(code: Code<'_, '_>, start: usize) -> bool {
    let start = start + usize::from(code.text(start) == "const");
    if code.kind(start) != Tok::Word || is_keyword(code.text(start)) {
        return !matches!(code.kind(start), Tok::Mark(_)) && code.text(start) != "operator";
    }
    let mut depth = 0;
    for at in code.level(start + 1..code.len()).take(MAX_TYPE) {
        match code.kind(at) {
            Tok::Mark(b'<') => depth += 1,
            Tok::Mark(b'>') => depth -= 1,
            Tok::SEMICOLON | Tok::BLOCK => break,
            _ if depth > 0 || code.text(at) == "::" || code.text(at - 1) == "::" => {}
            kind => return matches!(kind, Tok::Word | Tok::STAR | Tok::Mark(b'&')) || kind.is_specifier(),
        }
    }
    false
}
