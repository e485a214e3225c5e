//! The `noughts` program.

/// A batch of saves frees hundreds of blocks at once, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    noughts::cli::run()
}
