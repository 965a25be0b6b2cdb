//! Razor views, pages and components, turned into C# in which all code keeps its line.
//!
//! Markup is dropped (`markup`), `@Model.Total` becomes a statement, and code blocks stay as they are (`code`). Each
//! directive that says something of the file's class becomes one more class named [`PART`], and `class` walks them all
//! as one. What a template sees without naming it is in `lookup`.

mod class;
mod code;
mod directives;
pub mod lookup;
mod markup;

/// The name of the parts of the template's class.
const PART: &str = "__Template";
/// How deep code and markup are followed into each other.
const MAX_DEPTH: u32 = 200;

pub fn is_razor(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, it)| it.eq_ignore_ascii_case("cshtml") || it.eq_ignore_ascii_case("razor"))
}

fn is_component(path: &str) -> bool {
    path.ends_with(".razor")
}

struct Compiler<'t> {
    /// What has not been read yet.
    rest: &'t str,
    csharp: String,
    is_component: bool,
    depth: u32,
}

pub fn compile(path: &str, template: &str) -> String {
    let rest = template.trim_start_matches('\u{feff}').trim_end();
    // A component's child content is given a `context`, of a type that is not known here.
    let mut compiler = Compiler { rest, csharp: "dynamic context;".into(), is_component: is_component(path), depth: 0 };
    compiler.markup(markup::Until::End);
    compiler.csharp
}

impl<'t> Compiler<'t> {
    fn take(&mut self, length: usize) -> &'t str {
        let (taken, rest) = self.rest.split_at(self.rest.ceil_char_boundary(length));
        self.rest = rest;
        taken
    }

    /// Drops some markup, and keeps its line breaks.
    fn skip(&mut self, length: usize) {
        let skipped = self.take(length);
        self.csharp.extend(skipped.matches('\n'));
    }

    fn skip_past(&mut self, closing: &str) {
        self.skip(self.rest.find(closing).map_or(self.rest.len(), |at| at + closing.len()));
    }

    fn copy(&mut self, length: usize) {
        let code = self.take(length);
        self.csharp += code;
    }

    fn write(&mut self, code: &str) {
        self.csharp += code;
    }

    /// Runs `read` one level deeper. What lies too deep is left as a syntax error, which is reported.
    fn nested(&mut self, read: impl FnOnce(&mut Self)) {
        if self.depth == MAX_DEPTH {
            self.write("#");
            return self.skip(self.rest.len());
        }
        self.depth += 1;
        read(self);
        self.depth -= 1;
    }
}

/// The identifier with which `text` starts, or nothing.
fn word(text: &str) -> &str {
    let length = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    if text.starts_with(|c: char| c.is_numeric()) { "" } else { &text[..length] }
}
