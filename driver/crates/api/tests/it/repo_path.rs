//! The rule for `repo`.

use graphify_api::{RepoPath, RepoPathError};
use serde_json::json;

#[test]
fn spellings_of_one_path_are_one_key() {
    for (written, key) in [
        ("", "."),
        (" ./ ", "."),
        ("a/..", "."),
        ("a//b/", "a/b"),
        ("a\\.\\b", "a/b"),
        ("a/../b/c/..", "b"),
        ("..a/größe", "..a/größe"),
    ] {
        assert_eq!(RepoPath::parse(written).unwrap().as_str(), key, "{written:?}");
    }
}

#[test]
fn a_path_that_leaves_the_folder_is_refused() {
    for written in ["/srv", " /srv", "\\\\server\\share", "C:\\code", "c:code"] {
        assert!(matches!(RepoPath::parse(written), Err(RepoPathError::Absolute(_))), "{written:?}");
    }
    for written in ["..", "a/../..", "..\\a", "../folder/a"] {
        assert!(matches!(RepoPath::parse(written), Err(RepoPathError::Escapes(_))), "{written:?}");
    }
    assert_eq!(RepoPath::parse("a\0"), Err(RepoPathError::Nul));
    assert_eq!(RepoPath::parse(&"a".repeat(4097)), Err(RepoPathError::TooLong));
    assert!(serde_json::from_value::<RepoPath>(json!("../a")).is_err());
}

#[test]
fn the_argument_is_optional_text() {
    assert_eq!(RepoPath::from_arguments(&json!({})), Ok(RepoPath::root()));
    assert_eq!(RepoPath::from_arguments(&json!({"repo": null})), Ok(RepoPath::root()));
    assert_eq!(RepoPath::from_arguments(&json!({"repo": 7})), Err(RepoPathError::NotText));
}

#[test]
fn a_path_survives_being_sent_to_the_driver() {
    for written in ["./ a", "a /", "./c:d", "./ ../a", "a/.. /"] {
        let path = RepoPath::parse(written).unwrap();
        assert_eq!(serde_json::from_value::<RepoPath>(json!(path)).unwrap(), path, "{written:?}");
    }
}
