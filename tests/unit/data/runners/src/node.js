const {describe, it} = require('node:test');

describe('ops', () => {
  it('abs', () => {});
  (process.env.SKIP ? describe.skip : describe)('add', () => {});
});
