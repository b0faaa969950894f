//! The `sunstone` program.

fn main() -> std::process::ExitCode {
    sunstone::app().run()
}
