//! TypeORM and Prisma, with nothing installed.

use crate::app::App;
use graphify_facts::Relation;

#[test]
fn typeorm_gives_entities_and_names_their_columns() {
    let app = App::new(
        r#"//- a.ts
import { BaseEntity, Column, DataSource, Entity, Repository } from "typeorm";
@Entity() class Pet extends BaseEntity { @Column() name: string; @Column() age: number; feed() {} }
class Pets extends Repository<Pet> {}
async function one(pets: Pets) { (await pets.findOne({ where: { name: "Rex" } })).feed(); }
async function built(db: DataSource) {
  for (const pet of await db.getRepository(Pet).createQueryBuilder("p").where("p.age > 1").getMany()) pet.feed();
}
async function managed(db: DataSource) { db.transaction(async (tx) => (await tx.findOneBy(Pet, { age: 1 })).feed()); }
async function active() { (await Pet.findOneBy({ age: 1 })).feed(); }"#,
    );
    for caller in ["one", "built", "managed", "active"] {
        assert_eq!(app.callees(caller), ["Pet.feed"], "{caller}");
    }
    assert_eq!(app.targets("one", Relation::References), ["Pet.name", "Pets"]);
    assert_eq!(app.targets("managed", Relation::References), ["Pet", "Pet.age"]);
}

#[test]
fn prismas_queries_name_the_fields_of_its_schema() {
    let app = App::new(
        r#"//- prisma/user.prisma
model User {
  id    Int    @id
  site  String @default("https://example.com") // where they live
  posts Post[]
}
//- prisma/post.prisma
model Post {
  id       Int    @id
  title    String
  author   User   @relation(fields: [authorId], references: [id])
  authorId Int
}
//- a.ts
import { PrismaClient, User } from "@prisma/client";
class Database extends PrismaClient {}
const prisma = new PrismaClient();
async function titles(db: Database) {
  const user = await db.user.findUnique({ where: { id: 1 }, include: { posts: { select: { title: true } } } });
}
function inside() { prisma.$transaction(async (tx) => (await tx.post.findMany()).map((post) => post.author.site)); }
function typed(user: User) { return user.site; }
//- b.js
import { PrismaClient } from "@prisma/client";
function plain() { new PrismaClient().user.count({ where: { posts: { some: { title: "a" } } } }); }"#,
    );
    let named = |source| app.targets(source, Relation::References);
    assert_eq!(named("titles"), ["Database", "Post.title", "User.id", "User.posts"]);
    assert_eq!(named("inside"), ["Post.author", "User.site", "prisma"]);
    assert_eq!(named("plain"), ["Post.title", "User.posts"]);
    assert_eq!(named("typed"), ["User", "User.site"]);
    assert_eq!(named("Post.author"), ["Post.authorId", "User", "User.id"]);
}
