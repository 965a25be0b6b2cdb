//! The state of the walk over one file, and what all its parts share.

use super::assignments::Holder;
use super::collections::Place;
use super::functions::{Overloads, Returns};
use super::statements::Siblings;
use super::vocabulary::{COMPONENT, EXPRESSION, FALSE, GLOBALS, SCRIPTS, SETTER, TRUE};

use graphify_facts::{Arm, Builder, DefId, Expr, ExprId, Flags, Head, Kind, Name, Reach, Space};
use oxc_ast::ast::{Comment, Expression, Program, PropertyKey, Statement};
use oxc_span::{GetSpan, SourceType, Span};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Walker<'w, 's> {
    pub b: &'w mut Builder<'s>,
    pub code: &'w str,
    pub comments: &'w [Comment],
    /// In JavaScript, types come from JSDoc, and assignments define members.
    pub is_javascript: bool,
    /// Definitions here only describe what exists elsewhere.
    pub is_ambient: bool,
    /// The walk is directly in a file or a namespace, where variables are definitions rather than locals.
    pub is_top: bool,
    /// Who sees a definition here that has no `export`.
    pub unexported: Reach,
    pub this: ExprId,
    pub returns: Returns,
    pub siblings: Siblings,
    /// The signatures just read, which more of the same name may follow.
    pub overloads: Option<Overloads>,
    /// What the branches that ended in `break` or `continue` left in the locals.
    pub jumps: Vec<Arm>,
    /// Where assignments to the properties of a top-level name put their members.
    pub holders: FxHashMap<Name, Holder>,
    /// The top-level variables whose type follows from what is assigned to them.
    pub evolving: FxHashMap<Name, DefId>,
    /// The collections that start empty: the type of each, and the definition that holds it.
    pub collections: FxHashMap<Place, (&'static str, DefId)>,
    /// The fields so far, by their class and name.
    pub fields: FxHashMap<(DefId, Name), DefId>,
    /// The getters and setters of the open classes. An assignment to one defines no field.
    pub accessors: FxHashSet<(DefId, Name)>,
    /// The first definition that has members of the class of each name.
    pub prototypes: FxHashMap<Name, DefId>,
    /// The callee that decides whether the condition being assumed holds: see [`Walker::assume_asserted`].
    pub asserter: Option<ExprId>,
    /// The packages that the file loads with `require`.
    pub required: Vec<String>,
    /// The word by which other files' calls find what this one exports as a whole: see `flows`.
    pub module_word: Name,
    /// That word for each name that is bound to all of another module.
    pub modules: FxHashMap<Name, Name>,
    /// What each class extends, as it is named.
    pub bases: FxHashMap<DefId, ExprId>,
    /// The constructor function that `module.exports` is, and to which `exports.name = ...` then adds.
    pub exported_class: Option<String>,
    /// The name and the place of the handler in the call being read.
    pub handler: Option<(String, Span)>,
    /// Where the JSDoc type being read stands. Its tree has offsets of its own.
    pub in_comment: Option<u32>,
    /// The object literal that holds the options of the file's Vue component.
    pub vue_options: Option<Span>,
}

/// The name that a function, class or variable gets from the declaration or property in which it stands.
#[derive(Clone, Copy)]
pub(super) struct Naming<'n> {
    pub kind: Kind,
    pub name: &'n str,
    pub at: u32,
    pub span: Span,
    pub flags: Flags,
    pub reach: Reach,
}

impl<'n> Naming<'n> {
    pub fn new(kind: Kind, name: &'n str, at: u32, span: Span) -> Self {
        Self { kind, name, at, span, flags: Flags::NONE, reach: Reach::Everywhere }
    }

    pub fn anonymous(kind: Kind, span: Span) -> Self {
        Self::new(kind, "", span.start, span).flags(Flags::HIDDEN).reach(Reach::Nowhere)
    }

    pub fn flags(self, flags: Flags) -> Self {
        Self { flags: self.flags | flags, ..self }
    }

    pub fn reach(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }
}

impl<'w, 's> Walker<'w, 's> {
    /// Walks a file. Gives the packages that it loads with `require`.
    pub fn read(
        b: &'w mut Builder<'s>,
        program: &'w Program<'w>,
        source_type: SourceType,
        module_word: Name,
    ) -> Vec<String> {
        let is_ambient = source_type.is_typescript_definition();
        let is_script = !b.facts().def(DefId::FILE).flags.has(COMPONENT) && is_script(program, source_type);
        if is_script {
            b.share(if is_ambient { GLOBALS } else { SCRIPTS });
        }
        let mut walker = Self {
            b,
            code: program.source_text,
            comments: &program.comments,
            is_javascript: source_type.is_javascript(),
            is_ambient,
            is_top: true,
            unexported: if is_script { Reach::Everywhere } else { unexported_reach(&program.body, is_ambient) },
            this: ExprId::UNKNOWN,
            returns: Returns::default(),
            siblings: Siblings::default(),
            overloads: None,
            jumps: Vec::new(),
            holders: FxHashMap::default(),
            evolving: FxHashMap::default(),
            collections: FxHashMap::default(),
            fields: FxHashMap::default(),
            accessors: FxHashSet::default(),
            prototypes: FxHashMap::default(),
            asserter: None,
            required: Vec::new(),
            module_word,
            modules: FxHashMap::default(),
            bases: FxHashMap::default(),
            exported_class: None,
            handler: None,
            in_comment: None,
            vue_options: None,
        };
        walker.commented_types();
        walker.statements(&program.body);
        walker.required
    }

    /// The offset in the file of something that starts at `span`.
    pub fn at(&self, span: Span) -> u32 {
        self.in_comment.unwrap_or(span.start)
    }

    /// Runs `walk` one level deeper, unless that is too deep.
    pub fn nested<T: Default>(&mut self, span: Span, walk: impl FnOnce(&mut Self) -> T) -> T {
        if !self.b.descend(self.at(span)) {
            return T::default();
        }
        let result = walk(self);
        self.b.ascend();
        result
    }

    /// The head of a definition whose signature ends at `body`.
    pub fn head<'n>(&self, naming: Naming<'n>, body: u32) -> Head<'n> {
        let Naming { kind, name, at, span, flags, reach } = naming;
        let head = match self.in_comment {
            Some(at) => Head::new(kind, name, at, at..at).flags(Flags::HIDDEN),
            None => Head::new(kind, name, at, span.start..span.end).signature(self.undecorated(span.start, at)..body),
        };
        let is_setter = kind == Kind::Property && reach == Reach::Nowhere;
        let head = head.flags(flags | Flags::ENTRY.when(kind != Kind::Field && is_called_by_runtime(name)));
        if is_setter { head.reach(Reach::Outside).space(SETTER) } else { head.reach(reach) }
    }

    /// Where a signature starts: below the decorators that have lines of their own.
    fn undecorated(&self, start: u32, name: u32) -> u32 {
        let before = self.code.get(start as usize..name as usize).filter(|before| before.starts_with('@'));
        start + before.and_then(|before| before.rfind('\n')).unwrap_or(0) as u32
    }

    /// The name of a property, unless it is computed from something other than a symbol.
    pub fn key<'k>(&mut self, key: &'k PropertyKey<'_>) -> Option<&'k str>
    where
        'w: 'k,
    {
        match key {
            PropertyKey::StaticIdentifier(name) => Some(name.name.as_str()),
            PropertyKey::StringLiteral(name) => Some(name.value.as_str()).filter(|name| !name.is_empty()),
            _ if self.in_comment.is_some() => None,
            PropertyKey::PrivateIdentifier(_) | PropertyKey::NumericLiteral(_) => {
                self.code.get(key.span().start as usize..key.span().end as usize)
            }
            _ => {
                let computed = key.as_expression()?;
                self.expression(computed);
                self.symbol_key(computed)
            }
        }
    }

    /// A key that is a constant, such as `[Symbol.iterator]`, goes by its text.
    pub fn symbol_key(&self, key: &Expression<'_>) -> Option<&'w str> {
        let root = key.as_member_expression().map_or(key, |member| member.object());
        let is_constant = matches!(root, Expression::Identifier(name) if !self.b.is_local(&name.name));
        let bracketed = self.code.get(key.span().start.checked_sub(1)? as usize..=key.span().end as usize);
        bracketed.filter(|name| is_constant && name.starts_with('[') && name.ends_with(']'))
    }

    pub fn boolean(&mut self, truth: bool) -> ExprId {
        self.b.intern(Expr::Str(if truth { TRUE } else { FALSE }))
    }

    /// Binds a member of the current type. A written type overrules what assignments say.
    pub fn bind_member(&mut self, name: Name, value: ExprId, is_static: bool, declared: bool) {
        let entry = self.b.entry(name, Space::VALUE, value);
        self.b.bind(graphify_facts::Entry { is_static, declared, ..entry });
    }

    /// Tells the closures and object literals in `value` what type their place expects.
    pub fn expect(&mut self, value: ExprId, expected: impl FnOnce(&mut Self) -> ExprId) {
        let mut waiting = Vec::new();
        self.awaiting_context(value, 0, &mut waiting, &mut 64);
        if waiting.is_empty() {
            return;
        }
        let expected = expected(self);
        for (def, arrays) in waiting {
            let context = (0..arrays).fold(expected, |array, _| self.b.element(array));
            self.b.def_mut(def).context = context;
        }
    }

    /// Finds those closures and literals, each with the number of arrays around it.
    fn awaiting_context(&self, value: ExprId, arrays: u8, found: &mut Vec<(DefId, u8)>, budget: &mut u8) {
        let Some(rest) = budget.checked_sub(1) else { return };
        *budget = rest;
        let facts = self.b.facts();
        let mut look = |inner, arrays| self.awaiting_context(inner, arrays, found, budget);
        match facts.expr(value) {
            Expr::Def(id) if id != DefId::FILE => {
                let def = facts.def(id);
                if !def.context.is_known() && (def.name == Name::NONE || def.flags.has(EXPRESSION)) {
                    found.push((id, arrays));
                }
            }
            Expr::Instance { of, args } if facts.expr(of) == Expr::Builtin(Name::fixed("Array")) => {
                facts.args(args).iter().for_each(|element| look(element.value, arrays + 1));
            }
            Expr::Instance { of, .. } => look(of, arrays),
            Expr::Union(items) => facts.items(items).iter().for_each(|&item| look(item, arrays)),
            Expr::Tuple(items) => facts.items(items).iter().for_each(|&item| look(item, arrays + 1)),
            Expr::Or(_, fallback) => look(fallback, arrays),
            _ => {}
        }
    }
}

/// The language calls these in conversions, in `await` and in `JSON.stringify`, and the ones named by a symbol in loops.
fn is_called_by_runtime(method: &str) -> bool {
    matches!(method, "toString" | "valueOf" | "toJSON" | "then") || method.starts_with("[Symbol.")
}

/// Whether a file is a classic script, whose top-level names are global.
fn is_script(program: &Program<'_>, source_type: SourceType) -> bool {
    let mentions = |word: &str| memchr::memmem::find(program.source_text.as_bytes(), word.as_bytes()).is_some();
    let is_module_syntax = |statement: &Statement<'_>| {
        statement.is_module_declaration() || matches!(statement, Statement::TSImportEqualsDeclaration(_))
    };
    let is_untyped_module =
        || source_type.is_module() || ["require(", "module.exports", "exports."].into_iter().any(mentions);
    let is_module = source_type.is_commonjs()
        || program.body.iter().any(is_module_syntax)
        || (source_type.is_javascript() && is_untyped_module());
    !is_module
}

/// An ambient module exports all that it declares, unless it lists its exports.
pub(super) fn unexported_reach(body: &[Statement<'_>], is_ambient: bool) -> Reach {
    let lists =
        |statement: &_| matches!(statement, Statement::ExportNamedDeclaration(_) | Statement::TSExportAssignment(_));
    if is_ambient && !body.iter().any(lists) { Reach::Everywhere } else { Reach::Inside }
}
