// Kernel 1: merge: splits

struct pb_Parameters { second: u32, run: u32, first_workgroup: u32, p3: u32, p4: u32, p5: u32, count: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<u32>;
@group(0) @binding(1) var<storage, read> pb_chunk1: array<u32>;
@group(0) @binding(2) var<storage, read_write> pb_chunk2: array<vec4u>;
fn pb_span5_store16(unit: u32, value: vec4u) { { let index = unit * 1u + 0u; pb_chunk2[index] = vec4u(value[0],value[1],value[2],value[3]); } }
fn pb_span3_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span4_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }

fn pb_u32_less(a: u32, b: u32) -> bool { return a < b; }
// Finds the items of each tile in each run. Tile t gets the entries 2t + 1 and 2t + 2: where they begin, and how many.
// Unsorted runs or an inconsistent order can give a negative number. Entry 0 then names such a tile.

var<workgroup> found: array<vec4u, THREADS>;

fn keys_precedes(a: u32, b: u32) -> bool {
  return precedes(key_at(a, true), key_at(b, true));
}

// The last thread only finds where the tile before it ends.
fn work(workgroup: u32) {
  count_all();
  let tile = (parameters.first_workgroup + workgroup) * (THREADS - 1u) + thread;
  let position = tile * TILE;
  let runs = runs_at(position);
  var begins = runs.begins;
  if (position < total) {
    {
      begins.x = keys_path(runs.begins.x, runs.ends.x, runs.ends.y, position);
      begins.y = runs.ends.x + position - begins.x;
    }
  }
  found[thread] = begins;
  workgroupBarrier();
  if (position < total && thread + 1u < THREADS) {
    let counts = select(runs.ends, found[thread + 1u], position + TILE < runs.ends.w) - begins;
    store_split(2u * tile + 1u, begins);
    store_split(2u * tile + 2u, counts);
    if (any(counts > vec4u(TILE))) {
      store_split(0u, vec4u(tile + 1u));
    }
  }
}

// The runs that a pass merges. A sort's have `parameters.run` items, and merge in groups of WAYS. A merge has two.
var<private> boundary: u32;
var<private> total: u32;

fn count_all() {
  boundary = count_items();
  total = boundary + parameters.second;
}

// Where the runs begin and end that fill `position`. Runs that are missing are empty.
struct Runs {
  begins: vec4u,
  ends: vec4u,
}

fn runs_at(position: u32) -> Runs {
  {
    return Runs(vec4u(0u, boundary, total, total), vec4u(boundary, total, total, total));
  }
}

// The merge path of two sorted runs: one from `begin` to `middle`, and one from there to `end`. Of equal items, those of
// the first run come first. `keys_precedes(a, b)` compares the items at two indices.

// The index of the first run's next item, once the merge has filled the places from `begin` up to `position`. The
// second run's is `middle + position` less that. Both lie in their runs or at their ends, whatever the comparison says.
fn keys_path(begin: u32, middle: u32, end: u32, position: u32) -> u32 {
  var low = position - min(position - begin, end - middle);
  var high = min(position, middle);
  for (var halving = 0u; halving < 32u; halving++) {
    if (low >= high) {
      break;
    }
    let a = (low + high) / 2u;
    let is_late = keys_precedes(middle + position - 1u - a, a);
    high = select(high, a, is_late);
    low = select(a + 1u, low, is_late);
  }
  return low;
}

fn key_at(index: u32, real: bool) -> u32 { var key: u32;
if (index < boundary) {
  let v0 = bitcast<u32>(pb_span3_load4((parameters.p3 * 1u) + index * 1u + 0u));
  key = v0;
} else {
  let v0 = bitcast<u32>(pb_span4_load4((parameters.p4 * 1u) + (index - boundary) * 1u + 0u));
  key = v0;
}
return key; }
fn store_split(index: u32, entry: vec4u) {
  let v0 = entry;
  if ((1u & 1u) != 0u) {
    var value = vec4u((v0[0]),(v0[1]),(v0[2]),(v0[3]));
    pb_span5_store16((parameters.p5 * 1u) + index * 1u + 0u, value);
  }
}
const TILE = 3328u;


// The entry point sets these, and then calls the algorithm's `work(workgroup)`.
var<private> thread: u32;
var<private> group: u32;
var<private> lane: u32;

fn count_items() -> u32 { return parameters.count; }
fn precedes(a: u32, b: u32) -> bool { return pb_u32_less(a, b); }
const THREADS = 64u;
const LANES = 32u;
@compute @workgroup_size(THREADS) fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  thread = index;
  group = index / LANES;
  lane = index % LANES;
  work(workgroup.x);
}

// Kernel 2: merge: tiles

struct pb_Parameters { second: u32, run: u32, first_tile: u32, direction: u32, written_from: u32, written_end: u32, p6: u32, p7: u32, p8: u32, count: u32, p10: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<u32>;
@group(0) @binding(1) var<storage, read> pb_chunk1: array<u32>;
@group(0) @binding(2) var<storage, read_write> pb_chunk2: array<u32>;
@group(0) @binding(3) var<storage, read> pb_chunk3: array<vec4u>;
fn pb_span10_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk3[min(index, arrayLength(&pb_chunk3) - 1u)]; }
fn pb_span6_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span7_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }
fn pb_span8_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk2[index] = u32(value); } }


// A word with its lowest `count` bits set.
fn pb_low_bits(count: u32) -> u32 {
  return select((1u << count) - 1u, 0xffffffffu, count >= 32u);
}


fn pb_u32_less(a: u32, b: u32) -> bool { return a < b; }
// A workgroup fills one tile of the output. It sorts that tile of the input, or merges its share of each run.

// Whether the tiles' shares fit together. The entry that says otherwise may be from an earlier pass, so it is checked.
fn splits_hold() -> bool {
  let named = split_at(0u).x;
  return named == 0u || named - 1u > (total - 1u) / TILE || all(split_at(2u * named) <= vec4u(TILE));
}

fn work(workgroup: u32) {
  count_all();
  let tile = parameters.first_tile + workgroup * parameters.direction;
  let position = tile * TILE;
  let count = min(max(total, position) - position, TILE);
  // Without shares that fit, the items stay where they are.
  var begins = vec4u(position);
  var counts = vec4u(count, 0u, 0u, 0u);
  if (WAYS > 1u) {
    let found_begins = split_at(2u * tile + 1u);
    let found_counts = split_at(2u * tile + 2u);
    if (!SORTS && total <= TILE) {
      begins.y = boundary;
      counts = select(counts, vec4u(boundary, total - boundary, 0u, 0u), count > 0u);
    } else if (count > 0u && splits_hold()) {
      begins = found_begins;
      counts = found_counts;
    }
  }
  let starts = vec4u(0u, counts.x, counts.x + counts.y, count - counts.w);
  let shifts = begins - starts;

  if (count > 0u) {
    let own = min(thread, THREADS - 1u);
    var loaded: array<array<u32, 1>, ITEMS>;
    { const k = 0u;
      let place = k * THREADS + own;
      var shift = shifts.x;
      if (WAYS > 1u) {
        shift = select(shift, shifts.y, place >= starts.y);
      }
      
      loaded[k] = slot_at(place + shift, place < count);
    }
{ const k = 1u;
      let place = k * THREADS + own;
      var shift = shifts.x;
      if (WAYS > 1u) {
        shift = select(shift, shifts.y, place >= starts.y);
      }
      
      loaded[k] = slot_at(place + shift, place < count);
    }
{ const k = 2u;
      let place = k * THREADS + own;
      var shift = shifts.x;
      if (WAYS > 1u) {
        shift = select(shift, shifts.y, place >= starts.y);
      }
      
      loaded[k] = slot_at(place + shift, place < count);
    }
{ const k = 3u;
      let place = k * THREADS + own;
      var shift = shifts.x;
      if (WAYS > 1u) {
        shift = select(shift, shifts.y, place >= starts.y);
      }
      
      loaded[k] = slot_at(place + shift, place < count);
    }
{ const k = 4u;
      let place = k * THREADS + own;
      var shift = shifts.x;
      if (WAYS > 1u) {
        shift = select(shift, shifts.y, place >= starts.y);
      }
      
      loaded[k] = slot_at(place + shift, place < count);
    }
{ const k = 5u;
      let place = k * THREADS + own;
      var shift = shifts.x;
      if (WAYS > 1u) {
        shift = select(shift, shifts.y, place >= starts.y);
      }
      
      loaded[k] = slot_at(place + shift, place < count);
    }
{ const k = 6u;
      let place = k * THREADS + own;
      var shift = shifts.x;
      if (WAYS > 1u) {
        shift = select(shift, shifts.y, place >= starts.y);
      }
      
      loaded[k] = slot_at(place + shift, place < count);
    }
{ const k = 7u;
      let place = k * THREADS + own;
      var shift = shifts.x;
      if (WAYS > 1u) {
        shift = select(shift, shifts.y, place >= starts.y);
      }
      
      loaded[k] = slot_at(place + shift, place < count);
    }
{ const k = 8u;
      let place = k * THREADS + own;
      var shift = shifts.x;
      if (WAYS > 1u) {
        shift = select(shift, shifts.y, place >= starts.y);
      }
      
      loaded[k] = slot_at(place + shift, place < count);
    }
{ const k = 9u;
      let place = k * THREADS + own;
      var shift = shifts.x;
      if (WAYS > 1u) {
        shift = select(shift, shifts.y, place >= starts.y);
      }
      
      loaded[k] = slot_at(place + shift, place < count);
    }
{ const k = 10u;
      let place = k * THREADS + own;
      var shift = shifts.x;
      if (WAYS > 1u) {
        shift = select(shift, shifts.y, place >= starts.y);
      }
      
      loaded[k] = slot_at(place + shift, place < count);
    }
{ const k = 11u;
      let place = k * THREADS + own;
      var shift = shifts.x;
      if (WAYS > 1u) {
        shift = select(shift, shifts.y, place >= starts.y);
      }
      
      loaded[k] = slot_at(place + shift, place < count);
    }
{ const k = 12u;
      let place = k * THREADS + own;
      var shift = shifts.x;
      if (WAYS > 1u) {
        shift = select(shift, shifts.y, place >= starts.y);
      }
      
      loaded[k] = slot_at(place + shift, place < count);
    }
    { const k = 0u;
      slots[k * THREADS + own] = loaded[k];
    }
{ const k = 1u;
      slots[k * THREADS + own] = loaded[k];
    }
{ const k = 2u;
      slots[k * THREADS + own] = loaded[k];
    }
{ const k = 3u;
      slots[k * THREADS + own] = loaded[k];
    }
{ const k = 4u;
      slots[k * THREADS + own] = loaded[k];
    }
{ const k = 5u;
      slots[k * THREADS + own] = loaded[k];
    }
{ const k = 6u;
      slots[k * THREADS + own] = loaded[k];
    }
{ const k = 7u;
      slots[k * THREADS + own] = loaded[k];
    }
{ const k = 8u;
      slots[k * THREADS + own] = loaded[k];
    }
{ const k = 9u;
      slots[k * THREADS + own] = loaded[k];
    }
{ const k = 10u;
      slots[k * THREADS + own] = loaded[k];
    }
{ const k = 11u;
      slots[k * THREADS + own] = loaded[k];
    }
{ const k = 12u;
      slots[k * THREADS + own] = loaded[k];
    }
  }
  workgroupBarrier();

  {
    merge_slots(0u, starts.y, count, thread * ITEMS);
  }
  keys_write(position, count);
  
}

const ITEMS = 13u;
// The runs that a pass merges. A sort's have `parameters.run` items, and merge in groups of WAYS. A merge has two.
var<private> boundary: u32;
var<private> total: u32;

fn count_all() {
  boundary = count_items();
  total = boundary + parameters.second;
}

// Stable merges and sorts of the slots in a workgroup's memory. All threads call them together, after a barrier, and
// they end with one. Whatever `slot_precedes` says, the slots only change places.

// A thread reads on beyond the last slot.
var<workgroup> slots: array<array<u32, 1>, THREADS * ITEMS + ITEMS>;
var<workgroup> path_starts: array<u32, THREADS>;
// Set where the threads' paths do not join, which takes unsorted runs or an inconsistent order. Nothing moves after that.
var<workgroup> paths_differ: atomic<u32>;

fn slots_precedes(a: u32, b: u32) -> bool {
  return slot_precedes(true, slots[a], slots[b]);
}

fn put_slots(own: array<array<u32, 1>, ITEMS>, first: u32, end: u32) {
  let count = max(end, first) - first;
  { const k = 0u;
    if (k < count) {
      slots[min(first, THREADS * ITEMS) + k] = own[k];
    }
  }
{ const k = 1u;
    if (k < count) {
      slots[min(first, THREADS * ITEMS) + k] = own[k];
    }
  }
{ const k = 2u;
    if (k < count) {
      slots[min(first, THREADS * ITEMS) + k] = own[k];
    }
  }
{ const k = 3u;
    if (k < count) {
      slots[min(first, THREADS * ITEMS) + k] = own[k];
    }
  }
{ const k = 4u;
    if (k < count) {
      slots[min(first, THREADS * ITEMS) + k] = own[k];
    }
  }
{ const k = 5u;
    if (k < count) {
      slots[min(first, THREADS * ITEMS) + k] = own[k];
    }
  }
{ const k = 6u;
    if (k < count) {
      slots[min(first, THREADS * ITEMS) + k] = own[k];
    }
  }
{ const k = 7u;
    if (k < count) {
      slots[min(first, THREADS * ITEMS) + k] = own[k];
    }
  }
{ const k = 8u;
    if (k < count) {
      slots[min(first, THREADS * ITEMS) + k] = own[k];
    }
  }
{ const k = 9u;
    if (k < count) {
      slots[min(first, THREADS * ITEMS) + k] = own[k];
    }
  }
{ const k = 10u;
    if (k < count) {
      slots[min(first, THREADS * ITEMS) + k] = own[k];
    }
  }
{ const k = 11u;
    if (k < count) {
      slots[min(first, THREADS * ITEMS) + k] = own[k];
    }
  }
{ const k = 12u;
    if (k < count) {
      slots[min(first, THREADS * ITEMS) + k] = own[k];
    }
  }
  workgroupBarrier();
}

// Merges the runs that meet at `middle`. This thread fills ITEMS places from `first`, and the next thread those after.
fn merge_slots(begin: u32, middle: u32, end: u32, first: u32) {
  let has_work = (begin < middle) & (middle < end) & (first < end);
  var a = 0u;
  if (has_work) {
    a = slots_path(begin, middle, end, first);
    path_starts[thread] = a;
  }
  workgroupBarrier();
  var merged: array<array<u32, 1>, ITEMS>;
  if (has_work) {
    var b = middle + first - a;
    var of_a = slots[a];
    var of_b = slots[b];
    { const k = 0u;
      let takes_b = slot_precedes((a < middle) & (b < end), of_b, of_a) | (a >= middle);
      merged[k] = either(of_a, of_b, takes_b);
      let at = select(a, b, takes_b) + 1u;
      let next = slots[at];
      a = select(at, a, takes_b);
      b = select(b, at, takes_b);
      of_a = either(next, of_a, takes_b);
      of_b = either(of_b, next, takes_b);
    }
{ const k = 1u;
      let takes_b = slot_precedes((a < middle) & (b < end), of_b, of_a) | (a >= middle);
      merged[k] = either(of_a, of_b, takes_b);
      let at = select(a, b, takes_b) + 1u;
      let next = slots[at];
      a = select(at, a, takes_b);
      b = select(b, at, takes_b);
      of_a = either(next, of_a, takes_b);
      of_b = either(of_b, next, takes_b);
    }
{ const k = 2u;
      let takes_b = slot_precedes((a < middle) & (b < end), of_b, of_a) | (a >= middle);
      merged[k] = either(of_a, of_b, takes_b);
      let at = select(a, b, takes_b) + 1u;
      let next = slots[at];
      a = select(at, a, takes_b);
      b = select(b, at, takes_b);
      of_a = either(next, of_a, takes_b);
      of_b = either(of_b, next, takes_b);
    }
{ const k = 3u;
      let takes_b = slot_precedes((a < middle) & (b < end), of_b, of_a) | (a >= middle);
      merged[k] = either(of_a, of_b, takes_b);
      let at = select(a, b, takes_b) + 1u;
      let next = slots[at];
      a = select(at, a, takes_b);
      b = select(b, at, takes_b);
      of_a = either(next, of_a, takes_b);
      of_b = either(of_b, next, takes_b);
    }
{ const k = 4u;
      let takes_b = slot_precedes((a < middle) & (b < end), of_b, of_a) | (a >= middle);
      merged[k] = either(of_a, of_b, takes_b);
      let at = select(a, b, takes_b) + 1u;
      let next = slots[at];
      a = select(at, a, takes_b);
      b = select(b, at, takes_b);
      of_a = either(next, of_a, takes_b);
      of_b = either(of_b, next, takes_b);
    }
{ const k = 5u;
      let takes_b = slot_precedes((a < middle) & (b < end), of_b, of_a) | (a >= middle);
      merged[k] = either(of_a, of_b, takes_b);
      let at = select(a, b, takes_b) + 1u;
      let next = slots[at];
      a = select(at, a, takes_b);
      b = select(b, at, takes_b);
      of_a = either(next, of_a, takes_b);
      of_b = either(of_b, next, takes_b);
    }
{ const k = 6u;
      let takes_b = slot_precedes((a < middle) & (b < end), of_b, of_a) | (a >= middle);
      merged[k] = either(of_a, of_b, takes_b);
      let at = select(a, b, takes_b) + 1u;
      let next = slots[at];
      a = select(at, a, takes_b);
      b = select(b, at, takes_b);
      of_a = either(next, of_a, takes_b);
      of_b = either(of_b, next, takes_b);
    }
{ const k = 7u;
      let takes_b = slot_precedes((a < middle) & (b < end), of_b, of_a) | (a >= middle);
      merged[k] = either(of_a, of_b, takes_b);
      let at = select(a, b, takes_b) + 1u;
      let next = slots[at];
      a = select(at, a, takes_b);
      b = select(b, at, takes_b);
      of_a = either(next, of_a, takes_b);
      of_b = either(of_b, next, takes_b);
    }
{ const k = 8u;
      let takes_b = slot_precedes((a < middle) & (b < end), of_b, of_a) | (a >= middle);
      merged[k] = either(of_a, of_b, takes_b);
      let at = select(a, b, takes_b) + 1u;
      let next = slots[at];
      a = select(at, a, takes_b);
      b = select(b, at, takes_b);
      of_a = either(next, of_a, takes_b);
      of_b = either(of_b, next, takes_b);
    }
{ const k = 9u;
      let takes_b = slot_precedes((a < middle) & (b < end), of_b, of_a) | (a >= middle);
      merged[k] = either(of_a, of_b, takes_b);
      let at = select(a, b, takes_b) + 1u;
      let next = slots[at];
      a = select(at, a, takes_b);
      b = select(b, at, takes_b);
      of_a = either(next, of_a, takes_b);
      of_b = either(of_b, next, takes_b);
    }
{ const k = 10u;
      let takes_b = slot_precedes((a < middle) & (b < end), of_b, of_a) | (a >= middle);
      merged[k] = either(of_a, of_b, takes_b);
      let at = select(a, b, takes_b) + 1u;
      let next = slots[at];
      a = select(at, a, takes_b);
      b = select(b, at, takes_b);
      of_a = either(next, of_a, takes_b);
      of_b = either(of_b, next, takes_b);
    }
{ const k = 11u;
      let takes_b = slot_precedes((a < middle) & (b < end), of_b, of_a) | (a >= middle);
      merged[k] = either(of_a, of_b, takes_b);
      let at = select(a, b, takes_b) + 1u;
      let next = slots[at];
      a = select(at, a, takes_b);
      b = select(b, at, takes_b);
      of_a = either(next, of_a, takes_b);
      of_b = either(of_b, next, takes_b);
    }
{ const k = 12u;
      let takes_b = slot_precedes((a < middle) & (b < end), of_b, of_a) | (a >= middle);
      merged[k] = either(of_a, of_b, takes_b);
      let at = select(a, b, takes_b) + 1u;
      let next = slots[at];
      a = select(at, a, takes_b);
      b = select(b, at, takes_b);
      of_a = either(next, of_a, takes_b);
      of_b = either(of_b, next, takes_b);
    }
    if (first + ITEMS < end && a != path_starts[thread + 1u]) {
      atomicStore(&paths_differ, 1u);
    }
  }
  workgroupBarrier();
  put_slots(merged, first, select(0u, end, has_work & (atomicLoad(&paths_differ) == 0u)));
}

// Writes the first `count` slots from `position` on. A dispatch has the output from `written_from` to `written_end`.
fn keys_write(position: u32, count: u32) {
  let skipped = max(position, parameters.written_from) - position;
  let end = min(count, parameters.written_end - position);
  let first_pack = position / keys_PACK - parameters.written_from / keys_PACK + thread;
  // A branch for each item would make its loads wait for those of the item before.
  if (skipped == 0u && end == TILE) {
    { const r = 0u;
      let place = (r * THREADS + min(thread, THREADS - 1u)) * keys_PACK;
      if ((r + 1u) * THREADS * keys_PACK <= TILE || place < TILE) {
        keys_store(place, first_pack + r * THREADS, (1u << keys_PACK) - 1u);
      }
    }
{ const r = 1u;
      let place = (r * THREADS + min(thread, THREADS - 1u)) * keys_PACK;
      if ((r + 1u) * THREADS * keys_PACK <= TILE || place < TILE) {
        keys_store(place, first_pack + r * THREADS, (1u << keys_PACK) - 1u);
      }
    }
{ const r = 2u;
      let place = (r * THREADS + min(thread, THREADS - 1u)) * keys_PACK;
      if ((r + 1u) * THREADS * keys_PACK <= TILE || place < TILE) {
        keys_store(place, first_pack + r * THREADS, (1u << keys_PACK) - 1u);
      }
    }
{ const r = 3u;
      let place = (r * THREADS + min(thread, THREADS - 1u)) * keys_PACK;
      if ((r + 1u) * THREADS * keys_PACK <= TILE || place < TILE) {
        keys_store(place, first_pack + r * THREADS, (1u << keys_PACK) - 1u);
      }
    }
{ const r = 4u;
      let place = (r * THREADS + min(thread, THREADS - 1u)) * keys_PACK;
      if ((r + 1u) * THREADS * keys_PACK <= TILE || place < TILE) {
        keys_store(place, first_pack + r * THREADS, (1u << keys_PACK) - 1u);
      }
    }
{ const r = 5u;
      let place = (r * THREADS + min(thread, THREADS - 1u)) * keys_PACK;
      if ((r + 1u) * THREADS * keys_PACK <= TILE || place < TILE) {
        keys_store(place, first_pack + r * THREADS, (1u << keys_PACK) - 1u);
      }
    }
{ const r = 6u;
      let place = (r * THREADS + min(thread, THREADS - 1u)) * keys_PACK;
      if ((r + 1u) * THREADS * keys_PACK <= TILE || place < TILE) {
        keys_store(place, first_pack + r * THREADS, (1u << keys_PACK) - 1u);
      }
    }
{ const r = 7u;
      let place = (r * THREADS + min(thread, THREADS - 1u)) * keys_PACK;
      if ((r + 1u) * THREADS * keys_PACK <= TILE || place < TILE) {
        keys_store(place, first_pack + r * THREADS, (1u << keys_PACK) - 1u);
      }
    }
{ const r = 8u;
      let place = (r * THREADS + min(thread, THREADS - 1u)) * keys_PACK;
      if ((r + 1u) * THREADS * keys_PACK <= TILE || place < TILE) {
        keys_store(place, first_pack + r * THREADS, (1u << keys_PACK) - 1u);
      }
    }
{ const r = 9u;
      let place = (r * THREADS + min(thread, THREADS - 1u)) * keys_PACK;
      if ((r + 1u) * THREADS * keys_PACK <= TILE || place < TILE) {
        keys_store(place, first_pack + r * THREADS, (1u << keys_PACK) - 1u);
      }
    }
{ const r = 10u;
      let place = (r * THREADS + min(thread, THREADS - 1u)) * keys_PACK;
      if ((r + 1u) * THREADS * keys_PACK <= TILE || place < TILE) {
        keys_store(place, first_pack + r * THREADS, (1u << keys_PACK) - 1u);
      }
    }
{ const r = 11u;
      let place = (r * THREADS + min(thread, THREADS - 1u)) * keys_PACK;
      if ((r + 1u) * THREADS * keys_PACK <= TILE || place < TILE) {
        keys_store(place, first_pack + r * THREADS, (1u << keys_PACK) - 1u);
      }
    }
{ const r = 12u;
      let place = (r * THREADS + min(thread, THREADS - 1u)) * keys_PACK;
      if ((r + 1u) * THREADS * keys_PACK <= TILE || place < TILE) {
        keys_store(place, first_pack + r * THREADS, (1u << keys_PACK) - 1u);
      }
    }
  } else {
    for (var r = 0u; r < keys_ROUNDS; r++) {
      let place = (r * THREADS + thread) * keys_PACK;
      let wanted = pb_low_bits(min(max(end, place) - place, keys_PACK)) & ~pb_low_bits(max(skipped, place) - place);
      if (wanted != 0u) {
        keys_store(place, first_pack + r * THREADS, wanted);
      }
    }
  }
}

fn split_at(index: u32) -> vec4u {
  let v0 = vec4u(pb_span10_load16((parameters.p10 * 1u) + index * 1u + 0u)[0],pb_span10_load16((parameters.p10 * 1u) + index * 1u + 0u)[1],pb_span10_load16((parameters.p10 * 1u) + index * 1u + 0u)[2],pb_span10_load16((parameters.p10 * 1u) + index * 1u + 0u)[3]);
  return v0;
}
const TILE = 3328u;
const WAYS = 2u;
const SORTS = false;


// The entry point sets these, and then calls the algorithm's `work(workgroup)`.
var<private> thread: u32;
var<private> group: u32;
var<private> lane: u32;

fn count_items() -> u32 { return parameters.count; }
fn precedes(a: u32, b: u32) -> bool { return pb_u32_less(a, b); }
fn precedes_if(real: bool, a: u32, b: u32) -> bool { return real & precedes(a, b); }

fn either(a: array<u32, 1>, b: array<u32, 1>, takes_b: bool) -> array<u32, 1> { return array<u32, 1>(select(a[0], b[0], takes_b)); }
// The merge path of two sorted runs: one from `begin` to `middle`, and one from there to `end`. Of equal items, those of
// the first run come first. `slots_precedes(a, b)` compares the items at two indices.

// The index of the first run's next item, once the merge has filled the places from `begin` up to `position`. The
// second run's is `middle + position` less that. Both lie in their runs or at their ends, whatever the comparison says.
fn slots_path(begin: u32, middle: u32, end: u32, position: u32) -> u32 {
  var low = position - min(position - begin, end - middle);
  var high = min(position, middle);
  for (var halving = 0u; halving < 32u; halving++) {
    if (low >= high) {
      break;
    }
    let a = (low + high) / 2u;
    let is_late = slots_precedes(middle + position - 1u - a, a);
    high = select(high, a, is_late);
    low = select(a + 1u, low, is_late);
  }
  return low;
}


fn slot_at(index: u32, real: bool) -> array<u32, 1> {
  var slot: array<u32, 1>;
  slot[0] = index;
{ if (index < boundary) {

  slot[0] = pb_span6_load4((parameters.p6 * 1u) + index * 1u + 0u);
} else {

  slot[0] = pb_span7_load4((parameters.p7 * 1u) + (index - boundary) * 1u + 0u);
} }
  return slot;
}
fn slot_precedes(real: bool, a: array<u32, 1>, b: array<u32, 1>) -> bool { return precedes_if(real, bitcast<u32>(a[0]), bitcast<u32>(b[0])); }
const keys_PACK = 1u;
const keys_ROUNDS = 13u;
fn keys_store(place: u32, pack: u32, wanted: u32) {
  let v0 = slots[place + 0u];
  if ((wanted & 1u) != 0u) {
    var value = u32((v0[0]));
    pb_span8_store4((parameters.p8 * 1u) + pack * 1u + 0u, value);
  }
}
const THREADS = 256u;
const LANES = 32u;
@compute @workgroup_size(THREADS) fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  thread = index;
  group = index / LANES;
  lane = index % LANES;
  work(workgroup.x);
}
