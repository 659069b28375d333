//! JSON-RPC lines on stdin and stdout. A message that is too long or malformed gets an error that
//! says so, and the stream goes on.
//!
//! rmcp's own transport leaves a caller waiting in three cases. It drops a line that is not JSON, and
//! a long request whose id follows its parameters, where the TypeScript SDK puts it. And it answers
//! a request of the wrong shape without its id.

use std::io::{self, BufRead, Read, Write};

use rmcp::model::{ClientJsonRpcMessage, ErrorData, RequestId, ServerJsonRpcMessage};
use rmcp::{RoleServer, transport::Transport};
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

const MESSAGE_LIMIT: u64 = 4 << 20;

/// Reads on a thread of its own, so that a client that writes before it reads cannot stall.
pub(super) struct Stdio(mpsc::UnboundedReceiver<Incoming>);

type Incoming = Result<ClientJsonRpcMessage, Refusal>;

struct Refusal {
    id: Option<RequestId>,
    error: ErrorData,
}

impl Stdio {
    /// The second value resolves when stdin closes.
    pub(super) fn open() -> io::Result<(Self, oneshot::Receiver<()>)> {
        let (sender, receiver) = mpsc::unbounded_channel();
        let (closing, closed) = oneshot::channel();
        std::thread::Builder::new().name("stdin".into()).spawn(move || {
            let mut stdin = io::stdin().lock();
            while let Some(incoming) = next(&mut stdin)
                && sender.send(incoming).is_ok()
            {}
            let _ = closing.send(());
        })?;
        Ok((Self(receiver), closed))
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        std::future::ready(write(&message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            match self.0.recv().await? {
                Ok(message) => return Some(message),
                Err(Refusal { id, error }) => {
                    write(&ServerJsonRpcMessage::error(error, id)).ok()?
                }
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn write(message: &ServerJsonRpcMessage) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    let mut stdout = io::stdout().lock();
    stdout.write_all(&line).and_then(|()| stdout.flush())
}

/// The next message that needs handling or an answer. `None` at the end of the input.
fn next(input: &mut impl BufRead) -> Option<Incoming> {
    loop {
        let mut line = Vec::new();
        let length = input.take(MESSAGE_LIMIT + 1).read_until(b'\n', &mut line).ok()? as u64;
        if length == 0 {
            return None;
        }
        if length > MESSAGE_LIMIT && !line.ends_with(b"\n") {
            return Some(Err(refuse_long(&line, input)));
        }
        if let Some(incoming) = parse(&line) {
            return Some(incoming);
        }
    }
}

/// `None` for a blank line, and for a malformed message that expects no answer.
fn parse(line: &[u8]) -> Option<Incoming> {
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
    if line.is_empty() {
        return None;
    }
    let mut message: Value = match serde_json::from_slice(line) {
        Ok(message) => message,
        Err(error) => {
            let error = ErrorData::parse_error(format!("not JSON: {error}"), None);
            return Some(Err(Refusal { id: id_of(line), error }));
        }
    };
    if let Some(arguments) = message.pointer_mut("/params/arguments")
        && !arguments.is_object()
    {
        // Some clients send null for no arguments, and some the object as JSON in a string.
        let inner = match &*arguments {
            Value::Null => Some(Default::default()),
            Value::String(text) if text.is_empty() => Some(Default::default()),
            Value::Array(items) if items.is_empty() => Some(Default::default()),
            Value::String(text) => serde_json::from_str(text).ok(),
            _ => None,
        };
        let Some(inner) = inner else {
            let error = ErrorData::invalid_params("send `arguments` as a JSON object", None);
            return Some(Err(Refusal { id: Some(id_of(line)?), error }));
        };
        *arguments = Value::Object(inner);
    }
    let is_request = message.get("method").is_some() && message.get("id").is_some();
    let expects_answer = is_request || !message.is_object();
    match serde_json::from_value(message) {
        Ok(message) => Some(Ok(message)),
        Err(_) if expects_answer => {
            let error = ErrorData::invalid_request("send one JSON-RPC 2.0 message per line", None);
            Some(Err(Refusal { id: id_of(line), error }))
        }
        Err(_) => None,
    }
}

/// The id may follow the parameters, so the rest of the line is streamed past in search of it.
fn refuse_long(start: &[u8], input: &mut impl BufRead) -> Refusal {
    let mut rest = io::BufReader::new(RestOfLine { input, ended: false });
    let id = id_of(start.chain(&mut rest));
    let _ = io::copy(&mut rest, &mut io::sink());
    let cause = format!("the message is over the limit of {} MiB; send less", MESSAGE_LIMIT >> 20);
    Refusal { id, error: ErrorData::invalid_request(cause, None) }
}

fn id_of(message: impl Read) -> Option<RequestId> {
    #[derive(serde::Deserialize)]
    struct Envelope {
        id: RequestId,
    }
    serde_json::from_reader(message).ok().map(|envelope: Envelope| envelope.id)
}

struct RestOfLine<'a, R> {
    input: &'a mut R,
    ended: bool,
}

impl<R: BufRead> Read for RestOfLine<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ended {
            return Ok(0);
        }
        let ready = self.input.fill_buf()?;
        let ready = &ready[..ready.len().min(buffer.len())];
        let end = memchr::memchr(b'\n', ready);
        let length = end.map_or(ready.len(), |end| end + 1);
        buffer[..length].copy_from_slice(&ready[..length]);
        self.input.consume(length);
        self.ended = end.is_some();
        Ok(length)
    }
}
