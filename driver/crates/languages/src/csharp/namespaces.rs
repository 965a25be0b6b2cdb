//! Namespaces and using directives: how they are written down, and what they make visible.

use super::manifest::INHERITED;
use super::razor;
use super::vocabulary::{FAMILY, VISIBLE};
use super::walker::Walker;
use crate::shared::syntax::Node;
use graphify_facts::{DefId, Entry, Expr, ExprId, Head, Kind, Name, Reach, Relation, Space};
use graphify_resolve::{Ask, Decl, Evaluator, Ty, Unit};

const PROJECT: Name = Name::fixed("<project>");

/// The shared namespaces of the folders around a file, from the nearest to the repo's root.
pub fn folders(path: &str) -> impl Iterator<Item = Name> {
    let folders = path.rmatch_indices('/').map(|(at, _)| &path[..at]).chain([""]);
    folders.map(|folder| FAMILY.child(PROJECT).child(Name::of(folder)))
}

impl Walker<'_> {
    pub fn namespace(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else { return };
        let (outer, mut opened) = (self.scope, 0);
        for part in name.text().split('.') {
            if !self.b.descend(name.start()) {
                break;
            }
            opened += 1;
            let part = part.trim().trim_start_matches('@');
            self.scope = self.b.open(Head::new(Kind::Namespace, part, name.start(), node.span()));
            let namespace = self.b.def(self.scope);
            self.make_visible(namespace);
        }
        node.children().filter(|child| child.role() != "name").for_each(|child| self.item(child));
        for _ in 0..opened {
            self.b.close();
            self.b.ascend();
        }
        self.scope = outer;
    }

    pub fn using(&mut self, node: Node<'_>) {
        let Some(written) = node.children().last() else { return };
        self.b.uses(written.text());
        self.in_directive = true;
        let target = match written.kind() {
            "identifier" | "qualified_name" | "alias_qualified_name" | "generic_name" => {
                let (named, args) = self.type_name(written, "");
                let instance = (!args.is_empty()).then(|| self.instance(named, &args));
                instance.map_or(named, |instance| self.b.type_of(instance))
            }
            _ => {
                let ty = self.ty(written);
                self.b.type_of(ty)
            }
        };
        self.in_directive = false;
        let name = node.field("name").map_or(Name::GLOB, |alias| Name::of(alias.text()));
        if name == Name::GLOB && !self.b.may_import_all(self.b.current(), node.start()) {
            return;
        }
        let is_static = node.child("static").is_some();
        let space = if is_static { Space::ALL } else { Space::TYPE };
        self.b.site(Relation::ImportsFrom, target, node.start());
        if node.child("global").is_some() {
            // Which of these folders holds the project is not known from this file alone.
            folders(self.path).for_each(|folder| self.b.publish(folder, name, space, target));
            return;
        }
        self.b.bind(Entry { reach: Reach::Inside, ..self.b.entry(name, space, target) });
        if name == Name::GLOB {
            self.make_visible(target);
        }
    }

    fn make_visible(&mut self, source: ExprId) {
        self.b.bind(Entry { scope: DefId::FILE, reach: Reach::Inside, ..self.b.entry(VISIBLE, Space::TYPE, source) });
    }
}

/// What the global usings of the asker's project give under a name. With no project file, the repo is one project.
fn global_usings<'a>(ev: &Evaluator<'a>, ask: Ask<'a>) -> impl Iterator<Item = Ty<'a>> {
    let project = folders(ask.unit.path).find(|&folder| ev.files.exists(folder)).or_else(|| folders("").next());
    let inherited = folders(ask.unit.path).skip_while(move |&it| Some(it) != project).map(|it| it.child(INHERITED));
    let sources = project.into_iter().chain(inherited).filter(move |_| ask.unit.file.is_some());
    let usings = sources.flat_map(move |it| ev.shared_entries(it, ask));
    usings.map(|(unit, using)| ev.apart(|| ev.value(unit, using.value)))
}

/// What a name means through the global usings.
pub fn through_global_usings<'a>(ev: &Evaluator<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    global_usings(ev, ask).next().or_else(|| {
        global_usings(ev, Ask { name: Name::GLOB, ..ask }).find_map(|source| match source {
            Ty::Namespace(namespace) => ev.published(namespace, ask),
            Ty::Type(_) => ev.find_member(source, ask),
            _ => None,
        })
    })
}

/// A name in the global namespace: the repo's, or else the library's.
pub fn in_root<'a>(ev: &Evaluator<'a>, ask: Ask<'a>) -> Option<Ty<'a>> {
    ev.in_namespace(FAMILY, ask).or_else(|| (ask.name == Name::fixed("System")).then_some(Ty::Library(ask.name)))
}

/// The first name of a using directive.
pub fn directive_name<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, name: ExprId) -> Option<Ty<'a>> {
    let Expr::Name { scope, name, space } = unit.expr(name) else { return None };
    let (scope, ask) = (unit.decl(scope), Ask { unit, name, space });
    let mut around = scope.outwards().filter(|around| around.kind() == Kind::Namespace);
    (around.find_map(|namespace| ev.in_namespace(namespace.def().shared, ask)))
        .or_else(|| in_root(ev, ask))
        .or_else(|| scope.parent().and_then(|outer| ev.look_up(outer, name, space)))
        .or(Some(Ty::External(name, &[])))
}

/// Whether the extension methods of `class` can be called in `unit`.
pub fn sees_extensions<'a>(ev: &Evaluator<'a>, unit: &'a Unit<'a>, class: Decl<'a>) -> bool {
    let namespace = class.parent().map_or(FAMILY, |around| around.def().shared);
    let files = [unit].into_iter().chain(razor::lookup::imports(ev, unit));
    let entries = files.flat_map(|file| file.root().entries(VISIBLE).iter().map(move |source| (file, source)));
    let written = entries.map(|(file, source)| ev.apart(|| ev.value(file, source.value)));
    let written = written.chain(razor::lookup::namespaces(ev, unit).into_iter().map(Ty::Namespace));
    let mut sources = written.chain(global_usings(ev, Ask { unit, name: Name::GLOB, space: Space::ALL }));
    namespace == FAMILY
        || sources.any(|source| match source {
            Ty::Type(imported) => imported.class() == ev.this(class).class(),
            _ => source == Ty::Namespace(namespace),
        })
}
