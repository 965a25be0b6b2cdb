//! Keeps what follows from the lists of edges and sites in step with them: postings, degrees and link counts.
//!
//! Each is a sum of what every file contributes. So an update takes a file's share away before it first changes it,
//! and adds the shares back at the end. A first load only adds. Postings go by the file in which an edge is written,
//! and degrees by that of its source, since one link can be written in several files.

use std::collections::{BTreeMap, BTreeSet};

use graphify_facts::{Confidence, Relation};
use graphify_resolve::{FileId, Why};
use rusqlite::OptionalExtension;
use rustc_hash::FxHashMap;

use crate::lists::edges::users;
use crate::lists::postings::{BY_NAME, BY_SOURCE, BY_TARGET, Listed, Posting, Relations};
use crate::lists::unresolved::UNPLACED;
use crate::rows::{self, insert_rows};
use crate::{Link, LinkCounts, NodeId, Result, Site, Store};

/// The change that an update makes to postings, degrees and link counts.
#[derive(Default)]
pub struct Recount {
    is_first_load: bool,
    /// The files whose postings have been taken away.
    unposted: BTreeSet<FileId>,
    by_target: Vec<Posting>,
    by_source: Vec<Posting>,
    by_name: Vec<Posting>,
    /// The files whose links have been taken away.
    uncounted: BTreeSet<FileId>,
    nodes: FxHashMap<i64, Degree>,
    extracted: i64,
    inferred: i64,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Degree {
    links: i32,
    uses: i32,
    outside_uses: i32,
}

impl Recount {
    /// Must be called before a file's lists are replaced, with edges from `new_sources`.
    pub fn withdraw(
        &mut self,
        store: &Store,
        file: FileId,
        new_sources: impl IntoIterator<Item = NodeId>,
    ) -> Result<()> {
        let old_sites = if self.unposted.insert(file) { self.post(store, file, false)? } else { Vec::new() };
        for source in old_sites.iter().map(|site| site.link.source).chain(new_sources) {
            if self.uncounted.insert(source.file_id()) {
                self.count(store, source.file_id(), -1)?;
            }
        }
        Ok(())
    }

    /// Has every file of a first load counted.
    pub fn count_all(&mut self, store: &Store) -> Result<()> {
        self.is_first_load = true;
        self.unposted = store.resolved_files()?.into_iter().collect();
        self.uncounted = self.unposted.clone();
        Ok(())
    }

    /// Adds back what was withdrawn, and stores the differences.
    pub fn finish(mut self, store: &Store, links: &mut LinkCounts) -> Result<()> {
        for file in std::mem::take(&mut self.unposted) {
            self.post(store, file, true)?;
        }
        let tables = [(BY_TARGET, &mut self.by_target), (BY_SOURCE, &mut self.by_source), (BY_NAME, &mut self.by_name)];
        for (table, postings) in tables {
            let postings = std::mem::take(postings);
            if self.is_first_load { table.load(store, postings) } else { table.update(store, postings) }?;
        }

        for file in std::mem::take(&mut self.uncounted) {
            self.count(store, file, 1)?;
        }
        links.extracted = links.extracted.saturating_add_signed(self.extracted);
        links.inferred = links.inferred.saturating_add_signed(self.inferred);
        self.store_degrees(store)
    }

    /// Notes the keys that a file's lists have now, and gives its edges.
    fn post(&mut self, store: &Store, file: FileId, is_new: bool) -> Result<Vec<Site>> {
        let add = |postings: &mut Vec<Posting>, mut keys: Vec<i64>| {
            keys.sort_unstable();
            keys.dedup();
            postings.extend(keys.into_iter().map(|key| Posting { key, listed: Listed::plain(file), is_new }));
        };
        let mut sites = store.edges_written_in(file)?;
        sites.sort_by_key(|site| site.link.target.0);
        let elsewhere = |end: NodeId| (end.file_id() != file).then_some(end.0);
        for sites in sites.chunk_by(|a, b| a.link.target == b.link.target) {
            if let Some(key) = elsewhere(sites[0].link.target) {
                let relations = Relations::of(sites.iter().map(|site| site.link.relation));
                let users = u16::try_from(users(sites).len()).unwrap_or(u16::MAX);
                self.by_target.push(Posting { key, listed: Listed { file, relations, users }, is_new });
            }
        }
        add(&mut self.by_source, sites.iter().filter_map(|site| elsewhere(site.link.source)).collect());

        let unresolved = store.unresolved_in(file)?;
        let names = unresolved.iter().filter(|site| site.why != Why::Unbound).map(|site| site.name);
        let unplaced = unresolved.iter().any(|site| site.why == Why::Unplaced).then_some(UNPLACED);
        add(&mut self.by_name, names.chain(unplaced).map(rows::name).collect());
        Ok(sites)
    }

    /// Counts the links that start in a file.
    fn count(&mut self, store: &Store, file: FileId, sign: i32) -> Result<()> {
        let mut links: Vec<Link> = store.sites_from(file)?.into_iter().map(|site| site.link).collect();
        links.sort_by_key(|link| (link.target.0, link.source.0, link.relation, link.confidence));
        links.dedup_by_key(|link| (link.target, link.source, link.relation));
        for link in links {
            self.nodes.entry(link.source.0).or_default().links += sign;
            let target = self.nodes.entry(link.target.0).or_default();
            target.links += sign;
            if !matches!(link.relation, Relation::Contains | Relation::Method) {
                target.uses += sign;
                target.outside_uses += if link.target.file_id() == file { 0 } else { sign };
            }
            let total = if link.confidence == Confidence::Extracted { &mut self.extracted } else { &mut self.inferred };
            *total += i64::from(sign);
        }
        Ok(())
    }

    fn store_degrees(self, store: &Store) -> Result<()> {
        let mut changes: Vec<_> = self.nodes.into_iter().filter(|(_, change)| *change != Degree::default()).collect();
        changes.sort_unstable_by_key(|&(node, _)| node);
        let mut histogram = BTreeMap::<i32, i32>::new();
        let mut degrees = Vec::with_capacity(changes.len());
        for (node, change) in changes {
            let old = if self.is_first_load { Degree::default() } else { stored_degree(store, node)? };
            let degree = old.links + change.links;
            let (uses, outside_uses) = (old.uses + change.uses, old.outside_uses + change.outside_uses);
            degrees.push([node, degree.into(), uses.into(), outside_uses.into()]);
            *histogram.entry(old.links).or_default() -= 1;
            *histogram.entry(degree).or_default() += 1;
        }
        insert_rows(&store.db, "INSERT OR REPLACE INTO degrees", &degrees)?;
        for (degree, nodes) in histogram {
            let add = "INSERT INTO degree_counts VALUES (?1, ?2) ON CONFLICT DO UPDATE SET nodes = nodes + ?2";
            store.run(add, [degree, nodes])?;
        }
        if !self.is_first_load {
            store.run("DELETE FROM degrees WHERE degree = 0", [])?;
        }
        store.run("DELETE FROM degree_counts WHERE degree = 0 OR nodes = 0", [])
    }
}

fn stored_degree(store: &Store, node: i64) -> Result<Degree> {
    let mut read = store.db.prepare_cached("SELECT degree, uses, outside_uses FROM degrees WHERE node = ?")?;
    let degree =
        read.query_row([node], |row| Ok(Degree { links: row.get(0)?, uses: row.get(1)?, outside_uses: row.get(2)? }));
    Ok(degree.optional()?.unwrap_or_default())
}
