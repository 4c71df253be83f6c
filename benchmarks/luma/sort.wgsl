// Random keys with their indices as values. A key is a function of its index, so the output is checked on its own.

@group(0) @binding(0) var<storage> setup: vec2u; // the number of items, and the seed
@group(0) @binding(1) var<storage, read_write> keys: array<u32>;
@group(0) @binding(2) var<storage, read_write> values: array<u32>;
@group(0) @binding(3) var<storage, read_write> wrong: atomic<u32>;

fn key_of(index: u32) -> u32 {
  var x = (index + setup.y) * 0x9e3779b9u;
  x = (x ^ (x >> 16u)) * 0x85ebca6bu;
  x = (x ^ (x >> 13u)) * 0xc2b2ae35u;
  // Without the lowest bit keys repeat, so that stability shows.
  return (x ^ (x >> 16u)) & ~1u;
}

@compute @workgroup_size(256)
fn generate(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
  atomicStore(&wrong, 0u);
  for (var i = id.x; i < setup.x; i += 256u * grid.x) {
    keys[i] = key_of(i);
    values[i] = i;
  }
}

// Pairs of the input that rise strictly are all of them, in the stable order.
@compute @workgroup_size(256)
fn check(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
  for (var i = id.x; i < setup.x; i += 256u * grid.x) {
    let rises = i == 0u || keys[i - 1u] < keys[i] || (keys[i - 1u] == keys[i] && values[i - 1u] < values[i]);
    if (!rises || values[i] >= setup.x || keys[i] != key_of(values[i])) {
      atomicAdd(&wrong, 1u);
    }
  }
}
