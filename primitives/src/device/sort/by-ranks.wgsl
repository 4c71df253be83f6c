// Sorts a short range in one dispatch, whatever the width of its keys. A workgroup orders a few items of its own. It
// then counts how many of all other items fall into each gap between those, which tells where they belong.
const LEVELS = 6u;
const SLOTS = 1u << LEVELS;
// The last slot has a key that precedes none.
const OWN = SLOTS - 1u;
// The threads that share a slot each look at so many others.
const TURNS = SLOTS * SLOTS / THREADS;

var<workgroup> unsorted: array<Key, SLOTS>;
var<workgroup> sorted: array<Key, SLOTS>;
var<workgroup> gaps: array<atomic<u32>, SLOTS>;
// For each own item: those that precede it, first among the own and then among all.
var<workgroup> ranks: array<atomic<u32>, SLOTS>;

// The bits that count, in the order of the sort. An item that is not real gets the last key.
fn form_of(item: u32, real: bool) -> Key {
  var form = ordered(keys_load(item, real));
  for (var w = 0u; w < KEY_WORDS; w++) { // unrolled
    let counted = pb_low_bits(END_BIT - min(END_BIT, 32u * w)) & ~pb_low_bits(FIRST_BIT - min(FIRST_BIT, 32u * w));
    form[w] = select(0xffffffffu, form[w] ^ parameters.invert, real) & counted;
  }
  return form;
}

fn precedes(a: Key, b: Key, is_earlier: bool) -> bool {
  var below = is_earlier;
  for (var w = 0u; w < KEY_WORDS; w++) { // unrolled
    below = (a[w] < b[w]) | ((a[w] == b[w]) & below);
  }
  return below;
}

fn work(workgroup: u32) {
  let count = count_items();
  let first = workgroup * OWN;
  let slot = thread % SLOTS;
  let is_real = (slot < OWN) & (first + slot < count);
  let key = form_of(first + slot, is_real);
  if (thread < SLOTS) {
    unsorted[slot] = key;
  }
  workgroupBarrier();
  var earlier = 0u;
  for (var turn = 0u; turn < TURNS; turn++) {
    let other = thread / SLOTS * TURNS + turn;
    earlier += u32(precedes(unsorted[other], key, other < slot));
  }
  atomicAdd(&ranks[slot], earlier);
  workgroupBarrier();
  let rank = atomicLoad(&ranks[slot]);
  if (thread < SLOTS) {
    sorted[rank] = key;
  }
  workgroupBarrier();

  for (var start = thread; start < count; start += BATCH * THREADS) {
    var keys: array<Key, BATCH>;
    var found: array<u32, BATCH>;
    for (var k = 0u; k < BATCH; k++) { // unrolled
      // Dawn zeroes it only in the first turn of the loop.
      found[k] = 0u;
      keys[k] = form_of(min(start + k * THREADS, count - 1u), true);
    }
    for (var level = 0u; level < LEVELS; level++) {
      let step = SLOTS >> (level + 1u);
      for (var k = 0u; k < BATCH; k++) { // unrolled
        found[k] += select(0u, step, precedes(sorted[found[k] + step - 1u], keys[k], first < start + k * THREADS));
      }
    }
    for (var k = 0u; k < BATCH; k++) { // unrolled
      if ((start + k * THREADS < count) & (start + k * THREADS - first >= OWN)) {
        atomicAdd(&gaps[found[k]], 1u);
      }
    }
  }
  workgroupBarrier();

  earlier = 0u;
  for (var turn = 0u; turn < TURNS; turn++) {
    let gap = thread / SLOTS * TURNS + turn;
    earlier += select(0u, atomicLoad(&gaps[gap]), gap <= rank);
  }
  atomicAdd(&ranks[slot], earlier);
  workgroupBarrier();
  if (is_real & (thread < SLOTS)) {
    move_item(first + slot, atomicLoad(&ranks[slot]));
  }
}
