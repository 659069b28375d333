//! Crowded code and common names: work grows with the job, and an answer that stops short says so.

use crate::repo::Repo;

type Files = Vec<(String, String)>;

fn repo_of(files: &Files) -> Repo {
    let repo = Repo::plain(&[]);
    files.iter().for_each(|(path, text)| repo.write(path, text));
    repo
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// The work that the resolver counts, which no machine changes.
fn work(repo: &Repo, args: &[&str]) -> usize {
    let run = repo.run(&[args, &["-v", "--no-store"]].concat());
    assert_eq!(run.code, 0, "{}", run.stdout);
    let counted = run.stderr.lines().find_map(|line| line.strip_prefix("speedread: work: "));
    counted.unwrap().parse().unwrap()
}

/// Four times the input may take five times the work, where a square would take sixteen.
#[track_caller]
fn assert_linear(shape: fn(usize) -> Files, size: usize, questions: &[&[&str]]) {
    let (small, large) = (repo_of(&shape(size)), repo_of(&shape(4 * size)));
    for args in questions {
        let (less, more) = (work(&small, args), work(&large, args));
        assert!(more <= 5 * less, "{args:?}: {less}, then {more}");
    }
}

fn namesakes(size: usize) -> Files {
    let job = |n| {
        let class = format!("class Job{n}:\n    def run(self):\n        pass\n");
        (
            format!("job{n:04}.py"),
            format!("{class}def start{n}(job):\n    job.run()\n    Job{n}().run()\n"),
        )
    };
    (0..size).map(job).collect()
}

fn java_implementers(size: usize) -> Files {
    let class = |n| {
        format!(
            "class Task{n} implements Task {{\n  public void run(Task next) {{ next.run(this); }}\n}}\n"
        )
    };
    let mut files: Files = (0..size).map(|n| (format!("Task{n}.java"), class(n))).collect();
    files.push(("Task.java".into(), "interface Task { void run(Task next); }\n".into()));
    files
}

fn go_implementers(size: usize) -> Files {
    let task = |n| {
        format!(
            "package app\ntype Task{n} struct{{}}\nfunc (t Task{n}) Run(next Task) {{ next.Run(t) }}\n"
        )
    };
    let mut files: Files = (0..size).map(|n| (format!("task{n}.go"), task(n))).collect();
    files.push((
        "task.go".into(),
        "package app\ntype Task interface {\n\tRun(next Task)\n}\n".into(),
    ));
    files
}

fn barrel(size: usize) -> Files {
    let part =
        |n| format!("export function part{n}() {{}}\nexport default function Page{n}() {{}}\n");
    let mut files: Files = (0..size).map(|n| (format!("lib/part{n}.ts"), part(n))).collect();
    files.push(("lib/index.ts".into(), lines(size, |n| format!("export * from './part{n}';\n"))));
    let names = lines(size, |n| format!("part{n}, "));
    let calls = lines(size, |n| format!("  part{n}();\n"));
    files.push((
        "app.ts".into(),
        format!("import {{ {names} }} from './lib';\nfunction all() {{\n{calls}}}\n"),
    ));
    files
}

fn many_calls(size: usize) -> Files {
    let steps = lines(size, |n| format!("def step{n}():\n    log({n})\n"));
    let calls = lines(size, |n| format!("    step{n}()\n"));
    vec![("steps.py".into(), format!("def log(value):\n    pass\n{steps}def main():\n{calls}"))]
}

#[test]
fn namesakes_with_doubtful_calls_take_linear_work() {
    assert_linear(namesakes, 250, &[&["callers", "run"], &["callers", "run", "--depth", "2"]]);
}

#[test]
fn implementers_take_linear_work() {
    let impls = &["trace", "Task", "--direction", "impls"];
    assert_linear(java_implementers, 120, &[&["callers", "Task.run", "--depth", "3"], impls]);
    assert_linear(go_implementers, 120, &[&["callers", "Task.Run", "--depth", "3"], impls]);
}

#[test]
fn a_barrel_takes_linear_work() {
    assert_linear(barrel, 150, &[&["callees", "all"], &["callers", "part0"]]);
}

#[test]
fn calls_in_one_file_take_linear_work() {
    let questions: [&[&str]; 3] = [
        &["callers", "log", "--depth", "2"],
        &["callees", "main", "--depth", "2"],
        &["trace", "main", "--to", "log"],
    ];
    assert_linear(many_calls, 300, &questions);
}

#[test]
fn a_large_barrel_passes_on_what_a_small_one_does() {
    let repo = repo_of(&barrel(20));
    let index = lines(20, |n| format!("export * from './part{n}';\n"));
    repo.write("lib/index.ts", index + "export * from './inner';\nexport * from './late';\n");
    repo.write(
        "lib/inner/index.ts",
        "export * from './deep';\nexport { own as renamed } from './own';\n",
    );
    repo.write("lib/inner/deep.ts", "export function deep() {}\n");
    repo.write("lib/inner/own.ts", "export function own() {}\n");
    repo.write("lib/late.ts", "export function part3() {}\n");
    let calls = "function all() { part7(); deep(); renamed(); part3(); }\n";
    repo.write(
        "app.ts",
        format!("import {{ part3, part7, deep, renamed }} from './lib';\n{calls}"),
    );
    let rows = repo.rows(&["callees", "all"]);
    assert!(rows.iter().all(|row| row["certain"] == true));
    let paths: Vec<_> = rows.iter().map(|row| row["target_path"].as_str().unwrap()).collect();
    assert_eq!(paths, ["lib/part7.ts", "lib/inner/deep.ts", "lib/inner/own.ts", "lib/late.ts"]);
}

#[test]
fn doubts_that_fit_many_namesakes_are_all_counted_and_the_answer_says_where_they_are() {
    let repo = repo_of(&namesakes(200));
    let answer = repo.ask(&["callers", "run"]);
    assert!(answer.starts_with("200 definitions: 400 (all source; 200 certain, 200 possible)\n"));
    assert!(answer.contains("callers of job0001.py#Job1.run [2-3]: at least "), "{answer}");
    assert!(
        answer.contains("a ? that fits several definitions may be listed under the first only")
    );
    let one = repo.ask(&["callers", "job0001.py#run"]);
    assert!(one.contains("]: 201 (all source; 1 certain, 200 possible)\n"), "{one}");
}

#[test]
fn definitions_past_what_an_answer_holds_are_counted_and_the_paths_choose_among_them() {
    let repo = repo_of(&namesakes(520));
    let answer = repo.ask(&["callers", "run"]);
    assert!(answer.starts_with("500 definitions: at least 1020 "), "{answer}");
    assert!(answer.contains("\n20 more definitions not traced; name one as path#name"));
    let last = repo.ask(&["callers", "run", "--in", "job0519.py"]);
    assert!(last.contains("callers of job0519.py#Job519.run [2-3]: "), "{last}");
}

#[test]
fn levels_that_cannot_be_shown_are_not_followed_unless_rows_are_asked_for() {
    let repo = repo_of(&many_calls(600));
    let question = ["callers", "log", "--depth", "2"];
    let answer = repo.ask(&question);
    assert!(answer.contains("]: 600 (all source; all certain)\n"), "{answer}");
    assert!(answer.contains("\n600 definitions not followed deeper; trace one of them"));
    let roomy = repo.ask(&[&question[..], &["--budget", "20000"]].concat());
    assert!(roomy.contains(", 600 deeper\n") && !roomy.contains("not followed"), "{roomy}");
    assert_eq!(repo.rows(&question).len(), 1200);
}

/// 170,000 calls, which is more than the usual budget pays for.
#[test]
fn a_very_common_name_gets_a_lower_bound_that_no_store_changes() {
    let body = lines(1000, |_| "note();\n".into());
    let user = |n| (format!("src/user{n:03}.c"), format!("void user{n}(void) {{\n{body}}}\n"));
    let mut files: Files = (0..170).map(user).collect();
    files.push(("lib/note.c".into(), "void note(void) {}\nvoid rare(void) {}\n".into()));
    files.push(("zone/last.c".into(), "void last(void) {\nnote();\nrare();\n}\n".into()));
    let repo = repo_of(&files);
    let cold = repo.ask(&["callers", "note", "rare"]);
    assert!(cold.contains("callers of lib/note.c#note [1]: at least 14"), "{cold}");
    assert!(cold.contains("callers of lib/note.c#rare [2]: 1 (all source; all certain)\n"));
    assert!(cold.contains("too common to search everywhere: note (172 files); narrow the paths"));
    assert!(!cold.contains("namesake"), "{cold}");
    assert_eq!(repo.ask(&["callers", "note", "rare"]), cold);

    let narrowed = repo.ask(&["callers", "note", "--in", "zone"]);
    let totals = "]: 1 (all source; all certain), at least ";
    assert!(narrowed.contains(totals) && !narrowed.contains("namesake"), "{narrowed}");
    assert!(repo.ask(&["callers", "note", "--budget", "9000"]).contains("]: 170001 (all source"));

    repo.git(&["init"]);
    repo.commit("Add notes");
    repo.write("lib/note.c", "void note(int level) {}\nvoid rare(int level) {}\n");
    let diff = repo.ask(&["diff"]);
    assert!(diff.contains("untouched callers: zone/last.c:3 last\n"), "{diff}");
    assert!(diff.contains("callers and tests may be missing: not all uses of note"), "{diff}");
    assert!(!diff.contains("no test reaches"), "{diff}");
}

#[test]
fn a_diff_gives_each_changed_namesake_all_of_its_doubtful_calls() {
    let classes = |parameters: &str| {
        lines(100, |n| format!("class H{n}:\n    def run({parameters}):\n        pass\n"))
    };
    let repo = Repo::new(&[
        ("handlers.py", &classes("self, a")),
        ("main.py", &format!("def main(x):\n{}", "    x.run(1)\n".repeat(250))),
        ("tests/test_main.py", "def test_run(x):\n    x.run(1)\n"),
    ]);
    repo.write("handlers.py", classes("self, a, b"));
    let diff = repo.ask(&["diff", "--mode", "outline"]);
    assert!(!diff.contains("no test reaches") && !diff.contains("may be missing"), "{diff}");
    assert_eq!(diff.matches("main.py:2 main ×250 ?, tests/test_main.py:2").count(), 100, "{diff}");
}

#[test]
fn a_diff_says_when_it_did_not_read_every_file_that_spells_a_name() {
    let repo = Repo::new(&[("prices.py", "def price_of(item):\n    pass\n")]);
    repo.write("prices.py", "def price_of(item, region):\n    pass\n");
    (0..2100).for_each(|n| repo.write(format!("pages/p{n}.mako"), "${price_of(item)}\n"));
    let diff = repo.ask(&["diff", "prices.py"]);
    assert!(diff.contains("not all uses of price_of were sought"), "{diff}");
}

/// Looking up 30,000 names uses up the search's work, and one for recursion can only go forward.
#[test]
fn a_search_for_a_chain_that_runs_out_of_work_says_so_and_still_tries_the_last_hop() {
    let step =
        |n| format!("def step{n}():\n{}", lines(50, |call| format!("    unknown{n}_{call}()\n")));
    let calls = lines(600, |n| format!("    step{n}()\n"));
    let ends =
        format!("def last():\n    main()\ndef main():\n{calls}    last()\ndef once():\n{calls}");
    let repo = Repo::plain(&[("main.py", &(lines(600, step) + &ends))]);
    let found = repo.ask(&["trace", "main", "--to", "main"]);
    assert!(found.starts_with("at least 1 shortest chain of 2 hops\n"), "{found}");
    let none = repo.run(&["trace", "once", "--to", "once"]).stdout;
    assert!(none.contains("was found before the search stopped"), "{none}");
}

#[test]
fn the_keys_of_a_lockfile_get_targets_that_read_back() {
    let package = |n| format!("  \"node_modules/p{n}\": {{\n    \"version\": \"1.{n}\"\n  }},\n");
    let lockfile = format!("{{\n{}  \"name\": \"shop\"\n}}\n", lines(3000, package));
    let repo = Repo::plain(&[("package-lock.json", &lockfile)]);
    let answer = repo.ask(&["sym", "version"]);
    let second = answer.lines().nth(1).unwrap().split(' ').next().unwrap();
    assert!(repo.ask(&["read", second]).contains("\"version\": \"1.1\""), "{answer}");
    assert!(repo.ask(&["read", "#version"]).contains("targets not shown"));
}

#[test]
fn a_fuzzy_name_with_enough_exact_matches_reads_no_lookalike() {
    let repo = repo_of(&namesakes(420));
    repo.write("other.py", "def runner():\n    pass\n");
    let run = repo.run(&["sym", "run", "--fuzzy", "-v", "--no-store"]);
    assert!(run.stdout.contains("\nat least 420 definitions; not every looser match"));
    assert!(run.stderr.contains("files parsed: 420\n"), "{}", run.stderr);
    assert_eq!(repo.rows(&["sym", "run", "--fuzzy"]).len(), 421);
}

#[test]
fn a_fuzzy_search_of_much_code_takes_shallow_paths_first_and_says_that_it_stopped() {
    let repo = Repo::plain(&[
        ("z.py", "def cart_totals():\n    pass\n"),
        ("a/b/deep.py", "def cart_total_tax():\n    pass\n"),
    ]);
    let filler = format!("cart_tomatoes()\n{}", "\n".repeat(13_000_000));
    (0..5).for_each(|n| repo.write(format!("a/filler{n}.py"), &filler));
    let ask =
        |budget| repo.ask(&["sym", "cart_total", "--fuzzy", "--no-store", "--budget", budget]);
    let answer = ask("4000");
    assert!(answer.contains("cart_totals") && !answer.contains("cart_total_tax"), "{answer}");
    assert!(answer.contains("\nat least 1 definition; not every looser match"));
    assert!(ask("20000").contains("cart_total_tax"));
}

#[test]
fn with_no_store_a_trace_reads_again_only_the_files_that_spell_the_name() {
    let repo = repo_of(&namesakes(20));
    repo.write("notes.md", "Call start7, not restart7.\n");
    let run = repo.run(&["callers", "start7", "--no-store", "-v"]);
    assert!(run.stdout.contains("not listed: 1 in prose;"), "{}", run.stdout);
    assert!(run.stderr.contains("files read for mentions: 2\n"), "{}", run.stderr);
}

#[test]
fn the_largest_budget_is_as_good_as_any_that_holds_the_answer() {
    let repo = repo_of(&namesakes(3));
    let largest = u64::MAX.to_string();
    let commands: [&[&str]; 7] = [
        &["read", "."],
        &["read", "#run"],
        &["callers", "run"],
        &["sym", "run", "--fuzzy"],
        &["symbols"],
        &["search", "run"],
        &["map"],
    ];
    for args in commands {
        let with = |budget: &str| repo.ask(&[args, &["--budget", budget]].concat());
        assert_eq!(with(&largest), with("100000"), "{args:?}");
    }
}

#[test]
fn a_word_in_the_licence_of_a_very_long_header_does_not_have_it_parsed() {
    let repo = Repo::plain(&[("a.c", "void copy(void) {}\nvoid run(void) { copy(); }\n")]);
    let registers = lines(40_000, |n| format!("#define REGISTER_{n}_MASK 0x{n:08x}\n"));
    repo.write("registers.h", format!("/*\n * You may copy this.\n */\n{registers}"));
    for store in [&["--no-store"][..], &[]] {
        let run = repo.run(&[&["callers", "copy", "-v"], store].concat());
        assert!(run.stdout.contains("not listed: 1 comment;"), "{}", run.stdout);
        let parsed = format!("files parsed: {}\n", store.len());
        assert!(run.stderr.contains(&parsed), "{}", run.stderr);
        repo.ask(&["index"]);
    }
    assert!(repo.ask(&["sym", "REGISTER_7_MASK"]).starts_with("registers.h#"));
}

#[test]
fn a_chain_leads_through_a_field_that_is_too_common_to_search_for_its_functions() {
    let repo = Repo::plain(&[
        ("ops.h", "struct ops {\n\tint (*read)(void);\n};\n"),
        ("vfs.c", "#include \"ops.h\"\nint vfs(struct ops *o) { return o->read(); }\n"),
    ]);
    for n in 0..520 {
        let table = format!("struct ops table{n} = {{\n\t.read = read{n},\n}};\n");
        repo.write(
            format!("drivers/d{n}.c"),
            format!("#include \"ops.h\"\nint read{n}(void) {{}}\n{table}"),
        );
    }
    let answer = repo.ask(&["trace", "vfs", "--to", "read519"]);
    assert!(answer.contains("vfs.c:2 vfs →? read519"), "{answer}");
}

#[test]
fn data_keys_and_tiny_namesakes_do_not_hide_a_chain() {
    let repo = Repo::plain(&[
        ("a.c", "int main(void) { return load(); }\n"),
        ("b.c", "int load(void) { return target(); }\n"),
        ("c.c", "int target(void) { return 1; }\n"),
    ]);
    let fixture = format!("{{\"load\": \"{}\"}}\n", "x".repeat(40_000));
    for n in 0..400 {
        repo.write(format!("fixtures/f{n}.json"), &fixture);
        repo.write(format!("other/o{n}.c"), "static int load(void) { return 0; }\n");
    }
    let answer = repo.ask(&["trace", "main", "--to", "target"]);
    assert!(answer.contains("main → load") && !answer.contains("at least"), "{answer}");
}

#[test]
fn data_keys_do_not_make_a_field_common() {
    let table = "int disk(void) { return main(); }\nstruct ops table = {\n\t.read = disk,\n};\n";
    let repo = Repo::plain(&[
        ("ops.h", "struct ops {\n\tint (*read)(void);\n};\n"),
        ("main.c", "#include \"ops.h\"\nstruct ops *o;\nint main(void) { return o->read(); }\n"),
        ("disk.c", &format!("#include \"ops.h\"\n{table}")),
    ]);
    let question = ["trace", "main", "--to", "main"];
    let alone = repo.ask(&question);
    (0..520).for_each(|n| repo.write(format!("f{n}.json"), "{\"read\": 1, \"ops\": 2}\n"));
    assert_eq!(repo.ask(&question), alone);
}

#[test]
fn a_comment_across_the_cut_of_a_very_long_file_stays_a_comment() {
    let long = "x".repeat(980);
    let padding =
        |from: usize, count| lines(count, |n| format!("var v{} = \"{long}\";\n", from + n));
    let script = "/* disabled, see https://example.com/issues/12";
    let samples = [
        ("big.js", "", "function", script),
        ("big.ts", "", "function", script),
        ("big.go", "package big\n", "func", "var half = whole /* part"),
    ];
    for (path, head, keyword, opener) in samples {
        let ghosts = lines(20, |n| format!("{keyword} ghost{n}() {{ live(\"{long}\"); }}\n"));
        let (before, after) = (padding(0, 125), padding(125, 950));
        let live = format!("{keyword} live() {{}}\n{keyword} real() {{ live(); }}\n");
        let text = format!("{head}{live}{before}{opener}\n{ghosts}// */\n{after}");
        let answer = Repo::plain(&[(path, &text)]).ask(&["callers", "live"]);
        assert!(answer.contains("]: 1 (all source; all certain)\n"), "{answer}");
    }
}

#[test]
fn of_too_many_namesakes_those_in_use_are_traced() {
    let classes = lines(600, |n| format!("class C{n}:\n    def run(self): pass\n"));
    let repo = Repo::plain(&[
        ("lib.py", &classes),
        ("app/use.py", "from lib import C599\ndef go():\n    C599().run()\n"),
    ]);
    for question in [&["callers", "run"][..], &["callers", "run", "--in", "app"]] {
        let answer = repo.ask(question);
        assert!(answer.starts_with("callers of lib.py#C599.run [1200]: 1 "), "{answer}");
        assert!(answer.contains("no callers found of") && !answer.contains("not listed"));
        assert!(answer.ends_with("or raise the budget\n"), "{answer}");
    }
}

#[test]
fn counts_by_file_have_room_for_a_level_under_many_definitions() {
    let repo = repo_of(&many_calls(520));
    repo.write("top.py", "from steps import step1\ndef top():\n    step1()\n");
    let answer = repo.ask(&["callers", "log", "--depth", "2", "--output", "files"]);
    assert!(answer.contains("top.py (1)") && !answer.contains("not followed"), "{answer}");
}
