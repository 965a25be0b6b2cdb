//! The tags that run code: components and forms.

use super::{COMPONENT, Compiler, FORM, MAX_LENGTH, length_to};

/// An attribute with a value, and where it starts in its tag.
struct Attribute<'t> {
    at: usize,
    name: &'t str,
    value: &'t str,
}

/// The attributes of the tag with which `text` starts.
fn attributes(text: &str) -> Vec<Attribute<'_>> {
    let tag = &text[..length_to(text, b'>').unwrap_or(0)];
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(length) = length_to(&tag[at..], b' ').or((at < tag.len()).then(|| tag.len() - at)) {
        let word = tag[at..at + length].trim_start();
        let (name, value) = word.split_once('=').unwrap_or((word.trim_end_matches('/').trim_end(), ""));
        let value = value.trim_end_matches('/').trim_end();
        let quoted = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
        found.push(Attribute { at: at + length - word.len(), name, value: quoted.unwrap_or_default() });
        at = (at + length + 1).min(tag.len());
    }
    found
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | ':'))
}

/// `user-name` is passed as `$userName`.
fn camel(name: &str) -> String {
    let mut words = name.split('-');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |name, word| {
        name + &word.get(..1).unwrap_or_default().to_uppercase() + word.get(1..).unwrap_or(word)
    })
}

impl Compiler<'_> {
    /// `<x-alert :user="$post->author" :$level>`.
    pub(super) fn component(&mut self) {
        let tag = self.rest;
        let name =
            tag["<x-".len()..].split(|c: char| c.is_whitespace() || matches!(c, '>' | '/')).next().unwrap_or_default();
        if !is_name(name) || name == "slot" || name.starts_with("slot:") {
            return self.skip(1);
        }
        let (mut data, mut end) = (Vec::new(), 0);
        for Attribute { at, name: attribute, value } in attributes(tag) {
            let (key, value) = match attribute.strip_prefix(':') {
                Some(variable) if variable.starts_with('$') => (&variable[1..], variable),
                Some(key) if !key.starts_with(':') && !value.is_empty() => (key, value),
                _ => match value.split_once("{{").and_then(|(_, rest)| rest.split_once("}}")) {
                    Some((echoed, _)) if !echoed.starts_with("--") => ("__text", echoed),
                    _ => continue,
                },
            };
            if is_name(key) {
                // The line breaks before this attribute, less those that the values so far have brought along.
                let lines = tag[..at].matches('\n').count().saturating_sub(end);
                end += lines + value.matches('\n').count();
                data.push(format!("{}'{}' => {value},", "\n".repeat(lines), camel(key)));
            }
        }
        let length = length_to(tag, b'>').unwrap_or(1);
        let lines = "\n".repeat(self.take(length).matches('\n').count().saturating_sub(end));
        self.php += &format!("{COMPONENT}('{name}', [{}]);{lines}", data.concat());
    }

    /// `<form method="POST" action="{{ route('posts.update', $post) }}"> @method('PUT')`
    pub(super) fn form(&mut self) {
        let attributes = attributes(self.rest);
        let value = |name: &str| attributes.iter().find(|it| it.name == name).map(|it| it.value);
        let body = &self.rest[..self.rest.floor_char_boundary(MAX_LENGTH)];
        let method =
            spoofed_method(body.split("</form").next().unwrap_or_default()).or(value("method")).unwrap_or("GET");
        if let Some(action) =
            value("action").filter(|it| !it.is_empty() && !it.contains(['\n', '@']) && is_name(method))
            && let Some(url) = as_expression(action)
        {
            self.php += &format!("{FORM}('{method}', {url});");
        }
        self.skip(1);
    }
}

/// The method that a form's body asks for in place of POST.
fn spoofed_method(body: &str) -> Option<&str> {
    let marks = ["@method(", "method_field(", r#"name="_method" value="#];
    marks.into_iter().find_map(|mark| body.split_once(mark))?.1.split(['\'', '"']).nth(1)
}

/// `/posts/{{ $id }}` is `'/posts/' . ($id) . ''`.
fn as_expression(text: &str) -> Option<String> {
    let quoted = |text: &str| (!text.contains(['\'', '\\', '{'])).then(|| format!("'{text}'"));
    let mut parts = text.split("{{");
    let start = quoted(parts.next()?)?;
    parts.try_fold(start, |url, part| {
        let (code, text) = part.split_once("}}").filter(|(code, _)| !code.starts_with("--"))?;
        Some(format!("{url} . ({code}) . {}", quoted(text)?))
    })
}
