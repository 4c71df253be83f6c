// Sums one tile in each workgroup. `Item`, `THREADS`, `TILE_VECTORS` and `add_to_total` are put before this source.

struct Part {
  items: u32,
  // An input may span several bindings, whose tiles are numbered through.
  first_tile: u32,
  all_tiles: u32,
}

@group(0) @binding(0) var<uniform> part: Part;
@group(0) @binding(1) var<storage, read> input: array<vec4<Item>>;
// Word 0 is the total, and the rest belongs to `add_to_total`. All are zero as a call starts.
@group(0) @binding(2) var<storage, read_write> result: array<atomic<u32>>;

var<workgroup> sums: array<Item, THREADS>;

// Eight independent 16-byte loads are in flight for each thread, and neighbouring threads read neighbouring vectors.
fn sum_full_tile(first: u32) -> vec4<Item> {
  var sum = vec4<Item>();
  for (var offset = 0u; offset < TILE_VECTORS; offset += 8 * THREADS) {
    let at = first + offset;
    let a = input[at];
    let b = input[at + THREADS];
    let c = input[at + 2 * THREADS];
    let d = input[at + 3 * THREADS];
    let e = input[at + 4 * THREADS];
    let f = input[at + 5 * THREADS];
    let g = input[at + 6 * THREADS];
    let h = input[at + 7 * THREADS];
    sum += ((a + b) + (c + d)) + ((e + f) + (g + h));
  }
  return sum;
}

// The last vector may reach past the items, into padding that can hold anything.
fn sum_last_tile(first: u32) -> vec4<Item> {
  var sum = vec4<Item>();
  for (var at = first; 4 * at < part.items; at += THREADS) {
    sum += select(vec4<Item>(), input[at], 4 * at + vec4u(0, 1, 2, 3) < vec4u(part.items));
  }
  return sum;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_index) thread: u32) {
  let start = tile.x * TILE_VECTORS;
  var sum: vec4<Item>;
  if start + TILE_VECTORS <= part.items / 4 {
    sum = sum_full_tile(start + thread);
  } else {
    sum = sum_last_tile(start + thread);
  }
  sums[thread] = (sum.x + sum.y) + (sum.z + sum.w);

  // Each round reads only the upper half, which the barrier has settled, and writes only the lower.
  for (var half = THREADS / 2; half > 0; half /= 2) {
    workgroupBarrier();
    if thread < half {
      sums[thread] += sums[thread + half];
    }
  }
  if thread == 0 {
    add_to_total(sums[0], part.first_tile + tile.x);
  }
}
