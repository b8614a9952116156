//! `gamelang lsp`: the Language Server Protocol over standard input and output.
//!
//! The answers come from [`gamelang::ide`]. One thread works through the messages in their order,
//! and compiles only when none is waiting, so versions that are already stale are skipped.

mod built_in;
mod capabilities;
mod diagnostics;
mod kinds;
mod membership;
mod positions;
mod requests;
mod transport;
mod uri;
mod workspace;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{LogMessage, PublishDiagnostics};
use lsp_types::{LogMessageParams, MessageType};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Failure;
use capabilities::Client;
use diagnostics::Published;
use transport::{Inbox, send};
use workspace::Workspace;

/// How often an idle server looks at the disk. Not every editor would say what has changed there.
const LOOK_AGAIN: Duration = Duration::from_secs(1);

/// Serves until the editor says `exit` or goes away.
pub fn run() -> Result<(), Failure> {
    let mut inbox = Inbox::from_standard_input();
    let mut server = Server::default();
    loop {
        if inbox.is_empty() {
            server.publish();
        }
        match inbox.next(LOOK_AGAIN) {
            Ok(None | Some(Message::Response(_))) => {}
            Ok(Some(Message::Request(request))) => {
                let id = request.id.clone();
                let answer = match inbox.has_cancelled(&id) {
                    true => Err(Refusal(ErrorCode::RequestCanceled, "cancelled".to_owned())),
                    false => guarded(|| server.answer(request)),
                };
                send(match answer {
                    Ok(result) => Response::new_ok(id, result),
                    Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
                });
            }
            Ok(Some(Message::Notification(notice))) if notice.method != "exit" => {
                log_refusal(guarded(|| server.hear(notice)));
            }
            _ if server.is_shut_down => return Ok(()),
            _ => {
                return Err(Failure::Error(
                    "the editor left without `shutdown`".to_owned(),
                ));
            }
        }
    }
}

#[derive(Default)]
struct Server {
    /// There once the editor has said `initialize`.
    client: Option<Client>,
    is_shut_down: bool,
    workspace: Workspace,
    published: Published,
}

/// Why a message could not be acted on.
#[derive(Debug)]
struct Refusal(ErrorCode, String);

impl Server {
    fn answer(&mut self, request: Request) -> Result<Value, Refusal> {
        let refuse = |code, message: &str| Err(Refusal(code, message.to_owned()));
        match (request.method.as_str(), self.client) {
            _ if self.is_shut_down => refuse(ErrorCode::InvalidRequest, "the server has shut down"),
            ("initialize", None) => {
                let client = self.client.insert(Client::new(&request.params));
                Ok(client.greeting())
            }
            ("initialize", _) => refuse(ErrorCode::InvalidRequest, "`initialize` comes only once"),
            (_, None) => refuse(ErrorCode::ServerNotInitialized, "`initialize` comes first"),
            ("shutdown", _) => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            (method, Some(client)) => {
                self.workspace.refresh();
                requests::answer(&self.workspace, client, method, request.params)
            }
        }
    }

    fn hear(&mut self, notice: Notification) -> Result<(), Refusal> {
        let (Some(client), workspace) = (self.client, &mut self.workspace) else {
            return Ok(());
        };
        match notice.method.as_str() {
            "textDocument/didOpen" => workspace.open(parameters(notice.params)?),
            "textDocument/didChange" => {
                workspace.change(parameters(notice.params)?, client.encoding)?;
            }
            "textDocument/didClose" => workspace.close(&parameters(notice.params)?),
            // Any message leads to a look at the disk, which is all that a save calls for.
            _ => {}
        }
        Ok(())
    }

    fn publish(&mut self) {
        let Some(client) = self.client.filter(|_| !self.is_shut_down) else {
            return;
        };
        log_refusal(guarded(|| {
            if self.workspace.take_news() {
                for update in self.published.update(&self.workspace, client) {
                    notify::<PublishDiagnostics>(update);
                }
            }
            Ok(())
        }));
    }
}

impl Refusal {
    fn invalid(message: impl Into<String>) -> Self {
        Self(ErrorCode::InvalidParams, message.into())
    }

    fn failed(message: String) -> Self {
        Self(ErrorCode::RequestFailed, message)
    }
}

fn parameters<T: DeserializeOwned>(mut value: Value) -> Result<T, Refusal> {
    if let Some(Value::String(written)) = value.pointer_mut("/textDocument/uri") {
        *written = uri::escaped(written);
    }
    serde_json::from_value(value)
        .map_err(|cause| Refusal::invalid(format!("bad parameters: {cause}")))
}

/// A bug costs one answer, and not the session. Its message has gone to standard error.
fn guarded<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        let message = "a bug in gamelang; its standard error says more";
        Err(Refusal(ErrorCode::InternalError, message.to_owned()))
    })
}

fn log_refusal(outcome: Result<(), Refusal>) {
    if let Err(Refusal(_, message)) = outcome {
        let typ = MessageType::ERROR;
        notify::<LogMessage>(LogMessageParams { typ, message });
    }
}

fn notify<N: lsp_types::notification::Notification>(parameters: N::Params) {
    send(Notification::new(N::METHOD.to_owned(), parameters));
}

#[test]
fn a_panic_becomes_an_error() {
    let outcome = guarded::<()>(|| panic!("on purpose"));
    assert!(matches!(outcome, Err(Refusal(ErrorCode::InternalError, _))));
}
