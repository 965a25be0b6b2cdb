use crate::app::{App, check};
use graphify_facts::{EntryPoint, Relation};

const CONTROLLER: &str = r#"//- src/main/java/a/Paths.java
package a;
class Paths { static final String API = "/api"; static final String PETS = API + "/pets"; }
//- src/main/java/a/Pets.java
package a;
import org.springframework.web.bind.annotation.*;
@RestController @RequestMapping(Paths.PETS)
class Pets {
  @GetMapping("/{id:\\d+}") void show(int id) {}
  @RequestMapping(path = {"/new", "add"}, method = RequestMethod.POST) void add() {}
}
"#;
const ROUTES: &str =
    "GET /api/pets/{id} -> Pets.show\nPOST /api/pets/new -> Pets.add\nPOST /api/pets/add -> Pets.add\n";

#[test]
fn each_client_reaches_its_route() {
    let clients = r#"//- src/test/java/a/PetsTest.java
package a;
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.get;
import static io.restassured.RestAssured.given;
import org.springframework.http.HttpMethod;
import org.springframework.test.web.reactive.server.WebTestClient;
import org.springframework.web.client.RestTemplate;
import org.springframework.web.reactive.function.client.WebClient;
class PetsTest {
  RestTemplate rest; WebTestClient web; java.util.Map<String, String> map; String base;
  WebClient other = WebClient.builder().baseUrl("https://api.example.com").build();
  void start() { base = "http://localhost:8080" + Paths.PETS; }
  void mock() { mvc.perform(get("/api/pets/{id}", 1)); }
  void template() { rest.exchange(base + "/new", HttpMethod.POST, null, String.class); }
  void fluent() { web.post().uri(it -> it.path("/api/pets/add").build()); }
  void formatted() { String url = String.format("/api/pets/%d", 1); rest.getForObject(url, String.class); }
  void assured() { given().body("").when().post("/api/pets/new").then().extract().get("/api/pets/1"); }
  void none() { map.get("/api/pets/1"); other.get().uri("/api/pets/1"); }
}
//- src/main/java/a/Remote.java
package a;
import org.springframework.cloud.openfeign.FeignClient;
import org.springframework.web.bind.annotation.GetMapping;
@FeignClient(name = "pets", path = "/api") interface Remote { @GetMapping("/pets/{id}") void one(int id); }"#;
    check(
        &[CONTROLLER, clients].concat(),
        &format!(
            "{ROUTES}PetsTest.mock -> GET /api/pets/{{id}}
             PetsTest.template -> POST /api/pets/new
             PetsTest.assured -> POST /api/pets/new
             PetsTest.fluent -> POST /api/pets/add
             PetsTest.formatted -> GET /api/pets/{{id}}
             Remote.one -> GET /api/pets/{{id}}"
        ),
    );
}

#[test]
fn the_context_path_and_an_interface_give_a_route_its_path() {
    check(
        r#"//- src/main/resources/application.yml
tags: [a, {b: c}]
server:
  port: 1
  servlet:
    context-path: /shop
api.base: /v1
//- src/main/java/A.java
import org.springframework.web.bind.annotation.*;
@RequestMapping("${api.base}") interface Api { @DeleteMapping("/carts/**") void drop(); }
@RestController class Carts implements Api { public void drop() {} @ModelAttribute void user() {} }
class Plain { @GetMapping("/no") void no() {} }
//- src/test/java/T.java
import static org.springframework.test.web.servlet.request.MockMvcRequestBuilders.*;
class T { void go() { delete("/v1/carts/1"); } }"#,
        "DELETE /shop/v1/carts/{*} -> Carts.drop\nDELETE /shop/v1/carts/{*} -> Carts.user\nT.go -> DELETE /shop/v1/carts/{*}",
    );
}

#[test]
fn kotlin_has_the_same_routes_clients_and_events() {
    check(
        r#"//- src/main/kotlin/A.kt
import org.springframework.context.ApplicationEventPublisher
import org.springframework.context.event.EventListener
import org.springframework.web.bind.annotation.*
const val BASE = "/notes"
class Saved
@RestController
@RequestMapping(BASE)
class Notes(val events: ApplicationEventPublisher) {
    @GetMapping("/{id}")
    fun show() {}
    @RequestMapping(value = ["/new"], method = [RequestMethod.POST])
    fun add() { events.publishEvent(Saved()) }
    @EventListener(Saved::class)
    fun heard() {}
}
//- src/test/kotlin/T.kt
import org.springframework.test.web.servlet.MockMvc
import org.springframework.test.web.servlet.request.MockMvcRequestBuilders.post
class T(val mvc: MockMvc) {
    fun dsl(id: Int) { mvc.get("$BASE/$id") }
    fun built() { mvc.perform(post("/notes/new")) }
}"#,
        "GET /notes/{id} -> Notes.show
         POST /notes/new -> Notes.add
         Notes.add -event-> Notes.heard
         T.dsl -> GET /notes/{id}
         T.built -> POST /notes/new",
    );
}

#[test]
fn a_listener_hears_the_subclasses_of_its_event() {
    check(
        "//- A.java
import org.springframework.context.*;
import org.springframework.context.event.EventListener;
class Moved {} class Landed extends Moved {} class Left extends Moved {}
class Log implements ApplicationListener<Moved> { public void onApplicationEvent(Moved event) {} }
class Tower {
  ApplicationEventPublisher events;
  void land() { Moved event = new Landed(); events.publishEvent(event); }
  @EventListener void landed(Landed event) {}
  @EventListener(classes = {Left.class}) void left() {}
}",
        "Tower.land -event-> Tower.landed\nTower.land -event-> Log.onApplicationEvent",
    );
}

#[test]
fn a_repository_has_inherited_methods_and_its_queries_name_fields() {
    let app = App::new(
        "//- A.java
import org.springframework.data.domain.Page;
import org.springframework.data.jpa.repository.JpaRepository;
class Owner { private String lastName; private String name; }
class Pet { private Owner owner; private int age; private String name; void a() {} void b() {} void c() {} int getAge() { return 1; } }
interface Pets extends JpaRepository<Pet, Long> { Page<Pet> findByOwnerLastNameAndAgeLessThanOrderByNameDesc(String name); }
class Vet {
  void go(Pets pets) {
    pets.save(null).a();
    pets.findById(1L).orElseThrow().b();
    for (var pet : pets.findByOwnerLastNameAndAgeLessThanOrderByNameDesc(null)) pet.c();
  }
}",
    );
    let query = "Pets.findByOwnerLastNameAndAgeLessThanOrderByNameDesc";
    assert_eq!(app.callees("Vet.go"), ["Pet.a", "Pet.b", "Pet.c", "Pets.findById", query, "Pets.save"]);
    assert_eq!(app.targets(query, Relation::References), ["Owner.lastName", "Pet", "Pet.age", "Pet.name", "Pet.owner"]);
    assert_eq!((app.entry("Pet.getAge"), app.entry("Pet.a")), (Some(EntryPoint::Convention), None));
}
