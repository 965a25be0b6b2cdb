//! Making expressions, and marking the ones that become edges.

use super::{Builder, Head};
use crate::{Arg, DefId, Expr, ExprId, Kind, List, Name, Op, Relation, Site, Space};

/// Of a value with more alternatives than this, such as a literal table, the rest are unknown.
const MAX_ALTERNATIVES: usize = 64;

impl Builder<'_> {
    /// Adds an expression, or finds the equal one that is there already.
    pub fn intern(&mut self, expr: Expr) -> ExprId {
        let exprs = &mut self.facts.exprs;
        *self.interned.entry(expr).or_insert_with(|| {
            exprs.push(expr);
            ExprId(exprs.len() as u32 - 1)
        })
    }

    pub fn expr(&self, id: ExprId) -> Expr {
        self.facts.expr(id)
    }

    pub fn def(&mut self, def: DefId) -> ExprId {
        self.intern(Expr::Def(def))
    }

    /// What a plain name means here: a local's present value, or else a look-up through the scopes.
    pub fn name(&mut self, text: &str, space: Space) -> ExprId {
        let name = Name::of(text);
        self.locals.last_narrowed = Default::default();
        self.local_value(name, space).unwrap_or_else(|| {
            self.note_miss(name);
            let lookup = self.intern(Expr::Name { scope: self.current(), name, space });
            self.narrowed(lookup)
        })
    }

    /// [`Builder::name`], marked as a reference unless it is a local.
    pub fn read(&mut self, text: &str, space: Space, at: u32) -> ExprId {
        let value = self.name(text, space);
        if matches!(self.expr(self.unrefined(value)), Expr::Name { .. } | Expr::Def(_)) {
            self.reference(value, at);
        }
        value
    }

    pub fn member(&mut self, of: ExprId, text: &str, space: Space) -> ExprId {
        let member = self.intern(Expr::Member { of, name: Name::of(text), space });
        self.narrowed(member)
    }

    /// The value of an entry that imports `text` from `from`.
    pub fn imported(&mut self, from: ExprId, text: &str) -> ExprId {
        self.intern(Expr::Import { from, name: Name::of(text) })
    }

    /// The module that the language's rules find for `specifier`.
    pub fn module(&mut self, specifier: &str) -> ExprId {
        self.uses(specifier);
        let specifiers = &mut self.facts.specifiers;
        if specifiers.last().is_none_or(|last| last != specifier) {
            specifiers.push(specifier.to_owned());
        }
        let index = specifiers.len() as u32 - 1;
        self.intern(Expr::Module(index))
    }

    /// The receiver inside the nearest type or extension.
    pub fn this(&mut self) -> ExprId {
        self.enclosing(Kind::has_members).map_or(ExprId::UNKNOWN, |def| self.intern(Expr::This(def)))
    }

    /// The receiver inside the nearest type, seen from that type's bases.
    pub fn base_of_this(&mut self) -> ExprId {
        self.enclosing(Kind::has_members).map_or(ExprId::UNKNOWN, |def| self.intern(Expr::Super(def)))
    }

    /// A value of the type that `of` names.
    pub fn instance(&mut self, of: ExprId, args: &[Arg]) -> ExprId {
        if !of.is_known() {
            return of;
        }
        let args = List::append(&mut self.facts.args, args.iter().copied());
        self.intern(Expr::Instance { of, args })
    }

    /// A value of a type in the library stubs, as a literal is.
    pub fn builtin(&mut self, name: &str, args: &[ExprId]) -> ExprId {
        let of = self.intern(Expr::Builtin(Name::of(name)));
        let args = List::append(&mut self.facts.args, args.iter().copied().map(Arg::from));
        self.intern(Expr::Instance { of, args })
    }

    pub fn type_of(&mut self, value: ExprId) -> ExprId {
        self.intern(Expr::TypeOf(value))
    }

    pub fn tuple(&mut self, items: &[ExprId]) -> ExprId {
        let items = self.items(items);
        self.intern(Expr::Tuple(items))
    }

    /// Any one of `alternatives`. With none, it is [`ExprId::NOTHING`].
    pub fn union(&mut self, alternatives: &[ExprId]) -> ExprId {
        let ty = self.any_of(alternatives.iter().map(|&alternative| self.facts.typed(alternative)).collect());
        if alternatives.iter().all(|&alternative| self.facts.typed(alternative) == alternative) {
            return ty;
        }
        // `["a", "b"]` holds one type, and two texts.
        let source = self.any_of(alternatives.to_vec());
        self.sourced(ty, source)
    }

    fn any_of(&mut self, alternatives: Vec<ExprId>) -> ExprId {
        let mut distinct = Vec::new();
        for alternative in alternatives {
            if alternative != ExprId::NOTHING && !distinct.contains(&alternative) {
                if distinct.len() == MAX_ALTERNATIVES {
                    distinct.push(ExprId::UNKNOWN);
                    break;
                }
                distinct.push(alternative);
            }
        }
        match distinct[..] {
            [] => ExprId::NOTHING,
            [only] => only,
            _ => {
                let alternatives = self.items(&distinct);
                self.intern(Expr::Union(alternatives))
            }
        }
    }

    /// A value that is all of `parts` at once.
    pub fn intersection(&mut self, parts: &[ExprId]) -> ExprId {
        if let [only] = parts {
            return *only;
        }
        let parts = self.items(parts);
        self.intern(Expr::Intersection(parts))
    }

    pub fn item(&mut self, of: ExprId, index: usize) -> ExprId {
        if of.is_known() { self.intern(Expr::Item { of, index: index as u32 }) } else { of }
    }

    pub fn element(&mut self, of: ExprId) -> ExprId {
        if of.is_known() { self.intern(Expr::Element(of)) } else { of }
    }

    /// `first`, unless nothing is known of it.
    pub fn or(&mut self, first: ExprId, second: ExprId) -> ExprId {
        match (first, second) {
            (ExprId::UNKNOWN | ExprId::NOTHING, known) if known.is_known() => known,
            (_, ExprId::UNKNOWN) => first,
            _ if first == second => first,
            _ => self.intern(Expr::Or(first, second)),
        }
    }

    /// An operation that the language's rules evaluate.
    pub fn op(&mut self, op: impl Into<Op>, operands: &[ExprId]) -> ExprId {
        let operands = self.items(operands);
        self.intern(Expr::Op { op: op.into(), operands })
    }

    pub(super) fn items(&mut self, items: &[ExprId]) -> List {
        List::append(&mut self.facts.items, items.iter().copied())
    }

    /// A call that is written in the source, with the name of its callee at `at`. Gives its result.
    pub fn call(&mut self, callee: ExprId, args: &[Arg], at: u32) -> ExprId {
        self.call_with(callee, args, &[], at)
    }

    /// [`Builder::call`] with written type arguments.
    pub fn call_with(&mut self, callee: ExprId, args: &[Arg], type_args: &[ExprId], at: u32) -> ExprId {
        let call = self.apply(callee, args, type_args);
        self.site(Relation::Calls, call, at);
        self.passes(call);
        call
    }

    /// The result of a call that the source only implies. It makes no edge.
    pub fn invoke(&mut self, callee: ExprId, args: &[Arg]) -> ExprId {
        self.apply(callee, args, &[])
    }

    fn apply(&mut self, callee: ExprId, args: &[Arg], type_args: &[ExprId]) -> ExprId {
        let type_args = self.items(type_args);
        let list = List::append(&mut self.facts.args, args.iter().copied());
        self.facts.exprs.push(Expr::Call { callee, args: list, type_args });
        let call = ExprId(self.facts.exprs.len() as u32 - 1);
        for (index, arg) in args.iter().enumerate() {
            if self.awaits_context(arg.value).is_some() {
                let expected = self.intern(Expr::Expected { call, index: index as u32 });
                self.expect(arg.value, expected);
            }
        }
        call
    }

    /// If `value` is a closure or an anonymous object, says what type its place expects.
    ///
    /// Calls, returns and typed variables do this themselves.
    pub fn expect(&mut self, value: ExprId, expected: ExprId) {
        if let Some(def) = self.awaits_context(value) {
            self.def_mut(def).context = expected;
        }
    }

    /// An anonymous variable that holds `value`, and what its place expects of it. Only a definition has a context.
    pub fn placeholder(&mut self, at: u32, value: ExprId) -> (ExprId, ExprId) {
        let variable = self.open(Head::anonymous(Kind::Variable, at));
        self.returned(value);
        (self.close(), self.intern(Expr::Context(variable)))
    }

    pub(super) fn awaits_context(&self, value: ExprId) -> Option<DefId> {
        let id = match self.expr(value) {
            Expr::Def(id) => id,
            Expr::Instance { of, .. } => match self.expr(of) {
                Expr::Def(id) => id,
                _ => return None,
            },
            _ => return None,
        };
        let def = self.facts.defs.get(id.0 as usize)?;
        (def.name == Name::NONE && id != DefId::FILE && !def.context.is_known()).then_some(id)
    }

    /// Marks a use of a definition other than a call. One use on each line is kept.
    pub fn reference(&mut self, expr: ExprId, at: u32) {
        let expr = self.unrefined(expr);
        if self.expr(expr) != Expr::Unknown && self.referenced.insert((self.frame.owner, expr, self.source.line(at))) {
            self.site(Relation::References, expr, at);
        }
    }

    /// Marks a site. Imports belong to the file, and the rest to the innermost definition with a node.
    pub fn site(&mut self, relation: Relation, expr: ExprId, at: u32) {
        let is_import = matches!(relation, Relation::Imports | Relation::ImportsFrom | Relation::ReExports);
        let owner = if is_import { DefId::FILE } else { self.frame.owner };
        self.facts.sites.push(Site { relation, owner, scope: self.current(), expr, line: self.source.line(at) });
    }
}
