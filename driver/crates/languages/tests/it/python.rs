//! Tests of the python front end.
