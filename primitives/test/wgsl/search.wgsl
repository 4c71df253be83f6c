// Kernel 1: search: index

struct pb_Parameters { needles: u32, bits: u32, root: u32, top: u32, shallow: u32, deep: u32, p6: u32, p7: u32, p8: u32, p9: u32, count: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<u32>;
@group(0) @binding(1) var<storage, read> pb_chunk1: array<u32>;
@group(0) @binding(2) var<storage, read_write> pb_chunk2: array<u32>;
fn pb_span8_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk2[index] = u32(value); } }
fn pb_span9_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk2[index] = u32(value); } }
fn pb_span6_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span7_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }


// Without the bit below the highest, no rounding reaches the next exponent.
fn pb_highest_bit(word: u32) -> u32 {
  return (bitcast<u32>(f32(word & ~(word >> 1u))) >> 23u) - 127u;
}


fn pb_u32_less(a: u32, b: u32) -> bool { return a < b; }
// Copies the samples to the index. Needles that look sorted need only its first levels.

const PROBES = 32u;

var<workgroup> disorder: atomic<u32>;

@compute @workgroup_size(THREADS)
fn main(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let probed = thread * (parameters.needles / PROBES);
  if (thread < PROBES && probed + 1u < parameters.needles) {
    if (precedes(needles_at(probed + 1u, 1u)[0], needles_at(probed, 1u)[0])) {
      atomicStore(&disorder, 1u);
    }
  }
  workgroupBarrier();
  let last_depth = select(parameters.deep, parameters.shallow, atomicLoad(&disorder) == 0u);
  if (id.x == 0u) {
    store_depth(0u, last_depth);
  }
  let count = count_items();
  for (var slot = id.x + (1u << NODE); count > 0u && slot < 2u * level_start(last_depth); slot += grid.x * THREADS) {
    let level = pb_highest_bit(slot);
    let depth = select(level, parameters.root, level == NODE);
    if ((depth - parameters.root) % NODE == 0u) {
      let blocks = min(slot - (1u << level) + 1u, 1u << depth);
      store(slot, item_before(blocks << (parameters.bits - depth), count));
    }
  }
}

// A search takes the items for 2^bits, of which those past the end repeat the last. At a depth d they form 2^d equal
// blocks, and a block's sample is its last item. The index has the samples of every NODE-th depth from `root` on, so that
// one load, a node, gives those of all blocks within a block of the level above. It ends at `deep`, or for
// sorted needles at `shallow`, and its first word says which. `top` is its last level that fits workgroup memory.

// The last item before `position`, among those before `end`.
fn item_before(position: u32, end: u32) -> u32 {
  return items_at(min(position - 1u, end - 1u), 1u)[0];
}

// The root is padded to a whole node.
fn level_start(depth: u32) -> u32 {
  return 1u << max(depth, NODE);
}

fn store(index: u32, value: u32) {
  let v0 = value;
  if ((1u & 1u) != 0u) {
    var value = u32((bitcast<u32>(v0)));
    pb_span8_store4((parameters.p8 * 4u) + index * 1u + 0u, value);
  }
}
fn store_depth(index: u32, value: u32) {
  let v0 = value;
  if ((1u & 1u) != 0u) {
    var value = u32((bitcast<u32>(v0)));
    pb_span9_store4((parameters.p9 * 4u) + index * 1u + 0u, value);
  }
}
const THREADS = 256u;
const NODE = 3u;
fn precedes(a: u32, b: u32) -> bool { return pb_u32_less(a, b); }
fn items_at(pack: u32, real: u32) -> array<u32, 1> {
  let v0 = bitcast<u32>(pb_span6_load4((parameters.p6 * 4u) + pack * 1u + 0u));
  return array<u32, 1>(v0);
}
fn needles_at(pack: u32, real: u32) -> array<u32, 1> {
  let v0 = bitcast<u32>(pb_span7_load4((parameters.p7 * 1u) + pack * 1u + 0u));
  return array<u32, 1>(v0);
}
fn count_items() -> u32 { return parameters.count; }

// Kernel 2: search

struct pb_Parameters { tile: u32, needles: u32, bits: u32, root: u32, top: u32, shallow: u32, deep: u32, p7: u32, p8: u32, p9: u32, p10: u32, count: u32, p12: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<vec4u>;
@group(0) @binding(1) var<storage, read> pb_chunk1: array<u32>;
@group(0) @binding(2) var<storage, read> pb_chunk2: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> pb_chunk3: array<u32>;
fn pb_span7_load4(unit: u32) -> u32 { let index = unit / 4u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)][unit % 4u]; }
fn pb_span7_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span8_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }
fn pb_span12_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk3[index] = u32(value); } }
fn pb_span9_load4(unit: u32) -> u32 { let index = unit / 4u; return pb_chunk2[min(index, arrayLength(&pb_chunk2) - 1u)][unit % 4u]; }
fn pb_span9_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk2[min(index, arrayLength(&pb_chunk2) - 1u)]; }
fn pb_span10_load4(unit: u32) -> u32 { let index = unit / 4u; return pb_chunk2[min(index, arrayLength(&pb_chunk2) - 1u)][unit % 4u]; }


// A word with its lowest `count` bits set.
fn pb_low_bits(count: u32) -> u32 {
  return select((1u << count) - 1u, 0xffffffffu, count >= 32u);
}

// The places of the lowest and the highest bit of a word that is not zero. Dawn spells WGSL's own out in some twenty
// instructions.
fn pb_lowest_bit(word: u32) -> u32 {
  return countOneBits((word - 1u) & ~word);
}

// Without the bit below the highest, no rounding reaches the next exponent.
fn pb_highest_bit(word: u32) -> u32 {
  return (bitcast<u32>(f32(word & ~(word >> 1u))) >> 23u) - 127u;
}


fn pb_u32_less(a: u32, b: u32) -> bool { return a < b; }
// A needle goes through the samples in workgroup memory, then the index, and then halves a block of the items down to a
// leaf, which is one load. Where the needles are sorted, each tile of them takes its own samples, of the items between its
// first and its last. A thread has one needle at a time: with more, they push each other's nodes out of the caches.

const SAMPLES = 1u << TOP;

// In the order of a heap, which spreads each step over the banks. The first is the item before them all.
var<workgroup> samples: array<u32, SAMPLES>;
var<workgroup> index_depth: u32;
var<workgroup> tile_ends: array<u32, 2>;

// Whether the needle's bound lies after the item.
fn passes(needle: u32, item: u32) -> bool {
  {
    return precedes(item, needle);
  }
}

fn keep_sample(rank: u32, sample: u32) {
  samples[((SAMPLES + rank) >> pb_lowest_bit(SAMPLES + rank)) >> 1u] = sample;
}

struct Blocks {
  start: u32,
  size: u32,
}

fn sample_items(thread: u32, blocks: Blocks, end: u32) {
  var loaded: array<u32, ROUNDS>;
  { const k = 0u;
    loaded[k] = item_before(blocks.start + (k * THREADS + thread) * blocks.size, end);
  }
{ const k = 1u;
    loaded[k] = item_before(blocks.start + (k * THREADS + thread) * blocks.size, end);
  }
{ const k = 2u;
    loaded[k] = item_before(blocks.start + (k * THREADS + thread) * blocks.size, end);
  }
{ const k = 3u;
    loaded[k] = item_before(blocks.start + (k * THREADS + thread) * blocks.size, end);
  }
  { const k = 0u;
    if (k * THREADS + thread < SAMPLES) {
      keep_sample(k * THREADS + thread, loaded[k]);
    }
  }
{ const k = 1u;
    if (k * THREADS + thread < SAMPLES) {
      keep_sample(k * THREADS + thread, loaded[k]);
    }
  }
{ const k = 2u;
    if (k * THREADS + thread < SAMPLES) {
      keep_sample(k * THREADS + thread, loaded[k]);
    }
  }
{ const k = 3u;
    if (k * THREADS + thread < SAMPLES) {
      keep_sample(k * THREADS + thread, loaded[k]);
    }
  }
}

fn through_samples(needle: u32) -> u32 {
  var slot = 1u;
  { const depth = 0u;
    slot = 2u * slot + u32(passes(needle, samples[slot]));
  }
{ const depth = 1u;
    slot = 2u * slot + u32(passes(needle, samples[slot]));
  }
{ const depth = 2u;
    slot = 2u * slot + u32(passes(needle, samples[slot]));
  }
{ const depth = 3u;
    slot = 2u * slot + u32(passes(needle, samples[slot]));
  }
{ const depth = 4u;
    slot = 2u * slot + u32(passes(needle, samples[slot]));
  }
{ const depth = 5u;
    slot = 2u * slot + u32(passes(needle, samples[slot]));
  }
{ const depth = 6u;
    slot = 2u * slot + u32(passes(needle, samples[slot]));
  }
{ const depth = 7u;
    slot = 2u * slot + u32(passes(needle, samples[slot]));
  }
{ const depth = 8u;
    slot = 2u * slot + u32(passes(needle, samples[slot]));
  }
{ const depth = 9u;
    slot = 2u * slot + u32(passes(needle, samples[slot]));
  }
  return slot - SAMPLES;
}

// From a block of the level above `first_depth` to one at `last_depth`.
fn through_index(needle: u32, above: u32, first_depth: u32, last_depth: u32) -> u32 {
  var block = above;
  for (var depth = first_depth; depth <= last_depth; depth += NODE) {
    let node = node_at((level_start(depth) >> NODE) + block, 0xffffffffu);
    block <<= NODE;
    { const j = 0u;
      block += u32(passes(needle, node[j]));
    }
{ const j = 1u;
      block += u32(passes(needle, node[j]));
    }
{ const j = 2u;
      block += u32(passes(needle, node[j]));
    }
{ const j = 3u;
      block += u32(passes(needle, node[j]));
    }
{ const j = 4u;
      block += u32(passes(needle, node[j]));
    }
{ const j = 5u;
      block += u32(passes(needle, node[j]));
    }
{ const j = 6u;
      block += u32(passes(needle, node[j]));
    }
    block = min(block, (1u << depth) - 1u);
  }
  return block;
}

fn through_leaf(needle: u32, position: u32, count: u32) -> u32 {
  let leaf = min(position, count - 1u) >> LEAF;
  let real = pb_low_bits(count - (leaf << LEAF));
  let items = leaf_at(leaf, real);
  var passed = 0u;
  { const j = 0u;
    if (!GUARDED || (real & (1u << j)) != 0u) {
      passed |= select(0u, 1u << j, passes(needle, items[j]));
    }
  }
{ const j = 1u;
    if (!GUARDED || (real & (1u << j)) != 0u) {
      passed |= select(0u, 1u << j, passes(needle, items[j]));
    }
  }
{ const j = 2u;
    if (!GUARDED || (real & (1u << j)) != 0u) {
      passed |= select(0u, 1u << j, passes(needle, items[j]));
    }
  }
{ const j = 3u;
    if (!GUARDED || (real & (1u << j)) != 0u) {
      passed |= select(0u, 1u << j, passes(needle, items[j]));
    }
  }
{ const j = 4u;
    if (!GUARDED || (real & (1u << j)) != 0u) {
      passed |= select(0u, 1u << j, passes(needle, items[j]));
    }
  }
{ const j = 5u;
    if (!GUARDED || (real & (1u << j)) != 0u) {
      passed |= select(0u, 1u << j, passes(needle, items[j]));
    }
  }
{ const j = 6u;
    if (!GUARDED || (real & (1u << j)) != 0u) {
      passed |= select(0u, 1u << j, passes(needle, items[j]));
    }
  }
{ const j = 7u;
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

fn bound_of(needle: u32, sampled: Blocks, last_depth: u32, count: u32) -> u32 {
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
  {
    if (thread == 0u) {
      index_depth = depth_at(0u, 1u)[0];
    }
    last_depth = workgroupUniformLoad(&index_depth);
    for (var rank = thread; last_depth == parameters.deep && rank < SAMPLES; rank += THREADS) {
      keep_sample(rank, samples_at(level_start(parameters.top) + clamp(rank, 1u, 1u << parameters.top) - 1u, 1u)[0]);
    }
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
      
      store(index, bound);
    }
  }
}

const TOP = 10u;
const ROUNDS = 4u;
const LEAF = 3u;
const LEAF_ITEMS = 8u;
const INDEXED = true;
const GUARDED = false;
// A search takes the items for 2^bits, of which those past the end repeat the last. At a depth d they form 2^d equal
// blocks, and a block's sample is its last item. The index has the samples of every NODE-th depth from `root` on, so that
// one load, a node, gives those of all blocks within a block of the level above. It ends at `deep`, or for
// sorted needles at `shallow`, and its first word says which. `top` is its last level that fits workgroup memory.

// The last item before `position`, among those before `end`.
fn item_before(position: u32, end: u32) -> u32 {
  return items_at(min(position - 1u, end - 1u), 1u)[0];
}

// The root is padded to a whole node.
fn level_start(depth: u32) -> u32 {
  return 1u << max(depth, NODE);
}

fn leaf_at(pack: u32, real: u32) -> array<u32, 8> {
  let v0 = bitcast<u32>(pb_span7_load16((parameters.p7 * 1u) + pack * 2u + 0u)[0]);
  let v1 = bitcast<u32>(pb_span7_load16((parameters.p7 * 1u) + pack * 2u + 0u)[1]);
  let v2 = bitcast<u32>(pb_span7_load16((parameters.p7 * 1u) + pack * 2u + 0u)[2]);
  let v3 = bitcast<u32>(pb_span7_load16((parameters.p7 * 1u) + pack * 2u + 0u)[3]);
  let v4 = bitcast<u32>(pb_span7_load16((parameters.p7 * 1u) + pack * 2u + 1u)[0]);
  let v5 = bitcast<u32>(pb_span7_load16((parameters.p7 * 1u) + pack * 2u + 1u)[1]);
  let v6 = bitcast<u32>(pb_span7_load16((parameters.p7 * 1u) + pack * 2u + 1u)[2]);
  let v7 = bitcast<u32>(pb_span7_load16((parameters.p7 * 1u) + pack * 2u + 1u)[3]);
  return array<u32, 8>(v0,v1,v2,v3,v4,v5,v6,v7);
}
fn store(index: u32, value: u32) {
  let v0 = value;
  if ((1u & 1u) != 0u) {
    var value = u32((bitcast<u32>(v0)));
    pb_span12_store4((parameters.p12 * 1u) + index * 1u + 0u, value);
  }
}
fn samples_at(pack: u32, real: u32) -> array<u32, 1> {
  let v0 = bitcast<u32>(pb_span9_load4((parameters.p9 * 4u) + pack * 1u + 0u));
  return array<u32, 1>(v0);
}
fn node_at(pack: u32, real: u32) -> array<u32, 8> {
  let v0 = bitcast<u32>(pb_span9_load16((parameters.p9 * 1u) + pack * 2u + 0u)[0]);
  let v1 = bitcast<u32>(pb_span9_load16((parameters.p9 * 1u) + pack * 2u + 0u)[1]);
  let v2 = bitcast<u32>(pb_span9_load16((parameters.p9 * 1u) + pack * 2u + 0u)[2]);
  let v3 = bitcast<u32>(pb_span9_load16((parameters.p9 * 1u) + pack * 2u + 0u)[3]);
  let v4 = bitcast<u32>(pb_span9_load16((parameters.p9 * 1u) + pack * 2u + 1u)[0]);
  let v5 = bitcast<u32>(pb_span9_load16((parameters.p9 * 1u) + pack * 2u + 1u)[1]);
  let v6 = bitcast<u32>(pb_span9_load16((parameters.p9 * 1u) + pack * 2u + 1u)[2]);
  let v7 = bitcast<u32>(pb_span9_load16((parameters.p9 * 1u) + pack * 2u + 1u)[3]);
  return array<u32, 8>(v0,v1,v2,v3,v4,v5,v6,v7);
}
fn depth_at(pack: u32, real: u32) -> array<u32, 1> {
  let v0 = bitcast<u32>(pb_span10_load4((parameters.p10 * 4u) + pack * 1u + 0u));
  return array<u32, 1>(v0);
}
const THREADS = 256u;
const NODE = 3u;
fn precedes(a: u32, b: u32) -> bool { return pb_u32_less(a, b); }
fn items_at(pack: u32, real: u32) -> array<u32, 1> {
  let v0 = bitcast<u32>(pb_span7_load4((parameters.p7 * 4u) + pack * 1u + 0u));
  return array<u32, 1>(v0);
}
fn needles_at(pack: u32, real: u32) -> array<u32, 1> {
  let v0 = bitcast<u32>(pb_span8_load4((parameters.p8 * 1u) + pack * 1u + 0u));
  return array<u32, 1>(v0);
}
fn count_items() -> u32 { return parameters.count; }
