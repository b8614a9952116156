fn main() {
    gamelang_build::compile("game");
}
