// Kernel 1: search: index

struct pb_Parameters { bits: u32, sample_bits: u32, p2: u32, p3: u32, count: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<u32>;
@group(0) @binding(1) var<storage, read_write> pb_chunk1: array<u32>;
fn pb_span2_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span3_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk1[index] = u32(value); } }


// Without the bit below the highest, no rounding reaches the next exponent.
fn pb_highest_bit(word: u32) -> u32 {
  return (bitcast<u32>(f32(word & ~(word >> 1u))) >> 23u) - 127u;
}

// Each thread copies a sample to the index.

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
  let number = id.y * grid.x * THREADS + id.x;
  let count = count_items();
  let depth = pb_highest_bit(number);
  let is_kept = depth < TOP || (depth > TOP && (depth - TOP) % NODE == 0u);
  if (count > 0u && number > 0u && depth <= parameters.sample_bits && is_kept) {
    store(number, sample_of(number, count));
  }
}

// A search takes the items for 2^bits, of which those past the end repeat the last. It walks a tree of samples that is
// numbered as a heap: 2^depth + i stands for the i-th of 2^depth equal blocks of the items.
// - In the TOP first depths, a number's sample is the last item of its block's first half.
// - Then the index has every NODE-th depth, down to `sample_bits`. There a number's sample is its block's last item, so
//   that one load gives the samples of the 2^NODE blocks within the block above.

fn item_at(index: u32, count: u32) -> u32 {
  return items_at(min(index, count - 1u), 1u)[0];
}

fn sample_of(number: u32, count: u32) -> u32 {
  let depth = pb_highest_bit(number);
  let size = 1u << (parameters.bits - depth);
  return item_at((number - (1u << depth)) * size + (size >> u32(depth < TOP)) - 1u, count);
}

fn store(index: u32, value: u32) {
  let v0 = value;
  if ((1u & 1u) != 0u) {
    var value = u32((bitcast<u32>(v0)));
    pb_span3_store4((parameters.p3 * 4u) + index * 1u + 0u, value);
  }
}
const THREADS = 256u;
const TOP = 10u;
const NODE = 2u;
fn items_at(pack: u32, real: u32) -> array<u32, 1> {
  let v0 = bitcast<u32>(pb_span2_load4((parameters.p2 * 4u) + pack * 1u + 0u));
  return array<u32, 1>(v0);
}
fn count_items() -> u32 { return parameters.count; }

// Kernel 2: search

struct pb_Parameters { needles: u32, bits: u32, sample_bits: u32, p3: u32, p4: u32, count: u32, p6: u32, p7: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<vec4u>;
@group(0) @binding(1) var<storage, read> pb_chunk1: array<vec4u>;
@group(0) @binding(2) var<storage, read> pb_chunk2: array<u32>;
@group(0) @binding(3) var<storage, read_write> pb_chunk3: array<u32>;
fn pb_span3_load4(unit: u32) -> u32 { let index = unit / 4u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)][unit % 4u]; }
fn pb_span3_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span6_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk2[min(index, arrayLength(&pb_chunk2) - 1u)]; }
fn pb_span7_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk3[index] = u32(value); } }
fn pb_span4_load4(unit: u32) -> u32 { let index = unit / 4u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)][unit % 4u]; }
fn pb_span4_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }


// A word with its lowest `count` bits set.
fn pb_low_bits(count: u32) -> u32 {
  return select((1u << count) - 1u, 0xffffffffu, count >= 32u);
}


fn pb_u32_less(a: u32, b: u32) -> bool { return a < b; }
// Each thread has NEEDLES needles at a time, which take each step together, so that their loads overlap. They go through
// the samples in workgroup memory, then the index, and then halve a block of the items down to a leaf, which is one load.

var<workgroup> top_samples: array<u32, (1u << TOP)>;

// Whether the needle's bound lies after the item.
fn passes(needle: u32, item: u32) -> bool {
  {
    return precedes(item, needle);
  }
}

fn through_top(needle: u32) -> u32 {
  var number = 1u;
  { const depth = 0u;
    number = 2u * number + u32(passes(needle, top_samples[number]));
  }
{ const depth = 1u;
    number = 2u * number + u32(passes(needle, top_samples[number]));
  }
{ const depth = 2u;
    number = 2u * number + u32(passes(needle, top_samples[number]));
  }
{ const depth = 3u;
    number = 2u * number + u32(passes(needle, top_samples[number]));
  }
{ const depth = 4u;
    number = 2u * number + u32(passes(needle, top_samples[number]));
  }
{ const depth = 5u;
    number = 2u * number + u32(passes(needle, top_samples[number]));
  }
{ const depth = 6u;
    number = 2u * number + u32(passes(needle, top_samples[number]));
  }
{ const depth = 7u;
    number = 2u * number + u32(passes(needle, top_samples[number]));
  }
{ const depth = 8u;
    number = 2u * number + u32(passes(needle, top_samples[number]));
  }
{ const depth = 9u;
    number = 2u * number + u32(passes(needle, top_samples[number]));
  }
  return number;
}

fn through_node(needle: u32, number: u32) -> u32 {
  let samples = node_at(number, 0xffffffffu);
  var next = number << NODE;
  { const j = 0u;
    next += u32(passes(needle, samples[j]));
  }
{ const j = 1u;
    next += u32(passes(needle, samples[j]));
  }
{ const j = 2u;
    next += u32(passes(needle, samples[j]));
  }
  return next;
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
  return (leaf << LEAF) + countOneBits(passed & real);
}

fn bounds_of(needles: array<u32, NEEDLES>, count: u32) -> array<u32, NEEDLES> {
  var at: array<u32, NEEDLES>;
  { const k = 0u;
    at[k] = through_top(needles[k]);
  }
{ const k = 1u;
    at[k] = through_top(needles[k]);
  }
  if (INDEXED) {
    for (var depth = TOP; depth < parameters.sample_bits; depth += NODE) {
      { const k = 0u;
        at[k] = through_node(needles[k], at[k]);
      }
{ const k = 1u;
        at[k] = through_node(needles[k], at[k]);
      }
    }
  }
  let size = 1u << (parameters.bits - parameters.sample_bits);
  { const k = 0u;
    at[k] = (at[k] - (1u << parameters.sample_bits)) * size;
  }
{ const k = 1u;
    at[k] = (at[k] - (1u << parameters.sample_bits)) * size;
  }
  for (var step = size >> 1u; step >= LEAF_ITEMS; step >>= 1u) {
    { const k = 0u;
      at[k] += select(0u, step, passes(needles[k], item_at(at[k] + step - 1u, count)));
    }
{ const k = 1u;
      at[k] += select(0u, step, passes(needles[k], item_at(at[k] + step - 1u, count)));
    }
  }
  { const k = 0u;
    at[k] = through_leaf(needles[k], at[k], count);
  }
{ const k = 1u;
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
    {
      top_samples[number] = samples_at(number, 1u)[0];
    }
  }
  workgroupBarrier();
  for (var first = (id.x - thread) * NEEDLES + thread; first < parameters.needles; first += grid.x * THREADS * NEEDLES) {
    var needles: array<u32, NEEDLES>;
    { const k = 0u;
      // Past the end, a thread repeats its own first needle, since another's may be overwritten by now.
      let index = first + k * THREADS;
      needles[k] = needles_at(select(first, index, index < parameters.needles), 1u)[0];
    }
{ const k = 1u;
      // Past the end, a thread repeats its own first needle, since another's may be overwritten by now.
      let index = first + k * THREADS;
      needles[k] = needles_at(select(first, index, index < parameters.needles), 1u)[0];
    }
    var bounds = array<u32, NEEDLES>();
    if (count > 0u) {
      bounds = bounds_of(needles, count);
    }
    { const k = 0u;
      let index = first + k * THREADS;
      if (index < parameters.needles) {
        
        store(index, bounds[k]);
      }
    }
{ const k = 1u;
      let index = first + k * THREADS;
      if (index < parameters.needles) {
        
        store(index, bounds[k]);
      }
    }
  }
}

const NEEDLES = 2u;
const TOP = 10u;
const LEAF = 2u;
const LEAF_ITEMS = 4u;
const INDEXED = true;
const GUARDED = false;
// A search takes the items for 2^bits, of which those past the end repeat the last. It walks a tree of samples that is
// numbered as a heap: 2^depth + i stands for the i-th of 2^depth equal blocks of the items.
// - In the TOP first depths, a number's sample is the last item of its block's first half.
// - Then the index has every NODE-th depth, down to `sample_bits`. There a number's sample is its block's last item, so
//   that one load gives the samples of the 2^NODE blocks within the block above.

fn item_at(index: u32, count: u32) -> u32 {
  return items_at(min(index, count - 1u), 1u)[0];
}

fn precedes(a: u32, b: u32) -> bool { return pb_u32_less(a, b); }
fn leaf_at(pack: u32, real: u32) -> array<u32, 4> {
  let v0 = bitcast<u32>(pb_span3_load16((parameters.p3 * 1u) + pack * 1u + 0u)[0]);
  let v1 = bitcast<u32>(pb_span3_load16((parameters.p3 * 1u) + pack * 1u + 0u)[1]);
  let v2 = bitcast<u32>(pb_span3_load16((parameters.p3 * 1u) + pack * 1u + 0u)[2]);
  let v3 = bitcast<u32>(pb_span3_load16((parameters.p3 * 1u) + pack * 1u + 0u)[3]);
  return array<u32, 4>(v0,v1,v2,v3);
}
fn needles_at(pack: u32, real: u32) -> array<u32, 1> {
  let v0 = bitcast<u32>(pb_span6_load4((parameters.p6 * 1u) + pack * 1u + 0u));
  return array<u32, 1>(v0);
}
fn store(index: u32, value: u32) {
  let v0 = value;
  if ((1u & 1u) != 0u) {
    var value = u32((bitcast<u32>(v0)));
    pb_span7_store4((parameters.p7 * 1u) + index * 1u + 0u, value);
  }
}
fn samples_at(pack: u32, real: u32) -> array<u32, 1> {
  let v0 = bitcast<u32>(pb_span4_load4((parameters.p4 * 4u) + pack * 1u + 0u));
  return array<u32, 1>(v0);
}
fn node_at(pack: u32, real: u32) -> array<u32, 4> {
  let v0 = bitcast<u32>(pb_span4_load16((parameters.p4 * 1u) + pack * 1u + 0u)[0]);
  let v1 = bitcast<u32>(pb_span4_load16((parameters.p4 * 1u) + pack * 1u + 0u)[1]);
  let v2 = bitcast<u32>(pb_span4_load16((parameters.p4 * 1u) + pack * 1u + 0u)[2]);
  let v3 = bitcast<u32>(pb_span4_load16((parameters.p4 * 1u) + pack * 1u + 0u)[3]);
  return array<u32, 4>(v0,v1,v2,v3);
}
const THREADS = 256u;
const NODE = 2u;
fn items_at(pack: u32, real: u32) -> array<u32, 1> {
  let v0 = bitcast<u32>(pb_span3_load4((parameters.p3 * 4u) + pack * 1u + 0u));
  return array<u32, 1>(v0);
}
fn count_items() -> u32 { return parameters.count; }
