//! The C# in a template: expressions after `@`, blocks, and the statements that have markup in them.

use super::markup::Until;
use super::{Compiler, word};

/// How far an expression is searched for its end, so that a broken template stays linear.
const MAX_LENGTH: usize = 16_384;
const STATEMENTS: &[&str] = &["if", "for", "foreach", "while", "switch", "using", "lock", "do", "try"];

/// The length of the string, character or comment with which `code` starts, if it starts with one.
fn literal_length(code: &str) -> Option<usize> {
    let to = |from: usize, closing: &str| {
        Some(code[from..].find(closing).map_or(code.len(), |at| from + at + closing.len()))
    };
    let (from, quote) = match code.as_bytes() {
        [b'/', b'/', ..] => return Some(code.find('\n').unwrap_or(code.len())),
        [b'/', b'*', ..] => return to(2, "*/"),
        [b'"', b'"', b'"', ..] => return to(3, "\"\"\""),
        [b'@', b'"', ..] => return to(2, "\""),
        [b'@', b'$', b'"', ..] => return to(3, "\""),
        [b'$', b'"', ..] => (2, b'"'),
        [quote @ (b'"' | b'\''), ..] => (1, *quote),
        _ => return None,
    };
    let (mut is_escaped, mut holes) = (false, 0_usize);
    let end = code.bytes().skip(from).position(|byte| {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = true,
            b'{' if from == 2 => holes += 1,
            b'}' => holes = holes.saturating_sub(1),
            _ => return (byte == quote && holes == 0) || byte == b'\n',
        }
        false
    });
    Some(end.map_or(code.len(), |end| from + end + 1))
}

/// The length of the brackets with which `code` starts, with all that is in them.
fn brackets_length(code: &str) -> Option<usize> {
    let (mut at, mut depth) = (0, 0_usize);
    while at < MAX_LENGTH {
        at += code[at..].find(['(', ')', '[', ']', '"', '\'', '$', '@'])?;
        match code.as_bytes()[at] {
            b'(' | b'[' => depth += 1,
            b')' | b']' if depth <= 1 => return Some(at + 1),
            b')' | b']' => depth -= 1,
            _ => {}
        }
        at += literal_length(&code[at..]).unwrap_or(1);
    }
    None
}

/// The length of what `@` takes for an expression: `Model.Items[0].Total()`, `await Html.PartialAsync("a")`, `(a + b)`.
pub fn expression_length(code: &str) -> usize {
    if code.starts_with('(') {
        return brackets_length(code).unwrap_or(0);
    }
    let start = if code.starts_with("await ") { "await ".len() } else { 0 };
    let mut at = start + word(&code[start..]).len();
    while at > start {
        let rest = &code[at..];
        let member = ["?.", "!.", "."].into_iter().find_map(|dot| Some((dot, word(rest.strip_prefix(dot)?))));
        at += match member {
            Some((dot, name)) if !name.is_empty() => dot.len() + name.len(),
            _ if rest.starts_with(['(', '['])
                && let Some(length) = brackets_length(rest) =>
            {
                length
            }
            _ => return at,
        };
    }
    0
}

impl Compiler<'_> {
    /// What follows an `@` in markup.
    pub(super) fn transition(&mut self) {
        let after = &self.rest[1..];
        let name = word(after);
        let is_statement = STATEMENTS.contains(&name) && after[name.len()..].trim_start().starts_with(['(', '{']);
        match after.as_bytes().first() {
            Some(b'@') => self.skip(2),
            Some(b'*') => self.skip_past("*@"),
            // What a block declares is seen after it.
            Some(b'{') => {
                self.skip(2);
                self.block();
            }
            _ if is_statement => {
                self.skip(1);
                self.statement();
            }
            _ if self.directive(name) => {}
            _ => self.expression(),
        }
    }

    /// `@Model.Total`
    pub(super) fn expression(&mut self) {
        self.skip(1);
        let length = expression_length(self.rest);
        let code = self.take(length);
        self.evaluate(code);
    }

    /// Writes an expression as a statement. In a lone word, as in CSS's `@default`, even a keyword is a name.
    pub(super) fn evaluate(&mut self, code: &str) {
        let is_word = word(code) == code && !matches!(code, "this" | "true" | "false" | "null");
        if !code.is_empty() {
            self.csharp.extend(["var _ = (", if is_word { "@" } else { "" }, code, ");"]);
        }
    }

    /// `@if (...) { ... } else { ... }` and the like, without its `@`.
    fn statement(&mut self) {
        let is_do = word(self.rest) == "do";
        loop {
            let Some(bracket) = self.rest.find(['(', '{']) else { return };
            self.copy(bracket);
            if self.rest.starts_with('(') {
                self.copy(brackets_length(self.rest).unwrap_or(1));
                let next = self.rest.trim_start();
                if !next.starts_with('{') && word(next) != "when" {
                    return self.write(";");
                }
                continue;
            }
            self.copy(1);
            self.block();
            self.write("}");
            let next = self.rest.trim_start();
            let after = next[word(next).len()..].trim_start();
            let goes_on = matches!(word(next), "else" | "catch" | "finally") || (is_do && word(next) == "while");
            if !goes_on || !(after.starts_with(['(', '{']) || word(after) == "if") {
                return;
            }
        }
    }

    /// Copies code up to the `}` that ends its block, which is dropped.
    pub(super) fn block(&mut self) {
        self.nested(|it| {
            let mut depth = 0_usize;
            while let Some(at) = it.rest.find(['{', '}', '<', '@', '"', '\'', '/', '$']) {
                it.copy(at);
                match it.rest.as_bytes()[0] {
                    b'}' if depth == 0 => return it.skip(1),
                    b'{' => depth += 1,
                    b'}' => depth -= 1,
                    _ if it.markup_in_code() => continue,
                    _ => {}
                }
                match literal_length(it.rest) {
                    Some(length) if it.rest.starts_with('/') => it.skip(length),
                    length => it.copy(length.unwrap_or(1)),
                }
            }
            it.copy(it.rest.len());
        });
    }

    /// Reads the markup with which the rest starts, and says whether there is any.
    fn markup_in_code(&mut self) -> bool {
        let after = &self.rest[1..];
        let starts_statement = || self.csharp.trim_end().ends_with(['{', '}', ';', ':']);
        // `new { @class = "wide" }` only escapes a keyword.
        let is_escape = || after[word(after).len()..].trim_start().starts_with('=');
        match self.rest.as_bytes() {
            [b'@', b'*', ..] => self.skip_past("*@"),
            [b'@', b':', ..] => {
                self.skip(2);
                self.markup(Until::LineEnd);
            }
            [b'@', b'<', ..] => {
                self.skip(1);
                self.write("item => {");
                self.markup(Until::Closed);
                self.write("}");
            }
            [b'<', next, ..] if (next.is_ascii_alphabetic() || b"!/".contains(next)) && starts_statement() => {
                self.markup(Until::Closed)
            }
            [b'@', next, ..]
                if (next.is_ascii_alphabetic() || b"_({".contains(next)) && starts_statement() && !is_escape() =>
            {
                self.transition()
            }
            _ => return false,
        }
        true
    }
}
