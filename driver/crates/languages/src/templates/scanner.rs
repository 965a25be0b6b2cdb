//! Finds the names that a template's actions use: `{{ price|money }}`, `{% include "row.html" %}`, `{{ route "home" }}`.

/// A template that loads more libraries than this is taken to use the first of them.
const MAX_LIBRARIES: usize = 16;
/// The tags that Django and Jinja have themselves, and that name no other template.
#[rustfmt::skip]
const OWN_TAGS: &[&str] = &[
    "if", "elif", "else", "for", "empty", "block", "with", "set", "macro", "call", "url", "csrf_token", "autoescape",
];
const GO_KEYWORDS: &[&str] = &["if", "else", "end", "range", "with", "define", "block", "template"];

/// One use of something outside the template.
pub(super) struct Use<'t> {
    /// `filter`, `tag`, `function`, `go function` or `template`.
    pub kind: &'static str,
    pub name: &'t str,
    /// What Django's `{% load %}` has brought in so far.
    pub libraries: Vec<&'t str>,
    pub at: usize,
}

/// A name or a string in an action.
#[derive(Clone, Copy)]
struct Token<'t> {
    text: &'t str,
    is_string: bool,
    /// The last character before it that is no space, and the one right after it.
    before: Option<char>,
    after: Option<char>,
    /// It is joined to what stands before it: `.name`, `$name`.
    is_member: bool,
    at: usize,
}

/// What stands between one pair of delimiters.
struct Action<'t> {
    is_tag: bool,
    tokens: Vec<Token<'t>>,
}

pub(super) fn uses(text: &str) -> Vec<Use<'_>> {
    let actions = actions(text);
    // Go has no tags, and only there does a name start with its dot: `{{ .Title }}`.
    let starts_with_dot = |token: &Token<'_>| token.is_member && text[..token.at - 1].ends_with([' ', '{', '(']);
    let is_go = |action: &Action<'_>| {
        action.tokens.iter().any(starts_with_dot) || action.tokens.first().is_some_and(|it| it.text == "end")
    };
    if !actions.iter().any(|action| action.is_tag) && actions.iter().any(is_go) {
        return actions.iter().flat_map(|action| go_uses(&action.tokens)).collect();
    }
    let (mut uses, mut libraries) = (Vec::new(), Vec::new());
    for Action { is_tag, tokens } in actions {
        let mut add = |kind, token: &Token<'_>, libraries: &[_]| {
            let name = &text[token.at..][..token.text.len()];
            uses.push(Use { kind, name, libraries: libraries.to_vec(), at: token.at });
        };
        match tokens.split_first().filter(|_| is_tag) {
            Some((tag, rest)) if tag.text == "load" => {
                // `{% load money from shop_tags %}`
                let loaded = rest.rsplit(|token| token.text == "from").next().unwrap_or_default();
                libraries.extend(loaded.iter().map(|token| token.text).take(MAX_LIBRARIES - libraries.len()));
            }
            Some((tag, [named, ..])) if matches!(tag.text, "include" | "extends" | "import" | "from") => {
                named.is_string.then(|| add("template", named, &[]));
            }
            Some((tag, _)) if !OWN_TAGS.contains(&tag.text) && !tag.text.starts_with("end") => {
                add("tag", tag, &libraries);
            }
            _ => {}
        }
        for token in tokens.iter().filter(|token| !token.is_string && !token.is_member) {
            match (token.before, token.after) {
                (Some('|'), _) => add("filter", token, &libraries),
                (_, Some('(')) => add("function", token, &[]),
                _ => {}
            }
        }
    }
    uses
}

/// Every bare name in a Go action is a function's.
fn go_uses<'t>(tokens: &[Token<'t>]) -> impl Iterator<Item = Use<'t>> {
    let is_function = |token: &&Token<'t>| !token.is_string && !token.is_member && !GO_KEYWORDS.contains(&token.text);
    let used = |token: &Token<'t>| Use { kind: "go function", name: token.text, libraries: Vec::new(), at: token.at };
    tokens.iter().filter(is_function).map(used)
}

/// The actions that run. Those in a comment, or in a block that is printed as it is, do not.
fn actions(text: &str) -> Vec<Action<'_>> {
    let (mut actions, mut from, mut skipped_until) = (Vec::new(), 0, None);
    // Once a delimiter is never closed again, it is not looked for again.
    let mut closers = [("{{", Some("}}")), ("{%", Some("%}")), ("{#", Some("#}"))];
    while let Some(start) = text[from..].find('{').map(|at| from + at) {
        from = start + 1;
        let Some((opener, closer)) = closers.iter_mut().find(|(opener, _)| text[start..].starts_with(opener)) else {
            continue;
        };
        let Some(length) = closer.and_then(|closer| text[start + 2..].find(closer)) else {
            *closer = None;
            continue;
        };
        from = start + length + 4;
        let code = &text[start + 2..][..length];
        let action = Action { is_tag: *opener == "{%", tokens: tokens(code, start + 2) };
        let tag = action.tokens.first().filter(|_| action.is_tag).map(|tag| tag.text);
        match (skipped_until, tag) {
            (Some(block), _) if tag.and_then(|tag| tag.strip_prefix("end")) == Some(block) => skipped_until = None,
            (Some(_), _) => {}
            (None, Some("comment" | "verbatim" | "raw")) => skipped_until = tag,
            _ if *opener == "{#" || code.trim_start_matches(['-', ' ']).starts_with("/*") => {}
            _ => actions.push(action),
        }
    }
    actions
}

/// `offset` is where `code` stands in its file.
fn tokens(code: &str, offset: usize) -> Vec<Token<'_>> {
    let is_name = |c: char| c.is_alphanumeric() || c == '_';
    let is_quote = |c: char| matches!(c, '"' | '\'' | '`');
    let (mut tokens, mut from) = (Vec::new(), 0);
    while let Some((skipped, first)) = code[from..].char_indices().find(|&(_, c)| is_name(c) || is_quote(c)) {
        let (before, is_string) = (&code[..from + skipped], is_quote(first));
        let start = before.len() + usize::from(is_string);
        let length = code[start..].find(|c| if is_string { c == first } else { !is_name(c) });
        let end = length.map_or(code.len(), |length| start + length);
        from = (end + usize::from(is_string)).min(code.len());
        tokens.push(Token {
            text: &code[start..end],
            is_string,
            before: before.trim_end().chars().next_back(),
            after: code[from..].chars().next(),
            is_member: !is_string && before.ends_with(['.', '$']),
            at: offset + start,
        });
    }
    tokens.retain(|token| token.is_string || !token.text.starts_with(char::is_numeric));
    tokens
}
