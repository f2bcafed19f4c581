//! Reads a URL and the `PG…` variables as libpq does. No message repeats a value from either.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use percent_encoding::percent_decode_str;
use zeroize::Zeroizing;

/// Looks up an environment variable.
pub type Env<'a> = &'a dyn Fn(&str) -> Option<OsString>;

const PARAMETERS: [(&str, &str); 12] = [
    ("host", "PGHOST"),
    ("port", "PGPORT"),
    ("dbname", "PGDATABASE"),
    ("user", "PGUSER"),
    ("passfile", "PGPASSFILE"),
    ("connect_timeout", "PGCONNECT_TIMEOUT"),
    ("application_name", "PGAPPNAME"),
    ("sslmode", "PGSSLMODE"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslcert", "PGSSLCERT"),
    ("sslkey", "PGSSLKEY"),
    ("channel_binding", "PGCHANNELBINDING"),
];

/// To ignore one of these would reach another server than was meant, or check less than was asked.
const UNSUPPORTED: [&str; 7] = [
    "PGSERVICE",
    "PGHOSTADDR",
    "PGSSLCRL",
    "PGSSLCRLDIR",
    "PGREQUIRESSL",
    "PGREQUIREAUTH",
    "PGREQUIREPEER",
];

const PASSWORD_IN_URL: &str = "the URL holds a password, which other users can see on a command \
    line; put it in PGPASSWORD or the password file (any other @ after a : is written %40)";

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum SslMode {
    Disable,
    Allow,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ChannelBinding {
    Disable,
    Prefer,
    Require,
}

pub enum Roots {
    System,
    File(PathBuf),
}

pub struct Settings {
    /// A name, an address, or the folder of a Unix socket.
    pub host: String,
    pub port: u16,
    pub database: String,
    pub user: String,
    pub password: Option<Zeroizing<Vec<u8>>>,
    pub password_file: Option<PathBuf>,
    pub connect_timeout: Option<Duration>,
    pub application: String,
    pub ssl_mode: SslMode,
    pub tls13_only: bool,
    pub roots: Option<Roots>,
    /// The files of the client's certificate and of its key.
    pub identity: Option<(PathBuf, PathBuf)>,
    pub channel_binding: ChannelBinding,
}

impl Settings {
    pub fn new(url: &str, env: Env) -> Result<Self, String> {
        let env = |name: &str| env(name).filter(|value| !value.is_empty());
        let mut given = parse_url(url)?;
        let demands_gss = env("PGGSSENCMODE").is_some_and(|mode| mode == "require");
        let unsupported = UNSUPPORTED.into_iter().find(|name| env(name).is_some());
        if let Some(name) = unsupported.or(demands_gss.then_some("PGGSSENCMODE")) {
            return Err(format!("{name} is set, and hashwood does not support it"));
        }
        for (name, variable) in PARAMETERS {
            if let (None, Some(value)) = (given.get(name), env(variable)) {
                let value = value.into_string();
                given.insert(name, value.map_err(|_| format!("{variable} is not UTF-8"))?);
            }
        }
        let get = |name: &str| given.get(name).map(String::as_str);
        let in_home = |name: &str| Some(Path::new(&env("HOME")?).join(name)).filter(|p| p.exists());
        let file = |name, default| get(name).map(PathBuf::from).or_else(|| in_home(default));

        let host = get("host").map_or_else(default_host, str::to_owned);
        if host.contains(',') {
            return Err("several hosts are named; name the primary alone".into());
        }
        let port = get("port").map_or(Some(5432), |port| port.parse().ok().filter(|&n| n > 0));
        let login = || ["USER", "LOGNAME", "USERNAME"].into_iter().find_map(env);
        let user = get("user").map(str::to_owned);
        let user = user.or_else(|| login()?.into_string().ok());
        let user = user.ok_or("no user is named; name one in the URL or in PGUSER")?;
        let seconds = get("connect_timeout").map_or(Ok(10), |text| text.trim().parse::<i32>());
        let seconds = seconds.map_err(|_| "connect_timeout is not a whole number of seconds")?;

        let roots = match get("sslrootcert") {
            Some("system") => Some(Roots::System),
            _ => file("sslrootcert", ".postgresql/root.crt").map(Roots::File),
        };
        let certificate = file("sslcert", ".postgresql/postgresql.crt");
        let identity = match (certificate, file("sslkey", ".postgresql/postgresql.key")) {
            (Some(_), None) => return Err("there is a client certificate, and no sslkey".into()),
            (certificate, key) => certificate.zip(key),
        };
        Ok(Self {
            host,
            port: port.ok_or("the port is not a number from 1 to 65535")?,
            database: get("dbname").unwrap_or(&user).to_owned(),
            user,
            password: env("PGPASSWORD").map(|text| Zeroizing::new(text.into_encoded_bytes())),
            password_file: file("passfile", ".pgpass"),
            connect_timeout: (seconds > 0).then(|| Duration::from_secs(seconds as u64)),
            application: get("application_name").unwrap_or("hashwood").to_owned(),
            ssl_mode: ssl_mode(get("sslmode"), roots.as_ref())?,
            tls13_only: env("PGSSLMINPROTOCOLVERSION")
                .is_some_and(|version| version.eq_ignore_ascii_case("TLSv1.3")),
            roots,
            identity,
            channel_binding: match get("channel_binding") {
                Some("disable") => ChannelBinding::Disable,
                Some("prefer") | None => ChannelBinding::Prefer,
                Some("require") => ChannelBinding::Require,
                Some(_) => return Err("channel_binding is not disable, prefer or require".into()),
            },
        })
    }

    pub fn socket(&self) -> Option<PathBuf> {
        let socket = Path::new(&self.host).join(format!(".s.PGSQL.{}", self.port));
        self.host.starts_with('/').then_some(socket)
    }
}

/// Where Linux distributions put the socket, or else where PostgreSQL itself does.
pub fn default_host() -> String {
    let mut folders = ["/var/run/postgresql", "/tmp"].into_iter();
    let folder = folders.find(|folder| cfg!(unix) && Path::new(folder).is_dir());
    folder.unwrap_or("localhost").into()
}

fn ssl_mode(name: Option<&str>, roots: Option<&Roots>) -> Result<SslMode, &'static str> {
    let system = matches!(roots, Some(Roots::System));
    Ok(match name {
        Some("verify-full") => SslMode::VerifyFull,
        None if system => SslMode::VerifyFull,
        // Anyone can get a certificate from a public authority for some name.
        Some(_) if system => return Err("sslrootcert=system needs sslmode=verify-full"),
        Some("verify-ca") => SslMode::VerifyCa,
        Some("require") => SslMode::Require,
        Some("prefer") | None => SslMode::Prefer,
        Some("allow") => SslMode::Allow,
        Some("disable") => SslMode::Disable,
        Some(_) => {
            return Err("sslmode is not disable, allow, prefer, require, verify-ca or verify-full");
        }
    })
}

fn parse_url(url: &str) -> Result<BTreeMap<&'static str, String>, String> {
    let rest = match url.split_once("://") {
        Some(("postgres" | "postgresql", rest)) => rest,
        _ => return Err("the URL does not start with postgres:// or postgresql://".into()),
    };
    // Looked for in all of it: with a bare / or ? a password would pass for a port and a database.
    let before_at = rest.rsplit_once('@').map(|(before, _)| before);
    if before_at.is_some_and(|before| before.contains(':')) {
        return Err(PASSWORD_IN_URL.into());
    }
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let (authority, database) = rest.split_once('/').unwrap_or((rest, ""));
    let (user, address) = authority.rsplit_once('@').unwrap_or(("", authority));
    let (host, port) = match address.strip_prefix('[').map(|rest| rest.split_once(']')) {
        Some(Some((host, port))) => (host, port.strip_prefix(':').unwrap_or(port)),
        Some(None) => return Err("the URL's IPv6 address lacks its ]".into()),
        None if address.contains(',') => (address, ""),
        None => address.split_once(':').unwrap_or((address, "")),
    };
    let mut pairs = vec![
        ("user", user),
        ("host", host),
        ("port", port),
        ("dbname", database),
    ];
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        let (name, value) = pair.split_once('=').ok_or("a URL parameter lacks its =")?;
        let name = decode(name)?.to_ascii_lowercase();
        if name.ends_with("password") {
            return Err(PASSWORD_IN_URL.into());
        }
        let names = PARAMETERS.map(|(name, _)| name);
        let known = names.into_iter().find(|known| *known == name);
        let unknown = || format!("a URL parameter is none of {}", names.join(", "));
        pairs.push((known.ok_or_else(unknown)?, value));
    }
    let pairs = pairs.into_iter().filter(|(_, value)| !value.is_empty());
    pairs
        .map(|(name, value)| Ok((name, decode(value)?)))
        .collect()
}

fn decode(text: &str) -> Result<String, String> {
    let text = percent_decode_str(text).decode_utf8().ok();
    let text = text.filter(|text| !text.contains(char::is_control));
    Ok(text
        .ok_or("the URL holds a control character, or is not UTF-8")?
        .into())
}

impl fmt::Display for Settings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (user, host, port, database) = (&self.user, &self.host, self.port, &self.database);
        match self.socket() {
            Some(_) => write!(f, "postgres://{user}@:{port}/{database}?host={host}"),
            None if host.contains(':') => write!(f, "postgres://{user}@[{host}]:{port}/{database}"),
            None => write!(f, "postgres://{user}@{host}:{port}/{database}"),
        }
    }
}
