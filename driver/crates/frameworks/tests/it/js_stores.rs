//! Redux Toolkit, zustand, Pinia, and Angular's injection.

use crate::app::{App, check};

#[test]
fn an_action_leads_to_the_reducers_that_handle_it() {
    check(
        r#"//- a.js
import { createAsyncThunk, createSlice } from "@reduxjs/toolkit";
function download() {}
const load = createAsyncThunk("load", download);
const queue = createSlice({ reducers: { skip(state) {}, add: { reducer(state) {}, prepare() {} } } });
const { skip } = queue.actions;
const log = createSlice({ extraReducers(builder) { builder.addCase(load.fulfilled, (state) => {}); } });
function next() { skip(); }
function more() { queue.actions.add(load()); }"#,
        "load -event-> download
        next -event-> queue.skip
        more -event-> queue.reducer
        more -event-> log.extraReducers",
    );
}

#[test]
fn a_zustand_store_is_read_through_middleware_and_slices() {
    let app = App::new(
        r#"//- a.ts
import { create, StateCreator } from "zustand";
import { devtools, persist } from "zustand/middleware";
import { useShallow } from "zustand/react/shallow";
interface Shop { clear: () => void; pay: () => void }
const basket: StateCreator<Shop> = (set) => ({ clear: () => {} });
const useShop = create<Shop>()(devtools(persist((set, get) => ({ ...basket(set), pay() { get().clear(); } }), {})));
function Button() { const { pay } = useShop(useShallow((state) => ({ pay: state.pay }))); pay(); }"#,
    );
    assert_eq!(app.callees("useShop.pay"), ["Shop.clear", "basket.clear"]);
    assert_eq!(app.callees("Button"), ["Shop.pay", "useShop", "useShop.pay"]);
}

#[test]
fn a_pinia_store_has_its_actions_in_either_form() {
    let app = App::new(
        r#"//- a.js
import { defineStore } from "pinia";
const useCart = defineStore("cart", { state: () => ({ items: [] }), actions: { clear() {}, pay() { this.clear(); } } });
const useLog = defineStore("log", () => { function clear() {} return { clear }; });
function checkOut() { useCart().pay(); }
function forget() { const { clear } = useLog(); clear(); }"#,
    );
    assert_eq!(app.callees("checkOut"), ["useCart", "useCart.pay"]);
    assert_eq!(app.callees("useCart.pay"), ["useCart.clear"]);
    assert_eq!(app.callees("forget"), ["useLog", "useLog.clear"]);
}

#[test]
fn angulars_inject_gives_the_tokens_type_and_leads_to_its_provider() {
    let files = r#"//- a.ts
import { InjectionToken, inject } from "@angular/core";
interface Seating { reserve(): void }
class Tables { reserve() {} }
class Rooms { reserve() {} }
const SEATING = new InjectionToken<Seating>("seating");
const providers = [{ provide: SEATING, useClass: Tables }];
function dine() { inject(SEATING).reserve(); }
function sleep() { inject(Rooms).reserve(); }"#;
    check(files, "dine -injection-> Tables");
    assert_eq!(App::new(files).callees("dine"), ["Seating.reserve", "Tables"]);
    assert_eq!(App::new(files).callees("sleep"), ["Rooms.reserve"]);
}
