//! Replies as text for a person. Every line passes through [`Page::line`], which disarms what the repo wrote.

mod build;
mod deep;
mod explain;
mod find;
mod impact;
mod map;
mod path;
mod upkeep;

use graphify_api::{Answer, Definition, List, Mention, Omitted, Reply};

pub fn render(reply: &Reply) -> String {
    let mut page = Page::default();
    match &reply.answer {
        Answer::Build(summary) => build::write(&mut page, summary),
        Answer::Check(check) => upkeep::check(&mut page, check),
        Answer::Forgotten(forgotten) => upkeep::forgotten(&mut page, forgotten),
        Answer::Path(found) => path::write(&mut page, found),
        Answer::Explain(explanation) => explain::write(&mut page, explanation),
        Answer::Impact(impact) => impact::write(&mut page, impact),
        Answer::Find(findings) => find::write(&mut page, findings),
        Answer::Listing(listing) => map::listing(&mut page, listing),
        Answer::Map(map) => map::write(&mut page, map),
        Answer::Graph(_) | Answer::Page(_) => page.line(reply.to_json().to_string()),
        Answer::NotFound(miss) => {
            page.line(&miss.message);
            page.definitions("Nearest spellings", &miss.suggestions, None);
        }
        Answer::NoGraph => page.line("This repo has no graph yet. Run `graphify-driver build` first."),
    }
    if !reply.notices.is_empty() {
        page.line("");
    }
    for notice in &reply.notices {
        page.line(format!("Note: {notice}"));
    }
    page.text
}

/// Spells out the characters that could drive a terminal, forge a line or reorder what is shown.
pub fn harmless(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders || (character.is_control() && character != '\t') {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

#[derive(Default)]
struct Page {
    text: String,
}

impl Page {
    fn line(&mut self, line: impl AsRef<str>) {
        self.text.push_str(&harmless(line.as_ref()));
        self.text.push('\n');
    }

    fn indented(&mut self, block: &str) {
        block.lines().for_each(|line| self.line(format!("  {line}").trim_end()));
    }

    /// A heading, a list's rows and what was cut from it. An empty list prints nothing.
    fn section<T>(&mut self, title: &str, rows: &[T], cut: Option<&Omitted>, mut row: impl FnMut(&mut Self, &T)) {
        if rows.is_empty() {
            return;
        }
        self.line("");
        self.line(format!("{title}:"));
        rows.iter().for_each(|item| row(self, item));
        self.omitted(cut);
    }

    fn definitions(&mut self, title: &str, rows: &[Definition], cut: Option<&Omitted>) {
        self.section(title, rows, cut, |page, row| page.line(format!("  {}  {}", row.symbol, row.at)));
    }

    fn mentions(&mut self, rows: &[Mention], cut: Option<&Omitted>) {
        self.section("Mentions", rows, cut, |page, row| {
            page.line(format!("  {}: {}", row.site, row.code.as_deref().unwrap_or_default()).trim_end());
        });
    }

    fn omitted(&mut self, cut: Option<&Omitted>) {
        if let Some(Omitted { count, next_step, .. }) = cut {
            self.line(format!("  … {count} more: {next_step}"));
        }
    }
}

fn cut_from(omitted: &[Omitted], list: List) -> Option<&Omitted> {
    omitted.iter().find(|cut| cut.list == list)
}

/// `1 file`, `2 files`.
fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
