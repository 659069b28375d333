//! Imports lead where the toolchain would take them, and are external only on evidence.

use super::sites;
use crate::repo::Repo;
use crate::resolution::check_calls;

const TAX_TS: &str = "export function tax() {}\n";

#[test]
fn a_workspace_package_is_entered_through_its_exports() {
    let many: String = (0..40).map(|n| format!(r#""library-{n}": "1", "#)).collect();
    let exports =
        r#"{".": {"import": "./code/all.ts"}, "./old": "./dist/all.js", "./x/*": "./code/*.ts"}"#;
    let manifest = format!(
        r#"{{"dependencies": {{{many}"z": "1"}}, "name": "@shop/sums", "exports": {exports}}}"#
    );
    check_calls(
        "sums/code/all.ts#tax",
        &[
            ("sums/package.json", &manifest),
            ("sums/code/all.ts", TAX_TS),
            ("sums/src/all.ts", "export * from '../code/all';\n"),
            ("web/a.ts", "import { tax } from '@shop/sums';\ntax(); // HIT\n"),
            ("web/b.ts", "import { tax } from '@shop/sums/x/all';\ntax(); // HIT\n"),
            ("web/c.ts", "import { tax } from '@shop/sums/old';\ntax(); // HIT\n"),
            ("web/d.ts", "import { tax as levy } from '@shop/sums/gone';\nlevy(); // MAYBE\n"),
        ],
    );
}

#[test]
fn tsconfig_is_followed_through_references_and_extends() {
    check_calls(
        "tax",
        &[
            ("lib/tax.ts", TAX_TS),
            ("config/package.json", r#"{"name": "@shop/config"}"#),
            (
                "config/base.json",
                r#"{"compilerOptions": {"paths": {"money/*": ["../lib/*"]}}} // shared"#,
            ),
            (
                "web/tsconfig.json",
                r#"{"files": [], "references": [{"path": "./gone"}, {"path": "./tsconfig.web.json"}]}"#,
            ),
            (
                "web/tsconfig.web.json",
                r#"{"extends": ["@installed/strict", "@shop/config/base"], "include": ["src"]}"#,
            ),
            ("web/src/a.ts", "import { tax } from 'money/tax.js';\ntax(); // HIT\n"),
            ("broken/package.json", "{ not json"),
            ("broken/tsconfig.json", "[1,"),
            ("broken/a.ts", "import { tax } from '../lib/tax';\ntax(); // HIT\n"),
        ],
    );
}

#[test]
fn barrels_and_dynamic_imports_are_followed() {
    check_calls(
        "check",
        &[
            ("rules/age.js", "module.exports = function check() {};\n"),
            ("rules/index.js", "module.exports = { adult: require('./age') };\n"),
            ("more.js", "exports.grown = require('./rules/age');\n"),
            ("a.js", "const rules = require('./rules');\nrules.adult(); // HIT\n"),
            ("b.js", "const { grown } = require('./more');\ngrown(); // HIT\n"),
        ],
    );
    check_calls(
        "tax.ts#tax",
        &[
            ("tax.ts", TAX_TS),
            ("fee.ts", TAX_TS),
            ("a.ts", "function f() {\n  import('./tax').then(({ tax }) => tax()); // HIT\n}\n"),
            ("b.js", "import('./tax').then((loaded) => loaded.tax()); // HIT\n"),
            (
                "c.ts",
                "async function f() {\n  const [fee, { tax }] = await Promise.all([import('./fee'), import('./tax')]);\n  \
                 tax(); // HIT\n  fee.tax();\n}\n",
            ),
        ],
    );
    check_calls(
        "Chart",
        &[
            ("Chart.tsx", "export default function Chart() { return null }\n"),
            (
                "lazy.tsx",
                "export const Graph = React.lazy(() => import('./Chart'));\n<Graph/>; // HIT\n",
            ),
            ("page.tsx", "import { Graph } from './lazy';\n<Graph/>; // HIT\n"),
        ],
    );
}

#[test]
fn cargo_names_and_roots_are_followed() {
    let workspace = "[workspace]\n[workspace.dependencies]\nsums = { package = \"shop-money\", path = \"money\" }\n";
    let package = |name: &str, rest: &str| format!("[package]\nname = \"{name}\"\n{rest}");
    check_calls(
        "tax",
        &[
            ("Cargo.toml", workspace),
            ("money/Cargo.toml", &package("shop-money", "[lib]\npath = \"code/money.rs\"\n")),
            ("money/code/money.rs", "mod web;\npub fn tax() {}\n"),
            (
                "money/code/web/mod.rs",
                "fn f() { crate::tax(); } // HIT\nfn g() { super::tax(); } // HIT\n",
            ),
            ("money/code/web/package.json", "{}"),
            (
                "a/Cargo.toml",
                &package("a", "[dependencies]\nsums.workspace = true\nlevies = \"1\"\n"),
            ),
            (
                "a/src/main.rs",
                "fn f() { sums::tax(); } // HIT\nfn g() { levies::tax(); }\nfn h() { stray::tax(); } // MAYBE\n",
            ),
            (
                "b/Cargo.toml",
                &package(
                    "b",
                    "[dev-dependencies]\ncash = { package = \"shop-money\", path = \"../money\" }\n",
                ),
            ),
            ("b/src/lib.rs", "use cash::tax;\nfn f() { tax(); } // HIT\n"),
        ],
    );
}

#[test]
fn go_modules_are_replaced_and_required() {
    let caller = |path: &str, mark: &str| {
        format!("package app\nimport \"{path}\"\nfunc F() {{ money.Tax() }} // {mark}\n")
    };
    check_calls(
        "patched/a.go#Tax",
        &[
            ("patched/go.mod", "module example.org/mine\n"),
            ("patched/a.go", "package money\nfunc Tax() {}\n"),
            ("copy/go.mod", "module example.org/mine\n"),
            ("copy/a.go", "package money\nfunc Tax() {}\n"),
            (
                "go.work",
                "go 1.24\n\nuse (\n\t./app\n\t./patched\n)\n\nreplace example.org/w/money => ./patched\n",
            ),
            (
                "app/go.mod",
                "module example.org/app\n  \nrequire example.org/lib/money v1.0.0\n\nreplace example.org/up/money => ../patched\n",
            ),
            ("app/a.go", &caller("example.org/up/money", "HIT")),
            ("app/b.go", &caller("example.org/w/money", "HIT")),
            ("app/c.go", &caller("example.org/mine", "HIT").replace("import ", "import money ")),
            ("app/d.go", &caller("example.org/lib/money", "a library's")),
            ("app/e.go", &caller("example.org/stray/money", "MAYBE")),
        ],
    );
}

#[test]
fn python_scripts_layouts_and_dependencies_are_told_apart() {
    let caller = |module: &str, mark: &str| format!("from {module} import load\nload() # {mark}\n");
    check_calls(
        "load",
        &[
            ("pyproject.toml", "[project]\ndependencies = [\"PyYAML>=6\"]\n"),
            ("requirements-dev.txt", "toml==0.10\n"),
            ("src/shop/__init__.py", ""),
            ("src/shop/files.py", "def load(): pass\n"),
            ("src/shop/script.py", &caller("files", "HIT")),
            ("tests/a.py", &caller("shop.files", "HIT")),
            ("tests/b.py", &caller("json", "standard")),
            ("tests/c.py", &caller("yaml", "declared")),
            ("tests/d.py", &caller("toml", "declared")),
            ("tests/e.py", &caller("stray", "MAYBE")),
        ],
    );
}

#[test]
fn a_csharp_name_stays_within_its_namespaces_and_projects() {
    let order = "namespace Shop.Models;\npublic class Order { }\n";
    let user = |space: &str| format!("namespace {space};\nclass Use {{ Order order; }}\n");
    let repo = Repo::plain(&[
        ("Core/Core.csproj", "<Project/>"),
        ("Core/Order.cs", order),
        ("Core/Inner.cs", &user("Shop.Models.Inner")),
        (
            "Api/Api.csproj",
            r#"<Project><ProjectReference Include="..\Core\Core.csproj" /></Project>"#,
        ),
        ("Api/Usings.cs", "global using Shop.Models;\n"),
        ("Api/Use.cs", &user("Api")),
        (
            "Jobs/Jobs.csproj",
            r#"<ProjectReference Include="../Api/Api.csproj" /><Using Include="Shop.Models" />"#,
        ),
        ("Jobs/Use.cs", &user("Jobs")),
        ("Phone/Phone.csproj", "<Project/>"),
        ("Phone/Order.cs", order),
        ("Phone/Use.cs", &user("Shop.Models")),
    ]);
    let found = sites(&repo, &["trace", "Core/Order.cs#Order", "--direction", "refs"]);
    assert_eq!(
        found,
        ["Api/Use.cs:2 Use.order", "Core/Inner.cs:2 Use.order", "Jobs/Use.cs:2 Use.order"]
    );
}
