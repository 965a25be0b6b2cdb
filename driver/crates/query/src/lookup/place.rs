//! Names that start with a file: `path`, `path:line`, `path:start-end` and `path::symbol`, which ids also are.

use graphify_index::{Kind, Node, Result};

use super::{narrow, rank, symbol};
use crate::Query;

impl Query<'_> {
    /// The file with this path, or else the files whose paths end with it.
    pub(super) fn files(&self, written: &str) -> Result<Vec<Node>> {
        // A backslash or an id's escape may also be part of a file's real name.
        let unescaped = written.replace("%3A", ":").replace("%25", "%");
        for spelling in [written, &unescaped, &written.replace('\\', "/")] {
            let path = spelling.trim_start_matches("./");
            let mut files = self.graph.nodes_named(path.rsplit('/').next().unwrap_or(path))?;
            files.retain(|node| node.kind == Kind::File);
            if let Some(exact) = self.viewpoint.readings(path).find_map(|path| files.iter().find(|f| f.path == path)) {
                return Ok(vec![exact.clone()]);
            }
            let ending = format!("/{}", path.to_lowercase());
            files.retain(|file| format!("/{}", file.path.to_lowercase()).ends_with(&ending));
            if !files.is_empty() {
                narrow(&mut files, |file| file.path.ends_with(path));
                rank(&mut files, |_| false);
                return Ok(files);
            }
        }
        Ok(Vec::new())
    }

    /// The innermost definition around the given lines of each matching file. `None` if `name` is not such a place.
    pub(super) fn at_place(&self, name: &str) -> Result<Option<Vec<Node>>> {
        let Some((path, start, end)) = split_place(name) else { return Ok(None) };
        let files = self.files(path)?;
        let mut found = Vec::new();
        for file in &files {
            let mut around = self.graph.nodes_in_file(&file.path)?;
            around.retain(|node| node.start_line <= start && end.min(file.end_line).max(start) <= node.end_line);
            narrow(&mut around, |node| node.kind != Kind::File);
            // A route owns no lines, so only its very `at` means it: `routes.rb:12-12`.
            if name.ends_with(&format!(":{start}-{start}")) && around.iter().all(|node| node.start_line < node.end_line)
            {
                let routes = self.graph.nodes_of(file.id.file_id())?.into_iter();
                around.extend(routes.filter(|node| node.kind == Kind::Route && node.line == start));
            }
            // Several definitions can share their lines, and then the place means each of them.
            let shortest = around.iter().map(|node| node.end_line - node.start_line).min();
            found.extend(around.into_iter().filter(|node| Some(node.end_line - node.start_line) == shortest));
        }
        Ok((!files.is_empty()).then_some(found))
    }

    /// The definitions that `path::symbol` means.
    pub(super) fn in_file(&self, name: &str) -> Result<Vec<Node>> {
        let Some((path, symbol)) = name.split_once("::").or_else(|| name.split_once(':')) else {
            return Ok(Vec::new());
        };
        let mut nodes = Vec::new();
        for file in self.files(path)? {
            nodes.extend(self.graph.nodes_of(file.id.file_id())?);
        }
        if let Some(route) = nodes.iter().find(|node| node.kind == Kind::Route && node.name == symbol) {
            return Ok(vec![route.clone()]);
        }
        // An overload's id means that overload alone.
        if let Some(overload) = nodes.iter().find(|node| node.overload > 0 && node.export_id() == name) {
            return Ok(vec![overload.clone()]);
        }
        // A test runner adds the parameters: `test_add[1-2]`.
        let is_spelled_out = nodes.iter().any(|node| node.qualified == symbol);
        let plain = symbol.split_once('[').filter(|(name, _)| !is_spelled_out && name.ends_with(char::is_alphanumeric));
        let dotted = symbol::dotted(plain.map_or(symbol, |(name, _)| name));
        let mut found = symbol::matching(nodes, &dotted);
        narrow(&mut found, |node| node.qualified == dotted);
        found.sort_by_cached_key(|node| node.export_id() != name);
        Ok(found)
    }
}

/// Splits `path:12`, `path:12-20`, a link's `path#L12-L20`, or a compiler's `path:12:5` or `path(12,5)` into the path
/// and its first and last line.
fn split_place(name: &str) -> Option<(&str, u32, u32)> {
    if let Some((path, position)) = name.strip_suffix(')').and_then(|name| name.rsplit_once('(')) {
        let line = line_number(position.split(',').next()?)?;
        return Some((path, line, line));
    }
    let split = |text| {
        let (path, lines) = str::rsplit_once(text, [':', '#'])?;
        let (start, end) = lines.split_once('-').unwrap_or((lines, lines));
        Some((path, line_number(start)?, line_number(end)?))
    };
    let place = split(name)?;
    split(place.0).or(Some(place))
}

fn line_number(text: &str) -> Option<u32> {
    text.strip_prefix('L').unwrap_or(text).parse().ok()
}
