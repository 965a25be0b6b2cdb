//! The library's functions that give strings and files, whose methods are the library's too.

use graphify_facts::Name;
use graphify_resolve::Ty;

pub const STRING: Name = Name::fixed("string");
pub const FILE: Name = Name::fixed("<file>");

/// A table, the type that some of its functions give, and those functions.
const RESULTS: [(Name, Name, &[&str]); 5] = [
    (STRING, STRING, &["char", "format", "gsub", "lower", "match", "rep", "reverse", "sub", "upper"]),
    (Name::fixed("table"), STRING, &["concat"]),
    (Name::fixed("os"), STRING, &["getenv", "tmpname"]),
    (Name::fixed("io"), FILE, &["input", "open", "output", "popen", "tmpfile"]),
    (FILE, STRING, &["read"]),
];

/// The result of calling the function outside the repo that has this path.
pub fn result(function: Name) -> Ty<'static> {
    let row = RESULTS.iter().find(|(table, _, names)| names.iter().any(|name| table.child(Name::of(name)) == function));
    let result = row.map(|row| row.1).or((function == Name::fixed("tostring")).then_some(STRING));
    result.map_or(Ty::Unknown, |ty| Ty::External(ty, &[]))
}
