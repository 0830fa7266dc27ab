const TEST_FOLDER = /(^|\/)(tests?|specs?|e2e|testdata|__(tests|snapshots|mocks)__)\//i;
const TEST_FILE =
  /(^|\/)((test|spec)s?([._-][^/]*)?|conftest\.py|pytest\.ini|(jest|vitest|playwright)\.config\.\w+|[^/]*[._-](test|spec)s?\.[^/]+)$/i;
const TEST_CLASS = /[a-z](Tests?|Spec)\.\w+$/;

export const isTestPath = (path: string): boolean =>
  [TEST_FOLDER, TEST_FILE, TEST_CLASS].some((pattern) => pattern.test(path));

/** What else tests are called, and what they read. */
const SUPPORT = [
  /(^|\/)(_*fixtures?_*|testing|unittests?|cypress|test[_-]?(data|suite|cases|utils?|helpers?|support|files|fixtures)|[^/]*[._-]tests?)\//i,
  /(^|\/)src\/\w+Test\/|[a-z]Tests\/|(^|\/)x?t\/.*\.(t|pm)$/,
  /(\.(bats|feature|snap|golden|ambr|tftest\.hcl)|\.(cy|test-d)\.\w+|_(unittest|SUITE)\.\w+|[a-z]IT\.(java|kt))$/,
];

export const isAmongTests = (path: string): boolean =>
  isTestPath(path) || SUPPORT.some((pattern) => pattern.test(path));

const RUNNER_SETTINGS = [
  /(^|\/)\.?(mocharc|nycrc|c8rc|taprc|babelrc|eslintrc|eslintignore|npmrc|yarnrc|coveragerc|flake8|rspec)(\.\w+)?$/,
  /(^|\/)(jest|vitest|vite|playwright|cypress|ava|karma|babel|eslint)[.-]([\w-]+\.)?(config|conf|workspace|setup)\.\w+$/,
  /(^|\/)(setupTests\.\w+|mocha\.opts|jasmine\.json|tsconfig[\w.-]*\.json|phpunit[\w.]*\.xml(\.dist)?|CTest\w+\.cmake)$/,
  /(^|\/)(conftest\.py|noxfile\.py|(site|user)customize\.py|(pytest|unittest)\.py|\.?(pytest|tox|mypy|ruff|nextest)\.(ini|toml))$/,
  /(^|\/)(\.cargo\/config(\.toml)?|\.mvn\/\w+\.config|gradlew|mvnw)$/,
];
const BUILD_FILE =
  /(^|\/)((GNU)?makefile(\.\w+)?|CMakeLists\.txt|meson\.build|justfile|Rakefile|Taskfile\.ya?ml|pom\.xml|build\.gradle(\.kts)?|[^/]+\.(mk|cmake))$/i;

/** A file that says nothing but which tests run, and how. */
export const isRunnerSettings = (path: string): boolean => RUNNER_SETTINGS.some((pattern) => pattern.test(path));

export const isBuildFile = (path: string): boolean => BUILD_FILE.test(path);
