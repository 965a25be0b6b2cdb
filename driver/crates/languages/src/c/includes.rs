//! Which file an `#include` means, and which files a file sees through its includes.
//!
//! The compiler's search path is not known. A path is tried beside the file, and then as the end of any path in the
//! repo, the nearest first.

use super::preprocess::Include;
use super::vocabulary::{FAMILY, Operation};
use crate::shared::paths;
use graphify_facts::{Builder, Expr, ExprId, Name, Relation, Space};
use graphify_resolve::{Evaluator, FileId, Files, Located, Ty, Unit};
use std::cmp::Reverse;

/// Every file is published here under its name.
const FILES: Name = FAMILY.child(Name::fixed("<files>"));
/// A file that includes a source file, as opposed to a header, is published here under that one's name.
const INCLUDERS: Name = FAMILY.child(Name::fixed("<includers>"));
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
    let seen = b.op(Operation::Seen, &modules);
    b.typed(seen);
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

/// Whether `unit` itself has an `#include` of `other`.
pub(crate) fn includes<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, other: &'a Unit<'a>) -> bool {
    written(unit).iter().any(|&include| ev.value(unit, include) == Ty::Module(other.root()))
}

/// The value of [`Operation::Seen`]: a tuple of the files that `unit` sees, nearest first, and an unknown if there may be more.
///
/// A source file that is itself included also sees what its includer does.
pub(crate) fn walk<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>) -> Ty<'a> {
    let mut seen = vec![unit];
    let (mut next, mut is_whole) = (0, true);
    while let Some(&file) = seen.get(next).filter(|_| seen.len() < MAX_SEEN) {
        next += 1;
        let mut add = |other: &'a Unit<'a>| {
            if seen.len() <= MAX_SEEN && !seen.iter().any(|known| known.file == other.file) {
                seen.push(other);
            }
        };
        for &include in written(file) {
            match ev.value(file, include) {
                Ty::Module(root) => add(root.unit),
                found => is_whole &= found.is_known(),
            }
        }
        if next == 1 && !is_header(file.path) {
            let includers = ev.files.publishers(INCLUDERS, Name::of(paths::file_name(file.path)));
            let includers = includers.into_iter().filter_map(|includer| ev.unit(includer));
            includers.filter(|includer| includes(ev, includer, file)).take(MAX_RIVALS).for_each(add);
        }
    }
    let more = (!is_whole || next < seen.len()).then_some(Ty::Unknown);
    let files = seen.iter().take(MAX_SEEN).skip(1).map(|file| Ty::Module(file.root()));
    Ty::Tuple(ev.list(&files.chain(more).collect::<Vec<_>>()))
}

/// The files that one file sees.
#[derive(Clone, Copy)]
pub(crate) struct Seen<'a>(&'a [Ty<'a>]);

impl<'a> Seen<'a> {
    pub fn by(ev: &Evaluator<'a>, unit: &'a Unit<'a>) -> Self {
        Self(ev.value(unit, unit.root().def().ty).parts())
    }

    pub fn files(self) -> impl Iterator<Item = &'a Unit<'a>> {
        self.0.iter().filter_map(|file| if let Ty::Module(root) = file { Some(root.unit) } else { None })
    }

    pub fn is_whole(self) -> bool {
        self.0.last() != Some(&Ty::Unknown)
    }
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
