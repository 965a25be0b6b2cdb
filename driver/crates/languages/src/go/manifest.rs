//! `go.mod` and `go.work`: which import paths lead to which folders.

use super::vocabulary::{MODULE_FILE, MODULE_PATH, MODULES, USE, replacement_of};
use crate::shared::paths;
use graphify_facts::{Builder, ExprId, Extraction, Name, Space};

pub fn read(mut b: Builder<'_>, path: &str, text: &str) -> Extraction {
    let (folder, mut block, mut at) = (paths::parent(path), None, 0);
    for line in text.split_inclusive('\n') {
        let code = line.split_once("//").map_or(line, |(code, _)| code).replace("=>", " => ").replace('(', " ( ");
        let words: Vec<_> = code.split_whitespace().map(|word| word.trim_matches(['"', '`'])).collect();
        match (&block, &words[..]) {
            (None, [verb, "("]) => block = Some(((*verb).to_owned(), at)),
            (Some(_), [")"]) => block = None,
            (Some((verb, _)), arguments) => directive(&mut b, folder, verb, arguments),
            (None, [verb, arguments @ ..]) => directive(&mut b, folder, verb, arguments),
            (None, []) => {}
        }
        at += line.len() as u32;
    }
    if let Some((verb, at)) = block {
        b.problem(at, format!("this `{verb}` block is never closed"));
    }
    if paths::file_name(path) == MODULE_FILE && b.facts().settings.iter().all(|(key, _)| key != MODULE_PATH) {
        b.problem(0, "there is no `module` line, so imports of this module's packages are not followed");
    }
    b.finish_config()
}

fn directive(b: &mut Builder<'_>, folder: &str, verb: &str, arguments: &[&str]) {
    match (verb, arguments) {
        ("module", [path]) => {
            b.setting(MODULE_PATH, *path);
            b.publish(MODULES, Name::of(path), Space::ALL, ExprId::UNKNOWN);
        }
        ("use", [relative]) => {
            if let Some(home) = paths::join(folder, relative) {
                b.setting(USE, home);
            }
        }
        // A replacement with a version after it is another module, not a folder.
        ("replace", [module, .., "=>", relative]) => {
            if let Some(home) = paths::join(folder, relative) {
                b.setting(replacement_of(module), home);
            }
        }
        _ => {}
    }
}
