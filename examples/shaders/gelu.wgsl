// The GELU activation, in place and in half precision.
enable f16;

@group(0) @binding(0) var<storage, read_write> activations: array<vec4<f16>>;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < arrayLength(&activations)) {
    let x = activations[id.x];
    activations[id.x] = 0.5h * x * (1 + tanh(0.7979h * (x + 0.0447h * x * x * x)));
  }
}
