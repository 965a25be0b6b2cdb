//! From a path, as an import or a manifest writes it, to the source file.

use super::Locator;
use crate::shared::paths::join;
use graphify_resolve::{FileId, Located};

const TYPESCRIPT_FIRST: &[&str] = &[".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".vue"];
const JAVASCRIPT_FIRST: &[&str] = &[".js", ".jsx", ".ts", ".tsx", ".mjs", ".cjs", ".mts", ".cts", ".d.ts", ".vue"];
const PLATFORMS: &[&str] = &[".ios", ".android", ".native", ".web", ".windows", ".macos"];

impl Locator<'_> {
    pub(super) fn is_javascript(&self) -> bool {
        self.from.trim_end_matches('x').ends_with("js")
    }

    pub(super) fn is_native(&self) -> bool {
        self.declares("react-native") || self.declares("expo")
    }

    /// What an import of `path` loads. In React Native that is one file for each platform.
    pub(super) fn modules_at(&self, path: &str) -> Option<Located> {
        let suffixed = |suffix: &str| {
            self.source(&[path, suffix].concat()).or_else(|| self.source(&join(path, &format!("index{suffix}"))?))
        };
        let plain = || self.source(path).or_else(|| self.folder(path));
        if !self.is_native() {
            let suffixes = self.module_suffixes().iter().take_while(|suffix| !suffix.is_empty());
            return suffixes.into_iter().find_map(|suffix| suffixed(suffix)).or_else(plain).map(Located::File);
        }
        // `button.ios.js` is bundled for one platform, and so is all that it imports.
        let own = PLATFORMS.iter().find(|suffix| **suffix != ".native" && self.from.contains(&format!("{suffix}.")));
        let mut files: Vec<_> = match own {
            Some(&".web") => suffixed(".web").or_else(plain).into_iter().collect(),
            Some(own) => suffixed(own).or_else(|| suffixed(".native")).or_else(plain).into_iter().collect(),
            None => PLATFORMS.iter().filter_map(|suffix| suffixed(suffix)).chain(plain()).collect(),
        };
        if files.len() > 1 { Some(Located::Files(files.into())) } else { files.pop().map(Located::File) }
    }

    /// The source file at a path that lacks its extension, or has the one that it will be compiled to.
    fn source(&self, path: &str) -> Option<FileId> {
        let first = |stem: &str, extensions: &[&str]| {
            extensions.iter().find_map(|extension| self.files.file(&[stem, extension].concat()))
        };
        let (stem, extension) = path.rsplit_once('.').unwrap_or((path, ""));
        let compiled_from: &[&str] = match extension {
            "js" | "jsx" => &[".ts", ".tsx", ".d.ts", ".js", ".jsx"],
            "mjs" => &[".mts", ".d.mts", ".mjs"],
            "cjs" => &[".cts", ".d.cts", ".cjs"],
            "ts" | "tsx" | "mts" | "cts" | "vue" | "svelte" if let Some(file) = self.files.file(path) => {
                return Some(file);
            }
            _ => return first(path, if self.is_javascript() { JAVASCRIPT_FIRST } else { TYPESCRIPT_FIRST }),
        };
        self.is_javascript().then(|| self.files.file(path)).flatten().or_else(|| first(stem, compiled_from))
    }

    pub(super) fn folder(&self, folder: &str) -> Option<FileId> {
        let mut entry_points = self.packages_in(folder).flat_map(|(_, package)| package.entry_points);
        entry_points.find_map(|main| self.target(folder, &main)).or_else(|| self.source(&join(folder, "index")?))
    }

    /// The source of a file that the package in `folder` names. It is often one that the build has yet to make.
    pub(super) fn target(&self, folder: &str, target: &str) -> Option<FileId> {
        let source = |path: &str| self.source(path).or_else(|| self.source(&join(path, "index")?));
        let path = join(folder, target)?;
        let built = path.strip_prefix(folder)?.trim_start_matches('/');
        let extensions = [".d.ts", ".d.mts", ".d.cts", ".js", ".mjs", ".cjs", ".jsx"];
        let stem = extensions.iter().find_map(|extension| built.strip_suffix(extension)).unwrap_or(built);
        let project = self.file_in(folder, "tsconfig.json").map(|config| self.project(config)).unwrap_or_default();
        let root = project.folder(|it| &it.root_dir).or_else(|| join(folder, "src"))?;
        let configured = project
            .folder(|it| &it.out_dir)
            .and_then(|out| source(&join(&root, join(folder, stem)?.strip_prefix(&out)?.strip_prefix('/')?)?));
        configured.or_else(|| source(&path)).or_else(|| {
            let mut tails = std::iter::successors(Some(stem), |rest| Some(rest.split_once('/')?.1));
            tails.find_map(|tail| source(&join(&root, tail)?).or_else(|| source(&join(folder, tail)?)))
        })
    }
}
