//! TypeScript and JavaScript, with JSX, read with oxc.
//!
//! `parse` gets a tree out of any text, and a [`Walker`] turns that into facts. What cannot be settled within one file,
//! such as `await` or a type guard, is written as one of the `operations`, which the `rules` evaluate. `config` reads
//! package.json and tsconfig.json, and `locate` follows imports with them.

mod assignments;
mod classes;
mod collections;
mod components;
mod config;
mod expressions;
mod functions;
mod jsdoc;
mod locate;
mod markup;
mod modules;
mod narrowing;
mod objects;
mod operations;
mod options;
mod parse;
mod rules;
mod statements;
mod types;
mod variables;
mod walker;

use crate::paths;
use graphify_facts::{Builder, Extraction, Flags, Language, LanguageId, Name, Space};
use oxc_span::SourceType;
use walker::Walker;

pub(crate) const FRONT_END: crate::FrontEnd = crate::FrontEnd {
    languages: &["javascript", "svelte", "typescript", "vue"],
    claims,
    extract,
    rules: &rules::TypeScript,
};

const FAMILY: Name = Name::fixed("javascript");
/// What classic scripts define. Only other scripts see it.
const SCRIPTS: Name = FAMILY.child(Name::fixed("<scripts>"));
/// What declaration files and `declare global` define for every file.
const GLOBALS: Name = FAMILY.child(Name::fixed("<globals>"));
/// The entry for `module.exports = ...` and `export = ...`.
const EXPORTS: Name = Name::fixed("<exports>");
const DEFAULT: Name = Name::fixed("default");
/// The entry for an index signature, which stands for every member without an entry of its own.
const INDEXED: Name = Name::fixed("<indexed>");

/// The entry, in a function type, for its `this` parameter.
const THIS: Name = Name::fixed("<this>");

/// The space of the `A` in the type `A.B`. It keeps a namespace apart from the type of the same name.
const QUALIFIER: Space = Space::MACRO;

/// Marks a function expression, which takes its parameters' types from where it stands even if it has a name.
const EXPRESSION: Flags = Flags::own(0);
/// Marks a file that assigns to properties of `exports`.
const ADDS_EXPORTS: Flags = Flags::own(1);
/// Marks a Vue or Svelte file, which is a module whatever its scripts hold.
const COMPONENT: Flags = Flags::own(7);

fn claims(name: &str, extension: &str) -> Option<&'static str> {
    match extension {
        "ts" | "mts" | "cts" => Some("typescript"),
        "tsx" => Some("tsx"),
        "js" | "mjs" | "cjs" | "jsx" => Some("javascript"),
        _ => components::claims(extension).or_else(|| config::claims(name, extension)),
    }
}

fn extract(id: LanguageId, path: &str, text: &str) -> Extraction {
    let language = Language { id, family: FAMILY, hoists: true, line_comments: &["//"], block_comments: true };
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
