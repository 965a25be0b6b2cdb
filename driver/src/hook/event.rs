//! What each agent sends to a hook, and how it takes text back.

use std::path::PathBuf;

use serde_json::{Value, json};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Agent {
    Claude,
    Codex,
    Cursor,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    SessionStart,
    Prompt,
    AfterEdit,
}

/// One of an agent's events that can carry text to its model.
pub struct Hook {
    pub name: &'static str,
    pub moment: Moment,
    /// The tools that can change a file. A shell is one of them.
    pub tools: Option<&'static str>,
}

impl Agent {
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
            Self::Cursor => "cursor",
        }
    }

    pub fn hooks(self) -> Vec<Hook> {
        let (start, prompt, after, tools) = match self {
            Self::Claude => {
                ("SessionStart", Some("UserPromptSubmit"), "PostToolUse", "Edit|MultiEdit|Write|NotebookEdit|Bash")
            }
            Self::Codex => ("SessionStart", Some("UserPromptSubmit"), "PostToolUse", "apply_patch|Bash"),
            // Its `beforeSubmitPrompt` can only let a prompt through or stop it.
            Self::Cursor => ("sessionStart", None, "postToolUse", "Write|Delete|Shell"),
        };
        let hooks = [
            Some(Hook { name: start, moment: Moment::SessionStart, tools: None }),
            prompt.map(|name| Hook { name, moment: Moment::Prompt, tools: None }),
            Some(Hook { name: after, moment: Moment::AfterEdit, tools: Some(tools) }),
        ];
        hooks.into_iter().flatten().collect()
    }
}

pub struct Event {
    agent: Agent,
    name: &'static str,
    pub moment: Moment,
    pub session: String,
    /// Where the agent works.
    pub directory: Option<PathBuf>,
    /// The file that was edited, if the tool names one.
    pub file: Option<PathBuf>,
    pub prompt: Option<String>,
    /// The session goes on, but its model no longer has what it was told.
    pub has_forgotten: bool,
}

impl Event {
    pub fn read(agent: Agent, input: &Value) -> Option<Self> {
        let Hook { name, moment, .. } = agent.hooks().into_iter().find(|hook| input["hook_event_name"] == hook.name)?;
        let first = |fields: &[&str]| {
            fields.iter().find_map(|field| input.pointer(field)?.as_str().filter(|text| !text.is_empty()))
        };
        Some(Self {
            agent,
            name,
            moment,
            session: first(&["/conversation_id", "/session_id"])?.to_owned(),
            directory: first(&["/cwd", "/workspace_roots/0"]).map(PathBuf::from),
            file: first(&["/tool_input/file_path", "/tool_input/notebook_path"]).map(PathBuf::from),
            prompt: first(&["/prompt"]).filter(|_| moment == Moment::Prompt).map(str::to_owned),
            has_forgotten: moment == Moment::SessionStart && matches!(first(&["/source"]), Some("clear" | "compact")),
        })
    }

    /// What to print so that the model reads `text`.
    pub fn reply(&self, text: &str) -> Value {
        match self.agent {
            Agent::Claude | Agent::Codex => {
                json!({"hookSpecificOutput": {"hookEventName": self.name, "additionalContext": text}})
            }
            Agent::Cursor => json!({"additional_context": text}),
        }
    }
}
