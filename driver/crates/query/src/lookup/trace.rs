//! Names as stack traces, profilers and test runners write them, reduced to the graph's dotted form.

use std::sync::LazyLock;

use regex::Regex;

/// What stands before a frame: `at `, `#3 `, `12: `, `0x4005d6 in `.
const LEAD: &str = r"^(?:(?:at|from|#[0-9]+|[0-9]+:|0x[0-9a-f]+(?: in| -)?)[ \t]+)+";

/// Frames that give a place beside the name.
const FRAMES: &[&str] = &[
    // File "shop/store.py", line 9, in save
    r#"^File "(?<path>[^"]+)", line (?<line>[0-9]+)(?:, in (?<symbol>.+))?"#,
    // app/user.rb:3:in 'User#save'
    r"^(?<path>.+):(?<line>[0-9]+):in [`'](?<symbol>[^']+)",
    // Acme.B.M(Int32 x) in C:\src\B.cs:line 12
    r"^(?<symbol>.+\)) in (?<path>.+):line (?<line>[0-9]+)$",
    // com.x.Outer.run(Outer.java:12), Store.save (/app/store.js:9:14)
    r"^(?<symbol>.+?) ?\((?<path>[^()]+?):(?<line>[0-9]+)(?::[0-9]+)?\)",
    // ns::push (x=1) at src/v.cpp:12
    r"^(?<symbol>.+) at (?<path>[^ ]+?):(?<line>[0-9]+)(?::[0-9]+)?$",
    // /app/index.php(12): App\User->save(), whose place is the caller's
    r"^[^ ]+\([0-9]+\): (?<symbol>.+)",
];

/// What compilers and runtimes add to a name, and what is left of it.
const MANGLINGS: &[(&str, &str)] = &[
    // async Store.save, block (2 levels) in save, Store.save [as put]
    (r"^(?:async |new |(?:block|rescue|ensure)(?: \([0-9]+ levels\))? in )+| \[as [^\]]+\]$", ""),
    // <m::T as Clone>::clone
    (r"^<&?(?:mut |dyn )?(.+?)(?: as .+)?>::", "$1::"),
    // m::f::{{closure}}::h0123456789abcdef, pkg.F.func1.2, (anonymous namespace)::f, List`1, T.prototype.f
    (r"::h[0-9a-f]{16}$|\{+[^{}]*\}+|\.func[0-9][0-9.]*$|-fm$|\(anonymous namespace\)|`[0-9]+|\.prototype(?-u:\b)", ""),
    // pkg.(*T).M
    (r"\.\(\*?([^()]+)\)\.", ".$1."),
    // B.<SaveAsync>d__3.MoveNext, B.<>c.<Save>b__0_0
    (r"(?:<>c[^.]*\.)?<([^<>]+)>[bd]__[0-9_]+(?:\.MoveNext)?", "$1"),
    // Outer.lambda$run$0, Ob$.$anonfun$run$1
    (r"(?:lambda|\$anonfun)\$([^$]+)\$[0-9]+", "$1"),
    // K.run$default, K.run$lambda$0
    (r"\$(?:default|suspendImpl|lambda[$-][0-9]+)(?-u:\b)", ""),
    // Outer.<init>, B..ctor
    (r"\.(?:<init>|\.ctor)", ".$$new$$"),
];

/// The part that stands for a type's constructor, which has another name in each language.
const CONSTRUCTOR: &str = ".$new$";

/// First parts that name no folder, file or type: `crate::m::f`, `Object.save`.
const ROOTS: &[&str] = &["crate", "self", "super", "__main__", "Object", "Module", "Function", "exports"];

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the patterns are constants")
}

/// One line of a stack trace, or just the name from it.
pub(super) struct Frame<'a> {
    pub(super) symbol: Option<Mangled>,
    /// A path, perhaps on another machine, and a line.
    pub(super) place: Option<(&'a str, u32)>,
}

pub(super) struct Mangled {
    pub(super) dotted: String,
    /// What stood in brackets after the name.
    pub(super) arguments: String,
    /// The folders of an import path: `example.com/shop/store` in `example.com/shop/store.Open`.
    pub(super) package: String,
    /// It means the constructor of the type that `dotted` names.
    pub(super) is_constructor: bool,
    /// It is written `User#save`, and so is no method of the class itself.
    pub(super) is_of_instance: bool,
}

impl<'a> Frame<'a> {
    pub(super) fn read(text: &'a str) -> Self {
        static PATTERNS: LazyLock<(Regex, Vec<Regex>)> =
            LazyLock::new(|| (compile(LEAD), FRAMES.iter().copied().map(compile).collect()));
        let (lead, frames) = &*PATTERNS;
        let text = &text[lead.find(text).map_or(0, |lead| lead.end())..];
        let Some(frame) = frames.iter().find_map(|frame| frame.captures(text)) else {
            return Self { symbol: Mangled::read(text), place: None };
        };
        let part = |name| frame.name(name).map(|part| part.as_str());
        let line = part("line").and_then(|line| line.parse().ok());
        Self { symbol: part("symbol").and_then(Mangled::read), place: part("path").zip(line) }
    }
}

impl Mangled {
    fn read(symbol: &str) -> Option<Self> {
        static PATTERNS: LazyLock<Vec<Regex>> =
            LazyLock::new(|| MANGLINGS.iter().map(|(pattern, _)| compile(pattern)).collect());
        let mut text = symbol.to_owned();
        for (pattern, (_, kept)) in PATTERNS.iter().zip(MANGLINGS) {
            text = pattern.replace_all(&text, *kept).into_owned();
        }
        // An operator's name is punctuation that would otherwise be taken apart: `User#<=>`, `V<T>::operator<`.
        let instance_member = text.split_once('#');
        let operator = text.find("::operator").map(|at| (&text[..at], operator_name(&text[at + 2..])));
        let (owner, member) = operator.or(instance_member).unwrap_or((&text, ""));

        let owner = without_brackets(owner);
        let (name, arguments) = owner.split_once('(').unwrap_or((&owner, ""));
        // A result type may come first: `void ns::push(int)`.
        let name = if name.contains("::") { name.split_whitespace().last()? } else { name.trim_end() };
        let (name, is_constructor) = name.strip_suffix(CONSTRUCTOR).map_or((name, false), |class| (class, true));
        let start = name.rfind('/').map_or(0, |slash| slash + 1);
        let package_end =
            if start == 0 { 0 } else { start + name[start..].find('.').filter(|_| !name.contains(':'))? };

        let spaced = name[start..].replace("->", ".");
        let parts = spaced.split(['.', ':', '\\', '$', '+']).chain([member.trim_end_matches("()")]);
        // `Outer$1` is an anonymous class.
        let mut parts: Vec<&str> = parts.filter(|part| !part.bytes().all(|byte| byte.is_ascii_digit())).collect();
        while parts.len() > 1 && ROOTS.contains(&parts[0]) {
            parts.remove(0);
        }
        (!parts.is_empty()).then(|| Self {
            dotted: parts.join("."),
            arguments: arguments.rsplit_once(')').map_or(arguments, |(inside, _)| inside).to_owned(),
            package: name[..package_end].to_owned(),
            is_constructor,
            is_of_instance: instance_member.is_some(),
        })
    }
}

/// `operator()` from `operator()(int) const`, and `operator<` from `operator<(V)`.
fn operator_name(text: &str) -> &str {
    let searched = if text.starts_with("operator()") { "operator()".len() } else { 0 };
    &text[..text[searched..].find('(').map_or(text.len(), |at| searched + at)]
}

/// The text without type arguments and the like: `V<T>::push`, `f.<locals>.g`, `test_add[1-2]`.
fn without_brackets(text: &str) -> String {
    let mut depth = 0_usize;
    let outside = text.chars().filter(|character| match character {
        '<' | '[' => {
            depth += 1;
            false
        }
        '>' | ']' if depth > 0 => {
            depth -= 1;
            false
        }
        _ => depth == 0,
    });
    outside.collect()
}
