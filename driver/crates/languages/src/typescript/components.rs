//! Vue and Svelte components.
//!
//! The file is read twice, each time with all else blanked so that offsets are the file's: its scripts as one module,
//! and then the expressions in its markup.

use super::markup::Markup;
use super::vocabulary::{COMPONENT, DEFAULT};
use super::{parse, read_script};
use graphify_facts::{Builder, DefId, ExprId, Head, Kind, Name, Reach, Relation, Space};
use oxc_span::SourceType;
use std::ops::Range;

pub(super) fn claims(extension: &str) -> Option<&'static str> {
    ["vue", "svelte"].into_iter().find(|&known| known == extension)
}

pub(super) fn read(builder: &mut Builder<'_>, text: &str, is_vue: bool) {
    let (code, source_type) = scripts(builder, text);
    read_script(builder, &code, source_type);
    if !builder.facts().entries.iter().any(|entry| (entry.scope, entry.name) == (DefId::FILE, DEFAULT)) {
        let component = rendering(builder);
        builder.import(DEFAULT, component, Reach::Outside);
    }

    let markup = Markup::of(text, is_vue);
    let file = builder.def(DefId::FILE);
    builder.open(Head::anonymous(Kind::Module, 0));
    // With the options API, markup sees the members of the instance.
    let instance = builder.imported(file, "default");
    builder.import(Name::GLOB, instance, Reach::Inside);
    // What one element binds is taken to hide its namesakes in all the markup.
    for pattern in markup.patterns {
        let names = text[pattern].split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '$'));
        names.filter(|name| !name.is_empty()).for_each(|name| builder.declare(name, ExprId::UNKNOWN));
    }
    markup.tags.into_iter().for_each(|tag| element(builder, &text[tag.clone()], tag.start, is_vue));
    read_script(builder, &expressions(text, markup.expressions, source_type), source_type);
    builder.close();
}

/// The function that an element calls to use this file as a component. Its node is the file's.
pub(super) fn rendering(builder: &mut Builder<'_>) -> ExprId {
    let function = builder.open(Head::anonymous(Kind::Function, 0));
    builder.def_mut(function).node = Some(DefId::FILE);
    builder.close()
}

/// An element calls its component, unless it is the host's own.
fn element(builder: &mut Builder<'_>, tag: &str, at: usize, is_vue: bool) {
    let path = match tag {
        _ if is_vue && tag.contains('-') => tag.split('-').map(capitalised).collect(),
        _ if tag.starts_with(char::is_uppercase) || tag.contains('.') => tag.to_owned(),
        _ => return,
    };
    let mut names = path.split('.');
    let first = builder.name(names.next().unwrap_or_default(), Space::VALUE);
    let component = names.fold(first, |of, name| builder.member(of, name, Space::VALUE));
    builder.call(component, &[], at as u32);
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// One array of the expressions in `ranges`, each at its own offset. Those that do not parse are left out.
fn expressions(text: &str, ranges: Vec<Range<usize>>, source_type: SourceType) -> String {
    let mut code = String::from("[");
    let is_valid = |source: &str| parse::is_valid(&format!("[{source},]"), source_type);
    for range in ranges {
        let whole = &text[range.clone()];
        // An event's handler may be several statements.
        let parts = if is_valid(whole) { 1 } else { usize::MAX };
        let mut at = range.start;
        for part in whole.splitn(parts, ';') {
            if let Some(gap) = at.checked_sub(code.len()).filter(|_| parts == 1 || is_valid(part)) {
                code.extend([&" ".repeat(gap), part, ","]);
            }
            at += part.len() + 1;
        }
    }
    code + "]"
}

/// A component's text with all but its scripts blanked, and the language of those.
fn scripts(builder: &mut Builder<'_>, text: &str) -> (String, SourceType) {
    let file = builder.def_mut(DefId::FILE);
    file.flags |= COMPONENT;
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
pub(super) fn tag_end(text: &str, start: usize) -> usize {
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

pub(super) fn attribute<'t>(tag: &'t str, name: &str) -> Option<&'t str> {
    let value = tag.split_whitespace().find_map(|word| word.strip_prefix(name)?.strip_prefix('='))?;
    value.split(['"', '\'', '>']).find(|part| !part.is_empty())
}
