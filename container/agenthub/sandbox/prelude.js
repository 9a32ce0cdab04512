// Sets up a script's world, and gives the function by which the worker drives it.
(limits) => {
  "use strict";
  const { parse, stringify } = JSON;
  const RealDate = Date;
  const waiting = [];
  const printed = [];
  const used = { calls: 0, input: 0, output: 0, entries: 0 };
  let now = 0, settled = false, failure = null, exceeded = null, current = null, thrown = null;
  const dropped = [], heeded = new WeakSet();

  // A script can catch the error, but the worker ends it at the next step all the same.
  function exceed(limit) {
    const error = new RangeError(`The ${limit} limit was passed`);
    exceeded ??= { limit, stack: error.stack };
    throw error;
  }

  const wellFormed = (value) => (typeof value === "string" ? value.toWellFormed() : value);

  function shown(value) {
    if (typeof value !== "object" || value === null || value instanceof Error || value instanceof RegExp) {
      return String(value);
    }
    const plain = (_, one) => (one instanceof Map || one instanceof Set ? [...one] : typeof one === "bigint" ? `${one}` : one);
    try {
      return stringify(value, plain);
    } catch (error) {
      if (error instanceof TypeError) return "[circular]";
      throw error;
    }
  }

  const printer = (level) => (...values) => {
    const message = values.map(shown).join(" ");
    used.output += message.length;
    if (++used.entries > limits.entries || used.output > limits.output) exceed("output");
    printed.push({ level, message: wellFormed(message) });
  };

  class ActionError extends Error {
    name = "ActionError";
  }

  // JSON would drop a missing room or turn NaN into null, and the call would mean more than was written.
  function asJson(input) {
    const selectors = new Set();
    return stringify(input, function (key, value) {
      if (typeof value === "number" && !Number.isFinite(value)) throw new TypeError(`${key} is ${value}`);
      if (value instanceof Promise) throw new TypeError(`${key || "The input"} is a promise: await it first`);
      const narrows = selectors.has(this) || (this === input && (key === "target" || key === "place"));
      const plain = value instanceof Set ? [...value] : wellFormed(value);
      if (narrows) selectors.add(plain);
      return plain === undefined && narrows ? null : plain;
    });
  }

  const action = (name) => (input = {}) => {
    if (++used.calls > limits.calls) exceed("calls");
    return new Promise((resolve, reject) => {
      const json = asJson(input) ?? "null";
      if ((used.input += json.length) > limits.data) exceed("input");
      // The error is made here, so that its stack has the line of the call.
      waiting.push({ name, json, resolve, reject, error: new ActionError() });
    });
  };

  function pinTime() {
    const started = now;
    const Pinned = new Proxy(RealDate, {
      construct: (target, values, kind) => Reflect.construct(target, values.length ? values : [now], kind),
      apply: () => new RealDate(now).toString(),
    });
    RealDate.now = () => now;
    globalThis.Date = RealDate.prototype.constructor = Pinned;
    globalThis.performance = { now: () => now - started, timeOrigin: started };
  }

  function pinRandomness(seed) {
    let state = BigInt(seed);
    Math.random = () => {
      state = BigInt.asUintN(64, state * 6364136223846793005n + 1442695040888963407n);
      return Number(state >> 11n) / 2 ** 53;
    };
  }

  function described(error) {
    if (!(error instanceof Error)) return { name: "Error", message: shown(error), stack: thrown?.value === error ? thrown?.stack : "" };
    const code = error instanceof ActionError ? `${error.code}` : undefined;
    return { name: `${error.name}`, message: `${error.message}`, stack: `${error.stack}`, code };
  }

  // The engine tells nobody of a rejection that nothing handles, so `main();` would seem to have succeeded.
  // The stripper passes here what a statement discards, and what is thrown with no stack of its own.
  function watchErrors() {
    const RealPromise = Promise, { forEach } = Array.prototype;
    const drop = (promise) => {
      if (!(promise instanceof RealPromise) || heeded.has(promise)) return;
      promise.then(undefined, (error) => dropped.push({ promise, error }));
      heeded.delete(promise);
    };
    // Both `await` and `then` read this.
    Object.defineProperty(RealPromise.prototype, "constructor", { get() { heeded.add(this); return RealPromise; } });
    Array.prototype.forEach = function (visit, self) {
      forEach.call(this, typeof visit === "function" ? (one, at, all) => drop(visit.call(self, one, at, all)) : visit);
    };
    globalThis.$dropped$ = drop;
    globalThis.$thrown$ = (value) => (thrown = { value, stack: new Error().stack }).value;
  }

  const verbs = {
    begin(json) {
      const job = parse(json);
      now = job.now_ms;
      pinTime();
      pinRandomness(job.seed);
      for (const name of job.functions) globalThis[name] = action(name);
      globalThis.data = job.data;
    },
    run(script) {
      script().then(() => { settled = true; }, (error) => { failure = { error }; });
    },
    deliver(json) {
      const { now_ms, result, error } = parse(json);
      now = now_ms;
      if (error) current.reject(Object.assign(current.error, error, { functionName: current.name, result }));
      else current.resolve(result);
    },
    // Calls go out one at a time, in the order in which they were made, so a replay takes the same course.
    next() {
      if (exceeded || failure) return stringify({ failure: exceeded ?? described(failure.error) }, (_, one) => wellFormed(one));
      current = waiting.shift();
      if (current) return stringify({ name: current.name, input: current.json, stack: current.error.stack });
      if ((failure = dropped.find(({ promise }) => !heeded.has(promise)))) return verbs.next();
      return stringify(settled ? {} : { failure: { limit: "stalled", stack: "" } });
    },
    exceeded: () => stringify(exceeded),
    console: () => stringify(printed.splice(0)),
    data: () => stringify(globalThis.data, (_, one) => (one instanceof Set ? [...one] : one instanceof Map ? Object.fromEntries(one) : wellFormed(one))),
  };

  // What these do depends on when memory is collected, or blocks.
  for (const name of ["WeakRef", "FinalizationRegistry", "Atomics", "SharedArrayBuffer"]) delete globalThis[name];
  watchErrors();
  globalThis.ActionError = ActionError;
  globalThis.console = Object.fromEntries(["log", "info", "warn", "error", "debug"].map((level) => [level, printer(level)]));
  return (verb, argument) => verbs[verb](argument);
}
