//! `shogun board` in a pipe.

use crate::support::Project;

#[test]
fn piped_it_prints_once_at_any_width() {
    let project = Project::empty();
    project.run(&["init", "--workers", "2"]).ok();
    let hostile = "<img src=x onerror=alert(1)>";
    project.plan(&format!("[{{name: '{hostile}', description: A}}, {{name: 白い柵, description: B, blocked_by: '{hostile}'}}]"));
    project.run_as("karo", &["ask", "Matt or gloss?"]).ok();
    let at = |width: &str| {
        project
            .finish(project.command(&["board"]).env("COLUMNS", width), "")
            .ok()
    };
    insta::assert_snapshot!(at("140") + &at("40"));
    ["0", "1", "5", "12"]
        .into_iter()
        .for_each(|width| drop(at(width)));
}
