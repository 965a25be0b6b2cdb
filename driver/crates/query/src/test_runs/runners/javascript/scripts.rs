//! How a package's scripts start their runners.

use serde_json::Value;

use super::{TOOLS, Tool};
use crate::test_runs::runners::project::stem;
use crate::test_runs::runners::{Runner, is_plain};

/// The words before a runner that only find it, pass it variables or measure it.
const LAUNCHERS: &[&str] = &["npx", "bunx", "pnpm", "pnpx", "yarn", "exec", "env", "cross-env"];
const MEASURERS: &[&str] = &["nyc", "c8"];
const SUBCOMMANDS: &[&str] = &["run", "test", "watch", "dev"];
/// The starts of the options that keep a runner waiting, pick other files, write files, or hide that nothing ran.
#[rustfmt::skip]
const UNWANTED: &[&str] = &[
    "--watch", "--coverage", "--collectCoverage", "--inspect", "--debug", "--passWithNoTests", "--onlyChanged",
    "--changed", "--shard", "--testPathPattern", "--update", "--spec", "--runTestsByPath", "--run",
];
/// The options that take no value, so that the word after them is a path.
#[rustfmt::skip]
const SWITCHES: &[&str] = &[
    "--test", "--recursive", "--exit", "--bail", "--parallel", "--check-leaks", "--runInBand", "-i", "--ci", "--verbose",
    "--silent", "--forceExit", "--detectOpenHandles", "--globals", "--headed", "--serial", "--enable-source-maps",
];
/// A script with one of these in its name is another script again, for a person to look at.
const VARIANTS: &[&str] = &["watch", "debug", "cov", "ui", "open", "update", "dev"];

/// A runner as a script starts it, without the files that the script gives it.
pub(super) struct Invocation {
    pub tool: &'static Tool,
    script: Option<String>,
    /// The words up to the runner's options: `env TZ=UTC npx vitest run`.
    start: Vec<String>,
    options: Vec<String>,
    paths: Vec<String>,
}

/// Those of all scripts: of `test` first, then of the other tests' scripts.
pub(super) fn invocations(scripts: &Value) -> Vec<Invocation> {
    let mut scripts: Vec<(&String, &Value)> = scripts.as_object().into_iter().flatten().collect();
    let is_variant = |name: &str| name.split([':', '-']).any(|part| VARIANTS.iter().any(|it| part.starts_with(it)));
    scripts
        .sort_by_key(|(name, _)| (is_variant(name), *name != "test", !name.contains("unit"), !name.contains("test")));
    let mut found = Vec::new();
    for (name, script) in scripts {
        let words = script.as_str().and_then(shlex::split).unwrap_or_default();
        let steps = words.split(|word| matches!(word.as_str(), "&&" | "||" | ";" | "|" | ">"));
        found.extend(steps.filter_map(|step| Invocation::of(name, step)));
    }
    found
}

impl Invocation {
    /// The runner as it starts with no script's help.
    pub fn plain(tool: &'static Tool) -> Self {
        let start = match tool.word {
            "--test" => vec!["node", "--test"],
            "bun" => vec!["bun"],
            word => vec!["npx", word],
        };
        let start = start.iter().chain(tool.once).map(|&word| word.to_owned()).collect();
        Self { tool, script: None, start, options: Vec::new(), paths: Vec::new() }
    }

    fn of(script: &str, step: &[String]) -> Option<Self> {
        let (at, tool) = step.iter().enumerate().find_map(|(at, word)| {
            // `node node_modules/jest/bin/jest.js` starts Jest too.
            let name = if word.contains("node_modules/") { stem(word) } else { word };
            let is_testing = |tool: &&Tool| match tool.once.first() {
                Some(&once) if tool.word != "vitest" => step.get(at + 1).is_some_and(|next| next == once),
                _ => step.get(at + 1).is_none_or(|next| next != "bench"),
            };
            Some((at, TOOLS.iter().filter(is_testing).find(|tool| tool.word == name)?))
        })?;
        let is_variable = |word: &String| word.split_once('=').is_some_and(|(name, _)| is_plain(name));
        let before = step[..=at].iter().filter(|word| !LAUNCHERS.contains(&word.as_str())).cloned();
        let (mut start, mut program): (Vec<String>, Vec<String>) = before.partition(is_variable);
        if MEASURERS.contains(&program.first()?.as_str()) {
            let runner = program.iter().position(|word| matches!(word.as_str(), "node" | "tsx"));
            program.drain(..runner.unwrap_or(program.len() - 1));
        }
        // `eslint jest` names a folder, and `npm run jest` another script.
        if program.len() > 1 && !matches!(program[0].as_str(), "node" | "tsx" | "dotenv" | "env-cmd" | "xvfb-run") {
            return None;
        }
        // No shell is there to expand `$NODE_OPTIONS`.
        start.retain(|variable| !variable.contains('$'));
        start.splice(0..0, (!start.is_empty()).then(|| "env".to_owned()));
        start.extend((!matches!(program.first()?.as_str(), "node" | "bun" | "xvfb-run")).then(|| "npx".to_owned()));
        start.extend(program.into_iter().chain(tool.once.iter().map(|&word| word.to_owned())));

        let mut invocation = Self { script: Some(script.to_owned()), start, ..Self::plain(tool) };
        invocation.take_arguments(&step[at + 1..]);
        Some(invocation)
    }

    fn take_arguments(&mut self, words: &[String]) {
        let mut rest = words.iter().peekable();
        rest.next_if(|word| !self.tool.once.is_empty() && SUBCOMMANDS.contains(&word.as_str()));
        while let Some(word) = rest.next() {
            if !word.starts_with('-') {
                self.paths.push(word.clone());
                continue;
            }
            let is_switch = SWITCHES.contains(&word.as_str());
            let is_whole = is_switch || word.contains('=') || word.starts_with("--no-");
            let is_whole = is_whole || word.starts_with("--experimental-") && !word.ends_with("loader");
            let value = rest.next_if(|next| !is_whole && !next.starts_with('-') && !next.contains('*'));
            let is_unwanted =
                !is_switch && UNWANTED.iter().any(|start| word.starts_with(start)) || word == "--ui" && value.is_none();
            let option = || std::iter::once(word).chain(value);
            if !is_unwanted && !option().any(|word| word.contains('$')) {
                self.options.extend(option().cloned());
            }
        }
    }

    /// The value that the script gives to one of `names`, as `-c x` or `--config=x`.
    pub fn option(&self, names: &[&str]) -> Option<&str> {
        self.options.iter().enumerate().find_map(|(at, word)| match word.split_once('=') {
            Some((name, value)) => names.contains(&name).then_some(value),
            None => self.options.get(at + 1).filter(|_| names.contains(&word.as_str())).map(String::as_str),
        })
    }

    /// Whether the script leaves the choice of files to its runner, or gives it a path above this one.
    pub fn names(&self, path: &str) -> bool {
        let is_above =
            |given: &String| given.split('*').next().is_some_and(|it| path.starts_with(it.trim_start_matches("./")));
        self.paths.is_empty() || self.paths.iter().any(is_above)
    }

    pub fn runner(&self, folder: &str) -> Runner {
        let suite = self.script.as_deref().map(|script| match script {
            "test" => vec!["npm".to_owned(), "test".to_owned()],
            _ => ["npm", "run", script].map(str::to_owned).into(),
        });
        let program = [&self.start[..], &self.options].concat();
        Runner { folder: folder.to_owned(), program, suite, syntax: self.tool.syntax }
    }
}
