//! `mod`, `use` and `extern crate`.

use super::vocabulary::{ALIASES, CHILD_FILES, IMPORTED, INNER_GLOB, MACROS, Operation, Specifier};
use super::walker::{Item, Walker, identifier, is_capitalised};
use crate::shared::paths;
use crate::shared::syntax::Node;
use crate::shared::walk::Walk;
use graphify_facts::{DefId, Entry, ExprId, Kind, Name, Reach, Relation, Space};

/// The part of a `use` tree that leads to a branch.
#[derive(Clone, Copy)]
struct Prefix<'t> {
    value: Option<ExprId>,
    first: &'t str,
    last: &'t str,
    reach: Reach,
}

impl Prefix<'_> {
    fn relation(self, if_private: Relation) -> Relation {
        if self.reach.outside() { Relation::ReExports } else { if_private }
    }
}

impl Walker<'_> {
    pub fn module(&mut self, item: Item<'_, '_>) {
        let Some(name) = item.node.field("name") else { return };
        let written: Vec<_> = item.attribute_texts().filter_map(path_attribute).collect();
        if let Some(body) = item.node.field("body") {
            self.open_item(item, item.head(Kind::Module, identifier(name), name.start()).space(Space::TYPE));
            self.module_doc(body.start() + 1);
            self.folders.push(written.first().map_or(identifier(name), |path| path).to_owned());
            self.statements(body, ExprId::UNKNOWN);
            self.folders.pop();
            self.b.close();
            return;
        }
        let reach = self.reach(item.node);
        for path in &written {
            let folders = if self.folders.is_empty() { vec![paths::parent(self.path).into()] } else { self.homes() };
            self.load(name, reach, folders.iter().filter_map(|folder| paths::join(folder, path)).collect());
        }
        if !item.attribute_texts().any(|text| text.starts_with("path")) {
            let files = [format!("{}.rs", identifier(name)), format!("{}/mod.rs", identifier(name))];
            let homes = self.homes();
            let candidates = homes.iter().flat_map(|home| files.iter().filter_map(|file| paths::join(home, file)));
            self.load(name, reach, candidates.collect());
        }
    }

    /// The folders in which the current module's children may be, the likelier first.
    ///
    /// They are beside a file that is a crate's root or is loaded by `#[path]`, which the file itself does not show.
    fn homes(&self) -> Vec<String> {
        let (beside, stem) = (paths::parent(self.path), paths::stem(self.path));
        let own = (!matches!(stem, "mod" | "lib" | "main")).then(|| paths::join(beside, stem)).flatten();
        let inline = self.folders.join("/");
        own.as_deref().into_iter().chain([beside]).filter_map(|home| paths::join(home, &inline)).collect()
    }

    fn load(&mut self, name: Node<'_>, reach: Reach, mut candidates: Vec<String>) {
        candidates.retain(|path| path != self.path);
        let module = self.b.module(&Specifier::File(&candidates.join("\n")).write());
        self.b.bind(Entry { reach, ..self.b.entry(Name::of(identifier(name)), Space::TYPE, module) });
        self.b.site(Relation::Imports, module, name.start());
        for path in candidates {
            self.b.publish(CHILD_FILES, Name::of(&path), Space::TYPE, module);
        }
    }

    pub fn extern_crate(&mut self, item: Item<'_, '_>) {
        let Some(name) = item.node.field("name") else { return };
        let value = if name.text() == "self" { self.crate_root } else { self.extern_path(identifier(name)) };
        let bound = Name::of(identifier(item.node.field("alias").unwrap_or(name)));
        self.b.bind(self.b.entry(bound, Space::TYPE, value));
        self.b.site(Relation::Imports, value, name.start());
        if item.attribute_texts().any(|text| text.starts_with("macro_use")) {
            self.b.publish(MACROS, Name::GLOB, Space::MACRO, value);
        }
    }

    /// What a path that starts with `::name` starts from.
    pub fn extern_path(&mut self, name: &str) -> ExprId {
        let name = self.operand(name);
        self.b.op(Operation::Extern, &[name])
    }

    pub fn use_declaration(&mut self, node: Node<'_>) {
        if let Some(tree) = node.field("argument") {
            self.use_tree(tree, Prefix { value: None, first: "", last: "", reach: self.reach(node) });
        }
    }

    fn use_tree<'t>(&mut self, tree: Node<'t>, prefix: Prefix<'t>) {
        self.nested(tree.start(), |walker| {
            match tree.kind() {
                "use_list" => tree.children().for_each(|branch| walker.use_tree(branch, prefix)),
                "scoped_use_list" => {
                    let prefix = walker.extend(prefix, tree.field("path"));
                    tree.field("list").into_iter().for_each(|list| walker.use_tree(list, prefix));
                }
                "use_wildcard" => {
                    let prefix = walker.extend(prefix, tree.first());
                    walker.use_glob(prefix, tree.start());
                }
                "use_as_clause" => walker.use_name(prefix, tree.field("path").unwrap_or(tree), tree.field("alias")),
                _ => walker.use_name(prefix, tree, None),
            }
            ExprId::NOTHING
        });
    }

    fn extend<'t>(&mut self, mut prefix: Prefix<'t>, path: Option<Node<'t>>) -> Prefix<'t> {
        let mut segments: Vec<_> = std::iter::successors(path, |path| path.field("path")).collect();
        while let Some(segment) = segments.pop() {
            let name = segment.field("name").unwrap_or(segment);
            let value = match prefix.value {
                Some(of) => self.segment(of, name, Space::TYPE),
                None => {
                    prefix.first = identifier(name);
                    self.uses(prefix.first);
                    self.path(segment, Space::TYPE)
                }
            };
            prefix = Prefix { value: Some(value), last: identifier(name), ..prefix };
        }
        prefix
    }

    fn use_glob(&mut self, prefix: Prefix<'_>, at: u32) {
        let Some(source) = prefix.value else { return };
        self.b.import(Name::GLOB, source, prefix.reach);
        self.b.site(prefix.relation(Relation::Imports), source, at);
        if !is_capitalised(prefix.last) {
            self.b.import(INNER_GLOB, source, Reach::Nowhere);
            self.note_in_file(Name::GLOB, source);
        }
    }

    fn use_name<'t>(&mut self, prefix: Prefix<'t>, path: Node<'t>, alias: Option<Node<'t>>) {
        let prefix = self.extend(prefix, path.field("path"));
        let last = path.field("name").unwrap_or(path);
        let (name, value, space) = match (prefix.value, last.text()) {
            (Some(of), "self") => (prefix.last, of, Space::TYPE),
            (Some(of), "super") => ("super", self.segment(of, last, Space::TYPE), Space::TYPE),
            (Some(of), _) => (identifier(last), self.b.imported(of, identifier(last)), Space::ALL),
            (None, _) => (identifier(last), self.path(path, Space::ALL), Space::ALL),
        };
        self.b.site(prefix.relation(Relation::ImportsFrom), value, last.start());
        if is_capitalised(name) {
            self.note_import(Name::of(name));
        }
        let bound = alias.map_or(name, identifier);
        // An import must not hide the name that its own path starts with.
        let (space, reach) = match prefix.value {
            None if bound == name => (space, Reach::Outside),
            Some(_) if bound == prefix.first && space == Space::TYPE => (space, Reach::Outside),
            Some(_) if bound == prefix.first => (Space::VALUE | Space::MACRO, prefix.reach),
            _ => (space, prefix.reach),
        };
        if bound != "_" && (reach != Reach::Outside || prefix.reach.outside()) {
            self.b.bind(Entry { reach, ..self.b.entry(Name::of(bound), space, value) });
            self.note_alias(name, bound);
        }
    }

    /// Records another name of a type, since an impl may be written for that.
    pub fn note_alias(&mut self, name: &str, alias: &str) {
        if name != alias && is_capitalised(name) {
            let alias = self.operand(alias);
            self.b.publish(ALIASES, Name::of(name), Space::ALL, alias);
        }
    }

    /// Records that the methods of a trait called `name` can be called in this file.
    pub fn note_import(&mut self, name: Name) {
        self.note_in_file(name, ExprId::UNKNOWN);
    }

    fn note_in_file(&mut self, imported: Name, source: ExprId) {
        let entry = self.b.entry(IMPORTED.child(imported), Space::TYPE, source);
        self.b.bind(Entry { scope: DefId::FILE, reach: Reach::Nowhere, ..entry });
    }
}

/// The path in `path = "..."` or `cfg_attr(.., path = "...")`.
fn path_attribute(text: &str) -> Option<&str> {
    let (before, after) = text.rsplit_once('=')?;
    let is_path = before.rsplit(',').next()?.trim() == "path";
    after.split('"').nth(1).filter(|_| is_path)
}
