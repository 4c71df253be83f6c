// Kernel 1: merge: splits

struct pb_Parameters { second: u32, run: u32, first_tile: u32, count: u32, p4: u32, p5: u32, p6: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<u32>;
@group(0) @binding(1) var<storage, read> pb_chunk1: array<u32>;
@group(0) @binding(2) var<storage, read_write> pb_chunk2: array<vec4u>;
fn pb_span6_store16(unit: u32, value: vec4u) { { let index = unit * 1u + 0u; pb_chunk2[index] = vec4u(value[0],value[1],value[2],value[3]); } }
fn pb_span6_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk2[min(index, arrayLength(&pb_chunk2) - 1u)]; }
fn pb_span4_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span5_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }

fn pb_u32_less(a: u32, b: u32) -> bool { return a < b; }
// Finds the items of each tile in each run. Tile t gets the entries 2t + 1 and 2t + 2: where they begin, and how many.
// Unsorted runs or an inconsistent order can give a negative number. Entry 0 then names such a tile.

var<workgroup> found: array<vec4u, THREADS>;

// The merge path, with several probes in flight. The long strides are multiples of a tile, so that all tiles probe the
// same few items, which stay in the cache.
fn split_two(runs: Runs, position: u32) -> vec4u {
  let places = position - runs.begins.x;
  let least = places - min(places, runs.ends.y - runs.begins.y);
  let most = min(places, runs.ends.x - runs.begins.x);
  var taken = 0u;
  var stride = TILE;
  while (stride <= most / (PROBES + 1u)) {
    stride *= PROBES + 1u;
  }
  loop {
    var advances = true;
    let known = taken;
    { const p = 0u;
      let tried = known + (p + 1u) * stride;
      let real = (tried > least) & (tried <= most);
      let a = key_in(select(0u, runs.begins.x + tried - 1u, real), false, real);
      let b = key_in(select(0u, select(runs.begins.y, 0u, TWO_INPUTS) + places - tried, real), true, real);
      advances &= (tried <= most) & !precedes_if(real, b, a);
      taken = select(taken, tried, advances);
    }
{ const p = 1u;
      let tried = known + (p + 1u) * stride;
      let real = (tried > least) & (tried <= most);
      let a = key_in(select(0u, runs.begins.x + tried - 1u, real), false, real);
      let b = key_in(select(0u, select(runs.begins.y, 0u, TWO_INPUTS) + places - tried, real), true, real);
      advances &= (tried <= most) & !precedes_if(real, b, a);
      taken = select(taken, tried, advances);
    }
{ const p = 2u;
      let tried = known + (p + 1u) * stride;
      let real = (tried > least) & (tried <= most);
      let a = key_in(select(0u, runs.begins.x + tried - 1u, real), false, real);
      let b = key_in(select(0u, select(runs.begins.y, 0u, TWO_INPUTS) + places - tried, real), true, real);
      advances &= (tried <= most) & !precedes_if(real, b, a);
      taken = select(taken, tried, advances);
    }
    if (stride == 1u) {
      break;
    }
    stride = (stride + PROBES) / (PROBES + 1u);
  }
  return runs.begins + vec4u(taken, places - taken, 0u, 0u);
}

// The last thread only finds where the tile before it ends.
fn work(workgroup: u32) {
  count_all();
  let tile = parameters.first_tile + workgroup * (THREADS - 1u) + thread;
  let position = tile * TILE;
  let runs = runs_at(position);
  var begins = runs.begins;
  if (position < total) {
    {
      begins = split_two(runs, position);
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

const PROBES = 3u;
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

fn key_in(index: u32, is_second: bool, real: bool) -> u32 {
if (is_second) {   let v0 = bitcast<u32>(pb_span5_load4((parameters.p5 * 1u) + index * 1u + 0u)); return v0; }
  let v0 = bitcast<u32>(pb_span4_load4((parameters.p4 * 1u) + index * 1u + 0u)); return v0;
}
fn store_split(index: u32, entry: vec4u) {
  let v0 = entry[0];
  let v1 = entry[1];
  let v2 = entry[2];
  let v3 = entry[3];
  if ((15u & 15u) != 0u) {
    var value = vec4u((bitcast<u32>(v0)),(bitcast<u32>(v1)),(bitcast<u32>(v2)),(bitcast<u32>(v3)));
    if ((15u & 15u) != 15u) {
      let mask = vec4u((select(0u, 4294967295u, (15u & 1u) != 0u)),(select(0u, 4294967295u, (15u & 2u) != 0u)),(select(0u, 4294967295u, (15u & 4u) != 0u)),(select(0u, 4294967295u, (15u & 8u) != 0u)));
      value = (value & mask) | (pb_span6_load16((parameters.p6 * 1u) + index * 1u + 0u) & ~mask);
    }
    pb_span6_store16((parameters.p6 * 1u) + index * 1u + 0u, value);
  }
}
const TILE = 2656u;
const TWO_INPUTS = true;


// The entry point sets these, and then calls the algorithm's `work(workgroup)`.
var<private> thread: u32;
var<private> group: u32;
var<private> lane: u32;

fn count_items() -> u32 { return parameters.count; }
fn precedes(a: u32, b: u32) -> bool { return pb_u32_less(a, b); }
fn precedes_if(real: bool, a: u32, b: u32) -> bool { return real & precedes(a, b); }
const THREADS = 64u;
const LANES = 32u;
@compute @workgroup_size(THREADS) fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  thread = index;
  group = index / LANES;
  lane = index % LANES;
  work(workgroup.x);
}

// Kernel 2: merge: tiles

struct pb_Parameters { end_tile: u32, workgroups: u32, written_from: u32, written_end: u32, p4: u32, p5: u32, p6: u32, second: u32, run: u32, first_tile: u32, count: u32, p11: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read_write> pb_chunk0: array<vec4u>;
@group(0) @binding(1) var<storage, read> pb_chunk1: array<vec4u>;
@group(0) @binding(2) var<storage, read> pb_chunk2: array<vec4u>;
@group(0) @binding(3) var<storage, read> pb_chunk3: array<vec4u>;
fn pb_span11_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk3[min(index, arrayLength(&pb_chunk3) - 1u)]; }
fn pb_span4_store16(unit: u32, value: vec4u) { { let index = unit * 1u + 0u; pb_chunk0[index] = vec4u(value[0],value[1],value[2],value[3]); } }
fn pb_span4_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span5_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }
fn pb_span5_load4(unit: u32) -> u32 { let index = unit / 4u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)][unit % 4u]; }
fn pb_span6_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk2[min(index, arrayLength(&pb_chunk2) - 1u)]; }
fn pb_span6_load4(unit: u32) -> u32 { let index = unit / 4u; return pb_chunk2[min(index, arrayLength(&pb_chunk2) - 1u)][unit % 4u]; }


// A word with its lowest `count` bits set.
fn pb_low_bits(count: u32) -> u32 {
  return select((1u << count) - 1u, 0xffffffffu, count >= 32u);
}


fn pb_u32_less(a: u32, b: u32) -> bool { return a < b; }
// A workgroup fills tiles of the output in turn. It sorts that tile of the input, or merges its share of each run. Few
// workgroups fit a multiprocessor, so each loads its next tile while it works on one.

// Threads go through their packs in different orders, which keeps them off each other's banks.
fn turn() -> u32 {
  return min(thread, THREADS - 1u) / TURN_LANES % PACK;
}

// Item i becomes item `i ^ turn()`.
fn turned(items: array<array<u32, 1>, PACK>) -> array<array<u32, 1>, PACK> {
  var after = items;
  { const bit = 0u;
    let before = after;
    { const i = 0u;
      after[i] = either(before[i], before[i ^ (1u << bit)], (turn() & (1u << bit)) != 0u);
    }
{ const i = 1u;
      after[i] = either(before[i], before[i ^ (1u << bit)], (turn() & (1u << bit)) != 0u);
    }
{ const i = 2u;
      after[i] = either(before[i], before[i ^ (1u << bit)], (turn() & (1u << bit)) != 0u);
    }
{ const i = 3u;
      after[i] = either(before[i], before[i ^ (1u << bit)], (turn() & (1u << bit)) != 0u);
    }
  }
{ const bit = 1u;
    let before = after;
    { const i = 0u;
      after[i] = either(before[i], before[i ^ (1u << bit)], (turn() & (1u << bit)) != 0u);
    }
{ const i = 1u;
      after[i] = either(before[i], before[i ^ (1u << bit)], (turn() & (1u << bit)) != 0u);
    }
{ const i = 2u;
      after[i] = either(before[i], before[i ^ (1u << bit)], (turn() & (1u << bit)) != 0u);
    }
{ const i = 3u;
      after[i] = either(before[i], before[i ^ (1u << bit)], (turn() & (1u << bit)) != 0u);
    }
  }
  return after;
}

fn pack_from(place: u32) -> array<array<u32, 1>, PACK> {
  var items: array<array<u32, 1>, PACK>;
  { const i = 0u;
    items[i] = slots[min(place, THREADS * ITEMS - PACK) + (i ^ turn())];
  }
{ const i = 1u;
    items[i] = slots[min(place, THREADS * ITEMS - PACK) + (i ^ turn())];
  }
{ const i = 2u;
    items[i] = slots[min(place, THREADS * ITEMS - PACK) + (i ^ turn())];
  }
{ const i = 3u;
    items[i] = slots[min(place, THREADS * ITEMS - PACK) + (i ^ turn())];
  }
  return turned(items);
}

fn fill_tile(position: u32, shares: Shares) {
  let starts = starts_of(shares.counts);
  let count = starts.w + shares.counts.w;
  let shifts = (first_packs(shares) * PACK + shares.begins % PACK - starts) * u32(PACK > 1u && WAYS > 1u);
  {
    merge_shifted(0u, starts.y, count, min(thread, THREADS - 1u) * ITEMS, shifts.xy);
  }
  // No item may get lost, so such a tile is written as it was.
  if (atomicLoad(&paths_differ) != 0u) {
    for (var k = 0u; k < ROUNDS * PACK; k++) {
      let place = (k / PACK * THREADS + thread) * PACK + k % PACK;
      if (place < count) {
        let index = place + of_run(shares.begins - starts, starts, place);
        slots[place] = item_slots(item_words(index, place >= starts.y), index, place >= starts.y)[0];
      }
    }
  }
  if (HOLDS) {
    held_write(position, count);
  }
  // A thread has written out the slots that it loads, so only these need barriers.
  
}

fn work(workgroup: u32) {
  count_all();
  let own = min(thread, THREADS - 1u);
  let step = parameters.workgroups;
  let first = parameters.first_tile + workgroup;
  var found = found_shares(first);
  let fit = WAYS > 1u && total > TILE && splits_hold();
  var next: Shares;
  var loaded: array<array<u32, 4>, ROUNDS>;
  for (var tile = first; tile < parameters.end_tile + step; tile += step) {
    let shares = next;
    if (tile > first) {
      let starts = first_packs(shares);
      { const r = 0u;
        let pack = r * THREADS + own;
        let items = turned(pack_slots(loaded[r], pack + of_run(shares.begins / PACK - starts, starts, pack), pack >= starts.y));
        if (r * PACK + PACK < ITEMS + 1u || pack < THREADS * ITEMS / PACK) {
          { const i = 0u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
{ const i = 1u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
{ const i = 2u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
{ const i = 3u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
        }
      }
{ const r = 1u;
        let pack = r * THREADS + own;
        let items = turned(pack_slots(loaded[r], pack + of_run(shares.begins / PACK - starts, starts, pack), pack >= starts.y));
        if (r * PACK + PACK < ITEMS + 1u || pack < THREADS * ITEMS / PACK) {
          { const i = 0u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
{ const i = 1u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
{ const i = 2u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
{ const i = 3u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
        }
      }
{ const r = 2u;
        let pack = r * THREADS + own;
        let items = turned(pack_slots(loaded[r], pack + of_run(shares.begins / PACK - starts, starts, pack), pack >= starts.y));
        if (r * PACK + PACK < ITEMS + 1u || pack < THREADS * ITEMS / PACK) {
          { const i = 0u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
{ const i = 1u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
{ const i = 2u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
{ const i = 3u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
        }
      }
{ const r = 3u;
        let pack = r * THREADS + own;
        let items = turned(pack_slots(loaded[r], pack + of_run(shares.begins / PACK - starts, starts, pack), pack >= starts.y));
        if (r * PACK + PACK < ITEMS + 1u || pack < THREADS * ITEMS / PACK) {
          { const i = 0u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
{ const i = 1u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
{ const i = 2u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
{ const i = 3u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
        }
      }
{ const r = 4u;
        let pack = r * THREADS + own;
        let items = turned(pack_slots(loaded[r], pack + of_run(shares.begins / PACK - starts, starts, pack), pack >= starts.y));
        if (r * PACK + PACK < ITEMS + 1u || pack < THREADS * ITEMS / PACK) {
          { const i = 0u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
{ const i = 1u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
{ const i = 2u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
{ const i = 3u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
        }
      }
{ const r = 5u;
        let pack = r * THREADS + own;
        let items = turned(pack_slots(loaded[r], pack + of_run(shares.begins / PACK - starts, starts, pack), pack >= starts.y));
        if (r * PACK + PACK < ITEMS + 1u || pack < THREADS * ITEMS / PACK) {
          { const i = 0u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
{ const i = 1u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
{ const i = 2u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
{ const i = 3u;
            slots[min(pack, THREADS * ITEMS / PACK - 1u) * PACK + (i ^ turn())] = items[i];
          }
        }
      }
      workgroupBarrier();
    }
    if (tile < parameters.end_tile) {
      next = shares_of(tile, found, fit);
      let starts = first_packs(next);
      { const r = 0u;
        let pack = r * THREADS + own;
        // Threads without a pack load the first, which costs no more memory.
        let needed = select(0u, pack, pack < THREADS * ITEMS / PACK);
        loaded[r] = pack_words(needed + of_run(next.begins / PACK - starts, starts, needed), needed >= starts.y);
      }
{ const r = 1u;
        let pack = r * THREADS + own;
        // Threads without a pack load the first, which costs no more memory.
        let needed = select(0u, pack, pack < THREADS * ITEMS / PACK);
        loaded[r] = pack_words(needed + of_run(next.begins / PACK - starts, starts, needed), needed >= starts.y);
      }
{ const r = 2u;
        let pack = r * THREADS + own;
        // Threads without a pack load the first, which costs no more memory.
        let needed = select(0u, pack, pack < THREADS * ITEMS / PACK);
        loaded[r] = pack_words(needed + of_run(next.begins / PACK - starts, starts, needed), needed >= starts.y);
      }
{ const r = 3u;
        let pack = r * THREADS + own;
        // Threads without a pack load the first, which costs no more memory.
        let needed = select(0u, pack, pack < THREADS * ITEMS / PACK);
        loaded[r] = pack_words(needed + of_run(next.begins / PACK - starts, starts, needed), needed >= starts.y);
      }
{ const r = 4u;
        let pack = r * THREADS + own;
        // Threads without a pack load the first, which costs no more memory.
        let needed = select(0u, pack, pack < THREADS * ITEMS / PACK);
        loaded[r] = pack_words(needed + of_run(next.begins / PACK - starts, starts, needed), needed >= starts.y);
      }
{ const r = 5u;
        let pack = r * THREADS + own;
        // Threads without a pack load the first, which costs no more memory.
        let needed = select(0u, pack, pack < THREADS * ITEMS / PACK);
        loaded[r] = pack_words(needed + of_run(next.begins / PACK - starts, starts, needed), needed >= starts.y);
      }
      found = found_shares(tile + step);
    }
    if (tile > first) {
      fill_tile((tile - step) * TILE, shares);
    }
  }
}

const PACK = 4u;
const ITEMS = 21u;
const ROUNDS = 6u;
const TURN_LANES = 8u;
const HOLDS = true;
// The runs that a pass merges. A sort's have `parameters.run` items, and merge in groups of WAYS. A merge has two.
var<private> boundary: u32;
var<private> total: u32;

fn count_all() {
  boundary = count_items();
  total = boundary + parameters.second;
  
}

// A tile's share of each run: where it begins in its input, and how many items it has.
struct Shares {
  begins: vec4u,
  counts: vec4u,
}

// Whether the tiles' shares fit together. The entry that says otherwise may be from an earlier pass, so it is checked.
fn splits_hold() -> bool {
  let named = split_at(0u).x;
  return named == 0u || named - 1u > (total - 1u) / TILE || all(split_at(2u * named) <= vec4u(TILE));
}

fn found_shares(tile: u32) -> Shares {
  return Shares(split_at(2u * tile + 1u), split_at(2u * tile + 2u));
}

// Without shares that fit, a tile takes the items at its own places.
fn shares_of(tile: u32, found: Shares, fit: bool) -> Shares {
  let position = tile * TILE;
  var shares = found;
  if (!fit | (position >= total)) {
    let count = min(max(total, position) - position, TILE);
    let in_first = select(count, min(max(boundary, position) - position, count), TWO_INPUTS);
    shares = Shares(vec4u(position, position + in_first, 0u, 0u), vec4u(in_first, count - in_first, 0u, 0u));
  }
  shares.begins.y -= select(0u, boundary, TWO_INPUTS);
  shares.counts *= vec4u(vec4u(0u, 1u, 2u, 3u) < vec4u(WAYS));
  return shares;
}

// A tile loads the whole packs that hold each share, which leaves gaps between the shares.
fn first_packs(shares: Shares) -> vec4u {
  let packs = (shares.begins % PACK + shares.counts + PACK - 1u) / PACK;
  return starts_of(select(packs, vec4u(), shares.counts == vec4u()));
}

// The value for the run that has `place`.
fn of_run(values: vec4u, starts: vec4u, place: u32) -> u32 {
  var value = values.x;
  if (WAYS > 1u) {
    value = select(value, values.y, place >= starts.y);
  }
  
  return value;
}

fn starts_of(counts: vec4u) -> vec4u {
  return vec4u(0u, counts.x, counts.x + counts.y, counts.x + counts.y + counts.z);
}

// Stable merges and sorts of the slots in a workgroup's memory. All threads call them together, after a barrier, and
// they end with one.

// A thread reads on beyond the last slot.
var<workgroup> slots: array<array<u32, 1>, THREADS * ITEMS + ITEMS>;
var<workgroup> path_starts: array<u32, THREADS>;
// With CHECKS, it is set where the threads' paths do not join. That takes unsorted runs or an inconsistent order, and
// puts some slots in place of others.
var<workgroup> paths_differ: atomic<u32>;
// The unused slots between two runs.
var<private> gap: u32;

fn slots_precedes(b: u32, a: u32) -> bool {
  return slot_precedes(true, slots[b + gap], slots[a]);
}

fn put_slots(own: array<array<u32, 1>, ITEMS>, first: u32, end: u32) {
  if (first < end) {
    { const k = 0u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 1u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 2u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 3u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 4u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 5u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 6u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 7u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 8u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 9u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 10u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 11u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 12u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 13u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 14u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 15u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 16u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 17u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 18u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 19u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
{ const k = 20u;
      if (!PACKED || k < end - first) {
        slots[min(first, THREADS * ITEMS) + k] = own[k];
      }
    }
  }
  workgroupBarrier();
}

// Merges two runs into the places from `begin` to `end`, as if they met at `middle`. They lie `shifts` further on. This
// thread fills ITEMS places from `first`, and the next thread those after.
fn merge_shifted(begin: u32, middle: u32, end: u32, first: u32, shifts: vec2u) {
  let merges = (begin < middle) & (middle < end) & (first < end);
  let shift = select(shifts.y, shifts.x, begin < middle);
  let moves = merges | ((first < end) & (shift != 0u));
  var merged: array<array<u32, 1>, ITEMS>;
  var a = 0u;
  if (merges) {
    let ends = vec2u(middle, end) + shifts;
    gap = shifts.y - shift;
    a = slots_path(begin + shift, ends.x, end + shift, first + shift);
    if (CHECKS) {
      path_starts[thread] = a;
    }
    var b = ends.x + first + shifts.y - a;
    var of_a = slots[a];
    var of_b = slots[b];
    { const k = 0u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 1u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 2u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 3u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 4u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 5u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 6u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 7u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 8u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 9u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 10u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 11u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 12u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 13u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 14u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 15u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 16u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 17u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 18u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 19u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
{ const k = 20u;
      let takes_b = slot_precedes((b < ends.y) & (!GUARDS | (a < ends.x)), of_b, of_a) | (a >= ends.x);
      merged[k] = either(of_a, of_b, takes_b);
      if (takes_b) {
        b++;
        of_b = slots[b];
      } else {
        a++;
        of_a = slots[a];
      }
    }
  } else if (moves) {
    { const k = 0u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 1u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 2u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 3u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 4u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 5u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 6u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 7u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 8u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 9u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 10u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 11u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 12u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 13u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 14u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 15u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 16u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 17u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 18u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 19u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
{ const k = 20u;
      merged[k] = slots[min(first + shift, THREADS * ITEMS) + k];
    }
  }
  workgroupBarrier();
  if (CHECKS && merges && first + ITEMS < end && a != path_starts[thread + 1u]) {
    atomicStore(&paths_differ, 1u);
  }
  put_slots(merged, first, select(0u, end, moves));
}

// Writes the first `count` slots from `position` on. A dispatch has the output from `written_from` to `written_end`.
fn held_write(position: u32, count: u32) {
  let skipped = max(position, parameters.written_from) - position;
  let end = min(count, parameters.written_end - position);
  let first_pack = position / held_PACK - parameters.written_from / held_PACK + thread;
  // A branch for each item would make its loads wait for those of the item before.
  if (skipped == 0u && end == TILE) {
    { const r = 0u;
      let place = (r * THREADS + min(thread, THREADS - 1u)) * held_PACK;
      if ((r + 1u) * THREADS * held_PACK <= TILE || place < TILE) {
        held_store(place, first_pack + r * THREADS, (1u << held_PACK) - 1u);
      }
    }
{ const r = 1u;
      let place = (r * THREADS + min(thread, THREADS - 1u)) * held_PACK;
      if ((r + 1u) * THREADS * held_PACK <= TILE || place < TILE) {
        held_store(place, first_pack + r * THREADS, (1u << held_PACK) - 1u);
      }
    }
{ const r = 2u;
      let place = (r * THREADS + min(thread, THREADS - 1u)) * held_PACK;
      if ((r + 1u) * THREADS * held_PACK <= TILE || place < TILE) {
        held_store(place, first_pack + r * THREADS, (1u << held_PACK) - 1u);
      }
    }
{ const r = 3u;
      let place = (r * THREADS + min(thread, THREADS - 1u)) * held_PACK;
      if ((r + 1u) * THREADS * held_PACK <= TILE || place < TILE) {
        held_store(place, first_pack + r * THREADS, (1u << held_PACK) - 1u);
      }
    }
{ const r = 4u;
      let place = (r * THREADS + min(thread, THREADS - 1u)) * held_PACK;
      if ((r + 1u) * THREADS * held_PACK <= TILE || place < TILE) {
        held_store(place, first_pack + r * THREADS, (1u << held_PACK) - 1u);
      }
    }
{ const r = 5u;
      let place = (r * THREADS + min(thread, THREADS - 1u)) * held_PACK;
      if ((r + 1u) * THREADS * held_PACK <= TILE || place < TILE) {
        held_store(place, first_pack + r * THREADS, (1u << held_PACK) - 1u);
      }
    }
  } else {
    for (var r = 0u; r < held_ROUNDS; r++) {
      let place = (r * THREADS + thread) * held_PACK;
      let wanted = pb_low_bits(min(max(end, place) - place, held_PACK)) & ~pb_low_bits(max(skipped, place) - place);
      if (wanted != 0u) {
        held_store(place, first_pack + r * THREADS, wanted);
      }
    }
  }
}


fn slot_precedes(real: bool, a: array<u32, 1>, b: array<u32, 1>) -> bool { return precedes_if(real, bitcast<u32>(a[0]), bitcast<u32>(b[0])); }
fn pack_words(pack: u32, is_second: bool) -> array<u32, 4> {
  let start = pack * 4u + select(0u, boundary, is_second & TWO_INPUTS);
  let real = pb_low_bits(max(select(boundary, total, is_second), start) - start);
  var words: array<u32, 4>;
  if (is_second) {
  words[0] = pb_span6_load16((parameters.p6 * 1u) + pack * 1u + 0u)[0];
  words[1] = pb_span6_load16((parameters.p6 * 1u) + pack * 1u + 0u)[1];
  words[2] = pb_span6_load16((parameters.p6 * 1u) + pack * 1u + 0u)[2];
  words[3] = pb_span6_load16((parameters.p6 * 1u) + pack * 1u + 0u)[3];
} else {
  words[0] = pb_span5_load16((parameters.p5 * 1u) + pack * 1u + 0u)[0];
  words[1] = pb_span5_load16((parameters.p5 * 1u) + pack * 1u + 0u)[1];
  words[2] = pb_span5_load16((parameters.p5 * 1u) + pack * 1u + 0u)[2];
  words[3] = pb_span5_load16((parameters.p5 * 1u) + pack * 1u + 0u)[3];
}
  return words;
}
fn pack_slots(words: array<u32, 4>, pack: u32, is_second: bool) -> array<array<u32, 1>, 4> {
  let start = pack * 4u + select(0u, boundary, is_second & TWO_INPUTS);
  return array(array<u32, 1>((words[0])),array<u32, 1>((words[1])),array<u32, 1>((words[2])),array<u32, 1>((words[3])));
}
fn item_words(pack: u32, is_second: bool) -> array<u32, 1> {
  let start = pack * 1u + select(0u, boundary, is_second & TWO_INPUTS);
  let real = pb_low_bits(max(select(boundary, total, is_second), start) - start);
  var words: array<u32, 1>;
  if (is_second) {
  words[0] = pb_span6_load4((parameters.p6 * 4u) + pack * 1u + 0u);
} else {
  words[0] = pb_span5_load4((parameters.p5 * 4u) + pack * 1u + 0u);
}
  return words;
}
fn item_slots(words: array<u32, 1>, pack: u32, is_second: bool) -> array<array<u32, 1>, 1> {
  let start = pack * 1u + select(0u, boundary, is_second & TWO_INPUTS);
  return array(array<u32, 1>((words[0])));
}
fn split_at(index: u32) -> vec4u {
  let v0 = bitcast<u32>(pb_span11_load16((parameters.p11 * 1u) + index * 1u + 0u)[0]);
  let v1 = bitcast<u32>(pb_span11_load16((parameters.p11 * 1u) + index * 1u + 0u)[1]);
  let v2 = bitcast<u32>(pb_span11_load16((parameters.p11 * 1u) + index * 1u + 0u)[2]);
  let v3 = bitcast<u32>(pb_span11_load16((parameters.p11 * 1u) + index * 1u + 0u)[3]);
  return vec4u(v0,v1,v2,v3);
}
const TILE = 2656u;
const WAYS = 2u;
const TWO_INPUTS = true;


// The entry point sets these, and then calls the algorithm's `work(workgroup)`.
var<private> thread: u32;
var<private> group: u32;
var<private> lane: u32;

fn count_items() -> u32 { return parameters.count; }
fn precedes(a: u32, b: u32) -> bool { return pb_u32_less(a, b); }
fn precedes_if(real: bool, a: u32, b: u32) -> bool { return real & precedes(a, b); }
const CHECKS = true;
const GUARDS = false;
const PACKED = false;

fn either(a: array<u32, 1>, b: array<u32, 1>, takes_b: bool) -> array<u32, 1> { return array<u32, 1>(select(a[0], b[0], takes_b)); }
// The merge path of two sorted runs: one from `begin` to `middle`, and one from there to `end`. Of equal items, those of
// the first run come first. `slots_precedes(b, a)` compares an item of the second run with one of the first, by index.

// The index of the first run's next item, once the merge has filled the places from `begin` up to `position`. The
// second run's is `middle + position` less that. Both lie in their runs or at their ends, whatever the comparison says.
fn slots_path(begin: u32, middle: u32, end: u32, position: u32) -> u32 {
  var low = position - min(position - begin, end - middle);
  var left = min(position, middle) - low;
  for (var halving = 0u; halving < 32u; halving++) {
    if (left == 0u) {
      break;
    }
    let a = low + left / 2u;
    low = select(low + left - left / 2u, low, slots_precedes(middle + position - 1u - a, a));
    left /= 2u;
  }
  return low;
}

const held_PACK = 4u;
const held_ROUNDS = 6u;
fn held_store(place: u32, pack: u32, wanted: u32) {
  let items = pack_from(place);
  if ((wanted & 15u) != 0u) {
    var value = vec4u((items[0][0]),(items[1][0]),(items[2][0]),(items[3][0]));
    if ((wanted & 15u) != 15u) {
      let mask = vec4u((select(0u, 4294967295u, (wanted & 1u) != 0u)),(select(0u, 4294967295u, (wanted & 2u) != 0u)),(select(0u, 4294967295u, (wanted & 4u) != 0u)),(select(0u, 4294967295u, (wanted & 8u) != 0u)));
      value = (value & mask) | (pb_span4_load16((parameters.p4 * 1u) + pack * 1u + 0u) & ~mask);
    }
    pb_span4_store16((parameters.p4 * 1u) + pack * 1u + 0u, value);
  }
}
const THREADS = 128u;
const LANES = 32u;
@compute @workgroup_size(THREADS) fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  thread = index;
  group = index / LANES;
  lane = index % LANES;
  work(workgroup.x);
}
