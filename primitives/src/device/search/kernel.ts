import { itemCount } from '../../block/count.js';
import { comparison, type OrderShape } from '../../block/order.js';
import { type Part, part, verbatim } from '../../codegen/part.js';
import type { Program } from '../../codegen/program.js';
import { everyItem, readItems } from '../../codegen/read.js';
import type { Limit, Operand } from '../../codegen/shape.js';
import { Body, singleSite } from '../../codegen/site.js';
import { writeItems } from '../../codegen/write.js';
import type { ElementType } from '../../elements/element-type.js';
import { u32 } from '../../elements/integers.js';
import type { Generator } from '../../launch/kernels.js';
import building from './index.wgsl';
import source from './search.wgsl';
import ofTree from './tree.wgsl';

export interface TreeShape {
  readonly bs: number;
  readonly top: number;
  readonly node: number;
  readonly items: Operand;
  readonly index: Operand | undefined;
  readonly limit: Limit | undefined;
}

interface SearchShape {
  readonly tree: TreeShape;
  readonly ipt: number;
  readonly leaf: number;
  readonly isUpper: boolean;
  readonly order: OrderShape;
  readonly needles: Operand;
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

function writer(program: Program, output: Operand, type: ElementType): Part {
  const site = singleSite(program, 'index');
  writeItems(site, output, { type, items: () => () => 'value' });
  return verbatim(`fn store(index: u32, value: ${program.use(type)}) {\n${site.body}\n}`);
}

function treeOf(program: Program, { bs, top, node, items, limit }: TreeShape): Part {
  const needs = [verbatim(`alias Item = ${program.use(items.type)};`), reader(program, 'items_at', items)];
  return part(ofTree, {
    constants: { THREADS: bs, TOP: top, NODE: node },
    needs: [...needs, itemCount(program, limit)],
  });
}

export const indexKernel: Generator<TreeShape> = {
  name: 'search: index',
  generate(program, tree) {
    const index = tree.index as Operand;
    return part(building, { needs: [treeOf(program, tree), writer(program, index, index.type)] });
  },
};

export const searchKernel: Generator<SearchShape> = {
  name: 'search',
  generate(program, { tree, ipt, leaf, isUpper, order, needles, earlier, output }) {
    const { index } = tree;
    const constants = {
      NEEDLES: ipt,
      TOP: tree.top,
      LEAF: leaf,
      LEAF_ITEMS: 2 ** leaf,
      NODE_SAMPLES: 2 ** tree.node - 1,
      UPPER: isUpper,
      INDEXED: index !== undefined,
      CONTINUES: earlier !== undefined,
      GUARDED: order.less?.total === false,
    };
    const needs = [
      treeOf(program, tree),
      comparison(program, order),
      reader(program, 'leaf_at', tree.items, 2 ** leaf),
      reader(program, 'needles_at', needles),
      writer(program, output, u32),
    ];
    if (index) needs.push(reader(program, 'samples_at', index), reader(program, 'node_at', index, 2 ** tree.node));
    if (earlier) needs.push(reader(program, 'earlier_at', earlier));
    return part(source, { constants, needs });
  },
};
