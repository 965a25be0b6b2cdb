//! The tables of one file.

use crate::{Arg, Def, DefId, Expr, ExprId, List, Name, Param, Relation, Space};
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
    pub expr: ExprId,
    pub line: u32,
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
    /// What a configuration file says, as its front end and its language's rules agree to spell it.
    pub settings: Vec<(String, String)>,
    /// Sorted by scope and name.
    pub entries: Vec<Entry>,
    /// The entries that other files find without an import. Each is named by its whole path; sorted by that.
    pub shared: Vec<Entry>,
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

    pub fn expr(&self, id: ExprId) -> Expr {
        self.exprs.get(id.0 as usize).copied().unwrap_or(Expr::Unknown)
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
        self.shared.chunk_by(|a, b| a.name == b.name).map(|run| run[0].name)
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
            && self.sites.iter().all(|site| exists(site.owner))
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
