// Sixteen chains a thread, so that one multiply-add can start while the others finish.

struct Step {
  factor: f32,
  term: f32,
  rounds: u32,
}

@group(0) @binding(0) var<uniform> given: Step;
@group(0) @binding(1) var<storage, read_write> sums: array<f32>;

fn once(m: mat4x4f) -> mat4x4f {
  let factor = vec4f(given.factor);
  let term = vec4f(given.term);
  return mat4x4f(fma(m[0], factor, term), fma(m[1], factor, term), fma(m[2], factor, term), fma(m[3], factor, term));
}

fn four_times(m: mat4x4f) -> mat4x4f {
  return once(once(once(once(m))));
}

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  // No two chains start alike, or the compiler would merge them.
  let start = vec4f(0, 1, 2, 3) + f32(id.x % 256u);
  var m = mat4x4f(start, start + 4, start + 8, start + 12);
  for (var round = 0u; round < given.rounds; round++) {
    m = four_times(four_times(four_times(four_times(m))));
  }
  sums[id.x] = dot(m[0] + m[1] + m[2] + m[3], vec4f(1));
}
