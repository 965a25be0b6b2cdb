//! The aliases that bundlers, meta-frameworks and test runners give to imports.

use super::constants::{self, Constant, REPO};
use super::{BUNDLERS, Manifest, Source};
use crate::shared::paths::{file_name, join, parent};
use crate::typescript::parse;
use bitcode::{Decode, Encode};
use graphify_facts::{Builder, ExprId, Name, Space};
use oxc_ast::ast::Program;
use oxc_span::SourceType;

/// How many values of one configuration are searched. They share their parts, so there may be very many.
const MAX_SEARCHED: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq, Encode, Decode)]
pub(in crate::typescript) enum Tool {
    /// It builds for the browser, as Vite and webpack do.
    Bundler,
    /// It builds for more than one place, or only rewrites imports.
    Transformer,
    /// It may put doubles in the place of packages.
    TestRunner,
}

#[derive(Encode, Decode)]
pub(in crate::typescript) struct Bundler {
    pub tool: Tool,
    /// In the order written.
    pub aliases: Vec<Alias>,
    /// The folders in which a bare name is looked for, as with webpack's `resolve.modules`.
    pub roots: Vec<String>,
}

/// A `*` in the pattern stands for the same text in the target.
#[derive(Encode, Decode)]
pub(in crate::typescript) struct Alias {
    pub pattern: String,
    pub target: Aliased,
}

#[derive(Encode, Decode)]
pub(in crate::typescript) enum Aliased {
    /// A path from the repo's root.
    Path(String),
    /// Another specifier, as in `react: "preact/compat"`.
    Specifier(String),
    /// Only running the configuration would tell.
    Unknown,
}

/// The tool that a file of this name configures: `vite.config.ts`, `webpack.prod.js`, `.babelrc`.
fn tool(name: &str) -> Option<Tool> {
    let mut words = name.trim_start_matches('.').split('.');
    match (words.next()?, name.contains(".conf")) {
        ("webpack", _) | ("vite" | "rspack" | "rsbuild" | "craco" | "vue", true) => Some(Tool::Bundler),
        ("babelrc", _) => Some(Tool::Transformer),
        ("astro" | "babel" | "electron" | "next" | "nuxt" | "quasar" | "rollup" | "rolldown" | "svelte", true) => {
            Some(Tool::Transformer)
        }
        ("jest" | "vitest", true) => Some(Tool::TestRunner),
        _ => None,
    }
}

impl Bundler {
    /// Reads the file at `path`, if it is a tool's configuration, and publishes the folder that it applies to.
    pub fn read(out: &mut Builder<'_>, path: &str, program: &Program<'_>) -> Option<Self> {
        let tool = tool(file_name(path))?;
        let is_set_aside = matches!(file_name(parent(path)), "build" | "config" | "configs" | "scripts" | "webpack");
        let folder = if is_set_aside { parent(parent(path)) } else { parent(path) };
        let bundler = Self { tool, aliases: Vec::new(), roots: Vec::new() };
        let mut reader = Reader { folder, is_svelte: file_name(path).starts_with("svelte."), bundler };
        reader.search(&constants::of_file(program, path, folder));
        out.publish(BUNDLERS, Name::of(folder), Space::ALL, ExprId::UNKNOWN);
        Some(reader.bundler)
    }
}

/// Reads a configuration in JSON, as the expression that it is.
pub(super) fn read_json(out: &mut Builder<'_>, path: &str, text: &str) {
    parse::with_program(out, &format!("({text}\n)"), SourceType::cjs(), |out, program| {
        let bundler = Bundler::read(out, path, program);
        out.manifest(&Manifest::Source(Source { bundler, ..Source::default() }));
    });
}

struct Reader<'p> {
    folder: &'p str,
    /// SvelteKit takes `src/lib` for a path, where the others take it for a package.
    is_svelte: bool,
    bundler: Bundler,
}

impl Reader<'_> {
    /// Finds the options at any depth, since each tool nests them in its own way and plugins wrap them.
    fn search(&mut self, root: &Constant) {
        let mut pending = vec![root];
        for _ in 0..MAX_SEARCHED {
            match pending.pop() {
                Some(Constant::List(items)) => {
                    if let [Constant::Text(plugin), options] = &items[..]
                        && plugin.ends_with("module-resolver")
                    {
                        self.roots(options.get("root"));
                    }
                    pending.extend(items.iter().rev());
                }
                Some(Constant::Object(pairs)) => {
                    for (key, value) in pairs.iter() {
                        match &**key {
                            "alias" | "resolveAlias" | "entries" => self.aliases(value, false),
                            "moduleNameMapper" => self.aliases(value, true),
                            "resolve" => self.roots(value.get("modules")),
                            "modulePaths" | "moduleDirectories" => self.roots(Some(value)),
                            _ => {}
                        }
                    }
                    // An alias under `test` is for the tests alone.
                    let counts = |key: &str| key != "test" || self.bundler.tool == Tool::TestRunner;
                    pending.extend(pairs.iter().rev().filter(|(key, _)| counts(key)).map(|(_, value)| value));
                }
                Some(_) => {}
                None => return,
            }
        }
    }

    fn roots(&mut self, folders: Option<&Constant>) {
        for folder in folders.map_or(&[][..], Constant::items).iter().filter_map(Constant::text) {
            let root = self.path(folder).filter(|root| file_name(root) != "node_modules");
            self.bundler.roots.extend(root);
        }
    }

    /// `{ "@": src }`, or `[{ find: "@", replacement: src }]`.
    fn aliases(&mut self, aliases: &Constant, are_patterns: bool) {
        for group in aliases.items() {
            match (group.get("find").zip(group.get("replacement")), group) {
                (Some((Constant::Text(key), target)), _) => self.by_prefix(key, target),
                (Some((Constant::Pattern(regex), target)), _) => self.by_regex(regex, target),
                (None, Constant::Object(pairs)) => {
                    for (key, targets) in pairs.iter() {
                        for target in targets.items() {
                            match are_patterns || key.starts_with('^') {
                                true => self.by_regex(key, target),
                                false => self.by_prefix(key, target),
                            }
                        }
                    }
                }
                _ => {}
            }
        }
    }

    /// `widgets` stands for itself and for `widgets/box`. webpack's `widgets$` stands only for itself.
    fn by_prefix(&mut self, key: &str, target: &Constant) {
        match key.strip_suffix('$').filter(|exact| !exact.is_empty()) {
            Some(exact) => self.add(exact.to_owned(), target.text(), ""),
            None if key.contains('*') => self.add(key.to_owned(), target.text(), ""),
            None => {
                let key = key.trim_end_matches('/');
                self.add(key.to_owned(), target.text(), "");
                self.add(format!("{key}/*"), target.text(), "/*");
            }
        }
    }

    /// `^@/(.*)$`, `^@/` and `^name$`. Any other regular expression is left out.
    fn by_regex(&mut self, regex: &str, target: &Constant) {
        let pattern = regex.trim_start_matches('^').replace("(.*)", "*").replace("(.+)", "*");
        let (pattern, is_whole) = (pattern.trim_end_matches('$').replace('\\', ""), pattern.ends_with(['$', '*']));
        if pattern.starts_with(['*', '.']) || pattern.contains(['(', '[', '|', '?', '+']) {
            return;
        }
        let target = target.text().map(|target| target.replace("$1", "*").replace("\\1", "*"));
        let rest = if is_whole { "" } else { "*" };
        self.add(pattern + rest, target.as_deref(), rest);
    }

    fn add(&mut self, pattern: String, target: Option<&str>, rest: &str) {
        let target = target.map(|target| [target, rest].concat()).and_then(|target| {
            match self.is_svelte || target.starts_with(['.', '/', '<']) || target.starts_with(REPO) {
                true => self.path(&target).map(Aliased::Path),
                false => Some(Aliased::Specifier(target)),
            }
        });
        if self.bundler.aliases.len() < MAX_SEARCHED {
            self.bundler.aliases.push(Alias { pattern, target: target.unwrap_or(Aliased::Unknown) });
        }
    }

    /// To Vite `/src` lies in the project's folder, as `<rootDir>/src` does to Jest.
    fn path(&self, text: &str) -> Option<String> {
        let (from, rest) = text.strip_prefix(REPO).map_or((self.folder, text), |rest| ("", rest));
        join(from, rest.trim_start_matches("<rootDir>").trim_start_matches('/'))
    }
}
