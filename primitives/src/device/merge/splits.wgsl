// Finds the items of each tile in each run. Tile t gets the entries 2t + 1 and 2t + 2: where they begin, and how many.
// Unsorted runs or an inconsistent order can give a negative number. Entry 0 then names such a tile.

var<workgroup> found: array<vec4u, THREADS>;

fn keys_precedes(a: u32, b: u32) -> bool {
  return precedes(key_at(a, true), key_at(b, true));
}

// With `left` places to fill, the least of the runs' items at `stride` is among them, and so are those before it.
fn split_four(runs: Runs, position: u32) -> vec4u {
  var next = runs.begins;
  var left = position - next.x;
  while (left > 0u) {
    var stride = (left + 3u) / 4u;
    if (ALIGNED) {
      stride = 1u << pb_highest_bit(stride);
    }
    let at = next + stride - 1u;
    let real = at < runs.ends;
    let a = key_at(at.x, real.x);
    let b = key_at(at.y, real.y);
    let c = key_at(at.z, real.z);
    let d = key_at(at.w, real.w);
    var least = vec2u(0u, 2u);
    var of_ab = a;
    var of_cd = c;
    if (precedes_if(real.x & real.y, b, a) | !real.x) {
      of_ab = b;
      least.x = 1u;
    }
    if (precedes_if(real.z & real.w, d, c) | !real.z) {
      of_cd = d;
      least.y = 3u;
    }
    let takes_cd = precedes_if(any(real.xy) & any(real.zw), of_cd, of_ab) | !any(real.xy);
    next += stride * vec4u(vec4u(0u, 1u, 2u, 3u) == vec4u(select(least.x, least.y, takes_cd)));
    left -= stride;
  }
  return next;
}

// The last thread only finds where the tile before it ends.
fn work(workgroup: u32) {
  count_all();
  let tile = (parameters.first_workgroup + workgroup) * (THREADS - 1u) + thread;
  let position = tile * TILE;
  let runs = runs_at(position);
  var begins = runs.begins;
  if (position < total) {
    if (WAYS == 2u) {
      begins.x = keys_path(runs.begins.x, runs.ends.x, runs.ends.y, position);
      begins.y = runs.ends.x + position - begins.x;
    } else {
      begins = split_four(runs, position);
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
