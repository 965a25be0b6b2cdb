//! "These files give these edges", for every language, through the real parsers and the real resolver.

mod repo;
mod staleness;

mod go;
mod java;
mod c;
mod python;
mod rust;
mod typescript;
