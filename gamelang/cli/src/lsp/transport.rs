//! Messages in and out. Unlike lsp-server's own connection, this outlives a message that is not
//! JSON, and shows what is waiting.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read, Write};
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
            while let Some(body) = next_body(&mut io::stdin().lock()) {
                match serde_json::from_str(&well_formed(&body)) {
                    Ok(message) => drop(sender.send(message)),
                    Err(cause) => refuse(&cause),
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
    pub fn has_cancelled(&mut self, id: &RequestId) -> bool {
        self.waiting.extend(self.receiver.try_iter());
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

/// Whatever stands before a length is passed over, so one bad header does not spoil all that follow.
fn next_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|it| *it > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse::<u64>().ok();
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            let mut body = Vec::new();
            let read = input.take(length).read_to_end(&mut body).ok()?;
            return Some(body).filter(|_| read as u64 == length);
        }
    }
}

/// An editor's buffer may hold stray bytes or half a surrogate pair. Each becomes U+FFFD, since to
/// lose the edit would leave the server with another text than the editor's.
fn well_formed(body: &[u8]) -> String {
    const ESCAPE: usize = r"\uD800".len();
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let text = String::from_utf8_lossy(body);
    let (mut mended, mut rest) = (String::new(), &*text);
    while let Some(start) = rest.find('\\') {
        mended += &rest[..start];
        rest = &rest[start..];
        let (length, is_lone) = match (unit(rest), rest.get(ESCAPE..).and_then(unit)) {
            (Some(0xD800..0xDC00), Some(0xDC00..0xE000)) => (2 * ESCAPE, false),
            (Some(0xD800..0xE000), _) => (ESCAPE, true),
            _ => (1 + usize::from(rest.starts_with(r"\\")), false),
        };
        mended += if is_lone { "\u{fffd}" } else { &rest[..length] };
        rest = &rest[length..];
    }
    mended + rest
}

/// The answer to an unreadable message has a null id, which a [`Message`] cannot hold.
fn refuse(cause: &serde_json::Error) {
    let message = format!("this is no message of the protocol: {cause}");
    let error = json!({ "code": ErrorCode::ParseError as i32, "message": message });
    let text = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
    let mut output = io::stdout().lock();
    let _ = write!(output, "Content-Length: {}\r\n\r\n{text}", text.len()).and(output.flush());
}

#[test]
fn a_cancellation_counts_as_soon_as_it_has_arrived() {
    let (sender, receiver) = mpsc::channel();
    let waiting = VecDeque::new();
    let mut inbox = Inbox { receiver, waiting };
    let notice = lsp_server::Notification::new("$/cancelRequest".to_owned(), json!({ "id": 7 }));
    sender.send(notice.into()).unwrap();
    assert!(inbox.has_cancelled(&7.into()));
    assert!(!inbox.has_cancelled(&"7".to_owned().into()));
}

#[test]
fn only_what_is_no_character_is_replaced() {
    let sound = r#"é \ud83d\ude80 \\ud83d \u00e9 \" \"#;
    assert_eq!(well_formed(sound.as_bytes()), sound);
    assert_eq!(
        well_formed(b"\xFF \\ude80\\ud83d\\n"),
        "\u{fffd} \u{fffd}\u{fffd}\\n"
    );
}
