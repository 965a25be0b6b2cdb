//! The process that reads one suspect file alone, so that a file which kills its reader need not kill a build.

use std::env;
use std::io;
use std::path::Path;
use std::process::{Command, ExitCode};

use graphify_index::Index;
use rustix::process::{Resource, Rlimit, setrlimit};

pub const SUBCOMMAND: &str = "try-file";

/// Processor time. The largest file that is read at all takes about a third of this.
const MAX_SECONDS: u64 = 60;

/// The index of a repo, with this program to try its suspects.
pub fn index(root: &Path) -> graphify_index::Result<Index> {
    Index::new(root).map(equip)
}

pub fn equip(index: Index) -> Index {
    index.with_trial(command)
}

fn command(root: &Path, path: &str) -> io::Result<Command> {
    let mut command = Command::new(env::current_exe()?);
    command.arg("--repo").arg(root).args([SUBCOMMAND, "--", path]);
    Ok(command)
}

/// All that matters is whether this returns.
pub fn run(root: &Path, path: &str) -> ExitCode {
    for (resource, most) in [(Resource::Cpu, MAX_SECONDS), (Resource::Core, 0)] {
        // This fails only where a lower limit is in force already.
        let _ = setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) });
    }
    Index::new(root).and_then(|index| index.try_file(path)).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
