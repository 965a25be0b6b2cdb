//! TypeScript and JavaScript, with JSX, read with oxc.
//!
//! `parse` gets a tree out of any text, and a [`Walker`] turns that into facts. What cannot be settled within one file,
//! such as `await` or a type guard, is written as an operation, which `operations` evaluates. `manifest` reads
//! the project's configuration, and `modules` follows imports with it.

mod assignments;
mod auto_imports;
mod classes;
mod collections;
mod components;
mod exprs;
mod fields;
mod flows;
mod functions;
mod handlers;
mod imports;
mod installed;
mod jsdoc;
mod loaders;
mod manifest;
mod markup;
mod modules;
mod narrowing;
mod objects;
mod operations;
mod options;
pub mod packaging;
mod parse;
mod patches;
mod prisma;
mod rules;
mod statements;
mod testing;
mod types;
mod variables;
mod vocabulary;
mod walker;

use crate::front_end::FrontEnd;
use crate::shared::paths;
use graphify_facts::{Builder, Extraction, Language, LanguageId, Name};
use manifest::{Bundler, Manifest, Source};
use oxc_span::SourceType;
use vocabulary::FAMILY;
use walker::Walker;

pub(crate) const FRONT_END: FrontEnd = FrontEnd {
    languages: &["javascript", "prisma", "svelte", "typescript", "vue"],
    claims,
    extract,
    rules: &rules::TypeScript,
};

fn claims(name: &str, extension: &str) -> Option<&'static str> {
    match extension {
        "ts" | "mts" | "cts" => Some("typescript"),
        "tsx" => Some("tsx"),
        "js" | "mjs" | "cjs" | "jsx" => Some("javascript"),
        "prisma" => Some("prisma"),
        _ => components::claims(extension).or_else(|| manifest::claims(name, extension)),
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
    builder.follow_values();
    let name = match crate::shebang::extension(text).filter(|_| !paths::file_name(path).contains('.')) {
        Some(extension) => format!("script.{extension}"),
        None => paths::file_name(path).to_lowercase(),
    };
    if name.ends_with(".prisma") {
        prisma::read(&mut builder, text);
        return builder.finish();
    }
    if name.rsplit_once('.').is_some_and(|(_, extension)| components::claims(extension).is_some()) {
        components::read(&mut builder, text, name.ends_with(".vue"));
    } else if let Ok(source_type) = SourceType::from_path(&name) {
        let source_type = source_type.with_jsx(source_type.is_javascript());
        parse::with_program(&mut builder, text, source_type, |builder, program| {
            let required = Walker::read(builder, program, source_type, flows::module_word(path));
            let bundler = Bundler::read(builder, path, program);
            if !required.is_empty() || bundler.is_some() {
                builder.manifest(&Manifest::Source(Source { required, bundler }));
            }
        });
    } else {
        manifest::read(&mut builder, path, text);
        return builder.finish_config();
    }
    modules::publish(&mut builder, path);
    auto_imports::publish(&mut builder, path);
    builder.finish()
}

/// Reads code whose offsets are those of the builder's text. That may be a copy with all but the script blanked.
fn read_script(builder: &mut Builder<'_>, code: &str, source_type: SourceType) {
    parse::with_program(builder, code, source_type, |builder, program| {
        _ = Walker::read(builder, program, source_type, Name::NONE)
    });
}
