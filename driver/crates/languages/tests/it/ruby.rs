//! Ruby.

use crate::repo::{Repo, check, check_calls};
use graphify_facts::{Kind, Relation};

#[test]
fn constants_are_found_by_nesting_then_by_ancestors() {
    check_calls(
        "//- a.rb
class Job; end
class Base; class Part; end; end
module App
  class Job; end
  class Inner < Base
    def go; Job.new; Part.new; end
    def top; ::Job.new; end
  end
end
//- b.rb
class App::Compact
  def go; Job.new; end
end
Short = App::Job
def aliased; Short.new; end",
        "App.Inner.go -> App.Job
        App.Inner.go -> Base.Part
        App.Inner.top -> Job
        App.Compact.go -> Job
        aliased ~> App.Job",
    );
}

#[test]
fn a_namespace_need_not_be_defined() {
    check_calls(
        "//- a.rb
class Admin::Users; def self.all; end; end
class Shop::Users; def self.all; end; end
//- b.rb
Admin::Users.all",
        "b.rb -> Admin.Users.all",
    );
}

#[test]
fn reopened_classes_are_one() {
    check_calls(
        "//- a.rb
class User; def greet; name; end; end
class String; def shout; end; end
//- user.rb
class User; def initialize; end; def name; 'x'.shout; String.new; end; end
//- main.rb
User.new.greet",
        "User.greet -> User.name
        User.name -> String.shout
        main.rb -> user.rb::User
        main.rb -> User.initialize
        main.rb ~> User.greet",
    );
}

#[test]
fn mixins_and_super_follow_the_order_of_ancestors() {
    check_calls(
        "//- a.rb
module A; def go; end; end
module B; def go; end; end
module P; def go; end; end
class Base; def initialize(a); end; def go; end; def self.make; end; end
class C < Base
  include A
  include B
  prepend P
  def initialize; super(1); end
  def go; super; end
  def run; go; end
  def self.make; super; end
end
class D; extend A; end
D.go",
        "C.initialize -> Base.initialize
        C.go -> B.go
        C.run -> P.go
        C.make -> Base.make
        a.rb -> A.go",
    );
}

#[test]
fn singleton_methods_come_in_many_forms() {
    check_calls(
        "//- a.rb
module Tools
  module_function
  def a; end
end
module Own; extend self; def b; end; end
module Hook
  def self.included(base); base.extend(ClassMethods); end
  module ClassMethods; def c; end; end
end
module Concern
  extend ActiveSupport::Concern
  class_methods do
    def f; end
  end
end
class K
  include Hook, Concern
  class << self
    def d; new; end
  end
  def e; self.class.d; d; end
end
def K.g; end
def main; Tools.a; Own.b; K.c; K.d.e; K.f; K.g; end",
        "main -> Tools.a\nmain -> Own.b\nmain -> Hook.ClassMethods.c\nmain -> K.d\nmain ~> K.e\nK.d -> K\nK.e ~> K.d
        main -> Concern.ClassMethods.f\nmain -> K.g",
    );
}

#[test]
fn attributes_aliases_and_memoised_values_carry_types() {
    check_calls(
        "//- a.rb
class Db; def query; end; alias ask query; alias_method :fetch, :query; def [](key); end; end
class App
  attr_accessor :db
  def initialize; @db = Db.new; end
  def cache; @cache ||= Db.new; end
  def a; db.ask; end
  def b; cache&.fetch; end
  def c; self.db = nil; @db[1]; end
  define_method(:d) { send(:a) }
end",
        "App.initialize -> Db\nApp.cache -> Db\nApp.a -> App.db\nApp.a ~> Db.query\nApp.b -> App.cache
        App.b ~> Db.query\nApp.c -> App.db=\nApp.c ~> Db.[]\nApp.d -> App.a",
    );
}

#[test]
fn blocks_take_their_parameters_from_what_yields() {
    check_calls(
        "//- a.rb
class Item; def a; end; def b; end; def c; end; def d; end; def e; end; def f; end; end
class Cart
  def initialize; @items = []; @named = {}; end
  def add; item = Item.new; @items << item; @named[:x] = item; yield item; end
  def go
    @items.each { |item| item.a }
    @items.select { true }.map(&:b)
    @named.each do |_, item| item.c end
    @items.each_with_index { |item, _| item.d }
    add { _1.e }
    @items.first.tap { |item| item.f }
  end
end",
        "Cart.add -> Item\nCart.go -> Cart.add\nCart.go ~> Item.a\nCart.go ~> Item.b\nCart.go ~> Item.c
        Cart.go ~> Item.d\nCart.go ~> Item.e\nCart.go ~> Item.f",
    );
}

#[test]
fn tests_and_rescues_narrow_locals() {
    check_calls(
        "//- a.rb
class Oops < StandardError; def a; end; end
def guarded(x); return unless x.is_a?(Oops); x.a; end
def cased(x); case x when Oops then x.a end; end
def matched(x); case x; in Oops => e then e.a; end; end
def rescued; raise Oops, 'no'; rescue Oops => e; e.a; end
def untested(x); x.a unless x.is_a?(Oops); end",
        "guarded ~> Oops.a\ncased ~> Oops.a\nmatched -> Oops.a\nrescued -> Oops.a\nrescued -> Oops",
    );
}

#[test]
fn locals_hide_methods_but_stop_at_a_def() {
    check_calls(
        "//- Rakefile
fee = 1
def fee; end
def outer; fee; end
def shadowed; [1].each { |fee| fee }; end
def text
  <<~TEXT
    #{outer} and \\#{shadowed}
  TEXT
end
//- tasks/a.rake
task(:a) { text }",
        "outer -> fee\ntext -> outer\ntasks/a.rake -> text",
    );
}

#[test]
fn library_namesakes_get_no_edge() {
    check_calls(
        "//- a.rb
class Box; def size; end; def self.read; end; def parse; end; end
def go(x); [].size; 'a'.size; File.read; JSON.parse; x.size; end",
        "",
    );
}

#[test]
fn classes_made_by_a_send_are_classes() {
    check_calls(
        "//- a.rb
Point = Struct.new(:x) do
  def far; x; end
end
Near = Class.new(Point)
Near.new.far",
        "Point.far -> Point.x\na.rb -> Near\na.rb ~> Point.far",
    );
}

#[test]
fn requires_bases_and_overrides() {
    check(
        "//- lib/app.rb
require 'app/base'
require 'json'
require_relative 'app/json'
class App < Base; include Json; def go; end; end
//- lib/app/base.rb
require 'json'
class Base; def go; end; end
//- lib/app/json.rb
module Json; end",
        &[Relation::Imports, Relation::Inherits, Relation::Implements, Relation::Overrides],
        "lib/app.rb imports lib/app/base.rb
        lib/app.rb imports lib/app/json.rb
        App inherits Base
        App implements Json
        App.go overrides Base.go",
    );
}

#[test]
fn definitions_have_spans_signatures_and_docs() {
    let repo = Repo::new("//- a.rb\nmodule M\n  # Adds.\n  def self.add(a, b = 1)\n    a\n  end\n  MAX = 3\nend\n");
    let add = repo.symbol("M.add");
    assert_eq!((add.start_line, add.end_line, &*add.signature, &*add.doc), (3, 5, "def self.add(a, b = 1)", "Adds."));
    assert_eq!((repo.symbol("M").kind, repo.symbol("M.MAX").kind), (Kind::Module, Kind::Constant));
}

#[test]
fn broken_deep_and_cyclic_code_costs_only_itself() {
    let deep = format!("//- a.rb\ndef ok; end\nx = {}1{}\n", "[".repeat(3000), "]".repeat(3000));
    for files in [&deep, "//- a.rb\ndef ok; end\ndef broken(\n"] {
        let repo = Repo::new(files);
        assert!(!repo.problems().is_empty());
        assert_eq!(repo.symbol("ok").line, 1);
    }
    check_calls("//- a.rb\nclass A < B; def a; b; c; end; end\nclass B < A; def b; end; end", "A.a -> B.b");
}

#[test]
fn yard_comments_type_parameters_and_results() {
    check_calls(
        "//- a.rb
class Item; def a; end; def b; end; def c; end; end
# @param one [Item, nil] an item
# @param [Array<Item>] many
# @param duck [#c]
# @return [Item]
def pick(one, many, duck); one.a; many.each(&:b); duck.c; end
pick.c",
        "pick -> Item.a\npick ~> Item.b\na.rb -> pick\na.rb ~> Item.c",
    );
}

#[test]
fn the_fields_of_a_struct_superclass_belong_to_the_class() {
    check_calls("//- a.rb\nclass Part < Struct.new(:body)\n  def go; body; end\nend", "Part.go -> Part.body");
}

#[test]
fn a_matcher_mixes_nothing_in() {
    check_calls("//- a_spec.rb\nclass Box; def size; end; end\nit('x') { expect(all).to include(Box); size }", "");
}

#[test]
fn what_ruby_itself_gives_is_external() {
    let repo = Repo::new("//- a.rb\ndef go(x); x.to_s.strip; $stdout.flush; OptionParser.new { |it| it.on }; end");
    // `it` is a library's object, of which Ruby says nothing.
    assert_eq!((repo.tally().external, repo.tally().unknown), (3, 2));
}

#[test]
fn a_spec_is_a_class_for_each_group() {
    check_calls(
        r#"//- lib/a.rb
class Cart; def pay; end; def self.empty; end; def size; end; end
class Card; def pay; end; def void; end; end
//- spec/a_spec.rb
RSpec.describe Cart do
  class Fake; def poke; end; end
  let(:card) { Card.new }
  def help; card.void; end
  context "inside" do
    def check; help; subject.pay; described_class.empty; Fake.new.poke; end
  end
end
describe "another" do
  def apart; help; card.pay; end
end
//- test/cart_test.rb
class CartTest < ActiveSupport::TestCase
  setup { @cart = Cart.new }
  test("size") { @cart.size }
end
"#,
        "spec/a_spec.rb -> Card
         help ~> Card.void
         check -> help
         check ~> Cart.pay
         check ~> Cart.empty
         check -> Fake
         check ~> Fake.poke
         CartTest -> Cart
         CartTest ~> Cart.size",
    );
}

#[test]
fn rails_models_have_associations_scopes_and_callbacks() {
    let files = r#"//- a.rb
class Record < ActiveRecord::Base; end
class Reply < Record
  scope :recent, -> { order(:id) }
  def hide; end
end
class Team < Record; def name; end; end
class Owner < Record; def name; end; end
class Post < Record
  has_many :replies
  belongs_to :group, class_name: "Team"
  belongs_to :owner, polymorphic: true
  delegate :name, to: :group
  before_save :tidy
  def tidy; replies.recent.where(a: 1).each(&:hide); owner.name; end
end
class Plain < Other::Base; def tidy; end; end
def show; Post.find(1).tidy; Plain.find(1).tidy; end
"#;
    check_calls(
        files,
        "Post.name -> Post.group
         Post.name ~> Team.name
         Post.tidy -> Post.replies
         Post.tidy ~> Reply.recent
         Post.tidy ~> Reply.hide
         Post.tidy -> Post.owner
         show ~> Post.tidy",
    );
    assert!(Repo::new(files).edges(&[Relation::References]).contains("Post references Post.tidy"));
}

#[test]
fn values_flow_through_parameters_writers_and_collections() {
    check_calls(
        "//- a.rb
class Site
  attr_reader :pages
  attr_writer :theme
  def initialize; @pages = []; end
  def each(&block); pages.each(&block); end
  def paint; @theme.paint; end
  def build; end
end
class Theme; def paint; end; end
class Base; def initialize(site); @site = site; end; end
class Page < Base
  def initialize(options); super(options[:site]); end
  def write; @site.try(:build); end
end
//- b.rb
site = Site.new
site.theme = Theme.new
site.pages << Page.new(site: site)
site.each { |page| page.public_send('write') }",
        "Site.each -> Site.pages
         Site.paint ~> Theme.paint
         Page.initialize -> Base.initialize
         Page.write ~> Site.build
         b.rb -> Site
         b.rb -> Site.initialize
         b.rb -> Theme
         b.rb -> Page
         b.rb -> Page.initialize
         b.rb ~> Site.theme=
         b.rb ~> Site.pages
         b.rb ~> Site.each
         b.rb ~> Page.write",
    );
}

#[test]
fn a_module_sends_to_its_includers_and_a_delegator_to_its_target() {
    check_calls(
        "//- a.rb
module Shown; def show; title; path; @list.size; end; end
class List; def size; end; end
class Page
  include Shown
  attr_reader :path
  def_delegator :@list, :size, :length
  def initialize; @list = List.new; end
  def title; end
end
class Post; include Shown; attr_reader :path; end",
        "Shown.show ~> Page.title\nShown.show ~> List.size\nPage.initialize -> List\nPage.length ~> List.size",
    );
}

#[test]
fn instance_variables_are_fields_of_the_class_that_first_has_them() {
    crate::repo::check_data_uses(
        "//- a.rb
class Base; def initialize; @size = 0; end; end
class Box < Base; def grow; @size += 1; end; def self.count; @count ||= 0; end; end",
        "Base.initialize -> Base.@size\nBox.grow -> Base.@size\nBox.count -> Box.@count",
    );
}

#[test]
fn a_template_keeps_its_lines() {
    let repo = Repo::new("//- a.erb\n<p>é <%% no %></p>\n<% # a note %><%- def shown -%>\n<%# def hidden %><% end %>");
    assert!(repo.problems().is_empty());
    assert_eq!((repo.symbol("shown").start_line, repo.symbol("shown").end_line, repo.symbols().count()), (2, 3, 2));
}

#[test]
fn a_class_method_overrides_that_of_its_superclass() {
    let files = "//- a.rb\nclass A; def self.keys; end; def size; end; end\nclass B < A; def self.keys; end; def self.size; end; end";
    check(files, &[Relation::Overrides], "B.keys overrides A.keys");
}
