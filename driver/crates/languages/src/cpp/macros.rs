//! What macros declare and return.
//!
//! A macro of the file's own is expanded. A header's macro is not known when its user is read, so the header reads its
//! body once as a template: `type name() const` becomes a member `$1$` that returns the type parameter `$0$`. A use
//! keeps its arguments, and `generated` puts the two together.

use super::rewrite::rewrite;
use super::vocabulary::{MACRO_RESULT, MACRO_USES, Operation, TEMPLATES};
use super::walker::Walker;
use crate::c::expansion::{Expansion, Macro, arguments};
use crate::c::tokens::{Code, Tok};
use crate::shared::syntax::Node;
use graphify_facts::{DefId, Entry, Expr, ExprId, Head, Kind, Name, Reach, Space};
use std::ops::Range;

/// A longer macro is not read as a template, and a longer argument not as a type.
const MAX_TEMPLATE_TOKENS: usize = 400;
const MAX_ARGUMENT_BYTES: usize = 120;

/// What stands for the parameter at `index` in a template.
pub fn placeholder(index: usize) -> String {
    format!("${index}$")
}

impl<'s> Walker<'s> {
    /// Walks the declarations in `body`, with the uses of macros that were hidden between them.
    pub fn declarations(&mut self, body: Node<'_>, start: u32, end: u32) {
        for child in body.children() {
            self.macro_uses(start..child.start());
            self.expr(child);
        }
        self.macro_uses(start..end);
    }

    fn macro_uses(&mut self, within: Range<u32>) {
        while let Some((&offset, &at)) = self.hidden_uses.range(within.start..within.end.max(within.start)).next() {
            self.hidden_uses.remove(&offset);
            let tokens = at..self.code.after(at + 1);
            let is_own = self.macros.find(self.code.text(at), offset).is_some();
            let expansion = is_own.then(|| self.macros.expand(self.code, tokens.clone(), offset)).flatten();
            let is_read =
                expansion.is_some_and(|it| self.expanded_declarations(it.code().source, self.code.span(tokens)));
            if !is_read && self.b.current_kind().is_type() {
                self.keep_use(at);
            }
        }
    }

    fn expanded_declarations(&mut self, text: &str, place: Range<u32>) -> bool {
        let scope = if self.b.current_kind().is_type() { "struct" } else { "namespace" };
        let read = self.parsed(format!("{scope} _ {{ {text}; }};"), place, |walker, outer| {
            outer.field("body").into_iter().for_each(|body| walker.children(body));
        });
        read.is_some()
    }

    /// Parses text that stands for `place`, and walks its first declaration if it has no error.
    fn parsed<T>(&mut self, text: String, place: Range<u32>, walk: impl FnOnce(&mut Self, Node<'_>) -> T) -> Option<T> {
        let rewritten = rewrite(Expansion::of(text)?.code()).text;
        let tree = super::GRAMMAR.parse(&rewritten, 0).filter(|tree| tree.errors().next().is_none())?;
        let first = tree.root().first()?;
        // These go by offsets into the file.
        let outer =
            (std::mem::take(&mut self.text), std::mem::take(&mut self.makers), std::mem::take(&mut self.hidden_uses));
        self.b.pin(Some(place));
        let result = walk(self, first);
        self.b.pin(None);
        (self.text, self.makers, self.hidden_uses) = outer;
        Some(result)
    }

    /// [`Walker::parsed`] for code whose calls are not made here.
    fn parsed_for_types<T>(&mut self, text: String, at: u32, walk: impl FnOnce(&mut Self, Node<'_>) -> T) -> Option<T> {
        let (sites, outer) = (self.b.facts().sites.len(), std::mem::replace(&mut self.hides_definitions, true));
        let result = self.parsed(text, at..at, walk);
        self.hides_definitions = outer;
        self.b.drop_sites(sites);
        result
    }

    /// What a call gives that is a use of one of the file's own macros, as `ARG("x", Number)` gives a `Number`.
    pub fn expanded_value(&mut self, name: Node<'_>, call: Node<'_>) -> Option<ExprId> {
        let written = self.text.get(call.start() as usize..call.end() as usize).filter(|it| !it.contains('{'))?;
        self.macros.find(name.text(), call.start()).filter(|&defined| is_expression(defined))?;
        let written = Expansion::of(written.to_owned())?;
        let expansion = self.macros.expand(written.code(), 0..written.code().len(), call.start())?;
        let text = format!("void _() {{ return {}; }}", expansion.code().source);
        self.parsed_for_types(text, call.start(), |walker, function| Some(walker.expr(returned(function)?)))?
    }

    /// Keeps the use of another file's macro at the token `at`, in the current class.
    fn keep_use(&mut self, at: usize) {
        let (code, name) = (self.code, Name::of(self.code.text(at)));
        let given = arguments(code, at + 1);
        let texts: Vec<_> = given.iter().map(|it| self.b.keep_text(if is_word(it) { it } else { "" })).collect();
        let types: Vec<_> = given.iter().map(|it| self.argument_as_type(it, code.offset(at))).collect();
        let used = self.b.intern(Expr::Name { scope: DefId::FILE, name, space: Space::MACRO });
        let operands = [used, self.b.tuple(&texts), self.b.tuple(&types)];
        let expansion = self.b.op(Operation::Expansion, &operands);
        self.b.bind(Entry { reach: Reach::Nowhere, ..self.b.entry(MACRO_USES, Space::VALUE, expansion) });
    }

    fn argument_as_type(&mut self, argument: &str, at: u32) -> ExprId {
        if argument.len() > MAX_ARGUMENT_BYTES || argument.contains(['(', '"', '{']) {
            return ExprId::UNKNOWN;
        }
        let ty = self.parsed_for_types(format!("using _ = {argument};"), at, |walker, alias| walker.type_field(alias));
        ty.unwrap_or_default()
    }

    /// Reads one of a header's macros as a template: as members of a class, or as the result of a function.
    pub fn template(&mut self, defined: Macro<'_>, at: u32) {
        let placeholders: Vec<_> = (0..defined.parameters().count()).map(placeholder).collect();
        let (code, body) = defined.body();
        if body.is_empty() || body.len() > MAX_TEMPLATE_TOKENS {
            return;
        }
        let is_value = is_expression(defined);
        if !is_value && is_statement(code, body.start) {
            return;
        }
        let text = match (is_value, defined.apply(&placeholders)) {
            (true, value) => format!("struct _ {{ auto {MACRO_RESULT}() {{ return {value}; }} }};"),
            (false, members) => format!("struct _ {{ {members}; }};"),
        };
        let template = self.parsed_for_types(text, at, |walker, class| {
            let body = class.field("body")?;
            walker.b.open(Head::anonymous(Kind::Struct, at));
            walker.template_names(body, &placeholders, is_value);
            walker.children(body);
            Some(walker.b.close())
        });
        if let Some(template) = template.flatten() {
            let entry = self.b.entry(TEMPLATES.child(Name::of(defined.name())), Space::TYPE, template);
            self.b.bind(Entry { reach: Reach::Nowhere, ..entry });
        }
    }

    /// Makes a type parameter of each plain type's name in a template, since it means what it means at the use.
    fn template_names(&mut self, body: Node<'_>, placeholders: &[String], are_values: bool) {
        let mut types: Vec<&str> = placeholders.iter().map(String::as_str).collect();
        let mut pending = vec![body];
        while let Some(node) = pending.pop() {
            let is_plain_type = |child: &Node<'_>| {
                child.kind() == "type_identifier" && !matches!(node.kind(), "qualified_identifier" | "template_type")
            };
            types.extend(node.children().filter(is_plain_type).map(Node::text));
            if node.kind().ends_with("identifier") && node.text().contains('$') {
                self.b.keep_text(node.text());
            }
            pending.extend(node.children());
        }
        types.sort_unstable();
        types.dedup();
        for name in types {
            self.b.keep_text(name);
            self.b.open_type_param(name, 0);
            let parameter = self.b.close();
            if are_values && placeholders.iter().any(|it| it == name) {
                let value = self.b.instance(parameter, &[]);
                self.b.declare(name, value);
            }
        }
    }
}

fn is_word(text: &str) -> bool {
    text.chars().all(crate::shared::rewrite::is_word_char)
}

/// Whether a macro's body is no declaration and no statement, to judge by its first words and its marks.
fn is_expression(defined: Macro<'_>) -> bool {
    let (code, body) = defined.body();
    let is_declaration = code.kind(body.start).is_specifier()
        || (code.kind(body.start), code.kind(body.start + 1)) == (Tok::Word, Tok::Word)
            && code.text(body.start) != "new";
    !body.is_empty()
        && !is_declaration
        && !code.kind(body.start).is_statement_keyword()
        && body.clone().all(|at| !matches!(code.kind(at), Tok::SEMICOLON | Tok::BLOCK))
}

fn is_statement(code: Code<'_, '_>, first: usize) -> bool {
    code.kind(first).is_statement_keyword() || matches!(code.kind(first), Tok::BLOCK | Tok::OPEN)
}

/// The value in `void _() { return value; }`.
fn returned(function: Node<'_>) -> Option<Node<'_>> {
    function.field("body")?.first()?.first()
}
