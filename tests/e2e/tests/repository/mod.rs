//! The repository's own pages, for the tests that hold them to the product.

use std::fs;
use std::path::{Path, PathBuf};

/// What is in a folder of the repository, in order.
pub fn files_in(folder: &str) -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let entries = fs::read_dir(root.join(folder)).unwrap();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.sort();
    files
}

/// The manual, and the pages at the top.
pub fn pages() -> impl Iterator<Item = PathBuf> {
    let files = [".", "docs"].into_iter().flat_map(files_in);
    files.filter(|file| file.extension().is_some_and(|extension| extension == "md"))
}

/// The `shogun` commands in a page's shell blocks.
pub fn commands(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap().replace("\\\n", " ");
    let blocks = text.split("```sh\n").skip(1);
    blocks
        .filter_map(|rest| rest.split("```").next())
        .flat_map(str::lines)
        .filter(|line| line.starts_with("shogun "))
        .map(str::to_owned)
        .collect()
}
