//! What several front ends need. Nothing here imports a language's folder.

pub mod casing;
pub mod jvm;
pub mod operations;
pub mod paths;
pub mod rewrite;
pub mod scraps;
pub mod syntax;
pub mod walk;
