//! pytest, unittest and Django's runner.

use graphify_index::{Kind, Node};
use rustc_hash::FxHashSet;

use super::project::{Projects, folders};
use super::{Breadth, Runner, Syntax, Target, distinct, is_plain, operand};
use crate::test_runs::python_classes::Collected;

const MANIFESTS: &[&str] = &["pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg", "setup.py", "manage.py"];
#[rustfmt::skip]
const REQUIREMENTS: &[&str] = &[
    "requirements.txt", "requirements-dev.txt", "requirements_dev.txt", "requirements-test.txt", "dev-requirements.txt",
    "test-requirements.txt", "requirements/dev.txt", "requirements/local.txt", "requirements/test.txt", "Pipfile",
];

pub(super) fn runner(projects: &Projects<'_>, test: &Node) -> Runner {
    let path = test.path.as_str();
    let folder = projects.nearest(path, MANIFESTS).unwrap_or_default();
    let configures = |word: &str| {
        let names =
            || MANIFESTS.iter().chain(REQUIREMENTS).chain(&["conftest.py"]).filter(|&&name| name != "manage.py");
        folders(path).any(|folder| names().any(|name| projects.mentions(folder, name, word)))
    };
    let pytest = Runner::new(folder, &["python", "-m", "pytest"], Syntax::Pytest);
    if projects.collected(test) != Collected::AsTestCase {
        return pytest;
    }
    // pytest runs Django's tests only if something gives it the settings.
    let loads_settings = ["pytest-django", "pytest_django", "DJANGO_SETTINGS_MODULE", "django.setup()"];
    let has_pytest = configures("pytest")
        || projects.nearest(path, &["conftest.py", "pytest.ini"]).is_some()
        || projects.mentions("", path, "import pytest");
    if has_pytest && loads_settings.into_iter().any(configures) {
        pytest
    } else if let Some(folder) = projects.nearest(path, &["manage.py"]) {
        Runner::new(folder, &["python", "manage.py", "test"], Syntax::Unittest)
    } else if has_pytest {
        pytest
    } else if let Some(folder) = folders(path).find(|folder| projects.mentions(folder, "runtests.py", "get_runner")) {
        Runner::new(folder, &["python", "runtests.py"], Syntax::Unittest)
    } else {
        Runner::new(folder, &["python", "-m", "unittest"], Syntax::Unittest)
    }
}

pub(super) fn pytest_selection(
    projects: &Projects<'_>,
    folder: &str,
    targets: &[Target<'_>],
    breadth: Breadth,
) -> Vec<String> {
    // pytest stops at an id that it does not collect, and a project can change which names it does.
    let renames = |key| MANIFESTS.iter().any(|name| projects.mentions(folder, name, key));
    let has_ids = breadth == Breadth::Tests && !renames("python_classes") && !renames("python_functions");
    let has_id = |target: &Target<'_>| match target.node.kind {
        Kind::File => false,
        Kind::Function => true,
        _ => target.node.qualified.starts_with("Test") && projects.collected(target.node) != Collected::Perhaps,
    };
    let whole = targets.iter().filter(|target| !has_ids || !has_id(target));
    let whole: FxHashSet<&str> = whole.map(|target| target.path).collect();
    distinct(targets.iter().map(|target| match operand(target.path) {
        path if whole.contains(target.path) => path,
        path => format!("{path}::{}", target.node.qualified.replace('.', "::")),
    }))
}

pub(super) fn unittest_selection(targets: &[Target<'_>], breadth: Breadth) -> Option<Vec<String>> {
    let name = |target: &Target<'_>| {
        let module = target.path.strip_suffix(".py").filter(|module| module.split('/').all(is_plain))?;
        let module = module.trim_end_matches("/__init__").replace('/', ".");
        let is_whole = breadth == Breadth::Files || target.node.kind == Kind::File;
        Some(if is_whole { module } else { format!("{module}.{}", target.node.qualified) })
    };
    targets.iter().map(name).collect::<Option<Vec<_>>>().map(distinct)
}
