import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MISNAMED_FILE, REPOSITORY_FILE } from '../../config/repository-file';
import { findTestCommand } from '../../config/test-command';
import { errorMessage, Refusal, systemErrorCode, usageError } from '../../core/errors';
import { topFolder } from '../../git/git';
import { resolveDirectory } from '../../kinds/shared/preparation';
import { installedVendors } from '../../kinds/shared/seats';
import { EXIT } from '../exit-codes';
import { stdout } from '../terminal';

const template = (agents: string[], check: string | undefined): string => `\
# The team's settings for cli-agents. Flags win over them, and --no-repo-config ignores them.
# A change is reviewed by this file as it was before that change.

review:
  # The reviewers. Whoever lacks one names others with -m or --agents.
  ${agents.length > 0 ? `agents: [${agents.join(', ')}]` : '# agents: [claude, codex]'}
  # Files to leave out.
  # exclude: [dist]
  # Exit 3 on a finding this bad or worse.
  # failOn: high
  # Have a second agent check each finding.
  # verify: true
  # The team's dismissals. \`cli-agents findings dismiss --baseline FILE\` writes them.
  # baseline: .cli-agents-baseline.json

# For fix too. Both commands run in the sandbox, from the top of the repository.
attempt:
  # Tests each patch.
  ${check ? `check: ${check}` : '# check: make test'}
  # Prepares each copy first.
  # setup: make generate
`;

function installedAgents(): string[] {
  try {
    return installedVendors();
  } catch (error) {
    if (error instanceof Refusal) return [];
    throw error;
  }
}

export async function runInit({ json }: { json?: boolean }): Promise<number> {
  const cwd = resolveDirectory(undefined);
  const root = await topFolder({ directory: cwd });
  if (!root)
    throw usageError(
      `${cwd} is not in the working tree of a git repository.`,
      `Run it in one: ${REPOSITORY_FILE} counts only once it is committed.`,
    );
  const [path, agents, check] = [join(root, REPOSITORY_FILE), installedAgents(), findTestCommand(root)];
  // A fresh file would also end the warning that the team's own is not read.
  if (existsSync(join(root, MISNAMED_FILE)) && !existsSync(path))
    throw usageError(
      `${join(root, MISNAMED_FILE)} exists, and is not read.`,
      `Name it ${REPOSITORY_FILE}, or remove it first.`,
    );
  try {
    writeFileSync(path, template(agents, check), { flag: 'wx' });
  } catch (error) {
    throw systemErrorCode(error) === 'EEXIST'
      ? usageError(`${path} exists already, and is left as it is.`, 'Edit it, or remove it first.')
      : usageError(`${path} cannot be written: ${errorMessage(error)}`, 'Make its folder writable.');
  }
  if (json) stdout.json({ path, agents, check: check ?? null });
  else
    stdout.text(`Wrote ${path}
  reviewers  ${agents.join(', ') || 'none is installed, so name them there'}
  check      ${check ?? 'no test command was found, so name it there'}
Commit it. It counts for the changes that follow that commit, and for a branch once its base has it.
`);
  return EXIT.ok;
}
