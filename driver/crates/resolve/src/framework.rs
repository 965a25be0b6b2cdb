//! What a framework tells the evaluator.

use crate::{Ask, Asked, Call, CallSite, Decl, Edges, Evaluator, Term, Ty, Unit};
use graphify_facts::{Name, Space};

/// One framework's rules. Each method has a default that says nothing.
///
/// A rule checks a call's written name, which is cheap, and then its resolved path, so `@app.get` on some other `app`
/// is no route. Like a language's rules it keeps no state, and reads only through its arguments.
pub trait Framework: Sync {
    /// The family of the languages that it is used from, such as `python`.
    fn family(&self) -> &'static str;

    /// It is asked nothing unless some file uses one of these packages. With none, it is the language's own.
    fn packages(&self) -> &'static [&'static str];

    /// Adds what follows from where the file being resolved stands, as a page's route does.
    fn file<'a>(&self, _ev: &Evaluator<'a>, _unit: &'a Unit<'a>, _out: &mut Edges) {}

    /// Adds what follows from one of that file's definitions, as from its decorators or its bases.
    fn definition<'a>(&self, _ev: &Evaluator<'a>, _decl: Decl<'a>, _out: &mut Edges) {}

    /// Adds what follows from one of that file's calls.
    fn call<'a>(&self, _ev: &Evaluator<'a>, _site: CallSite<'a>, _out: &mut Edges) {}

    /// The request that `call` makes. It is also asked inside the project's own wrappers, for each call of those.
    fn request<'a>(&self, _ev: &Evaluator<'a>, _call: Call<'a>) -> Option<Asked> {
        None
    }

    /// The texts that a library's call gives: `"/a/{}".format(id)`, `reverse("login")`.
    fn text<'a>(&self, _ev: &Evaluator<'a>, _call: Call<'a>) -> Option<Vec<String>> {
        None
    }

    /// The argument or receiver that a library's call hands back, for a trace to go on with: `Object.freeze(table)`.
    fn passes_on<'a>(&self, _ev: &Evaluator<'a>, _call: Call<'a>) -> Option<Term<'a>> {
        None
    }

    /// Whether the framework calls `decl` by its name or its place. `Some(false)` says that its own bases do not,
    /// so that having one of them is no reason to think so.
    fn calls_by_convention<'a>(&self, _ev: &Evaluator<'a>, _decl: Decl<'a>) -> Option<bool> {
        None
    }

    /// A name that the language leaves unbound, as with auto-imports.
    fn global<'a>(&self, _ev: &Evaluator<'a>, _scope: Decl<'a>, _name: Name, _space: Space) -> Option<Ty<'a>> {
        None
    }

    /// A member of `of`, which is no union, that the repo does not define: `Pet.objects`.
    fn member<'a>(&self, _ev: &Evaluator<'a>, _of: Ty<'a>, _ask: Ask<'a>) -> Option<Ty<'a>> {
        None
    }

    /// The result of a call, before the language is asked. `callee` is no union.
    fn result<'a>(&self, _ev: &Evaluator<'a>, _callee: Ty<'a>, _call: Call<'a>) -> Option<Ty<'a>> {
        None
    }

    /// What iterating over `of`, which is no union, gives.
    fn element<'a>(&self, _ev: &Evaluator<'a>, _of: Ty<'a>) -> Option<Ty<'a>> {
        None
    }

    /// What one of the repo's variables or fields holds, whatever is written: the model behind a foreign key.
    fn held<'a>(&self, _ev: &Evaluator<'a>, _variable: Decl<'a>) -> Option<Ty<'a>> {
        None
    }

    /// What the framework passes to a parameter without a written type.
    fn param<'a>(&self, _ev: &Evaluator<'a>, _function: Decl<'a>, _index: usize) -> Option<Ty<'a>> {
        None
    }
}
