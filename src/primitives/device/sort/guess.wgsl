// The proof that guessed ranks have given a stable order.

// What it found. An order of the two zeros cannot be proved from keys, since they tie.
const DISORDER = 1u;
const ZERO = 2u;
const NEGATIVE_ZERO = 4u;
var<workgroup> findings: atomic<u32>;

fn is_proved(found: u32) -> bool {
  return (found & DISORDER) == 0u && found != (ZERO | NEGATIVE_ZERO);
}

fn report(found: u32) {
  if (found != 0u) {
    atomicOr(&findings, found);
  }
}

// Keys of one word that are sorted alone, on all their bits, need only be in order on the bits so far.
fn prove_by_keys(window: u32) {
  let unsorted = 24u - parameters.shift;
  var found = 0u;
  for (var r = 0u; r < ROUNDS; r++) { // unrolled
    let place = place_of(window, r);
    let key = keys_sorted[r];
    var next = key;
    next[0] = atomicLoad(&stage[r * THREADS + thread + 1u]);
    found |= u32(((ordered(key)[0] << unsorted) > (ordered(next)[0] << unsorted)) & (place + 1u < in_tile));
    found |= select(0u, select(NEGATIVE_ZERO, ZERO, key[0] == 0u), FLOAT & is_zero(key) & (place < in_tile));
  }
  report(found);
}

// Otherwise the items' indices in the tile go through the stage too. Within a digit's run they must rise.
fn prove_by_indices(window: u32) {
  var found = 0u;
  for (var r = 0u; r < ROUNDS; r++) { // unrolled
    let place = place_of(window, r);
    let falls = atomicLoad(&stage[r * THREADS + thread]) > atomicLoad(&stage[r * THREADS + thread + 1u]);
    found |= u32(falls & (place + 1u < run_of(sorted_digit(window, r)).y));
  }
  report(found);
}
