// A client for one HA-AgentHub, written by `agenthub client`. Write it anew when the hub's actions change.

export interface HubOptions {
  /** The hub's address, such as "http://localhost:8080". */
  url: string;
  /** A token with the permission `script`. */
  token: string;
  /** Asked at each pause. Without it, or if it gives undefined, the question stays open in the dashboard. */
  onInterrupt?: (question: HubQuestion) => HubAnswer | undefined | Promise<HubAnswer | undefined>;
  /** In place of the global one, to add a timeout or a proxy. */
  fetch?: HubFetch;
}

export type HubFetch = (
  url: string,
  init: { method: string; headers: Record<string, string>; body?: string },
) => Promise<{ ok: boolean; status: number; text(): Promise<string> }>;

export interface HubQuestion {
  kind: "approval" | "code" | "choice" | "detail";
  question: string;
  functionName: string;
  input: unknown;
  line: number | null;
  /** The options of a choice, or what an approval or a code is for. */
  targets: Array<{ entity_id: string; name: string }>;
  expiresAt: string;
}

/** A yes, or a code, needs a token with the permission `approve`. */
export type HubAnswer = { approved: boolean } | { code: string } | { option: string } | { text: string };

export interface HubCall {
  functionName: string;
  input: unknown;
  result: unknown;
  error: { code: string; message: string } | null;
  line: number | null;
  endedAt: string;
}

/** It is plain JSON, so one that is interrupted can be stored, and resumed by another process. */
export type HubRun<Data = Record<string, unknown>> = {
  runId: string;
  data: Data;
  /** The slot of a call that has paused is null. */
  callLog: Array<HubCall | null>;
  console: Array<{ level: string; message: string }>;
  speech: string;
  /** Of a single action. */
  result?: unknown;
} & (
  | { status: "completed" | "running" | "expired"; interrupt?: undefined }
  | { status: "interrupted"; interrupt: { position: number; data: HubQuestion; state: { token: string } } }
);

export interface HubToolDefinition {
  name: HubActionName;
  description: string;
  hasEffects: boolean;
  /** A JSON schema. */
  inputSchema: { type: "object"; [keyword: string]: unknown };
}

export interface HubTool extends HubToolDefinition {
  execute(input?: unknown): Promise<unknown>;
}

/** The hub refused a request, or a script or an action failed. */
export class HubError extends Error {
  override name = "HubError";
  readonly status: number;
  readonly code: string;
  /** Of a run that failed: its `reason`, `line`, `data`, `callLog` and `console`. */
  readonly details: Record<string, unknown>;

  constructor(message: string, status: number, code: string, details: Record<string, unknown> = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.details = details;
  }
}

/** An action waits for an answer. Pass `run` to `resume` or `wait`; calling the action again would ask twice. */
export class HubInterrupted extends Error {
  override name = "HubInterrupted";
  readonly run: HubRun;

  constructor(run: HubRun) {
    super(`Not done yet. The hub asks: ${run.interrupt?.data.question}`);
    this.run = run;
  }
}

// Typed here, so that the module needs neither the DOM's types nor Node's.
const platform = globalThis as unknown as { fetch: HubFetch; setTimeout(then: () => void, ms: number): unknown };
const POLL_MS = 500;

class HubConnection {
  readonly #options: HubOptions;

  constructor(options: HubOptions) {
    this.#options = options;
  }

  /** Run a script, until it ends or comes to a question that `onInterrupt` does not answer. */
  async run<Data = Record<string, unknown>>(script: string, data: object = {}): Promise<HubRun<Data>> {
    return this.#settled(await this.#request<Data>("", JSON.stringify({ script, data })));
  }

  /** Answer an interrupted script or action. What it has already done is not done again. */
  async resume<Data>(run: HubRun<Data>, answer: HubAnswer): Promise<HubRun<Data>> {
    return this.#settled(await this.#answered(run, answer));
  }

  /** Tell how a run stands that was interrupted. */
  status<Data = Record<string, unknown>>(runId: string): Promise<HubRun<Data>> {
    return this.#request(`/runs/${encodeURIComponent(runId)}`);
  }

  /** Wait while a person answers in the dashboard. When the time is up, the run is given as it stands. */
  async wait<Data>(run: HubRun<Data>, timeoutMs = 300_000): Promise<HubRun<Data>> {
    const deadline = Date.now() + timeoutMs;
    while (run.status === "interrupted" || run.status === "running") {
      run = await this.status<Data>(run.runId);
      if (run.status === "completed" || Date.now() >= deadline) break;
      await new Promise<void>((wake) => platform.setTimeout(wake, POLL_MS));
    }
    return run;
  }

  /** The actions as tools for a model. The hub judges their risk as a model's choice. */
  tools(): HubTool[] {
    return toolDefinitions.map((tool) => ({
      ...tool,
      execute: (input) => this.perform(tool.name, input, "?chosenByModel=true"),
    }));
  }

  protected async perform<Result>(name: HubActionName, input: unknown, query = ""): Promise<Result> {
    const body = JSON.stringify(input ?? {}, OUTSIDE_ACTIONS.includes(name) ? undefined : keepingEmptyTargets);
    const run = await this.#settled(await this.#request<HubRun["data"]>(`/actions/${name}${query}`, body));
    if (run.status !== "completed") throw new HubInterrupted(run);
    return run.result as Result;
  }

  async #settled<Data>(run: HubRun<Data>): Promise<HubRun<Data>> {
    while (run.interrupt) {
      const answer = await this.#options.onInterrupt?.(run.interrupt.data);
      if (!answer) break;
      run = await this.#answered(run, answer);
    }
    return run;
  }

  #answered<Data>(run: HubRun<Data>, answer: HubAnswer): Promise<HubRun<Data>> {
    if (!run.interrupt) throw new TypeError(`This run is ${run.status}, so it has no question to answer.`);
    const { position, state } = run.interrupt;
    return this.#request("/resume", JSON.stringify({ position, state, data: answer }));
  }

  /** Nothing is sent twice: a request whose reply was lost may have had its effect. */
  async #request<Data>(path: string, body?: string): Promise<HubRun<Data>> {
    const { url, token, fetch = platform.fetch } = this.#options;
    const response = await fetch(`${url.trim().replace(/\/+$/, "")}/api/eval${path}`, {
      method: body === undefined ? "GET" : "POST",
      headers: { Authorization: `Bearer ${token.trim()}`, "Content-Type": "application/json" },
      ...(body === undefined ? {} : { body }),
    });
    const reply = parsed(await response.text());
    if (response.ok && reply?.runId) return reply as HubRun<Data>;
    const { message = `${url} answered ${response.status}, and not as a hub does.`, code, details } = reply?.error ?? {};
    throw new HubError(message, response.status, code ?? "UNEXPECTED_REPLY", details);
  }
}

/** JSON drops what is undefined, and a target without its place would mean more devices. As null, the hub refuses it. */
function keepingEmptyTargets(key: string, value: unknown): unknown {
  const kept = (one: unknown): unknown =>
    Array.isArray(one)
      ? one.map(kept)
      : one && typeof one === "object"
        ? Object.fromEntries(Object.entries(one).map(([name, field]) => [name, kept(field)]))
        : (one ?? null);
  return key === "target" || key === "place" ? kept(value) : value;
}

function parsed(text: string): {
  runId?: string;
  error?: { message?: string; code?: string; details?: Record<string, unknown> };
} | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
