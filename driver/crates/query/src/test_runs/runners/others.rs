//! The languages that have one usual runner.

use graphify_index::Kind;

use super::project::{Projects, folders};
use super::{Breadth, Runner, Syntax, Target, distinct, is_plain, operand};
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
        "cs" => dotnet(projects, path),
        "swift" => beside("Package.swift", &["swift", "test"], Syntax::Swift),
        "rb" if path.ends_with("_spec.rb") => {
            beside("Gemfile", &["bundle", "exec", "rspec"], paths).or_else(|| beside(".rspec", &["rspec"], paths))
        }
        "rb" => beside("bin/rails", &["bin/rails", "test"], paths)
            .or_else(|| beside("Rakefile", &["bundle", "exec", "rake", "test"], Syntax::Nothing)),
        "dart" if uses("pubspec.yaml", "flutter_test") => beside("pubspec.yaml", &["flutter", "test"], paths),
        "dart" => beside("pubspec.yaml", &["dart", "test"], paths),
        "lua" if path.ends_with("_spec.lua") => Some(Runner::new("", &["busted"], paths)),
        "R" | "r" => beside("DESCRIPTION", &["Rscript", "-e", "testthat::test_local()"], Syntax::Nothing),
        _ => None,
    }
}

/// The test's own project is named, since the repo's folder may hold no solution, or several.
fn dotnet(projects: &Projects<'_>, path: &str) -> Option<Runner> {
    let project = folders(path).find_map(|folder| {
        let name = projects.names_in(folder).into_iter().find(|name| name.ends_with(".csproj"))?;
        Some(operand(&format!("{folder}{name}")))
    })?;
    Some(Runner::new("", &["dotnet", "test", &project], Syntax::Dotnet))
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
