fn main() {
    gamelang_build::Builder::new("../../gamelang/cli/templates/common/game")
        .deny_warnings(true)
        .compile();
}
