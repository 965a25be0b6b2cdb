use crate::app::check;

#[test]
fn a_mux_serves_its_patterns_and_the_muxes_behind_its_middleware() {
    check(
        r#"//- go.mod
module example.test/app
//- api/api.go
package api
import "net/http"
type handler struct{}
func (h *handler) show(w http.ResponseWriter, r *http.Request) {}
func files(root string) http.HandlerFunc { return func(w http.ResponseWriter, r *http.Request) {} }
func New() (http.Handler, error) {
    h, mux := &handler{}, http.NewServeMux()
    mux.HandleFunc("GET /feeds/{id}", h.show)
    mux.Handle("/files/{path...}", files("."))
    return mux, nil
}
//- main.go
package main
import ("net/http"; "example.test/app/api")
const version = "/v1"
type Health struct{}
func (Health) ServeHTTP(w http.ResponseWriter, r *http.Request) {}
func home(w http.ResponseWriter, r *http.Request) {}
func render() {}
func logged(next http.Handler) http.Handler {
    return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(w, r) })
}
func check(w http.ResponseWriter, r *http.Request, next http.Handler) { next.ServeHTTP(w, r) }
func guarded(next http.Handler) http.Handler {
    return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { check(w, r, next) })
}
func main() {
    inner, _ := api.New()
    inner = logged(inner)
    http.Handle(version+"/", http.StripPrefix(version, inner))
    http.Handle("example.test/health", Health{})
    http.Handle("GET /{$}", guarded(http.HandlerFunc(home)))
    http.HandleFunc("/pages/", func(w http.ResponseWriter, r *http.Request) { render() })
}
func visit() { http.Get("http://localhost:8080/pages/a/b") }"#,
        "GET /v1/feeds/{id} -> handler.show
        GET /v1/feeds/{id} -> logged
        ANY /v1/files/{*path} -> files
        ANY /v1/files/{*path} -> logged
        ANY /health -> Health.ServeHTTP
        GET / -> home
        GET / -> guarded
        ANY /pages/ -> render
        visit -> ANY /pages/",
    );
}

#[test]
fn a_request_belongs_to_whoever_gave_the_projects_client_its_path() {
    check(
        r#"//- app.go
package app
import ("context"; "fmt"; "net/http"; "net/url")
func show() {}
func remove() {}
func me() {}
func routes(mux *http.ServeMux) {
    mux.HandleFunc("GET /feeds/{id}", show)
    mux.HandleFunc("DELETE /feeds/{id}", remove)
    mux.HandleFunc("GET /me", me)
}
type Client struct{ base string }
func (c *Client) send(ctx context.Context, method, path string) {
    u, _ := url.Parse(c.base + path)
    http.NewRequestWithContext(ctx, method, u.String(), nil)
}
func (c *Client) Me(ctx context.Context) { c.send(ctx, http.MethodGet, "/me") }
func (c *Client) Remove(ctx context.Context, id int) { c.send(ctx, "DELETE", fmt.Sprintf("/feeds/%d", id)) }
func header(r *http.Request) { r.Header.Get("/me") }
//- app_test.go
package app
import ("net/http"; "net/http/httptest")
func TestTable() {
    for _, test := range []struct{ name, url string }{{"one", "/feeds/1"}, {name: "me", url: "/me"}} {
        httptest.NewRequest(http.MethodGet, test.url, nil)
    }
}
func TestServer() { server := httptest.NewServer(nil); server.Client().Get(server.URL + "/me") }"#,
        "GET /feeds/{id} -> show
        DELETE /feeds/{id} -> remove
        GET /me -> me
        Client.Me -> GET /me
        Client.Remove -> DELETE /feeds/{id}
        TestTable -> GET /feeds/{id}
        TestTable -> GET /me
        TestServer -> GET /me",
    );
}

#[test]
fn gorillas_chains_and_subrouters_make_routes_also_from_a_table() {
    check(
        r#"//- app.go
package app
import ("net/http"; "github.com/gorilla/mux")
func list() {}
func create() {}
func show() {}
func logged(next http.Handler, name string) http.Handler { return next }
type Route struct { Name, Method, Pattern string; Handler http.HandlerFunc }
var table = []Route{{"list", "GET", "/pets", list}, Route{"create", "POST", "/pets", create}}
func routes() {
    r := mux.NewRouter()
    r = r.PathPrefix("/api").Subrouter()
    r.HandleFunc("/pets/{id:[0-9]+}", show).Methods(http.MethodGet, "HEAD").Name("show")
    for _, route := range table {
        var handler http.Handler
        handler = route.Handler
        handler = logged(handler, route.Name)
        r.Methods(route.Method).Path(route.Pattern).Handler(handler)
    }
}"#,
        "GET /api/pets/{id} -> show
        HEAD /api/pets/{id} -> show
        GET /api/pets -> list
        POST /api/pets -> create",
    );
}

#[test]
fn gins_groups_pass_through_parameters_fields_and_interfaces() {
    check(
        r#"//- app.go
package app
import "github.com/gin-gonic/gin"
type Controller interface{ Register(*gin.RouterGroup) }
type Users struct{}
func (u *Users) Register(g *gin.RouterGroup) { g.GET("", u.list); g.Handle("PUT", "/:id", auth(), u.save) }
func (u *Users) list(c *gin.Context) { c.Request.Header.Add("a", "/b") }
func (u *Users) save(c *gin.Context) {}
func auth() gin.HandlerFunc { return func(c *gin.Context) { c.Next() } }
type Server struct{ api *gin.RouterGroup }
func New() *Server { return &Server{api: gin.Default().Group("/api")} }
func (s *Server) Add(c Controller) { c.Register(s.api.Group("/users")) }"#,
        "GET /api/users -> Users.list
        PUT /api/users/{id} -> Users.save
        PUT /api/users/{id} -> auth",
    );
}

#[test]
fn chi_nests_by_closures_and_mounts() {
    check(
        r#"//- app.go
package app
import ("net/http"; "github.com/go-chi/chi/v5")
func show() {}
func purge() {}
func paged(next http.Handler) http.Handler { return next }
func posts(r chi.Router) { r.With(paged).Get("/{id}", show) }
func admin() http.Handler { r := chi.NewRouter(); r.Method("DELETE", "/cache/*", http.HandlerFunc(purge)); return r }
func routes() {
    r := chi.NewRouter()
    r.Route("/posts", func(r chi.Router) { r.Group(func(r chi.Router) { posts(r) }) })
    r.Mount("/admin", admin())
}"#,
        "GET /posts/{id} -> show
        GET /posts/{id} -> paged
        DELETE /admin/cache/{*} -> purge",
    );
}

#[test]
fn echo_takes_its_handler_first_and_fiber_last() {
    check(
        r#"//- app.go
package app
import ("github.com/labstack/echo/v4"; "github.com/gofiber/fiber/v2"; "example.test/cache")
func show() {}
func save() {}
func auth() {}
func routes(c *fiber.Ctx) {
    echo.New().Group("/v1").Match([]string{"PUT", "PATCH"}, "/users/:id", save, auth)
    fiber.New().Group("/v2").Get("/users/:id", show)
    c.Get("Accept", "text/html")
    cache.New().GET("/users", show)
}"#,
        "PUT /v1/users/{id} -> save
        PUT /v1/users/{id} -> auth
        PATCH /v1/users/{id} -> save
        PATCH /v1/users/{id} -> auth
        GET /v2/users/{id} -> show",
    );
}
