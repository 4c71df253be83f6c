import { describe, expect, it } from 'vitest';
import { ct, io, matrix, range } from '../../src/index.js';

describe('a matrix', () => {
  const grid = matrix({ letter: ct(['a', 'b']), digit: io([1, 2]) });
  const spelled = (points) => [...points].map((point) => Object.values(point).join(''));

  it('has every combination, with the last axis fastest', () => {
    expect(spelled(grid)).toEqual(['a1', 'a2', 'b1', 'b2']);
  });

  it('is left as it was by filter and concat', () => {
    const odd = grid.filter(({ digit }) => digit === 1);
    expect(spelled(odd.concat(matrix({ sign: ['+'] })))).toEqual(['a1', 'b1', '+']);
    expect(spelled(grid)).toHaveLength(4);
  });

  it('filters both parts after a concat', () => {
    expect(spelled(grid.concat(matrix({ digit: [2, 3] })).filter(({ digit }) => digit === 2))).toEqual([
      'a2',
      'b2',
      '2',
    ]);
  });

  it('makes its points only as they are asked for', () => {
    const [first] = matrix({ x: range(1, 1e5), y: range(1, 1e5), z: range(1, 1e5) });
    expect(first).toEqual({ x: 1, y: 1, z: 1 });
  });

  it('names an axis that is no array', () => {
    expect(() => matrix({ size: 4 })).toThrow('The axis "size" must be an array');
  });
});
