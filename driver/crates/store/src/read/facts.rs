//! What the resolver reads, and who has read it.

use graphify_facts::{Facts, Name};
use graphify_resolve::{FileId, ReadKey};

use crate::{Error, Result, Store, rows};

impl Store {
    /// A file's facts as [`Facts::to_bytes`] gave them. Decoding is left to the caller, who need not hold the store.
    pub fn encoded_facts(&self, file: FileId) -> Result<Vec<u8>> {
        Ok(self.db.prepare_cached("SELECT bytes FROM facts WHERE file = ?")?.query_row([file.0], |row| row.get(0))?)
    }

    pub fn facts(&self, file: FileId) -> Result<Facts> {
        Facts::from_bytes(&self.encoded_facts(file)?).map_err(|error| Error::Unusable(error.to_string()))
    }

    /// The files that publish a key, in no fixed order.
    pub fn publishers(&self, key: Name) -> Result<Vec<FileId>> {
        self.select("SELECT file FROM published WHERE key = ?", [rows::name(key)], |row| row.get(0).map(FileId))
    }

    /// The files whose last resolution read something that `is_stale`, or failed.
    pub fn readers(&self, is_stale: impl Fn(ReadKey) -> bool) -> Result<Vec<FileId>> {
        let mut query = self.db.prepare("SELECT file, reads FROM resolutions")?;
        let mut resolutions = query.query([])?;
        let mut files = Vec::new();
        while let Some(row) = resolutions.next()? {
            let reads = row.get_ref(1)?.as_blob().ok().map(|reads| reads.as_chunks().0);
            if reads.is_none_or(|keys| keys.iter().any(|&key| is_stale(ReadKey(u32::from_le_bytes(key))))) {
                files.push(FileId(row.get(0)?));
            }
        }
        Ok(files)
    }
}
