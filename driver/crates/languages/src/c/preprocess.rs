//! Separates a file's directives from its code, and lays the branches of each `#if` one after another.
//!
//! Nothing is expanded here. Where several branches open or close the same bracket, the first one's bracket counts.

use super::brackets::{self, Unpaired};
use super::tokens::{Code, Lexer, Tok, Token};
use graphify_facts::Builder;
use std::ops::Range;

/// With more brackets than this left open, a branch is no alternative spelling of a few lines.
const MAX_UNPAIRED: usize = 64;

pub(crate) struct Source<'s> {
    text: &'s str,
    code: Vec<Token>,
    /// The tokens of all of `defines`.
    defined: Vec<Token>,
    defines: Vec<Range<usize>>,
    pub includes: Vec<Include<'s>>,
}

pub(crate) struct Include<'s> {
    /// The path, after its opening `"` or `<`.
    pub specifier: &'s str,
    pub at: u32,
}

impl<'s> Source<'s> {
    pub fn code(&self) -> Code<'_, 's> {
        Code { tokens: &self.code, source: self.text }
    }

    /// The tokens of each `#define` that mentions a name or has parameters, from its `#` on.
    pub fn defines(&self) -> impl Iterator<Item = Code<'_, 's>> {
        self.defines.iter().map(|range| Code { tokens: &self.defined[range.clone()], source: self.text })
    }
}

/// How much of a branch is read.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Reading {
    #[default]
    All,
    /// It is in another language, which shares the preprocessor.
    Directives,
    /// It is commented out by `#if 0`.
    Nothing,
}

/// An open `#if`.
#[derive(Default)]
struct Conditional {
    at: u32,
    reading: Reading,
    /// The most that is read of the branches to come.
    later: Reading,
    branch: Unpaired,
    /// The brackets of the first branch that left any.
    counted: Unpaired,
}

struct Preprocessor<'s> {
    source: Source<'s>,
    foreign: &'static [&'static str],
    open: Vec<Conditional>,
    has_unbalanced_branch: bool,
}

/// Reads a file. Code that is compiled only when one of the `foreign` macros is defined is in another language.
pub(crate) fn read<'s>(text: &'s str, foreign: &'static [&'static str], b: &mut Builder<'_>) -> Source<'s> {
    let source = Source { text, code: Vec::new(), defined: Vec::new(), defines: Vec::new(), includes: Vec::new() };
    let mut walker = Preprocessor { source, foreign, open: Vec::new(), has_unbalanced_branch: false };
    let (mut lexer, mut line) = (Lexer::new(text), Vec::new());
    let mut next = lexer.next();
    while let Some(token) = next {
        next = lexer.next();
        if token.kind != Tok::HASH || token.breaks == 0 {
            walker.code(token);
            continue;
        }
        line.clear();
        line.push(token);
        while let Some(token) = next.filter(|token| token.breaks == 0) {
            line.push(token);
            next = lexer.next();
        }
        if let Some(next) = &mut next {
            next.breaks = next.breaks.saturating_add(token.breaks);
        }
        walker.directive(&mut line, b);
    }

    if let Some(at) = lexer.open_comment {
        b.problem(at, "syntax error: this comment is never closed");
    }
    if let Some(conditional) = walker.open.first() {
        b.problem(conditional.at, "syntax error: this `#if` has no `#endif`");
    }
    let code = &mut walker.source.code;
    let lone = if brackets::braces_add_up(code) { brackets::pair(code) } else { brackets::pair_by_layout(code, text) };
    if let Some(at) = lone.filter(|_| !walker.has_unbalanced_branch) {
        b.problem(at, "syntax error: this bracket has no partner");
    }
    walker.source
}

impl Preprocessor<'_> {
    fn reading(&self) -> Reading {
        self.open.last().map_or(Reading::All, |conditional| conditional.reading)
    }

    fn code(&mut self, token: Token) {
        if self.reading() == Reading::All {
            let code = &mut self.source.code;
            code.push(token);
            if let Some(conditional) = self.open.last_mut() {
                conditional.branch.add(code, code.len() - 1);
            }
        }
    }

    fn directive(&mut self, tokens: &mut [Token], b: &mut Builder<'_>) {
        let line = Code { tokens, source: self.source.text };
        match line.text(1) {
            "if" | "ifdef" | "ifndef" => {
                self.open.push(Conditional { at: line.offset(0), later: self.reading(), ..Conditional::default() });
                self.start_branch(line);
            }
            "elif" | "elifdef" | "elifndef" | "else" | "endif" if self.open.is_empty() => {
                b.problem(line.offset(0), format!("syntax error: this `#{}` has no `#if`", line.text(1)));
            }
            "elif" | "elifdef" | "elifndef" | "else" => {
                self.end_branch();
                self.start_branch(line);
            }
            "endif" => {
                self.end_branch();
                if let (Some(ended), Some(outer)) = (self.open.pop(), self.open.last_mut()) {
                    outer.branch.append(&self.source.code, ended.counted);
                }
            }
            _ if self.reading() == Reading::Nothing => {}
            "include" | "include_next" | "import" => {
                let span = line.span(2..line.len());
                let written = self.source.text.get(span.start as usize..span.end as usize).unwrap_or_default();
                let path = written.strip_prefix(['"', '<']).and_then(|path| path.split_once(['"', '>']));
                let include = path.map(|(path, _)| Include { specifier: &written[..=path.len()], at: span.start });
                self.source.includes.extend(include);
            }
            "define" if line.kind(2) == Tok::Word => {
                let has_parameters = line.kind(3) == Tok::OPEN && line.touches_next(2);
                if has_parameters || (3..line.len()).any(|at| line.kind(at) == Tok::Word) {
                    brackets::pair(tokens);
                    let start = self.source.defined.len();
                    self.source.defined.extend_from_slice(tokens);
                    self.source.defines.push(start..self.source.defined.len());
                }
            }
            _ => {}
        }
    }

    fn start_branch(&mut self, line: Code<'_, '_>) {
        let words = (2..line.len()).map(|at| line.text(at)).filter(|word| !matches!(*word, "(" | ")" | "defined"));
        let words: Vec<_> = words.collect();
        let is_foreign = |word| self.foreign.contains(word);
        let (now, later) = match &words[..] {
            ["0"] => (Reading::Nothing, Reading::All),
            [word] if is_foreign(word) && line.text(1).ends_with("ndef") => (Reading::All, Reading::Directives),
            ["!", word] if is_foreign(word) => (Reading::All, Reading::Directives),
            [word, ..] if is_foreign(word) && !words.contains(&"|") => (Reading::Directives, Reading::All),
            _ => (Reading::All, Reading::All),
        };
        if let Some(conditional) = self.open.last_mut() {
            conditional.reading = conditional.later.max(now);
            conditional.later = conditional.later.max(later);
        }
    }

    fn end_branch(&mut self) {
        let Some(conditional) = self.open.last_mut() else { return };
        let branch = std::mem::take(&mut conditional.branch);
        match branch.len() {
            1..=MAX_UNPAIRED if conditional.counted.len() > 0 => branch.cancel(&mut self.source.code),
            1..=MAX_UNPAIRED => {
                // An include guard has no alternative that could explain a lone bracket.
                let is_guard = self.source.code.first().is_some_and(|first| first.start > conditional.at);
                conditional.counted = branch;
                self.has_unbalanced_branch |= !is_guard || self.open.len() > 1;
            }
            _ => {}
        }
    }
}
