//! Types written in JSDoc comments. They count in JavaScript files only.

use super::parse::on_enough_stack;
use super::walker::Walker;
use graphify_facts::{ExprId, Flags, Head, Kind, Name, Passing};
use oxc_allocator::Allocator;
use oxc_ast::ast::{Comment, Statement};
use oxc_parser::Parser;
use oxc_span::{SourceType, Span};

/// Each parameter searches all the tags, so only this many get a type from them.
const MAX_PARAMS: usize = 64;

/// One `@tag {type} rest`.
#[derive(Clone, Copy)]
pub(super) struct Tag<'c> {
    word: &'c str,
    ty: &'c str,
    rest: &'c str,
    at: u32,
}

impl<'c> Tag<'c> {
    /// Reads the text that follows an `@`.
    fn new(text: &'c str, at: u32) -> Self {
        let (word, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len()));
        let (rest, mut depth) = (rest.trim_start(), 0);
        let closes = |c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            depth == 0
        };
        match rest.starts_with('{').then(|| rest.find(closes)).flatten().filter(|_| word != "import") {
            Some(end) => Self { word, ty: &rest[1..end], rest: rest[end + 1..].trim_start(), at },
            None => Self { word, ty: "", rest, at },
        }
    }

    /// The name that the tag is about, as in `name`, `[name=1]` or `options.name`.
    fn name(self) -> &'c str {
        let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$' | '.');
        self.rest.trim_start_matches('[').split(|c| !is_in_name(c)).next().unwrap_or_default()
    }

    fn is_param(self) -> bool {
        matches!(self.word, "param" | "arg" | "argument") && !self.name().contains('.')
    }
}

/// The tags of one comment.
#[derive(Default)]
pub(super) struct Tags<'c>(Vec<Tag<'c>>);

impl<'c> Tags<'c> {
    fn of(code: &'c str, comment: &Comment) -> Self {
        let span = comment.content_span();
        let text = code.get(span.start as usize..span.end as usize).unwrap_or_default();
        let is_tag = |&at: &usize| text[..at].ends_with([' ', '\t', '\n', '*']);
        let starts: Vec<_> = text.match_indices('@').map(|(at, _)| at).filter(is_tag).chain([text.len()]).collect();
        Self(starts.windows(2).map(|tag| Tag::new(&text[tag[0] + 1..tag[1]], span.start + tag[0] as u32)).collect())
    }

    pub fn first(&self, words: &[&str]) -> Option<Tag<'c>> {
        self.0.iter().copied().find(|tag| words.contains(&tag.word))
    }

    /// The tag of a parameter: by its name, or by its place if it is a pattern.
    fn param(&self, name: &str, index: usize) -> Option<Tag<'c>> {
        let mut params = self.0.iter().copied().filter(|tag| tag.is_param());
        if name.is_empty() { params.nth(index) } else { params.find(|tag| tag.name() == name) }
    }
}

/// Text from a comment, without the stars that start its lines.
fn unstarred(text: &str) -> String {
    let mut lines = text.lines();
    let first = lines.next().unwrap_or_default().to_owned();
    lines.fold(first, |joined, line| joined + "\n" + line.trim_start().trim_start_matches('*'))
}

impl<'w> Walker<'w, '_> {
    /// The tags of the comment before the code that starts at `at`.
    pub fn tags(&self, at: u32) -> Tags<'w> {
        if !self.is_javascript || self.in_comment.is_some() {
            return Tags::default();
        }
        let before = self.comments[..self.comments.partition_point(|comment| comment.span.end <= at)].iter().rev();
        let comment = before.take_while(|comment| comment.attached_to == at).find(|comment| comment.is_jsdoc());
        let tags = comment.map(|comment| Tags::of(self.code, comment));
        tags.filter(|tags| tags.first(&["typedef", "callback"]).is_none()).unwrap_or_default()
    }

    /// The `@type` of the code that starts at `at`.
    pub fn commented_type(&mut self, at: u32) -> ExprId {
        self.tagged_type(self.tags(at).first(&["type"]))
    }

    /// The type of a parameter, or the object that tags such as `@param options.name` describe.
    pub fn commented_param(&mut self, tags: &Tags<'_>, name: &str, index: usize) -> ExprId {
        let Some(whole) = (index < MAX_PARAMS).then(|| tags.param(name, index)).flatten() else {
            return ExprId::UNKNOWN;
        };
        let parts =
            tags.0.iter().filter_map(|&tag| Some((tag.name().strip_prefix(whole.name())?.strip_prefix('.')?, tag)));
        let parts: Vec<_> = parts.filter(|(_, tag)| tag.word == whole.word).collect();
        if parts.is_empty() { self.tagged_type(Some(whole)) } else { self.commented_object(whole.at, &parts) }
    }

    fn commented_object(&mut self, at: u32, properties: &[(&str, Tag<'_>)]) -> ExprId {
        self.anonymous_object(Span::empty(at), |walker| {
            for &(name, tag) in properties {
                let ty = walker.tagged_type(Some(tag));
                walker.bind_member(Name::of(name), ty, false, true);
            }
        })
    }

    pub fn tagged_type(&mut self, tag: Option<Tag<'_>>) -> ExprId {
        let Some(tag) = tag.filter(|tag| !tag.ty.is_empty()) else { return ExprId::UNKNOWN };
        let text = unstarred(tag.ty.trim().trim_start_matches("...").trim_end_matches('='));
        let alias = format!("type T = {}", text.replace(".<", "<").replace('*', "any"));
        self.snippet(&alias, tag.at, |walker, statement| match statement {
            Statement::TSTypeAliasDeclaration(alias) => walker.ty(&alias.type_annotation),
            _ => ExprId::UNKNOWN,
        })
    }

    /// Reads the first statement of some TypeScript that stands for the comment at `at`. A comment may say anything, so
    /// text that does not parse is no problem.
    fn snippet<T: Default>(&mut self, code: &str, at: u32, read: impl FnOnce(&mut Self, &Statement<'_>) -> T) -> T {
        let allocator = Allocator::default();
        let parsed = on_enough_stack(code, || Parser::new(&allocator, code, SourceType::ts()).parse());
        let Some(statement) = parsed.as_ref().and_then(|parsed| parsed.program.body.first()) else {
            return T::default();
        };
        let outer = self.in_comment.replace(at);
        let result = read(self, statement);
        self.in_comment = outer;
        result
    }

    pub fn commented_generics(&mut self, tags: &Tags<'_>) {
        for &tag in tags.0.iter().filter(|tag| tag.word == "template") {
            for rest in tag.rest.lines().next().unwrap_or_default().split(',') {
                self.b.open_type_param(Tag { rest: rest.trim_start(), ..tag }.name(), tag.at);
                let bound = self.tagged_type(Some(tag));
                if bound.is_known() {
                    self.b.bound(bound);
                }
                self.b.close();
            }
        }
    }

    /// Gives the current function the type parameters, the result or the whole type that its comment states.
    pub fn commented_signature(&mut self, tags: &Tags<'_>) {
        self.commented_generics(tags);
        let result = self.tagged_type(tags.first(&["returns", "return"]));
        self.b.typed(result);
        let function = self.b.current();
        self.b.def_mut(function).context = self.tagged_type(tags.first(&["type"]));
    }

    /// Defines the types of every `@typedef`, `@callback` and `@import` in the file.
    pub fn commented_types(&mut self) {
        let comments = if self.is_javascript { self.comments } else { &[] };
        for comment in comments.iter().filter(|comment| comment.is_block()) {
            let tags = Tags::of(self.code, comment);
            let mut rest = &tags.0[..];
            while let [tag, after @ ..] = rest {
                rest = after;
                match tag.word {
                    "import" => self.commented_import(*tag),
                    "typedef" | "callback" if !tag.name().is_empty() => {
                        let own = after.iter().take_while(|next| !matches!(next.word, "typedef" | "callback"));
                        let templates = tags.0.iter().filter(|other| other.word == "template").take(8);
                        let (own, templates) = (Tags(own.copied().collect()), Tags(templates.copied().collect()));
                        self.typedef(*tag, &own, &templates);
                    }
                    _ => {}
                }
            }
        }
    }

    fn commented_import(&mut self, tag: Tag<'_>) {
        self.snippet(&format!("import {}", unstarred(tag.rest)), tag.at, |walker, statement| {
            if let Statement::ImportDeclaration(import) = statement {
                walker.import(import);
            }
        });
    }

    fn typedef(&mut self, tag: Tag<'_>, own: &Tags<'_>, templates: &Tags<'_>) {
        self.b.open(Head::new(Kind::Alias, tag.name(), tag.at, tag.at..tag.at).flags(Flags::HIDDEN));
        self.commented_generics(templates);
        let properties = own.0.iter().filter(|tag| matches!(tag.word, "property" | "prop"));
        let properties: Vec<_> = properties.map(|&tag| (tag.name(), tag)).collect();
        let meant = if tag.word == "callback" {
            self.b.open(Head::anonymous(Kind::Function, tag.at).flags(Flags::ABSTRACT));
            for &param in own.0.iter().filter(|tag| tag.is_param()) {
                let ty = self.tagged_type(Some(param));
                self.b.param("", ty, Passing::Optional);
            }
            let result = self.tagged_type(own.first(&["returns", "return"]));
            self.b.typed(result);
            self.b.close()
        } else if !properties.is_empty() {
            self.commented_object(tag.at, &properties)
        } else {
            self.tagged_type(Some(tag))
        };
        self.b.typed(meant);
        self.b.close();
    }
}
