// Kernel 1: topK: filter

struct pb_Parameters { first_workgroup: u32, rows: u32, length: u32, flip: u32, row_length: u32, distance: u32, groups: u32, spans: u32, span: u32, kept: u32, stride: u32, p11: u32, count: u32, p13: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<u32>;
@group(0) @binding(1) var<storage, read_write> pb_chunk1: array<vec2u>;
fn pb_span11_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span13_store8(unit: u32, value: vec2u) { { let index = unit * 1u + 0u; pb_chunk1[index] = vec2u(value[0],value[1]); } }
fn pb_span13_load8(unit: u32) -> vec2u { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }
// Does what tiles.wgsl does, for a small k and spans of any length. The threads form `parameters.groups` groups, and at
// least k entries reach the k-th best of their bests. Few more do, as a rule, so those are listed and ranked.

var<workgroup> bests: array<vec2u, THREADS>;
var<workgroup> listed: array<vec2u, ROOM>;
var<workgroup> ranks: array<atomic<u32>, ROOM>;
var<workgroup> bound: vec2u;
var<workgroup> passed: atomic<u32>;

// Leaves the number of better entries for each of the first `count` in the list. Several threads share each entry.
fn rank_listed(count: u32) {
  let some = max(count, 1u);
  let sharers = THREADS / some;
  let entry = listed[thread % some];
  var rank = 0u;
  let start = select(count, thread / some * AT_ONCE, thread / some < sharers);
  for (var first = start; first < count; first += sharers * AT_ONCE) {
    { const k = 0u;
      rank += u32(slot_precedes(first + k < count, listed[min(first, ROOM - AT_ONCE) + k], entry));
    }
{ const k = 1u;
      rank += u32(slot_precedes(first + k < count, listed[min(first, ROOM - AT_ONCE) + k], entry));
    }
{ const k = 2u;
      rank += u32(slot_precedes(first + k < count, listed[min(first, ROOM - AT_ONCE) + k], entry));
    }
{ const k = 3u;
      rank += u32(slot_precedes(first + k < count, listed[min(first, ROOM - AT_ONCE) + k], entry));
    }
{ const k = 4u;
      rank += u32(slot_precedes(first + k < count, listed[min(first, ROOM - AT_ONCE) + k], entry));
    }
{ const k = 5u;
      rank += u32(slot_precedes(first + k < count, listed[min(first, ROOM - AT_ONCE) + k], entry));
    }
{ const k = 6u;
      rank += u32(slot_precedes(first + k < count, listed[min(first, ROOM - AT_ONCE) + k], entry));
    }
{ const k = 7u;
      rank += u32(slot_precedes(first + k < count, listed[min(first, ROOM - AT_ONCE) + k], entry));
    }
  }
  if (rank > 0u) {
    atomicAdd(&ranks[thread % some], rank);
  }
  workgroupBarrier();
}

fn work(workgroup: u32) {
  open_rows();
  let row = (parameters.first_workgroup + workgroup) / parameters.spans;
  let span = (parameters.first_workgroup + workgroup) % parameters.spans;
  let begin = span * parameters.span;
  let end = min(begin + parameters.span, parameters.length);

  var best = vec2u();
  for (var first = begin + thread; first < end; first += THREADS * ITEMS) {
    let loaded = entries_at(row, first, end);
    { const k = 0u;
      best = either(best, loaded[k], slot_precedes(true, loaded[k], best));
    }
{ const k = 1u;
      best = either(best, loaded[k], slot_precedes(true, loaded[k], best));
    }
{ const k = 2u;
      best = either(best, loaded[k], slot_precedes(true, loaded[k], best));
    }
{ const k = 3u;
      best = either(best, loaded[k], slot_precedes(true, loaded[k], best));
    }
  }
  bests[thread] = best;
  workgroupBarrier();
  var count = parameters.groups;
  if (thread < count) {
    var of_group = best;
    for (var other = thread + count; other < THREADS; other += count) {
      of_group = either(of_group, bests[other], slot_precedes(true, bests[other], of_group));
    }
    listed[thread] = of_group;
  }
  workgroupBarrier();

  // If more pass than the list holds, the next round lists one in 2^shift of them, whose k-th best is a higher bound.
  var shift = 0u;
  var is_complete = false;
  loop {
    rank_listed(count);
    let own = either(vec2u(), listed[thread % ROOM], thread < count);
    var rank = thread;
    if (thread < count) {
      rank = atomicLoad(&ranks[thread]);
      atomicStore(&ranks[thread], 0u);
    }
    if (is_complete) {
      if (rank < min(parameters.kept, end - begin)) {
        put(row * parameters.stride + span * parameters.kept + rank, own);
      }
      break;
    }
    if (rank + 1u == parameters.kept && own[0] != 0u) {
      bound = own;
    }
    if (thread == 0u) {
      atomicStore(&passed, 0u);
    }
    workgroupBarrier();
    let least = bound;
    for (var first = select(end, begin + thread, reaches(best, least)); first < end; first += THREADS * ITEMS) {
      let loaded = entries_at(row, first, end);
      { const k = 0u;
        if (reaches(loaded[k], least)) {
          let number = atomicAdd(&passed, 1u);
          if ((number & ~((ROOM - 1u) << shift)) == 0u) {
            listed[number >> shift] = loaded[k];
          }
        }
      }
{ const k = 1u;
        if (reaches(loaded[k], least)) {
          let number = atomicAdd(&passed, 1u);
          if ((number & ~((ROOM - 1u) << shift)) == 0u) {
            listed[number >> shift] = loaded[k];
          }
        }
      }
{ const k = 2u;
        if (reaches(loaded[k], least)) {
          let number = atomicAdd(&passed, 1u);
          if ((number & ~((ROOM - 1u) << shift)) == 0u) {
            listed[number >> shift] = loaded[k];
          }
        }
      }
{ const k = 3u;
        if (reaches(loaded[k], least)) {
          let number = atomicAdd(&passed, 1u);
          if ((number & ~((ROOM - 1u) << shift)) == 0u) {
            listed[number >> shift] = loaded[k];
          }
        }
      }
    }
    let total = uniform_passed();
    count = (total + (1u << shift) - 1u) >> shift;
    is_complete = count <= ROOM && shift == 0u;
    if (count <= ROOM) {
      shift = 0u;
    } else {
      shift = firstLeadingBit((total - 1u) / ROOM) + 1u;
      count = 0u;
    }
  }
}

const KEY_WORDS = 1u;
const ITEMS = 4u;
const ROOM = 256u;
const AT_ONCE = 8u;
var<workgroup> plain_passed: u32;
fn uniform_passed() -> u32 {
  workgroupBarrier();
  if (thread == 0u) { plain_passed = atomicLoad(&passed); }
  return workgroupUniformLoad(&plain_passed);
}
// An entry is an item as one unsigned integer, with its low word first. The greater of two is the better, no two items
// have the same, and zero stands for no item. The high words are the key's ordered form, inverted if the least keys are
// wanted. The low word has twice the item's distance from its row's end, plus one for a negative zero.

fn slot_precedes(real: bool, a: vec2u, b: vec2u) -> bool {
  var above = false;
  { const w = 0u;
    above = (a[w] > b[w]) | ((a[w] == b[w]) & above);
  }
{ const w = 1u;
    above = (a[w] > b[w]) | ((a[w] == b[w]) & above);
  }
  return real & above;
}

fn reaches(entry: vec2u, bound: vec2u) -> bool {
  return (entry[0] != 0u) & !slot_precedes(true, bound, entry);
}

fn entry_of(key: array<u32, KEY_WORDS>, distance: u32) -> vec2u {
  let form = ordered(key);
  var entry: vec2u;
  var other_bits = (key[KEY_WORDS - 1u] ^ SIGN) & (SIGN | (SIGN - 1u));
  { const w = 0u;
    entry[w + 1u] = form[w] ^ parameters.flip;
    other_bits |= select(0u, key[w], w + 1u < KEY_WORDS);
  }
  entry[0] = 2u * distance + u32(FLOAT & (other_bits == 0u));
  return entry;
}

// Reads rows of `parameters.length` entries. They are stored ones, or those of the input's items, or those of the
// items in some blocks of the input. A stored entry then names each block by its first item.

var<private> available: u32;

fn open_rows() {
  if (OF_INPUT) {
    available = count_items();
  }
}

fn entry_at(row: u32, column: u32, wanted: bool) -> vec2u {
  var real = wanted;
  var entry: vec2u;
  {
    var at = column;
    
    let position = row * parameters.row_length + at;
    real &= position < available;
    entry = entry_of(keys_at(position, u32(real))[0], parameters.distance - at);
  }
  return either(vec2u(), entry, real);
}

// A thread's entries of a tile, which lie THREADS apart.
fn entries_at(row: u32, first: u32, end: u32) -> array<vec2u, ITEMS> {
  var loaded: array<vec2u, ITEMS>;
  { const k = 0u;
    loaded[k] = entry_at(row, first + k * THREADS, first + k * THREADS < end);
  }
{ const k = 1u;
    loaded[k] = entry_at(row, first + k * THREADS, first + k * THREADS < end);
  }
{ const k = 2u;
    loaded[k] = entry_at(row, first + k * THREADS, first + k * THREADS < end);
  }
{ const k = 3u;
    loaded[k] = entry_at(row, first + k * THREADS, first + k * THREADS < end);
  }
  return loaded;
}

fn keys_at(pack: u32, real: u32) -> array<array<u32, KEY_WORDS>, 1> {

  return array(array<u32, KEY_WORDS>(pb_span11_load4((parameters.p11 * 1u) + pack * 1u + 0u) >> 0u));
}

fn put(position: u32, entry: vec2u) {
  let v0 = entry[0];
  let v1 = entry[1];
  if ((3u & 3u) != 0u) {
    var value = vec2u((bitcast<u32>(v0)),(bitcast<u32>(v1)));
    if ((3u & 3u) != 3u) {
      let mask = vec2u((select(0u, 4294967295u, (3u & 1u) != 0u)),(select(0u, 4294967295u, (3u & 2u) != 0u)));
      value = (value & mask) | (pb_span13_load8((parameters.p13 * 2u) + position * 1u + 0u) & ~mask);
    }
    pb_span13_store8((parameters.p13 * 2u) + position * 1u + 0u, value);
  }
}

fn either(a: vec2u, b: vec2u, takes_b: bool) -> vec2u { return vec2u(select(a[0], b[0], takes_b),select(a[1], b[1], takes_b)); }


// The entry point sets these, and then calls the algorithm's `work(workgroup)`.
var<private> thread: u32;
var<private> group: u32;
var<private> lane: u32;



const SIGN = 1u << ((KEY_BITS - 1u) % 32u);

// An unsigned integer that orders as the key does. The two zeros have one form. Bits above the key's are dropped.
fn ordered(key: array<u32, KEY_WORDS>) -> array<u32, KEY_WORDS> {
  var top = key[KEY_WORDS - 1u] << (32u * KEY_WORDS - KEY_BITS);
  { const w = 0u;
    top |= u32((w + 1u < KEY_WORDS) & (key[w] != 0u));
  }
  var form = key;
  
  form[KEY_WORDS - 1u] &= SIGN | (SIGN - 1u);
  return form;
}

const OF_INPUT = true;
fn count_items() -> u32 { return parameters.count; }
const THREADS = 1024u;
const LANES = 32u;
@compute @workgroup_size(THREADS) fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  thread = index;
  group = index / LANES;
  lane = index % LANES;
  work(workgroup.x);
}
const KEY_BITS = 32u;
const FLOAT = false;

// Kernel 2: topK: filter

struct pb_Parameters { first_workgroup: u32, rows: u32, length: u32, flip: u32, whole: u32, groups: u32, spans: u32, span: u32, kept: u32, stride: u32, p10: u32, p11: u32, p12: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<vec2u>;
@group(0) @binding(1) var<storage, read_write> pb_chunk1: array<u32>;
@group(0) @binding(2) var<storage, read_write> pb_chunk2: array<u32>;
fn pb_span10_load8(unit: u32) -> vec2u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span11_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk1[index] = u32(value); } }
fn pb_span12_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk2[index] = u32(value); } }
// Does what tiles.wgsl does, for a small k and spans of any length. The threads form `parameters.groups` groups, and at
// least k entries reach the k-th best of their bests. Few more do, as a rule, so those are listed and ranked.

var<workgroup> bests: array<vec2u, THREADS>;
var<workgroup> listed: array<vec2u, ROOM>;
var<workgroup> ranks: array<atomic<u32>, ROOM>;
var<workgroup> bound: vec2u;
var<workgroup> passed: atomic<u32>;

// Leaves the number of better entries for each of the first `count` in the list. Several threads share each entry.
fn rank_listed(count: u32) {
  let some = max(count, 1u);
  let sharers = THREADS / some;
  let entry = listed[thread % some];
  var rank = 0u;
  let start = select(count, thread / some * AT_ONCE, thread / some < sharers);
  for (var first = start; first < count; first += sharers * AT_ONCE) {
    { const k = 0u;
      rank += u32(slot_precedes(first + k < count, listed[min(first, ROOM - AT_ONCE) + k], entry));
    }
{ const k = 1u;
      rank += u32(slot_precedes(first + k < count, listed[min(first, ROOM - AT_ONCE) + k], entry));
    }
{ const k = 2u;
      rank += u32(slot_precedes(first + k < count, listed[min(first, ROOM - AT_ONCE) + k], entry));
    }
{ const k = 3u;
      rank += u32(slot_precedes(first + k < count, listed[min(first, ROOM - AT_ONCE) + k], entry));
    }
{ const k = 4u;
      rank += u32(slot_precedes(first + k < count, listed[min(first, ROOM - AT_ONCE) + k], entry));
    }
{ const k = 5u;
      rank += u32(slot_precedes(first + k < count, listed[min(first, ROOM - AT_ONCE) + k], entry));
    }
{ const k = 6u;
      rank += u32(slot_precedes(first + k < count, listed[min(first, ROOM - AT_ONCE) + k], entry));
    }
{ const k = 7u;
      rank += u32(slot_precedes(first + k < count, listed[min(first, ROOM - AT_ONCE) + k], entry));
    }
  }
  if (rank > 0u) {
    atomicAdd(&ranks[thread % some], rank);
  }
  workgroupBarrier();
}

fn work(workgroup: u32) {
  open_rows();
  let row = (parameters.first_workgroup + workgroup) / parameters.spans;
  let span = (parameters.first_workgroup + workgroup) % parameters.spans;
  let begin = span * parameters.span;
  let end = min(begin + parameters.span, parameters.length);

  var best = vec2u();
  for (var first = begin + thread; first < end; first += THREADS * ITEMS) {
    let loaded = entries_at(row, first, end);
    { const k = 0u;
      best = either(best, loaded[k], slot_precedes(true, loaded[k], best));
    }
{ const k = 1u;
      best = either(best, loaded[k], slot_precedes(true, loaded[k], best));
    }
{ const k = 2u;
      best = either(best, loaded[k], slot_precedes(true, loaded[k], best));
    }
{ const k = 3u;
      best = either(best, loaded[k], slot_precedes(true, loaded[k], best));
    }
  }
  bests[thread] = best;
  workgroupBarrier();
  var count = parameters.groups;
  if (thread < count) {
    var of_group = best;
    for (var other = thread + count; other < THREADS; other += count) {
      of_group = either(of_group, bests[other], slot_precedes(true, bests[other], of_group));
    }
    listed[thread] = of_group;
  }
  workgroupBarrier();

  // If more pass than the list holds, the next round lists one in 2^shift of them, whose k-th best is a higher bound.
  var shift = 0u;
  var is_complete = false;
  loop {
    rank_listed(count);
    let own = either(vec2u(), listed[thread % ROOM], thread < count);
    var rank = thread;
    if (thread < count) {
      rank = atomicLoad(&ranks[thread]);
      atomicStore(&ranks[thread], 0u);
    }
    if (is_complete) {
      if (rank < min(parameters.kept, end - begin)) {
        put(row * parameters.stride + span * parameters.kept + rank, own);
      }
      break;
    }
    if (rank + 1u == parameters.kept && own[0] != 0u) {
      bound = own;
    }
    if (thread == 0u) {
      atomicStore(&passed, 0u);
    }
    workgroupBarrier();
    let least = bound;
    for (var first = select(end, begin + thread, reaches(best, least)); first < end; first += THREADS * ITEMS) {
      let loaded = entries_at(row, first, end);
      { const k = 0u;
        if (reaches(loaded[k], least)) {
          let number = atomicAdd(&passed, 1u);
          if ((number & ~((ROOM - 1u) << shift)) == 0u) {
            listed[number >> shift] = loaded[k];
          }
        }
      }
{ const k = 1u;
        if (reaches(loaded[k], least)) {
          let number = atomicAdd(&passed, 1u);
          if ((number & ~((ROOM - 1u) << shift)) == 0u) {
            listed[number >> shift] = loaded[k];
          }
        }
      }
{ const k = 2u;
        if (reaches(loaded[k], least)) {
          let number = atomicAdd(&passed, 1u);
          if ((number & ~((ROOM - 1u) << shift)) == 0u) {
            listed[number >> shift] = loaded[k];
          }
        }
      }
{ const k = 3u;
        if (reaches(loaded[k], least)) {
          let number = atomicAdd(&passed, 1u);
          if ((number & ~((ROOM - 1u) << shift)) == 0u) {
            listed[number >> shift] = loaded[k];
          }
        }
      }
    }
    let total = uniform_passed();
    count = (total + (1u << shift) - 1u) >> shift;
    is_complete = count <= ROOM && shift == 0u;
    if (count <= ROOM) {
      shift = 0u;
    } else {
      shift = firstLeadingBit((total - 1u) / ROOM) + 1u;
      count = 0u;
    }
  }
}

const KEY_WORDS = 1u;
const ITEMS = 4u;
const ROOM = 256u;
const AT_ONCE = 8u;
var<workgroup> plain_passed: u32;
fn uniform_passed() -> u32 {
  workgroupBarrier();
  if (thread == 0u) { plain_passed = atomicLoad(&passed); }
  return workgroupUniformLoad(&plain_passed);
}
// An entry is an item as one unsigned integer, with its low word first. The greater of two is the better, no two items
// have the same, and zero stands for no item. The high words are the key's ordered form, inverted if the least keys are
// wanted. The low word has twice the item's distance from its row's end, plus one for a negative zero.

fn slot_precedes(real: bool, a: vec2u, b: vec2u) -> bool {
  var above = false;
  { const w = 0u;
    above = (a[w] > b[w]) | ((a[w] == b[w]) & above);
  }
{ const w = 1u;
    above = (a[w] > b[w]) | ((a[w] == b[w]) & above);
  }
  return real & above;
}

fn reaches(entry: vec2u, bound: vec2u) -> bool {
  return (entry[0] != 0u) & !slot_precedes(true, bound, entry);
}

// No item gets the worst key that is not a NaN.
fn key_of(entry: vec2u) -> array<u32, KEY_WORDS> {
  let top = entry[KEY_WORDS] ^ parameters.flip;
  let is_inverted = FLOAT & ((top & SIGN) == 0u);
  let is_infinite = FLOAT & (entry[0] == 0u);
  var key: array<u32, KEY_WORDS>;
  { const w = 0u;
    key[w] = select(entry[w + 1u] ^ parameters.flip ^ select(0u, ~0u, is_inverted), 0u, is_infinite);
  }
  
  return key;
}



fn open_rows() {
  
}

fn entry_at(row: u32, column: u32, wanted: bool) -> vec2u {
  var real = wanted;
  var entry: vec2u;
  {
    entry = stored_at(row * parameters.length + column);
  }
  return either(vec2u(), entry, real);
}

// A thread's entries of a tile, which lie THREADS apart.
fn entries_at(row: u32, first: u32, end: u32) -> array<vec2u, ITEMS> {
  var loaded: array<vec2u, ITEMS>;
  { const k = 0u;
    loaded[k] = entry_at(row, first + k * THREADS, first + k * THREADS < end);
  }
{ const k = 1u;
    loaded[k] = entry_at(row, first + k * THREADS, first + k * THREADS < end);
  }
{ const k = 2u;
    loaded[k] = entry_at(row, first + k * THREADS, first + k * THREADS < end);
  }
{ const k = 3u;
    loaded[k] = entry_at(row, first + k * THREADS, first + k * THREADS < end);
  }
  return loaded;
}


fn stored_at(index: u32) -> vec2u {

  return vec2u(pb_span10_load8((parameters.p10 * 2u) + index * 1u + 0u)[0],pb_span10_load8((parameters.p10 * 2u) + index * 1u + 0u)[1]);
}
fn put(position: u32, entry: vec2u) {
  let key = key_of(entry);
  let index = select(parameters.whole - entry[0] / 2u, ~0u, entry[0] == 0u);
  if ((1u & 1u) != 0u) {
    var value = u32(key[0]);
    pb_span11_store4((parameters.p11 * 1u) + position * 1u + 0u, value);
  }
  let v2 = index;
  if ((1u & 1u) != 0u) {
    var value = u32((bitcast<u32>(v2)));
    pb_span12_store4((parameters.p12 * 1u) + position * 1u + 0u, value);
  }
}

fn either(a: vec2u, b: vec2u, takes_b: bool) -> vec2u { return vec2u(select(a[0], b[0], takes_b),select(a[1], b[1], takes_b)); }


// The entry point sets these, and then calls the algorithm's `work(workgroup)`.
var<private> thread: u32;
var<private> group: u32;
var<private> lane: u32;



const SIGN = 1u << ((KEY_BITS - 1u) % 32u);

const THREADS = 1024u;
const LANES = 32u;
@compute @workgroup_size(THREADS) fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  thread = index;
  group = index / LANES;
  lane = index % LANES;
  work(workgroup.x);
}
const KEY_BITS = 32u;
const FLOAT = false;
