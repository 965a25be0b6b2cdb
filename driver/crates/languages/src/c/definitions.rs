//! Turns a file's items and macros into definitions, and says who can see each.

use super::bodies::MACRO_PARAMETER;
use super::declarators::{Declarator, Part};
use super::entries;
use super::generated::{self, Generated};
use super::items::{Item, Record, Shape};
use super::pointers::{Filled, is_callback};
use super::preprocess::Source;
use super::tokens::{Code, Tok};
use super::vocabulary::{CAPITALS, FAMILY, IN_CAPITALS, IN_HEADERS, TAGS};
use super::walker::Walker;
use graphify_facts::{DefId, Entry, Expr, ExprId, Flags, Head, Kind, Name, Passing, Reach, Space};
use std::ops::Range;

/// What all the declarations of one function or variable in a file say together.
#[derive(Clone, Copy, Default)]
pub(super) struct Declared {
    pub is_function: bool,
    is_static: bool,
    /// It has a body, an initialiser or a node, so a declaration without any adds nothing.
    is_defined: bool,
}

impl<'s> Walker<'s> {
    pub(super) fn file(&mut self, source: &Source<'s>, items: &[Item], generated: &'s [Generated]) {
        let code = source.code();
        for item in items {
            self.survey(code, item);
        }
        for made in generated {
            made.items.iter().for_each(|item| self.survey(made.expansion.code(), item));
        }
        let (mut defines, mut generated) = (source.defines().peekable(), generated.iter().peekable());
        for (index, item) in items.iter().enumerate() {
            while let Some(line) = defines.next_if(|line| line.offset(0) < code.offset(item.tokens.start)) {
                self.define(line);
            }
            match (generated.next_if(|made| made.item == index), &item.shape) {
                (Some(made), &Shape::Function { declarator, body }) => {
                    self.function_with_made_head(code, item, declarator, body, made);
                }
                (Some(made), _) => {
                    self.item(code, item);
                    self.generated(made.expansion.code(), &made.items, code.span(item.tokens.clone()));
                }
                (None, _) => self.item(code, item),
            }
        }
        defines.for_each(|line| self.define(line));
    }

    pub(super) fn item(&mut self, code: Code<'_, 's>, item: &Item) {
        match &item.shape {
            &Shape::Function { declarator, body } => self.function(code, item, declarator, body),
            Shape::Declaration { record, parts } => self.declaration(code, item, *record, parts),
            Shape::Loose => self.body(code, item.tokens.clone()),
        }
    }

    /// A function whose head one of the file's own macros writes, perhaps after some other declarations.
    fn function_with_made_head(
        &mut self,
        code: Code<'_, 's>,
        item: &Item,
        maker: Declarator,
        body: usize,
        made: &'s Generated,
    ) {
        let Some((last, before)) = made.items.split_last() else { return self.item(code, item) };
        let Shape::Function { declarator: Declarator::Function { name, parameters }, body: end } = last.shape else {
            return self.item(code, item);
        };
        let (head, written) = (made.expansion.code(), code.span(item.tokens.start..body));
        self.generated(head, before, written.clone());
        self.open(
            Kind::Function,
            head.text(name),
            code.offset(maker.name()),
            code.span(item.tokens.clone()),
            written.clone(),
        );
        self.b.pin(Some(written));
        self.signature(head, last.tokens.start..end, name, parameters, false);
        self.mark_linkage(head, head.text(name), last.tokens.start..end);
        self.b.pin(None);
        self.call_by_name(code, maker.name());
        let function = self.function_body(code, body..item.tokens.end);
        self.bind_linked(head.text(name), function);
    }

    /// Reads the result and the parameters of the open function, whose text up to its body is `head`.
    fn signature(&mut self, code: Code<'_, 's>, head: Range<usize>, name: usize, parameters: usize, is_made: bool) {
        self.types(code, head.start..name);
        self.types(code, parameters..head.end);
        let result = self.named_type(code, head.start..name);
        self.b.typed(result);
        code.list(code.inside(parameters)).for_each(|parameter| self.parameter(code, parameter, is_made));
    }

    /// Reads the body of the open function, and closes it.
    fn function_body(&mut self, code: Code<'_, 's>, tokens: Range<usize>) -> ExprId {
        self.body(code, tokens);
        self.parameters.clear();
        self.callbacks.clear();
        self.b.close()
    }

    fn survey(&mut self, code: Code<'_, 's>, item: &Item) {
        let is_static = has(code, item.tokens.clone(), Tok::Static);
        let mut note = |declarator: Declarator, is_defined| {
            let declared = self.declared.entry(code.text(declarator.name())).or_default();
            declared.is_function |= matches!(declarator, Declarator::Function { .. });
            declared.is_static |= is_static;
            declared.is_defined |= is_defined;
        };
        match &item.shape {
            Shape::Function { declarator, .. } => note(*declarator, true),
            Shape::Declaration { parts, .. } if !has(code, item.tokens.clone(), Tok::Typedef) => {
                for part in parts {
                    part.declarator.into_iter().for_each(|declarator| note(declarator, !part.value.is_empty()));
                }
            }
            _ => {}
        }
    }

    /// Binds a name for this file and for those that include it.
    ///
    /// The entry is out of reach of the shared look-up, since a prototype or an alias is only the start of an answer.
    pub(super) fn bind(&mut self, name: &str, space: Space, value: ExprId) {
        let is_static = self.declared.get(name).is_some_and(|declared| declared.is_static);
        let is_alias = matches!(self.b.expr(value), Expr::Name { .. });
        let in_capitals = !is_alias && space.meets(CAPITALS) && !name.contains(|c: char| c.is_ascii_lowercase());
        let name = Name::of(name);
        self.b.bind(Entry { scope: DefId::FILE, reach: Reach::Outside, is_static, ..self.b.entry(name, space, value) });
        if self.is_header {
            self.b.publish(IN_HEADERS, name, space, ExprId::UNKNOWN);
            if in_capitals {
                self.b.publish(IN_CAPITALS, name, space, ExprId::UNKNOWN);
            }
        }
    }

    /// Records a prototype or an `extern` variable.
    pub(super) fn declare_elsewhere(&mut self, name: &str) {
        self.bind(name, Space::VALUE, ExprId::NOTHING);
    }

    /// Binds a function or variable, which the linker sees too unless it is `static`.
    fn bind_linked(&mut self, name: &'s str, value: ExprId) {
        self.bind(name, Space::VALUE, value);
        let declared = self.declared.entry(name).or_default();
        declared.is_defined = true;
        if !declared.is_static {
            self.b.publish(FAMILY, Name::of(name), Space::VALUE, value);
        }
    }

    fn open(&mut self, kind: Kind, name: &str, at: u32, span: Range<u32>, signature: Range<u32>) {
        self.b.open(Head::new(kind, name, at, span).signature(signature).reach(Reach::Nowhere));
    }

    /// Says who can use the open function or variable, whose text up to its body or value is `head`.
    fn mark_linkage(&mut self, code: Code<'_, 's>, name: &str, head: Range<usize>) {
        let is_static = self.declared.get(name).is_some_and(|declared| declared.is_static);
        let Range { start, end } = code.span(head);
        let is_entry = (!is_static && entries::is_called_by_name(name))
            || code.source.get(start as usize..end as usize).is_some_and(entries::is_kept);
        self.b.def_mut(self.b.current()).flags |=
            Flags::ENTRY.when(is_entry) | Flags::PRIVATE.when(is_static && !self.is_header);
    }

    /// `is_made` says that a macro starts the function, and so may give it other parameters.
    fn parameter(&mut self, code: Code<'_, 's>, tokens: Range<usize>, is_made: bool) {
        let declarator = code.declarator(tokens.clone(), false);
        let lone = (tokens.len() == 1).then_some(tokens.start);
        // `f()` takes any arguments, as `f(int, ...)` does.
        if tokens.is_empty() || code.text(tokens.start).starts_with('.') {
            self.b.param("", ExprId::UNKNOWN, Passing::Rest);
        } else if lone.is_none_or(|at| code.text(at) != "void") {
            let ty = declarator.map_or(ExprId::UNKNOWN, |declarator| {
                Self::held(code, declarator, self.named_type(code, tokens.start..declarator.name()))
            });
            let named = lone.or(declarator.map(Declarator::name));
            let name = named.map_or("", |name| code.text(name));
            if named.is_some_and(|name| is_callback(code, name)) {
                self.callbacks.push((name, self.parameters.len() as u32));
            }
            self.parameters.push(name);
            self.b.param(name, ty, if is_made { Passing::Rest } else { Passing::Required });
        }
    }

    fn function(&mut self, code: Code<'_, 's>, item: &Item, declarator: Declarator, body: usize) {
        let (name, start) = (declarator.name(), item.tokens.start);
        let (parameters, made_name) = match declarator {
            Declarator::Function { parameters, .. } => (parameters, None),
            _ if code.kind(code.after(name + 1)) == Tok::OPEN => (code.after(name + 1), Some(made_name(code, name))),
            // Old code leaves out the `int` that a function returns.
            _ if !code.text(name).starts_with(char::is_uppercase) && !code.is_capitals(name) => (name + 1, None),
            _ => (name + 1, Some(made_name(code, name))),
        };
        let head_end = if code.before(body) == Tok::SEMICOLON { code.after(parameters) } else { body };
        let text = made_name.as_deref().unwrap_or(code.text(name));
        self.open(Kind::Function, text, code.offset(name), code.span(item.tokens.clone()), code.span(start..head_end));
        self.signature(code, start..body, name, parameters, made_name.is_some());
        self.mark_linkage(code, code.text(name), start..head_end);
        if made_name.is_some() {
            // The macro may register the function anywhere.
            self.b.def_mut(self.b.current()).flags |= Flags::ENTRY;
            self.call_by_name(code, name);
        }
        let function = self.function_body(code, body..item.tokens.end);
        match made_name {
            Some(made_name) => {
                self.bind_made(code, name, Some(function), has(code, start..name, Tok::Static));
                self.made.insert(made_name, function);
            }
            None => self.bind_linked(code.text(name), function),
        }
    }

    fn declaration(&mut self, code: Code<'_, 's>, item: &Item, record: Option<Record>, parts: &[Part]) {
        let specifiers = parts.first().map_or(0..0, |part| part.head.clone());
        let is_typedef = has(code, specifiers.clone(), Tok::Typedef);
        let is_extern = has(code, specifiers.clone(), Tok::Extern);
        let is_const = has(code, specifiers.clone(), Tok::Const);
        let span = code.span(item.tokens.clone());

        // `typedef struct { ... } Name` and `typedef struct Name { ... } Name` define one thing.
        let mut plain_names = parts.iter().filter(|part| is_typedef && !has(code, part.head.clone(), Tok::STAR));
        let own_name = plain_names.next().and_then(|part| part.declarator).map(Declarator::name);
        let own_name = own_name.filter(|&name| {
            record.is_some_and(|record| record.tag.is_none_or(|tag| code.text(tag) == code.text(name)))
        });
        if let Some(record) = record {
            let tokens = if is_typedef { item.tokens.clone() } else { item.tokens.start..code.after(record.body) };
            self.records(code, record, own_name, tokens);
        }

        let first = parts.first().and_then(|part| part.declarator).map_or(specifiers.start, Declarator::name);
        let mut unnamed = record.filter(|it| it.tag.is_none() && own_name.is_none() && code.text(it.keyword) != "enum");
        let mut base = None;
        for (index, part) in parts.iter().enumerate() {
            let kind = match part.declarator {
                None | Some(Declarator::Macro { .. }) => {
                    if let Some(maker) = part.declarator.filter(|_| self.is_header && part.value.is_empty()) {
                        self.bind_made(code, maker.name(), None, false);
                    }
                    let start = record.map_or(0, |record| code.after(record.body)).max(part.head.start);
                    // A forward declaration of a tag uses nothing.
                    if code.kind(start) != Tok::Tag || part.value.end > start + 2 {
                        self.body(code, start..part.value.end);
                    }
                    continue;
                }
                Some(declarator) if Some(declarator.name()) == own_name => continue,
                Some(_) if is_typedef => Kind::Alias,
                Some(_) if is_const && !part.value.is_empty() => Kind::Constant,
                Some(_) => Kind::Variable,
            };
            let Some(declarator) = part.declarator else { continue };
            let (name, at) = (code.text(declarator.name()), code.offset(declarator.name()));
            if !is_typedef && part.value.is_empty() {
                if self.declared.get(name).is_some_and(|declared| declared.is_defined) {
                    continue;
                }
                if is_extern || matches!(declarator, Declarator::Function { .. }) {
                    self.declare_elsewhere(name);
                    continue;
                }
            }
            let signature = match record {
                Some(record) if index == 0 => code.after(record.body)..part.head.end,
                _ => part.head.clone(),
            };
            self.open(kind, name, at, span.clone(), code.span(signature.clone()));
            match record {
                Some(Record { tag: Some(tag), .. }) => self.mention(code, tag, TAGS),
                Some(record) if index == 0 && own_name.is_none() => self.types(code, code.inside(record.body)),
                None if index > 0 => self.types(code, specifiers.start..specifiers.end.min(specifiers.start + 8)),
                _ => {}
            }
            self.types(code, signature);
            let base = *base.get_or_insert_with(|| match (unnamed.take(), own_name) {
                (Some(record), _) => self.unnamed_record(code, record),
                (None, Some(own)) => self.named_type(code, own..own + 1),
                (None, None) => self.named_type(code, specifiers.start..first),
            });
            self.filling = Self::held(code, declarator, base);
            self.b.typed(self.filling);
            if !is_typedef {
                self.mark_linkage(code, name, part.head.clone());
            }
            let dimensions =
                part.head.clone().filter(|&at| at > declarator.name() && code.kind(at) == Tok::INDEX).count();
            self.holder = Some(Filled { place: self.b.def(self.b.current()), dimensions: dimensions as i32 });
            self.body(code, part.value.clone());
            (self.filling, self.holder) = (ExprId::UNKNOWN, None);
            let value = self.b.close();
            if is_typedef { self.bind(name, Space::TYPE, value) } else { self.bind_linked(name, value) }
        }
    }

    /// Defines a record, and then those inside it, whose tags belong to the file too.
    fn records(&mut self, code: Code<'_, 's>, record: Record, typedef: Option<usize>, tokens: Range<usize>) {
        let mut pending = vec![(record, typedef, tokens)];
        while let Some((record, typedef, tokens)) = pending.pop() {
            let name = record.tag.or(typedef);
            let kind = if code.text(record.keyword) == "enum" { Kind::Enum } else { Kind::Struct };
            if let Some(name) = name {
                let signature = code.span(tokens.start..record.body);
                self.open(kind, code.text(name), code.offset(name), code.span(tokens), signature);
            }
            match kind {
                Kind::Enum => self.enumerators(code, record.body),
                _ if name.is_some() => self.fields(code, record.body),
                _ => {}
            }
            let (members, outer) = (code.inside(record.body), pending.len());
            let mut at = members.start;
            while at < members.end {
                if name.is_some() {
                    self.types(code, at..at + 1);
                }
                if let Some(inner @ Record { tag: Some(tag), .. }) = code.record_at(at) {
                    pending.push((inner, None, at..code.after(inner.body)));
                    self.mention(code, tag, TAGS);
                    at = code.after(inner.body);
                } else {
                    at += 1;
                }
            }
            pending[outer..].reverse();
            if name.is_some() {
                let value = self.b.close();
                for (name, space) in [(record.tag, TAGS), (typedef, Space::TYPE)] {
                    name.into_iter().for_each(|name| self.bind(code.text(name), space, value));
                }
            }
        }
    }

    fn define(&mut self, line: Code<'_, 's>) {
        const NAME: usize = 2;
        let (name, rest) = (line.text(NAME), NAME + 1..line.len());
        if line.kind(rest.start) == Tok::OPEN && line.touches_next(NAME) {
            let body = line.after(rest.start);
            self.open(Kind::Macro, name, line.offset(NAME), line.span(0..line.len()), line.span(0..body));
            self.b.def_mut(self.b.current()).flags |= generated::marks(line);
            for parameter in line.list(line.inside(rest.start)).filter(|parameter| !parameter.is_empty()) {
                let word = (line.kind(parameter.start) == Tok::Word).then(|| line.text(parameter.start));
                // `...` or `args...`
                let is_rest = word.is_none() || parameter.len() > 1;
                self.rest = is_rest.then(|| word.unwrap_or("__VA_ARGS__"));
                self.b.param("", ExprId::UNKNOWN, if is_rest { Passing::Rest } else { Passing::Required });
                word.into_iter().for_each(|word| self.b.declare(word, MACRO_PARAMETER));
            }
            self.body(line, body..line.len());
            self.rest = None;
            let value = self.b.close();
            self.bind(name, Space::MACRO, value);
        } else if rest.len() == 1 {
            let other = Name::of(line.text(rest.start));
            if other != Name::of(name) {
                let space = Space::VALUE | Space::TYPE;
                let alias = self.b.intern(Expr::Name { scope: DefId::FILE, name: other, space });
                self.bind(name, space, alias);
            }
        } else if rest.clone().any(|at| line.is_applied(at) && !line.is_capitals(at)) {
            // The macro has no node, so the file stands in as the user of the functions that it calls.
            self.body(line, rest);
        }
    }
}

fn has(code: Code<'_, '_>, tokens: Range<usize>, kind: Tok) -> bool {
    code.level(tokens).any(|at| code.kind(at) == kind)
}

/// What to call the function that a macro starts: `read` for `SYSCALL(read, int, fd)`, `io_read` for `TEST(io, read)`.
fn made_name(code: Code<'_, '_>, maker: usize) -> String {
    let arguments = code.inside(maker + 1);
    let word = |index| Some(arguments.start + index).filter(|&at| code.kind(at) == Tok::Word).map(|at| code.text(at));
    match (word(0), word(2)) {
        (Some(first), Some(second)) if arguments.len() == 3 => format!("{first}_{second}"),
        (Some(first), _) if matches!(code.kind(arguments.start + 1), Tok::COMMA | Tok::CLOSE) => first.to_owned(),
        _ => code.text(maker).to_owned(),
    }
}
