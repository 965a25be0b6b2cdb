//! Running a command at the folder's root, with Peckboard's caps, polling and masking.
//!
//! As there, a timeout kills only the direct child, and a leftover process that holds the pipes holds the call.

use std::io::{self, Read};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Caller, Services};
use crate::lock;
use crate::mask::{is_secret_name, mask};

/// Stands for Peckboard's fixed list of developer tools, which does not hold the driver.
const DEVELOPER_TOOLS: [&str; 6] = ["cargo", "git", "node", "npm", "python", "python3"];
const MAX_STREAM_BYTES: u64 = 1 << 20;
/// Linux's limit, applied on every system so that a test means the same everywhere.
const ARGUMENT_LIMIT: usize = 128 << 10;
const POLL: Duration = Duration::from_millis(50);

#[derive(Deserialize)]
struct Exec {
    command: String,
    #[serde(default)]
    args: Vec<String>,
    timeout_secs: Option<u64>,
}

struct Stream {
    bytes: Vec<u8>,
    truncated: bool,
}

pub(super) fn listed(services: &Services, caller: &Caller, request: &str) -> Result<Value> {
    let Exec { command, .. } = serde_json::from_str(request)?;
    ensure!(DEVELOPER_TOOLS.contains(&command.as_str()), "{command} is not on the list of allowed commands");
    any(services, caller, request)
}

pub(super) fn any(services: &Services, caller: &Caller, request: &str) -> Result<Value> {
    caller.require_known()?;
    let Exec { command, args, timeout_secs } = serde_json::from_str(request)?;
    ensure!(!command.contains(['/', '\\']), "the command must be a bare name, not a path: {command}");
    ensure!(args.iter().all(|arg| arg.len() < ARGUMENT_LIMIT), "failed to start {command}: an argument is too long");
    let scratch;
    let directory = match &caller.folder {
        Some(folder) => folder.root(),
        None => {
            scratch = tempfile::tempdir()?;
            scratch.path()
        }
    };
    let variables = lock(&services.variables).clone();
    let mut child = Command::new(&command)
        .args(args)
        .current_dir(directory)
        .env_clear()
        .envs(&services.environment)
        .envs(&variables)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .with_context(|| format!("failed to start {command}"))?;

    let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
    let readers = (thread::spawn(|| capture(stdout)), thread::spawn(|| capture(stderr)));
    let timed_out = !exits_within(&mut child, Duration::from_secs(timeout_secs.unwrap_or(120).clamp(1, 600)))?;
    if timed_out {
        child.kill()?;
    }
    let status = child.wait()?;
    let finish = |reader: thread::JoinHandle<_>| reader.join().map_err(|_| anyhow!("lost the output of {command}"))?;
    let (stdout, stderr): (Stream, Stream) = (finish(readers.0)?, finish(readers.1)?);

    let own = services.environment.iter().filter(|(name, _)| is_secret_name(&name.to_string_lossy()));
    let secrets: Vec<_> = own.map(|(_, value)| value.to_string_lossy().into()).chain(variables.into_values()).collect();
    Ok(json!({
        "exit_code": status.code(),
        "stdout": mask(&String::from_utf8_lossy(&stdout.bytes), &secrets),
        "stderr": mask(&String::from_utf8_lossy(&stderr.bytes), &secrets),
        "stdout_truncated": stdout.truncated,
        "stderr_truncated": stderr.truncated,
        "timed_out": timed_out,
    }))
}

fn exits_within(child: &mut Child, timeout: Duration) -> io::Result<bool> {
    let deadline = Instant::now() + timeout;
    while child.try_wait()?.is_none() {
        if Instant::now() >= deadline {
            return Ok(false);
        }
        thread::sleep(POLL);
    }
    Ok(true)
}

/// Reads past the cap as well, so that the child never blocks on a full pipe.
fn capture(pipe: Option<impl Read>) -> Result<Stream> {
    let mut pipe = pipe.context("the command has no output pipe")?;
    let mut bytes = Vec::new();
    pipe.by_ref().take(MAX_STREAM_BYTES).read_to_end(&mut bytes)?;
    Ok(Stream { bytes, truncated: io::copy(&mut pipe, &mut io::sink())? > 0 })
}
