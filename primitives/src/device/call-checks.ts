// Holds the arguments of a call against the algorithm's signature.
import { memoized } from '../elements/memoized.js';
import { ElementIterator } from '../iterators/iterators.js';
import { type AlgorithmName, type Signature, SIGNATURES } from '../iterators/signatures.js';
import { Workspace } from '../launch/workspace.js';
import { isOptions, refuseExtra, requireKind } from '../support/argument-checks.js';
import { requireKnownKeys } from '../support/known-keys.js';
import { show } from '../support/show.js';

/** An algorithm that does not read `deterministic` gives the same bits in every run anyway. */
const optionsOf = /* @__PURE__ */ memoized(({ options = [] }: Signature): readonly string[] => [
  ...options,
  'deviceCount',
  'workspace',
  'config',
  'deterministic',
]);

function usageOf(name: AlgorithmName): string {
  const { iterators, values = [] } = SIGNATURES[name];
  return `${name}(${[...iterators, ...values, 'options'].join(', ')})`;
}

/** One that is `undefined` asks for nothing, so it may be another algorithm's. */
function refuseOption(name: AlgorithmName, key: string, value: unknown): void {
  const takers = Object.entries(SIGNATURES).flatMap(([other, { options }]) => (options?.includes(key) ? [other] : []));
  if (takers.length > 0) {
    if (value === undefined) return;
    throw new TypeError(`${name} takes no "${key}". These do: ${takers.join(', ')}.`);
  }
  if (key === 'encoder') throw new TypeError(`The encoder comes first, as in ${name}(encoder, first, …).`);
  requireKnownKeys({ [key]: value }, optionsOf(SIGNATURES[name]), `the options of ${name}`);
}

function checkOptions(name: AlgorithmName, options: unknown): void {
  const known = optionsOf(SIGNATURES[name]);
  if (!isOptions(options, known)) {
    throw new TypeError(
      `The last argument of ${usageOf(name)} is in braces, as { ${known.join(', ')} }. Got ${show(options)}.`,
    );
  }
  for (const key in options) if (!known.includes(key)) refuseOption(name, key, options[key]);
  const { workspace, config, descending, deterministic, equal, less } = options;
  requireKind('workspace', workspace, workspace instanceof Workspace, 'made as new Workspace()');
  requireKind('config', config, isOptions(config, []), 'an object of kernel parameters, such as { bs: 256 }');
  requireKind('descending', descending, typeof descending === 'boolean', 'true or false');
  requireKind('deterministic', deterministic, typeof deterministic === 'boolean', 'true or false');
  requireKind('equal', equal, equal !== null, 'an operator');
  requireKind('less', less, less !== null, 'an operator');
}

/** `args` are those after the stream or the system. */
export function checkCall(name: AlgorithmName, stream: object | undefined, args: readonly unknown[]): void {
  const signature = SIGNATURES[name];
  const { iterators, values } = signature;
  for (let index = 0; index < iterators.length; index++) {
    if (args[index] instanceof ElementIterator || iterators[index] === 'k') continue;
    throw new TypeError(
      `${name} takes iterators, such as vector.begin(), but '${iterators[index]}' of ${usageOf(name)} is ` +
        `${show(args[index])}.`,
    );
  }
  const last = iterators.length + (values?.length ?? 0);
  const options = args[last];
  if (options !== undefined) checkOptions(name, options);
  if (args.length > last + 1) refuseExtra(usageOf(name), args.slice(last + 1));
  if (!stream) return;
  // The stream may be an app's own object with more keys, so only those that change the result are refused.
  for (const key of optionsOf(signature)) {
    if (key !== 'workspace' && key !== 'config' && key in stream && !(key in Object(options))) {
      throw new TypeError(`'${key}' belongs in the last argument of ${usageOf(name)}, not beside the encoder.`);
    }
  }
}
