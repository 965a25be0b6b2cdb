//! Tests of the rust front end.
