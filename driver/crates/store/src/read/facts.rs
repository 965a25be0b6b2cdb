//! What the resolver reads, and who has read it.

use graphify_facts::{Facts, Name};
use graphify_resolve::{FileId, ReadKey};
use rustc_hash::FxHashSet;

use crate::{Error, Result, Store, rows};

const RESOLUTIONS: &str = "SELECT file, reads FROM resolutions";
const READ_SETS: &str = "SELECT name, reads FROM read_sets";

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

    /// The files whose last resolution read something that `is_stale`, itself or through a table, or failed.
    pub fn readers(&self, is_stale: impl Fn(ReadKey) -> bool) -> Result<Vec<FileId>> {
        Ok(self.readers_and_tables(is_stale)?.0)
    }

    /// The same, and the names of the stale tables.
    pub(crate) fn readers_and_tables(
        &self,
        is_stale: impl Fn(ReadKey) -> bool,
    ) -> Result<(Vec<FileId>, FxHashSet<i64>)> {
        let (mut tables, mut table_keys) = (FxHashSet::default(), FxHashSet::default());
        let mut found = self.rows_that_read(READ_SETS, &is_stale)?;
        // One table may be made from others.
        while !found.is_empty() {
            table_keys.extend(found.iter().map(|name| ReadKey::table(Name(name.cast_unsigned()))));
            tables.extend(found);
            found = self.rows_that_read(READ_SETS, |key| table_keys.contains(&key))?;
            found.retain(|name| !tables.contains(name));
        }
        let files = self.rows_that_read(RESOLUTIONS, |key| is_stale(key) || table_keys.contains(&key))?;
        Ok((files.into_iter().map(|file| FileId(file as u32)).collect(), tables))
    }

    fn rows_that_read(&self, sql: &str, is_stale: impl Fn(ReadKey) -> bool) -> Result<Vec<i64>> {
        let mut query = self.db.prepare_cached(sql)?;
        let (mut rows, mut ids) = (query.query([])?, Vec::new());
        while let Some(row) = rows.next()? {
            let reads = row.get_ref(1)?.as_blob().ok().map(|reads| reads.as_chunks().0);
            if reads.is_none_or(|keys| keys.iter().any(|&key| is_stale(ReadKey(u32::from_le_bytes(key))))) {
                ids.push(row.get(0)?);
            }
        }
        Ok(ids)
    }
}
