//! pytest, unittest and Django's runner.

use graphify_index::Kind;
use rustc_hash::FxHashSet;

use super::project::Projects;
use super::{Breadth, Runner, Syntax, Target, distinct, is_plain, operand};

const MANIFESTS: &[&str] = &["pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py", "manage.py"];
const REQUIREMENTS: &[&str] = &["requirements.txt", "requirements-dev.txt"];

pub(super) fn runner(projects: &Projects<'_>, path: &str) -> Runner {
    let folder = projects.nearest(path, MANIFESTS).unwrap_or_default();
    let has_pytest = projects.nearest(path, &["conftest.py", "pytest.ini"]).is_some()
        || MANIFESTS.iter().chain(REQUIREMENTS).any(|name| projects.mentions(folder, name, "pytest"))
        || projects.mentions("", path, "pytest");
    if has_pytest || !projects.mentions("", path, "TestCase") {
        Runner::new(folder, &["python", "-m", "pytest"], Syntax::Pytest)
    } else if projects.has(folder, "manage.py") {
        Runner::new(folder, &["python", "manage.py", "test"], Syntax::Unittest)
    } else {
        Runner::new(folder, &["python", "-m", "unittest"], Syntax::Unittest)
    }
}

pub(super) fn pytest_selection(targets: &[Target<'_>], breadth: Breadth) -> Vec<String> {
    // pytest stops at an id that it does not collect, and only its name says for sure that a class is collected.
    let has_id = |target: &Target<'_>| match target.node.kind {
        Kind::File => false,
        Kind::Function => true,
        _ => target.node.qualified.starts_with("Test"),
    };
    let whole = targets.iter().filter(|target| breadth == Breadth::Files || !has_id(target));
    let whole: FxHashSet<&str> = whole.map(|target| target.path).collect();
    distinct(targets.iter().map(|target| match operand(target.path) {
        path if whole.contains(target.path) => path,
        path => format!("{path}::{}", target.node.qualified.replace('.', "::")),
    }))
}

pub(super) fn unittest_selection(targets: &[Target<'_>], breadth: Breadth) -> Option<Vec<String>> {
    let name = |target: &Target<'_>| {
        let module = target.path.strip_suffix(".py").filter(|module| module.split('/').all(is_plain))?;
        let module = module.replace('/', ".");
        let is_whole = breadth == Breadth::Files || target.node.kind == Kind::File;
        Some(if is_whole { module } else { format!("{module}.{}", target.node.qualified) })
    };
    targets.iter().map(name).collect::<Option<Vec<_>>>().map(distinct)
}
