// Three ways to write "add 5 where the input is below the limit".
import { type ElementIterator, lessThan, plus, predicateIterator, transformIterator } from 'primbench/primitives';

export const INCREMENT = 5;

export interface Form {
  readonly name: string;
  /** What the output holds where the input is not below the limit. */
  readonly otherwise: 'same' | 'zero' | 'unwritten';
  iterators<T>(
    input: ElementIterator<T>,
    output: ElementIterator<T>,
    limit: T,
  ): [ElementIterator<T>, ElementIterator<T>];
}

const incremented = <T>(input: ElementIterator<T>): ElementIterator<T> =>
  transformIterator(input, plus(input.type, INCREMENT));

export const forms: readonly Form[] = [
  {
    name: 'transform',
    otherwise: 'same',
    iterators(input, output, limit) {
      const { type } = input;
      const mapped = transformIterator(input, {
        wgsl: `if (${type.wgsl.less}(x, limit)) { return ${type.wgsl.add}(x, increment); } return x;`,
        constants: { limit: [type, limit], increment: [type, INCREMENT] },
      });
      return [mapped as typeof input, output];
    },
  },
  {
    name: 'read_predicate',
    otherwise: 'zero',
    iterators: (input, output, limit) => [
      predicateIterator(incremented(input), input, lessThan(input.type, limit)),
      output,
    ],
  },
  {
    name: 'write_predicate',
    otherwise: 'unwritten',
    iterators: (input, output, limit) => [
      incremented(input),
      predicateIterator(output, input, lessThan(input.type, limit)),
    ],
  },
];
