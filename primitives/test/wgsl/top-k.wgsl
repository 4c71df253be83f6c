// Kernel 1: topK: maxima

struct pb_Parameters { first_workgroup: u32, rows: u32, length: u32, flip: u32, row_length: u32, distance: u32, blocks: u32, team_bits: u32, p8: u32, count: u32, p10: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> pb_chunk1: array<vec2u>;
fn pb_span8_load16(unit: u32) -> vec4u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span10_store8(unit: u32, value: vec2u) { { let index = unit * 1u + 0u; pb_chunk1[index] = vec2u(value[0],value[1]); } }
fn pb_span10_load8(unit: u32) -> vec2u { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }


// A word with its lowest `count` bits set.
fn pb_low_bits(count: u32) -> u32 {
  return select((1u << count) - 1u, 0xffffffffu, count >= 32u);
}

// Gives each block of a row an entry, with its best key and the index of its first item. A team of threads takes a block.

var<workgroup> bests: array<vec2u, THREADS>;

// The low words do not count yet.
fn better(a: vec2u, b: vec2u) -> vec2u {
  var best = either(a, b, slot_precedes(true, b, a));
  if (KEY_WORDS == 1u) {
    best[1] = max(a[1], b[1]);
  }
  best[0] = 0u;
  return best;
}

fn work(workgroup: u32) {
  let team = 1u << parameters.team_bits;
  let member = thread & (team - 1u);
  let block = (parameters.first_workgroup + workgroup) * (THREADS >> parameters.team_bits) + (thread >> parameters.team_bits);
  let row = block / parameters.blocks;
  let column = (block - row * parameters.blocks) * team * ROUNDS * PACK;
  let first = row * parameters.row_length + column;
  let end = min((row + 1u) * parameters.row_length, count_items());

  var best = vec2u();
  { const k = 0u;
    let pack = first / PACK + k * team + member;
    let real = pb_low_bits(end - min(end, pack * PACK));
    let keys = keys_at(pack, real);
    { const j = 0u;
      var entry = entry_of(keys[j], 0u);
      entry[0] = 0u;
      best = better(best, either(vec2u(), entry, (real & (1u << j)) != 0u));
    }
{ const j = 1u;
      var entry = entry_of(keys[j], 0u);
      entry[0] = 0u;
      best = better(best, either(vec2u(), entry, (real & (1u << j)) != 0u));
    }
{ const j = 2u;
      var entry = entry_of(keys[j], 0u);
      entry[0] = 0u;
      best = better(best, either(vec2u(), entry, (real & (1u << j)) != 0u));
    }
{ const j = 3u;
      var entry = entry_of(keys[j], 0u);
      entry[0] = 0u;
      best = better(best, either(vec2u(), entry, (real & (1u << j)) != 0u));
    }
  }
{ const k = 1u;
    let pack = first / PACK + k * team + member;
    let real = pb_low_bits(end - min(end, pack * PACK));
    let keys = keys_at(pack, real);
    { const j = 0u;
      var entry = entry_of(keys[j], 0u);
      entry[0] = 0u;
      best = better(best, either(vec2u(), entry, (real & (1u << j)) != 0u));
    }
{ const j = 1u;
      var entry = entry_of(keys[j], 0u);
      entry[0] = 0u;
      best = better(best, either(vec2u(), entry, (real & (1u << j)) != 0u));
    }
{ const j = 2u;
      var entry = entry_of(keys[j], 0u);
      entry[0] = 0u;
      best = better(best, either(vec2u(), entry, (real & (1u << j)) != 0u));
    }
{ const j = 3u;
      var entry = entry_of(keys[j], 0u);
      entry[0] = 0u;
      best = better(best, either(vec2u(), entry, (real & (1u << j)) != 0u));
    }
  }
{ const k = 2u;
    let pack = first / PACK + k * team + member;
    let real = pb_low_bits(end - min(end, pack * PACK));
    let keys = keys_at(pack, real);
    { const j = 0u;
      var entry = entry_of(keys[j], 0u);
      entry[0] = 0u;
      best = better(best, either(vec2u(), entry, (real & (1u << j)) != 0u));
    }
{ const j = 1u;
      var entry = entry_of(keys[j], 0u);
      entry[0] = 0u;
      best = better(best, either(vec2u(), entry, (real & (1u << j)) != 0u));
    }
{ const j = 2u;
      var entry = entry_of(keys[j], 0u);
      entry[0] = 0u;
      best = better(best, either(vec2u(), entry, (real & (1u << j)) != 0u));
    }
{ const j = 3u;
      var entry = entry_of(keys[j], 0u);
      entry[0] = 0u;
      best = better(best, either(vec2u(), entry, (real & (1u << j)) != 0u));
    }
  }
{ const k = 3u;
    let pack = first / PACK + k * team + member;
    let real = pb_low_bits(end - min(end, pack * PACK));
    let keys = keys_at(pack, real);
    { const j = 0u;
      var entry = entry_of(keys[j], 0u);
      entry[0] = 0u;
      best = better(best, either(vec2u(), entry, (real & (1u << j)) != 0u));
    }
{ const j = 1u;
      var entry = entry_of(keys[j], 0u);
      entry[0] = 0u;
      best = better(best, either(vec2u(), entry, (real & (1u << j)) != 0u));
    }
{ const j = 2u;
      var entry = entry_of(keys[j], 0u);
      entry[0] = 0u;
      best = better(best, either(vec2u(), entry, (real & (1u << j)) != 0u));
    }
{ const j = 3u;
      var entry = entry_of(keys[j], 0u);
      entry[0] = 0u;
      best = better(best, either(vec2u(), entry, (real & (1u << j)) != 0u));
    }
  }
  for (var step = team / 2u; step > 0u; step /= 2u) {
    if (member >= step && member < 2u * step) {
      bests[thread] = best;
    }
    workgroupBarrier();
    if (member < step) {
      best = better(best, bests[thread + step]);
    }
  }
  if (member == 0u && row < parameters.rows) {
    best[0] = select(0u, 2u * (parameters.distance - column), first < end);
    put(block, best);
  }
}

const KEY_WORDS = 1u;
const PACK = 4u;
const ROUNDS = 4u;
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

fn keys_at(pack: u32, real: u32) -> array<array<u32, KEY_WORDS>, 4> {

  return array(array<u32, KEY_WORDS>(pb_span8_load16((parameters.p8 * 1u) + pack * 1u + 0u)[0] >> 0u),array<u32, KEY_WORDS>(pb_span8_load16((parameters.p8 * 1u) + pack * 1u + 0u)[1] >> 0u),array<u32, KEY_WORDS>(pb_span8_load16((parameters.p8 * 1u) + pack * 1u + 0u)[2] >> 0u),array<u32, KEY_WORDS>(pb_span8_load16((parameters.p8 * 1u) + pack * 1u + 0u)[3] >> 0u));
}

fn put(position: u32, entry: vec2u) {
  let v0 = entry[0];
  let v1 = entry[1];
  if ((3u & 3u) != 0u) {
    var value = vec2u((bitcast<u32>(v0)),(bitcast<u32>(v1)));
    if ((3u & 3u) != 3u) {
      let mask = vec2u((select(0u, 4294967295u, (3u & 1u) != 0u)),(select(0u, 4294967295u, (3u & 2u) != 0u)));
      value = (value & mask) | (pb_span10_load8((parameters.p10 * 2u) + position * 1u + 0u) & ~mask);
    }
    pb_span10_store8((parameters.p10 * 2u) + position * 1u + 0u, value);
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

fn count_items() -> u32 { return parameters.count; }
const THREADS = 256u;
const LANES = 32u;
@compute @workgroup_size(THREADS) fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  thread = index;
  group = index / LANES;
  lane = index % LANES;
  work(workgroup.x);
}
const KEY_BITS = 32u;
const FLOAT = false;

// Kernel 2: topK: tiles

struct pb_Parameters { first_workgroup: u32, rows: u32, length: u32, flip: u32, team: u32, tiles: u32, spans: u32, span: u32, kept: u32, stride: u32, p10: u32, p11: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<vec2u>;
@group(0) @binding(1) var<storage, read_write> pb_chunk1: array<vec2u>;
fn pb_span10_load8(unit: u32) -> vec2u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span11_store8(unit: u32, value: vec2u) { { let index = unit * 1u + 0u; pb_chunk1[index] = vec2u(value[0],value[1]); } }
fn pb_span11_load8(unit: u32) -> vec2u { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }
// Cuts each row into spans, and writes the best `parameters.kept` entries of each in order. A span is a tile or less,
// which a team of threads sorts, or two sorted runs, of whose merge each workgroup fills a tile.

const TILE = THREADS * ITEMS;

var<private> row: u32;

fn work(workgroup: u32) {
  open_rows();
  let team = parameters.team;
  let member = thread % team;
  let job = (parameters.first_workgroup + workgroup) * (THREADS / team) + thread / team;
  let tile = job % parameters.tiles;
  let span = job / parameters.tiles % parameters.spans;
  row = job / parameters.tiles / parameters.spans;
  let begin = span * parameters.span;
  let is_busy = (row < parameters.rows) & (thread - member + team <= THREADS);
  let end = select(begin, min(begin + parameters.span, parameters.length), is_busy);
  let kept = min(end - begin, parameters.kept);
  let skipped = min(tile * TILE, kept);
  let written = min(kept - skipped, TILE);

  // The team's first `split` slots come from `begins.x` on, and the others from `begins.y`.
  var count = end - begin;
  var split = count;
  var begins = vec2u(begin);
  

  let base = (thread - member) * ITEMS;
  var loaded: array<vec2u, ITEMS>;
  { const k = 0u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
{ const k = 1u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
{ const k = 2u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
{ const k = 3u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
{ const k = 4u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
{ const k = 5u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
{ const k = 6u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
  if (is_busy) {
    { const k = 0u;
      slots[base + k * team + member] = loaded[k];
    }
{ const k = 1u;
      slots[base + k * team + member] = loaded[k];
    }
{ const k = 2u;
      slots[base + k * team + member] = loaded[k];
    }
{ const k = 3u;
      slots[base + k * team + member] = loaded[k];
    }
{ const k = 4u;
      slots[base + k * team + member] = loaded[k];
    }
{ const k = 5u;
      slots[base + k * team + member] = loaded[k];
    }
{ const k = 6u;
      slots[base + k * team + member] = loaded[k];
    }
  }
  workgroupBarrier();
  {
    sort_slots(base, base + count, member, team * ITEMS);
  }

  let first = row * parameters.stride + span * parameters.kept + skipped;
  for (var place = member; place < written; place += team) {
    put(first + place, slots[base + place]);
  }
}

const ITEMS = 7u;
// Stable merges and sorts of the slots in a workgroup's memory. All threads call them together, after a barrier, and
// they end with one. Whatever `slot_precedes` says, the slots only change places.

// A thread reads on beyond the last slot.
var<workgroup> slots: array<vec2u, THREADS * ITEMS + ITEMS>;
var<workgroup> path_starts: array<u32, THREADS>;
// Set where the threads' paths do not join, which takes unsorted runs or an inconsistent order. Nothing moves after that.
var<workgroup> paths_differ: atomic<u32>;

fn slots_precedes(a: u32, b: u32) -> bool {
  return slot_precedes(true, slots[a], slots[b]);
}

fn put_slots(own: array<vec2u, ITEMS>, first: u32, end: u32) {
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
  var merged: array<vec2u, ITEMS>;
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
    if (first + ITEMS < end && a != path_starts[thread + 1u]) {
      atomicStore(&paths_differ, 1u);
    }
  }
  workgroupBarrier();
  put_slots(merged, first, select(0u, end, has_work & (atomicLoad(&paths_differ) == 0u)));
}

// Consecutive threads sort the slots from `begin` to `end`, and this is the `member`-th of them. No range is longer than
// `longest`, which is the same for all. Each thread sorts its own by odd-even transposition, and then runs merge in pairs.
fn sort_slots(begin: u32, end: u32, member: u32, longest: u32) {
  let first = min(begin + member * ITEMS, THREADS * ITEMS);
  var own: array<vec2u, ITEMS>;
  { const k = 0u;
    own[k] = slots[first + k];
  }
{ const k = 1u;
    own[k] = slots[first + k];
  }
{ const k = 2u;
    own[k] = slots[first + k];
  }
{ const k = 3u;
    own[k] = slots[first + k];
  }
{ const k = 4u;
    own[k] = slots[first + k];
  }
{ const k = 5u;
    own[k] = slots[first + k];
  }
{ const k = 6u;
    own[k] = slots[first + k];
  }
  for (var sweep = 0u; sweep < ITEMS; sweep += 2u) {
    { const parity = 0u;
      { const k = 0u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 1u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 2u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
    }
{ const parity = 1u;
      { const k = 0u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 1u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 2u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
    }
  }
  workgroupBarrier();
  put_slots(own, first, end);
  for (var level = 0u; level < LEVELS; level++) {
    let run = ITEMS << level;
    if (run >= longest) {
      break;
    }
    let pair = begin + (member >> (level + 1u)) * 2u * run;
    merge_slots(pair, min(pair + run, end), min(pair + 2u * run, end), first);
  }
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


fn stored_at(index: u32) -> vec2u {

  return vec2u(pb_span10_load8((parameters.p10 * 2u) + index * 1u + 0u)[0],pb_span10_load8((parameters.p10 * 2u) + index * 1u + 0u)[1]);
}
fn put(position: u32, entry: vec2u) {
  let v0 = entry[0];
  let v1 = entry[1];
  if ((3u & 3u) != 0u) {
    var value = vec2u((bitcast<u32>(v0)),(bitcast<u32>(v1)));
    if ((3u & 3u) != 3u) {
      let mask = vec2u((select(0u, 4294967295u, (3u & 1u) != 0u)),(select(0u, 4294967295u, (3u & 2u) != 0u)));
      value = (value & mask) | (pb_span11_load8((parameters.p11 * 2u) + position * 1u + 0u) & ~mask);
    }
    pb_span11_store8((parameters.p11 * 2u) + position * 1u + 0u, value);
  }
}
const LEVELS = 8u;

fn either(a: vec2u, b: vec2u, takes_b: bool) -> vec2u { return vec2u(select(a[0], b[0], takes_b),select(a[1], b[1], takes_b)); }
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



// The entry point sets these, and then calls the algorithm's `work(workgroup)`.
var<private> thread: u32;
var<private> group: u32;
var<private> lane: u32;

const THREADS = 256u;
const LANES = 32u;
@compute @workgroup_size(THREADS) fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  thread = index;
  group = index / LANES;
  lane = index % LANES;
  work(workgroup.x);
}

// Kernel 3: topK: tiles

struct pb_Parameters { first_workgroup: u32, rows: u32, length: u32, flip: u32, row_length: u32, distance: u32, block_bits: u32, team: u32, tiles: u32, spans: u32, span: u32, kept: u32, stride: u32, p13: u32, count: u32, p15: u32, p16: u32 }
@group(0) @binding(3) var<uniform> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<u32>;
@group(0) @binding(1) var<storage, read> pb_chunk1: array<vec2u>;
@group(0) @binding(2) var<storage, read_write> pb_chunk2: array<vec2u>;
fn pb_span13_load4(unit: u32) -> u32 { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span15_load8(unit: u32) -> vec2u { let index = unit / 1u; return pb_chunk1[min(index, arrayLength(&pb_chunk1) - 1u)]; }
fn pb_span16_store8(unit: u32, value: vec2u) { { let index = unit * 1u + 0u; pb_chunk2[index] = vec2u(value[0],value[1]); } }
fn pb_span16_load8(unit: u32) -> vec2u { let index = unit / 1u; return pb_chunk2[min(index, arrayLength(&pb_chunk2) - 1u)]; }
// Cuts each row into spans, and writes the best `parameters.kept` entries of each in order. A span is a tile or less,
// which a team of threads sorts, or two sorted runs, of whose merge each workgroup fills a tile.

const TILE = THREADS * ITEMS;

var<private> row: u32;

fn work(workgroup: u32) {
  open_rows();
  let team = parameters.team;
  let member = thread % team;
  let job = (parameters.first_workgroup + workgroup) * (THREADS / team) + thread / team;
  let tile = job % parameters.tiles;
  let span = job / parameters.tiles % parameters.spans;
  row = job / parameters.tiles / parameters.spans;
  let begin = span * parameters.span;
  let is_busy = (row < parameters.rows) & (thread - member + team <= THREADS);
  let end = select(begin, min(begin + parameters.span, parameters.length), is_busy);
  let kept = min(end - begin, parameters.kept);
  let skipped = min(tile * TILE, kept);
  let written = min(kept - skipped, TILE);

  // The team's first `split` slots come from `begins.x` on, and the others from `begins.y`.
  var count = end - begin;
  var split = count;
  var begins = vec2u(begin);
  

  let base = (thread - member) * ITEMS;
  var loaded: array<vec2u, ITEMS>;
  { const k = 0u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
{ const k = 1u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
{ const k = 2u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
{ const k = 3u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
{ const k = 4u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
{ const k = 5u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
{ const k = 6u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
  if (is_busy) {
    { const k = 0u;
      slots[base + k * team + member] = loaded[k];
    }
{ const k = 1u;
      slots[base + k * team + member] = loaded[k];
    }
{ const k = 2u;
      slots[base + k * team + member] = loaded[k];
    }
{ const k = 3u;
      slots[base + k * team + member] = loaded[k];
    }
{ const k = 4u;
      slots[base + k * team + member] = loaded[k];
    }
{ const k = 5u;
      slots[base + k * team + member] = loaded[k];
    }
{ const k = 6u;
      slots[base + k * team + member] = loaded[k];
    }
  }
  workgroupBarrier();
  {
    sort_slots(base, base + count, member, team * ITEMS);
  }

  let first = row * parameters.stride + span * parameters.kept + skipped;
  for (var place = member; place < written; place += team) {
    put(first + place, slots[base + place]);
  }
}

const KEY_WORDS = 1u;
const ITEMS = 7u;
// Stable merges and sorts of the slots in a workgroup's memory. All threads call them together, after a barrier, and
// they end with one. Whatever `slot_precedes` says, the slots only change places.

// A thread reads on beyond the last slot.
var<workgroup> slots: array<vec2u, THREADS * ITEMS + ITEMS>;
var<workgroup> path_starts: array<u32, THREADS>;
// Set where the threads' paths do not join, which takes unsorted runs or an inconsistent order. Nothing moves after that.
var<workgroup> paths_differ: atomic<u32>;

fn slots_precedes(a: u32, b: u32) -> bool {
  return slot_precedes(true, slots[a], slots[b]);
}

fn put_slots(own: array<vec2u, ITEMS>, first: u32, end: u32) {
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
  var merged: array<vec2u, ITEMS>;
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
    if (first + ITEMS < end && a != path_starts[thread + 1u]) {
      atomicStore(&paths_differ, 1u);
    }
  }
  workgroupBarrier();
  put_slots(merged, first, select(0u, end, has_work & (atomicLoad(&paths_differ) == 0u)));
}

// Consecutive threads sort the slots from `begin` to `end`, and this is the `member`-th of them. No range is longer than
// `longest`, which is the same for all. Each thread sorts its own by odd-even transposition, and then runs merge in pairs.
fn sort_slots(begin: u32, end: u32, member: u32, longest: u32) {
  let first = min(begin + member * ITEMS, THREADS * ITEMS);
  var own: array<vec2u, ITEMS>;
  { const k = 0u;
    own[k] = slots[first + k];
  }
{ const k = 1u;
    own[k] = slots[first + k];
  }
{ const k = 2u;
    own[k] = slots[first + k];
  }
{ const k = 3u;
    own[k] = slots[first + k];
  }
{ const k = 4u;
    own[k] = slots[first + k];
  }
{ const k = 5u;
    own[k] = slots[first + k];
  }
{ const k = 6u;
    own[k] = slots[first + k];
  }
  for (var sweep = 0u; sweep < ITEMS; sweep += 2u) {
    { const parity = 0u;
      { const k = 0u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 1u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 2u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
    }
{ const parity = 1u;
      { const k = 0u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 1u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 2u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
    }
  }
  workgroupBarrier();
  put_slots(own, first, end);
  for (var level = 0u; level < LEVELS; level++) {
    let run = ITEMS << level;
    if (run >= longest) {
      break;
    }
    let pair = begin + (member >> (level + 1u)) * 2u * run;
    merge_slots(pair, min(pair + run, end), min(pair + 2u * run, end), first);
  }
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
    if (IN_BLOCKS) {
      let block = stored_at(row * (parameters.length >> parameters.block_bits) + (column >> parameters.block_bits));
      at = parameters.distance - block[0] / 2u + (column & ((1u << parameters.block_bits) - 1u));
      real &= at < parameters.row_length;
    }
    let position = row * parameters.row_length + at;
    real &= position < available;
    entry = entry_of(keys_at(position, u32(real))[0], parameters.distance - at);
  }
  return either(vec2u(), entry, real);
}

fn keys_at(pack: u32, real: u32) -> array<array<u32, KEY_WORDS>, 1> {

  return array(array<u32, KEY_WORDS>(pb_span13_load4((parameters.p13 * 1u) + pack * 1u + 0u) >> 0u));
}
fn stored_at(index: u32) -> vec2u {

  return vec2u(pb_span15_load8((parameters.p15 * 2u) + index * 1u + 0u)[0],pb_span15_load8((parameters.p15 * 2u) + index * 1u + 0u)[1]);
}
fn put(position: u32, entry: vec2u) {
  let v0 = entry[0];
  let v1 = entry[1];
  if ((3u & 3u) != 0u) {
    var value = vec2u((bitcast<u32>(v0)),(bitcast<u32>(v1)));
    if ((3u & 3u) != 3u) {
      let mask = vec2u((select(0u, 4294967295u, (3u & 1u) != 0u)),(select(0u, 4294967295u, (3u & 2u) != 0u)));
      value = (value & mask) | (pb_span16_load8((parameters.p16 * 2u) + position * 1u + 0u) & ~mask);
    }
    pb_span16_store8((parameters.p16 * 2u) + position * 1u + 0u, value);
  }
}
const LEVELS = 8u;

fn either(a: vec2u, b: vec2u, takes_b: bool) -> vec2u { return vec2u(select(a[0], b[0], takes_b),select(a[1], b[1], takes_b)); }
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
const IN_BLOCKS = true;
fn count_items() -> u32 { return parameters.count; }
const THREADS = 256u;
const LANES = 32u;
@compute @workgroup_size(THREADS) fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  thread = index;
  group = index / LANES;
  lane = index % LANES;
  work(workgroup.x);
}
const KEY_BITS = 32u;
const FLOAT = false;

// Kernel 4: topK: tiles

struct pb_Parameters { first_workgroup: u32, rows: u32, length: u32, flip: u32, whole: u32, team: u32, tiles: u32, spans: u32, span: u32, kept: u32, stride: u32, p11: u32, p12: u32, p13: u32 }
var<immediate> parameters: pb_Parameters;
@group(0) @binding(0) var<storage, read> pb_chunk0: array<vec2u>;
@group(0) @binding(1) var<storage, read_write> pb_chunk1: array<u32>;
@group(0) @binding(2) var<storage, read_write> pb_chunk2: array<u32>;
fn pb_span11_load8(unit: u32) -> vec2u { let index = unit / 1u; return pb_chunk0[min(index, arrayLength(&pb_chunk0) - 1u)]; }
fn pb_span12_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk1[index] = u32(value); } }
fn pb_span13_store4(unit: u32, value: u32) { { let index = unit * 1u + 0u; pb_chunk2[index] = u32(value); } }
// Cuts each row into spans, and writes the best `parameters.kept` entries of each in order. A span is a tile or less,
// which a team of threads sorts, or two sorted runs, of whose merge each workgroup fills a tile.

const TILE = THREADS * ITEMS;

var<private> row: u32;

fn work(workgroup: u32) {
  open_rows();
  let team = parameters.team;
  let member = thread % team;
  let job = (parameters.first_workgroup + workgroup) * (THREADS / team) + thread / team;
  let tile = job % parameters.tiles;
  let span = job / parameters.tiles % parameters.spans;
  row = job / parameters.tiles / parameters.spans;
  let begin = span * parameters.span;
  let is_busy = (row < parameters.rows) & (thread - member + team <= THREADS);
  let end = select(begin, min(begin + parameters.span, parameters.length), is_busy);
  let kept = min(end - begin, parameters.kept);
  let skipped = min(tile * TILE, kept);
  let written = min(kept - skipped, TILE);

  // The team's first `split` slots come from `begins.x` on, and the others from `begins.y`.
  var count = end - begin;
  var split = count;
  var begins = vec2u(begin);
  

  let base = (thread - member) * ITEMS;
  var loaded: array<vec2u, ITEMS>;
  { const k = 0u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
{ const k = 1u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
{ const k = 2u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
{ const k = 3u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
{ const k = 4u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
{ const k = 5u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
{ const k = 6u;
    let place = k * team + member;
    var column = begins.x + place;
    
    loaded[k] = entry_at(row, column, place < count);
  }
  if (is_busy) {
    { const k = 0u;
      slots[base + k * team + member] = loaded[k];
    }
{ const k = 1u;
      slots[base + k * team + member] = loaded[k];
    }
{ const k = 2u;
      slots[base + k * team + member] = loaded[k];
    }
{ const k = 3u;
      slots[base + k * team + member] = loaded[k];
    }
{ const k = 4u;
      slots[base + k * team + member] = loaded[k];
    }
{ const k = 5u;
      slots[base + k * team + member] = loaded[k];
    }
{ const k = 6u;
      slots[base + k * team + member] = loaded[k];
    }
  }
  workgroupBarrier();
  {
    sort_slots(base, base + count, member, team * ITEMS);
  }

  let first = row * parameters.stride + span * parameters.kept + skipped;
  for (var place = member; place < written; place += team) {
    put(first + place, slots[base + place]);
  }
}

const KEY_WORDS = 1u;
const ITEMS = 7u;
// Stable merges and sorts of the slots in a workgroup's memory. All threads call them together, after a barrier, and
// they end with one. Whatever `slot_precedes` says, the slots only change places.

// A thread reads on beyond the last slot.
var<workgroup> slots: array<vec2u, THREADS * ITEMS + ITEMS>;
var<workgroup> path_starts: array<u32, THREADS>;
// Set where the threads' paths do not join, which takes unsorted runs or an inconsistent order. Nothing moves after that.
var<workgroup> paths_differ: atomic<u32>;

fn slots_precedes(a: u32, b: u32) -> bool {
  return slot_precedes(true, slots[a], slots[b]);
}

fn put_slots(own: array<vec2u, ITEMS>, first: u32, end: u32) {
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
  var merged: array<vec2u, ITEMS>;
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
    if (first + ITEMS < end && a != path_starts[thread + 1u]) {
      atomicStore(&paths_differ, 1u);
    }
  }
  workgroupBarrier();
  put_slots(merged, first, select(0u, end, has_work & (atomicLoad(&paths_differ) == 0u)));
}

// Consecutive threads sort the slots from `begin` to `end`, and this is the `member`-th of them. No range is longer than
// `longest`, which is the same for all. Each thread sorts its own by odd-even transposition, and then runs merge in pairs.
fn sort_slots(begin: u32, end: u32, member: u32, longest: u32) {
  let first = min(begin + member * ITEMS, THREADS * ITEMS);
  var own: array<vec2u, ITEMS>;
  { const k = 0u;
    own[k] = slots[first + k];
  }
{ const k = 1u;
    own[k] = slots[first + k];
  }
{ const k = 2u;
    own[k] = slots[first + k];
  }
{ const k = 3u;
    own[k] = slots[first + k];
  }
{ const k = 4u;
    own[k] = slots[first + k];
  }
{ const k = 5u;
    own[k] = slots[first + k];
  }
{ const k = 6u;
    own[k] = slots[first + k];
  }
  for (var sweep = 0u; sweep < ITEMS; sweep += 2u) {
    { const parity = 0u;
      { const k = 0u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 1u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 2u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
    }
{ const parity = 1u;
      { const k = 0u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 1u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
{ const k = 2u;
        const at = 2u * k + parity;
        const after = min(at + 1u, ITEMS - 1u);
        let swaps = slot_precedes((at < after) & (first + after < end), own[after], own[at]);
        let lesser = either(own[at], own[after], swaps);
        own[after] = either(own[after], own[at], swaps);
        own[at] = lesser;
      }
    }
  }
  workgroupBarrier();
  put_slots(own, first, end);
  for (var level = 0u; level < LEVELS; level++) {
    let run = ITEMS << level;
    if (run >= longest) {
      break;
    }
    let pair = begin + (member >> (level + 1u)) * 2u * run;
    merge_slots(pair, min(pair + run, end), min(pair + 2u * run, end), first);
  }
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


fn stored_at(index: u32) -> vec2u {

  return vec2u(pb_span11_load8((parameters.p11 * 2u) + index * 1u + 0u)[0],pb_span11_load8((parameters.p11 * 2u) + index * 1u + 0u)[1]);
}
fn put(position: u32, entry: vec2u) {
  let key = key_of(entry);
  let index = select(parameters.whole - entry[0] / 2u, ~0u, entry[0] == 0u);
  if ((1u & 1u) != 0u) {
    var value = u32(key[0]);
    pb_span12_store4((parameters.p12 * 1u) + position * 1u + 0u, value);
  }
  let v2 = index;
  if ((1u & 1u) != 0u) {
    var value = u32((bitcast<u32>(v2)));
    pb_span13_store4((parameters.p13 * 1u) + position * 1u + 0u, value);
  }
}
const LEVELS = 8u;

fn either(a: vec2u, b: vec2u, takes_b: bool) -> vec2u { return vec2u(select(a[0], b[0], takes_b),select(a[1], b[1], takes_b)); }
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



// The entry point sets these, and then calls the algorithm's `work(workgroup)`.
var<private> thread: u32;
var<private> group: u32;
var<private> lane: u32;



const SIGN = 1u << ((KEY_BITS - 1u) % 32u);

const THREADS = 256u;
const LANES = 32u;
@compute @workgroup_size(THREADS) fn main(@builtin(workgroup_id) workgroup: vec3u, @builtin(local_invocation_index) index: u32) {
  thread = index;
  group = index / LANES;
  lane = index % LANES;
  work(workgroup.x);
}
const KEY_BITS = 32u;
const FLOAT = false;
