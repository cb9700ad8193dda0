//! Reading a program's options without knowing all of them.

/// Whether a short option among `letters`, or the long option `--name`, comes before any `--`.
pub(crate) fn has_option(args: &[String], letters: &str, name: &str) -> bool {
    args.iter()
        .take_while(|arg| *arg != "--")
        .any(|arg| match arg.strip_prefix("--") {
            // GNU tools and git accept an abbreviation.
            Some(long) => name.starts_with(long.split('=').next().unwrap_or(long)),
            None => arg.starts_with('-') && arg.contains(|letter| letters.contains(letter)),
        })
}

/// The arguments that are not options.
pub(crate) fn operands(args: &[String]) -> impl Iterator<Item = &str> {
    let end = args
        .iter()
        .position(|arg| arg == "--")
        .unwrap_or(args.len());
    let before = args[..end].iter().filter(|arg| !arg.starts_with('-'));
    before.chain(args.iter().skip(end + 1)).map(String::as_str)
}

/// The options before a program's first operand, and everything from there on.
pub(crate) struct Leading<'a> {
    options: Vec<(String, &'a str)>,
    pub(crate) rest: &'a [String],
}

impl<'a> Leading<'a> {
    /// `valued` lists the options that take a value, separated by spaces.
    pub(crate) fn parse(mut rest: &'a [String], valued: &str) -> Self {
        let takes_value = |option: &str| valued.split(' ').any(|name| name == option);
        let mut options = Vec::new();
        while let Some((arg, after)) = rest.split_first().filter(|(arg, _)| arg.starts_with('-')) {
            rest = after;
            if arg == "--" {
                break;
            }
            let mut next = || {
                let value = rest.first().map_or("", String::as_str);
                rest = rest.get(1..).unwrap_or_default();
                value
            };
            if arg.starts_with("--") {
                options.push(match arg.split_once('=') {
                    Some((name, value)) => (name.to_owned(), value),
                    None => (arg.clone(), if takes_value(arg) { next() } else { "" }),
                });
                continue;
            }
            for (at, letter) in arg.char_indices().skip(1) {
                let name = format!("-{letter}");
                if takes_value(&name) {
                    let attached = &arg[at + letter.len_utf8()..];
                    options.push((
                        name,
                        if attached.is_empty() {
                            next()
                        } else {
                            attached
                        },
                    ));
                    break;
                }
                options.push((name, ""));
            }
        }
        Self { options, rest }
    }

    /// The values of every option among `names`, which are separated by spaces.
    pub(crate) fn values(&self, names: &str) -> impl Iterator<Item = &'a str> {
        let wanted = move |name: &str| names.split(' ').any(|wanted| wanted == name);
        self.options
            .iter()
            .filter(move |(name, _)| wanted(name))
            .map(|(_, value)| *value)
    }

    pub(crate) fn value(&self, names: &str) -> Option<&'a str> {
        self.values(names).last()
    }
}
