//! Finds the code in the markup of a Vue or Svelte component.

use super::components::{attribute, tag_end};
use super::parse::closing_bracket;
use std::ops::Range;

/// What markup uses and binds, as ranges of the file's text.
#[derive(Default)]
pub(super) struct Markup {
    pub expressions: Vec<Range<usize>>,
    /// The names of all elements.
    pub tags: Vec<Range<usize>>,
    /// The patterns of loops, slots and snippets.
    pub patterns: Vec<Range<usize>>,
}

struct Scanner<'t> {
    text: &'t str,
    is_vue: bool,
    /// How many `<template>` elements are open. A Vue file has no markup outside them.
    templates: usize,
    found: Markup,
}

impl Markup {
    pub fn of(text: &str, is_vue: bool) -> Self {
        let (mut scanner, mut next) = (Scanner { text, is_vue, templates: 0, found: Self::default() }, 0);
        while let Some(at) = text.get(next..).and_then(|rest| rest.find(['<', '{'])).map(|at| next + at) {
            next = match &text.as_bytes()[at..] {
                [b'<', b'!', b'-', b'-', ..] => scanner.find(at, "-->"),
                [b'<', b'/', rest @ ..] => {
                    scanner.templates = scanner.templates.saturating_sub(rest.starts_with(b"template").into());
                    at + 1
                }
                [b'<', first, ..] if first.is_ascii_alphabetic() => scanner.element(at),
                [b'{', b'{', ..] if is_vue && scanner.templates > 0 => {
                    let end = scanner.find(at, "}}");
                    scanner.found.expressions.push(at + 2..end);
                    end
                }
                [b'{', ..] if !is_vue => scanner.braces(at),
                _ => at + 1,
            };
        }
        scanner.found
    }
}

impl Scanner<'_> {
    fn find(&self, from: usize, what: &str) -> usize {
        self.text[from..].find(what).map_or(self.text.len(), |at| from + at)
    }

    /// Where the name that starts at `from` ends.
    fn name_end(&self, from: usize) -> usize {
        let ends = |c: char| c.is_whitespace() || matches!(c, '>' | '/' | '=' | '{' | '"' | '\'');
        self.text[from..].find(ends).map_or(self.text.len(), |at| from + at)
    }

    /// Reads an opening tag, or skips an element that holds no markup. Says where to go on.
    fn element(&mut self, at: usize) -> usize {
        let name = at + 1..self.name_end(at);
        let kind = &self.text[name.clone()];
        if matches!(kind, "script" | "style") || (self.is_vue && self.templates == 0) {
            let end = tag_end(self.text, at);
            let tag = &self.text[at..end];
            if tag.ends_with("/>") {
                return end;
            }
            if kind != "template" || attribute(tag, "lang").is_some_and(|language| language != "html") {
                return self.find(end, &format!("</{kind}"));
            }
        }
        let end = self.attributes(name.end);
        self.templates += usize::from(kind == "template" && !self.text[..end].ends_with('/'));
        self.found.tags.push(name);
        end
    }

    /// Reads up to the `>` of a tag.
    fn attributes(&mut self, mut next: usize) -> usize {
        while let Some(first) = self.text[next..].chars().next().filter(|&first| first != '>') {
            let name = next..self.name_end(next);
            next = match first {
                '{' if !self.is_vue => self.braces(next),
                _ if name.is_empty() => next + first.len_utf8(),
                _ if self.is_vue => self.vue_attribute(name),
                _ => self.svelte_attribute(name),
            };
        }
        next
    }

    /// The quote that opens the value of the attribute whose name ends at `at`.
    fn quote(&self, at: usize) -> Option<char> {
        self.text[at..].strip_prefix('=')?.chars().next().filter(|quote| matches!(quote, '"' | '\''))
    }

    fn vue_attribute(&mut self, name: Range<usize>) -> usize {
        let Some(quote) = self.quote(name.end) else { return name.end };
        let value = name.end + 2..self.find(name.end + 2, quote.encode_utf8(&mut [0; 4]));
        let after = self.text.len().min(value.end + 1);
        match &self.text[name] {
            "v-for" if let Some((pattern, source)) = self.split(value.clone(), &["in", "of"]) => {
                self.found.patterns.push(pattern);
                self.found.expressions.push(source);
            }
            name if name.starts_with('#') || name.starts_with("v-slot") || name == "slot-scope" => {
                self.found.patterns.push(value);
            }
            name if name.starts_with([':', '@']) || name.starts_with("v-") => self.found.expressions.push(value),
            _ => {}
        }
        after
    }

    fn svelte_attribute(&mut self, name: Range<usize>) -> usize {
        match self.text[name.clone()].split_once(':') {
            Some(("let", _)) => {
                let is_renamed = self.text[name.end..].starts_with("={");
                let end = if is_renamed { closing_bracket(self.text, name.end + 1) } else { name.end };
                self.found.patterns.push(name.start..end);
                return end;
            }
            Some(("use" | "transition" | "in" | "out" | "animate", function)) => {
                let start = name.end - function.len();
                self.found.expressions.push(start..start + function.find('|').unwrap_or(function.len()));
            }
            _ => {}
        }
        let Some(quote) = self.quote(name.end) else { return name.end };
        let mut next = name.end + 2;
        while let Some(at) = self.text[next..].find([quote, '{']).map(|at| next + at) {
            if self.text[at..].starts_with(quote) {
                return at + 1;
            }
            next = self.braces(at);
        }
        self.text.len()
    }

    /// Reads Svelte's `{expression}`, or a tag such as `{#each items as item}`.
    fn braces(&mut self, at: usize) -> usize {
        let end = closing_bracket(self.text, at);
        let inside = &self.text[at + 1..end];
        let keyword = match inside.starts_with(['#', ':', '@', '/']) {
            true if inside.starts_with(":else if") => ":else if",
            true => inside.split(char::is_whitespace).next().unwrap_or_default(),
            false => "",
        };
        let rest = at + 1 + keyword.len()..end;
        let (expression, pattern) = match keyword {
            "#each" | "#await" if let Some((source, pattern)) = self.split(rest.clone(), &["as", "then", "catch"]) => {
                (Some(source), Some(pattern))
            }
            "@const" if let Some((pattern, value)) = self.split(rest.clone(), &["="]) => (Some(value), Some(pattern)),
            "#snippet" | ":then" | ":catch" => (None, Some(rest)),
            _ => (Some(rest), None),
        };
        self.found.expressions.extend(expression);
        self.found.patterns.extend(pattern);
        end
    }

    /// What stands before and after the first of `words` in `range`.
    fn split(&self, range: Range<usize>, words: &[&str]) -> Option<(Range<usize>, Range<usize>)> {
        let mut start = range.start;
        self.text[range.clone()].split_inclusive(char::is_whitespace).find_map(|word| {
            let before = range.start..start;
            start += word.len();
            words.contains(&word.trim_end()).then_some((before, start..range.end))
        })
    }
}
