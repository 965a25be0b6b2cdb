//! Lua's rules for modules, scopes and tables.

use crate::repo::{Repo, check, check_calls, check_data_uses};
use graphify_facts::Relation;

#[test]
fn require_gives_what_the_module_returns() {
    check_calls(
        "//- lua/app/text.lua
        local M = {} function M.trim() end M.pad = function() M.trim() end return M
        //- lua/app/init.lua
        local function start() end return { start = start, stop = function() end }
        //- src/one.lua
        return setmetatable({}, { __index = require('app') })
        //- main.lua
        local text, app = require('app.text'), require 'app'
        local pad = require('app.text').pad
        local ok, one = pcall(require, 'one')
        local function a() text.trim() app.start() app.stop() pad() end
        local function b() one.start() require('vendor').trim() end",
        "M.pad -> M.trim\na -> M.trim\na -> start\na -> stop\na -> M.pad\nb -> start",
    );
}

#[test]
fn locals_hide_globals_from_their_declaration_on() {
    check_calls(
        "//- a.lua
        function shared() end local function private() end
        //- b.lua
        local later
        local function a() shared() private() later() end
        local function b(shared) shared() b() end
        function later() end
        local insert = table.insert
        local function c() insert({}, 1) do local a = print end a() end",
        "a -> shared\na -> later\nb -> b\nc -> a",
    );
}

const ANIMALS: &str = "//- animals.lua
    Animal = {}
    function Animal:new(o) o = o or {} setmetatable(o, self) self.__index = self return o end
    function Animal:speak() end
    function Animal:eat() self:speak() end
    Dog = setmetatable({}, { __index = Animal })
    Dog.__index = Dog
    function Dog:speak() Animal.speak(self) self:eat() end
    Cat = Animal:new()
    function Cat:speak() end
    function dog() local d = Dog:new() d:speak() d:eat() end
    function cat() Cat:new():speak() end";

#[test]
fn metatables_make_classes() {
    check_calls(
        ANIMALS,
        "Animal.eat -> Animal.speak
        Dog.speak -> Animal.speak
        Dog.speak -> Animal.eat
        Cat -> Animal.new
        dog -> Animal.new
        dog ~> Dog.speak
        dog ~> Animal.eat
        cat -> Animal.new
        cat ~> Cat.speak",
    );
    check(
        ANIMALS,
        &[Relation::Inherits, Relation::Overrides],
        "Dog inherits Animal\nCat inherits Animal\nDog.speak overrides Animal.speak\nCat.speak overrides Animal.speak",
    );
}

#[test]
fn self_has_the_fields_that_its_constructor_sets() {
    check_calls(
        "//- a.lua
        local Part = {}
        Part.__index = Part
        function Part.new() return setmetatable({}, Part) end
        function Part:go() end
        local Car = {}
        Car.__index = Car
        function Car.new()
            local self = setmetatable({ engine = Part.new(), wheels = {} }, Car)
            self.horn = Part.new()
            return self
        end
        function Car:add() table.insert(self.wheels, Part.new()) end
        function Car:go() self.engine:go() end
        function Car:honk() self.horn:go() end
        function Car:roll() for _, wheel in ipairs(self.wheels) do wheel:go() end end",
        "Car.new -> Part.new\nCar.add -> Part.new\nCar.go ~> Part.go\nCar.honk ~> Part.go\nCar.roll ~> Part.go",
    );
}

#[test]
fn files_add_to_the_tables_of_others() {
    check_calls(
        "//- m.lua
        local M = { sub = {} } function M.sub.deep() end return M
        //- more.lua
        local m = require('m') function m.extra() end
        G = G or {} function G.one() end
        //- main.lua
        G = G or {}
        local M = require('m')
        local function a() M.extra() M.sub.deep() G.one() end",
        "a -> m.extra\na -> M.sub.deep\na -> G.one",
    );
}

#[test]
fn annotations_give_types() {
    check_calls(
        "//- a.lua
        ---@class app.Job
        ---@field next app.Job?
        local Job = {}
        function Job:run() end
        //- b.lua
        ---@param jobs app.Job[]
        local function a(jobs) jobs[1].next:run() end
        ---@return app.Job|nil
        local function find() end
        local function b(x) find():run() end
        local function c(x) x:run(); ('text'):run() end",
        "a ~> Job.run\nb -> find\nb ~> Job.run",
    );
}

#[test]
fn definitions_have_spans_signatures_and_docs() {
    let repo = Repo::new("//- a.lua\nlocal M = {}\n--- Runs.\nfunction M:go(a, b)\n  return a\nend\n");
    let go = repo.symbol("M.go");
    assert_eq!((go.start_line, go.end_line, &*go.signature, &*go.doc), (3, 5, "function M:go(a, b)", "Runs."));
}

#[test]
fn broken_deep_and_circular_code_costs_only_itself() {
    let deep = "{".repeat(5000) + &"}".repeat(5000);
    let circle = "A = {} function A:f() self:g() end setmetatable(A, A)";
    let repo = Repo::new(&format!("//- a.lua\nfunction a() end {circle}\nx = {deep}\nfunction b() a() end\ny = = 1"));
    assert_eq!(repo.problems().len(), 2);
    assert!(repo.edges(&[Relation::Calls]).contains("b -> a"));
}

#[test]
fn calling_a_derived_class_makes_one_of_its_own() {
    check_calls(
        "//- a.lua
        local Object = {}
        Object.__index = Object
        function Object:extend() return setmetatable({}, self) end
        function Object:__call() return setmetatable({}, self) end
        function Object:show() end
        local Point = Object:extend()
        function Point:show() end
        local Line = {}
        function Line.new() return setmetatable({ from = Point() }, { __index = Line }) end
        function Line:draw() self.from:show() end",
        "Point -> Object.extend\nLine.new -> Point\nLine.draw ~> Point.show",
    );
}

#[test]
fn strings_and_files_belong_to_the_library() {
    let repo = Repo::new(
        "//- a.lua
        local function patch() io.open = function() end end
        local function a() io.open('x'):read():gsub('a', 'b'):upper() end",
    );
    assert_eq!((repo.tally().resolved, repo.tally().external, repo.tally().unknown), (0, 4, 0));
}

#[test]
fn a_written_key_is_a_field_and_no_element() {
    check_calls(
        "//- a.lua
        local function add() end local function nop() end
        local ops = { ['+'] = add, [''] = nop }
        local function a(key) ops[key]() ops['+']() end",
        "a -> add",
    );
}

#[test]
fn a_constructor_can_reclass_its_bases_object_and_pcall_calls() {
    check_calls(
        "//- a.lua
local Base = {}
Base.__index = Base
function Base.new() return setmetatable({}, Base) end
local Kid = setmetatable({}, Base)
Kid.__index = Kid
function Kid.new() local self = Base.new(); setmetatable(self, Kid); return self end
function Kid:own() end
function run() local ok, kid = pcall(Kid.new); kid:own() end
",
        "Kid.new -> Base.new
         run -> Kid.new
         run ~> Kid.own",
    );
}

#[test]
fn a_block_comment_is_a_doc() {
    let repo = Repo::new(
        "//- a.lua\n--[[\nRuns it\nonce.\n--]]\nfunction run() end\nlocal x = t[u[1]]\nfunction bare() end\n",
    );
    assert_eq!((&*repo.symbol("run").doc, &*repo.symbol("bare").doc), ("Runs it\nonce.", ""));
}

#[test]
fn tabs_may_part_an_annotation() {
    check_calls(
        "//- a.lua\n---@class A\nlocal A = {}\nfunction A:go() end\n---@param\ta\tA\nfunction f(a) a:go() end\n",
        "f -> A.go",
    );
}

#[test]
fn fields_of_self_are_read_and_written() {
    check_data_uses(
        "//- a.lua
        local Box = {}
        Box.__index = Box
        function Box.new() local self = setmetatable({}, Box) self.size = 0 return self end
        function Box:grow() self.count = 1 end
        function Box:get() return self.count end",
        "Box.new -> Box.size\nBox.grow -> Box.count\nBox.get -> Box.count",
    );
}

#[test]
fn a_parameter_holds_what_callers_pass() {
    check_calls(
        "//- stage.lua
        local M = {} function M.run(state, visit) state:warn() visit() end return M
        //- main.lua
        local State = {} function State:warn() end
        local function done() end
        local function go() require('stage').run(State, done) end",
        "go -> M.run\nM.run ~> State.warn\nM.run ~> done",
    );
}

#[test]
fn metamethods_are_entry_points() {
    let repo = Repo::new("//- a.lua\nlocal V = {} function V.__add(a, b) end function V.plain() end");
    assert_eq!(repo.entry_points(), ["V.__add"]);
}

#[test]
fn arguments_flow_through_constructors_and_into_modules_loaded_by_folder() {
    let repo = crate::repo::Repo::new(
        r#"//- app/kit.lua
        local class = require "middleclass"
        local kit = {}
        kit.Stack = class()
        function kit.Stack:push() end
        local Job = class()
        function Job:__init(stack) self.stack = stack end
        function Job:run() self.stack:push() end
        function kit.new(stack) return Job(stack) end
        return kit
        //- app/main.lua
        local kit = require "app.kit"
        local function start(name)
            require("app.steps." .. name).run(kit.new(kit.Stack()))
        end
        //- app/steps/first.lua
        local kit, step = require "app.kit", {}
        function step.run(job) job.log = kit.Stack(); job:run() end
        return step
        //- app/steps/second.lua
        local last = {}
        function last.run(job) job.log:push() end
        return last"#,
    );
    let callees = |caller| Vec::from_iter(repo.callees(caller));
    assert_eq!(callees("kit.new"), ["Job", "Job.__init"]);
    assert_eq!(callees("Job.run"), ["Stack.push"]);
    assert_eq!(callees("start"), ["Stack", "kit.new", "last.run", "step.run"]);
    assert_eq!(callees("step.run"), ["Job.run", "Stack"]);
    assert_eq!(callees("last.run"), ["Stack.push"]);
}

#[test]
fn arguments_flow_through_pcall_and_a_projects_own() {
    let repo = crate::repo::Repo::new(
        "//- a.lua
        local Cat = {}
        function Cat:speak() end
        local function try(f, ...) local ok = pcall(f, ...) return ok end
        local function keep(f, ...) return f end
        local function guarded(pet) pet:speak() end
        local function tried(pet) pet:speak() end
        local function kept(pet) pet:speak() end
        pcall(guarded, Cat); try(tried, Cat); keep(kept, Cat)",
    );
    assert_eq!(
        ["guarded", "tried", "kept"].map(|caller| repo.callees(caller).contains("Cat.speak")),
        [true, true, false]
    );
}
