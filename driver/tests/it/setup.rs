//! `init`, `doctor` and `completions`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::repo::{Repo, SHOP, column};

fn read(repo: &Repo, path: &str) -> String {
    fs::read_to_string(repo.path().join(path)).unwrap()
}

fn entries(repo: &Repo) -> usize {
    fs::read_dir(repo.path()).unwrap().count()
}

fn init(repo: &Repo, agent: &str) -> Value {
    repo.json(&["init", "--agent", agent])
}

#[test]
fn each_agent_is_set_up_once_and_a_dry_run_writes_nothing() {
    for agent in ["claude", "cursor", "codex", "gemini", "vscode"] {
        let repo = Repo::new(&[]);
        assert!(repo.text(&["init", "--agent", agent, "--dry-run"]).starts_with("would create ."));
        assert_eq!(entries(&repo), 0);
        let first = init(&repo, agent);
        let paths = column(&first["files"], "path");
        let config = read(&repo, paths[0]);
        let server = match agent {
            "codex" => toml::from_str::<Value>(&config).unwrap()["mcp_servers"]["graphify"].take(),
            "vscode" => serde_json::from_str::<Value>(&config).unwrap()["servers"]["graphify"].take(),
            _ => serde_json::from_str::<Value>(&config).unwrap()["mcpServers"]["graphify"].take(),
        };
        let in_workspace = ["mcp", "--repo", "${workspaceFolder}"];
        let expected = match agent {
            "cursor" => json!({ "command": "graphify-driver", "args": in_workspace }),
            "vscode" => json!({ "type": "stdio", "command": "graphify-driver", "args": in_workspace }),
            _ => json!({ "command": "graphify-driver", "args": ["mcp"] }),
        };
        assert_eq!(server, expected);
        assert!(read(&repo, paths[1]).contains("graphify_explain"));
        assert_eq!(column(&init(&repo, agent)["files"], "action"), ["keep", "keep"]);
    }
}

#[test]
fn a_merge_keeps_order_comments_line_ends_the_mark_and_permissions() {
    let json = "\u{feff}{\r\n  // café\r\n  \"z\": 1.0,\r\n  \"mcpServers\": {\r\n    \"b\": {}";
    let json_end = "\r\n  },\r\n  \"a\": 2\r\n}\r\n";
    let toml = "\u{feff}# café\r\nz = 1\r\n[mcp_servers.b]\r\ncommand = 'b' # mine";
    let notes = "\u{feff}# Notes\r\n";
    let repo =
        Repo::new(&[(".mcp.json", &format!("{json}{json_end}")), (".codex/config.toml", toml), ("AGENTS.md", notes)]);
    let config = repo.path().join(".mcp.json");
    fs::set_permissions(&config, fs::Permissions::from_mode(0o600)).unwrap();
    init(&repo, "claude");
    init(&repo, "codex");
    for (path, start, end) in
        [(".mcp.json", json, json_end), (".codex/config.toml", toml, ""), ("AGENTS.md", notes, "")]
    {
        let text = read(&repo, path);
        assert!(text.starts_with(start) && text.ends_with(end) && text.contains("graphify"), "{text:?}");
        assert!(!text.replace("\r\n", "").contains('\n'), "{text:?}");
    }
    assert_eq!(fs::metadata(config).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(column(&init(&repo, "codex")["files"], "action"), ["keep", "keep"]);
}

#[test]
fn an_old_block_is_replaced_in_place_through_a_link_inside_the_project() {
    let repo = Repo::new(&[("CLAUDE.md", "top\n<!-- graphify:begin -->\nOUTDATED\n<!-- graphify:end -->\nbottom")]);
    symlink("CLAUDE.md", repo.path().join("AGENTS.md")).unwrap();
    init(&repo, "codex");
    let text = read(&repo, "CLAUDE.md");
    assert!(text.starts_with("top\n") && text.ends_with("-->\nbottom") && !text.contains("OUTDATED"), "{text}");
    assert!(repo.path().join("AGENTS.md").is_symlink());
}

#[test]
fn a_file_that_cannot_be_merged_is_named_and_nothing_changes() {
    for (agent, path, text) in [
        ("claude", ".mcp.json", "{ broken"),
        ("claude", ".mcp.json", "[]"),
        ("claude", ".mcp.json", r#"{"mcpServers": []}"#),
        ("cursor", ".cursor/mcp.json", r#"{"mcpServers": {"graphify": {"command": "python"}}}"#),
        ("codex", ".codex/config.toml", "a = "),
        ("codex", ".codex/config.toml", "mcp_servers = {}"),
        ("codex", ".codex/config.toml", "[[mcp_servers]]"),
        ("codex", "AGENTS.md", "<!-- graphify:begin -->\nmine"),
    ] {
        let repo = Repo::new(&[(path, text)]);
        let output = repo.run(&["init", "--agent", agent]);
        assert_eq!(output.status.code(), Some(4), "{text}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(path), "{output:?}");
        assert_eq!((read(&repo, path).as_str(), entries(&repo)), (text, 1));
    }
}

#[test]
fn no_link_carries_a_write_out_of_the_project() {
    let outside = Repo::new(&[("notes", "mine")]);
    for (link, target) in [(".codex", ""), ("AGENTS.md", "notes"), ("AGENTS.md", "absent")] {
        let repo = Repo::new(&[]);
        symlink(outside.path().join(target), repo.path().join(link)).unwrap();
        assert!(init(&repo, "codex")["error"].as_str().unwrap().contains("link"));
        assert_eq!(entries(&repo), 1);
    }
    let repo = Repo::new(&[]);
    fs::hard_link(outside.path().join("notes"), repo.path().join("AGENTS.md")).unwrap();
    assert_eq!(init(&repo, "codex")["files"][1]["action"], "update");
    assert_eq!((read(&outside, "notes").as_str(), entries(&outside)), ("mine", 1));
}

#[test]
fn doctor_follows_the_state_of_the_index() {
    let repo = Repo::new(SHOP);
    let state = || repo.json(&["doctor"])["state"].take();
    assert_eq!(state(), "missing");
    assert!(repo.text(&["doctor"]).to_lowercase().contains("python"));
    repo.run(&["build"]);
    assert_eq!(state(), "fresh");
    repo.write("new.py", "x = 1\n");
    assert_eq!(state(), "stale");
    repo.write("graphify-out/graph.db", "not a database");
    assert_eq!(state(), "unusable");
}

#[test]
fn completions_know_the_flags_and_no_hidden_command() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Repo::new(&[]).text(&["completions", shell]);
        assert!(script.contains("dry-run") && !script.contains("plugin-job"), "{shell}");
    }
}

#[test]
fn bash_completes_the_arguments_of_a_subcommand() {
    let script = Repo::new(&[]).text(&["completions", "bash"])
        + "COMP_WORDS=(graphify-driver init --agent c); COMP_CWORD=3
           _graphify__driver graphify-driver c --agent; echo ${COMPREPLY[@]}";
    let repo = Repo::new(&[("complete.sh", &script)]);
    let output = std::process::Command::new("bash").arg(repo.path().join("complete.sh")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), "claude cursor codex\n");
}
