//! `@model`, `@inject`, `@code` and the other directives.

use super::{Compiler, PART};

impl Compiler<'_> {
    /// Reads the directive `@name` with which the rest starts, and says whether it is one.
    pub(super) fn directive(&mut self, name: &str) -> bool {
        let after = &self.rest[1 + name.len()..];
        if matches!(name, "code" | "functions") && after.trim_start().starts_with('{') {
            self.skip_past("{");
            self.write(&format!("class {PART} {{"));
            self.block();
            self.write("}");
            return true;
        }
        let line = &after[..after.find('\n').unwrap_or(after.len())];
        let argument = line.split("@*").next().unwrap_or(line).trim().trim_end_matches(';');
        let is_outermost = self.depth <= 1 || (name == "model" && self.depth == 2 && !argument.contains(' '));
        let is_alone = is_outermost && (line.starts_with([' ', '\t']) || argument.is_empty());
        let code = match name {
            _ if !is_alone || argument.starts_with('<') => return false,
            "page" if argument.is_empty() || argument.starts_with('"') => {
                format!("[__Page({argument})] class {PART} {{}}")
            }
            _ if argument.is_empty() => return false,
            "using" => format!("using {argument};"),
            "namespace" => format!("namespace {argument} {{}}"),
            "model" if !self.is_component => {
                format!("class {PART} {{ {argument} Model; IHtmlHelper<{argument}> Html; }}")
            }
            "inject" => format!("class {PART} {{ {argument}; }}"),
            "inherits" | "implements" => format!("class {PART} : {argument} {{}}"),
            "attribute" => format!("{argument} class {PART} {{}}"),
            "typeparam" => {
                let (name, bounds) = argument.split_once(' ').unwrap_or((argument, ""));
                format!("class {PART}<{name}> {bounds} {{}}")
            }
            "layout" => format!("new {argument}();"),
            "addTagHelper" | "removeTagHelper" | "tagHelperPrefix" | "rendermode" | "preservewhitespace" => {
                String::new()
            }
            // A section's body is markup like the rest.
            "section" => {
                self.skip(1);
                return true;
            }
            _ => return false,
        };
        self.write(&code);
        self.skip(1 + name.len() + line.find("@*").unwrap_or(line.len()));
        true
    }
}
