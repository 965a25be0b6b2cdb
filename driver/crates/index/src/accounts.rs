//! Resolves a few sites again, to say in words what became of them. The graph stores none of this.

use graphify_facts::{Facts, Name, Relation, Site, SymbolKey};
use graphify_resolve::{Account, Detail, Workspace};

use crate::update::resolver;
use crate::update::workspace::StoredWorkspace;
use crate::workers::Workers;
use crate::{Error, Graph, Index, Node, Result};

impl Index {
    /// How each site on one line of a file is resolved, or where that stops.
    pub fn accounts_of_line(&self, path: &str, line: u32) -> Result<Vec<Account>> {
        self.accounts(path, Detail::Steps, |_, site| site.line == line)
    }

    /// What a definition calls outside the repo, each once and in the order of the source: `os.path.join`.
    pub fn external_calls(&self, node: &Node) -> Result<Vec<String>> {
        let key: SymbolKey = node.id.key();
        let is_own_call =
            |facts: &Facts, site: &Site| site.relation == Relation::Calls && facts.def(site.owner).key == key;
        let mut names = Vec::new();
        for name in
            self.accounts(&node.path, Detail::Outcome, is_own_call)?.into_iter().filter_map(|account| account.external)
        {
            names.extend((!names.contains(&name)).then_some(name));
        }
        Ok(names)
    }

    fn accounts(
        &self,
        path: &str,
        detail: Detail,
        wanted: impl Fn(&Facts, &Site) -> bool + Sync,
    ) -> Result<Vec<Account>> {
        let Graph { mut store, tree, .. } = self.open()?;
        let indexed = store.indexed_files()?;
        let missing = || Error::Source { path: path.to_owned(), reason: "it is not in the graph".into() };
        let &file = indexed.get(path).ok_or_else(missing)?;
        let mut workspace = StoredWorkspace::new(&mut store, &tree);
        indexed.iter().for_each(|(path, &id)| workspace.add(id, path));
        let facts = workspace.facts(file);
        let accounts = Workers::new(Some(std::num::NonZeroUsize::MIN))?.run(|| {
            let learn = |path: &str| Name::learn(&tree.text(path).unwrap_or_default());
            resolver(&workspace).accounts(
                file,
                &|site| facts.as_ref().is_some_and(|facts| wanted(facts, site)),
                detail,
                &learn,
            )
        });
        workspace.check().map(|()| accounts)
    }
}
