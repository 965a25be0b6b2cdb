//! Finds the calls, references and local variables in bodies and initialisers, in one pass from left to right.

use super::declarators::{Brackets, Declarator};
use super::pointers::Bracket;
use super::tokens::{Code, Tok};
use super::vocabulary::{CALLABLE, CAPITALS, FAMILY, Operation, TAGS};
use super::walker::Walker;
use graphify_facts::{Arg, DefId, Expr, ExprId, Kind, Name, Relation, Space};
use std::ops::Range;

/// How many tokens of a local declaration are searched for names, not counting those in brackets.
const MAX_DECLARATION: usize = 500;
/// What a macro's parameter holds, which tells it from a variable.
pub(super) const MACRO_PARAMETER: ExprId = ExprId::NOTHING;

impl<'s> Walker<'s> {
    pub(super) fn body(&mut self, code: Code<'_, 's>, tokens: Range<usize>) {
        // Where the scopes end that `for` loops and blocks have opened, and the names that local prototypes declare.
        let (mut scopes, mut prototypes) = (Vec::new(), Vec::new());
        let (mut at, outermost) = (tokens.start, self.filling);
        self.brackets.clear();
        while at < tokens.end.min(code.len()) {
            while let Some((_, around)) = scopes.pop_if(|&mut (end, _)| end <= at) {
                self.filling = around;
                self.b.close_block();
            }
            let starts_loop = code.before(at) == Tok::OPEN && code.before(at - 1) == Tok::For;
            let starts_statement = matches!(code.before(at), Tok::BLOCK | Tok::BLOCK_END | Tok::SEMICOLON);
            if (starts_loop || starts_statement) && self.b.in_body() && starts_declaration(code, at) {
                if starts_loop {
                    scopes.push((statement_end(code, code.after(at - 1)), self.filling));
                    self.b.open_block();
                }
                prototypes = self.locals(code, at);
            }
            match code.kind(at) {
                Tok::BLOCK => {
                    scopes.push((code.after(at), self.filling));
                    // The braces of a global variable's value fill that variable.
                    if at != tokens.start + 1 || !self.filling.is_known() {
                        self.filling = self.filled_by(code, at);
                    }
                    let filled = self.filled(code, at);
                    self.brackets.push(Bracket { at, commas: 0, filled });
                    self.b.open_block();
                }
                Tok::Attribute if code.kind(at + 1) == Tok::OPEN && !code.text(at).contains("asm") => {
                    // Only `cleanup(function)` names anything.
                    let attributes = code.inside(at + 1);
                    for cleanup in attributes.clone().filter(|&at| code.text(at).trim_matches('_') == "cleanup") {
                        self.mention(code, cleanup + 2, Space::VALUE);
                    }
                    at = attributes.end;
                }
                Tok::Word if prototypes.contains(&at) => at = code.after(at + 1) - 1,
                Tok::Word => self.word(code, at),
                Tok::OPEN => {
                    self.call_of_element(code, at);
                    self.brackets.push(Bracket { at, commas: 0, filled: None });
                }
                Tok::CLOSE | Tok::BLOCK_END => _ = self.brackets.pop(),
                Tok::COMMA => self.brackets.last_mut().into_iter().for_each(|open| open.commas += 1),
                _ => {}
            }
            at += 1;
        }
        scopes.iter().for_each(|_| self.b.close_block());
        self.filling = outermost;
    }

    /// Declares the variables of the declaration at `start`. Gives the names of the functions that it declares.
    fn locals(&mut self, code: Code<'_, 's>, start: usize) -> Vec<usize> {
        let ends = |&at: &usize| matches!(code.kind(at), Tok::SEMICOLON | Tok::End) || code.kind(at).closes();
        let end = code.level(start..usize::MAX).take(MAX_DECLARATION).find(ends).unwrap_or(start);
        let is_extern = code.kind(start) == Tok::Extern;
        let mut prototypes = Vec::new();
        self.types(code, start..start + 1);
        let mut base = None;
        for part in code.declarators(start..end) {
            match part.declarator {
                Some(Declarator::Object { name }) if is_extern => self.declare_elsewhere(code.text(name)),
                Some(declarator @ Declarator::Object { name })
                    if !code.level(part.head).any(|at| is_statement(code, at)) =>
                {
                    let base = *base.get_or_insert_with(|| self.named_type(code, start..name));
                    self.b.declare(code.text(name), Self::held(code, declarator, base));
                }
                Some(Declarator::Function { name, parameters }) if is_prototype(code, start, name, parameters) => {
                    self.declare_elsewhere(code.text(name));
                    prototypes.push(name);
                }
                _ => {}
            }
        }
        prototypes
    }

    fn word(&mut self, code: Code<'_, 's>, at: usize) {
        let (text, before, next) = (code.text(at), code.before(at), code.kind(at + 1));
        // The first token of `(*callee)` or `(owner->callee)`, if arguments follow that.
        let wrapped = (next == Tok::CLOSE && code.kind(at + 2) == Tok::OPEN).then(|| code.partner(at + 1) + 1);
        let wrapped = wrapped.filter(|&first| {
            let outside = code.before(first.saturating_sub(1));
            matches!(outside, Tok::Mark(_) | Tok::Other)
                || matches!(code.text(first.wrapping_sub(2)), "return" | "else")
        });
        let arguments = if next == Tok::OPEN { at + 1 } else { at + 2 };
        match before {
            Tok::Tag => self.mention(code, at, TAGS),
            Tok::Access if next == Tok::OPEN || wrapped.is_some() => {
                let field = self.field(code, at);
                self.call(field, code, at, arguments);
                self.indirect_call(field, code.offset(at));
            }
            Tok::Access if next != Tok::Paste => {
                let field = self.field(code, at);
                self.use_once(field, code.offset(at));
            }
            Tok::Paste if next == Tok::OPEN => self.call(ExprId::UNKNOWN, code, at, arguments),
            Tok::Access | Tok::Paste | Tok::Goto | Tok::HASH => {}
            _ if next == Tok::Paste => {}
            _ if next == Tok::COLON && matches!(before, Tok::SEMICOLON | Tok::BLOCK | Tok::BLOCK_END) => {}
            _ if next == Tok::OPEN && is_pointer_type(code, at + 1) => self.mention(code, at, Space::TYPE),
            // The head of the function, as another `#if` branch spells it.
            Tok::Type if next == Tok::OPEN && !code.is_capitals(at) => {}
            _ if next == Tok::OPEN && code.text(at.wrapping_sub(1)) == "::" => self.qualified_call(code, at),
            _ if next == Tok::OPEN => self.call_by_name(code, at),
            Tok::STAR if wrapped.is_some_and(|first| first + 1 == at) => self.call_by_name(code, at),
            // `(name)(x)` is a cast unless the name is known to be a function's.
            _ if wrapped == Some(at) && self.declared.get(text).is_some_and(|declared| declared.is_function) => {
                let function = self.look_up(text, Space::VALUE);
                self.call(function, code, at, arguments);
            }
            _ if self.b.is_local(text) => {
                if !self.callbacks.is_empty() {
                    self.function_value(code, at);
                }
            }
            _ if code.is_capitals(at) && !self.declared.contains_key(text) => {
                let named = self.look_up(text, CAPITALS);
                self.use_once(named, code.offset(at));
            }
            _ => {
                self.mention(code, at, Space::VALUE | Space::TYPE);
                self.function_value(code, at);
            }
        }
    }

    /// Marks `table[i](..)` or `(*table[i])(..)`, if the brackets at `open` are the arguments of that.
    fn call_of_element(&mut self, code: Code<'_, 's>, open: usize) {
        let last = match (code.before(open), code.before(open.wrapping_sub(1))) {
            (Tok::INDEX_END, _) => open - 1,
            // `void (*table[4])(void)` declares one.
            (Tok::CLOSE, Tok::INDEX_END)
                if matches!(code.before(code.partner(open - 1)), Tok::Control | Tok::Mark(_))
                    && code.before(code.partner(open - 1)) != Tok::STAR =>
            {
                open - 2
            }
            _ => return,
        };
        let table = self.field(code, last);
        let is_named = matches!(self.b.expr(table), Expr::Name { .. } | Expr::Member { .. });
        let table = if is_named { table } else { ExprId::UNKNOWN };
        self.call(table, code, open, open);
        self.indirect_call(table, code.offset(open));
    }

    pub(super) fn call_by_name(&mut self, code: Code<'_, 's>, at: usize) {
        let text = code.text(at);
        let callee = if !self.b.is_local(text) {
            // A macro is not expanded inside itself.
            let around = self.b.facts().def(self.b.current());
            let is_itself = around.kind == Kind::Macro && around.name == Name::of(text);
            self.look_up(text, if is_itself { Space::VALUE } else { CALLABLE })
        } else if self.b.name(text, Space::VALUE) == MACRO_PARAMETER {
            ExprId::UNKNOWN
        } else {
            self.calls_variable(text);
            // A variable hides a function, but not a macro.
            let namesake = self.look_up(text, Space::MACRO);
            self.b.op(Operation::OrElse, &[namesake, ExprId::UNKNOWN])
        };
        self.call(callee, code, at, if code.is_applied(at) { at + 1 } else { at + 2 });
    }

    /// `a::b::name(..)`, in a macro of C++. Its arguments are not read, so they may be any.
    fn qualified_call(&mut self, code: Code<'_, 's>, at: usize) {
        let qualifier =
            |&name: &usize| name.checked_sub(2).filter(|&at| code.kind(at) == Tok::Word && code.text(at + 1) == "::");
        let first = std::iter::successors(Some(at), qualifier).last().unwrap_or(at);
        let is_dependent = self.b.is_local(code.text(first))
            || (code.text(first.wrapping_sub(1)) == "::"
                && matches!(code.kind(first.wrapping_sub(2)), Tok::Mark(b'>') | Tok::CLOSE)
                && code.touches_next(first - 2));
        let root = if is_dependent { ExprId::UNKNOWN } else { self.b.intern(Expr::Namespace(FAMILY)) };
        let callee = (first..=at).step_by(2).fold(root, |owner, part| {
            self.b.member(owner, code.text(part), if part == at { Space::ALL } else { Space::TYPE })
        });
        self.b.call(callee, &[Arg { label: Name::SPREAD, value: ExprId::UNKNOWN }], code.offset(at));
    }

    /// Marks the call of the name at `at`, whose arguments open at `open`.
    fn call(&mut self, callee: ExprId, code: Code<'_, 's>, at: usize, open: usize) {
        let call = self.application(callee, code, open);
        self.b.site(Relation::Calls, call, code.offset(at));
    }

    /// Of the arguments only their number is kept, if it is known, so most calls of one callee share an expression.
    pub(super) fn application(&mut self, callee: ExprId, code: Code<'_, 's>, open: usize) -> ExprId {
        let inside = code.inside(open);
        // `log(__VA_ARGS__)` gives any number.
        let is_spread = self.rest.is_some_and(|rest| code.level(inside.clone()).any(|at| code.text(at) == rest));
        let count = (!is_spread).then(|| if inside.is_empty() { 0 } else { code.list(inside).count() });
        *self.calls.entry((callee, count)).or_insert_with(|| {
            let any = Arg { label: if is_spread { Name::SPREAD } else { Name::NONE }, value: ExprId::UNKNOWN };
            self.b.invoke(callee, &vec![any; count.unwrap_or(1)])
        })
    }

    fn use_once(&mut self, named: ExprId, at: u32) {
        if self.used.insert((self.b.current(), named)) {
            self.b.site(Relation::References, named, at);
        }
    }

    pub(super) fn look_up(&mut self, text: &str, space: Space) -> ExprId {
        self.b.intern(Expr::Name { scope: DefId::FILE, name: Name::of(text), space })
    }

    pub(super) fn mention(&mut self, code: Code<'_, 's>, at: usize, space: Space) {
        if code.kind(at) == Tok::Word && (space == TAGS || !self.b.is_local(code.text(at))) {
            let mut named = self.look_up(code.text(at), space);
            if let Some(&made) = self.made.get(code.text(at)).filter(|_| space.meets(Space::VALUE)) {
                named = self.b.op(Operation::OrElse, &[named, made]);
            }
            self.b.reference(named, code.offset(at));
        }
    }

    /// Marks the types that declarations use.
    pub(super) fn types(&mut self, code: Code<'_, 's>, tokens: Range<usize>) {
        for at in tokens.filter(|&at| code.kind(at) == Tok::Word) {
            match code.kind(at + 1) {
                _ if code.before(at) == Tok::Tag => self.mention(code, at, TAGS),
                Tok::Word | Tok::STAR | Tok::Const | Tok::Qualifier => self.mention(code, at, Space::TYPE),
                Tok::OPEN if code.kind(at + 2) == Tok::STAR => self.mention(code, at, Space::TYPE),
                _ => {}
            }
        }
    }
}

fn starts_declaration(code: Code<'_, '_>, at: usize) -> bool {
    match (code.kind(at), code.kind(at + 1)) {
        (Tok::Word, Tok::Word | Tok::STAR) => true,
        (Tok::Word, Tok::OPEN) => is_pointer_type(code, at + 1),
        (Tok::Word, next) => next.is_specifier(),
        (first, _) => first.is_specifier(),
    }
}

/// Whether the statement at `start` is a prototype. `LOCK work();` is a macro without a semicolon, and then a call.
fn is_prototype(code: Code<'_, '_>, start: usize, name: usize, parameters: usize) -> bool {
    let has_type =
        code.kind(start).is_specifier() || code.before(name) == Tok::STAR || code.kind(parameters + 1).is_specifier();
    has_type && code.brackets(parameters) == Brackets::Parameters && !code.is_capitals(name)
}

/// Whether a token shows that what began like a declaration is a statement after a macro.
fn is_statement(code: Code<'_, '_>, at: usize) -> bool {
    code.kind(at).is_statement_keyword() || matches!(code.kind(at), Tok::Access | Tok::Other)
}

/// Whether these are the first brackets of `(*name)(int)` or `(*)(int)`.
fn is_pointer_type(code: Code<'_, '_>, open: usize) -> bool {
    code.kind(open + 1) == Tok::STAR && code.kind(code.after(open)) == Tok::OPEN
}

/// Where the body of a loop ends, near enough for the scope of the loop's variables.
fn statement_end(code: Code<'_, '_>, start: usize) -> usize {
    let mut ahead = code.level(start..code.len()).take(MAX_DECLARATION);
    let last = ahead.find(|&at| matches!(code.kind(at), Tok::SEMICOLON | Tok::BLOCK | Tok::BLOCK_END));
    last.map_or(start, |last| code.after(last))
}
