//! pytest's fixtures.

use crate::repo::{check, check_calls};
use graphify_facts::Relation;

#[test]
fn a_parameter_means_the_nearest_fixture() {
    check(
        "//- conftest.py
import pytest
@pytest.fixture
def db(): ...
@pytest.fixture(name='user')
def make_user(db): ...
def plain(): ...
//- tests/conftest.py
from pytest import fixture
from shared import cache
@fixture
def db(db): ...
//- tests/shared.py
import pytest
@pytest.fixture
def cache(): ...
//- other/conftest.py
import pytest
@pytest.fixture
def aside(): ...
//- tests/test_a.py
import pytest
def test_outer(db, cache, plain, aside): ...
def not_a_test(db): ...
class Base:
    @pytest.fixture
    def cache(self): ...
class TestInner(Base):
    def test_inner(self, cache): ...
//- test_b.py
def test_alias(user): ...
",
        &[Relation::References],
        "make_user references conftest.py::db
         tests/conftest.py::db references conftest.py::db
         test_outer references tests/conftest.py::db
         test_outer references cache
         TestInner.test_inner references Base.cache
         test_alias references make_user",
    );
}

#[test]
fn a_parameter_has_what_its_fixture_returns_or_yields() {
    check_calls(
        "//- pets.py
class Cat:
    def speak(self): ...
class Dog:
    def speak(self): ...
    def friend(self) -> Cat: ...
//- conftest.py
import pytest
from pets import Dog
@pytest.fixture
def dog():
    yield Dog()
@pytest.fixture
def cat(dog):
    return dog.friend()
//- test_pets.py
def test_dog(dog):
    dog.speak()
def test_cat(cat):
    cat.speak()
",
        "dog -> Dog
         cat ~> Dog.friend
         test_dog ~> Dog.speak
         test_cat ~> Cat.speak",
    );
}

#[test]
fn fixtures_that_no_parameter_names() {
    check(
        "//- conftest.py
import pytest
@pytest.fixture(autouse=True)
def always(): ...
@pytest.fixture(autouse=False)
def marked(): ...
@pytest.fixture
def client(app): ...
//- test_a.py
import pytest
@pytest.fixture
def app(): ...
def test_override(client): ...
@pytest.mark.usefixtures('marked')
def test_mark(): ...
@pytest.mark.usefixtures('marked')
class TestClass:
    def test_method(self): ...
//- test_b.py
import pytest
pytestmark = [pytest.mark.usefixtures('marked')]
def test_module(): ...
",
        &[Relation::References],
        "test_override ~references always
         test_override references client
         test_override ~references app
         test_mark references always
         test_mark references marked
         TestClass.test_method ~references always
         TestClass.test_method ~references marked
         test_module ~references always
         test_module ~references marked",
    );
}

#[test]
fn a_supplied_parameter_is_no_fixture() {
    check(
        "//- test_a.py
import pytest
@pytest.fixture
def db(): ...
@pytest.mark.parametrize('size, db', [(1, 2)])
def test_direct(size, db): ...
def test_default(db=None): ...
@pytest.mark.parametrize(['db'], [(1,)])
class TestClass:
    def test_method(self, db): ...
@pytest.mark.parametrize('db', [1], indirect=True)
def test_indirect(db): ...
",
        &[Relation::References],
        "test_indirect references db",
    );
}
