//! The script blocks of Vue and Svelte components.
//!
//! All else in the file is blanked, so the scripts are read as one module whose offsets are the file's.

use super::COMPONENT;
use graphify_facts::{Builder, DefId, Relation};
use oxc_span::SourceType;
use std::ops::Range;

pub(super) fn claims(extension: &str) -> Option<&'static str> {
    ["vue", "svelte"].into_iter().find(|&known| known == extension)
}

/// A component's text with all but its scripts blanked, and the language of those.
pub(super) fn scripts(builder: &mut Builder<'_>, text: &str) -> (String, SourceType) {
    let file = builder.def_mut(DefId::FILE);
    file.flags = file.flags | COMPONENT;
    let (mut code, mut source_type) = (String::with_capacity(text.len()), SourceType::mjs().with_jsx(true));
    let blank_to = |code: &mut String, end: usize| {
        let skipped = &text.as_bytes()[code.len()..end];
        code.extend(skipped.iter().map(|&byte| if byte == b'\n' { '\n' } else { ' ' }));
    };
    for (tag, body) in blocks(text) {
        let is_data =
            attribute(&text[tag.clone()], "type").is_some_and(|kind| kind != "module" && !kind.ends_with("script"));
        match attribute(&text[tag.clone()], "lang").unwrap_or("js") {
            _ if is_data => continue,
            "js" | "jsx" | "javascript" => {}
            "ts" | "typescript" => source_type = SourceType::ts().with_module(true),
            "tsx" => source_type = SourceType::tsx().with_module(true),
            other => {
                builder.problem(tag.start as u32, format!("a script in `{other}` is left out"));
                continue;
            }
        }
        if let Some(specifier) = attribute(&text[tag.clone()], "src") {
            let module = builder.module(specifier);
            builder.site(Relation::Imports, module, tag.start as u32);
        }
        // The last statement of one block must not run on into the next.
        if !code.is_empty() {
            blank_to(&mut code, tag.start);
            code.push(';');
        }
        blank_to(&mut code, body.start);
        code.push_str(&text[body]);
    }
    (code, source_type)
}

/// The opening tag and the body of each script that is not in a comment, a template or the page's head.
fn blocks(text: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let (mut blocks, mut next, mut depth) = (Vec::new(), 0, 0_usize);
    let find = |from: usize, what: &str| text[from..].find(what).map_or(text.len(), |at| from + at);
    while let Some(at) = text[next..].find('<').map(|at| next + at) {
        let rest = &text[at + 1..];
        let name = rest.split(|c: char| c.is_whitespace() || c == '>' || c == '<').next().unwrap_or_default();
        next = at + 1;
        match name {
            _ if name.starts_with("!--") => next = find(at, "-->"),
            "/template" | "/svelte:head" => depth = depth.saturating_sub(1),
            "script" | "style" | "template" | "svelte:head" => {
                next = tag_end(text, at);
                if text[..next].ends_with("/>") {
                    continue;
                }
                if matches!(name, "template" | "svelte:head") {
                    depth += 1;
                    continue;
                }
                let body = next..find(next, &format!("</{name}"));
                next = body.end;
                if name == "script" && depth == 0 {
                    blocks.push((at..body.start, body));
                }
            }
            _ => {}
        }
    }
    blocks
}

/// Where the tag that starts at `start` ends. A quoted value may hold a `>`, as that of `generic` does.
fn tag_end(text: &str, start: usize) -> usize {
    let mut quote = None;
    let closes = |byte: u8| {
        match (quote, byte) {
            (None, b'"' | b'\'') => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
        quote.is_none() && byte == b'>'
    };
    text[start..].bytes().position(closes).map_or(text.len(), |at| start + at + 1)
}

fn attribute<'t>(tag: &'t str, name: &str) -> Option<&'t str> {
    let value = tag.split_whitespace().find_map(|word| word.strip_prefix(name)?.strip_prefix('='))?;
    value.split(['"', '\'', '>']).find(|part| !part.is_empty())
}
