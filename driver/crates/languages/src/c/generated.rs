//! What a macro declares at the top of a file.
//!
//! A macro of the file's own is expanded, and what it declares stands on the line of its use. A header's macro is not
//! known yet, so `VERB(blink) { ... }` is bound to `blink` on condition that `VERB` turns out to name a function after
//! its first argument.

use super::declarators::Declarator;
use super::expansion::{Expansion, Macro, Macros};
use super::items::{self, Item, Shape};
use super::tokens::{Code, Tok};
use super::vocabulary::{FAMILY, NAMES_FUNCTION, NAMES_STATIC, Operation};
use super::walker::Walker;
use graphify_facts::{ExprId, Flags, Name, Space};
use graphify_resolve::{Evaluator, Ty, Unit};
use std::ops::Range;

/// What one item expands to. Of a function, only the head is expanded, and given an empty body.
pub(super) struct Generated {
    /// The item's place among those of the file.
    pub item: usize,
    pub expansion: Expansion,
    pub items: Vec<Item>,
}

pub(super) fn expand_items(code: Code<'_, '_>, items: &[Item], macros: &Macros<'_>) -> Vec<Generated> {
    let expand = |(index, item): (usize, &Item)| {
        let (maker, end) = match &item.shape {
            &Shape::Function { declarator: Declarator::Macro { name }, body } => (name, body),
            Shape::Declaration { parts, .. } if let Some(Declarator::Macro { name }) = parts.first()?.declarator => {
                (name, item.tokens.end)
            }
            Shape::Loose if code.is_applied(item.tokens.start) => (item.tokens.start, item.tokens.end),
            _ => return None,
        };
        macros.find(code.text(maker), code.offset(maker))?;
        let mut expansion = macros.expand(code, item.tokens.start..end, code.offset(maker))?;
        if end < item.tokens.end {
            expansion = Expansion::of([expansion.code().source, "{}"].concat())?;
        }
        let (items, lost) = items::split(expansion.code());
        lost.is_empty().then_some(Generated { item: index, expansion, items })
    };
    items.iter().enumerate().filter_map(expand).collect()
}

/// The marks of a macro that is the head of a function named by its first argument: `int name(int times)`.
pub(super) fn marks(line: Code<'_, '_>) -> Flags {
    let Some((defined, (first, _))) = Macro::of(line).and_then(|it| Some((it, it.parameters().next()?))) else {
        return Flags::NONE;
    };
    let (_, body) = defined.body();
    let is_head = line.before(body.end) == Tok::CLOSE
        && line.level(body.clone()).all(|at| !matches!(line.kind(at), Tok::BLOCK | Tok::SEMICOLON | Tok::Paste));
    match is_head.then(|| line.declarator(body.clone(), false)) {
        Some(Some(Declarator::Function { name, .. })) if line.text(name) == first => {
            NAMES_FUNCTION | NAMES_STATIC.when(line.level(body).any(|at| line.kind(at) == Tok::Static))
        }
        _ => Flags::NONE,
    }
}

impl<'s> Walker<'s> {
    /// Reads what the item at `place` expands to.
    pub(super) fn generated(&mut self, code: Code<'_, 's>, items: &[Item], place: Range<u32>) {
        self.b.pin(Some(place));
        items.iter().for_each(|item| self.item(code, item));
        self.b.pin(None);
    }

    /// Binds the first argument of the macro at `maker` to `function`, or declares it if there is none.
    pub(super) fn bind_made(&mut self, code: Code<'_, 's>, maker: usize, function: Option<ExprId>, is_static: bool) {
        let first = maker + 2;
        if code.kind(first) != Tok::Word || !matches!(code.kind(first + 1), Tok::COMMA | Tok::CLOSE) {
            return;
        }
        let operands = [self.look_up(code.text(maker), Space::MACRO), function.unwrap_or(ExprId::NOTHING)];
        let made = self.b.op(Operation::Made, &operands);
        self.bind(code.text(first), Space::VALUE, made);
        if function.is_some() && !is_static {
            let linked = self.b.op(Operation::MadeGlobal, &operands);
            self.b.publish(FAMILY, Name::of(code.text(first)), Space::VALUE, linked);
        }
    }
}

/// The function that a macro has made, a library's value for its prototype, or nothing if it makes none of that name.
pub(super) fn made<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, operands: &[ExprId], must_be_global: bool) -> Ty<'a> {
    let &[maker, function] = operands else { return Ty::Nothing };
    let names_function = |twin: &Ty<'a>| match twin {
        Ty::Defs([first, ..]) => first.decl.has(NAMES_FUNCTION) && !(must_be_global && first.decl.has(NAMES_STATIC)),
        _ => false,
    };
    match ev.apart(|| ev.find(unit, maker)).is_some_and(|found| found.alternatives().iter().all(names_function)) {
        true if function == ExprId::NOTHING => Ty::OUTSIDE,
        true => ev.value(unit, function),
        false => Ty::Nothing,
    }
}
