//! The tables of one file.

use crate::{Arg, Def, DefId, Expr, ExprId, List, Name, Op, Param, Relation, Space};
use bitcode::{Decode, Encode};

/// Which front end made a file's facts, and so whose rules resolve them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Encode, Decode)]
pub struct LanguageId(pub u8);

/// From where an entry can be seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Encode, Decode)]
pub enum Reach {
    Everywhere,
    /// Only by a plain name inside the scope.
    Inside,
    /// Only as a member of the scope, as with `export { a as b }`.
    Outside,
    Nowhere,
}

impl Reach {
    pub const fn inside(self) -> bool {
        matches!(self, Self::Everywhere | Self::Inside)
    }

    pub const fn outside(self) -> bool {
        matches!(self, Self::Everywhere | Self::Outside)
    }
}

/// One meaning of a name in a scope. A name with several entries may mean any of them.
#[derive(Clone, Copy, Debug, Encode, Decode)]
pub struct Entry {
    pub scope: DefId,
    pub name: Name,
    pub space: Space,
    pub reach: Reach,
    /// It belongs to the type rather than to its instances.
    pub is_static: bool,
    /// Its value is a written type, which overrules the name's other entries.
    pub declared: bool,
    pub value: ExprId,
}

/// A place that becomes an edge once its expression is resolved.
#[derive(Clone, Copy, Debug, Encode, Decode)]
pub struct Site {
    /// For [`Relation::Calls`] the expression is the call. For the others it is the thing named.
    pub relation: Relation,
    /// Where the edge starts: a definition with a node, or an extension, which stands for the type that it extends.
    pub owner: DefId,
    /// The innermost definition around it, which may be a closure.
    pub scope: DefId,
    pub expr: ExprId,
    pub line: u32,
}

/// A place where a value is handed to something that another file may define.
#[derive(Clone, Copy, Debug, Encode, Decode)]
pub struct Flow {
    /// The key under which the file publishes it: see [`Flow::key`].
    pub key: Name,
    /// The innermost definition around it.
    pub scope: DefId,
    /// The call, the variable or field that is written to, or the base.
    pub target: ExprId,
    /// What is written. A call's values are its arguments.
    pub value: ExprId,
}

/// How a [`Flow`] hands its value over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Handover {
    /// `name(value)`
    Call,
    /// `owner.name = value`
    Assign,
    /// `name.append(value)`, `name[key] = value`
    Fill,
    /// `class Scope(name)`, whose constructor may be the base's.
    Inherit,
    /// `target = name` or `target(name)`, by the name of the value, which may be a function that is called elsewhere.
    Offer,
}

impl Flow {
    /// The key of the flows whose target is written as `name`. Those of tests have their own, so that a test's double
    /// never reaches code outside tests.
    pub const fn key(family: Name, handover: Handover, name: Name, is_test: bool) -> Name {
        family.child(Name::fixed("<flows>")).child(Name((handover as u64) << 1 | is_test as u64)).child(name)
    }
}

/// Everything that resolution needs to know of one file.
#[derive(Debug, Default, Encode, Decode)]
pub struct Facts {
    pub language: LanguageId,
    /// The languages that can call each other have one family. It is the root of their shared namespaces.
    pub family: Name,
    pub defs: Vec<Def>,
    pub exprs: Vec<Expr>,
    pub sites: Vec<Site>,
    /// What imports are written as, for [`Expr::Module`].
    pub specifiers: Vec<String>,

    /// What a configuration file says, in the type that its front end and its language's rules share.
    pub manifest: Vec<u8>,
    /// Sorted by key.
    pub flows: Vec<Flow>,
    /// Sorted by scope and name.
    pub entries: Vec<Entry>,
    /// The entries that other files find without an import. Each is named by its whole path; sorted by that.
    pub shared: Vec<Entry>,
    /// The text of strings and of the names that frameworks need spelled, sorted by name.
    pub(crate) texts: Vec<(Name, String)>,
    /// For each expression, whether it is made from a parameter. Empty unless values are followed.
    pub(crate) with_params: Vec<bool>,
    /// For each definition, a stretch of the sites that holds all of its own. Empty unless values are followed.
    pub(crate) site_spans: Vec<List>,
    pub(crate) items: Vec<ExprId>,
    pub(crate) args: Vec<Arg>,
    pub(crate) params: Vec<Param>,
}

#[derive(Debug, thiserror::Error)]
#[error("the stored facts of a file are damaged")]
pub struct DecodeError;

impl Facts {
    pub fn def(&self, id: DefId) -> &Def {
        &self.defs[id.0 as usize]
    }

    /// A definition and those around it, out to the file.
    pub fn outwards(&self, id: DefId) -> impl Iterator<Item = DefId> + '_ {
        std::iter::successors(Some(id), |&id| (id != DefId::FILE).then(|| self.def(id).parent))
    }

    /// An expression as far as its type goes. It is never [`Expr::Sourced`].
    pub fn expr(&self, id: ExprId) -> Expr {
        self.sourced(self.typed(id))
    }

    /// An expression with its source, if it has one.
    pub fn sourced(&self, id: ExprId) -> Expr {
        self.exprs.get(id.0 as usize).copied().unwrap_or(Expr::Unknown)
    }

    /// The expression that gives the type of `id`.
    pub fn typed(&self, id: ExprId) -> ExprId {
        if let Expr::Sourced { ty, .. } = self.sourced(id) { ty } else { id }
    }

    /// The name by which a callee or a base is written, and whether a receiver stands before it.
    pub fn written_name(&self, id: ExprId) -> Option<(Name, bool)> {
        match self.expr(id) {
            Expr::Name { name, .. } | Expr::Import { name, .. } => Some((name, false)),
            Expr::Member { name, .. } => Some((name, true)),
            Expr::TypeOf(of)
            | Expr::Instance { of, .. }
            | Expr::Narrow { value: of, .. }
            | Expr::Exclude { value: of, .. }
                if of < id =>
            {
                self.written_name(of)
            }
            Expr::Op { op: Op::LookUp, operands } => {
                self.written_name(*self.items(operands).first().filter(|&&it| it < id)?)
            }
            _ => None,
        }
    }

    /// What a site names: its callee, if it is a call.
    pub fn named_by(&self, site: &Site) -> ExprId {
        match self.expr(site.expr) {
            Expr::Call { callee, .. } if site.relation == Relation::Calls => callee,
            _ => site.expr,
        }
    }

    /// The text of a string, or of a name that was spelled for frameworks.
    pub fn text(&self, name: Name) -> Option<&str> {
        let at = self.texts.binary_search_by_key(&name, |&(name, _)| name).ok()?;
        Some(&self.texts[at].1)
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.texts.iter().map(|(_, text)| text.as_str())
    }

    /// The sites in a definition, and in whatever it contains.
    pub fn sites_in(&self, def: DefId) -> impl Iterator<Item = &Site> {
        let span = self.site_spans.get(def.0 as usize);
        let near = span.and_then(|span| self.sites.get(span.start as usize..)?.get(..span.len()));
        let is_inside = move |site: &&Site| self.outwards(site.scope).find(|&around| around <= def) == Some(def);
        near.unwrap_or(&self.sites).iter().filter(is_inside)
    }

    /// Whether its front end keeps texts and flows.
    pub fn follows_values(&self) -> bool {
        !self.with_params.is_empty()
    }

    /// Whether an expression is made from a parameter, so that it can differ from call to call.
    pub fn has_param(&self, id: ExprId) -> bool {
        self.with_params.get(id.0 as usize) == Some(&true)
    }

    /// Whether `test` holds for any expression that `expr` is directly made from.
    pub(crate) fn any_operand(&self, expr: Expr, test: impl Fn(ExprId) -> bool) -> bool {
        let in_args = |args| self.args(args).iter().any(|arg| test(arg.value));
        match expr {
            Expr::Member { of, .. } | Expr::Import { from: of, .. } | Expr::Item { of, .. } => test(of),
            Expr::TypeOf(of) | Expr::Element(of) | Expr::Expected { call: of, .. } => test(of),
            Expr::Call { callee: of, args, .. } | Expr::Instance { of, args } => test(of) || in_args(args),
            Expr::Record(args) => in_args(args),
            Expr::Tuple(items)
            | Expr::Union(items)
            | Expr::Intersection(items)
            | Expr::Concat(items)
            | Expr::Op { operands: items, .. } => self.items(items).iter().any(|&item| test(item)),
            Expr::Narrow { value: a, to: b } | Expr::Exclude { value: a, without: b } | Expr::Or(a, b) => {
                test(a) || test(b)
            }
            Expr::Assigned { written: a, value: b } | Expr::Sourced { ty: a, source: b } => test(a) || test(b),
            _ => false,
        }
    }

    /// The flows published under one key, in source order.
    pub fn flows(&self, key: Name) -> &[Flow] {
        let rest = &self.flows[self.flows.partition_point(|flow| flow.key < key)..];
        &rest[..rest.partition_point(|flow| flow.key == key)]
    }

    /// The operands of `id`, if it is the operation `op`.
    pub fn operands(&self, id: ExprId, op: impl Into<Op>) -> Option<&[ExprId]> {
        match self.expr(id) {
            Expr::Op { op: written, operands } if written == op.into() => Some(self.items(operands)),
            _ => None,
        }
    }

    pub fn items(&self, list: List) -> &[ExprId] {
        list.of(&self.items)
    }

    pub fn args(&self, list: List) -> &[Arg] {
        list.of(&self.args)
    }

    pub fn params(&self, list: List) -> &[Param] {
        list.of(&self.params)
    }

    /// Every entry of a scope.
    pub fn scope(&self, scope: DefId) -> &[Entry] {
        self.def(scope).entries.of(&self.entries)
    }

    /// The entries of one name in a scope, in source order.
    pub fn entries(&self, scope: DefId, name: Name) -> &[Entry] {
        named(self.scope(scope), name)
    }

    /// The entries published under one key, in source order.
    pub fn shared(&self, key: Name) -> &[Entry] {
        named(&self.shared, key)
    }

    /// The keys under which other files find this one, each once.
    pub fn published(&self) -> impl Iterator<Item = Name> + '_ {
        let entries = self.shared.chunk_by(|a, b| a.name == b.name).map(|run| run[0].name);
        entries.chain(self.flows.chunk_by(|a, b| a.key == b.key).map(|run| run[0].key))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        bitcode::encode(self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        bitcode::decode::<Self>(bytes).ok().filter(Self::is_whole).ok_or(DecodeError)
    }

    /// Whether every definition that is mentioned exists and scopes nest, which is what readers rely on.
    fn is_whole(&self) -> bool {
        let exists = |id: DefId| (id.0 as usize) < self.defs.len();
        let nests = |(at, def): (usize, &Def)| (def.parent.0 as usize) < at.max(1) && def.node.is_none_or(exists);
        exists(DefId::FILE)
            && self.defs.iter().enumerate().all(nests)
            && self.entries.iter().chain(&self.shared).all(|entry| exists(entry.scope))
            && self.sites.iter().all(|site| exists(site.owner) && exists(site.scope))
            && self.flows.iter().all(|flow| exists(flow.scope))
            && self.exprs.iter().all(|expr| match *expr {
                Expr::Name { scope: id, .. } | Expr::Param { def: id, .. } => exists(id),
                Expr::Def(id) | Expr::This(id) | Expr::Super(id) | Expr::Context(id) => exists(id),
                _ => true,
            })
    }
}

fn named(sorted: &[Entry], name: Name) -> &[Entry] {
    let rest = &sorted[sorted.partition_point(|entry| entry.name < name)..];
    &rest[..rest.partition_point(|entry| entry.name == name)]
}
