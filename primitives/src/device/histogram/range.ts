import { orderedForm } from '../../block/ordered.js';
import { part, verbatim } from '../../codegen/part.js';
import { readWords } from '../../codegen/read.js';
import type { Operand } from '../../codegen/shape.js';
import { singleSite } from '../../codegen/site.js';
import { isSameType } from '../../elements/element-type.js';
import { toWords, unpack, wordsOf } from '../../elements/words.js';
import type { Sequence } from '../../iterators/sequence.js';
import type { Generator } from '../../launch/kernels.js';
import type { Traits } from '../../tuning/traits.js';
import type { Binning } from './count.js';
import { counting, type CountShape } from './kernel.js';
import source from './range.wgsl';

interface RangeShape {
  readonly edges: Operand;
  readonly levels: number;
  readonly nearLevels: number;
}

const kernel: Generator<CountShape<RangeShape>> = {
  name: 'histogram: range',
  generate(program, shape) {
    const { edges, levels, nearLevels } = shape.binning;
    const [from, to] = [shape.input.type, edges.type];
    const site = singleSite(program, 'index');
    const word = readWords(site, edges);
    const edge = Array.from({ length: wordsOf(to) }, (_, index) => word(index));
    for (const type of [from, to]) program.use(type);
    const converted = to.wgsl.convert(
      from,
      unpack(from, (index) => `item[${index}]`),
    );
    const forms = verbatim(`fn edge_at(index: u32) -> Key {\n${site.body}\n  return Key(${edge});\n}
fn as_edge(item: Item) -> Key { return ${isSameType(from, to) ? 'item' : `Key(${toWords(to, converted)})`}; }`);
    const constants = { LEVELS: levels, NEAR_LEVELS: nearLevels };
    return counting(program, shape, part(source, { constants, needs: [orderedForm(to), forms] }));
  },
};

/** `edges` lie in one or two chunks. */
export function rangeBinning(traits: Traits, edges: Sequence, bins: number): Binning<RangeShape> {
  const [levels, words] = [Math.ceil(Math.log2(bins + 2)), wordsOf(edges.type)];
  // The tree gets up to a sixth of workgroup memory.
  const nearLevels = Math.min(
    levels,
    Math.floor(Math.log2(Math.min(traits.usualWords, traits.mostWorkgroupBytes / 24) / words)),
  );
  return {
    kernel,
    bins,
    reservedWords: Math.max(4, words * 2 ** nearLevels),
    shape: (args) => ({ edges: args.operand(edges, { start: 0, count: bins + 1 }), levels, nearLevels }),
  };
}
