//! TypeScript's and JavaScript's rules for names, imports and types.

mod configuration;
mod definitions;
mod fields;
mod flow;
mod imports;
mod javascript;
mod types;

use crate::repo::Repo;
use graphify_facts::Relation;

/// Two classes with one method name, so that only a type can tell their calls apart.
const PETS: &str = "//- pets.ts
export class Cat { speak() {} }
export class Dog { speak() {} }
";

/// Checks which `speak` each definition in a file reaches, as `caller -> Class` with commas between.
#[track_caller]
fn check_speakers(file: &str, code: &str, expected: &str) {
    let repo = Repo::new(&format!("{PETS}//- {file}\nimport {{ Cat, Dog }} from './pets';\n{code}"));
    assert!(repo.problems().is_empty(), "{:?}", repo.problems());
    let edges = repo.edges(&[Relation::Calls]);
    let found: Vec<_> = edges.iter().filter_map(|edge| edge.strip_suffix(".speak")).collect();
    let mut expected: Vec<_> = expected.split(',').map(str::trim).collect();
    expected.sort_unstable();
    assert_eq!(found, expected);
}
