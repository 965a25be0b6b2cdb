//! Tells a header of C++ from one of C, since both end in `.h`.

use super::tokens::{Code, Tok};

/// Whether the code of a header is C++ rather than C.
pub(super) fn is_cpp(code: Code<'_, '_>) -> bool {
    (0..code.len()).any(|at| match (code.kind(at), code.kind(at + 1)) {
        (Tok::Word, next) if code.before(at) != Tok::Tag => match code.text(at) {
            "class" | "namespace" | "using" | "virtual" => matches!(next, Tok::Word | Tok::Type | Tok::BLOCK),
            "template" => next == Tok::Mark(b'<'),
            _ => code.text(at + 1) == "::" && code.kind(at + 2) == Tok::Word && code.before(at) != Tok::INDEX,
        },
        (Tok::Tag, Tok::Word) if code.text(at) != "enum" => match code.kind(at + 2) {
            Tok::COLON => code.kind(at + 3) == Tok::Word,
            Tok::BLOCK => code.level(code.inside(at + 2)).any(|member| is_method(code, member)),
            _ => false,
        },
        _ => false,
    })
}

fn is_method(code: Code<'_, '_>, name: usize) -> bool {
    code.is_applied(name)
        && matches!(code.before(name), Tok::Type | Tok::Mark(b'&'))
        && !code.is_capitals(name)
        && !code.text(name).starts_with('_')
        && matches!(code.kind(code.after(name + 1)), Tok::BLOCK | Tok::SEMICOLON | Tok::Const)
}
