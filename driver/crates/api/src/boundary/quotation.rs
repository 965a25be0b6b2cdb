//! The repo's text in a reply, and the text around it, without which the host's mask cannot know all that it must hide.
//!
//! The host masks only a whole value, so one line of a private key passes in the clear. The driver cannot mask it
//! either, since it is not told other folders' values. It therefore sends the [`Passage`] around each quotation too.
//! The plugin shows of a quotation only what the mask left of it there, and throws the passage away.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::wire::{MASK, unmasked};

/// The longest value that Peckboard saves. A passage reaches this far on both sides of a quotation.
pub const REACH_BYTES: usize = 32 * 1024;

/// The lines that one of a reply's quotations comes from. No agent is shown this.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// Its position among the reply's [`quotations`].
    pub quotation: usize,
    /// Relative to the repo.
    #[serde(serialize_with = "unmasked")]
    pub path: String,
    pub first: u32,
    pub last: u32,
    /// The [`hash`](crate::push::hash) of the quotation, by which to tell that the mask has left it alone.
    #[serde(serialize_with = "unmasked")]
    pub hash: String,
}

/// The passages around the first few of some origins: as many as fit in one reply.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Surroundings {
    pub passages: Vec<Passage>,
    /// For each of those origins, its place in `passages`. It has none if its lines can no longer be read.
    pub of: Vec<Option<usize>>,
}

/// A stretch of one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    /// The line that it starts on.
    pub first: u32,
    /// How many line breaks it held before it was masked.
    pub breaks: usize,
    pub text: String,
}

/// A passage that has passed the mask.
pub struct Masked<'a> {
    passage: &'a Passage,
    lines: Vec<&'a str>,
    /// How many line breaks lie under a mask.
    swallowed: usize,
}

impl<'a> From<&'a Passage> for Masked<'a> {
    fn from(passage: &'a Passage) -> Self {
        let lines: Vec<_> = passage.text.split('\n').collect();
        Self { passage, swallowed: (passage.breaks + 1).saturating_sub(lines.len()), lines }
    }
}

impl Masked<'_> {
    /// What may be shown of line `number`, which reads `alone` when it is masked by itself.
    pub fn line(&self, number: u32, alone: &str) -> String {
        // Each swallowed line break before it has moved it up by one.
        let unmoved = number.saturating_sub(self.passage.first) as usize;
        let places = self.lines.iter().take(unmoved + 1).skip(unmoved.saturating_sub(self.swallowed));
        let (indent, code) = alone.split_at(alone.len() - alone.trim_start().len());
        let code = code.trim_end();
        if places.clone().any(|line| line.trim() == code) {
            return alone.to_owned();
        }
        // `KEY = """BEGIN` keeps its start and `END""")` its end, as both are left in `KEY = """********""")`.
        let cuts = places.map(|line| line.trim()).flat_map(|line| {
            line.match_indices(MASK).map(move |(mask, _)| (&line[..mask], &line[mask + MASK.len()..]))
        });
        let start = cuts.clone().map(|cut| cut.0).filter(|start| code.starts_with(start)).max_by_key(|text| text.len());
        let start = start.unwrap_or_default();
        let end = cuts.map(|cut| cut.1).filter(|end| start.is_empty() && code.ends_with(end));
        let indent = if start.is_empty() { "" } else { indent };
        [indent, start, MASK, end.max_by_key(|text| text.len()).unwrap_or_default()].concat()
    }

    /// What may be shown of a signature, a doc or a source text. These are cut and rearranged, so they go word by word.
    pub fn words(&self, text: &str) -> String {
        if self.swallowed == 0 {
            return text.to_owned();
        }
        let shown = text.split_inclusive(char::is_whitespace).map(|spaced| {
            let word = spaced.trim_end();
            let is_left = self.passage.text.contains(word.trim_end_matches('…'));
            [if is_left { word } else { MASK }, &spaced[word.len()..]].concat()
        });
        shown.collect()
    }
}

/// Some of the repo's text in a reply.
pub struct Quotation<'a> {
    pub text: &'a mut String,
    pub form: Form,
    /// As the reply writes it, so masked for all but the driver.
    pub path: String,
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// One whole line.
    Line,
    Signature,
    /// A doc or a source text.
    Text,
}

/// The quotations of a serialised [`Answer`](crate::Answer), in an order that the mask does not change.
///
/// They are known by their fields, so that a new kind of row is covered without being listed here: `code` is a line,
/// and `signature`, `doc` and `source` belong to a definition.
pub fn quotations(answer: &mut Value) -> Vec<Quotation<'_>> {
    let mut found = Vec::new();
    collect(answer, None, &mut found);
    found
}

fn collect<'a>(value: &'a mut Value, outer: Option<&(String, u32)>, found: &mut Vec<Quotation<'a>>) {
    match value {
        Value::Array(rows) => rows.iter_mut().for_each(|row| collect(row, outer, found)),
        Value::Object(row) => {
            let place = place(row, outer);
            let mut fields: Vec<_> = row.iter_mut().collect();
            fields.sort_by(|a, b| a.0.cmp(b.0));
            for (name, value) in fields {
                let form = match name.as_str() {
                    "code" => Some(Form::Line),
                    "signature" => Some(Form::Signature),
                    "doc" | "source" => Some(Form::Text),
                    _ => None,
                };
                match (value, form.zip(place.clone())) {
                    (Value::String(text), Some((form, (path, line)))) => {
                        found.push(Quotation { text, form, path, line })
                    }
                    (value, _) => collect(value, place.as_ref(), found),
                }
            }
        }
        _ => {}
    }
}

/// `site: "a.py:3"`, `at: "a.py:3-9"`, `file: "a.py", start_line: 3`, or `line: 3` in the file of the row around it.
fn place(row: &Map<String, Value>, outer: Option<&(String, u32)>) -> Option<(String, u32)> {
    let text = |name: &str| row.get(name)?.as_str();
    let number = |name: &str| u32::try_from(row.get(name)?.as_u64()?).ok();
    if let Some(place) = text("site").or_else(|| text("at")) {
        let (path, lines) = place.rsplit_once(':').unwrap_or((place, ""));
        return Some((path.to_owned(), lines.split('-').next().and_then(|line| line.parse().ok()).unwrap_or(1)));
    }
    let (path, line) = text("file").zip(number("start_line")).or_else(|| Some((outer?.0.as_str(), number("line")?)))?;
    Some((path.to_owned(), line))
}

/// Takes out of a serialised answer the `mentions` whose name lay only under a mask, as `save` in `key = "x-save-9"`.
pub fn drop_masked_mentions(answer: &mut Value) {
    let Some(reply) = answer.as_object_mut().and_then(|variant| variant.values_mut().next()) else { return };
    let subjects = reply.get("changed").and_then(Value::as_array).into_iter().flatten().chain([&*reply]);
    let symbols = subjects.flat_map(|row| [&row["symbol"], &row["was"]]).filter_map(Value::as_str);
    // A name that is itself masked is found as the mask.
    let name = |symbol: &str| words(symbol).next_back().filter(|_| !symbol.ends_with(MASK)).unwrap_or(MASK).to_owned();
    let names: Vec<_> = symbols.map(name).collect();
    let is_shown = |code: &str| names.iter().any(|name| name == MASK || words(code).any(|word| word == name));
    if let Some(Value::Array(mentions)) = reply.get_mut("mentions") {
        mentions.retain(|row| row["code"].as_str().is_none_or(|code| !code.contains(MASK) || is_shown(code)));
    }
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_').filter(|word| !word.is_empty())
}
