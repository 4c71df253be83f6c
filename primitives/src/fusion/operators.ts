// Passes operators and the tables that they read. It is apart from `Arguments`, which every page has.
import type { MonoidShape, OperatorShape, TableShape } from '../codegen/shape.js';
import { reachable } from '../device/tables.js';
import { deviceLeaves, readAccesses, writeAccesses } from '../iterators/accesses.js';
import type { Monoid } from '../iterators/monoids.js';
import { type Constant, isTotal, type Operator } from '../iterators/operators.js';
import { splitAtChunks } from '../iterators/ranges.js';
import type { Table } from '../iterators/sequence.js';
import { tableRead } from '../iterators/tables.js';
import type { Arguments } from '../launch/arguments.js';
import type { Call } from '../launch/call.js';

interface TableUse {
  readonly source: object;
  readonly table: Table;
  readonly shape: TableShape & { readonly stretches: TableShape['stretches'][number][] };
}

class Tables {
  readonly uses: TableUse[] = [];
  #bound = 0;

  constructor(private readonly args: Arguments) {}

  /** Fills in the stretches of the shapes. */
  bind(call: Call): void {
    const { args } = this;
    // A table's values may have tables of their own, which the loop then meets.
    for (let use; (use = this.uses[this.#bound]); this.#bound++) {
      const { writes, stretches } = use.shape;
      const { values, length, first = 0 } = reachable(call, use.table, writes);
      const leaves = deviceLeaves(writes ? writeAccesses(values) : readAccesses(values));
      for (const range of splitAtChunks(leaves, length, Infinity)) {
        const start = Math.max(first, range.start);
        const count = range.start + range.count - start;
        if (count <= 0) continue;
        const operand = args.operand(values, { start, count, singly: true }, writes);
        stretches.push({ values: operand, word: args.parameters(start, count) });
      }
    }
  }
}

/** Uses of one `source` share a shape. */
export function passTable(args: Arguments, source: object, table: Table, writes: boolean): TableShape {
  const { uses } = (args.tables ??= new Tables(args)) as Tables;
  const known = uses.find((use) => use.source === source && use.shape.writes === writes);
  if (known) return known.shape;
  const shape = { type: table.values.type, stretches: [], writes, keepsGreatest: table.keepsGreatest ?? false };
  uses.push({ source, table, shape });
  return shape;
}

export function passOperator(args: Arguments, operator: Operator): OperatorShape {
  const { wgsl, helpers = '', constants = {} } = operator;
  const passed = Object.entries(constants as Record<string, Constant>).map(
    ([name, [type, value]]) => [name, args.constant(type, value)] as const,
  );
  const shape = { wgsl, helpers, total: isTotal(operator), constants: passed };
  if (!operator.reads) return shape;
  const reads = Object.entries(operator.reads).map(
    ([name, given]) => [name, passTable(args, given, tableRead(given), false)] as const,
  );
  return { ...shape, reads };
}

export function passMonoid(args: Arguments, { type, carrier, combine, identity, lift, lower }: Monoid): MonoidShape {
  return {
    type,
    carrier,
    combine: passOperator(args, combine),
    identity: identity === undefined ? undefined : args.constant(carrier, identity),
    lift: lift && passOperator(args, lift),
    lower: lower && passOperator(args, lower),
  };
}
