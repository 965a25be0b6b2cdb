//! Opening and closing definitions, and binding names in them.

use super::{Builder, Fork};
use crate::SymbolKey;
use crate::{Def, DefId, Entry, Expr, ExprId, Flags, Kind, List, Name, Param, Passing, Reach, Relation, Site, Space};
use std::ops::Range;

/// What is known of a definition before its contents.
#[derive(Clone, Debug)]
pub struct Head<'t> {
    pub(super) kind: Kind,
    pub(super) name: &'t str,
    at: u32,
    pub(super) span: Range<u32>,
    pub(super) signature: Range<u32>,
    flags: Flags,
    reach: Reach,
    space: Space,
}

impl<'t> Head<'t> {
    /// A definition whose name stands at `at`. Its `span` starts at its first decorator or modifier.
    ///
    /// By default it gets a node, and its name is bound in the current scope for everyone to see.
    pub fn new(kind: Kind, name: &'t str, at: u32, span: Range<u32>) -> Self {
        let space = match kind {
            Kind::Interface | Kind::Trait | Kind::Alias | Kind::TypeParam => Space::TYPE,
            Kind::Class | Kind::Struct | Kind::Enum | Kind::Module | Kind::Namespace => Space::TYPE | Space::VALUE,
            Kind::Macro => Space::MACRO,
            _ => Space::VALUE,
        };
        let flags = Flags::HIDDEN.when(matches!(kind, Kind::TypeParam | Kind::Namespace | Kind::Extension));
        let reach = if matches!(kind, Kind::Extension | Kind::Namespace) { Reach::Nowhere } else { Reach::Everywhere };
        Self { kind, name, at, span, signature: 0..0, flags, reach, space }
    }

    /// A closure, a function type, or a type or object without a name.
    pub fn anonymous(kind: Kind, at: u32) -> Self {
        Self::new(kind, "", at, at..at).flags(Flags::HIDDEN).reach(Reach::Nowhere)
    }

    pub fn signature(self, signature: Range<u32>) -> Self {
        Self { signature, ..self }
    }

    /// Adds marks.
    pub fn flags(self, flags: Flags) -> Self {
        Self { flags: self.flags | flags, ..self }
    }

    pub fn reach(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }

    pub fn space(self, space: Space) -> Self {
        Self { space, ..self }
    }
}

/// An open definition.
#[derive(Default)]
pub(super) struct Frame {
    pub def: DefId,
    /// The innermost definition with a node, and its row among the symbols.
    pub owner: DefId,
    pub symbol: usize,
    /// The dotted names of the definitions that lead here.
    prefix: std::rc::Rc<str>,
    /// Whether this is, or lies in, a function.
    pub in_body: bool,
    generics: Vec<ExprId>,
    pub params: Vec<Param>,
    pub bases: Vec<ExprId>,
    returned: Vec<ExprId>,
    entered: Fork,
}

impl Builder<'_> {
    /// The innermost open definition.
    pub fn current(&self) -> DefId {
        self.frame.def
    }

    pub fn current_kind(&self) -> Kind {
        self.facts.def(self.frame.def).kind
    }

    /// The innermost open definition whose kind passes `test`.
    pub fn enclosing(&self, test: impl Fn(Kind) -> bool) -> Option<DefId> {
        self.frames().map(|frame| frame.def).find(|&def| test(self.facts.def(def).kind))
    }

    /// Whether a function is open, so that variables declared here are locals.
    pub fn in_body(&self) -> bool {
        self.frame.in_body
    }

    pub fn def_mut(&mut self, def: DefId) -> &mut Def {
        &mut self.facts.defs[def.0 as usize]
    }

    pub(super) fn frames(&self) -> impl Iterator<Item = &Frame> {
        std::iter::once(&self.frame).chain(self.outer.iter().rev())
    }

    /// Opens a definition, which is the current scope until [`Builder::close`].
    ///
    /// An extension is named after the type that it extends, and needs [`Builder::typed`]. A namespace continues the
    /// shared namespace around it.
    pub fn open(&mut self, head: Head<'_>) -> DefId {
        let id = DefId(self.facts.defs.len() as u32);
        let parent = self.current();
        let name = if head.name.is_empty() { Name::NONE } else { Name::of(head.name) };
        let flags = head.flags | Flags::TEST.when(self.facts.def(parent).flags.has(Flags::TEST));
        let has_node = !flags.has(Flags::HIDDEN);
        let shared = match head.kind {
            Kind::Namespace => self.namespace_around().child(name),
            _ if head.kind == Kind::Extension || flags.has(Flags::OPEN) => self.language.family.extensions_of(name),
            _ => Name::NONE,
        };
        let def = Def {
            name,
            kind: head.kind,
            flags,
            parent,
            key: self.key(parent, name),
            node: has_node.then_some(id),
            line: self.source.line(head.at),
            shared,
            ..Def::default()
        };
        self.facts.defs.push(def);
        if flags.has(Flags::OPEN) {
            self.def_mut(id).ty = self.intern(Expr::Name { scope: parent, name, space: Space::TYPE });
        }
        if head.reach != Reach::Nowhere {
            self.bind_def(id, &head);
        }

        let is_named = name != Name::NONE && !matches!(head.kind, Kind::Namespace | Kind::TypeParam);
        let prefix = match &*self.frame.prefix {
            _ if !is_named => self.frame.prefix.clone(),
            "" => head.name.into(),
            outer => [outer, ".", head.name].concat().into(),
        };
        let (owner, symbol) = match has_node {
            true => (id, self.add_symbol(id, self.frame.owner, &head, &prefix)),
            false => (self.frame.owner, self.frame.symbol),
        };
        let in_body = self.frame.in_body || head.kind.is_callable() || head.kind == Kind::Property;
        let frame = Frame { def: id, owner, symbol, prefix, in_body, entered: self.fork(), ..Frame::default() };
        self.outer.push(std::mem::replace(&mut self.frame, frame));
        self.open_block();
        if head.kind == Kind::Namespace {
            self.publish_existence(shared);
        }
        id
    }

    /// Closes the current definition, and gives what its name means.
    pub fn close(&mut self) -> ExprId {
        let Some(outer) = self.outer.pop() else { return ExprId::UNKNOWN };
        self.close_block();
        // A closure may run or not, so the variables that it assigns keep their other values too.
        let body = self.rewind(self.frame.entered);
        self.join_optional(body);
        let frame = std::mem::replace(&mut self.frame, outer);
        let inferred = self.union(&frame.returned);
        let def = &mut self.facts.defs[frame.def.0 as usize];
        def.generics = List::append(&mut self.facts.items, frame.generics);
        def.bases = List::append(&mut self.facts.items, frame.bases);
        def.params = List::append(&mut self.facts.params, frame.params);
        if !frame.returned.is_empty() {
            def.inferred = inferred;
        }
        if def.shared != Name::NONE && !def.bases.is_empty() {
            let key = def.shared.child(Name::BASES);
            self.facts.shared.push(Entry { scope: frame.def, ..self.entry(key, Space::ALL, ExprId::UNKNOWN) });
        }
        self.def(frame.def)
    }

    /// Adds a definition without contents to `scope`, an open definition around the current one. Nothing binds it yet.
    pub(super) fn add_to(&mut self, scope: DefId, head: &Head<'_>) -> Option<DefId> {
        let (owner, prefix) = self.frames().find(|frame| frame.def == scope).map(|it| (it.owner, it.prefix.clone()))?;
        let (id, name) = (DefId(self.facts.defs.len() as u32), Name::of(head.name));
        let flags = head.flags | Flags::TEST.when(self.facts.def(scope).flags.has(Flags::TEST));
        let node = (!flags.has(Flags::HIDDEN)).then_some(id);
        let (key, line) = (self.key(scope, name), self.source.line(head.at));
        self.facts.defs.push(Def { name, kind: head.kind, flags, parent: scope, key, node, line, ..Def::default() });
        if node.is_some() {
            let qualified = if prefix.is_empty() { head.name.to_owned() } else { [&prefix, ".", head.name].concat() };
            self.add_symbol(id, owner, head, &qualified);
        }
        Some(id)
    }

    /// The entry that binds a definition as its head asks.
    pub(super) fn entry_of(&mut self, id: DefId, head: &Head<'_>) -> Entry {
        let (Def { name, parent, .. }, is_static) = (*self.facts.def(id), head.flags.has(Flags::STATIC));
        let value = self.def(id);
        Entry { scope: parent, reach: head.reach, is_static, ..self.entry(name, head.space, value) }
    }

    fn key(&mut self, scope: DefId, name: Name) -> SymbolKey {
        let path = Name(self.facts.def(scope).key.0.into()).child(name);
        let namesakes = self.namesakes.entry((scope, name)).or_default();
        loop {
            let key = SymbolKey(path.child(Name((*namesakes).into())).0 as u32);
            *namesakes += 1;
            if self.keys.insert(key) {
                return key;
            }
        }
    }

    fn bind_def(&mut self, id: DefId, head: &Head<'_>) {
        let entry = self.entry_of(id, head);
        self.bind(entry);
        if head.kind == Kind::Constructor {
            self.bind(Entry { name: Name::CONSTRUCTOR, ..entry });
        }
        if self.current_kind().is_callable() && head.reach.inside() {
            self.declare_in(head.name, head.space, entry.value);
        }
    }

    /// Gives the current definition its written type. See [`Def::ty`].
    pub fn typed(&mut self, ty: ExprId) {
        self.def_mut(self.frame.def).ty = ty;
    }

    /// Adds a value that the current function returns, or that the current variable starts with.
    pub fn returned(&mut self, value: ExprId) {
        if self.awaits_context(value).is_some() {
            let def = self.facts.def(self.current());
            let expected = match def.ty {
                ExprId::UNKNOWN if def.kind.is_callable() => {
                    let context = self.intern(Expr::Context(self.current()));
                    self.invoke(context, &[])
                }
                written => written,
            };
            self.expect(value, expected);
        }
        self.frame.returned.push(value);
    }

    /// Adds a parameter to the current function and declares it as a local. Gives its value.
    pub fn param(&mut self, name: &str, ty: ExprId, passing: Passing) -> ExprId {
        let index = self.frame.params.len() as u32;
        let (default, decorators) = (ExprId::UNKNOWN, List::default());
        self.frame.params.push(Param { name: Name::of(name), ty, passing, default, decorators });
        let given = Expr::Param { def: self.current(), index };
        let value = if ty.is_known() { self.sourced_by(ty, given) } else { self.intern(given) };
        if !name.is_empty() {
            self.declare_typed(name, ty, value);
        }
        value
    }

    /// Gives the parameter that was added last its default value and its annotations.
    pub fn param_details(&mut self, default: ExprId, decorators: &[ExprId]) {
        let decorators = List::append(&mut self.facts.items, decorators.iter().copied());
        if let Some(param) = self.frame.params.last_mut() {
            *param = Param { default, decorators, ..*param };
        }
    }

    /// Gives `def` its decorators, annotations or attributes. Each is a name, or a call of one.
    ///
    /// This marks no site: `@app.get("/")` is read as any other call, and `[Route("api")]` with [`Builder::invoke`].
    pub fn decorate(&mut self, def: DefId, decorators: &[ExprId]) {
        let all = [self.facts.items(self.facts.def(def).decorators), decorators].concat();
        self.def_mut(def).decorators = List::append(&mut self.facts.items, all);
    }

    /// Adds a type parameter to the current definition and opens it, for its bounds and its default.
    pub fn open_type_param(&mut self, name: &str, at: u32) -> DefId {
        let id = DefId(self.facts.defs.len() as u32);
        let value = self.def(id);
        self.frame.generics.push(value);
        self.declare_in(name, Space::TYPE, value);
        self.open(Head::new(Kind::TypeParam, name, at, at..at).reach(Reach::Nowhere))
    }

    /// Adds a type parameter that is defined elsewhere to the current definition.
    pub fn generic(&mut self, param: ExprId) {
        if !self.frame.generics.contains(&param) {
            self.frame.generics.push(param);
        }
    }

    /// Makes the current anonymous type generic in all that the definitions around it are generic in.
    pub fn inherit_generics(&mut self) {
        self.frame.generics.extend(self.outer.iter().flat_map(|frame| frame.generics.iter().copied()));
    }

    /// Adds a bound to the current type parameter, or a base that makes no edge to the current type.
    pub fn bound(&mut self, ty: ExprId) {
        self.frame.bases.push(ty);
    }

    /// Adds a bound to a definition that is closed already, as a `where` clause does.
    pub fn bound_of(&mut self, def: DefId, ty: ExprId) {
        let mut bases = self.facts.items(self.facts.def(def).bases).to_vec();
        bases.push(ty);
        self.def_mut(def).bases = List::append(&mut self.facts.items, bases);
    }

    /// Adds a base to the current type or extension. `relation` is `Inherits` or `Implements`.
    pub fn base(&mut self, relation: Relation, ty: ExprId, at: u32) {
        self.bound(ty);
        self.inherits(ty);
        if self.frame.owner == self.frame.def || self.current_kind() == Kind::Extension {
            self.facts.sites.push(Site {
                relation,
                owner: self.current(),
                scope: self.current(),
                expr: ty,
                line: self.source.line(at),
            });
        }
    }

    /// An entry for the current scope that everyone can see, to adjust and [`Builder::bind`].
    pub fn entry(&self, name: Name, space: Space, value: ExprId) -> Entry {
        let scope = self.current();
        Entry { scope, name, space, reach: Reach::Everywhere, is_static: false, declared: false, value }
    }

    /// Binds a name in a scope. If the scope is shared and the entry is seen from outside, this publishes it too.
    pub fn bind(&mut self, entry: Entry) {
        self.facts.entries.push(entry);
        let shared = self.facts.def(entry.scope).shared;
        if shared != Name::NONE && entry.reach.outside() {
            self.facts.shared.push(Entry { name: shared.child(entry.name), ..entry });
        }
    }

    /// Binds `name` in the current scope to whatever `value` is, in every space.
    pub fn import(&mut self, name: Name, value: ExprId, reach: Reach) {
        self.bind(Entry { reach, ..self.entry(name, Space::ALL, value) });
    }

    /// Makes `value` a member of a shared namespace, without binding it in any scope.
    pub fn publish(&mut self, namespace: Name, name: Name, space: Space, value: ExprId) {
        self.facts.shared.push(self.entry(namespace.child(name), space, value));
    }

    /// Says that the namespace `root`.`parts` exists, with each one on the way there. Gives its name.
    pub fn publish_path<'t>(&mut self, root: Name, parts: impl IntoIterator<Item = &'t str>) -> Name {
        parts.into_iter().filter(|part| !part.is_empty()).fold(root, |path, part| {
            let path = path.child(Name::of(part));
            self.publish_existence(path);
            path
        })
    }

    pub(super) fn publish_existence(&mut self, namespace: Name) {
        let entry = self.entry(namespace.child(Name::EXISTS), Space::ALL, ExprId::UNKNOWN);
        self.facts.shared.push(Entry { scope: DefId::FILE, ..entry });
    }

    /// Makes the current scope a part of `namespace`, from here on.
    pub fn share(&mut self, namespace: Name) {
        self.def_mut(self.frame.def).shared = namespace;
    }

    fn namespace_around(&self) -> Name {
        let around = self.frames().map(|frame| self.facts.def(frame.def));
        let mut shared = around.filter(|def| matches!(def.kind, Kind::File | Kind::Namespace)).map(|def| def.shared);
        shared.find(|&name| name != Name::NONE).unwrap_or(self.language.family)
    }
}
