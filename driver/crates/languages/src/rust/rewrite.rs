//! Rewrites a file so that one parse reads nearly all of it. Every byte keeps its offset.
//!
//! The grammar sees a macro's arguments as bare tokens, which would have to be parsed again. So a macro that wraps
//! items is blanked, leaving the items, and a standard macro that takes expressions loses its `!` and becomes a call.
//! Comments are blanked too, since the parser would build nodes for each.

use crate::shared::rewrite::{Rewrite, is_word, nested_comment_len};
use memchr::{memchr, memchr_iter, memchr2, memmem};

pub fn rewrite(text: &str) -> String {
    let mut scanner =
        Scanner { text: text.as_bytes(), out: Rewrite::of(text), group: Group::file(), outer: Vec::new() };
    scanner.run();
    scanner.out.finish()
}

pub fn starts_item(word: &str) -> bool {
    matches!(word, "pub" | "use" | "mod" | "fn" | "impl" | "struct" | "enum" | "trait" | "type" | "const" | "static")
        || matches!(word, "async" | "unsafe" | "extern" | "macro_rules")
}

/// Whether the statics in a macro of this name are keys to values, and not the values.
pub fn declares_local_keys(name: &str) -> bool {
    name.ends_with("thread_local")
}

fn takes_expressions(name: &str) -> bool {
    matches!(name.strip_prefix("debug_").unwrap_or(name), "assert" | "assert_eq" | "assert_ne")
        || matches!(name, "print" | "println" | "eprint" | "eprintln" | "format" | "format_args" | "write" | "writeln")
        || matches!(name, "panic" | "unreachable" | "todo" | "unimplemented" | "vec" | "dbg" | "ready")
}

/// What lies between a pair of brackets.
#[derive(Default)]
struct Group {
    holds_items: bool,
    /// The item under way is one whose braces hold no items.
    in_code: bool,
    /// Whether its first word can start an item.
    starts_with_item: Option<bool>,
    /// The name and opening brace of the macro that it belongs to, if that may be a wrapper.
    wrapper: Option<std::ops::Range<usize>>,
    becomes_call: bool,
}

impl Group {
    fn file() -> Self {
        Self { holds_items: true, ..Self::default() }
    }
}

struct Scanner<'t> {
    text: &'t [u8],
    out: Rewrite<'t>,
    group: Group,
    outer: Vec<Group>,
}

impl Scanner<'_> {
    fn run(&mut self) {
        let (mut at, mut path_start) = (0, 0);
        while let Some(&byte) = self.text.get(at) {
            at = match byte {
                b'/' => self.comment(at),
                b'@' if self.group.holds_items && !self.group.in_code => self.directive(at),
                b'"' => self.after_string(at + 1),
                b'\'' => self.after_quote(at + 1),
                _ if is_word(byte) => {
                    if !self.text[..at].ends_with(b"::") {
                        path_start = at;
                    }
                    self.word(at, path_start)
                }
                _ => {
                    self.mark(at, byte);
                    at + 1
                }
            };
        }
    }

    fn mark(&mut self, at: usize, byte: u8) {
        match byte {
            b'{' => self.open(Group { holds_items: self.group.holds_items && !self.group.in_code, ..Group::default() }),
            b'(' | b'[' => self.open(Group::default()),
            b')' | b']' | b'}' => self.close(at),
            b';' if self.group.becomes_call => self.out[at] = b',',
            b';' => self.group.in_code = false,
            // Any mark may stand among a macro's tokens, but the grammar does not know these.
            b'~' => self.out[at] = b'-',
            b'$' if self
                .rest(at + 1)
                .trim_ascii_start()
                .first()
                .is_some_and(|&next| next != b'(' && !is_word(next)) =>
            {
                self.out[at] = b'#';
            }
            _ => {}
        }
    }

    /// No item starts with `@`, so among a macro's items it starts a line that is meant for the macro.
    fn directive(&mut self, start: usize) -> usize {
        let end = self.skip(start + 1, |byte| is_word(byte) || matches!(byte, b' ' | b'[' | b']'));
        let count = |bracket| memchr_iter(bracket, &self.text[start..end]).count();
        if !matches!(self.text.get(end), Some(b'\r' | b'\n')) || count(b'[') != count(b']') {
            return start + 1;
        }
        self.out.blank(start..end);
        end
    }

    fn open(&mut self, group: Group) {
        self.outer.push(std::mem::replace(&mut self.group, group));
    }

    fn close(&mut self, at: usize) {
        let Some(outer) = self.outer.pop() else { return };
        let closed = std::mem::replace(&mut self.group, outer);
        self.group.in_code &= self.text[at] != b'}';
        if closed.becomes_call {
            self.out[at] = b')';
        } else if let (Some(opening), Some(true)) = (closed.wrapper, closed.starts_with_item) {
            self.out.blank(opening);
            self.out[at] = b' ';
        }
    }

    fn word(&mut self, start: usize, path_start: usize) -> usize {
        let end = self.skip(start, is_word);
        let next = self.text.get(end).copied();
        if matches!(&self.text[start..end], b"r" | b"br" | b"cr") && matches!(next, Some(b'"' | b'#')) {
            return self.after_raw_string(end);
        }
        if !self.group.holds_items && next != Some(b'!') {
            return end;
        }
        let word = str::from_utf8(&self.text[start..end]).unwrap_or_default();
        self.group.starts_with_item.get_or_insert_with(|| starts_item(word) || next == Some(b'!'));
        self.group.in_code |= matches!(word, "fn" | "static" | "const" | "macro_rules");
        // The grammar does not know this qualifier of foreign items.
        if word == "safe" && [&b" fn "[..], b" static "].iter().any(|item| self.rest(end).starts_with(item)) {
            self.out.blank(start..end);
        }
        if next != Some(b'!') {
            return end;
        }
        let bracket = self.skip(end + 1, |byte| byte == b' ');
        let wants_item = self.group.holds_items && !self.group.in_code;
        match self.text.get(bracket) {
            // The grammar takes this name for the type.
            Some(b'(' | b'[') if word == "str" => {
                self.out[start] = b'S';
                return end;
            }
            Some(b'{') if wants_item && !declares_local_keys(word) => {
                self.open(Group { wrapper: Some(path_start..bracket + 1), ..Group::file() });
            }
            Some(b'(' | b'[') if !wants_item && takes_expressions(word) => {
                (self.out[end], self.out[bracket]) = (b' ', b'(');
                self.open(Group { becomes_call: true, ..Group::default() });
            }
            _ => return end,
        }
        bracket + 1
    }

    fn skip(&self, from: usize, test: impl Fn(u8) -> bool) -> usize {
        from + self.rest(from).iter().take_while(|&&byte| test(byte)).count()
    }

    fn rest(&self, from: usize) -> &[u8] {
        self.text.get(from..).unwrap_or_default()
    }

    fn comment(&mut self, start: usize) -> usize {
        let end = match self.text.get(start + 1) {
            Some(b'/') => Some(memchr(b'\n', self.rest(start)).map_or(self.text.len(), |length| start + length)),
            Some(b'*') => nested_comment_len(self.rest(start)).map(|length| start + length),
            _ => None,
        };
        end.inspect(|&end| self.out.blank(start..end)).unwrap_or_else(|| match self.text.get(start + 1) {
            // It never ends, which is for the parser to report.
            Some(b'*') => self.text.len(),
            _ => start + 1,
        })
    }

    fn after_string(&self, mut at: usize) -> usize {
        while let Some(length) = memchr2(b'"', b'\\', self.rest(at)) {
            if self.text[at + length] == b'"' {
                return at + length + 1;
            }
            at += length + 2;
        }
        self.text.len()
    }

    fn after_raw_string(&self, hashes: usize) -> usize {
        let quote = self.skip(hashes, |byte| byte == b'#');
        if self.text.get(quote) != Some(&b'"') {
            return self.skip(quote, is_word);
        }
        let closing = [b"\"", &self.text[hashes..quote]].concat();
        memmem::find(self.rest(quote + 1), &closing)
            .map_or(self.text.len(), |length| quote + 1 + length + closing.len())
    }

    /// Passes a character or a lifetime.
    fn after_quote(&self, at: usize) -> usize {
        match self.rest(at) {
            [b'\\', ..] => self.skip(at + 2, |byte| byte != b'\'') + 1,
            [_, b'\'', ..] => at + 2,
            _ => {
                let end = self.skip(at, is_word);
                end + usize::from(self.text.get(end) == Some(&b'\''))
            }
        }
    }
}
