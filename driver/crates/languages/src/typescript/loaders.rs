//! The ways in which a file loads others without an `import` statement: globs, computed paths and workers.

use super::modules::glob_specifier;
use super::vocabulary::Operation;
use super::walker::Walker;
use graphify_facts::{ExprId, Head, Kind, Relation, Space};
use oxc_ast::ast::{Argument, BinaryOperator, CallExpression, Expression, NewExpression, ObjectPropertyKind};
use oxc_span::{GetSpan, Span};

/// How many pieces a computed path may have.
const MAX_PIECES: u8 = 8;

fn argument<'n, 'a>(arguments: &'n [Argument<'a>], index: usize) -> Option<&'n Expression<'a>> {
    arguments.get(index)?.as_expression().map(Expression::get_inner_expression)
}

fn is_import_meta(value: &Expression<'_>, property: &str) -> bool {
    value.as_member_expression().is_some_and(|member| {
        matches!(member.object(), Expression::ImportMeta(_)) && member.static_property_name() == Some(property)
    })
}

fn option<'n, 'a>(options: Option<&'n Expression<'a>>, name: &str) -> Option<&'n Expression<'a>> {
    let Expression::ObjectExpression(options) = options? else { return None };
    options.properties.iter().find_map(|property| match property {
        ObjectPropertyKind::ObjectProperty(it) if it.key.is_specific_static_name(name) => Some(&it.value),
        _ => None,
    })
}

/// A path as it is written, with `.` for `__dirname` and `*` for each part that is computed.
fn written_path(path: &Expression<'_>, depth: u8) -> String {
    let Some(depth) = depth.checked_sub(1) else { return "*".to_owned() };
    match path.get_inner_expression() {
        Expression::StringLiteral(text) => text.value.to_string(),
        folder if folder.is_specific_id("__dirname") || is_import_meta(folder, "dirname") => ".".to_owned(),
        Expression::TemplateLiteral(template) => {
            let parts = template.expressions.iter().map(|part| written_path(part, depth)).chain([String::new()]);
            template.quasis.iter().zip(parts).map(|(quasi, part)| format!("{}{part}", quasi.value.raw)).collect()
        }
        Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
            written_path(&sum.left, depth) + &written_path(&sum.right, depth)
        }
        Expression::CallExpression(call) if matches!(call.callee_name(), Some("join" | "resolve")) => {
            let part = |part: &Argument<'_>| part.as_expression().map_or("*".to_owned(), |it| written_path(it, depth));
            let joined = call.arguments.iter().map(part).collect::<Vec<_>>().join("/");
            let is_beside_file = argument(&call.arguments, 0).is_some_and(|first| !first.is_string_literal());
            if is_beside_file { joined } else { "*".to_owned() }
        }
        _ => "*".to_owned(),
    }
}

impl Walker<'_, '_> {
    /// The modules that a computed path may mean. As for bundlers, `./locales/${name}.js` is every script in `locales`.
    pub fn computed_module(&mut self, path: &Expression<'_>) -> Option<ExprId> {
        let (span, path) = (path.span(), written_path(path, MAX_PIECES));
        let specifier = match path.split_once('*') {
            None => path,
            // Without a folder or the start of a name, it could be anything.
            Some((start, _)) if !start.contains('/') || !start.contains(char::is_alphanumeric) => return None,
            Some((_, end)) if end.contains('.') => glob_specifier(&path, &[]),
            Some(_) => glob_specifier(&(path + "{.*,/index.*}"), &[]),
        };
        Some(self.imported_module(Relation::Imports, &specifier, span))
    }

    /// Marks what a call loads. Gives its value, if that is made of those modules.
    pub fn loading_call(&mut self, call: &CallExpression<'_>) -> Option<ExprId> {
        let (callee, first) = (&call.callee, argument(&call.arguments, 0)?);
        if is_import_meta(callee, "glob") || is_import_meta(callee, "globEager") {
            return Some(self.glob(call, first));
        }
        if callee.is_specific_id("require") {
            let module = self.computed_module(first)?;
            self.expression(first);
            return Some(self.b.op(Operation::Require, &[module]));
        }
        if callee.is_specific_member_access("require", "context") {
            self.context(call, &written_path(first, MAX_PIECES));
        } else if matches!(call.callee_name(), Some("fork" | "importScripts" | "addModule"))
            || callee.is_specific_member_access("require", "resolve")
            || is_import_meta(callee, "resolve")
        {
            self.script(first);
        }
        None
    }

    /// `new Worker("./job.js")`, and `new URL("./job.js", import.meta.url)` wherever that stands.
    pub fn loading_new(&mut self, new: &NewExpression<'_>) {
        let is_beside_file = argument(&new.arguments, 1).is_some_and(|base| is_import_meta(base, "url"));
        match argument(&new.arguments, 0) {
            Some(Expression::StringLiteral(path)) if new.callee.is_specific_id("URL") && is_beside_file => {
                let stem = path.value.trim_end_matches('x');
                if stem.ends_with("js") || stem.ends_with("ts") {
                    self.imported_module(Relation::Imports, &format!("./{}", path.value), path.span);
                }
            }
            Some(path) if ["Worker", "SharedWorker"].iter().any(|class| new.callee.is_specific_id(class)) => {
                self.script(path)
            }
            _ => {}
        }
    }

    /// A script that another thread or process runs.
    fn script(&mut self, path: &Expression<'_>) {
        let written = written_path(path, MAX_PIECES);
        if written.starts_with('.') && !written.contains('*') {
            self.imported_module(Relation::Imports, &written, path.span());
        }
    }

    /// Vite's `import.meta.glob(["./levels/*.js", "!**/draft.js"])`: a record of modules, or of functions that load them.
    fn glob(&mut self, call: &CallExpression<'_>, patterns: &Expression<'_>) -> ExprId {
        let patterns: Vec<_> = match patterns {
            Expression::ArrayExpression(all) => all.elements.iter().filter_map(|it| it.as_expression()).collect(),
            one => vec![one],
        };
        let patterns: Vec<_> = patterns.into_iter().map(|pattern| written_path(pattern, 1)).collect();
        let excluded: Vec<_> = patterns.iter().filter_map(|pattern| pattern.strip_prefix('!')).collect();
        let included = patterns.iter().filter(|pattern| !pattern.starts_with('!'));
        let modules: Vec<_> = included.map(|pattern| self.globbed(pattern, &excluded, call.span)).collect();
        let options = argument(&call.arguments, 1);
        let mut loaded = self.b.union(&modules);
        if let Some(Expression::StringLiteral(export)) = option(options, "import") {
            loaded = self.b.member(loaded, &export.value, Space::VALUE);
        }
        let is_eager = matches!(option(options, "eager"), Some(Expression::BooleanLiteral(it)) if it.value);
        if !is_eager && is_import_meta(&call.callee, "glob") {
            self.b.open(Head::anonymous(Kind::Function, call.span.start));
            let promise = self.b.builtin("Promise", &[loaded]);
            self.b.returned(promise);
            loaded = self.b.close();
        }
        self.b.builtin("Record", &[ExprId::UNKNOWN, loaded])
    }

    /// webpack's `require.context("./pages", true, /\.page\.js$/)`. Of the filter, only a literal ending counts.
    fn context(&mut self, call: &CallExpression<'_>, folder: &str) {
        let is_flat = matches!(argument(&call.arguments, 1), Some(Expression::BooleanLiteral(it)) if !it.value);
        let ending = match argument(&call.arguments, 2) {
            None => Some(String::new()),
            Some(Expression::RegExpLiteral(filter)) => literal_ending(&filter.regex.pattern.text),
            Some(_) => None,
        };
        if let Some(ending) = ending {
            let pattern = format!("{}/{}*{ending}", folder.trim_end_matches('/'), if is_flat { "" } else { "**/" });
            self.globbed(&pattern, &[], call.span);
        }
    }

    fn globbed(&mut self, pattern: &str, excluded: &[&str], span: Span) -> ExprId {
        self.imported_module(Relation::Imports, &glob_specifier(pattern, excluded), span)
    }
}

/// `.{js,vue}` for `\.(js|vue)$`, and `.ts{,x}` for `\.tsx?$`.
fn literal_ending(regex: &str) -> Option<String> {
    let ending = regex.strip_suffix('$')?;
    let ending = ending[ending.rfind(['*', '+']).map_or(0, |at| at + 1)..].replace("(?:", "(").replace("\\.", ".");
    let ending = ending.replace("x?", "{,x}").replace('(', "{").replace('|', ",").replace(')', "}");
    (!ending.contains(['\\', '^', '?'])).then_some(ending)
}
