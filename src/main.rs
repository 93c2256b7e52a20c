fn main() -> std::process::ExitCode {
    webmint::main()
}
