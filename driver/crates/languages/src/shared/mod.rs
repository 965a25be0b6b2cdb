//! What several front ends need. Nothing here imports a language's folder.

pub mod casing;
pub mod jvm;
pub mod paths;
pub mod syntax;
pub mod walk;
