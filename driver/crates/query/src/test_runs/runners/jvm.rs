//! Maven, Gradle and sbt.

use graphify_index::Kind;

use super::project::{Projects, folders, stem};
use super::{Breadth, Runner, Syntax, Target, distinct, is_plain, operand};

const GRADLE_BUILDS: &[&str] = &["build.gradle", "build.gradle.kts"];
const GRADLE_SETTINGS: &[&str] = &["settings.gradle", "settings.gradle.kts"];

pub(super) fn runner(projects: &Projects<'_>, path: &str) -> Option<Runner> {
    let module = projects.nearest(path, &[&["pom.xml", "build.sbt"], GRADLE_BUILDS, GRADLE_SETTINGS].concat())?;
    Some(if projects.has(module, "build.sbt") {
        let root = folders(path).filter(|folder| projects.has(folder, "build.sbt")).last()?;
        Runner { suite: Some(vec!["sbt".into(), "test".into()]), ..Runner::new(root, &["sbt"], Syntax::Sbt) }
    } else if projects.has(module, "pom.xml") {
        maven(projects, module)
    } else {
        gradle(projects, module, path)
    })
}

fn maven(projects: &Projects<'_>, module: &str) -> Runner {
    // A `pom.xml` further up builds this one only if it lists it: `<module>core</module>`.
    let root = folders(module).fold(module, |inner, outer| {
        let listed = inner[outer.len()..].trim_end_matches('/');
        let is_listed = |end| projects.mentions(outer, "pom.xml", &format!("{listed}{end}</module>"));
        if ["", "/", "/pom.xml"].into_iter().any(is_listed) { outer } else { inner }
    });
    let mut program = vec![if projects.has(root, "mvnw") { "./mvnw" } else { "mvn" }, "test"];
    let inner = module[root.len()..].strip_suffix('/').map(operand);
    if let Some(inner) = &inner {
        // The modules that it depends on are built too, and have none of these tests.
        program.extend(["-pl", inner, "-am", "-Dsurefire.failIfNoSpecifiedTests=false"]);
    }
    Runner::new(root, &program, Syntax::Maven)
}

/// A filter fails in each project that has no test to match it, so the command is for one project's task.
fn gradle(projects: &Projects<'_>, nearest: &str, path: &str) -> Runner {
    let root = projects.nearest(path, &[GRADLE_SETTINGS, &["gradlew"]].concat()).unwrap_or(nearest);
    let root = if root.len() > nearest.len() { nearest } else { root };
    let read = |folder, names: &[&str]| names.iter().find_map(|name| projects.read(folder, name));
    // A module that is configured from the root has no build file, and shows only by its `src/test/`.
    let sources = folders(path).filter(|folder| folder.len() >= nearest.len());
    let sources = sources.filter_map(|folder| Some((folder, path[folder.len()..].strip_prefix("src/")?))).last();
    let (module, source_set) =
        sources.map_or((nearest, "test"), |(at, rest)| (at, rest.split('/').next().unwrap_or(rest)));
    let build = read(module, GRADLE_BUILDS);
    let (task, syntax) = task(source_set, build.as_deref().unwrap_or_default());

    let settings = read(root, GRADLE_SETTINGS).unwrap_or_default();
    let inner = module[root.len()..].trim_end_matches('/');
    let project = project_path(&settings, inner);
    let has_subprojects =
        if inner.is_empty() { settings.contains("include") } else { settings.contains(&format!("{}:", &project[1..])) };
    let wrapper = if projects.has(root, "gradlew") { "./gradlew" } else { "gradle" };
    match (inner, has_subprojects) {
        ("", false) => Runner::new(root, &[wrapper, task], syntax),
        // Gradle finds a project by its folder, under whatever name the settings' code gives it.
        (_, false) if build.is_some() => Runner::new(root, &[wrapper, "-p", &operand(inner), task], syntax),
        _ => Runner::new(root, &[wrapper, &format!("{project}:{task}")], syntax),
    }
}

/// `:libs:core` for the folder `libs/core`, unless the settings say `project(":core").projectDir = file("libs/core")`.
fn project_path(settings: &str, folder: &str) -> String {
    let moved = settings.lines().filter(|line| line.contains("projectDir")).find_map(|line| {
        let mut strings = line.split(['"', '\'']).skip(1).step_by(2);
        let project = strings.next().filter(|project| project.starts_with(':'))?;
        (strings.last()?.trim_start_matches("$rootDir/") == folder).then(|| project.to_owned())
    });
    moved.unwrap_or_else(|| folder.split('/').filter(|part| !part.is_empty()).flat_map(|part| [":", part]).collect())
}

/// The task that runs a source set's tests. Those that gather other tasks take no filter.
fn task<'s>(source_set: &'s str, build: &str) -> (&'s str, Syntax) {
    let is_android = ["android {", "com.android."].iter().any(|mark| build.contains(mark));
    match source_set {
        "test" if is_android && build.contains("productFlavors") => ("test", Syntax::Nothing),
        "test" | "androidUnitTest" if is_android => ("testDebugUnitTest", Syntax::Gradle),
        "androidTest" => ("connectedAndroidTest", Syntax::Nothing),
        "commonTest" if build.contains("jvm(") || build.contains("jvm {") => ("jvmTest", Syntax::Gradle),
        "commonTest" => ("allTests", Syntax::Nothing),
        _ if source_set.ends_with("Test") && is_plain(source_set) => (source_set, Syntax::Gradle),
        _ => ("test", Syntax::Gradle),
    }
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
