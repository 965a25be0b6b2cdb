//! Pairs brackets, also where `#if` branches or mistakes leave them unbalanced.

use super::tokens::{Tok, Token};

/// Gives each bracket its partner. Says where the first bracket stands that has none.
pub(super) fn pair(tokens: &mut [Token]) -> Option<u32> {
    pair_with(tokens, |_, _| Closes::Innermost)
}

/// [`pair`] for code whose braces do not add up: a brace in the first column ends a definition, and no other does.
pub(super) fn pair_by_layout(tokens: &mut [Token], text: &str) -> Option<u32> {
    pair_with(tokens, |outermost, brace| {
        let before = text.as_bytes().get(..brace.start as usize).unwrap_or_default();
        match before.last() {
            Some(b'\n') => Closes::All,
            _ if outermost && brace.breaks > 0 => Closes::Nothing,
            _ => Closes::Innermost,
        }
    })
}

/// Whether each closing brace has an opening one before it, and none is left open.
pub(super) fn braces_add_up(tokens: &[Token]) -> bool {
    let depth = tokens.iter().try_fold(0_u32, |depth, token| match token.kind {
        Tok::BLOCK => Some(depth + 1),
        Tok::BLOCK_END => depth.checked_sub(1),
        _ => Some(depth),
    });
    depth == Some(0)
}

enum Closes {
    Nothing,
    Innermost,
    All,
}

/// A bracket without a partner stops being one, except that a brace which is never closed runs to the end.
fn pair_with(tokens: &mut [Token], closes: impl Fn(bool, Token) -> Closes) -> Option<u32> {
    let (mut open, mut braces, mut lone) = (Vec::<usize>::new(), 0_usize, Vec::new());
    for at in 0..tokens.len() {
        let (opener, staying) = match tokens[at].kind {
            Tok::OPEN | Tok::INDEX | Tok::BLOCK => {
                braces += usize::from(tokens[at].kind == Tok::BLOCK);
                open.push(at);
                continue;
            }
            Tok::CLOSE => (Tok::OPEN, braces),
            Tok::INDEX_END => (Tok::INDEX, braces),
            Tok::BLOCK_END => match closes(braces == 1, tokens[at]) {
                Closes::Nothing => (Tok::End, braces),
                Closes::Innermost => (Tok::BLOCK, braces.saturating_sub(1)),
                Closes::All => (Tok::BLOCK, 0),
            },
            _ => continue,
        };
        let is_closing_braces = staying < braces;
        let mut partner = open.pop_if(|&mut top| !is_closing_braces && tokens[top].kind == opener);
        while braces > staying
            && let Some(top) = open.pop()
        {
            braces -= usize::from(tokens[top].kind == Tok::BLOCK);
            lone.extend(partner.replace(top));
        }
        match partner {
            Some(top) => (tokens[top].partner, tokens[at].partner) = (at as u32, top as u32),
            None => lone.push(at),
        }
    }
    let first = lone.iter().chain(&open).map(|&at| tokens[at].start).min();
    for at in open {
        tokens[at].partner = tokens.len() as u32;
        lone.extend((tokens[at].kind != Tok::BLOCK).then_some(at));
    }
    for at in lone {
        tokens[at].kind = Tok::Other;
    }
    first
}

/// The brackets that code leaves open, or closes without having opened them, as it is read.
#[derive(Default)]
pub(super) struct Unpaired(Vec<usize>);

impl Unpaired {
    /// Takes note of the token at `at`.
    pub fn add(&mut self, tokens: &[Token], at: usize) {
        let kind = tokens[at].kind;
        if kind.opens() || (kind.closes() && self.0.pop_if(|&mut top| tokens[top].kind.opens()).is_none()) {
            self.0.push(at);
        }
    }

    /// Continues with code that was read on its own.
    pub fn append(&mut self, tokens: &[Token], later: Self) {
        later.0.into_iter().for_each(|at| self.add(tokens, at));
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Makes them count as brackets no longer.
    pub fn cancel(self, tokens: &mut [Token]) {
        self.0.into_iter().for_each(|at| tokens[at].kind = Tok::Other);
    }
}
