//! ERB templates, respelled as the Ruby in them. Every byte keeps its place, so lines are the template's own.

use crate::shared::rewrite::Rewrite;

/// `<p><%= name %></p>` becomes `       name ;     `.
pub(super) fn code_of(template: &str) -> String {
    let (mut code, mut at) = (Rewrite::of(template), 0);
    while let Some(open) = template[at..].find("<%").map(|found| at + found) {
        let inside = &template[open + 2..];
        // `<%%` prints `<%`.
        if inside.starts_with('%') {
            code.blank(at..open + 3);
            at = open + 3;
            continue;
        }
        let tag = inside.find("%>").map_or(inside, |end| &inside[..end]);
        let close = open + 2 + tag.len();
        let written = if tag.starts_with('#') { "" } else { tag.trim_start_matches(['=', '-']) };
        let start = close - written.len();
        code.blank(at..start);
        at = template.len().min(close + 2);
        code.blank(start + before_comment(written.trim_end_matches('-'))..at);
        code.put(close, ";");
    }
    code.blank(at..template.len());
    code.finish()
}

/// The length of a tag's code without a comment on its last line, which would hide the tags that follow it there.
fn before_comment(code: &str) -> usize {
    let start = code.rfind('\n').map_or(0, |at| at + 1);
    let (mut quote, mut before) = (None, ' ');
    for (at, mark) in code[start..].char_indices() {
        match (mark, quote) {
            _ if before == '\\' => {}
            ('#', None) if before.is_whitespace() && !code[start + at..].starts_with("#{") => return start + at,
            ('"' | '\'', None) => quote = Some(mark),
            _ if quote == Some(mark) => quote = None,
            _ => {}
        }
        before = mark;
    }
    code.len()
}
