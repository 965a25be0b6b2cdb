//! The code that names a changed template or data file, directly or through the templates that include it.
//!
//! `templates/shop/cart.html` is named by `"shop/cart.html"`, `"shop/cart"` and `"shop.cart"`, and not by `"blog/cart.html"`.

use graphify_index::{Coverage, Node, Result, Setting, Spelling};
use rustc_hash::FxHashSet;

use crate::Query;
use crate::sources::Sources;

const TEMPLATE_FOLDERS: &[&str] = &["template", "templates", "views", "Views"];
const CODE_EXTENSIONS: &[&str] =
    &["cs", "go", "java", "js", "jsx", "kt", "py", "rb", "rs", "swift", "ts", "tsx", "vue"];
/// How many templates deep an inclusion is followed.
const ROUNDS: usize = 4;

pub(crate) fn is_template(path: &str) -> bool {
    let extension = path.rsplit('.').next().unwrap_or_default();
    path.split('/').any(|folder| TEMPLATE_FOLDERS.contains(&folder)) && !CODE_EXTENSIONS.contains(&extension)
}

impl Query<'_> {
    /// The definitions with a string that names one of the files at `paths`.
    pub(super) fn readers_of<'p>(&self, paths: impl Iterator<Item = &'p String>) -> Result<Vec<Node>> {
        let mut seen = FxHashSet::default();
        let mut round: Vec<String> = paths.filter(|&path| seen.insert(path.clone())).cloned().collect();
        let (mut readers, mut sources) = (Vec::new(), Sources::new(&self.graph));
        for _ in 0..ROUNDS {
            round.retain(|path| !stem(path).is_empty());
            let spellings: Vec<_> = round.iter().map(|path| Spelling::Word(stem(path).to_owned())).collect();
            let mut includers = Vec::new();
            for (path, mut rows) in self.graph.occurrences(&spellings, Coverage::Strings, self.deadline.0)?.files {
                rows.retain(|row| {
                    let is_run = row.setting == Setting::String || is_template(&path);
                    is_run && sources.line(&path, row.line).is_some_and(|line| names_file(&line, &round[row.spelling]))
                });
                let Some(last) = rows.last() else { continue };
                let nodes = self.graph.nodes_in_file(&path)?;
                let owners = Node::line_owners(&nodes, last.line as usize);
                readers.extend(rows.iter().filter_map(|row| nodes.get(owners[row.line as usize - 1])).cloned());
                includers.extend((is_template(&path) && seen.insert(path.clone())).then_some(path));
            }
            round = includers;
        }
        Ok(readers)
    }
}

/// `form` for `views/stories/_form.html.erb`, which Rails renders as `"stories/form"`.
fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    let stem = name.split('.').next().unwrap_or(name);
    stem.strip_prefix('_').filter(|_| name.ends_with(".erb")).unwrap_or(stem)
}

/// Whether a line has the end of `path` as a word. Only a template may go without its extension, in quotes.
fn names_file(line: &str, path: &str) -> bool {
    let ends =
        |whole: &str, end: &str| whole.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'));
    let mut words = line.split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c));
    if words.any(|word| word.contains('.') && ends(path, word.trim_start_matches(['.', '/']))) {
        return true;
    }
    let view = format!("{}/{}", path.rsplit_once('/').unwrap_or_default().0, stem(path));
    let is_whole_name = |name: &str| {
        let above = view.strip_suffix(name).and_then(|rest| rest.strip_suffix('/')).unwrap_or_default();
        ends(&view, name)
            && (name.contains('/') || above.split('/').rev().take(2).any(|it| TEMPLATE_FOLDERS.contains(&it)))
    };
    is_template(path) && line.split(['"', '\'']).skip(1).any(|quoted| is_whole_name(&quoted.replace('.', "/")))
}
