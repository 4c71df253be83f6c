import { itemCount } from '../../block/count.js';
import { comparison, type OrderShape } from '../../block/order.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import { everyItem, readItems } from '../../codegen/read.js';
import type { Limit, Operand } from '../../codegen/shape.js';
import { Body, singleSite } from '../../codegen/site.js';
import { writeItems } from '../../codegen/write.js';
import { u32 } from '../../elements/integers.js';
import type { Generator } from '../../launch/kernels.js';
import building from './index.wgsl';
import source from './search.wgsl';
import ofTree from './tree.wgsl';

export interface TreeShape {
  readonly bs: number;
  readonly node: number;
  readonly order: OrderShape;
  readonly items: Operand;
  readonly needles: Operand;
  /** The index, and its first word. */
  readonly index: Operand | undefined;
  readonly depth: Operand | undefined;
  readonly limit: Limit | undefined;
}

interface SearchShape {
  readonly tree: TreeShape;
  readonly top: number;
  readonly leaf: number;
  readonly isUpper: boolean;
  /** The bounds in the items before these. */
  readonly earlier: Operand | undefined;
  readonly output: Operand;
}

/** `NAME(pack, real)` gives an array of so many items. */
function reader(program: Program, name: string, operand: Operand, items = 1): Part {
  const site = { program, body: new Body(), items, pack: 'pack', real: 'real' };
  const values = everyItem(site, readItems(site, operand));
  const array = `array<${program.use(operand.type)}, ${items}>`;
  return verbatim(`fn ${name}(pack: u32, real: u32) -> ${array} {\n${site.body}\n  return ${array}(${values});\n}`);
}

function writer(program: Program, name: string, output: Operand, type = output.type): Part {
  const site = singleSite(program, 'index');
  writeItems(site, output, { type, items: () => () => 'value' });
  return verbatim(`fn ${name}(index: u32, value: ${program.use(type)}) {\n${site.body}\n}`);
}

function treeOf(program: Program, { bs, node, order, items, needles, limit }: TreeShape): Part {
  const needs = [
    verbatim(`alias Item = ${program.use(items.type)};`),
    comparison(program, order),
    reader(program, 'items_at', items),
    reader(program, 'needles_at', needles),
    itemCount(program, limit),
  ];
  return part(ofTree, { constants: { THREADS: bs, NODE: node }, needs });
}

export const indexKernel: Generator<TreeShape> = {
  name: 'search: index',
  generate(program, tree) {
    const stores = [
      writer(program, 'store', tree.index as Operand),
      writer(program, 'store_depth', tree.depth as Operand),
    ];
    return part(building, { needs: [treeOf(program, tree), ...stores] });
  },
};

export const searchKernel: Generator<SearchShape> = {
  name: 'search',
  generate(program, { tree, top, leaf, isUpper, earlier, output }) {
    const { index, depth } = tree;
    const constants = {
      TOP: top,
      ROUNDS: Math.ceil(2 ** top / tree.bs),
      LEAF: leaf,
      LEAF_ITEMS: 2 ** leaf,
      NODE_SAMPLES: 2 ** tree.node - 1,
      UPPER: isUpper,
      INDEXED: index !== undefined,
      CONTINUES: earlier !== undefined,
      GUARDED: tree.order.less?.total === false,
    };
    const needs = [
      treeOf(program, tree),
      reader(program, 'leaf_at', tree.items, 2 ** leaf),
      writer(program, 'store', output, u32),
    ];
    if (index && depth) {
      needs.push(
        reader(program, 'samples_at', index),
        reader(program, 'node_at', index, 2 ** tree.node),
        reader(program, 'depth_at', depth),
      );
    }
    if (earlier) needs.push(reader(program, 'earlier_at', earlier));
    return part(source, { constants, needs });
  },
};
