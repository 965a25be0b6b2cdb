//! The ways in which frameworks write a route's parameters, each turned into that of [`graphify_resolve::Route::path`].

/// The methods of HTTP, as the functions that are named after them are spelled in most languages.
pub const VERBS: &[&str] = &["get", "post", "put", "patch", "delete", "head", "options"];

/// `<int:pk>`, `<path:rest>` and `<name>`, as in Django and Flask.
pub fn from_angles(path: &str) -> String {
    replace_between(path, '<', '>', |inner| match inner.rsplit_once(':') {
        Some(("path", name)) => format!("{{*{name}}}"),
        Some((converter, name)) if converter.starts_with("int") => format!("{{#{name}}}"),
        Some((_, name)) => format!("{{{name}}}"),
        None => format!("{{{inner}}}"),
    })
}

/// `{id}`, `{id:int}`, `{id:[0-9]+}`, `{id?}`, `{id=1}`, and for the rest `{*rest}`, `{rest...}` or `{rest:path}`.
pub fn from_braces(path: &str) -> String {
    replace_between(path, '{', '}', |inner| {
        let (name, rule) = inner.split_once(':').unwrap_or((inner, ""));
        let is_rest = name.starts_with('*') || name.ends_with("...") || matches!(rule, "path" | ".*" | ".+");
        let is_number = matches!(rule, "int" | "long" | "[0-9]+" | r"\d+");
        let name = name.split('=').next().unwrap_or(name).trim_matches(['*', '.', '?', ' ']);
        format!(
            "{{{}{name}}}",
            if is_rest {
                "*"
            } else if is_number {
                "#"
            } else {
                ""
            }
        )
    })
}

/// `:id`, `:id(\d+)`, `:id?` and `*rest`, as in Express, Rails and gin.
pub fn from_colons(path: &str) -> String {
    let (mut written, mut rest) = (String::new(), path);
    while let Some(at) = rest.find([':', '*']) {
        let (is_rest, after) = (rest[at..].starts_with('*'), &rest[at + 1..]);
        let (name, mut after) =
            after.split_at(after.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(after.len()));
        written += &rest[..at];
        let rule = after
            .strip_prefix('(')
            .and_then(|rule| rule.split_once(')'))
            .filter(|(rule, _)| !rule.starts_with(['/', '.']) || *rule == ".*");
        after = rule.map_or(after, |(_, after)| after);
        let mark = match rule.map(|(rule, _)| rule) {
            _ if is_rest || after.starts_with(['*', '+']) => "*",
            Some(".*") => "*",
            Some(r"\d+" | "[0-9]+") => "#",
            _ => "",
        };
        written += &if name.is_empty() && !is_rest { ":".into() } else { format!("{{{mark}{name}}}") };
        rest = after.trim_start_matches(['?', '*', '+']);
    }
    written + rest
}

/// A regular expression whose groups are the parameters: `^posts/(?P<pk>\d+)/$`.
pub fn from_regex(pattern: &str) -> String {
    let pattern = pattern.trim_start_matches('^').trim_end_matches('$').trim_end_matches(r"\Z");
    let path = replace_between(pattern, '(', ')', |group| {
        let named = group.strip_prefix("?P<").or_else(|| group.strip_prefix("?<")).and_then(|it| it.split_once('>'));
        match named.unwrap_or(("", group)) {
            (_, optional) if optional.starts_with("?:") => String::new(),
            (name, ".*" | ".+") => format!("{{*{name}}}"),
            (name, r"\d+" | "[0-9]+") => format!("{{#{name}}}"),
            (name, _) => format!("{{{name}}}"),
        }
    });
    path.replace(".*", "{*}").replace(['\\', '?'], "")
}

/// Replaces each outermost pair of brackets, with what it holds.
pub fn replace_between(text: &str, open: char, close: char, mut replace: impl FnMut(&str) -> String) -> String {
    let (mut written, mut depth, mut start) = (String::new(), 0_usize, 0);
    for (at, c) in text.char_indices() {
        if c == open {
            start = if depth == 0 { at + 1 } else { start };
            depth += 1;
        } else if c == close && depth > 0 {
            depth -= 1;
            written.extend((depth == 0).then(|| replace(&text[start..at])));
        } else if depth == 0 {
            written.push(c);
        }
    }
    written
}

/// `prefix` and `path` with one slash between them. An empty one adds none.
pub fn below(prefix: &str, path: &str) -> String {
    match (prefix, path) {
        ("", only) | (only, "") => only.to_owned(),
        _ => format!("{}/{}", prefix.trim_end_matches('/'), path.trim_start_matches('/')),
    }
}
