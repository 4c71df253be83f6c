// States that need no clear, which would cost a small input a third of its time. The buffer has two halves: a dispatch
// uses the clean one, and cleans the other for the next. Word 0 names the clean half in its top bit, and counts the
// workgroups that have asked. The last to ask flips it, so this holds in whatever order calls are submitted.
const HALF_WORDS = RECYCLED_TILES * STATE_STRIDE;

var<workgroup> clean_half: u32;

fn first_state() -> u32 {
  return HEADER_WORDS + clean_half * HALF_WORDS;
}

// Every workgroup calls this once, and passes a barrier before it uses a state.
fn open_states() {
  if (thread == 0u) {
    let ticket = atomicAdd(&states[0], 1u);
    clean_half = ticket >> 31u;
    if ((ticket & 0x7fffffffu) == parameters.tiles - 1u) {
      atomicStore(&states[0], ~ticket & 0x80000000u);
    }
  }
}

// Every workgroup calls this once too, after that barrier.
fn close_states(tile: u32) {
  let first = HEADER_WORDS + (1u - clean_half) * HALF_WORDS;
  for (var state = tile + thread * parameters.tiles; state < RECYCLED_TILES; state += THREADS * parameters.tiles) {
    for (var word = 0u; word < STATE_WORDS * DIGITS; word++) {
      atomicStore(&states[first + state * STATE_STRIDE + word], 0u);
    }
  }
}
