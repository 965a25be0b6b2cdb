//! The tools as an MCP server on standard input and output, confined to one project.
//!
//! Standard output belongs to the protocol, so nothing else may be printed there.

mod call;
mod project;

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use graphify_api::Tool;
use graphify_api::route::Failure;
use rmcp::model::{
    self, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, ToolAnnotations,
};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};
use tokio::sync::Mutex;

use crate::{STACK_BYTES, cli};
use call::{Call, Turns};
use project::Project;

/// How long a client that offers roots has to list them.
const ROOTS_WAIT: Duration = Duration::from_secs(5);

/// Serves until the client closes standard input. `repo` is the directory that the user named, if any.
pub fn run(repo: Option<PathBuf>, allow_deep: bool) -> ExitCode {
    let fail = |error, exit| {
        cli::complain(&error);
        ExitCode::from(exit as u8)
    };
    let open = |repo: PathBuf| {
        let real = repo.canonicalize().ok().filter(|real| real.is_dir());
        real.with_context(|| format!("cannot open the directory {}", repo.display()))
    };
    match repo.map(open).transpose() {
        Err(error) => fail(error, cli::Exit::BadArguments),
        Ok(chosen) => serve(Server { chosen, allow_deep, root_uris: Mutex::default(), turns: Arc::default() })
            .map_or_else(|error| fail(error, cli::Exit::Failed), |()| ExitCode::SUCCESS),
    }
}

fn serve(server: Server) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().thread_stack_size(STACK_BYTES).build()?;
    let served = runtime.block_on(async {
        let service = server.serve(rmcp::transport::stdio()).await;
        service.context("no MCP client connected; have your agent start this command")?.waiting().await?;
        Ok(())
    });
    // Nobody is left to read the answer of a call that is still running.
    runtime.shutdown_background();
    served
}

struct Server {
    chosen: Option<PathBuf>,
    allow_deep: bool,
    /// The client's roots, once it has been asked for them.
    root_uris: Mutex<Option<Vec<String>>>,
    turns: Arc<Turns>,
}

impl Server {
    #[expect(deprecated, reason = "the protocol is dropping roots, but today's clients name the project by them")]
    async fn project(&self, context: &RequestContext<RoleServer>) -> Result<Project> {
        if let Some(chosen) = &self.chosen {
            return Ok(Project::chosen(chosen.clone()));
        }
        let mut uris = self.root_uris.lock().await;
        if uris.is_none() && context.client_capabilities().is_some_and(|client| client.roots.is_some()) {
            let listed = tokio::time::timeout(ROOTS_WAIT, context.peer.list_roots()).await;
            let roots = listed.into_iter().flatten().flat_map(|listed| listed.roots);
            *uris = Some(roots.map(|root| root.uri).collect());
        }
        Project::find(uris.as_deref().unwrap_or_default())
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("graphify", env!("CARGO_PKG_VERSION")))
            .with_instructions(Tool::instructions())
    }

    async fn on_roots_list_changed(&self, _: NotificationContext<RoleServer>) {
        *self.root_uris.lock().await = None;
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let declare = |tool: &Tool| {
            let says = tool.annotations();
            let annotations = ToolAnnotations::with_title(says.title)
                .read_only(says.read_only_hint)
                .destructive(says.destructive_hint)
                .idempotent(says.idempotent_hint)
                .open_world(says.open_world_hint || (self.allow_deep && *tool == Tool::Build));
            let mut schema = tool.input_schema();
            if let Some(arguments) = schema["properties"].as_object_mut().filter(|_| !self.allow_deep) {
                arguments.retain(|name, _| name != "deep" && name != "dry_run");
            }
            model::Tool::new(tool.name(), tool.description(), model::object(schema)).with_annotations(annotations)
        };
        Ok(ListToolsResult::with_all_items(Tool::ALL.iter().map(declare).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = Tool::from_name(&request.name).ok_or_else(|| {
            ErrorData::invalid_params(format!("there is no tool {:?}; tools/list names them", request.name), None)
        })?;
        let (project, turns) = (self.project(&context).await, Arc::clone(&self.turns));
        let call = Call {
            tool,
            arguments: Value::Object(request.arguments.unwrap_or_default()),
            allow_deep: self.allow_deep,
            context,
        };
        // A build can take minutes, and the server must go on answering meanwhile.
        let called = tokio::task::spawn_blocking(move || call.run(&project?, &turns)).await;
        // A failure is a result and not a protocol error, so that the agent reads its message.
        let result = called.unwrap_or_else(|panic| Err(panic.into())).unwrap_or_else(|error| {
            CallToolResult::error(vec![ContentBlock::text(json!(Failure::of(error)).to_string())])
        });
        Ok(result.into())
    }
}
