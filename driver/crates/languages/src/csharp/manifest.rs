//! Project files: the folder that each one marks, and its `<Using>` items.

use super::namespaces::folders;
use super::vocabulary::FAMILY;
use graphify_facts::{Builder, Expr, ExprId, Extraction, Name, Space};

pub fn read(mut b: Builder<'_>, path: &str, text: &str) -> Extraction {
    let folder = folders(path).next().unwrap_or_default();
    b.publish(folder, Name::EXISTS, Space::ALL, ExprId::UNKNOWN);
    for using in usings(text) {
        let Some(path) = attribute(using, "Include") else { continue };
        let root = b.intern(Expr::Namespace(FAMILY));
        let target = path.split('.').fold(root, |of, name| b.member(of, name, Space::TYPE));
        let is_static = attribute(using, "Static").is_some_and(|value| value.eq_ignore_ascii_case("true"));
        let name = attribute(using, "Alias").map_or(Name::GLOB, Name::of);
        b.publish(folder, name, if is_static { Space::ALL } else { Space::TYPE }, target);
    }
    b.finish_config()
}

/// The attributes of each `<Using>` that is not commented out.
fn usings(text: &str) -> impl Iterator<Item = &str> {
    let live = text.split("-->").filter_map(|part| part.split("<!--").next());
    let tags = live.flat_map(|part| part.split('<')).filter_map(|tag| tag.strip_prefix("Using"));
    tags.filter(|attributes| attributes.starts_with(char::is_whitespace))
}

fn attribute<'t>(mut attributes: &'t str, wanted: &str) -> Option<&'t str> {
    loop {
        let (name, rest) = attributes.split_once('=')?;
        let quote = rest.trim_start().chars().next()?;
        let (value, rest) = rest.trim_start().strip_prefix(quote)?.split_once(quote)?;
        if name.trim() == wanted {
            return Some(value.trim());
        }
        attributes = rest;
    }
}
