//! C#.
//!
//! The front end parses with tree-sitter and walks the tree once (`walker`). Namespaces are shared between files
//! (`namespaces`), and global usings within a project (`manifest`). The rules find members and extension methods
//! (`rules`) and choose among overloads (`overloads`). A Razor file is first turned into C# (`razor`).
//!
//! A generic type is bound under its name and arity, as in ``List`1``. A method that can be called in another form, as
//! an extension or with its `params` spread out, has a hidden definition for that form, which shares its node.

mod aspnet;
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
mod razor;
mod rules;
mod statements;
mod strings;
mod testing;
mod types;
mod vocabulary;
mod walker;

use crate::front_end::FrontEnd;
use crate::shared::paths;
use graphify_facts::{Builder, Extraction, Language, LanguageId};

pub(crate) const FRONT_END: FrontEnd = FrontEnd { languages: &["csharp"], claims, extract, rules: &rules::CSharp };

fn claims(name: &str, extension: &str) -> Option<&'static str> {
    match extension {
        "cs" => Some("csharp"),
        "csproj" => Some("csproj"),
        "cshtml" | "razor" => Some("razor"),
        _ if manifest::SHARED.contains(&name) => Some("msbuild"),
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
    let compiled = razor::is_razor(path).then(|| razor::compile(path, text));
    let text = compiled.as_deref().unwrap_or(text);
    let mut b = Builder::new(language, path, text);
    b.follow_values();
    let is_project = path.to_lowercase().ends_with(".csproj") || manifest::SHARED.contains(&paths::file_name(path));
    if is_project { manifest::read(b, path, text) } else { walker::read(b, path, text) }
}
