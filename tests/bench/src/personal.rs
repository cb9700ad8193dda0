//! Rows for memory and to-dos. No peer has them, so they are held against a fixed limit.

use std::fmt::Write as _;
use std::time::Duration;

use serde_json::{Value, json};

use crate::bench::Bench;
use crate::measure::{output, time};

const COUNT: usize = 10_000;

/// A third each in English, Japanese and Thai.
fn sentence(n: usize) -> String {
    match n % 3 {
        0 => format!("Run migration {n} before the payment tests, or they time out"),
        1 => format!("決済のテスト{n}は、データベースを初期化してから直列で実行する"),
        _ => format!("ต้องสำรองฐานข้อมูล {n} ก่อนทำการทดสอบระบบชำระเงิน"),
    }
}

pub fn write_notes(bench: &Bench<'_>) {
    let mut text = String::from("## Lessons\n");
    for n in 0..COUNT {
        let _ = writeln!(text, "- {}", sentence(n));
    }
    bench
        .sandbox
        .write(bench.path(".shogun/memory/MEMORY.md"), text);
}

pub fn recall(bench: &Bench<'_>) -> Duration {
    time(
        &mut bench.shogun(&["recall", "migration 4242 決済 ฐานข้อมูล"]),
        "migration 4242 ",
    )
}

pub fn add_todos(bench: &Bench<'_>) {
    let todo = |n| json!({"title": sentence(n), "due": format!("in {} days", n % 400), "category": "work"});
    let file = bench.path("todos.json");
    bench
        .sandbox
        .write(&file, (0..COUNT).map(todo).collect::<Value>().to_string());
    output(
        bench
            .shogun(&["todo", "batch"])
            .stdin(std::fs::File::open(file).expect("it was just written")),
    );
}

pub fn todo_list(bench: &Bench<'_>) -> Duration {
    time(&mut bench.shogun(&["todo", "list"]), "VF-10000")
}
