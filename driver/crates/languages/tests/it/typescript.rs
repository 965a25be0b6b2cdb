//! Tests of the typescript front end.
