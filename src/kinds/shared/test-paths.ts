const TEST_FOLDER = /(^|\/)(tests?|specs?|e2e|testdata|__(tests|snapshots|mocks)__)\//i;
const TEST_FILE =
  /(^|\/)((test|spec)s?([._-][^/]*)?|conftest\.py|pytest\.ini|(jest|vitest|playwright)\.config\.\w+|[^/]*[._-](test|spec)s?\.[^/]+)$/i;
const TEST_CLASS = /[a-z](Tests?|Spec)\.\w+$/;

export const isTestPath = (path: string): boolean =>
  [TEST_FOLDER, TEST_FILE, TEST_CLASS].some((pattern) => pattern.test(path));
