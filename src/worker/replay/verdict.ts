import { witness } from '../../api/witness.js';
import { type Identity, UNNAMED } from '../../protocol/identity.js';
import type { CaptureRecording } from '../../protocol/recording.js';
import type { Findings } from './result-check.js';

const MOST_NAMED = 3;
const MOST_CHARACTERS = 600;

/** A capture's own words may be of any length. */
export const shortened = (text: string): string =>
  text.length > MOST_CHARACTERS ? `${text.slice(0, MOST_CHARACTERS)}…` : text;

export function some(names: readonly string[]): string {
  const more = names.length - MOST_NAMED;
  return shortened(names.slice(0, MOST_NAMED).join(', ')) + (more > 0 ? ` and ${more} more` : '');
}

/** Why a replay may rightly write something else than the program did, if it may. */
export function excuseOf({ file, changed, shaders }: CaptureRecording, here: Identity): string | undefined {
  const { adapter, omitted = [] } = file.capture;
  if (changed.length > 0)
    return `${some(changed)} ${changed.length > 1 ? 'are' : 'is'} edited, and "primbench ab" shows the change`;
  const isSame = (['name', 'vendor', 'architecture', 'driver'] as const).every((key) => here[key] === adapter[key]);
  if (!isSame || here.name === UNNAMED) {
    const driver = adapter.name === here.name && adapter.driver ? `, ${adapter.driver}` : '';
    const hasSubgroups = Object.values(shaders).some(({ code }) => /\benable\s[^;]*\bsubgroups\b/.test(code));
    const cause = `which may round otherwise${hasSubgroups ? ', or have subgroups of another size' : ''}`;
    return `It was captured on another adapter or runtime (${shortened(adapter.name + driver)}), ${cause}`;
  }
  return omitted.length > 0 ? 'Not all of the program could be captured' : undefined;
}

/** Throws if the replay is wrong. If it is not known to be right either, it gives the reason. */
export function judge(findings: Findings, excuse?: string): string | undefined {
  const { proofs, hasSamePicture, differences, doubtful, varying } = findings;
  const [first, ...others] = [...differences, ...doubtful];
  const found = [
    first && shortened(first),
    others.length > 0 && `${others.length} more of its outputs ${others.length > 1 ? 'differ' : 'differs'}.`,
    hasSamePicture && 'The picture is the same.',
  ]
    .filter(Boolean)
    .join(' ');
  if (differences.length > 0 && !excuse) throw new Error(`the replay does not write what the program wrote. ${found}`);
  if (first) return `${found} ${excuse ?? 'It follows from timestamps, or from the order in which threads ran'}.`;
  if (proofs === 0) {
    return varying.length > 0
      ? `all that it writes differs from one replay to the next: ${some(varying)}.`
      : 'the capture holds no output but zeros to compare with.';
  }
  if (varying.length > 0)
    witness.doubts.add(`The check leaves out what differs from one replay to the next: ${some(varying)}.`);
  return undefined;
}
