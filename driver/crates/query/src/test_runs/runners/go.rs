//! `go test`, with the build tags that a test's file asks for.

use std::env::consts::{ARCH, OS};

use graphify_index::Kind;

use super::conditions::Condition;
use super::project::{Projects, stem};
use super::{Breadth, Choice, NoRunner, Runner, Syntax, Target, distinct};

#[rustfmt::skip]
const PLATFORMS: &[&str] = &[
    "aix", "android", "darwin", "dragonfly", "freebsd", "hurd", "illumos", "ios", "js", "linux", "netbsd", "openbsd",
    "plan9", "solaris", "wasip1", "windows", "zos", "386", "amd64", "arm", "arm64", "loong64", "mips", "mips64",
    "mips64le", "mipsle", "ppc64", "ppc64le", "riscv64", "s390x", "wasm",
];

pub(super) fn runner(projects: &Projects<'_>, path: &str) -> Choice {
    let folder = projects.nearest(path, &["go.mod"]).ok_or(NoRunner::Unknown)?;
    let text = projects.read("", path).unwrap_or_default();
    let mut tags = constraint(path, &text).switches(&[]).ok_or(NoRunner::OtherPlatform)?;
    let mut runner = Runner::new(folder, &["go", "test"], Syntax::Go);
    runner.program.extend(tags.extract_if(.., |tag| tag == "race").map(|_| "-race".to_owned()));
    runner.program.extend((!tags.is_empty()).then(|| format!("-tags={}", tags.join(","))));
    Ok(runner)
}

/// What `//go:build integration`, the older `// +build a,b !c`, and a name such as `x_linux_test.go` ask for.
fn constraint(path: &str, text: &str) -> Condition {
    let header = || text.lines().take_while(|line| !line.starts_with("package "));
    let mut lines: Vec<String> = header().filter_map(|line| line.strip_prefix("//go:build ")).map(Into::into).collect();
    if lines.is_empty() {
        let options = header().filter_map(|line| line.strip_prefix("// +build "));
        lines.extend(options.map(|line| line.split_whitespace().collect::<Vec<_>>().join("||").replace(',', "&&")));
    }
    let suffixes = stem(path).trim_end_matches("_test").split('_').skip(1).collect::<Vec<_>>().into_iter().rev();
    let named = suffixes.take(2).take_while(|word| PLATFORMS.contains(word)).map(tag);
    Condition::All(lines.iter().map(|line| Condition::from_infix(line, &tag)).chain(named).collect())
}

fn tag(name: &str) -> Condition {
    match name {
        "darwin" => Condition::Fixed(OS == "macos"),
        "amd64" => Condition::Fixed(ARCH == "x86_64"),
        "arm64" => Condition::Fixed(ARCH == "aarch64"),
        "unix" | "gc" => Condition::Fixed(true),
        _ if name == "cgo" || name.starts_with("go1.") || name.starts_with("goexperiment.") => Condition::Unknown,
        _ if PLATFORMS.contains(&name) => Condition::Fixed(name == OS || name == ARCH),
        _ => Condition::Switch(name.to_owned()),
    }
}

pub(super) fn selection(targets: &[Target<'_>], breadth: Breadth) -> Option<Vec<String>> {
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
