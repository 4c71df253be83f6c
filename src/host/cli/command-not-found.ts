import type { Hook } from '@oclif/core';
import { likelyMeant } from '../../../primitives/src/support/suggest.js';
import { safeText } from '../../analysis/report/text.js';
import { ExitCode } from '../../base/errors.js';

const hook: Hook.CommandNotFound = async function ({ id, config }) {
  // oclif takes the arguments that follow an unknown word for part of its id.
  const words = id.split(':');
  const typed = words.slice(0, config.findTopic(words[0] ?? '') ? 2 : 1).join(' ');
  const known = config.commandIDs.map((each) => each.replaceAll(':', ' '));
  const meant = likelyMeant(typed, known);
  const advice = meant ? `Did you mean "${meant}"?` : `"${config.bin} --help" lists them.`;
  this.error(`There is no command "${safeText(typed)}". ${advice}`, { exit: ExitCode.usage });
};

export default hook;
