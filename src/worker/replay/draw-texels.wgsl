// Draws stored texels into a texture that cannot be copied into. The code before this declares `Scalar`.
struct Piece { origin: vec2u, words_per_row: u32, rows: u32 }

// An instance's number is the layer of the piece times 256, plus the stencil value that it draws.
struct Corner { @builtin(position) position: vec4f, @location(0) @interpolate(flat) instance: u32 }

@group(0) @binding(0) var<storage> words: array<u32>;
@group(0) @binding(1) var<uniform> piece: Piece;

@vertex
fn corner(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Corner {
  return Corner(vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4 - 1, 0, 1), instance);
}

fn first_word(at: Corner, channels: u32) -> u32 {
  let place = vec2u(at.position.xy) - piece.origin;
  return ((at.instance >> 8u) * piece.rows + place.y) * piece.words_per_row + place.x * channels;
}

@fragment
fn colour(at: Corner) -> @location(0) vec4<Scalar> {
  let first = first_word(at, 4u);
  return bitcast<vec4<Scalar>>(vec4u(words[first], words[first + 1u], words[first + 2u], words[first + 3u]));
}

@fragment
fn depth(at: Corner) -> @builtin(frag_depth) f32 {
  return bitcast<f32>(words[first_word(at, 1u)]);
}

@fragment
fn stencil(at: Corner) {
  if ((words[first_word(at, 1u)] & 255u) != (at.instance & 255u)) { discard; }
}
