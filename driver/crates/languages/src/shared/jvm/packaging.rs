//! The artifact that a Maven or Gradle project publishes, and those that it depends on, each as `group:name`.

use crate::packaging::{Declared, Ecosystem};
use crate::shared::paths::{file_name, parent};
use crate::shared::scraps::{element, elements, live_lines, string_for, strings, without_xml_comments};

pub const ECOSYSTEM: Ecosystem = Ecosystem { name: "maven", claims, read };

/// The parts of a POM that hold the coordinates of other things.
const NESTED: [&str; 6] = ["parent", "dependencyManagement", "build", "profiles", "reporting", "dependencies"];

fn claims(path: &str) -> bool {
    let name = file_name(path);
    matches!(name, "pom.xml" | "gradle.properties")
        || [".gradle", ".gradle.kts", ".versions.toml"].iter().any(|end| name.ends_with(end))
}

fn read(path: &str, text: &str) -> Declared {
    match file_name(path) {
        "pom.xml" => from_pom(&without_xml_comments(text)),
        "gradle.properties" => {
            let mut settings = live_lines(text, "#").filter_map(|line| line.split_once('='));
            let group = settings.find(|(key, _)| key.trim().eq_ignore_ascii_case("group"));
            Declared { group: group.map(|(_, group)| group.trim().to_owned()), ..Declared::default() }
        }
        name => from_gradle(name, file_name(parent(path)), text),
    }
}

fn from_pom(pom: &str) -> Declared {
    let without =
        |xml: String, tag| elements(&xml, tag).iter().fold(xml.clone(), |xml, (_, nested)| xml.replacen(nested, "", 1));
    let own = NESTED.into_iter().fold(pom.to_owned(), without);
    let group = element(&own, "groupId").or_else(|| element(element(pom, "parent")?, "groupId")).unwrap_or_default();
    // `${project.groupId}`, or a property of the POM's own.
    let expanded = |value: &str| match value.strip_prefix("${").and_then(|name| name.strip_suffix('}')) {
        Some("project.groupId" | "project.parent.groupId" | "groupId") => group.to_owned(),
        Some(property) => element(&own, property).unwrap_or_default().to_owned(),
        None => value.to_owned(),
    };
    let coordinates =
        |xml| Some(format!("{}:{}", expanded(element(xml, "groupId")?), expanded(element(xml, "artifactId")?)));
    // `dependencyManagement` only says which version to take, should a module ask.
    let used = without(pom.to_owned(), "dependencyManagement");
    Declared {
        provides: Vec::from_iter(element(&own, "artifactId").map(|name| format!("{}:{name}", expanded(group)))),
        requires: elements(&used, "dependency")
            .into_iter()
            .filter_map(|(_, dependency)| coordinates(dependency))
            .collect(),
        ..Declared::default()
    }
}

/// A project is called after its folder, unless the settings or a publication say otherwise.
fn from_gradle(name: &str, folder: &str, text: &str) -> Declared {
    let mut declared = Declared::default();
    declared.provides.extend(name.starts_with("build.gradle").then(|| format!(":{folder}")));
    for line in live_lines(text, "//") {
        let named = ["rootProject.name", "artifactId"].into_iter().find_map(|key| string_for(line, key));
        declared.provides.extend(named.map(|name| format!(":{name}")));
        declared.paths.extend(included(line).map(str::to_owned));
        match (string_for(line, "group"), string_for(line, "name")) {
            (Some(group), Some(name)) => declared.requires.push(format!("{group}:{name}")),
            // A task has a group too, which is a plain word and comes later.
            (Some(group), None)
                if line.starts_with("group")
                    && declared.group.as_ref().is_none_or(|it| !it.contains('.') && group.contains('.')) =>
            {
                declared.group = Some(group.to_owned());
            }
            _ => {}
        }
        let coordinates =
            strings(line).filter_map(|string| string.split_once(':')).filter(|(group, _)| !group.is_empty());
        declared
            .requires
            .extend(coordinates.map(|(group, rest)| format!("{group}:{}", rest.split(':').next().unwrap_or(rest))));
    }
    declared
}

/// `includeBuild("../lib")`, or `project(":lib").projectDir = file("../lib")`.
fn included(line: &str) -> Option<&str> {
    string_for(line, "includeBuild").or_else(|| strings(line.split_once("projectDir")?.1).next())
}
