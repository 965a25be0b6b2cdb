//! Expands a `macro_rules!`: finds the first rule that fits the arguments, and writes its body out with them.
//!
//! A fragment such as `$e:expr` is not parsed. It runs to the next token that may follow it.

use super::tokens::{self, Token};
use rustc_hash::FxHashMap;

/// How long one expansion may grow.
const MAX_BYTES: usize = 64 << 10;

enum Binding {
    One(String),
    /// One for each round of a repetition.
    Many(Vec<Binding>),
}

type Bindings<'t> = FxHashMap<&'t str, Binding>;

/// `rules` is what stands between the brackets of the definition, and `arguments` between those of the use.
pub fn expand(rules: &str, arguments: &str) -> Option<String> {
    let (rules, arguments) = (tokens::read(rules)?, tokens::read(arguments)?);
    let (body, bindings) = rules.split(|token| token.text == ";").find_map(|rule| {
        let [Token { inner: Some(pattern), .. }, _, Token { inner: Some(body), .. }] = rule else { return None };
        let mut bindings = Bindings::default();
        matched(pattern, &arguments, None, &mut bindings)?.is_empty().then_some((body, bindings))
    })?;
    let mut text = String::new();
    write(body, &bindings.iter().map(|(&name, binding)| (name, binding)).collect(), &mut text)?;
    Some(text)
}

/// What a pattern or a body starts with.
enum Piece<'p, 't> {
    Plain(&'p Token<'t>),
    /// `$name`
    Variable(&'t str),
    /// `$(inner) separator *`
    Repetition {
        inner: &'p [Token<'t>],
        separator: Option<&'t str>,
        is_optional: bool,
    },
}

fn piece<'p, 't>(tokens: &'p [Token<'t>]) -> Option<(Piece<'p, 't>, &'p [Token<'t>])> {
    Some(match tokens {
        [dollar, Token { inner: Some(inner), .. }, rest @ ..] if dollar.text == "$" => {
            let operator = rest.iter().take(2).position(|it| matches!(it.text, "*" | "+" | "?"))?;
            let separator = (operator == 1).then(|| rest[0].text);
            (Piece::Repetition { inner, separator, is_optional: rest[operator].text == "?" }, &rest[operator + 1..])
        }
        [dollar, name, rest @ ..] if dollar.text == "$" => (Piece::Variable(name.text), rest),
        _ => tokens.split_first().map(|(first, rest)| (Piece::Plain(first), rest))?,
    })
}

/// Matches all of `pattern` with the start of `input`, and gives what is left of that. `then` follows the pattern.
fn matched<'i, 't>(
    mut pattern: &[Token<'t>],
    mut input: &'i [Token<'i>],
    then: Option<&str>,
    bindings: &mut Bindings<'t>,
) -> Option<&'i [Token<'i>]> {
    while !pattern.is_empty() {
        let next;
        (next, pattern) = piece(pattern)?;
        input = match next {
            Piece::Plain(wanted) => {
                let (given, rest) = input.split_first()?;
                let fits = match (&wanted.inner, &given.inner) {
                    (Some(inner), Some(within)) if wanted.text[..1] == given.text[..1] => {
                        matched(inner, within, None, bindings)?.is_empty()
                    }
                    _ => wanted.text == given.text,
                };
                fits.then_some(rest)?
            }
            Piece::Variable(name) => {
                let [_, kind, after @ ..] = pattern else { return None };
                pattern = after;
                let length = fragment(kind.text, input, after.first().map(|it| it.text).or(then))?;
                bindings.insert(name, Binding::One(spelled(kind.text, &input[..length])));
                &input[length..]
            }
            Piece::Repetition { inner, separator, is_optional } => {
                let then = separator.or(pattern.first().map(|it| it.text)).or(then);
                repeated(inner, input, (separator, then), is_optional, bindings)
            }
        };
    }
    Some(input)
}

fn repeated<'i, 't>(
    pattern: &[Token<'t>],
    mut input: &'i [Token<'i>],
    (separator, then): (Option<&str>, Option<&str>),
    is_optional: bool,
    bindings: &mut Bindings<'t>,
) -> &'i [Token<'i>] {
    bindings.extend(variables(pattern).into_iter().map(|name| (name, Binding::Many(Vec::new()))));
    let mut next = input;
    loop {
        let mut round = Bindings::default();
        let Some(rest) = matched(pattern, next, then, &mut round).filter(|rest| rest.len() < next.len()) else {
            return input;
        };
        for (name, binding) in round {
            if let Some(Binding::Many(rounds)) = bindings.get_mut(name) {
                rounds.push(binding);
            }
        }
        input = rest;
        next = match (separator, rest.split_first()) {
            _ if is_optional => return input,
            (None, _) => rest,
            (Some(separator), Some((first, after))) if first.text == separator => after,
            _ => return input,
        };
    }
}

fn variables<'t>(tokens: &[Token<'t>]) -> Vec<&'t str> {
    let named = tokens.windows(2).filter(|pair| pair[0].text == "$" && pair[1].inner.is_none());
    let nested = tokens.iter().filter_map(|token| token.inner.as_deref()).flat_map(variables);
    named.map(|pair| pair[1].text).chain(nested).collect()
}

/// How many tokens at the start of `input` are a fragment of this kind.
fn fragment(kind: &str, input: &[Token<'_>], then: Option<&str>) -> Option<usize> {
    let starts = |at: usize, mark: char| input.get(at).is_some_and(|it| it.text.starts_with(mark));
    let first = input.first();
    let length = match kind {
        "vis" if first.is_some_and(|it| it.text == "pub") => 1 + usize::from(starts(1, '(')),
        "vis" => return Some(0),
        "tt" => usize::from(first.is_some()),
        "ident" => usize::from(first?.is_identifier()),
        "lifetime" => usize::from(starts(0, '\'')),
        "block" => usize::from(starts(0, '{')),
        "literal" => 1 + usize::from(starts(0, '-')),
        "item" => 1 + input.iter().position(|it| it.text == ";" || it.text.starts_with('{'))?,
        _ if starts(0, '@') => 0,
        _ => open_ended(input, matches!(kind, "ty" | "path"), then),
    };
    let last = input.get(length.checked_sub(1)?)?;
    (kind != "literal" || last.is_literal()).then_some(length)
}

/// The length of an expression, a type, a pattern or an attribute. A comma between `<` and `>` does not end it.
fn open_ended(input: &[Token<'_>], is_type: bool, then: Option<&str>) -> usize {
    let mut depth = 0_usize;
    for (at, token) in input.iter().enumerate() {
        let is_next = then.is_some_and(|then| {
            then == token.text || (is_type && then.starts_with('{') && token.text.starts_with('{'))
        });
        match token.text {
            "<" | "<<" if is_type || depth > 0 || (at > 0 && input[at - 1].text == "::") => depth += token.text.len(),
            ">" | ">>" if depth > 0 => depth = depth.saturating_sub(token.text.len()),
            text if depth == 0 && (is_next || matches!(text, "," | ";" | "=>")) => return at,
            _ => {}
        }
    }
    input.len()
}

fn spelled(kind: &str, tokens: &[Token<'_>]) -> String {
    let text = tokens.iter().map(|token| token.text).collect::<Vec<_>>().join(" ");
    if kind.starts_with("expr") && tokens.len() > 1 { format!("({text})") } else { text }
}

fn write(mut body: &[Token<'_>], bindings: &FxHashMap<&str, &Binding>, text: &mut String) -> Option<()> {
    while !body.is_empty() {
        let next;
        (next, body) = piece(body)?;
        text.push(' ');
        match next {
            Piece::Plain(Token { text: group, inner: Some(inner) }) => {
                text.push_str(&group[..1]);
                write(inner, bindings, text)?;
                text.push_str(&group[group.len() - 1..]);
            }
            Piece::Plain(token) => text.push_str(token.text),
            Piece::Variable("crate") => text.push_str("crate"),
            Piece::Variable(name) => match bindings.get(name)? {
                Binding::One(given) => text.push_str(given),
                Binding::Many(_) => return None,
            },
            Piece::Repetition { inner, separator, .. } => write_rounds(inner, separator, bindings, text)?,
        }
        if text.len() > MAX_BYTES {
            return None;
        }
    }
    Some(())
}

fn write_rounds(
    body: &[Token<'_>],
    separator: Option<&str>,
    bindings: &FxHashMap<&str, &Binding>,
    text: &mut String,
) -> Option<()> {
    let repeating = |name| match bindings.get_key_value(name)? {
        (&name, Binding::Many(rounds)) => Some((name, rounds)),
        _ => None,
    };
    let repeating: Vec<_> = variables(body).into_iter().filter_map(repeating).collect();
    let mut inner = bindings.clone();
    for round in 0..repeating.iter().map(|(_, rounds)| rounds.len()).min()? {
        inner.extend(repeating.iter().map(|&(name, rounds)| (name, &rounds[round])));
        text.push_str(separator.filter(|_| round > 0).unwrap_or_default());
        write(body, &inner, text)?;
    }
    Some(())
}
