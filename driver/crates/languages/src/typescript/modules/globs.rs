//! Imports of every file that a pattern matches, such as `import.meta.glob("./levels/*.js")`.

use super::{FOLDERS, Locator, is_relative};
use crate::shared::paths::{join, parent};
use crate::typescript::manifest::Aliased;
use graphify_facts::Name;
use graphify_resolve::Located;

/// The specifier for a glob: the pattern on one line, and the patterns that it leaves out on the next ones.
pub(in crate::typescript) fn specifier(pattern: &str, excluded: &[&str]) -> String {
    format!("{pattern}\n{}", excluded.join("\n"))
}

pub(super) fn parts(specifier: &str) -> Option<(&str, std::str::Lines<'_>)> {
    specifier.split_once('\n').map(|(pattern, excluded)| (pattern, excluded.lines()))
}

pub(super) fn matches(pattern: &str, path: &str) -> bool {
    pattern == path || (fast_glob::validate(pattern).is_ok() && fast_glob::glob_match(pattern, path))
}

impl Locator<'_> {
    pub(super) fn glob<'p>(&self, pattern: &str, excluded: impl Iterator<Item = &'p str>) -> Located {
        let Some(pattern) = self.rooted(pattern) else { return Located::Missing };
        let excluded: Vec<_> = excluded.filter_map(|pattern| self.rooted(pattern)).collect();
        let folder = parent(pattern.split(['*', '?', '{', '[']).next().unwrap_or_default());
        let mut files = self.files.publishers(FOLDERS, Name::of(folder));
        files.retain(|&file| {
            let path = self.files.path(file);
            path != self.from && matches(&pattern, path) && !excluded.iter().any(|pattern| matches(pattern, path))
        });
        if files.is_empty() { Located::External } else { Located::Files(files.into()) }
    }

    /// A pattern as it reads from the repo's root. It starts at the importer, with an alias, or anywhere.
    fn rooted(&self, pattern: &str) -> Option<String> {
        if is_relative(pattern) {
            // Next.js and SvelteKit have folders such as `[id]`.
            return join(&parent(self.from).replace('[', "\\["), pattern);
        }
        if pattern.starts_with("**") {
            return Some(pattern.to_owned());
        }
        let aliased = self.alias_targets(pattern).into_iter().find_map(|target| match target {
            Aliased::Path(path) => Some(path),
            _ => None,
        });
        aliased.or_else(|| self.mapped_by_compiler(pattern).into_iter().next())
    }
}
