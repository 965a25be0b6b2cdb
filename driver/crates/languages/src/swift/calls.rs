//! Runs of operators, members and calls.
//!
//! The grammar groups these wrongly: it reads `a + b.f()` as `(a + b.f)()`. So a run is flattened into its pieces, in
//! source order, and grouped here. That also keeps long runs off the stack.

use super::types::is_type;
use super::vocabulary::Operation;
use super::walker::{Walker, word};
use crate::shared::syntax::Node;
use graphify_facts::{Arg, Entry, Expr, ExprId, Kind, Name, Space};

#[derive(Clone, Copy)]
pub enum Piece<'t> {
    Operand(Node<'t>),
    /// `.name` with nothing before it, which is a member of the type that its place expects.
    Implicit(Node<'t>),
    Member(Node<'t>),
    /// Arguments in parentheses or brackets, and trailing closures.
    Suffix(Node<'t>),
    /// The type after `as`.
    Cast(Node<'t>),
    Operator(Node<'t>),
}

pub fn is_run(node: Node<'_>) -> bool {
    let kind = node.kind();
    let is_operand = matches!(
        kind.strip_suffix("_expression"),
        None | Some("self" | "super" | "tuple" | "key_path" | "key_path_string" | "selector" | "interpolated")
    );
    !is_operand || matches!(kind, "assignment" | "bitwise_operation")
}

fn pieces(run: Node<'_>) -> Vec<Piece<'_>> {
    let (mut pieces, mut pending) = (Vec::new(), vec![(run, "")]);
    while let Some((node, parent)) = pending.pop() {
        pieces.push(match (node.kind(), parent) {
            (kind, _) if is_run(node) => {
                let first = pending.len();
                pending.extend(node.tokens().map(|part| (part, kind)));
                pending[first..].reverse();
                continue;
            }
            ("navigation_suffix", _) => Piece::Member(node.first().unwrap_or(node)),
            ("call_suffix" | "constructor_suffix", _) => Piece::Suffix(node),
            (_, "as_expression") if is_type(node) => Piece::Cast(node),
            (".", "prefix_expression") => {
                // The name is the first operand of what follows, however deep the grammar has put it.
                Piece::Implicit(node)
            }
            (_, "prefix_expression" | "postfix_expression") if node.role() == "operation" => continue,
            ("?" | ":", "ternary_expression") | ("??" | "..." | "..<", _) => Piece::Operator(node),
            _ if matches!(node.role(), "op" | "operator") => Piece::Operator(node),
            ("?" | "(" | ")" | "try_operator" | "as_operator" | "await" | "consume" | "unsafe", _) => continue,
            _ => Piece::Operand(node),
        });
        if let [.., dot @ Piece::Implicit(_), Piece::Operand(name)] = &mut pieces[..] {
            *dot = Piece::Implicit(*name);
            pieces.pop();
            join_type_arguments(&mut pieces);
        }
    }
    pieces
}

/// The grammar reads `A<B>.name` as two comparisons.
fn join_type_arguments(pieces: &mut Vec<Piece<'_>>) {
    use Piece::{Implicit, Member, Operand, Operator};
    if let [.., Operand(ty) | Member(ty), Operator(open), Operand(_), Operator(close), Implicit(name)] = pieces[..]
        && (open.text(), close.text()) == ("<", ">")
        && ty.end() == open.start()
    {
        pieces.truncate(pieces.len() - 4);
        pieces.push(Member(name));
    }
}

fn is_call(piece: Option<&Piece<'_>>) -> bool {
    matches!(piece, Some(Piece::Suffix(suffix)) if !suffix.text().starts_with('['))
}

/// Where a name is looked for. Only a capital tells a type outside the repo from a value there.
pub fn space_of(name: &str, is_called: bool) -> Space {
    let space = if is_called { Space::VALUE } else { Space::FIELD };
    if name.trim_start_matches('_').starts_with(char::is_uppercase) { space | Space::TYPE } else { space }
}

impl Walker<'_> {
    pub fn run(&mut self, node: Node<'_>) -> ExprId {
        let pieces = pieces(node);
        let (mut values, mut operators) = (Vec::new(), Vec::new());
        for operand in pieces.split_inclusive(|piece| matches!(piece, Piece::Operator(_))) {
            values.push(self.operand(operand));
            if let Some(Piece::Operator(operator)) = operand.last() {
                operators.push(operator.text());
            }
        }
        for (pair, &operator) in values.windows(2).zip(&operators) {
            if !matches!(operator, "?" | ":" | "&&" | "||") && !self.awaits(pair[0]) && pair[0].is_known() {
                self.b.expect(pair[1], pair[0]);
            }
        }
        let is_assignment = node.kind() == "assignment";
        let skipped = usize::from(is_assignment);
        let value =
            self.operation(values.get(skipped..).unwrap_or_default(), operators.get(skipped..).unwrap_or_default());
        if is_assignment {
            self.b.expect(value, values.first().copied().unwrap_or_default());
            return ExprId::UNKNOWN;
        }
        value
    }

    /// The value of operands with operators between them, which the loosest operator settles.
    fn operation(&mut self, values: &[ExprId], operators: &[&str]) -> ExprId {
        let has = |wanted: &[&str]| operators.iter().any(|operator| wanted.contains(operator));
        let after = |wanted: &[&str]| -> Vec<ExprId> {
            let following = operators.iter().zip(values.iter().skip(1));
            following.filter(|(operator, _)| wanted.contains(operator)).map(|(_, &value)| value).collect()
        };
        let first = values.first().copied().unwrap_or_default();
        if has(&["?"]) {
            self.either(&after(&["?", ":"]))
        } else if has(&["&&", "||", "==", "!=", "===", "!==", "<", ">", "<=", ">=", "is"]) {
            self.b.builtin("Bool", &[])
        } else if has(&["??"]) {
            let fallback = after(&["??"]).last().copied().filter(|&last| !self.awaits(last));
            self.b.or(first, fallback.unwrap_or_default())
        } else if has(&["...", "..<"]) {
            self.b.builtin("Range", &[first])
        } else if operators.iter().all(|operator| matches!(*operator, "+" | "-" | "*" | "/" | "%" | "&" | "|")) {
            first
        } else {
            ExprId::UNKNOWN
        }
    }

    /// One operand, with the members, calls and casts that follow it.
    fn operand(&mut self, pieces: &[Piece<'_>]) -> ExprId {
        let Some((&first, rest)) = pieces.split_first() else { return ExprId::UNKNOWN };
        match first {
            Piece::Implicit(name) => {
                let (placeholder, expected) = self.b.placeholder(name.start(), ExprId::UNKNOWN);
                if let Expr::Def(scope) = self.b.expr(placeholder) {
                    // The choice among overloads needs the name before the type can be known.
                    self.b.bind(Entry { scope, ..self.b.entry(Name::of(word(name)), Space::ALL, ExprId::UNKNOWN) });
                }
                let ty = self.b.type_of(expected);
                self.follow(ty, name, pieces);
                placeholder
            }
            Piece::Operand(node) if node.kind() == "key_path_expression" => self.key_path(node, rest),
            Piece::Operand(node) if node.text() == "defer" => {
                rest.iter().for_each(|block| _ = self.expr(block.node()));
                ExprId::UNKNOWN
            }
            Piece::Operand(node) => {
                let is_called = is_call(rest.first());
                let value = match node.kind() {
                    "simple_identifier" => self.identifier(node, is_called),
                    "array_literal" | "dictionary_literal" if is_called => self.collection_type(node),
                    _ if is_type(node) && !rest.is_empty() => {
                        let value = if is_called { self.base_type(node) } else { self.ty(node) };
                        self.b.type_of(value)
                    }
                    _ => self.expr(node),
                };
                self.follow(value, node, rest)
            }
            _ => self.follow(ExprId::UNKNOWN, first.node(), pieces),
        }
    }

    /// Applies `pieces` to `value`, whose last name is `name`.
    pub fn follow<'t>(&mut self, mut value: ExprId, mut name: Node<'t>, pieces: &[Piece<'t>]) -> ExprId {
        let mut pieces = pieces.iter().peekable();
        while let Some(piece) = pieces.next() {
            value = match *piece {
                Piece::Member(member) | Piece::Implicit(member) => {
                    let is_own = matches!(name.kind(), "self_expression");
                    name = member;
                    self.member(value, member, is_call(pieces.peek().copied()), is_own)
                }
                Piece::Suffix(suffix) => {
                    let mut args = self.arguments(suffix);
                    // The grammar sometimes parts a trailing closure from its call.
                    while let Some(closures) =
                        pieces.next_if(|it| matches!(it, Piece::Suffix(it) if it.text().starts_with('{')))
                    {
                        args.extend(self.arguments(closures.node()));
                    }
                    self.apply(value, name, suffix, &args)
                }
                Piece::Cast(written) => {
                    let ty = self.ty(written);
                    self.b.expect(value, ty);
                    ty
                }
                Piece::Operand(stray) => self.expr(stray),
                Piece::Operator(_) => value,
            };
        }
        value
    }

    fn member(&mut self, of: ExprId, name: Node<'_>, is_called: bool, is_own: bool) -> ExprId {
        match word(name) {
            "self" => of,
            // `Type.init(...)` and `super.init(...)` are calls of what stands before the dot.
            "init" if !is_own => of,
            text => match text.parse() {
                Ok(index) => self.b.item(of, index),
                Err(_) => {
                    let member = self.b.member(of, text, space_of(text, is_called));
                    if !is_called {
                        self.b.reference(member, name.start());
                    }
                    member
                }
            },
        }
    }

    fn apply(&mut self, callee: ExprId, name: Node<'_>, suffix: Node<'_>, args: &[Arg]) -> ExprId {
        if suffix.text().starts_with('[') {
            let subscript =
                self.b.intern(Expr::Member { of: callee, name: Name::of("subscript"), space: Space::VALUE });
            let call = self.b.invoke(subscript, args);
            let chosen = self.b.op(Operation::Chosen, &[call]);
            self.b.reference(chosen, suffix.start());
            return call;
        }
        let arguments = suffix.child("value_arguments");
        if arguments.and_then(Node::first).is_some_and(|first| first.field("reference_specifier").is_some()) {
            // `f(a:b:)` names a function without calling it.
            let call = self.b.invoke(callee, args);
            let chosen = self.b.op(Operation::Chosen, &[call]);
            self.b.reference(chosen, name.start());
            return chosen;
        }
        if let Some(arguments) = arguments {
            self.target(name, arguments);
        }
        match name.kind() {
            // A closure that is called where it stands is no call site.
            "lambda_literal" => self.b.invoke(callee, args),
            _ => self.call(callee, args, name.start()),
        }
    }

    fn call(&mut self, callee: ExprId, args: &[Arg], at: u32) -> ExprId {
        let call = self.b.call(callee, args, at);
        for arg in args {
            if let Expr::Def(placeholder) = self.b.expr(arg.value)
                && self.b.facts().def(placeholder).kind == Kind::Variable
            {
                let expected = self.b.facts().def(placeholder).context;
                self.b.def_mut(placeholder).context = self.b.op(Operation::Expected, &[expected, callee]);
            }
        }
        call
    }
}

impl<'t> Piece<'t> {
    fn node(self) -> Node<'t> {
        use Piece::{Cast, Implicit, Member, Operand, Operator, Suffix};
        let (Operand(node) | Implicit(node) | Member(node) | Suffix(node) | Cast(node) | Operator(node)) = self;
        node
    }
}
