// A build makes millions of small allocations on several threads, which the system's allocator is slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Freed memory goes back to the system after this long. After the default second, one stage's leavings add to the next.
const PURGE_DELAY_MS: std::ffi::c_long = 20;

fn main() -> std::process::ExitCode {
    // SAFETY: it takes any value, and no other thread runs yet.
    unsafe { libmimalloc_sys::mi_option_set(libmimalloc_sys::mi_option_purge_delay, PURGE_DELAY_MS) };
    benchtex::main()
}
