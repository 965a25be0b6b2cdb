//! What the rules of several frameworks have in common.

pub mod dotnet;
pub mod formats;
pub mod routers;
pub mod url_syntax;
