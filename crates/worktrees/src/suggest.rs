//! Guessing a project's checks from its files.

use std::path::Path;

/// Commands that would test the project in `dir`: for Cargo, npm and its kin, pytest and Go, or else make.
pub fn suggest_checks(dir: &Path) -> Vec<String> {
    let has = |name: &str| dir.join(name).exists();
    let text = |name: &str| {
        String::from_utf8_lossy(&std::fs::read(dir.join(name)).unwrap_or_default()).into_owned()
    };
    let mut checks = Vec::new();
    if has("Cargo.toml") {
        checks.push(if text("Cargo.toml").contains("[workspace") {
            "cargo test --workspace"
        } else {
            "cargo test"
        });
    }
    let package = text("package.json");
    // `npm init` writes a test script that always fails.
    if package.contains("\"test\"") && !package.contains("no test specified") {
        let others = [
            ("pnpm-lock.yaml", "pnpm test"),
            ("yarn.lock", "yarn test"),
            ("bun.lock", "bun run test"),
        ];
        checks.push(
            others
                .into_iter()
                .find(|(lock, _)| has(lock))
                .map_or("npm test", |(_, command)| command),
        );
    }
    let python_tests = ["", "tests"]
        .iter()
        .flat_map(|folder| crate::files::names_in(&dir.join(folder)))
        .any(|name| name.starts_with("test_") && name.ends_with(".py"));
    if python_tests
        || has("pytest.ini")
        || has("conftest.py")
        || text("pyproject.toml").contains("pytest")
    {
        checks.push(if has("uv.lock") {
            "uv run pytest"
        } else {
            "pytest"
        });
    }
    if has("go.mod") {
        checks.push("go test ./...");
    }
    if checks.is_empty() {
        let makefile = ["Makefile", "makefile", "GNUmakefile"].map(text).join("\n");
        let targets = [("test:", "make test"), ("check:", "make check")];
        checks.extend(
            targets
                .into_iter()
                .find(|(rule, _)| makefile.lines().any(|line| line.starts_with(rule)))
                .map(|(_, command)| command),
        );
    }
    checks.into_iter().map(str::to_owned).collect()
}
