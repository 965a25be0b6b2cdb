//! What the code of a configuration file comes to, as far as that can be told without running it.
//!
//! `path.resolve(__dirname, "src")` is a string, `defineConfig(() => ({ ... }))` is a list of what is passed and
//! returned, and the rest is unknown. An absolute path in the repo is a string that starts with [`REPO`].

use crate::shared::paths::{join, parent};
use oxc_ast::ast::{
    Argument, ArrayExpressionElement, ArrowFunctionBody, BinaryOperator, CallExpression, Declaration, Expression,
    FormalParameters, Function, MemberExpression, ObjectExpression, ObjectPropertyKind, Program, Statement,
};
use std::rc::Rc;

/// Stands for the repo's own folder. No path can hold it.
pub(super) const REPO: &str = "\0";
const MAX_DEPTH: u32 = 48;
const MAX_STEPS: u32 = 20_000;
const MAX_TEXT: usize = 1_024;

#[derive(Clone)]
pub(super) enum Constant {
    Unknown,
    Text(Rc<str>),
    /// A regular expression's source.
    Pattern(Rc<str>),
    List(Rc<[Self]>),
    Object(Rc<[(Rc<str>, Self)]>),
}

impl Constant {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let Self::Object(pairs) = self else { return None };
        pairs.iter().rfind(|(name, _)| &**name == key).map(|(_, value)| value)
    }

    /// The items of a list, or else this alone.
    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { std::slice::from_ref(self) }
    }

    fn of(text: Option<String>) -> Self {
        text.filter(|text| text.len() <= MAX_TEXT).map_or(Self::Unknown, |text| Self::Text(text.into()))
    }

    fn under(key: &str, value: Self) -> Self {
        Self::Object([(key.into(), value)].into())
    }
}

#[derive(Clone)]
enum Binding<'n, 'a> {
    Value(Constant),
    Function(&'n FormalParameters<'a>, Body<'n, 'a>),
}

#[derive(Clone, Copy)]
enum Body<'n, 'a> {
    Block(&'n [Statement<'a>]),
    Value(&'n Expression<'a>),
}

/// Everything that the file at `path` exports or sets, when a tool runs it from the folder `cwd`.
pub(super) fn of_file(program: &Program<'_>, path: &str, cwd: &str) -> Constant {
    let mut folder = Folder { path, cwd, bindings: Vec::new(), depth: 0, steps: 0 };
    let mut results = Vec::new();
    folder.statements(&program.body, &mut results);
    Constant::List(results.into())
}

struct Folder<'n, 'a> {
    path: &'n str,
    cwd: &'n str,
    /// The names in scope, the innermost last.
    bindings: Vec<(&'n str, Binding<'n, 'a>)>,
    depth: u32,
    steps: u32,
}

fn declared<'n, 'a>(function: &'n Function<'a>) -> Option<Binding<'n, 'a>> {
    Some(Binding::Function(&function.params, Body::Block(&function.body.as_ref()?.statements)))
}

fn function<'n, 'a>(value: &'n Expression<'a>) -> Option<Binding<'n, 'a>> {
    match value.get_inner_expression() {
        Expression::FunctionExpression(function) => declared(function),
        Expression::ArrowFunctionExpression(arrow) => Some(Binding::Function(
            &arrow.params,
            match &arrow.body {
                ArrowFunctionBody::FunctionBody(block) => Body::Block(&block.statements),
                value => Body::Value(value.as_expression()?),
            },
        )),
        _ => None,
    }
}

fn absolute(path: &str) -> Constant {
    Constant::of(Some(format!("{REPO}/{path}")))
}

impl<'n, 'a> Folder<'n, 'a> {
    fn bounded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.steps += 1;
        (self.depth < MAX_DEPTH && self.steps < MAX_STEPS).then(|| {
            self.depth += 1;
            let result = work(self);
            self.depth -= 1;
            result
        })
    }

    fn statements(&mut self, statements: &'n [Statement<'a>], results: &mut Vec<Constant>) {
        for statement in statements {
            if let Some(Declaration::FunctionDeclaration(function)) = statement.as_declaration() {
                self.bindings.extend(function.id.as_ref().map(|id| id.name.as_str()).zip(declared(function)));
            }
        }
        for statement in statements {
            self.bounded(|folder| folder.statement(statement, results));
        }
    }

    fn statement(&mut self, statement: &'n Statement<'a>, results: &mut Vec<Constant>) {
        use oxc_ast::ast::ExportDefaultDeclarationKind::FunctionDeclaration;
        match statement {
            Statement::ExpressionStatement(it) => results.push(self.value(&it.expression)),
            Statement::ReturnStatement(it) => results.extend(it.argument.iter().map(|value| self.value(value))),
            Statement::BlockStatement(block) => self.statements(&block.body, results),
            Statement::IfStatement(branch) => {
                for arm in [Some(&branch.consequent), branch.alternate.as_ref()].into_iter().flatten() {
                    self.statements(std::slice::from_ref(arm), results);
                }
            }
            Statement::ExportDefaultDeclaration(export) => results.extend(match &export.declaration {
                FunctionDeclaration(function) => declared(function).map(|function| self.run(function, Vec::new())),
                value => value.as_expression().map(|value| self.value(value)),
            }),
            _ => {
                let Some(Declaration::VariableDeclaration(all)) = crate::typescript::imports::declared_by(statement)
                else {
                    return;
                };
                for variable in &all.declarations {
                    if let (Some(id), Some(init)) = (variable.id.get_binding_identifier(), &variable.init) {
                        let binding = function(init).unwrap_or_else(|| Binding::Value(self.value(init)));
                        self.bindings.push((&id.name, binding));
                    }
                }
            }
        }
    }

    /// A variable's value, or all that a function gives for `args`.
    fn run(&mut self, binding: Binding<'n, 'a>, args: Vec<Constant>) -> Constant {
        let (params, body) = match binding {
            Binding::Value(value) => return value,
            Binding::Function(params, body) => (params, body),
        };
        let (outer, mut args, mut results) = (self.bindings.len(), args.into_iter(), Vec::new());
        for param in &params.items {
            let value = Binding::Value(args.next().unwrap_or(Constant::Unknown));
            self.bindings.extend(param.pattern.get_binding_identifier().map(|id| (id.name.as_str(), value)));
        }
        if let Some(id) = params.rest.as_ref().and_then(|rest| rest.rest.argument.get_binding_identifier()) {
            self.bindings.push((&id.name, Binding::Value(Constant::List(args.collect()))));
        }
        match body {
            Body::Block(statements) => self.statements(statements, &mut results),
            Body::Value(value) => results.push(self.value(value)),
        }
        self.bindings.truncate(outer);
        if results.len() == 1 { results.remove(0) } else { Constant::List(results.into()) }
    }

    fn binding(&self, name: &str) -> Option<Binding<'n, 'a>> {
        self.bindings.iter().rfind(|(bound, _)| *bound == name).map(|(_, binding)| binding.clone())
    }

    fn value(&mut self, value: &'n Expression<'a>) -> Constant {
        self.bounded(|folder| folder.any_value(value.get_inner_expression())).flatten().unwrap_or(Constant::Unknown)
    }

    fn any_value(&mut self, value: &'n Expression<'a>) -> Option<Constant> {
        Some(match value {
            Expression::StringLiteral(text) => Constant::of(Some(text.value.to_string())),
            Expression::RegExpLiteral(regex) => Constant::Pattern(regex.regex.pattern.text.as_str().into()),
            Expression::TemplateLiteral(template) => {
                let mut text = String::new();
                for (index, quasi) in template.quasis.iter().enumerate() {
                    text.push_str(quasi.value.cooked.as_ref()?);
                    if let Some(part) = template.expressions.get(index) {
                        text.push_str(self.value(part).text()?);
                    }
                }
                Constant::of(Some(text))
            }
            Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
                Constant::of(Some([self.value(&sum.left).text()?, self.value(&sum.right).text()?].concat()))
            }
            Expression::Identifier(name) if name.name == "__dirname" => absolute(parent(self.path)),
            Expression::Identifier(name) if name.name == "__filename" => absolute(self.path),
            Expression::Identifier(name) => self.run(self.binding(&name.name)?, Vec::new()),
            Expression::ArrayExpression(array) => {
                let items = array.elements.iter().flat_map(|element| match element {
                    ArrayExpressionElement::SpreadElement(spread) => self.spread(&spread.argument),
                    _ => element.as_expression().map(|item| self.value(item)).into_iter().collect(),
                });
                Constant::List(items.collect())
            }
            Expression::ObjectExpression(object) => self.object(object),
            Expression::AwaitExpression(inner) => self.value(&inner.argument),
            Expression::ConditionalExpression(it) => {
                Constant::List([self.value(&it.consequent), self.value(&it.alternate)].into())
            }
            Expression::LogicalExpression(it) => self.value(&it.right),
            // `config.resolve.alias["@"] = src` says what `{ resolve: { alias: { "@": src } } }` does.
            Expression::AssignmentExpression(it) => nested(it.left.as_member_expression()?, self.value(&it.right)),
            Expression::NewExpression(new) => match &self.arguments(&new.arguments)[..] {
                [Constant::Text(relative), Constant::Text(base)] if new.callee.is_specific_id("URL") => {
                    self.resolved([base.rsplit_once('/')?.0, relative].into_iter())?
                }
                args => Constant::List(args.into()),
            },
            Expression::CallExpression(call) => self.call(call)?,
            _ => match value.as_member_expression() {
                Some(member) => self.member(member)?,
                None => self.run(function(value)?, Vec::new()),
            },
        })
    }

    /// Each item that is copied counts as a step, or a few lines could double a list without end.
    fn spread(&mut self, all: &'n Expression<'a>) -> Vec<Constant> {
        self.value(all).items().iter().map_while(|item| self.bounded(|_| item.clone())).collect()
    }

    fn object(&mut self, object: &'n ObjectExpression<'a>) -> Constant {
        let mut pairs = Vec::new();
        for property in &object.properties {
            match property {
                ObjectPropertyKind::ObjectProperty(property) => {
                    let key = property.key.static_name().map(|name| Rc::from(&*name));
                    let key = key.or_else(|| self.value(property.key.as_expression()?).text().map(Rc::from));
                    pairs.extend(key.map(|key| (key, self.value(&property.value))));
                }
                ObjectPropertyKind::SpreadProperty(spread) => {
                    for part in self.spread(&spread.argument) {
                        let Constant::Object(more) = part else { continue };
                        pairs.extend(more.iter().map_while(|pair| self.bounded(|_| pair.clone())));
                    }
                }
            }
        }
        Constant::Object(pairs.into())
    }

    fn member(&mut self, member: &'n MemberExpression<'a>) -> Option<Constant> {
        match (member.object(), member.static_property_name()?) {
            (Expression::ImportMeta(_), "url" | "filename") => Some(absolute(self.path)),
            (Expression::ImportMeta(_), "dirname") => Some(absolute(parent(self.path))),
            (url, "pathname" | "href") => Some(self.value(url)),
            (object, key) => self.value(object).get(key).cloned(),
        }
    }

    fn arguments(&mut self, arguments: &'n [Argument<'a>]) -> Vec<Constant> {
        let values = arguments.iter().flat_map(|argument| match argument {
            Argument::SpreadElement(spread) => self.spread(&spread.argument),
            _ => argument.as_expression().map(|value| self.value(value)).into_iter().collect(),
        });
        values.collect()
    }

    fn call(&mut self, call: &'n CallExpression<'a>) -> Option<Constant> {
        let mut args = self.arguments(&call.arguments);
        if let Expression::Identifier(name) = &call.callee
            && let Some(function @ Binding::Function(..)) = self.binding(&name.name)
        {
            return Some(self.run(function, args));
        }
        let receiver = call.callee.as_member_expression().map(MemberExpression::object);
        let texts = args.iter().map(Constant::text).collect::<Option<Vec<_>>>();
        match (call.callee_name().unwrap_or_default(), texts.as_deref()) {
            ("cwd", Some([])) => Some(absolute(self.cwd)),
            ("resolve", Some([name])) if receiver.is_some_and(|it| it.is_specific_id("require")) => {
                match name.starts_with('.') {
                    true => absolute(&join(parent(self.path), name)?).into(),
                    false => args.pop(),
                }
            }
            ("resolve", Some(parts)) => self.resolved(parts.iter().copied()),
            ("join", Some(parts)) => Some(Constant::of(Some(parts.join("/")))),
            ("dirname", Some([path])) => self.resolved([path, ".."].into_iter()),
            ("fileURLToPath" | "normalize" | "normalizePath" | "realpathSync", Some([_])) => args.pop(),
            // webpack-chain: `config.resolve.alias.set("@", src).set("~", lib)`.
            ("set", _) if let [Constant::Text(key), value] = &args[..] => {
                let earlier = self.value(receiver?);
                let chain = std::iter::successors(receiver, |link| match link {
                    Expression::CallExpression(call) => Some(call.callee.as_member_expression()?.object()),
                    _ => None,
                });
                let set = nested(chain.last()?.as_member_expression()?, Constant::under(key, value.clone()));
                Some(Constant::List([earlier, set].into()))
            }
            // What a function of unknown meaning makes of strings is unknown too.
            (_, Some([_, ..])) => None,
            _ => {
                args.extend(receiver.map(|receiver| self.value(receiver)));
                Some(Constant::List(args.into()))
            }
        }
    }

    /// `path.resolve`: each part continues from those before it, or starts afresh if it is absolute.
    fn resolved<'t>(&self, mut parts: impl Iterator<Item = &'t str>) -> Option<Constant> {
        let mut is_folder = false;
        let path = parts.try_fold(self.cwd.to_owned(), |from, part| {
            is_folder = part.ends_with('/');
            part.strip_prefix(REPO).map_or_else(|| join(&from, part), |rest| join("", rest.trim_start_matches('/')))
        })?;
        Some(absolute(&if is_folder { path + "/" } else { path }))
    }
}

/// `value`, inside one object for each name in `a.b.c`.
fn nested(member: &MemberExpression<'_>, value: Constant) -> Constant {
    let members = std::iter::successors(Some(member), |member| member.object().as_member_expression());
    let names = members.map_while(MemberExpression::static_property_name).take(MAX_DEPTH as usize);
    names.fold(value, |value, name| Constant::under(name, value))
}
