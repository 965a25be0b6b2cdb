//! Import statements, and what a module offers to `import *`.

use super::rules::PUBLIC;
use super::vocabulary::{NAMES, Operation};
use super::walker::{Walker, last_name, start};
use graphify_facts::{DefId, ExprId, Head, Kind, Name, Reach, Relation};
use ruff_python_ast::{self as ast, Expr, Stmt};

impl Walker<'_> {
    pub fn import(&mut self, alias: &ast::Alias) {
        let module = self.b.module(&alias.name);
        self.b.site(Relation::Imports, module, start(alias));
        let top = alias.name.split('.').next().unwrap_or_default();
        match &alias.asname {
            Some(name) => self.bind_import(name, module),
            None => {
                let package = self.b.module(top);
                self.bind_import(top, package);
            }
        }
    }

    pub fn import_from(&mut self, import: &ast::StmtImportFrom) {
        let specifier = ".".repeat(import.level as usize) + import.module.as_deref().unwrap_or_default();
        let module = self.b.module(&specifier);
        if import.module.is_some() {
            self.b.site(Relation::Imports, module, start(import));
        }
        for alias in &import.names {
            if &alias.name == "*" {
                self.starred.push(module);
            } else {
                let value = self.b.imported(module, &alias.name);
                self.b.site(Relation::ImportsFrom, value, start(alias));
                self.aliases.extend(alias.asname.iter().map(|it| (Name::of(it), alias.name.to_string())));
                self.bind_import(alias.asname.as_ref().unwrap_or(&alias.name), value);
            }
        }
    }

    /// `import_module("shop.cart")`, and `import_module(".cart", __package__)`.
    pub fn import_named(&mut self, specifier: &str, at: u32) -> ExprId {
        let module = self.b.module(specifier);
        self.b.site(Relation::Imports, module, at);
        module
    }

    fn bind_import(&mut self, name: &str, value: ExprId) {
        if self.in_function() {
            self.bind_name(name, value);
        } else {
            self.b.bind(self.b.entry(Name::of(name), NAMES, value));
        }
    }

    /// Binds the file's star imports. A later one replaces the names of an earlier one, so it is searched first.
    pub fn bind_starred(&mut self) {
        while let Some(module) = self.starred.pop() {
            let names = self.b.op(Operation::Starred, &[module]);
            self.b.import(Name::GLOB, names, Reach::Everywhere);
        }
    }

    /// Gathers the names in `__all__` into a scope of their own, for star imports to search.
    pub fn public_names(&mut self, module: &[Stmt]) {
        // Any second mention may add to the list, and then every name must count.
        let is_final = || self.text.matches("__all__").nth(1).is_none();
        let Some(names) = module.iter().find_map(listed_names).filter(|_| is_final()) else { return };
        let file = self.b.def(DefId::FILE);
        self.b.open(Head::anonymous(Kind::Module, 0));
        for name in names {
            let value = self.b.imported(file, name);
            self.b.import(Name::of(name), value, Reach::Outside);
        }
        let scope = self.b.close();
        self.b.import(PUBLIC, scope, Reach::Outside);
    }
}

/// The names of `__all__ = [...]`, if all are written out.
fn listed_names(statement: &Stmt) -> Option<Vec<&str>> {
    let (target, value) = match statement {
        Stmt::Assign(assignment) => (assignment.targets.first()?, &*assignment.value),
        Stmt::AnnAssign(assignment) => (&*assignment.target, assignment.value.as_deref()?),
        _ => return None,
    };
    match (last_name(target), value) {
        ("__all__", Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. })) => {
            elts.iter().map(|name| Some(name.as_string_literal_expr()?.value.to_str())).collect()
        }
        _ => None,
    }
}
