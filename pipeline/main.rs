fn main() -> std::process::ExitCode {
    benchtex::main()
}
