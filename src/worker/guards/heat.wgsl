// Arithmetic that keeps every unit busy, to warm the GPU. The store keeps the compiler from dropping it.

@group(0) @binding(0) var<storage, read_write> sink: f32;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var value = vec4f(f32(id.x)) + vec4f(0, 1, 2, 3);
  for (var round = 0; round < 2048; round++) {
    value = fma(value, vec4f(0.999), sin(value));
  }
  if (dot(value, value) < 0) {
    sink = value.x;
  }
}
