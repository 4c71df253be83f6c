// The input of each algorithm, and its call.
import type { ElementType, Stream } from 'primbench';
import * as library from 'primbench/primitives';
import { nonZero } from 'primbench/primitives';
import { flaggedInput, testedInput } from '../support/decisions.js';
import type { Column, Problem, Setup } from '../support/selection.js';
import { fullRangeTable, uniformTable } from '../support/tables.js';

/** `second` is the type of the flags or of the values. */
export interface Subalgo {
  readonly name: string;
  /** Which of the two types says what is kept, and whether the second is moved. */
  readonly role: 'alone' | 'flags' | 'values';
  prepare(problem: Problem, first: ElementType, second: ElementType): Promise<(stream: Stream) => void>;
}

function flagged(name: string, withPredicate: boolean): Subalgo {
  return {
    name,
    role: 'flags',
    async prepare(problem, dataType, flagType) {
      const { setup, first, last, flags, output } = await flaggedInput(problem, dataType, flagType);
      const { count } = setup;
      if (!withPredicate)
        return (stream) => library.selectFlagged(stream, first, last, flags, output, count, setup.options);
      const isSet = nonZero(flagType);
      return (stream) => library.selectFlaggedIf(stream, first, last, flags, output, count, isSet, setup.options);
    },
  };
}

export const flag = flagged('flag', false);
export const predicatedFlag = flagged('predicated_flag', true);

export const predicate: Subalgo = {
  name: 'predicate',
  role: 'alone',
  async prepare(problem, type) {
    const { setup, first, last, output, isSmall } = await testedInput(problem, type);
    return (stream) => library.selectIf(stream, first, last, output, setup.count, isSmall, setup.options);
  },
};

async function runsOfKeys(problem: Problem, type: ElementType, label: string): Promise<[Setup, Column]> {
  const setup = await problem.keep({ share: problem.probability, keepsFirst: true });
  const salt = problem.salts.data;
  return [setup, setup.column(label, { table: fullRangeTable(type, salt), pick: 'run', salt }, { decides: true })];
}

export const unique: Subalgo = {
  name: 'unique',
  role: 'alone',
  async prepare(problem, type) {
    const [setup, { first, last, output }] = await runsOfKeys(problem, type, 'output');
    return (stream) => library.unique(stream, first, last, output, setup.count, setup.options);
  },
};

export const uniqueByKey: Subalgo = {
  name: 'unique_by_key',
  role: 'values',
  async prepare(problem, keyType, valueType) {
    const [setup, { first, last, output }] = await runsOfKeys(problem, keyType, 'keys');
    const salt = problem.salts.values;
    const values = setup.column('values', { table: uniformTable(valueType, salt, -1000, 1000), salt });
    return (stream) =>
      library.uniqueByKey(stream, first, last, values.first, output, values.output, setup.count, setup.options);
  },
};
