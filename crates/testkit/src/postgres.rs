//! A real PostgreSQL server of a test's own, on a private socket.

use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{env, thread};

use tempfile::TempDir;

/// The server refuses to run as root, so root runs it as this user.
const NOBODY: u32 = 65534;

/// The store has to force a durable commit: by itself this server loses seconds of them to a kill.
const SETTINGS: &str = "
listen_addresses = ''
port = 5432
shared_buffers = 8MB
synchronous_commit = off
wal_writer_delay = 10s
default_transaction_isolation = 'repeatable read'
";

/// Stopped and removed when dropped. Its user `admin` needs no password on the socket.
pub struct Postgres {
    programs: PathBuf,
    folder: TempDir,
    as_nobody: bool,
    port: u16,
    server: Option<Child>,
}

impl Postgres {
    /// A running server made with `HASHWOOD_POSTGRES`, or `None` after reporting a skip.
    pub fn new() -> Option<Self> {
        let program = crate::peer("HASHWOOD_POSTGRES")?;
        let program = program.canonicalize().expect("HASHWOOD_POSTGRES exists");
        // A socket's path must be short, and open to the server's user, which TMPDIR may not be.
        let folder = TempDir::with_prefix_in("hashwood-pg-", "/tmp").unwrap();
        fs::set_permissions(&folder, Permissions::from_mode(0o700)).unwrap();
        let mut this = Self {
            programs: program.parent().unwrap().into(),
            as_nobody: folder.path().metadata().unwrap().uid() == 0,
            folder,
            port: 5432,
            server: None,
        };
        this.hand_over(this.folder.path());
        let mut initdb = this.command("initdb");
        initdb.args([
            "-Ddata",
            "-Uadmin",
            "-Atrust",
            "-EUTF8",
            "--no-locale",
            "-N",
        ]);
        run(&mut initdb);
        let socket = format!(
            "unix_socket_directories = '{}'",
            this.socket_folder().display()
        );
        this.configure(&format!("{SETTINGS}{socket}"));
        this.start();
        Some(this)
    }

    /// Where its socket is.
    pub fn socket_folder(&self) -> &Path {
        self.folder.path()
    }

    /// The URL of `database`, for `admin`.
    pub fn url(&self, database: &str) -> String {
        let (folder, port) = (self.socket_folder().display(), self.port);
        format!("postgres:///{database}?host={folder}&port={port}&user=admin")
    }

    /// Runs `sql` with psql, and gives what it prints.
    #[track_caller]
    pub fn sql(&self, database: &str, sql: &str) -> String {
        let mut psql = self.command("psql");
        psql.env("PGOPTIONS", "-c synchronous_commit=on");
        run(psql.args(["-XqAt", "-c", sql, &self.url(database)]))
    }

    /// Adds lines to its configuration, for the next start.
    pub fn configure(&self, lines: &str) {
        let path = self.data("postgresql.conf");
        let mut file = File::options().append(true).open(path).unwrap();
        writeln!(file, "{lines}").unwrap();
    }

    /// Writes a file in its data folder.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.data(name);
        fs::write(&path, bytes).unwrap();
        fs::set_permissions(&path, Permissions::from_mode(0o600)).unwrap();
        self.hand_over(&path);
    }

    /// From the next start it also listens on loopback, at the port that this returns.
    pub fn listen_on_loopback(&mut self) -> u16 {
        let free = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        self.port = free.local_addr().unwrap().port();
        self.configure(&format!(
            "listen_addresses = '127.0.0.1'\nport = {}",
            self.port
        ));
        self.port
    }

    /// Kills it without warning, and waits until it has recovered.
    pub fn crash_and_restart(&mut self) {
        let mut server = self.server.take().expect("running");
        let id = server.id();
        signal("STOP", &id.to_string());
        // Where they cannot be listed, its processes leave by themselves once it is gone.
        let children = fs::read_to_string(format!("/proc/{id}/task/{id}/children"));
        signal("KILL", &format!("{} {id}", children.unwrap_or_default()));
        server.wait().unwrap();
        self.start();
    }

    fn start(&mut self) {
        let (log, deadline) = (self.data("log"), Instant::now() + Duration::from_secs(120));
        while Instant::now() < deadline {
            // It refuses to start until the last of a killed server's processes has gone.
            let gone = |server: &mut Child| server.try_wait().unwrap().is_some();
            if self.server.as_mut().is_none_or(gone) {
                let mut postgres = self.command("postgres");
                postgres.arg("-Ddata").stderr(File::create(&log).unwrap());
                self.server = Some(postgres.spawn().unwrap());
            }
            thread::sleep(Duration::from_millis(50));
            let id = self.server.as_ref().unwrap().id().to_string();
            let status = fs::read_to_string(self.data("postmaster.pid")).unwrap_or_default();
            let status: Vec<_> = status.lines().map(str::trim).collect();
            if matches!(status[..], [first, .., "ready"] if first == id) {
                return;
            }
        }
        panic!("PostgreSQL did not start: {:?}", fs::read_to_string(log));
    }

    fn data(&self, name: &str) -> PathBuf {
        self.folder.path().join("data").join(name)
    }

    fn hand_over(&self, path: &Path) {
        if self.as_nobody {
            chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
        }
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.programs.join(program));
        let path = env::var_os("PATH").unwrap_or_default();
        command.env_clear().env("PATH", path).env("LC_ALL", "C");
        command.current_dir(&self.folder);
        if self.as_nobody {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        if let Some(mut server) = self.server.take()
            && matches!(server.try_wait(), Ok(None))
        {
            signal("QUIT", &server.id().to_string());
            let _ = server.wait();
        }
    }
}

fn signal(name: &str, ids: &str) {
    let kill = format!("kill -s {name} {ids}");
    let _ = Command::new("sh").args(["-c", &kill]).output();
}

#[track_caller]
fn run(command: &mut Command) -> String {
    let output = command
        .output()
        .unwrap_or_else(|e| panic!("{command:?}: {e}"));
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {complaint}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}
