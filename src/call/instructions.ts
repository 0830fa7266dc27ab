import callContext from '../../systemprompts/context/call.txt';
import hiddenConfiguration from '../../systemprompts/context/hidden-configuration.txt';
import inherit from '../../systemprompts/context/inherit.txt';
import opinion from '../../systemprompts/context/purpose-opinion.txt';
import work from '../../systemprompts/context/purpose-work.txt';
import readOnly from '../../systemprompts/context/read-only.txt';
import remoteAgent from '../../systemprompts/context/remote-agent.txt';
import remoteModel from '../../systemprompts/context/remote-model.txt';
import workspaceWrite from '../../systemprompts/context/workspace-write.txt';
import { findManifest } from '../agents';
import type { Agent } from '../core/agent';
import type { Setting } from '../core/job';
import type { Access } from '../core/result';
import { fill, paragraphs } from '../core/text';

const ACCESS_TEXTS: Record<Access, string> = { 'read-only': readOnly, 'workspace-write': workspaceWrite, inherit };

export function instructionsFor(agent: Agent, { cwd, access, allowCommands, addDirs = [], copy }: Setting): string {
  const { remote, alwaysSandboxed } = findManifest(agent);
  const purpose = (access === 'workspace-write' ? work : opinion).trim();
  if (remote)
    return paragraphs(
      agent.role?.trim(),
      fill(remote === 'agent' ? remoteAgent : remoteModel, { purpose, access: ACCESS_TEXTS[access].trim() }),
    );
  const commands = [...allowCommands, ...(copy?.runner ? [copy.runner.file] : [])]
    .map((command) => `\`${command}\``)
    .join(', ');
  const accessText = ACCESS_TEXTS[access].trim() + (commands ? ` You may run: ${commands}.` : '');
  return paragraphs(
    agent.role?.trim(),
    fill(callContext, { purpose, cwd, access: accessText }),
    alwaysSandboxed && access !== 'inherit' && hiddenConfiguration.trim(),
    addDirs.length > 0 && `You may also read, and never change: ${addDirs.join(', ')}`,
  );
}
