//! The fields of structs and unions, and the members of enums.

use super::declarators::Declarator;
use super::items::Record;
use super::tokens::{Code, Tok};
use super::vocabulary::FIELDS;
use super::walker::Walker;
use graphify_facts::{Entry, ExprId, Head, Kind, Reach, Space};
use std::ops::Range;

impl<'s> Walker<'s> {
    /// Defines the members of an enum. They belong to the file, wherever the enum stands.
    pub(super) fn enumerators(&mut self, code: Code<'_, 's>, body: usize) {
        for tokens in code.list(code.inside(body)) {
            let name = tokens.start;
            if code.kind(name) != Tok::Word || code.is_applied(name) {
                self.body(code, tokens);
                continue;
            }
            let span = code.span(tokens.clone());
            let head = Head::new(Kind::Constant, code.text(name), code.offset(name), span.clone());
            self.b.open(head.signature(span).reach(Reach::Nowhere));
            self.body(code, name + 1..tokens.end);
            let value = self.b.close();
            self.bind(code.text(name), Space::VALUE, value);
        }
    }

    /// Defines the fields between the braces at `body`, in the current definition.
    pub(super) fn fields(&mut self, code: Code<'_, 's>, body: usize) {
        if !self.b.descend(code.offset(body)) {
            return;
        }
        let mut start = body + 1;
        for end in code.level(code.inside(body)).filter(|&at| code.kind(at) == Tok::SEMICOLON) {
            self.field_declaration(code, start..end);
            start = end + 1;
        }
        self.b.ascend();
    }

    fn field_declaration(&mut self, code: Code<'_, 's>, tokens: Range<usize>) {
        let parts: Vec<_> = code.declarators(tokens.clone()).collect();
        let mut unnamed = code.level(tokens.clone()).find_map(|at| code.record_at(at)).filter(|it| it.tag.is_none());
        if let Some(Record { body, .. }) = unnamed.take_if(|it| code.text(it.keyword) == "enum") {
            self.enumerators(code, body);
        }
        let Some(first) = parts.first().and_then(|part| part.declarator) else {
            // The fields of `union { int whole; float part; };` are those of the struct around it.
            return unnamed.into_iter().for_each(|record| self.fields(code, record.body));
        };
        let mut base = self.named_type(code, tokens.start..first.name());
        for part in parts {
            let Some(declarator @ Declarator::Object { name }) = part.declarator else { continue };
            let signature = code.span(if unnamed.is_some() { name..part.head.end } else { part.head });
            let head = Head::new(Kind::Field, code.text(name), code.offset(name), code.span(tokens.clone()));
            self.b.open(head.signature(signature));
            if let Some(record) = unnamed.take() {
                base = self.unnamed_record(code, record);
            }
            self.b.typed(Self::held(code, declarator, base));
            let field = self.b.close();
            self.b.bind(Entry { reach: Reach::Nowhere, ..self.b.entry(FIELDS, Space::FIELD, field) });
        }
    }

    /// A value of `struct { ... }`. Its fields are listed under the variable or field that is being defined.
    pub(super) fn unnamed_record(&mut self, code: Code<'_, 's>, record: Record) -> ExprId {
        self.b.open(Head::anonymous(Kind::Struct, code.offset(record.keyword)));
        self.fields(code, record.body);
        let class = self.b.close();
        self.b.instance(class, &[])
    }
}
