//! Possible calls: the sites without a target that could mean a definition, for answers and exports alike.
//!
//! A site could mean a definition of its name unless it has the wrong shape, the wrong number of arguments, cannot see
//! it, or lies in a package that has nothing to do with the definition's.

mod packages;

use std::cmp::Reverse;

use graphify_facts::{Arity, Kind, Visibility};
use graphify_languages::Dialect;
use graphify_resolve::{FileId, Why};
use graphify_store::UnknownSite;
use rustc_hash::FxHashSet;

use crate::{Direction, Graph, Node, NodeId, Page, Result};
pub(crate) use packages::{Packages, Ties, folders_above};

/// A site whose target is unknown, and which could mean a given definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PossibleCall {
    pub caller: NodeId,
    pub path: String,
    pub line: u32,
    /// The receiver is a library's value, and nothing else ties the file to the definition: `DB::table()->update()`.
    pub is_remote: bool,
}

/// What of a definition decides whether a site could mean it.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    kind: Kind,
    visibility: Visibility,
    arity: Option<Arity>,
    dialect: Option<Dialect>,
}

impl Candidate {
    /// A decorator may change what a function takes.
    pub(crate) fn new(node: &Node, is_decorated: bool) -> Self {
        let arity = node.arity.filter(|_| !is_decorated && node.kind != Kind::Macro);
        Self { kind: node.kind, visibility: node.visibility, arity, dialect: Dialect::of(&node.path) }
    }

    /// Whether `site`, in the file at `user`, could mean this definition in the file at `owner`.
    pub(crate) fn fits(self, site: &UnknownSite, owner: &str, user: &str) -> bool {
        // `order.total` reads a property or a field. A method of that name is hardly ever meant.
        let is_use = site.is_call || !self.kind.is_callable() || site.why == Why::Unplaced;
        let obeys = |dialect: Dialect| {
            self.arity.zip(site.arguments).is_none_or(|(arity, arguments)| dialect.may_take(arity, arguments))
                && dialect.may_see(self.visibility, owner, user)
        };
        is_use && has_shape(self.kind, site.through_receiver) && self.dialect.is_none_or(obeys)
    }
}

/// Whether a definition of this kind is named with a receiver before it, or without.
pub(crate) fn has_shape(kind: Kind, through_receiver: bool) -> bool {
    match kind {
        Kind::File => false,
        Kind::Function => true,
        Kind::Method | Kind::Constructor | Kind::Property | Kind::Field => through_receiver,
        _ => !through_receiver,
    }
}

impl Graph {
    /// The first `limit` sites that could mean `node`, the likeliest first.
    pub fn possible_callers(&self, node: &Node, limit: usize) -> Result<Page<PossibleCall>> {
        let home = node.id.file_id();
        // A request may come from any language and any package.
        let is_route = node.kind == Kind::Route;
        let mut sites = self.unknown_sites_named(&node.name, (!is_route).then_some(home))?;
        if sites.is_empty() {
            return Ok(Page { rows: Vec::new(), total: 0 });
        }
        let candidate = Candidate::new(node, self.entry_point(node.id)? == Some(crate::EntryPoint::Decorated));
        sites.retain(|(site, path)| candidate.fits(site, &node.path, path));
        if sites.iter().any(|(site, _)| site.why == Why::Open) {
            let resolved: FxHashSet<_> =
                self.edges(node.id, Direction::In)?.iter().map(|edge| (edge.source, edge.line)).collect();
            sites.retain(|(site, _)| !resolved.contains(&(site.caller, site.line)));
        }
        let mut familiar = FxHashSet::from_iter([home]);
        if !is_route && sites.iter().any(|(site, _)| site.caller.file_id() != home) {
            familiar.extend(self.files_around(node)?);
            let packages = self.packages()?;
            let mut kept = Vec::new();
            for (site, path) in sites {
                if familiar.contains(&site.caller.file_id())
                    || packages.are_related(self, &node.path, (site.caller.file_id(), &path))?
                {
                    kept.push((site, path));
                }
            }
            sites = kept;
        }

        let is_stranger = |site: &UnknownSite| !familiar.contains(&site.caller.file_id());
        let is_remote = |site: &UnknownSite| site.why == Why::LibraryValue && is_stranger(site);
        let nearness = |path: &str| graphify_resolve::nearness(path, &node.path);
        sites.sort_by_cached_key(|(site, path)| {
            (site.why == Why::LibraryValue, is_stranger(site), site.why, Reverse(nearness(path)))
        });
        let mut seen = FxHashSet::default();
        sites.retain(|(site, _)| seen.insert((site.caller, site.line)));
        let total = sites.len();
        let call = |(site, path): (UnknownSite, String)| PossibleCall {
            caller: site.caller,
            path,
            line: site.line,
            is_remote: is_remote(&site),
        };
        Ok(Page { rows: sites.into_iter().take(limit).map(call).collect(), total })
    }

    /// The files that use `node`, the type that holds it or its file.
    fn files_around(&self, node: &Node) -> Result<Vec<FileId>> {
        let mut files = Vec::new();
        for id in FxHashSet::from_iter([node.id, node.parent.unwrap_or(node.id), node.id.file()]) {
            files.extend(self.links(id, Direction::In)?.iter().map(|link| link.source.file_id()));
        }
        Ok(files)
    }

    fn packages(&self) -> Result<&Packages> {
        match self.packages.get() {
            Some(packages) => Ok(packages),
            None => Packages::of(self).map(|packages| self.packages.get_or_init(|| packages)),
        }
    }
}
