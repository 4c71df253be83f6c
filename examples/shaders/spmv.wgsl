// A sparse matrix times a vector. Each row has the same number of entries, stored column by column.
// %LENGTH% x, y = 65536
// %LENGTH% columns, values = WIDTH * length(y)

override WIDTH: u32 = 8;

@group(0) @binding(0) var<storage, read_write> columns: array<u32>;
@group(0) @binding(1) var<storage, read_write> values: array<f32>;
@group(0) @binding(2) var<storage, read_write> x: array<f32>;
@group(0) @binding(3) var<storage, read_write> y: array<f32>;

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let rows = arrayLength(&y);
  if (id.x >= rows) {
    return;
  }
  var sum = 0.0;
  for (var entry = id.x; entry < WIDTH * rows; entry += rows) {
    sum += values[entry] * x[columns[entry]];
  }
  y[id.x] = sum;
}
