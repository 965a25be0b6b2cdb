use crate::app::App;
use graphify_facts::Relation;

const MODELS: &str = r#"//- models.py
from sqlalchemy import select
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship
class Base(DeclarativeBase): pass
class Owner(Base):
    name: Mapped[str] = mapped_column()
    pets: Mapped[list["Pet"]] = relationship()
    def show(self): pass
class Pet(Base):
    owner = relationship("Owner")
    def show(self): pass
"#;

#[test]
fn a_query_gives_rows_of_its_model() {
    let app = App::new(&format!(
        "{MODELS}def by_key(session): session.get(Owner, 1).show()
def chained(session): session.query(Pet).order_by('id').first().show()
def looped(session):
    for pet in session.scalars(select(Pet)): pet.show()
def related(owner: Owner): owner.pets[0].show()
def by_text(pet: Pet): pet.owner.show()
def cached(cache): cache.get('owner').show()
def named(session): session.query(Owner).filter_by(name='Ann')"
    ));
    for (caller, callee) in
        [("by_key", "Owner"), ("chained", "Pet"), ("looped", "Pet"), ("related", "Pet"), ("by_text", "Owner")]
    {
        assert_eq!(app.callees(caller), [format!("{callee}.show")], "{caller}");
    }
    assert!(app.callees("cached").is_empty());
    assert_eq!(app.targets("named", Relation::References), ["Owner", "Owner.name"]);
}
