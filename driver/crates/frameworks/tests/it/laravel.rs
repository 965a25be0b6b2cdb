use crate::app::{App, check};
use graphify_facts::{EntryPoint, Relation};

const MODELS: &str = r"//- app/Models/Post.php
<?php namespace App\Models;
use Illuminate\Database\Eloquent\{Builder, Model, Relations\HasMany};
/** @property string $title */
class Post extends Model {
    protected $fillable = ['body'];
    function comments(): HasMany { return $this->hasMany(Comment::class)->latest(); }
    function scopeVisible(Builder $query) { $query->where('title', 1); }
    function getWordCountAttribute() {}
    function publish() {}
}
//- app/Models/Comment.php
<?php namespace App\Models;
class Comment extends \Illuminate\Database\Eloquent\Model {
    protected $fillable = ['body'];
    function post() { return $this->belongsTo(Post::class); }
    function scopeVisible($query) {}
    function publish() {}
}
";

fn with_models(files: &str) -> App {
    App::new(&[MODELS, files].concat())
}

#[test]
fn queries_relations_and_collections_keep_their_model() {
    let app = with_models(
        r"//- app/a.php
<?php use App\Models\{Post, Comment}; use Illuminate\Database\Eloquent\Builder;
function recent(Builder $query): Builder { return $query->latest(); }
function found() { Post::visible()->findOrFail(1)->publish(); }
function passed() { recent(Comment::query())->first()->publish(); recent(Post::query()); }
function related(Post $post) { foreach ($post->comments as $it) $it->publish(); }
function nested() { Post::whereHas('comments', fn (Builder $query) => $query->visible()); }
function mapped() { Comment::all()->map(fn ($it) => $it->post)->each->publish(); }
function named() { Post::query()->scopes('visible')->with('comments.post'); }",
    );
    assert_eq!(app.callees("found"), ["Post.publish", "Post.scopeVisible"]);
    assert_eq!(app.callees("passed"), ["Comment.publish", "recent"]);
    assert_eq!(app.callees("related"), ["Comment.publish"]);
    assert_eq!(app.targets("related", Relation::References), ["Post", "Post.comments"]);
    assert_eq!(app.callees("nested"), ["Comment.scopeVisible", "Post.comments"]);
    assert_eq!(app.callees("mapped"), ["Post.publish"]);
    assert_eq!(app.callees("named"), ["Comment.post", "Post.comments", "Post.scopeVisible"]);
}

#[test]
fn a_column_is_a_node_with_the_places_that_name_it() {
    let app = with_models(
        r"//- database/migrations/posts.php
<?php class Posts { function up() { Schema::create('posts', function ($table) { $table->string('slug'); }); } }
//- app/a.php
<?php use App\Models\{Post, Comment};
function read(Post $post) { return [$post->slug, $post->word_count]; }
function query() { Post::whereTitle(1)->orderBy('posts.body')->where('comments.slug', 1); }
function write() { Comment::create(['body' => 1]); }",
    );
    let named = |source| app.targets(source, Relation::References);
    assert_eq!(named("read"), ["Post", "Post.getWordCountAttribute", "Posts.up.posts.slug"]);
    assert_eq!(named("query"), ["Post", "Post.body", "Post.title"]);
    assert_eq!(named("write"), ["Comment", "Comment.body"]);
    assert_eq!(named("Post.scopeVisible"), ["Post.title"]);
}

#[test]
fn a_template_is_given_its_variables_by_whoever_renders_it() {
    let app = with_models(
        r#"//- app/a.php
<?php function show(App\Models\Post $post) { return view('posts.show', compact('post')); }
//- resources/views/posts/show.blade.php
{{-- {{ $post->getWordCountAttribute() }} --}} me@include.org @{{ js() }}
@forelse ($post->comments as $comment) @include('posts.line') <x-badge :on-post="$comment->post" /> @empty @endforelse
//- resources/views/posts/line.blade.php
@if ($comment->publish()) {!! $post->comments() !!} @else <style>@media (min-width: 1px) {}</style> @endif
//- resources/views/components/badge.blade.php
{{ $onPost->publish() }}"#,
    );
    assert_eq!(app.callees("show"), ["show.blade.php"]);
    assert_eq!(app.callees("show.blade.php"), ["badge.blade.php", "line.blade.php"]);
    assert_eq!(app.callees("line.blade.php"), ["Comment.publish", "Post.comments"]);
    assert_eq!(app.callees("badge.blade.php"), ["Post.publish"]);
}

#[test]
fn jobs_commands_and_notifications_are_handed_over() {
    check(
        r"//- app/a.php
<?php use Illuminate\Support\Facades\{Artisan, Bus};
class Import { use \Illuminate\Foundation\Bus\Dispatchable; function handle() {} }
class Report { function handle() {} }
class Store { static function dispatch($action) {} }
class Prune extends \Illuminate\Console\Command { protected $signature = 'app:prune {days}'; function handle() {} }
class Paid extends \Illuminate\Notifications\Notification { function toMail() {} function total() {} }
function one() { Import::dispatch(1); }
function two() { dispatch(new Report); }
function both() { Bus::chain([new Import, new Report])->dispatch(); }
function other() { Store::dispatch(new Report); }
function prune() { Artisan::call('app:prune 7'); }
function tell($user) { $user->notify(new Paid); }",
        "one -job-> Import.handle
        two -job-> Report.handle
        both -job-> Import.handle
        both -job-> Report.handle
        prune -job-> Prune.handle
        tell -job-> Paid.toMail",
    );
}

#[test]
fn events_reach_their_listeners_and_observers() {
    let files = r"//- app/Listeners/Audit.php
<?php class Audit { function handle(Paid $event) {} }
//- app/a.php
<?php use App\Models\{Post, Comment};
class Paid { use \Illuminate\Foundation\Events\Dispatchable; }
class Left {}
class Mailer { function handle($event) {} function bye() {} }
class Watcher { function created() {} function deleted() {} }
class Events extends \Illuminate\Foundation\Support\Providers\EventServiceProvider {
    protected $listen = [Paid::class => [Mailer::class]];
    function boot() { Event::listen(Left::class, [Mailer::class, 'bye']); Post::observe(Watcher::class); }
}
function pay() { Paid::dispatch(); }
function leave() { event(new Left); }
function write() { Post::create([]); Comment::first()->delete(); Post::query()->delete(); }";
    check(
        &[MODELS, files].concat(),
        "pay -event-> Audit.handle \n pay -event-> Mailer.handle \n leave -event-> Mailer.bye \n write -event-> Watcher.created",
    );
}

#[test]
fn the_container_and_facades_lead_to_what_is_bound() {
    let app = App::new(
        r"//- app/a.php
<?php use Illuminate\Support\{Facades\Facade, ServiceProvider};
class Cart { function add() {} }
class Tax { function add() {} }
class Shop extends ServiceProvider {
    public $singletons = ['cart' => Cart::class];
    function register() { $this->app->bind('tax', fn ($app) => $app->make(Tax::class)); }
}
class Carts extends Facade { static function getFacadeAccessor() { return 'cart'; } }
/** @method static void add() */
class Taxes extends Facade { static function getFacadeAccessor() { return 'tax'; } }
function facade() { Carts::add(); }
function documented() { Taxes::add(); }
function made() { app()->make(Cart::class)->add(); app('tax')->add(); }",
    );
    assert_eq!(app.callees("facade"), ["Cart.add"]);
    assert_eq!(app.callees("documented"), ["Tax.add"]);
    assert_eq!(app.callees("made"), ["Cart.add", "Tax.add"]);
}

#[test]
fn policies_form_requests_and_middleware_are_called_by_convention() {
    let files = r"//- app/a.php
<?php
class PostPolicy { function update() {} }
class Guard { function handle() {} }
class Save extends \Illuminate\Foundation\Http\FormRequest { function rules() {} }
class PostController extends \Illuminate\Routing\Controller {
    function save(Save $request, App\Models\Post $post) { $this->authorize('update', $post); }
}";
    let expected = "PostController.save -injection-> Save.rules \n PostController.save -injection-> PostPolicy.update";
    check(&[MODELS, files].concat(), expected);
    assert_eq!(with_models(files).entry("Guard.handle"), Some(EntryPoint::Convention));
    assert_eq!(with_models(files).entry("PostController.save"), None);
}

#[test]
fn a_class_that_computes_the_names_of_its_methods_may_call_any() {
    let app = App::new(
        r"//- a.php
<?php
class Visitor { function visit($kind) { $this->{'on' . $kind}(); } }
class Printer extends Visitor { function onText() {} }
class Other { function onText() {} }",
    );
    assert_eq!([app.entry("Printer.onText"), app.entry("Other.onText")], [Some(EntryPoint::Convention), None]);
}
