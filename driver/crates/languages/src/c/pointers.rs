//! Finds where functions are used as values: stored in a field, a table or a variable, or passed to another function.
//!
//! Each such place is a hidden definition, of which `dispatch` makes edges.

use super::tokens::{Code, Tok};
use super::vocabulary::{CALLABLE, INDIRECT_CALL, Operation, SINKS, STORE, STORED};
use super::walker::Walker;
use graphify_facts::{Builder, Entry, Expr, ExprId, Flags, Head, Kind, Name, Reach, Space};

/// How the names of types for pointers to functions end, in lower case.
const CALLBACK_TYPES: [&str; 9] = ["fn", "func", "function", "fun", "cb", "callback", "handler", "proc", "hook"];

/// A bracket that is open.
#[derive(Clone, Copy)]
pub(super) struct Bracket {
    pub at: usize,
    pub commas: u32,
    /// For the braces of an initialiser.
    pub filled: Option<Filled>,
}

#[derive(Clone, Copy)]
pub(super) struct Filled {
    /// The variable or field.
    pub place: ExprId,
    /// How many more braces open before those of one element. It is negative inside an element's own fields.
    pub dimensions: i32,
}

/// Whether the parameter that is declared by `name`, after its type, may hold a function.
pub(super) fn is_callback(code: Code<'_, '_>, name: usize) -> bool {
    let ty = code.text(name.wrapping_sub(1)).trim_end_matches("_t").as_bytes();
    let ends_with =
        |end: &&str| ty.len() >= end.len() && ty[ty.len() - end.len()..].eq_ignore_ascii_case(end.as_bytes());
    (code.kind(name + 1), code.kind(name + 2)) == (Tok::CLOSE, Tok::OPEN) || CALLBACK_TYPES.iter().any(ends_with)
}

/// A position among arguments or fields, as a name.
pub(super) fn position(index: u32) -> Name {
    Name(index.into())
}

impl<'s> Walker<'s> {
    /// What the braces that open at `at` fill, if they are an initialiser.
    pub(super) fn filled(&mut self, code: Code<'_, 's>, at: usize) -> Option<Filled> {
        let outer = self.brackets.last().and_then(|outer| outer.filled);
        let element = outer.map(|outer| Filled { dimensions: outer.dimensions - 1, ..outer });
        match (code.before(at), code.before(at.wrapping_sub(1))) {
            (Tok::ASSIGN, _) if self.brackets.is_empty() && self.holder.is_some() => self.holder,
            (Tok::BLOCK | Tok::COMMA, _) => element,
            // `[READ] = { ... }`
            (Tok::ASSIGN, Tok::INDEX_END) if outer.is_some() => element,
            (Tok::ASSIGN, last) => {
                let is_field = code.before(at.wrapping_sub(2)) == Tok::Access;
                let place = if is_field { self.field(code, at - 2) } else { ExprId::UNKNOWN };
                Some(Filled { place, dimensions: i32::from(last == Tok::INDEX_END) })
            }
            _ => None,
        }
    }

    /// Notes where the word at `at` goes, if it stands alone and may be a function.
    pub(super) fn function_value(&mut self, code: Code<'_, 's>, at: usize) {
        if !matches!(code.kind(at + 1), Tok::COMMA | Tok::SEMICOLON | Tok::BLOCK_END | Tok::CLOSE | Tok::End) {
            return;
        }
        let (text, has_address) = (code.text(at), code.before(at) == Tok::Mark(b'&'));
        let mut start = at - usize::from(has_address);
        if code.before(start) == Tok::CLOSE {
            start = code.partner(start - 1);
        }
        if self.b.is_local(text) {
            if let Some(parameter) = self.callback(text)
                && let Some(sink) = self.sink(code, start)
            {
                self.add_sink(parameter, sink);
            }
            return;
        }
        let is_argument = self.brackets.last().is_some_and(|open| code.kind(open.at) == Tok::OPEN);
        let may_be_function = match self.declared.get(text) {
            Some(declared) => declared.is_function,
            // `lock(&table_lock)`
            None if has_address && is_argument => false,
            None => !matches!(text, "true" | "false"),
        };
        if may_be_function
            && self.b.current_kind() != Kind::Macro
            && let Some(sink) = self.sink(code, start)
        {
            let function = self.look_up(text, Space::VALUE);
            store(&mut self.b, sink, function, code.offset(at));
        }
    }

    /// What takes the value that starts at `start`.
    fn sink(&mut self, code: Code<'_, 's>, start: usize) -> Option<ExprId> {
        let open = self.brackets.last().copied();
        let filled = open.and_then(|open| open.filled);
        let sink = match code.before(start) {
            Tok::ASSIGN if open.is_none() && self.holder.is_some() => self.holder?.place,
            Tok::ASSIGN if filled.is_some() && is_index_designator(code, start.wrapping_sub(2)) => filled?.place,
            Tok::ASSIGN => self.field(code, start.wrapping_sub(2)),
            Tok::BLOCK | Tok::COMMA if filled.is_some() => self.slot(code, open?, filled?)?,
            Tok::OPEN | Tok::COMMA => {
                let name = open.filter(|open| code.kind(open.at) == Tok::OPEN)?.at.checked_sub(1)?;
                if code.kind(name) != Tok::Word || code.before(name) == Tok::Access || code.is_capitals(name) {
                    return None;
                }
                let operands =
                    [self.look_up(code.text(name), CALLABLE), self.b.intern(Expr::Str(position(open?.commas)))];
                self.b.op(Operation::Argument, &operands)
            }
            _ => return None,
        };
        matches!(self.b.expr(sink), Expr::Name { .. } | Expr::Member { .. } | Expr::Def(_) | Expr::Op { .. })
            .then_some(sink)
    }

    /// Where an element without a designator goes: to a table, or to the field at its position.
    fn slot(&mut self, code: Code<'_, 's>, open: Bracket, filled: Filled) -> Option<ExprId> {
        if filled.dimensions != 0 {
            return (filled.dimensions == 1).then_some(filled.place);
        }
        // A designator, an `#if` or a macro such as `HEAD_INIT(0)` shifts the positions after it.
        let earlier = code.list(code.inside(open.at)).take(open.commas as usize + 1).take(MAX_FIELDS);
        let mut starts = earlier.map(|element| element.start);
        let is_shifted = starts.any(|at| {
            let is_macro = code.is_applied(at) && code.is_capitals(at) && code.kind(code.after(at + 1)) != Tok::COMMA;
            code.kind(at) == Tok::Access || is_macro || follows_directive(code, at)
        });
        let operands = [filled.place, self.filling, self.b.intern(Expr::Str(position(open.commas)))];
        (!is_shifted && (open.commas as usize) < MAX_FIELDS).then(|| self.b.op(Operation::Slot, &operands))
    }

    /// The position of the current function's parameter `name`, if that may hold a function.
    fn callback(&self, name: &str) -> Option<u32> {
        self.callbacks.iter().find(|&&(parameter, _)| parameter == name).map(|&(_, index)| index)
    }

    /// Notes that the current function calls the variable `name`, if that is one of its parameters.
    pub(super) fn calls_variable(&mut self, name: &str) {
        let Some(index) = self.parameters.iter().position(|&parameter| parameter == name) else { return };
        let itself = self.b.def(self.b.current());
        self.add_sink(index as u32, itself);
    }

    fn add_sink(&mut self, parameter: u32, sink: ExprId) {
        let entry = self.b.entry(SINKS.child(position(parameter)), Space::VALUE, sink);
        self.b.bind(Entry { reach: Reach::Nowhere, ..entry });
    }

    /// Notes a call through a field or a table.
    pub(super) fn indirect_call(&mut self, callee: ExprId, at: u32) {
        if callee.is_known() && self.b.current_kind() == Kind::Function {
            mark(&mut self.b, INDIRECT_CALL, callee, ExprId::UNKNOWN, at);
        }
    }
}

/// How many fields of a struct can be filled by position.
const MAX_FIELDS: usize = 128;

/// Whether the `[READ]` of `{ [READ] = read_file }` ends at `last`.
fn is_index_designator(code: Code<'_, '_>, last: usize) -> bool {
    code.kind(last) == Tok::INDEX_END && matches!(code.before(code.partner(last)), Tok::BLOCK | Tok::COMMA)
}

fn follows_directive(code: Code<'_, '_>, at: usize) -> bool {
    let gap = code.span(at - 1..at).end as usize..code.offset(at) as usize;
    code.breaks(at) > 1 && code.source.get(gap).is_some_and(|gap| gap.contains("#el") || gap.contains("# el"))
}

/// Records that `function` goes to `sink`, and lets a call through a field or variable of that name find it.
pub(crate) fn store(b: &mut Builder<'_>, sink: ExprId, function: ExprId, at: u32) {
    let record = mark(b, STORE, sink, function, at);
    let facts = b.facts();
    let named = facts.operands(sink, Operation::Slot).and_then(|slot| slot.get(1).copied()).unwrap_or(sink);
    let name = match facts.expr(named) {
        Expr::Def(variable) => Some(facts.def(variable).name),
        _ => facts.written_name(named).map(|(name, _)| name),
    };
    if let Some(name) = name {
        b.publish(STORED, name, Space::VALUE, record);
    }
}

fn mark(b: &mut Builder<'_>, flag: Flags, place: ExprId, function: ExprId, at: u32) -> ExprId {
    let id = b.open(Head::anonymous(Kind::Variable, at).flags(flag));
    b.typed(place);
    b.def_mut(id).inferred = function;
    b.close()
}
