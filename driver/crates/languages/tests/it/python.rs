//! Python's rules for names, imports and types.

use crate::repo::{Repo, check, check_calls};
use graphify_facts::{Kind, Relation};
use graphify_resolve::Tally;

/// Two classes with one method name, so that only a type can tell their calls apart.
const PETS: &str = "//- pets.py
class Cat:
    def speak(self): ...
class Dog:
    def speak(self): ...
";

/// Checks which `speak` each function of `main` reaches.
#[track_caller]
fn check_speakers(main: &str, expected: &str) {
    let repo = Repo::new(&format!("{PETS}//- main.py\nfrom pets import Cat, Dog\nfrom typing import *\n{main}"));
    assert!(repo.problems().is_empty(), "{:?}", repo.problems());
    let edges = repo.edges(&[Relation::Calls]);
    let found: Vec<_> = edges.iter().filter_map(|edge| edge.strip_suffix(".speak")).collect();
    let mut expected: Vec<_> = expected.split(", ").collect();
    expected.sort_unstable();
    assert_eq!(found, expected);
}

#[test]
fn annotations_in_every_spelling() {
    check_speakers(
        "
Pet = Optional[Dog]
type Pets[T] = dict[str, T]
def quoted(a: 'Cat'): a.speak()
def optional(a: Cat | None): a.speak()
def alias(a: Pet): a.speak()
def generic_alias(a: Pets[Cat]): a['x'].speak()
def either(a: Union[Cat, Dog]): a.speak()
def of_class(a: Type[Dog]): a().speak()
def factory(a: Callable[[], Cat]): a().speak()
def converted(a): cast(Dog, a).speak()
def untyped(a): a.speak()
",
        "quoted -> Cat, optional -> Cat, alias ~> Dog, generic_alias ~> Cat, either ~> Cat, either ~> Dog, \
         of_class ~> Dog, factory ~> Cat, converted -> Dog",
    );
}

#[test]
fn a_variable_follows_its_assignments() {
    check_speakers(
        "
def rebound():
    a = Cat()
    a = Dog()
    a.speak()
def branched(flag):
    if flag:
        a = Cat()
    else:
        a = Dog()
    a.speak()
def left_early(flag):
    a = Cat()
    if flag:
        a = Dog()
        return
    a.speak()
def captured():
    later = lambda: a.speak()
    a = Dog()
def emptied(a: list[Cat]):
    a = []
    a[0].speak()
",
        "rebound ~> Dog, branched ~> Cat, branched ~> Dog, left_early ~> Cat, captured ~> Dog, emptied ~> Cat",
    );
}

#[test]
fn tests_narrow_a_type() {
    check_speakers(
        "
def guarded(a):
    if not isinstance(a, Cat):
        raise TypeError
    a.speak()
def otherwise(a: Cat | Dog):
    if isinstance(a, Cat):
        pass
    else:
        a.speak()
def ended(a):
    if isinstance(a, Cat):
        pass
    a.speak()
def attribute(a: Cat):
    return isinstance(a.friend, Dog) and a.friend.speak()
def matched(a):
    match a:
        case Dog():
            a.speak()
",
        "guarded ~> Cat, otherwise -> Dog, attribute ~> Dog, matched ~> Dog",
    );
}

#[test]
fn containers_carry_their_elements() {
    check_speakers(
        "
def looped(a: Dict[str, Cat]):
    for index, (key, pet) in enumerate(a.items()):
        pet.speak()
def comprehended(a: Sequence[Dog]): [pet.speak() for pet in reversed(a[1:])]
def keyed(a: set[Cat]): sorted(a, key=lambda pet: pet.speak())
def filled():
    pets = []
    pets.append(Dog())
    pets.pop().speak()
def litter():
    yield Cat()
def generated():
    for pet in litter(): pet.speak()
class Pair(NamedTuple):
    cat: Cat
    dog: Dog
def unpacked(pair: Pair):
    _, second = pair
    second.speak()
",
        "looped ~> Cat, comprehended ~> Dog, keyed ~> Cat, filled ~> Dog, generated ~> Cat, unpacked ~> Dog",
    );
}

#[test]
fn results_are_inferred_and_generic() {
    check_speakers(
        "
T = TypeVar('T')
class Box(Generic[T]):
    def __init__(self, content: T): self.content = content
class Kennel(Box[Dog]): ...
def same(a: T) -> T: ...
async def fetch(): return Cat()
@overload
def pick(a: int) -> Cat: ...
@overload
def pick(a: str) -> Dog: ...
def pick(a): ...
def boxed(): Box(Cat()).content.speak()
def inherited(a: Kennel): a.content.speak()
def passed(): same(Dog()).speak()
async def awaited(): (await fetch()).speak()
def overloaded(): pick('x').speak()
def endless(): return endless().speak()
",
        "boxed ~> Cat, inherited ~> Dog, passed ~> Dog, awaited ~> Cat, overloaded ~> Dog",
    );
}

#[test]
fn attributes_properties_and_context_managers() {
    check_speakers(
        "
from contextlib import contextmanager
class Lazy:
    def __get__(self, instance, owner) -> Dog: ...
class Home:
    lazy = Lazy()
    def __init__(self):
        self.cat = None
    def adopt(self): self.cat = Cat()
    @property
    def dog(self): return Dog()
    def __enter__(self): return self
class Flat(Home):
    def __init__(self, cat): self.cat = cat
@contextmanager
def borrowed():
    yield Dog()
def field(a: Flat): a.cat.speak()
def descriptor(a: Home): a.lazy.speak()
def entered():
    with Flat() as home: home.dog.speak()
def managed():
    with borrowed() as pet: pet.speak()
",
        "field ~> Cat, descriptor ~> Dog, entered ~> Dog, managed ~> Dog",
    );
}

#[test]
fn classes_pass_on_annotations_and_have_metaclasses() {
    check_speakers(
        "
class Meta(type):
    def mascot(cls) -> Dog: ...
class Base(metaclass=Meta):
    def feed(self, pet: Cat, other: Dog): ...
class Middle(Base):
    def feed(self, pet, other): ...
class Last(Middle):
    def feed(self, pet, renamed):
        pet.speak()
        renamed.speak()
def through_metaclass(): Last.mascot().speak()
def allocated(): object.__new__(Cat).speak()
",
        "Last.feed ~> Cat, through_metaclass ~> Dog, allocated -> Cat",
    );
}

#[test]
fn methods_are_found_in_linearised_order() {
    check(
        "//- a.py
class Base:
    def __init__(self): ...
    def run(self): ...
    @classmethod
    def make(cls): return cls()
class Left(Base): ...
class Right(Base):
    def run(self): super().run()
class Both(Left, Right):
    def stop(self): ...
def main():
    Both().run()
    Both.make().stop()
",
        &[Relation::Calls, Relation::Instantiates, Relation::Inherits, Relation::Overrides],
        "Base.make -> Base
         Base.make -> Base.__init__
         Right.run -> Base.run
         Right.run overrides Base.run
         Left inherits Base
         Right inherits Base
         Both inherits Left
         Both inherits Right
         main -> Both
         main ~> Right.run
         main -> Base.make
         main ~> Both.stop",
    );
}

#[test]
fn imports_find_packages_wherever_they_stand() {
    check_calls(
        "//- libs/geo/src/geo/__init__.py
from . import shapes
from .units import *
//- libs/geo/src/geo/shapes.py
def area(): ...
//- libs/geo/src/geo/units.py
from geo import *
def metres(): ...
//- libs/geo/src/geo/json.py
def loads(): ...
//- app/loose/tool.py
def help(): ...
//- app/main.py
import geo, json
from loose import tool
def main():
    geo.shapes.area()
    geo.metres()
    geo.absent()
    tool.help()
    json.loads()
",
        "main -> area
         main -> metres
         main -> help",
    );
}

#[test]
fn a_namespace_package_is_not_hidden_by_its_own_module_of_that_name() {
    check_calls(
        "//- shop/shop.py
//- shop/cart/__init__.py
def add(): ...
//- shop/till/__init__.py
from shop.cart import add
def ring(): add()
",
        "ring -> add",
    );
}

#[test]
fn plain_data_stays_external_but_other_libraries_may_return_anything() {
    let repo = Repo::new(
        "//- a.py
import re, registry
from pathlib import Path
def plain(path: Path, text: str):
    re.compile('a').match(text).group(1)
    for line in path.read_text().splitlines(): line.partition('=')[0].title()
    with open(path) as file: file.read().split()
def anything():
    registry.get('a').run()
",
    );
    assert_eq!(repo.tally(), Tally { resolved: 0, external: 11, unknown: 1 });
}

#[test]
fn a_method_does_not_see_its_class_scope() {
    check_calls(
        "//- a.py
def clean(): ...
class Form:
    class Field:
        def check(self): ...
    def clean(self, field: Field):
        clean()
        field.check()
",
        "Form.clean -> clean
         Form.clean -> Form.Field.check",
    );
}

#[test]
fn a_variable_stands_for_what_a_factory_made_but_not_for_an_alias() {
    check_calls(
        "//- a.py
def lazy(function):
    def wrapper(): ...
    return wrapper
def text(): ...
lazy_text = lazy(text)
alias = text
def main():
    lazy_text()
    alias()
",
        "lazy_text -> lazy
         main -> lazy_text
         main ~> text",
    );
}

#[test]
fn uses_that_are_no_calls_are_references() {
    check(
        "//- a.py
LIMIT = 3
def logged(function): ...
def callback(): ...
class Job:
    @property
    def size(self): ...
@logged
def start(job: Job):
    return callback, job.size, LIMIT
",
        &[Relation::References],
        "start references logged
         start references Job
         start references Job.size
         start references callback
         start references LIMIT",
    );
}

#[test]
fn every_call_is_accounted_for() {
    let repo = Repo::new(
        "//- a.py
import os
def known(): ...
def main(thing, callback):
    known()
    os.path.join('a').foo
    print({}.get('a'))
    thing.known()
    callback()
",
    );
    assert_eq!(repo.tally(), Tally { resolved: 1, external: 3, unknown: 2 });
}

#[test]
fn definitions_have_spans_signatures_and_docs() {
    let repo = Repo::new(
        "//- a.py
class Job(Base):
    @retry
    async def run(
        self,
        times: int = 1,
    ) -> None:
        '''Runs it.

        Twice.'''

#: How often.
LIMIT = 3
",
    );
    let run = repo.symbol("Job.run");
    assert_eq!((run.kind, run.start_line, run.line, run.end_line), (Kind::Method, 2, 3, 9));
    assert_eq!(run.signature, "async def run(self, times: int = 1) -> None");
    assert_eq!(run.doc, "Runs it.\n\nTwice.");
    assert_eq!(repo.symbol("Job").signature, "class Job(Base)");
    assert_eq!(repo.symbol("LIMIT").doc, "How often.");
}

#[test]
fn deep_nesting_costs_only_itself() {
    let nested = format!("{}1{}", "[".repeat(50_000), "]".repeat(50_000));
    let repo =
        Repo::new(&format!("//- a.py\ndef a(): return {nested}\ndef b(): return a(){}\n", " + 1".repeat(50_000)));
    assert_eq!(repo.problems().len(), 1);
    assert_eq!(Vec::from_iter(repo.edges(&[Relation::Calls])), ["b -> a"]);
}

#[test]
fn a_type_that_doubles_with_each_line_stays_cheap() {
    check_speakers(
        &format!("def f(a: Cat):\n    b = a\n{}    b[0].speak()\n    a.speak()", "    b = (b, b)\n".repeat(200)),
        "f -> Cat",
    );
}

#[test]
fn assignments_survive_rounds_jumps_and_exceptions() {
    check_speakers(
        "
def found(pets: list[Cat]):
    pet = None
    for one in pets:
        if one:
            pet = one
            break
    pet.speak()
def carried(rounds):
    last = None
    for _ in rounds:
        if last: last.speak()
        last = Dog()
def handled():
    try:
        pet = Dog()
        risky()
    except OSError:
        pet.speak()
def cleaned():
    try:
        pet = Cat()
        return 1
    finally:
        pet.speak()
",
        "found ~> Cat, carried ~> Dog, handled ~> Dog, cleaned ~> Cat",
    );
}

#[test]
fn guards_subclass_tests_and_failed_cases_narrow() {
    check_speakers(
        "
def is_cat(a) -> TypeGuard[Cat]: ...
def is_ready(a) -> bool: ...
def guarded(a):
    if is_cat(a): a.speak()
def unguarded(a: Dog):
    if is_ready(a): a.speak()
def subclass(a):
    if issubclass(a, Dog): a().speak()
def either(a):
    if isinstance(a, Cat) or isinstance(a, Dog): a.speak()
def remaining(a: Cat | Dog):
    match a:
        case Cat(): pass
        case _: a.speak()
",
        "guarded ~> Cat, unguarded -> Dog, subclass ~> Dog, either ~> Cat, either ~> Dog, remaining -> Dog",
    );
}

#[test]
fn typed_dicts_futures_and_extended_lists_carry_types() {
    check_speakers(
        "
import asyncio, random
from concurrent.futures import ThreadPoolExecutor
class Home(TypedDict):
    cat: Cat
    dog: Dog
async def cat() -> Cat: ...
async def dog() -> Dog: ...
def keyed(a: Home): a['dog'].speak()
def got(a: Home): a.get('cat').speak()
def ran(): asyncio.run(cat()).speak()
async def gathered():
    a, b = await asyncio.gather(cat(), dog())
    b.speak()
def submitted():
    with ThreadPoolExecutor() as pool: pool.submit(Cat).result().speak()
def extended(more: list[Dog]):
    pets = []
    pets.extend(more)
    random.choice(pets).speak()
def added():
    pets = []
    pets += [Cat()]
    pets[0].speak()
",
        "keyed -> Dog, got -> Cat, ran ~> Cat, gathered ~> Dog, submitted ~> Cat, extended ~> Dog, added ~> Cat",
    );
}

#[test]
fn super_starts_after_the_class_that_it_names() {
    check_calls(
        "//- a.py
class A:
    def f(self): ...
class B(A):
    def f(self): ...
class C(B):
    def near(self): super(C, self).f()
    def far(self): super(B, self).f()",
        "C.near -> B.f \n C.far -> A.f",
    );
}

#[test]
fn star_imports_follow_all_and_the_last_one_wins() {
    check_calls(
        "//- a.py\ndef one(): ...\ndef two(): ...
//- b.py\n__all__ = ['one']\ndef one(): ...\ndef two(): ...\ndef open(): ...
//- c.py\n__all__ = []\n__all__ += ['three']\ndef three(): ...
//- main.py
from a import *
from b import *
from c import *
def main(): one(); two(); three(); open()",
        "main -> b.py::one \n main -> a.py::two \n main -> three",
    );
}

#[test]
fn relative_imports_climb_but_not_out_of_the_repo() {
    check_calls(
        "//- app/a.py\ndef a(): ...\n//- b.py\ndef b(): ...
//- app/deep/main.py\nfrom ..a import a\nfrom ....b import b\ndef main(): a(); b()",
        "main -> a",
    );
}

#[test]
fn a_descriptor_acts_in_a_class_body_by_the_overload_that_fits() {
    check_speakers(
        "
class Home: ...
class Field(Dog):
    @overload
    def __get__(self, owner: Home, kind) -> Cat: ...
    @overload
    def __get__(self, owner, kind) -> Self: ...
    def __get__(self, owner, kind): ...
class Flat(Home):
    shared = Field()
    def __init__(self): self.own = Field()
def shared(a: Flat): a.shared.speak()
def own(a: Flat): a.own.speak()
",
        "shared ~> Cat, own ~> Dog",
    );
}

#[test]
fn a_class_may_be_named_like_a_form_of_typing() {
    check_speakers("class Type[T](Cat): ...\nclass Text(Type[str]): ...\ndef f(a: Text): a.speak()", "f -> Cat");
}

#[test]
fn values_pass_through_further_arguments() {
    check_speakers(
        "
def each(*pets):
    for pet in pets: pet.speak()
class Pen:
    def __init__(self, first, second=None): self.first, self.second = first, second
    def one(self): self.first.speak()
    def two(self): self.second.speak()
class Cage(Pen):
    def __init__(self, *args, **options): super().__init__(*args, **options)
def main():
    each(*[Cat()])
    Cage(Cat(), second=Dog())
",
        "each ~> Cat, Pen.one ~> Cat, Pen.two ~> Dog",
    );
}

#[test]
fn a_class_or_a_function_is_called_under_the_name_that_it_was_given() {
    check_speakers(
        "
class Voice:
    def __init__(self, pet): pet.speak()
class Show:
    voice = Voice
    def start(self): self.voice(Cat())
class Command: ...
def bark(pet): pet.speak()
command = Command()
command.run = bark
def main(given: Command): given.run(Dog())
",
        "Voice.__init__ ~> Cat, bark ~> Dog",
    );
}

#[test]
fn arguments_reach_what_a_table_holds() {
    check_speakers(
        "
class Loud:
    def __init__(self, pet): pet.speak()
def soft(pet): pet.speak()
STYLES = {'loud': Loud}
HOOKS = [soft]
def main(style):
    STYLES[style](Cat())
    for hook in HOOKS: hook(Dog())
def grown():
    pets = [Cat()]
    pets.append(Dog())
    for pet in pets: pet.speak()
",
        "Loud.__init__ ~> Cat, soft ~> Dog, grown ~> Cat, grown ~> Dog",
    );
}
