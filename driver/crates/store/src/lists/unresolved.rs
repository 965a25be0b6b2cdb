//! The references without a target that are written in one file.

use std::sync::Arc;

use bitcode::{Decode, Encode};
use graphify_facts::{Name, SymbolKey};
use graphify_resolve::{FileId, Unresolved, Why};

use super::run_of;
use crate::{NodeId, Result, Store, UnknownSite};

pub(crate) const TABLE: &str = "unresolved_lists";
/// The name under which a file is listed if it uses an import that leads nowhere.
pub(crate) const UNPLACED: Name = Name::fixed("<unplaced import>");

#[derive(Encode, Decode)]
struct StoredSite {
    caller: u32,
    name: Name,
    line: u32,
    through_receiver: bool,
    why: u8,
    is_call: bool,
    arguments: Option<u8>,
}

pub(crate) fn encode(calls: &[Unresolved], uses: &[Unresolved]) -> Vec<u8> {
    let sites = calls.iter().map(|site| (site, true)).chain(uses.iter().map(|site| (site, false)));
    let stored = sites.map(|(&Unresolved { caller, name, line, through_receiver, why, arguments }, is_call)| {
        StoredSite { caller: caller.0, name, line, through_receiver, why: why as u8, is_call, arguments }
    });
    super::encode(&Vec::from_iter(stored))
}

/// One file's sites, by name and then in the order of their lines.
pub(crate) struct UnresolvedList(Vec<UnknownSite>);

impl UnresolvedList {
    pub(crate) fn named(&self, name: Name) -> &[UnknownSite] {
        run_of(&self.0, name, |site| site.name)
    }

    pub(crate) fn all(&self) -> &[UnknownSite] {
        &self.0
    }
}

impl Store {
    /// The calls and then the other uses. For a reader that passes each file once.
    pub(crate) fn unresolved_in(&self, file: FileId) -> Result<Vec<UnknownSite>> {
        self.list("SELECT bytes FROM unresolved_lists WHERE id BETWEEN ? AND ?", file, |site: StoredSite| {
            let StoredSite { caller, name, line, through_receiver, why, is_call, arguments } = site;
            let (caller, why) = (NodeId::new(file, SymbolKey(caller)), *Why::ALL.get(usize::from(why))?);
            Some(UnknownSite { caller, name, through_receiver, line, why, is_call, arguments })
        })
    }

    pub(crate) fn unresolved_list(&self, file: FileId) -> Result<Arc<UnresolvedList>> {
        self.recent_unresolved.get(file, || {
            let mut sites = self.unresolved_in(file)?;
            sites.sort_by_key(|site| (site.name, site.line));
            let length = sites.len();
            Ok((UnresolvedList(sites), length))
        })
    }
}
