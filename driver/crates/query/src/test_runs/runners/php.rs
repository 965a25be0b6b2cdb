//! PHPUnit and Pest.

use super::project::{Projects, folders, stem};
use super::{Runner, Syntax, Target, distinct, is_plain, operand};

pub(super) fn runner(projects: &Projects<'_>, path: &str) -> Option<Runner> {
    // The packages of a monorepo have manifests of their own, and are tested by the one that installs the runner.
    let installs =
        |folder: &&str| ["phpunit", "pestphp/"].iter().any(|it| projects.mentions(folder, "composer.json", it));
    let folder = folders(path).find(installs).or_else(|| projects.nearest(path, &["composer.json"]))?;
    let program = if projects.mentions(folder, "composer.json", "pestphp/pest\"") {
        "vendor/bin/pest"
    } else if projects.has(folder, "bin/phpunit") {
        "bin/phpunit"
    } else {
        "vendor/bin/phpunit"
    };
    Some(Runner::new(folder, &[program], Syntax::PhpUnit))
}

/// Older releases run their first path and ignore the rest. So several files are picked by their classes, which are
/// named as the files are, from the folder that holds them all.
pub(super) fn selection(targets: &[Target<'_>]) -> Option<Vec<String>> {
    let first = targets.first()?.path;
    if targets.iter().all(|target| target.path == first) {
        return Some(vec![operand(first)]);
    }
    let classes = distinct(targets.iter().map(|target| stem(target.path).to_owned()));
    let folder = folders(first).find(|folder| targets.iter().all(|target| target.path.starts_with(folder)))?;
    let mut words = vec!["--filter".to_owned(), format!(r"\b({})\b", classes.join("|"))];
    // In a folder only `*Test.php` is loaded. Without one, the configuration says what is.
    if !folder.is_empty() && classes.iter().all(|class| class.ends_with("Test")) {
        words.push(operand(folder.trim_end_matches('/')));
    }
    classes.iter().all(|class| is_plain(class)).then_some(words)
}
