//! Sockets for GGRS.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use fastrand::Rng;
use gamelang_runtime::netplay::Address;
use gamelang_runtime::netplay::ggrs::{Message, NonBlockingSocket};

/// A UDP socket on one address. GGRS's own always listens on every IPv4 interface.
pub struct Udp(UdpSocket);

/// Makes any socket worse: it drops some of what is sent, and sends the rest late and out of order.
pub struct Lossy<S, A> {
    socket: S,
    delay: Duration,
    loss_percent: u8,
    random: Rng,
    /// By when they are due, and then by their number.
    waiting: BTreeMap<(Instant, u64), (Message, A)>,
    sent: u64,
}

impl Udp {
    pub fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(Self(socket))
    }
}

impl NonBlockingSocket<SocketAddr> for Udp {
    fn send_to(&mut self, message: &Message, address: &SocketAddr) {
        // A packet that cannot be sent is one more lost packet, and GGRS sends it again.
        if let Ok(bytes) = postcard::to_allocvec(message) {
            _ = self.0.send_to(&bytes, address);
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        let (mut messages, mut buffer) = (Vec::new(), [0; 4096]);
        loop {
            match self.0.recv_from(&mut buffer) {
                Ok((length, sender)) => {
                    let message = postcard::from_bytes(&buffer[..length]).ok();
                    messages.extend(message.map(|message| (sender, message)));
                }
                // Windows says so when an earlier packet found nobody listening.
                Err(error) if error.kind() == ErrorKind::ConnectionReset => {}
                Err(_) => return messages,
            }
        }
    }
}

impl<S: NonBlockingSocket<A>, A: Address> Lossy<S, A> {
    /// Each packet waits from three to five quarters of `delay`.
    pub fn new(socket: S, delay: Duration, loss_percent: u8, seed: u64) -> Self {
        Self {
            socket,
            delay,
            loss_percent,
            random: Rng::with_seed(seed),
            waiting: BTreeMap::new(),
            sent: 0,
        }
    }

    fn send_what_is_due(&mut self) {
        while let Some(first) = self.waiting.first_entry()
            && first.key().0 <= Instant::now()
        {
            let (message, address) = first.remove();
            self.socket.send_to(&message, &address);
        }
    }
}

impl<S: NonBlockingSocket<A>, A: Address> NonBlockingSocket<A> for Lossy<S, A> {
    fn send_to(&mut self, message: &Message, address: &A) {
        if self.random.u8(..100) >= self.loss_percent {
            let due = Instant::now() + self.delay.mul_f32(0.75 + self.random.f32() / 2.0);
            let packet = (message.clone(), address.clone());
            self.waiting.insert((due, self.sent), packet);
            self.sent += 1;
        }
        self.send_what_is_due();
    }

    fn receive_all_messages(&mut self) -> Vec<(A, Message)> {
        self.send_what_is_due();
        self.socket.receive_all_messages()
    }
}
