//! The tool catalogue: each tool's name, description and schema, and the reading of its arguments.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::limits::ARGUMENT_BYTES;
use crate::request::build::BuildArguments;
use crate::request::lenient;
use crate::{ExplainRequest, ImpactRequest, PathRequest, Request};

/// A tool that an agent can call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Build,
    Path,
    Explain,
    Impact,
    Find,
    Map,
}

/// What MCP lets a tool say about its effects. Some clients take a tool that says nothing to be destructive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Annotations {
    pub title: &'static str,
    pub read_only_hint: bool,
    pub destructive_hint: bool,
    pub idempotent_hint: bool,
    pub open_world_hint: bool,
}

/// Why a call's arguments were refused.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ArgumentError {
    #[error("the arguments must be a JSON object")]
    NotAnObject,
    #[error("bad arguments for {}: {problem}", tool.name())]
    Invalid { tool: Tool, problem: String },
    #[error("`{0}` is blank; give a name such as Type.method, or a file")]
    Blank(&'static str),
    #[error("`{0}` is longer than {ARGUMENT_BYTES} bytes; give one name")]
    TooLong(&'static str),
    #[error("`all` must be true or false")]
    All,
    #[error("`query` is blank; give a question, a name or a pattern")]
    BlankQuery,
    #[error("`query` is longer than {0} bytes; send it in parts")]
    LongQuery(usize),
}

impl Tool {
    pub const ALL: &[Self] = &[Self::Build, Self::Path, Self::Explain, Self::Find, Self::Impact, Self::Map];

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|tool| tool.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Build => "graphify_build",
            Self::Path => "graphify_path",
            Self::Explain => "graphify_explain",
            Self::Impact => "graphify_impact",
            Self::Find => "graphify_find",
            Self::Map => "graphify_map",
        }
    }

    /// What the tool does, in one line.
    pub fn summary(self) -> &'static str {
        match self {
            Self::Build => "Build or update the repo's code graph",
            Self::Path => "Find the shortest call chain from one definition to another",
            Self::Explain => "Show a definition with its callers, callees and overrides",
            Self::Impact => "Show what a change affects, what it broke, and which tests to run",
            Self::Find => "Find definitions by a plain question, a name or a pattern, or verify names",
            Self::Map => "Rank the central definitions of the repo or a directory, or outline a file",
        }
    }

    /// The summary and when to use the tool. Some agents get no other guidance, so it has to stand alone.
    pub fn description(self) -> String {
        let guidance = match self {
            Self::Build => {
                "Call it once, before the other graphify tools; after that they pick up edits by themselves. \
                 Returns counts, the most connected definitions, and the files that could not be read."
            }
            Self::Map => {
                "Use it first in unfamiliar code, instead of listing directories and skimming files: it names the \
                 types and functions that the rest depends on, without tests or vendored code, within `budget` \
                 tokens. Give a file as `path` for its signatures and line spans, then read only the lines you need. \
                 `focus` centres it on the names that you are working on. `show` lists routes, entry points, unused \
                 definitions or import cycles instead."
            }
            Self::Path => {
                "Use it for \"how does A reach B?\": one call replaces a grep and a file read for every hop, and it \
                 follows overrides, requests, events and jobs. An end may be a route, as in \"GET /items/7\". Each hop \
                 has its call site. With no chain \
                 from source to target it tries the reverse, then a chain with AMBIGUOUS guesses, then any \
                 connection; `kind` says which you got."
            }
            Self::Find => {
                "Use it instead of grep when you do not know what the code is called: ask \"where are retries \
                 delayed?\" and get the best definitions with their lines, or \"POST /owners/7\" for its handler. Mode \
                 `name` lists a name's definitions without its uses. `regex` is grep with each line under its definition, most depended-on first. \
                 `verify` checks that the names in a plan or a doc exist. It reads source files only: for docs and \
                 config, use grep."
            }
            Self::Impact => {
                "Before an edit, give `symbols` to get their dependants ring by ring, through overrides and \
                 interfaces, which would take a grep for every caller of every caller. After an edit, call it with no \
                 arguments, or with `base` for a whole branch: it reads the git diff and lists as `broken` the calls \
                 and imports that still name something renamed or deleted, or no longer fit a signature or a route. \
                 `tests.run` is the command that runs the tests which reach the change."
            }
            Self::Explain => {
                "Use it instead of grep for \"who calls this?\" and before changing a function: calls are resolved \
                 through imports and types, so namesakes stay apart and aliases are followed. Returns place, \
                 signature, doc and each calling line. Calls it could not resolve are listed as `possible_callers`. \
                 `mentions` has its name in templates, config and strings. Check `usage` before deleting anything."
            }
        };
        format!("{}. {guidance}", self.summary())
    }

    /// A query only refreshes a cache. A build writes the exports, and with `forget` deletes them and the graph.
    pub fn annotations(self) -> Annotations {
        let title = match self {
            Self::Build => "Build the code graph",
            Self::Path => "Trace a call chain",
            Self::Explain => "Explain a definition",
            Self::Impact => "Show a change's impact",
            Self::Find => "Find definitions",
            Self::Map => "Map the code",
        };
        let writes = self == Self::Build;
        Annotations {
            title,
            read_only_hint: !writes,
            destructive_hint: writes,
            idempotent_hint: true,
            open_world_hint: false,
        }
    }

    /// An MCP server's `instructions`. Some clients show a model only these and the tools' names until it asks for more.
    pub fn instructions() -> String {
        let tools: String = Self::ALL.iter().map(|tool| format!("- {}: {}.\n", tool.name(), tool.summary())).collect();
        format!(
            "graphify is this project's code graph, with calls resolved through scopes, imports and types. Use it \
             before grep or reading files to find a definition, its callers, how one function reaches another, or what \
             an edit breaks and which tests to run.\n{tools}\
             If a tool says that there is no graph, call graphify_build once; after that every call picks up edits. \
             Open an answer's `at` (path:start-end) to read the code, and check a possible caller before you rely on it."
        )
    }

    /// The JSON schema of the arguments, `repo` and `all` included.
    pub fn input_schema(self) -> Value {
        let mut schema = match self {
            Self::Build => schema_of::<BuildArguments>(),
            Self::Path => schema_of::<PathRequest>(),
            Self::Explain => schema_of::<ExplainRequest>(),
            Self::Impact => schema_of::<ImpactRequest>(),
            Self::Find => schema_of::<crate::FindRequest>(),
            Self::Map => schema_of::<crate::MapRequest>(),
        };
        schema["properties"]["repo"] = json!({
            "type": "string",
            "description": "The repo's path, relative to the folder.",
            "default": ".",
        });
        schema["properties"]["all"] = json!({
            "type": "boolean",
            "description": "Cover every repo in the folder, with the calls and requests between them.",
        });
        schema
    }

    /// Reads and checks a call's arguments. A null counts as absent, `"5"` as 5, and `repo` is left to
    /// [`RepoPath::from_arguments`](crate::RepoPath::from_arguments), as `all` is to [`asks_for_all`].
    pub fn request(self, arguments: &Value) -> Result<Request, ArgumentError> {
        let mut given = match arguments {
            Value::Null => Map::new(),
            Value::Object(given) => given.clone(),
            _ => return Err(ArgumentError::NotAnObject),
        };
        given.retain(|name, value| !matches!(name.as_str(), "repo" | "all") && !value.is_null());
        lenient::conform(&mut given, &self.input_schema());
        let request = match self {
            Self::Build => self.read::<BuildArguments>(given)?.request()?,
            Self::Path => Request::Path(self.read(given)?),
            Self::Explain => Request::Explain(self.read(given)?),
            Self::Impact => Request::Impact(self.read(given)?),
            Self::Find => Request::Find(self.read(given)?),
            Self::Map => Request::Map(self.read(given)?),
        };
        request.check()?;
        Ok(request)
    }

    fn read<T: DeserializeOwned>(self, given: Map<String, Value>) -> Result<T, ArgumentError> {
        serde_path_to_error::deserialize(Value::Object(given)).map_err(|error| {
            // The message quotes the offending value, which may be of any length.
            let mut problem = error.to_string().replace("i64", "an integer");
            crate::reply::clip(&mut problem, crate::limits::PARAGRAPH_CHARS);
            ArgumentError::Invalid { tool: self, problem }
        })
    }
}

/// Reads the `all` of a tool call or a route, if it has one.
pub fn asks_for_all(arguments: &Value) -> Result<Option<bool>, ArgumentError> {
    match &arguments["all"] {
        Value::Null => Ok(None),
        &Value::Bool(all) => Ok(Some(all)),
        Value::String(text) if text.trim().is_empty() => Ok(None),
        Value::String(text) => text.trim().to_lowercase().parse().map(Some).map_err(|_| ArgumentError::All),
        _ => Err(ArgumentError::All),
    }
}

fn schema_of<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.meta_schema = None);
    let mut schema = settings.into_generator().into_root_schema_for::<T>();
    schema.remove("title");
    schema.to_value()
}
