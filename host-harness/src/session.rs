//! An agent's session: where it works, and the single slot that holds its system prompt.

use std::collections::BTreeMap;

use uuid::Uuid;

use crate::Folder;

/// A chat, or a worker if it has a card.
#[derive(Clone, Debug)]
pub struct Session {
    id: String,
    pub(crate) folder: Folder,
    pub(crate) card_id: Option<String>,
}

impl Session {
    /// The id that hooks carry.
    pub fn id(&self) -> &str {
        &self.id
    }

    pub(crate) fn project_id(&self) -> Option<String> {
        self.card_id.as_ref().map(|_| self.folder.project_id())
    }
}

/// What a session's system prompt slot holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prompt {
    pub text: String,
    /// Set when the text was chosen from the operator's library of prompts.
    pub name: Option<String>,
}

/// What became of a chat message.
#[derive(Debug, PartialEq, Eq)]
pub enum Turn {
    /// The agent received this text.
    Sent(String),
    /// The plugin cancelled the turn for this reason, and the agent received nothing.
    Parked(String),
}

pub(crate) struct SessionRecord {
    pub session: Session,
    pub prompt: Option<Prompt>,
    /// The plugin cannot read a session until it has attached metadata to it.
    pub has_meta: bool,
}

#[derive(Default)]
pub(crate) struct Sessions {
    pub by_id: BTreeMap<String, SessionRecord>,
    /// Prompt texts by name.
    pub library: BTreeMap<String, String>,
}

impl Sessions {
    pub fn open(&mut self, folder: &Folder, card_id: Option<&str>) -> Session {
        let session =
            Session { id: Uuid::new_v4().to_string(), folder: folder.clone(), card_id: card_id.map(str::to_owned) };
        self.by_id
            .insert(session.id.clone(), SessionRecord { session: session.clone(), prompt: None, has_meta: false });
        session
    }
}
