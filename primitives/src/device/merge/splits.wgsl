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
    for (var p = 0u; p < PROBES; p++) { // unrolled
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
    if (WAYS == 2u) {
      begins = split_two(runs, position);
    } else {
      begins = split_four(runs.begins, runs.ends, position);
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
