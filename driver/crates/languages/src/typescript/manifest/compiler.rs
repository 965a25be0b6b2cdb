//! tsconfig.json and jsconfig.json.

use super::{path, paths};
use bitcode::{Decode, Encode};
use serde_json::Value;

/// What one file sets. An option that it leaves out comes from what it extends.
#[derive(Encode, Decode)]
pub(in crate::typescript) struct Compiler {
    pub extends: Vec<String>,
    pub references: Vec<String>,
    pub files: Option<Vec<String>>,
    pub include: Option<Vec<String>>,
    pub exclude: Option<Vec<String>>,
    pub base_url: Option<String>,
    pub out_dir: Option<String>,
    pub root_dir: Option<String>,
    pub root_dirs: Option<Vec<String>>,
    pub paths: Option<Vec<(String, Vec<String>)>>,
    pub module: Option<String>,
    pub module_suffixes: Option<Vec<String>>,
    pub custom_conditions: Option<Vec<String>>,
}

impl Compiler {
    pub(super) fn of(root: &Value) -> Self {
        let options = &root["compilerOptions"];
        let list = |value: &Value| value.is_array().then(|| paths(value));
        let references = root["references"].as_array().into_iter().flatten();
        Self {
            extends: paths(&root["extends"]),
            references: references.filter_map(|reference| path(&reference["path"])).collect(),
            files: list(&root["files"]),
            include: list(&root["include"]),
            exclude: list(&root["exclude"]),
            base_url: path(&options["baseUrl"]),
            out_dir: path(&options["outDir"]),
            root_dir: path(&options["rootDir"]),
            root_dirs: list(&options["rootDirs"]),
            paths: options["paths"]
                .as_object()
                .map(|map| map.iter().map(|(from, to)| (from.clone(), paths(to))).collect()),
            module: options["module"].as_str().map(str::to_ascii_lowercase),
            module_suffixes: list(&options["moduleSuffixes"]),
            custom_conditions: list(&options["customConditions"]),
        }
    }
}
