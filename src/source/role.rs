//! What a file is for, judged by the naming conventions of many ecosystems. A role lowers a file's
//! rank; it never hides the file.

use bstr::{BStr, ByteSlice};

use super::file_name;

/// What a file is for, judged by its path, in the order that results are shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Role {
    Source,
    Test,
    Example,
    Benchmark,
    Vendored,
    Generated,
}

impl Role {
    /// Where several conventions apply, the role that is shown last wins.
    pub(crate) fn of(path: &BStr) -> Self {
        let mut names = path.split(|&byte| byte == b'/');
        let mut role = names.next_back().map_or(Self::Source, of_file);
        let mut in_package = false;
        for (depth, name) in names.enumerate() {
            // Below `src/main/java`, folders spell a package such as `com.example.build`.
            role = role.max(match of_folder(name, depth) {
                Self::Example | Self::Test | Self::Vendored if in_package => Self::Source,
                role => role,
            });
            in_package |= depth > 0
                && matches!(name, b"java" | b"kotlin" | b"scala" | b"groovy")
                && (path.contains_str("src/main/")
                    || (role == Self::Test && path.contains_str("src/")));
        }
        role
    }
}

fn of_folder(name: &[u8], depth: usize) -> Role {
    let mut lower = [0; 24];
    let lower = lower.get_mut(..name.len()).map_or(&[][..], |lower| {
        lower.copy_from_slice(name);
        lower.make_ascii_lowercase();
        lower
    });
    match lower {
        b"test" | b"tests" | b"__tests__" | b"__test__" | b"spec" | b"specs" | b"testdata"
        | b"test_data" | b"test-data" | b"testsuite" | b"selftests" | b"unittests" | b"e2e"
        | b"fixtures" | b"__fixtures__" | b"__mocks__" | b"mocks" | b"__snapshots__"
        | b"testutil" | b"testutils" | b"test-utils" | b"test_utils" | b"testfixtures"
        | b"cypress" | b"fuzz" => Role::Test,
        b"t" if depth == 0 => Role::Test,
        b"example" | b"examples" | b"_examples" | b"sample" | b"samples" | b"demo" | b"demos" => {
            Role::Example
        }
        b"bench" | b"benches" | b"benchmark" | b"benchmarks" | b"benchsuite" | b"jmh" => {
            Role::Benchmark
        }
        b"vendor" | b"vendored" | b"_vendor" | b"third_party" | b"third-party" | b"thirdparty"
        | b"3rdparty" | b"node_modules" | b"bower_components" | b"site-packages" | b".yarn"
        | b".venv" | b"venv" => Role::Vendored,
        b"deps" | b"external" | b"extern" if depth == 0 => Role::Vendored,
        _ if matches!(name, b"Pods" | b"Carthage") => Role::Vendored,
        b"generated" | b"__generated__" | b"_generated" | b"generated-sources" | b"__pycache__"
        | b".next" => Role::Generated,
        b"dist" | b"gen" if depth == 0 => Role::Generated,
        _ if ends_with_any(name, &["Tests", "Test", "_tests", "-tests", "_test", "-test"]) => {
            Role::Test
        }
        _ => Role::Source,
    }
}

fn of_file(name: &[u8]) -> Role {
    let (stem, extension) = match name.iter().rposition(|&byte| byte == b'.') {
        Some(dot) => (&name[..dot], &name[dot + 1..]),
        None => (name, &b""[..]),
    };
    if is_generated(name, stem, extension) {
        Role::Generated
    } else if ends_with_any(stem, &["_bench", ".bench", "_benchmark", "Benchmark", "Benchmarks"])
        || stem.starts_with(b"bench_")
    {
        Role::Benchmark
    } else if is_test(stem, extension) {
        Role::Test
    } else {
        Role::Source
    }
}

fn is_test(stem: &[u8], extension: &[u8]) -> bool {
    const ENDINGS: &[&str] = &[
        "_test",
        "_tests",
        "-test",
        ".test",
        ".test-d",
        ".spec",
        "_unittest",
        "_kunit",
        ".cy",
        ".e2e",
        "Test",
        "Tests",
    ];
    ends_with_any(stem, ENDINGS)
        || stem.starts_with(b"test_")
        || matches!(stem, b"test" | b"tests" | b"conftest" | b"testutil" | b"testutils")
        || match extension {
            b"rb" | b"lua" | b"cr" | b"js" => stem.ends_with(b"_spec"),
            b"scala" | b"groovy" | b"hs" => ends_with_any(stem, &["Spec", "Suite"]),
            b"snap" | b"bats" => true,
            _ => false,
        }
}

fn is_generated(name: &[u8], stem: &[u8], extension: &[u8]) -> bool {
    const ENDINGS: &[&str] = &[
        ".min",
        ".bundle",
        ".pb",
        ".pb.gw",
        "_pb",
        "_pb2",
        "_pb2_grpc",
        ".gen",
        "_gen",
        ".generated",
        "_generated",
        ".g",
        ".freezed",
        ".Designer",
        ".designer",
    ];
    ends_with_any(stem, ENDINGS)
        || stem.starts_with(b"zz_generated")
        || extension == b"map" && ends_with_any(stem, &[".js", ".css", ".ts", ".mjs"])
        || is_lockfile(name.as_bstr())
}

/// Whether a package manager writes the file, to pin the versions of dependencies.
pub(crate) fn is_lockfile(path: &BStr) -> bool {
    const NAMES: &[&str] = &[
        "package-lock.json",
        "npm-shrinkwrap.json",
        "pnpm-lock.yaml",
        "packages.lock.json",
        "go.sum",
        "go.work.sum",
        "Package.resolved",
    ];
    let name = file_name(path);
    ends_with_any(name, &[".lock", ".lockfile", ".lock.hcl"])
        || NAMES.iter().any(|known| known.as_bytes() == name)
}

fn ends_with_any(name: &[u8], endings: &[&str]) -> bool {
    let last = name.last();
    endings.iter().any(|end| end.as_bytes().last() == last && name.ends_with(end.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::Role;

    #[track_caller]
    fn check(role: Role, paths: &str) {
        for path in paths.split_whitespace() {
            assert_eq!(Role::of(path.into()), role, "{path}");
        }
    }

    #[test]
    fn conventions() {
        check(Role::Test, "tests/a.py a_test.go src/a.spec.ts src/test/java/A.java App.Tests/A.cs");
        check(Role::Test, "src/test/java/com/example/CartTest.java");
        check(Role::Example, "examples/a.rs examples/blog/tests/test_a.py");
        check(Role::Benchmark, "benches/a.rs src/ParseBenchmark.java");
        check(Role::Vendored, "deps/lua/a.c web/node_modules/a/test/b.js");
        check(Role::Generated, "api.pb.go app.min.js Cargo.lock dist/a.js");
    }

    #[test]
    fn lookalikes_are_source() {
        check(
            Role::Source,
            "src/latest.rs contest/a.c src/flask/testing.py src/deps/a.rs TypeSpec.java",
        );
        check(Role::Source, "src/com/acme/build/Plan.java app/src/main/java/com/example/App.java");
    }
}
