use crate::app::{App, check};
use graphify_facts::{EntryPoint, Relation};

/// A controller with an empty method for each action.
fn controller(path: &str, class: &str, actions: &str) -> String {
    let methods: String = actions.split(' ').map(|action| format!("  def {action}; end\n")).collect();
    format!(
        "//- app/controllers/{path}_controller.rb\nclass {class}Controller < ActionController::Base\n{methods}end\n"
    )
}

#[test]
fn resources_nest_and_name_their_routes() {
    let files = controller("stories", "Stories", "show update upvote search flag")
        + &controller("admin/tags", "Admin::Tags", "index edit")
        + &controller("profiles", "Profiles", "show")
        + r#"//- config/routes.rb
Rails.application.routes.draw do
  resources :stories, only: %i[show update] do
    post "upvote"
    get :search, on: :collection
    member { post :flag }
    resources :tags, module: :admin, only: [:index, :edit], shallow: true, param: :slug
  end
  resource :profile, only: :show, path: "me"
end
//- spec/requests/stories_spec.rb
describe "stories" do
  def a; post story_upvote_path(1); get search_stories_url; post flag_story_path(1); end
  def b; get edit_tag_path(1); patch "/stories/#{id}"; visit profile_path; end
end"#;
    check(
        &files,
        "GET /stories/{id} -> StoriesController.show
         PATCH /stories/{id} -> StoriesController.update
         PUT /stories/{id} -> StoriesController.update
         POST /stories/{story_id}/upvote -> StoriesController.upvote
         GET /stories/search -> StoriesController.search
         POST /stories/{id}/flag -> StoriesController.flag
         GET /stories/{story_id}/tags -> Admin.TagsController.index
         GET /tags/{slug}/edit -> Admin.TagsController.edit
         GET /me -> ProfilesController.show
         a -> POST /stories/{story_id}/upvote
         a -> GET /stories/search
         a -> POST /stories/{id}/flag
         b -> GET /tags/{slug}/edit
         b -> PATCH /stories/{id}
         b -> GET /me",
    );
}

#[test]
fn scopes_concerns_drawn_files_and_engines_compose_paths() {
    let files = controller("pages", "Pages", "home top about terms any")
        + &controller("api/notes", "API::Notes", "index")
        + &controller("blog/posts", "Blog::Posts", "index")
        + r#"//- config/routes.rb
VERSION = "v2".freeze
Rails.application.routes.draw do
  root "pages#home"
  get "/top(/:length)" => "pages#top"
  %w[about terms].each { |page| get "/#{page}", to: "pages##{page}" }
  match "pages/any", via: :all
  get "/old", to: redirect("/")
  namespace(:api, path: "api/#{VERSION}") { draw :api }
  mount Blog::Engine => "/blog"
  Rails.cache.delete "/no/route"
end
//- config/routes/api.rb
concern(:noted) { resources :notes, only: :index }
resources :users, only: [], concerns: :noted
//- blog/lib/engine.rb
module Blog; class Engine < Rails::Engine; isolate_namespace Blog; end; end
//- blog/config/routes.rb
Blog::Engine.routes.draw { resources :posts, only: :index }"#;
    check(
        &files,
        "GET / -> PagesController.home
         GET /top -> PagesController.top
         GET /top/{length} -> PagesController.top
         GET /about -> PagesController.about
         GET /terms -> PagesController.terms
         ANY /pages/any -> PagesController.any
         GET /api/v2/users/{user_id}/notes -> API.NotesController.index
         GET /blog/posts -> Blog.PostsController.index",
    );
}

#[test]
fn filters_run_for_their_actions_and_a_controller_spec_needs_no_route() {
    check(
        r#"//- app/controllers/notes_controller.rb
class Base < ActionController::Base
  before_action :sign_in
  def sign_in; end
end
class NotesController < Base
  skip_before_action :sign_in, only: :index
  before_action :find, except: [:index]
  def index; end
  def show; end
  def find; end
end
//- config/routes.rb
Rails.application.routes.draw { resources :notes, only: [:index, :show] }
//- spec/controllers/notes_spec.rb
describe NotesController do
  def listing; get :index; end
end
//- test/functional/notes_controller_test.rb
class NotesControllerTest < ActionController::TestCase
  context("all") { should("list") { get :index } }
end"#,
        "GET /notes -> NotesController.index
         GET /notes/{id} -> NotesController.show
         GET /notes/{id} -> NotesController.find
         GET /notes/{id} -> Base.sign_in
         NotesControllerTest -> NotesController.index
         listing -> NotesController.index",
    );
}

const MODELS: &str = r#"//- db/schema.rb
ActiveRecord::Schema[8.0].define(version: 1) do
  create_table "stories" do |t|
    t.string "title"
    t.index ["title"]
  end
  create_table "people" do |t|
    t.string "title"
    t.string "name"
  end
end
//- app/models/story.rb
class Story < ActiveRecord::Base
  belongs_to :user
  enum :state, [:draft, :sent]
  before_save :tidy
  after_destroy :forget
  def tidy; self.title = title.strip if title_changed? && draft?; end
  def forget; end
  def byline; end
  def to_param; end
end
//- app/models/user.rb
class User < ActiveRecord::Base
  self.table_name = "people"
  has_many :stories
  def ban; end
end
"#;

#[test]
fn columns_are_read_written_and_named_in_queries() {
    let app = App::new(&format!(
        "{MODELS}//- app/a.rb
def query; Story.where(user: {{ name: 1 }}).order(:title); end
def other; User.first.title; end
def through; User.find(1).stories.sent.last.user.ban; end"
    ));
    let used = |source| app.targets(source, Relation::References);
    assert_eq!(used("Story.tidy"), ["Story.draft", "Story.title"]);
    assert_eq!(used("query"), ["Person.name", "Story", "Story.title", "Story.user"]);
    assert_eq!(used("other"), ["Person.title", "User"]);
    assert_eq!(app.callees("through"), ["Story.user", "User.ban", "User.stories"]);
    assert_eq!((app.entry("Story.byline"), app.entry("Story.to_param")), (None, Some(EntryPoint::Convention)));
}

#[test]
fn a_gem_may_call_any_method_of_a_model_that_uses_it() {
    let app = App::new(
        "//- app/models/user.rb\nclass User < ActiveRecord::Base\n  devise :lockable\n  def active?; end\nend",
    );
    assert_eq!(app.entry("User.active?"), Some(EntryPoint::LibraryOverride));
}

#[test]
fn saving_runs_callbacks_and_enqueuing_runs_a_job() {
    let files = format!(
        "{MODELS}//- app/a.rb
class BanJob < ActiveJob::Base; def perform(user); user.ban; end; end
class Sweep; include Sidekiq::Job; def perform; end; end
class Plain; def perform; end; end
class Notice < ActionMailer::Base; def banned; end; end
def go; BanJob.set(wait: 1).perform_later(User.first); Sweep.perform_in(5); Plain.perform_later; end
def tell; Notice.with(a: 1).banned.deliver_later; end
def edit; Story.first.update!(title: 1); end
//- spec/factories.rb
FactoryBot.define {{ factory(:story) {{ factory :old_story }} }}
//- spec/a_spec.rb
describe('x') {{ def made; create(:old_story).byline; end }}"
    );
    check(
        &files,
        "go -job-> BanJob.perform\ngo -job-> Sweep.perform\nedit -event-> Story.tidy\nmade -event-> Story.tidy",
    );
    let app = App::new(&files);
    assert_eq!(app.callees("BanJob.perform"), ["User.ban"]);
    assert_eq!(app.callees("tell"), ["Notice.banned"]);
    assert_eq!(app.callees("made"), ["Story.byline", "Story.tidy"]);
}

#[test]
fn an_action_renders_templates_that_see_its_variables_and_the_helpers() {
    let app = App::new(&format!(
        r#"{MODELS}//- app/controllers/stories_controller.rb
class StoriesController < ActionController::Base
  helper_method :viewer
  def show; @story = Story.find(1); end
  def update; render :show; end
  def viewer; User.first; end
end
//- app/helpers/stories_helper.rb
module StoriesHelper; def badge(story); story.forget; end; end
//- config/routes.rb
Rails.application.routes.draw {{ resources :stories, only: [:show, :update] }}
//- app/views/layouts/application.html.erb
<%= yield %><%# viewer.stories %><% # é %><%= viewer.ban -%>
//- app/views/stories/show.html.erb
<h1>def no; <%% end %></h1>
<% if @story %><%= render "shared/card", item: @story %><% end %>
<%= form_with model: @story do |f| %><% end %>
//- app/views/shared/_card.html.erb
<%= item.byline %> <%= badge(@story) %>"#
    ));
    assert_eq!(app.callees("StoriesController.show"), ["application.html.erb", "show.html.erb"]);
    assert_eq!(app.callees("StoriesController.update"), ["show.html.erb"]);
    assert_eq!(app.callees("application.html.erb"), ["StoriesController.viewer", "User.ban"]);
    assert_eq!(app.callees("show.html.erb"), ["PATCH /stories/{id}", "_card.html.erb"]);
    assert_eq!(app.callees("_card.html.erb"), ["StoriesHelper.badge", "Story.byline"]);
    assert_eq!(app.callees("StoriesHelper.badge"), ["Story.forget"]);
}

#[test]
fn policies_patches_and_table_prefixes_are_found_by_convention() {
    let app = App::new(
        "//- app/policies/post_policy.rb
class PostPolicy; def publish?; end; def idle; end; end
//- app/models/admin.rb
module Admin; def self.table_name_prefix; end; def fields; super; end; def idle; end; end
//- config/initializers/patch.rb
Rails.logger
class Gem::Thing; def label; end; end",
    );
    for name in ["PostPolicy.publish?", "Admin.table_name_prefix", "Admin.fields", "Gem.Thing.label"] {
        assert_eq!(app.entry(name), Some(EntryPoint::Convention), "{name}");
    }
    assert_eq!((app.entry("PostPolicy.idle"), app.entry("Admin.idle")), (None, None));
}

#[test]
fn a_dynamic_finder_and_a_gems_current_user_give_records() {
    let app = App::new(
        "//- app/models/user.rb
class User < ActiveRecord::Base; def ban; end; end
//- app/controllers/users_controller.rb
class UsersController < ActionController::Base
  def found; User.find_by_name!('a').ban; end
  def own; current_user.ban; end
end",
    );
    assert_eq!([app.callees("UsersController.found"), app.callees("UsersController.own")], [["User.ban"]; 2]);
}
