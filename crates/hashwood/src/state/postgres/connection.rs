//! One blocking connection. `postgres-protocol` has the messages and SCRAM; a full client would
//! bring an asynchronous runtime into the program that holds the keys.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::Duration;

use bytes::BytesMut;
use fallible_iterator::FallibleIterator;
use postgres_protocol::authentication::md5_hash;
use postgres_protocol::authentication::sasl::{
    self, SCRAM_SHA_256, SCRAM_SHA_256_PLUS, ScramSha256,
};
use postgres_protocol::message::backend::{ErrorFields, Header, Message};
use postgres_protocol::message::frontend;
use zeroize::Zeroize;

use super::settings::{ChannelBinding, Settings, SslMode};
use super::{password, tls};

/// Longer than the server makes us wait for a lock.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(120);
const MAX_MESSAGE_LEN: i32 = 1 << 20;

enum Stream {
    #[cfg(unix)]
    Unix(std::os::unix::net::UnixStream),
    Tcp(TcpStream),
    Tls(Box<tls::Stream>),
}

trait Duplex: Read + Write {}

impl<T: Read + Write> Duplex for T {}

impl Stream {
    fn io(&mut self) -> &mut dyn Duplex {
        match self {
            #[cfg(unix)]
            Self::Unix(socket) => socket,
            Self::Tcp(socket) => socket,
            Self::Tls(stream) => stream,
        }
    }

    /// Only reads can stall: a request is far smaller than a socket's buffer.
    fn set_timeout(&self, timeout: Option<Duration>) -> io::Result<()> {
        match self {
            #[cfg(unix)]
            Self::Unix(socket) => socket.set_read_timeout(timeout),
            Self::Tcp(socket) => socket.set_read_timeout(timeout),
            Self::Tls(stream) => stream.sock.set_read_timeout(timeout),
        }
    }
}

pub struct Connection(Stream);

/// What the statements of one query gave. NULL is the empty string.
#[derive(Default)]
pub struct Answer {
    pub rows: Vec<Vec<String>>,
    /// The last statement's command tag.
    pub tag: String,
    pub warning: Option<String>,
}

impl Connection {
    pub fn open(settings: &Settings) -> io::Result<Self> {
        #[cfg(unix)]
        if let Some(path) = settings.socket() {
            // As in libpq, sslmode does not apply to a Unix socket.
            let socket = std::os::unix::net::UnixStream::connect(path).map_err(unreachable)?;
            return Self::start(Stream::Unix(socket), settings);
        }
        let plain = || Self::start(Stream::Tcp(dial(settings)?), settings);
        let secure = || Self::start_tls(dial(settings)?, settings);
        let offers_none = || io::Error::other("the server offers no TLS, which sslmode demands");
        let worth_another = |e: &io::Error| e.kind() == ErrorKind::Other;
        match settings.ssl_mode {
            SslMode::Disable => plain(),
            SslMode::Allow => match plain() {
                Err(first) if worth_another(&first) => secure()?.ok_or(first),
                opened => opened,
            },
            SslMode::Prefer => match secure() {
                Err(first) if worth_another(&first) => plain().map_err(|_| first),
                opened => opened?.map_or_else(plain, Ok),
            },
            _ => secure()?.ok_or_else(offers_none),
        }
    }

    /// `None` if the server has no TLS.
    fn start_tls(mut socket: TcpStream, settings: &Settings) -> io::Result<Option<Self>> {
        let (mut request, mut reply) = (BytesMut::new(), [0]);
        frontend::ssl_request(&mut request);
        socket.write_all(&request).map_err(lost)?;
        // One byte, unbuffered: nothing sent in the clear may pass for part of the TLS session.
        socket.read_exact(&mut reply).map_err(lost)?;
        match &reply {
            b"S" => {
                let mut stream = tls::wrap(socket, settings)?;
                let handshake = stream.conn.complete_io(&mut stream.sock);
                handshake.map_err(|error| match error.kind() {
                    ErrorKind::InvalidData => io::Error::other(format!("TLS failed: {error}")),
                    _ => lost(error),
                })?;
                Self::start(Stream::Tls(Box::new(stream)), settings).map(Some)
            }
            b"N" => Ok(None),
            _ => Err(unexpected()),
        }
    }

    fn start(stream: Stream, settings: &Settings) -> io::Result<Self> {
        stream.set_timeout(settings.connect_timeout)?;
        let mut connection = Self(stream);
        let parameters = [
            ("user", &*settings.user),
            ("database", &settings.database),
            ("application_name", &settings.application),
            ("client_encoding", "UTF8"),
        ];
        connection.send(|out| frontend::startup_message(parameters, out))?;
        connection.log_in(settings)?;
        while !matches!(connection.receive()?, Message::ReadyForQuery(_)) {}
        connection.0.set_timeout(Some(ANSWER_TIMEOUT))?;
        Ok(connection)
    }

    fn log_in(&mut self, settings: &Settings) -> io::Result<()> {
        match self.receive()? {
            Message::AuthenticationSasl(offer) => {
                let mechanisms: Vec<_> = offer.mechanisms().collect()?;
                self.scram(mechanisms.contains(&SCRAM_SHA_256_PLUS), settings)?;
            }
            _ if settings.channel_binding == ChannelBinding::Require => return Err(unbound()),
            Message::AuthenticationOk => return Ok(()),
            Message::AuthenticationCleartextPassword => {
                let password = password::find(settings)?;
                self.send(|out| frontend::password_message(&password, out))?;
            }
            Message::AuthenticationMd5Password(challenge) => {
                let password = password::find(settings)?;
                let hash = md5_hash(settings.user.as_bytes(), &password, challenge.salt());
                self.send(|out| frontend::password_message(hash.as_bytes(), out))?;
            }
            _ => {
                let why = "the server wants a way to log in other than a password or a certificate";
                return Err(io::Error::other(why));
            }
        }
        match self.receive()? {
            Message::AuthenticationOk => Ok(()),
            _ => Err(unexpected()),
        }
    }

    fn scram(&mut self, server_binds: bool, settings: &Settings) -> io::Result<()> {
        let end_point = match (&self.0, settings.channel_binding) {
            (_, ChannelBinding::Disable) => None,
            (Stream::Tls(stream), _) => tls::end_point(stream),
            _ => None,
        };
        let (mechanism, binding) = match end_point {
            Some(hash) if server_binds => (
                SCRAM_SHA_256_PLUS,
                sasl::ChannelBinding::tls_server_end_point(hash),
            ),
            _ if settings.channel_binding == ChannelBinding::Require => return Err(unbound()),
            Some(_) => (SCRAM_SHA_256, sasl::ChannelBinding::unrequested()),
            None => (SCRAM_SHA_256, sasl::ChannelBinding::unsupported()),
        };
        let mut scram = ScramSha256::new(&password::find(settings)?, binding);
        self.send(|out| frontend::sasl_initial_response(mechanism, scram.message(), out))?;
        let Message::AuthenticationSaslContinue(challenge) = self.receive()? else {
            return Err(unexpected());
        };
        scram.update(challenge.data())?;
        self.send(|out| frontend::sasl_response(scram.message(), out))?;
        let Message::AuthenticationSaslFinal(proof) = self.receive()? else {
            return Err(unexpected());
        };
        scram.finish(proof.data())
    }

    /// After an error the connection is of no further use.
    pub fn query(&mut self, sql: &str) -> io::Result<Answer> {
        self.send(|out| frontend::query(sql, out))?;
        let mut answer = Answer::default();
        loop {
            match self.receive()? {
                Message::DataRow(row) => {
                    let text = |range: Option<_>| {
                        let bytes: Option<&[u8]> = row.buffer().get(range.unwrap_or(0..0));
                        Ok(String::from_utf8_lossy(bytes.ok_or_else(unexpected)?).into_owned())
                    };
                    answer.rows.push(row.ranges().map(text).collect()?);
                }
                Message::CommandComplete(done) => answer.tag = done.tag()?.to_owned(),
                Message::NoticeResponse(notice) => answer.warning = Some(said(notice.fields())?),
                Message::ReadyForQuery(_) => return Ok(answer),
                Message::RowDescription(_) | Message::ParameterStatus(_) => {}
                _ => return Err(unexpected()),
            }
        }
    }

    fn send(&mut self, encode: impl FnOnce(&mut BytesMut) -> io::Result<()>) -> io::Result<()> {
        let mut bytes = BytesMut::with_capacity(1024);
        encode(&mut bytes)?;
        let stream = self.0.io();
        let sent = stream.write_all(&bytes).and_then(|()| stream.flush());
        bytes[..].zeroize();
        sent.map_err(lost)
    }

    fn receive(&mut self) -> io::Result<Message> {
        let mut bytes = BytesMut::zeroed(5);
        self.0.io().read_exact(&mut bytes).map_err(lost)?;
        let header = Header::parse(&bytes).ok().flatten();
        let header = header.filter(|header| header.len() <= MAX_MESSAGE_LEN);
        bytes.resize(1 + header.ok_or_else(unexpected)?.len() as usize, 0);
        self.0.io().read_exact(&mut bytes[5..]).map_err(lost)?;
        match Message::parse(&mut bytes).ok().flatten() {
            Some(Message::ErrorResponse(error)) => Err(io::Error::other(said(error.fields())?)),
            message => message.ok_or_else(unexpected),
        }
    }
}

impl Drop for Connection {
    /// Spares the server's log a complaint.
    fn drop(&mut self) {
        let _ = self.send(|out| {
            frontend::terminate(out);
            Ok(())
        });
    }
}

fn dial(settings: &Settings) -> io::Result<TcpStream> {
    let addresses = (&*settings.host, settings.port).to_socket_addrs();
    let mut dialled = Err(io::Error::other("the host has no address"));
    for address in addresses.map_err(unreachable)? {
        dialled = dialled.or_else(|_| match settings.connect_timeout {
            Some(timeout) => TcpStream::connect_timeout(&address, timeout),
            None => TcpStream::connect(address),
        });
    }
    let socket = dialled.map_err(unreachable)?;
    socket.set_nodelay(true)?;
    socket.set_read_timeout(settings.connect_timeout)?;
    Ok(socket)
}

/// The message of an error or a notice, made fit for a terminal.
fn said(mut fields: ErrorFields) -> io::Result<String> {
    let message = fields.find(|field| Ok(field.type_() == b'M'))?;
    let message = String::from_utf8_lossy(message.as_ref().map_or(&[], |m| m.value_bytes()));
    Ok(format!(
        "the server says: {}",
        message.replace(char::is_control, " ")
    ))
}

fn unreachable(cause: io::Error) -> io::Error {
    io::Error::new(ErrorKind::NotConnected, format!("cannot connect: {cause}"))
}

fn lost(cause: io::Error) -> io::Error {
    match cause.kind() {
        ErrorKind::WouldBlock | ErrorKind::TimedOut => {
            io::Error::new(ErrorKind::TimedOut, "the server did not answer in time")
        }
        ErrorKind::UnexpectedEof => io::Error::other("the server closed the connection"),
        _ => io::Error::other(format!("the connection was lost: {cause}")),
    }
}

fn unexpected() -> io::Error {
    io::Error::new(ErrorKind::InvalidData, "the answer is not PostgreSQL's")
}

fn unbound() -> io::Error {
    io::Error::other("channel_binding=require needs TLS and SCRAM, and this connection lacks one")
}
