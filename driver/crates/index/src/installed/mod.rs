//! Reads installed packages as the resolver asks for them, and tells later whether its answers still hold.
//!
//! No walk enters `node_modules`. The resolver probes single paths in it (`reader`), and each probe is stored with a
//! digest of its answer (`answer`), a miss too. A refresh looks at those paths alone. After `npm install zod`, the
//! answer for `node_modules/zod` differs, and the files that asked for it are resolved again.

mod answer;
mod reader;

use graphify_facts::Name;
use graphify_store::{ProbeRecord, Store};

use crate::Result;
use crate::scan::source::Tree;
use answer::Answer;
pub(crate) use reader::Reader;

/// The names by which a site may mean a node called `name`. Some languages ignore case.
pub(crate) fn spellings(name: &str) -> [Name; 2] {
    [Name::of(name), Name::of(&name.to_ascii_lowercase())]
}

/// The stored probes that no longer fit the folder.
#[derive(Default)]
pub(crate) struct Recheck {
    /// As they were stored.
    pub changed: Vec<ProbeRecord>,
    /// With the same answer and their new stamps, which save reading them next time.
    pub restamped: Vec<ProbeRecord>,
}

impl Recheck {
    pub(crate) fn take(store: &Store, tree: &Tree) -> Result<Self> {
        let _span = tracing::info_span!("installed").entered();
        let mut recheck = Self::default();
        for record in store.probes()? {
            let stamp = answer::stamp(tree, record.probe, &record.path);
            if stamp.is_some() && stamp == record.stamp {
                continue;
            }
            if Answer::of(tree, record.probe, &record.path).digest() != record.digest {
                recheck.changed.push(record);
            } else if stamp.is_some() {
                recheck.restamped.push(ProbeRecord { stamp, ..record });
            }
        }
        Ok(recheck)
    }
}
