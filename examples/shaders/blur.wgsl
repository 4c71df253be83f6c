// The two passes of a separable Gaussian blur.
// %SET% blur.radius = 4
// %SET% blur.sigma = blur.radius / 2

struct Blur {
  radius: i32,
  sigma: f32,
  _padding: vec2f,
}

@group(0) @binding(0) var linear: sampler;
@group(0) @binding(1) var<uniform> blur: Blur;
@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var blurred: texture_storage_2d<rgba8unorm, write>;

fn blur_along(direction: vec2f, pixel: vec2u) {
  let size = textureDimensions(blurred);
  if (any(pixel >= size)) {
    return;
  }
  var sum = vec4f();
  var total = 0.0;
  for (var tap = -blur.radius; tap <= blur.radius; tap++) {
    let weight = exp(-f32(tap * tap) / (2 * blur.sigma * blur.sigma));
    let uv = (vec2f(pixel) + 0.5 + f32(tap) * direction) / vec2f(size);
    sum += weight * textureSampleLevel(source, linear, uv, 0);
    total += weight;
  }
  textureStore(blurred, pixel, sum / total);
}

@compute @workgroup_size(8, 8)
fn horizontal(@builtin(global_invocation_id) id: vec3u) {
  blur_along(vec2f(1, 0), id.xy);
}

@compute @workgroup_size(8, 8)
fn vertical(@builtin(global_invocation_id) id: vec3u) {
  blur_along(vec2f(0, 1), id.xy);
}
