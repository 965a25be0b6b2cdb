//! Each file's ports, and the route nodes and edges that come of joining them.

use std::hash::BuildHasher;

use graphify_facts::Kind;
use graphify_resolve::{FileId, Joined, Port};
use rusqlite::params;
use rustc_hash::FxBuildHasher;

use crate::lists::{Part, edges, unresolved};
use crate::{Error, Result, Store, ids};

/// The routes that a join adds to a file have positions from here, after all that the file has by itself.
const FIRST_JOINED: u32 = 1 << 31;

/// A file's ports.
pub struct StoredPorts {
    pub file: FileId,
    pub path: String,
    pub ports: Vec<Port>,
    /// Of what the last join added to the file. There is none once the file has been resolved again.
    joined: Option<i64>,
}

impl StoredPorts {
    /// Whether the file's rows are those of `joined` already.
    pub fn has(&self, joined: &Joined) -> bool {
        self.joined == Some(digest(joined))
    }
}

fn digest(joined: &Joined) -> i64 {
    let routes: Vec<_> = joined.routes.iter().map(|route| (route.key, route.line, route.is_test)).collect();
    FxBuildHasher.hash_one((routes, &joined.edges, &joined.possible)).cast_signed()
}

impl Store {
    /// The ports of every file that has any, in the order of their paths.
    pub fn ports(&self) -> Result<Vec<StoredPorts>> {
        let sql = "SELECT file, path, bytes, joined FROM ports JOIN files ON id = file ORDER BY path";
        let rows: Vec<(u32, String, Vec<u8>, Option<i64>)> = self.select(sql, [], |row| row.try_into())?;
        let decode = |(file, path, bytes, joined): (u32, String, Vec<u8>, _)| {
            let ports = Port::decode_all(&bytes).ok_or_else(|| Error::Unusable("its ports are damaged".into()))?;
            Ok(StoredPorts { file: FileId(file), path, ports, joined })
        };
        rows.into_iter().map(decode).collect()
    }

    pub fn has_ports(&self, file: FileId) -> Result<bool> {
        Ok(self.db.prepare_cached("SELECT 1 FROM ports WHERE file = ?")?.exists([file.0])?)
    }

    pub(super) fn add_ports(&self, file: FileId, ports: &[Port]) -> Result<()> {
        if ports.is_empty() {
            return Ok(());
        }
        self.run("INSERT INTO ports VALUES (?, ?, NULL)", params![file.0, Port::encode_all(ports)])
    }

    pub(super) fn delete_ports(&self, file: FileId) -> Result<()> {
        if self.has_ports(file)? {
            self.replace_joined(file, &Joined::default())?;
            self.run("DELETE FROM ports WHERE file = ?", [file.0])?;
        }
        Ok(())
    }

    /// Replaces what the last join added to a file.
    pub fn replace_joined(&self, file: FileId, joined: &Joined) -> Result<()> {
        let [first, last] = ids::range(file);
        self.run("DELETE FROM nodes WHERE id BETWEEN ? AND ? AND kind = ?", params![first, last, Kind::Route as u8])?;
        self.add_symbols(file, &joined.routes, FIRST_JOINED)?;
        self.set_list(edges::TABLE, file, Part::Joined, &edges::encode(&joined.edges))?;
        self.set_list(unresolved::TABLE, file, Part::Joined, &unresolved::encode(&joined.possible, &[]))?;
        let count = "UPDATE files SET nodes = (SELECT count(*) FROM nodes WHERE id BETWEEN ? AND ?) WHERE id = ?";
        self.run(count, params![first, last, file.0])?;
        self.run("UPDATE ports SET joined = ? WHERE file = ?", params![digest(joined), file.0])
    }
}
