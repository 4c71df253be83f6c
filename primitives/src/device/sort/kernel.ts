import { itemCount } from '../../block/count.js';
import { laneSums, uniformly } from '../../block/groups.js';
import { lookBack, walkOfDigits } from '../../block/look-back.js';
import type { Column } from '../../block/movers.js';
import { counts } from '../../block/values.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Limit, Operand } from '../../codegen/shape.js';
import type { ElementType } from '../../elements/element-type.js';
import { wordsOf } from '../../elements/words.js';
import type { Generator } from '../../launch/kernels.js';
import type { StatesShape } from '../../launch/states.js';
import type { Groups } from '../../tuning/traits.js';
import { stagedColumn, stagedWords, valueMoving } from './columns.js';
import { hasBallots, type SortConfig, windowsOf } from './config.js';
import crowds from './crowds.wgsl';
import { keyDigits } from './digits.js';
import guess from './guess.wgsl';
import { digitWidth } from './job.js';
import pass from './pass.wgsl';
import places from './places.wgsl';

export interface PassShape {
  readonly config: SortConfig;
  readonly groups: Groups;
  /** The keys' column may hold more than a key, above its bits. */
  readonly keyType: ElementType;
  readonly keys: Column<Operand>;
  readonly values: Column<Operand> | undefined;
  /** What lets the first and the last pass of an argsort share the kernel of those between. */
  readonly mayNumber: boolean;
  readonly mayDrop: boolean;
  readonly firstBit: number;
  readonly descending: boolean;
  readonly guessesWrong: boolean;
  readonly states: StatesShape | undefined;
  /** Whether a dispatch has left its counts for this one, and whether this one leaves its own. */
  readonly continues: boolean;
  readonly isContinued: boolean;
  /** Whether it writes only a part of the output. */
  readonly clips: boolean;
  readonly limit: Limit | undefined;
}

/** The largest items leave no registers for a copy of a tile, which would slow all other tiles down. */
const MOST_WORDS = 8;

/** The little that a pass does only in some shapes. */
function hooks({ continues, isContinued }: PassShape, ballots: boolean): Part {
  const when = (holds: boolean, code: string, otherwise = ''): string => (holds ? code : otherwise);
  return verbatim(`fn carried_count(digit: u32) -> u32 { return ${when(continues, 'header_word(digit)', '0u')}; }
fn last_tile() -> u32 { return ${when(isContinued, 'parameters.tiles - 1u', '0u')}; }
fn leave_count(digit: u32, count: u32) { ${when(isContinued, 'leave_header_word(digit, count);')} }
fn of_lane(digit: u32, source: u32) -> u32 { return ${when(ballots, 'subgroupShuffle(digit, source)', '0u')}; }
fn ballot_of_row(holds: bool) -> u32 { return ${when(ballots, 'subgroupBallot(holds).x', '0u')}; }`);
}

export const passKernel: Generator<PassShape> = {
  name: 'sort: pass',
  generate(program, shape) {
    const { config, groups, keyType, keys, values, states, limit } = shape;
    const { ipt, bs } = config;
    const width = digitWidth(bs);
    const tiling = { ITEMS: ipt, PLACE_WORDS: Math.ceil(ipt / 2), ...windowsOf(config) };
    const ballots = hasBallots(config, groups);
    const placing = part(places, {
      constants: {
        ...tiling,
        ROWS: bs / 32,
        SPREAD: (bs * ipt) % 2048 === 0 ? ((bs & -bs) >> 5) - 1 : 0,
        DIGIT_GROUPS: 2 ** width / groups.lanes,
        KEY_WORDS: wordsOf(keyType),
        DESCENDING: shape.descending,
      },
      needs: [laneSums(groups), keyDigits(keyType, shape.firstBit, width)],
    });
    const words = wordsOf(keys.input.type) + (values ? stagedWords(values.input.type) : 0);
    const choosing = part(crowds, {
      constants: { ...tiling, HOT: config.hot !== 0, COPIES: words < MOST_WORDS, BALLOTS: ballots },
      needs: [placing, uniformly('crowding', groups), uniformly('variety', groups)],
    });
    const guessing = part(guess, {
      constants: {
        ...tiling,
        BATCH: 4,
        BATCHES: Math.ceil(ipt / 4),
        GUESSES_WRONG: shape.guessesWrong,
      },
      needs: [choosing, uniformly('flawed', groups)],
    });
    return part(pass, {
      constants: {
        ...tiling,
        GUESSES: config.guess !== 0,
        CLIPS: shape.clips,
        LIMITED: limit !== undefined,
      },
      needs: [
        guessing,
        stagedColumn(program, 'keys', keys, tiling, shape.mayDrop),
        valueMoving(program, values, tiling, shape.mayNumber),
        // pass.wgsl has `recompute` itself.
        lookBack(walkOfDigits, { groups, values: counts, states, window: config.lb, recompute: verbatim('') }),
        hooks(shape, ballots),
        itemCount(program, limit),
      ],
    });
  },
};
