//! Which files a runner's configuration lets it run. A configuration is code and is never run, so only what it writes
//! out as plain strings is read, and all else is taken to allow every file.

use std::sync::LazyLock;

use globset::GlobBuilder;
use regex::{Captures, Regex};

use super::scripts::Invocation;
use crate::test_runs::runners::project::{Projects, folders, joined};

const EXTENSIONS: &[&str] = &["ts", "js", "mts", "mjs", "cts", "cjs", "json"];

type Filter = Box<dyn Fn(&str) -> bool>;

/// The files that a runner takes, by their paths in the repo.
#[derive(Default)]
pub(super) struct Coverage {
    /// A file is in one of these folders, if there are any.
    roots: Vec<String>,
    /// It passes one of these, if there are any.
    included: Vec<Filter>,
    excluded: Vec<Filter>,
}

impl Coverage {
    pub fn of(projects: &Projects<'_>, folder: &str, way: &Invocation) -> Self {
        let usual = |names: &[&str]| {
            let paths = names.iter().flat_map(|name| EXTENSIONS.iter().map(move |end| format!("{name}.config.{end}")));
            paths.into_iter().find(|path| projects.has(folder, path))
        };
        let names: &[&str] = if way.tool.word == "vitest" { &["vitest", "vite"] } else { &[way.tool.word] };
        let given = way.option(&["--config", "-c"]).map(str::to_owned);
        let path = joined(folder, &given.or_else(|| usual(names)).unwrap_or_else(|| "package.json".to_owned()));
        let home = folders(&path).next().unwrap_or_default();
        let Some(text) = projects.read("", &path) else { return Self::default() };
        let settings = Settings::read(&text);
        let below = |root: &str, inner: &str| as_folder(joined(root, inner.trim_start_matches("<rootDir>/")));
        match way.tool.word {
            "jest" => {
                let key = |key| if path.ends_with("package.json") { format!("jest.{key}") } else { String::from(key) };
                let root = match way.option(&["--rootDir"]) {
                    Some(root) => below(folder, root),
                    None => below(home, settings.strings(&key("rootDir")).next().unwrap_or_default()),
                };
                // `...shared` may bring any `rootDir` with it.
                let is_placed = settings.has(&key("rootDir")) || home == folder || !text.contains("...");
                if settings.has(&key("projects")) || settings.has_computed(&key("rootDir")) || !is_placed {
                    return Self::default();
                }
                let rooted = |pattern: &str| pattern.replace("<rootDir>/", &format!("/{root}"));
                let patterns = |name| settings.strings(&key(name)).map(rooted).collect::<Vec<_>>();
                let mut roots: Vec<_> = (settings.strings(&key("roots")))
                    .map(|inner| below(&root, inner.trim_start_matches("<rootDir>").trim_start_matches('/')))
                    .collect();
                roots.extend(roots.is_empty().then(|| root.clone()));
                let matched = patterns("testMatch");
                let matched = matched.iter().filter(|pattern| !pattern.starts_with('!'));
                let included = (matched.map(|pattern| glob(pattern.trim_start_matches('/'))))
                    .chain(patterns("testRegex").iter().map(|pattern| expression(pattern)))
                    .collect::<Option<_>>();
                let excluded = patterns("testPathIgnorePatterns").iter().filter_map(|it| expression(it)).collect();
                Self { roots, included: included.unwrap_or_default(), excluded }
            }
            "vitest" if !settings.has("test.projects") && !settings.has("test.workspace") => {
                let root = way.option(&["--dir", "--root"]);
                let root = root
                    .or_else(|| ["test.dir", "test.root", "root"].iter().find_map(|key| settings.strings(key).next()));
                let root = below(folder, root.unwrap_or_default());
                let globs = |key| settings.strings(key).map(|pattern| glob(&joined(&root, pattern)));
                let included = globs("test.include").chain(globs("test.includeSource")).collect::<Option<_>>();
                let is_whole = !settings.has_computed("test.include");
                let included = included.filter(|_| is_whole).unwrap_or_default();
                Self { included, excluded: globs("test.exclude").flatten().collect(), roots: Vec::new() }
            }
            "playwright" => {
                let roots = settings.strings("testDir").chain(settings.strings("projects.testDir"));
                Self { roots: roots.map(|root| below(home, root)).collect(), ..Self::default() }
            }
            "cypress" => Self { included: glob("**/{*.cy.*,cypress/**}").into_iter().collect(), ..Self::default() },
            _ => Self::default(),
        }
    }

    /// Whether the configuration says where its tests are.
    pub fn is_narrow(&self) -> bool {
        !self.roots.is_empty() || !self.included.is_empty()
    }

    pub fn takes(&self, path: &str) -> bool {
        (self.roots.is_empty() || self.roots.iter().any(|root| path.starts_with(root)))
            && (self.included.is_empty() || self.included.iter().any(|filter| filter(path)))
            && !self.excluded.iter().any(|filter| filter(path))
    }
}

fn as_folder(path: String) -> String {
    if path.is_empty() { path } else { path + "/" }
}

/// Jest matches its expressions against absolute paths.
fn expression(pattern: &str) -> Option<Filter> {
    let pattern = Regex::new(pattern).ok()?;
    Some(Box::new(move |path| pattern.is_match(&format!("/{path}"))))
}

/// Also takes the groups of `*.+(spec|test).[jt]s?(x)`.
fn glob(pattern: &str) -> Option<Filter> {
    static GROUP: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"([?*+@]?)\(([^()]*)\)").ok());
    let plain = GROUP.as_ref()?.replace_all(pattern, |group: &Captures<'_>| {
        format!("{{{}{}}}", group[2].replace('|', ","), if matches!(&group[1], "?" | "*") { "," } else { "" })
    });
    let glob = GlobBuilder::new(&plain).empty_alternates(true).build().ok().filter(|_| !pattern.contains('!'))?;
    let matcher = glob.compile_matcher();
    Some(Box::new(move |path| matcher.is_match(path)))
}

/// The values in a file's object literals, each under the dotted keys that lead to it. `None` is one that is computed.
struct Settings(Vec<(String, Option<String>)>);

impl Settings {
    fn read(text: &str) -> Self {
        const TOKEN: &str = r#"(?s)//[^\n]*|/\*.*?\*/|(?<word>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`|[\w$]+)(?<colon>\s*:)?|[\[\]{}(),]"#;
        static TOKENS: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(TOKEN).ok());
        let mut values = Vec::new();
        // Each open bracket, with the key that stood before it.
        let (mut open, mut key) = (Vec::<(&str, Option<&str>)>::new(), None);
        for token in TOKENS.iter().flat_map(|tokens| tokens.captures_iter(text)) {
            let whole = token.get(0).map_or("", |whole| whole.as_str());
            match (token.name("word").map(|word| word.as_str()), whole) {
                (Some(word), _) if token.name("colon").is_some() => key = Some(word.trim_matches(['"', '\''])),
                (Some(word), _) if open.len() < 16 => {
                    let keys: Vec<&str> = open.iter().filter_map(|&(_, key)| key).chain(key).collect();
                    let is_argument = open.last().is_some_and(|&(bracket, _)| bracket == "(");
                    let string = word.strip_prefix(['"', '\'']).filter(|_| !is_argument).map(|it| &it[..it.len() - 1]);
                    values.push((keys.join("."), string.map(|string| string.replace(r"\\", r"\"))));
                }
                (None, "{" | "[" | "(") => open.push((whole, key.take())),
                (None, "}" | "]" | ")") => (_, key) = (open.pop(), None),
                (None, ",") => key = None,
                _ => {}
            }
        }
        Self(values)
    }

    fn strings<'s>(&'s self, key: &str) -> impl Iterator<Item = &'s str> + use<'s> {
        let key = key.to_owned();
        self.0.iter().filter(move |(other, _)| *other == key).filter_map(|(_, value)| value.as_deref())
    }

    fn has(&self, key: &str) -> bool {
        self.0.iter().any(|(other, _)| other.starts_with(key))
    }

    fn has_computed(&self, key: &str) -> bool {
        self.0.iter().any(|(other, value)| other == key && value.is_none())
    }
}
