//! Code in templates uses what other files define, and a single-file component is a symbol.

use crate::repo::Repo;

/// Each site of a trace as `path:line`, with a `?` if it is uncertain.
pub fn sites(repo: &Repo, subject: &str) -> Vec<String> {
    let run = repo.run(&["--json", "trace", subject, "--direction", "refs"]);
    assert!(run.code == 0 || run.stderr.contains("no references"), "{}", run.stderr);
    let rows: Vec<_> = run.stdout.lines().map(|row| serde_json::from_str(row).unwrap()).collect();
    let site = |row: &serde_json::Value| {
        let doubt = if row["certain"] == false { "?" } else { "" };
        Some(format!("{}:{}{doubt}", row["path"].as_str()?, row["line"].as_u64()?))
    };
    let mut sites: Vec<_> = rows.iter().filter_map(site).collect();
    sites.sort();
    sites
}

#[test]
fn markup_calls_what_its_script_imports() {
    let repo = Repo::new(&[
        ("price.ts", "export function price(n: number) { return n }\n"),
        ("decoy.ts", "export function price() {}\n"),
        (
            "A.vue",
            "<template>\n<i :a=\"price(1)\">price</i>\n<b v-for=\"price in all\">{{ price }}</b>\n</template>\n<script setup>import { price } from './price'</script>\n",
        ),
        (
            "B.svelte",
            "<script>import { price } from './price'</script>\n<i>{price(2)}</i>\n{#each all as price}{price}{/each}\n",
        ),
        (
            "C.astro",
            "---\nimport { price } from './price'\n---\n{all.map(n => <i>it's {price(n)}</i>)}\n",
        ),
    ]);
    let callers = repo.ask(&["callers", "price.ts#price"]);
    for call in ["price(1)", "price(2)", "price(n)"] {
        assert!(callers.contains(call), "{callers}");
    }
    assert!(!callers.contains("v-for") && !callers.contains("#each"), "{callers}");
    assert_eq!(sites(&repo, "decoy.ts#price"), [""; 0]);
}

#[test]
fn a_component_goes_by_its_file_with_or_without_a_store() {
    let chip = "<script>let { n } = $props()</script>\n<i>{n}</i>\n";
    let repo = Repo::new(&[
        ("ui/Chip.svelte", chip),
        ("ui/Twin.svelte", chip),
        ("ui/index.ts", "export { default as Chip } from './Chip.svelte'\n"),
        ("Page.svelte", "<script>import { Chip } from './ui'</script>\n<Chip n={1} />\n"),
        ("Other.svelte", "<script>import Pill from './ui/Chip.svelte'</script>\n<Pill />\n"),
    ]);
    let cold = repo.ask(&["--no-store", "callers", "Chip"]);
    assert!(cold.contains("<Chip n={1} />") && cold.contains("<Pill />"), "{cold}");
    repo.ask(&["index"]);
    assert_eq!(repo.ask(&["callers", "Chip"]), cold);
    assert_eq!(sites(&repo, "Twin"), [""; 0]);
    let twin = repo.ask(&["read", "#Twin"]);
    assert!(twin.contains("ui/Twin.svelte#Twin") && twin.contains("<i>{n}</i>"), "{twin}");
}

#[test]
fn a_one_word_vue_tag_is_a_component_unless_html_has_it() {
    let component = "<template><li /></template>\n<script setup></script>\n";
    let user = "<template>\n<chip />\n<button :title=\"chip.name\" />\n</template>\n<script setup>\nimport Chip from './Chip.vue'\nimport Button from './Button.vue'\n</script>\n";
    let repo = Repo::new(&[("Chip.vue", component), ("Button.vue", component), ("Use.vue", user)]);
    assert_eq!(sites(&repo, "Chip"), ["Use.vue:2", "Use.vue:6"]);
    assert_eq!(sites(&repo, "Button"), ["Use.vue:7"]);
}

#[test]
fn a_vue_component_is_used_in_either_spelling() {
    let repo = Repo::new(&[
        (
            "CartLine.vue",
            "<template><li /></template>\n<script>export default { name: 'x' }</script>\n",
        ),
        (
            "Cart.vue",
            "<template>\n<cart-line />\n<CartLine />\n</template>\n<script setup>import CartLine from './CartLine.vue'</script>\n",
        ),
    ]);
    assert_eq!(sites(&repo, "CartLine"), ["Cart.vue:2", "Cart.vue:3", "Cart.vue:5"]);
}

#[test]
fn a_razor_component_is_a_class() {
    let repo = Repo::new(&[
        (
            "Ledger.cs",
            "class Ledger { public int Sum() => 0; }\nclass Decoy { public int Sum() => 1; }\n",
        ),
        (
            "Total.razor",
            "@inject Ledger Books\n<b @onclick=\"Reload\">@Books.Sum()</b>\n@code {\n  void Reload() {}\n}\n",
        ),
        ("Page.razor", "<h1>Total</h1>\n@if (true) {\n  <Total />\n}\n"),
    ]);
    assert_eq!(sites(&repo, "Ledger.Sum"), ["Total.razor:2"]);
    assert_eq!(sites(&repo, "Decoy.Sum"), [""; 0]);
    assert_eq!(sites(&repo, "Total.Reload"), ["Total.razor:2"]);
    assert_eq!(sites(&repo, "Total"), ["Page.razor:3"]);
}

#[test]
fn server_templates_use_the_language_that_renders_them() {
    let repo = Repo::new(&[
        ("price.rb", "class Price\n  def self.of(line) = 1\nend\n"),
        ("show.html.erb", "<p>Price.of</p>\n<%= Price.of(@line) %>\n"),
        ("Money.php", "<?php\nclass Money { static function format($n) {} }\n"),
        ("show.blade.php", "<p>format</p>\n{{ Money::format($n) }}\n<x-shop.badge />\n"),
        ("components/shop/badge.blade.php", "<b>{{ $slot }}</b>\n"),
        ("cart.py", "def cents(n):\n    pass\n\nclass Cart:\n    def total(self):\n        pass\n"),
        (
            "show.html",
            "{% block body %}\n<p>total, in cents</p>\n{{ cart.total|cents }}\n{% endblock %}\n",
        ),
    ]);
    assert_eq!(sites(&repo, "price.rb#Price.of").last().unwrap(), "show.html.erb:2");
    assert_eq!(sites(&repo, "Money.format"), ["show.blade.php:2"]);
    assert_eq!(sites(&repo, "badge"), ["show.blade.php:3"]);
    assert_eq!(sites(&repo, "Cart.total"), ["show.html:3?"]);
    assert_eq!(sites(&repo, "cents"), ["show.html:3?"]);
}

#[test]
fn a_script_in_a_server_template_may_use_javascript() {
    let repo = Repo::new(&[
        ("app.js", "function refresh() {}\n"),
        (
            "show.html.erb",
            "<p>refresh</p>\n<script>refresh(<%= 1 %>)</script>\n<a onclick=\"refresh()\">\n",
        ),
    ]);
    assert_eq!(sites(&repo, "refresh"), ["show.html.erb:2?", "show.html.erb:3?"]);
}
