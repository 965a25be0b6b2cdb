//! Imports, exports and parts, written as [`super::libraries`] reads them.

use super::libraries::{ANY_IMPORT, EXPORT, IMPORT, PART, PART_OF, PARTS};
use super::vocabulary::Operation;
use super::walker::Walker;
use crate::shared::paths;
use crate::shared::syntax::Node;
use graphify_facts::{DefId, Entry, ExprId, Flags, Head, Kind, Name, Reach, Relation, Space};

fn uri_text(uri: Node<'_>) -> &str {
    uri.text().trim_start_matches('r').trim_matches(['"', '\''])
}

impl Walker<'_> {
    pub fn import_or_export(&mut self, node: Node<'_>) -> Option<()> {
        let is_export = node.kind() == "library_export";
        let node = node.child("import_specification").unwrap_or(node);
        let written = node.field("uri")?;
        let relation = if is_export { Relation::ReExports } else { Relation::Imports };
        let module = self.linked(written.child("uri").unwrap_or(written), relation);
        // Names come from the default of a conditional import, as they do for the analyser.
        for uri in written.children().filter_map(|alternative| alternative.child("uri")) {
            self.linked(uri, relation);
        }
        let mut directive = module;
        for combinator in node.children().filter(|part| part.kind() == "combinator") {
            let shows = combinator.child("show").is_some();
            let mut operands = vec![directive];
            for name in combinator.children() {
                let member = self.b.member(module, name.text(), Space::ALL);
                if shows {
                    self.b.site(if is_export { relation } else { Relation::ImportsFrom }, member, name.start());
                }
                operands.push(member);
            }
            directive = self.b.op(if shows { Operation::Show } else { Operation::Hide }, &operands);
        }
        if is_export {
            self.directive(DefId::FILE, EXPORT, directive);
        } else {
            let scope = node.field("alias").map_or(DefId::FILE, |prefix| self.prefix(prefix));
            self.directive(scope, IMPORT, directive);
            self.directive(DefId::FILE, ANY_IMPORT, directive);
        }
        Some(())
    }

    pub fn part(&mut self, node: Node<'_>, path: &str) -> Option<()> {
        let uri = node.field("uri")?;
        let module = self.linked(uri, Relation::Imports);
        self.directive(DefId::FILE, PART, module);
        let part = paths::join(paths::parent(path), uri_text(uri))?;
        self.b.publish(PARTS, Name::of(&part), Space::ALL, ExprId::UNKNOWN);
        Some(())
    }

    pub fn part_of(&mut self, node: Node<'_>) {
        let library = node.child("uri").map_or(ExprId::UNKNOWN, |uri| self.b.module(uri_text(uri)));
        self.directive(DefId::FILE, PART_OF, library);
    }

    fn linked(&mut self, uri: Node<'_>, relation: Relation) -> ExprId {
        let module = self.b.module(uri_text(uri));
        self.b.site(relation, module, uri.start());
        module
    }

    fn directive(&mut self, scope: DefId, key: Name, value: ExprId) {
        self.b.bind(Entry { scope, reach: Reach::Nowhere, ..self.b.entry(key, Space::ALL, value) });
    }

    /// The scope of a prefix, which several imports may share.
    fn prefix(&mut self, name: Node<'_>) -> DefId {
        if let Some(&known) = self.prefixes.get(&Name::of(name.text())) {
            return known;
        }
        let head = Head::new(Kind::Module, name.text(), name.start(), name.span());
        self.announce(name.text());
        let prefix = self.b.open(head.flags(Flags::HIDDEN).reach(Reach::Inside));
        self.b.close();
        self.prefixes.insert(Name::of(name.text()), prefix);
        prefix
    }
}
