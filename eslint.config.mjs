import js from '@eslint/js';
import globals from 'globals';

const banned = (message, ...names) => names.map(name => ({ name, property: name, message }));
const requests = banned('The page makes no request.', 'fetch', 'XMLHttpRequest', 'WebSocket', 'EventSource', 'RTCPeerConnection', 'importScripts', 'sendBeacon');
const markup = banned('Text from a recording stays text.', 'innerHTML', 'insertAdjacentHTML');

export default [
  { ignores: ['dist/'] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'no-eval': 'error',
      'no-implied-eval': 'error',
      'no-new-func': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {
    files: ['site/js/*.js'],
    // The oldest browsers that index.html names read no later syntax.
    languageOptions: { ecmaVersion: 2022, sourceType: 'script' },
    rules: {
      'no-undef': 'off', // tsc knows each script's globals
      'no-restricted-globals': ['error', ...requests.map(({ name, message }) => ({ name, message }))],
      'no-restricted-properties': ['error', ...[...requests, ...markup].map(({ property, message }) => ({ property, message }))],
    },
  },
  {
    files: ['**/*.mjs', '{e2e,bench}/**/*.js'],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
];
