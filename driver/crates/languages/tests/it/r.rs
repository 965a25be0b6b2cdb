//! R's rules for assigned functions, `source`, packages and objects.

use crate::repo::{Repo, check, check_calls, check_data_uses};
use graphify_facts::Relation;

#[test]
fn a_function_is_the_name_that_it_is_assigned_to() {
    check_calls(
        r#"//- a.R
left <- function() 1
equal = \(x) x
(function() 2) -> right
`%+%` <- function(a, b) a
"quoted" <- function() 3
main <- function(left) {
  inner <- function() equal(1)
  left()
  right <- 1
  right()
  inner() %+% 2 |> quoted()
}
piped <- function(x) x %>% equal %>% stats::left()
called <- function() do.call("left", list())
main(1)
"#,
        "main.inner -> equal
         main -> main.inner
         main -> right
         main -> %+%
         main -> quoted
         piped -> equal
         called -> left
         a.R -> main",
    );
}

#[test]
fn a_script_sees_what_it_sources_and_nothing_else() {
    check(
        r#"//- lib/clean.R
tidy <- function() shared()
//- lib/shared.R
shared <- function() 1
//- old/clean.R
tidy <- function() shared()
//- jobs/run.R
source("lib/clean.R")
source(file.path(root, "lib", "shared.R"))
run <- function() tidy()
//- jobs/alone.R
alone <- function() tidy()
"#,
        &[Relation::Calls, Relation::Imports],
        "run -> lib/clean.R::tidy
         lib/clean.R::tidy ~> shared
         jobs/run.R imports lib/clean.R
         jobs/run.R imports lib/shared.R",
    );
}

#[test]
fn a_package_shares_one_namespace() {
    check_calls(
        "//- geo/DESCRIPTION
Package: geo
//- geo/R/area.R
area <- function() scale() + base::scale()
//- geo/R/scale.R
scale <- function() 1
//- geo/tests/testthat/helper-shapes.R
square <- function() area()
//- geo/tests/testthat/test-area.R
test_that('it', square())
//- music/DESCRIPTION
Package: music
//- music/R/scale.R
scale <- function() geo::area()
//- play.R
library(music)
play <- function() scale()
",
        "area -> geo/R/scale.R::scale
         square -> area
         geo/tests/testthat/test-area.R -> square
         music/R/scale.R::scale -> area
         play -> music/R/scale.R::scale",
    );
}

#[test]
fn objects_have_methods() {
    check(
        "//- a.R
Engine <- R6::R6Class('Engine', public = list(start = function() invisible(self), stop = function() 1))
Turbo <- R6Class('Turbo', inherit = Engine, public = list(start = function() super$start()))
Car <- R6Class('Car',
  public = list(
    initialize = function() private$engine <- Turbo$new(),
    drive = function() private$engine$start()$stop()),
  private = list(engine = NULL))
Account <- setRefClass('Account', methods = list(pay = function() check(), check = function() 1))
counter <- function() list(stop = function() 0)
main <- function(other) {
  Car$new()$drive()
  counter()$stop()
  other$start()
}
",
        &[Relation::Calls, Relation::Instantiates, Relation::Inherits, Relation::Overrides],
        "Turbo inherits Engine
         Turbo.start overrides Engine.start
         Turbo.start -> Engine.start
         Car.initialize -> Turbo
         Car.drive ~> Turbo.start
         Car.drive ~> Engine.stop
         Account.pay -> Account.check
         main -> Car
         main -> Car.initialize
         main ~> Car.drive
         main -> counter
         main ~> counter.stop",
    );
}

#[test]
fn methods_override_their_generic() {
    check(
        "//- a.R
area <- function(x) UseMethod('area')
area.circle <- function(x) 1
read <- function() 1
read.table <- function() 2
setGeneric('size', function(x) standardGeneric('size'))
setMethod('size', 'Box', function(x) area(x))
main <- function(x) size(x)
",
        &[Relation::Calls, Relation::Overrides],
        "area.circle overrides area
         size#1 overrides size
         size#1 -> area
         main -> size",
    );
}

#[test]
fn definitions_have_spans_signatures_and_docs() {
    let repo = Repo::new("//- a.R\n#' Adds two.\n#' @export\nadd <- function(a,\n  b = 2) {\n  a + b\n}\n");
    let add = repo.symbol("add");
    assert_eq!((add.line, add.end_line, add.doc.as_str()), (3, 6, "Adds two.\n@export"));
    assert_eq!(add.signature, "add <- function(a, b = 2)");
}

#[test]
fn deep_nesting_costs_only_itself() {
    let nested = format!("{}1{}", "c(".repeat(5_000), ")".repeat(5_000));
    let repo = Repo::new(&format!("//- a.R\na <- function() {nested}\nb <- function() a(){}\n", " + 1".repeat(20_000)));
    assert_eq!(repo.problems().len(), 1);
    assert_eq!(Vec::from_iter(repo.edges(&[Relation::Calls])), ["b -> a"]);
}

#[test]
fn a_call_passes_over_the_variable_that_it_is_assigned_to() {
    check_calls(
        r#"//- lib.R
clean <- function(x) x
tidy <- function(x) x
label <- function(x) 1
`label<-` <- function(x, value) x
//- a.R
source("lib.R")
summary <- summary(1)
clean <- clean(1)
n <- 3
n()
main <- function(x) {
  tidy <- tidy(x)
  label(x) <- "a"
}
"#,
        "a.R::clean -> lib.R::clean
         main -> tidy
         main -> label<-",
    );
}

#[test]
fn s4_classes_are_made_by_name_and_classes_gain_methods_later() {
    check(
        r#"//- a.R
setClass("Account", representation())
setClass("Savings", contains = c("Account"))
open <- function() new("Savings")
Log <- R6Class("Log", list(size = function() 1))
Log$set("public", "twice", function() self$size())
count <- function() Log$new()$clone()[["twice"]]()
Person <- setRefClass("Person", methods = list(greet = function() 1))
Pupil <- setRefClass("Pupil", contains = "Person", methods = list(greet = function() callSuper()))
Pupil$methods(wave = function() greet())
"#,
        &[Relation::Calls, Relation::Instantiates, Relation::Inherits],
        "Savings inherits Account
         open -> Savings
         Log.twice -> Log.size
         count -> Log
         count ~> Log.twice
         Pupil inherits Person
         Pupil.greet -> Person.greet
         Pupil.wave -> Pupil.greet",
    );
}

#[test]
fn a_sourced_path_may_have_backslashes() {
    check("//- a.R\nsource('lib\\\\b.R')\n//- lib/b.R\n", &[Relation::Imports], "a.R imports lib/b.R");
}

#[test]
fn fields_are_read_and_written() {
    check_data_uses(
        "//- a.R
Box <- R6Class('Box', public = list(grow = function() self$size <- 2, size = 0, get = function() self$size))
",
        "Box.grow -> Box.size\nBox.get -> Box.size",
    );
}

#[test]
fn a_parameter_holds_what_callers_pass() {
    check_calls(
        "//- a.R
Cat <- R6Class('Cat', public = list(speak = function() 1))
greet <- function(pet, then) { pet$speak(); then() }
done <- function() 1
go <- function() greet(Cat$new(), then = done)
",
        "go -> greet\ngo -> Cat\ngreet ~> Cat.speak\ngreet ~> done",
    );
}

#[test]
fn hooks_and_possible_methods_are_entry_points() {
    let repo = Repo::new("//- a.R\n.onLoad <- function(...) 1\nprint.box <- function(x) 1\nplain <- function() 1\n");
    assert_eq!(repo.entry_points(), [".onLoad", "print.box"]);
}
