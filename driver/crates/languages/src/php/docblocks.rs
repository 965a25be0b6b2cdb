//! The tags of a docblock, and the types that they spell.

use super::names::{DATA, FUNCTION, folded};
use super::rules::{MAGIC, RECORD};
use super::walker::Walker;
use crate::shared::walk::Walk;
use graphify_facts::{Arg, Entry, ExprId, Flags, Head, Kind, Name, Passing};

/// Each level of a type reads its text again, so a longer one is unknown.
const MAX_TYPE_BYTES: usize = 4_096;

/// The text inside a comment.
#[derive(Clone, Copy, Default)]
pub struct Docblock<'t>(&'t str);

impl<'t> Docblock<'t> {
    /// The block comment that ends directly before `at`.
    pub fn before(text: &'t str, at: u32) -> Self {
        let inside = text.get(..at as usize).and_then(|before| before.trim_end().strip_suffix("*/"));
        Self(inside.and_then(|inside| Some(&inside[inside.rfind("/*")?..])).unwrap_or_default())
    }

    /// The comments of a template's opening `<?php ... ?>`, which precede no statement. The first starts at `at`.
    pub fn heading(text: &'t str, at: u32) -> Self {
        Self(text.get(..at as usize).and_then(|before| before.split_once("?>")).map_or("", |(inside, _)| inside))
    }

    /// What follows each tag of this name. The forms of static analysers count as the plain one.
    pub fn tags(self, name: &'static str) -> impl DoubleEndedIterator<Item = &'t str> {
        let tags = self.0.split_once('@').map(|(_, tags)| tags.split('@')).into_iter().flatten();
        tags.filter_map(move |tag| {
            let (word, rest) = tag.split_once(char::is_whitespace)?;
            let word = word.trim_start_matches("phpstan-").trim_start_matches("psalm-");
            let word = word.trim_end_matches("-covariant").trim_end_matches("-read").trim_start_matches("template-");
            (word == name).then(|| rest.trim_start())
        })
    }

    /// Each tag's type, with the variable that it names or else the empty string.
    pub fn typed(self, name: &'static str) -> impl DoubleEndedIterator<Item = (&'t str, &'t str)> {
        self.tags(name).map(move |tag| {
            let (first, rest) = split_type(tag);
            let second = split_type(rest.trim_start_matches([' ', '\t', '&', '.'])).0;
            match (first.starts_with('$'), second.starts_with('$')) {
                (_, true) => (first, second.trim_end_matches([',', '.'])),
                (true, false) if name == "var" && first != "$this" => (second, first),
                _ => (first, ""),
            }
        })
    }

    /// The type that the last tag of this name gives.
    pub fn last(self, name: &'static str) -> Option<&'t str> {
        self.typed(name).next_back().map(|(ty, _)| ty)
    }
}

/// The characters of `text` that stand outside all brackets.
fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut depth = 0u32;
    text.char_indices().filter(move |&(_, c)| {
        depth = depth.saturating_sub(u32::from(matches!(c, '>' | ')' | '}' | ']')));
        let is_outside = depth == 0;
        depth += u32::from(matches!(c, '<' | '(' | '{' | '['));
        is_outside
    })
}

/// The type at the start of `text`, and what follows it.
fn split_type(text: &str) -> (&str, &str) {
    let continues = |at: usize| text[..at].ends_with([':', '|']) || text[at..].starts_with(" |");
    let end = outermost(text).find(|&(at, c)| c.is_whitespace() && !continues(at));
    text.split_at(end.map_or(text.len(), |(at, _)| at))
}

fn split(text: &str, separator: char) -> Vec<&str> {
    let ends = outermost(text).filter(|&(_, c)| c == separator).map(|(at, _)| at).chain([text.len()]);
    let mut start = 0;
    ends.map(|end| text[std::mem::replace(&mut start, end + 1)..end].trim()).collect()
}

impl<'t> Walker<'_, 't> {
    /// Declares the `@template` parameters of the open definition.
    pub fn declare_templates(&mut self, doc: Docblock<'t>, at: u32) {
        for tag in doc.tags("template") {
            let (name, rest) = split_type(tag);
            self.b.open_type_param(name, at);
            if let Some(bound) = rest.strip_prefix(" of ").or_else(|| rest.strip_prefix(" as ")) {
                let bound = self.doc_type(split_type(bound).0, at);
                self.b.bound(bound);
            }
            let param = self.b.close();
            self.templates.push((name, self.b.instance(param, &[])));
        }
    }

    /// A value of the type that a docblock at `at` spells as `text`.
    pub fn doc_type(&mut self, text: &str, at: u32) -> ExprId {
        if text.len() > MAX_TYPE_BYTES {
            return ExprId::UNKNOWN;
        }
        self.nested(at, |w| {
            for separator in ['|', '&'] {
                let parts = split(text, separator);
                if parts.len() > 1 && !text.starts_with("callable(") {
                    let parts: Vec<_> = parts.into_iter().map(|part| w.doc_type(part, at)).collect();
                    return if separator == '|' { w.b.union(&parts) } else { w.b.intersection(&parts) };
                }
            }
            w.single_doc_type(text.trim_start_matches('?'), at)
        })
    }

    fn single_doc_type(&mut self, text: &str, at: u32) -> ExprId {
        if let Some(element) = text.strip_suffix("[]") {
            let element = self.doc_type(element, at);
            return self.array_of(element);
        }
        let mut marks = outermost(text).filter(|(_, c)| matches!(c, '<' | '(' | '{' | '>' | ')' | '}'));
        let (Some((open, bracket)), Some((close, _))) = (marks.next(), marks.next()) else {
            return self.named_type(text, &[], at);
        };
        let (name, inside) = (&text[..open], &text[open + 1..close]);
        match bracket {
            '(' if name.is_empty() => self.doc_type(inside, at),
            '(' => self.callable_type(inside, text[close + 1..].trim_start_matches([':', ' ']), at),
            '<' => {
                let args: Vec<_> =
                    split(inside, ',').into_iter().map(|arg| Arg::from(self.doc_type(arg, at))).collect();
                self.named_type(name, &args, at)
            }
            '{' => self.shape(inside, at),
            _ => ExprId::UNKNOWN,
        }
    }

    /// `array{A, B}` is a tuple, and `array{key: A}` a record.
    fn shape(&mut self, fields: &str, at: u32) -> ExprId {
        let fields = split(fields, ',').into_iter().map(|field| field.trim_start_matches(['*', ' ', '\t']));
        let fields: Vec<_> = (fields.filter(|field| !field.is_empty()))
            .map(|field| match outermost(field).find(|&(_, c)| c == ':') {
                Some((colon, _)) => (field[..colon].trim_matches(['?', '\'', '"', ' ']), field[colon + 1..].trim()),
                None => ("", field),
            })
            .map(|(key, ty)| (key, self.doc_type(ty, at)))
            .collect();
        if fields.iter().enumerate().all(|(index, (key, _))| key.is_empty() || key.parse() == Ok(index)) {
            return self.b.tuple(&fields.into_iter().map(|(_, ty)| ty).collect::<Vec<_>>());
        }
        self.b.open(Head::anonymous(RECORD, at));
        for (key, ty) in fields {
            self.b.bind(Entry { declared: ty.is_known(), ..self.b.entry(Name::of(key), DATA, ty) });
        }
        let record = self.b.close();
        self.b.instance(record, &[])
    }

    /// Declares what the open class answers through `__call`: its `@method`s, and the methods of its `@mixin`s.
    pub fn declare_magic(&mut self, doc: Docblock<'t>, at: u32) {
        for tag in doc.tags("method") {
            let (result, rest) = split_type(tag.strip_prefix("static ").unwrap_or(tag).trim_start());
            let Some((name, _)) = rest.split_once('(') else { continue };
            self.b.open(Head::anonymous(Kind::Function, at).flags(Flags::DECLARATION));
            let result = self.doc_type(result, at);
            self.b.typed(result);
            let method = self.b.close();
            self.b.bind(self.b.entry(MAGIC.child(folded(name.trim())), FUNCTION, method));
        }
        for (mixin, _) in doc.typed("mixin") {
            let mixin = self.doc_type(mixin, at);
            self.b.bind(self.b.entry(MAGIC, FUNCTION, mixin));
        }
    }

    fn callable_type(&mut self, params: &str, result: &str, at: u32) -> ExprId {
        self.b.open(Head::anonymous(Kind::Function, at).flags(Flags::ABSTRACT));
        for param in split(params, ',') {
            let ty = self.doc_type(split_type(param).0, at);
            self.b.param("", ty, Passing::Optional);
        }
        let result = self.doc_type(result, at);
        self.b.typed(result);
        self.b.close()
    }
}
