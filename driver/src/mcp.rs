//! The tools as an MCP server on standard input and output, confined to the directory that it starts in.
//!
//! Standard output belongs to the protocol, so nothing else may be printed there.

use std::env;
use std::process::ExitCode;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use graphify_api::{Answer, RepoPath, Tool};
use graphify_diagram::Diagram;
use rmcp::model::{
    self, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Value, json};

use crate::answer::Location;
use crate::boundary::Folder;
use crate::cli;

/// What a main thread has, so that a call can do whatever the same command can.
const STACK_BYTES: usize = 8 << 20;

/// Serves until the client closes standard input.
pub fn run(options: &cli::Options) -> ExitCode {
    // Not every client can choose the directory that a server starts in.
    let entered = env::set_current_dir(&options.repo);
    if let Err(error) = entered.with_context(|| format!("cannot open the directory {}", options.repo.display())) {
        cli::complain(&error);
        return ExitCode::from(cli::Exit::BadArguments as u8);
    }
    match serve() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            cli::complain(&error);
            ExitCode::from(cli::Exit::Failed as u8)
        }
    }
}

fn serve() -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().thread_stack_size(STACK_BYTES).build()?;
    let served = runtime.block_on(async {
        let service = Server.serve(rmcp::transport::stdio()).await;
        service.context("no MCP client connected; have your agent start this command")?.waiting().await?;
        Ok(())
    });
    // Nobody is left to read the answer of a call that is still running.
    runtime.shutdown_background();
    served
}

struct Server;

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("graphify", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let declare =
            |tool: &Tool| model::Tool::new(tool.name(), tool.description(), model::object(tool.input_schema()));
        Ok(ListToolsResult::with_all_items(Tool::ALL.iter().map(declare).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = Tool::from_name(&request.name).ok_or_else(|| {
            ErrorData::invalid_params(format!("there is no tool {:?}; tools/list names them", request.name), None)
        })?;
        let arguments = Value::Object(request.arguments.unwrap_or_default());
        // A build can take minutes, and the server must go on answering meanwhile.
        let called = tokio::task::spawn_blocking(move || call(tool, &arguments)).await;
        // A failure is a result and not a protocol error, so that the agent reads its message.
        let result = called.unwrap_or_else(|panic| Err(panic.into())).unwrap_or_else(|error| {
            CallToolResult::error(vec![ContentBlock::text(json!({ "error": format!("{error:#}") }).to_string())])
        });
        Ok(result.into())
    }
}

fn call(tool: Tool, arguments: &Value) -> Result<CallToolResult> {
    let repo = RepoPath::from_arguments(arguments)?;
    let request = tool.request(arguments)?;
    cli::check(&request)?;
    let root = Folder::current()?.index(&repo)?.root().to_owned();
    let reply = cli::ask(&request, &Location { root, repo: repo.to_string(), tree: None })?;

    let mut result = reply.to_json();
    let mut picture = None;
    if let Answer::Path(path) = &reply.answer {
        match graphify_diagram::render(&Diagram::from(path.as_ref())) {
            Ok(png) => picture = Some(ContentBlock::image(BASE64_STANDARD.encode(png), "image/png")),
            Err(error) => result["image_error"] = error.to_string().into(),
        }
    }
    Ok(CallToolResult::success([ContentBlock::text(result.to_string())].into_iter().chain(picture).collect()))
}
