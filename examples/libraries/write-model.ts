// Writes model.onnx, a network of two dense layers, for onnx.html.
import { writeFileSync } from 'node:fs';
import { onnxModel } from './onnx-model.js';

const n = 64;
const weight = (turn: number): { shape: number[]; values: Float32Array } => ({
  shape: [n, n],
  values: Float32Array.from({ length: n * n }, (_, at) => Math.sin(turn * at) / 8),
});
const model = onnxModel({
  shape: [n, n],
  weights: { first: weight(1), second: weight(2) },
  nodes: [
    ['sums', 'MatMul', 'x', 'first'],
    ['hidden', 'Relu', 'sums'],
    ['scores', 'MatMul', 'hidden', 'second'],
    ['y', 'Softmax', 'scores'],
  ],
});
writeFileSync('model.onnx', model);
