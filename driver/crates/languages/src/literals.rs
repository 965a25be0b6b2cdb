//! Where the strings and comments of a file are, without parsing it.
//!
//! This also serves the files that do not parse. It is a little coarser than a grammar: the code inside `${...}` is
//! part of its string, and so is the markup around PHP.

use std::ops::Range;

use crate::Dialect;

/// A stretch of a file that is not code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Literal {
    pub bytes: Range<usize>,
    /// A comment or a docstring, which no program reads. Otherwise it is a string.
    pub is_comment: bool,
}

/// One way in which a language sets text apart.
#[derive(Clone, Copy)]
enum Form {
    /// `// ...`
    LineComment(&'static str),
    /// `/* ... */`
    BlockComment(&'static str, &'static str),
    /// A string with backslash escapes that ends on its line. An apostrophe in markup thus opens none.
    Quoted(&'static str),
    /// The same over any number of lines.
    LongQuoted(&'static str),
    /// A string without escapes.
    Raw(&'static str, &'static str),
    /// Python's `"""..."""`, a docstring when it follows a header or opens the file.
    Triple(&'static str),
    /// `'x'` and `'\n'`, but not the lifetime in `&'a str`.
    Character,
    /// `/.../` where no division can stand.
    Pattern,
    /// `<<~SQL` up to a line that starts with `SQL`.
    HereDocument(&'static str),
    /// Ruby's `:name`.
    Symbol,
    /// What PHP prints: from `?>`, or the start of the file, to `<?`.
    Markup,
}

use Form::*;

const SLASHES: Form = LineComment("//");
const STARS: Form = BlockComment("/*", "*/");
const TEXT_BLOCK: Form = Raw("\"\"\"", "\"\"\"");

/// Comments that a tool reads: `@dataProvider additions`, `//export Add`.
const DIRECTIVES: &[&str] = &["@dataProvider", "@depends", "//go:linkname", "//export "];

/// The longer of two openings comes first. Manifests have none: all of their text may name something.
fn forms(dialect: &str) -> Option<&'static [Form]> {
    Some(match dialect {
        "python" | "jupyter" => &[LineComment("#"), Triple("\"\"\""), Triple("'''"), Quoted("\""), Quoted("'")],
        "typescript" | "tsx" | "javascript" | "vue" | "svelte" => {
            &[SLASHES, STARS, Pattern, BlockComment("<!--", "-->"), LongQuoted("`"), Quoted("\""), Quoted("'")]
        }
        "rust" => &[SLASHES, STARS, Raw("r#\"", "\"#"), LongQuoted("\""), Character],
        "go" => &[SLASHES, STARS, Raw("`", "`"), Quoted("\""), Character],
        "c" | "cpp" => &[SLASHES, STARS, Raw("R\"(", ")\""), Quoted("\""), Character],
        "csharp" => &[SLASHES, STARS, TEXT_BLOCK, Raw("@\"", "\""), Quoted("\""), Character],
        "java" | "kotlin" | "scala" | "swift" => &[SLASHES, STARS, TEXT_BLOCK, Quoted("\""), Character],
        "dart" => &[SLASHES, STARS, TEXT_BLOCK, Raw("'''", "'''"), Quoted("\""), Quoted("'")],
        "ruby" => &[
            LineComment("#"),
            BlockComment("=begin", "\n=end"),
            HereDocument("<<"),
            Pattern,
            Symbol,
            Quoted("\""),
            Quoted("'"),
        ],
        "php" => &[Markup, SLASHES, STARS, LineComment("# "), HereDocument("<<<"), LongQuoted("\""), LongQuoted("'")],
        "lua" => &[BlockComment("--[[", "]]"), LineComment("--"), Raw("[[", "]]"), Quoted("\""), Quoted("'")],
        "r" => &[LineComment("#"), LongQuoted("\""), LongQuoted("'")],
        _ => return None,
    })
}

impl Dialect {
    /// The strings and comments of `text`, in order, or `None` for a dialect that is no code.
    pub fn literals(self, text: &str) -> Option<Vec<Literal>> {
        let forms = forms(self.name())?;
        let mut opens = [false; 256];
        forms.iter().for_each(|form| opens[usize::from(form.opening().as_bytes()[0])] = true);
        let (mut literals, mut at) = (Vec::new(), 0);
        if matches!(forms[0], Markup) {
            at = text.find("<?").unwrap_or(text.len());
            literals.push(Literal { bytes: 0..at, is_comment: false });
        }
        // A closing mark that the rest of the text lacks is not looked for again.
        let mut is_spent = vec![false; forms.len()];
        while let Some(skipped) = text.as_bytes()[at..].iter().position(|&byte| opens[usize::from(byte)]) {
            let (before, rest) = text.split_at(at + skipped);
            let literal = forms.iter().zip(&mut is_spent).find_map(|(form, is_spent)| {
                let inside = rest.strip_prefix(form.opening()).filter(|_| !*is_spent)?;
                let length = form.length(before, inside);
                *is_spent = length.is_none() && matches!(form, BlockComment(..) | Raw(..) | LongQuoted(_) | Triple(_));
                let bytes = before.len()..text.len() - inside.len() + length?;
                Some(Literal { is_comment: form.is_comment(before, &text[bytes.clone()]), bytes })
            });
            at = literal.as_ref().map_or(before.len() + 1, |literal| literal.bytes.end);
            literals.extend(literal);
        }
        Some(literals)
    }
}

impl Form {
    fn opening(self) -> &'static str {
        match self {
            LineComment(mark) | Quoted(mark) | LongQuoted(mark) | Triple(mark) | HereDocument(mark) => mark,
            BlockComment(mark, _) | Raw(mark, _) => mark,
            Character => "'",
            Pattern => "/",
            Symbol => ":",
            Markup => "?>",
        }
    }

    /// How much of `inside`, the text after the opening, belongs to the literal. `None` if this is no literal.
    fn length(self, before: &str, inside: &str) -> Option<usize> {
        let word = |text: &str| text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
        match self {
            LineComment(_) => Some(inside.find('\n').unwrap_or(inside.len())),
            BlockComment(_, closing) | Raw(_, closing) => inside.find(closing).map(|at| at + closing.len()),
            Quoted(closing) => escaped_length(inside, closing, true),
            LongQuoted(closing) | Triple(closing) => escaped_length(inside, closing, false),
            Character if inside.starts_with('\\') => escaped_length(inside, "'", true),
            Character => inside.char_indices().nth(1).filter(|&(_, next)| next == '\'').map(|(at, _)| at + 1),
            Pattern if before.trim_end().ends_with(['(', ',', '=', ':', '[', '!', '&', '|', '?', '~']) => {
                escaped_length(inside, "/", true)
            }
            Pattern => None,
            HereDocument(_) => {
                let marked = inside.trim_start_matches(['~', '-', '"', '\'']);
                let mark = Some(&marked[..word(marked)]).filter(|mark| mark.starts_with(char::is_uppercase))?;
                let mut lines = inside.split_inclusive('\n');
                let first = lines.next()?.len();
                let body = lines.take_while(|line| !line.trim_start().starts_with(mark));
                Some(first + body.map(str::len).sum::<usize>())
            }
            Symbol if before.ends_with(|c: char| c == ':' || c.is_alphanumeric()) => None,
            Symbol => Some(word(inside)).filter(|&length| length > 0),
            Markup => Some(inside.find("<?").unwrap_or(inside.len())),
        }
    }

    fn is_comment(self, before: &str, literal: &str) -> bool {
        match self {
            LineComment(_) | BlockComment(..) => !DIRECTIVES.iter().any(|directive| literal.contains(directive)),
            Triple(_) => {
                let before = before.trim_end_matches(['r', 'u']).trim_end_matches([' ', '\t']);
                let starts_line = before.is_empty() || before.ends_with('\n');
                starts_line && !before.trim_end().ends_with(['(', '[', ',', '\\'])
            }
            _ => false,
        }
    }
}

/// The length up to and including the first `closing` that no backslash escapes.
fn escaped_length(inside: &str, closing: &str, ends_on_its_line: bool) -> Option<usize> {
    let (bytes, mut at) = (inside.as_bytes(), 0);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\\' => at += 2,
            b'\n' if ends_on_its_line => return None,
            _ if byte == closing.as_bytes()[0] && bytes[at..].starts_with(closing.as_bytes()) => {
                return Some(at + closing.len());
            }
            _ => at += 1,
        }
    }
    None
}
