// It is run from the crate's folder, so that it covers the page as well as the tests.

import js from '@eslint/js';
import globals from 'globals';

const message = 'Text from the game must stay text.';
const markup = ['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'setHTMLUnsafe', 'write', 'srcdoc'];

export default [
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'prefer-const': 'error', 'no-eval': 'error', 'max-lines': ['error', 320] } },
  { files: ['browser/**'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ['page/**'],
    languageOptions: { globals: globals.browser },
    rules: {
      'no-restricted-properties': ['error', ...markup.map((property) => ({ property, message }))],
    },
  },
];
