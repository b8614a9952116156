//! `duel` processes, on loopback only.

use std::io::{BufRead, BufReader, Read};
use std::net::UdpSocket;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

#[test]
fn two_processes_on_a_bad_network_end_on_one_checksum() {
    let flags = "--ticks 600 --seed 4 --delay 60 --loss 15 --timeout 30";
    let [one, other] = start_both([flags; 2]).map(|duel| {
        let (code, text) = duel.finish();
        assert_eq!(code, Some(0), "{text}");
        let line = text.lines().next().unwrap();
        let (shared, rollbacks) = line.split_once(" rollbacks=").unwrap();
        assert!(rollbacks.parse::<u32>().unwrap() > 5, "{line}");
        shared.to_owned()
    });
    assert_eq!(one, other);
    assert!(
        one.starts_with("duel: tick=600 checksum=") && one.ends_with("faults=0"),
        "{one}"
    );
}

#[test]
fn different_seeds_are_out_of_sync() {
    let duels = start_both(["--ticks 600 --seed 1", "--ticks 600 --seed 2"]);
    let [(one, first), (other, second)] = duels.map(Duel::finish);
    assert_eq!([one, other], [Some(1); 2]);
    // The first to notice may leave before the other does.
    let text = first + &second;
    assert!(
        text.contains("out of sync at tick 10:") && text.contains("--seed"),
        "{text}"
    );
}

#[test]
fn a_peer_who_leaves_is_reported() {
    let [mut stayer, leaver] = start_both(["--ticks 6000 --timeout 2"; 2]);
    let mut line = String::new();
    let mut messages = BufReader::new(stayer.0.stderr.as_mut().unwrap());
    messages.read_line(&mut line).unwrap();
    assert!(line.starts_with("duel: playing with 127.0.0.1:"), "{line}");
    drop(leaver);
    stayer.fails(1, "left after tick");
}

#[test]
fn a_peer_who_never_comes_is_reported() {
    let (_silent, peer) = port();
    let listen = port().1;
    let message = format!("nobody answered at {peer} within 1 s");
    Duel::start(1, &listen, &peer, "--ticks 9 --wait 1").fails(1, &message);
}

#[test]
fn bad_addresses_are_refused() {
    let [(_first, taken), (_second, peer)] = [port(), port()];
    let start = |listen: &str, peer: &str| Duel::start(1, listen, peer, "--ticks 9 --wait 1");
    start(&taken, &peer).fails(1, &format!("cannot listen on {taken}: the port is in use"));
    start(&taken, &taken).fails(1, "is not another player's address");
    start("127.0.0.1", &peer).fails(2, "expected an IP address and a port");
    start(&taken, "127.0.0.1:0").fails(2, "the port must be from 1 to 65535");
}

/// A port of our own, which is free once the socket is dropped.
fn port() -> (UdpSocket, String) {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = socket.local_addr().unwrap().to_string();
    (socket, address)
}

fn start_both(flags: [&str; 2]) -> [Duel; 2] {
    let [one, other] = [port(), port()].map(|(_, address)| address);
    [
        Duel::start(1, &one, &other, flags[0]),
        Duel::start(2, &other, &one, flags[1]),
    ]
}

/// A process that does not outlive its test.
struct Duel(Child);

impl Duel {
    fn start(player: u8, listen: &str, peer: &str, flags: &str) -> Self {
        let child = Command::new(env!("CARGO_BIN_EXE_duel"))
            .args(["--headless", "--player", &player.to_string()])
            .args(["--listen", listen, "--peer", peer])
            .args(flags.split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        Self(child.unwrap())
    }

    /// The exit code, and the output followed by the messages.
    fn finish(mut self) -> (Option<i32>, String) {
        let began = Instant::now();
        while self.0.try_wait().unwrap().is_none() {
            assert!(began.elapsed() < Duration::from_secs(120), "it did not end");
            std::thread::sleep(Duration::from_millis(50));
        }
        let (output, messages) = (self.0.stdout.take().unwrap(), self.0.stderr.take().unwrap());
        let mut text = String::new();
        output.chain(messages).read_to_string(&mut text).unwrap();
        (self.0.wait().unwrap().code(), text)
    }

    fn fails(self, code: i32, message: &str) {
        let (found, text) = self.finish();
        assert!(
            found == Some(code) && text.contains(message),
            "{found:?}: {text}"
        );
    }
}

impl Drop for Duel {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
