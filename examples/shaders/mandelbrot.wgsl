// Draws the Mandelbrot set.

override ITERATIONS = 64u;

@group(0) @binding(0) var picture: texture_storage_2d<rgba16float, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let size = textureDimensions(picture);
  if (any(id.xy >= size)) {
    return;
  }
  let c = 3 * vec2f(id.xy) / vec2f(size) - vec2f(2, 1.5);
  var z = vec2f();
  var count = 0u;
  for (; count < ITERATIONS && dot(z, z) < 4; count++) {
    z = vec2f(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
  }
  textureStore(picture, id.xy, vec4f(vec3f(f32(count) / f32(ITERATIONS)), 1));
}
