//! The tokens that the grammar has no rule for, and what it is given in their place.

use crate::c::tokens::{Code, Tok};

/// How many tokens the name of a module may have.
const MAX_MODULE_NAME: usize = 32;

/// The text that stands for the tokens from `at` on, which is no longer than they are, and where they end.
///
/// `bracket` is the innermost one that is open, and `in_code` says whether statements can stand here.
pub(super) fn rewritten(code: Code<'_, '_>, at: usize, bracket: usize, in_code: bool) -> Option<(&'static str, usize)> {
    let (in_list, callee) = (code.kind(bracket) == Tok::OPEN, bracket.wrapping_sub(1));
    match (code.before(at), code.kind(at)) {
        _ if let Some(end) = unreadable(code, at) => Some(("", end)),
        // A default argument in braces.
        (Tok::ASSIGN, Tok::BLOCK) if in_list && !in_code => Some(("0", code.after(at))),
        // `a.operator==(b)`
        (Tok::Access, Tok::Word) if code.text(at) == "operator" => {
            (at + 2..at + 5).find(|&end| code.kind(end) == Tok::OPEN).map(|end| ("operator_", end))
        }
        // An explicit object parameter.
        (Tok::OPEN, Tok::Word) if !in_code && code.text(at) == "this" => {
            matches!(code.kind(at + 1), Tok::Word | Tok::Const).then_some(("", at + 1))
        }
        (_, Tok::Word) if code.kind(bracket) == Tok::End || (!in_code && code.text(at) == "export") => {
            Some(("", module_syntax(code, at)?))
        }
        _ if !in_code => None,
        (_, Tok::Word) if is_foreach(code, at) => Some(("for", at + 1)),
        (_, Tok::COMMA) if in_list && is_foreach(code, callee) => Some((":", at + 1)),
        // Qt's macros name a method by its signature, and do not call it. Only the class's own can be looked up.
        (Tok::Word, Tok::OPEN) if is_own_slot(code, callee) => Some(("", code.after(at))),
        (Tok::OPEN, Tok::Word) if matches!(code.text(callee), "SIGNAL" | "SLOT") && code.is_applied(at) => {
            (!is_own_slot(code, callee)).then(|| ("0", code.partner(bracket)))
        }
        (Tok::OPEN | Tok::COMMA, _) if in_list && is_macro(code, callee) => Some(("0", type_argument(code, at)?)),
        _ => None,
    }
}

/// The end of an `export`, or of a whole `module` or `import` line.
fn module_syntax(code: Code<'_, '_>, at: usize) -> Option<usize> {
    let starts_line = code.breaks(at) > 0 || at == 0 || code.text(at - 1) == "export";
    match code.text(at) {
        "export" if starts_line => Some(at + 1),
        "module" | "import" if starts_line && code.kind(at + 1) != Tok::OPEN && code.text(at + 1) != "::" => {
            let mut line = (at + 1..code.len()).take_while(|&next| code.breaks(next) == 0).take(MAX_MODULE_NAME);
            let end = line.find(|&end| code.kind(end).opens() || code.kind(end) == Tok::SEMICOLON)?;
            (code.kind(end) == Tok::SEMICOLON).then_some(end + 1)
        }
        _ => None,
    }
}

/// Whether this is a `SLOT` whose receiver is `this`, written or left out.
fn is_own_slot(code: Code<'_, '_>, name: usize) -> bool {
    let before = name.wrapping_sub(2);
    code.text(name) == "SLOT"
        && (code.text(before) == "this"
            || (code.kind(before) == Tok::CLOSE && code.text(code.partner(before).wrapping_sub(1)) == "SIGNAL"))
}

fn is_macro(code: Code<'_, '_>, name: usize) -> bool {
    code.kind(name) == Tok::Word && (code.is_capitals(name) || code.text(name) == "va_arg")
}

/// Whether this is the loop of Qt or Boost, as opposed to a function of its name.
fn is_foreach(code: Code<'_, '_>, name: usize) -> bool {
    matches!(code.text(name), "foreach" | "Q_FOREACH" | "BOOST_FOREACH")
        && code.is_applied(name)
        && matches!(code.kind(code.after(name + 1)), Tok::BLOCK | Tok::Word | Tok::For | Tok::Control)
}

/// The end of the macro's argument that starts at `at`, if only a type can be written that way.
fn type_argument(code: Code<'_, '_>, at: usize) -> Option<usize> {
    let is_pointer = |at| matches!(code.kind(at), Tok::STAR | Tok::Mark(b'&'));
    let is_part = |at| code.kind(at) == Tok::Word || code.kind(at).is_specifier() || is_pointer(at);
    let end = (at..code.len()).find(|&end| !is_part(end) && code.text(end) != "::")?;
    let is_whole = end > at && matches!(code.kind(end), Tok::COMMA | Tok::CLOSE);
    (is_whole && (code.kind(at).is_specifier() || code.text(at) == "bool" || is_pointer(end - 1))).then_some(end)
}

/// The end of the tokens from `at` on that the grammar has no rule for, and that name nothing to call.
fn unreadable(code: Code<'_, '_>, at: usize) -> Option<usize> {
    let is_string = |at| code.kind(at) == Tok::Literal && code.text(at).ends_with('"');
    let length = match (code.kind(at), code.kind(at + 1)) {
        // `new T*[n]` and `enable_if_t<..>* = nullptr`
        (Tok::STAR, Tok::INDEX | Tok::ASSIGN) if code.text(at.wrapping_sub(1)) != "operator" => 1,
        (Tok::Const, _) if code.text(at.wrapping_sub(1)) == "new" => 1,
        (Tok::ASSIGN, _) if code.text(at + 1) == "delete" && code.kind(at + 2) == Tok::SEMICOLON => 2,
        // Pointers to members.
        (Tok::Access, Tok::STAR) if code.text(at.wrapping_sub(1)) != "operator" => 1,
        (Tok::Word | Tok::Other, _) if is_member_pointer(code, at) => {
            code.level(at..code.len()).position(|at| code.kind(at) == Tok::STAR)?
        }
        // `"a" SEPARATOR "b"`
        (Tok::Word, next)
            if next != Tok::OPEN
                && is_string(at.wrapping_sub(1))
                && code.text(at.wrapping_sub(2)) != "extern"
                && code.is_capitals(at) =>
        {
            1
        }
        _ => return None,
    };
    Some(at + length)
}

/// Whether the `Owner::*` of a pointer to a member starts here.
fn is_member_pointer(code: Code<'_, '_>, at: usize) -> bool {
    let owner = at + usize::from(code.text(at) == "::");
    code.kind(owner + 2) == Tok::STAR && code.kind(owner) == Tok::Word && code.text(owner + 1) == "::"
}
