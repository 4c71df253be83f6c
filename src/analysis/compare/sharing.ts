import { sum } from 'simple-statistics';
import { groupBy } from '../../base/group-by.js';
import type { Run } from '../../results/model.js';

const MOST_PAIRS = 5;

interface Stint {
  readonly label: string;
  readonly host: string;
  /** Empty where the run could not tell which card it had. */
  readonly card: string;
  readonly start: number;
  readonly end: number;
}

function stintOf({ label, result: { context, specializations, summary } }: Run): Stint {
  const { gpu, host_name: host, date } = context.general;
  const start = Date.parse(date);
  // The run's wall time would be too long: it includes starting up, which comes before `date`.
  const measuring = 1000 * sum(specializations.map((row) => row.elapsed_secs.host));
  const end = summary.ended ? Date.parse(summary.ended) : start + measuring;
  return { label, host, card: gpu.is_software ? 'software' : gpu.pci_bus_id, start, end };
}

/** Dates are whole seconds, so parts that followed each other may seem to share less than one. */
const sharedSecs = (a: Stint, b: Stint): number =>
  Math.floor((Math.min(a.end, b.end) - Math.max(a.start, b.start)) / 1000);

function causeOf(a: Stint, b: Stint): string {
  if (a.card === '' || b.card === '') return `on ${a.host}, and nothing shows that they had different cards`;
  return `on the ${a.card === 'software' ? 'software adapter' : `card ${a.card}`} of ${a.host}`;
}

/** Parts that ran at once on one machine and card slowed each other down. */
export function sharingWarnings(parts: readonly Run[]): string[] {
  const stints = parts.filter(({ result }) => !result.context.settings.dry).map(stintOf);
  const clashes = [...groupBy(stints, ({ host }) => host).values()]
    .flatMap((local) => local.flatMap((a, at) => local.slice(at + 1).map((b) => [a, b] as const)))
    .filter(([a, b]) => sharedSecs(a, b) > 0 && (a.card === b.card || a.card === '' || b.card === ''));
  return [...groupBy(clashes, ([a, b]) => causeOf(a, b))].map(([cause, pairs]) => {
    const named = pairs.slice(0, MOST_PAIRS).map(([a, b]) => `${a.label} and ${b.label} (for ${sharedSecs(a, b)} s)`);
    const more = pairs.length > MOST_PAIRS ? `, and ${pairs.length - MOST_PAIRS} more pairs,` : '';
    return (
      `${named.join(', ')}${more} ran at the same time ${cause}. Parts that share a GPU slow each other down. ` +
      'Check DRI_PRIME, or run them one after another.'
    );
  });
}
