//! Hosts in network namespaces of their own, on one bridge, with a real broker among them.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use shogun_team::{Home, Team};

use crate::support::*;

/// The broker's address, on the bridge.
const BROKER: &str = "10.77.0.1";

/// A process that is killed, as by `kill -9`, when it is dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// One of the system's own programs, which the sandbox's PATH leaves out.
pub fn system(name: &str) -> PathBuf {
    let found = ["/usr/bin", "/usr/sbin", "/bin", "/sbin"]
        .map(|folder| Path::new(folder).join(name))
        .into_iter()
        .find(|path| path.exists());
    found.unwrap_or_else(|| panic!("the relay's tests need `{name}`"))
}

/// A machine: a network namespace, a folder and a tmux server.
pub struct Host {
    holder: Running,
    pub name: String,
    pub folder: PathBuf,
}

impl Host {
    fn start(sandbox: &Sandbox, name: &str, unshare: &mut Command) -> Self {
        let folder = sandbox.project().join(name);
        fs::create_dir_all(&folder).unwrap();
        fs::create_dir_all(sandbox.root().join("run").join(name)).unwrap();
        let holder = Running(unshare.args(["--net", "sleep", "3600"]).spawn().unwrap());
        let is_inside = || {
            fs::read_to_string(format!("/proc/{}/comm", holder.0.id()))
                .is_ok_and(|name| name == "sleep\n")
        };
        wait_until("a new network namespace", is_inside);
        let host = Self {
            holder,
            name: name.into(),
            folder,
        };
        host.ip("link set lo up");
        host
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(system("nsenter"));
        command.args([
            "--target",
            &self.holder.0.id().to_string(),
            "--user",
            "--net",
            "--preserve-credentials",
        ]);
        let sockets = Path::new(&std::env::var_os("TMUX_TMPDIR").unwrap()).join(&self.name);
        command
            .arg(program)
            .current_dir(&self.folder)
            .env("TMUX_TMPDIR", sockets)
            .stdin(Stdio::null());
        command
    }

    fn ip(&self, words: &str) {
        assert!(
            self.command(system("ip"))
                .args(words.split(' '))
                .status()
                .unwrap()
                .success(),
            "ip {words}"
        );
    }

    /// What `shogun` prints here, or else its error.
    pub fn try_run(&self, arguments: &[&str]) -> Result<String, String> {
        let output = self.command("shogun").args(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        if output.status.success() {
            Ok(text(output.stdout))
        } else {
            Err(text(output.stderr))
        }
    }

    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> String {
        self.try_run(arguments)
            .unwrap_or_else(|error| panic!("shogun {arguments:?} on {}: {error}", self.name))
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        serde_json::from_str(&self.run(&[&["--json"], arguments].concat())).unwrap()
    }

    pub fn home(&self) -> Home {
        Home::within(&self.folder)
    }

    pub fn team(&self) -> Team {
        Team::open(self.home()).unwrap()
    }

    pub fn wait_for_link(&self) {
        wait_until(&format!("{} to reach the hub", self.name), || {
            shogun_team::remote::Spool::of(&self.home()).is_linked()
        });
    }
}

/// The broker's host, the hub's, and two members': `left` with one agent or more, and `right`.
pub struct Network {
    pub switch: Host,
    pub hub: Host,
    pub members: [Host; 2],
    servers: usize,
}

impl Network {
    /// Makes the hosts, and a team on the hub whose `agents` are given to the two members.
    pub fn new(sandbox: &Sandbox, servers: usize, agents: [&str; 2], settings: &str) -> Self {
        let switch = Host::start(
            sandbox,
            "broker",
            Command::new(system("unshare")).arg("--map-root-user"),
        );
        for words in [
            "link add bridge0 type bridge",
            &format!("address add {BROKER}/24 dev bridge0"),
            "link set bridge0 up",
        ] {
            switch.ip(words);
        }
        let [hub, left, right] = [("desk", 2), ("left", 3), ("right", 4)].map(|(name, number)| {
            let host = Host::start(sandbox, name, &mut switch.command(system("unshare")));
            switch.ip(&format!(
                "link add to-{name} type veth peer name eth0 netns {}",
                host.holder.0.id()
            ));
            switch.ip(&format!("link set to-{name} master bridge0 up"));
            host.ip(&format!("address add 10.77.0.{number}/24 dev eth0"));
            host.ip("link set eth0 up");
            host
        });
        let network = Self {
            switch,
            hub,
            members: [left, right],
            servers,
        };

        let certificate = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -keyout server.key -out server.crt \
             -subj /CN=broker -addext subjectAltName=IP:{BROKER} -addext basicConstraints=critical,CA:FALSE"
        );
        assert!(
            network
                .switch
                .command(system("openssl"))
                .args(certificate.split_whitespace())
                .output()
                .unwrap()
                .status
                .success()
        );
        network.hub.run(&["init", "--workers", "4"]);
        let file = network.hub.home().settings();
        let relay = serde_json::json!({ "nats": network.url(), "tls_ca": network.certificate(), "lease": 4, "replicas": servers });
        sandbox.write(
            &file,
            format!("{}relay: {relay}\n{settings}\n", sandbox.read(&file)),
        );
        for (member, agents) in network.members.iter().zip(agents) {
            agents.split(',').for_each(|agent| {
                drop(network.hub.run(&[
                    "config",
                    "set",
                    &format!("agents.{agent}.machine"),
                    &member.name,
                ]))
            });
        }
        fs::write(
            network.switch.folder.join("printed.conf"),
            network.hub.run(&["hub", "--print-config"]),
        )
        .unwrap();
        network
    }

    pub fn url(&self) -> String {
        (0..self.servers)
            .map(|server| format!("tls://{BROKER}:{}", 4222 + server))
            .collect::<Vec<_>>()
            .join(",")
    }

    pub fn certificate(&self) -> PathBuf {
        self.switch.folder.join("server.crt")
    }

    pub fn password_file(&self, user: &str) -> PathBuf {
        self.hub
            .home()
            .join(format!("config/relay/{user}.password"))
    }

    /// Starts one of the broker's servers, on the configuration that the hub printed.
    pub fn start_broker(&self, server: usize) -> Running {
        let mut text = fs::read_to_string(self.switch.folder.join("printed.conf")).unwrap();
        if self.servers > 1 {
            let routes: Vec<_> = (0..self.servers)
                .map(|other| format!("nats://127.0.0.1:{}", 6222 + other))
                .collect();
            text = text
                .replace(":4222", &format!(":{}", 4222 + server))
                .replace("\"jetstream\"", &format!("\"jetstream{server}\""));
            text += &format!(
                "server_name: s{server}\ncluster {{ name: c, listen: \"127.0.0.1:{}\", routes: {routes:?} }}\n",
                6222 + server
            );
        }
        let (configuration, log) = (
            self.switch.folder.join(format!("{server}.conf")),
            self.switch.folder.join(format!("{server}.out")),
        );
        fs::write(&configuration, text).unwrap();
        let output = fs::File::create(&log).unwrap();
        let running = Running(
            self.switch
                .command("nats-server")
                .arg("-c")
                .arg(configuration)
                .stderr(output)
                .spawn()
                .unwrap(),
        );
        wait_until("the broker", || {
            fs::read_to_string(&log)
                .unwrap()
                .contains("Listening for client connections")
        });
        running
    }

    pub fn start_hub(&self) -> Running {
        Running(self.hub.command("shogun").arg("hub").spawn().unwrap())
    }

    /// `shogun join` on a member, for the agents that the hub has given it.
    pub fn join(&self, member: &Host) -> Command {
        let agents: Vec<_> = self
            .hub
            .team()
            .hosted_by(&member.name)
            .map(|agent| agent.id.to_string())
            .collect();
        self.join_as(member, &member.name, &member.name, &agents.join(","))
    }

    /// `shogun join` under `name`, with the password of `user`.
    pub fn join_as(&self, host: &Host, name: &str, user: &str, agents: &str) -> Command {
        let mut command = host.command("shogun");
        command.args([
            "join",
            "--nats",
            &self.url(),
            "--name",
            name,
            "--agents",
            agents,
        ]);
        command
            .arg("--password-file")
            .arg(self.password_file(user))
            .arg("--tls-ca")
            .arg(self.certificate());
        command
    }

    /// Joins with panes and a supervisor but no CLIs, so that the test can play the agents.
    pub fn start_bare_member(&self, member: usize) -> Running {
        Running(
            self.join(&self.members[member])
                .arg("--setup-only")
                .spawn()
                .unwrap(),
        )
    }

    /// Pulls a host's cable, or plugs it in again.
    pub fn plug(&self, host: &Host, plugged: bool) {
        self.switch.ip(&format!(
            "link set to-{} {}",
            host.name,
            if plugged { "up" } else { "down" }
        ));
    }
}

/// Makes the sandbox's mock model answer on the loopback of `host` too.
pub fn lend_model(sandbox: &Sandbox, host: &Host) -> [Running; 2] {
    let url = std::env::var("ANTHROPIC_BASE_URL").unwrap();
    let port = url.rsplit(':').next().unwrap().trim_end_matches('/');
    let (tcp, file) = (
        format!("{{host: '127.0.0.1', port: {port}}}"),
        format!("{{path: {:?}}}", sandbox.root().join("run/model")),
    );
    let forward = |mut node: Command, from: &str, to: &str| {
        let script = format!(
            "net.createServer(near => stream.pipeline(near, net.connect({to}), near, () => {{}})).listen({from})"
        );
        Running(node.args(["-e", &script]).spawn().unwrap())
    };
    [
        forward(sandbox.command("node"), &file, &tcp),
        forward(host.command("node"), &tcp, &file),
    ]
}
