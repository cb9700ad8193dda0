//! Builtins, and programs that run other commands. Each is unwrapped to what it would run.

use crate::args::{Leading, operands};
use crate::guard::Judged;
use crate::shell::Shell;
use crate::words::{DOWNLOAD, UNKNOWN, derived_from};

pub(crate) const RUNS_DOWNLOAD: &str =
    "running a download unread; save it to a file and read it first";

/// For a program that just runs its operands: the options that take a value, and how many
/// operands come before the command.
fn plain_wrapper(name: &str) -> Option<(&'static str, usize)> {
    Some(match name {
        "builtin" | "nohup" | "setsid" | "busybox" | "unbuffer" | "caffeinate" => ("", 0),
        "exec" => ("-a", 0),
        "time" => ("-f -o --format --output", 0),
        "nice" | "ionice" => ("-n -c --adjustment --class", 0),
        "stdbuf" => ("-i -o -e", 0),
        "timeout" | "gtimeout" => ("-k -s --kill-after --signal", 1),
        "flock" => ("-w -E --timeout", 1),
        "taskset" | "chrt" => ("", 1),
        _ => return None,
    })
}

impl Shell<'_> {
    /// Judges a command whose words are expanded.
    pub(crate) fn run(&mut self, argv: &[String], input: &str) -> Judged<String> {
        let Some((program, args)) = argv.split_first() else {
            return Ok(String::new());
        };
        if program.contains(DOWNLOAD) {
            return Err(RUNS_DOWNLOAD.into());
        }
        self.spend(1 + input.len() / 1024)?;
        self.nested(|shell| match shell.state.functions.get(program).cloned() {
            Some(body) => {
                let outer = std::mem::replace(&mut shell.state.positional, argv.to_vec());
                // Within its own body, the name stands for the program that the function wraps.
                shell.state.functions.remove(program);
                let output = shell.compound(&body, input);
                shell.state.functions.insert(program.clone(), body);
                shell.state.positional = outer;
                output
            }
            None => {
                shell.unwrap_command(program.rsplit('/').next().unwrap_or(program), args, input)
            }
        })
    }

    fn unwrap_command(&mut self, name: &str, args: &[String], input: &str) -> Judged<String> {
        if let Some((valued, skipped)) = plain_wrapper(name) {
            return match Leading::parse(args, valued)
                .rest
                .get(skipped..)
                .unwrap_or_default()
            {
                [option, script] if option == "-c" => {
                    self.subshell(|shell| shell.script(script, input))
                }
                command => self.run(command, input),
            };
        }
        match name {
            "cd" | "pushd" => {
                if name == "pushd" {
                    self.state.pushed.push(self.state.dirs.clone());
                }
                let left = self.variable("PWD");
                let target = match operands(args).next() {
                    Some(target) => target.to_owned(),
                    None => self.variable(if args.iter().any(|arg| arg == "-") {
                        "OLDPWD"
                    } else {
                        "HOME"
                    }),
                };
                self.change_dir(&target);
                self.state.variables.insert("OLDPWD".into(), left.into());
            }
            "popd" => {
                self.state.dirs = self
                    .state
                    .pushed
                    .pop()
                    .unwrap_or_else(|| vec![derived_from([])])
            }
            "export" | "local" | "declare" | "readonly" | "typeset" => self.assign(args),
            "read" | "unset" => {
                let one_line = input.trim_end().lines().count() == 1 && name == "read";
                let value = if one_line {
                    input.trim_end().to_owned()
                } else {
                    derived_from([input])
                };
                self.state
                    .variables
                    .extend(operands(args).map(|name| (name.to_owned(), value.as_str().into())));
            }
            "shift" if self.state.positional.len() > 1 => drop(self.state.positional.remove(1)),
            "eval" => return self.script(&args.join(" "), input),
            "watch" => {
                return self.subshell(|shell| {
                    shell.script(&Leading::parse(args, "-n --interval").rest.join(" "), "")
                });
            }
            "trap" => {
                return self
                    .subshell(|shell| shell.script(operands(args).next().unwrap_or_default(), ""));
            }
            "command" => {
                let leading = Leading::parse(args, "");
                return match leading.value("-v -V") {
                    Some(_) => Ok(leading.rest.join("\n")),
                    None => self.run(leading.rest, input),
                };
            }
            "env" => return self.subshell(|shell| shell.env(args, input)),
            "xargs" => return self.subshell(|shell| shell.xargs(args, input)),
            "find" => return self.find(args),
            "sh" | "bash" | "zsh" | "dash" | "ksh" | "ash" | "fish" | "source" | "." => {
                return self.subshell(|shell| shell.child_shell(args, input));
            }
            _ => return self.program(name, args, input),
        }
        Ok(String::new())
    }

    fn env(&mut self, args: &[String], input: &str) -> Judged<String> {
        let leading = Leading::parse(args, "-u -C -S --unset --chdir --split-string");
        if let Some(dir) = leading.value("-C --chdir") {
            self.change_dir(dir);
        }
        if let Some(line) = leading.value("-S --split-string") {
            return self.script(&format!("{line} {}", leading.rest.join(" ")), input);
        }
        let (assignments, command) = leading.rest.split_at(
            leading
                .rest
                .iter()
                .take_while(|word| word.contains('='))
                .count(),
        );
        self.assign(assignments);
        self.run(command, input)
    }

    fn child_shell(&mut self, args: &[String], input: &str) -> Judged<String> {
        let leading = Leading::parse(args, "-o -O --rcfile --init-file");
        match leading.rest.split_first() {
            Some((script, positional)) if leading.value("-c").is_some() => {
                self.state.positional = positional.to_vec();
                self.script(script, input)
            }
            Some((file, _)) if file.contains(DOWNLOAD) => Err(RUNS_DOWNLOAD.into()),
            Some((file, _)) if leading.value("-s").is_none() && file != "/dev/stdin" => {
                Ok(derived_from([input]))
            }
            _ => self.script(input, ""),
        }
    }

    fn xargs(&mut self, args: &[String], input: &str) -> Judged<String> {
        let valued = "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs";
        let leading = Leading::parse(args, valued);
        let unknown = derived_from([]);
        let input = if input.is_empty() { &unknown } else { input };
        let Some(placeholder) = leading.value("-I -J -i --replace") else {
            let items = input.split_whitespace().map(str::to_owned);
            return match leading.rest {
                [] => Ok(input.to_owned()),
                command => self.run(
                    &command.iter().cloned().chain(items).collect::<Vec<_>>(),
                    "",
                ),
            };
        };
        self.run_for_each(
            leading.rest,
            if placeholder.is_empty() {
                "{}"
            } else {
                placeholder
            },
            input,
        )
    }

    fn run_for_each(
        &mut self,
        command: &[String],
        placeholder: &str,
        lines: &str,
    ) -> Judged<String> {
        for line in lines.lines() {
            let filled = command
                .iter()
                .map(|word| word.matches(placeholder).count() * line.len() + word.len());
            let bytes = filled.sum();
            crate::limits::check_size(bytes)?;
            self.spend(bytes / 1024)?;
            self.run(
                &command
                    .iter()
                    .map(|word| word.replace(placeholder, line))
                    .collect::<Vec<_>>(),
                "",
            )?;
        }
        Ok(derived_from([lines]))
    }

    /// Stands for what `find` finds by one path for each start and name pattern.
    fn find(&mut self, args: &[String]) -> Judged<String> {
        let args = &args[args
            .iter()
            .take_while(|arg| matches!(arg.as_str(), "-H" | "-L" | "-P"))
            .count()..];
        let (starts, expression) = args.split_at(
            args.iter()
                .take_while(|arg| !arg.starts_with(['-', '(', '!']))
                .count(),
        );
        let mut names = Vec::new();
        let mut commands = Vec::new();
        let (mut narrowed, mut deletes) = (false, false);
        let mut rest = expression;
        while let Some((word, after)) = rest.split_first() {
            rest = after;
            match (word.as_str(), after) {
                ("!" | "-not", [_, after @ ..]) => rest = after,
                ("-name" | "-iname" | "-path", [_, prune, or, ..])
                    if prune == "-prune" && or == "-o" => {}
                ("-name" | "-iname", [name, ..]) => names.push(name.as_str()),
                (
                    "-path" | "-ipath" | "-regex" | "-empty" | "-size" | "-newer" | "-mtime"
                    | "-mmin",
                    _,
                ) => narrowed = true,
                ("-delete", _) => deletes = true,
                ("-exec" | "-execdir" | "-ok" | "-okdir", _) => {
                    let (command, after) = after.split_at(
                        after
                            .iter()
                            .take_while(|word| !matches!(word.as_str(), ";" | "+"))
                            .count(),
                    );
                    commands.push(command);
                    rest = after;
                }
                _ => {}
            }
        }
        let some = format!("some{UNKNOWN}");
        if names.is_empty() {
            names.push(if narrowed { &some } else { "*" });
        }
        let here = [".".to_owned()];
        let starts = if starts.is_empty() { &here } else { starts };
        self.spend(starts.len() * names.len())?;
        let found: String = starts
            .iter()
            .flat_map(|start| names.iter().map(move |name| format!("{start}/{name}\n")))
            .collect();
        if deletes {
            self.delete(found.lines())?;
        }
        for command in commands {
            // Removing every file found, one at a time, is recursive deletion too.
            if command.first().is_some_and(|program| program == "rm") {
                self.delete(found.lines())?;
            }
            self.subshell(|shell| shell.run_for_each(command, "{}", &found))?;
        }
        Ok(found)
    }
}
