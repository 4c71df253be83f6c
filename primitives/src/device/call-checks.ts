// Holds the arguments of a call against the algorithm's signature.
import { memoized } from '../elements/memoized.js';
import { ElementIterator } from '../iterators/iterators.js';
import type { Operator } from '../iterators/operators.js';
import { isAdvanced } from '../iterators/sequence.js';
import { OWN_OPTIONS, type Signature } from '../iterators/signatures.js';
import { Workspace } from '../launch/workspace.js';
import { isOptions, refuseExtra, requireKind } from '../support/argument-checks.js';
import { requireKnownKeys } from '../support/known-keys.js';
import { show } from '../support/show.js';

/** An algorithm that does not read `deterministic` gives the same bits in every run anyway. */
const optionsOf = /* @__PURE__ */ memoized(({ name }: Signature): readonly string[] => [
  ...OWN_OPTIONS[name],
  'deviceCount',
  'workspace',
  'config',
  'deterministic',
]);

function usageOf({ name, iterators, values = [] }: Signature): string {
  return `${name}(${[...iterators, ...values, 'options'].join(', ')})`;
}

/** One that is `undefined` asks for nothing, so it may be another algorithm's. */
function refuseOption(signature: Signature, key: string, value: unknown): void {
  const { name } = signature;
  const takers = Object.entries(OWN_OPTIONS).flatMap(([other, options]) => (options.includes(key) ? [other] : []));
  if (takers.length > 0) {
    if (value === undefined) return;
    throw new TypeError(`${name} takes no "${key}". These do: ${takers.join(', ')}.`);
  }
  if (key === 'encoder') throw new TypeError(`The encoder comes first, as in ${name}(encoder, first, …).`);
  requireKnownKeys({ [key]: value }, optionsOf(signature), `the options of ${name}`);
}

const isOperator = (given: unknown): boolean => typeof ((given as Operator | undefined)?.wgsl ?? given) === 'string';

function checkOptions(signature: Signature, options: unknown): void {
  const known = optionsOf(signature);
  if (!isOptions(options, known)) {
    throw new TypeError(
      `The last argument of ${usageOf(signature)} is in braces, as { ${known.join(', ')} }. Got ${show(options)}.`,
    );
  }
  for (const key in options) if (!known.includes(key)) refuseOption(signature, key, options[key]);
  const { workspace, config, descending, deterministic, equal, less } = options;
  requireKind('workspace', workspace, workspace instanceof Workspace, 'made as new Workspace()');
  requireKind('config', config, isOptions(config, []), 'an object of kernel parameters, such as { bs: 256 }');
  requireKind('descending', descending, typeof descending === 'boolean', 'true or false');
  requireKind('deterministic', deterministic, typeof deterministic === 'boolean', 'true or false');
  requireKind('equal', equal, isOperator(equal), "an operator, such as 'a == b'");
  requireKind('less', less, isOperator(less), "an operator, such as 'a < b'");
}

/** `args` are those after the stream or the system. */
export function checkCall(signature: Signature, stream: object | undefined, args: readonly unknown[]): void {
  const { name, iterators, values } = signature;
  for (let index = 0; index < iterators.length; index++) {
    if (args[index] instanceof ElementIterator || iterators[index] === 'k') continue;
    throw new TypeError(
      `${name} takes iterators, such as vector.begin(), but '${iterators[index]}' of ${usageOf(signature)} is ` +
        `${show(args[index])}.`,
    );
  }
  // Only now, since an argument that is left out also breaks a range.
  for (let index = 0; index < iterators.length; index++) {
    if (!/last/i.test(iterators[index] as string)) continue;
    const first = args[index - 1] as ElementIterator<unknown>;
    const end = args[index] as ElementIterator<unknown>;
    if (isAdvanced(first.sequence, end.sequence, end.index - first.index)) continue;
    throw new RangeError(
      `'${iterators[index - 1]}' and '${iterators[index]}' of ${name} are not in the same sequence. ` +
        'Make the second with first.plus(count).',
    );
  }
  const last = iterators.length + (values?.length ?? 0);
  const options = args[last];
  if (options !== undefined) checkOptions(signature, options);
  if (args.length > last + 1) refuseExtra(usageOf(signature), args.slice(last + 1));
  if (!stream) return;
  // The stream may be an app's own object with more keys, so only those that change the result are refused.
  for (const key of optionsOf(signature)) {
    if (key !== 'workspace' && key !== 'config' && key in stream && !(key in Object(options))) {
      throw new TypeError(`'${key}' belongs in the last argument of ${usageOf(signature)}, not beside the encoder.`);
    }
  }
}
