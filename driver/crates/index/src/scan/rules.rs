//! What the ignore files and `.gitattributes` of the folders above say about a path.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use graphify_store::Marks;
use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::checkouts::{Answers, Checkout};
use super::source::read_outside;

pub(super) const GIT_IGNORE: &str = ".gitignore";
pub(super) const OWN_IGNORE: &str = ".graphifyignore";
pub(super) const ATTRIBUTES: &str = ".gitattributes";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Ignored,
    Unnamed,
    /// A `!` rule names it.
    Wanted,
    /// Git ignores it, and tracks it or something in it all the same.
    Tracked,
}

/// One file's patterns, and the length of its folder's path from the top of the outermost checkout.
type Layer = Arc<(usize, Gitignore)>;

/// Later layers win. Paths are given from the walk's root.
#[derive(Clone, Default)]
pub(super) struct Rules {
    /// The way from the top of the checkout down to the root: empty, or with a trailing `/`.
    above: Arc<str>,
    git: Vec<Layer>,
    own: Vec<Layer>,
    vendored: Vec<Layer>,
    generated: Vec<Layer>,
    /// What git tracks, and the length of the path of the folder in which it was asked.
    checkout: Option<(usize, Arc<Answers>)>,
    /// This folder is ignored, and was entered only for its tracked files.
    pub only_tracked: bool,
}

impl Rules {
    /// The rules that reach `root` from outside. A root that git ignores whole was asked for, and gets none.
    pub(super) fn at_root(root: &Path, checkout: &Checkout) -> Self {
        let mut rules = Self::default();
        rules.enter_checkout("", checkout);
        let mut above = String::new();
        for part in root.strip_prefix(&checkout.top).into_iter().flatten() {
            for name in [GIT_IGNORE, ATTRIBUTES] {
                let file = Some(checkout.top.join(&above).join(name)).filter(|file| !file.is_symlink());
                // Git goes on without a file that it cannot use.
                let _ = file.and_then(|file| read_outside(&file)).map(|text| rules.add(&above, name, &text));
            }
            above += &part.to_string_lossy();
            rules.only_tracked |= matched(&rules.git, &above, true).is_ignore();
            above.push('/');
        }
        if rules.only_tracked && checkout.answers.tracks_nothing() {
            return Self::default();
        }
        Self { above: above.into(), ..rules }
    }

    /// A submodule answers to its own ignore files, not to its parent's.
    pub(super) fn enter_checkout(&mut self, folder: &str, checkout: &Checkout) {
        self.git.clear();
        self.only_tracked = false;
        self.checkout = Some((folder.len(), Arc::clone(&checkout.answers)));
        for text in checkout.excludes.iter().filter_map(|file| read_outside(file)) {
            let _ = self.add(folder, GIT_IGNORE, &text);
        }
    }

    /// Takes in the file `name` of `folder`. Fails if its patterns are too many to compile.
    pub(super) fn add(&mut self, folder: &str, name: &str, text: &str) -> Result<(), ignore::Error> {
        let start = self.above.len() + folder.len();
        let ignores_case = self.checkout.as_ref().is_some_and(|(_, answers)| answers.ignores_case);
        let add = |layers: &mut Vec<Layer>, patterns: &str| {
            if !patterns.is_empty() {
                let mut layer = GitignoreBuilder::new(".");
                layer.case_insensitive(ignores_case)?;
                for line in patterns.lines() {
                    // To git, a malformed pattern is one that matches nothing.
                    let _ = layer.add_line(None, line);
                }
                layers.push(Arc::new((start, layer.build()?)));
            }
            Ok(())
        };
        match name {
            GIT_IGNORE => add(&mut self.git, text),
            OWN_IGNORE => add(&mut self.own, text),
            _ => add(&mut self.vendored, &patterns_with(text, "linguist-vendored"))
                .and_then(|()| add(&mut self.generated, &patterns_with(text, "linguist-generated"))),
        }
    }

    pub(super) fn verdict(&self, path: &str, is_dir: bool) -> Verdict {
        let whole = self.whole(path);
        let is_tracked = || self.checkout.as_ref().is_some_and(|(start, answers)| answers.tracks(&path[*start..]));
        match matched(&self.own, &whole, is_dir) {
            Match::Ignore(()) => return Verdict::Ignored,
            Match::Whitelist(()) => return Verdict::Wanted,
            // Most files are tracked, and then no pattern matters.
            Match::None if !is_dir && is_tracked() => return Verdict::Tracked,
            Match::None => {}
        }
        match if self.only_tracked { Match::Ignore(()) } else { matched(&self.git, &whole, is_dir) } {
            Match::Ignore(()) if is_tracked() => Verdict::Tracked,
            Match::Ignore(()) => Verdict::Ignored,
            Match::Whitelist(()) => Verdict::Wanted,
            Match::None => Verdict::Unnamed,
        }
    }

    pub(super) fn marks(&self, path: &str) -> Marks {
        let mark = |layers: &[Layer]| {
            let found = matched(layers, &self.whole(path), false);
            (!found.is_none()).then(|| found.is_ignore())
        };
        Marks { vendored: mark(&self.vendored), generated: mark(&self.generated) }
    }

    fn whole<'p>(&self, path: &'p str) -> Cow<'p, str> {
        if self.above.is_empty() { path.into() } else { format!("{}{path}", self.above).into() }
    }
}

fn matched(layers: &[Layer], path: &str, is_dir: bool) -> Match<()> {
    let mut verdicts = layers.iter().rev().map(|layer| layer.1.matched(&path[layer.0..], is_dir).map(|_| ()));
    verdicts.find(|verdict| !verdict.is_none()).unwrap_or(Match::None)
}

/// The lines of a `.gitattributes` that set or unset an attribute, as those of an ignore file: `lib/** -name` gives
/// `!lib/**`.
fn patterns_with(attributes: &str, name: &str) -> String {
    let pattern = |line: &str| {
        let mut words = line.split_whitespace();
        let pattern = words.next().filter(|pattern| !pattern.starts_with('#'))?;
        let setting = words.rfind(|word| word.trim_start_matches(['-', '!']).split('=').next() == Some(name))?;
        let is_set = setting.starts_with(name) && !setting.ends_with("=false");
        Some(format!("{}{pattern}\n", if is_set { "" } else { "!" }))
    };
    attributes.lines().filter_map(pattern).collect()
}
