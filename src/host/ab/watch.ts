import { formatDuration } from '../../analysis/report/numbers.js';
import { count } from '../../analysis/report/text.js';
import { ExitCode, PrimbenchError } from '../../base/errors.js';
import { Mistake } from '../../shader/mistake.js';
import { isInstalled, isWithin } from '../discovery/paths.js';
import { BestSoFar } from './best.js';
import type { Comparer } from './comparer.js';
import { Saves, Superseded } from './saves.js';
import { filesRead, NothingCompared } from './versions/audit.js';

/** Compares now and after each save, until it is interrupted or nobody reads its output. */
export async function watchSaves(comparer: Comparer): Promise<void> {
  const { view, options, interrupt } = comparer;
  const [saves, best] = [new Saves(), new BestSoFar()];
  /** Known only once the plugin has run. A version that fails early does not read them all, so they add up. */
  const read = new Set<string>();
  try {
    for (let save = 0; ; save++) {
      const [label, start] = [save === 0 ? 'start' : `save ${save}`, performance.now()];
      const startedAt = Date.now();
      const snapshots = await comparer.snapshots();
      const imported = snapshots.flatMap((snapshot) => snapshot.files);
      const isBroken = snapshots.some(({ source }) => source.problem);
      saves.follow([...imported, ...read], isBroken);
      try {
        const [comparison, decisions] = await comparer.compare(snapshots, saves.signal);
        for (const decision of decisions) best.enter(label, decision);
        if (!(await options.print({ ...comparison, new: { ...comparison.new, label } }))) return;
      } catch (error) {
        // A mistake in the flags shows at the start, and no edit would mend it.
        const isMendable =
          error instanceof PrimbenchError &&
          (error.exitCode === ExitCode.failed ||
            error instanceof NothingCompared ||
            error instanceof Mistake ||
            (error.exitCode === ExitCode.usage && (save > 0 || process.exitCode === ExitCode.failed)));
        if (isMendable) view.note(`Error: ${error.message}`);
        else if (!(error instanceof Superseded)) throw error;
      }
      const found = filesRead(snapshots).filter(
        (file) => !isInstalled(file) && !isWithin(comparer.scratch, file) && !read.has(file),
      );
      for (const file of found) read.add(file);
      const files = [...new Set([...imported, ...read])];
      saves.follow(files, isBroken);
      saves.catchUp(found, startedAt);
      const took = formatDuration((performance.now() - start) / 1000);
      if (!saves.signal.aborted)
        view.note(`That took ${took}. Watching ${count(files.length, 'file')}; Ctrl-C ends it.\n`);
      await saves.next(interrupt);
    }
  } finally {
    saves.close();
  }
}
