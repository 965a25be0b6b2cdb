//! Keeps the stored degrees and link counts in step with the edges.
//!
//! Both are sums over sources, of what each source's links contribute. So an update takes away a source's share before
//! it first changes that source's edges, and adds the shares back at the end. A first load only adds.

use std::collections::BTreeMap;

use graphify_facts::{Confidence, Relation};
use graphify_resolve::FileId;
use rusqlite::{OptionalExtension, Params};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::rows::{self, insert_rows};
use crate::{LinkCounts, NodeId, Result, Store, ids};

const LINKS: &str = "SELECT source, target, relation, min(confidence) FROM edges";
const PER_LINK: &str = "GROUP BY source, target, relation";

/// The change that an update makes to degrees and link counts.
#[derive(Default)]
pub struct Recount {
    withdrawn: FxHashSet<NodeId>,
    nodes: FxHashMap<i64, Degree>,
    extracted: i64,
    inferred: i64,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Degree {
    links: i64,
    uses: i64,
}

impl Recount {
    /// Must be called before a file's edges are replaced by edges from `new_sources`.
    pub fn withdraw(
        &mut self,
        store: &Store,
        file: FileId,
        new_sources: impl IntoIterator<Item = NodeId>,
    ) -> Result<()> {
        let sql = "SELECT source FROM edges WHERE id BETWEEN ? AND ?";
        let old_sources = store.select(sql, ids::range(file), |row| row.get(0))?;
        for source in old_sources.into_iter().chain(new_sources) {
            if self.withdrawn.insert(source) {
                self.count_source(store, source, -1)?;
            }
        }
        Ok(())
    }

    /// Counts every edge of a first load.
    pub fn count_all(&mut self, store: &Store) -> Result<()> {
        self.count(store, "", [], 1)
    }

    /// Adds back what was withdrawn, and stores the differences.
    pub fn finish(mut self, store: &Store, links: &mut LinkCounts) -> Result<()> {
        for source in std::mem::take(&mut self.withdrawn) {
            self.count_source(store, source, 1)?;
        }
        links.extracted = links.extracted.saturating_add_signed(self.extracted);
        links.inferred = links.inferred.saturating_add_signed(self.inferred);

        let mut changes: Vec<_> = self.nodes.into_iter().filter(|(_, change)| *change != Degree::default()).collect();
        changes.sort_unstable_by_key(|&(node, _)| node);
        let mut histogram = BTreeMap::<i64, i64>::new();
        let mut read = store.db.prepare("SELECT degree, uses FROM degrees WHERE node = ?")?;
        let mut degrees = Vec::with_capacity(changes.len());
        for (node, change) in changes {
            let old = read.query_row([node], |row| Ok(Degree { links: row.get(0)?, uses: row.get(1)? }));
            let old = old.optional()?.unwrap_or_default();
            let degree = old.links + change.links;
            degrees.push([node, degree, old.uses + change.uses]);
            *histogram.entry(old.links).or_default() -= 1;
            *histogram.entry(degree).or_default() += 1;
        }
        insert_rows(&store.db, "INSERT OR REPLACE INTO degrees", &degrees)?;
        let mut add = store
            .db
            .prepare("INSERT INTO degree_counts VALUES (?1, ?2) ON CONFLICT DO UPDATE SET nodes = nodes + ?2")?;
        for (degree, nodes) in histogram {
            add.execute([degree, nodes])?;
        }
        Ok(store.db.execute_batch(
            "DELETE FROM degrees WHERE degree = 0; DELETE FROM degree_counts WHERE degree = 0 OR nodes = 0",
        )?)
    }

    fn count_source(&mut self, store: &Store, source: NodeId, sign: i64) -> Result<()> {
        self.count(store, "WHERE source = ?", [source.0], sign)
    }

    fn count(&mut self, store: &Store, filter: &str, params: impl Params, sign: i64) -> Result<()> {
        for link in store.db.prepare_cached(&format!("{LINKS} {filter} {PER_LINK}"))?.query_map(params, rows::link)? {
            let link = link?;
            self.nodes.entry(link.source.0).or_default().links += sign;
            let target = self.nodes.entry(link.target.0).or_default();
            target.links += sign;
            if !matches!(link.relation, Relation::Contains | Relation::Method) {
                target.uses += sign;
            }
            *if link.confidence == Confidence::Extracted { &mut self.extracted } else { &mut self.inferred } += sign;
        }
        Ok(())
    }
}
