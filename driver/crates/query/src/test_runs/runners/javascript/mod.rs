//! JavaScript's runners. A package may have several, or several configurations of one, so a test goes to the first of
//! the package's scripts whose runner and configuration take its file.

mod config;
mod scripts;

use std::rc::Rc;

use rustc_hash::FxHashMap;
use serde_json::Value;

use self::config::Coverage;
use self::scripts::Invocation;
use super::project::{Projects, folders};
use super::{Choice, NoRunner, Runner, Syntax};

/// A test runner.
struct Tool {
    /// The word by which a script starts it.
    word: &'static str,
    /// The package that installs it.
    package: &'static str,
    /// What only its own tests hold, most often the module that they import.
    mark: Option<&'static str>,
    /// The words after its name that make it run once.
    once: &'static [&'static str],
    syntax: Syntax,
}

const PATHS: Syntax = Syntax::Paths(None);
const JEST_PATHS: Syntax = Syntax::Paths(Some("--runTestsByPath"));
const JEST_ONCE: &[&str] = &["test", "--watchAll=false"];
#[rustfmt::skip]
const TOOLS: &[Tool] = &[
    Tool { word: "playwright", package: "@playwright/test", mark: Some("@playwright/test"), once: &["test"], syntax: Syntax::Patterns },
    Tool { word: "cypress", package: "cypress", mark: Some("cy.visit("), once: &["run"], syntax: Syntax::List("--spec") },
    Tool { word: "vitest", package: "vitest", mark: Some("vitest"), once: &["run"], syntax: PATHS },
    Tool { word: "react-scripts", package: "react-scripts", mark: None, once: JEST_ONCE, syntax: JEST_PATHS },
    Tool { word: "craco", package: "@craco/craco", mark: None, once: JEST_ONCE, syntax: JEST_PATHS },
    Tool { word: "jest", package: "jest", mark: None, once: &[], syntax: JEST_PATHS },
    Tool { word: "mocha", package: "mocha", mark: None, once: &[], syntax: PATHS },
    Tool { word: "ava", package: "ava", mark: Some("ava"), once: &[], syntax: PATHS },
    Tool { word: "jasmine", package: "jasmine", mark: None, once: &[], syntax: PATHS },
    Tool { word: "--test", package: "", mark: Some("node:test"), once: &[], syntax: PATHS },
    Tool { word: "bun", package: "", mark: Some("bun:test"), once: &["test"], syntax: PATHS },
];

impl Tool {
    /// Whether it drives a browser, and so runs only the tests that are written for it.
    fn is_end_to_end(&self) -> bool {
        matches!(self.word, "playwright" | "cypress")
    }

    fn is_marked_in(&self, text: &str) -> bool {
        self.mark.is_some_and(|mark| match mark.ends_with('(') {
            true => text.contains(mark),
            false => ['"', '\''].iter().any(|quote| text.contains(&format!("{quote}{mark}{quote}"))),
        })
    }
}

/// The ways to run tests in one folder that has a `package.json`.
#[derive(Default)]
struct Package {
    ways: Vec<(Invocation, Coverage)>,
    has_test_script: bool,
}

#[derive(Default)]
pub(super) struct Packages(FxHashMap<String, Option<Rc<Package>>>);

impl Packages {
    pub fn runner(&mut self, projects: &Projects<'_>, path: &str) -> Choice {
        let packages: Vec<_> = folders(path).filter_map(|folder| Some((folder, self.at(projects, folder)?))).collect();
        let text = projects.read("", path).unwrap_or_default();
        let marked = TOOLS.iter().find(|tool| tool.is_marked_in(&text));
        let ways = packages.iter().flat_map(|(folder, package)| package.ways.iter().map(move |way| (*folder, way)));
        let mut ways: Vec<_> = ways.filter(|(_, (way, _))| marked.is_none_or(|it| it.word == way.tool.word)).collect();
        // A test that imports its fixtures from the repo shows its runner only by the folder that it is in.
        ways.retain(|(_, (way, coverage))| marked.is_some() || !way.tool.is_end_to_end() || coverage.is_narrow());
        ways.sort_by_key(|(_, (way, _))| !way.tool.is_end_to_end());

        let takers = || ways.iter().filter(|(_, (_, coverage))| coverage.takes(path));
        let taker = takers().find(|(folder, (way, _))| way.names(&path[folder.len()..])).or_else(|| takers().next());
        if let Some((folder, (way, _))) = taker {
            return Ok(way.runner(folder));
        }
        if ways.iter().any(|(_, (way, _))| marked.is_some() || !way.tool.is_end_to_end()) {
            return Err(NoRunner::Excluded);
        }
        if let Some(tool) = marked {
            return Ok(Invocation::plain(tool).runner(packages.first().map_or("", |(folder, _)| folder)));
        }
        let (folder, _) = packages.iter().find(|(_, package)| package.has_test_script).ok_or(NoRunner::Unknown)?;
        Ok(Runner::new(folder, &["npm", "test"], Syntax::Nothing))
    }

    fn at(&mut self, projects: &Projects<'_>, folder: &str) -> Option<Rc<Package>> {
        self.0.entry(folder.to_owned()).or_insert_with(|| Package::read(projects, folder).map(Rc::new)).clone()
    }
}

impl Package {
    fn read(projects: &Projects<'_>, folder: &str) -> Option<Self> {
        let manifest: Value = serde_json::from_str(&projects.read(folder, "package.json")?).ok()?;
        let mut ways = scripts::invocations(&manifest["scripts"]);
        let is_installed = |tool: &&Tool| {
            ["devDependencies", "dependencies"].iter().any(|list| manifest[list][tool.package].is_string())
        };
        ways.extend(TOOLS.iter().filter(is_installed).map(Invocation::plain));
        let with_coverage = |way: Invocation| {
            let coverage = Coverage::of(projects, folder, &way);
            (way, coverage)
        };
        let ways = ways.into_iter().map(with_coverage).collect();
        Some(Self { ways, has_test_script: manifest["scripts"]["test"].is_string() })
    }
}
