//! Macros: their definitions, and the arguments that the parse of the file left as bare tokens.
//!
//! Arguments are read as code where they parse as code. A `macro_rules!` is read as a function that is generic in its
//! fragments, which gives its calls and the type of its result. Where its own file uses it in place of items, it is
//! also expanded, and those items stand on the lines of the use.

use super::expansion::expand;
use super::rewrite::{declares_local_keys, starts_item};
use super::types::last_segment;
use super::vocabulary::{MACROS, Operation};
use super::walker::{GRAMMAR, Item, Walker, identifier, is_capitalised};
use crate::shared::rewrite::Rewrite;
use crate::shared::syntax::Node;
use graphify_facts::{Arg, ExprId, Kind, Name, Passing, Space};

/// Each macro inside another parses its text once more, so their nesting has a low limit of its own.
const MAX_MACRO_DEPTH: u32 = 24;

/// Text to parse, and where it starts in the file.
#[derive(Clone, Copy)]
pub struct Snippet<'t> {
    text: &'t str,
    at: u32,
}

impl<'t> Snippet<'t> {
    /// What stands between the brackets of a token tree.
    fn inside(tokens: Node<'t>) -> Self {
        let text = tokens.text();
        Self { text: text.get(1..text.len().saturating_sub(1)).unwrap_or_default(), at: tokens.start() + 1 }
    }

    /// A run of the tokens of `tree`.
    pub fn of(tree: Node<'t>, tokens: &[Node<'t>]) -> Self {
        let at = tokens.first().map_or(tree.start(), |first| first.start());
        let end = tokens.last().map_or(at, |last| last.end());
        Self {
            text: tree.text().get((at - tree.start()) as usize..(end - tree.start()) as usize).unwrap_or_default(),
            at,
        }
    }
}

impl Walker<'_> {
    pub fn macro_definition(&mut self, item: Item<'_, '_>) {
        let Some(name) = item.node.field("name") else { return };
        let is_local = self.b.in_body();
        self.open_item(item, item.head(Kind::Macro, identifier(name), name.start()));
        let rules: Vec<_> = item.node.children().filter(|rule| rule.kind() == "macro_rule").collect();
        for rule in &rules {
            let (Some(pattern), Some(body)) = (rule.field("left"), rule.field("right")) else { continue };
            self.b.open_block();
            if rules.len() == 1 {
                self.fragments(pattern);
            }
            let mut text = Rewrite::of(body.text());
            blank_repetitions(body, &mut text);
            let text = text.finish();
            let value = self.parsed(["", ""], Snippet { text: &text, at: body.start() }, Self::macro_body);
            match value {
                Some(value) if rules.len() == 1 => self.b.returned(value),
                Some(_) => {}
                None => self.salvage(body),
            }
            self.b.close_block();
        }
        let defined = self.b.close();
        let written = self.source.get(name.end() as usize..item.node.end() as usize).unwrap_or_default();
        if let Some(rules) = inside_brackets(written.trim_end_matches(';').trim()) {
            self.macros.insert(Name::of(identifier(name)), rules);
        }
        if !is_local {
            self.b.publish(MACROS, Name::of(identifier(name)), Space::MACRO, defined);
        }
    }

    fn macro_body(&mut self, root: Node<'_>) -> ExprId {
        self.statements(root, ExprId::UNKNOWN)
    }

    /// Makes a parameter of each fragment that a rule's pattern starts with.
    fn fragments(&mut self, pattern: Node<'_>) {
        for fragment in pattern.children().take_while(|part| part.kind() == "token_binding_pattern") {
            let Some(name) = fragment.field("name") else { continue };
            self.b.open_type_param("", name.start());
            let param = self.b.close();
            let ty = self.b.instance(param, &[]);
            let is_expression = fragment.field("type").is_some_and(|kind| kind.text().starts_with("expr"));
            self.b.param(if is_expression { name.text() } else { "" }, ty, Passing::Optional);
        }
    }

    pub fn macro_call(&mut self, path: Node<'_>, args: &[Arg]) -> ExprId {
        let callee = self.path(path, Space::MACRO);
        self.b.call(callee, args, last_segment(path).start())
    }

    pub fn macro_invocation(&mut self, node: Node<'_>) -> ExprId {
        let (Some(path), Some(tokens)) = (node.field("macro"), node.child("token_tree")) else {
            return ExprId::UNKNOWN;
        };
        let name = last_segment(path).text();
        if path.kind() == "identifier" && !self.b.in_body() {
            self.expand_items(name, node, tokens);
        }
        let args = match name {
            // Their arguments are not code that runs here.
            "stringify" | "quote" | "quote_spanned" | "parse_quote" | "parse_quote_spanned" | "cfg" => Vec::new(),
            _ if name.ends_with("matches") && self.pattern_test(tokens).is_some() => Vec::new(),
            _ => {
                let outer = std::mem::replace(&mut self.in_thread_local, declares_local_keys(name));
                let args = self.macro_arguments(tokens);
                self.in_thread_local = outer;
                args
            }
        };
        if matches!(name, "pin" | "pin_mut") {
            self.pin_variables(tokens);
        }
        let result = self.macro_call(path, &args);
        if name != "join" {
            return result;
        }
        let outputs: Vec<_> = args.iter().map(|future| self.b.op(Operation::Await, &[future.value])).collect();
        let outputs = self.b.tuple(&outputs);
        self.b.or(result, outputs)
    }

    /// Reads the items that a use of one of the file's own macros stands for.
    fn expand_items(&mut self, name: &str, node: Node<'_>, tokens: Node<'_>) -> Option<()> {
        let rules = self.macros.get(&Name::of(name)).copied()?;
        if self.expansion_left == 0 || self.macro_depth >= MAX_MACRO_DEPTH / 2 {
            return None;
        }
        // Items that are written in the arguments are read there, at their true lines.
        if tokens.tokens().any(|token| matches!(token.text(), "fn" | "struct" | "enum" | "impl" | "trait" | "mod")) {
            return None;
        }
        let written = self.source.get(tokens.start() as usize..tokens.end() as usize).unwrap_or(tokens.text());
        let text = expand(rules, inside_brackets(written)?)?;
        self.expansion_left = self.expansion_left.saturating_sub(text.len().max(rules.len()));
        let source = std::mem::take(&mut self.source);
        if !source.is_empty() {
            self.b.pin(Some(node.span()));
        }
        let read = self.parsed(["", ""], Snippet { text: &text, at: 0 }, Self::macro_body);
        if !source.is_empty() {
            self.b.pin(None);
        }
        self.source = source;
        read.map(drop)
    }

    /// `pin!(a, b)` hides each of these variables behind a `Pin` of itself.
    fn pin_variables(&mut self, tokens: Node<'_>) {
        if tokens.tokens().all(|token| matches!(token.kind(), "identifier" | "(" | "," | ")")) {
            for name in tokens.children().map(identifier) {
                let value = self.b.name(name, Space::VALUE);
                let pinned = self.b.builtin("Pin", &[value]);
                self.b.declare(name, pinned);
            }
        }
    }

    fn macro_arguments(&mut self, tokens: Node<'_>) -> Vec<Arg> {
        let inside = Snippet::inside(tokens);
        if !tokens.children().any(|token| !token.kind().ends_with("_literal")) {
            return Vec::new();
        }
        let as_expressions = |walker: &mut Self| {
            walker.parsed(["f(", ");"], inside, |walker, root| {
                let list = root.first().and_then(Node::first).and_then(|call| call.field("arguments"));
                list.map(|list| walker.arguments(list)).unwrap_or_default()
            })
        };
        let is_braced = tokens.text().starts_with('{');
        let has_items = tokens.tokens().find(|token| token.text().starts_with(char::is_alphabetic));
        let has_items = has_items.is_some_and(|word| starts_item(word.text()));
        let args = match is_braced || (has_items && (!self.b.in_body() || self.in_thread_local)) {
            true => self.block_arguments(tokens).or_else(|| as_expressions(self)),
            false => as_expressions(self).or_else(|| self.block_arguments(tokens)),
        };
        args.unwrap_or_else(|| {
            self.salvage(tokens);
            Vec::new()
        })
    }

    fn block_arguments(&mut self, tokens: Node<'_>) -> Option<Vec<Arg>> {
        self.parsed(["", ";"], Snippet::inside(tokens), Self::macro_body).map(|_| Vec::new())
    }

    /// Reads `value, pattern if guard` as a `match`.
    fn pattern_test(&mut self, tokens: Node<'_>) -> Option<ExprId> {
        let inside = Snippet::inside(tokens);
        let comma = tokens.child(",")?.start().checked_sub(inside.at)? as usize;
        let (value, pattern) = (inside.text.get(..comma)?, inside.text.get(comma + 1..)?);
        let text = format!("{value}{{{}", pattern.trim_end().trim_end_matches(','));
        self.parsed(["match ", "=>()}"], Snippet { text: &text, ..inside }, Self::macro_body)
    }

    /// Reads the blocks and the chains of calls in arguments that have a syntax of their own.
    fn salvage(&mut self, tree: Node<'_>) {
        self.salvage_tokens(tree, &tree.tokens().collect::<Vec<_>>());
    }

    pub fn salvage_tokens<'t>(&mut self, tree: Node<'t>, mut rest: &[Node<'t>]) {
        let mut may_start_arm = false;
        while let [first, ..] = *rest {
            if may_start_arm
                && first.kind() != ","
                && let Some(after) = self.in_macro(first.start(), |walker| walker.waiting_arm(tree, rest)).flatten()
            {
                rest = after;
                continue;
            }
            may_start_arm = self.b.in_body() && matches!(first.kind(), "{" | "," | ";");
            let (chain, after) = rest.split_at(chain_length(rest));
            rest = after;
            let is_pattern = is_capitalised(first.text()) && after.first().is_some_and(|next| next.kind() == "=>");
            if first.kind() == "#" && after.first().is_some_and(|next| next.text().starts_with('[')) {
                rest = &after[1..];
            }
            let groups =
                || chain.iter().copied().filter(|token| matches!(token.kind(), "token_tree" | "token_repetition"));
            let is_read = match first.kind() {
                "token_tree" => first.text().starts_with('{') && self.salvage_block(first),
                // The dot follows a receiver that could not be read.
                "token_repetition" | "." => false,
                "fn" | "struct" => true,
                _ if is_pattern => true,
                _ if groups().next().is_none() || !self.b.in_body() => false,
                _ => self.parsed(["", ";"], Snippet::of(tree, chain), Self::macro_body).is_some(),
            };
            for group in groups().filter(|_| !is_read) {
                self.in_macro(group.start(), |walker| walker.salvage(group));
            }
        }
    }

    fn salvage_block(&mut self, block: Node<'_>) -> bool {
        self.b.open_block();
        let is_read = self.block_arguments(block).is_some();
        self.b.close_block();
        is_read
    }

    /// Parses `snippet` between two pieces of text, and walks it if it has no error.
    pub fn parsed<T>(
        &mut self,
        [before, after]: [&str; 2],
        snippet: Snippet<'_>,
        walk: impl FnOnce(&mut Self, Node<'_>) -> T,
    ) -> Option<T> {
        self.in_macro(snippet.at, |walker| {
            let text = [before, snippet.text, after].concat();
            let tree = GRAMMAR.parse(&text, i32::try_from(snippet.at).ok()? - before.len() as i32)?;
            let is_whole = tree.errors().next().is_none();
            is_whole.then(|| walk(walker, tree.root()))
        })?
    }

    fn in_macro<T>(&mut self, at: u32, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.macro_depth == MAX_MACRO_DEPTH {
            self.b.problem(at, format!("macro arguments nested more than {MAX_MACRO_DEPTH} deep are left out"));
            return None;
        }
        self.macro_depth += 1;
        let result = work(self);
        self.macro_depth -= 1;
        Some(result)
    }
}

fn inside_brackets(group: &str) -> Option<&str> {
    group.strip_prefix(['(', '[', '{'])?.strip_suffix([')', ']', '}'])
}

/// How many of `tokens` form one chain such as `a::b(c).d()?`, or a declaration's `fn name(..)`. At least one does.
fn chain_length(tokens: &[Node<'_>]) -> usize {
    let is_word = |token: Node<'_>| {
        token.text().starts_with(|c: char| c.is_alphabetic() || c == '_') || token.kind() == "metavariable"
    };
    let continues = |pair: &&[Node<'_>]| match (pair[0].kind(), pair[1].kind()) {
        ("." | "::" | "fn" | "struct", _) => is_word(pair[1]) || pair[1].kind() == "integer_literal",
        ("token_tree", "token_tree") => false,
        (before, "token_tree") => !pair[1].text().starts_with('{') && matches!(before, "identifier" | "!"),
        (before, "." | "::" | "?" | "!") => matches!(before, "token_tree" | "?") || is_word(pair[0]),
        _ => false,
    };
    match tokens.first() {
        Some(&first) if is_word(first) || first.kind() == "." => 1 + tokens.windows(2).take_while(continues).count(),
        _ => 1,
    }
}

/// Leaves one round of each `$(...),*` in `text`, which is the text of a macro's `body`, and makes the body a block.
fn blank_repetitions(body: Node<'_>, text: &mut Rewrite<'_>) {
    let offset = |at: u32| (at - body.start()) as usize;
    let mut pending = vec![body];
    while let Some(node) = pending.pop() {
        pending.extend(node.children());
        if let ("token_repetition", Some(open), Some(close)) = (node.kind(), node.child("("), node.child(")")) {
            text.blank(offset(node.start())..offset(open.end()));
            text.blank(offset(close.start())..offset(node.end()));
        }
    }
    if let [first, .., last] = &mut text[..] {
        (*first, *last) = (b'{', b'}');
    }
}
