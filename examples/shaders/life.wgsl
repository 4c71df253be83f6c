// One generation of the game of life, on a board that wraps around.
// %SET% board = [512, 512]
// %LENGTH% cells, next = board
// %THREADS% board
// %FILL% cells = 0:2

override BLOCK = 8;

@group(0) @binding(0) var<storage, read> board: vec2u;
@group(0) @binding(1) var<storage, read> cells: array<u32>;
@group(0) @binding(2) var<storage, read_write> next: array<u32>;

fn place(cell: vec2u) -> u32 {
  return (cell.y % board.y) * board.x + cell.x % board.x;
}

@compute @workgroup_size(BLOCK, BLOCK)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var around = 0u;
  for (var y = 0u; y < 3; y++) {
    for (var x = 0u; x < 3; x++) {
      around += cells[place(id.xy + board + vec2u(x, y) - 1)];
    }
  }
  let alive = cells[place(id.xy)];
  next[place(id.xy)] = u32(around == 3 || around - alive == 3);
}
