//! Build constraints: the operating systems for which a file may be built.
//!
//! Any other tag, such as an architecture, may be set or not.

use crate::shared::paths;
use std::iter::Peekable;

/// The values of `GOOS`. Those that satisfy `unix` come first.
#[rustfmt::skip]
const SYSTEMS: [&str; 18] = [
    "aix", "android", "darwin", "dragonfly", "freebsd", "hurd", "illumos", "ios", "linux", "netbsd", "openbsd", "solaris",
    "js", "nacl", "plan9", "wasip1", "windows", "zos",
];
const UNIX: Platforms = (1 << 12) - 1;
/// The systems that also satisfy the tag of another.
const DERIVED: [(&str, &str); 3] = [("android", "linux"), ("ios", "darwin"), ("illumos", "solaris")];
/// A longer constraint is not evaluated, which bounds the recursion.
const MAX_BYTES: usize = 1_000;

/// A set of [`SYSTEMS`], one bit for each.
pub type Platforms = u32;
pub const EVERYWHERE: Platforms = (1 << SYSTEMS.len()) - 1;

/// Where the file at `path` may be built. `header` is its text above the package clause.
pub fn platforms(path: &str, header: &str) -> Platforms {
    let lines = |prefix| header.lines().filter_map(move |line| line.strip_prefix(prefix));
    let written = match lines("//go:build ").next() {
        Some(expression) => evaluate(expression),
        None => lines("// +build ").fold(EVERYWHERE, |all, line| {
            all & evaluate(&line.split_whitespace().collect::<Vec<_>>().join("||").replace(',', "&&"))
        }),
    };
    written & by_name(paths::stem(path))
}

/// What a name of the form `*_GOOS` or `*_GOOS_GOARCH` allows. The go tool skips one that starts with `_`.
fn by_name(stem: &str) -> Platforms {
    let Some((first, suffixes)) = stem.strip_suffix("_test").unwrap_or(stem).split_once('_') else { return EVERYWHERE };
    if first.is_empty() { 0 } else { suffixes.rsplit('_').take(2).find_map(system).unwrap_or(EVERYWHERE) }
}

fn system(tag: &str) -> Option<Platforms> {
    let satisfying = (0..).zip(SYSTEMS).filter(|&(_, name)| name == tag || DERIVED.contains(&(name, tag)));
    satisfying.map(|(bit, _)| 1 << bit).reduce(|a, b| a | b)
}

/// Where an expression may hold, and where it may fail.
#[derive(Clone, Copy)]
struct Truth {
    holds: Platforms,
    fails: Platforms,
}

impl Truth {
    fn exactly(holds: Platforms) -> Self {
        Self { holds, fails: EVERYWHERE & !holds }
    }
}

fn evaluate(expression: &str) -> Platforms {
    if expression.len() > MAX_BYTES {
        return EVERYWHERE;
    }
    let spaced = ["(", ")", "!", "&&", "||"]
        .iter()
        .fold(expression.to_owned(), |text, mark| text.replace(mark, &format!(" {mark} ")));
    any(&mut spaced.split_whitespace().peekable()).holds
}

type Tokens<'t> = Peekable<std::str::SplitWhitespace<'t>>;

fn any(tokens: &mut Tokens<'_>) -> Truth {
    let mut truth = all(tokens);
    while tokens.next_if_eq(&"||").is_some() {
        let other = all(tokens);
        truth = Truth { holds: truth.holds | other.holds, fails: truth.fails & other.fails };
    }
    truth
}

fn all(tokens: &mut Tokens<'_>) -> Truth {
    let mut truth = term(tokens);
    while tokens.next_if_eq(&"&&").is_some() {
        let other = term(tokens);
        truth = Truth { holds: truth.holds & other.holds, fails: truth.fails | other.fails };
    }
    truth
}

fn term(tokens: &mut Tokens<'_>) -> Truth {
    match tokens.next() {
        Some("!") => {
            let Truth { holds, fails } = term(tokens);
            Truth { holds: fails, fails: holds }
        }
        Some("(") => {
            let inner = any(tokens);
            tokens.next();
            inner
        }
        Some("ignore") => Truth::exactly(0),
        Some("unix") => Truth::exactly(UNIX),
        tag => tag.and_then(system).map_or(Truth { holds: EVERYWHERE, fails: EVERYWHERE }, Truth::exactly),
    }
}
