//! The module that a `go.mod` is, and those that it requires.

use super::vocabulary::{MODULE_FILE, WORKSPACE_FILE};
use crate::packaging::{Declared, Ecosystem};
use crate::shared::paths::file_name;

pub const ECOSYSTEM: Ecosystem =
    Ecosystem { name: "go", claims: |path| matches!(file_name(path), MODULE_FILE | WORKSPACE_FILE), read };

fn read(_: &str, text: &str) -> Declared {
    let (mut declared, mut block) = (Declared::default(), None);
    for line in text.lines().filter_map(|line| line.split("//").next()) {
        let words: Vec<_> = line.split_whitespace().map(|word| word.trim_matches(['"', '`'])).collect();
        match (block, &words[..]) {
            (None, &[verb, "("]) => block = Some(verb),
            (Some(_), [")"]) => block = None,
            (Some(verb), arguments) => directive(verb, arguments, &mut declared),
            (None, [verb, arguments @ ..]) => directive(verb, arguments, &mut declared),
            (None, []) => {}
        }
    }
    declared
}

fn directive(verb: &str, arguments: &[&str], declared: &mut Declared) {
    match (verb, arguments) {
        ("module", [module]) => declared.provides.push((*module).to_owned()),
        ("require", [module, ..]) => declared.requires.push((*module).to_owned()),
        ("use", [path]) | ("replace", [.., "=>", path]) => declared.paths.push((*path).to_owned()),
        _ => {}
    }
}
