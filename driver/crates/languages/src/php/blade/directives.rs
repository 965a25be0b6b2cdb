//! `@name(arguments)`

use super::{CAN, Compiler, INCLUDE, length_to};

/// The at-rules of style sheets, which may also have brackets.
const CSS: &[&str] = &["media", "supports", "container", "import", "layer", "scope", "page", "document"];
/// The directives whose arguments are code whatever they look like.
#[rustfmt::skip]
const TAKE_CODE: &[&str] = &[
    "unless", "isset", "empty", "while", "switch", "case", "canany", "json", "js", "class",
    "style", "checked", "selected", "disabled", "readonly", "required", "section", "yield", "lang", "choice", "props",
];

impl Compiler<'_> {
    pub(super) fn directive(&mut self) {
        let after = &self.rest[1..];
        let (name, after) =
            after.split_at(after.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(after.len()));
        let inside = after.trim_start_matches([' ', '\t']).strip_prefix('(');
        let arguments = inside.and_then(|inside| Some(inside.split_at(length_to(inside, b')')?)));
        match (name, arguments) {
            ("verbatim", _) => self.skip_between("@verbatim", "@endverbatim"),
            ("php", None) => self.raw_code("@php", "@endphp"),
            ("else" | "endif", _) => {
                self.rest = after;
                self.branch(name, "");
            }
            (_, Some((arguments, rest))) if self.with_arguments(name, arguments) => self.rest = &rest[1..],
            _ => self.skip(1),
        }
    }

    /// Writes a directive as PHP, and says whether it is one.
    fn with_arguments(&mut self, name: &str, arguments: &str) -> bool {
        let (first, others) =
            length_to(arguments, b',').map_or((arguments, ""), |at| (&arguments[..at], &arguments[at + 1..]));
        let unquoted = |text: &str| text.trim().trim_matches(['\'', '"']).to_owned();
        let lines = "\n".repeat(arguments.matches('\n').count());
        let code = match name {
            "if" | "elseif" => {
                self.branch(name, arguments);
                return true;
            }
            // The loop's variable is still set after it, so its body needs no block.
            "foreach" | "forelse" => format!("foreach ({arguments}) {{}}"),
            "for" => format!("for ({arguments}) {{}}"),
            "can" | "cannot" | "elsecan" => format!("{CAN}({arguments});"),
            "php" => format!("{arguments};"),
            "include" | "includeIf" | "includeFirst" | "extends" | "extendsFirst" | "component" => {
                format!("{INCLUDE}({arguments});")
            }
            "includeWhen" | "includeUnless" => format!("{first}; {INCLUDE}({others});"),
            "each" if let Some((items, variable)) = others.split_once(',') => {
                let variable = unquoted(variable.split(',').next().unwrap_or_default());
                let lines = "\n".repeat(lines.len() - first.matches('\n').count() - items.matches('\n').count());
                format!("foreach ({items} as $__each) {INCLUDE}({first}, ['{variable}' => $__each]);{lines}")
            }
            "inject" if others.contains("::class") => format!("${} = app({});{lines}", unquoted(first), others.trim()),
            "inject" => format!("${} = app({}::class);{lines}", unquoted(first), unquoted(others).replace(r"\\", r"\")),
            "use" if others.is_empty() => format!("use {};{lines}", unquoted(first)),
            "use" => format!("use {} as {};{lines}", unquoted(first), unquoted(others)),
            _ if name.is_empty() || CSS.contains(&name) => return false,
            // An application's own directives are not known here, so they count if they look like code.
            _ if TAKE_CODE.contains(&name) || arguments.contains(['$', '(']) || arguments.contains("::") => {
                format!("[{arguments}];")
            }
            _ => return false,
        };
        self.php += &code;
        true
    }

    /// Blocks only serve `instanceof`, so one that another directive's `@else` closes early does no harm.
    fn branch(&mut self, name: &str, condition: &str) {
        if name != "if" && self.depth > 0 {
            self.php.push('}');
            self.depth -= 1;
        }
        let has_block = !self.has_raw_code && name != "endif";
        match name {
            "else" | "endif" => {}
            _ => self.php.extend(["if (", condition, if has_block { ")" } else { ");" }]),
        }
        if has_block {
            self.php.push('{');
            self.depth += 1;
        }
    }
}
