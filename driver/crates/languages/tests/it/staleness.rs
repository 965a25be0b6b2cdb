//! Which files an edit obliges to be resolved again.

use crate::repo::Repo;
use graphify_resolve::{Change, stale_reads};

const FILES: &str = "//- pets.py
class Cat:
    def speak(self):
        return 1
class Dog:
    def speak(self): ...
def adopt():
    return Cat()
//- calls_adopt.py
from pets import adopt
def main():
    adopt()
//- uses_result.py
from pets import adopt
def main():
    adopt().speak()
//- wants_more.py
import pets, toys
def main():
    pets.groom()
    toys.ball()
";

/// Replaces `old` by `new` in [`FILES`], and checks which other files read something that this changes.
#[track_caller]
fn check_readers(old: &str, new: &str, expected: &[&str]) {
    let (before, after) = (Repo::new(FILES), Repo::new(&FILES.replacen(old, new, 1)));
    let facts =
        |repo: &'_ Repo, path: &str| repo.files.iter().find(|file| file.path == path).map(|file| file.facts.clone());
    let versions: Vec<_> = ["pets.py", "toys.py"].map(|path| (path, facts(&before, path), facts(&after, path))).into();
    let changes: Vec<_> = (versions.iter().filter(|(.., after)| after.is_some()))
        .map(|(path, before, after)| Change { path, before: before.as_deref(), after: after.as_deref() })
        .collect();
    let stale = stale_reads(&after.workspace, &changes);
    let readers = before.files.iter().zip(before.resolutions()).filter(|(file, _)| file.path != "pets.py");
    let readers = readers.filter(|(_, resolution)| resolution.reads.iter().any(|read| stale.contains(read)));
    assert_eq!(readers.map(|(file, _)| file.path.as_str()).collect::<Vec<_>>(), expected);
}

#[test]
fn moving_code_and_editing_bodies_concerns_no_other_file() {
    check_readers("class Cat:", "def unused(): ...\n\n\nclass Cat:", &[]);
    check_readers("return 1", "print('hello')\n        return 2", &[]);
}

#[test]
fn an_inferred_type_concerns_those_that_used_it() {
    check_readers("return Cat()", "return Dog()", &["uses_result.py"]);
}

#[test]
fn a_rename_concerns_the_users_of_both_names() {
    check_readers("def adopt", "def groom", &["calls_adopt.py", "uses_result.py", "wants_more.py"]);
}

#[test]
fn a_new_file_concerns_those_that_looked_for_it() {
    check_readers("//- calls_adopt.py", "//- toys.py\ndef ball(): ...\n//- calls_adopt.py", &["wants_more.py"]);
}
