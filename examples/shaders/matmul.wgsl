// Multiplies square matrices, a tile at a time. TILE must divide n.
// %SET% dims.n = 256
// %LENGTH% a, b, product = dims.n * dims.n
// %THREADS% dims.n, dims.n
// %RANGE% TILE tile 8:16:8

struct Dims {
  n: u32,
}

override TILE: u32 = 8;

@group(0) @binding(0) var<uniform> dims: Dims;
@group(0) @binding(1) var<storage, read> a: array<f32>;
@group(0) @binding(2) var<storage, read> b: array<f32>;
@group(0) @binding(3) var<storage, read_write> product: array<f32>;

var<workgroup> tile_a: array<f32, TILE * TILE>;
var<workgroup> tile_b: array<f32, TILE * TILE>;

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_id) local: vec3u) {
  let n = dims.n;
  var sum = 0.0;
  for (var start = 0u; start < n; start += TILE) {
    tile_a[local.y * TILE + local.x] = a[id.y * n + start + local.x];
    tile_b[local.y * TILE + local.x] = b[(start + local.y) * n + id.x];
    workgroupBarrier();
    for (var k = 0u; k < TILE; k++) {
      sum += tile_a[local.y * TILE + k] * tile_b[k * TILE + local.x];
    }
    workgroupBarrier();
  }
  if (id.x < n && id.y < n) {
    product[id.y * n + id.x] = sum;
  }
}
