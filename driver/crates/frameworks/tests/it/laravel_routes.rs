use crate::app::check;

const CONTROLLER: &str = r"//- app/Http/Controllers/Photos.php
<?php namespace App\Http\Controllers;
class Photos { function index() {} function show() {} function update() {} function edit() {} function __invoke() {} }
";

#[test]
fn groups_and_the_files_that_they_load_compose_prefixes() {
    let files = r"//- app/Providers/Routes.php
<?php namespace App\Providers;
use Illuminate\Support\Facades\Route;
class Routes {
    function boot() {
        Route::prefix(config('shop.prefix'))->group(function () { $this->admin(); });
        Route::group(['prefix' => 'api'], function () { require base_path('routes/api.php'); });
    }
    function admin() { Route::prefix('admin')->group(__DIR__ . '/../../routes/admin.php'); }
}
//- config/shop.php
<?php return ['prefix' => env('SHOP', 'shop')];
//- routes/admin.php
<?php use App\Http\Controllers\Photos;
Route::match(['get', 'post'], '/photos/{page?}', [Photos::class, 'index']);
Route::controller(Photos::class)->group(fn () => Route::put('photos/{photo:slug}', 'update'));
//- routes/api.php
<?php use App\Http\Controllers\Photos;
Route::group(['prefix' => 'v1'], function ($router) { $router->get('files/{path}', Photos::class)->where('path', '.*'); });
$cache = new \Cache\Store();
$cache->get('/no', [Photos::class, 'show']);";
    check(
        &[CONTROLLER, files].concat(),
        "GET /shop/admin/photos/{page} -> Photos.index
        POST /shop/admin/photos/{page} -> Photos.index
        GET /shop/admin/photos -> Photos.index
        POST /shop/admin/photos -> Photos.index
        PUT /shop/admin/photos/{photo} -> Photos.update
        GET /api/v1/files/{*path} -> Photos.__invoke",
    );
}

#[test]
fn a_resource_serves_the_actions_that_it_is_left_with() {
    let files = r"//- bootstrap/app.php
<?php use Illuminate\Foundation\Application;
return Application::configure()->withRouting(web: __DIR__.'/../routes/web.php', api: __DIR__.'/../routes/api.php');
//- routes/web.php
<?php Route::resource('albums.photos', App\Http\Controllers\Photos::class)->shallow()->only(['index', 'edit']);
//- routes/api.php
<?php Route::apiResource('photos', App\Http\Controllers\Photos::class)->except('index');";
    check(
        &[CONTROLLER, files].concat(),
        "GET /albums/{album}/photos -> Photos.index
        GET /photos/{photo}/edit -> Photos.edit
        GET /api/photos/{photo} -> Photos.show
        PUT /api/photos/{photo} -> Photos.update
        PATCH /api/photos/{photo} -> Photos.update",
    );
}

#[test]
fn an_action_in_a_string_is_found_in_the_namespace_of_its_groups() {
    let files = r"//- app/Admin/Photos.php
<?php namespace Shop\Web\Admin;
class Photos { function show() {} }
//- app/Providers/Routes.php
<?php use Illuminate\Support\Facades\Route;
class Routes {
    protected $namespace = 'Shop\Web';
    function map() { Route::namespace($this->namespace)->group(base_path('routes/web.php')); }
}
//- routes/web.php
<?php Route::group(['namespace' => 'Admin'], function () { Route::get('a', ['uses' => 'Photos@show']); });
Route::get('b', '\App\Http\Controllers\Photos@edit');";
    check(&[CONTROLLER, files].concat(), "GET /a -> Photos.show \n GET /b -> Photos.edit");
}

#[test]
fn tests_forms_and_the_http_facade_request_routes() {
    let files = r#"//- routes/web.php
<?php use App\Http\Controllers\Photos; use Illuminate\Support\Facades\Route;
Route::name('admin.')->group(function () { Route::resource('photos', Photos::class)->only('index', 'show'); });
Route::put('photos/{photo}', [Photos::class, 'update'])->name('save');
//- resources/views/edit.blade.php
<form method="POST" action="{{ route('save', $photo) }}"> @method('PUT') </form>
//- app/Sync.php
<?php use Illuminate\Support\Facades\Http;
function pull($id) { Http::withToken('t')->get("http://localhost/photos/$id"); Http::get('https://api.other.com/photos'); }
//- tests/TestCase.php
<?php namespace Tests;
class TestCase extends \Illuminate\Foundation\Testing\TestCase { function asAdmin() { return $this->actingAs(1); } }
//- tests/PhotosTest.php
<?php
class PhotosTest extends Tests\TestCase {
    protected string $base = '/photos';
    function test_list() { $this->asAdmin()->getJson($this->base . '?page=2')->json('/photos/1'); }
    function test_named() { $this->get(route('admin.photos.show', 7)); }
    function test_call() { $this->call('PUT', sprintf('photos/%d', 7)); }
}
//- tests/PestTest.php
<?php it('lists', function () { $this->get('/photos'); });"#;
    check(
        &[CONTROLLER, files].concat(),
        "GET /photos -> Photos.index
        GET /photos/{photo} -> Photos.show
        PUT /photos/{photo} -> Photos.update
        edit.blade.php -> PUT /photos/{photo}
        pull -> GET /photos/{photo}
        PhotosTest.test_list -> GET /photos
        PhotosTest.test_named -> GET /photos/{photo}
        PhotosTest.test_call -> PUT /photos/{photo}
        PestTest.php -> GET /photos",
    );
}

#[test]
fn a_fallback_gets_only_the_known_urls_that_no_route_serves() {
    let files = r#"//- routes/web.php
<?php use App\Http\Controllers\Photos;
Route::get('/', [Photos::class, 'index']);
Route::fallback(Photos::class);
//- tests/HomeTest.php
<?php class HomeTest extends Illuminate\Foundation\Testing\TestCase {
    function test_home() { $this->get('/'); }
    function test_lost() { $this->get('/lost'); }
    function test_vague($part) { $this->get("/a/$part"); }
}"#;
    check(
        &[CONTROLLER, files].concat(),
        "GET / -> Photos.index
        GET /{*fallbackPlaceholder} -> Photos.__invoke
        HomeTest.test_home -> GET /
        HomeTest.test_lost -> GET /{*fallbackPlaceholder}",
    );
}
