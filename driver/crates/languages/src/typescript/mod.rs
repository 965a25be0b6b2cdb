//! TypeScript and JavaScript, with JSX, read with oxc.
//!
//! `parse` gets a tree out of any text, and a [`Walker`] turns that into facts. What cannot be settled within one file,
//! such as `await` or a type guard, is written as an operation, which `operations` evaluates. `config` reads
//! package.json and tsconfig.json, and `locate` follows imports with them.

mod assignments;
mod classes;
mod collections;
mod components;
mod config;
mod exprs;
mod functions;
mod imports;
mod jsdoc;
mod locate;
mod markup;
mod narrowing;
mod objects;
mod operations;
mod options;
mod parse;
mod rules;
mod statements;
mod testing;
mod types;
mod variables;
mod vocabulary;
mod walker;

use crate::front_end::FrontEnd;
use crate::shared::paths;
use graphify_facts::{Builder, Extraction, Language, LanguageId};
use oxc_span::SourceType;
use vocabulary::FAMILY;
use walker::Walker;

pub(crate) const FRONT_END: FrontEnd =
    FrontEnd { languages: &["javascript", "svelte", "typescript", "vue"], claims, extract, rules: &rules::TypeScript };

fn claims(name: &str, extension: &str) -> Option<&'static str> {
    match extension {
        "ts" | "mts" | "cts" => Some("typescript"),
        "tsx" => Some("tsx"),
        "js" | "mjs" | "cjs" | "jsx" => Some("javascript"),
        _ => components::claims(extension).or_else(|| config::claims(name, extension)),
    }
}

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let language = Language {
        id,
        family: FAMILY,
        hoists: true,
        line_comments: &["//"],
        block_comments: true,
        tests: &testing::CONVENTIONS,
    };
    let mut builder = Builder::new(language, path, text);
    if path.rsplit_once('.').is_some_and(|(_, extension)| components::claims(extension).is_some()) {
        components::read(&mut builder, text, path.ends_with(".vue"));
        return builder.finish();
    }
    match SourceType::from_path(paths::file_name(path)) {
        Ok(source_type) => {
            read_script(&mut builder, text, source_type.with_jsx(source_type.is_javascript()));
            builder.finish()
        }
        Err(_) => {
            config::read(&mut builder, paths::file_name(path), text);
            builder.finish_config()
        }
    }
}

/// Reads code whose offsets are those of the builder's text. That may be a copy with all but the script blanked.
fn read_script(builder: &mut Builder<'_>, code: &str, source_type: SourceType) {
    parse::with_program(builder, code, source_type, |builder, program| Walker::read(builder, program, source_type));
}
