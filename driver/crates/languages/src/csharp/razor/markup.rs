//! The markup of a template: where it ends, and the attributes whose values are code.

use super::code::expression_length;
use super::{Compiler, word};

/// The elements that have no closing tag.
const VOID: &[&str] =
    &["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"];

/// Where a stretch of markup gives way to code again.
#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    End,
    LineEnd,
    /// With the element with which it starts.
    Closed,
}

/// The name of a tag or an attribute.
fn name_in(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_alphanumeric() && !"_-.:@".contains(c)).unwrap_or(text.len())]
}

/// What a `<form>` submits to.
#[derive(Default)]
struct Form<'t> {
    method: &'t str,
    controller: &'t str,
    action: &'t str,
}

impl<'t> Compiler<'t> {
    pub(super) fn markup(&mut self, until: Until) {
        if until == Until::Closed && !self.rest[1..].starts_with(char::is_alphabetic) {
            return self.skip_past(if self.rest.starts_with("<!--") { "-->" } else { ">" });
        }
        self.nested(|it| {
            let (element, mut open) = (if until == Until::Closed { name_in(&it.rest[1..]) } else { "" }, 0_usize);
            while let Some(at) = it.rest.find(['@', '<', '\n']) {
                let is_address =
                    it.rest[..at].ends_with(char::is_alphanumeric) && !it.rest[at + 1..].starts_with(['(', '*', '{']);
                it.skip(at);
                let tag = name_in(it.rest[1..].trim_start_matches('/'));
                match it.rest.as_bytes() {
                    [b'\n', ..] if until == Until::LineEnd => return,
                    [b'@', ..] if !is_address => it.transition(),
                    [b'<', b'/', ..] if tag == element && until == Until::Closed => {
                        it.skip_past(">");
                        open = open.saturating_sub(1);
                    }
                    [b'<', next, ..] if next.is_ascii_alphabetic() => {
                        let has_content = it.tag(tag);
                        open += usize::from(has_content && tag == element);
                        // In a script, `a <b` opens nothing.
                        if has_content && matches!(tag, "script" | "style") {
                            it.raw_text(tag);
                        }
                    }
                    _ => it.skip(1),
                }
                if until == Until::Closed && open == 0 {
                    return;
                }
            }
            it.skip(it.rest.len());
        });
    }

    fn raw_text(&mut self, tag: &str) {
        while let Some(at) = self.rest.find(['@', '<']) {
            let is_address = self.rest[..at].ends_with(char::is_alphanumeric);
            self.skip(at);
            match self.rest.strip_prefix("</") {
                Some(closing) if closing.starts_with(tag) => return,
                _ if self.rest.starts_with('@') && !is_address => self.transition(),
                _ => self.skip(1),
            }
        }
    }

    /// Reads an opening tag, and says whether its element has a closing one.
    fn tag(&mut self, tag: &'t str) -> bool {
        let is_name = tag.split('.').all(|part| !part.is_empty() && word(part) == part);
        let component = (self.is_component && is_name && tag.starts_with(char::is_uppercase)).then_some(tag);
        component.into_iter().for_each(|component| self.csharp.extend(["new ", component, "();"]));
        self.skip(1 + tag.len());
        let mut form = Form { method: "post", ..Form::default() };
        while !self.rest.is_empty() && !self.rest.starts_with(['>', '<']) && !self.rest.starts_with("/>") {
            let name = name_in(self.rest);
            let value = self.rest[name.len()..].trim_start_matches(' ').strip_prefix('=').map(str::trim_start);
            match value.filter(|_| !name.is_empty()) {
                Some(value) => {
                    self.skip(self.rest.len() - value.len());
                    let text = self.attribute(tag, component, name);
                    match name {
                        "method" => form.method = text,
                        "asp-controller" => form.controller = text,
                        "asp-action" => form.action = text,
                        _ => {}
                    }
                }
                None if self.rest.starts_with('@') => self.transition(),
                None => self.skip(name.len().max(1)),
            }
        }
        let Form { method, controller, action } = form;
        if tag == "form" && !action.is_empty() && [method, controller, action].iter().all(|it| word(it) == *it) {
            self.write(&format!(r#"__Form("{method}", "{controller}", "{action}");"#));
        }
        let is_closed = self.rest.starts_with("/>");
        self.skip(if is_closed { 2 } else { usize::from(self.rest.starts_with('>')) });
        !is_closed && !VOID.contains(&tag)
    }

    /// Reads an attribute's value, and gives its text.
    fn attribute(&mut self, tag: &str, component: Option<&str>, name: &str) -> &'t str {
        let (quote, text) = value_in(self.rest);
        let parameter = name.trim_start_matches("@bind-");
        if let Some(component) =
            component.filter(|_| word(parameter) == parameter && parameter.starts_with(char::is_uppercase))
        {
            self.evaluate(&format!("default({component}).{parameter}"));
        }
        // A component's parameter may also be a text, so it counts as code only if it looks like that.
        let is_expression = expression_length(text.trim_start_matches('!')) == text.trim_start_matches('!').len()
            || text.contains("=>");
        let is_code = match name {
            _ if text.starts_with('@') || text.trim().is_empty() => false,
            _ if name.ends_with(":event") || name.ends_with(":format") || name == "@formname" => false,
            "asp-items" => true,
            "model" => tag == "partial",
            _ => self.is_component && (name.starts_with('@') || (component.is_some() && is_expression)),
        };
        let is_of_model = matches!(name, "asp-for" | "asp-validation-for") || (tag, name) == ("partial", "for");
        self.skip(quote);
        let end = self.rest.len() - text.len();
        if is_code || (is_of_model && is_expression && !text.is_empty()) {
            let code = self.take(text.len());
            self.evaluate(&if is_code { code.into() } else { format!("Model.{code}") });
        } else if (tag, name) == ("partial", "name") && !text.contains(['@', '"', '\\', '\n']) {
            self.write(&format!(r#"Html.Partial("{text}");"#));
        }
        while self.rest.len() > end {
            let at = self.rest[..self.rest.len() - end].find('@');
            let is_address = at.is_some_and(|at| {
                self.rest[..at].ends_with(char::is_alphanumeric) && !self.rest[at + 1..].starts_with('(')
            });
            self.skip(at.unwrap_or(self.rest.len() - end));
            match at {
                Some(_) if is_address => self.skip(1),
                Some(_) => self.transition(),
                None => {}
            }
        }
        self.skip(if self.rest.len() == end { quote } else { 0 });
        text
    }
}

/// The length of the quote with which `text` starts, and the value after it. Quotes inside code do not end a value.
fn value_in(text: &str) -> (usize, &str) {
    let quote = text.chars().next().filter(|quote| matches!(quote, '"' | '\''));
    let (value, mut at) = (&text[quote.map_or(0, char::len_utf8)..], 0);
    let is_end = |c: char| quote.map_or(c.is_whitespace() || c == '>', |quote| c == quote);
    while let Some(next) = value[at..].find(|c| is_end(c) || c == '@' || c == '(') {
        at += next;
        at += match value.as_bytes()[at] {
            b'@' => 1 + expression_length(&value[at + 1..]),
            // `@onclick="() => Show("all")"`
            b'(' if value[..at].contains("=>") => expression_length(&value[at..]).max(1),
            b'(' => 1,
            _ => return (text.len() - value.len(), &value[..at]),
        };
    }
    (text.len() - value.len(), "")
}
