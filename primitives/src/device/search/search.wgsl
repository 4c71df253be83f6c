// A needle goes through the samples in workgroup memory, then the index, and then halves a block of the items down to a
// leaf, which is one load. Where the needles are sorted, each tile of them takes its own samples, of the items between its
// first and its last. A thread has one needle at a time: with more, they push each other's nodes out of the caches.

const SAMPLES = 1u << TOP;

// In the order of a heap, which spreads each step over the banks. The first is the item before them all.
var<workgroup> samples: array<Item, SAMPLES>;
var<workgroup> index_depth: u32;
var<workgroup> tile_ends: array<u32, 2>;

// Whether the needle's bound lies after the item.
fn passes(needle: Item, item: Item) -> bool {
  if (UPPER) {
    return !precedes(needle, item);
  } else {
    return precedes(item, needle);
  }
}

fn keep_sample(rank: u32, sample: Item) {
  samples[((SAMPLES + rank) >> pb_lowest_bit(SAMPLES + rank)) >> 1u] = sample;
}

struct Blocks {
  start: u32,
  size: u32,
}

fn sample_items(thread: u32, blocks: Blocks, end: u32) {
  var loaded: array<Item, ROUNDS>;
  for (var k = 0u; k < ROUNDS; k++) { // unrolled
    loaded[k] = item_before(blocks.start + (k * THREADS + thread) * blocks.size, end);
  }
  for (var k = 0u; k < ROUNDS; k++) { // unrolled
    if (k * THREADS + thread < SAMPLES) {
      keep_sample(k * THREADS + thread, loaded[k]);
    }
  }
}

fn through_samples(needle: Item) -> u32 {
  var slot = 1u;
  for (var depth = 0u; depth < TOP; depth++) { // unrolled
    slot = 2u * slot + u32(passes(needle, samples[slot]));
  }
  return slot - SAMPLES;
}

// From a block of the level above `first_depth` to one at `last_depth`.
fn through_index(needle: Item, above: u32, first_depth: u32, last_depth: u32) -> u32 {
  var block = above;
  for (var depth = first_depth; depth <= last_depth; depth += NODE) {
    let node = node_at((level_start(depth) >> NODE) + block, 0xffffffffu);
    block <<= NODE;
    for (var j = 0u; j < NODE_SAMPLES; j++) { // unrolled
      block += u32(passes(needle, node[j]));
    }
    block = min(block, (1u << depth) - 1u);
  }
  return block;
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

// Any samples would give right results, since a needle beyond them starts again from the root.
fn sample_tile(thread: u32, first: u32, last: u32, count: u32) -> Blocks {
  let size = 1u << (parameters.bits - parameters.shallow);
  if (count > 0u && thread < 2u) {
    let needle = needles_at(select(first, last, thread == 1u), 1u)[0];
    tile_ends[thread] = through_index(needle, 0u, parameters.root, parameters.shallow) * size;
  }
  workgroupBarrier();
  let start = tile_ends[0];
  let end = max(start, tile_ends[1]) + size;
  let fitting = 2u << pb_highest_bit(((end - start) >> TOP) | 1u);
  let sampled = Blocks(start, clamp(fitting, LEAF_ITEMS, 1u << (parameters.bits - TOP)));
  if (count > 0u) {
    sample_items(thread, sampled, min(end, count));
  }
  workgroupBarrier();
  return sampled;
}

fn bound_of(needle: Item, sampled: Blocks, last_depth: u32, count: u32) -> u32 {
  var block = through_samples(needle);
  var blocks = sampled;
  if (INDEXED) {
    var known = parameters.top;
    var is_found = false;
    if (last_depth < parameters.deep) {
      known = 0u;
      is_found = (block < SAMPLES - 1u) & ((sampled.start == 0u) | passes(needle, samples[0]));
    }
    if (!is_found) {
      let next = select(known + NODE, parameters.root, known == 0u);
      block = through_index(needle, min(block, (1u << known) - 1u), next, last_depth);
      blocks = Blocks(0u, 1u << (parameters.bits - last_depth));
    }
  }
  var position = blocks.start + block * blocks.size;
  for (var step = blocks.size >> 1u; step >= LEAF_ITEMS; step >>= 1u) {
    position += select(0u, step, passes(needle, item_before(position + step, count)));
  }
  return through_leaf(needle, position, count);
}

@compute @workgroup_size(THREADS)
fn main(
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let count = count_items();
  var sampled = Blocks(0u, 1u << (parameters.bits - TOP));
  var last_depth = 0u;
  if (INDEXED) {
    if (thread == 0u) {
      index_depth = depth_at(0u, 1u)[0];
    }
    last_depth = workgroupUniformLoad(&index_depth);
    for (var rank = thread; last_depth == parameters.deep && rank < SAMPLES; rank += THREADS) {
      keep_sample(rank, samples_at(level_start(parameters.top) + clamp(rank, 1u, 1u << parameters.top) - 1u, 1u)[0]);
    }
  } else if (count > 0u) {
    sample_items(thread, sampled, count);
  }
  workgroupBarrier();

  for (var first = workgroup.x * parameters.tile; first < parameters.needles; first += grid.x * parameters.tile) {
    let end = min(first + parameters.tile, parameters.needles);
    // Each needle is loaded a round early.
    var next = needles_at(first + thread, u32(first + thread < end))[0];
    if (INDEXED && last_depth < parameters.deep) {
      sampled = sample_tile(thread, first, end - 1u, count);
    }
    for (var index = first + thread; index < end; index += THREADS) {
      let needle = next;
      next = needles_at(select(index, index + THREADS, index + THREADS < end), 1u)[0];
      var bound = 0u;
      if (count > 0u) {
        bound = bound_of(needle, sampled, last_depth, count);
      }
      if (CONTINUES) {
        bound += earlier_at(index, 1u)[0];
      }
      store(index, bound);
    }
  }
}
