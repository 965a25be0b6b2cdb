//! What resolution found outside the graph's files: installed packages, and what the repos of a set ask of each other.

use graphify_resolve::{Probe, Repos};
use rusqlite::{OptionalExtension, params};

use crate::{Digest, Error, Result, Stamp, Store, rows};

/// One question about a path, and what tells whether its answer still holds.
#[derive(Clone, PartialEq, Eq)]
pub struct ProbeRecord {
    pub probe: Probe,
    pub path: String,
    pub stamp: Option<Stamp>,
    /// Of the answer.
    pub digest: Digest,
}

impl Store {
    pub fn probes(&self) -> Result<Vec<ProbeRecord>> {
        self.select("SELECT probe, path, stamp, digest FROM probes", [], |row| {
            let (probe, stamp) = (rows::variant(row, 0, Probe::ALL)?, row.get::<_, Option<i64>>(2)?.map(Stamp));
            Ok(ProbeRecord { probe, path: row.get(1)?, stamp, digest: row.get(3)? })
        })
    }

    /// The encoded facts of the installed file that gave the answer with this digest.
    pub fn installed_facts(&self, digest: &Digest) -> Result<Option<Vec<u8>>> {
        let mut read = self.db.prepare_cached("SELECT bytes FROM installed_facts WHERE digest = ?")?;
        Ok(read.query_row([digest], |row| row.get(0)).optional()?)
    }

    /// The encoded facts of a language's library stubs.
    pub fn stubs(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let mut read = self.db.prepare_cached("SELECT bytes FROM stubs WHERE name = ?")?;
        Ok(read.query_row([name], |row| row.get(0)).optional()?)
    }

    pub fn add_stubs(&self, name: &str, encoded: &[u8]) -> Result<()> {
        self.run("INSERT OR IGNORE INTO stubs VALUES (?, ?)", params![name, encoded])
    }

    /// A record that is there already stays, since other files were resolved by its answer.
    pub fn add_probe(&self, ProbeRecord { probe, path, stamp, digest }: &ProbeRecord) -> Result<()> {
        let row = params![*probe as u8, path, stamp.map(|stamp| stamp.0), digest];
        self.run("INSERT OR IGNORE INTO probes VALUES (?, ?, ?, ?)", row)
    }

    pub fn add_installed_facts(&self, digest: &Digest, encoded: &[u8]) -> Result<()> {
        self.run("INSERT OR IGNORE INTO installed_facts VALUES (?, ?)", params![digest, encoded])
    }

    pub fn restamp_probe(&self, ProbeRecord { probe, path, stamp, .. }: &ProbeRecord) -> Result<()> {
        let row = params![stamp.map(|stamp| stamp.0), *probe as u8, path];
        self.run("UPDATE probes SET stamp = ? WHERE probe = ? AND path = ?", row)
    }

    pub fn delete_probe(&self, ProbeRecord { probe, path, digest, .. }: &ProbeRecord) -> Result<()> {
        self.run("DELETE FROM probes WHERE probe = ? AND path = ?", params![*probe as u8, path])?;
        self.run("DELETE FROM installed_facts WHERE digest = ?", [digest])
    }

    /// The name of every node, each once.
    pub fn defined_names(&self) -> Result<Vec<String>> {
        self.select("SELECT DISTINCT name FROM nodes", [], |row| row.get(0))
    }

    /// The repos of this graph, if it is that of a set.
    pub fn repo_set(&self) -> Result<Option<Repos>> {
        let stored: Vec<Vec<u8>> = self.select("SELECT bytes FROM repos", [], |row| row.get(0))?;
        let decode = |bytes: &Vec<u8>| Repos::from_bytes(bytes).ok_or(Error::Unusable("its repos are damaged".into()));
        stored.first().map(decode).transpose()
    }

    pub fn set_repo_set(&self, repos: &Repos) -> Result<()> {
        self.run("DELETE FROM repos", [])?;
        self.run("INSERT INTO repos VALUES (?)", [repos.to_bytes()])
    }
}
