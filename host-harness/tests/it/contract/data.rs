//! The store, settings, files and the session's prompt.

use std::fs;
use std::os::unix::fs::symlink;

use graphify_host::{Error, Host, Prompt};
use serde_json::json;

use crate::probe::{Probe, assert_error};

#[test]
fn the_store_trims_names_and_caps_data() {
    let fixture = Probe::calling(&[
        ("store_put", json!({"collection": " c ", "key": " new ", "data": {"n": 1}})),
        ("store_list", json!({"collection": "c"})),
        ("store_delete", json!({"collection": "c", "key": "old"})),
        ("store_delete", json!({"collection": "c", "key": "old"})),
        ("store_put", json!({"collection": "c", "key": " ", "data": 1})),
        ("store_put", json!({"collection": "c", "key": "k".repeat(257), "data": 1})),
        ("store_put", json!({"collection": "c", "key": "big", "data": "x".repeat(256 << 10)})),
    ])
    .load();
    fixture.host.put_record("c", "old", json!(0)).unwrap();
    let replies = fixture.probe();
    assert_eq!(replies[1], json!({"items": [{"key": "new", "value": {"n": 1}}, {"key": "old", "value": 0}]}));
    assert_eq!([&replies[2]["deleted"], &replies[3]["deleted"]], [true, false]);
    assert_error(&replies[4], "1 to 256 bytes");
    assert_error(&replies[5], "1 to 256 bytes");
    assert_error(&replies[6], "larger");
    assert_eq!(fixture.host.records("c").unwrap(), [("new".into(), json!({"n": 1}))].into());
}

#[test]
fn a_setting_is_null_until_a_valid_value_is_saved() {
    let fixture = Probe::calling(&[("get_plugin_setting", json!({"key": "depth"}))]).load();
    for wrong in [json!(10), json!("5")] {
        let error = fixture.host.set_setting("depth", wrong).unwrap_err();
        assert_eq!(error.to_string(), "depth must be an integer from 1 up to 9");
    }
    assert_eq!(fixture.probe(), json!([{"value": null}]));
    fixture.host.set_setting("depth", json!(5)).unwrap();
    assert_eq!(fixture.probe(), json!([{"value": 5}]));
}

#[test]
fn hosts_on_one_data_directory_share_folders_records_and_settings() {
    let fixture = Probe::calling(&[("store_get", json!({"collection": "c", "key": "k"}))]).load();
    fixture.host.set_setting("depth", json!(5)).unwrap();
    symlink(fixture.folder.root(), fixture.outside().join("link")).unwrap();

    let second = Host::load(fixture.config.clone()).unwrap();
    assert_eq!(second.open_folder(&fixture.outside().join("link")).unwrap().id(), fixture.folder.id());
    assert_eq!(second.setting("depth").unwrap(), 5);
    second.put_record("c", "k", json!("from the second")).unwrap();
    assert_eq!(fixture.probe()[0]["value"], "from the second");
}

#[test]
fn damaged_state_is_reported_and_kept() {
    let fixture = Probe::echoing().load();
    let file = fixture.config.data_dir.join("state.json");
    fs::write(&file, "{ damaged").unwrap();
    assert!(matches!(fixture.host.set_setting("depth", json!(5)), Err(Error::State { path, .. }) if path == file));
    assert_eq!(fs::read_to_string(file).unwrap(), "{ damaged");
}

#[test]
fn files_are_unmasked_and_cut_at_one_mib() {
    let fixture = Probe::calling(&[
        ("write_file", json!({"path": ".out/a.txt", "content": "produc", "create_dirs": true})),
        ("write_file", json!({"path": ".out/a.txt", "content": "tion", "append": true})),
        ("read_file", json!({"path": ".out/a.txt"})),
        ("read_file_base64", json!({"path": ".out/a.txt"})),
        ("read_file", json!({"path": "large"})),
        ("read_file", json!({"path": "absent"})),
    ])
    .load();
    fixture.set_awkward_variables();
    fixture.write("large", "x".repeat(3 << 20));
    let replies = fixture.probe();
    assert_eq!(replies[2], json!({"content": "production", "size": 10, "truncated": false}));
    assert_eq!(replies[3]["base64"], "cHJvZHVjdGlvbg==");
    assert_eq!(replies[4]["content"].as_str().unwrap().len(), 1 << 20);
    assert_eq!((&replies[4]["size"], &replies[4]["truncated"]), (&json!(3 << 20), &json!(true)));
    assert_error(&replies[5], "file not found");
}

#[test]
fn file_access_stays_in_the_folder() {
    let fixture = Probe::calling(&[
        ("read_file", json!({"path": "/private.txt"})),
        ("read_file", json!({"path": "../private.txt"})),
        ("read_file", json!({"path": "up/private.txt"})),
        ("write_file", json!({"path": "up/new/planted", "content": "x", "create_dirs": true})),
        ("write_file", json!({"path": "dangling", "content": "x"})),
    ])
    .load();
    fs::write(fixture.outside().join("private.txt"), "private").unwrap();
    symlink("..", fixture.path("up")).unwrap();
    symlink("../new", fixture.path("dangling")).unwrap();
    let replies = fixture.probe();
    for (index, words) in ["relative", "relative", "leaves", "leaves", "not found"].into_iter().enumerate() {
        assert_error(&replies[index], words);
    }
    assert!(!fixture.outside().join("new").exists());
}

#[test]
fn the_prompt_is_one_slot_that_can_be_read_only_after_setting_metadata() {
    let get = || ("get_session", json!({"session_id": "SESSION"}));
    let set = |text| ("set_session_system_prompt", json!({"session_id": "SESSION", "system_prompt": text}));
    let fixture = Probe::calling(&[
        get(),
        ("session_meta_set", json!({"session_id": "SESSION", "data": {}})),
        set(json!("ours")),
        get(),
        set(json!("x".repeat(100_001))),
        set(json!(null)),
        ("set_session_system_prompt", json!({"session_id": "SESSION", "name": "reviewer"})),
    ])
    .load();
    let chosen = Prompt { text: "Review carefully.".into(), name: Some("reviewer".into()) };
    fixture.host.set_prompt(&fixture.session, chosen.clone());
    let replies = fixture.probe();
    assert_error(&replies[0], "session not found");
    assert_eq!(replies[3]["session"]["system_prompt"], "ours");
    assert_eq!(replies[3]["session"]["system_prompt_name"], json!(null));
    assert_error(&replies[4], "100000");
    assert_eq!(replies[5]["system_prompt_set"], false);
    assert_eq!(fixture.host.prompt(&fixture.session), Some(chosen));
}
