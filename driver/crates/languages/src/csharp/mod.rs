//! C#.
//!
//! The front end parses with tree-sitter and walks the tree once (`walker`). Namespaces are shared between files
//! (`namespaces`), and global usings within a project (`manifest`). The rules find members and extension methods
//! (`rules`) and choose among overloads (`overloads`).
//!
//! A generic type is bound under its name and arity, as in ``List`1``. A method that can be called in another form, as
//! an extension or with its `params` spread out, has a hidden definition for that form, which shares its node.

mod calls;
mod classes;
mod exprs;
mod manifest;
mod members;
mod namespaces;
mod operations;
mod overloads;
pub mod packaging;
mod patterns;
mod rules;
mod statements;
mod testing;
mod types;
mod vocabulary;
mod walker;

use crate::front_end::FrontEnd;
use graphify_facts::{Builder, Extraction, Language, LanguageId};

pub(crate) const FRONT_END: FrontEnd = FrontEnd { languages: &["csharp"], claims, extract, rules: &rules::CSharp };

fn claims(_name: &str, extension: &str) -> Option<&'static str> {
    match extension {
        "cs" => Some("csharp"),
        "csproj" => Some("csproj"),
        _ => None,
    }
}

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let language = Language {
        id,
        family: vocabulary::FAMILY,
        hoists: false,
        line_comments: &["//"],
        block_comments: true,
        tests: &testing::CONVENTIONS,
    };
    let b = Builder::new(language, path, text);
    if path.to_lowercase().ends_with(".csproj") { manifest::read(b, path, text) } else { walker::read(b, path, text) }
}
