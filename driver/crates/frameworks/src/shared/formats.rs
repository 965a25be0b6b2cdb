//! Texts that are made from a format and its arguments.

use graphify_resolve::{Evaluator, HOLE, Term, joined};

/// `Sprintf("/feeds/%d", id)`: each of `formats` with its `%` verbs filled from `args`.
pub fn percent<'a>(ev: &Evaluator<'a>, formats: &[String], args: &[Term<'a>]) -> Vec<String> {
    let fill = |format: &String| {
        let (mut parts, mut args) = (format.split('%'), args.iter());
        let start = vec![parts.next().unwrap_or_default().to_owned()];
        parts.fold(start, |texts, part| {
            // `%(name)s` has its verb after the brackets.
            let part = part.strip_prefix('(').and_then(|it| it.split_once(')')).map_or(part, |(_, rest)| rest);
            let rest = part.find(|c: char| c.is_ascii_alphabetic()).map_or("", |verb| &part[verb + 1..]);
            joined(&joined(&texts, &texts_or_hole(ev, args.next().copied())), &[rest.to_owned()])
        })
    };
    formats.iter().flat_map(fill).collect()
}

/// `"/feeds/{}/{name}".format(id, name=name)`. `arg` gives what a field's name, or else its position, stands for.
pub fn braces<'a>(
    ev: &Evaluator<'a>,
    formats: &[String],
    arg: impl Fn(&str, usize) -> Option<Term<'a>>,
) -> Vec<String> {
    let fill = |format: &String| {
        let mut parts = format.split('{');
        let start = vec![parts.next().unwrap_or_default().to_owned()];
        parts.enumerate().fold(start, |texts, (position, part)| {
            let (field, rest) = part.split_once('}').unwrap_or(("", part));
            let field = field.split([':', '!']).next().unwrap_or_default();
            joined(
                &joined(&texts, &texts_or_hole(ev, arg(field, field.parse().unwrap_or(position)))),
                &[rest.to_owned()],
            )
        })
    };
    formats.iter().flat_map(fill).collect()
}

pub fn texts_or_hole<'a>(ev: &Evaluator<'a>, term: Option<Term<'a>>) -> Vec<String> {
    term.map_or_else(|| vec![HOLE.into()], |term| ev.texts(term))
}
