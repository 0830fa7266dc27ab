import { expect, test } from 'vitest';
import { LineSplitter } from '../../src/process/lines';

test('an oversized line is not held while it arrives', () => {
  const seen = [];
  const splitter = new LineSplitter(
    (line) => seen.push(line),
    () => seen.push('skipped'),
    8,
  );
  splitter.push(Buffer.from('a\rb\n12345'));
  expect(splitter.peek()).toBe('12345');
  splitter.push(Buffer.from('67890'));
  expect(splitter.peek()).toBe('');
  splitter.push(Buffer.from('1\n123456789\nlast'));
  splitter.flush();
  expect(seen).toEqual(['a\rb', 'skipped', 'skipped', 'last']);
});
