//! The state of the walk over one file, its package and imports, and lists of statements.

use super::rewrite::{Modifiers, rewrite};
use crate::shared::casing::capitalised;
use crate::shared::jvm::flags::OVERRIDE;
use crate::shared::syntax::{Grammar, Node};
use crate::shared::walk::Walk;
use crate::shared::{jvm, paths};
use graphify_facts::{Builder, DefId, Entry, Expr, ExprId, Extraction, Flags, Head, Kind, Name, Reach, Space};
use rustc_hash::FxHashMap;

static GRAMMAR: Grammar = Grammar::new(|| tree_sitter_kotlin_sg::LANGUAGE.into());

pub struct Walker<'s> {
    pub b: Builder<'s>,
    /// The innermost definition or smart cast of `this`. Names that are not local are looked up from there.
    pub scope: DefId,
    /// The class whose bases are being read. Their names cannot be looked up in it.
    pub heading: Option<DefId>,
    /// The open definitions that `this@label` can name.
    pub labels: Vec<(Name, DefId)>,
    /// The values of the `return@label` in the open lambdas.
    pub returns: Vec<(Name, ExprId)>,
    /// The written result of the open function.
    pub result: ExprId,
    /// The class in which Java sees the file's functions and properties.
    pub facade: DefId,
    /// The parameters of the primary constructor of the open class.
    pub constructor: FxHashMap<Name, ExprId>,
    /// The innermost named class, if it is a companion object.
    pub companion: Option<DefId>,
    /// How many branches and loops are open.
    pub blocks: u32,
    modifiers: FxHashMap<u32, Modifiers<'s>>,
    places: FxHashMap<(DefId, Option<ExprId>), ExprId>,
}

impl<'s> Walk<'s> for Walker<'s> {
    fn builder(&mut self) -> &mut Builder<'s> {
        &mut self.b
    }
}

pub fn read<'s>(mut b: Builder<'s>, path: &str, text: &'s str) -> Extraction {
    b.follow_values();
    let (plain, modifiers) = rewrite(text, &mut b);
    let Some(tree) = GRAMMAR.parse_file(&plain, &mut b) else { return b.finish() };
    let root = tree.root();
    jvm::enter_package(&mut b, &root.child("package_header").map(path_in).unwrap_or_default());
    let facade = facade(&mut b, path, root);
    let (scope, result, places) = (DefId::FILE, ExprId::UNKNOWN, FxHashMap::default());
    let mut walker = Walker {
        b,
        scope,
        heading: None,
        labels: Vec::new(),
        returns: Vec::new(),
        result,
        facade,
        constructor: FxHashMap::default(),
        companion: None,
        blocks: 0,
        modifiers,
        places,
    };
    walker.statements(root);
    walker.b.finish()
}

/// `FileKt`, or the name that `@file:JvmName` gives it.
fn facade(b: &mut Builder<'_>, path: &str, root: Node<'_>) -> DefId {
    let annotations = root.children().take_while(|node| node.kind() == "file_annotation");
    let given = annotations.filter_map(|node| node.text().split_once("JvmName(")?.1.split('"').nth(1)).next();
    let name = given.map(str::to_owned).unwrap_or_else(|| {
        let file = paths::file_name(path);
        capitalised("", file.rsplit_once('.').map_or(file, |(stem, _)| stem)).replace(['.', '-'], "_") + "Kt"
    });
    let class = b.open(Head::anonymous(Kind::Class, 0));
    b.def_mut(class).node = Some(DefId::FILE);
    let value = b.close();
    b.bind(Entry { reach: Reach::Outside, ..b.entry(Name::of(&name), Space::TYPE, value) });
    class
}

/// An identifier without its backticks.
pub fn word(name: Node<'_>) -> &str {
    name.text().trim_matches('`')
}

fn path_in(header: Node<'_>) -> Vec<&str> {
    header
        .child("identifier")
        .into_iter()
        .flat_map(Node::children)
        .filter(|it| it.kind() == "simple_identifier")
        .map(word)
        .collect()
}

/// The first named child after the token of this kind.
pub fn after<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    let end = node.child(kind)?.end();
    node.children().find(|child| child.start() >= end)
}

/// The head of a declaration that ends at `end`. Its signature runs from its first keyword to `body`.
pub fn head<'t>(
    kind: Kind,
    name: (&'t str, u32),
    node: Node<'_>,
    modifiers: &Modifiers<'_>,
    body: u32,
    end: u32,
) -> Head<'t> {
    let marks = [
        ("private", Flags::PRIVATE),
        ("internal", Flags::INTERNAL),
        ("abstract", Flags::ABSTRACT),
        ("override", OVERRIDE),
        // `for`, `in`, `by` and destructuring call operators unseen, and `actual` stands in for an `expect`.
        ("operator", Flags::ENTRY),
        ("actual", Flags::ENTRY),
    ];
    let flags = marks.iter().fold(Flags::NONE, |flags, &(word, flag)| flags | flag.when(modifiers.has(word)));
    let start = modifiers.start.unwrap_or(node.start());
    Head::new(kind, name.0, name.1, start..end)
        .signature(modifiers.first_word.unwrap_or(node.start())..body)
        .flags(flags)
}

impl<'s> Walker<'s> {
    /// Walks the children of `list`, and gives the value of the last.
    pub fn statements(&mut self, list: Node<'_>) -> ExprId {
        let (mut nodes, mut value) = (list.children(), ExprId::UNKNOWN);
        while let Some(node) = nodes.next() {
            value = ExprId::UNKNOWN;
            match node.kind() {
                "property_declaration" => {
                    // Accessors on lines of their own follow their property.
                    let mut accessors: Vec<_> = nodes.clone().take_while(is_accessor).collect();
                    accessors.extend(node.children().filter(is_accessor));
                    self.nested(node.start(), |walker| walker.property(node, &accessors));
                }
                "getter" | "setter" | "package_header" | "shebang_line" => {}
                "import_header" => self.import(node),
                _ => value = self.expr(node),
            }
        }
        value
    }

    fn import(&mut self, node: Node<'_>) {
        let path = path_in(node);
        let alias = node.child("import_alias").and_then(Node::first).map(word).or(path.last().copied());
        match alias.filter(|_| node.child("wildcard_import").is_none()) {
            Some(alias) => jvm::import(&mut self.b, &path, alias, Space::ALL, node.start()),
            None => jvm::import_all(&mut self.b, &path, Space::ALL, node.start()),
        }
    }

    pub fn modifiers(&mut self, declaration: Node<'_>) -> Modifiers<'s> {
        self.modifiers.remove(&declaration.start()).unwrap_or_default()
    }

    /// Gives the current definition the annotations of its declaration.
    pub fn annotate(&mut self, modifiers: &Modifiers<'_>) {
        let annotations = self.annotations(modifiers);
        self.b.decorate(self.b.current(), &annotations);
    }

    /// Marks the annotations of a declaration, and what their arguments use.
    pub fn annotations(&mut self, modifiers: &Modifiers<'_>) -> Vec<ExprId> {
        let read = |&(at, text): &(u32, &str)| {
            let (name, arguments) = text.split_once('(').unwrap_or((text, ""));
            let class = self.class_path(&name.split('.').collect::<Vec<_>>());
            self.b.reference(class, at);
            let tree = (!arguments.is_empty()).then(|| GRAMMAR.parse(text, at as i32)).flatten();
            let suffix = tree.as_ref().and_then(|tree| tree.root().first()?.child("call_suffix"));
            suffix.map_or(class, |suffix| {
                let args = self.arguments(suffix, Name::NONE);
                self.b.invoke(class, &args)
            })
        };
        modifiers.annotations.iter().map(read).collect()
    }

    /// An annotation that the grammar has read, as those of parameters are.
    pub fn annotation(&mut self, node: Node<'_>) -> ExprId {
        let invocation = node.child("constructor_invocation");
        let Some(name) = invocation.unwrap_or(node).child("user_type") else { return ExprId::UNKNOWN };
        let (class, _) = self.user_type(name);
        self.b.reference(class, name.start());
        invocation.map_or(class, |invocation| {
            let args = self.arguments(invocation, Name::NONE);
            self.b.invoke(class, &args)
        })
    }

    /// Declares the context parameters of a declaration. The grammar can read them as those of a function.
    pub fn context_parameters(&mut self, modifiers: &Modifiers<'_>) {
        const HEAD: &str = "fun f";
        let Some((at, list)) = modifiers.context else { return };
        let text = [HEAD, list].concat();
        let tree = GRAMMAR.parse(&text, at as i32 - HEAD.len() as i32);
        let list = tree.as_ref().and_then(|tree| tree.root().first()?.child("function_value_parameters"));
        for parameter in list.into_iter().flat_map(Node::children) {
            let ty = self.type_in(parameter);
            self.b.declare(parameter.first().map_or("", word), ty);
        }
    }

    /// Walks a definition's contents, and gives what its name means.
    pub fn define(&mut self, head: Head<'_>, label: Name, walk: impl FnOnce(&mut Self, DefId)) -> ExprId {
        let def = self.b.open(head);
        let outer = std::mem::replace(&mut self.scope, def);
        self.b.def_mut(def).parent = outer;
        self.labels.push((label, def));
        // Smart casts end with the definition.
        self.arm(|walker| {
            walk(walker, def);
            false
        });
        self.labels.pop();
        self.scope = outer;
        self.b.close()
    }

    /// The present scope as a value, for the rules to read.
    pub fn here(&mut self) -> ExprId {
        self.b.intern(Expr::Super(self.scope))
    }

    /// The place from which a name is asked for: the scope, and the receiver if one is written.
    pub fn place(&mut self, receiver: Option<ExprId>) -> ExprId {
        let scope = self.here();
        *self.places.entry((self.scope, receiver)).or_insert_with(|| match receiver {
            Some(receiver) => self.b.tuple(&[scope, receiver]),
            None => self.b.tuple(&[scope]),
        })
    }

    pub fn look_up(&mut self, receiver: Option<ExprId>, name: &str, space: Space) -> ExprId {
        let place = self.place(receiver);
        self.b.member(place, name, space)
    }

    pub fn local(&mut self, name: &str) -> Option<ExprId> {
        let found = self.b.is_local(name).then(|| self.b.name(name, Space::FIELD));
        found.filter(|&found| !matches!(self.b.expr(found), Expr::Name { .. }))
    }
}

fn is_accessor(node: &Node<'_>) -> bool {
    matches!(node.kind(), "getter" | "setter")
}
