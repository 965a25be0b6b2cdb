use crate::app::{App, check};
use graphify_facts::EntryPoint;

#[test]
fn a_controller_is_served_below_its_own_applications_prefix() {
    check(
        r#"//- shop/src/main.ts
import { NestFactory } from "@nestjs/core";
async function start() {
  const app = await NestFactory.create(Object);
  app.setGlobalPrefix("api", { exclude: ["cats/health"] });
  app.enableVersioning({ defaultVersion: "1" });
}
//- shop/src/jobs/server.ts
import { INestApplication } from "@nestjs/common";
function start(app: INestApplication) { app.setGlobalPrefix("jobs"); }
//- shop/src/cats.ts
import { Controller, Get, Post, UseGuards, Version, VERSION_NEUTRAL, applyDecorators } from "@nestjs/common";
class Owner { canActivate() {} }
const Owned = () => applyDecorators(UseGuards(Owner));
@Controller("cats")
export class Cats {
  @Get(":id") show() {}
  @Owned() @Version("2") @Post() create() {}
  @Version(VERSION_NEUTRAL) @Get("health") health() {}
}
//- shop/test/cats.e2e-spec.ts
import * as request from "supertest";
import { INestApplication } from "@nestjs/common";
function shows(app: INestApplication) { request(app.getHttpServer()).get("/v1/cats/7"); }
//- admin/src/main.ts
import { Controller, Delete, Module } from "@nestjs/common";
import { APP_GUARD, RouterModule } from "@nestjs/core";
class Staff { canActivate() {} }
@Controller({ path: "logs" }) class Logs { @Delete() clear() {} }
@Module({ controllers: [Logs] }) class Tools {}
@Module({
  imports: [RouterModule.register([{ path: "tools", module: Tools }])],
  providers: [{ provide: APP_GUARD, useClass: Staff }],
}) class Admin {}"#,
        "GET /api/v1/cats/{id} -> Cats.show
        POST /api/v2/cats -> Cats.create
        POST /api/v2/cats -> Owner.canActivate
        GET /cats/health -> Cats.health
        shows -> GET /api/v1/cats/{id}
        DELETE /tools/logs -> Logs.clear
        DELETE /tools/logs -> Staff.canActivate",
    );
}

#[test]
fn events_and_commands_reach_their_own_handlers() {
    check(
        r#"//- a.ts
import { Injectable } from "@nestjs/common";
import { EventEmitter2, OnEvent } from "@nestjs/event-emitter";
import { CommandBus, CommandHandler } from "@nestjs/cqrs";
enum Events { Paid = "order.paid", Lost = "order.lost" }
class Ship {}
@CommandHandler(Ship) class Shipping { execute() {} }
@Injectable() class Orders {
  constructor(private events: EventEmitter2, private bus: CommandBus) {}
  pay() { this.events.emit(Events.Paid); this.bus.execute(new Ship()); }
  @OnEvent("order.paid") thank() {}
  @OnEvent("order.*") audit() {}
  @OnEvent(Events.Lost) mourn() {}
}"#,
        "Orders.pay -event-> Orders.thank \n Orders.pay -event-> Orders.audit \n Orders.pay -event-> Shipping.execute",
    );
}

#[test]
fn a_token_leads_to_its_provider() {
    let files = r#"//- a.ts
import { Inject, Injectable, Module } from "@nestjs/common";
const MAILER = Symbol("mailer");
class Smtp {}
function connect() {}
@Injectable() class Orders {
  constructor(@Inject(MAILER) mailer, @Inject("DB") db) {}
  onModuleInit() {}
  other() {}
}
@Module({ providers: [{ provide: MAILER, useClass: Smtp }, { provide: "DB", useFactory: connect }] }) class Shop {}"#;
    check(files, "Orders.constructor -injection-> Smtp \n Orders.constructor -injection-> connect");
    assert_eq!(App::new(files).entry("Orders.onModuleInit"), Some(EntryPoint::Convention));
    assert_eq!(App::new(files).entry("Orders.other"), None);
}

#[test]
fn a_prefix_is_read_from_the_configuration() {
    check(
        r#"//- main.ts
import { Controller, Get, INestApplication } from "@nestjs/common";
import { ConfigService, registerAs } from "@nestjs/config";
registerAs("app", () => ({ prefix: process.env.PREFIX || "api" }));
function start(app: INestApplication) { app.setGlobalPrefix(app.get(ConfigService).getOrThrow("app.prefix")); }
@Controller() class Home { @Get("ping") ping() {} }"#,
        "GET /api/ping -> Home.ping",
    );
}
