//! What a second build or a refresh notices, and how little it does about it.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::time::Instant;

use graphify_index::{BuildOptions, Changes, Direction, Error, Refresh, RefreshLimits, Staleness, Update};

use crate::repo::{GREET, MAIN, Repo, node};

const BYSTANDER: (&str, &str) = ("other.py", "def other():\n    pass\n");

fn updated(repo: &Repo) -> Update {
    match repo.refresh() {
        Refresh::Updated(update) => update,
        other => panic!("{other:?}"),
    }
}

#[test]
fn there_is_nothing_to_read_or_refresh_before_a_build() {
    let repo = Repo::new(&[GREET]);
    assert!(matches!(repo.index.open(), Err(Error::NoGraph)));
    assert!(matches!(repo.index.refresh(RefreshLimits::default()), Err(Error::NoGraph)));
    assert!(!repo.index.is_locked().unwrap());
    assert!(!repo.path("graphify-out").exists());
}

#[test]
fn a_build_with_nothing_changed_parses_and_exports_nothing() {
    let repo = Repo::new(&[GREET, MAIN]);
    let first = repo.build();
    assert_eq!((first.full_rebuild, first.update.files_parsed), (true, 2));
    let export =
        || fs::metadata(repo.path("graphify-out/graph.json")).map(|it| (it.ino(), it.modified().unwrap())).unwrap();
    let before = export();

    repo.write(GREET.0, GREET.1);
    let second = repo.build();
    assert_eq!((second.full_rebuild, second.update, second.summary), (false, Update::default(), first.summary));
    assert_eq!(export(), before);
    assert_eq!(repo.refresh(), Refresh::Unchanged);

    let full = repo.index.build(&BuildOptions { full: true, ..BuildOptions::default() }).unwrap();
    assert_eq!((full.full_rebuild, full.update.files_parsed), (true, 2));
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let text = "def east():\n    pass\ndef west():\n    pass\ndef go():\n    east()\n";
    let repo = Repo::new(&[("turn.py", text)]);
    // Long enough for the file's stamp to be recorded, so that the stamp is what has to notice.
    std::thread::sleep(std::time::Duration::from_millis(100));
    repo.build();
    let modified = fs::metadata(repo.path("turn.py")).unwrap().modified().unwrap();
    repo.write("turn.py", text.replace("    east()", "    west()"));
    File::options().write(true).open(repo.path("turn.py")).unwrap().set_modified(modified).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(100));
    assert_eq!(updated(&repo).changes.changed, ["turn.py"]);
    assert_eq!((repo.callers("east").len(), repo.callers("west").len()), (0, 1));
}

#[test]
fn only_the_readers_of_a_change_are_resolved_again() {
    let repo = Repo::built(&[GREET, MAIN, BYSTANDER]);
    let work = |text: &str| {
        repo.write("greet.py", text);
        let update = updated(&repo);
        (update.files_parsed, update.files_resolved)
    };
    assert_eq!(work("def added():\n    pass\n\n\ndef greet():\n    pass\n"), (1, 1));
    assert_eq!(repo.callers("greet"), ["main main.py:5"]);
    assert_eq!(work("def added():\n    pass\n\n\ndef greet():\n    added()\n"), (1, 1));
    assert_eq!(work("def hello():\n    pass\n"), (1, 2));
    assert!(repo.callers("hello").is_empty());
    assert_eq!(work(GREET.1), (1, 2));
    assert_eq!(repo.callers("greet"), ["main main.py:5"]);
}

#[test]
fn deleted_files_leave_nothing_behind() {
    let repo = Repo::built(&[GREET, MAIN]);
    repo.remove("greet.py");
    repo.write("moved/greet.py", GREET.1);
    let changes = Changes { added: vec!["moved/greet.py".into()], changed: vec![], removed: vec!["greet.py".into()] };
    assert_eq!(updated(&repo).changes, changes);

    repo.remove("moved/greet.py");
    repo.write("main.py", "\0");
    assert_eq!(updated(&repo).changes.removed, ["main.py", "moved/greet.py"]);
    repo.remove("main.py");
    repo.build();
    assert_eq!(repo.exports(), Repo::built(&[]).exports());
}

#[test]
fn exports_wait_for_the_next_build() {
    let repo = Repo::built(&[GREET]);
    let exports = repo.exports();
    repo.write(MAIN.0, MAIN.1);
    updated(&repo);
    assert!(repo.graph().summary().changed_since_build);
    assert_eq!(repo.exports(), exports);

    let built = repo.build();
    assert_eq!((built.update.files_parsed, built.summary.changed_since_build), (0, false));
    assert_eq!(repo.exports(), Repo::built(&[GREET, MAIN]).exports());
}

#[test]
fn a_refresh_past_its_limits_keeps_the_last_graph() {
    let repo = Repo::built(&[GREET]);
    repo.write(MAIN.0, MAIN.1);
    repo.write(BYSTANDER.0, BYSTANDER.1);
    let refresh = |max_files, deadline| repo.index.refresh(RefreshLimits { max_files, deadline }).unwrap();
    assert_eq!(refresh(1, None), Refresh::Stale(Staleness::TooLarge { files: 2 }));
    assert_eq!(refresh(2, Some(Instant::now())), Refresh::Stale(Staleness::OutOfTime));
    assert_eq!(repo.indexed(), ["greet.py"]);
    assert!(matches!(refresh(2, None), Refresh::Updated(_)));
}

#[test]
fn a_worktree_starts_from_the_main_checkout_and_writes_no_exports() {
    let checkout = Repo::built(&[GREET, MAIN, BYSTANDER]);
    let worktree = Repo::new(&[GREET, MAIN, ("other.py", "import greet\ndef other():\n    greet.greet()\n")]);
    let options = BuildOptions { seed: Some(&checkout.index), skip_exports: true, ..BuildOptions::default() };
    assert_eq!(worktree.index.build(&options).unwrap().update.files_parsed, 1);
    assert_eq!(worktree.callers("greet"), ["main main.py:5", "other other.py:3"]);
    assert_eq!(worktree.refresh(), Refresh::Unchanged);
    assert_eq!(checkout.callers("greet"), ["main main.py:5"]);
    assert!(!worktree.path("graphify-out/graph.json").exists());
}

#[test]
fn an_update_too_large_to_make_in_place_still_parses_only_what_is_new() {
    let repo = Repo::new(&[GREET]);
    let add = |folder: &str, count: usize| (0..count).for_each(|n| repo.write(&format!("{folder}/m{n}.py"), ""));
    add("old", 2_100);
    repo.build();
    add("new", 2_000);
    repo.write(MAIN.0, MAIN.1);
    let built = repo.build();
    assert_eq!((built.update.files_parsed, built.summary.files), (2_001, 4_102));
    assert_eq!(repo.callers("greet"), ["main main.py:5"]);
}

#[test]
fn a_name_added_behind_a_barrel_is_resolved_only_where_it_is_wanted() {
    let repo = Repo::new(&[("waiting.py", "from barrel import *\ndef wait():\n    late()\n")]);
    repo.write("barrel.py", (0..40).map(|n| format!("from m{n} import *\n")).collect::<String>());
    for n in 0..40 {
        repo.write(&format!("m{n}.py"), format!("def f{n}(): pass\n"));
        repo.write(&format!("u{n}.py"), format!("from barrel import *\ndef u{n}():\n    f{n}()\n"));
    }
    repo.build();
    assert_eq!(repo.callers("f39"), ["u39 u39.py:3"]);

    repo.write("m20.py", "def f20(): pass\ndef late(): pass\n");
    assert_eq!(updated(&repo).files_resolved, 2);
    assert_eq!(repo.callers("late"), ["wait waiting.py:3"]);

    // The barrel's own text stays as it is, and yet it leads further.
    repo.write("further.py", "def late(): pass\n");
    repo.write("m39.py", "from further import *\n");
    updated(&repo);
    let graph = repo.graph();
    let callees = graph.links(node(&graph, "wait").id, Direction::Out).unwrap();
    assert_eq!(callees.iter().map(|link| graph.node(link.target).unwrap().path).collect::<Vec<_>>(), ["further.py"]);
}
