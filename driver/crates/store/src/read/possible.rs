//! Sites whose target is unknown.

use std::collections::BTreeSet;

use graphify_facts::Name;
use graphify_resolve::{FileId, Why};

use crate::lists::postings::BY_NAME;
use crate::lists::unresolved::UNPLACED;
use crate::{NodeId, Result, Store, rows};

/// A call, or another use of a name, that may mean a definition of the repo.
#[derive(Clone, Copy, Debug)]
pub struct UnknownSite {
    pub caller: NodeId,
    pub name: Name,
    pub through_receiver: bool,
    pub line: u32,
    pub why: Why,
    pub is_call: bool,
    /// How many a call gives, if that is known.
    pub arguments: Option<u8>,
}

impl Store {
    /// The sites that use `name` in the family of languages of `file`, or else in any, each with its path, by path and
    /// line.
    pub fn unknown_sites_named(&self, name: &str, file: Option<FileId>) -> Result<Vec<(UnknownSite, String)>> {
        let name = Name::of(name);
        let of_family = "SELECT path FROM files WHERE id = ? AND family = (SELECT family FROM files WHERE id = ?)";
        let mut files: Vec<(String, FileId)> = Vec::new();
        for user in BY_NAME.files(self, [rows::name(name); 2])? {
            files.extend(self.select(of_family, [user.0, file.unwrap_or(user).0], |row| Ok((row.get(0)?, user)))?);
        }
        files.sort_unstable();
        let mut sites = Vec::new();
        for (path, user) in files {
            let list = self.unresolved_list(user)?;
            let possible = list.named(name).iter().filter(|site| site.why != Why::Unbound);
            sites.extend(possible.map(|&site| (site, path.clone())));
        }
        Ok(sites)
    }

    /// The lines on which a node makes a call whose target is unknown, in order.
    pub fn unresolved_lines(&self, id: NodeId) -> Result<Vec<u32>> {
        let list = self.unresolved_list(id.file_id())?;
        let calls = list.all().iter().filter(|site| site.caller == id && site.is_call && site.why != Why::LibraryValue);
        Ok(calls.map(|site| site.line).collect::<BTreeSet<_>>().into_iter().collect())
    }

    /// The unknown calls that are written in a file.
    pub fn unknown_calls(&self, file: FileId) -> Result<Vec<UnknownSite>> {
        let mut sites = self.unresolved_in(file)?;
        sites.retain(|site| site.is_call && site.why != Why::Unbound);
        Ok(sites)
    }

    /// The files with a use of an import that leads nowhere.
    pub fn files_with_unplaced_imports(&self) -> Result<Vec<FileId>> {
        BY_NAME.files(self, [rows::name(UNPLACED); 2])
    }

    /// The path and the family of languages of each manifest or other configuration that a front end has read.
    pub fn manifests(&self) -> Result<Vec<(String, Name)>> {
        let sql = "SELECT path, family FROM files WHERE nodes = 0 AND language IS NOT NULL ORDER BY path";
        self.select(sql, [], |row| Ok((row.get(0)?, rows::read_name(row, 1)?)))
    }
}
