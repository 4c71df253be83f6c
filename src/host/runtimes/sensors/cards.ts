import { realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Identity, isIntegrated, PCI_VENDORS } from '../../../protocol/identity.js';
import { readingIn } from '../driver-text.js';
import { pinnedCard } from './pinned-card.js';
import { entriesOf, textOf } from './system-files.js';

/** A GPU in Linux's sysfs. */
export interface Card {
  readonly folder: string;
  readonly pciBusId: string;
  readonly deviceId: number;
  /** Its own, where it has any and says so. */
  readonly memoryBytes: number | undefined;
  readonly isIntegrated: boolean;
}

const INTEL_INTEGRATED_ADDRESS = '0000:00:02.0';
/** An integrated GPU reports only a small reserve, and draws on the host's memory. */
const LARGEST_RESERVE = 2 ** 31;

const hex = (id: number): string => id.toString(16).padStart(4, '0');

function cardAt(folder: string): Card {
  const pciBusId = basename(realpathSync(folder));
  const reported = readingIn(textOf(join(folder, 'mem_info_vram_total')));
  const isReserve = reported !== undefined && reported <= LARGEST_RESERVE;
  return {
    folder,
    pciBusId,
    deviceId: Number(textOf(join(folder, 'device'))),
    memoryBytes: isReserve ? undefined : reported,
    isIntegrated: isReserve || pciBusId === INTEL_INTEGRATED_ADDRESS,
  };
}

/** What the card itself, the system's list of PCI devices and AMD's own list call it. */
function namesOf({ folder, deviceId }: Card, vendorId: number, root: string): string {
  const listed = (path: string, pattern: string): string | undefined =>
    new RegExp(pattern, 'im').exec(textOf(join(root, 'usr/share', path)) ?? '')?.[1];
  const pci = `^${hex(vendorId)} .*\n(?:[\t#].*\n)*?\t${hex(deviceId)} +(.*)`;
  const revision = Number(textOf(join(folder, 'revision')))
    .toString(16)
    .padStart(2, '0');
  const amd =
    vendorId === PCI_VENDORS.amd ? listed('libdrm/amdgpu.ids', `^${hex(deviceId)},\\s*${revision},\\s*(.*)`) : '';
  return [textOf(join(folder, 'product_name')), listed('hwdata/pci.ids', pci) ?? listed('misc/pci.ids', pci), amd].join(
    ' ',
  );
}

/** Words and numbers apart, so that "NAVI31" and "Navi 31" agree. */
const wordsOf = (name: string): Set<string> => new Set(name.toLowerCase().match(/[a-z]+|\d+/g));

/** The card that an adapter is. WebGPU does not say, so among equal cards there is none unless one is pinned. */
export function findCard(adapter: Identity, root: string): Card | undefined {
  const vendorId = PCI_VENDORS[adapter.vendor];
  const drm = join(root, 'sys/class/drm');
  let cards = entriesOf(drm)
    .filter((name) => /^card\d+$/.test(name) && Number(textOf(join(drm, name, 'device/vendor'))) === vendorId)
    .map((name) => cardAt(join(drm, name, 'device')));
  const wanted = [...wordsOf(adapter.name)];
  const likenesses: ((card: Card) => number)[] = [
    (card) => Number(card.deviceId === adapter.deviceId),
    (card) => Number(card.isIntegrated === isIntegrated(adapter)),
    (card) => {
      const words = wordsOf(namesOf(card, vendorId ?? 0, root));
      // A model number is what tells two cards apart; of two names that have it, the one with less besides.
      const shared = wanted.filter((word) => words.has(word));
      return shared.some((word) => /\d\d/.test(word)) ? shared.length - words.size / 100 : 0;
    },
    (card) => Number(card.pciBusId === pinnedCard(root)),
  ];
  for (const likeness of likenesses) {
    if (cards.length < 2) break;
    const scores = cards.map(likeness);
    cards = cards.filter((_, at) => scores[at] === Math.max(...scores));
  }
  return cards.length === 1 ? cards[0] : undefined;
}
