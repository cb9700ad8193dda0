//! A program's functions, and the words in their symbols.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::process::Command;

pub struct Function {
    pub symbol: String,
    /// Its own symbol, and those of the functions that were merged with it.
    pub aliases: Vec<String>,
    pub size: u64,
    /// The names in its symbol, in order and as they stand there: `4send`. Unlike the hashes
    /// between them, they are the same in every build.
    pub words: Vec<String>,
}

impl Function {
    pub fn all_in(program: &Path, nm: &Path) -> Vec<Self> {
        let [mangled, plain] = ["--no-demangle", "--demangle"].map(|style| {
            let mut list = Command::new(nm);
            let listed = list
                .args(["--no-sort", "--print-size", style])
                .arg(program)
                .output();
            String::from_utf8(listed.expect("nm runs").stdout).expect("symbols are text")
        });
        let names: HashSet<_> = plain
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .collect();
        let mut by_address = BTreeMap::<_, Vec<String>>::new();
        for line in mangled.lines() {
            if let [address, size, "t" | "T", symbol] = line.split(' ').collect::<Vec<_>>()[..] {
                let size = u64::from_str_radix(size, 16).expect("a size");
                by_address
                    .entry((address, size))
                    .or_default()
                    .push(symbol.into());
            }
        }
        let mut functions = Vec::new();
        for ((_, size), symbols) in by_address {
            // Nothing tells which of its symbols a merged function's section is named after.
            functions.extend(symbols.iter().map(|symbol| Self {
                // Copies of a function are numbered after a dot, and in each build anew.
                symbol: symbol.split('.').next().unwrap_or(symbol).to_owned(),
                aliases: symbols.clone(),
                size: size.div_ceil(symbols.len() as u64),
                words: words(symbol, &names),
            }));
        }
        functions
    }
}

/// Each place where a length is followed by one of `names`.
fn words(symbol: &str, names: &HashSet<&str>) -> Vec<String> {
    let word_at = |at: usize| {
        let rest = &symbol[at..];
        let digits = rest.find(|c: char| !c.is_ascii_digit())?;
        let length: usize = rest[..digits].parse().ok().filter(|length| *length > 2)?;
        // A name that starts with an underscore is set off by another.
        let start = digits + usize::from(rest[digits..].starts_with('_'));
        let name = rest.get(start..start + length)?;
        names
            .contains(name)
            .then(|| rest[..start + length].to_owned())
    };
    let (mut words, mut at) = (Vec::new(), 0);
    while at < symbol.len() {
        // Past the whole word, or `14tmux_interface` would seem to be followed by `4tmux`.
        let word = word_at(at);
        at += word.as_ref().map_or(1, String::len);
        words.extend(word);
    }
    words
}
