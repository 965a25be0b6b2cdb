//! Expands the function-like macros that a file defines itself. Those of its headers are not known when it is read.

use super::brackets;
use super::preprocess::Source;
use super::tokens::{Code, Lexer, Tok, Token};
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::ops::Range;

/// How deep macros are expanded in each other.
const MAX_DEPTH: usize = 6;
/// How long one expansion may grow, and all of a file's together: this, and some bytes for each of its own.
const MAX_BYTES: usize = 32 << 10;
const BYTES_PER_BYTE: usize = 4;
/// Where a macro's name stands in its `#define` line.
const NAME: usize = 2;

/// A `#define` with parameters.
#[derive(Clone, Copy)]
pub(crate) struct Macro<'s>(Code<'s, 's>);

impl<'s> Macro<'s> {
    pub fn of(line: Code<'s, 's>) -> Option<Self> {
        (line.kind(NAME + 1) == Tok::OPEN && line.touches_next(NAME)).then_some(Self(line))
    }

    pub fn name(self) -> &'s str {
        self.0.text(NAME)
    }

    pub fn body(self) -> (Code<'s, 's>, Range<usize>) {
        (self.0, self.0.after(NAME + 1)..self.0.len())
    }

    /// The name of each parameter, and whether it takes the rest of the arguments.
    pub fn parameters(self) -> impl Iterator<Item = (&'s str, bool)> {
        let line = self.0;
        line.list(line.inside(NAME + 1)).filter(|tokens| !tokens.is_empty()).map(move |tokens| {
            match line.kind(tokens.start) {
                Tok::Word => (line.text(tokens.start), tokens.len() > 1),
                _ => ("__VA_ARGS__", true),
            }
        })
    }

    /// The body with `arguments` in place of the parameters, and with pasted tokens joined.
    pub fn apply(self, arguments: &[String]) -> String {
        let (line, body) = self.body();
        let parameters: Vec<_> = self.parameters().collect();
        let mut text = String::new();
        for at in body.filter(|&at| line.kind(at) != Tok::Paste) {
            let parameter = parameters.iter().position(|&(name, _)| name == line.text(at));
            if line.before(at) != Tok::Paste && !line.touches_next(at - 1) {
                text.push(' ');
            }
            match parameter {
                _ if line.kind(at) == Tok::HASH => {}
                Some(_) if line.before(at) == Tok::HASH => text.push_str("\"\""),
                Some(index) if parameters[index].1 => match arguments.get(index..).unwrap_or_default() {
                    // `log(format, ##__VA_ARGS__)` loses its comma.
                    [] => text.truncate(text.trim_end().trim_end_matches(',').len()),
                    rest => text.push_str(&rest.join(", ")),
                },
                Some(index) => text.push_str(arguments.get(index).map_or("", String::as_str)),
                None => text.push_str(line.text(at)),
            }
            if text.len() > MAX_BYTES {
                break;
            }
        }
        text
    }
}

/// Text that stands in no file, with its tokens.
pub(crate) struct Expansion {
    text: String,
    tokens: Vec<Token>,
}

impl Expansion {
    /// `None` if its brackets do not pair.
    pub fn of(text: String) -> Option<Self> {
        let mut tokens: Vec<_> = Lexer::new(&text).collect();
        brackets::pair(&mut tokens).is_none().then_some(Self { text, tokens })
    }

    pub fn code(&self) -> Code<'_, '_> {
        Code { tokens: &self.tokens, source: &self.text }
    }
}

pub(crate) struct Macros<'s> {
    /// In the order of the source.
    by_name: FxHashMap<&'s str, Vec<Macro<'s>>>,
    bytes_left: Cell<usize>,
}

impl<'s> Macros<'s> {
    pub fn of(source: &'s Source<'s>) -> Self {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        source.defines().filter_map(Macro::of).for_each(|it| by_name.entry(it.name()).or_default().push(it));
        Self { by_name, bytes_left: Cell::new(MAX_BYTES + BYTES_PER_BYTE * source.code().source.len()) }
    }

    /// The last definition of `name` before the offset `before`.
    pub fn find(&self, name: &str, before: u32) -> Option<Macro<'s>> {
        let namesakes = self.by_name.get(name)?;
        namesakes[..namesakes.partition_point(|it| it.0.offset(0) < before)].last().copied()
    }

    /// `tokens` with the macros that are defined before the offset `place` expanded, unless that grows too long.
    pub fn expand(&self, code: Code<'_, '_>, tokens: Range<usize>, place: u32) -> Option<Expansion> {
        let mut text = String::new();
        self.write(code, tokens, place, &mut Vec::new(), &mut text)?;
        Expansion::of(text)
    }

    /// `open` are the macros being expanded, which are not expanded again inside themselves.
    fn write(
        &self,
        code: Code<'_, '_>,
        tokens: Range<usize>,
        place: u32,
        open: &mut Vec<&'s str>,
        text: &mut String,
    ) -> Option<()> {
        let mut at = tokens.start;
        while at < tokens.end {
            text.extend((at == 0 || !code.touches_next(at - 1)).then_some(' '));
            let used = code.is_applied(at).then(|| self.find(code.text(at), place)).flatten();
            let Some(used) = used.filter(|it| open.len() < MAX_DEPTH && !open.contains(&it.name())) else {
                text.push_str(code.text(at));
                at += 1;
                continue;
            };
            let body = used.apply(&arguments(code, at + 1));
            self.bytes_left.set(self.bytes_left.get().saturating_sub(body.len()));
            let fits = self.bytes_left.get() > 0 && text.len() + body.len() <= MAX_BYTES;
            let body = Expansion::of(body).filter(|_| fits)?;
            open.push(used.name());
            self.write(body.code(), 0..body.tokens.len(), place, open, text)?;
            open.pop();
            text.push(' ');
            at = code.after(at + 1);
        }
        Some(())
    }
}

/// The text of each argument in the brackets at `open`, without comments.
pub(crate) fn arguments(code: Code<'_, '_>, open: usize) -> Vec<String> {
    let spelled = |tokens: Range<usize>| {
        let gap = |at: usize| if at > tokens.start && !code.touches_next(at - 1) { " " } else { "" };
        tokens.clone().flat_map(|at| [gap(at), code.text(at)]).collect()
    };
    if code.inside(open).is_empty() { Vec::new() } else { code.list(code.inside(open)).map(spelled).collect() }
}
