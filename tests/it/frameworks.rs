//! The definitions that frameworks make, and the map of an application.

use crate::repo::Repo;

#[test]
fn what_a_call_builds_in_an_exported_object_is_a_member() {
    let router = "export const posts = createTRPCRouter({\n  byId: procedure.query(() => load()),\n  limit: 3,\n})\n\
                  export const users = pgTable('users', {\n  email: text('email'),\n})\nfunction load() {}\n";
    let page = "import { users } from './api'\nexport const find = () => eq(users.email, 'a')\n";
    let repo = Repo::new(&[("api.ts", router), ("page.ts", page)]);
    let read = repo.ask(&["read", "#posts.byId"]);
    assert!(read.contains("byId: procedure") && !read.contains("limit"), "{read}");
    assert!(repo.ask(&["callers", "load"]).contains("byId"));
    assert!(repo.ask(&["trace", "users.email", "--direction", "refs"]).contains("page.ts"));
}

#[test]
fn rails_defines_scopes_associations_and_delegates() {
    let story = "class Story < ApplicationRecord\n  belongs_to :user\n  has_many :comments\n  \
                 scope :recent, -> { order(:at) }\n  delegate :karma, to: :user\n  delegate :name, to: :user, prefix: true\nend\n";
    let page = "def page\n  Story.recent\n  Story.new.comments\n  Story.new.karma\nend\n";
    let repo = Repo::new(&[("story.rb", story), ("page.rb", page)]);
    let rows = repo.rows(&["symbols", "story.rb"]);
    let names: Vec<_> = rows.iter().map(|row| row["qualified"].as_str().unwrap()).collect();
    assert_eq!(names, ["Story", "Story.user", "Story.comments", "Story.recent", "Story.karma"]);
    for name in ["recent", "comments", "karma"] {
        let callers = repo.ask(&["callers", &format!("Story.{name}")]);
        assert!(callers.contains("page.rb"), "{callers}");
    }
}

#[test]
fn lombok_accessors_lead_to_their_field() {
    let vet = "class Vet {\n  void see(Pet pet, Toy toy, Bowl bowl) {\n    pet.setNick(pet.getNick());\n    \
               pet.isOld();\n    toy.getNick();\n    bowl.getSize();\n  }\n}\n";
    let repo = Repo::new(&[
        (
            "Pet.java",
            "@lombok.Data\nclass Pet {\n  private String nick;\n  private boolean old;\n}\n",
        ),
        (
            "Toy.java",
            "@Data\nclass Toy {\n  private String nick;\n  String getNick() { return \"\"; }\n}\n",
        ),
        ("Bowl.java", "class Bowl {\n  @Getter private int size;\n}\n"),
        ("Vet.java", vet),
    ]);
    let callers = repo.ask(&["callers", "Pet.nick"]);
    assert!(
        callers.contains("pet.setNick(pet.getNick())") && !callers.contains("toy."),
        "{callers}"
    );
    assert!(repo.ask(&["callers", "Pet.old"]).contains("pet.isOld()"));
    assert!(repo.ask(&["callers", "Bowl.size"]).contains("bowl.getSize()"));
}

fn application() -> Repo {
    let main = "from fastapi import FastAPI\napp = FastAPI()\n\n@app.get('/items')\ndef items(): pass\n\n\
                @app.post('/items')\ndef add(): pass\n\n@app.get('/users/{id}')\ndef user(): pass\n";
    let models = "class ItemBase(SQLModel): pass\nclass Item(ItemBase, table=True): pass\nclass Helper: pass\n";
    let screens = "@Composable\nfun HomeScreen() {}\n@Composable\nfun Chip() {}\n@Entity\ndata class Draft(val id: Int)\n";
    let page = "import { Button } from './components/Button'\nimport { price, Price } from './price'\n\
                export function start(a: Price, b: Price) { Button(); Button(); Button(); price() }\n";
    Repo::new(&[
        ("api/pyproject.toml", ""),
        ("api/app/main.py", main),
        ("api/app/store.py", models),
        ("api/tests/fixtures/package.json", "{}"),
        ("droid/build.gradle.kts", ""),
        ("droid/Home.kt", screens),
        ("tools/go.mod", "module tools\n"),
        ("web/package.json", "{}"),
        ("web/src/main.ts", page),
        ("web/src/price.ts", "export type Price = number\nexport function price() {}\n"),
        ("web/src/components/Button.ts", "export function Button() {}\n"),
    ])
}

#[test]
fn a_map_opens_with_each_project_its_start_routes_and_models() {
    let map = application().ask(&["map"]);
    let expected = "\
project api/pyproject.toml; starts at api/app/main.py
 3 routes: GET|POST /items, GET /users/{id}
 2 models in api/app/store.py: Item, ItemBase
project droid/build.gradle.kts
 1 screen in droid/Home.kt: HomeScreen
 1 model in droid/Home.kt: Draft
project web/package.json; starts at web/src/main.ts
1 other project: tools/go.mod

";
    assert!(map.starts_with(expected), "{map}");
    assert!(map.find("function price").unwrap() < map.find("function Button").unwrap(), "{map}");
}

#[test]
fn a_schema_gives_the_models_and_its_migrations_add_none() {
    let repo = application();
    repo.write("web/prisma/schema.prisma", "model Website {\n  id Int @id\n}\n");
    repo.write("web/prisma/migrations/1.sql", "CREATE TABLE website (id int);\n");
    repo.write("tools/shop.proto", "syntax = \"proto3\";\nmessage Money { int64 units = 1; }\n");
    let map = repo.ask(&["map"]);
    assert!(map.contains(" 1 model in web/prisma/schema.prisma: Website\n"), "{map}");
    assert!(map.contains(" 1 model in tools/shop.proto: Money\n"), "{map}");
}

#[test]
fn a_map_of_a_folder_has_only_its_projects() {
    let map = application().ask(&["map", "web"]);
    assert!(map.starts_with("project web/package.json; starts at web/src/main.ts\n\n"), "{map}");
}

#[test]
fn many_routes_are_counted_under_the_shortest_of_their_group() {
    let route = |path: String| format!("app.get('{path}', () => {{}})\n");
    let routes = (0..60).map(|number| route(format!("/api/teams/part{number}")));
    let all: String =
        routes.chain(["/api/teams", "/login"].map(|path| route(path.to_owned()))).collect();
    let repo = Repo::new(&[
        ("package.json", "{}"),
        ("server.js", &format!("const app = express()\n{all}")),
    ]);
    let map = repo.ask(&["map", "--budget", "500"]);
    assert!(map.contains(" 62 routes: GET /api/teams +60, GET /login\n"), "{map}");
}

#[test]
fn a_prefix_of_most_routes_is_opened_before_single_pages_are_listed() {
    let grouped = (0..60).map(|number| format!("/api/group{}/part{number}", number % 20));
    let paths = grouped.chain((0..20).map(|number| format!("/page{number}")));
    let all: String = paths.map(|path| format!("app.get('{path}', () => {{}})\n")).collect();
    let repo = Repo::new(&[("server.js", &format!("const app = express()\n{all}"))]);
    assert!(repo.ask(&["map"]).contains(" 80 routes: GET /api/group0/part0 +2, "));
}

#[test]
fn a_ranking_names_the_files_that_are_too_large_for_it() {
    let large = format!("def hidden(): pass\n{}", "# padding padding padding\n".repeat(45_000));
    let repo = Repo::new(&[
        ("big.py", &large),
        ("small.py", "def seen(): pass\n"),
        ("lib/a.py", "def a(): pass\n"),
    ]);
    for args in [&["map"][..], &["map", "--ranked"], &["map", "--query", "seen"]] {
        let map = repo.ask(args);
        assert!(map.contains("not ranked: 1 file of code over 1 MiB (big.py)"), "{map}");
    }
    assert!(!repo.ask(&["map", "lib"]).contains("1 MiB"));
}
