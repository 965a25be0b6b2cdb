//! A project's configuration, read without running any of it, as the typed values that `modules` follows imports with.
//!
//! Each file gives at most one [`Manifest`]. Its paths are relative to its own folder, except a bundler's, which code
//! computes and which are relative to the repo.

mod aliases;
mod compiler;
mod constants;
mod exports;
mod package;
mod pnpm;

pub(super) use aliases::{Alias, Aliased, Bundler, Tool};
pub(super) use compiler::Compiler;
pub(super) use exports::Export;
pub(super) use package::{Dependency, ImportMap, Package};

use super::vocabulary::FAMILY;
use bitcode::{Decode, Encode};
use graphify_facts::{Builder, ExprId, Name, Space};
use serde_json::Value;

/// The namespace in which each package publishes its name.
pub(super) const PACKAGES: Name = FAMILY.child(Name::fixed("<packages>"));
/// The namespace in which a bundler's configuration publishes the folder that it configures.
pub(super) const BUNDLERS: Name = FAMILY.child(Name::fixed("<bundlers>"));
pub(super) const PACKAGE_JSON: &str = "package.json";
pub(super) const DENO_JSON: [&str; 2] = ["deno.json", "deno.jsonc"];
pub(super) const PNPM_WORKSPACE: &str = "pnpm-workspace.yaml";
pub(super) const LERNA: &str = "lerna.json";
/// The frameworks that find a project's files by their place, so that no file need import them. A package.json that
/// has one says that it uses `declared/next`, by which their rules find the project's folder.
const BY_CONVENTION: &[&str] = &["next", "nuxt", "@sveltejs/kit"];

#[derive(Encode, Decode)]
pub(super) enum Manifest {
    Package(Package),
    Compiler(Compiler),
    ImportMap(ImportMap),
    Source(Source),
}

/// What a source file says about how imports are found.
#[derive(Default, Encode, Decode)]
pub(super) struct Source {
    /// The packages that it loads with `require`, which have exports of their own for that.
    pub required: Vec<String>,
    pub bundler: Option<Bundler>,
}

pub(super) fn claims(name: &str, extension: &str) -> Option<&'static str> {
    match name {
        PACKAGE_JSON | PNPM_WORKSPACE | LERNA => Some("npm package"),
        _ if DENO_JSON.contains(&name) => Some("deno package"),
        ".babelrc" => Some("babel configuration"),
        _ => (extension == "json" && (name.contains("tsconfig") || name.contains("jsconfig"))).then_some("tsconfig"),
    }
}

pub(super) fn read(out: &mut Builder<'_>, path: &str, text: &str) {
    let name = crate::shared::paths::file_name(path);
    let is_claimed = claims(name, name.rsplit('.').next().unwrap_or_default()).is_some();
    let manifest = match name {
        PNPM_WORKSPACE => pnpm::read(out, text).map(Manifest::Package),
        ".babelrc" | "babel.config.json" => return aliases::read_json(out, path, text),
        // `extends` and `importMap` may name a file of any name. Most others are data, and need no parsing.
        _ if !is_claimed
            && !["\"compilerOptions\"", "\"extends\"", "\"imports\""].iter().any(|key| text.contains(key)) =>
        {
            None
        }
        _ => json(name, text).unwrap_or_else(|error| {
            if is_claimed || text.contains("\"compilerOptions\"") {
                broken(out, text, error.line(), &format!("JSON: {error}"));
            }
            None
        }),
    };
    if let Some(Manifest::Package(Package { name: Some(name), .. })) = &manifest {
        out.publish(PACKAGES, Name::of(name), Space::ALL, ExprId::UNKNOWN);
    }
    if let Some(Manifest::Package(package)) = &manifest {
        let declared = BY_CONVENTION.iter().filter(|framework| package.dependency(framework).is_some());
        declared.for_each(|framework| out.uses(&format!("declared/{framework}")));
    }
    manifest.iter().for_each(|manifest| out.manifest(manifest));
}

fn json(name: &str, text: &str) -> serde_json::Result<Option<Manifest>> {
    let mut json = text.to_owned();
    json_strip_comments::strip(&mut json).map_err(serde_json::Error::io)?;
    let json = if json.trim().is_empty() { "{}" } else { &json };
    let root: Value = serde_json::from_str(json)?;
    Ok(root.is_object().then_some(match name {
        PACKAGE_JSON => Manifest::Package(Package::npm(&root, exports::read(json)?)),
        LERNA => Manifest::Package(Package { members: paths(&root["packages"]), ..Package::default() }),
        _ if DENO_JSON.contains(&name) => Manifest::Package(Package::deno(&root, exports::read(json)?)),
        _ if root["imports"].is_object() => Manifest::ImportMap(ImportMap::of(&root)),
        _ => Manifest::Compiler(Compiler::of(&root)),
    }))
}

fn broken(out: &mut Builder<'_>, text: &str, line: usize, fault: &str) {
    let at: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    out.problem(at as u32, format!("imports that depend on this file are not followed, as it is not valid {fault}"));
}

/// A path, which the tools also take with Windows' separator.
fn path(value: &Value) -> Option<String> {
    value.as_str().map(|path| path.replace('\\', "/"))
}

/// One path, or a list of them.
fn paths(value: &Value) -> Vec<String> {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(path).collect()
}
