//! Which file an `#include` means, and which files a file sees through its includes.
//!
//! The compiler's search path is not known. A path is tried beside the file, and then as the end of any path in the
//! repo, the nearest first.

use super::preprocess::Include;
use super::vocabulary::{FAMILY, Operation};
use crate::shared::paths;
use graphify_facts::{Builder, Expr, ExprId, Name, Relation, Space};
use graphify_resolve::{Evaluator, FileId, Files, Located, Ty, Unit};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::sync::Arc;

/// Every file is published here under its name.
const FILES: Name = FAMILY.child(Name::fixed("<files>"));
/// A file that includes a source file, as opposed to a header, is published here under that one's name.
const INCLUDERS: Name = FAMILY.child(Name::fixed("<includers>"));
const INCLUDED: Name = Name::fixed("<included>");
const SEEN: Name = Name::fixed("<seen>");
/// How many files are followed from one. Each costs time, and a record of having been read, in every file that sees it.
const MAX_SEEN: usize = 160;
/// Among more files than this that an include may mean, lying one folder higher says nothing.
const MAX_RIVALS: usize = 3;
/// In angle brackets these mean the system's header, although projects often have one of the same name.
const SYSTEM_HEADERS: &str = "assert complex ctype dirent endian err errno error fcntl float glob inttypes limits link \
    locale malloc math memory poll pthread regex sched search signal stdarg stdatomic stdbool stddef stdint stdio \
    stdlib string strings syslog termios threads time unistd wchar";

pub(crate) fn is_header(path: &str) -> bool {
    ![".c", ".cc", ".cpp", ".cxx", ".c++"].iter().any(|extension| path.ends_with(extension))
}

/// Adds a file's includes to its facts, and lets other files include it.
pub(crate) fn record(b: &mut Builder<'_>, path: &str, includes: &[Include<'_>]) {
    b.publish(FILES, Name::of(paths::file_name(path)), Space::ALL, ExprId::UNKNOWN);
    let mut modules = Vec::new();
    for include in includes {
        let specifier = include.specifier.replace('\\', "/");
        let module = b.module(&specifier);
        b.site(Relation::Imports, module, include.at);
        modules.push(module);
        if !is_header(&specifier) {
            let name = paths::file_name(specifier.trim_start_matches(['"', '<']));
            b.publish(INCLUDERS, Name::of(name), Space::ALL, ExprId::UNKNOWN);
        }
    }
    let all = b.op(Operation::Includes, &modules);
    b.typed(all);
}

/// Where an include leads. It is [`Located::Missing`] when several files suit it equally well.
pub(crate) fn locate(files: Files<'_>, from: &str, specifier: &str) -> Located {
    let Some((bracket, written)) = specifier.split_at_checked(1) else { return Located::External };
    let beside = paths::join(paths::parent(from), written).filter(|path| bracket == "\"" && path != from);
    if let Some(file) = beside.and_then(|path| files.file(&path)) {
        return Located::File(file);
    }
    let Some(suffix) = paths::join("", written.trim_start_matches("../")) else { return Located::External };
    let is_system = bracket == "<"
        && (suffix.starts_with("sys/")
            || SYSTEM_HEADERS.split(' ').any(|name| suffix.strip_suffix(".h") == Some(name)));
    let rank = |file: FileId| {
        let path = Some(files.path(file)).filter(|&path| path != from)?;
        let root = path.strip_suffix(&suffix).filter(|root| root.is_empty() || root.ends_with('/'))?;
        let shared = nearness(from, root);
        let detour = root.matches('/').count().saturating_sub(shared);
        (!is_system || (detour <= 1 && root.ends_with("include/"))).then_some((Reverse(shared), detour, file))
    };
    let namesakes = files.publishers(FILES, Name::of(paths::file_name(&suffix)));
    let mut ranked: Vec<_> = namesakes.into_iter().filter_map(rank).collect();
    ranked.sort_unstable();
    let Some(&(shared, detour, file)) = ranked.first() else { return Located::External };
    ranked.retain(|rival| rival.0 == shared);
    let is_tied = ranked.get(1).is_some_and(|rival| rival.1 == detour);
    if is_tied || (detour > 1 && ranked.len() > MAX_RIVALS) { Located::Missing } else { Located::File(file) }
}

/// How many folders two paths share.
pub(crate) fn nearness(a: &str, b: &str) -> usize {
    a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).filter(|&(byte, _)| byte == b'/').count()
}

fn written<'a>(unit: &'a Unit<'a>) -> &'a [ExprId] {
    match unit.expr(unit.root().def().ty) {
        Expr::Op { operands, .. } => unit.items(operands),
        _ => &[],
    }
}

/// The files that one file includes itself.
#[derive(Default)]
struct Included {
    files: Vec<FileId>,
    /// No include is of a file that could not be placed.
    is_whole: bool,
}

impl Included {
    fn by(ev: &Evaluator<'_>, file: FileId) -> Arc<Self> {
        ev.table(file, INCLUDED, |ev, unit| {
            let mut included = Self { files: Vec::new(), is_whole: true };
            for &include in written(unit) {
                ev.next_site();
                match ev.value(unit, include) {
                    Ty::Module(root) => included.files.extend(root.unit.file),
                    found => included.is_whole &= found.is_known(),
                }
            }
            included
        })
    }
}

/// Whether `unit` itself has an `#include` of `other`.
pub(crate) fn includes(ev: &Evaluator<'_>, unit: &Unit<'_>, other: &Unit<'_>) -> bool {
    unit.file.zip(other.file).is_some_and(|(file, other)| Included::by(ev, file).files.contains(&other))
}

/// The files that one file sees. A source file that is itself included also sees what its includer does.
#[derive(Default)]
pub(crate) struct Seen {
    /// The nearest first.
    pub files: Vec<FileId>,
    /// Those of them that are no headers.
    pub sources: Vec<FileId>,
    /// There may be more.
    pub is_cut: bool,
}

impl Seen {
    pub fn by(ev: &Evaluator<'_>, unit: &Unit<'_>) -> Arc<Self> {
        unit.file.map(|file| ev.table(file, SEEN, |ev, _| Self::walk(ev, file))).unwrap_or_default()
    }

    fn walk(ev: &Evaluator<'_>, start: FileId) -> Self {
        let (mut files, mut known) = (vec![start], FxHashSet::from_iter([start]));
        let (mut next, mut is_cut) = (0, false);
        while let Some(&file) = files.get(next).filter(|_| files.len() < MAX_SEEN) {
            next += 1;
            let included = Included::by(ev, file);
            let includers = if file == start { includers(ev, file) } else { Vec::new() };
            let new = included.files.iter().chain(&includers).filter(|&&other| known.insert(other));
            files.extend(new.take(MAX_SEEN - files.len()));
            is_cut |= !included.is_whole;
        }
        let seen = files[1..].to_vec();
        let sources = seen.iter().copied().filter(|&file| !is_header(ev.files.path(file))).collect();
        Self { files: seen, sources, is_cut: is_cut || next < files.len() }
    }
}

/// The first few files that include a source file.
fn includers(ev: &Evaluator<'_>, file: FileId) -> Vec<FileId> {
    let path = ev.files.path(file);
    if is_header(path) {
        return Vec::new();
    }
    let candidates = ev.files.publishers(INCLUDERS, Name::of(paths::file_name(path))).into_iter();
    candidates.filter(|&includer| Included::by(ev, includer).files.contains(&file)).take(MAX_RIVALS).collect()
}

/// Those of `headers` that the file at `from` most likely sees, for when its includes do not tell: the nearest in an
/// `include` folder that serves it, or else in a folder around it.
pub(crate) fn likely_seen(files: Files<'_>, from: &str, headers: &[FileId]) -> Vec<FileId> {
    let rank = |&header: &FileId| {
        let path = files.path(header);
        let shared = nearness(from, path);
        let mut folders = paths::parent(path).split('/').filter(|folder| !folder.is_empty());
        match folders.clone().position(|folder| folder == "include") {
            Some(depth) if depth <= shared => Some((true, depth)),
            _ => folders.nth(shared).is_none().then_some((false, shared)),
        }
    };
    let best = headers.iter().filter_map(rank).max();
    headers.iter().copied().filter(|header| best.is_some() && rank(header) == best).collect()
}
