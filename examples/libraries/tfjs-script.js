// A TensorFlow.js script with a small convolutional network: primbench capture examples/libraries/tfjs-script.js
import '@tensorflow/tfjs-backend-webgpu';
import * as tf from '@tensorflow/tfjs-core';

await tf.setBackend('webgpu');
const weights = (...shape) => tf.randomNormal(shape, 0, 0.1);
const images = tf.randomUniform([4, 32, 32, 3]);
const features = tf.maxPool(tf.relu(tf.conv2d(images, weights(3, 3, 3, 8), 1, 'same')), 2, 2, 'valid');
const odds = tf.softmax(tf.matMul(tf.reshape(features, [4, -1]), weights(16 * 16 * 8, 10)));
console.log('Classes:', await tf.argMax(odds, 1).array());
