//! What users have from each release: a program, its host and their files. None of it is ever edited.

#![allow(clippy::into_iter_on_ref, reason = "the host is never edited")]

use gamelang_runtime::bevy_ecs::{self, prelude::*};

#[derive(Resource, Default)]
pub struct Radio(Vec<String>);

impl Radio {
    pub fn say(&mut self, line: &str) {
        self.0.push(line.to_owned());
    }
}

pub fn drift(x: f32) -> f32 {
    x * 0.5
}

mod native {
    gamelang_runtime::include_program!(mod outpost);
    include!("../../released/0.1.0/host.rs");
}

mod live {
    gamelang_runtime::include_program!(mod outpost_live);
    use outpost_live as outpost;
    include!("../../released/0.1.0/host.rs");
}

/// Each sample of a released format, and each file above, with a hash of its bytes.
#[rustfmt::skip]
const FROZEN: &[(&str, u32)] = &[
    ("docs/samples/relay-v1.recording", 0x5485_bba5),
    ("gamelang/cli/tests/integration/guard.recording", 0x2c89_524a),
    ("gamelang/cli/tests/integration/guard.save", 0x1616_f54e),
    ("runtime/src/input/tests/bindings-v1.toml", 0x2958_55db),
    ("spec/cases/saves/census.save", 0x6f15_8aee),
    ("spec/cases/saves/quest.save", 0xbbb0_1b62),
    ("spec/released/0.1.0/host.rs", 0x5331_8f23),
    ("spec/released/0.1.0/outpost.gl", 0x5e94_32f5),
    ("spec/released/0.1.0/outpost.recording", 0x73d4_ba89),
    ("spec/released/0.1.0/outpost.save", 0x9e8c_0d00),
    ("spec/released/0.1.0/outpost.toml", 0xf054_aa77),
];

#[test]
fn no_released_file_has_been_edited() {
    for (path, hash) in FROZEN {
        let bytes = std::fs::read(format!("../{path}")).unwrap();
        // A checkout may have changed the line ends of a text.
        let bytes = bytes.into_iter().filter(|byte| *byte != b'\r');
        let absorb = |hash: u32, byte| hash.wrapping_mul(31).wrapping_add(u32::from(byte));
        assert_eq!(bytes.fold(0, absorb), *hash, "{path}");
    }
}
