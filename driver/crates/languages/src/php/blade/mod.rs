//! Blade templates, turned into PHP in which all code keeps its line.
//!
//! Markup is dropped, `{{ $post->title }}` becomes a statement, and a directive keeps its arguments (`directives`).
//! What renders another template becomes a call of [`INCLUDE`] or [`COMPONENT`] (`tags`), which Laravel's rules follow.

mod directives;
mod tags;

pub const EXTENSION: &str = ".blade.php";
/// Renders a view, which sees the variables around it: `(name, data)`.
pub const INCLUDE: &str = "__include";
/// Renders `<x-name>`: `(name, attributes)`.
pub const COMPONENT: &str = "__component";
/// Submits a `<form>`: `(method, url)`.
const FORM: &str = "__form";
/// Asks a policy: `(ability, model)`.
const CAN: &str = "__can";

/// How far a tag or an argument list is searched for its end, so that a broken template stays linear.
const MAX_LENGTH: usize = 16_384;

struct Compiler<'t> {
    /// What has not been read yet.
    rest: &'t str,
    php: String,
    /// How many `@if`s are open.
    depth: usize,
    /// Whether `<?php` or `@php` is open, so that what follows is PHP's own markup.
    has_raw_code: bool,
}

pub fn compile(template: &str) -> String {
    let mut compiler = Compiler { rest: template, php: "<?php ".into(), depth: 0, has_raw_code: false };
    while let Some(at) = compiler.rest.find(['{', '@', '<']) {
        let follows_word = compiler.rest[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
        compiler.skip(at);
        compiler.construct(follows_word);
    }
    compiler.skip(compiler.rest.trim_end().len());
    compiler.php + &"}".repeat(compiler.depth)
}

impl<'t> Compiler<'t> {
    /// Drops some markup, and keeps its line breaks.
    fn skip(&mut self, length: usize) {
        let skipped = self.take(length);
        self.php.extend(skipped.matches('\n'));
    }

    fn take(&mut self, length: usize) -> &'t str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// Takes what stands between `opening`, with which the rest starts, and `closing` or the end of the file.
    fn take_between(&mut self, opening: &str, closing: &str) -> &'t str {
        let inside = &self.rest[opening.len()..];
        let (taken, rest) = inside.split_once(closing).unwrap_or((inside, ""));
        self.rest = rest;
        taken
    }

    fn skip_between(&mut self, opening: &str, closing: &str) {
        let skipped = self.take_between(opening, closing);
        self.php.extend(skipped.matches('\n'));
    }

    fn construct(&mut self, follows_word: bool) {
        let starts = |opening: &str| self.rest.starts_with(opening);
        match () {
            () if starts("{{--") => self.skip_between("{{--", "--}}"),
            () if starts("@{{") => self.skip_between("@{{", "}}"),
            () if starts("{{{") => self.echo("{{{", "}}}"),
            () if starts("{{") => self.echo("{{", "}}"),
            () if starts("{!!") => self.echo("{!!", "!!}"),
            () if starts("<?=") => self.echo("<?=", "?>"),
            () if starts("<?php") => self.raw_code("<?php", "?>"),
            () if starts("@@") || starts("@{!!") => self.skip(2),
            () if starts("@") && !follows_word => self.directive(),
            () if starts("<x-") || starts("<x:") => self.component(),
            () if starts("<form") => self.form(),
            () => self.skip(1),
        }
    }

    fn echo(&mut self, opening: &str, closing: &str) {
        let code = self.take_between(opening, closing);
        self.php.extend([code, ";"]);
    }

    fn raw_code(&mut self, opening: &str, closing: &str) {
        let code = self.take_between(opening, closing);
        // Such code may open a block that other code closes, so `@if` opens none from here on.
        if code.matches('{').count() != code.matches('}').count() || code.trim_end().ends_with(':') {
            self.has_raw_code = true;
        }
        // Leaving PHP ends a last statement, and a last comment.
        self.php.extend([code, " ?><?php "]);
    }
}

/// The length of `text` up to the first `end` that is outside quotes and brackets.
fn length_to(text: &str, end: u8) -> Option<usize> {
    let (mut depth, mut quote, mut is_escaped) = (0_usize, None, false);
    text.bytes().take(MAX_LENGTH).position(|byte| {
        match (quote, byte) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), b'\\') => is_escaped = true,
            (Some(open), _) => quote = Some(open).filter(|&open| open != byte),
            (None, _) if depth == 0 && (byte == end || (end == b' ' && byte.is_ascii_whitespace())) => return true,
            (None, b'\'' | b'"') => quote = Some(byte),
            (None, b'(' | b'[' | b'{') => depth += 1,
            (None, b')' | b']' | b'}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        false
    })
}
