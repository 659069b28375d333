//! Views, and how a batch shares its budget.

use super::*;

fn views(repo: &Repo, args: &[&str]) -> Vec<String> {
    let rows = repo.rows(&[&["read"], args].concat());
    rows.iter().map(|row| row["view"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_skeleton_and_an_outline() {
    let repo = shop();
    let skeleton = "==> shop/cart.py#Cart @ETAG (22 lines) [skeleton]\n\
        6\tclass Cart:\n\
        7\t    \"\"\"Items a visitor has picked.\"\"\"\n\
        8\t\n\
        9\t    @cached\n\
        10\t    def total(self, coupon=None):\n\
        11\t        \"\"\"The price to pay.\"\"\"\n\
        12-14\t⋯\n\
        15\t    def add(self, sku):\n\
        16-17\t⋯\n";
    assert_eq!(read(&repo, &["#Cart", "--mode", "skeleton"]), skeleton);
    let outline = "==> shop/cart.py @ETAG (22 lines) [outline]\n\
        3\tRATE = 3\n\
        6-17\tclass Cart\n\
        9-13\t  def total(self, coupon=None)\n\
        15-17\t  def add(self, sku)\n\
        20-22\tdef checkout(cart)\n";
    assert_eq!(read(&repo, &["shop/cart.py", "--mode", "outline"]), outline);
}

#[test]
fn files_and_classes_step_down_through_every_view_and_fill_the_budget() {
    let repo = Repo::plain(&[("a.py", &service("Billing", 40))]);
    for target in ["a.py", "#Billing"] {
        for (budget, view) in
            [(5000, "skeleton"), (2000, "compact"), (900, "outline"), (300, "outline")]
        {
            let args = [target, "--budget", &budget.to_string()];
            assert_eq!(views(&repo, &args), [view], "{args:?}");
            let used = tokens(&repo.ask(&[&["read"], &args[..]].concat()));
            assert!((budget * 9 / 10..=budget).contains(&used), "{args:?} used {used}");
        }
    }
}

#[test]
fn every_line_of_a_folded_view_is_shown_or_in_a_named_fold() {
    let text = service("Billing", 40);
    let repo = Repo::plain(&[("a.py", &text)]);
    for budget in ["1700", "2500", "4500", "7000"] {
        let mut next = 1;
        for row in fully_numbered(&read(&repo, &["a.py", "--budget", budget])).lines().skip(1) {
            let (lines, shown) = row.split_once('\t').unwrap();
            let (start, end) = lines.split_once('-').unwrap_or((lines, lines));
            assert_eq!(start.parse(), Ok(next));
            assert_eq!(
                shown,
                if lines.contains('-') { "⋯" } else { text.lines().nth(next - 1).unwrap() }
            );
            next = end.parse::<usize>().unwrap() + 1;
        }
        assert_eq!(next - 1, text.lines().count());
    }
}

#[test]
fn an_outline_names_the_top_level_before_any_member() {
    let text: String = ["A", "B", "C"].map(|name| service(name, 30)).concat();
    let answer = read(&Repo::plain(&[("a.py", &text)]), &["a.py", "--budget", "120"]);
    assert!(answer.contains("of 93 definitions") && answer.contains("\tclass C\n"), "{answer}");
}

#[test]
fn titled_blocks_outline_a_file_that_defines_nothing() {
    let text = "describe('cart', () => {\n  it('adds', () => {\n    a();\n    b();\n  });\n});\n";
    let answer = read(&Repo::plain(&[("a.test.js", text)]), &["a.test.js", "--mode", "outline"]);
    assert!(answer.contains("\tdescribe('cart')\n2-5\t  it('adds')\n"), "{answer}");
}

#[test]
fn the_largest_steps_down_first_and_files_before_definitions() {
    let repo = Repo::plain(&[
        ("big.py", &service("Big", 40)),
        ("small.py", &service("Small", 3)),
        ("other.py", &service("Other", 9)),
    ]);
    assert_eq!(views(&repo, &["big.py", "small.py", "--budget", "3000"]), ["compact", "full"]);
    assert_eq!(views(&repo, &["small.py", "#Other", "--budget", "2000"])[1], "symbol");
    assert_ne!(views(&repo, &["small.py", "#Other", "--budget", "2000"])[0], "full");
}

#[test]
fn a_definition_stays_whole_beside_its_folded_file() {
    let repo = Repo::plain(&[("a.py", &service("Billing", 40))]);
    let answer = read(&repo, &["a.py", "a.py#step_5", "--budget", "2200"]);
    assert_eq!(answer.matches("def step_5(").count(), 1, "{answer}");
    assert_eq!(answer.matches("* weight_5\n").count(), 13, "{answer}");
}

#[test]
fn a_range_is_never_folded_and_its_continuations_give_all_of_it() {
    let text = service("Billing", 12);
    let repo = Repo::plain(&[("a.py", &text)]);
    for first in ["a.py:1-", "a.py"] {
        let (mut target, mut lines) = (Some(first.to_owned()), Vec::new());
        while let Some(now) = target {
            let answer = read(&repo, &[&now, "--budget", "700", "--mode", "full"]);
            lines.extend(lines_shown(&answer));
            target = answer.split_once("⋯ not shown: ").map(|(_, rest)| rest.trim_end().to_owned());
        }
        assert_eq!(lines, Vec::from_iter(1..=text.lines().count() as u32));
    }
}

#[test]
fn text_with_no_outline_shows_its_head_and_tail() {
    let answer = read(&Repo::plain(&[("a.log", &numbered(900))]), &["a.log", "--budget", "200"]);
    let lines = lines_shown(&answer);
    let gap = lines.windows(2).find(|pair| pair[1] > pair[0] + 1).unwrap();
    assert_eq!((lines[0], lines[lines.len() - 1]), (1, 900));
    assert!(answer.contains(&format!("⋯ not shown: a.log:{}-{}\n", gap[0] + 1, gap[1] - 1)));
}

#[test]
fn a_line_in_a_huge_function_is_shown_with_its_neighbours() {
    let text = format!("def f():\n{}", "    work(1, 2, 3)\n".repeat(2000));
    let answer = read(&Repo::plain(&[("a.py", &text)]), &["a.py:1200", "--budget", "300"]);
    assert!([1195, 1200, 1205].iter().all(|line| lines_shown(&answer).contains(line)), "{answer}");
}

#[test]
fn a_wide_glob_parses_only_what_it_shows_and_counts_the_rest() {
    let repo = Repo::plain(&[]);
    for file in 0..300 {
        repo.write(format!("src/d{}/f{file}.py", file % 5), service(&format!("S{file}"), 4));
    }
    let run = repo.run(&["-v", "read", "src/**/*.py", "--budget", "1500"]);
    let shown = headers(&run.stdout).len();
    assert!(run.stderr.contains(&format!("parsed: {shown}\n")), "{run:?}");
    assert!(
        run.stdout.contains(&format!("{} targets not shown: src/d0/ (", 300 - shown)),
        "{run:?}"
    );
}

#[test]
fn notes_shrink_to_a_line_of_counts() {
    let repo = Repo::plain(&[]);
    let targets: Vec<_> =
        (0..500).map(|file| format!("some/long/folder/name/of/file_{file}.txt")).collect();
    targets[3..].iter().for_each(|path| repo.write(path, numbered(50)));
    let mut args = vec!["read", "--budget", "64"];
    args.extend(targets.iter().map(String::as_str));
    let run = repo.run(&args);
    let hidden = 497 - run.stdout.matches(" (50 lines)").count();
    assert!(run.stdout.contains(&format!("{hidden} targets not shown, 3 failed")), "{run:?}");
    assert!(run.code == 2 && tokens(&run.stdout) <= 64);
}

#[test]
fn a_mixed_batch_holds_every_budget_without_being_chopped() {
    let repo = shop();
    repo.write("big.py", service("Big", 60));
    repo.write("a.log", numbered(2000));
    repo.write("min.js", "f(1);".repeat(3000));
    let targets = ["big.py", "#step_7", "a.log:5-", "min.js", "nothing.py", "*.md", "#checkout"];
    for tokenizer in ["openai", "claude"] {
        for budget in [64, 90, 150, 333, 1000, 4000] {
            let run = repo.run(
                &[
                    &["read", "--tokenizer", tokenizer, "--budget", &budget.to_string()],
                    &targets[..],
                ]
                .concat(),
            );
            let used = tokens(&run.stdout);
            assert!(
                used <= budget && !run.stdout.contains("raise the budget"),
                "{budget}: {run:?}"
            );
            assert!(
                tokenizer != "openai" || budget < 300 || used >= budget * 9 / 10,
                "{budget}: {used}"
            );
        }
    }
}

#[test]
fn an_outline_whose_top_level_does_not_fit_names_where_it_goes_on() {
    let text: String = (0..200).map(|n| format!("def step_{n}():\n    return {n}\n")).collect();
    let repo = Repo::plain(&[("a.py", &text)]);
    for command in ["read", "symbols"] {
        let answer = repo.ask(&[command, "a.py", "--budget", "200"]);
        let next = 2 * answer.matches("\tstep_").count() + 1;
        assert!(next > 1 && tokens(&answer) <= 200, "{answer}");
        assert!(answer.ends_with(&format!("⋯ not shown: a.py:{next}-400\n")), "{answer}");
    }
}
