//! The whole path of a name outside the repo.

use crate::Evaluator;
use graphify_facts::Name;
use std::fmt;

/// The names that lead to something in a library. Calls and instances leave no mark, so after
/// `from flask import Flask; app = Flask()` the path of `app.route` is `flask.Flask.route`.
#[derive(Clone, Copy)]
pub struct Path<'a> {
    /// The last name.
    pub name: Name,
    parent: Option<&'a Path<'a>>,
    /// All the names, as a path from the root of the language's family.
    whole: Name,
    family: Name,
    /// The import that ends with this name, as it is written.
    specifier: Option<&'a str>,
}

impl<'a> Path<'a> {
    /// A shared namespace. With `namespace` the family itself, it is where every path starts.
    pub(super) fn root(family: Name, namespace: Name) -> Self {
        Self { name: Name::NONE, parent: None, whole: namespace, family, specifier: None }
    }

    pub(super) fn of_import(ev: &Evaluator<'a>, family: Name, specifier: &'a str) -> Self {
        let path = Name::parts(specifier).fold(Self::root(family, family), |path, part| path.child(ev, Name::of(part)));
        Self { specifier: Some(specifier), ..path }
    }

    pub(super) fn child(self, ev: &Evaluator<'a>, name: Name) -> Self {
        // A module's default export goes by the module's name.
        if name == Name::fixed("default") && self.specifier.is_some() {
            return self;
        }
        Self { name, parent: Some(ev.arena.alloc(self)), whole: self.whole.child(name), specifier: None, ..self }
    }

    pub fn is(self, path: &str) -> bool {
        self.whole == self.family.path(Name::parts(path))
    }

    /// Whether this is `path` or goes on from it: `django.urls.path` is within `django`.
    pub fn is_within(self, path: &str) -> bool {
        let whole = self.family.path(Name::parts(path));
        std::iter::successors(Some(&self), |path| path.parent).any(|path| path.whole == whole)
    }

    /// Whether each of its names has been learnt.
    pub(crate) fn is_printable(self) -> bool {
        let above = || self.parent.filter(|parent| parent.parent.is_some()).is_none_or(|parent| parent.is_printable());
        self.specifier.is_some() || (self.name.is_learnt() && above())
    }

    pub fn parent(self) -> Option<Self> {
        self.parent.copied()
    }
}

impl fmt::Display for Path<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.specifier, self.parent.filter(|parent| parent.parent.is_some())) {
            (Some(specifier), _) => out.write_str(specifier),
            (None, Some(parent)) => write!(out, "{parent}.{}", self.name),
            (None, None) => write!(out, "{}", self.name),
        }
    }
}
