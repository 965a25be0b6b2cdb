//! The groups of files that import each other, each with one of its shortest rounds.

use std::cmp::Reverse;
use std::collections::VecDeque;

use graphify_api::ImportCycle;
use graphify_index::{Import, Result};
use rustc_hash::{FxHashMap, FxHashSet};

use super::scope::Scope;
use crate::Query;

/// The files by number, and for each the imports that leave it and that lead to it, with the file at the other end.
struct Imports<'a> {
    paths: Vec<&'a str>,
    outgoing: Vec<Vec<(usize, &'a Import)>>,
    incoming: Vec<Vec<usize>>,
}

impl Query<'_> {
    /// The cycles that have a file in the scope, the largest group first.
    pub(crate) fn import_cycles(&self, scope: &Scope) -> Result<Vec<ImportCycle>> {
        let mut all = self.graph.imports()?;
        all.retain(|import| !declares_inner_module(import));
        let imports = Imports::new(&all);
        let mut cycles = Vec::new();
        for group in imports.groups().into_iter().filter(|group| group.len() > 1) {
            let starts = group.iter().filter(|&&file| scope.has_file(imports.paths[file]));
            let Some(&start) = starts.min_by_key(|&&file| imports.paths[file]) else { continue };
            let round = imports.round(start, &group.iter().copied().collect());
            let sites = round.iter().map(|import| self.viewpoint.site(&import.importer, import.line));
            cycles.push(ImportCycle { files: group.len(), imports: sites.collect() });
        }
        cycles.sort_by(|a, b| (Reverse(a.files), &a.imports).cmp(&(Reverse(b.files), &b.imports)));
        Ok(cycles)
    }
}

/// A Rust module and those inside it are one unit: `mod a;` in `lib.rs` and `use super::T` in `a.rs` are no cycle.
fn declares_inner_module(Import { importer, imported, .. }: &Import) -> bool {
    let Some(module) = importer.strip_suffix(".rs") else { return false };
    match module.rsplit_once('/').unwrap_or(("", module)) {
        ("", "mod" | "lib" | "main") => true,
        (folder, "mod" | "lib" | "main") => imported.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/')),
        _ => imported.strip_prefix(module).is_some_and(|rest| rest.starts_with('/')),
    }
}

impl<'a> Imports<'a> {
    fn new(all: &'a [Import]) -> Self {
        let mut imports = Self { paths: Vec::new(), outgoing: Vec::new(), incoming: Vec::new() };
        let mut numbers = FxHashMap::default();
        for import in all {
            let [from, to] = [&import.importer, &import.imported].map(|path| {
                *numbers.entry(path).or_insert_with(|| {
                    imports.paths.push(path);
                    imports.outgoing.push(Vec::new());
                    imports.incoming.push(Vec::new());
                    imports.paths.len() - 1
                })
            });
            imports.outgoing[from].push((to, import));
            imports.incoming[to].push(from);
        }
        imports
    }

    /// The strongly connected components, by Kosaraju's two passes.
    fn groups(&self) -> Vec<Vec<usize>> {
        let (mut is_open, mut finished) = (vec![false; self.paths.len()], Vec::new());
        for root in 0..self.paths.len() {
            let mut stack = Vec::from_iter((!std::mem::replace(&mut is_open[root], true)).then_some((root, 0)));
            while let Some((file, next)) = stack.pop() {
                let Some(&(imported, _)) = self.outgoing[file].get(next) else {
                    finished.push(file);
                    continue;
                };
                stack.push((file, next + 1));
                stack.extend((!std::mem::replace(&mut is_open[imported], true)).then_some((imported, 0)));
            }
        }
        let mut groups = Vec::new();
        for root in finished.into_iter().rev() {
            let mut group = Vec::from_iter(std::mem::take(&mut is_open[root]).then_some(root));
            let mut next = 0;
            while let Some(&file) = group.get(next) {
                group.extend(self.incoming[file].iter().filter(|&&importer| std::mem::take(&mut is_open[importer])));
                next += 1;
            }
            groups.push(group);
        }
        groups
    }

    /// The fewest imports that lead from `start` back to it within its `group`.
    fn round(&self, start: usize, group: &FxHashSet<usize>) -> Vec<&'a Import> {
        let (mut came_by, mut waiting) = (FxHashMap::default(), VecDeque::from([start]));
        while let Some(file) = waiting.pop_front().filter(|_| !came_by.contains_key(&start)) {
            for &(imported, import) in self.outgoing[file].iter().filter(|(imported, _)| group.contains(imported)) {
                came_by.entry(imported).or_insert_with(|| {
                    waiting.push_back(imported);
                    (file, import)
                });
            }
        }
        let back = |&(file, _): &(usize, &'a Import)| came_by.get(&file).copied().filter(|_| file != start);
        let mut round: Vec<_> =
            std::iter::successors(came_by.get(&start).copied(), back).map(|(_, import)| import).collect();
        round.reverse();
        round
    }
}
