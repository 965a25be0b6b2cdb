//! Maven, Gradle and sbt.

use graphify_index::Kind;

use super::project::{Projects, folders};
use super::{Breadth, Runner, Syntax, Target, distinct, is_plain, operand};
use crate::test_runs::cases::stem;

pub(super) fn runner(projects: &Projects<'_>, path: &str) -> Option<Runner> {
    let module = projects.nearest(path, &["pom.xml", "build.gradle", "build.gradle.kts", "build.sbt"])?;
    if projects.has(module, "build.sbt") {
        return Some(Runner { suite: Some("sbt test"), ..Runner::new(module, &["sbt"], Syntax::Sbt) });
    }
    let is_maven = projects.has(module, "pom.xml");
    let root = if is_maven {
        folders(path).filter(|folder| projects.has(folder, "pom.xml")).last()
    } else {
        projects.nearest(module, &["gradlew", "settings.gradle", "settings.gradle.kts"])
    };
    let root = root.unwrap_or(module);
    let inner = module.strip_prefix(root)?.strip_suffix('/').map(operand);
    let (mut program, syntax) = if is_maven {
        (vec![if projects.has(root, "mvnw") { "./mvnw" } else { "mvn" }, "test"], Syntax::Maven)
    } else {
        (vec![if projects.has(root, "gradlew") { "./gradlew" } else { "gradle" }], Syntax::Gradle)
    };
    match (&inner, is_maven) {
        // The modules that it depends on are built too, and have none of these tests.
        (Some(inner), true) => program.extend(["-pl", inner, "-am", "-Dsurefire.failIfNoSpecifiedTests=false"]),
        (Some(inner), false) => program.extend(["-p", inner, "test"]),
        (None, true) => {}
        (None, false) => program.push("test"),
    }
    Some(Runner::new(root, &program, syntax))
}

pub(super) fn maven_selection(targets: &[Target<'_>], breadth: Breadth) -> Option<Vec<String>> {
    Some(vec![format!("-Dtest={}", patterns(targets, breadth, '#')?.join(","))])
}

pub(super) fn gradle_selection(targets: &[Target<'_>], breadth: Breadth) -> Option<Vec<String>> {
    Some(patterns(targets, breadth, '.')?.into_iter().flat_map(|pattern| ["--tests".to_owned(), pattern]).collect())
}

pub(super) fn sbt_selection(targets: &[Target<'_>]) -> Option<Vec<String>> {
    Some(vec![format!("testOnly *{}", patterns(targets, Breadth::Files, '.')?.join(" *"))])
}

/// Each test as its class, or as that, `separator` and its method. A nested class is matched through its outer one.
fn patterns(targets: &[Target<'_>], breadth: Breadth, separator: char) -> Option<Vec<String>> {
    let pattern = |target: &Target<'_>| {
        let node = target.node;
        let name = if node.kind == Kind::File { stem(target.path) } else { &node.qualified };
        let pattern = match name.split('.').collect::<Vec<_>>()[..] {
            [class, ..] if !is_plain(class) => return None,
            [class, method] if breadth == Breadth::Tests && node.kind == Kind::Method && is_plain(method) => {
                format!("{class}{separator}{method}")
            }
            [class, ..] => format!("{class}*"),
            [] => return None,
        };
        Some(pattern)
    };
    targets.iter().map(pattern).collect::<Option<Vec<_>>>().map(distinct)
}
