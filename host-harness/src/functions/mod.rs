//! The functions that a plugin can import: JSON text in, JSON text out, each behind its permission.
//!
//! A failure is always the reply `{"error": ...}`, never a trap.

mod exec;
mod files;
mod sessions;
mod store;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::sync::Mutex;

use anyhow::{Result, bail};
use serde_json::{Value, json};

use crate::manifest::Permission;
use crate::session::Sessions;
use crate::state::StateFile;
use crate::{Folder, Session, lock};

/// Everything that the host functions work on.
pub(crate) struct Services {
    pub state: StateFile,
    pub environment: BTreeMap<OsString, OsString>,
    /// The operator's variables.
    pub variables: Mutex<BTreeMap<String, String>>,
    pub sessions: Mutex<Sessions>,
    /// How often each function has been called.
    pub calls: Mutex<BTreeMap<&'static str, usize>>,
}

/// Who a hook acts for. The default is nobody, as in a public route.
#[derive(Default)]
pub(crate) struct Caller {
    pub folder: Option<Folder>,
    pub project_id: Option<String>,
    pub session_id: Option<String>,
    pub authority: bool,
}

impl Caller {
    pub fn of_session(session: &Session) -> Self {
        Self {
            folder: Some(session.folder.clone()),
            project_id: session.project_id(),
            session_id: Some(session.id().into()),
            authority: false,
        }
    }

    /// An operator's request counts even when it names no folder.
    fn require_known(&self) -> Result<()> {
        if self.folder.is_none() && !self.authority {
            bail!("this hook has no caller scope");
        }
        Ok(())
    }
}

type Body = fn(&Services, &Caller, &str) -> Result<Value>;

pub(crate) struct HostFunction {
    /// Without the prefix `peckboard_`.
    pub name: &'static str,
    permission: Option<Permission>,
    body: Body,
}

pub(crate) const FUNCTIONS: &[HostFunction] = &[
    HostFunction::new("caller_scope", None, caller_scope),
    HostFunction::new("get_plugin_setting", None, store::setting),
    HostFunction::new("store_put", Some(Permission::DataStore), store::put),
    HostFunction::new("store_get", Some(Permission::DataStore), store::get),
    HostFunction::new("store_list", Some(Permission::DataStore), store::list),
    HostFunction::new("store_delete", Some(Permission::DataStore), store::delete),
    HostFunction::new("read_file", Some(Permission::ProjectFilesRead), files::read_text),
    HostFunction::new("read_file_base64", Some(Permission::ProjectFilesRead), files::read_base64),
    HostFunction::new("write_file", Some(Permission::ProjectFilesWrite), files::write),
    HostFunction::new("exec", Some(Permission::ProcessExec), exec::listed),
    HostFunction::new("exec_any", Some(Permission::ProcessExecAny), exec::any),
    HostFunction::new("set_session_system_prompt", Some(Permission::SessionPromptWrite), sessions::set_prompt),
    HostFunction::new("session_meta_set", Some(Permission::SessionWrite), sessions::set_meta),
    HostFunction::new("get_session", Some(Permission::SessionRead), sessions::get),
];

impl HostFunction {
    const fn new(name: &'static str, permission: Option<Permission>, body: Body) -> Self {
        Self { name, permission, body }
    }

    pub fn call(&self, services: &Services, granted: &[Permission], caller: &Caller, request: &str) -> Value {
        *lock(&services.calls).entry(self.name).or_default() += 1;
        if let Some(permission) = self.permission.filter(|permission| !granted.contains(permission)) {
            return json!({"error": format!("the plugin lacks the permission {}", json!(permission))});
        }
        (self.body)(services, caller, request).unwrap_or_else(|error| json!({"error": format!("{error:#}")}))
    }
}

fn caller_scope(_: &Services, caller: &Caller, _: &str) -> Result<Value> {
    Ok(json!({
        "folder_id": caller.folder.as_ref().map(Folder::id),
        "project_id": caller.project_id,
        "session_id": caller.session_id,
        "authority": caller.authority,
    }))
}
