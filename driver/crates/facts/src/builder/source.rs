//! Reads lines, signatures and comments out of a file's text.

use super::Language;
use std::ops::Range;

/// Signatures and docs end with the line that passes their limit. They are never cut inside a line, because the host
/// masks a secret only when it sees all of it.
const SIGNATURE_BYTES: usize = 400;
const DOC_BYTES: usize = 1_500;
/// A line that ends later than this is left out of a signature. Every name that it declares would get a copy.
const SIGNATURE_WINDOW: usize = 4_096;
/// How far above a definition its comment may start.
const COMMENT_LINES: usize = 400;

pub(super) struct Source<'s> {
    text: &'s str,
    line_starts: Vec<u32>,
    /// The use of a macro, for which every position stands while its expansion is read.
    pub pinned: Option<Range<u32>>,
}

impl<'s> Source<'s> {
    pub fn new(text: &'s str) -> Self {
        let after_breaks = text.match_indices('\n').map(|(at, _)| at as u32 + 1);
        Self { text, line_starts: std::iter::once(0).chain(after_breaks).collect(), pinned: None }
    }

    pub fn line(&self, at: u32) -> u32 {
        self.true_line(self.pinned.as_ref().map_or(at, |place| place.start))
    }

    fn true_line(&self, at: u32) -> u32 {
        self.line_starts.partition_point(|&start| start <= at) as u32
    }

    /// The last line of `span` that is not blank.
    pub fn last_line(&self, span: Range<u32>) -> u32 {
        let span = self.pinned.clone().unwrap_or(span);
        self.true_line(span.start + self.slice(span).trim_end().len().saturating_sub(1) as u32)
    }

    /// The text from the start of one line to the end of another.
    pub fn lines(&self, first: u32, last: u32) -> &'s str {
        let start = |line: u32| self.line_starts.get(line as usize).copied().unwrap_or(self.text.len() as u32);
        self.slice(start(first.saturating_sub(1))..start(last))
    }

    fn slice(&self, span: Range<u32>) -> &'s str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    /// The text of `span` on one line.
    pub fn signature(&self, span: Range<u32>) -> String {
        let span = self.pinned.clone().unwrap_or(span);
        let text = self.slice(span).trim_end().trim_end_matches(['{', ':', ';', '=']);
        let (text, is_cut) = match text.as_bytes().get(..SIGNATURE_WINDOW) {
            Some(window) => (&text[..window.iter().rposition(|&byte| byte == b'\n').unwrap_or(0)], true),
            None => (text, false),
        };
        let mut signature = String::new();
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            if signature.len() > SIGNATURE_BYTES {
                return signature + " …";
            }
            if line.starts_with(')') {
                signature.truncate(signature.trim_end_matches(',').len());
            } else if !signature.is_empty() && !signature.ends_with('(') {
                signature.push(' ');
            }
            signature.push_str(line);
        }
        if is_cut { (signature + " …").trim_start().to_owned() } else { signature }
    }

    /// The comment that ends directly above `at`, if `at` starts its line.
    pub fn comment_above(&self, at: u32, language: &Language) -> String {
        let at = self.pinned.as_ref().map_or(at, |place| place.start);
        let line = self.line(at) as usize - 1;
        let before = &self.text.as_bytes()[self.line_starts[line] as usize..(at as usize).min(self.text.len())];
        if !before.iter().rev().all(u8::is_ascii_whitespace) {
            return String::new();
        }
        let text = |index: usize| self.slice(self.line_starts[index]..self.line_starts[index + 1]).trim();
        let above = || (0..line).rev().take(COMMENT_LINES);
        if language.block_comments && line > 0 && text(line - 1).ends_with("*/") {
            let opening = above().find(|&index| text(index).starts_with("/*") || !is_block_body(text(index)));
            let first = opening.filter(|&index| text(index).starts_with("/*")).unwrap_or(line);
            return doc((first..line).map(|index| undecorated(text(index))));
        }
        let first = above().take_while(|&index| uncommented(text(index), language).is_some()).last().unwrap_or(line);
        doc((first..line).filter_map(|index| uncommented(text(index), language)))
    }
}

/// Whether a line can lie inside a block comment, as opposed to being code that opens one.
fn is_block_body(line: &str) -> bool {
    line.starts_with('*') || !line.contains("/*")
}

fn undecorated(line: &str) -> &str {
    let line = line.strip_suffix("*/").unwrap_or(line);
    line.strip_prefix("/*").unwrap_or(line).trim_start_matches(['*', '!'])
}

fn uncommented<'t>(line: &'t str, language: &Language) -> Option<&'t str> {
    let marker = language.line_comments.iter().find(|marker| line.starts_with(**marker))?;
    // `//!` documents the module around it, and `#!` starts a script.
    Some(line.trim_start_matches(|c| marker.contains(c))).filter(|rest| !rest.starts_with('!'))
}

/// Joins the lines of a doc comment, without their indentation.
pub(super) fn doc<'t>(lines: impl Iterator<Item = &'t str>) -> String {
    let mut doc = String::new();
    for line in lines.map(str::trim).skip_while(|line| line.is_empty()) {
        if doc.len() > DOC_BYTES {
            break;
        }
        doc.push_str(line);
        doc.push('\n');
    }
    doc.truncate(doc.trim_end().len());
    doc
}
