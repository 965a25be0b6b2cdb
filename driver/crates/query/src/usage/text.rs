//! What the repo's text says of definitions that have no sign of a use in the graph.
//!
//! Wherever the name is written outside a comment, and the graph does not say which definition it means there, it may
//! mean this one. That covers templates and strings, and also code that a front end did not follow.

use graphify_index::{Coverage, Direction, Kind, Node, Occurrence, Occurrences, Result, Setting, Spelling, Visibility};
use graphify_search::split_words;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Verdict;
use crate::Query;
use crate::mentions::url;

/// A computed name's fixed start is at least this long.
const SHORTEST_START: usize = 3;

/// Where the names of some definitions are written.
pub(crate) struct Writings {
    pub(crate) found: Occurrences,
    numbers: FxHashMap<Spelling, usize>,
    /// For each spelling, its occurrences as places in `found`.
    places: Vec<Vec<(usize, usize)>>,
}

impl Writings {
    fn all(&self, spelling: &Spelling) -> impl Iterator<Item = (&str, &Occurrence)> + use<'_> {
        let places = self.numbers.get(spelling).map_or(&[][..], |&number| &self.places[number]);
        places.iter().map(|&(file, row)| (self.found.files[file].0.as_str(), &self.found.files[file].1[row]))
    }

    fn of(&self, spelling: &Spelling) -> impl Iterator<Item = (&str, &Occurrence)> {
        self.all(spelling).filter(|(_, row)| row.setting != Setting::Prose)
    }

    /// Where the very name of `node` is written, prose aside.
    pub(crate) fn of_name(&self, node: &Node) -> impl Iterator<Item = (&str, &Occurrence)> {
        self.all(&Spelling::Word(node.name.clone())).filter(|(_, row)| row.setting != Setting::Prose)
    }

    /// The occurrences that are worth listing for `node`: its name outside code, or a template's way of writing it.
    pub(crate) fn mentions_of(&self, node: &Node) -> impl Iterator<Item = (&str, &Occurrence)> {
        let own = word(node).into_iter().flat_map(|word| self.all(&Spelling::Word(word)));
        let others = aliases(node).into_iter().flat_map(|alias| self.all(&Spelling::Word(alias)));
        let own = own.filter(|(_, row)| row.setting != Setting::Code);
        own.chain(others.filter(|(_, row)| row.setting == Setting::Text && row.is_pointed))
    }
}

impl Query<'_> {
    /// Searches once for all the ways in which the names of `nodes` may be written.
    pub(crate) fn writings(&self, nodes: &[Node], coverage: Coverage) -> Result<Writings> {
        let (mut spellings, mut numbers) = (Vec::new(), FxHashMap::default());
        for node in nodes {
            let words = word(node).into_iter().chain(aliases(node)).map(Spelling::Word);
            let hints = starts(node).chain(file_name(node)).filter(|_| coverage == Coverage::StringsAndCode);
            for spelling in words.chain(hints) {
                numbers.entry(spelling).or_insert_with_key(|spelling| {
                    spellings.push(spelling.clone());
                    spellings.len() - 1
                });
            }
        }
        let found = self.graph.occurrences(&spellings, coverage, self.deadline.0)?;
        let mut places = vec![Vec::new(); spellings.len()];
        for (file, (_, rows)) in found.files.iter().enumerate() {
            rows.iter().enumerate().for_each(|(row, occurrence)| places[occurrence.spelling].push((file, row)));
        }
        Ok(Writings { found, numbers, places })
    }

    /// The verdict on a definition that [`Query::usage_by_edges`] left open, from `writings` that cover code.
    pub(crate) fn usage_by_text(&self, node: &Node, writings: &Writings) -> Result<Verdict> {
        let is_outside = |(path, row): &(&str, &Occurrence)| {
            *path != node.path || !(node.start_line..=node.end_line).contains(&row.line)
        };
        let site = |(path, row): (&str, &Occurrence)| self.viewpoint.site(path, row.line);
        let name = Spelling::Word(node.name.clone());
        let mut written = writings.of(&name).filter(is_outside).peekable();
        if written.peek().is_some() {
            let explained = self.explained_lines(node)?;
            if let Some(place) = written.find(|&(path, row)| !explained.contains(&(path.to_owned(), row.line))) {
                return Ok(Verdict::PossiblyUsed(format!("Its name is written at {}.", site(place))));
            }
        }
        for alias in aliases(node) {
            let spelling = Spelling::Word(alias);
            let mut written = writings.of(&spelling).filter(is_outside);
            if let Some(place) = written.find(|(_, row)| row.is_pointed || row.setting != Setting::Code) {
                return Ok(Verdict::PossiblyUsed(format!(
                    "It may be meant by `{}` at {}.",
                    spelling.text(),
                    site(place)
                )));
            }
        }
        for start in starts(node) {
            if let Some(place) = writings.of(&start).find(|(path, row)| row.is_pointed || *path == node.path) {
                return Ok(Verdict::PossiblyUsed(format!("Its name may be computed at {}.", site(place))));
            }
        }
        if let Some(file) = file_name(node)
            && let Some(place) = writings.of(&file).find(|(_, row)| row.setting != Setting::Code)
            && self.graph.links(node.id.file(), Direction::In)?.is_empty()
        {
            return Ok(Verdict::PossiblyUsed(format!("A tool may load its file, which {} names.", site(place))));
        }
        if let Some(class) = self.class_made_elsewhere(node)? {
            return Ok(Verdict::PossiblyUsed(format!("A library may make a {} and call it.", class.qualified)));
        }
        Ok(match writings.found.unsearched {
            0 if writings.found.unreadable.is_empty() => Verdict::Unused,
            0 => Verdict::PossiblyUsed(format!(
                "{} could not be searched.",
                self.viewpoint.path(&writings.found.unreadable[0])
            )),
            files => Verdict::PossiblyUsed(format!("Time ran out before {files} files were searched for its name.")),
        })
    }

    /// The lines on which the name of `node` is known to mean something: where a definition has it, or has an edge.
    pub(crate) fn explained_lines(&self, node: &Node) -> Result<FxHashSet<(String, u32)>> {
        let mut lines = FxHashSet::default();
        for namesake in self.graph.nodes_named(&node.name)?.into_iter().filter(|other| other.name == node.name) {
            // Where types match by shape, a call of an interface's method may reach any method of its name.
            let owner = namesake.parent.map(|parent| self.graph.node(parent)).transpose()?;
            let is_shape = owner.is_some_and(|owner| {
                matches!(owner.kind, Kind::Interface | Kind::Alias) || owner.signature.contains("Protocol")
            });
            if !is_shape || node.parent == Some(node.id.file()) && node.kind != Kind::Method {
                lines.extend(
                    self.graph.edges(namesake.id, Direction::In)?.into_iter().map(|edge| (edge.path, edge.line)),
                );
            }
            lines.insert((namesake.path, namesake.line));
        }
        Ok(lines)
    }
}

fn word(node: &Node) -> Option<String> {
    if node.kind == Kind::Route { url::word(node).map(str::to_owned) } else { Some(node.name.clone()) }
}

/// The name of the file that exports `node`, as a command line or a setting would give it: `data-source.ts`.
fn file_name(node: &Node) -> Option<Spelling> {
    let is_exported = node.parent == Some(node.id.file()) && node.visibility == Visibility::Exported;
    node.path
        .rsplit('/')
        .next()
        .filter(|name| is_exported && name.contains('.'))
        .map(|it| Spelling::Word(it.to_owned()))
}

/// The other words by which frameworks and templates name a definition.
fn aliases(node: &Node) -> Vec<String> {
    let name = node.name.as_str();
    let lower_first =
        |text: &str| text.chars().take(1).flat_map(char::to_lowercase).chain(text.chars().skip(1)).collect();
    let mut aliases: Vec<String> = Vec::new();
    if node.kind == Kind::Method {
        // `getTelephone` is `telephone` in a template, and Laravel calls `scopeVisible` as `visible`.
        let stems = ["get", "is", "set", "scope"].iter().filter_map(|prefix| name.strip_prefix(prefix));
        for stem in stems.filter(|stem| stem.starts_with(char::is_uppercase)) {
            aliases.push(lower_first(stem));
            // `getFullNameAttribute` is `full_name`.
            aliases.extend(stem.strip_suffix("Attribute").map(|stem| joined(stem, "_")));
        }
        // `user.name = x` calls `name=`.
        aliases.extend(name.strip_suffix('=').map(str::to_owned));
    } else if node.kind.is_type() || node.kind == Kind::Function {
        // `<user-card>` shows `UserCard`, and `[Audit]` applies `AuditAttribute`.
        aliases.extend(Some(joined(name, "-")).filter(|tag| tag.contains('-') && name.starts_with(char::is_uppercase)));
        aliases.extend(name.strip_suffix("Attribute").map(str::to_owned));
    }
    aliases.retain(|alias| !alias.is_empty());
    aliases
}

/// The words of a name in lower case, with `separator` between them.
fn joined(name: &str, separator: &str) -> String {
    split_words(name).map(|word| word.to_lowercase()).collect::<Vec<_>>().join(separator)
}

/// The starts from which a program may compute the name of a function: `visit_` for `visit_Call`, `handle` for `handleSave`.
fn starts(node: &Node) -> impl Iterator<Item = Spelling> {
    let name = if node.kind.is_callable() { node.name.as_str() } else { "" };
    let pairs = name.chars().zip(name.char_indices().skip(1));
    let joints = pairs.filter(|&(last, (_, next))| last == '_' || (last.is_lowercase() && next.is_uppercase()));
    joints.filter(|&(_, (at, _))| at >= SHORTEST_START).map(|(_, (at, _))| Spelling::Start(name[..at].to_owned()))
}
