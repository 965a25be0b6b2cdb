//! Resolved references, one by one and merged into links.

use graphify_facts::{Relation, Through};
use graphify_resolve::FileId;
use rusqlite::OptionalExtension;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ids;
use crate::lists::postings::{BY_SOURCE, BY_TARGET, Postings, Relations};
use crate::{Direction, Edge, Link, NodeId, Result, Store};

/// An edge, with the file and the line where it is written.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub link: Link,
    pub file: FileId,
    pub line: u32,
    pub through: Option<Through>,
}

impl Store {
    /// Every reference to or from a node, ordered by the file and line where it is written.
    pub fn edges(&self, id: NodeId, direction: Direction) -> Result<Vec<Edge>> {
        let sites = self.sites_of(id, direction)?;
        let order =
            SourceOrder::of(self, sites.iter().flat_map(|site| [site.file, site.link.far_end(direction).file_id()]))?;
        let mut placed = Vec::with_capacity(sites.len());
        for site in sites {
            if let Some(((rank, path), far)) =
                order.files.get(&site.file).zip(order.place(site.link.far_end(direction))?)
            {
                placed.push(((*rank, site.line, far, site.link.relation, site.link.confidence), site, path));
            }
        }
        placed.sort_by_key(|&(place, ..)| place);
        let edges = placed.into_iter().map(|(_, Site { link, line, through, .. }, path)| {
            let Link { source, target, relation, confidence } = link;
            Edge { source, target, relation, confidence, through, path: path.clone(), line }
        });
        Ok(edges.collect())
    }

    /// The links to or from a node, in the source order of their other ends. Cheaper than [`Store::edges`] for a search.
    pub fn links(&self, id: NodeId, direction: Direction) -> Result<Vec<Link>> {
        self.links_of(id, direction, Relation::ALL)
    }

    /// Those of [`Store::links`] that have one of `relations`.
    pub fn links_of(&self, id: NodeId, direction: Direction, relations: &[Relation]) -> Result<Vec<Link>> {
        let sites = self.sites_near(id, direction, Relations::of(relations.iter().copied()))?;
        self.merge(sites.iter().map(|site| site.link).filter(|link| relations.contains(&link.relation)), direction)
    }

    /// The surest link of each relation to each far end, in the source order of those.
    fn merge(&self, links: impl Iterator<Item = Link>, direction: Direction) -> Result<Vec<Link>> {
        let mut links = Vec::from_iter(links);
        links.sort_by_key(|link| (link.far_end(direction).0, link.relation, link.confidence));
        links.dedup_by_key(|link| (link.far_end(direction), link.relation));
        let order = SourceOrder::of(self, links.iter().map(|link| link.far_end(direction).file_id()))?;
        let mut placed = Vec::with_capacity(links.len());
        for link in links {
            placed.extend(order.place(link.far_end(direction))?.map(|place| (place, link)));
        }
        placed.sort_by_key(|&(place, _)| place);
        Ok(placed.into_iter().map(|(_, link)| link).collect())
    }

    /// What leads to a node and how, in no fixed order and with repeats. The cheapest way back through the graph.
    pub fn sources(&self, id: NodeId) -> Result<Vec<(NodeId, Relation)>> {
        Ok(self.sites_of(id, Direction::In)?.iter().map(|site| (site.link.source, site.link.relation)).collect())
    }

    /// The links that have both ends among `ids`, in the order of their sources there.
    pub fn links_among(&self, ids: &[NodeId]) -> Result<Vec<Link>> {
        let wanted: FxHashSet<NodeId> = ids.iter().copied().collect();
        let mut links = Vec::new();
        for &id in ids {
            let all = self.sites_of(id, Direction::Out)?.into_iter().map(|site| site.link);
            links.extend(self.merge(all.filter(|link| wanted.contains(&link.target)), Direction::Out)?);
        }
        Ok(links)
    }

    /// The edges to or from a node, in no fixed order.
    pub fn sites_of(&self, id: NodeId, direction: Direction) -> Result<Vec<Site>> {
        self.sites_near(id, direction, Relations::ALL)
    }

    /// Those of them that are written in the files where some may have one of `relations`.
    fn sites_near(&self, id: NodeId, direction: Direction, relations: Relations) -> Result<Vec<Site>> {
        let others = elsewhere(direction).listed(self, [id.0; 2])?.into_iter();
        let others = others.filter(|listed| listed.relations.meets(relations)).map(|listed| listed.file);
        let mut sites = Vec::new();
        for file in std::iter::once(id.file_id()).chain(others) {
            sites.extend(self.edge_list(file)?.of_node(id, direction));
        }
        Ok(sites)
    }

    /// The edges whose source is defined in a file, in no fixed order.
    pub fn sites_from(&self, file: FileId) -> Result<Vec<Site>> {
        self.sites_of_file(file, Direction::Out)
    }

    /// The edges to or from any node of a file, in no fixed order.
    pub fn sites_of_file(&self, file: FileId, direction: Direction) -> Result<Vec<Site>> {
        let mut sites = self.edges_written_in(file)?;
        sites.retain(|site| site.link.far_end(direction.opposite()).file_id() == file);
        for other in elsewhere(direction).files(self, ids::range(file))? {
            sites.extend(self.edge_list(other)?.of_file(file, direction));
        }
        Ok(sites)
    }

    /// Hands `each` every edge, in no fixed order.
    pub fn each_site(&self, mut each: impl FnMut(Site)) -> Result<()> {
        for file in self.resolved_files()? {
            self.edges_written_in(file)?.into_iter().for_each(&mut each);
        }
        Ok(())
    }

    /// Hands `each` every edge whose ends are in different files, in no fixed order.
    pub fn each_crossing(&self, mut each: impl FnMut(Link)) -> Result<()> {
        self.each_site(|Site { link, .. }| {
            if link.source.file_id() != link.target.file_id() {
                each(link);
            }
        })
    }

    pub(crate) fn resolved_files(&self) -> Result<Vec<FileId>> {
        self.select("SELECT id FROM files WHERE language IS NOT NULL", [], |row| row.get(0).map(FileId))
    }
}

/// Where the edges of a node are written, besides its own file.
fn elsewhere(direction: Direction) -> Postings {
    match direction {
        Direction::In => BY_TARGET,
        Direction::Out => BY_SOURCE,
    }
}

/// Puts the nodes of some files in order: by path, and then as in their file.
struct SourceOrder<'s> {
    store: &'s Store,
    /// Each with its rank and its path.
    files: FxHashMap<FileId, (usize, String)>,
}

impl<'s> SourceOrder<'s> {
    fn of(store: &'s Store, files: impl Iterator<Item = FileId>) -> Result<Self> {
        let mut paths = Vec::new();
        for file in FxHashSet::from_iter(files) {
            paths.extend(store.path_of(file)?.map(|path| (path, file)));
        }
        paths.sort_unstable();
        let files = paths.into_iter().enumerate().map(|(rank, (path, file))| (file, (rank, path))).collect();
        Ok(Self { store, files })
    }

    /// `None` if there is no such node.
    fn place(&self, node: NodeId) -> Result<Option<(usize, u32)>> {
        let mut read = self.store.db.prepare_cached("SELECT position FROM nodes WHERE id = ?")?;
        let position = read.query_row([node], |row| row.get(0)).optional()?;
        Ok(self.files.get(&node.file_id()).map(|&(rank, _)| rank).zip(position))
    }
}
