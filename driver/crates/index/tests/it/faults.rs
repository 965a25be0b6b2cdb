//! Whatever goes wrong, a reader gets the last whole graph or is told to build, and a build repairs it.

use std::cell::{Cell, RefCell};
use std::fs;
use std::os::unix::fs::symlink;
use std::time::{Duration, Instant};

use graphify_index::{BuildOptions, Error, Phase, Progress, Refresh, RefreshLimits, Staleness};

use crate::repo::{GREET, MAIN, Repo, callers};

const DATABASE: &str = "graphify-out/graph.db";

#[test]
fn a_damaged_database_is_built_again_with_a_notice() {
    let damages: [fn(&mut Vec<u8>); 5] = [
        Vec::clear,
        |bytes| bytes.fill(b'x'),
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.iter_mut().rev().take(4096).for_each(|byte| *byte = 0xFF),
        // The format's number, in SQLite's header.
        |bytes| bytes[63] += 1,
    ];
    for damage in damages {
        let repo = Repo::built(&[GREET, MAIN]);
        let exports = repo.exports();
        let mut bytes = fs::read(repo.path(DATABASE)).unwrap();
        damage(&mut bytes);
        // Past the tick of a coarse file-system clock.
        std::thread::sleep(Duration::from_millis(20));
        repo.write(DATABASE, bytes);
        let built = repo.build();
        assert!(built.full_rebuild && built.notices.len() == 1 && built.notices[0].contains(DATABASE), "{built:?}");
        assert_eq!(repo.exports(), exports);
    }
}

#[test]
fn a_truncated_database_is_not_read_as_an_empty_graph() {
    let repo = Repo::built(&[GREET]);
    for length in [8_192, 0] {
        fs::File::options().write(true).open(repo.path(DATABASE)).unwrap().set_len(length).unwrap();
        assert!(matches!(repo.index.open(), Err(Error::Unusable(_))));
    }
}

#[test]
fn a_database_that_came_with_the_checkout_is_not_built_upon() {
    let original = Repo::built(&[GREET, MAIN]);
    let planted = || {
        let repo = Repo::new(&[GREET, MAIN]);
        repo.write(DATABASE, fs::read(original.path(DATABASE)).unwrap());
        repo
    };
    let built = planted().build();
    assert_eq!((built.update.files_parsed, built.notices.len()), (2, 1));
    assert!(matches!(planted().refresh(), Refresh::Updated(update) if update.files_parsed == 2));
}

#[test]
fn a_build_stopped_at_any_step_changes_nothing() {
    for full in [false, true] {
        let repo = Repo::built(&[GREET]);
        let exports = repo.exports();
        repo.write(MAIN.0, MAIN.1);
        for steps in 0.. {
            let taken = Cell::new(0);
            let cancelled = || taken.replace(taken.get() + 1) >= steps;
            match repo.index.build(&BuildOptions { full, cancelled: Some(&cancelled), ..BuildOptions::default() }) {
                Err(Error::Stopped) => {
                    assert_eq!((repo.indexed(), &repo.exports()), (vec!["greet.py".into()], &exports))
                }
                finished => {
                    assert!(finished.is_ok() && steps > 5, "{finished:?} after {steps} steps");
                    break;
                }
            }
        }
        assert_eq!(repo.callers("greet"), ["main main.py:5"]);
    }
}

#[test]
fn past_its_deadline_a_build_or_a_refresh_keeps_the_last_graph() {
    let repo = Repo::new(&[GREET]);
    let deadline = Some(Instant::now());
    let late_build = || repo.index.build(&BuildOptions { deadline, ..BuildOptions::default() });
    assert!(matches!(late_build(), Err(Error::Stopped)));
    assert!(matches!(repo.index.open(), Err(Error::NoGraph)));

    repo.build();
    repo.write(MAIN.0, MAIN.1);
    assert!(matches!(late_build(), Err(Error::Stopped)));
    let late_refresh = repo.index.refresh(RefreshLimits { deadline, ..RefreshLimits::default() });
    assert_eq!(late_refresh.unwrap(), Refresh::Stale(Staleness::OutOfTime));
    assert_eq!(repo.indexed(), ["greet.py"]);
    repo.build();
    assert_eq!(repo.callers("greet"), ["main main.py:5"]);
}

#[test]
fn a_refresh_with_a_deadline_leaves_a_large_file_to_a_build() {
    let repo = Repo::built(&[GREET]);
    let deadline = Some(Instant::now() + Duration::from_secs(3_600));
    let refresh = || repo.index.refresh(RefreshLimits { deadline, ..RefreshLimits::default() }).unwrap();
    repo.write("large.py", "# padding\n".repeat(110_000));
    assert_eq!(refresh(), Refresh::Stale(Staleness::OutOfTime));
    repo.build();
    repo.write(MAIN.0, MAIN.1);
    assert!(matches!(refresh(), Refresh::Updated(update) if update.files_parsed == 1));
}

#[test]
fn during_a_build_readers_see_the_last_graph_and_writers_are_turned_away() {
    for full in [false, true] {
        let repo = Repo::built(&[GREET]);
        repo.write(MAIN.0, MAIN.1);
        let phases = RefCell::new(Vec::new());
        let meanwhile = |progress: Progress| {
            phases.borrow_mut().push(progress.phase);
            assert!(repo.index.is_locked().unwrap());
            assert_eq!(repo.refresh(), Refresh::Stale(Staleness::Busy));
            assert!(matches!(repo.index.build(&BuildOptions::default()), Err(Error::Busy)));
            assert_eq!(repo.indexed(), ["greet.py"]);
        };
        repo.index.build(&BuildOptions { full, progress: Some(&meanwhile), ..BuildOptions::default() }).unwrap();
        let mut phases = phases.into_inner();
        phases.dedup();
        assert_eq!(phases, [Phase::Scanning, Phase::Parsing, Phase::Resolving, Phase::Clustering, Phase::Exporting]);
        assert!(!repo.index.is_locked().unwrap());
    }
}

#[test]
fn an_open_graph_stays_as_it_was_and_does_not_stop_a_build() {
    let repo = Repo::built(&[GREET]);
    let held = repo.graph();
    repo.write(MAIN.0, MAIN.1);
    assert_eq!(repo.refresh(), Refresh::Stale(Staleness::Busy));
    assert_eq!(repo.build().update.files_parsed, 1);
    assert!(callers(&held, "greet").is_empty());
    assert_eq!(repo.callers("greet"), ["main main.py:5"]);
}

#[test]
fn an_output_folder_that_is_a_link_is_refused() {
    let (repo, outside) = (Repo::new(&[GREET]), Repo::new(&[]));
    symlink(outside.index.root(), repo.path("graphify-out")).unwrap();
    assert!(matches!(repo.index.build(&BuildOptions::default()), Err(Error::Escapes(_))));
    assert!(matches!(repo.index.open(), Err(Error::Escapes(_))));
    assert_eq!(fs::read_dir(outside.index.root()).unwrap().count(), 0);
}

#[test]
fn nothing_is_written_through_a_link_in_the_output_folder() {
    let names = [
        "graph.db",
        "graph.db.tmp",
        "graph.db-journal",
        "graph.json",
        "graph.json.tmp",
        ".gitignore",
        "graph.lock",
        "graph.suspects",
        "graph.suspects.tmp",
    ];
    for name in names {
        let (repo, outside) = (Repo::new(&[GREET]), Repo::new(&[("precious", "keep")]));
        fs::create_dir(repo.path("graphify-out")).unwrap();
        symlink(outside.path("precious"), repo.path("graphify-out").join(name)).unwrap();
        let built = repo.index.build(&BuildOptions::default());
        assert_eq!(built.is_ok(), name != "graph.lock", "{name}: {built:?}");
        assert_eq!(outside.read("precious"), "keep");
    }
}
