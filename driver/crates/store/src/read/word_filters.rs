//! The filters of the words in each file's strings.

use rusqlite::OptionalExtension;

use crate::{Result, Store};

impl Store {
    /// The paths of the files with facts whose filter `admits` lets in.
    pub fn files_by_words(&self, admits: impl Fn(&[u8]) -> bool) -> Result<Vec<String>> {
        let mut path_of = self.db.prepare_cached("SELECT path FROM files WHERE id = ?")?;
        let mut query = self.db.prepare_cached("SELECT file, bits FROM word_filters")?;
        let (mut filters, mut paths) = (query.query([])?, Vec::new());
        while let Some(row) = filters.next()? {
            if admits(row.get_ref(1)?.as_blob().unwrap_or_default()) {
                paths.push(path_of.query_row([row.get::<_, u32>(0)?], |file| file.get(0))?);
            }
        }
        Ok(paths)
    }

    /// `None` for a file that was skipped.
    pub fn word_filter(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let sql = "SELECT bits FROM word_filters WHERE file = (SELECT id FROM files WHERE path = ?)";
        Ok(self.db.prepare_cached(sql)?.query_row([path], |row| row.get(0)).optional()?)
    }
}
