//! Jobs and events in JavaScript.

use crate::app::check;

#[test]
fn a_job_reaches_the_workers_of_its_queue() {
    check(
        r#"//- plain.js
import { Queue, Worker } from "bullmq";
const mail = new Queue("mail");
function deliver() {}
function resize() {}
new Worker("mail", async (job) => deliver(job));
new Worker("images", resize);
function welcome() { mail.add("welcome", {}); new Set().add("mail"); }
//- nest.ts
import { InjectQueue, Process, Processor } from "@nestjs/bull";
@Processor("audio") class Audio {
  @Process("cut") cut() {}
  @Process("mix") mix() {}
}
class Studio {
  constructor(@InjectQueue("audio") private audio) {}
  edit() { this.audio.add("cut", {}); }
}"#,
        "welcome -job-> deliver \n Studio.edit -job-> Audio.cut",
    );
}

#[test]
fn an_event_reaches_the_listeners_of_its_own_emitter() {
    check(
        r#"//- a.js
import { EventEmitter } from "node:events";
const door = new EventEmitter(), window = new EventEmitter();
function light() {}
function lock() {}
function heat() {}
door.on("opened", light).once("closed", () => lock());
window.on("opened", heat);
function arrive() { door.emit("opened"); }
function leave() { door.emit("closed"); }"#,
        "arrive -event-> light \n leave -event-> lock",
    );
}

#[test]
fn a_subclass_emits_to_the_listeners_of_any_of_its_values() {
    check(
        r#"//- a.js
const EventEmitter = require("events");
class Clock extends EventEmitter { tick() { this.emit("tick"); } }
class Bomb extends EventEmitter {}
const hall = new Clock(), tower = new Clock();
function chime() {}
function ring() {}
function boom() {}
hall.on("tick", chime);
tower.on("tick", ring);
new Bomb().on("tick", boom);
function nudge() { hall.emit("tick"); }"#,
        "Clock.tick -event-> chime \n Clock.tick -event-> ring \n nudge -event-> chime",
    );
}
