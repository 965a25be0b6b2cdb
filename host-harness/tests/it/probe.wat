(module
  ;; The frame of a probe plugin; probe.rs fills the slots written in capitals.
  (import "extism:host/env" "alloc" (func $alloc (param i64) (result i64)))
  (import "extism:host/env" "length" (func $length (param i64) (result i64)))
  (import "extism:host/env" "load_u8" (func $load (param i64) (result i32)))
  (import "extism:host/env" "store_u8" (func $store (param i64 i32)))
  (import "extism:host/env" "input_offset" (func $input_offset (result i64)))
  (import "extism:host/env" "input_length" (func $input_length (result i64)))
  (import "extism:host/env" "output_set" (func $output_set (param i64 i64)))
  (import "extism:host/user" "peckboard_caller_scope" (func $scope (param i64) (result i64)))
  IMPORTS

  ;; Constants fill the first 1 MiB. Text is gathered after them, up to $end.
  (memory 80)
  (data (i32.const 0) "DATA")
  (global $first i32 (i32.const 0x100000))
  (global $end (mut i32) (i32.const 0x100000))
  (global $counter (mut i32) (i32.const 0))

  (func $append_byte (param $byte i32)
    (i32.store8 (global.get $end) (local.get $byte))
    (global.set $end (i32.add (global.get $end) (i32.const 1))))

  (func $append (param $start i32) (param $size i32)
    (memory.copy (global.get $end) (local.get $start) (local.get $size))
    (global.set $end (i32.add (global.get $end) (local.get $size))))

  (func $append_block (param $at i64) (param $size i64) (local $done i64)
    (loop $next
      (call $append_byte (call $load (i64.add (local.get $at) (local.get $done))))
      (local.set $done (i64.add (local.get $done) (i64.const 1)))
      (br_if $next (i64.lt_u (local.get $done) (local.get $size)))))

  (func $append_reply (param $reply i64)
    (call $append_block (local.get $reply) (call $length (local.get $reply))))

  ;; The scope's keys are sorted, so it ends with the 36 characters of the session's id, a quote and a brace.
  (func $append_session_id (local $reply i64)
    (call $append_byte (i32.const 0x7b))
    (call $append_byte (i32.const 0x7d))
    (local.set $reply (call $scope (call $take (i32.sub (global.get $end) (i32.const 2)))))
    (call $append_block
      (i64.sub (i64.add (local.get $reply) (call $length (local.get $reply))) (i64.const 38))
      (i64.const 36)))

  ;; Moves the text from $start onwards into a block that the host can read.
  (func $take (param $start i32) (result i64) (local $block i64)
    (local.set $block (call $alloc (i64.extend_i32_u (i32.sub (global.get $end) (local.get $start)))))
    (loop $next
      (global.set $end (i32.sub (global.get $end) (i32.const 1)))
      (call $store
        (i64.add (local.get $block) (i64.extend_i32_u (i32.sub (global.get $end) (local.get $start))))
        (i32.load8_u (global.get $end)))
      (br_if $next (i32.gt_u (global.get $end) (local.get $start))))
    (local.get $block))

  (func $finish (result i32) (local $block i64)
    (local.set $block (call $take (global.get $first)))
    (call $output_set (local.get $block) (call $length (local.get $block)))
    (i32.const 0))

  (func (export "manifest") (result i32)
    (call $append MANIFEST)
    (call $finish))

  (func (export "init") (result i32)
    (i32.const 0))

  (func (export "handle") (result i32) (local $start i32)
    STEPS
    (call $finish)))
