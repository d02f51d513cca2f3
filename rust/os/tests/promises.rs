//! What every platform must do.

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, Output};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, process, ptr};

use allocator_api2::vec::Vec as List;
use corosensei::Coroutine;
use jynx_os::scratch::Scratch;
use jynx_os::stack::{self, Region, Stack, UNIT_BYTES};
use jynx_os::write_watch::WriteWatch;
use jynx_os::{exit, libraries, memory, text, thread};

/// Runs the body in a process of its own, which it must end, and gives what that did.
fn alone(body: impl FnOnce()) -> Output {
    if env::var_os("JYNX_TEST_ALONE").is_some() {
        body();
        process::exit(0);
    }
    let test = std::thread::current().name().unwrap().to_owned();
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--exact", &test, "--nocapture"]);
    command.env("JYNX_TEST_ALONE", "").output().unwrap()
}

#[test]
fn scratch_memory_keeps_its_items_as_it_grows_and_goes_back_to_the_system() {
    let output = alone(|| {
        let before = memory::resident_bytes(std::process::id()).unwrap();
        let mut list = List::new_in(Scratch);
        (0..4_u64 << 20).for_each(|number| list.push(number));
        assert!(list.iter().copied().eq(0..4 << 20));
        assert!(memory::resident_bytes(std::process::id()).unwrap() > before + (24 << 20));
        drop(list);
        assert!(memory::resident_bytes(std::process::id()).unwrap() < before + (8 << 20));
    });
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn a_stack_is_whole_units_and_at_least_two() {
    let units = |bytes| Stack::new(bytes).unwrap().bounds().len() as f64 / UNIT_BYTES as f64;
    assert_eq!(
        [1, 2 * UNIT_BYTES, 2 * UNIT_BYTES + 1].map(units),
        [2.0, 2.0, 3.0]
    );
    assert!(Stack::new(usize::MAX).is_err());
}

#[test]
fn a_coroutine_runs_on_a_stack_and_a_thread_on_its_own() {
    let stack = Stack::new(4 * UNIT_BYTES).unwrap();
    assert!(stack.bounds().contains(&run_on(&stack, stack::pointer)));
    assert!(stack::own_bounds().unwrap().contains(&stack::pointer()));
}

/// Runs the body on the stack, and gives its result.
fn run_on<R: 'static>(stack: &Stack, body: impl FnOnce() -> R + 'static) -> R {
    // SAFETY: the stack outlives the coroutine, its only user.
    let region = unsafe { Region::new(stack.bounds()) };
    let mut coroutine = Coroutine::<(), (), _, _>::with_stack(region, |_, ()| body());
    coroutine.resume(()).as_return().unwrap()
}

/// Fills the stack down to an address.
fn descend(floor: usize) {
    let frame = black_box([7_u8; 1024]);
    if stack::pointer() > floor {
        descend(floor);
    }
    black_box(&frame);
}

#[test]
fn a_stack_grows_to_its_floor_and_returns_its_deep_pages_each_time() {
    let output = alone(|| {
        let stack = Stack::new(64 * UNIT_BYTES).unwrap();
        let floor = stack.bounds().start + UNIT_BYTES / 8;
        let before = memory::resident_bytes(std::process::id()).unwrap();
        for _ in 0..2 {
            run_on(&stack, move || descend(floor));
            assert!(memory::resident_bytes(std::process::id()).unwrap() > before + 60 * UNIT_BYTES);
            // SAFETY: nothing runs on it.
            unsafe { stack.return_deep_pages() };
            assert!(memory::resident_bytes(std::process::id()).unwrap() < before + 4 * UNIT_BYTES);
        }
    });
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn an_overflow_of_a_stack_faults() {
    let output = alone(|| {
        let stack = Stack::new(0).unwrap();
        let below = ptr::with_exposed_provenance_mut::<u8>(stack.bounds().start - 1);
        // SAFETY: the byte is the guard's, and so ends this process.
        unsafe { below.write_volatile(1) };
    });
    assert!(
        !output.status.success() && output.status.code() != Some(101),
        "{output:?}"
    );
}

#[test]
fn a_thread_runs_its_last_action_first_and_takes_none_while_it_ends() {
    let (report, reports) = mpsc::channel();
    let ident = std::thread::spawn(move || {
        assert!(!thread::is_ending());
        for name in ["first", "second"] {
            let report = report.clone();
            thread::at_end(move || {
                report
                    .send((name, thread::is_ending(), thread::ident()))
                    .unwrap();
                thread::at_end(move || report.send(("late", true, 0)).unwrap());
            });
        }
        thread::ident()
    });
    let ident = ident.join().unwrap();
    assert_ne!(ident, thread::ident());
    assert_eq!(
        Vec::from_iter(reports),
        [("second", true, ident), ("first", true, ident)]
    );
}

#[test]
fn exit_runs_the_first_step_while_threads_can_start() {
    let output = alone(|| {
        let first = || std::thread::spawn(|| eprint!("first")).join().unwrap();
        exit::limit_destructors(first, Duration::from_secs(30));
        // SAFETY: no other thread is exiting. This is how the JVM exits.
        unsafe { libc::exit(42) };
    });
    assert_eq!(
        (output.status.code(), &output.stderr[..]),
        (Some(42), &b"first"[..])
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_destructor_that_never_ends_does_not_change_the_exit() {
    unsafe extern "C" {
        fn atexit(handler: extern "C" fn()) -> i32;
    }
    extern "C" fn hang() {
        std::thread::sleep(Duration::from_secs(30));
        exit::without_destructors(1);
    }
    let output = alone(|| {
        // SAFETY: the handler does not unwind.
        unsafe { atexit(hang) };
        exit::limit_destructors(|| eprint!("first"), Duration::from_millis(10));
        process::exit(42);
    });
    assert_eq!(
        (output.status.code(), &output.stderr[..]),
        (Some(42), &b"first"[..])
    );
}

#[test]
fn a_missing_library_is_named_in_the_refusal() {
    let path = Path::new("no-such-folder/no-such-library");
    // SAFETY: there is no such library.
    let refusal = unsafe { libraries::open_python(path) }.unwrap_err();
    assert!(refusal.contains("no-such-library"), "{refusal}");
    assert!(!libraries::preload(path));
    assert_eq!(libraries::shared_symbol(c"Py_GetVersion"), None);
}

#[test]
fn a_wide_string_is_what_c_reads() {
    unsafe extern "C" {
        fn wcslen(text: *const text::WideChar) -> usize;
    }
    let wide = text::to_wide("pyé");
    assert_eq!(wide, [0x70, 0x79, 0xe9, 0]);
    // SAFETY: the string ends in NUL.
    assert_eq!(unsafe { wcslen(wide.as_ptr()) }, 3);
}

#[test]
fn a_watch_reports_the_part_that_was_written() {
    let page = memory::page_bytes();
    let mut pages = List::with_capacity_in(64 * page, Scratch);
    pages.resize(64 * page, 1_u8);
    let start = pages.as_mut_ptr();
    // SAFETY: the pages are the list's, have been written, and outlive the watch.
    let Some(watch) = (unsafe { WriteWatch::new(start.addr()..start.addr() + 64 * page, false) })
    else {
        return eprintln!("skipped: this system does not let memory be watched");
    };
    assert_eq!(watch.take_written().len(), 64);
    assert!(watch.is_untouched());
    // SAFETY: the byte is the list's.
    unsafe { start.add(5 * page + 3).write_volatile(2) };
    assert_eq!(
        watch.take_written(),
        Vec::from_iter(Some(5 * page..6 * page))
    );
}
