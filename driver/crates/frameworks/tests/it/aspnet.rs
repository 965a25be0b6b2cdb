use crate::app::{App, check};
use graphify_facts::{EntryPoint, Relation};

const PROJECT: &str = "//- Shop/Shop.csproj\n<Project Sdk=\"Microsoft.NET.Sdk.Web\"></Project>\n";

fn in_project(files: &str) -> String {
    [PROJECT, files].concat()
}

#[test]
fn attributes_compose_a_controllers_routes() {
    let files = r#"//- Shop/Orders.cs
[ApiController, Route(Paths.Api + "/[controller]")] public abstract class Api : ControllerBase {}
static class Paths { public const string Api = "api"; }
public class OrdersController : Api {
    [HttpGet] public void List() {}
    [HttpGet("{id:int}", Name = "one")] public void One(int id) {}
    [HttpPost, Route("[action]/{note?}")] public void PayAsync() {}
    [HttpDelete("~/all")] public void Clear() {}
    [NonAction] public void Total() {}
    protected void Check() {}
}
//- Shop.Tests/OrdersTests.cs
class OrdersTests(WebApplicationFactory<Program> factory) {
    const string Base = "/api/orders";
    async Task One(int id) { await factory.CreateClient().GetAsync($"{Base}/{id}"); }
    void Pay(HttpClient client) { client.SendAsync(new HttpRequestMessage(HttpMethod.Post, Base + "/pay")); }
    void Other(Cache cache) { cache.GetAsync("/api/orders"); }
}"#;
    check(
        &in_project(files),
        "GET /api/Orders -> OrdersController.List
        GET /api/Orders/{id} -> OrdersController.One
        POST /api/Orders/Pay/{note} -> OrdersController.PayAsync
        POST /api/Orders/Pay -> OrdersController.PayAsync
        DELETE /all -> OrdersController.Clear
        OrdersTests.One -> GET /api/Orders/{id}
        OrdersTests.Pay -> POST /api/Orders/Pay",
    );
}

#[test]
fn conventional_routes_serve_areas_and_defaults() {
    let files = r#"//- Shop/Program.cs
app.MapControllerRoute("areas", "{area:exists}/{controller}/{action}");
app.MapControllerRoute(name: "about", pattern: "about", defaults: new { controller = "Home", action = "Save" });
app.MapControllerRoute("default", "{controller=Home}/{action=Index}");
//- Shop/Home.cs
public class HomeController : Controller { public object Index() => View(); [HttpPost] public void Save() {} }
[Area("Admin")] public class UsersController : Controller { [HttpGet] public void List() {} }
//- Shop/Views/Home/Index.cshtml
<form asp-action="Save"></form>"#;
    check(
        &in_project(files),
        "ANY / -> HomeController.Index
        ANY /Home -> HomeController.Index
        ANY /Home/Index -> HomeController.Index
        POST /about -> HomeController.Save
        POST /Home/Save -> HomeController.Save
        GET /Admin/Users/List -> UsersController.List
        Index.cshtml -> POST /about
        Index.cshtml -> POST /Home/Save",
    );
    assert_eq!(App::new(&in_project(files)).callees("HomeController.Index"), ["Index.cshtml"]);
}

#[test]
fn groups_carry_their_prefix_into_the_functions_that_they_are_handed_to() {
    let files = r#"//- Shop/Program.cs
using MediatR;
var app = WebApplication.CreateBuilder(args).Build();
var api = app.MapGroup("/api").WithTags("api");
api.MapGroup("orders").MapOrders();
app.MapMethods("/ping", new[] { "GET", "HEAD" }, Orders.Ping);
//- Shop/Orders.cs
public record GetOrder(int Id) : IRequest<Order>;
public record Paid : INotification;
public class Order { public void Ship() {} }
class Reader : IRequestHandler<GetOrder, Order>, INotificationHandler<Paid> {
    public void Handle(Paid paid, CancellationToken token) {}
}
class Finder : IRequestHandler<GetOrder, Order> { public Order Handle(GetOrder query, CancellationToken token) => null; }
public static class Orders {
    public static void MapOrders(this RouteGroupBuilder group) {
        group.MapGet("/{id}", (int id, ISender sender) => sender.Send(new GetOrder(id)));
        group.MapPost("/", Pay);
    }
    static async Task Pay(IMediator mediator) { await mediator.Publish(new Paid()); }
    public static void Ping() {}
}"#;
    check(
        &in_project(files),
        "GET /api/orders/{id} -> Finder.Handle
        POST /api/orders -> Orders.Pay
        GET /ping -> Orders.Ping
        HEAD /ping -> Orders.Ping
        Orders.MapOrders -event-> Finder.Handle
        Orders.Pay -event-> Reader.Handle",
    );
}

#[test]
fn a_razor_page_is_served_by_its_place_and_reads_its_model() {
    let files = r#"//- Shop/Pages/_ViewImports.cshtml
@using Shop.Models
@inject Prices Prices
//- Shop/Pages/Cart/Index.cshtml
@page "{handler?}"
@model IndexModel
@* @Model.Hidden() *@ me@Model.org
@foreach (var line in Model.Lines) {
    <p class="@(line.Total() > 1 ? "big" : "")">It's @Prices.Format(line) <br> <partial name="_Line" /></p>
    if (line is null) { @:none @line.Name
    }
}
<input asp-for="Note" />
//- Shop/Pages/Shared/_Line.cshtml
<hr>
//- Shop/Pages/Cart/Index.cshtml.cs
namespace Shop.Pages.Cart;
public class IndexModel : PageModel {
    public List<Models.Line> Lines { get; }
    public string Note { get; set; }
    public void OnPostClearAsync() {}
    public void Hidden() {}
}
//- Shop/Models.cs
namespace Shop.Models;
public class Line { public string Name; public int Total() => 0; }
public class Prices { public string Format(Line line) => ""; }"#;
    let app = App::new(&in_project(files));
    assert_eq!(app.callees("Index.cshtml"), ["Line.Total", "Prices.Format", "_Line.cshtml"]);
    assert_eq!(
        app.targets("Index.cshtml", Relation::References),
        ["IndexModel", "IndexModel.Lines", "IndexModel.Note", "Line.Name", "Prices"]
    );
    assert_eq!(app.callees("POST /Cart/Clear"), ["Index.cshtml", "IndexModel.OnPostClearAsync"]);
    assert_eq!(app.callees("GET /Cart"), ["Index.cshtml"]);
}

#[test]
fn a_component_is_one_class_with_its_code_behind() {
    let app = App::new(&in_project(
        r#"//- Shop/Pages/Orders.razor
@page "/orders"
<button @onclick="() => Open("all")">@count</button>
<Editor @ref="editor" Title="Edit it" OnSaved="Reload" />
@code { int count; void Reload() {} }
//- Shop/Pages/Orders.razor.cs
namespace Shop.Pages;
public partial class Orders { Editor editor; void Open(string what) { editor.Show(); Reload(); } }
//- Shop/Shared/Editor.razor
@code { [Parameter] public string Title { get; set; } public void Show() {} }"#,
    ));
    assert_eq!(app.callees("GET /orders"), ["Orders"]);
    assert_eq!(app.callees("Orders.Open"), ["Editor.Show", "Orders.Reload"]);
    assert!(app.callees("Orders").contains(&"Orders.Open"));
    assert_eq!(
        app.targets("Orders", Relation::References),
        ["Editor", "Editor.Title", "Orders.Reload", "Orders.count", "Orders.editor"]
    );
}

#[test]
fn entity_framework_names_properties_in_lambdas_and_strings() {
    let app = App::new(
        r#"//- a.cs
using Microsoft.EntityFrameworkCore;
class Product { public string Name { get; set; } }
class Line { public Product Product { get; set; } }
class Order { public List<Line> Lines { get; set; } }
class Shop : DbContext {
    void Typed() { Set<Order>().Include(order => order.Lines).ThenInclude(line => line.Product); }
    void Named() { Set<Order>().Include("Lines.Product"); }
    void Build(ModelBuilder model) { model.Entity<Product>().HasIndex("Name"); }
}"#,
    );
    assert_eq!(app.targets("Shop.Typed", Relation::References), ["Line.Product", "Order", "Order.Lines"]);
    assert_eq!(app.targets("Shop.Named", Relation::References), ["Line.Product", "Order", "Order.Lines"]);
    assert_eq!(app.targets("Shop.Build", Relation::References), ["Product", "Product.Name"]);
}

#[test]
fn what_may_implement_a_librarys_interface_is_an_entry() {
    let app = App::new(
        "//- a.cs\nclass Job : IHostedService { public void Start() {} void Step() {} }\nclass Own { public void Run() {} }",
    );
    assert_eq!(app.entry("Job.Start"), Some(EntryPoint::LibraryOverride));
    assert_eq!([app.entry("Job.Step"), app.entry("Own.Run")], [None, None]);
}

#[test]
fn a_projects_own_map_method_declares_each_callers_route_in_a_group_that_may_be_unknown() {
    let files = r#"//- Shop/Endpoints.cs
static class Mapping {
    public static void Read(this IEndpointRouteBuilder builder, Delegate handler, string pattern = "") {
        builder.MapGet(pattern, handler);
    }
}
class Orders {
    public static void Map(RouteGroupBuilder group) { group.Read(List); group.Read(One, "{id}"); }
    static void List() {}
    static void One() {}
}
class Users {
    public static void Map(RouteGroupBuilder group) { group.Read(All, "all"); }
    static void All() {}
}
//- Shop/Program.cs
Users.Map(app.MapGroup("/users"));"#;
    check(&in_project(files), "GET /{} -> Orders.List \n GET /{}/{id} -> Orders.One \n GET /users/all -> Users.All");
}
