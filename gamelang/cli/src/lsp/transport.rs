//! Messages in and out. Unlike lsp-server's own connection, this outlives a message that is not
//! JSON, and shows what is waiting.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, RequestId};
use serde_json::json;

pub struct Inbox {
    receiver: Receiver<Message>,
    waiting: VecDeque<Message>,
}

/// Standard input has ended.
pub struct Closed;

impl Inbox {
    pub fn from_standard_input() -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            loop {
                match Message::read(&mut io::stdin().lock()) {
                    Ok(Some(message)) => drop(sender.send(message)),
                    Err(cause) if cause.kind() == io::ErrorKind::InvalidData => refuse(&cause),
                    Ok(None) | Err(_) => return,
                }
            }
        });
        Self {
            receiver,
            waiting: VecDeque::new(),
        }
    }

    pub fn is_empty(&mut self) -> bool {
        self.waiting.extend(self.receiver.try_iter());
        self.waiting.is_empty()
    }

    /// The next message, unless none comes in time.
    pub fn next(&mut self, patience: Duration) -> Result<Option<Message>, Closed> {
        if let Some(message) = self.waiting.pop_front() {
            return Ok(Some(message));
        }
        match self.receiver.recv_timeout(patience) {
            Ok(message) => Ok(Some(message)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(Closed),
        }
    }

    /// Whether a message that is still waiting withdraws this request.
    pub fn has_cancelled(&self, id: &RequestId) -> bool {
        self.waiting.iter().any(|message| {
            matches!(message, Message::Notification(notice)
                if notice.method == "$/cancelRequest" && notice.params["id"] == json!(id))
        })
    }
}

/// If the editor has gone, standard input ends too, and with it the server.
pub fn send(message: impl Into<Message>) {
    let _ = message.into().write(&mut io::stdout().lock());
}

/// The answer to an unreadable message has a null id, which a [`Message`] cannot hold.
fn refuse(cause: &io::Error) {
    let message = String::from_iter(cause.to_string().chars().take(200));
    let error = json!({ "code": ErrorCode::ParseError as i32, "message": message });
    let text = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
    let mut output = io::stdout().lock();
    let _ = write!(output, "Content-Length: {}\r\n\r\n{text}", text.len()).and(output.flush());
}
