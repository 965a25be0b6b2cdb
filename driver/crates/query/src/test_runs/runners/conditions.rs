//! The conditions under which a test is compiled, and the switches that meet them.

/// With more switches than this in one condition, the later ones are taken to be off.
const MAX_SWITCHES: usize = 10;
/// No one nests a condition deeper. What lies below is unknown.
const MAX_DEPTH: usize = 16;

pub(super) enum Condition {
    /// A build tag or a feature, which a command can turn on.
    Switch(String),
    /// What no command changes, such as the platform.
    Fixed(bool),
    /// What may hold or not, for all that is known here.
    Unknown,
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl Condition {
    /// Go's `integration && !(windows || race)`. `word` gives the meaning of each tag.
    pub fn from_infix(text: &str, word: &dyn Fn(&str) -> Self) -> Self {
        Self::infix(text, word, 0)
    }

    fn infix(text: &str, word: &dyn Fn(&str) -> Self, depth: usize) -> Self {
        let text = text.trim();
        let inner = |part| Self::infix(part, word, depth + 1);
        let parts = |operator| Some(split_outside_brackets(text, operator)).filter(|parts| parts.len() > 1);
        if depth > MAX_DEPTH {
            Self::Unknown
        } else if let Some(parts) = parts("||") {
            Self::Any(parts.into_iter().map(inner).collect())
        } else if let Some(parts) = parts("&&") {
            Self::All(parts.into_iter().map(inner).collect())
        } else if let Some(rest) = text.strip_prefix('!') {
            Self::Not(Box::new(inner(rest)))
        } else {
            bracketed(text).map_or_else(|| word(text), inner)
        }
    }

    /// Rust's `all(test, not(feature = "std"))`. `word` gives the meaning of each option.
    pub fn from_prefix(text: &str, word: &dyn Fn(&str) -> Self) -> Self {
        Self::prefix(text, word, 0)
    }

    fn prefix(text: &str, word: &dyn Fn(&str) -> Self, depth: usize) -> Self {
        let text = text.trim();
        let operands = |operator| {
            let parts = split_outside_brackets(bracketed(text.strip_prefix(operator)?.trim_start())?, ",");
            let parts = parts.into_iter().filter(|part| !part.trim().is_empty());
            Some(parts.map(|part| Self::prefix(part, word, depth + 1)).collect())
        };
        if depth > MAX_DEPTH {
            return Self::Unknown;
        }
        (operands("all").map(Self::All))
            .or_else(|| operands("any").map(Self::Any))
            .or_else(|| operands("not").map(|operands| Self::Not(Box::new(Self::All(operands)))))
            .unwrap_or_else(|| word(text))
    }

    /// The fewest switches that make it hold beside those that are `on` already, if any do.
    pub fn switches(&self, on: &[&str]) -> Option<Vec<String>> {
        let mut named = Vec::new();
        self.name_switches(&mut named);
        named.retain(|name| !on.contains(name));
        named.truncate(MAX_SWITCHES);
        let chosen =
            |set: u32| named.iter().enumerate().filter(move |(at, _)| set >> at & 1 == 1).map(|(_, &name)| name);
        let meets = |&set: &u32| self.may_be(true, &|name| on.contains(&name) || chosen(set).any(|it| it == name));
        let fewest = (0..1 << named.len()).filter(meets).min_by_key(|set| set.count_ones())?;
        Some(chosen(fewest).map(str::to_owned).collect())
    }

    fn may_be(&self, wanted: bool, is_on: &dyn Fn(&str) -> bool) -> bool {
        let part = |part: &Self| part.may_be(wanted, is_on);
        match (self, wanted) {
            (Self::Switch(name), _) => is_on(name) == wanted,
            (Self::Fixed(holds), _) => *holds == wanted,
            (Self::Unknown, _) => true,
            (Self::Not(inner), _) => inner.may_be(!wanted, is_on),
            (Self::All(parts), true) | (Self::Any(parts), false) => parts.iter().all(part),
            (Self::All(parts), false) | (Self::Any(parts), true) => parts.iter().any(part),
        }
    }

    fn name_switches<'c>(&'c self, named: &mut Vec<&'c str>) {
        match self {
            Self::Switch(name) if !named.contains(&name.as_str()) => named.push(name),
            Self::Switch(_) | Self::Fixed(_) | Self::Unknown => {}
            Self::Not(inner) => inner.name_switches(named),
            Self::All(parts) | Self::Any(parts) => parts.iter().for_each(|part| part.name_switches(named)),
        }
    }
}

fn bracketed(text: &str) -> Option<&str> {
    text.strip_prefix('(')?.strip_suffix(')')
}

fn split_outside_brackets<'t>(text: &'t str, separator: &str) -> Vec<&'t str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for (at, letter) in text.char_indices() {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        if depth == 0 && at >= start && text[at..].starts_with(separator) {
            parts.push(&text[start..at]);
            start = at + separator.len();
        }
    }
    parts.push(&text[start..]);
    parts
}
