//! The host as its operator and its agents use it: folders, sessions, settings, and the hooks that they set off.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use uuid::Uuid;

use crate::functions::{Caller, Services};
use crate::http::{AUTHED_PREFIX, FOLDER_HEADER, MAX_BODY_BYTES};
use crate::manifest::Hook;
use crate::runtime::{Runtime, Verdict};
use crate::state::StateFile;
use crate::{Error, Folder, Manifest, Prompt, Request, Response, Session, Setting, ToolResult, Turn, lock};

/// What a [`Host`] starts from.
#[derive(Clone, Debug)]
pub struct Config {
    /// The plugin's file. Loading it counts as the administrator's approval.
    pub plugin: PathBuf,
    /// Where the plugin's store and settings are kept.
    pub data_dir: PathBuf,
    /// The host's own environment. Commands inherit it and are looked up on its `PATH`; its secrets are masked.
    pub environment: BTreeMap<OsString, OsString>,
}

/// A loaded plugin and the world around it. It can be shared between threads.
pub struct Host {
    manifest: Manifest,
    services: Arc<Services>,
    folders: Mutex<BTreeMap<String, Folder>>,
    /// The one lock: calls from every folder and hook wait here, with no timeout.
    runtime: Mutex<Runtime>,
}

impl Host {
    /// Loads the plugin, checks its manifest and runs its `init`.
    pub fn load(config: Config) -> Result<Self, Error> {
        let Config { plugin, data_dir, environment } = config;
        let wasm = fs::read(&plugin).map_err(|reason| Error::PluginFile { path: plugin, reason })?;
        let services = Arc::new(Services {
            state: StateFile::new(&data_dir),
            environment,
            variables: Mutex::default(),
            sessions: Mutex::default(),
            calls: Mutex::default(),
        });
        let (runtime, manifest) = Runtime::load(&wasm, &services)?;
        Ok(Self { manifest, services, folders: Mutex::default(), runtime: Mutex::new(runtime) })
    }

    /// Reading it never waits for a running call.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Makes a directory known to the host.
    pub fn open_folder(&self, path: &Path) -> Result<Folder, Error> {
        let folder = Folder::open(path, &self.services.state)?;
        lock(&self.folders).insert(folder.id().into(), folder.clone());
        Ok(folder)
    }

    /// Starts a chat in the folder.
    pub fn open_session(&self, folder: &Folder) -> Session {
        lock(&self.services.sessions).open(folder, None)
    }

    /// Starts a card's worker. Its commands still run at the folder's root.
    pub fn open_worker(&self, folder: &Folder, card_id: &str) -> Session {
        lock(&self.services.sessions).open(folder, Some(card_id))
    }

    /// Calls a tool as the session's agent.
    pub fn call_tool(&self, session: &Session, name: &str, arguments: &Value) -> Result<ToolResult, Error> {
        let names: Vec<_> = self.manifest.mcp_tools.iter().map(|tool| tool.name.as_str()).collect();
        if !names.contains(&name) {
            return Err(Error::UnknownTool { name: name.into(), known: names.join(", ") });
        }
        let context = json!({
            "sessionId": session.id(),
            "projectId": session.project_id(),
            "cardId": session.card_id,
            "folderId": session.folder.id(),
        });
        let payload = json!({"tool": name, "arguments": arguments, "context": context});
        self.fire(Hook::ToolInvoke, &payload, Caller::of_session(session))?.into_answer().map(ToolResult::from_payload)
    }

    /// Sends a typed message. The plugin does not see a worker's turns, and its failure does not stop one.
    pub fn send_message(&self, session: &Session, text: &str) -> Turn {
        if session.card_id.is_some() {
            return Turn::Sent(text.into());
        }
        // Peckboard's `system_prompt` here is an unrelated library prompt, never the session's own.
        let payload = json!({
            "session_id": session.id(), "text": text, "model": "mock", "effort": null, "cheap_model": "mock",
            "history": [], "system_prompt": "An unrelated library prompt.", "system_prompt_name": "unrelated",
        });
        match self.fire(Hook::Message, &payload, Caller { authority: true, ..Caller::of_session(session) }) {
            Ok(Verdict::Allow { payload }) => Turn::Sent(payload["text"].as_str().unwrap_or(text).into()),
            Ok(Verdict::Cancel { reason }) => Turn::Parked(reason),
            Ok(Verdict::Skip) | Err(_) => Turn::Sent(text.into()),
        }
    }

    /// Routes a request to the plugin. One for an authed route is taken to come from the logged-in operator.
    pub fn request(&self, request: &Request) -> Response {
        let authed = request.path.starts_with(AUTHED_PREFIX);
        let routes = if authed { &self.manifest.ui_routes } else { &self.manifest.http_routes };
        let Some(params) = routes.iter().find_map(|route| route.capture(request)) else {
            return Response::error(404, format!("there is no route for {} {}", request.method, request.path));
        };
        if request.body.len() > MAX_BODY_BYTES {
            return Response::too_large();
        }
        let Request { method, path, query, headers, body } = request;
        let mut payload =
            json!({"method": method, "path": path, "query": query, "headers": headers, "body": body, "params": params});
        let verdict = if authed {
            payload["user"] = json!({"id": "operator"});
            self.fire(Hook::AuthedRequest, &payload, Caller { authority: true, ..self.scope_of(request) })
        } else {
            self.fire(Hook::PublicRequest, &payload, Caller::default())
        };
        match verdict.and_then(Verdict::into_answer) {
            Ok(payload) => Response::from_payload(payload),
            Err(Error::Cancelled(reason)) => Response::error(500, reason),
            Err(error) => Response::error(500, error),
        }
    }

    /// The saved value of a setting, or null.
    pub fn setting(&self, key: &str) -> Result<Value, Error> {
        self.declared_setting(key)?;
        Ok(self.services.state.read()?.settings.remove(key).unwrap_or_default())
    }

    /// Saves a setting. Null forgets the saved value.
    pub fn set_setting(&self, key: &str, value: Value) -> Result<(), Error> {
        let setting = self.declared_setting(key)?;
        if !value.is_null() && !setting.accepts(&value) {
            return Err(Error::SettingValue { key: key.into(), expected: setting.expected() });
        }
        self.services.state.update(|state| drop(state.settings.insert(key.into(), value)))
    }

    /// Saves an operator's variable: commands receive it, and its value is masked in their output.
    pub fn set_variable(&self, name: &str, value: &str) {
        lock(&self.services.variables).insert(name.into(), value.into());
    }

    /// What the session's system prompt slot holds.
    pub fn prompt(&self, session: &Session) -> Option<Prompt> {
        lock(&self.services.sessions).by_id.get(session.id())?.prompt.clone()
    }

    /// Fills the slot as the user would. A prompt with a name joins the library as well.
    pub fn set_prompt(&self, session: &Session, prompt: Prompt) {
        let mut sessions = lock(&self.services.sessions);
        if let Some(name) = &prompt.name {
            sessions.library.insert(name.clone(), prompt.text.clone());
        }
        if let Some(record) = sessions.by_id.get_mut(session.id()) {
            record.prompt = Some(prompt);
        }
    }

    /// One collection of the plugin's store, by key.
    pub fn records(&self, collection: &str) -> Result<BTreeMap<String, Value>, Error> {
        Ok(self.services.state.read()?.store.remove(collection).unwrap_or_default())
    }

    /// Writes a record behind the plugin's back, as an earlier version of it might have.
    pub fn put_record(&self, collection: &str, key: &str, data: Value) -> Result<(), Error> {
        self.services
            .state
            .update(|state| drop(state.store.entry(collection.into()).or_default().insert(key.into(), data)))
    }

    /// How often the plugin has called a host function, named without its prefix, such as `exec_any`.
    pub fn call_count(&self, function: &str) -> usize {
        lock(&self.services.calls).get(function).copied().unwrap_or_default()
    }

    /// Made once and saved, so that an MCP client's configuration outlasts a restart.
    pub(crate) fn token(&self) -> Result<String, Error> {
        self.services
            .state
            .update(|state| state.token.get_or_insert_with(|| Uuid::new_v4().simple().to_string()).clone())
    }

    fn fire(&self, hook: Hook, payload: &Value, caller: Caller) -> Result<Verdict, Error> {
        if !self.manifest.hooks.contains(&hook) {
            return Ok(Verdict::Skip);
        }
        lock(&self.runtime).handle(hook, payload, caller)
    }

    /// The first known id among the session, project and folder headers.
    fn scope_of(&self, request: &Request) -> Caller {
        let header = |name: &str| request.headers.get(name);
        let (sessions, folders) = (lock(&self.services.sessions), lock(&self.folders));
        if let Some(record) = header("x-peckboard-session-id").and_then(|id| sessions.by_id.get(id)) {
            return Caller::of_session(&record.session);
        }
        let project = header("x-peckboard-project-id").and_then(|id| folders.values().find(|f| f.project_id() == *id));
        let folder = project.or_else(|| folders.get(header(FOLDER_HEADER)?));
        Caller { folder: folder.cloned(), project_id: project.map(Folder::project_id), ..Caller::default() }
    }

    fn declared_setting(&self, key: &str) -> Result<&Setting, Error> {
        let settings = &self.manifest.settings;
        settings.iter().find(|setting| setting.key == key).ok_or_else(|| Error::UnknownSetting {
            key: key.into(),
            known: settings.iter().map(|setting| setting.key.as_str()).collect::<Vec<_>>().join(", "),
        })
    }
}
