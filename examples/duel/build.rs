fn main() {
    gamelang_build::compile("game");
    gamelang_build::compile("tests/duel/probe.gl");
    gamelang_build::compile("tests/duel/party.gl");
}
