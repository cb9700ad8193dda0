//! The policy: what single programs may not do, and what they print.

use crate::args::{Leading, has_option, operands};
use crate::guard::Judged;
use crate::shell::Shell;
use crate::words::{BY_NAME, DOWNLOAD, SCRATCH, UNKNOWN, derived_from, unescape};
use crate::wrappers::RUNS_DOWNLOAD;

const KILLS_BY_NAME: &str =
    "killing by name can hit other people's processes; kill the id of one that you started";

impl Shell<'_> {
    pub(crate) fn program(&mut self, name: &str, args: &[String], input: &str) -> Judged<String> {
        let any = |test: fn(&str) -> bool| args.iter().any(|arg| test(arg));
        match name {
            "sudo" | "su" | "doas" | "pkexec" | "run0" | "sudoedit" => {
                return Err(format!(
                    "`{name}` runs commands with another user's rights; ask the person to do this"
                ));
            }
            "shutdown" | "reboot" | "halt" | "poweroff" => {
                return Err(format!("`{name}` stops the machine"));
            }
            "pkill" | "killall" | "killall5" | "skill" => return Err(KILLS_BY_NAME.into()),
            "kill" => kill(args)?,
            "tmux" => tmux(args)?,
            "git" => return self.git(args),
            "rm" if has_option(args, "rR", "recursive") => self.delete(operands(args))?,
            "rimraf" => self.delete(operands(args))?,
            "rsync" if any(|arg| arg.starts_with("--del")) => self.delete(operands(args).last())?,
            "fdisk" | "sfdisk" | "gdisk" | "sgdisk" | "parted" if has_option(args, "l", "list") => {
            }
            "fdisk" | "sfdisk" | "cfdisk" | "gdisk" | "sgdisk" | "parted" | "wipefs"
            | "blkdiscard" | "mkswap" | "mke2fs" => return Err(formats(name)),
            _ if name.starts_with("mkfs") || name.starts_with("newfs") => {
                return Err(formats(name));
            }
            "diskutil"
                if any(|arg| {
                    ["erase", "partition", "zero", "reformat"]
                        .iter()
                        .any(|verb| arg.starts_with(verb))
                }) =>
            {
                return Err(formats(name));
            }
            "dd" => args
                .iter()
                .filter_map(|arg| arg.strip_prefix("of="))
                .try_for_each(write_to)?,
            "shred" | "tee" => operands(args).try_for_each(write_to)?,
            "cp" => operands(args).last().map_or(Ok(()), write_to)?,
            "python" | "python2" | "python3" | "perl" | "ruby" | "node" | "php" => {
                let leading = Leading::parse(args, "-c -e -m -p -r");
                let inline = leading.value("-c -e -m -p -r");
                let from_input = args.first().is_some_and(|arg| arg == "-");
                let file = leading
                    .rest
                    .first()
                    .filter(|_| !from_input)
                    .map(String::as_str);
                // A here-document that merely quotes a download is the author's own program.
                let source = inline.or(file).unwrap_or(input);
                if source.starts_with(UNKNOWN) && source.contains(DOWNLOAD) {
                    return Err(RUNS_DOWNLOAD.into());
                }
            }
            _ => {}
        }
        Ok(self.output(name, args, input))
    }

    pub(crate) fn delete<'p>(&self, paths: impl IntoIterator<Item = &'p str>) -> Judged {
        let named = paths.into_iter().filter(|path| !path.is_empty());
        named
            .flat_map(|path| self.places(path))
            .try_for_each(|place| self.guard.delete(&place))
    }

    fn output(&self, name: &str, args: &[String], input: &str) -> String {
        let unknown = || derived_from(args.iter().map(String::as_str).chain([input]));
        match name {
            "curl" | "wget" | "fetch" | "http" | "https" | "xh" | "nc" => {
                format!("{UNKNOWN}{DOWNLOAD}")
            }
            "pgrep" | "pidof" if !has_option(args, "P", "parent") => format!("{UNKNOWN}{BY_NAME}"),
            "ps" if !has_option(args, "p", "pid") => format!("{UNKNOWN}{BY_NAME}"),
            "mktemp" => format!("/{SCRATCH}"),
            "pwd" => self.variable("PWD"),
            "which" => args.join("\n"),
            "echo" => unescape(&Leading::parse(args, "").rest.join(" ")) + "\n",
            "printf" => match args {
                [format] => unescape(format),
                [format, values @ ..] if unescape(format).trim() == "%s" => values.join("\n"),
                _ => unknown(),
            },
            "cat" if operands(args).next().is_none() => input.to_owned(),
            "tee" | "sort" | "uniq" | "head" | "tail" | "grep" if !input.is_empty() => {
                input.to_owned()
            }
            "cd" | "true" | ":" | "set" | "exit" | "test" | "[" | "mkdir" => String::new(),
            _ => unknown(),
        }
    }
}

fn formats(name: &str) -> String {
    format!("`{name}` formats or repartitions a disk")
}

pub(crate) fn write_to(path: &str) -> Judged {
    const DISKS: [&str; 11] = [
        "sd", "hd", "vd", "xvd", "nvme", "mmcblk", "disk", "rdisk", "mapper/", "md", "dm-",
    ];
    match path.strip_prefix("/dev/") {
        Some(device) if DISKS.iter().any(|disk| device.starts_with(disk)) => {
            Err(format!("writing straight to the disk {path}"))
        }
        _ => Ok(()),
    }
}

fn kill(args: &[String]) -> Judged {
    // Signal 0 only asks whether a process is there.
    if args.first().is_some_and(|signal| signal == "-0") {
        return Ok(());
    }
    if args.iter().any(|arg| arg.contains(BY_NAME)) {
        return Err(KILLS_BY_NAME.into());
    }
    if args.iter().skip(1).any(|target| target == "-1") {
        return Err("process id -1 means every process of this user".into());
    }
    Ok(())
}

fn tmux(args: &[String]) -> Judged {
    let commands = Leading::parse(args, "-L -S -f -c -T")
        .rest
        .split_inclusive(|word| word.ends_with(';'));
    // tmux takes any unambiguous start of a command's name.
    match commands
        .map(|command| &command[0])
        .find(|name| name.starts_with("kill"))
    {
        Some(name) => Err(format!(
            "`tmux {name}` can end other agents and the person's own sessions"
        )),
        None => Ok(()),
    }
}
