//! Project files: the folder that each one marks, its root namespace, its packages and its `<Using>` items.

use super::namespaces::folders;
use super::vocabulary::FAMILY;
use crate::shared::paths;
use graphify_facts::{Builder, Expr, ExprId, Extraction, Name, Space};

/// The files that MSBuild reads into every project below them.
pub const SHARED: &[&str] = &["Directory.Build.props", "Directory.Build.targets"];
/// The child of a folder in which the usings of those files are published.
pub const INHERITED: Name = Name::fixed("<inherited usings>");

pub fn read(mut b: Builder<'_>, path: &str, text: &str) -> Extraction {
    let mut folder = folders(path).next().unwrap_or_default();
    if SHARED.contains(&paths::file_name(path)) {
        folder = folder.child(INHERITED);
    } else {
        b.publish(folder, Name::EXISTS, Space::ALL, ExprId::UNKNOWN);
        let written = tags(text, "RootNamespace").find_map(|tag| tag.strip_prefix('>')).filter(|it| !it.contains('$'));
        b.manifest(&written.unwrap_or(paths::stem(path)).trim().replace([' ', '-'], "_"));
    }
    let references = ["PackageReference", "FrameworkReference"].into_iter().flat_map(|name| tags(text, name));
    references.filter_map(|tag| attribute(tag, "Include")).for_each(|package| b.uses(package));
    if tags(text, "Project").filter_map(|tag| attribute(tag, "Sdk")).any(|sdk| sdk.starts_with("Microsoft.NET.Sdk.")) {
        b.uses(super::aspnet::PACKAGE);
    }
    for using in tags(text, "Using") {
        let Some(path) = attribute(using, "Include") else { continue };
        b.uses(path);
        let root = b.intern(Expr::Namespace(FAMILY));
        let target = path.split('.').fold(root, |of, name| b.member(of, name, Space::TYPE));
        let is_static = attribute(using, "Static").is_some_and(|value| value.eq_ignore_ascii_case("true"));
        let name = attribute(using, "Alias").map_or(Name::GLOB, Name::of);
        b.publish(folder, name, if is_static { Space::ALL } else { Space::TYPE }, target);
    }
    b.finish_config()
}

/// What follows the name in each such tag that is not commented out, up to the next tag.
fn tags<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = &'t str> {
    let live = text.split("-->").filter_map(|part| part.split("<!--").next());
    let tags = live.flat_map(|part| part.split('<')).filter_map(move |tag| tag.strip_prefix(name));
    tags.filter(|rest| rest.starts_with(|c: char| c.is_whitespace() || c == '>'))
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
