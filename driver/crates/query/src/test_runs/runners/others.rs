//! The languages that have one usual runner.

use graphify_index::Kind;

use super::project::Projects;
use super::{Breadth, Runner, Syntax, Target, distinct, is_plain};
use crate::test_runs::cases::extension;

pub(super) fn runner(projects: &Projects<'_>, path: &str) -> Option<Runner> {
    let beside = |manifest, program: &[&str], syntax| {
        projects.nearest(path, &[manifest]).map(|folder| Runner::new(folder, program, syntax))
    };
    let uses = |manifest, word| {
        projects.nearest(path, &[manifest]).is_some_and(|folder| projects.mentions(folder, manifest, word))
    };
    let paths = Syntax::Paths(None);
    match extension(path) {
        "go" => beside("go.mod", &["go", "test"], Syntax::Go),
        "cs" => Some(Runner::new("", &["dotnet", "test"], Syntax::Dotnet)),
        "swift" => beside("Package.swift", &["swift", "test"], Syntax::Swift),
        "rb" if path.ends_with("_spec.rb") => beside("Gemfile", &["bundle", "exec", "rspec"], paths),
        "rb" => beside("bin/rails", &["bin/rails", "test"], paths)
            .or_else(|| beside("Rakefile", &["bundle", "exec", "rake", "test"], Syntax::Nothing)),
        "php" if uses("composer.json", "pestphp/pest\"") => beside("composer.json", &["vendor/bin/pest"], paths),
        "php" => beside("composer.json", &["vendor/bin/phpunit"], paths),
        "dart" if uses("pubspec.yaml", "flutter_test") => beside("pubspec.yaml", &["flutter", "test"], paths),
        "dart" => beside("pubspec.yaml", &["dart", "test"], paths),
        "lua" if path.ends_with("_spec.lua") => Some(Runner::new("", &["busted"], paths)),
        "R" | "r" => beside("DESCRIPTION", &["Rscript", "-e", "testthat::test_local()"], Syntax::Nothing),
        _ => None,
    }
}

pub(super) fn go_selection(targets: &[Target<'_>], breadth: Breadth) -> Option<Vec<String>> {
    if breadth == Breadth::Suite {
        return Some(vec!["./...".to_owned()]);
    }
    let package = |target: &Target<'_>| target.path.rsplit_once('/').map_or(".".into(), |(up, _)| format!("./{up}"));
    let mut words = distinct(targets.iter().map(package));
    if breadth == Breadth::Tests {
        // A suite's method runs under the name of whichever function starts the suite.
        let name = |target: &Target<'_>| (target.node.kind == Kind::Function).then(|| target.node.name.clone());
        let names = distinct(targets.iter().map(name).collect::<Option<Vec<_>>>()?);
        words.extend(["-run".to_owned(), format!("^({})$", names.join("|"))]);
    }
    Some(words)
}

pub(super) fn dotnet_selection(targets: &[Target<'_>], breadth: Breadth) -> Option<Vec<String>> {
    let filters: Vec<_> = names(targets, breadth)?.iter().map(|name| format!("FullyQualifiedName~{name}")).collect();
    Some(vec!["--filter".to_owned(), filters.join("|")])
}

pub(super) fn swift_selection(targets: &[Target<'_>], breadth: Breadth) -> Option<Vec<String>> {
    Some(vec!["--filter".to_owned(), names(targets, breadth)?.join("|")])
}

/// The name of each test, or of its class, for a runner that matches any part of a test's full name.
fn names(targets: &[Target<'_>], breadth: Breadth) -> Option<Vec<String>> {
    let name = |target: &Target<'_>| {
        let outwards = usize::from(breadth == Breadth::Files && target.node.kind == Kind::Method);
        let name = target.node.qualified.rsplit('.').nth(outwards)?;
        (target.node.kind != Kind::File && is_plain(name)).then(|| name.to_owned())
    };
    targets.iter().map(name).collect::<Option<Vec<_>>>().map(distinct)
}
