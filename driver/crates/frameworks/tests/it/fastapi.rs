use crate::app::check;

#[test]
fn a_route_has_the_prefixes_of_its_routers_and_of_the_settings() {
    check(
        r#"//- app/config.py
class Settings:
    API: str = "/api/v1"
settings = Settings()
//- app/items.py
from fastapi import APIRouter, Depends
def is_admin(): pass
router = APIRouter(prefix="/items")
@router.get("/{id}")
def read(id: int): pass
@router.delete("/{id}", dependencies=[Depends(is_admin)])
def remove(id: int): pass
//- app/main.py
from fastapi import FastAPI
from app import items
from app.config import settings
app = FastAPI()
app.include_router(items.router, prefix=settings.API)
//- tests/test_items.py
from fastapi.testclient import TestClient
from app.config import settings
def test_read(client: TestClient, id): client.get(f"{settings.API}/items/{id}")"#,
        "GET /api/v1/items/{id} -> read
        DELETE /api/v1/items/{id} -> remove
        DELETE /api/v1/items/{id} -> is_admin
        test_read -> GET /api/v1/items/{id}",
    );
}

#[test]
fn dependencies_and_tasks_are_credited_to_the_handler() {
    check(
        r#"//- deps.py
from typing import Annotated
from fastapi import Depends
def session(): yield 1
def user(db=Depends(session)): pass
User = Annotated[object, Depends(user)]
//- main.py
from fastapi import BackgroundTasks
from deps import User
def mail(): pass
def me(who: User, tasks: BackgroundTasks): tasks.add_task(mail)"#,
        "user -injection-> session \n me -injection-> user \n me -job-> mail",
    );
}

#[test]
fn validating_a_row_makes_a_model() {
    let app = crate::app::App::new(
        "//- a.py\nfrom pydantic import BaseModel\nclass Pet(BaseModel): pass\ndef adopt(row): Pet.model_validate(row)",
    );
    assert_eq!(app.targets("adopt", graphify_facts::Relation::Instantiates), ["Pet"]);
}
