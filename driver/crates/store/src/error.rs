//! What can go wrong while an index is built or read.

use std::io;
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

/// The result of anything that touches an index.
pub type Result<T> = std::result::Result<T, Error>;

/// Why an index could not be built or read. None of these leaves a partial graph behind.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no graph yet; build one first")]
    NoGraph,
    /// The database is damaged or of another format. A build replaces it.
    #[error("graphify-out/graph.db cannot be used ({0}); build the graph again")]
    Unusable(String),
    /// Another process holds the writer lock, or is committing.
    #[error("another process is updating this graph; try again when it has finished")]
    Busy,
    /// The deadline passed or the cancel check fired.
    #[error("the build was stopped before it finished, and the graph is as it was; build again, with more time")]
    Stopped,
    #[error("too many files had to be read to check them in time; build the graph, or run `graphify-driver check`")]
    CheckTooSlow,
    #[error("{} is a link or a special file, and graphify writes only inside the repo; remove it", .0.display())]
    Escapes(PathBuf),
    /// Source was asked for that is not in the graph, or that can no longer be read.
    #[error("cannot show {path}: {reason}")]
    Source { path: String, reason: String },
    #[error("cannot use {}: {cause}", path.display())]
    Io { path: PathBuf, cause: io::Error },
    #[error("cannot start worker threads ({0}); allow more memory or use fewer threads")]
    Threads(String),
    #[error("{path} may have killed the last build, and no process could be started to try it alone: {cause}")]
    Trial { path: String, cause: io::Error },
    #[error("finding communities failed ({0}), which is a bug in graphify")]
    Clustering(String),
    #[error(
        "graphify-out/graph.db failed ({0}); check that the folder is writable and the disk is not full, or make a full build"
    )]
    Database(String),
}

impl Error {
    /// Names the file that an I/O error is about, for use with `map_err`.
    pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Self::Busy,
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase | ErrorCode::ConstraintViolation) => {
                Self::Unusable(error.to_string())
            }
            Some(_) => Self::Database(error.to_string()),
            // A statement was wrong, or a row was missing or held a value of the wrong type.
            None => Self::Database(format!("{error}, which may be a bug in graphify")),
        }
    }
}
