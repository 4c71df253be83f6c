// Just enough of Protocol Buffers to write an ONNX model. The numbers are those of the fields in onnx.proto.

type Bytes = Uint8Array<ArrayBuffer>;

const FLOAT = 1;

const varint = (value: number): number[] => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)]);
const number = (field: number, value: number): Bytes => Uint8Array.from([...varint(8 * field), ...varint(value)]);

function joined(parts: readonly Bytes[]): Bytes {
  const all = new Uint8Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((at, part) => (all.set(part, at), at + part.length), 0);
  return all;
}

function message(field: number, ...parts: Bytes[]): Bytes {
  const body = joined(parts);
  return joined([Uint8Array.from([...varint(8 * field + 2), ...varint(body.length)]), body]);
}

const text = (field: number, value: string): Bytes => message(field, new TextEncoder().encode(value));

export interface Graph {
  /** Of the input `x` and of the output `y`. */
  readonly shape: readonly number[];
  readonly weights: Readonly<Record<string, { readonly shape: readonly number[]; readonly values: Float32Array }>>;
  readonly nodes: readonly (readonly [output: string, operator: string, ...inputs: string[]])[];
}

export function onnxModel({ shape, weights, nodes }: Graph): Uint8Array {
  const dimensions = shape.map((length) => message(1, number(1, length)));
  const type = message(2, message(1, number(1, FLOAT), message(2, ...dimensions)));
  const operators = nodes.map(([output, operator, ...inputs]) =>
    message(1, ...inputs.map((input) => text(1, input)), text(2, output), text(3, output), text(4, operator)),
  );
  const initializers = Object.entries(weights).map(([name, weight]) => {
    const data = message(9, new Uint8Array(weight.values.slice().buffer));
    return message(5, ...weight.shape.map((length) => number(1, length)), number(2, FLOAT), text(8, name), data);
  });
  const ends = [message(11, text(1, 'x'), type), message(12, text(1, 'y'), type)];
  const [version, operatorSet] = [number(1, 8), message(8, number(2, 17))];
  return joined([version, message(7, ...operators, text(2, 'model'), ...initializers, ...ends), operatorSet]);
}
