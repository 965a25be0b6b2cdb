//! Where imports lead.

use super::search_path::{CONFIGS, SearchPath};
use super::vocabulary::{FAMILY, NAMES};
use crate::shared::paths;
use graphify_facts::{Builder, DefId, Flags, Name};
use graphify_resolve::{Files, Located};

/// The namespace in which every package is published under its folder's name.
const PACKAGES: Name = FAMILY.child(Name::fixed("<packages>"));
/// The same for every module, whose name an import may mean if its folder is on the search path.
const MODULES: Name = FAMILY.child(Name::fixed("<modules>"));
/// How many namesakes are examined to prove that none of them is a top-level module.
const MAX_NAMESAKES: usize = 16;
/// Every top-level module of the standard library.
const STANDARD: &str = "\
    __future__ _thread abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit \
    audioop base64 bdb binascii bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop \
    collections colorsys compileall compression concurrent configparser contextlib contextvars copy copyreg crypt \
    csv ctypes curses dataclasses datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum \
    errno faulthandler fcntl filecmp fileinput fnmatch fractions ftplib functools gc genericpath getopt getpass \
    gettext glob graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imghdr imp importlib inspect io \
    ipaddress itertools json keyword lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes \
    mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator \
    optparse os ossaudiodev pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix posixpath \
    pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re readline reprlib \
    resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtpd smtplib sndhdr \
    socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string stringprep \
    struct subprocess sunau symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile termios textwrap this \
    threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty turtle turtledemo types \
    typing unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser winreg winsound wsgiref xdrlib \
    xml xmlrpc zipapp zipfile zipimport zlib zoneinfo";
/// The modules of the standard library that the stubs describe.
const STUBBED: &[&str] = &[
    "asyncio",
    "builtins",
    "collections",
    "concurrent",
    "contextlib",
    "contextvars",
    "copy",
    "dataclasses",
    "functools",
    "heapq",
    "itertools",
    "queue",
    "random",
    "typing",
    "typing_extensions",
    "weakref",
];
/// The modules of the standard library whose results are the library's own values, and never one of the repo's.
#[rustfmt::skip]
const PLAIN: &[&str] = &[
    "base64", "codecs", "csv", "datetime", "decimal", "hashlib", "io", "json", "logging", "math", "os", "os.path",
    "pathlib", "re", "shlex", "shutil", "socket", "string", "struct", "subprocess", "tempfile", "textwrap", "time",
    "urllib", "urllib.parse", "uuid",
];

pub(super) fn is_package(path: &str) -> bool {
    paths::stem(path) == "__init__"
}

/// The namespace of the modules in `folder`.
pub(super) fn folder_namespace(folder: &str) -> Name {
    FAMILY.path(folder.split('/'))
}

/// Makes the file at `path` a member of its package.
pub(super) fn publish(b: &mut Builder<'_>, path: &str) {
    let (folder, module) = (paths::parent(path), b.def(DefId::FILE));
    let namespace = b.publish_path(FAMILY, folder.split('/'));
    if is_package(path) {
        let name = Name::of(paths::file_name(folder));
        b.publish(folder_namespace(paths::parent(folder)), name, NAMES, module);
        b.publish(PACKAGES, name, NAMES, module);
    } else if paths::file_name(path).to_lowercase().contains(".py") {
        // `import survey` finds neither a script `survey` nor `survey.ipynb`.
        b.publish(namespace, Name::of(paths::stem(path)), NAMES, module);
        b.publish(MODULES, Name::of(paths::stem(path)), NAMES, module);
    }
    // A stub file stands for its module only where the module itself is missing.
    let file = b.def_mut(DefId::FILE);
    file.flags |= Flags::DECLARATION.when(path.ends_with(".pyi"));
}

/// Finds the module that `specifier`, such as `a.b` or `..a`, means in the file at `from`.
pub(super) fn locate(files: Files<'_>, from: &str, specifier: &str) -> Located {
    let dotted = specifier.trim_start_matches('.');
    let relative = dotted.replace('.', "/");
    if let Some(levels) = (specifier.len() - dotted.len()).checked_sub(1) {
        let path = paths::ancestors(from).nth(levels).and_then(|package| paths::join(package, &relative));
        return path
            .and_then(|path| module_at(files, &path).or_else(|| folder_at(files, &path)))
            .unwrap_or(Located::Missing);
    }

    let first = dotted.split('.').next().unwrap_or(dotted);
    let roots = roots(files, from);
    let below = |root: &String, path: &str| paths::join(root, path).unwrap_or_default();
    if let Some(module) = roots.iter().find_map(|root| module_at(files, &below(root, &relative))) {
        return module;
    }
    if let Some(root) = roots.iter().find(|root| package_at(files, &below(root, first)).is_some()) {
        return folder_at(files, &below(root, &relative)).unwrap_or(Located::Missing);
    }
    if STUBBED.contains(&first) || PLAIN.contains(&first) {
        return Located::Library;
    }
    let folder = || roots.iter().find_map(|root| folder_at(files, &below(root, &relative)));
    let is_standard = STANDARD.split(' ').any(|module| module == first);
    let configured = || configured(files, from, dotted).filter(|_| !is_standard);
    let found = configured()
        .or_else(|| in_sibling(files, dotted).filter(|_| !is_standard))
        .or_else(|| installed(files, from, &relative))
        .or_else(folder);
    found.unwrap_or_else(|| if !is_standard && may_be_own(files, first) { Located::Missing } else { Located::External })
}

/// Finds a module on the search path that the file itself or a project around it sets, or in a repo that is a package.
fn configured(files: Files<'_>, from: &str, dotted: &str) -> Option<Located> {
    let names = || CONFIGS.into_iter().chain(["setup.py", "conftest.py"]);
    let configs = paths::ancestors(from).flat_map(|folder| names().filter_map(move |name| paths::join(folder, name)));
    let configs = std::iter::once(from.to_owned()).chain(configs).filter_map(|path| files.file(&path));
    let whole_repo = package_at(files, "")
        .map(|_| (files.root_name().to_owned(), String::new()))
        .filter(|(name, _)| !name.is_empty());
    let mut homes = configs.filter_map(|file| files.manifest::<SearchPath>(file)).flat_map(|it| it.0).chain(whole_repo);
    homes.find_map(|(package, folder)| {
        let inner = dotted
            .strip_prefix(&package)
            .filter(|inner| package.is_empty() || inner.is_empty() || inner.starts_with('.'))?;
        let path = paths::join(&folder, &inner.trim_start_matches('.').replace('.', "/"))?;
        module_at(files, &path).or_else(|| folder_at(files, &path).filter(|_| !package.is_empty()))
    })
}

/// Finds a module of a project in a sibling repo that a manifest requires.
fn in_sibling(files: Files<'_>, dotted: &str) -> Option<Located> {
    files.sibling_packages(super::packaging::ECOSYSTEM.name).find_map(|project| {
        let below = |root: &str| {
            module_at(files, &paths::join(&project.folder, &format!("./{root}/{}", dotted.replace('.', "/")))?)
        };
        below("src")
            .or_else(|| below(""))
            .or_else(|| configured(files, &paths::join(&project.folder, CONFIGS[0])?, dotted))
    })
}

/// Whether a module of the repo's would go by this name, were its folder on a search path that cannot be seen.
fn may_be_own(files: Files<'_>, name: &str) -> bool {
    let mut namesakes = files.publishers(MODULES, Name::of(name)).into_iter().take(MAX_NAMESAKES);
    namesakes.any(|file| package_at(files, paths::parent(files.path(file))).is_none())
}

/// Whether a standard module deals in plain data only.
pub(super) fn is_plain(module: Name) -> bool {
    PLAIN.iter().any(|plain| Name::of(plain) == module)
}

/// The folders that are on the search path when `from` runs, nearest first: those around it that lie in no package,
/// each followed by its `src`.
fn roots(files: Files<'_>, from: &str) -> Vec<String> {
    let folders: Vec<_> = paths::ancestors(from).collect();
    let outermost_package =
        folders.iter().rposition(|folder| !folder.is_empty() && package_at(files, folder).is_some());
    let outside = &folders[outermost_package.map_or(0, |at| at + 1)..];
    outside.iter().flat_map(|folder| ["", "src"].map(|inner| paths::join(folder, inner))).flatten().collect()
}

/// Finds a module of another project in the repo, as if that were installed. The nearest such project wins.
fn installed(files: Files<'_>, from: &str, relative: &str) -> Option<Located> {
    let mut end = 0;
    // The first parts may name namespace packages, which have no `__init__.py` to publish them.
    relative.split('/').take(3).find_map(|part| {
        end += usize::from(end > 0) + part.len();
        let packages =
            files.publishers(PACKAGES, Name::of(part)).into_iter().map(|file| paths::parent(files.path(file)));
        let roots = packages.filter_map(|package| package.strip_suffix(&relative[..end])?.strip_suffix('/'));
        let roots = roots.filter(|root| package_at(files, root).is_none());
        let root = roots.rev().max_by_key(|root| graphify_resolve::nearness(root, from))?;
        let path = paths::join(root, relative)?;
        module_at(files, &path).or_else(|| folder_at(files, &path))
    })
}

fn package_at(files: Files<'_>, folder: &str) -> Option<Located> {
    ["__init__.py", "__init__.pyi"].iter().find_map(|name| files.file(&paths::join(folder, name)?)).map(Located::File)
}

fn module_at(files: Files<'_>, path: &str) -> Option<Located> {
    let module = || ["py", "pyi"].iter().find_map(|extension| files.file(&format!("{path}.{extension}")));
    package_at(files, path).or_else(|| module().map(Located::File))
}

fn folder_at(files: Files<'_>, path: &str) -> Option<Located> {
    let namespace = folder_namespace(path);
    (path.is_empty() || files.exists(namespace)).then_some(Located::Namespace(namespace))
}
