/** What each mark and verdict means, for a reader who has no manual at hand. */
export const MEANINGS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    slower: 'The time per item rose significantly, by more than the threshold and the timer’s floor.',
    faster: 'The time per item fell significantly, by more than the threshold and the timer’s floor.',
    same: 'Any change is below the threshold or the timer’s floor, with 95% confidence.',
    unsure: 'Too noisy to tell whether it changed.',
    lost: 'Measured in the base, and now missing, skipped, failed, unverified or changed.',
    changed: 'It has no check, and writes something else than the base.',
    'output changed': 'It writes something else than the base, which --allow-change lets pass.',
    'same output': 'It has no check, but writes what the base writes.',
    'output partly compared': 'No difference was found, but some of what it writes could not be compared.',
    added: 'Measured only on the new side.',
    missing: 'The new side has no such row.',
    unconfirmed: 'One side of the step is a single commit, which may be a stray.',
    'item counts differ': 'The calls had different numbers of items, so the change is not the ratio of their times.',
    'new driver': 'The driver’s version changed at this step, so the commit may not be its cause.',
    'ceiling moved': 'The copy ceiling moved by over 10% at this step: the GPU itself was slower on one side.',
    failed: 'It threw, gave a wrong output, crashed or hung.',
    skipped: 'It could not run on this device.',
    unverified: 'No check proved its output, so the time may be that of a wrong kernel.',
    noisy: 'Its batches still scattered beyond the tolerance when time ran out.',
    throttled: 'The driver held the GPU back for power or heat, so the time may be too long.',
    'base throttled': 'The driver held the GPU back while the base was measured.',
    'new throttled': 'The driver held the GPU back while the new side was measured.',
    'low clock': 'The GPU’s clock stayed below 95% of its top.',
    'host only': 'The call did no GPU work, so its time is the CPU’s.',
    'wall clock': 'The time includes submitting the work and waiting for it.',
    rounded: 'The timer rounds its readings, as in a browser.',
    dry: 'Listed by a dry run, and not measured.',
  }),
);

export const isDoubtful = ({ marks }: { readonly marks: readonly string[] }): boolean =>
  ['noisy', 'throttled', 'unverified'].some((mark) => marks.includes(mark));
