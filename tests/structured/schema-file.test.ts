import { expect, test } from 'vitest';
import { compileSchema } from '../../src/structured/compile-schema';
import { parseSchema } from '../../src/structured/schema-file';

test.each([
  ['', /s\.json is empty/],
  ['{\n"type": "object",\n}', /not valid JSON at line 3/],
  ['[]', /does not hold a JSON object/],
  ['{"type": "strnig"}', /#\/type must be/],
  ['{"name": "Ada", "age": 36}', /no keyword/],
  ['{"title": "Dune", "$comment": "x"}', /no keyword/],
  ['{"pattern": "("}', /regular expression/],
  ['{"$ref": "#/$defs/gone"}', /refers to #\/\$defs\/gone/],
  ['{"$ref": "other.json"}', /refers to other\.json/],
  ['{"$ref": "#"}', /refers to itself/],
  ['{"$schema": "draft-3", "type": "object"}', /is not draft 4/],
])('refuses %j', (text, message) => {
  expect(() => parseSchema(text, 's.json')).toThrow(
    expect.objectContaining({ code: 'usage', message: expect.stringMatching(message) }),
  );
});

test.each([
  [{ $schema: 'https://json-schema.org/draft/2020-12/schema', prefixItems: [{ type: 'string' }] }, ['a'], [1]],
  [{ $schema: 'https://json-schema.org/draft/2019-09/schema', dependentRequired: { a: ['b'] } }, {}, { a: 1 }],
  [{ $schema: 'http://json-schema.org/draft-07/schema#', items: [{ type: 'string' }] }, ['a'], [1]],
  [{ $schema: 'http://json-schema.org/draft-04/schema#', minimum: 1, exclusiveMinimum: true }, 2, 1],
  [{ items: [{ type: 'string' }] }, ['a'], [1]],
  [{ type: 'string', format: 'date' }, '2024-02-29', '2023-02-29'],
  [{ type: 'string', pattern: '^a\\_b$' }, 'a_b', 'ab'],
  [{ multipleOf: 0.01 }, 19.99, 19.991],
  [{ required: ['constructor'] }, { constructor: 1 }, {}],
  [{ $async: true, type: 'string' }, 'a', 1],
  [{ $ref: '#/$defs/t', $defs: { t: { type: 'array', items: { $ref: '#/$defs/t' } } } }, [[]], [[1]]],
])('%j tells a good value from a bad one', (schema, good, bad) => {
  const validate = compileSchema(parseSchema(JSON.stringify(schema), 's.json'));
  expect(validate(good)).toEqual([]);
  expect(validate(bad)).not.toEqual([]);
});
