//! Jupyter notebooks. The code cells are read as one module, whose lines are then mapped back to those of the JSON.

use std::collections::BTreeMap;

use graphify_facts::{Extraction, Problem};
use serde_json::{Deserializer, Value};

use crate::Dialect;

pub(crate) const NAME: &str = "jupyter";
/// After these, the rest of the line or cell is still Python: `%time fit(model)`.
const TRANSPARENT_MAGICS: [&str; 4] = ["time", "timeit", "capture", "prun"];

/// A notebook's code, and the line of the file on which each of its lines is written.
#[derive(Default)]
struct Code {
    text: String,
    lines: Vec<u32>,
}

pub(crate) fn is_one(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("ipynb"))
}

/// `python` reads a notebook that names no other language.
pub(crate) fn extract(python: Dialect, path: &str, text: &str) -> Extraction {
    let read =
        serde_json::from_str::<Value>(text).map_err(|error| format!("not valid JSON: {error}")).and_then(|json| {
            let metadata = &json["metadata"];
            let language = metadata["kernelspec"]["language"].as_str().or(metadata["language_info"]["name"].as_str());
            let dialect = match language.unwrap_or("python").to_lowercase().as_str() {
                "r" => Dialect::of(".r"),
                language => language.starts_with("python").then_some(python),
            };
            let dialect = dialect.ok_or("only notebooks in Python and R are read")?;
            Ok((dialect, code(text, dialect == python).ok_or("it has no cells, as in notebook format 3")?))
        });
    let (dialect, code, problem) = match read {
        Ok((dialect, code)) => (dialect, code, None),
        Err(message) => (python, Code::default(), Some(Problem { line: 1, message })),
    };

    let mut extraction = dialect.extract(path, &code.text);
    let Extraction { facts, symbols, problems } = &mut extraction;
    let places = (facts.sites.iter_mut().map(|site| &mut site.line))
        .chain(facts.defs.iter_mut().skip(1).map(|def| &mut def.line))
        .chain(symbols.iter_mut().skip(1).flat_map(|it| [&mut it.line, &mut it.start_line, &mut it.end_line]))
        .chain(problems.iter_mut().map(|problem| &mut problem.line));
    for line in places {
        *line = code.lines.get((*line as usize).saturating_sub(1)).or(code.lines.last()).copied().unwrap_or(1);
    }
    if let Some(file) = symbols.first_mut() {
        file.end_line = text.lines().count().max(1) as u32;
    }
    problems.extend(problem);
    extraction
}

fn code(notebook: &str, has_magics: bool) -> Option<Code> {
    let line_ends: Vec<usize> = notebook.match_indices('\n').map(|(at, _)| at).collect();
    let line_of = |part: &str| {
        let offset = part.as_ptr().addr() - notebook.as_ptr().addr();
        line_ends.partition_point(|&end| end < offset) as u32 + 1
    };
    let mut code = Code::default();
    for cell in items(members(notebook).get("\"cells\"")?).map(members) {
        let Some(&source) = cell.get("\"source\"").filter(|_| cell.get("\"cell_type\"") == Some(&"\"code\"")) else {
            continue;
        };
        // A source is one string, or a list of them that usually has one for each line.
        let parts: Vec<&str> = if source.starts_with('[') { items(source).collect() } else { vec![source] };
        let (mut text, mut lines) = (String::new(), Vec::new());
        for part in parts {
            for piece in serde_json::from_str::<String>(part).unwrap_or_default().split_inclusive('\n') {
                lines.extend((text.is_empty() || text.ends_with('\n')).then(|| line_of(part)));
                text += piece;
            }
        }
        let magic = text.trim_start().strip_prefix("%%").and_then(|rest| rest.split_whitespace().next());
        if magic.is_none_or(|magic| TRANSPARENT_MAGICS.contains(&magic)) {
            for line in text.lines() {
                code.text += &if has_magics { without_magic(line) } else { line.to_owned() };
                code.text.push('\n');
            }
            code.lines.extend(lines);
        }
    }
    Some(code)
}

/// IPython's own lines as Python: `!ls`, `%cd data` and `len?` do nothing, and `files = !ls` binds `files`.
fn without_magic(line: &str) -> String {
    let is_escape = |code: &str| match code.as_bytes() {
        [b'%', next, ..] => next.is_ascii_alphabetic() || *next == b'%',
        [b'!', next, ..] => *next != b'=',
        _ => false,
    };
    let is_name = |code: &str| code.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '.' | '?' | ','));
    let code = line.trim_start();
    let indent = &line[..line.len() - code.len()];
    let timed = code.strip_prefix('%').and_then(|rest| rest.split_once(' '));
    match (timed, code.split_once('=')) {
        (Some((magic, rest)), _) if TRANSPARENT_MAGICS.contains(&magic) && !rest.starts_with('-') => {
            format!("{indent}{}", rest.trim_start())
        }
        _ if is_escape(code) || (code.contains('?') && is_name(code)) => format!("{indent}pass"),
        (_, Some((target, value))) if is_name(target.trim_end()) && is_escape(value.trim_start()) => {
            format!("{indent}{target}= ...")
        }
        _ => line.to_owned(),
    }
}

/// The text of each value in a JSON array, or of each key and value in an object, as a slice that keeps its place.
fn items(json: &str) -> impl Iterator<Item = &str> {
    let mut rest = json.trim_start().strip_prefix(['[', '{']).unwrap_or_default();
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches([' ', '\t', '\n', '\r', ',', ':']);
        let mut values = Deserializer::from_str(rest).into_iter::<Value>();
        values.next()?.ok()?;
        let (item, after) = rest.split_at(values.byte_offset());
        rest = after;
        Some(item)
    })
}

/// An object's values by their keys, quotes included.
fn members(object: &str) -> BTreeMap<&str, &str> {
    let mut items = items(object);
    std::iter::from_fn(|| items.next().zip(items.next())).collect()
}
