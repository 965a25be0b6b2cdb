//! Which module a file belongs to, and so which top-level definitions it sees.
//!
//! A package's manifest names its targets. Without one, a folder in the repo's `Sources` or `Tests` is a module. Any
//! other file belongs to an Xcode target, which can gather any folders: such files see each other, the nearest first.

use super::vocabulary::{EXPORTED, FAMILY, IMPORTED, MANIFEST};
use crate::shared::paths;
use bitcode::{Decode, Encode};
use graphify_facts::{Name, Space};
use graphify_resolve::{Ask, Evaluator, Files, Ty, Unit};

/// The folders in which the package manager looks for a target that has no `path`.
const TARGET_FOLDERS: [&str; 5] = ["Sources", "Tests", "Source", "src", "Plugins"];
/// With more equally near definitions of one name than this, none is chosen.
const MAX_TWINS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Module<'a> {
    package: &'a str,
    /// As an import writes it.
    name: Name,
}

/// A target of a package's manifest, which is a list of these.
#[derive(Encode, Decode)]
pub struct Target {
    name: Name,
    /// Its folder in the repo, unless that is left to convention.
    folder: Option<String>,
}

impl Target {
    /// `.target(name: name, path: path)` in the manifest of the folder `package`.
    pub fn new(package: &str, name: &str, path: Option<&str>) -> Option<Self> {
        let folder = match path {
            Some(path) => Some(paths::join(package, path)?),
            None => None,
        };
        Some(Self { name: module_name(name), folder })
    }
}

fn module_name(target: &str) -> Name {
    Name::of(&target.replace('-', "_"))
}

/// The `X` of `Sources/X/...`.
fn conventional(relative: &str) -> Option<Name> {
    let (folder, rest) = relative.split_once('/')?;
    rest.split_once('/').filter(|_| TARGET_FOLDERS.contains(&folder)).map(|(name, _)| module_name(name))
}

fn module_of<'a>(files: Files<'a>, path: &'a str) -> Option<Module<'a>> {
    let manifest =
        paths::ancestors(path).find_map(|folder| Some((folder, files.file(&paths::join(folder, MANIFEST)?)?)));
    let Some((package, manifest)) = manifest else {
        let name = conventional(path).filter(|_| path.starts_with("Sources/") || path.starts_with("Tests/"))?;
        return Some(Module { package: "", name });
    };
    let by_convention = conventional(path[package.len()..].trim_start_matches('/'));
    let holds_file = |target: &&Target| match &target.folder {
        None => by_convention == Some(target.name),
        Some(folder) => paths::ancestors(path).any(|around| around == folder),
    };
    let targets: Vec<Target> = files.manifest(manifest)?;
    let nearest = targets.iter().filter(holds_file).max_by_key(|target| target.folder.as_ref().map(String::len))?;
    Some(Module { package, name: nearest.name })
}

pub fn imports<'a>(unit: &'a Unit<'a>, module: Name) -> bool {
    !unit.root().entries(IMPORTED.child(module)).is_empty()
}

/// The names under which the file at `path` may be imported.
fn module_names<'a>(files: Files<'a>, path: &'a str) -> Vec<Name> {
    match module_of(files, path) {
        Some(module) => vec![module.name],
        None => paths::parent(path).split('/').map(Name::of).collect(),
    }
}

/// How strongly `from` sees what `to` defines, if it does. More is nearer.
pub fn sight<'a>(ev: &Evaluator<'a>, from: &'a Unit<'a>, to: &'a Unit<'a>) -> Option<(bool, usize, bool)> {
    let shared_parts = graphify_resolve::nearness(from.path, to.path);
    if paths::parent(from.path) == paths::parent(to.path) {
        return Some((true, shared_parts, false));
    }
    let (own, other) = (module_of(ev.files, from.path), module_of(ev.files, to.path));
    let is_exported = |module| {
        let exporters = ev.files.publishers(EXPORTED, module).into_iter().map(|file| ev.files.path(file));
        exporters.into_iter().any(|path| {
            module_of(ev.files, path) == own || module_names(ev.files, path).into_iter().any(|name| imports(from, name))
        })
    };
    let is_imported = (own != other || own.is_none())
        && module_names(ev.files, to.path).into_iter().any(|module| imports(from, module) || is_exported(module));
    (own == other || is_imported).then_some((own == other && own.is_some(), shared_parts, is_imported))
}

/// The top-level definitions of a name that the asker sees, or that it sees in `module`.
pub fn top_level<'a>(ev: &Evaluator<'a>, ask: Ask<'a>, module: Option<Name>) -> Option<Ty<'a>> {
    let is_in_module = |unit: &'a Unit<'a>| module.is_none_or(|name| module_names(ev.files, unit.path).contains(&name));
    let entries = ev.shared_entries(FAMILY, ask).into_iter().filter(|&(unit, _)| is_in_module(unit));
    let mut seen: Vec<_> = entries
        .filter_map(|(unit, entry)| Some((sight(ev, ask.unit, unit)?, ev.entry_value(unit, entry, ask.space)?)))
        .collect();
    seen.sort_by_key(|&(sight, _)| std::cmp::Reverse(sight));
    let is_function = |ty: Ty<'a>| matches!(ty, Ty::Defs([first, ..]) if first.decl.kind().is_callable());
    let &(nearest, first) = seen.first()?;
    // Functions overload each other across modules. Anything else hides its namesakes.
    seen.retain(|&(sight, ty)| if is_function(first) { is_function(ty) } else { sight == nearest });
    if !is_function(first) && seen.len() > MAX_TWINS {
        return Some(Ty::Unknown);
    }
    let private = is_function(first).then(|| ev.exported(ask.unit.root(), ask.name, Space::VALUE)).flatten();
    ev.combine(private.filter(|_| module.is_none()).into_iter().chain(seen.into_iter().map(|(_, ty)| ty)))
}
