//! What a deep build adds to the exports: `INDEX.md`, and a last section of the report.

use std::fs;
use std::io::Write;
use std::time::Duration;

use graphify_store::{OutDir, Store};

use super::report::SIGNATURE;
use crate::{Error, Index, REPORT, Result};

/// The orientation's name in `graphify-out/`.
pub const ORIENTATION: &str = "INDEX.md";
/// No text from the repo can be taken for this, since none starts a line of the report.
const SECTION_MARK: &str = "\n<!-- written by a model -->\n";
const LOCK_WAIT: Duration = Duration::from_secs(30);

impl Index {
    /// Writes the `orientation`, and puts `section` in place of the one that the report ends with. Returns notices.
    pub fn export_orientation(&self, orientation: &str, section: &str) -> Result<Vec<String>> {
        let out = self.out_dir()?;
        let _lock = out.lock(LOCK_WAIT)?;
        let backup = out.back_up_unless_signed(ORIENTATION, SIGNATURE)?;
        replace(&out, ORIENTATION, &format!("{SIGNATURE}\n{orientation}"))?;

        let store = Store::open(&out)?;
        let mut state = store.state()?;
        // A report that is not the last build's own is left for the next build to replace.
        if !state.exports.contains(&None) && state.exports == super::stamps(&out)? {
            let report = fs::read_to_string(out.join(REPORT)).map_err(Error::at(&out.join(REPORT)))?;
            let figures = report.split_once(SECTION_MARK).map_or(report.as_str(), |(figures, _)| figures);
            if replace(&out, REPORT, &format!("{figures}{SECTION_MARK}{section}"))? {
                state.exports = super::stamps(&out)?;
                // Without the new stamp, the next build only writes the exports again.
                let _ = store.begin().and_then(|()| store.set_state(&state)).and_then(|()| store.commit(&out));
            }
        }
        Ok(Vec::from_iter(backup.map(|backup| super::moved_aside(ORIENTATION, &backup))))
    }
}

/// Says whether the file had other text.
fn replace(out: &OutDir, name: &str, text: &str) -> Result<bool> {
    if out.metadata(name)?.is_some_and(|file| file.len() == text.len() as u64) && out.starts_with(name, text)? {
        return Ok(false);
    }
    let draft = out.draft(name)?;
    let mut file = draft.create()?;
    file.write_all(text.as_bytes()).and_then(|()| file.flush()).map_err(Error::at(draft.path()))?;
    draft.publish().map(|()| true)
}
