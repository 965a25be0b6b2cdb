//! The NuGet package that a project is, and the packages and projects that it refers to.

use crate::packaging::{Declared, Ecosystem};
use crate::shared::paths::{file_name, stem};
use crate::shared::scraps::{element, elements, string_for, without_xml_comments};

pub const ECOSYSTEM: Ecosystem = Ecosystem { name: "nuget", claims, read };

fn claims(path: &str) -> bool {
    path.ends_with(".csproj")
        || matches!(file_name(path), "Directory.Build.props" | "Directory.Build.targets" | "packages.config")
}

fn read(path: &str, text: &str) -> Declared {
    let xml = without_xml_comments(text);
    let given = |tag, attribute| {
        elements(&xml, tag).into_iter().filter_map(move |(attributes, _)| string_for(attributes, attribute))
    };
    // A name with a variable in it is, as a rule, `$(MSBuildProjectName)`.
    let named =
        ["PackageId", "AssemblyName"].into_iter().filter_map(|tag| element(&xml, tag)).find(|name| !name.contains('$'));
    Declared {
        provides: Vec::from_iter(path.ends_with(".csproj").then(|| named.unwrap_or(stem(path)).to_lowercase())),
        requires: given("PackageReference", "Include").chain(given("package", "id")).map(str::to_lowercase).collect(),
        paths: given("ProjectReference", "Include")
            .map(|path| path.replace("$(MSBuildThisFileDirectory)", ""))
            .collect(),
        group: None,
    }
}
