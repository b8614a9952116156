//! Ten times the work allocates about ten times the memory, on both back ends. A collection that
//! was copied or built again in each round would make that a hundred times. Scripts allocate nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering};

use gamelang::source::Sources;
use gamelang_runtime::__private::World;
use gamelang_runtime::Game;
use gamelang_vm::Script;

gamelang_runtime::include_program!(mod chores);
gamelang_runtime::include_program!(mod patrol);

const SOURCE: &str = include_str!("../cases/host/chores.gl");

static ALLOCATED: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct Counting;

// SAFETY: it hands each request on to the system's allocator, unchanged.
#[expect(unsafe_code, reason = "an allocator has no safe interface")]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATED.fetch_add(layout.size(), Ordering::Relaxed);
        // SAFETY: the caller has promised the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: it came from `System.alloc`.
        unsafe { System.dealloc(memory, layout) }
    }
}

/// The chores that grow too fast. `step` runs a tick and counts the game's faults.
fn too_costly(mut step: impl FnMut() -> u64) -> Vec<String> {
    let chores = SOURCE.lines().filter(|line| line.starts_with("fn chore"));
    let found = chores.filter_map(|chore| {
        let [small, large] = [(); 2].map(|()| {
            let before = ALLOCATED.load(Ordering::Relaxed);
            assert_eq!(step(), 0, "{chore}");
            ALLOCATED.load(Ordering::Relaxed) - before
        });
        // Up to twice as much is unused capacity.
        (large > 25 * small).then(|| format!("{chore}: {small} bytes, then {large}"))
    });
    found.collect()
}

/// One test, since the count is that of all threads.
#[test]
fn allocations_stay_in_proportion() {
    no_chore_is_quadratic();
    running_scripts_allocate_nothing();
}

fn running_scripts_allocate_nothing() {
    let mut game = Game::<patrol::Program>::new(0);
    game.set_thread_limit(1);
    (1..4).for_each(|way| game.raise(patrol::Muster { count: 30, way }));
    let [_, later] = [(); 2].map(|()| {
        let before = ALLOCATED.load(Ordering::Relaxed);
        (0..250).for_each(|_| game.step());
        ALLOCATED.load(Ordering::Relaxed) - before
    });
    assert_eq!((later, game.fault_count()), (0, 0));
}

fn no_chore_is_quadratic() {
    let mut native = Game::<chores::Program>::new(0);
    let mut sources = Sources::new();
    sources.add("chores.gl", SOURCE);
    let program = gamelang::compile(&sources).program.unwrap();
    let mut vm = Script::new(program.bytecode(&sources)).start(World::new(), 0);
    // The first tick's own allocations would hide those of a chore.
    native.step();
    vm.step();
    let natively = too_costly(|| {
        native.step();
        native.fault_count()
    });
    let on_the_vm = too_costly(|| {
        vm.step();
        vm.fault_count()
    });
    assert_eq!([natively, on_the_vm], [[""; 0]; 2]);
    assert!(native.resource::<chores::Desk>().is_done);
    assert_eq!(native.checksum(), vm.checksum());
}
