import type { RequestPermissionRequest, RequestPermissionResponse } from '@agentclientprotocol/sdk';
import { asString, type JsonObject } from '../../core/json';
import type { Access } from '../../core/result';

const UNNAMED = 'unnamed';
const LOOKING = ['read', 'search', 'think', UNNAMED];

/** The sandbox is the guard, and holds whatever is allowed here. Under `inherit`, nobody is there to say yes. */
const ALLOWED: Record<Access, string[]> = {
  'read-only': LOOKING,
  'workspace-write': [...LOOKING, 'edit', 'delete', 'move', 'execute'],
  inherit: [],
};

/** A request may name its tool call by id alone, so this keeps all that was said of each. */
export class Permissions {
  private readonly calls = new Map<unknown, { title?: string; kinds: string[] }>();

  constructor(private readonly access: Access) {}

  note({ sessionUpdate, toolCallId, title, kind, status }: JsonObject): void {
    // Some agents use an id again.
    const known = sessionUpdate === 'tool_call' ? undefined : this.calls.get(toolCallId);
    // `other` is the protocol's default, which libraries fill in.
    const named = typeof kind === 'string' && kind !== 'other' ? [kind] : [];
    if (status === 'completed' || status === 'failed') this.calls.delete(toolCallId);
    else
      this.calls.set(toolCallId, {
        title: asString(title) ?? known?.title,
        kinds: [...new Set([...(known?.kinds ?? []), ...named])],
      });
  }

  /** Never "always", which the agent would write into its settings. `denied` names a call that is refused. */
  decide({ toolCall, options }: RequestPermissionRequest): { response: RequestPermissionResponse; denied?: string } {
    this.note({ ...toolCall, status: undefined });
    const { title, kinds = [] } = this.calls.get(toolCall.toolCallId) ?? {};
    const judged = kinds.length > 0 ? kinds : [toolCall.kind ?? UNNAMED];
    const allows = judged.every((kind) => ALLOWED[this.access].includes(kind));
    const option = options.find(({ kind }) => kind === (allows ? 'allow_once' : 'reject_once'));
    return {
      response: { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } },
      denied: allows && option ? undefined : (title ?? kinds[0] ?? 'a tool'),
    };
  }
}
