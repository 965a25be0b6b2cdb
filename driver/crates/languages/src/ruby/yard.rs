//! The types that YARD comments give to parameters and results.

use super::vocabulary::CONSTANT;
use super::walker::Walker;
use graphify_facts::{Expr, ExprId, Name};

/// The bracketed types of `@return [Types]`, or of `@param name [Types]` in either order.
pub(super) fn tagged<'d>(doc: &'d str, tag: &str, name: &str) -> Option<&'d str> {
    doc.lines().find_map(|line| {
        let (before, rest) = line.strip_prefix(tag)?.split_once('[')?;
        let (types, after) = rest.split_once(']')?;
        let named = before.split_whitespace().chain(after.split_whitespace()).next().unwrap_or_default();
        (name.is_empty() || named.trim_end_matches(':') == name).then_some(types)
    })
}

impl Walker<'_> {
    /// A value of any of `types`, which are classes or arrays of one. Duck types and the like say nothing.
    pub fn documented(&mut self, types: &str) -> ExprId {
        let mut depth = 0_usize;
        let separates = |mark| {
            match mark {
                '<' | '(' | '{' => depth += 1,
                '>' | ')' | '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            mark == ',' && depth == 0
        };
        let mut values = Vec::new();
        for written in types.split(separates).map(str::trim).filter(|written| !matches!(*written, "nil" | "false")) {
            values.push(match written.strip_prefix("Array<").and_then(|rest| rest.strip_suffix('>')) {
                Some(element) => {
                    let element = self.documented_class(element);
                    self.b.builtin("Array", &[element])
                }
                None => self.documented_class(written),
            });
        }
        if values.is_empty() { ExprId::UNKNOWN } else { self.b.union(&values) }
    }

    /// A value of the class that `path` spells.
    pub fn documented_class(&mut self, path: &str) -> ExprId {
        let is_name = |name: &str| name.starts_with(char::is_uppercase) && name.chars().all(char::is_alphanumeric);
        let (scope, path) = path.strip_prefix("::").map_or((self.context.nesting, path), |it| (Default::default(), it));
        if !path.split("::").all(is_name) || path == "Object" {
            return ExprId::UNKNOWN;
        }
        let mut names = path.split("::");
        let name = Name::of(names.next().unwrap_or_default());
        let first = self.b.intern(Expr::Name { scope, name, space: CONSTANT });
        let class = names.fold(first, |of, name| self.b.member(of, name, CONSTANT));
        self.b.instance(class, &[])
    }
}
