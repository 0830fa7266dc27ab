// Holds the layout that docs/architecture.md describes. A folder may import only from the rows above its own.
const LAYERS = [
  ['core'],
  ['files', 'process'],
  ['git'],
  ['secrets'],
  ['sandbox', 'testbed'],
  ['transports'],
  ['agents'],
  ['call', 'config', 'runs', 'structured'],
  ['page'],
  ['kinds'],
  ['jobs', 'doctor'],
  ['mcp', 'hook', 'index.ts'],
  ['cli'],
];

const anyOf = (names) => `^src/(${names.join('|')})(/|$)`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

const layerRules = LAYERS.flatMap((layer, row) =>
  layer.map((folder) =>
    forbid(
      `${folder}-imports-only-from-above`,
      { path: anyOf([folder]) },
      { path: '^src/', pathNot: anyOf([folder, ...LAYERS.slice(0, row).flat()]) },
    ),
  ),
);

module.exports = {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    forbid('every-folder-has-a-row', { path: '^src/', pathNot: anyOf(LAYERS.flat()) }, {}),
    ...layerRules,
    forbid(
      'only-the-list-names-an-agent',
      { path: '^src/', pathNot: '^src/agents/' },
      { path: '^src/agents/[^/]+/', pathNot: '^src/agents/(shared|guards)/' },
    ),
    forbid(
      'agents-keep-apart',
      { path: '^src/agents/([^/]+)/' },
      { path: '^src/agents/[^/]+/', pathNot: '^src/agents/($1|shared|guards)/' },
    ),
    forbid(
      'kinds-keep-apart',
      { path: '^src/kinds/([^/]+)/', pathNot: '^src/kinds/(fix|eval)/' },
      { path: '^src/kinds/[^/]+/', pathNot: '^src/kinds/($1|shared)/' },
    ),
    forbid(
      'fix-is-made-of-attempt-and-review',
      { path: '^src/kinds/fix/' },
      { path: '^src/kinds/[^/]+/', pathNot: '^src/kinds/(fix|attempt|review|shared)/' },
    ),
    forbid(
      'eval-is-made-of-review',
      { path: '^src/kinds/eval/' },
      { path: '^src/kinds/[^/]+/', pathNot: '^src/kinds/(eval|review|shared)/' },
    ),
    forbid(
      'review-is-entered-by-its-door',
      { path: '^src/(kinds/(fix|eval)|hook)/' },
      { path: '^src/kinds/review/', pathNot: '^src/kinds/review/(api|page/api|index|options|saved)\\.ts$' },
    ),
    forbid(
      'attempt-is-entered-by-its-door',
      { path: '^src/kinds/fix/' },
      { path: '^src/kinds/attempt/', pathNot: '^src/kinds/attempt/(api|page|options|saved)\\.ts$' },
    ),
    forbid('only-git-builds-its-arguments', { pathNot: '^src/git/' }, { path: '^src/git/run\\.ts$' }),
    // The testbed makes a throwaway repository as a user would.
    forbid(
      'only-git-builds-its-arguments',
      { pathNot: '^src/(git/|testbed/throwaway-user\\.ts$)' },
      { path: '^src/git/run-sync\\.ts$' },
    ),
    forbid('a-call-knows-no-transport', { path: '^src/call/' }, { path: '^src/(transports/[^/]+|process)/' }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
