//! The plugin's manifest, and the rules that Peckboard applies before it loads one.

use std::collections::BTreeSet;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::http::{AUTHED_PREFIX, PUBLIC_PREFIX, Route};
use crate::{Error, Setting, Tool};

/// The time that `manifest` has to answer, and the least that any call gets.
pub(crate) const SHORTEST_BUDGET: Duration = Duration::from_secs(2);
const LONGEST_BUDGET: Duration = Duration::from_secs(610);
const MAX_SETTINGS: usize = 32;

/// The hooks that this host fires. A manifest that names any other is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub(crate) enum Hook {
    #[serde(rename = "mcp.tool.invoke")]
    ToolInvoke,
    #[serde(rename = "http.request.before")]
    PublicRequest,
    #[serde(rename = "http.request.authed")]
    AuthedRequest,
    #[serde(rename = "session.message.before")]
    Message,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Permission {
    ContributeSidebar,
    DataStore,
    ProcessExec,
    ProcessExecAny,
    ProjectFilesRead,
    ProjectFilesWrite,
    ProvideMcpTools,
    SessionPromptWrite,
    SessionRead,
    SessionWrite,
    UserAuthority,
}

/// What the plugin says about itself.
#[derive(Debug, Deserialize)]
pub struct Manifest {
    description: String,
    pub version: String,
    repository: String,
    pub(crate) hooks: Vec<Hook>,
    #[serde(default)]
    pub(crate) permissions: Vec<Permission>,
    #[serde(default)]
    call_timeout_secs: u64,
    #[serde(default)]
    pub mcp_tools: Vec<Tool>,
    /// Peckboard ignores these. Here they are the MCP server's `instructions`.
    pub mcp_instructions: Option<String>,
    #[serde(default)]
    pub(crate) http_routes: Vec<Route>,
    #[serde(default)]
    pub(crate) ui_routes: Vec<Route>,
    #[serde(default)]
    pub project_items: Vec<MenuItem>,
    #[serde(default)]
    pub session_items: Vec<MenuItem>,
    #[serde(default)]
    pub folder_items: Vec<MenuItem>,
    #[serde(default)]
    pub settings: Vec<Setting>,
}

/// A menu entry that opens one of the plugin's pages.
#[derive(Debug, Deserialize)]
pub struct MenuItem {
    pub id: String,
    pub label: String,
    pub path: String,
}

impl Manifest {
    pub(crate) fn parse(text: &str) -> Result<Self, Error> {
        let refuse = |reason| Error::Load(format!("its manifest is refused: {reason}"));
        let mut manifest: Self = serde_json::from_str(text).map_err(|error| refuse(error.to_string()))?;
        manifest.check().map_err(refuse)?;
        for items in [&mut manifest.project_items, &mut manifest.session_items, &mut manifest.folder_items] {
            items.retain(|item| item.path.starts_with(PUBLIC_PREFIX));
        }
        Ok(manifest)
    }

    /// How long one call may take, time inside host functions included.
    pub(crate) fn budget(&self) -> Duration {
        Duration::from_secs(self.call_timeout_secs).clamp(SHORTEST_BUDGET, LONGEST_BUDGET)
    }

    fn check(&self) -> Result<(), String> {
        if [&self.description, &self.version, &self.repository].iter().any(|text| text.trim().is_empty()) {
            return Err("description, version and repository must not be blank".into());
        }
        if let Some(tool) = self
            .mcp_tools
            .iter()
            .find(|tool| !is_name(&tool.name) || tool.description.trim().is_empty() || !tool.input_schema.is_object())
        {
            return Err(format!("the tool {:?} needs a name of [a-z0-9_], a description and a schema", tool.name));
        }
        for (routes, prefix) in [(&self.http_routes, PUBLIC_PREFIX), (&self.ui_routes, AUTHED_PREFIX)] {
            if let Some(route) = routes.iter().find(|route| !route.path.starts_with(prefix)) {
                return Err(format!("the route {} is not under {prefix}", route.path));
            }
        }
        self.check_settings()?;
        self.check_grants()
    }

    fn check_settings(&self) -> Result<(), String> {
        if self.settings.len() > MAX_SETTINGS {
            return Err(format!("it has more than {MAX_SETTINGS} settings"));
        }
        let mut keys = BTreeSet::new();
        match self.settings.iter().find(|s| !is_name(&s.key) || !keys.insert(&s.key) || !s.is_well_formed()) {
            Some(setting) => Err(format!("the setting {:?} is repeated or malformed", setting.key)),
            None => Ok(()),
        }
    }

    fn check_grants(&self) -> Result<(), String> {
        let fires = |hook| self.hooks.contains(&hook);
        let may = |permission| self.permissions.contains(&permission);
        let no_items = self.project_items.is_empty() && self.session_items.is_empty() && self.folder_items.is_empty();
        let rules = [
            (
                self.mcp_tools.is_empty() || (fires(Hook::ToolInvoke) && may(Permission::ProvideMcpTools)),
                "mcp_tools need mcp.tool.invoke and provide_mcp_tools",
            ),
            (self.http_routes.is_empty() || fires(Hook::PublicRequest), "http_routes need http.request.before"),
            (
                self.ui_routes.is_empty() || (fires(Hook::AuthedRequest) && may(Permission::UserAuthority)),
                "ui_routes need http.request.authed and user_authority",
            ),
            (no_items || may(Permission::ContributeSidebar), "menu items need contribute_sidebar"),
        ];
        rules.into_iter().try_for_each(|(holds, rule)| if holds { Ok(()) } else { Err(rule.into()) })
    }
}

fn is_name(name: &str) -> bool {
    (1..=64).contains(&name.len()) && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}
