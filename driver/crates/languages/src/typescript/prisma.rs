//! Prisma's schema, from which the types of its client are generated. A model is a type, and a column a field.
//!
//! All schema files share one namespace. There `User` is also published as the field `user`, as the client calls it.

use super::vocabulary::FAMILY;
use graphify_facts::{Builder, ExprId, Flags, Head, Kind, Name, Reach, Space};

const MODELS: Name = FAMILY.child(Name::MODELS);
const SCALARS: &[&str] = &["String", "Boolean", "Int", "BigInt", "Float", "Decimal", "DateTime", "Json", "Bytes"];
/// The generated types that have a model's fields, by what follows its name: `Prisma.UserCreateInput`.
#[rustfmt::skip]
const INPUTS: &[&str] = &[
    "CreateInput", "UncheckedCreateInput", "CreateManyInput", "UpdateInput", "UncheckedUpdateInput", "WhereInput",
    "WhereUniqueInput", "OrderByWithRelationInput", "Select", "Include", "GetPayload",
];

/// A line without its indentation and its comment.
#[derive(Clone, Copy)]
struct Line<'t> {
    at: u32,
    text: &'t str,
}

impl Line<'_> {
    fn end(self) -> u32 {
        self.at + self.text.len() as u32
    }
}

pub(super) fn read(b: &mut Builder<'_>, text: &str) {
    b.uses("@prisma/client");
    b.share(MODELS);
    let (mut lines, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let (at, code) = (start + line.len() - line.trim_start().len(), without_comment(line).trim());
        lines.extend((!code.is_empty()).then_some(Line { at: at as u32, text: code }));
        start += line.len();
    }
    for block in lines.split_inclusive(|line| line.text.ends_with('}')) {
        match block {
            [first, body @ .., last] if first.text.ends_with('{') && last.text == "}" => {
                declare(b, *first, body, *last)
            }
            [only] if only.text.contains('{') && only.text.ends_with('}') => declare(b, *only, &[], *only),
            _ => b.problem(block[0].at, "a block of the schema that is not well formed is left out"),
        }
    }
}

/// The `//` in `@default("https://")` starts no comment.
fn without_comment(line: &str) -> &str {
    let mut in_string = false;
    let starts_comment = |&(at, letter): &(usize, char)| {
        in_string ^= letter == '"';
        !in_string && line[at..].starts_with("//")
    };
    line.char_indices().find(starts_comment).map_or(line, |(at, _)| &line[..at])
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

fn declare(b: &mut Builder<'_>, first: Line<'_>, body: &[Line<'_>], last: Line<'_>) {
    let mut heading = words(first.text);
    let (kind, name) = match (heading.next(), heading.next()) {
        (Some("model" | "view" | "type"), Some(name)) => (Kind::Struct, name),
        (Some("enum"), Some(name)) => (Kind::Enum, name),
        _ => return,
    };
    b.open(Head::new(kind, name, first.at, first.at..last.end()).signature(first.at..first.end()).flags(Flags::ENTRY));
    let model = b.this();
    for &line in body {
        match words(line.text).next() {
            _ if line.text.starts_with('@') => mark_lists(b, line, model, model),
            Some(name) => field(b, line, name, kind, model),
            None => {}
        }
    }
    let model = b.close();
    let mut letters = name.chars();
    let delegate: String = letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect();
    b.publish(MODELS, Name::of(&delegate), Space::FIELD, model);
    INPUTS.iter().for_each(|input| b.publish(MODELS, Name::of(&format!("{name}{input}")), Space::TYPE, model));
}

/// `posts Post[] @relation("written")`, or a case of an enum. The database has it whether or not any code names it.
fn field(b: &mut Builder<'_>, line: Line<'_>, name: &str, owner: Kind, model: ExprId) {
    let head = Head::new(Kind::Field, name, line.at, line.at..line.end()).signature(line.at..line.end());
    b.open(head.reach(Reach::Outside).flags(Flags::ENTRY | Flags::STATIC.when(owner == Kind::Enum)));
    let written = line.text.split_whitespace().nth(1).filter(|_| owner != Kind::Enum).unwrap_or_default();
    let one = match words(written).next() {
        Some("String") => b.builtin("String", &[]),
        Some(named) if !SCALARS.contains(&named) && named != "Unsupported" => {
            let named = b.read(named, Space::TYPE, line.at);
            b.instance(named, &[])
        }
        _ => b.builtin("Object", &[]),
    };
    let ty = if written.ends_with("[]") { b.builtin("Array", &[one]) } else { one };
    b.typed(ty);
    if line.text.contains("@relation") {
        mark_lists(b, line, model, one);
    }
    b.close();
}

/// The fields that an attribute lists: `@@index([title])`, `@relation(fields: [authorId], references: [id])`.
fn mark_lists(b: &mut Builder<'_>, line: Line<'_>, own: ExprId, related: ExprId) {
    for (before, list) in line.text.split(']').filter_map(|part| part.split_once('[')) {
        let of = if words(before).last() == Some("references") { related } else { own };
        for name in list.split(',').filter_map(|item| words(item).next()) {
            let field = b.member(of, name, Space::VALUE);
            b.reference(field, line.at);
        }
    }
}
