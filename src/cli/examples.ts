import { KINDS } from '../jobs/kinds';

/** What each command's help opens with, by the command's words. */
export const EXAMPLES: Record<string, readonly string[]> = {
  ...Object.fromEntries(KINDS.map(({ name, examples }) => [name, examples])),
  '': [
    'ask -m codex "Is the locking in src/cache.ts correct?"',
    'panel "Queue or cron job for the nightly export?"',
    'review --base main',
  ],
  council: [
    'council --mode panel --agents claude,codex --topic "Which index?"',
    'council --mode debate --agents codex,gemini --topic-file question.md',
  ],
  runs: ['runs', 'runs show 3f9a', 'runs wait 3f9a --timeout 90s'],
  'runs list': ['runs list', 'runs list --search "rate limit" --kind panel --here', 'runs list --limit 5 --json'],
  'runs show': ['runs show last', 'runs show 3f9a --seat codex', 'runs show 3f9a --thread'],
  'runs watch': ['runs watch last', 'runs watch 3f9a --timeout 5m'],
  'runs usage': ['runs usage', 'runs usage --here --json'],
  'runs delete': ['runs delete last', 'runs delete 3f9a 77c0'],
  'runs wait': ['runs wait 3f9a', 'runs wait 3f9a --timeout 90s --json'],
  'runs stop': ['runs stop 3f9a', 'runs stop 3f9a --json'],
  'runs diff': ['runs diff last', 'runs diff 3f9a --seat codex'],
  'runs apply': ['runs apply last', 'runs apply 3f9a --seat gemini'],
  'runs retry': ['runs retry 3f9a', 'runs retry last --check "npm test"', 'runs retry last --max-calls 12 --detach'],
  'runs prune': ['runs prune --older-than 30d', 'runs prune --older-than 12h --json'],
  findings: ['findings', 'findings show 1 3', 'findings dismiss 2 5'],
  'findings show': ['findings show', 'findings show 1 3', 'findings show 7c1e --json'],
  'findings dismiss': [
    'findings dismiss 2 5',
    'findings dismiss 7c1e --reason "The caller checks it"',
    'findings dismiss 7c1e --reason "Test data" --baseline review-baseline.json',
  ],
  'findings list': ['findings list', 'findings list --baseline review-baseline.json --json'],
  'findings restore': ['findings restore 2 5', 'findings restore 7c1e --baseline review-baseline.json'],
  doctor: ['doctor', 'doctor --verify'],
  profiles: ['profiles', 'profiles --json'],
  roles: ['roles', 'roles --json'],
  mcp: ['mcp', 'mcp --allow-write'],
  skill: ['skill', 'skill install'],
  'skill install': ['skill install', 'skill > SKILL.md'],
  completion: [
    'completion bash >> ~/.bashrc',
    'completion zsh >> ~/.zshrc',
    'completion fish > ~/.config/fish/completions/cli-agents.fish',
  ],
};
