// Each thread has NEEDLES needles at a time, which take each step together, so that their loads overlap. They go through
// the samples in workgroup memory, then the index, and then halve a block of the items down to a leaf, which is one load.

var<workgroup> top_samples: array<Item, (1u << TOP)>;

// Whether the needle's bound lies after the item.
fn passes(needle: Item, item: Item) -> bool {
  if (UPPER) {
    return !precedes(needle, item);
  } else {
    return precedes(item, needle);
  }
}

fn through_top(needle: Item) -> u32 {
  var number = 1u;
  for (var depth = 0u; depth < TOP; depth++) { // unrolled
    number = 2u * number + u32(passes(needle, top_samples[number]));
  }
  return number;
}

fn through_node(needle: Item, number: u32) -> u32 {
  let samples = node_at(number, 0xffffffffu);
  var next = number << NODE;
  for (var j = 0u; j < NODE_SAMPLES; j++) { // unrolled
    next += u32(passes(needle, samples[j]));
  }
  return next;
}

fn through_leaf(needle: Item, position: u32, count: u32) -> u32 {
  let leaf = min(position, count - 1u) >> LEAF;
  let real = pb_low_bits(count - (leaf << LEAF));
  let items = leaf_at(leaf, real);
  var passed = 0u;
  for (var j = 0u; j < LEAF_ITEMS; j++) { // unrolled
    if (!GUARDED || (real & (1u << j)) != 0u) {
      passed |= select(0u, 1u << j, passes(needle, items[j]));
    }
  }
  return (leaf << LEAF) + countOneBits(passed & real);
}

fn bounds_of(needles: array<Item, NEEDLES>, count: u32) -> array<u32, NEEDLES> {
  var at: array<u32, NEEDLES>;
  for (var k = 0u; k < NEEDLES; k++) { // unrolled
    at[k] = through_top(needles[k]);
  }
  if (INDEXED) {
    for (var depth = TOP; depth < parameters.sample_bits; depth += NODE) {
      for (var k = 0u; k < NEEDLES; k++) { // unrolled
        at[k] = through_node(needles[k], at[k]);
      }
    }
  }
  let size = 1u << (parameters.bits - parameters.sample_bits);
  for (var k = 0u; k < NEEDLES; k++) { // unrolled
    at[k] = (at[k] - (1u << parameters.sample_bits)) * size;
  }
  for (var step = size >> 1u; step >= LEAF_ITEMS; step >>= 1u) {
    for (var k = 0u; k < NEEDLES; k++) { // unrolled
      at[k] += select(0u, step, passes(needles[k], item_at(at[k] + step - 1u, count)));
    }
  }
  for (var k = 0u; k < NEEDLES; k++) { // unrolled
    at[k] = through_leaf(needles[k], at[k], count);
  }
  return at;
}

@compute @workgroup_size(THREADS)
fn main(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let count = count_items();
  for (var number = thread + 1u; count > 0u && number < (1u << TOP); number += THREADS) {
    if (INDEXED) {
      top_samples[number] = samples_at(number, 1u)[0];
    } else {
      top_samples[number] = sample_of(number, count);
    }
  }
  workgroupBarrier();
  for (var first = (id.x - thread) * NEEDLES + thread; first < parameters.needles; first += grid.x * THREADS * NEEDLES) {
    var needles: array<Item, NEEDLES>;
    for (var k = 0u; k < NEEDLES; k++) { // unrolled
      // Past the end, a thread repeats its own first needle, since another's may be overwritten by now.
      let index = first + k * THREADS;
      needles[k] = needles_at(select(first, index, index < parameters.needles), 1u)[0];
    }
    var bounds = array<u32, NEEDLES>();
    if (count > 0u) {
      bounds = bounds_of(needles, count);
    }
    for (var k = 0u; k < NEEDLES; k++) { // unrolled
      let index = first + k * THREADS;
      if (index < parameters.needles) {
        if (CONTINUES) {
          bounds[k] += earlier_at(index, 1u)[0];
        }
        store(index, bounds[k]);
      }
    }
  }
}
