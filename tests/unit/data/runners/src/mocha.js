describe('ops', () => {
  it('abs', (done) => setTimeout(done, 5));
  it('add', () => { throw new Error('wrong sum'); });
});
