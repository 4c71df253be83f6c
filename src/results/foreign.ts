import { UsageError } from '../base/errors.js';

/** The keys that tell other tools' files apart, in a value that is not yet checked. */
interface Probe {
  readonly benchmarks?: unknown;
  readonly devices?: unknown;
  readonly context?: { readonly executable?: unknown } | null;
  readonly results?: readonly ({ readonly command?: unknown } | null)[] | null;
}

function probeOf(text: string): Probe {
  try {
    // Google Benchmark writes these two, although JSON has neither.
    return Object(JSON.parse(text.replace(/\b(NaN|Infinity)\b/g, '0'))) as Probe;
  } catch {
    return {};
  }
}

function toolOf({ benchmarks, devices, context, results }: Probe): string | undefined {
  if (Array.isArray(benchmarks) && Array.isArray(devices)) return 'nvbench';
  if (Array.isArray(benchmarks) && context) return 'Google Benchmark';
  return typeof results?.[0]?.command === 'string' ? 'hyperfine' : undefined;
}

/** Names the tool whose file this is, if it is a known one. */
export function refuseForeign(text: string, label: string): void {
  const probe = probeOf(text);
  const tool = toolOf(probe);
  if (!tool) return;
  throw new UsageError(
    probe.context?.executable === 'primbench'
      ? `${label} is an export in the format of ${tool}, which primbench does not read back. Use the result that it was made from.`
      : `${label} is a result of ${tool}, which primbench does not read. Use a result of "primbench run".`,
  );
}
