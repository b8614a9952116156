fn main() {
    gamelang_build::compile("castle.gl");
}
