struct View {
  seed: vec2f,
  size: vec2f,
}
@group(0) @binding(0) var<uniform> view: View;

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(array(vec2f(-1, -1), vec2f(3, -1), vec2f(-1, 3))[corner], 0, 1);
}

@fragment
fn julia(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
  var z = (2 * pixel.xy - view.size) / view.size.y;
  var steps = 0.0;
  for (var i = 0; i < 200; i++) {
    if (dot(z, z) > 4) { continue; }
    z = vec2f(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + view.seed;
    steps += 1;
  }
  let glow = pow(vec3f(steps / 200), vec3f(1.2, 0.8, 0.45));
  return vec4f(glow, 1);
}
