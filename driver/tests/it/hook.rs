//! `hook`, given each agent's events, and `init --hooks`.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::repo::{Repo, SHOP, column};

const SAVE: &[(&str, &str)] =
    &[("core.py", "def save():\n    pass\n"), ("a.py", "from core import save\ndef step():\n    save()\n")];

impl Repo {
    /// What a hook prints, or null. It always ends well, in silence and within 2 KB.
    fn hook_input(&self, agent: &str, input: &str) -> Value {
        let mut command = self.command(&["hook", "--agent", agent]);
        let piped = command.current_dir("/").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty() && output.stdout.len() <= 2048, "{output:?}");
        if output.stdout.is_empty() { Value::Null } else { serde_json::from_slice(&output.stdout).unwrap() }
    }

    fn hook(&self, agent: &str, name: &str, mut event: Value) -> String {
        event["hook_event_name"] = name.into();
        let text = if agent == "cursor" {
            (event["conversation_id"], event["workspace_roots"], event["cwd"]) =
                (json!("s"), json!([self.path()]), json!(""));
            self.hook_input(agent, &event.to_string())["additional_context"].take()
        } else {
            (event["session_id"], event["cwd"]) = (json!("s"), json!(self.path()));
            let mut reply = self.hook_input(agent, &event.to_string());
            assert!(reply.is_null() || reply["hookSpecificOutput"]["hookEventName"] == name);
            reply["hookSpecificOutput"]["additionalContext"].take()
        };
        text.as_str().unwrap_or_default().to_owned()
    }

    /// Sends an event until `words` have been said, since on a busy machine a hook gives up first.
    #[track_caller]
    fn hook_says(&self, agent: &str, name: &str, event: Value, words: &str) -> String {
        let mut said = String::new();
        for _ in 0..100 {
            said += &self.hook(agent, name, event.clone());
            if said.contains(words) {
                return said;
            }
        }
        panic!("{agent} was never told {words:?}: {said}");
    }
}

#[test]
fn a_session_is_oriented_once_and_again_when_its_context_is_cleared() {
    for (agent, start) in [("claude", "SessionStart"), ("codex", "SessionStart"), ("cursor", "sessionStart")] {
        let repo = Repo::built(SHOP);
        assert!(repo.hook_says(agent, start, json!({"source": "startup"}), "Hubs").contains("graphify_explain"));
        assert_eq!(repo.hook(agent, start, json!({"source": "resume"})), "");
        repo.hook_says(agent, start, json!({"source": "compact"}), "Hubs");
    }
}

#[test]
fn a_prompt_gets_pointers_and_no_source_once() {
    let repo = Repo::built(SHOP);
    let prompt = json!({"prompt": "where do we check an order and keep it?"});
    let pack = repo.hook_says("claude", "UserPromptSubmit", prompt.clone(), r#""checkout" "shop/orders.py:4-8""#);
    assert!(!pack.contains("validate(order)"), "{pack}");
    assert!(!repo.hook("claude", "UserPromptSubmit", prompt).contains("shop/orders.py:4-8"));
    repo.json(&["forget"]);
    assert!(!repo.path().join("graphify-out").exists());
}

#[test]
fn an_edit_is_told_what_it_broke_and_affects_once() {
    for (agent, after) in [("claude", "PostToolUse"), ("codex", "PostToolUse"), ("cursor", "postToolUse")] {
        let repo = Repo::committed(SAVE);
        repo.write("core.py", "def store():\n    pass\n");
        let said = repo.hook_says(agent, after, json!({"tool_name": "Bash"}), r#""step -> save" "a.py:3""#);
        assert!(said.contains(r#""step" "a.py:2-3""#), "{said}");
        assert_eq!(repo.hook(agent, after, json!({"tool_name": "Bash"})), "");
    }
}

#[test]
fn a_large_edit_keeps_to_the_size() {
    let callers: String = (0..200).map(|number| format!("def f{number}():\n    save()\n")).collect();
    let repo = Repo::committed(&[SAVE[0], ("a.py", &format!("from core import save\n{callers}"))]);
    repo.write("core.py", "def store():\n    pass\n");
    repo.hook_says("claude", "PostToolUse", json!({"tool_input": {"file_path": "core.py"}}), "-> save");
}

#[test]
fn a_failure_prints_nothing_and_no_graph_is_built() {
    let repo = Repo::new(SHOP);
    for input in ["", "{", "[]", r#"{"hook_event_name": "Stop", "session_id": "s"}"#] {
        assert_eq!(repo.hook_input("claude", input), Value::Null);
    }
    assert_eq!(repo.hook("claude", "PostToolUse", json!({})), "");
    assert!(!repo.path().join("graphify-out").exists());
    repo.write("graphify-out/graph.db", "damaged");
    assert_eq!(repo.hook("claude", "PostToolUse", json!({})), "");
}

#[test]
fn init_adds_hooks_beside_the_users_own_once() {
    let mine = "{\r\n  // mine\r\n  \"hooks\": {\"PostToolUse\": [{\"hooks\": [{\"command\": \"fmt\"}]}]}\r\n}\r\n";
    let repo = Repo::new(&[(".claude/settings.json", mine)]);
    let init = |agent| repo.json(&["init", "--agent", agent, "--hooks"]);
    let read = |path| fs::read_to_string(repo.path().join(path)).unwrap();
    for agent in ["claude", "codex", "cursor"] {
        init(agent);
        assert_eq!(column(&init(agent)["files"], "action"), ["keep"; 3]);
    }
    let claude: Value = serde_json::from_str(&read(".claude/settings.json").replacen("// mine\r\n", "", 1)).unwrap();
    assert_eq!(claude["hooks"]["PostToolUse"][0]["hooks"][0]["command"], "fmt");
    assert_eq!(claude["hooks"]["PostToolUse"][1]["hooks"][0]["command"], "graphify-driver hook --agent claude");
    let codex: Value = serde_json::from_str(&read(".codex/hooks.json")).unwrap();
    let handler = json!({"type": "command", "command": "graphify-driver hook --agent codex", "timeout": 5});
    assert_eq!(codex["hooks"]["UserPromptSubmit"], json!([{"hooks": [handler]}]));
    let cursor: Value = serde_json::from_str(&read(".cursor/hooks.json")).unwrap();
    assert_eq!(cursor["version"], 1);
    assert_eq!(
        cursor["hooks"]["sessionStart"],
        json!([{"command": "graphify-driver hook --agent cursor", "timeout": 5}])
    );

    assert_eq!(repo.run(&["init", "--agent", "gemini", "--hooks"]).status.code(), Some(2));
    assert!(!repo.path().join(".gemini").exists());
}
