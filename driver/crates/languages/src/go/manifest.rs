//! `go.mod` and `go.work`: which import paths lead to which folders.

use super::vocabulary::{MODULE_FILE, MODULES};
use crate::shared::paths;
use bitcode::{Decode, Encode};
use graphify_facts::{Builder, ExprId, Extraction, Name, Space};

#[derive(Default, Encode, Decode)]
pub struct Manifest {
    /// The path in `module example.com/shop`.
    pub module: Option<String>,
    /// The folders of a workspace's modules.
    pub uses: Vec<String>,
    /// Each module that is replaced by a folder, with that folder.
    pub replacements: Vec<(String, String)>,
}

pub fn read(mut b: Builder<'_>, path: &str, text: &str) -> Extraction {
    let (folder, mut block, mut at) = (paths::parent(path), None, 0);
    let mut manifest = Manifest::default();
    for line in text.split_inclusive('\n') {
        let code = line.split_once("//").map_or(line, |(code, _)| code).replace("=>", " => ").replace('(', " ( ");
        let words: Vec<_> = code.split_whitespace().map(|word| word.trim_matches(['"', '`'])).collect();
        match (&block, &words[..]) {
            (None, [verb, "("]) => block = Some(((*verb).to_owned(), at)),
            (Some(_), [")"]) => block = None,
            (Some((verb, _)), arguments) => manifest.directive(folder, verb, arguments),
            (None, [verb, arguments @ ..]) => manifest.directive(folder, verb, arguments),
            (None, []) => {}
        }
        at += line.len() as u32;
    }
    if let Some((verb, at)) = block {
        b.problem(at, format!("this `{verb}` block is never closed"));
    }
    match &manifest.module {
        Some(module) => b.publish(MODULES, Name::of(module), Space::ALL, ExprId::UNKNOWN),
        None if paths::file_name(path) == MODULE_FILE => {
            b.problem(0, "there is no `module` line, so imports of this module's packages are not followed");
        }
        None => {}
    }
    b.manifest(&manifest);
    b.finish_config()
}

impl Manifest {
    fn directive(&mut self, folder: &str, verb: &str, arguments: &[&str]) {
        match (verb, arguments) {
            ("module", [path]) => self.module = Some((*path).to_owned()),
            ("use", [relative]) => self.uses.extend(paths::join(folder, relative)),
            // A replacement with a version after it is another module, not a folder.
            ("replace", [module, .., "=>", relative]) => {
                self.replacements.extend(paths::join(folder, relative).map(|home| ((*module).to_owned(), home)));
            }
            _ => {}
        }
    }
}
