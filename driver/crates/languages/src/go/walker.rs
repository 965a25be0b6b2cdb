//! The state of the walk over one file, its package clause and imports, and how names are declared and found.

use super::constraints::{EVERYWHERE, platforms};
use super::modules::is_hosted;
use super::rewrite::rewrite;
use super::vocabulary::{COMMAND_FILES, DOT_IMPORTS, FILES, IMPORT, UNNAMED_IMPORTS};
use super::vocabulary::{folder_namespace, likely_name};
use crate::shared::paths;
use crate::shared::syntax::{Grammar, Node};
use crate::shared::walk::Walk;
use graphify_facts::{Builder, DefId, Expr, ExprId, Extraction, Flags, Head, Kind, Name, Reach, Space};
use rustc_hash::{FxHashMap, FxHashSet};

/// How the paths of the standard library's packages start. A module of the repo's may name no host either.
#[rustfmt::skip]
const STANDARD_ROOTS: &[&str] = &[
    "archive", "bufio", "bytes", "cmp", "compress", "container", "context", "crypto", "database", "debug", "embed",
    "encoding", "errors", "expvar", "flag", "fmt", "go", "hash", "html", "image", "io", "iter", "log", "maps", "math",
    "mime", "net", "os", "path", "reflect", "regexp", "runtime", "slices", "sort", "strconv", "strings", "sync",
    "syscall", "testing", "text", "time", "unicode", "unsafe",
];

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_go::LANGUAGE.into());

pub struct Walker<'s> {
    pub b: Builder<'s>,
    path: &'s str,
    text: &'s str,
    /// The namespace of the file's package.
    pub package: Name,
    /// The number of the innermost block, and how many blocks there have been.
    block: u32,
    blocks: u32,
    /// The variables of each block. `:=` assigns to these, and hides only those of other blocks.
    variables: FxHashSet<(u32, Name)>,
    /// By the name that each most likely goes by.
    pub imports: FxHashMap<Name, Import>,
    /// The names of the fields of the file's structs, in order.
    pub layouts: FxHashMap<Name, Vec<Name>>,
    /// What is published as handed out already, by its name and its taker's.
    pub handed_out: FxHashSet<(Name, Name)>,
    pub is_command: bool,
    /// Whether a directive in the file may give a function to other code.
    pub has_links: bool,
}

#[derive(Clone, Copy)]
pub struct Import {
    package: ExprId,
    pub is_standard: bool,
}

pub fn read<'s>(mut b: Builder<'s>, path: &'s str, text: &'s str) -> Extraction {
    let mut repaired = String::new();
    let Some(tree) = GRAMMAR.parse_repaired(text, rewrite, &mut repaired, &mut b) else { return b.finish() };
    // A file with no package clause is a package of its own.
    let package = folder_namespace(path);
    b.follow_values();
    let has_links = text.contains("//export ") || text.contains("//go:linkname ");
    let (variables, imports, layouts, handed_out) = Default::default();
    let mut walker = Walker {
        b,
        path,
        text,
        package,
        block: 0,
        blocks: 0,
        variables,
        imports,
        layouts,
        handed_out,
        is_command: false,
        has_links,
    };
    walker.statements(tree.root());
    walker.b.finish()
}

/// The specs of a declaration, whether or not parentheses group them.
pub fn specs(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    declaration.first().filter(|first| first.kind().ends_with("_list")).unwrap_or(declaration).children()
}

impl<'s> Walk<'s> for Walker<'s> {
    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }
}

impl Walker<'_> {
    pub fn package_clause(&mut self, clause: Node<'_>) {
        let Some(name) = clause.first().map(Node::text) else { return };
        let folder = folder_namespace(paths::parent(self.path));
        self.package = folder.child(Name::of(name));
        self.is_command = name == "main";
        self.b.def_mut(DefId::FILE).name = Name::of(name);
        self.b.def_mut(DefId::FILE).ty = self.b.intern(Expr::Namespace(self.package));
        self.b.doc(&self.b.comment_above(clause.start()));

        let platforms = platforms(self.path, self.text.get(..clause.start() as usize).unwrap_or_default());
        if platforms != EVERYWHERE {
            self.b.manifest(&platforms);
        }
        if platforms != 0 && !self.path.ends_with("_test.go") {
            self.b.publish(folder, if name == "main" { COMMAND_FILES } else { FILES }, Space::ALL, ExprId::UNKNOWN);
            self.b.publish(self.package, FILES, Space::ALL, ExprId::UNKNOWN);
        }
    }

    pub fn import(&mut self, spec: Node<'_>) {
        let Some(path) = spec.field("path").map(|path| path.text().trim_matches(['"', '`'])) else { return };
        let package = self.b.module(path);
        let head = Head::new(Kind::Variable, likely_name(path), spec.start(), spec.span());
        self.b.open(head.flags(Flags::HIDDEN | IMPORT).reach(Reach::Nowhere));
        self.b.typed(package);
        let import = self.b.close();
        let alias = spec.field("name").map(Node::text);
        let is_standard = !is_hosted(path) && STANDARD_ROOTS.contains(&path.split('/').next().unwrap_or(path));
        self.imports.insert(Name::of(alias.unwrap_or(likely_name(path))), Import { package, is_standard });
        match alias {
            None => {
                self.b.import(UNNAMED_IMPORTS, import, Reach::Inside);
                self.b.import(UNNAMED_IMPORTS.child(Name::of(likely_name(path))), import, Reach::Inside);
            }
            Some(".") => self.b.import(DOT_IMPORTS, package, Reach::Inside),
            Some("_") => {}
            Some(name) => self.b.import(Name::of(name), package, Reach::Inside),
        }
    }

    /// Runs `walk` in a block of its own.
    pub fn scoped(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.block;
        self.start_block();
        self.in_block(walk);
        self.block = outer;
    }

    /// Starts a block that ends with the one around it.
    pub fn start_block(&mut self) {
        self.blocks += 1;
        self.block = self.blocks;
    }

    /// Declares a local variable, or assigns to it if the innermost block has it already.
    pub fn declare(&mut self, name: &str, value: ExprId) {
        match name {
            "_" => {}
            _ if self.variables.insert((self.block, Name::of(name))) => self.b.declare_in(name, Space::ALL, value),
            _ => self.reassign(name, value),
        }
    }

    /// What an identifier means. Only the package and the file lie outside the locals, so a file asks for each name once.
    pub fn name(&mut self, text: &str, space: Space) -> ExprId {
        if self.b.is_local(text) {
            return self.b.name(text, Space::ALL);
        }
        let name = Name::of(text);
        let lookup = self.b.intern(Expr::Name { scope: DefId::FILE, name, space });
        // A trace needs the whole path of `gin` in `gin.Default()`.
        self.imports.get(&name).map_or(lookup, |import| self.b.sourced(lookup, import.package))
    }

    /// [`Walker::name`], marked as a reference unless it is a local variable.
    pub fn read(&mut self, identifier: Node<'_>, space: Space) -> ExprId {
        let value = self.name(identifier.text(), space);
        if !self.b.is_local(identifier.text()) || self.is_local_type(value) {
            self.b.reference(value, identifier.start());
        }
        value
    }

    /// Whether `value` names a type parameter, or a type that is declared in a function.
    pub fn is_local_type(&self, value: ExprId) -> bool {
        let Expr::Def(def) = self.b.expr(value) else { return false };
        let kind = self.b.facts().def(def).kind;
        kind.is_type() || matches!(kind, Kind::Alias | Kind::TypeParam)
    }

    /// Opens a definition whose span starts at `start`. Directives such as `//go:noinline` are no part of its doc.
    pub fn open(&mut self, head: Head<'_>, start: u32) -> DefId {
        let id = self.b.open(head);
        let comment = self.b.comment_above(start);
        let is_directive = |line: &&str| line.starts_with("go:") || line.starts_with("nolint:");
        if comment.lines().any(|line| is_directive(&line)) {
            self.b.doc(&comment.lines().filter(|line| !is_directive(line)).collect::<Vec<_>>().join("\n"));
        }
        id
    }
}
